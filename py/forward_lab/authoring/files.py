"""Reads an author's files, as any editor may have saved them."""

import ast
import unicodedata
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# In a wheel the course is inside the package. In a checkout it is beside it.
BUILT_IN = (
    PACKAGE / "exercises" if (PACKAGE / "exercises").is_dir() else PACKAGE.parent / "exercises"
)
ASSETS = PACKAGE / "_assets"
TEMPLATES = ASSETS / "templates"
MAX_FILE = 1_000_000  # bytes, for each text file
MAX_DATA = 100_000_000  # bytes, for a folder of data or a file that a lesson links to
LEDGER = ".forward-lab.json"  # in a built site: each file that the build wrote, with its hash
LITTER = ("__pycache__", "__macosx", "thumbs.db", "desktop.ini", "node_modules")


class ExerciseError(Exception):
    """A fault in an author's folder. The message starts with the file."""


def composed(name: str) -> str:
    """macOS may store `é` as two characters."""
    return unicodedata.normalize("NFC", name)


def contents(folder: Path) -> list[Path]:
    """Without hidden files, and what tools leave behind."""
    paths = sorted(folder.iterdir())
    return [p for p in paths if not p.name.startswith(".") and p.name.lower() not in LITTER]


def find(folder: Path, name: str) -> Path | None:
    found = [path for path in folder.iterdir() if path.name.lower() == name.lower()]
    if len(found) > 1:
        raise ExerciseError(
            f"{folder}: {' and '.join(sorted(p.name for p in found))} differ only in case. Keep "
            "one."
        )
    return found[0] if found else None


def read(folder: Path, name: str, limit: int = MAX_FILE) -> str:
    path = find(folder, name)
    if not path or not path.is_file():
        raise ExerciseError(f"{folder / name}: the file is missing.")
    if path.stat().st_size > limit:
        raise ExerciseError(f"{path}: the file is larger than the limit of {limit:,} bytes.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:  # UTF-16 with no BOM decodes
        raise ExerciseError(f"{path}: the file is not UTF-8 text. Save it as UTF-8.")
    return text


def read_optional(folder: Path, name: str) -> str:
    return read(folder, name) if find(folder, name) else ""


def parse(path: Path, source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise ExerciseError(f"{path}, line {error.lineno or 1}: {error.msg}.") from error


def files_under(folder: Path, name: str) -> dict[str, Path]:
    """Everything in the subfolder `name`, by its path from `folder`."""
    top = find(folder, name)
    pending, files = [(name, top)] if top and top.is_dir() else [], {}
    for prefix, each in pending:
        for path in contents(each):
            if path.is_file():
                files[f"{prefix}/{composed(path.name)}"] = path
            elif path.is_dir() and not each.resolve().is_relative_to(path.resolve()):
                pending.append((f"{prefix}/{composed(path.name)}", path))
    if sum(path.stat().st_size for path in files.values()) > MAX_DATA:
        raise ExerciseError(f"{top}: it holds more than the limit of {MAX_DATA:,} bytes.")
    return files
