"""Prints verdicts, causes, lines and false causes, for the labelled answers and generated ones."""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from forward_lab.tutor.diagnosis.explanation import Explanation
from tools.score import counting
from tools.score.answers import LABELLED, SNAPSHOTS, Json, labelled, listed_mistakes, tried
from tools.score.generated import generated

KEPT = ("id", "line", "proved")
NO_CAUSE = ("unknown", "exception")


def is_placed(result: Json) -> bool:
    return result["said"]["line"] in result["lines"]


def is_false(result: Json) -> bool:
    """A line is blamed, and the labels have the mistake on another. It may be as good a mend."""
    return result["said"]["proved"] and not is_placed(result)


def _row(name: str, results: list[Json]) -> str:
    wrong = [each for each in results if each["said"] and not each["correct"]]
    placed = list(filter(is_placed, wrong))
    named = [each for each in placed if each["said"]["id"] not in NO_CAUSE]
    right = sum(each["passed"] == each["correct"] for each in results)
    shares = (
        f"{len(some)} ({len(some) / max(len(wrong), 1):.1%})"
        for some in (named, placed, [*filter(is_false, wrong)])
    )
    times = np.percentile([1000 * each["seconds"] for each in wrong or results], [50, 95])
    cells = [
        name,
        f"{right} of {len(results)}",
        len(wrong),
        *shares,
        "{:.0f}, {:.0f}".format(*times),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def _prepare() -> None:
    Explanation.seconds = 30


def main() -> None:
    parser = argparse.ArgumentParser(prog="build.py score", description=__doc__)
    parser.add_argument("--answers", type=Path, default=LABELLED, help="another folder of them")
    parser.add_argument("--generated", type=int, default=2200, help="how many to make")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth labelled answer")
    parser.add_argument("--save", type=Path, help="write every answer and diagnosis to this file")
    parser.add_argument("--count", action="store_true", help="count again how common each slip is")
    parser.add_argument(
        "--snapshots", action="store_true", help="keep today's diagnoses for the tests"
    )
    options = parser.parse_args()
    answers = labelled(options.answers)
    right = [each for each in answers if each["correct"]]
    with ProcessPoolExecutor(initializer=_prepare) as pool:
        if options.count:
            wrong = [each for each in answers[:: options.every] if not each["correct"]]
            wrong += listed_mistakes()
            return counting.write(list(pool.map(counting.counted, wrong, chunksize=10)))
        results = list(pool.map(tried, answers[:: options.every], chunksize=10))
        if options.snapshots:
            said = (
                f"{json.dumps(e['id'])}: {json.dumps([e['said'][k] for k in KEPT])}"
                for e in results
                if e["said"]
            )
            SNAPSHOTS.write_text("{\n" + ",\n".join(said) + "\n}\n", "utf-8")
        bases = [right[n * len(right) // options.generated] for n in range(options.generated)]
        seeds = range(options.seed, options.seed + options.generated)
        results += filter(None, pool.map(generated, bases, seeds, chunksize=10))
    print("| answers | verdicts right | wrong answers | cause | line | false causes | ms |")
    print("|---" * 7 + "|")
    for name in dict.fromkeys(each["set"] for each in results):
        print(_row(name, [each for each in results if each["set"] == name]))
    if options.save:
        options.save.write_text(json.dumps(results, indent=1, default=str), "utf-8")
    return None


if __name__ == "__main__":
    main()
