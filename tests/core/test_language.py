"""Part four's training, and the figures of parts three and four."""

import base64
import io
import json
import re

import numpy as np
import pytest

from course import COURSE, SOLUTIONS, SUBMISSIONS, ask, figure, finished, run
from forward_lab.figures.language import texts, training
from forward_lab.figures.language.pieces import GIVES, assembled
from forward_lab.figures.learning import own_training
from forward_lab.figures.own import About
from forward_lab.training.advice import Signs, advice
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.views import controls


def slipped(id, right, wrong):
    assert right in SOLUTIONS[id]
    return SOLUTIONS[id].replace(right, wrong)


def every_view(views):
    return [each for view in views for each in (view, *every_view(view.get("views", ())))]


@pytest.mark.parametrize(
    ("id", "right", "wrong", "state", "marked"),
    [
        ("autograd", "grad += slope", "grad = slope", {}, "at `c: plus`. It should be −4"),
        ("autograd", "self.data + other", "self.data - other", {}, "number is at `c: plus`. It should be −2"),
        ("array-gradients", "sum(axis=0)", "mean(axis=0)", {}, "should be 4"),
        ("array-gradients", "np.add.at(result, ids, grad)", "result[ids] += grad", {"rule": "lookup"}, "should be 0"),
        ("adam", "beta1**t", "beta1", {}, "step 2, in `p`"),
        ("bigram", "ids[1:]), 1", "ids[1:]), 2", {}, "first wrong chance"),
        ("bigram", ".mean()", ".sum()", {}, "loss should be 2.45"),
        ("sampling", "model(ids[-context:])[-1]", "model(ids[-context:])[0]", {}, "dashed one"),
        ("attention", "np.sqrt(d)", "d", {}, "1. Scores"),
        ("attention", "-np.inf", "0", {}, "2. Mask"),
        ("attention", "np.tril", "np.triu", {}, "2. Mask"),
        ("attention", "sum(axis=-1", "sum(axis=-2", {}, "3. Weights"),
        ("attention", "weights @ V", "weights.T @ V", {}, "4. Output"),
        ("attention", "np.sqrt(d)", "d", {"show": "model"}, "Your weights"),
        ("multi-head", "np.swapaxes(runs, -2, -3)", "runs.reshape(heads, len(X), -1)", {}, "2. Split"),
        ("multi-head", "np.swapaxes(output, -2, -3)", "output", {}, "3. Joined"),
        ("block", "variance + 1e-5", "variance + 1e-2", {}, "2. Its normalised"),
        ("block", "multi_head(normed", "multi_head(X", {}, "3. What attention"),
        ("block", "gelu(normed", "gelu(X", {}, "4. What is added"),
        ("block", "X + hidden", "normed + hidden", {}, "5. The new stream"),
        ("gpt", ' + parameters["positions"][:T]', "", {}, "“+ positions”"),
        ("gpt", "normed @", "X @", {}, "“logits”"),
        ("gpt-train", "places + 1", "places", {"side": "yours"}, "Your window"),
        ("gpt2", "min(", "max(", {}, "It should be"),
        ("gpt-bug", "k=0", "k=1", {"side": "yours"}, "come later"),
    ],
)  # fmt: skip
def test_a_figure_marks_the_first_wrong_value_and_no_other(id, right, wrong, state, marked):
    views = every_view(finished("own", id, slipped(id, right, wrong), **state)["views"])
    [said] = (f"{view['title']} {view['notes']}" for view in views if view["right"] is False)
    assert marked in said


@pytest.mark.parametrize("id", list(COURSE)[list(COURSE).index("autograd") :])
def test_a_figure_finds_no_fault_in_a_right_answer_of_any_style(id):
    for answer in [each for each in SUBMISSIONS[id] if each["correct"]][:12]:
        view = figure("own", id, answer["code"], side="yours")
        assert view["problem"] is None
        assert False not in [each["right"] for each in every_view(view["views"])], answer["id"]


@pytest.mark.parametrize("formula", ["", "a", "a = 0; 1/a", "a = -1; a**0.5", "import os", "(", "a = 2; a**a", "a=1;" + "+a" * 30, "exp(9999)"])  # fmt: skip
def test_a_formula_that_cannot_be_drawn_is_told_why(formula):
    assert "figure.py" not in figure("own", "autograd", formula=formula)["problem"]


def test_an_answer_cannot_import_the_three_rules():
    result = run("from tensor import *", "array-gradients")
    assert "Try it in the Console" in result["diagnosis"]["message"]


