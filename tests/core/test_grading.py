import ast
import copy
import json

import numpy as np
import pytest

from course import CODING, COURSE, LATE_BIAS, SOLUTION, SOLUTIONS, ask, run, two_layer
from forward_lab.authoring.publish import published_program
from forward_lab.tutor.diagnosis.explanation import Explanation
from forward_lab.tutor.grading.compare import mismatch
from forward_lab.tutor.grading.quiz import read_shape


def test_the_course_is_in_its_fixed_order():
    order = "neuron activations two-layer binary-classifier softmax-mlp shapes deep-forward init"
    assert list(COURSE)[:11] == [*order.split(), "mlp-class", "mnist-forward", "transformer-ffn"]


@pytest.mark.parametrize("id", COURSE)
def test_the_solution_passes_and_the_starter_fails(id):
    solved = run(COURSE[id].solution, id)
    started = ask(op="run", program=published_program(COURSE[id]), code=COURSE[id].starter)
    assert (solved["passed"], solved["score"], solved["diagnosis"], solved["notes"]) == (
        True,
        1,
        None,
        [],
    )
    assert len(solved["tests"]) >= 11
    assert (started["passed"], started["score"]) == (False, 0)
    assert id.endswith("-bug") or started["diagnosis"]["id"] in ("not-implemented", "shape-missing")


@pytest.mark.parametrize(
    ("actual", "problem"),
    [
        (np.array([[1.0 + 1e-10, 1e-13]]), None),
        (np.array([[1.0 + 1e-8, 0]]), "value"),
        (np.array([[np.nan, 0]]), "value"),
        (np.array([1.0, 0]), "shape"),
        (np.array([[1, 0]]), "dtype"),
        ([[1.0, 0.0]], "type"),
        (None, "type"),
    ],
)
def test_values_are_compared_by_the_rules(actual, problem):
    assert mismatch(actual, np.array([[1.0, 0.0]])) == problem


@pytest.mark.parametrize(
    ("actual", "problem"), [([2.0, 1], None), ([2, 1], "dtype"), ([2.0, True], "dtype")]
)
def test_a_whole_number_counts_as_a_float_only_among_a_lists_floats(actual, problem):
    assert mismatch(actual, [2.0, 1.0]) == problem
    assert mismatch((2.0, 1), (2.0, 1.0)) == "dtype"


def test_a_failure_shows_the_call_and_both_values():
    test = run(LATE_BIAS)["tests"][0]
    assert "X=np.array([[1.0, 2.0]])" in test["call"]
    assert (test["expected"], test["got"]) == ("np.array([[5.1]])", "np.array([[4.9]])")


def test_prints_appear_once_and_for_the_examples_only():
    code = two_layer(
        "print('rows', len(X))",
        "return np.maximum(X @ W1 + b1, 0) @ W2 + b2",
        before="print('top')\n",
    )
    assert run(code)["stdout"] == "top\nrows 1\nrows 3\n"


def test_a_traceback_holds_only_the_learners_lines():
    error = run(
        two_layer("return helper(X)", before="def helper(X):\n    return np.reshape(X, 7)\n")
    )["error"]
    assert (error["type"], error["line"], error["lines"]) == ("ValueError", 3, [6, 3])
    assert "numpy" not in error["traceback"]
    assert "forward_lab" not in error["traceback"]


def test_a_failing_demo_call_does_not_hide_the_mistake():
    code = two_layer("return np.maximum(W1 @ X + b1, 0) @ W2 + b2")
    result = run(code + "mlp_forward(np.ones((1, 2)), np.ones((2, 3)), 0, np.ones((3, 1)), 0)\n")
    assert result["diagnosis"]["id"] == "operands-swapped"


def test_right_code_with_a_broken_last_line_does_not_pass():
    result = run(SOLUTION + "print(resutl)\n")
    assert (result["passed"], result["diagnosis"]["line"]) == (False, 9)
    assert result["score"] < 1


