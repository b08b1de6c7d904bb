"""An exercise's own `figure.py`, and the trainer behind it."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hn

from authored import EVERY_VIEW, edit, figure_course, published, refusal
from course import ask, quick
from forward_lab.training import checkpoint
from forward_lab.training.advice import Signs, advice


@pytest.fixture
def root(tmp_path):
    return figure_course(tmp_path)


def draw(root, id, slip=None, **state):
    code = slip and (root / id / "solution.py").read_text("utf-8").replace(*slip)
    program = published(root, id)["program"]
    return ask(op="figure", figure="own", program=program, code=code, state=state)


def test_it_opens_on_the_reference_and_marks_the_learners_wrong_values(root):
    [opening] = published(root, "chances")["openings"]["own"]["views"]
    assert opening["labels"] == ["a", "b", "n"]
    assert opening["values"] == pytest.approx([3 / 6, 1 / 6, 2 / 6], rel=1e-5)
    slip = ("1 / temperature", "temperature")
    [same], [other] = (draw(root, "chances", slip, temperature=t)["views"] for t in (1, 2))
    assert (same["right"], other["right"], other["wrong"]) == (True, False, [0, 1, 2])


@pytest.mark.parametrize(
    ("slip", "says"),
    [
        (("weights.sum()", "total"), "NameError on line 4"),
        (("weights / weights.sum()", "1.0"), "shape"),
        (("def chances", "def odds"), "does not define chances"),
        (("return", "return ("), "syntax error"),
    ],
)
def test_code_that_gives_nothing_to_draw_leaves_the_reference_and_the_reason(root, slip, says):
    view = draw(root, "chances", slip)
    assert says in view["problem"]
    assert view["views"][0]["title"] == "Chances"


def test_settings_from_a_link_are_checked(root):
    (root / "chances/figure.py").write_text(EVERY_VIEW, "utf-8")
    for file in (__file__, f"/opened/..{__file__}", 3):
        assert draw(root, "chances", file=file, kind=["three"]) == draw(root, "chances")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("np.unique", "np.uniq", "figure.py, line 12"),
        ("return [bars", "return [3, bars", "no view"),
        ("yours.chances(counts, ", "yours.chances(", "with the solution as the learner's code"),
        ("def draw", "def draw(", "figure.py"),
        ("wrong=wrong", "wrong=wrong[0]", "figure.py, line 18, raises IndexError"),
        ("yours, text,", "yours, txt,", "asks for `txt`, and can have only reference"),
        ('Text("Text", "banana")', '"banana"', "must be a Slider"),
        ("random.choice", "np.random.choice", "two different runs"),
        ('return {"w": arrays', 'moved = {"w": arrays', "`step` must return"),
        ('{"loss": np', '{"error": np', "`measure` must return"),
    ],
)
def test_check_names_a_fault_in_a_figure(root, capsys, old, new, says):
    edit(next(f for f in sorted(root.glob("*/figure.py")) if old in f.read_text("utf-8")), old, new)
    assert says in refusal(root, capsys)


def test_a_figure_cannot_give_a_withheld_solution_away(root, capsys):
    edit(root / "chances/exercise.toml", "title", 'solution = "withheld"\ntitle')
    assert "withheld" in refusal(root, capsys)
    solution = (root / "chances/solution.py").read_text("utf-8")
    (root / "chances/figure.py").write_text(f"{solution}def draw():\n    return 'a'\n", "utf-8")
    assert "figure.py" in refusal(root, capsys)


def train(root, slip=None, advance="slice", **state):
    program, run = published(root, "line")["program"], None
    code = slip and (root / "line/solution.py").read_text("utf-8").replace(*slip)
    state |= {"side": "yours" if slip else "reference", "advance": advance}
    while not (run and run["over"]):
        request = {"program": program, "code": code, "state": state | {"run": run}}
        run = ask(op="figure", figure="own", **request)["run"]
    return run


def test_a_run_is_the_same_wherever_it_is_handed_over(root):
    edit(root / "line/figure.py", "400", "90")
    sliced, stepped, other = train(root), train(root, advance="step"), train(root, seed=2)
    assert sliced["parameters"] == stepped["parameters"] != other["parameters"]
    arrays, memory = checkpoint.read(base64.b64decode(sliced["parameters"]), sliced["layout"])
    assert arrays["w"] == pytest.approx([2, -1], abs=0.05)
    assert memory["speed"].shape == (2,)
    assert sliced["trouble"] is None


@pytest.mark.parametrize(
    ("factor", "rate", "told"),
    [
        ("-2", 0.05, "opposite way"),
        ("0", 0.05, "unchanged"),
        ("2e3", 0.05, "1000 times too far"),
        ("2.0", 30, "Try a rate"),
    ],
)
def test_the_rate_is_blamed_only_when_the_steps_are_the_references(root, factor, rate, told):
    assert told in train(root, ("return 2", f"return {factor}"), rate=rate)["trouble"]


def test_a_run_waits_while_a_control_that_shaped_it_is_set_otherwise(root):
    edit(
        root / "line/figure.py",
        "def start(random",
        "CONTROLS = {'n': Choice('n', [1, 2])}\ndef start(n, random",
    )
    edit(root / "line/figure.py", "Axis, ", "Axis, Choice, ")
    run = draw(root, "line", advance="step")["run"]
    same, other = (draw(root, "line", run=run, n=n) for n in (1, 2))
    assert (same["outdated"], len(same["views"])) == (False, 1)
    assert (other["outdated"], other["views"]) == ("settings", [])


def test_a_held_out_loss_that_rises_is_pointed_out():
    falling = [2, 1, 0.5, 0.3, 0.2, 0.1]
    [note] = advice(Signs(falling, 0.1, held_out=[2, 1, 1.1, 1.2, 1.3, 1.4]))
    assert "risen from 1 to 1.4" in note
    assert advice(Signs(falling, 0.1, held_out=[2, 1, 0.9, 0.91, 0.9, 0.9])) == []


ARRAYS = hn.arrays(
    st.sampled_from(["f4", "f8", "i8", "?"]), hn.array_shapes(min_dims=0, min_side=0, max_side=3)
)
TREES = st.recursive(
    ARRAYS | ARRAYS.map(np.transpose) | st.integers() | st.floats() | st.none(),
    lambda parts: st.lists(parts) | st.tuples(parts) | st.dictionaries(st.text(), parts),
    max_leaves=6,
)


@quick
@given(TREES)
def test_a_checkpoint_gives_back_what_it_was_given(tree):
    data, layout = checkpoint.written(tree)
    found = checkpoint.read(data, json.loads(json.dumps(layout)))
    assert repr(found) == repr(tree)
    assert checkpoint.written(found) == checkpoint.written(tree)
