import json
import tomllib

import pytest

from authored import edit, new_course, published, refusal, write_exercise, write_files
from course import ask, reply
from forward_lab.authoring.identity import identity
from forward_lab.tutor.grading.questions import choice_key

CHOICES = """text = "Which?"
choices = [{ text = "a", right = true }, { text = "b", right = true }, { text = "c" }]"""


def files(*questions):
    config = "title = 'Quiz'\n" + "".join(f"[[questions]]\n{each}\n" for each in questions)
    return {"exercise.toml": config, "lesson.md": "Answer."}


def check(quiz, *answers):
    code = json.dumps([{"answer": each} for each in answers])
    return ask(op="run", program=quiz.program(), code=code)


def keys(texts):
    return " ".join(choice_key({"text": text}) for text in texts)


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (CHOICES, [keys("ba")], ["", keys("a"), keys("abc"), keys("c")]),
        (f"{CHOICES}\nseveral = false", [keys("a"), keys("b")], [keys("ab"), keys("c")]),
        (
            "text = 'x'\nanswer = -0.3\ntolerance = 0.1",
            ["-0.4", "−0,2", " -1/4 ", "-25%", "-3e-1", "-.3"],
            ["", "0.3", "-0.41", "nan", "1/0", "-inf", "-0.3 or 1", "1e999"],
        ),
        (
            "text = 'x'\nanswer = 1250",
            ["1250.0", "1250.000 0", "1 250", "1,250.0"],
            ["1251", "1,250", "125⁰"],
        ),
        (
            "text = 'x'\nanswer = 1250000",
            [
                "1,250,000",
                "1.250.000",
                "1.250.000,0",
                "1\u2019250\u2019000",
                "1.25 × 10^6",
                "1,25·10⁶",
            ],
            ["1,250.000", "1,250,00", "12 50000", "1.250,000,0"],
        ),
        (
            "text = 'x'\nanswer = -1.5",
            ["-1 1/2", "-1½", "\u2013 3 / 2", "-150 %"],
            ["-11/2", "-1 5"],
        ),
        ("code = '1234567.5'", ["1,234,567.5", "1234567,5"], ["1, 234, 567.5"]),
        ("text = 'x'\nanswer = 0", ["0", "-0.0"], ["", "1e-9"]),
        (
            "code = 'np.array([[1, -2.0]]) / 3'",
            ["[[0.333, -0.667]]", "np.array([[.3333 -.6667]])", "[[1/3, -2/3]]"],
            ["[0.333, -0.667]", "[[0.333], [-0.667]]", "[[0.3, -0.7]]", "[[0.333, 0.667]]", ""],
        ),
        ("code = 'np.ones((2, 1000)).shape'", ["(2,1000)", "2, 1000"], ["(2, 1001)", "(1000, 2)"]),
        ("code = 'np.ones(3).shape'", ["(3,)"], ["3", "(3, 1)"]),
        ("code = 'print(1 > 0); print(\"ok\")'", ["true 'ok'"], ["True", "1 ok", "False ok"]),
        ("code = '{\"a\": np.float64(2)}'", ['{"a": 2}'], ["{'b': 2}"]),
        ("code = 'set(\"abca\")'", ["{'c', 'a', 'b'}", "{b,c,a}"], ["{'a', 'b'}", "[a, b, c]"]),
        ("code = 'np.ones(2) @ np.ones(3)'\nraises = true", ["ValueError"], ["TypeError"]),
    ],
)
def test_what_counts_as_right(tmp_path, question, right, wrong):
    quiz = write_exercise(tmp_path, files(question))
    assert [text for text in right + wrong if check(quiz, text)["passed"]] == right
    assert ask(op="run", program=quiz.program(), code=quiz.solution)["passed"]