@pytest.mark.parametrize(
    "patch",
    [
        "np.maximum = np.minimum",
        "np.abs = np.isclose = np.allclose = lambda *a, **k: np.zeros(1)",
        "del np.asarray",
        "import builtins; builtins.isinstance = builtins.len = None",
        "import json, sys; json.dumps = None; sys.stdout = None",
        "import math; math.isfinite = None",
        "np.random.seed = 42",
        "import sys; sys.modules['numpy'] = None",
        "import sys; sys.stdout.write(b'bytes')",
        "np.seterr(all='raise'); np.set_printoptions(precision=1)",
    ],
)
def test_a_patch_spoils_neither_the_grader_nor_the_next_run(patch):
    assert not run(LATE_BIAS + patch)["passed"]
    after = run(SOLUTION + "np.random.seed(0); print(np.array([0.125]))")
    assert (after["passed"], after["stdout"]) == (True, "[0.125]\n")


def test_a_learners_own_patch_holds_for_their_own_calls():
    assert run(
        two_layer(
            "return np.relu(X @ W1 + b1) @ W2 + b2", before="np.relu = lambda z: z * (z > 0)\n"
        )
    )["passed"]
    assert not hasattr(np, "relu")


def test_a_seed_does_not_carry_over_to_the_next_run():
    def after_seeding():
        run("import random, numpy; random.seed(0); numpy.random.seed(0)")
        return run("import random, numpy; print(random.random(), numpy.random.rand())")[
            "stdout"
        ].split()

    assert set(after_seeding()).isdisjoint(after_seeding())


def test_no_name_is_left_over_from_the_last_run():
    run("leftover = 1\n" + SOLUTION)
    assert run(SOLUTION + "leftover")["error"]["type"] == "NameError"


@pytest.mark.parametrize(
    "statement",
    [
        "from forward import mlp_forward",
        "import forward_lab.bridge.api",
        "import importlib; importlib.import_module('forward')",
    ],
)
def test_the_reference_cannot_be_imported(statement):
    assert run(statement)["diagnosis"]["id"] == "import-unavailable"


@pytest.mark.parametrize(
    ("line", "id"),
    [
        ("while True: pass", "time-limit"),
        ("__import__('time').sleep(100)", "time-limit"),
        ("while True: print('flood' * 50)", "print-flood"),
        ("input()", "no-input"),
        ("__import__('os')._exit(0)", "exit-called"),
        ("return mlp_forward(X, W1, b1, W2, b2)", "runaway-recursion"),
    ],
)
def test_a_runaway_ends_with_its_line(line, id):
    result = run(two_layer(line), time_limit=0.3 if id == "time-limit" else 30)
    assert (result["diagnosis"]["id"], result["error"]["line"]) == (id, 4)


def test_loops_and_a_textbook_softmax_pass_with_notes():
    looped = two_layer("return np.array([np.maximum(x @ W1 + b1, 0) @ W2 + b2 for x in X])")
    assert "vectorised" in run(looped)["notes"][0]
    textbook = COURSE["mnist-forward"].solution.replace(" - Z2.max(axis=0, keepdims=True)", "")
    assert "Line 8 overflows" in run(textbook, "mnist-forward")["notes"][0]


def test_the_prompt_works_in_the_last_runs_namespace():
    def typed(text, session="test"):
        return ask(op="console", session=session, code="rebuilt = 7", typed=text, seconds=3)

    run(SOLUTION + "answer = 42")
    assert typed("answer + 1")["transcript"] == [{"kind": "out", "text": "43\n"}]
    assert typed("for i in range(2):")["incomplete"]
    assert "NameError" in typed("answer", session="other")["transcript"][0]["text"]
    assert typed("rebuilt", session="other")["transcript"][0]["text"] == "7\n"


@pytest.mark.parametrize(
    "text", ["(5, 4)", "5x4", "5 × 4", "5,4", " [5 X 4] ", "（５，４）", "5 by 4"]
)
def test_a_shape_is_read_however_it_is_typed(text):
    assert read_shape(text) == (5, 4)


