"""Puts layers in a row, so that each takes what the one before gives and their names agree."""

from forward_lab.playground.weights.layer import Layer
from forward_lab.playground.weights.names import precedes, words_mislead
from forward_lab.playground.weights.questions import Answers, Question, choose
from forward_lab.playground.weights.results import Convention
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError

# Orders grow as a factorial, so the search gives up after looking at this many layers.
MAX_LOOKS = 500_000


class Chain:
    """Sets of layers are held as bits of an integer."""

    def __init__(self, layers: tuple[Layer, ...], convention: Convention, trust_words: bool):
        self.layers, self.convention = layers, convention
        self._inputs = [layer.inputs(convention) for layer in layers]
        self._units = [layer.units(convention) for layer in layers]
        names = [layer.weights.name for layer in layers]
        trust_words = trust_words and not words_mislead(names)
        self._earlier = [
            sum(1 << at for at, other in enumerate(names) if precedes(other, name, trust_words))
            for name in names
        ]
        self._looks = 0
        self._known: dict[tuple[int, int | None], bool] = {}

    def _fitting(self, placed: int, width: int | None) -> list[int]:
        self._looks += len(self.layers)
        if self._looks > MAX_LOOKS:
            raise WeightsError(
                say(
                    "The layers' names do not give their order, and there are too many orders to "
                    "try. Number them, as in W1, b1, W2, b2."
                )
            )
        return [
            at
            for at, earlier in enumerate(self._earlier)
            if width in (None, self._inputs[at]) and not placed >> at & 1 and not earlier & ~placed
        ]

    def can_finish(self, placed: int = 0, width: int | None = None) -> bool:
        if placed.bit_count() == len(self.layers):
            return True
        if (placed, width) not in self._known:
            self._known[placed, width] = False
            for at in self._fitting(placed, width):
                if self.can_finish(placed | 1 << at, self._units[at]):
                    self._known[placed, width] = True
                    break
        return self._known[placed, width]

    def ordered(self, answers: Answers) -> list[Layer]:
        """Asks for one layer at a time, and only where more than one could come next."""
        row: list[Layer] = []
        placed, width, asked = 0, None, 0
        for _ in self.layers:
            fitting = self._fitting(placed, width)
            possible = [at for at in fitting if self.can_finish(placed | 1 << at, self._units[at])]
            asked += len(possible) > 1
            which = (
                say("Which layer comes after {name}?", name=row[-1].weights)
                if row
                else say("Which layer comes first?")
            )
            question = Question(
                f"order {asked}" if asked > 1 else "order",
                say("The names and shapes allow more than one order.") + " " + which,
                [(str(at), self.layers[at].label(self.convention)) for at in possible],
            )
            chosen = possible[choose(question, answers)]
            row.append(self.layers[chosen])
            placed, width = placed | 1 << chosen, self._units[chosen]
        return row
