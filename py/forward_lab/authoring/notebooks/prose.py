"""Turns a notebook's Markdown, with its HTML and its loose formulas, into a lesson's."""

import base64
import html
import mimetypes
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from markdownify import markdownify

from forward_lab.authoring import headings
from forward_lab.authoring.markup import MAX_IMAGE, Markup
from forward_lab.authoring.notebooks.notebook import Text

# Code and formulas, inside which nothing is Markdown or HTML.
VERBATIM = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>```+|~~~+).*?(?:^[ \t]*(?P=fence)[ \t]*$|\Z)"
    r"|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks))"
    r"|\$\$(?P<block>.+?)\$\$|\\\\?\[(?P<bracketed>[^]]*?[\\^_=].*?)\\\\?\]"
    r"|(?P<whole>\\begin\{(?P<name>[\w*]+)\}.*?\\end\{(?P=name)\})"
    r"|(?<!\\)\$(?P<inline>(?:(?!\n\n)[^$])+?)(?<!\\)\$|\\\\?\((?P<round>.+?)\\\\?\)",
    re.S | re.M,
)
HELD = re.compile("\ue000(\\d+)\ue001")
STRUCTURE = re.compile(r"(?is)<(table|ul|ol|pre|h[1-6]|a)\b.*?</\1>|<img\b[^>]*>")
INLINE = {"b|strong": "**", "i|em": "*", "code|tt|kbd": "`"}
BREAKING = r"div|p|center|details|summary|blockquote|figure|figcaption|hr|li|ul|ol|table|tr"
PLAIN = r"span|font|u|s|small|big|sub|sup|mark|a|b|strong|i|em|code|tt|kbd|td|th|left|right"
LINK = re.compile(r"(!?)\[((?:[^\[\]]|\[[^]]*\])*)\]\(\s*<?([^)>]*?)>?(?:\s+[\"'][^)]*[\"'])?\s*\)")


def fenced(code: str, language: str = "python") -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
    return f"{fence}{language}\n{code}\n{fence}"


def title_in(text: str) -> list[str]:
    found = re.findall(
        r"(?m)^ {0,3}#{1,6}[ \t]+(.*\w.*?)[ #]*$", VERBATIM.sub(_unless_fenced, text)
    )
    return [re.sub(r"[*`$]|\{section\}", "", each).strip() for each in found]


def _unless_fenced(found: re.Match[str]) -> str:
    return "" if found["fence"] else found[0]


def _without_html(text: str) -> str:
    text = re.sub(r"(?is)<!--.*?-->|<(script|style)\b.*?</\1>", "", text)

    def converted(found: re.Match[str]) -> str:
        gap = "" if (found[1] or "a").lower() == "a" else "\n\n"
        text = markdownify(
            found[0], escape_asterisks=False, escape_underscores=False, heading_style="ATX"
        )
        return gap + text.strip() + gap

    text = STRUCTURE.sub(converted, text)
    for tags, mark in INLINE.items():
        text = re.sub(rf"(?is)<({tags})\b[^<>]*>(\s*)(.+?)(\s*)</\1>", rf"\2{mark}\3{mark}\4", text)
    pieces = re.split(rf"(?i)</?(?:{BREAKING})\b[^<>]*>", text)
    text = "\n\n".join(textwrap.dedent(each).strip() if pieces[1:] else each for each in pieces)
    text = re.sub(rf"(?i)</?({PLAIN})\b[^<>]*>", "", text)
    return re.sub(r"(?i)</?br\s*/?>[ \t]*\n?[ \t]*", "  \n", text)


def _heading(found: re.Match[str]) -> str:
    """A lesson gives `##` and some titles a meaning of their own."""
    title = found[1].strip()
    is_plain = headings.kind_of(title)[0] == "section" and not headings.may_be_solution(title)
    return f"\n### {title}\n" if is_plain else f"\n**{title.strip('*')}**\n"


