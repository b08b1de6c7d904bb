"""Finds out which files an import brings in, and byte-compiles them."""

import marshal
import sys
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path

LIBRARY = "/lib/python3.14"
_seen: set[str] = set()


def newly_imported(names: Iterable[str] = ()) -> list[str]:
    """Imports `names`, and gives the files of all the modules that no earlier call gave."""
    for name in names:
        __import__(name)
    specs = (module.__spec__ for module in list(sys.modules.values()) if type(module) is type(sys))
    files = {str(spec.origin) for spec in specs if spec and spec.has_location} - _seen
    _seen.update(files)
    return sorted(file for file in files if not file.startswith("/scripts/"))


def compile_file(source: bytes, name: str, target: Path, optimize: int = 0) -> None:
    """A target that was compiled from the same source is left as it is."""
    header = MAGIC_NUMBER + (1).to_bytes(4, "little") + source_hash(source + bytes(optimize))
    if not (target.exists() and target.read_bytes().startswith(header)):
        code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(header + marshal.dumps(code))
