"""Finds layers and activations in the solution's trace, by their values alone."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

import forward
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Layer, Network, as_grid
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.trace import Trace, same_values
from forward_lab.tutor.values import is_number_list, numeric

MAX_CHAINS = 3
WEIGHTS = re.compile(r"\bw|weight", re.IGNORECASE)


def _named(value: Any, name: str = "") -> Iterator[tuple[str, Array]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _named(item, str(key))
    elif isinstance(value, tuple | list) and not is_number_list(value):
        for item in value:
            yield from _named(item)
    elif (array := numeric(value)) is not None:
        yield name, array


class _Finder:
    def __init__(self, solution: Trace) -> None:
        self.solution = solution
        self.given = list(_named(solution.case.args))
        self.products = [found for event in solution.events if (found := self._product(event))]

    def name_of(self, value: Array | None) -> str | None:
        same = (name for name, array in self.given if np.array_equal(array, value))  # type: ignore[arg-type]
        return next(same, None)

    def _product(self, event: Event) -> tuple[Event, Event, Event, bool] | None:
        """The product, its input, its weights, and whether the weights are on the left."""
        node = event.site.node
        if not (
            isinstance(getattr(node, "op", 0), ast.MatMult)
            or event.site.callee in ("dot", "matmul")
        ):
            return None
        sides = [(e, e.value.ndim) for e in event.operands if e.value is not None and e.value.ndim]
        if len(sides) != 2:
            return None
        for (weights, axes), (given, _) in (sides, sides[::-1]):
            name = self.name_of(weights.value)
            if name is not None and WEIGHTS.search(name or weights.site.text) and axes < 3:
                return event, given, weights, weights is sides[0][0] and axes == 2
        return None

    def _made(self, value: Array, after: Event) -> Iterator[Event]:
        for event in self.solution.events[after.index + 1 :]:
            computed = not event.site.is_read and not isinstance(event.site.node, ast.Constant)
            if computed and same_values(event.value, value):
                yield event

    def activation(self, sums: Array, event: Event) -> tuple[str, Array, Event] | None:
        for name in ("softmax", "sigmoid", "tanh", "relu"):
            value = forward.ACTIVATIONS[name](sums)
            plain = same_values(value, sums) or (np.ptp(value) == 0 and name != "softmax")
            if self.solution.find(value):
                for made in self._made(value, event):
                    if name != "relu" or not plain or made.site.callee in ("max", "maximum"):
                        return name, value, made
        return None

    def layers_from(self, start: tuple[Event, Event, Event, bool]) -> Network | None:
        _, given, _, turned = start
        assert given.value is not None
        X = as_grid(given.value).T if turned and given.value.ndim > 1 else as_grid(given.value)
        name = self.name_of(given.value)
        network = Network(X, [], "columns" if turned else "rows", name or given.site.text)
        events, value = [given], X
        step: tuple[Event, Event, Event, bool] | None = start
        while step:
            self.products.remove(step)
            product, _, weights, _ = step
            assert weights.value is not None
            W = weights.value.T if turned else weights.value.reshape(len(weights.value), -1)
            if value.shape[1] != len(W):
                break
            number, value = len(network.layers) + 1, value @ W
            layer = Layer(W, None, "linear", self.name_of(weights.value) or f"W{number}")
            events.append(product)
            for bias_name, b in (each for each in self.given if each[1].size == W.shape[1]):
                added = (e for e in self._made(value + b.ravel(), product) if e.operands)
                if sums := next(
                    (e for e in added if any(same_values(o.value, b) for o in e.operands)), None
                ):
                    layer = layer._replace(b=b.ravel(), bias_name=bias_name or f"b{number}")
                    value = value + b.ravel()
                    events.append(sums)
                    break
            if found := self.activation(value, events[-1]):
                layer, value = layer._replace(activation=found[0]), found[1]
                events.append(found[2])
            network.layers.append(layer)
            later = (each for each in self.products if each[0].index > events[-1].index)
            step = next(
                (p for p in later if p[3] == turned and same_values(p[1].value, value)), None
            )
        return network if len(events) > 2 else None

    def lone_activations(self) -> Iterator[Network]:
        seen = set()
        for event in self.solution.events:
            site, value = event.site, event.value
            if value is None or not value.ndim or site in seen or id(value) in seen:
                continue
            if (site.whole_line and not site.returned) or site.is_parameter:
                seen |= {site, id(value)}
                for convention, X in (("rows", as_grid(value)), ("columns", as_grid(value).T)):
                    if found := self.activation(X, event):
                        name = self.name_of(value)
                        layers = [Layer(None, None, found[0])]
                        yield Network(X, layers, convention, name or site.target or site.text)
                        break


@lru_cache(maxsize=64)
def chains_in(solution: Trace) -> list[Network]:
    """Each is a run of products, biases and activations that follow one another."""
    finder = _Finder(solution)
    chains: list[Network] = []
    while finder.products and len(chains) < MAX_CHAINS:
        if chain := finder.layers_from(finder.products[0]):
            chains.append(chain)
    if not chains and re.search(r"exp|tanh|maximum", solution.source):
        chains = list(finder.lone_activations())[:MAX_CHAINS]
    return chains
