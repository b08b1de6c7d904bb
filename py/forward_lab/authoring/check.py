"""Proves that an exercise works: its cases fit, its solution passes and its starter fails."""

import ast
import re
import sys
import textwrap
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.authoring.check_cells import check_cells
from forward_lab.authoring.config import check_options
from forward_lab.authoring.exercise import Exercise, imported_names, with_imports
from forward_lab.authoring.files import (
    ExerciseError,
    composed,
    contents,
    files_under,
    read_optional,
)
from forward_lab.authoring.packages import provide_packages
from forward_lab.authoring.shipped import files_read
from forward_lab.authoring.survivors import SECONDS, survivors
from forward_lab.tutor.grading.case import HOOKS, Case, Mistake, Numbers
from forward_lab.tutor.grading.compare import same_again
from forward_lab.tutor.grading.marks import part_of
from forward_lab.tutor.grading.quiz import run_quiz
from forward_lab.tutor.grading.task import DEFAULT_TIME_LIMIT, Task, compile_task, task_of
from forward_lab.tutor.run import Run
from forward_lab.tutor.running.imports import HIDDEN, module_name
from forward_lab.tutor.running.limits import TimeLimit, time_limit
from forward_lab.tutor.tracing.trace import same_values
from forward_lab.tutor.values import copy_of, leaves_of, numeric, show

MISLEADING_STARTERS = ("function-name", "wrong-signature", "parameter-order", "import-unavailable")
AUTHORS_FILES = ("<solution.py>", "<cases.py>", "<private.py>", "<figure.py>")
CASE_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "function": (
        "a name in quotes, or a driver",
        lambda value: isinstance(value, str) or callable(value),
    ),
    "check": ("a function", lambda value: value is None or callable(value)),
    "lists": ("True or False", lambda value: isinstance(value, bool)),
    "args": ("keyed by names in quotes", lambda value: all(isinstance(k, str) for k in value)),
}
DESKTOP_ONLY = {"curses", "dbm", "fcntl", "resource", "termios", "tkinter", "turtle", "winreg"}
DESKTOP_ONLY |= {"concurrent", "multiprocessing", "threading"}  # they load, and can start nothing
IN_THE_BROWSER = {"numpy", *sys.stdlib_module_names - DESKTOP_ONLY}
BESIDE_CELLS = {"matplotlib", "nose"}  # our stand-ins for them
NOT_SHIPPED = "Only the files in the exercise's data/ folder reach the browser, as data/NAME."


@contextmanager
def blamed_on(exercise: Exercise, file: str, doing: str) -> Iterator[None]:
    """An exception in the author's code names its own file and line. Any other names `file`."""
    try:
        seconds = 5 * exercise.config.get("time_limit", DEFAULT_TIME_LIMIT)
        with time_limit(seconds, AUTHORS_FILES), exercise.as_shipped():
            yield
    except ExerciseError:
        raise
    except (Exception, TimeLimit, SystemExit) as error:
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".py>")]
        where = str(exercise.folder / file)
        if own:
            id, _, name = own[-1].filename.strip("<>").rpartition("/")  # an import has its id
            where = f"{exercise.imports.get(id, exercise).folder / name}, line {own[-1].lineno}"
        advice = f" {NOT_SHIPPED}" * isinstance(error, OSError)
        raise ExerciseError(f"{where}: {doing}: {type(error).__name__}: {error}{advice}") from error


def file_of(exercise: Exercise, case: Case) -> Path:
    public = (each.name for each in task_of(exercise.program()).cases)
    return exercise.folder / ("cases.py" if case.name in public else "private.py")


def _check_arguments(exercise: Exercise, task: Task, case: Case) -> None:
    where = f"{file_of(exercise, case)}: the case {case.name!r}"
    for name, (wanted, is_valid) in CASE_FIELDS.items():
        if not is_valid(getattr(case, name)):
            raise ExerciseError(f"{where}: `{name}` must be {wanted}.")
    for name, value in case.args.items():
        if any(isinstance(leaf, Iterator) for leaf in leaves_of(value)):
            raise ExerciseError(
                f"{where}: `{name}` holds an iterator, which the first call would use up. Pass a "
                "list, or make the iterator inside a driver."
            )
    parts = [part["name"] for part in task.config.get("parts", ())]
    if (parts or case.part) and part_of(task.config, case) not in parts:
        raise ExerciseError(
            f"{where} is in none of the `parts` in exercise.toml. Give it `part=` and the name of "
            "one, or give a part the `function` that it calls."
        )
    try:
        check_options(vars(case))
    except ValueError as error:
        raise ExerciseError(f"{where}: {error}.") from None
    if callable(case.function):
        return
    try:
        task.signature(str(case.function)).bind(**case.args)
    except KeyError:
        raise ExerciseError(
            f"{where} has `function` {case.function!r}, which solution.py does not define."
        ) from None
    except TypeError as error:
        raise ExerciseError(
            f"{where} has `args` that do not fit `{case.function}`: {error}. If another function "
            "is the one to grade, name it as `function` in exercise.toml."
        ) from None