def pieces(own=SOLUTIONS["gpt-train"], **answers):
    answers = {id.replace("_", "-"): code for id, code in answers.items()}
    task = task_of(COURSE["gpt-train"].program(), answers, SOLUTIONS)
    return assembled(About(task, own), training._job)


@pytest.mark.parametrize("id", ["attention", "multi-head", "block", "gpt", "gpt-train"])
def test_right_answers_train_as_they_are_unless_they_take_one_number_at_a_time(id):
    for code in (each["code"] for each in SUBMISSIONS[id] if each["correct"]):
        replaced = (pieces(code) if id == "gpt-train" else pieces(**{id: code})).replaced
        assert not replaced or re.search(r"^# loops|in range\(T\)|math\.log", code), replaced


def test_only_the_piece_that_cannot_train_is_replaced_and_its_line_is_named():
    answers = {id: SOLUTIONS[id] for id in GIVES}
    answers["block"] = slipped("block", "np.tanh(", "np.vectorize(np.tanh)(")
    answers["adam"] = slipped("adam", "    m = b", "    for _ in p:\n        pass\n    m = b")
    code = pieces(**answers)
    assert set(code.theirs) == set(GIVES) - {"block", "adam"}
    assert "Line 7 of yours stops" in code.replaced["block"]
    assert "`adam_step` loops too much" in code.replaced["adam"]


def train(id="gpt-train", code=None, **state):
    request = {"op": "figure", "figure": "own", "program": COURSE[id].program(), "code": code}
    return ask(**request, state={"side": "yours" if code else "reference"} | state)


def test_a_mistake_in_the_editors_code_stops_training_and_is_not_replaced():
    view = train(code=slipped("gpt-train", "totals) - picked", "total) - picked"), advance="step")
    assert view == {"problem": "Your code stops with NameError on line 15."}


def test_it_beats_the_bigram_and_the_model_downloads_as_gpt_takes_it(monkeypatch):
    monkeypatch.setattr(own_training, "SLICE", 0.02)
    view = {"run": None}
    while not view["run"] or view["run"]["position"] < 100:
        view = train(code=SOLUTIONS["gpt-train"], advance="slice", run=view["run"])
    first, last = view["run"]["curves"]["held-out loss"][:2]
    assert first == pytest.approx(np.log(27), abs=0.1)
    assert last < view["views"][0]["series"][0]["ys"][0] < 2.5
    with np.load(
        io.BytesIO(base64.b64decode(train(run=view["run"], download=True)["file"]))
    ) as file:
        assert file["blocks.0.W_qkv"].shape == (training.WIDTH, 3 * training.WIDTH)
        assert "".join(map(chr, file["letters"])) == "\nabcdefghijklmnopqrstuvwxyz"


@pytest.fixture
def on_text(tmp_path, monkeypatch):
    monkeypatch.setattr(controls, "OPENED", tmp_path)

    def trained(content, **state):
        (path := tmp_path / f"{len(list(tmp_path.iterdir()))}.txt").write_bytes(content)
        return train(text="own", file=[str(path)], advance="step", **state)

    return trained


POEM = "Καλημέρα, café 你好 🙂\n" * 60


def test_a_text_as_people_save_it_trains_the_same_model(on_text):
    clean = on_text(POEM.encode())
    saved = ("\ufeff" + POEM).replace("\n", "\r\n").replace("café", "cafe\u0301").encode()
    assert on_text(saved)["run"]["parameters"] == clean["run"]["parameters"]
    assert set(clean["views"][1]["parts"][0][1]) <= set(POEM)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "too short"),
        (b"Hello there.", "It has 12 letters, and needs 1,000"),
        (b"a" * 5000, "one letter over and over"),
        (POEM.encode("utf-16"), "not UTF-8"),
        (b"text\0" * 500, "not plain text"),
    ],
    ids=range(5),
)
def test_a_text_that_teaches_nothing_is_told_why(on_text, content, says):
    assert says in on_text(content)["problem"]


def test_the_rarest_of_very_many_letters_become_one():
    text = "ab" * 500 + "".join(map(chr, range(0x4E00, 0x5E00)))
    corpus = texts.corpus_of(text)
    ids = np.concatenate(corpus[1:])
    assert (len(corpus.letters), len(ids)) == (texts.MAX_LETTERS, len(text))
    assert "".join(corpus.letters[id] for id in corpus.training[:4]) == "abab"
    assert corpus.letters[ids[-1]] == texts.RARE


def test_a_held_out_loss_that_rises_on_a_short_text_is_pointed_out():
    signs = Signs([3.3, 1.5, 0.6, 0.4, 0.3], 0.01, held_out=[3.3, 2.6, 3.4, 4.0, 4.4], done=0.2)
    assert "overfitting" in json.dumps(advice(signs))
