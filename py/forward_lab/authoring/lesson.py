"""Splits a lesson into the parts that the page shows."""

import ast
import builtins
import re
import symtable
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from forward_lab.authoring import headings
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.fields import faults_in
from forward_lab.authoring.languages.comments import with_comments
from forward_lab.authoring.languages.translation import as_html
from forward_lab.authoring.markup import Markup, code_block, figure_name, parse
from forward_lab.authoring.outline import is_private, is_source
from forward_lab.tutor.grading.showing import call_text, result_text
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.printed import DRAWING_FUNCTIONS
from forward_lab.tutor.words import ENGLISH, say, speaking

FRONT_MATTER = re.compile(r"---\n\w+:")

Part = dict[str, str]


def _free_names(code: str) -> tuple[set[str], set[str]]:
    """The global names that it uses, and those that it defines."""
    tables, used, defined = [symtable.symtable(code, "snippet", "exec")], set[str](), set[str]()
    for table in tables:
        tables += table.get_children()
        for symbol in (each for each in table.get_symbols() if each.is_global()):
            is_bound = symbol.is_assigned() or symbol.is_imported()
            (defined if is_bound else used).add(symbol.get_name())
    return used - defined, defined


def _can_run(starter: str, code: str) -> bool:
    """Whether it does something, and needs no more than NumPy and the starter's names."""
    try:
        compile(code, "snippet", "exec")
        known = {"np", *DRAWING_FUNCTIONS, *vars(builtins), *_free_names(starter)[1]}
        does = any(not isinstance(node, ast.FunctionDef) for node in ast.parse(code).body)
        return does and _free_names(code)[0] <= known
    except SyntaxError:
        return False


def markup_for(exercise: Exercise) -> Markup:
    is_secret = is_source if exercise.is_withheld else is_private
    can_run = partial(_can_run, exercise.before or exercise.starter)
    return Markup(exercise.folder, is_secret, can_run, exercise.is_withheld, exercise.words)


def _parts(page: Markup, tokens: Sequence[Token]) -> list[Part]:
    """A figure splits its paragraph in two."""
    parts: list[Part] = []
    tokens, done = list(map(page.translated, tokens)), 0

    def add(markup: str) -> None:
        parts.extend([{"html": markup}] if markup else [])

    def add_paragraph(token: Token, children: list[Token]) -> None:
        text = page.inline(token, children)
        add(text and f"<p>{text}</p>")

    for index, (opening, token) in enumerate(pairwise(tokens)):
        children = token.children or []
        places = [i for i, each in enumerate(children) if figure_name(each) and not each.level]
        if places and (opening.type, opening.level) == ("paragraph_open", 0):
            add(page.blocks(tokens[done:index]))
            for before, place in pairwise([-1, *places]):
                add_paragraph(token, children[before + 1 : place])
                caption = page.inline(token, children[place].children or [])
                parts.append({"figure": str(figure_name(children[place])), "caption": caption})
            add_paragraph(token, children[places[-1] + 1 :])
            done = index + 3
    add(page.blocks(tokens[done:]))
    return parts


def _bold(text: str) -> str:
    return f"<p><strong>{as_html(text)}</strong></p>"


def _examples(exercise: Exercise, page: Markup) -> list[Part]:
    with speaking(ENGLISH):  # as its cases are named in the source
        task, blocks = task_of(exercise.program()), []
    for case in task.examples:
        gives = "" if case.check else result_text(case, task.expected(case), decimals=4)
        lead = say("gives").strip("\u2066\u2069\u2060")
        if exercise.words.is_right_to_left:  # on its line, the numbers would change places
            gives = gives and f"\n{lead}\n{gives}".replace("\n", "\n# ")
        else:
            gives = gives and f"\n# {lead} " + gives.replace("\n", "\n#" + " " * (len(lead) + 2))
        code = call_text(task, case) + gives
        blocks.append(_bold(exercise.words.text(case.name, "cases.py")))
        blocks.append(code_block(code, page.can_run(code)))
    return [{"html": "".join(blocks)}] if blocks else []


def _title(tokens: Sequence[Token], index: int) -> str:
    return "".join(child.content for child in tokens[index + 1].children or [])


def _headings(tokens: Sequence[Token]) -> list[int]:
    return [i for i, each in enumerate(tokens) if (each.type, each.level) == ("heading_open", 0)]