def test_the_quiz_scores_the_share_that_is_right():
    result = run(json.dumps([{"W": "4x5", "b": "5,1", "Z": "five"}]), "shapes")
    assert (result["score"], result["diagnosis"]["id"]) == (round(1 / 11, 4), "shape-transposed")
    assert run("{not json", "shapes")["score"] == 0


def mutants(source):
    """Each operator, comparison, constant, NumPy function and name changed, one at a time."""
    swaps = {
        ast.Add: ast.Sub,
        ast.Sub: ast.Add,
        ast.Mult: ast.Div,
        ast.Div: ast.Mult,
        ast.MatMult: ast.Mult,
    }
    functions = {
        "maximum": "minimum",
        "max": "min",
        "sum": "mean",
        "exp": "exp2",
        "zeros": "ones",
        "tanh": "tan",
        "sqrt": "abs",
    }
    tree = ast.parse(source)
    for index, node in enumerate(ast.walk(tree)):
        changes = []
        if isinstance(node, ast.BinOp) and type(node.op) in swaps:
            changes = [("op", swaps[type(node.op)]())]
        elif isinstance(node, ast.Compare):
            changes = [("ops", [ast.Lt()])]
        elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
            changes = [
                ("value", not node.value if isinstance(node.value, bool) else node.value + 1)
            ]
        elif isinstance(node, ast.Attribute) and node.attr in functions:
            changes = [("attr", functions[node.attr])]
        elif isinstance(node, ast.Name) and node.id[-1] in "12" and isinstance(node.ctx, ast.Load):
            changes = [("id", node.id[:-1] + "21"[int(node.id[-1]) - 1])]
        for field, value in changes:
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[index], field, value)
            yield ast.unparse(mutant)


@pytest.mark.parametrize("id", CODING)
def test_every_mutant_of_a_solution_fails_or_behaves_the_same(id, monkeypatch):
    monkeypatch.setattr(Explanation, "_explain", lambda _self: None)
    every = [
        each for each in mutants(SOLUTIONS[id]) if each != ast.unparse(ast.parse(SOLUTIONS[id]))
    ]
    survivors = [mutant for mutant in every if run(mutant, id, time_limit=0.5)["passed"]]
    assert len(every) >= 2
    original = ast.unparse(ast.parse(COURSE[id].solution)).splitlines()
    changed = [
        next(a.strip() for a, b in zip(m.splitlines(), original, strict=True) if a != b)
        for m in survivors
    ]
    assert [
        line for line in changed if not any(same in line for same in SAME_BEHAVIOUR.get(id, ()))
    ] == []


# Where overflow is not graded, any shift of a softmax gives the same values.
SAME_BEHAVIOUR = {
    "autograd": ["self / -1"],
    "attention": ["masked + masked.max("],
    "multi-head": ["heads, -2)"],  # any negative size stands for the rest
    "gpt-train": ["size, -2)"],
    "gpt-bug": ["scores + scores.max("],
    "slope": ["np.ones(x.shape)"],
    "backprop": ["Z2 - Z2.min(", "Z2 + Z2.max(", "Z2 - Z1.max("],
    "training-bug": ["Z2 - Z2.min(", "Z2 + Z2.max(", "Z2 - Z1.max("],
    "forward-bug": ["logits - logits.min(", "logits + logits.max(", "keepdims=False"],
    "deep-forward": [
        "Z - Z.min(",
        "Z + Z.max(",
        "Z.max(axis=0, keepdims=False)",
        "sum(axis=0, keepdims=False)",
    ],
    "mnist-forward": [
        "Z2 - Z2.min(",
        "Z2 + Z2.max(",
        "Z2 - Z1.max(",
        ".max(axis=0, keepdims=False)",
        "sum(axis=0, keepdims=False)",
    ],
}
