"""The standard library and NumPy, compiled and sorted into packs once for each version."""

import json
import shutil
import zipfile
from pathlib import Path

from tools.downloads import CACHE, NODE_MODULES, ROOT, WHEELS, fingerprint, node, wheel
from tools.packs import Files

PYODIDE = NODE_MODULES / "pyodide"
IN_PYODIDE = ROOT / "tools" / "in_pyodide"
STDLIB = "/lib/python3.14"
SITE_PACKAGES = f"{STDLIB}/site-packages"
DOCSTRINGS = f"{SITE_PACKAGES}/_numpy_docstrings"


def _unzipped(archive: Path, folder: str) -> Files:
    with zipfile.ZipFile(archive) as opened:
        names = [name for name in opened.namelist() if not name.endswith("/")]
        return {f"{folder}/{name}": opened.read(name) for name in names}


def wheel_files(name: str) -> Files:
    """Without tests, type stubs and what only a compiler needs."""
    return {
        path: content
        for path, content in _unzipped(wheel(name), SITE_PACKAGES).items()
        if "/tests/" not in path and not path.endswith((".pyi", ".h", ".a", ".pxd", ".c"))
    }


def write_files(files: Files, folder: Path) -> None:
    for path, content in files.items():
        target = folder / path.removeprefix(f"{STDLIB}/")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)


def _prepare(folder: Path) -> None:
    """Leaves `folder/lib` as the browser sees it once it has every pack."""
    shutil.rmtree(folder.parent, ignore_errors=True)
    lib = folder / "lib"
    write_files(_unzipped(PYODIDE / "python_stdlib.zip", STDLIB), lib)
    for name in WHEELS:
        write_files(wheel_files(name), lib)
    shutil.copy(IN_PYODIDE / "sitecustomize.py", lib)
    node(IN_PYODIDE / "run.mjs", "sort_library", lib, folder)
    for compiled in list((folder / "compiled").rglob("*.pyc")):
        target = lib / compiled.relative_to(folder / "compiled")
        compiled.replace(target)
        target.with_suffix(".py").unlink()
    (folder / "done").touch()


def library() -> tuple[Path, dict[str, Files]]:
    """The folder that holds it, and its files by pack."""
    names = ("run.mjs", "compiling.py", "sitecustomize.py", "sort_library.py")
    scripts = [IN_PYODIDE / name for name in names]
    inputs = [PYODIDE / "python_stdlib.zip", *map(wheel, WHEELS), Path(__file__), *scripts]
    folder = CACHE / "library" / fingerprint(inputs)
    if not (folder / "done").exists():
        _prepare(folder)
    lib = folder / "lib"
    paths = {f"{STDLIB}/{p.relative_to(lib).as_posix()}": p for p in lib.rglob("*") if p.is_file()}
    # sort_own.py packs the parts of chardet that are used.
    rest = {path: paths[path].read_bytes() for path in sorted(paths) if "/chardet" not in path}

    def take(*wanted: str) -> Files:
        return {path: rest.pop(path) for path in list(rest) if path.endswith(wanted)}

    packs = {
        "libraries": take("/_multiarray_umath.cpython-314-wasm32-emscripten.so"),
        "linalg": take("/_umath_linalg.cpython-314-wasm32-emscripten.so"),
    }
    for name, files in json.loads((folder / "groups.json").read_bytes()).items():
        packs[name] = take(*(file + "c" * file.endswith(".py") for file in files))
    packs["docstrings"] = {
        f"{DOCSTRINGS}.py": (IN_PYODIDE / "_numpy_docstrings.py").read_bytes(),
        f"{DOCSTRINGS}.json": (folder / "docstrings.json").read_bytes(),
    }
    return lib, packs | {"rest": rest}
