"""Who a file says that it is from: by its name, by the zips around it, and by what was typed."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

from forward_lab.classroom.names import tidy

MAX_FILE_NAME = 255
# Canvas writes the user's name in lower case, without spaces or punctuation.
CANVAS = re.compile(
    r"(?P<name>(?:[a-z0-9_]|[^\0-\x7f])*?)(?:(?:^|_)(?P<late>LATE))?"
    r"(?:^|_)(?P<id>0|[1-9][0-9]{0,19}|anon_[^\W_]+)_"
    r"(?:(?P<upload>[1-9][0-9]{0,19})_|(?:text|link)\.html$)"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(?P<id>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})")


class Sender(NamedTuple):
    source: str  # "Canvas", "Moodle", "Blackboard", "typed" or "file"
    name: str
    id: str = ""
    late: bool = False
    upload: int = 0  # grows with the time at which the platform got the file


def _sender(found: re.Match[str]) -> Sender:
    id = found["id"]
    if found.re is BLACKBOARD:
        return Sender("Blackboard", "", id, upload=int(found["time"].replace("-", "")))
    name = tidy(found["name"])
    if found.re is MOODLE:
        return Sender("Moodle", name, id)
    return Sender("Canvas", name or id, id, bool(found["late"]), int(found["upload"] or 0))


def _readings(file: dict[str, Any]) -> list[Sender]:
    """There is one path for each zip around the file, and the last is the file's own."""
    matches: list[re.Match[str]] = []
    for path in file["paths"]:
        *folders, last = (part[:MAX_FILE_NAME] for part in re.split(r"[/\\]", path))
        matches += filter(None, map(MOODLE.match, folders))
        own = filter(None, (each.match(last) for each in (MOODLE, BLACKBOARD, CANVAS)))
        matches += sorted(own, key=lambda match: match.end())
    name, id = (tidy(file.get(field) or "") for field in ("name", "id"))
    unsigned = Sender("file", tidy(re.sub(r"(?i)\.json$", "", file["paths"][-1])))
    return [*map(_sender, matches), Sender("typed", name or id, id) if name or id else unsigned]


def _title(joined: list[str]) -> str:
    """Blackboard joins the title to the username with `_`, and either may hold more."""
    words = zip(*(each.split("_")[:-1] for each in joined), strict=False)
    return "".join(f"{same[0]}_" for same in takewhile(lambda each: len(set(each)) == 1, words))


def readings_of(files: list[dict[str, Any]]) -> list[list[Sender]]:
    """Each file's, best first: a platform chooses the start of a path, and a student its end."""
    readings = [_readings(file) for file in files]
    joined = (next((s.id for s in each if s.source == "Blackboard"), "") for each in readings)
    title = _title([*filter(None, joined)])

    def named(sender: Sender, signed: Sender) -> Sender:
        if sender.source != "Blackboard":
            return sender
        id = tidy(sender.id.removeprefix(title))
        return sender._replace(id=id, name=signed.name if signed.source == "typed" else id)

    return [[named(sender, each[-1]) for sender in each] for each in readings]
