"""The built-in course, and the calls that tests make of it."""

import json
from pathlib import Path

from hypothesis import settings

from forward_lab.authoring.exercise import load_course
from forward_lab.bridge import api

COURSE = {exercise.id: exercise for exercise in load_course()}
SOLUTIONS = {id: exercise.solution for id, exercise in COURSE.items() if not exercise.is_quiz}
CODING = list(SOLUTIONS)
SOLUTION = COURSE["two-layer"].solution
SUBMISSIONS = {
    path.stem: json.loads(path.read_bytes())
    for path in sorted((Path(__file__).parent / "core" / "submissions").glob("*.json"))
}
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def two_layer(*body, before=""):
    """An answer whose first line of body is line 4, when there is nothing before it."""
    lines = "".join(f"    {line}\n" for line in ("X = np.asarray(X, dtype=float)", *body))
    return f"import numpy as np\n{before}def mlp_forward(X, W1, b1, W2, b2):\n{lines}"


LATE_BIAS = two_layer("H = np.maximum(X @ W1, 0) + b1", "return H @ W2 + b2")


def reply(**request):
    return json.loads(api.handle(json.dumps(request)))


def ask(**request):
    answer = reply(**request)
    assert "value" in answer, answer
    if isinstance(answer["value"], dict) and (
        id := answer["value"].get("needs")
    ):  # as the page does
        return ask(
            **request | {"solutions": request.get("solutions", {}) | {id: COURSE[id].solution}}
        )
    return answer["value"]


def run(code, id="two-layer", answers=None, **config):
    program = COURSE[id].program()
    program["config"] |= config
    return ask(op="run", program=program, code=code, session="test", answers=answers)


def figure(name, id, code=None, **state):
    return ask(op="figure", figure=name, program=COURSE[id].program(), code=code, state=state)


def finished(name, id, code=None, **state):
    """As the page does, it draws again while a view is unfinished."""
    while (view := figure(name, id, code, **state)).get("unfinished"):
        pass
    return view
