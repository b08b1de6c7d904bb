"""What goes back to a student: the name of their page of feedback, and Moodle's comment."""

import html
import re

from forward_lab.classroom.names import squeezed
from forward_lab.classroom.senders import Sender

PAGE = "feedback.html"
MOODLE_PREFIX = re.compile(r"(?P<prefix>[^/\\]+?_\d+_assignsubmission_file)(?P<end>_?[/\\]|_)")


def page_name(sender: Sender, paths: list[str]) -> str:
    """Both platforms find the student by what they themselves put in front of the file's name."""
    if sender.source == "Canvas" and sender.upload:
        name = re.sub(r"\d", "", squeezed(sender.name)) or "student"  # a number is read as the id
        who = sender.id if sender.id.startswith("anon_") else f"{name}_{sender.id}"
        return f"{who}_{sender.upload}_{PAGE}"
    found = next(filter(None, map(MOODLE_PREFIX.search, paths)), None)
    if sender.source == "Moodle" and found:
        return found["prefix"] + found["end"].replace("\\", "/") + PAGE
    return "-".join([*re.findall(r"[^\W_]+", f"{sender.name} {sender.id}")[:8], PAGE])


def as_html(paragraphs: list[str]) -> str:
    """Moodle shows a comment as HTML, and its CSV reader takes a backslash for an escape."""
    escaped = (html.escape(each).replace("\\", "&#92;") for each in paragraphs)
    return "".join("<p>" + "<br>".join(each.splitlines()) + "</p>" for each in escaped)


def is_same_comment(one: str, other: str) -> bool:
    """Moodle may export a comment without its tags."""
    first, second = (html.unescape(each) for each in (one, re.sub(r"</?(p|br)>", "", other)))
    return squeezed(re.sub(r"</?(p|br)\s*/?>", "", first)) == squeezed(second)
