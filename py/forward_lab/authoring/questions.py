"""A quiz's questions as an author writes them, and the answers that are worked out for them."""

import ast
import math
import re
from collections.abc import Collection
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from forward_lab.authoring.fields import NUMBER, check_fields, check_tolerance, choice
from forward_lab.tutor.grading import quiz
from forward_lab.tutor.grading.questions import Question, choice_key, kind_of, with_sets_sorted
from forward_lab.tutor.grading.task import DEFAULT_TIME_LIMIT
from forward_lab.tutor.running.limits import OutputLimit, TimeLimit, time_limit
from forward_lab.tutor.running.output import Output

COMMON = {"id": str, "text": str, "points": NUMBER, "feedback": str}
TOLERANCE = {"tolerance": (*NUMBER, dict)}
KINDS: dict[str, tuple[dict[str, Any], tuple[str, ...]]] = {  # the fields, and those required
    "shapes": ({"sizes": list, "examples": int, "convention": str, "ask": list}, ("sizes", "ask")),
    "choices": ({"choices": list, "several": bool, "code": str}, ("text", "choices")),
    "number": ({"answer": NUMBER, "code": str, **TOLERANCE}, ("text", "answer")),
    "written": ({"model": str, "code": str}, ("text",)),
    "code": ({"code": str, "raises": bool, **TOLERANCE}, ("code",)),
}
CHOICE_FIELDS = {"text": str, "right": bool, "feedback": str}
FILENAME = "<question>"
MAX_GIVES = 300  # characters that a learner can be asked to type


def _check_shapes(question: Question, prefix: str, default_convention: str) -> None:
    convention = question.get("convention", default_convention)
    question["convention"] = choice(convention, ("rows", "columns"), f"{prefix}convention")
    given = {"sizes": question["sizes"], "examples": [question.get("examples", 1)]}
    for key, sizes in given.items():
        if not all(type(size) is int and 0 < size <= 4096 for size in sizes):
            raise ValueError(f"`{prefix}{key}` takes whole numbers from 1 to 4096")
    if len(question["sizes"]) < 2:
        raise ValueError(f"`{prefix}sizes` needs the inputs and at least one layer")
    known = quiz.right_shapes(question)
    for name in question["ask"]:
        if not isinstance(name, str) or name not in known:
            raise ValueError(f"`{prefix}ask` must list names from {', '.join(known)}")
        if name[0] not in "Wb" and "examples" not in question:
            raise ValueError(
                f"`{prefix}ask` lists {name}, whose shape depends on the batch size. Give that as "
                "`examples`"
            )


def _check_choices(question: Question, prefix: str) -> None:
    choices = question["choices"]
    for index, each in enumerate(choices):
        if not isinstance(each, dict):
            raise ValueError(f'`{prefix}choices` are tables, as in {{ text = "…", right = true }}')
        check_fields(each, CHOICE_FIELDS, ("text",), f"{prefix}choices[{index}].")
    if len({choice_key(each) for each in choices}) < max(len(choices), 2):
        raise ValueError(f"`{prefix}choices` needs at least two, and no two alike")
    right = sum(each.get("right", False) for each in choices)
    if not right:
        raise ValueError(f"none of `{prefix}choices` has `right = true`")
    question.setdefault("several", right > 1)


def check_question(
    question: Any, prefix: str, config: dict[str, Any], top: Collection[str]
) -> None:
    every_field = {name: kind for fields, _ in KINDS.values() for name, kind in fields.items()}
    check_fields(question, COMMON | every_field, (), prefix, top)
    if not question.keys() & {"sizes", "ask", "choices", "answer", "code", "model"}:
        raise ValueError(
            f"`{prefix[:-1]}` needs `choices`, an `answer`, `code`, `sizes` or a `model`"
        )
    kind = kind_of(question)
    fields, required = KINDS[kind]
    check_fields(question, COMMON | fields, required, prefix, top)
    check_tolerance(question.get("tolerance", 0), prefix)
    if not math.isfinite(question.get("answer", 0)):
        raise ValueError(f"`{prefix}answer` must be a finite number")
    if kind == "shapes":
        _check_shapes(question, prefix, config.get("convention", "rows"))
    elif kind == "choices":
        _check_choices(question, prefix)
    elif kind == "written":
        question.setdefault("points", 1)


def _run(code: str) -> str:
    """What it prints, and then the value of its last line, as in a notebook."""
    tree, output, names = ast.parse(code), Output(), {"np": np, "__name__": "question"}
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    with (
        time_limit(DEFAULT_TIME_LIMIT, (FILENAME,)),
        redirect_stdout(output),
        np.errstate(all="ignore"),
        np.printoptions(legacy="1.25"),  # 1.0, not np.float64(1.0)
    ):
        exec(compile(tree, FILENAME, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), FILENAME, "eval"), names)
            if value is not None or not output.text():
                print(value)
    return with_sets_sorted(output.text().strip())


def what_it_gives(question: Question, prefix: str) -> str:
    where = f"`{prefix}code`"
    try:
        gives, again = _run(question["code"]), _run(question["code"])
    except (TimeLimit, OutputLimit, SystemExit) as error:
        raise ValueError(f"{where} does not run to its end") from error
    except Exception as error:
        if question.get("raises"):
            return type(error).__name__
        raise ValueError(
            f"{where} raises {type(error).__name__}: {error}. If that is the answer, add "
            "`raises = true`"
        ) from error
    faults = {
        "has `raises = true`, and raises nothing": question.get("raises"),
        "prints nothing, and does not end in an expression": not gives,
        "gives something else each time": gives != again or re.search(" at 0x", gives),
        "gives too much to type": len(gives) > MAX_GIVES or "..." in gives,
    }
    for fault in filter(faults.get, faults):
        raise ValueError(f"{where} {fault}")
    return gives
