"""The data as rows of numbers, and those rows made ready for one network."""

import json
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from backward import one_hot
from forward_lab.figures.pass_view import significant
from forward_lab.playground import shapes, table
from forward_lab.playground.descent import Layers, rescaled, with_features
from forward_lab.playground.edited import laid_out, raw_width, sizes_of
from forward_lab.playground.editing import Draft
from forward_lab.playground.state import MAX_PAINTED, Data, State, unpacked
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say, say_count, wording

PIXELS = 28 * 28
GOLDEN = (5**0.5 - 1) / 2  # its multiples' fractions spread evenly, and have no period
PAINTS = [wording("orange"), wording("blue"), wording("green"), wording("purple")]


@dataclass(frozen=True, eq=False)
class Examples:
    X: Array  # raw values
    targets: Array  # class numbers, or one row of values for each example
    classes: list[str] | None = None
    names: list[str] | None = None  # of a table's columns, and last of its target
    held_out: Any = None

    @property
    def outputs(self) -> int:
        if self.classes is None:
            return self.targets.shape[1]
        return 1 if len(self.classes) == 2 else len(self.classes)

    @property
    def activation(self) -> str:
        return "linear" if self.classes is None else "sigmoid" if self.outputs == 1 else "softmax"

    def fit(self, sizes: list[int], features: list[str] | None) -> bool:
        inputs = self.X.shape[1] == (2 if features else sizes[0])
        return inputs and sizes[-1] in (self.outputs, len(self.classes or ()))


def _numbers(given: Any, name: str) -> Array:
    wanted = say(
        "`{name}` must be rows of finite numbers, all of one length, such as [[0], [1]].", name=name
    )
    try:
        array = np.array(given, dtype=float)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(wanted) from error
    if array.ndim != 2 or not array.size or not np.isfinite(array).all():
        raise ValueError(wanted)
    return array


def _given(content: bytes) -> Examples:
    given = json.loads(content)
    X, Y = _numbers(given["rows"], "rows"), _numbers(given["targets"], "targets")
    if len(X) != len(Y):
        raise ValueError(
            say_count(
                len(X),
                "There is {count:,} row, but {targets:,} rows of targets.",
                "There are {count:,} rows, but {targets:,} rows of targets.",
                targets=len(Y),
            )
        )
    return Examples(X, Y)


def _painted(points: Any) -> Examples:
    rows = _numbers(points[:MAX_PAINTED], "points") if points else np.zeros((0, 3))
    if rows.shape[1] != 3 or not np.isin(rows[:, 2], range(len(PAINTS))).all():
        raise ValueError(say("Each of `points` must be x1, x2 and a class from 0 to 3."))
    return Examples(rows[:, :2], rows[:, 2], PAINTS[: int(rows[:, 2].max(initial=1)) + 1])


@lru_cache(maxsize=2)
def _examples(text: str) -> Examples:
    data = Data(**json.loads(text))
    if data.source == "painted":
        found = _painted(data.points)
    elif data.source in shapes.SHAPES:
        X, targets = shapes.drawn(data.source, data.count, data.noise, data.seed)
        classify = shapes.SHAPES[data.source].classify
        found = Examples(X, targets, PAINTS[:2]) if classify else Examples(X, targets[:, None])
    elif not data.table:
        raise ValueError(say("The data's file is missing. Open it again."))
    elif data.source == "given":
        found = _given(unpacked(data.table))
    elif data.source == "digits":
        rows = np.frombuffer(unpacked(data.table), np.uint8).reshape(-1, PIXELS + 1)
        found = Examples(rows[:, :-1] / 255, rows[:, -1].astype(float), list("0123456789"))
    else:
        found = Examples(*table.chosen(data.table))
    # Evenly along the rows, so that painting one more point moves none of the others.
    held_out = np.diff(np.floor(np.arange(len(found.X) + 1) * data.test + 1e-9)) > 0
    if data.source != "painted":
        np.random.default_rng(data.seed).shuffle(held_out)
    return replace(found, held_out=held_out)


def examples_of(data: Data) -> Examples | None:
    return None if data.source == "none" else _examples(json.dumps(vars(data)))


