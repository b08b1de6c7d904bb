"""Slips with Python's own lists, loops and closures, in exercises that declare nothing."""

import textwrap

import pytest

from authored import CROSS_ENTROPY, write_exercise
from course import ask, run

NUMBERS = "{'x': n.floats(size), 'y': n.floats(size, scale=0.9) + 1}"
FLAGS = "{'x': n.floats(size), 'y': np.arange(size) % 3 // 2}"
GRAPH = "{'x': {0: [1, 2], 1: [3], 2: [size, 3], 3: [], size: [1]}, 'y': n.floats(size + 1)}"


def diagnosis(folder, args, right, wrong, is_mended=True):
    def program(body):
        lines = textwrap.indent(body.replace("; ", "\n"), "    ")
        return f"import numpy as np\ndef f(x, y):\n{lines}\n"

    cases = f"""import numpy as np
from forward_lab.tutor import *
n = Numbers(1)
EXAMPLES, *TESTS = ([Case(f'Size {{size}}', {args})] for size in (4, 5, 7, 9))
TESTS = sum(TESTS, [])"""
    files = {"solution.py": program(right), "cases.py": cases}
    exercise = write_exercise(folder / "f", CROSS_ENTROPY | files).program()
    found = ask(op="run", program=exercise, code=program(wrong))["diagnosis"]
    if is_mended:
        assert ask(op="run", program=exercise, code=found["fix"] or "")["passed"], found["message"]
    return found


@pytest.mark.parametrize(
    ("id", "line", "args", "right", "wrong"),
    [
        ("nested-loops", 4, NUMBERS, "return x @ y", "s = 0.0; for a in x:;  for b in y:;   s += a * b; return s"),
        ("extreme-not-kept", 5, NUMBERS, "return max(x * y)", "s = -9.0; for a in x * y:;  s = a; return s"),
        ("wrong-size", 4, NUMBERS, "return np.average(x, weights=y)", "s = x @ y; return s / len(y)"),
        ("steps-out-of-order", 3, NUMBERS, "return np.exp(x).sum() * y", "s = np.exp(np.sum(x)); return s * y"),
        ("whole-tuple", 3, NUMBERS, "return np.modf(x * 3)[0] * y", "s = np.modf(x * 3); return s * y"),
        ("wrong-arguments", 3, NUMBERS, "return np.r_[x, y]", "return np.concatenate(x, y)"),
        ("missing-entry", 4, NUMBERS, "return np.r_[0, np.cumsum(x)] + y[0]", "v = y[0]; s = []; for a in x:;  v += a;  s.append(v); return np.array(s)"),
        ("zero-times-infinity", 3, NUMBERS, "return np.exp(y) * (x < 0)", "s = y + (x >= 0) * -np.inf; return np.exp(s)"),
        ("wrong-dtype", 3, NUMBERS, "return x / y", "s = x.astype(np.float32); s /= y; return s"),
        ("names-swapped", 3, NUMBERS, "return np.sin(x) / np.exp(y)", "a = y * 2; b = x * 2; return np.sin(a / 2) / np.exp(b / 2)"),
        ("extra-step", 5, NUMBERS, "return x * y", "s = x * y; e = np.exp(s); return e / e.sum()"),
        ("not-updated", 6, NUMBERS, "return y[np.argmax(x)]", "top, s = -9.0, 0.0; for a, b in zip(x, y):;  if a > top:;   s = b; return s"),
        ("wrong-block", 7, NUMBERS, "return y[np.argmax(x)]", "top, s = -9.0, 0.0; for a, b in zip(x, y):;  if a > top:;   top = a;  s = b; return s"),
        ("wrong-index", 7, NUMBERS, "return x[-2:] * y[0]", "s = []; for a in x:;  s.append(a * y[0]);  if len(s) > 2:;   s.pop(); return np.array(s)"),
        ("wrong-slice", 3, NUMBERS, "return x[-6:].sum() * y", "s = x[len(x) - 6:]; return s.sum() * y"),
        ("late-binding", 3, NUMBERS, "return x * y[0]", "s = [lambda b: a * b for a in x]; return np.array([g(y[0]) for g in s])"),
        ("wrong-index", 3, FLAGS, "return x @ y", "s = x[y]; return s.sum()"),
        ("aliased-rows", 3, GRAPH, "return [[k for k in x if v in x[k]] for v in x]", "s = dict.fromkeys(x, []); for k in x:;  for v in x[k]:;   s[v].append(k); return list(s.values())"),
    ],
)  # fmt: skip
def test_a_slip_is_mended_on_its_own_line(tmp_path, id, line, args, right, wrong):
    found = diagnosis(tmp_path, args, right, wrong)
    assert (found["id"], found["line"]) == (id, line), found["message"]


