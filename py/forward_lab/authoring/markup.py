"""Turns an author's Markdown into HTML, and refuses what would be wrong on the page."""

import base64
import html
import inspect
import io
import json
import keyword
import mimetypes
import re
import tokenize
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from forward_lab.authoring.addresses import Files, add_data
from forward_lab.authoring.files import MAX_DATA
from forward_lab.authoring.formulas import Typesetter
from forward_lab.authoring.headings import MARKER
from forward_lab.authoring.languages.arithmetic import with_arithmetic
from forward_lab.authoring.languages.comments import with_comments
from forward_lab.authoring.languages.faithful import has_words
from forward_lab.authoring.languages.translation import Words, direction_of, unwrapped

MAX_IMAGE = 500_000
FIGURE = "figure:"
PYTHON = ("python", "py", "python3")
OUR_FILES = ("forward.py", "backward.py", "tensor.py")
TOKEN_CLASSES = {tokenize.COMMENT: "comment", tokenize.NUMBER: "number", tokenize.STRING: "string"}
PAGES = ("", "index.html", "playground.html", "embed.html", "class.html", "LICENSES.txt")
TYPES = mimetypes.MimeTypes()  # without the system's table, which differs between computers
TYPES.add_type("image/webp", ".webp")
PICTURES = {f"image/{kind}" for kind in ("png", "jpeg", "gif", "svg+xml", "webp", "avif", "bmp")}
# A browser tells bitmaps apart by how they begin, and draws an SVG only if it has its namespace.
BITMAP = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftypavi|BM", re.S)
SVG = re.compile(rb"http://www\.w3\.org/2000/svg")
# Outside formulas and code: \(…\), \[…\] around something mathematical, $ x^2 $ or a command.
STRAY_LATEX = re.compile(
    r"\\\(.+?\\\)|\\\[[^]]*[\\^_=][^]]*\\\]|(?<!\\)\$(?!\d)[^$]*[\\^_][^$]*(?<!\\)\$|\\[A-Za-z]+\{",
    re.S,
)
UNCLOSED_FORMULA = re.compile(r"(?<![\\$])\$\$(?!\$)")
HIDING = re.compile(r"<!--|<details\b", re.I)
WORDS_IN_FORMULA = re.compile(r"(?<=\\text\{)[^{}\\]*[^\W\d_]{2}[^{}\\]*(?=\})")
FOOTNOTE = re.compile(r"^\[\^\w+\]:")
# What is left of \beta, \frac, \theta, \nabla and \rho between TOML's double quotes.
EATEN_BACKSLASH = re.compile(r"[\b\f]|\t(heta|imes|ext|anh|op|au|ilde)|\n(abla|eq\b)|\r(ho|ight)")


def _highlighted(code: str) -> str:
    """With the editor's class names, so that one set of colours serves both."""
    starts = [0, *(match.end() for match in re.finditer("\n", code))]
    pieces, done = [], 0
    with suppress(tokenize.TokenError, SyntaxError):  # a fragment is coloured as far as it goes
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            name = "keyword" if keyword.iskeyword(token.string) else TOKEN_CLASSES.get(token.type)
            if name:
                start = starts[token.start[0] - 1] + token.start[1]
                pieces += [
                    html.escape(code[done:start]),
                    f'<span class="tok-{name}">{html.escape(token.string)}</span>',
                ]
                done = start + len(token.string)
    return "".join(pieces) + html.escape(code[done:])


def code_block(code: str, runs: bool = False) -> str:
    return f"<pre{' data-runs' * runs}><code>{_highlighted(code)}</code></pre>"


def _formula(_renderer: Any, tokens: Sequence[Token], index: int, _: Any, page: "Markup") -> str:
    token = tokens[index]
    latex = WORDS_IN_FORMULA.sub(lambda words: page.in_formula(words[0]), token.content)
    if token.type == "math_inline":
        return f'<span class="math inline">{page.formulas.mathml(latex, False)}</span>'
    tag = "div" if token.block else "span"
    return f'<{tag} class="math block">{page.formulas.mathml(latex, True)}</{tag}>'


def _fence(renderer: Any, tokens: Sequence[Token], index: int, options: Any, page: "Markup") -> str:
    info, code = tokens[index].info.lower(), tokens[index].content
    language = info.partition(" ")[0]
    if language == "math":
        return _formula(renderer, tokens, index, options, page)
    if language in PYTHON and not code and (file := info.partition(" ")[2]) in OUR_FILES:
        return code_block(inspect.getsource(import_module(file.removesuffix(".py"))))
    if language in PYTHON:
        return code_block(with_comments(code, page.in_code), page.can_run(code))
    return f"<pre><code>{html.escape(code)}</code></pre>"


