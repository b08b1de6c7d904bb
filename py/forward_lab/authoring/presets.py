"""The playground's ready-made states, each of which shows one thing, and the view it opens on."""

from itertools import pairwise
from typing import Any

import numpy as np

from forward_lab.authoring.exercise import Exercise
from forward_lab.playground import actions, export
from forward_lab.playground.editing import Draft
from forward_lab.playground.recipe import recipe_of
from forward_lab.playground.state import STOCK, Json
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.words import say, translated, wording


def _shown(state: Json, **edit: str) -> Any:
    return actions.perform({"action": "show", "state": state, "edit": edit, "seconds": 60})


def _preset(group: str, name: str, about: str, state: Json) -> Json:
    """Saved networks and links hold the `id`, which is the same in every language."""
    return {
        "id": name,
        "group": group,
        "name": translated(name),
        "about": say(about),
        "state": state,
    }


def _trains(name: str, about: str, sizes: list[int], hidden: str, data: Json, **how: Any) -> Json:
    """The weights and the output's activation follow from the seed and the data."""
    layers = [(np.zeros((n, m)), np.zeros(m), hidden) for n, m in pairwise(sizes)]
    training = {"init": "he" if hidden == "relu" else "xavier"} | how
    start = {"network": recipe_of(Draft(layers, "rows").network()), "seeded": True}
    state = _shown(start | {"data": data, "training": training}, kind="data")["state"]
    return _preset("training", name, about, state)


def _made(
    name: str, about: str, X: Any, layers: Any, convention: str = "rows", **data: Any
) -> Json:
    network = Draft(Draft.of(layers, "rows").layers, convention).network()
    state = _shown({"network": recipe_of(network), "inputs": X, "data": data})["state"]
    return _preset("hand", name, about, state)


def _of_exercise(exercise: Exercise) -> Json | None:
    task = task_of(exercise.program())
    network = task.network(task.cases[0]) if task.cases else None
    if not network or any(layer.W is None or layer.b is None for layer in network.layers):
        return None
    if export.parameter_count(network) > export.SMALL:
        return None
    made = _made(
        exercise.id,
        "Move an input, or click a weight to change it.",
        network.X[:1].tolist(),
        [layer[:3] for layer in network.layers],
        network.convention,
    )
    return made | {"name": say("The example in “{title}”", title=exercise.config["title"])}


def presets(exercises: list[Exercise]) -> list[Json]:
    circle = {"source": "circle"}
    return [
        _trains(
            "Solving the spiral",
            "Press Train. Each unit of the first layer draws one line, and the second layer bends "
            "those into a spiral.",
            [2, 8, 8, 1],
            "tanh",
            {"source": "spiral"},
            optimiser="adam",
            rate=0.01,
        ),
        _trains(
            "A small network",
            "Four units, then two, are enough to close a ring round the blue points.",
            [2, 4, 2, 1],
            "tanh",
            circle,
        ),
        _trains(
            "Too few units",
            "Two units draw two lines, and two lines cannot enclose anything. Add a third.",
            [2, 2, 1],
            "tanh",
            circle,
        ),
        _trains(
            wording("Overfitting"),
            "With few points and much noise, the network learns the noise: the training loss "
            "falls while the test loss climbs. Try an L2 of 0.01, under More settings.",
            [2, 8, 8, 1],
            "relu",
            circle | {"count": 200, "noise": 0.5, "test": 0.7},
            optimiser="adam",
            rate=0.01,
        ),
        _trains(
            "A rate too high",
            "Each step jumps across the valley and lands higher up, until the loss blows up. "
            "Undo, and try a rate of 0.1.",
            [2, 4, 1],
            "tanh",
            {"source": "plane"},
            rate=1,
            batch=250,
            slow=True,
        ),
        _trains(
            "Zeros as the start",
            "With every weight at 0, no gradient gets past the output, and no unit can come to "
            "differ from the next. Choose another start under More settings.",
            [2, 4, 2, 1],
            "tanh",
            circle,
            init="zeros",
        ),
        _trains(
            "Sigmoids too deep",
            "Each sigmoid passes back a quarter of the gradient at most, so almost none reaches "
            "the first layer. Remove all but one hidden layer, and it learns.",
            [2, 4, 4, 4, 4, 4, 4, 1],
            "sigmoid",
            circle,
        ),
        _trains(
            "Fitting a curve",
            "Each ReLU adds one straight piece, and the output is their sum.",
            [1, 10, 1],
            "relu",
            {"source": "wave", "count": 200, "noise": 0.05},
            optimiser="adam",
            rate=0.01,
        ),
        _made(
            "XOR",
            "Two ReLUs give what no single line can. Switch the activations off to see it fail.",
            [[1, 0]],
            [([[1, 1], [1, 1]], [0, -1], "relu"), ([[1], [-2]], [0], "linear")],
            source="painted",
            points=[[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]],
            test=0,
        ),
        _made(
            "One input: a bump from three ReLUs",
            "One ReLU starts the climb, one turns it round, and one ends the fall.",
            [[0.5]],
            [([[1, 1, 1]], [1, 0, -1], "relu"), ([[1], [-2], [1]], [0], "linear")],
        ),
        *filter(None, map(_of_exercise, exercises)),
    ]


def playground_data(exercises: list[Exercise]) -> Json:
    choices = presets(exercises)
    view = _shown(choices[0]["state"])["view"]
    return {"sources": STOCK._asdict(), "presets": choices, "view": view}