def sampled(count: int, most: int) -> Any:
    """An index for one row of each stretch. Every nth would miss classes that take turns."""
    every = -(-count // most)
    if every <= 1:
        return slice(None)
    starts = np.arange(0, count, every)
    within = np.arange(len(starts)) * GOLDEN % 1 * np.minimum(every, count - starts)
    return starts + within.astype(int)


class Rows(NamedTuple):
    X: Array
    Y: Array

    def sample(self, most: int) -> "Rows":
        taken = sampled(len(self.X), most)
        return Rows(self.X[taken], self.Y[taken])


def _centre_and_spread(values: Array) -> tuple[Array, Array]:
    varies = values.min(axis=0) < values.max(axis=0)
    return values.mean(axis=0), np.where(varies, values.std(axis=0), 1)


@dataclass(frozen=True, eq=False)
class Problem:
    """What training sees. A table is standardised, by its training rows alone."""

    examples: Examples
    features: tuple[str, ...]
    outputs: int
    activation: str

    @property
    def threshold(self) -> float:
        """Where one output changes class. The two classes are -1 and 1 for tanh, or 0 and 1."""
        return 0.0 if self.activation == "tanh" else 0.5

    @cached_property
    def scale(self) -> list[Array] | None:
        """As `rescaled` takes it. Only a linear output can take a change of scale."""
        examples, kept = self.examples, ~self.examples.held_out
        if not examples.names:
            return None
        plus, times = np.zeros(1), np.ones(1)
        if examples.classes is None and self.activation == "linear":
            plus, times = _centre_and_spread(examples.targets[kept])
        return [*_centre_and_spread(examples.X[kept]), times, plus]

    @cached_property
    def typical_row(self) -> list[float]:
        """The means, since a row of the table must not leave in a link or an embed."""
        assert self.scale
        means, spreads = self.scale[:2]
        more = np.log10(np.maximum(abs(means) / spreads, 1)).astype(int)  # for years, or latitudes
        return [significant(mean, max(2 + n, 4)) for mean, n in zip(means, more, strict=True)]

    @cached_property
    def typical_box(self) -> list[list[float]] | None:
        """Two spreads about each mean, as the least and the most are values from rows."""
        assert self.scale
        around = zip(self.typical_row, self.scale[1].tolist(), strict=True)
        box = [[mean - 2 * spread, mean + 2 * spread] for mean, spread in around]
        return box if len(box) <= 2 else None

    @cached_property
    def _rows(self) -> tuple[Rows, Rows]:
        examples = self.examples
        X, Y = with_features(examples.X, list(self.features)), examples.targets
        if examples.classes and self.outputs > 1:
            Y = one_hot(Y, self.outputs)
        elif examples.classes:
            Y = np.where(Y, 1.0, 2 * self.threshold - 1)[:, None]
        if self.scale:
            less, over, times, plus = self.scale
            X, Y = (X - less) / over, (Y - plus) / times
        held_out = examples.held_out
        return Rows(X[~held_out], Y[~held_out]), Rows(X[held_out], Y[held_out])

    @property
    def train(self) -> Rows:
        return self._rows[0]

    @property
    def test(self) -> Rows:
        return self._rows[1]

    def standardised(self, network: Network) -> Network:
        """The same function, for standardised rows."""
        if not self.scale:
            return network
        less, over, times, plus = self.scale
        inverse = -less / over, 1 / over, 1 / times, -plus / times
        layers = rescaled(laid_out(network), inverse, network.convention)
        return Draft.of(layers, network.convention).network()

    def raw(self, layers: Layers, convention: str) -> Network:
        """Undoes `standardised`."""
        return Draft.of(rescaled(layers, self.scale, convention), convention).network()


_problem = lru_cache(maxsize=1)(Problem)


def problem_of(state: State, network: Network) -> Problem | None:
    examples, sizes = examples_of(state.data), sizes_of(network)
    if not examples:
        return None
    if not examples.fit(sizes, state.features):
        inputs, given = raw_width(network, state.features), examples.X.shape[1]
        if inputs != given:
            raise ValueError(
                say_count(
                    inputs,
                    "The network takes {count} value, but each row has {given}.",
                    "The network takes {count} values, but each row has {given}.",
                    given=given,
                )
            )
        raise ValueError(
            say(
                "Each row of targets needs one value for each output: the network has {outputs}, "
                "and the targets have {targets}. Class 1 of three is written [0, 1, 0].",
                outputs=sizes[-1],
                targets=examples.outputs,
            )
        )
    features = tuple(state.features or ())
    return _problem(examples, features, sizes[-1], network.layers[-1].activation)
