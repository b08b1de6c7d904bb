"""One slip at a time in each exercise's own solution, beyond the mistakes that its lesson lists."""

import pytest

from course import COURSE, figure, run, two_layer

SIGMOID = "return np.where(z >= 0, 1, small) / (1 + small)"


@pytest.mark.parametrize(
    ("exercise", "old", "new", "id"),
    [
        ("neuron", "max(z, 0.0)", "1.0 if z > 0 else 0.0", "hard-coded-number"),
        ("neuron", "float(np.dot(w, x) + b)", "w * x + b", "wrong-formula"),
        ("neuron", "max(z, 0.0)", "np.max(z, 0)", "relu-np-max"),
        ("neuron", "np.dot(w, x)", "sum(x[i] * w[i] for i in x)", "value-as-index"),
        ("neuron", "np.dot(w, x)", "sum(w) * sum(x)", "sums-multiplied"),
        (
            "activations",
            "np.maximum(z, 0)",
            "np.vectorize(lambda v: max(v, 0))(z)",
            "precision-loss",
        ),
        ("activations", SIGMOID, "return 1 / (1 + 2.718 ** (-z))", "precision-loss"),
        ("activations", SIGMOID, "return 1 / (1 + -np.exp(z))", "division-by-zero"),
        ("activations", SIGMOID, "return 1 / (1 + e ** (-z))", "undefined-name"),
        (
            "activations",
            "np.tanh(z)",
            "np.exp(z) - np.exp(-z) / np.exp(z) + np.exp(-z)",
            "wrong-formula",
        ),
        (
            "activations",
            "np.max(z, axis=axis, keepdims=True)",
            "np.maximum(z, 0)",
            "wrong-formula",
        ),
        (
            "activations",
            "np.sum(powers, axis=axis, keepdims=True)",
            "powers.sum(axis, True)",
            "not-a-dtype",
        ),
        ("deep-forward", "ACTIVATIONS[name]", "ACTIVATIONS[activations[layer]]", "off-by-one"),
        ("deep-forward", "ACTIVATIONS[name]", "ACTIVATIONS[activations[0]]", "wrong-activation"),
        ("deep-forward", "ACTIVATIONS[name]", "name", "not-callable"),
        ("deep-forward", 'f"W{layer}"', '"W{layer}"', "missing-f-prefix"),
        ("deep-forward", 'f"W{layer}"', '"W" + layer', "text-plus-number"),
        (
            "deep-forward",
            "enumerate(activations, start=1)",
            "zip(range(1, len(parameters) / 2 + 1), activations)",
            "float-as-count",
        ),
        ("init", "rng.standard_normal", "np.random.randn", "loop-over-number"),
        ("init", "range(1, len(model_shape))", "range(1, len(model_shape) - 1)", "layer-missing"),
        ("mlp-class", "return np.maximum(Z, 0)", "np.maximum(Z, 0)", "result-discarded"),
        ("mlp-class", 'parameters["W1"]', 'parameters["W"]', "missing-key"),
        ("mlp-class", "def __init__(self):", "def _init_(self):", "misspelt-name"),
        ("mlp-class", "self.layers.append(layer)", "self.layers = [layer]", "total-overwritten"),
        (
            "mlp-class",
            "self.activation = activation",
            'self.activation = "relu"',
            "argument-unused",
        ),
        ("mlp-class", "self.W @ A_prev", "W @ A_prev", "missing-self"),
        ("mlp-class", "layer.forward(A)", "layer(A)", "not-callable"),
    ],
)
def test_a_slip_is_named_on_its_own_line(exercise, old, new, id):
    solution = COURSE[exercise].solution
    line = solution[: solution.index(old)].count("\n") + 1
    found = run(solution.replace(old, new, 1), exercise, time_limit=30)["diagnosis"]
    assert (found["id"], found["line"]) == (id, line), found["message"]


def test_a_flattening_that_is_never_undone_is_shown_where_the_result_is_returned():
    """Either line could be the one that was meant, so neither is blamed."""
    code = COURSE["transformer-ffn"].solution.replace("X @ W1", "X.reshape(-1, X.shape[-1]) @ W1")
    found = run(code, "transformer-ffn", time_limit=30)["diagnosis"]
    assert (found["id"], found["line"], found["proved"]) == ("dropped-dimension", 6, False)


def test_a_helper_that_returns_nothing_is_named_and_its_value_is_not_drawn_as_the_result():
    code = COURSE["binary-classifier"].solution.replace("return A1, A2", "return A1, squash(Z2)")
    code += "def squash(z):\n    1 / (1 + np.exp(-z))\n"
    assert run(code, "binary-classifier")["diagnosis"]["id"] == "no-return"
    view = figure("walk", "binary-classifier", code)
    assert (view["yours"][1]["values"], bool(view["problem"])) == (None, True)


@pytest.mark.parametrize("exercise", ["neuron", "two-layer", "deep-forward", "mlp-class"])
def test_the_call_that_a_failure_shows_can_be_run(exercise):
    call = run(COURSE[exercise].starter, exercise)["tests"][0]["call"]
    assert run(f"{COURSE[exercise].solution}\n{call}", exercise)["passed"]


@pytest.mark.parametrize(
    ("exercise", "code", "untrue"),
    [
        ("neuron", "def neuron(w, x, b):\n z = np.dot(w, x) - b\n return z, max(z, 0.0)", "order"),
        ("neuron", "def neuron(x, w, b):\n a = z = np.dot(w, x) + b\n if z > 0: pass\n else: a = 0.0\n return z, 3 * a + 7", "finished"),
        ("two-layer", two_layer("floor = 0.0  # fill value", "return np.tanh(np.maximum(X @ W1 + b1, floor) @ W2 - b2)"), "to do"),
        ("two-layer", two_layer("Z = X @ W1 + b1", "return (Z * Z) @ W2 + b2"), "slope"),
        ("two-layer", two_layer("Z = X @ W1 + b1", "relu_on = Z > 0", "return (Z * relu_on.copy()) @ W2 - b2"), "wrong result"),
        ("binary-classifier", COURSE["binary-classifier"].solution.replace("X @", "X[:256] @").replace("(1 + ", "(1 - "), "every test"),
        ("init", COURSE["init"].solution.replace("def ", "GAINS = {'he': 2, 'xavier': 1}\nGAINS.pop('xavier')\ndef ", 1).replace("    parameters = {}", "    GAINS[initialization_method]\n    parameters = {}"), "loop"),
    ],
)  # fmt: skip
def test_what_is_not_proved_is_not_said(exercise, code, untrue):
    found = run(f"import numpy as np\n{code}", exercise, time_limit=30)["diagnosis"]
    assert untrue not in found["message"]


def test_two_lines_that_can_each_be_mended_are_named_and_neither_is_blamed():
    code = "def mse(P, Y):\n    mean = np.mean((P - Y) ** 2)\n    return mean / P.size\n"
    solution = COURSE["loss"].solution
    name = next(each for each in ("mean_squared_error", "mse") if f"def {each}(" in solution)
    found = run(solution + code.replace("mse", name), "loss")["diagnosis"]
    assert (found["proved"], found["fix"]) == (False, None)
    assert "would mend your code, and so would one of line" in found["title"]