def _check_headings(exercise: Exercise, tokens: Sequence[Token]) -> None:
    """A hint or a solution that is not taken as one would be there for all to see."""
    within = "task"
    for index in _headings(tokens):
        title = _title(tokens, index)
        kind, is_section = headings.kind_of(title)[0], tokens[index].tag == "h2"
        within = kind if is_section else within
        if within == "task" and kind in ("hint", "solution"):
            raise ValueError(f"the heading {title!r} must start with exactly ##")
        held_back = exercise.config["solution"] != "after-try"
        if held_back and within not in ("solution", "check") and headings.may_be_solution(title):
            raise ValueError(
                f"what is under {title!r} would be shown to everyone. Make it a ## heading that "
                "ends in {solution}, or end it in {section} if it gives nothing away"
            )


def _section(page: Markup, kind: str, heading: Token, body: Sequence[Token]) -> dict[str, Any]:
    heading = page.translated(heading)
    children = heading.children or []
    if children:
        children[-1].content = headings.MARKER.sub("", children[-1].content)
    title = "".join(child.content for child in children)
    section: dict[str, Any] = {"title": title, "heading": page.inline(heading)}
    answers = (i for i in _headings(body) if headings.kind_of(_title(body, i))[0] == "answer")
    if kind == "check" and (at := next(answers, None)) is not None:
        return section | {"parts": _parts(page, body[:at]), "answer": _parts(page, body[at + 3 :])}
    return section | {"parts": _parts(page, body)} | ({"open": True} if kind == "idea" else {})


def own_section(title: str, parts: list[Part]) -> dict[str, Any]:
    """One that the build adds."""
    return {"title": title, "heading": as_html(title), "parts": parts}


def _render(exercise: Exercise, page: Markup) -> dict[str, Any]:
    if FRONT_MATTER.match(exercise.lesson):
        raise ValueError("its front matter would be shown as text. Settings go in exercise.toml")
    tokens = parse(exercise.lesson)
    if tokens and tokens[0].tag == "h1":  # the page has the title already
        tokens = tokens[3:]
    _check_headings(exercise, tokens)
    for index in _headings(tokens):
        if tokens[index].tag != "h2" and (children := tokens[index + 1].children):
            children[-1].content = children[-1].content.removesuffix("{section}")
    starts = [*(i for i in _headings(tokens) if tokens[i].tag == "h2"), len(tokens)]
    shows_code = not (exercise.is_quiz or exercise.is_withheld)
    solution = with_comments(exercise.solution, page.in_code) if shows_code else ""
    lesson: dict[str, Any] = {
        "task": _parts(page, tokens[: starts[0]]),
        "sections": [],
        "hints": [],
        "solution": [{"html": code_block(solution)}] if shows_code else [],
    }
    examples = _examples(exercise, page)
    for start, end in pairwise(starts):
        (kind, subtitle), body = headings.kind_of(_title(tokens, start)), tokens[start + 3 : end]
        has_lead = subtitle and (
            kind == "hint" or (kind == "solution" and not exercise.is_withheld)
        )
        lead = [{"html": _bold(exercise.words.text(subtitle, "lesson.md"))}] if has_lead else []
        if kind == "hint":
            if not body and not lead:
                raise ValueError(f"there is nothing under {_title(tokens, start)!r}")
            lesson["hints"].append(lead + _parts(page, body))
        elif kind == "solution":  # a withheld one is not even read, or its files would ship
            lesson["solution"] += [] if exercise.is_withheld else lead + _parts(page, body)
        else:
            lesson["sections"].append(section := _section(page, kind, tokens[start + 1], body))
            if kind == "examples":
                section["parts"], examples = examples + section["parts"], []
    if examples:
        lesson["sections"].insert(0, own_section(say("Examples"), examples))
    return lesson


def render_lesson(exercise: Exercise, page: Markup | None = None) -> dict[str, Any]:
    with faults_in(exercise.folder / "lesson.md"), exercise.as_shipped():
        return _render(exercise, page or markup_for(exercise))


def figures_in(lesson: dict[str, Any]) -> list[str]:
    groups = [
        lesson["task"],
        lesson["solution"],
        *lesson["hints"],
        *(s["parts"] + s.get("answer", []) for s in lesson["sections"]),
    ]
    return [part["figure"] for parts in groups for part in parts if "figure" in part]