def _check_hooks(exercise: Exercise, task: Task, case: Case) -> None:
    with blamed_on(exercise, "cases.py", f"`network` or `probe` fails on the case {case.name!r}"):
        if hasattr(task.hooks, "network"):
            task.network(case)
        drawn = task.hooks.probe(case, Numbers(0)) if hasattr(task.hooks, "probe") else None
        if not isinstance(drawn, dict | None):
            raise TypeError("`probe` must return a dict of arguments, or None")


def _check_network(exercise: Exercise, task: Task, case: Case) -> None:
    """The diagram and the diagnoses trust the declared network, so it must be the solution's."""
    where = f"{exercise.folder / 'exercise.toml'}: `network`"
    declared = task.config.get("network", {})
    names = [
        declared.get("input"),
        *(layer.get(k) for layer in declared.get("layers", []) for k in ("weights", "bias")),
    ]
    for name in filter(None, names if case.function == task.config["function"] else []):
        if name not in case.args:
            raise ExerciseError(
                f"{where} names {name!r}, which is not an argument in the case {case.name!r}."
            )
    with blamed_on(
        exercise, "exercise.toml", f"`network` and `convention` do not fit the case {case.name!r}"
    ):
        network = task.network(case)
        stages = [network.stages[i].value for i in task.returned_stages(network)] if network else []
    if not stages or case.check:
        return
    result = task.expected(case)
    parts = result if isinstance(result, tuple) else (result,)
    if len(parts) != len(stages) or not all(map(same_values, map(numeric, parts), stages)):
        raise ExerciseError(
            f"{where} does not compute what solution.py returns for the case {case.name!r}: it "
            f"gives {show(stages[-1])} (one example per row), and solution.py {show(result)}. "
            "Check the solution, and the network's activations, `returns` and `convention`."
        )


def _check_expected(exercise: Exercise, task: Task, case: Case) -> None:
    with blamed_on(exercise, "solution.py", f"the case {case.name!r} fails"):
        result = task.expected(case)
    numbers = numeric(result)
    if result is None or (numbers is not None and np.isnan(numbers).any()):
        got = "nothing" if result is None else "NaN"
        raise ExerciseError(
            f"{exercise.folder / 'solution.py'}: it returns {got} for the case {case.name!r}."
        )
    parts = len(result) if isinstance(result, tuple) else 1
    if case.returns and len(case.returns) != parts:
        raise ExerciseError(
            f"{exercise.folder / 'exercise.toml'}: `returns` has {len(case.returns)} names, and "
            f"solution.py returns {parts} for the case {case.name!r}."
        )


def _check_cases(exercise: Exercise, task: Task) -> None:
    where = exercise.folder / "cases.py"
    for name, value in vars(task.hooks).items():
        listed = value if isinstance(value, list) and name.isupper() else []
        if any(
            isinstance(each, Case) and each.name not in (c.name for c in task.cases)
            for each in listed
        ):
            raise ExerciseError(
                f"{where}: `{name}` is never used. The lists are `EXAMPLES` and `TESTS`, and "
                "private tests are the `TESTS` of private.py."
            )
    if not task.cases:
        raise ExerciseError(
            f"{where}: `TESTS` is missing or empty. It is a list of Case(name, args)."
        )
    name, count = Counter(case.name for case in task.cases).most_common(1)[0]
    if count > 1:
        raise ExerciseError(f"{where}: {count} cases have the `name` {name!r}.")
    for case in task.cases:
        _check_arguments(exercise, task, case)
        _check_expected(exercise, task, case)
        _check_hooks(exercise, task, case)
        _check_network(exercise, task, case)
    for part in task.config.get("parts", ()):
        if not any(part_of(task.config, case) == part["name"] for case in task.cases):
            raise ExerciseError(f"{where}: the part {part['name']!r} needs at least one case here.")
    arguments = {name for case in task.cases for name in case.args}
    for option in ("in_place", "restored"):
        for name in {n for case in task.cases for n in getattr(case, option) or ()} - arguments:
            file = "exercise.toml" if name in task.config.get(option, ()) else "cases.py"
            raise ExerciseError(
                f"{exercise.folder / file}: `{option}` names {name!r}, which is not an argument."
            )


