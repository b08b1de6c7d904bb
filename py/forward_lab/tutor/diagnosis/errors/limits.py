"""Code that ran into a limit. It is said never to end only where that is proved."""

from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.running.learner import error_line
from forward_lab.tutor.running.progress import Progress, progress_of
from forward_lab.tutor.words import listed, say_count

ENDLESS = "Nothing inside the `while` loop changes its condition, so it stays true."


def _time(progress: Progress) -> tuple[str, str]:
    what = "{too_long}"
    if progress.waiting:
        return what, "It was waiting in `sleep`, and nothing needs to be waited for."
    if progress.ending == "endless":
        return "Your code is in a loop that never ends", ENDLESS
    if progress.function:
        return what, (
            "`{function}` calls itself. If it reaches the same thing along several paths, it does "
            "that work again for each path, and their number can double at every step."
        )
    if not progress.loops:
        return what, "It has too much to do, or it never ends."
    if progress.ending != "finite":
        return what, "Check that every turn brings the loop on line {outer} closer to its end."
    if len(progress.loops) > 1:
        return what, (
            "The turns of the loops on lines {loops} multiply. They would end, but one NumPy "
            "operation on whole arrays is many times faster than a loop over their entries."
        )
    return what, (
        "The loop on line {outer} would end, but it has too much to do. One NumPy operation on "
        "whole arrays is many times faster than a loop over their entries."
    )


def _output(progress: Progress) -> tuple[str, str]:
    if progress.ending == "endless":
        return "Your code prints without end", ENDLESS
    why = "The run was stopped to keep the page usable. A `print` in a loop runs on every turn."
    return "{too_much}", why


def _depth(progress: Progress) -> tuple[str, str]:
    if progress.ending == "endless":
        why = "`{function}` comes to call itself with the same arguments, so nothing can stop it."
        return "Your code makes calls that never come to an end", why
    what = "Your code makes more calls inside one another than there is room for"
    if progress.changing:
        return what, (
            "`{function}` calls itself once for each value of `{changing}`. Check that something "
            "stops the calls. If it does, use a loop or a NumPy operation."
        )
    return what, "Check that something stops the calls. If it does, use a loop."


def limit_reached(error: BaseException, source: str) -> Finding | None:
    progress = progress_of(error, source)
    if not progress:
        return None
    id, words = {
        "time": ("time-limit", _time),
        "output": ("print-flood", _output),
        "depth": ("runaway-recursion", _depth),
    }[progress.limit]
    loops = {"loops": listed(progress.loops, "{}"), "outer": next(iter(progress.loops), None)}
    counted = {
        "too_long": say_count(
            progress.amount,
            "Your code was still running at the limit of {count:.3g} second",
            "Your code was still running at the limit of {count:.3g} seconds",
        ),
        "too_much": say_count(
            progress.amount,
            "Your code prints more than the limit of {count:,} character",
            "Your code prints more than the limit of {count:,} characters",
        ),
    }
    return Finding(id, *words(progress), error_line(error), progress._asdict() | loops | counted)