def _text(_renderer: Any, tokens: Sequence[Token], index: int, _: Any, page: "Markup") -> str:
    text = tokens[index].content
    if not (page.words and page.words.is_right_to_left):
        return escapeHtml(text)
    return with_arithmetic(text, lambda each: f"<bdi>{escapeHtml(each)}</bdi>", escapeHtml)


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable("text_join")  # so that `\(` can be told from `(`
    .use(amsmath_plugin)
    .use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_labels=False,
        double_inline=True,
    )
)
for _name in ("math_inline", "math_inline_double", "math_block", "amsmath"):
    MARKDOWN.add_render_rule(_name, _formula)
MARKDOWN.add_render_rule("fence", _fence)
MARKDOWN.add_render_rule("text", _text)


def parse(text: str) -> list[Token]:
    """A word processor, or a slip of the thumb on a Mac, puts a no-break space after `##`."""
    links: dict[str, Any] = {}
    tokens = MARKDOWN.parse(re.sub(r"(?m)^( {0,3}#{1,6})[^\S\n]", r"\1 ", text), links)
    for token in tokens:
        token.meta["links"] = links  # a translation uses the same references
        start, end = token.map or (0, 0)
        is_open = token.type == "fence" and len(token.content.splitlines()) == end - start - 1
        # A fence with a language cannot close a block, so the one before it was left open too.
        runs_on = token.type == "fence" and re.search(rf"(?m)^{token.markup}\w", token.content)
        if runs_on or (is_open and re.search(r"(?m)^## ", token.content)):
            raise ValueError(
                f"the code block on line {start + 1} is not closed, and would show what follows it"
            )
    return tokens


def figure_name(token: Token) -> str | None:
    source = str(token.attrs["src"]) if token.type == "image" else ""
    return source.removeprefix(FIGURE) if source.startswith(FIGURE) else None


def _as_typed(child: Token) -> str:
    return {"text": child.content, "text_special": child.markup}.get(child.type, " ")


def _check_typed(children: Sequence[Token], withholds: bool) -> None:
    typed = "".join(map(_as_typed, children))
    if heading := re.match(r"#{2,6}\w+", typed):
        raise ValueError(f"the heading {heading[0]} needs a space after its # signs")
    if UNCLOSED_FORMULA.search(typed):
        raise ValueError(f"a formula's $$ has no partner, in {typed[:60]!r}")
    if note := FOOTNOTE.match(typed):
        raise ValueError(f"the footnote {note[0]} would be shown as typed. Put it in the text")
    if withholds and (hiding := HIDING.search(typed)):
        raise ValueError(
            f"{hiding[0]} hides nothing, as HTML is shown as typed. Put what learners must not "
            "see under `## Worked solution`, and a hint under `## Hint`"
        )
    if stray := STRAY_LATEX.search(typed):
        raise ValueError(
            f"{stray[0]} would be shown as typed. Put a formula between $ signs, with no space "
            "inside them and no digit next to them"
        )


def _addresses(token: Token) -> set[str]:
    links = (each.attrs.get("href") or each.attrs.get("src") for each in token.children or [])
    return set(map(str, filter(None, links)))


def _fault_in_formula(words: str) -> str:
    try:
        Typesetter().mathml(rf"\text{{{words}}}", False)
    except ValueError as error:
        return f"cannot be shown: {error}"
    return ""


