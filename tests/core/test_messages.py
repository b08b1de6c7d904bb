"""The messages that no stored answer gets, and the promises that hold for any answer."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

from authored import CROSS_ENTROPY, write_exercise
from course import COURSE, ask, run, two_layer
from forward_lab.tutor import Case
from forward_lab.tutor.diagnosis import evidence, explanation, finding
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.result.relations import relation
from forward_lab.tutor.diagnosis.search import Search
from forward_lab.tutor.diagnosis.slips import SLIPS
from forward_lab.tutor.running.limits import TimeLimit

TESTS = Path(__file__).parents[1]
SUMS = "Z = X @ W1 + b1"
OUTPUT = "return np.maximum(Z, 0) @ W2 + b2"


def diagnosis(folder, solution, code, cases):
    """Of an exercise that declares nothing."""
    files = {
        "solution.py": f"import numpy as np\n{solution}\n",
        "cases.py": f"from forward_lab.tutor import *\nn = Numbers(1)\n{cases}\n",
    }
    program = write_exercise(folder / "f", CROSS_ENTROPY | files).program()
    return ask(op="run", program=program, code=f"import numpy as np\n{code}\n")["diagnosis"]


@pytest.mark.parametrize(
    ("id", "lines"),
    [
        ("misplaced-bracket", ["return (X @ W1 + np.maximum(b1, 0)) @ W2 + b2"]),
        ("extra-step", ["Z = X @ np.maximum(W1, 0) + b1", OUTPUT]),
        ("argument-order", ["return np.sum(axis=0, X)"]),
        ("assignment-misplaced", ["X + 1 = Z"]),
        ("axis-out-of-range", ["return X.sum(axis=5)"]),
        ("extra-step", [SUMS, "return np.maximum(Z, 0).ravel() @ W2 + b2"]),
        ("extra-step", [SUMS, "return (np.maximum(Z, 0) + b1) @ W2 + b2"]),
        ("division-by-zero", ["return 1 / (len(X) - len(X))"]),
        ("does-not-fit", ["X[0] = np.zeros(50)"]),
        ("hyphen-in-import", ["from two-layer import mlp_forward"]),
        ("list-as-array", ["return [1, 2] / 2"]),
        ("loop-over-number", ["for row in len(X): print(row)"]),
        ("missing-attribute", ["return X.qqq"]),
        ("missing-colon", ["if X", "    pass"]),
        ("missing-key", ["return {'a': 1}['b']"]),
        ("missing-separator", ["return np.dot(X W1)"]),
        ("part-only", [SUMS, "return (np.maximum(Z, 0) @ W2 + b2)[0]"]),
        ("extra-step", [SUMS, "return np.sort(np.maximum(Z, 0)) @ W2 + b2"]),
        ("out-of-range", [SUMS, "return np.sqrt(Z - 90) @ W2"]),
        ("extra-step", [SUMS, "return (np.maximum(Z, 0) @ W2 + b2).sum(axis=1)"]),
        ("exception", ["assert X.ndim == 7"]),
        ("pasted-text", ["Here is the code that you asked for!"]),
        ("pasted-text", ["!pip install numpy"]),
        ("pasted-text", ["%matplotlib inline"]),
        ("one-example-only", ["H = np.maximum(X[0] @ W1 + b1, 0)", "return H @ W2 + b2"]),
        ("result-is-none", [SUMS, "return list(np.maximum(Z, 0) @ W2 + b2).reverse()"]),
        ("print-statement", ["print X"]),
        ("wrong-constant", [SUMS, "return np.maximum(Z, 0.3) @ W2 + b2"]),
        ("shapes-clash", ["return np.ones(len(X) + 20) + np.ones(len(X) + 30)"]),
        ("syntax-error", ["return X +* "]),
        ("unclosed-string", ['name = "relu']),
        ("exception", ["return X.astype('real')"]),
        ("shapes-clash", ["Z = X + W1 + b1", OUTPUT]),
        ("wrong-brackets", ["return np.maximum[X, 0]"]),
        ("wrong-dtype", [SUMS, "return (np.maximum(Z, 0) @ W2 + b2).astype(object)"]),
    ],
)
def test_a_message_about_a_network(id, lines):
    found = run(two_layer(*lines))["diagnosis"]
    assert found["id"] == id, found["message"]


@pytest.mark.parametrize(
    ("id", "code"),
    [
        ("function-missing", "x = 1"),
        ("function-nested", "class A:\n    def mlp_forward(X): pass"),
        ("pasted-text", "1 import numpy as np\n2 def mlp_forward(X):\n3     pass"),
    ],
)
def test_a_message_about_the_whole_file(id, code):
    assert run(code)["diagnosis"]["id"] == id


def test_a_softmax_that_is_never_normalised():
    code = COURSE["softmax-mlp"].solution.replace(" / powers.sum(axis=1, keepdims=True)", "")
    found = run(code, "softmax-mlp")["diagnosis"]
    assert (found["id"], found["line"]) == ("missing-step", 9)


LOOP = "t = 0.0\nfor v in x.ravel():\n{}\nreturn t"


@pytest.mark.parametrize(
    ("id", "body", "right", "wrong"),
    [
        ("condition-reversed", "return x[~np.isclose(x, x.max())].sum()", "~", ""),
        ("einsum-subscripts", "return np.einsum('ij,kj->ik', x, x + k)", "kj->", "jk->"),
        ("elif-for-if", LOOP.format(" if v > 0:\n  t += v\n if v > 1:\n  t *= k"), "if v > 1", "elif v > 1"),
        ("broadcast-axis", "return x.sum(axis=1) + x[:, 0]", "1)", "1)[:, None]"),
        ("extra-keepdims", "return x.sum(axis=1) + x[:, 0]", "1)", "1, keepdims=True)"),
        ("extra-keepdims", "return np.exp(x.sum(axis=1))", "1)", "1, keepdims=True)"),
        ("extra-transpose", "return np.cumsum(x, 0) * x[0, 1]", "(x,", "(x.T,"),
        ("hard-coded-number", "return x * k", "* k", "* 0.5"),
        ("if-for-while", "t = 9 + x[0, 0]\nwhile t > 1:\n t *= k\nreturn t", "while", "if"),
        ("last-batch-dropped", "n = int(np.ceil(len(x) / 2))\nreturn np.array([x[2 * i : 2 * i + 2].sum() for i in range(n)])", "int(np.ceil(len(x) / 2))", "len(x) // 2"),
        ("loop-direction", LOOP.format(" t = k * t + v"), "ravel()", "ravel()[::-1]"),
        ("loop-goes-on", LOOP.format(" t += v\n if v < 0:\n  break\n t *= k"), "break", "continue"),
        ("missing-step", "return np.minimum(x * k, 0.2)", "np.minimum(x * k, 0.2)", "x * k"),
        ("missing-step", "return np.clip(x * k, -0.2, 0.2)", "np.clip(x * k, -0.2, 0.2)", "x * k"),
        ("needless-condition", LOOP.format(" t += v"), " t += v", " if v > 0:\n  t += v"),
        ("missing-nonlocal", "t = x[0, 0]\ndef g(v):\n nonlocal t\n t = k * v\ng(x[1, 1])\nreturn t", "nonlocal t\n ", ""),
        ("reset-in-call", "t = [0.0]\ndef g(v):\n t[0] = k * t[0] + v\n return t[0]\nreturn np.array([g(v) for v in x.ravel()])", "t = [0.0]\ndef g(v):", "def g(v):\n t = [0.0]"),
        ("reset-in-loop", LOOP.format(" t += v"), "t = 0.0\nfor v in x.ravel():", "for v in x.ravel():\n t = 0.0"),
        ("total-accumulated", LOOP.format(" t = max(t, v)"), "t = max", "t += max"),
        ("wrong-condition", LOOP.format(" if v > 0 and v < 1:\n  t += v"), " and v < 1", ""),
        ("wrong-power", "return x**3 + k", "**3", "**4"),
        ("wrong-transpose", "y = np.stack([x, k * x])\nreturn y @ np.swapaxes(y, 1, 2)", "np.swapaxes(y, 1, 2)", "y.T"),
        ("loop-variable-rebound", "y = x.copy()\nz = y[0]\nz[:] = z * k\nreturn y", "z[:] =", "z ="),
        ("collection-changed", "y = list(x.flat)\nfor v in list(y):\n if v < 0:\n  y.remove(v)\nreturn sum(y)", "list(y)", "y"),
    ],
)  # fmt: skip
def test_a_slip_in_any_function(tmp_path, id, body, right, wrong):
    def function(text):
        return "def f(x, k):\n" + "".join(f" {line}\n" for line in text.split("\n"))

    cases = "TESTS = [Case(str(s), {'x': n.floats(s, 3), 'k': s / 7}) for s in (2, 3, 4, 5)]"
    found = diagnosis(tmp_path, function(body), function(body.replace(right, wrong)), cases)
    assert found["id"] == id, found["message"]


def test_an_error_in_the_tests_own_code_is_not_called_a_wrong_result(tmp_path):
    solution = "class N:\n def __truediv__(self, other):\n  return other / 3"
    cases = (
        "def run(module, x):\n return module.N() / x\nTESTS = [Case('a', {'x': 2.0}, function=run)]"
    )
    found = diagnosis(tmp_path, solution, solution.replace("truediv", "div"), cases)
    assert "stops with `TypeError`" in found["title"], found["message"]


RIGHT = np.array([0.9, 0.5, -0.2, -0.7])


@pytest.mark.parametrize(
    ("id", "theirs", "words"),
    [
        ("wrong-factor", RIGHT * 5, "5 times too large, and `X` has 5 rows"),
        ("complement", 1 - RIGHT, "one minus"),
        ("sign-lost", abs(RIGHT), "signs"),
        ("wrong-fill", np.array([0.9, 0, 0, -0.7]), "where it has 0"),
        ("wrong-end", np.array([0.9, 0.5, -0.2, 3]), "only at its end"),
        ("stalled", np.full(4, 0.9), "stays at 0.9"),
        ("diverging", np.array([0.9, 2, 5, 40]), "rises to 40"),
    ],
)
def test_how_a_value_is_wrong(id, theirs, words):
    with np.errstate(all="ignore"):
        found = relation([(Case("", {"X": np.zeros((5, 2))}), theirs, RIGHT)], None)
    assert (found.id, words in found.sentence) == (id, True), found


def test_a_factor_between_small_whole_numbers_is_no_clue():
    found = relation([(Case("", {"X": np.zeros((5, 2))}), np.array([2.0]), np.array([1.0]))], None)
    assert "times" not in (found.sentence if found else "")


def test_every_message_has_a_test():
    ids = {id for id, _, _ in SLIPS.values()}
    for path in Path(explanation.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            makes = re.fullmatch(
                r"(f\.)?(Finding|finding|Guess|_guess|Relation|Part)",
                ast.unparse(node.func) if isinstance(node, ast.Call) else "",
            )
            texts = [getattr(each, "value", None) for each in node.args[:2]] if makes else []
            ids |= {each for each in texts if re.fullmatch(r"[a-z]+(-[a-z]+)+", str(each))}
    files = (path for path in TESTS.rglob("*") if path.suffix in (".py", ".json", ".toml"))
    tested = "".join(path.read_text("utf-8") for path in files)
    assert sorted(id for id in ids if f'"{id}"' not in tested) == []


@pytest.mark.parametrize("key", SLIPS)
def test_the_blanks_of_a_slip_are_filled(key):
    message = Finding(*SLIPS[key], 7, {"part": "x"}).report()["message"]
    assert " 7" in message
    assert not re.search(r"{(part|line)}|``", message)


CHECKED = """
def check(result, x):
    if result.min() < 0:
        raise Mistake("negative", "gives a negative number", "Take sizes.")
