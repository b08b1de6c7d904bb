"""The tutor's messages, its tables, and the learner's side of the diagram."""

import pytest

from course import COURSE, LATE_BIAS, SOLUTION, SUBMISSIONS, figure, finished, run, two_layer
from forward_lab.tutor.diagnosis.changes.trials import Trials
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.run import Run
from forward_lab.tutor.tracing.instrument import instrument


def test_a_diagnosis_keeps_the_change_apart_and_shows_the_smallest_case():
    found = run(LATE_BIAS)["diagnosis"]
    assert found["title"] == "Line 4 adds the bias `b1` after ReLU"
    assert "return np.maximum" not in found["message"]  # the change is a later step of help
    assert run(found["fix"])["passed"]
    hidden, output = found["case"]["table"]["groups"]
    assert hidden["places"] == ["unit 1", "unit 2", "unit 3"]
    assert (hidden["expected"], hidden["yours"], hidden["right"]) == (
        [2, 1.5, 0],
        [2, 1.5, 0.2],
        [True, True, False],
    )
    assert output["yours"] == pytest.approx([4.9])


def test_a_shape_error_names_the_operator_the_operands_and_the_clash():
    found = run(two_layer("return np.maximum(W1 @ X + b1, 0) @ W2 + b2"))["diagnosis"]
    assert found["title"] == "Line 4 has the two sides of `@` the wrong way round"
    assert "the shapes (2, 3) and (1, 2)" in found["body"]
    assert [(o["text"], o["axis"]) for o in found["shapes"]["operands"]] == [("W1", 1), ("X", 0)]


def test_a_paste_is_repaired_without_touching_other_strings():
    pasted = SOLUTION.replace("    Z1", "\u00a0\u00a0\u00a0\u00a0Z1").replace(
        "float", "\u201cfloat\u201d"
    )
    repaired = run(pasted + "print('a \u2014 b')\n")["diagnosis"]["repair"]
    result = run(repaired)
    assert (result["passed"], result["stdout"]) == (True, "a \u2014 b\n")


def test_a_cause_that_nothing_proves_is_unknown():
    code = two_layer("S = np.sin(X) ** 3", "T = np.cos(S @ W1 * b1)", "return T @ W2 * b2")
    found = run(code)["diagnosis"]
    assert (found["id"], found["proved"], found["fix"]) == ("unknown", False, None)


def test_a_single_wrong_number_is_not_taken_for_a_cap():
    code = COURSE["neuron"].solution.replace("np.dot(w, x) + b", "np.sum(x) * np.sin(w).sum()")
    found = run(code, "neuron")["diagnosis"]
    assert (found["id"], found["line"]) == ("wrong-formula", 5), found["message"]


def test_dots_in_an_index_are_no_placeholder():
    code = two_layer("H = np.maximum(X[..., :] @ W1 + b1, 0)", "return H @ W2[..., :] - b2")
    assert run(code)["diagnosis"]["id"] == "bias-subtracted"


def test_a_number_in_front_of_brackets_is_named_as_a_call():
    found = run(two_layer("H = 2(X @ W1 + b1)", "return H @ W2 + b2"))["diagnosis"]
    assert (found["id"], found["line"]) == ("not-callable", 4)


def test_no_trial_gives_a_matrix_a_third_axis(monkeypatch):
    tried, call = [], Trials.call
    monkeypatch.setattr(Trials, "call", lambda *args: tried.extend(args[1]) or call(*args))
    run(two_layer("H = np.matrix(X) * W1", "return np.sin(H * W2).A"))
    assert tried and not [text for _, _, text in tried if "None]" in text]


def test_a_search_survives_code_that_makes_its_own_generator():
    code = COURSE["init"].solution.replace("default_rng", "RandomState")
    found = run(code.replace("gain / fan_in", "gain / fan_out"), "init")["diagnosis"]
    assert found["line"] == 10


def test_a_sound_line_is_not_blamed_for_the_line_after_it():
    code = "import numpy as np\ndef neuron(x, w, b):\n    z = np.dot(w, x) + b\n    z = max(z, 0.0)\n    a = z\n    return z, a\n"
    found = run(code, "neuron")["diagnosis"]
    assert (found["line"], "uses `a`" in found["message"]) == (4, False), found["message"]


def test_of_two_mistakes_the_earlier_is_named_with_word_of_more():
    found = run(two_layer("Z = X @ W1 - b1", "A = np.maximum(Z, 0)", "return A @ W2 * b2"))[
        "diagnosis"
    ]
    assert (found["line"], found["more"]) == (4, True), found["message"]
    assert not run(found["fix"])["diagnosis"]["more"]


def test_a_debugging_print_is_not_taken_for_the_mistake():
    code = two_layer(
        "Z = X @ W1 + b1", "print(np.max(Z, 0), np.abs(Z))", "return np.maximum(Z, 0) @ W2"
    )
    assert run(code)["diagnosis"]["id"] == "missing-bias"


def test_the_diagram_shows_their_values_and_no_others():
    view = figure("network", "two-layer", LATE_BIAS, inputs=[[2, 1]])
    hidden, output = view["yours"]
    assert hidden["sums"] is None
    assert hidden["values"]["cells"] == [[2.5, 0.5, 0.2]]
    assert hidden["values"]["right"] == [[True, False, True]]
    assert hidden["values"]["span"] == [4, 8, 4, 34]
    assert output["values"]["cells"][0] == pytest.approx([3.4])
    assert {"line": 4, "text": "(1, 3) = [2.5, 0.5, 0.2]"} in view["lines"]


