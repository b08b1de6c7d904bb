"""The files beside a notebook that its code names."""

import re
from pathlib import Path

from forward_lab.authoring.exercise import imported_names
from forward_lab.authoring.files import MAX_DATA, contents, files_under

STRING = re.compile(r"""(["'])([^"'\n]{1,200})\1""")
BLANK = re.compile(r"\{[^{}]*\}|%\d*[sd]|\*")  # in a name that is put together as the code runs


def _under(folder: Path, name: str) -> dict[str, Path]:
    """A file, or all that a folder holds."""
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()) or path.resolve() == folder.resolve():
        return {}
    if path.is_file():
        return {name: path} if path.stat().st_size <= MAX_DATA else {}
    inside = files_under(path.parent, path.name) if path.is_dir() else {}
    return {each.relative_to(folder).as_posix(): each for each in inside.values()}


def named_by_all(files: list[Path], folder: Path) -> dict[str, Path]:
    """By relative path, with those that its modules name. A notebook may hold solutions."""
    found: dict[str, Path] = {}
    listed = {path.name for path in contents(folder)}
    for text in (texts := [file.read_text("utf-8") for file in files if file.exists()]):
        names = {name + ending for name in imported_names(text) for ending in ("", ".py")}
        for _, string in STRING.findall(text):
            path = re.sub(r"^\./|/$", "", string.replace("\\\\", "/"))
            pattern = BLANK.sub("*", path)
            if "*" in pattern and re.fullmatch(r"(?!.*\*\*)(?!/)(?=.*\w)[\w*./ -]+", pattern):
                names |= {each.relative_to(folder).as_posix() for each in folder.glob(pattern)}
            names.add(path)
        for name in sorted(each for each in names if each.partition("/")[0] in listed):
            for key, file in _under(folder, name).items():
                if key not in found and file.suffix.lower() != ".ipynb":
                    found[key] = file
                    texts += [file.read_text("utf-8", "replace")] * (file.suffix == ".py")
    return found