TESTS = [Case("Signs", {"x": [-1.0, 2.0]}, check=check)]
"""


def test_an_exception_in_a_check_is_not_worded_as_the_learners(tmp_path):
    found = diagnosis(tmp_path, "def f(x):\n return abs(x)", "def f(x):\n return 'a'", CHECKED)
    assert (found["id"], found["line"]) == ("result-unreadable", None)


def test_an_authors_message_survives_the_end_of_time(tmp_path, monkeypatch):
    def too_slow(_self):
        raise TimeLimit(1)

    monkeypatch.setattr(Search, "run", too_slow)
    found = diagnosis(tmp_path, "def f(x):\n return abs(x)", "def f(x):\n return x", CHECKED)
    assert found["id"] == "negative"


def test_a_crash_is_hidden_from_learners(monkeypatch):
    monkeypatch.setattr(evidence.Evidence, "trace", lambda *_: 1 / 0)
    monkeypatch.setattr(explanation.Explanation, "hides_crashes", True)
    result = run(two_layer("return X"))
    assert (result["passed"], result["diagnosis"]["id"]) == (False, "unknown")


def test_the_table_shows_the_entries_that_differ(tmp_path):
    cases = "TESTS = [Case('Wide', {'x': n.floats(4, 5)})]"
    code = "def f(x):\n y = 2 * x\n y[3, 4] = 7\n return y"
    group = diagnosis(tmp_path, "def f(x):\n return 2 * x", code, cases)["case"]["table"]["groups"]
    assert [(g["places"], g["yours"], g["size"]) for g in group] == [(["[3, 4]"], [7], 20)]


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (["for i in range(10**6): print(i)"], "prints more than the limit of 200,000 characters"),
        (["while True: print(1)"], "prints without end"),
        (["def f(n): return n and f(n - 1)", "f(78400)"], "than there is room for"),
    ],
)
def test_code_is_called_endless_only_when_it_is(lines, title):
    assert title in run(two_layer(*lines))["diagnosis"]["title"]


def test_a_long_paste_is_mended_in_one_pass():
    mended = run("x = \u201ca\u201d\n" * 2000)["diagnosis"]["repair"]
    assert mended == 'x = "a"\n' * 2000


def test_code_can_read_its_own_source():
    code = two_layer("import inspect; print(inspect.getsource(mlp_forward)[:7])", SUMS, OUTPUT)
    assert run(code)["stdout"].startswith("def mlp")


KEEPER = "class K:\n def __init__(self, x):\n  self.v = x\ndef f(x, k):\n o = K(k)\n return x * {}"


@pytest.mark.parametrize(
    ("id", "right", "wrong"),
    [
        ("caret-power", "def f(x, k):\n return x**2 + k", "def f(x, k):\n return (x ^ 2) + k"),
        ("comparison-for-assignment", "def f(x, k):\n y = k * x\n y[y < 0] = 0\n return y", "def f(x, k):\n y = k * x\n y[y < 0] == 0\n return y"),
        ("fraction-inverted", "def f(x, k):\n return x + np.log1p(np.sqrt(np.divide(1, k)))", "def f(x, k):\n return x + np.log1p(np.sqrt(k))"),
        ("scalar-function-on-array", "def f(x, k):\n return np.exp(k * x)", "import math\ndef f(x, k):\n return math.exp(k * x)"),
        ("object-for-number", KEEPER.format("k + o.v"), KEEPER.format("o + o.v")),
        ("attribute-bypassed", KEEPER.format("(k**3 + 5)"), "class K:\n def __init__(self, p):\n  self.p = p\n  self.v = self.p['v']\n def get(self):\n  return self.p['v']\ndef f(x, k):\n o = K({'v': k})\n o.v = o.v**3 + 5\n return x * o.get()"),
        ("wrong-distribution", "def f(x, k):\n return x + np.random.RandomState(1).randn(3)", "def f(x, k):\n return x + np.random.RandomState(1).rand(3)"),
        ("value-unused", "def f(x, k):\n return np.sin(x) + np.cos(k * x)", "def f(x, k):\n wave = np.cos(k * x)\n return np.sin(x)"),
        ("wrong-condition", "def f(x, k):\n return [v for v in x.flat if v > 0]", "def f(x, k):\n return [v for v in x.flat if v > 0 and abs(v * k) > 0.3]"),
    ],
)  # fmt: skip
def test_a_slip_in_other_words_than_the_solution(tmp_path, id, right, wrong):
    cases = "TESTS = [Case(str(s), {'x': n.floats(s, 3), 'k': s / 7}) for s in (2, 3, 4, 5)]"
    found = diagnosis(tmp_path, right, wrong, cases)
    assert found["id"] == id, found["message"]


def test_the_kinds_that_are_kept_are_those_of_sentences_in_use():
    paths = (
        each for each in Path(finding.__file__).parents[1].rglob("*.py") if each.stem != "finding"
    )
    source = "".join(path.read_text("utf-8") for path in paths)
    for what, kind in finding.EARLIER_KINDS.items():
        assert f'"{what}"' in source
        blanks = dict.fromkeys(("too_long", "too_much", "what"), "")
        assert Finding("id", what, "", 7, blanks).report()["kind"] == kind


def test_the_test_that_is_shown_is_the_one_that_the_message_names():
    code = "def mlp_forward(X, W1, b1, W2, b2):\n    return (X @ W1 + b1).clip(0) @ W2 + b2\n"
    found = run(code)["diagnosis"]
    assert found["id"] == "integer-result"
    assert f"“{found['case']['name']}”" in found["why"]