@pytest.mark.parametrize(
    "submission",
    [each for each in SUBMISSIONS["sample"] if each["correct"]],
    ids=lambda each: each["id"],
)
def test_any_right_style_is_followed_through_its_hidden_layer(submission):
    view = figure("network", submission["exercise"], submission["code"])
    assert view["problem"] is None
    assert view["yours"][0]["values"] is not None
    stages = [stage for layer in view["yours"] for stage in layer.values() if stage]
    assert all(all(row) for stage in stages for row in stage["right"])


def test_tracing_evaluates_each_expression_once():
    counted = "calls = []\ndef once(v):\n    calls.append(1)\n    return v + len(calls) - 1\n"
    code = two_layer(
        "calls.clear()", "return once(np.maximum(X @ W1 + b1, 0)) @ W2 + b2", before=counted
    )
    assert figure("network", "two-layer", code)["yours"][1]["values"]["right"] == [[True]]


def test_tracing_follows_every_kind_of_statement():
    code = two_layer(
        "match X.shape:",
        "    case (n, d): label = f'{n}x{d!r:>{n}}'",
        "first, *rest = [W1, W2]",
        "with np.errstate(all='ignore'):",
        "    try: Z = X[:, ...] @ first",
        "    finally: del first",
        "Z[:, ::1] += b1",
        "A: np.ndarray = Net().act(Z)",
        "return (lambda *a, **k: a[0])(A @ rest[0] + b2, **{'é': label})",
        before="class Net:\n    def act(self, Z):\n        super().__init__()\n        "
        "return Z.clip(0)\n",
    )
    assert run(code)["passed"]
    assert figure("network", "two-layer", code)["yours"][0]["sums"]["right"] == [[True] * 3]


def test_a_long_loop_is_traced_within_bounds():
    code = two_layer("for _ in range(5000): Z = X @ W1 + b1", "return np.maximum(Z, 0) @ W2 + b2")
    view = figure("network", "two-layer", code)
    assert view["yours"][1]["values"]["right"] == [[True]]
    assert any("last of several" in note["text"] for note in view["lines"])


@pytest.mark.parametrize("id", COURSE)
def test_each_figure_draws_the_solution_and_survives_the_starter_and_junk(id):
    junk = dict.fromkeys(
        ("case", "inputs", "z", "round", "answers", "strokes", "page", "width", "0"), "junk"
    )
    for name in COURSE[id].config["figures"]:
        assert not figure(name, id, COURSE[id].solution).get("problem")
        assert figure(name, id, COURSE[id].starter)
        assert finished(name, id, **junk) == finished(name, id)


def test_the_spread_figure_follows_the_learners_scale():
    view = figure(
        "spread", "init", COURSE["init"].solution.replace("np.sqrt(gain / fan_in)", "0.01")
    )
    last = {each["name"]: each["ys"][-1] for each in view["views"][0]["series"]}
    assert last["yours"] < 1e-9 < 0.1 < last["He"] < 10 < last["too large"]


def test_practice_questions_come_in_both_conventions_and_are_marked():
    questions = [figure("practice", "shapes", round=number)["question"] for number in range(2)]
    assert [question["convention"] for question in questions] == ["rows", "columns"]
    answer = f"{questions[0]['examples']}x{questions[0]['sizes'][0]}"
    marks = figure("practice", "shapes", round=0, answers={"X": answer})["marks"]
    assert [mark["passed"] for mark in marks] == [True, False, False, False]


def test_the_diagram_still_follows_code_after_many_other_texts_were_traced():
    before = figure("network", "two-layer", LATE_BIAS)
    for number in range(40):
        instrument(f"x = {number}")
    assert figure("network", "two-layer", LATE_BIAS)["yours"] == before["yours"]


RAGGED = '{"x": [[1.5, 2], [3.25], [4, 5, 6.5]]}, lists=True'
WITH_TEXT = '{"x": np.array([1.5, 2, 3.7]), "kinds": np.array(["a", "b", "a"])}'


@pytest.mark.parametrize(
    ("args", "formula", "slip", "id"),
    [
        (RAGGED, "[sum(row) / len(row) for row in x]", ("/", "*"), "wrong-operator"),
        ('{"x": [1.5, 2, 3.7]}, lists=True', "[x[:1], x[:2]]", ("2", "3"), "wrong-formula"),
        (WITH_TEXT, "np.mean(x[kinds == 'a'])", ("mean", "sum"), "sum-for-mean"),
        (WITH_TEXT, "x * (kinds == 'a')", ("==", "!="), "wrong-comparison"),
    ],
)
def test_rows_of_different_lengths_and_arrays_of_text_get_a_cause(args, formula, slip, id):
    cases = (
        f"import numpy as np\nfrom forward_lab.tutor import Case\nEXAMPLES = [Case('One', {args})]"
    )
    heading = "import numpy as np\ndef f(x, kinds=None):\n    return "
    task = Task({"id": "f", "function": "f"}, heading + formula, cases)
    found = Run(task, heading + formula.replace(*slip)).result()["diagnosis"]
    assert (found["id"], found["proved"]) == (id, True), found["message"]
