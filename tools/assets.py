"""Builds the part of a site that needs Node. It goes into the package, for `site.py` to copy."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tools.downloads import CACHE, ROOT, fingerprint, install_node_modules, node
from tools.licences import notices
from tools.runtime import DECODER, browser_sources, build_runtime, worker_sources
from tools.wording import wording

ASSETS = ROOT / "py" / "forward_lab" / "_assets"
WEB = ROOT / "web"
REST = "later:course-rest"  # as bundle.mjs names it


def _fingerprint(paths: Iterable[Path]) -> str:
    folders = (ROOT / "tools" / name for name in ("", "in_pyodide", "notices"))
    tools = (path for folder in folders for path in folder.glob("*.*"))
    return fingerprint([*paths, *tools, ROOT / "package-lock.json"])


def _runtime() -> Path:
    """Packing takes a while, so it is kept until one of its inputs changes."""
    folder = CACHE / "runtime" / _fingerprint([*browser_sources(), *worker_sources()])
    if not (folder / "manifest.json").exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
        (folder / "manifest.json").write_text(json.dumps(build_runtime(folder)))
    return folder


def _bundle(packs: dict[str, Any], build: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        node("tools/bundle.mjs", "worker", scratch)
        worker = Path(scratch, "worker.js").read_text("utf-8")
        # A snapshot depends on the worker as well as on the packs.
        runtime = packs | {
            "id": hashlib.sha256(json.dumps([packs, worker]).encode()).hexdigest()[:12]
        }
        values = {"RUNTIME": runtime, "WORKER": worker, "BUILD": build}
        values |= {
            "RUNTIME_ID": runtime["id"],
            "FIRST_PACKS": [p["url"] for p in packs["start"][:2]],
        }
        defines = Path(scratch, "defines.json")
        defines.write_text(json.dumps({name: json.dumps(value) for name, value in values.items()}))
        node("tools/bundle.mjs", "pages", ASSETS, defines)
    bundled = json.loads((ASSETS / "metafile.json").read_bytes())
    (ASSETS / "metafile.json").unlink()
    return bundled


def _entries(outputs: dict[str, Any]) -> dict[str, list[str]]:
    """Each entry point's own file, followed by the files it needs before it can start."""

    def needs(path: str) -> list[str]:
        static = [
            each["path"] for each in outputs[path]["imports"] if each["kind"] == "import-statement"
        ]
        return [f"assets/{Path(path).name}", *(file for each in static for file in needs(each))]

    return {
        Path(output["entryPoint"].removeprefix("later:")).stem: list(dict.fromkeys(needs(path)))
        for path, output in outputs.items()
        if output.get("entryPoint", "").startswith(("web/embed", "web/pages/", REST))
    }


def build_assets() -> None:
    worded = (ROOT / "py" / "forward_lab" / "authoring").glob("*.py")
    build = _fingerprint([*browser_sources(), *worded, *(p for p in WEB.rglob("*") if p.is_file())])
    manifest = ASSETS / "templates" / "manifest.json"
    if manifest.exists() and json.loads(manifest.read_bytes())["build"] == build:
        return
    install_node_modules()
    runtime = _runtime()
    shutil.rmtree(ASSETS, ignore_errors=True)
    shutil.copytree(runtime / "runtime", ASSETS / "runtime")
    bundled = _bundle(json.loads((runtime / "manifest.json").read_bytes()), build)
    entries = _entries(bundled["outputs"])
    scripts = [*entries["embed-check"], *reversed(entries["embed"])]
    # A stable name for authors, which asks for everything at once instead of level by level.
    (ASSETS / "embed.js").write_text("".join(f'import "./{file}";\n' for file in scripts))
    shutil.copy(WEB / "runtime" / "sandbox.html", ASSETS)
    shutil.copy(WEB / "pages" / "page.html", ASSETS / "templates")
    (ASSETS / "LICENSES.txt").write_text(
        notices(
            [*bundled["inputs"], DECODER.relative_to(ROOT).as_posix(), "node_modules/numpy-ts"]
        ),
        "utf-8",
    )
    (ASSETS / "templates" / "wording.json").write_text(json.dumps(wording()))
    manifest.write_text(json.dumps({"build": build, "entries": entries}))


if __name__ == "__main__":
    build_assets()
