"""Whole answers in varied styles. Their causes and lines are model-labelled.

The labels are the truth. `snapshots.json` is only what the tutor says today, wrong or right, and
`build.py score --snapshots` rewrites it.
"""

import json

import pytest

from forward_lab.tutor.diagnosis.explanation import Explanation
from tools.score.answers import SNAPSHOTS, labelled, tried

ANSWERS = labelled()
WRONG = [each for each in ANSWERS if not each["correct"]]
SAID = json.loads(SNAPSHOTS.read_bytes())
EVERY = 8  # `build.py score` diagnoses them all


@pytest.mark.parametrize("exercise", sorted({each["exercise"] for each in ANSWERS}))
def test_every_answer_gets_its_verdict(exercise, monkeypatch):
    monkeypatch.setattr(Explanation, "_explain", lambda _self: None)
    results = (tried(each) for each in ANSWERS if each["exercise"] == exercise)
    assert [each["id"] for each in results if each["passed"] != each["correct"]] == []


@pytest.mark.parametrize("answer", WRONG[::EVERY], ids=lambda answer: answer["id"])
def test_a_diagnosis_is_unchanged_and_obeying_it_does_what_it_says(answer):
    said = tried(answer)["said"]
    assert [said["id"], said["line"], said["proved"]] == SAID[answer["id"]], said["message"]
    if said["fix"]:
        assert tried(answer | {"code": said["fix"]})["passed"] != said["more"], said["fix"]


@pytest.mark.parametrize(
    ("name", "least_placed", "most_elsewhere"),
    [("course", 0.85, 0.015), ("other fields", 0.77, 0.02)],
)
def test_the_snapshots_stay_close_to_the_labels(name, least_placed, most_elsewhere):
    wrong = [(each["lines"], *SAID[each["id"]]) for each in WRONG if each["set"] == name]
    placed = sum(line in lines for lines, _, line, _ in wrong)
    elsewhere = sum(proved and line not in lines for lines, _, line, proved in wrong)
    assert placed >= least_placed * len(wrong)
    assert elsewhere <= most_elsewhere * len(wrong)


@pytest.mark.parametrize(
    ("id", "untrue"),
    [
        ("layer-backward-bfeb72", "is right"),
        ("backprop-ceba95", "Spelling"),
        ("init-e7b3f9", "`range`"),
        ("init-667301", "Line 13 gives"),
        ("init-262341", "Line 7"),
        ("mlp-class-07d83c", "Line 26"),
        ("neuron-gradient-82b358", "Line 9"),
        ("neuron-gradient-100b8c", "Line 9 passes"),
        ("gpt-train-cba74c", "wrong formula"),
        ("transformer-ffn-921328", "first sentence"),
        ("backprop-aabf1d", "`logits`"),
        ("attention-b1a08d", "Line 9"),
        ("multi-head-fb7b5b", "Line 12"),
        ("gpt-bug-37bcba", "is missing"),
        ("gpt-bug-6de0c4", "is missing"),
        ("array-gradients-4c5af4", "off by one"),
        ("mnist-train-388883", "`batch_size`"),
        ("neuron-215a4b", "placeholder"),
        ("neuron-054336", "overwrites"),
        ("adam-42f47e", "wrong order"),
        ("training-bug-85e3c4", "line 19"),
        ("layer-backward-15df34", "transposed"),
        ("array-gradients-c8f995", "`len`"),
        ("attention-ca7acb", "Line 9"),
        ("autograd-c4969e", "wrong value"),
        ("slope-db3e23", "Line 11"),
        ("neuron-gradient-ed952d", "Line 10"),
        ("slope-de292a", "Your code never"),
        ("two-layer-5ad85d", "without its activation"),
        ("two-layer-10157d", "is missing"),
        ("graph-order-ac6f79", "line 36"),
        ("attention-de02d8", "Line 5"),
        ("sampling-9954e5", "direction"),
        ("sampling-dcb47d", "up to date"),
    ],
)
def test_what_one_example_or_a_near_match_suggests_is_not_said(id, untrue):
    [answer] = (each for each in WRONG if each["id"] == id)
    assert untrue not in tried(answer)["said"]["message"]


@pytest.mark.parametrize(
    ("id", "absurd"),
    [
        ("gpt-bug-1c45b4", "d = heads"),
        ("binary-classifier-ec6534", "X @ W1"),
        ("neuron-0bfe18", "z = max"),
    ],
)
def test_a_change_that_helps_on_one_example_only_is_not_offered(id, absurd):
    [answer] = (each for each in WRONG if each["id"] == id)
    assert absurd not in (tried(answer)["said"]["fix"] or "")


@pytest.mark.parametrize(
    "id",
    [
        "adam-5df66a",  # of two mistakes, the one whose mend wins whole tests
        "sensitivity-var-53b130",  # the mend needs a name that the closure has not mentioned
        "tf-idf-56dff5",  # a step of the solution's, inside a line
    ],
)
def test_a_labelled_line_is_proved(id):
    [answer] = (each for each in WRONG if each["id"] == id)
    said = tried(answer)["said"]
    assert said["proved"], said["message"]
    assert said["line"] in answer["lines"]
