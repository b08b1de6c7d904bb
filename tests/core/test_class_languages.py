"""A class's marks, and a teacher's answers, are the same in every language."""

import ast
import json
import pickle
import re
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course import COURSE, quick
from forward_lab import classroom
from forward_lab.authoring.publish import published_program
from forward_lab.authoring.wording import in_python
from forward_lab.classroom.retelling import retold
from forward_lab.classroom.steps import perform
from forward_lab.tutor.grading.questions import choice_key
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.words import (
    Language,
    all_of,
    key_of,
    say,
    say_count,
    source_of,
    speaking,
    translated,
)
from made_up import TAG, made_up

SOURCES = (path.read_text("utf-8") for path in Path(classroom.__file__).parent.glob("*.py"))
TEXTS = [text for source in SOURCES for text in in_python(source) if isinstance(text, str)]
OTHER = Language(TAG, "rtl", texts={key_of(text): made_up(text) for text in TEXTS})


def in_both(step, **request):
    """As the bridge asks, but in English first."""
    text = json.dumps({"step": step, **request})
    english = perform(json.loads(text))
    with speaking(OTHER, request.get("program", {}).get("words")):
        return english, perform(json.loads(text))


def test_a_question_keeps_its_key():
    files = [
        {"paths": [path], "name": "Ada", "savedAt": 0, "digest": path, "answered": ["a"]}
        for path in ("a.json", "b.json", "lab_2_100_a.json")
    ]
    english, other = (each["questions"] for each in in_both("roster", files=files, answers={}))
    assert len(english) == 2
    for one, same in zip(english, other, strict=True):
        assert one["key"] == same["key"]
        assert not {one["text"], *one["options"]} & {same["text"], *same["options"]}


def test_our_headings_are_translated_and_a_platforms_are_not():
    ada = {"source": "Canvas", "name": "ada", "id": "1", "typedId": "", "late": True, "points": [2]}
    sheet = b64encode(b"Student,ID,Section\nAda,1,A\n").decode()
    request = {"exercises": ["a"], "possible": 2, "column": -1, "title": "Lab", "sheet": sheet}
    english, other = in_both("gradebook", students=[ada], **request)
    assert re.findall("[A-Za-z]+", other["csv"]) == ["a", "Ada"]
    assert english["sheet"]["csv"] == other["sheet"]["csv"]


def test_a_wrong_choice_is_known_by_its_authors_words():
    choices = [{"text": "Rows"}, {"text": "Columns", "right": True}]
    config = {"id": "a", "kind": "quiz", "questions": [{"choices": choices, "several": False}]}
    program = {"config": config, "solution": "", "cases": "", "words": {key_of("Rows"): "Filas"}}
    _, other = in_both(
        "quiz", program=program, code=json.dumps([{"answer": choice_key(choices[0])}])
    )
    assert [(each["answer"], each["untranslated"]) for each in other["tests"]] == [
        ("Filas", "Rows")
    ]


def test_a_driver_does_not_take_the_catalogue_to_the_student():
    cases = """from forward_lab.tutor import Case
from forward_lab.tutor.words import say
EXAMPLES = [Case("a", {}, lambda module: [say("Hello"), module.f()][1])]"""
    program = {"config": {"id": "a"}, "solution": "def f(): return 1", "cases": cases}
    _, other = in_both("prepare", program=program | {"course": ["a"], "imports": {}})
    [call], _ = pickle.loads(b64decode(other["calls"]))
    assert call.function.__globals__["say"] is say


def test_a_notebook_has_each_exercises_words_and_the_same_code():
    neuron = COURSE["neuron"]
    program = published_program(neuron)
    work = {"id": "neuron", "title": "", "questions": None, "files": {}, "endless": False}
    work |= {"program": program, "passed": True, "code": neuron.solution, "latest": "x = 1"}
    example = task_of(program).examples[0].name
    english, _ = in_both("notebook", title="", name="", exercises=[work])
    work["program"] = program | {"words": {key_of(example): "Un\nejemplo"}}
    _, other = in_both("notebook", title="", name="", exercises=[work])
    assert "# Un ejemplo" in other
    for one, same in zip(json.loads(english)["cells"], json.loads(other)["cells"], strict=True):
        if one["cell_type"] == "code":
            assert ast.dump(ast.parse(one["source"])) == ast.dump(ast.parse(same["source"]))
        else:
            assert same["source"].startswith(f'<div lang="{TAG}" dir="rtl">')
            assert "```" not in same["source"].partition("</div>")[0]


def test_a_title_is_told_again_with_its_plurals_lists_and_numbers():
    def title():
        things = all_of([translated("rows"), say_count(1200, "{count:,} unit", "{count:,} units")])
        return say("Has {things} of {size:.1f}", things=things, size=0.26, unused="secret")

    words = {"rows": "filas", "{count:,} unit": ["una", "{count:,} unidades"]}
    with speaking(Language("es", pair="{0} y {1}"), {key_of(k): v for k, v in words.items()}):
        source = json.dumps(source_of(title()))
        assert retold(json.loads(source)) == "Has filas y 1\u202f200 unidades of 0.3"
    assert retold(json.loads(source)) == "Has rows and 1,200 units of 0.3"
    assert "secret" not in source


def test_a_quizs_mistake_is_told_again():
    config = {"id": "a", "kind": "quiz", "questions": [{"answer": 3}]}
    program = {"config": config, "solution": "", "cases": ""}
    program["words"] = {key_of("Question {number}: {text}"): "Pregunta {number}: {text}"}
    english, other = (each["diagnosis"] for each in in_both("quiz", program=program, code="[]"))
    assert retold(other["source"]) == english["title"] != other["title"]


@pytest.mark.parametrize("blank", ["a.__class__", "a[0]", "a:>999999999", "a:{a}", "b", "", "{"])
def test_a_students_file_can_only_fill_in_blanks(blank):
    assert retold(["say", f"{{{blank}}}", {"a": "x"}]) is None


@quick
@given(
    st.recursive(
        st.sampled_from(["say", "count", "all", "text", "clause", "{what}" * 50, 2, 1e308, None]),
        lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.just("what"), inner),
    )
)
def test_any_source_gives_a_short_title_or_none(source):
    assert len(retold(source) or "") <= 400


def test_each_wrong_answer_of_a_quiz_is_a_mistake_however_it_is_written():
    choices = [{"text": "$-1$ or $5 and $6"}, {"text": "0", "right": True}]
    questions = [
        {"answer": 3},
        {"answer": 3},
        {"answer": 3},
        {"choices": choices, "several": False},
    ]
    program = {"config": {"id": "a", "kind": "quiz", "questions": questions}}
    answers = [{"answer": each} for each in ("0,5", "", "1/2", choice_key(choices[0]))]
    result, _ = in_both(
        "quiz", program=program | {"solution": "", "cases": ""}, code=json.dumps(answers)
    )
    comma, _, fraction, chosen = result["tests"]
    assert [each["question"] for each in result["mistakes"]] == [0, 2, 3]
    assert comma["untranslated"] == fraction["untranslated"]
    assert chosen["answer"] == "-1 or $5 and $6"