class Prose:
    """For one exercise's folder, into which it copies the pictures. `note` hears of each loss."""

    def __init__(self, beside: Path, folder: Path, note: Callable[[str], None]) -> None:
        self._beside, self._folder, self._note = beside.resolve(), folder, note
        self._page = Markup(folder, withholds=True)

    def _fault(self, text: str) -> str | None:
        try:
            self._page.html(text.replace("\t", " "))
        except ValueError as error:
            return str(error)
        return None

    def _verbatim(self, found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        inline = found["inline"] or found["round"]
        latex = html.unescape(inline or found["block"] or found["bracketed"] or found["whole"])
        latex = " ".join(re.sub(r"(?<!\\)%.*|\\label\{[^}]*\}", "", latex).split())
        latex = re.sub(r"\{eqnarray\*?\}", "{aligned}", latex)
        formula = f"${latex}$" if inline else f"\n\n$${latex}$$\n\n"
        if latex and not self._fault(formula):
            after, before = found.string[found.end() :][:1], found.string[: found.start()][-1:]
            return " " * before.isdigit() + formula + " " * after.isdigit()
        self._note(f"The formula {latex[:40]} cannot be typeset, so it is shown as typed.")
        return f"`{latex}`"

    def _content(self, address: str, text: Text) -> tuple[str, bytes] | None:
        name = unquote(address.removeprefix("attachment:"))
        inside = re.match(r"data:([\w/+]+);base64,(.*)", address, re.S)
        attached = text.attachments.get(name, {inside[1]: inside[2]} if inside else {})
        for kind, data in attached.items():
            ending = mimetypes.guess_extension(kind) or ".png"
            return f"picture{ending}", base64.b64decode("".join(data) + "==")
        path = (self._beside / name).resolve()
        is_ours = path.is_relative_to(self._beside) and path.suffix.lower() not in (".ipynb", ".py")
        return (path.name, path.read_bytes()) if is_ours and path.is_file() else None

    def _link(self, found: re.Match[str], text: Text) -> str:
        is_picture, words, address = found.groups()
        if urlsplit(address).scheme in ("http", "https", "mailto"):
            if is_picture:
                self._note(f"The picture {address[:80]} is on another site, so it is a link.")
            return f"[{words or address}](<{address}>)"
        if not (content := self._content(address, text)):
            if not address.startswith("#"):
                self._note(f"{address[:80]} is not carried over, so the link to it is gone.")
            return str(words)
        name, data = content
        paths = (self._folder / "files" / f"{n or ''}{name}" for n in range(1000))
        path = next(each for each in paths if not each.exists() or each.read_bytes() == data)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        link = f"[{words or name}](files/{quote(path.name)})"
        if is_picture and (len(data) > MAX_IMAGE or self._fault(f"!{link}")):
            self._note(f"The picture {name} is too large, or of another kind, so it is a link.")
            return link
        return str(is_picture + link)

    def markdown(self, text: Text) -> str:
        held: list[str] = []

        def hold(found: re.Match[str]) -> str:
            held.append(self._verbatim(found))
            return f"\ue000{len(held) - 1}\ue001"

        plain = _without_html(VERBATIM.sub(hold, text.source))
        plain = LINK.sub(lambda found: self._link(found, text), plain)
        plain = re.sub(r"(?m)^(.*\w.*)\n {0,3}(?:=+|-+)[ \t]*$", r"# \1", plain)
        plain = re.sub(r"(?m)^ {0,3}#{1,6}(?!#)[ \t]*(.*\S)", _heading, plain)
        plain = re.sub(r"\A\s*---+\s|\s---+\s*\Z|\A\s*---+\s*\Z", "", plain)
        plain = re.sub(
            r"\n{3,}", "\n\n", HELD.sub(lambda found: held[int(found[1])], plain)
        ).strip()
        if fault := self._fault(plain):
            self._note(f"A cell of text is shown as typed, because {fault}.")
            return fenced(text.source, "text")
        return plain
