"""What a learner is told about a wrong answer, in steps."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.words import say, source_of

# A teacher's comments are stored by kind, so these keep that of the one sentence they came from.
EARLIER_KINDS = {
    "{what}": "04ee22f4",
    "Line {line}: {what}": "f49be4db",
    "{too_long}": "485c0551",
    "{too_much}": "18d9c694",
    "Line {line} takes the maximum of each column, across different examples": "4d9410fa",
    "Line {line} takes the maximum of each row, across different examples": "4d9410fa",
    "Line {line} normalises each column, across different examples": "751f1721",
    "Line {line} normalises each row, across different examples": "751f1721",
}


@dataclass
class Finding:
    id: str
    what: str  # a whole sentence, with no full stop. `{line}` and the `blanks` are filled in
    why: str  # the idea behind it, which is the second step of help. It has the same blanks
    where: Site | int | None = None
    blanks: Mapping[str, object] = field(default_factory=dict)
    seen: str = ""  # the effect, and what is right so far
    proved: bool = False  # a change of that line mends it. Else the line only shows it
    fix: str | None = None  # the whole code with that change, which is the last step of help
    more: bool = False  # some test still fails after that change
    repair: str | None = None  # the whole code, mended, for faults of typing rather than thinking
    shapes: dict[str, Any] | None = None

    @property
    def line(self) -> int | None:
        return self.where.line if isinstance(self.where, Site) else self.where

    @property
    def title(self) -> str:
        return say(self.what, line=self.line, **self.blanks)

    def report(self) -> dict[str, Any]:
        title, why = self.title, say(self.why, line=self.line, **self.blanks)
        more = say("There is more to put right after this.") * self.more
        body = " ".join(filter(None, [self.seen, more]))
        kind = EARLIER_KINDS.get(self.what) or f"{zlib.crc32(self.what.encode()):08x}"
        return {
            "id": self.id,
            "kind": kind,  # one id may have several sentences
            "message": " ".join(filter(None, [f"{title}.", body, why])),
            "title": title,
            "source": source_of(title),
            "body": body,
            "why": why,
            "line": self.line,
            "span": self.where.span if isinstance(self.where, Site) else None,
            "proved": self.proved,
            "fix": self.fix,
            "more": self.more,
            "repair": self.repair,
            "shapes": self.shapes,
        }
