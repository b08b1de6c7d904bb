"""Shared work is pointed out, and an honest class is left alone."""

import random
import re
from collections import defaultdict

import pytest

from course import COURSE
from forward_lab.classroom.copies import copies
from tools.score.answers import labelled

IDS = ("neuron", "activations", "two-layer", "softmax-mlp", "loss", "backprop", "mlp-class")
SHORT = 250  # characters. Longer code is not written twice by chance
RIGHT = defaultdict(list)
for each in labelled():
    RIGHT[each["exercise"]] += [each["code"]] * each["correct"]


def honest_class(size, seed):
    """Some write in a style of their own. The rest arrive at the solution, or a short answer."""
    chance, exercises = random.Random(seed), []
    for id in IDS:
        usual = [COURSE[id].solution, *sorted(RIGHT[id], key=len)[:3]]
        usual = [code if len(code) <= SHORT else usual[0] for code in usual]
        own = [code for code in dict.fromkeys(RIGHT[id]) if code not in usual][: size * 3 // 4]
        answers = own + chance.choices(usual, [8, 4, 2, 1], k=size - len(own))
        chance.shuffle(answers)
        moments = [[(chance.randrange(3_600_000), "text") for _ in range(2)] for _ in answers]
        moments = [
            [(time, f"{what} {n % 8}") for time, what in own] for n, own in enumerate(moments)
        ]
        given = {"given": [COURSE[id].starter, COURSE[id].solution], "pages": []}
        exercises.append(
            {"id": id, "isProse": False, "answers": answers, "moments": moments, **given}
        )
    return {"students": size, "exercises": exercises}


@pytest.mark.parametrize("size", [8, 30, 200])
def test_an_honest_class_has_at_most_one_pair(size):
    assert max(copies(honest_class(size, seed))["count"] for seed in range(5)) <= 1


def test_unusual_code_is_found_under_other_names_and_comments():
    request = honest_class(200, 0)
    answers = request["exercises"][IDS.index("backprop")]["answers"]
    source = max(range(1, 200), key=lambda student: len(answers[student]))
    answers[0] = "# All my own work\n" + re.sub(r"\b(W1|X|dW2)\b", r"my_\1", answers[source])
    [pair] = (each for each in copies(request)["pairs"] if each["alike"])
    assert (pair["students"], pair["alike"][0]) == ((0, source), "backprop")


@pytest.mark.parametrize(("time", "count"), [(1_800_000_000_123, 1), (1_800_000_000_100, 0)])
def test_one_shared_millisecond_tells_unless_the_clock_is_coarse(time, count):
    request = honest_class(30, 0)
    for student in (3, 7):
        request["exercises"][0]["moments"][student].append((time, "the same text"))
    pairs = copies(request)["pairs"]
    assert [each["students"] for each in pairs if each["times"]] == [(3, 7)] * count


def test_a_starters_comments_in_another_language_make_no_pair():
    request = honest_class(30, 0)
    before = copies(request)
    words = " ".join(f"{n}, sí ({n + 1})." for n in range(100))
    for exercise in request["exercises"]:
        for student in (3, 7):
            exercise["answers"][student] += f'\n# {words}\n"""{words}"""\n'
    assert copies(request) == before
