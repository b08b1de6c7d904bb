"""Compiles our own Python, and sorts it by what a first verdict needs and what can come later."""

import json
import sys
from pathlib import Path

from tools.in_pyodide.compiling import LIBRARY, compile_file, newly_imported

SOURCES, OWN = Path("/scratch/sources"), Path("/scratch/own")
COPIED = {"forward_lab/playground/descent.py"}  # into exported scripts, so its text is needed
READ = {"running", "views"}  # `help` shows learners these docstrings. The others are left out
GROUPS = json.loads(Path("/scratch/groups.json").read_bytes())
AT_HAND = {*GROUPS["stdlib"], *GROUPS["packages"]}


def install() -> dict[str, Path]:
    """Brings `OWN` up to date, and gives each module's file."""
    files = {}
    for path in sorted(SOURCES.rglob("*.py")):
        inside = path.relative_to(SOURCES)
        # The browser runs the very files that learners read.
        if path.parent == SOURCES or inside.as_posix() in COPIED:
            target = OWN / inside
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(path.read_bytes())
        else:
            target = OWN / f"{inside}c"
            name, optimize = (
                f"{LIBRARY}/site-packages/{inside}",
                2 * (inside.parent.name not in READ),
            )
            compile_file(path.read_bytes(), name, target, optimize)
        files[".".join(inside.with_suffix("").parts).removesuffix(".__init__")] = target
    for gone in set(OWN.rglob("*.py*")) - set(files.values()):
        gone.unlink()
    sys.path.append(str(OWN))
    return files


def for_pack(files: list[str], starting: bool = False) -> dict[str, str]:
    """From each path in the browser to its file here. What is still source is in the rest."""
    found = {}
    for file in files:
        if file.startswith(str(OWN)):
            found[file.replace(str(OWN), f"{LIBRARY}/site-packages")] = file
        elif file.endswith(".py"):
            found[f"{file}c"] = file.replace(LIBRARY, "/scratch/from-rest") + "c"
            compile_file(Path(file).read_bytes(), file, Path(found[f"{file}c"]))
        elif starting and file.removesuffix("c") not in AT_HAND and file.endswith(".pyc"):
            found[file] = file.replace(LIBRARY, "/scratch/lib")  # a start fetches nothing
    return found


modules = install()
sys.modules["sitecustomize"].finish_starting()
__import__("forward_lab.bridge.warm_up", fromlist=["warm_up"]).warm_up()
packs = {"own": for_pack(newly_imported(["forward_lab.bridge.browser"]), starting=True)}

# A package that a start leaves out whole is a pack of its own. Single modules share one.
later: dict[str, list[str]] = {}
for name in sorted(modules.keys() - sys.modules.keys()):
    parts = name.split(".")
    top = next(p for n in range(len(parts)) if (p := ".".join(parts[: n + 1])) not in sys.modules)
    is_package = top not in modules or modules[top].stem == "__init__"
    later.setdefault(top.rpartition(".")[2] if is_package else "extras", []).append(name)
for pack, names in later.items():
    library = [file for file in newly_imported(names) if file.startswith(LIBRARY)]
    packs[pack] = for_pack(library + [str(modules[name]) for name in names])

# Reading a CSV file brings in chardet and the codecs that it tries.
sys.modules["forward_lab.spreadsheet"].rows_of("名前,点数".encode("cp932"), min)
models = map(str, sorted(Path(LIBRARY, "site-packages/chardet/models").glob("*.bin")))
packs["chardet"] = for_pack(newly_imported()) | {
    file: file.replace(LIBRARY, "/scratch/lib") for file in models
}
Path("/scratch/packs.json").write_text(json.dumps(packs))