@pytest.mark.parametrize(
    ("untrue", "args", "right", "wrong"),
    [
        ("`copy`", NUMBERS, "s = x * 2; for k in range(1, len(x)):;  s[k] -= y[k] * s[k - 1]; return s", "d = x * 2; s = d.copy(); for k in range(1, len(x)):;  s[k] = d[k] - y[k] * d[k - 1]; return s"),
        ("the shapes", NUMBERS, "s = np.outer(x, y); s[:2, :2] += np.eye(2); return s", "s = np.outer(x, y); s[[0, 1], [0, 1]] += np.eye(2); return s"),
    ],
)  # fmt: skip
def test_what_a_coincidence_suggests_is_not_said(tmp_path, untrue, args, right, wrong):
    assert untrue not in diagnosis(tmp_path, args, right, wrong, is_mended=False)["message"]


def told(folder, solution, calls, code):
    cases = f"from forward_lab.tutor import *\nTESTS = [Case(str(a), a) for a in {calls!r}]"
    files = CROSS_ENTROPY | {"solution.py": solution, "cases.py": cases}
    return ask(op="run", program=write_exercise(folder / "f", files).program(), code=code)


def test_of_two_lines_with_one_formula_the_sound_one_is_not_blamed(tmp_path):
    solution = """import numpy as np


def predator_prey(prey, predators, a, b, c, d, dt, steps):
    path = np.zeros((steps + 1, 2))
    path[0] = prey, predators
    for k in range(steps):
        x, y = path[k]
        path[k + 1] = x + dt * (a * x - b * x * y), y + dt * (c * x * y - d * y)
    return path
"""
    code = """import numpy as np


def predator_prey(prey, predators, a, b, c, d, dt, steps):
    history = []
    for _ in range(steps):
        births = a * prey
        eaten = b * prey * predators
        fed = b * prey * predators
        deaths = d * predators
        prey = prey + dt * (births - eaten)
        predators = predators + dt * (fed - deaths)
        history.append([prey, predators])
    return np.array(history)
"""
    rates = {"a": 0.5, "b": 0.02, "c": 0.01, "d": 0.3, "dt": 0.5}
    calls = [{"prey": 40.0, "predators": 7.0 + n, **rates, "steps": n} for n in (2, 8, 4)]
    assert told(tmp_path, solution, calls, code)["diagnosis"]["line"] != 8


def test_a_loop_over_a_dict_has_no_wrong_direction(tmp_path):
    solution = """def schedule(durations, needs):
    finish = {}

    def walk(task):
        if task not in finish:
            start = max((walk(other) for other in needs.get(task, [])), default=0)
            finish[task] = start + durations[task]
        return finish[task]

    total = max(walk(task) for task in durations)
    return finish, total
"""
    code = """def visit(job, needs, seen, order):
    if job in seen:
        return
    seen.add(job)
    for other in needs.get(job, []):
        visit(other, needs, seen, order)
    order.append(job)


def schedule(days, needs):
    seen = set()
    order = []
    for job in days:
        visit(job, needs, seen, order)
    ef = {}
    for job in order:
        earlier = [ef[o] for o in needs.get(job, [])]
        ef[job] = max(earlier, default=0) + days[job]
    total = ef[order[-1]]
    return ef, total
"""
    calls = [
        {"durations": {"base": 2, "walls": 3}, "needs": {"walls": ["base"]}},
        {"durations": {"trees": 20, "dig": 3, "pave": 4}, "needs": {"pave": ["dig"]}},
    ]
    assert "direction" not in told(tmp_path, solution, calls, code)["diagnosis"]["message"]


def test_a_walk_that_lists_a_node_on_first_sight(tmp_path):
    walk = (
        "order = []; seen = set(); def visit(v):;  seen.add(v); {} for u in x[v]:;   if u not in seen:;"
        "    visit(u); {}visit(0); flow = dict.fromkeys(x, 1.0); for v in order:;  for u in x[v]:;"
        "   flow[u] += flow[v] * y[v]; return flow[3]"
    )
    right, wrong = walk.format("", " order.insert(0, v); "), walk.format(" order.append(v); ", "")
    found = diagnosis(tmp_path, GRAPH, right, wrong)
    assert (found["id"], found["line"]) == ("walk-order", 7), found["message"]


def test_a_change_keeps_the_learners_own_quotes_and_numbers(tmp_path):
    right = "return np.round(x, 5) * y / (len('ab') + 1e-5)"
    found = diagnosis(tmp_path, NUMBERS, right, 'return np.round(x, 5) * y * (len("ab") + 1e-5)')
    assert '/ (len("ab") + 1e-5)' in found["fix"]


def test_a_branch_that_returns_0_is_no_placeholder():
    code = (
        "def relu(z):\n    if z < 0:\n        return 0.0\n    return z\n"
        "def neuron(x, w, b):\n    z = float(x.sum() * w.sum() + b)\n    return z, relu(z)\n"
    )
    assert run(code, "neuron")["diagnosis"]["line"] == 6
