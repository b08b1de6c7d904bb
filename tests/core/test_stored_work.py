"""The model of stored work, which runs in Node, and what it is told about an exercise."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from authored import write_exercise
from course import COURSE
from forward_lab.authoring.identity import identity
from forward_lab.tutor.grading.questions import choice_key
from tools.downloads import node

QUESTION = "text = 'How many weigths has layer 2 of $f(x)$, with ReLU?'\nanswer = 6"
OTHER = "text = 'How many biases has layer 2 of $f(x)$, with ReLU?'\nanswer = 3"
FOLLOW = """import assert from "node:assert";
import { codeFor } from "./web/state/answers.js";
const [questions, now, wanted] = JSON.parse(process.argv[1]);
assert.deepEqual(JSON.parse(codeFor({ code: '["mine", "other"]', questions }, now)), wanted);"""


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[1] / "state").glob("*.test.mjs")), ids=lambda p: p.name
)
def test_the_model(path):
    node(path)


def test_an_exercises_version_follows_what_grades_it_and_not_its_prose():
    exercise = COURSE["two-layer"]

    def version(**changes):
        return identity(replace(exercise, **changes))["version"]

    cases = exercise.cases + '\nTESTS.append(Case("Extra", {"X": 1}))\n'
    reworded = version(
        lesson="Other words.",
        starter="",
        config=exercise.config | {"title": "Renamed", "order": 99},
        solution=f'"""About."""\n# A comment\n{exercise.solution}',
        cases=cases.replace("Extra", "Renamed") + "MISTAKES = []\n",
    )
    assert reworded == version(cases=cases)
    changed = [
        version(),
        version(cases=cases),
        version(cases=cases.replace('"X": 1}', '"X": 2}')),
        version(solution=exercise.solution.replace("maximum", "minimum")),
        version(config=exercise.config | {"tolerance": 0.1}),
    ]
    assert len(set(changed)) == len(changed)


def test_an_exercises_version_follows_the_solutions_that_it_imports():
    exercise = COURSE["mlp-class"]
    changed = replace(exercise.imports["init"], solution="initialize_parameters = None")
    assert identity(replace(exercise, imports={"init": changed})) != identity(exercise)


def question_keys(folder, *questions):
    config = "title = 'Quiz'\n" + "".join(f"[[questions]]\n{each}\n" for each in questions)
    quiz = write_exercise(folder, {"exercise.toml": config, "lesson.md": "Answer."})
    return identity(quiz)["questionKeys"]


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("weigths has", "weights has", True),
        ("weigths has", "**weights** has a", True),
        (", with ReLU?", " with relu.", True),
        ("answer = 6", "answer = 8\nid = 'count'", True),
        ("ReLU", "tanh", False),
        ("layer 2", "layer 3", False),
        ("f(x)", "g(x)", False),
        ("has", "has not", False),
    ],
)
def test_a_saved_answer_follows_its_question_through_a_typo_fix_and_no_other_change(
    tmp_path, old, new, kept
):
    before = question_keys(tmp_path, QUESTION, OTHER)
    after = question_keys(tmp_path, OTHER, QUESTION.replace(old, new))
    wanted = ["other", "mine" if kept else {}]
    node("--input-type=module", "-e", FOLLOW, json.dumps([before, after, wanted]))


PICK = "text = 'Which axis?'\nchoices = [{ text = 'Rows', right = true }, { text = 'Columns' }]"
PICKED = """import assert from "node:assert";
import { codeFor } from "./web/state/answers.js";
const [questions, now, answer, wanted] = JSON.parse(process.argv[1]);
assert.deepEqual(JSON.parse(codeFor({ code: JSON.stringify([{ answer }]), questions }, now)), [wanted]);"""


@pytest.mark.parametrize(
    ("changes", "chosen"),
    [
        ({"Which axis?": "Along which axis is it summed?"}, "Rows"),
        ({"'Rows'": "'The rows'"}, "The rows"),
        ({"Which axis?": "Which way?", "'Columns'": "'The columns'"}, "Rows"),
        ({"Which axis?": "What has a bias?", "'Rows'": "'Units'"}, None),
        ({"'Rows', right = true": "'Columns'", "'Columns' }]": "'Rows', right = true }]"}, "Rows"),
        ({"Which axis?": "Which way?", ", right = true": "", "' }]": "', right = true }]"}, None),
        ({"Which axis?": "Which fruit?", "Rows": "Apples", "Columns": "Pears"}, None),
        ({"'Which axis?'": "'Which way?'\nid = 'new'"}, None),
        ({"Which axis?": "Which axis of layer 2?"}, None),
    ],
)
def test_an_answer_follows_a_rewording_that_leaves_the_marking_as_it_was(tmp_path, changes, chosen):
    reworded = PICK
    for old, new in changes.items():
        reworded = reworded.replace(old, new)
    keys = [question_keys(tmp_path, each) for each in (PICK, reworded)]
    wanted = {"answer": choice_key({"text": chosen})} if chosen else {}
    asked = json.dumps([*keys, choice_key({"text": "Rows"}), wanted])
    node("--input-type=module", "-e", PICKED, asked)