def _check_mistakes(exercise: Exercise, task: Task) -> None:
    """An imitation may well raise on a case, but not because it is itself mistyped."""
    where = f"{exercise.folder / 'cases.py'}: `MISTAKES`"
    if not isinstance(task.mistakes, list | tuple) or not all(
        isinstance(each, Mistake)
        and callable(each.imitation)
        and {type(each.id), type(each.what), type(each.why)} == {str}
        for each in task.mistakes
    ):
        raise ExerciseError(f"{where} is a list of Mistake(id, what, why, wrong_solution).")
    for mistake in task.mistakes:
        assert mistake.imitation
        errors = []
        for case in task.cases:
            try:
                with np.errstate(all="ignore"):
                    mistake.imitation(**copy_of(case.args))
            except Exception as error:
                errors.append(error)
        if len(errors) == len(task.cases) and isinstance(errors[0], TypeError | NameError):
            raise ExerciseError(
                f"{where}: {mistake.id!r} cannot be called with any case's `args`: {errors[0]}."
            )


def _check_imports(exercise: Exercise, wheels: list[Path]) -> None:
    """What happens to be installed here is not there in the browser."""
    available = {*IN_THE_BROWSER, "tensor", *HIDDEN, *map(module_name, exercise.imports)}
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            available |= {re.split(r"[/.]", name)[0] for name in archive.namelist()}
    if exercise.has_cells:
        beside = [*exercise.data_files, *files_under(exercise.folder, "private")]
        available |= BESIDE_CELLS | {re.split(r"[/.]", name)[1] for name in beside}
    authored = ("cases", "private", "before", "tests")
    files = {exercise.folder / f"{name}.py": getattr(exercise, name) for name in authored}
    for each in (exercise, *exercise.imports.values()):
        files[each.folder / "solution.py"] = each.solution
    for file, source in files.items():
        for name in imported_names(source):
            if name not in available and (name, file.name) != ("cases", "private.py"):
                raise ExerciseError(
                    f"{file}: it imports `{name}`, which the browser will not have. List a "
                    f"pure-Python package under `packages` in {exercise.folder / 'exercise.toml'}."
                )


def _check_starter_imports(exercise: Exercise) -> None:
    """A learner's own answer to an earlier exercise need not have the solution's helpers."""
    earlier = {module_name(id): each for id, each in exercise.imports.items()}
    for node in ast.walk(ast.parse(exercise.starter)):
        if isinstance(node, ast.ImportFrom) and (other := earlier.get(node.module or "")):
            with blamed_on(other, "cases.py", "it does not load"):
                required = task_of(with_imports(other).program()).required_names()
            promised = {"*", other.config["function"], *required}
            for name in (each.name for each in node.names if each.name not in promised):
                raise ExerciseError(
                    f"{exercise.folder / 'starter.py'}: it imports `{name}`, which a passing "
                    f"answer to {other.id} need not have. List it under `defines` there."
                )


def _check_repeatable(exercise: Exercise, task: Task) -> None:
    for case in (case for case in task.cases if not case.check):
        with blamed_on(exercise, "solution.py", f"the case {case.name!r} fails a second time"):
            repeats = same_again(task.solve(case), task.expected(case), case.rules)
        if not repeats:
            raise ExerciseError(
                f"{exercise.folder / 'solution.py'}: it gives another result each time for the "
                f"case {case.name!r}. If it draws random numbers, pass it a seed or a seeded "
                "generator in `args`, or give the case a `check`."
            )


def _check_runs(exercise: Exercise, task: Task) -> int:
    solved = Run(task, exercise.solution).result()
    if not solved["passed"]:
        _check_repeatable(exercise, task)
        failing = next(test["name"] for test in solved["tests"] if not test["passed"])
        why = solved["diagnosis"]["message"]
        raise ExerciseError(
            f"{exercise.folder / 'solution.py'}: it fails the test {failing!r}. {why}"
        )
    started, where = Run(task, exercise.starter).result(), exercise.folder / "starter.py"
    if started["passed"]:
        raise ExerciseError(f"{where}: it already passes every test.")
    if started["error"] and started["error"]["type"] == "FileNotFoundError":
        raise ExerciseError(f"{where}: {started['error']['message']} {NOT_SHIPPED}")
    unreadable = started["error"] and started["error"]["type"] in (
        "SyntaxError",
        "IndentationError",
    )
    if unreadable or started["diagnosis"]["id"] in MISLEADING_STARTERS:
        raise ExerciseError(
            f"{where}: it would mislead the learner. {started['diagnosis']['message']}"
        )
    return len(solved["tests"])