class Markup:
    """The Markdown of one folder. `files` gathers those that it links to."""

    def __init__(
        self,
        folder: Path,
        is_secret: Callable[[Path], bool] = lambda _: False,
        can_run: Callable[[str], bool] = lambda _: False,
        withholds: bool = False,
        words: Words | None = None,
    ) -> None:
        self.folder, self.is_secret, self.can_run = folder.resolve(), is_secret, can_run
        self.withholds, self.words = withholds, words
        self.file = "lesson.md"  # where the text in hand is from
        self.formulas = Typesetter()
        self.files: Files = {}
        self.routes: set[str] = set()  # the exercises that it links to

    def _file(self, address: str) -> Path | None:
        path = (self.folder / unquote(address).replace("\\", "/")).resolve()
        if not (path.is_relative_to(self.folder) and path.is_file()):
            return None
        if self.is_secret(path.relative_to(self.folder)):
            raise ValueError(f"it points at {unquote(address)}, which must not be published")
        return path

    def picture(self, address: str) -> str:
        """The site calls no other host, and an embed cannot resolve a relative address."""
        path = self._file(address)
        kind = path and TYPES.guess_type(path)[0]
        if not path or kind not in PICTURES:
            raise ValueError(
                f"the image {address} is not a PNG, JPEG, GIF, WebP or SVG file inside this folder"
            )
        if path.stat().st_size > MAX_IMAGE:
            raise ValueError(f"the image {address} is larger than the limit of {MAX_IMAGE:,} bytes")
        content, is_svg = path.read_bytes(), kind == "image/svg+xml"
        if not (SVG.search(content) if is_svg else BITMAP.match(content)):
            why = "has no `xmlns`" if is_svg else "is not of the kind that its name says"
            raise ValueError(f"the image {address} {why}, so a browser would not draw it")
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"

    def _link(self, address: str) -> str:
        url = urlsplit(address)
        page = url.path.removeprefix("./")
        if url.scheme or address.startswith("/"):
            return address
        if page in PAGES[:2] and url.fragment.startswith("/"):
            self.routes.add(unquote(url.fragment.split("/")[1]))
            return address
        if page in PAGES[1:]:
            return address
        if not (path := self._file(url.path)):
            raise ValueError(
                f"the link to {unquote(address)} would lead nowhere. Link to a file in this "
                "folder, to an exercise as #/ID, or to a full address"
            )
        if path.stat().st_size > MAX_DATA:
            raise ValueError(f"{url.path} is larger than the limit of {MAX_DATA:,} bytes")
        return add_data(self.files, path) + f"#{quote(url.fragment, '=')}" * bool(url.fragment)

    def _prepare(self, children: Sequence[Token]) -> None:
        _check_typed(children, self.withholds)
        for child in children:
            if child.type == "text_special":
                child.type = "text"
            elif figure_name(child) is not None:
                raise ValueError("a figure must be in a plain paragraph, not a list or a heading")
            elif child.type == "image" and not str(child.attrs["src"]).startswith("data:"):
                child.attrs["src"] = self.picture(str(child.attrs["src"]))
            elif child.type == "link_open":
                child.attrs["href"] = self._link(str(child.attrs["href"]))

    def in_code(self, text: str) -> str:
        """A comment, where nothing invisible may stand."""
        found = self.words and self.words.find(text, self.file)
        return found[0] if found else text

    def in_formula(self, text: str) -> str:
        found = self.words and self.words.find(text, self.file, _fault_in_formula)
        return found[0] if found else text

    def translated(self, token: Token) -> Token:
        """A paragraph, a heading or a cell is translated whole, or else marked as it is not."""
        if not (self.words and token.type == "inline"):
            return token
        source = unwrapped(MARKER.sub("", token.content))
        if not has_words(source):
            return token

        def parsed(text: str) -> Token:
            return MARKDOWN.parseInline(text, token.meta["links"])[0]

        def fault_in(text: str) -> str:
            try:
                _check_typed(parsed(text).children or [], self.withholds)
            except ValueError as error:
                return f"cannot be shown: {error}"
            changed = ", ".join(sorted(_addresses(parsed(text)) ^ _addresses(parsed(source))))
            return changed and f"differs in its links: only one of the two leads to {changed}"

        if found := self.words.find(source, self.file, fault_in):
            return parsed(found[0])
        return token if self.words.is_native else token.copy(info=self.words.written_in)

    def _in_its_language(self, token: Token) -> Token:
        if not (token.type == "inline" and token.info and token.children):
            return token
        opening = f'<span lang="{token.info}" dir="{direction_of(token.info)}">'
        first, last = (Token("html_inline", "", 0, content=each) for each in (opening, "</span>"))
        return token.copy(children=[first, *token.children, last])

    def blocks(self, tokens: Sequence[Token]) -> str:
        for token in tokens:
            self._prepare(token.children or [])
        environment: Any = self
        marked = list(map(self._in_its_language, tokens))
        return str(MARKDOWN.renderer.render(marked, MARKDOWN.options, environment))

    def inline(self, token: Token, children: Sequence[Token] | None = None) -> str:
        """All of it, or only some children."""
        part = token if children is None else token.copy(children=list(children))
        return self.blocks([part]).strip()

    def html(self, text: str) -> str:
        """`text` is from a TOML file."""
        if "$" in text and (eaten := EATEN_BACKSLASH.search(text)):
            raise ValueError(
                f"the backslash of {json.dumps(text[eaten.start() :][:12])} is lost between double "
                "quotes. Put a text that has formulas in single quotes"
            )
        return self.blocks(list(map(self.translated, parse(text))))
