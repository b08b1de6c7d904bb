"""What the tutor may say where one change of one line is not enough, or is not to be trusted."""

import pytest

from authored import write_exercise
from course import COURSE, ask, figure, run
from forward_lab.tutor.grading.task import task_of
from tools.score.answers import labelled

MEAN = {
    "exercise.toml": 'title = "Mean"\n',
    "lesson.md": "Write `mean`.\n",
    "starter.py": "def mean(n):\n    pass\n",
    "solution.py": "def mean(n):\n    return sum(n) / len(n)\n",
    "tests.py": "assert mean([1, 2, 6]) == 3\n",
}


def spoilt(id, *changes):
    code = COURSE[id].solution
    for old, new in changes:
        assert old in code
        code = code.replace(old, new)
    return code


def line_with(text, code):
    return code[: code.index(text)].count("\n") + 1


def diagnosis(folder, solution, arguments, code):
    """For an exercise whose cases call `f` on each of these tuples of arguments."""
    names = solution.partition("def f(")[2].partition(")")[0].split(", ")
    cases = [
        f"Case('Case {n}', {dict(zip(names, each, strict=True))})"
        for n, each in enumerate(arguments)
    ]
    files = {
        "exercise.toml": 'title = "F"\nfunction = "f"\n',
        "lesson.md": "Write `f`.\n",
        "starter.py": f"def f({', '.join(names)}):\n    pass\n",
        "solution.py": solution,
        "cases.py": f"from forward_lab.tutor import Case\nTESTS = [{', '.join(cases)}]\n",
    }
    program = write_exercise(folder, files).program()
    return ask(op="run", program=program, code=code, session="test")["diagnosis"]


@pytest.mark.parametrize(
    ("id", "changes"),
    [
        (
            "adam",
            [("    m = beta1", "    t += 1\n    m = beta1"), ("v_hat) + eps", "v_hat + eps)")],
        ),
        ("block", [("np.sqrt(variance + 1e-5)", "(variance + 1e-5)"), ("X = X + m", "X += m")]),
        ("sampling", [("-np.inf", "0"), ("list(prompt)", "prompt")]),
    ],
)
def test_two_mistakes_are_mended_one_after_the_other(id, changes):
    first = run(spoilt(id, *changes), id)["diagnosis"]
    assert (first["proved"], first["more"]) == (True, True), first["message"]
    second = run(first["fix"], id)["diagnosis"]
    assert run(second["fix"], id)["passed"], second["message"]


def test_code_that_stops_a_step_short_is_told_so():
    code = spoilt("block", ('X + hidden @ p["W2"] + p["b2"]', "X"))
    code = "\n".join(line for line in code.split("\n") if "gain2" not in line and "W1" not in line)
    found = run(code, "block")["diagnosis"]
    assert (found["id"], found["line"]) == ("stops-early", line_with("return X\n", code))


def test_a_branch_that_only_failing_tests_take_is_pointed_out(tmp_path):
    solution = "def f(kind, n):\n    return {'a': n + 2, 'b': n * n - n // 3}[kind]\n"
    code = "def f(kind, n):\n    if kind == 'a':\n        n += 2\n    else:\n        pass\n    return n\n"
    found = diagnosis(tmp_path, solution, [("a", 3), ("a", 9), ("b", 4), ("b", 7)], code)
    assert (found["title"], found["proved"]) == ("Every test that reaches line 5 fails", False)


def test_a_change_that_lets_in_a_division_by_zero_is_no_mend(tmp_path):
    solution = """import numpy as np
def f(rows):
    result = []
    for row in rows:
        seen = row[row > 0]
        n = len(seen)
        if n < 2:
            result.append(0.0)
            continue
        result.append(-np.sum(seen * np.log(seen)) / np.log(n))
    return np.array(result)
"""
    shares = [([[0.2, 0.8]],), ([[0.3, 0.7], [1.0, 0.0]],), ([[0.0, 0.0], [0.4, 0.6]],)]
    found = diagnosis(tmp_path, solution, shares, solution.replace("n < 2", "n == 0"))
    assert not any(guard in (found["fix"] or "") for guard in ("n - 1 == 0", "n == 1"))