def _is_here(path: str) -> bool:
    return Path(path).absolute().is_relative_to(Path.cwd())


def _check_reads(exercise: Exercise, paths: set[str], allowed: set[str]) -> None:
    """Letter case may not matter on this computer, and its other files are there to be opened."""
    for path in sorted(paths):
        name = Path(path).absolute().relative_to(Path.cwd()).as_posix() if _is_here(path) else path
        if composed(name) not in allowed and Path(path).is_file():
            raise ExerciseError(f"{exercise.folder}: its code reads {path}. {NOT_SHIPPED}")


def _check_task(exercise: Exercise, private: bool) -> tuple[int, set[str]]:
    """The number of tests, and the files that they read."""
    with files_read() as paths:
        with blamed_on(exercise, "private.py" if private else "cases.py", "it does not load"):
            task = compile_task(exercise.program(private))
        _check_cases(exercise, task)
        _check_mistakes(exercise, task)
        tests = _check_runs(exercise, task)
    _check_reads(exercise, paths, {*exercise.data_files, *files_under(exercise.folder, "private")})
    return tests, paths


def _check_nothing_private_ships(exercise: Exercise, only_read_privately: set[str]) -> None:
    public = "\n".join([exercise.lesson, exercise.starter, exercise.solution, exercise.cases])
    for name in sorted(only_read_privately & exercise.data_files.keys()):
        if Path(name).name not in public:
            raise ExerciseError(
                f"{exercise.folder / name}: only private tests use it, and data/ is published. "
                "Move it to private/, read it in private.py and pass on what it holds."
            )
    nodes = list(ast.walk(ast.parse(exercise.cases)))
    used = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    defined = {getattr(n, "name", None) for n in nodes if not isinstance(n, ast.alias)}
    defined |= {n.id for n in nodes if isinstance(n, ast.Name)}
    for name in sorted(set(re.findall(r"\w+", exercise.private)) & defined - used - HOOKS):
        if hasattr(task_of(exercise.program()).hooks, name):
            raise ExerciseError(
                f"{exercise.folder / 'cases.py'}: only private tests use `{name}`, and this file "
                "is published. Move it to private.py."
            )


def check_exercise(exercise: Exercise) -> int:
    """Returns the number of tests, or raises ExerciseError."""
    read_optional(exercise.folder, "NOTICE.txt")
    if exercise.is_quiz:
        return len(run_quiz(task_of(exercise.program()), exercise.solution)["tests"])
    for path in contents(exercise.folder):
        if re.fullmatch(r"(?i)(?!private\.py$).*private.*\.py", path.name):
            raise ExerciseError(f"{path}: it is never run. Private tests go in private.py.")
    _check_imports(exercise, provide_packages(exercise))
    if exercise.has_cells:
        with exercise.as_shipped():
            with files_read() as paths:
                tests = check_cells(exercise)
            _check_reads(exercise, {path for path in paths if not _is_here(path)}, set())
        return tests
    with exercise.as_shipped():
        tests, read = _check_task(exercise, private=False)
        if exercise.private:
            public, (tests, also_read) = tests, _check_task(exercise, private=True)
            if tests == public:
                raise ExerciseError(f"{exercise.folder / 'private.py'}: it has no `TESTS`.")
            _check_nothing_private_ships(exercise, also_read - read)
        _check_starter_imports(exercise)
    return tests


def gaps_in_cases(
    exercise: Exercise, progress: Callable[[int, int], None] | None = None
) -> list[str]:
    """Each wrong variant of a checked exercise's solution that passes, and how to catch it."""
    if exercise.is_quiz or exercise.has_cells:
        return []
    with exercise.as_shipped():
        gaps = survivors(task_of(exercise.program(private=True)), progress)
    path = exercise.folder / "solution.py"
    found = [
        f"{path}, line {line}: this variant passes every case:\n{textwrap.indent(change, '    ')}\n"
        f"This input would catch it:\n{textwrap.indent(call, '    ')}"
        for line, change, call in gaps.survivors
    ]
    cut_short = (
        f"{path}: the search for gaps stopped after {SECONDS} seconds. It tried the commonest "
        f"{gaps.tried} of {gaps.variants} wrong variants."
    )
    return found + [cut_short] * (gaps.tried < gaps.variants)
