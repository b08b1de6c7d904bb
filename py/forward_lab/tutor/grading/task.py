"""An exercise, compiled: its cases, its solution's answers, and the network each case describes."""

import inspect
import json
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from forward_lab.tutor.grading.case import SHARED_OPTIONS, Array, Case, Mistake
from forward_lab.tutor.grading.network import Layer, Network
from forward_lab.tutor.running.imports import Imports, registered
from forward_lab.tutor.running.learner import Learner, compile_source
from forward_lab.tutor.values import as_arrays, as_lists, copy_of, map_leaves
from forward_lab.tutor.words import ENGLISH, speaking, spoken, translated

DEFAULT_TIME_LIMIT = 3


class NotRecordedError(LookupError):
    """The solution is withheld, and the build did not record its result for this input."""


class Task:
    def __init__(
        self, config: dict[str, Any], solution: str, cases: str, imports: Imports | None = None
    ) -> None:
        self.config = config
        self.imports = imports or Imports()
        self.id: str = config["id"]
        self.convention: str = config.get("convention", "rows")
        self.time_limit: float = config.get("time_limit", DEFAULT_TIME_LIMIT)
        self.given: dict[str, Any] = {}  # what an answer finds there, and the modules for that
        self.stand_ins: dict[str, ModuleType] = {}
        self.solution_source = solution
        self.solution = self.imports.authors_module("solution", solution)
        self.cases_source = cases
        self.figures: dict[str, str] = {}  # the source of each `figure.py`, by the figure's name
        self.figure_imports: dict[str, str] = {}  # solutions by id, or "" where one is withheld
        self.hooks = self.imports.authors_module("cases", cases)
        self.examples = self.cases_in(self.hooks, "EXAMPLES")
        self.cases = self.examples + self.cases_in(self.hooks, "TESTS")
        # With private tests: those whose inputs no learner has seen, and the public cases' twins.
        self.unseen: list[Case] = []
        self.twins: dict[Case, Case] = {}
        self.idle: list[Case] = []  # as in marks.py
        self.mistakes: list[Mistake] = getattr(self.hooks, "MISTAKES", [])
        self._signatures = {
            name: inspect.signature(value)
            for name, value in vars(self.solution).items()
            if getattr(value, "__module__", None) == "solution" and callable(value)
        }
        self._expected: dict[Case, Any] = {}

    def cases_in(self, module: ModuleType, name: str) -> list[Case]:
        listed = getattr(module, name, [])
        if not isinstance(listed, list | tuple) or not all(
            isinstance(case, Case) and isinstance(case.name, str) and isinstance(case.args, dict)
            for case in listed
        ):
            raise TypeError(f"`{name}` must be a list of Case(name, {{argument: value}})")
        return list(map(self._prepare, listed))

    def _prepare(self, case: Case) -> Case:
        convert = as_lists if case.lists else as_arrays
        function = case.function or self.config["function"]
        unset = [option for option in SHARED_OPTIONS if getattr(case, option) is None]
        if function != self.config.get("function") and "returns" in unset:
            unset.remove("returns")  # those names belong to the exercise's main function
        options: dict[str, Any] = {option: self.config.get(option) for option in unset}
        try:
            args = convert(case.args)
        except ValueError as error:
            raise ValueError(
                f"the `args` of {case.name!r} have rows of different lengths"
            ) from error
        return replace(case, name=translated(case.name), args=args, function=function, **options)

    def learner(self, imports: Imports | None = None, /, **names: Any) -> Learner:
        """A fresh namespace for a learner's code, in which it can import earlier exercises."""
        learner = Learner(imports or self.imports, **copy_of(self.given) | names)
        learner.modules.update(self.stand_ins)
        return learner

    def loaded(self, source: str) -> Learner:
        """One that has run this code, whether or not that raised."""
        learner = self.learner()
        learner.load(compile_source(source))
        return learner

    def signature(self, name: str) -> inspect.Signature:
        return self._signatures[name]

    def required_names(self) -> list[str]:
        """What the learner has to define."""
        called = [case.function for case in self.cases if isinstance(case.function, str)]
        return list(dict.fromkeys([*self.config.get("defines", []), *called]))

    def call(self, module: ModuleType, case: Case, args: dict[str, Any]) -> Any:
        """Required arguments go by position, so that learners may name them as they like."""
        if callable(case.function):
            return case.function(module, **args)
        assert case.function
        parameters = self.signature(case.function).parameters.values()
        required = [p.name for p in parameters if p.default is p.empty and p.kind != p.KEYWORD_ONLY]
        optional = {name: value for name, value in args.items() if name not in required}
        return getattr(module, case.function)(*(args[name] for name in required), **optional)

    def solve(self, case: Case) -> Any:
        with np.errstate(all="ignore"), registered(self.solution):
            return self.call(self.solution, case, copy_of(case.args))

    def expected(self, case: Case) -> Any:
        if case not in self.cases:
            return self.solve(case)
        if case not in self._expected:
            self._expected[case] = self.solve(case)
        return self._expected[case]

    def parts(self, case: Case) -> tuple[Any, list[tuple[Any, Any, str]]] | None:
        """The very objects in `case.args` that are the input, the weights and the biases."""
        if hasattr(self.hooks, "network"):
            parts: tuple[Any, list[tuple[Any, Any, str]]] | None = self.hooks.network(case)
            return parts
        declared = self.config.get("network")
        if not declared or case.function != self.config.get("function"):
            return None
        layers = [
            (case.args[layer["weights"]], case.args.get(layer.get("bias")), layer["activation"])
            for layer in declared["layers"]
        ]
        return case.args[declared["input"]], layers

    def network(self, case: Case) -> Network | None:
        parts = self.parts(case)
        if parts is None:
            return None
        names = {id(value): name for name, value in case.args.items()}
        network = Network(np.empty(0), [], self.convention, names.get(id(parts[0]), "X"))
        network.X = network.orient(parts[0])
        for number, (W, b, activation) in enumerate(parts[1], start=1):
            if W is not None:
                single_unit = np.ndim(W) == 1
                weights = np.array(W, dtype=float)[:, None] if single_unit else network.orient(W)
            network.layers.append(
                Layer(
                    None if W is None else weights,
                    None if b is None else np.array(b, dtype=float).ravel(),
                    activation,
                    names.get(id(W), f"W{number}"),
                    names.get(id(b), f"b{number}"),
                )
            )
        return network

    def returned_stages(self, network: Network) -> list[int]:
        """The stage that each returned array is."""
        symbols = self.config.get("network", {}).get("returns")
        return [network.index_of(s) for s in symbols] if symbols else [len(network.stages) - 1]

    def returned_names(self, case: Case) -> list[str]:
        """As the lesson writes them: a single neuron's are plain `z` and `a`."""
        if case.returns:
            return list(case.returns)
        declared = self.config.get("network", {})
        symbols = declared.get("returns", []) if self.parts(case) else []
        single = symbols and np.ndim(case.args[declared["input"]]) == 1
        return [symbol[0].lower() if single else symbol for symbol in symbols]

    def with_values(self, case: Case, X: Array, layers: list[Layer] | None = None) -> Case:
        """The same call with other numbers, given in rows and laid out as the case's own are."""
        parts = self.parts(case)
        assert parts is not None
        columns = self.convention == "columns"
        new: dict[int, Any] = {id(parts[0]): _input_like(parts[0], X.T if columns else X)}
        for (W, b, _), layer in zip(parts[1], layers or [], strict=False):
            if layer.W is not None:
                new[id(W)] = layer.W[:, 0] if np.ndim(W) == 1 else layer.W.T if columns else layer.W
            if layer.b is not None:
                shape = [(), (-1,), (-1, 1) if columns else (1, -1)][np.ndim(b)]
                new[id(b)] = layer.b.reshape(shape) if shape else float(layer.b[0])
        args = map_leaves(case.args, lambda leaf: new.get(id(leaf), leaf))
        return replace(case, args=as_arrays(copy_of(args)), lists=False)