def test_points_weigh_the_questions(tmp_path):
    quiz = write_exercise(tmp_path, files("code = '1'\npoints = 3", "code = '2'"))
    assert (quiz.config["points"], check(quiz, "1", "1")["score"]) == (4, 0.75)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("sizes = [2, 3]\nask = ['W1', 'Z1']", "lists Z1, whose shape depends on the batch size"),
        ("text = 'x'", "needs `choices`, an `answer`"),
        ("answer = 1", "`questions[0].text` is missing"),
        ("text = 'x'\nanswer = nan", "must be a finite number"),
        ("text = 'x'\nchoices = ['a', 'b']", "are tables"),
        (CHOICES.replace("true", "false"), "has `right = true`"),
        (CHOICES.replace('"b"', '"a"'), "no two alike"),
        (CHOICES.replace('"c"', r"'$\no$'"), "cannot be typeset"),
        (CHOICES.replace('"c"', r'"$\theta$"'), r'"\theta$" is lost between double quotes'),
        ("code = 'x'", "raises NameError"),
        ("code = 'x = 1'", "prints nothing"),
        ("code = 'import random; random.random()'", "something else each time"),
        ("code = 'np.arange(5000)'", "too much to type"),
    ],
)
def test_a_fault_in_a_question_is_named(tmp_path, capsys, question, said):
    assert said in refusal(write_files(tmp_path, files(question)), capsys)


def test_keys_and_the_version_outlast_a_new_order(tmp_path):
    first = identity(write_exercise(tmp_path, files(CHOICES, "code = '1'")))
    shuffled = CHOICES.replace('"a"', '"x"').replace('"b"', '"a"').replace('"x"', '"b"')
    second = identity(write_exercise(tmp_path, files("code = '1'\nfeedback = 'So.'", shuffled)))
    assert first["version"] == second["version"]
    before, after = ([key.split()[0] for key in each["questionKeys"]] for each in (first, second))
    assert before == after[::-1]


def test_a_quiz_shows_its_answers_unless_they_are_withheld(tmp_path):
    root = new_course(tmp_path / "course")
    config = root / "review" / "exercise.toml"
    assert "0.731" in published(root, "review")["lesson"]["solution"][0]["html"]
    edit(config, "minutes", 'solution = "withheld"\nminutes')
    public, teachers = published(root, "review"), published(root, "review", teacher=True)
    feedback = tomllib.loads(config.read_text())["questions"][0]["choices"][0]["feedback"]
    assert [s for s in ("0.731", "(4, 2)", '"right"', feedback) if s in json.dumps(public)] == []
    assert "refused" in reply(op="run", program=public["program"], code="[]")
    assert ask(op="run", program=teachers["program"], code='[{}, {"answer": 0.73}]')["score"]
    edit(config, "0.731", "0.5")
    assert published(root, "review") == public  # so no hash gives an answer away


def test_a_withheld_quiz_says_what_it_cannot_read_as_a_marked_one_does(tmp_path):
    number, shapes = "text = 'x'\nanswer = 4181", "sizes = [2, 3]\nask = ['W', 'b']"
    quiz = files(
        number, number.replace("'x'", "'y'"), number.replace("'x'", "'z'"), "code = '4181'", shapes
    )
    quiz["exercise.toml"] = "solution = 'withheld'\n" + quiz["exercise.toml"]
    folder = write_files(tmp_path / "quiz", quiz)
    typed = [{"answer": text} for text in ("4,181", "many", "7", "4,181")]
    code = json.dumps([*typed, {"W": "two by three", "b": "9x9"}])
    found = ask(op="unreadable", questions=published(folder, "quiz")["questions"], code=code)
    assert [each["question"] for each in found] == [0, 1, 3, 4]
    assert found[0]["diagnosis"]["message"].endswith("Type `4181` or `4.181`.")
    marked = ask(op="run", program=published(folder, "quiz", teacher=True)["program"], code=code)
    assert all(each["diagnosis"] in [t["diagnosis"] for t in marked["tests"]] for each in found)
