"""The stages figure shows only what a learner's code formed, and says what it leaves out."""

import pytest

from authored import write_exercise
from course import ask, figure, two_layer

MASKED = "mask = np.tril(np.ones((3, 3)))\n    return x * mask"
SQUARE = "np.arange(9).reshape(3, 3) / 7 + 1"


@pytest.fixture
def stages(tmp_path):
    def drawn(solution, answer, x=SQUARE):
        head = "import numpy as np\ndef go(x):\n    "
        files = {
            "exercise.toml": 'title = "T"',
            "lesson.md": "Write `go`.",
            "starter.py": head + "pass",
            "solution.py": head + solution,
            "cases.py": "import numpy as np\nfrom forward_lab.tutor import Case\n"
            f"TESTS = [Case('a', {{'x': {x}}})]",
        }
        program = write_exercise(tmp_path / "go", files).program()
        return ask(op="figure", figure="stages", program=program, code=head + answer)["stages"]

    return drawn


@pytest.mark.parametrize("upper", ["np.triu(np.ones((3, 3)))", "np.tril(np.ones((3, 3))).T"])
def test_an_upper_mask_is_not_the_lower_one(stages, upper):
    mask, _ = stages(MASKED, f"mask = {upper}\n    return x * mask")
    assert mask["yours"]["cells"] == [[1, 1, 1], [0, 1, 1], [0, 0, 1]]
    assert (mask["yours"]["right"], mask["first"]) == (False, True)


def test_a_transposed_value_counts_only_where_it_is_used_rightly(stages):
    solution = "mask = np.tril(np.ones((3, 3)))\n    kept = x * mask\n    return kept / 3"
    upper = "m = np.triu(np.ones((3, 3)))\n    "
    assert "yours" not in stages(solution, upper + "return x * m / 3")[0]
    yours = stages(solution, upper + "return (x.T * m).T / 2")[0]["yours"]
    assert (yours["right"], yours["transposed"], yours["cells"][0]) == (True, True, [1, 1, 1])


def test_a_cropped_array_says_which_part_is_shown(stages):
    spoilt = "y = x * 2\n    y[0, 2, 20, 3] = 0\n    return y"
    [result] = stages("return x * 2", spoilt, "np.arange(2704.0).reshape(1, 4, 26, 26)")
    assert result["part"] == result["yours"]["part"] == "[0, 2, 10:26, 0:16]"
    assert result["yours"]["wrong"][10][3]
    assert stages("return x * 2", "return x")[0]["part"] is None


def test_results_are_in_the_order_of_the_work(stages):
    solution = "z = x * 2\n    a = z + 1\n    return a, z"
    found = stages(solution, solution.replace("* 2", "* 3"), "1.0")
    assert [(each["name"], "first" in each) for each in found] == [("z", True), ("a", False)]


def test_the_diagram_finds_a_wrong_sum_behind_its_activation():
    code = two_layer("Z = X @ W1 - b1", "return np.maximum(Z, 0) @ W2 + b2")
    sums = figure("network", "two-layer", code)["yours"][0]["sums"]
    assert (sums["right"], sums["span"][0]) == ([[True, False, False]], 4)