def _input_like(old: Any, grid: Array) -> Array:
    if grid.size == np.size(old) and grid.shape[-1] == np.shape(old)[-1]:
        return grid.reshape(np.shape(old))
    if np.ndim(old) == 1:
        return grid.ravel()
    batch = 2 if len(grid) % 2 == 0 else 1
    return grid if np.ndim(old) == 2 else grid.reshape(batch, -1, grid.shape[1])


def folder_of(config: dict[str, Any]) -> Path:
    """Test cells run among their files, as a notebook does."""
    data = Path(config.get("data_dir", "data"))
    return data if config.get("kind") == "cells" else data.parent


@contextmanager
def working_folder(program: dict[str, Any] | None) -> Iterator[None]:
    """Where `data/…` is the exercise's own."""
    folder = folder_of(program["config"] if program else {})
    folder.mkdir(parents=True, exist_ok=True)
    with chdir(folder):
        yield


def _idle_cases(task: Task, program: dict[str, Any]) -> list[Case]:
    """The build names them in the source language, in which a translated task is loaded again."""
    names, source = task.config.get("idle", ()), task
    if names and (program.get("words") or spoken() is not ENGLISH):
        with speaking(ENGLISH):
            source = compile_task(program | {"words": None})
    return [case for case, own in zip(task.cases, source.cases, strict=True) if own.name in names]


def compile_task(program: dict[str, Any]) -> Task:
    """Few exercises have a withheld solution or private tests, so their modules load on demand."""
    config = program["config"]
    imports = Imports(
        config["id"], program.get("course", []), program.get("imports"), program.get("answers")
    )
    if config.get("kind") == "cells":
        return import_module("forward_lab.tutor.grading.cell_marks").CellTask(program, imports)
    with working_folder(program), speaking(words=program.get("words")):
        if "recorded" in program:
            withheld = import_module("forward_lab.tutor.grading.withheld")
            task: Task = withheld.WithheldTask(
                config, program["recorded"], program["cases"], imports
            )
        else:
            task = Task(config, program["solution"], program["cases"], imports)
        task.figures = program.get("figures", {})
        task.figure_imports = program.get("figure_imports", {})
        if "private" in program:
            private = import_module("forward_lab.tutor.grading.private")
            private.add_private_cases(task, **program["private"])
    task.idle = _idle_cases(task, program)
    return task


@lru_cache(maxsize=32)
def _cached(program: str, _language: str) -> Task:
    """A task holds text, as do the caches that are keyed by it."""
    return compile_task(json.loads(program))


def task_of(
    program: dict[str, Any],
    answers: dict[str, str] | None = None,
    solutions: dict[str, str] | None = None,
) -> Task:
    """`program` is an exercise as plain data. The rest is earlier exercises' code, by id."""
    course, own = program.get("course", []), program["config"]["id"]
    earlier = course[: course.index(own)] if own in course else []
    code = {"imports": program.get("imports", {}) | (solutions or {}), "answers": answers or {}}
    usable = {key: {id: each[id] for id in earlier if id in each} for key, each in code.items()}
    return _cached(json.dumps(program | usable), spoken().tag)
