"""Stock Pyodide in a worker, with no page around it, up to its first NumPy result."""

import io
import zipfile

from forward_lab.authoring.addresses import Files
from tools.downloads import wheel
from tools.library import PYODIDE, SITE_PACKAGES, wheel_files

STOCK = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
PAGE = b"""<!doctype html><script>
const worker = new Worker("worker.mjs", { type: "module" });
window.answered = new Promise((resolve) => (worker.onmessage = () => resolve(performance.now())));
</script>"""
WORKER = """import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage(new URL("%s", location.href).href);
postMessage(pyodide.runPython("import numpy as np; float((np.eye(2) @ np.ones(2)).sum())"));
onmessage = ({ data }) => postMessage(pyodide.runPython(data));
"""


def baseline_files() -> Files:
    name, stripped = wheel("numpy").name, io.BytesIO()
    with zipfile.ZipFile(stripped, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in wheel_files("numpy").items():
            archive.writestr(path.removeprefix(f"{SITE_PACKAGES}/"), content)
    files = {file: (PYODIDE / file).read_bytes() for file in STOCK}
    return files | {
        "index.html": PAGE,
        "worker.mjs": (WORKER % name).encode(),
        name: stripped.getvalue(),
    }
