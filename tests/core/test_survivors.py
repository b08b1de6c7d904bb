"""The wrong variants of a solution that its cases let through."""

import pytest

from authored import write_exercise
from course import COURSE
from forward_lab.authoring.check import gaps_in_cases
from forward_lab.authoring.survivors import survivors
from forward_lab.tutor.grading.task import task_of

CENTRE = {
    "exercise.toml": 'title = "Centre"\n',
    "lesson.md": "Write `centre`.\n",
    "starter.py": "def centre(X):\n    pass\n",
    "solution.py": "import numpy as np\ndef centre(X):\n    return np.maximum(X, 0) - X.mean(axis=0)\n",
}
CASES = "from forward_lab.tutor import Case, Numbers\nTESTS = [Case('a', {{'X': {}}})]\n"


@pytest.mark.parametrize("id", [id for id, exercise in COURSE.items() if not exercise.is_quiz])
def test_the_course_lets_none_through(id):
    assert survivors(task_of(COURSE[id].program())).survivors == []


def test_a_gap_is_listed_with_an_input_that_closes_it(tmp_path):
    def gaps(X):
        exercise = write_exercise(tmp_path / "centre", CENTRE | {"cases.py": CASES.format(X)})
        return survivors(task_of(exercise.program())).survivors

    (gap,) = gaps("[[0.5, -1.5], [2.5, 1.0], [-0.7, 0.3]]")
    assert (gap.line, gap.call.startswith("centre(")) == (3, True)
    assert gap.change.splitlines()[1].startswith("+ return np.minimum(np.maximum(X, 0), 10)")
    assert gaps("Numbers(0).spread(5, 4, low=0.01, high=100)") == []


def test_the_search_reports_progress_and_says_when_its_time_ran_out(monkeypatch):
    steps = []
    assert not gaps_in_cases(COURSE["neuron"], lambda *step: steps.append(step))
    assert steps == [(tried, len(steps)) for tried in range(len(steps))] != []
    monkeypatch.setattr("forward_lab.authoring.survivors.SECONDS", -1)
    assert "It tried the commonest 0 of" in gaps_in_cases(COURSE["neuron"])[0]