def test_a_needed_step_is_not_taken_away_to_reach_an_earlier_value(tmp_path):
    top = "import numpy as np\ndef f(x, base):\n    y = np.ones(len(x) + 1)\n"
    top += "    for i in range(len(x)):\n        y[i + 1] = y[i] * x[i]\n"
    loop = "    for i in range(len(y)):\n        y[i] = y[i] / y[base] * 100\n    return y\n"
    series = [([1.1, 0.7, 1.3, 1.9], 1), ([1.2, 1.2, 0.9], 0), ([1.4, 1.3, 0.6], 1)]
    found = diagnosis(tmp_path, f"{top}    return 100 * y / y[base]\n", series, top + loop)
    assert "does not belong" not in found["title"]


def test_large_numbers_alone_do_not_make_a_formula_fragile(tmp_path):
    solution = "import numpy as np\ndef f(x):\n    return np.minimum(x, 900 + np.sqrt(x))\n"
    sizes = [([1.5, 2.5],), ([3.5, 0.5],), ([2.2, 1.1],), ([5000.5, 7000.5],)]
    found = diagnosis(
        tmp_path, solution, sizes, "import numpy as np\ndef f(x):\n    return x * 1.0\n"
    )
    assert found["id"] != "fragile-formula"


def test_a_default_that_all_calls_share_is_named_where_it_is_made():
    [answer] = (each for each in labelled() if each["id"] == "mlp-class-a7e0ac")
    found = run(answer["code"], "mlp-class")["diagnosis"]
    assert (found["id"], found["line"]) == ("global-state", line_with("=[]", answer["code"]))


def test_the_sentence_and_the_table_are_about_one_array():
    code = spoilt("backprop", (" / len(X)", ""), ("    dW2 = A1.T @ dZ2\n", ""))
    code = code.replace("    db2 = dZ2.sum(axis=0)\n", "").replace(
        "dW2, db2", "A1.T @ dZ2, dZ2.sum(0)"
    )
    found = run(code, "backprop")["diagnosis"]
    shown = found["case"]["table"]["groups"][-1]["title"]
    assert f"`{shown}`" in found["body"]


def test_with_two_mistakes_the_test_that_is_shown_has_the_one_that_is_named():
    code = spoilt("adam", ("beta1**t", "beta1"), ("np.sqrt(v_hat)", "v_hat"))
    found = run(code, "adam")["diagnosis"]
    index = found["case"]["case"]
    assert found["line"] == line_with("m_hat =", code)
    assert task_of(COURSE["adam"].program()).cases[index].args["t"] > 1
    assert figure("stages", "adam", code, failing=index)["case"] == index


def test_a_note_in_a_function_that_did_not_run_is_not_taken_for_the_cause():
    code = spoilt("sampling", ("np.sort(scaled)[-top_k]", "np.median(np.sin(scaled))"))
    code = code.replace("    return ids", "    # TODO\n    return ids")
    assert run(code, "sampling")["diagnosis"]["line"] != line_with("TODO", code)


def test_a_small_number_that_is_left_out_is_named():
    steps = "var = np.var(X, axis=-1, keepdims=True)\n    normed = centred / np.sqrt(var)\n    return normed"
    old = "variance = (centred**2).mean(axis=-1, keepdims=True)\n    return centred / np.sqrt(variance + 1e-5)"
    found = run(spoilt("block", (old, steps)), "block")["diagnosis"]
    assert found["title"].endswith("a number that has to be added, at `var`")
    assert run(found["fix"], "block")["passed"]


def test_a_division_by_zero_is_not_put_down_to_a_list(tmp_path):
    code = "def mean(n):\n    return sum(n) / 0\n"
    result = ask(
        op="run", program=write_exercise(tmp_path, MEAN).program(), code=code, session="test"
    )
    assert "plain list" not in result["diagnosis"]["message"]


def test_a_value_is_not_called_right_beside_the_output_of_its_name_that_is_wrong():
    code = spoilt("binary-classifier", ("return A1, A2", "return A2, A1"))
    assert "`A2` on line" not in run(code, "binary-classifier")["diagnosis"]["message"]
