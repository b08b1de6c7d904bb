"""Packs Pyodide, NumPy and our own Python: what a start needs, and what is fetched on demand."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tools.core import with_dealloc_frame
from tools.downloads import NODE_MODULES, ROOT, node
from tools.glue import trimmed
from tools.library import IN_PYODIDE, PYODIDE, SITE_PACKAGES, STDLIB, library, write_files
from tools.packs import Files, pack, write_pack

NATIVE_ONLY = ("authoring", "cli.py", "_assets")
DECODER = NODE_MODULES / "brotli-dec-wasm" / "pkg" / "brotli_dec_wasm_bg.wasm"
# In the order that a start needs them, each with its brotli quality. Ours changes with every edit.
START = {
    "decoder": 0,
    "core": 11,
    "scripts": 11,
    "stdlib": 11,
    "libraries": 11,
    "packages": 11,
    "own": 10,
}


def browser_sources() -> list[Path]:
    package = ROOT / "py" / "forward_lab"
    inside = (
        p for p in package.rglob("*.py") if p.relative_to(package).parts[0] not in NATIVE_ONLY
    )
    return sorted([*(ROOT / "py").glob("*.py"), *inside])


def worker_sources() -> list[Path]:
    """The scripts that are packed, or that name a symbol of Pyodide's which must not be trimmed."""
    runtime = ROOT / "web" / "runtime"
    return [runtime / "snapshot.js", runtime / "stack.js", *sorted(runtime.glob("products/*.js"))]


def _scripts(scratch: Path) -> Files:
    node("tools/bundle.mjs", "products", scratch)
    # Pyodide's own lock file lists packages on a CDN, and this site calls no other host.
    lock = {
        "info": json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"],
        "packages": {},
    }
    loader, glue = (
        (PYODIDE / name).read_text("utf-8") for name in ("pyodide.mjs", "pyodide.asm.mjs")
    )
    ours = "".join(path.read_text("utf-8") for path in worker_sources())
    scripts = {
        "pyodide-lock.json": json.dumps(lock),
        "pyodide.mjs": loader,
        "pyodide.asm.mjs": trimmed(glue, loader + ours),
        "products.mjs": (scratch / "products.mjs").read_text("utf-8"),
    }
    return {name: text.encode() for name, text in scripts.items()}


def _own(lib: Path) -> dict[str, Files]:
    """Our modules by pack, each with those that it needs from the rest of the library."""
    scratch = lib.parent
    sources = {p.relative_to(ROOT / "py").as_posix(): p.read_bytes() for p in browser_sources()}
    shutil.rmtree(scratch / "sources", ignore_errors=True)
    write_files(sources, scratch / "sources")
    node(IN_PYODIDE / "run.mjs", "sort_own", lib, scratch)
    return {
        name: {
            path: (scratch / file.removeprefix("/scratch/")).read_bytes()
            for path, file in files.items()
        }
        for name, files in json.loads((scratch / "packs.json").read_bytes()).items()
    }


def _where_to_find(packs: dict[str, Files]) -> dict[str, str]:
    """The pack of each module that comes later, unless importing its package has fetched that."""
    homes: dict[str, str] = {}
    for name in sorted(packs, key=lambda name: (name not in START, name == "rest")):
        for path in packs[name]:
            if path.endswith((".py", ".pyc", ".so")):
                inside = path.removeprefix(f"{SITE_PACKAGES}/").removeprefix(f"{STDLIB}/")
                module = inside.partition(".")[0].replace("/", ".").removesuffix(".__init__")
                homes.setdefault(module, name)
    return {
        module: name
        for module, name in homes.items()
        if name not in START and name != homes.get(module.rpartition(".")[0])
    }


def build_runtime(out: Path) -> dict[str, Any]:
    """Writes `out/runtime`, and returns the manifest that the page's code is built with."""
    lib, packs = library()
    own = _own(lib)
    assert not own.keys() & packs.keys(), "a package of ours has the name of a library pack"
    packs = own | packs
    packs["own"][f"{SITE_PACKAGES}/later.json"] = json.dumps(_where_to_find(packs)).encode()
    scripts = {"scripts": _scripts(lib.parent)}
    contents = {name: pack(files) for name, files in (packs | scripts).items()}
    contents |= {
        "core": with_dealloc_frame((PYODIDE / "pyodide.asm.wasm").read_bytes()),
        "decoder": DECODER.read_bytes(),
    }
    names = [*START, *(name for name in packs if name not in START)]
    (out / "runtime").mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        written = list(pool.map(lambda n: write_pack(out, n, contents[n], START.get(n, 0)), names))
    return {"start": written[: len(START)], "later": written[len(START) :]}
