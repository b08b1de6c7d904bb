import numpy as np

from forward_lab.tutor import Case, Mistake, Numbers, live_layers, transposed, wide_layers
from forward_lab.tutor.words import say

numbers = Numbers(seed=9)
SLOTS = ("A_prev", "W", "b", "Z")


def dense_layer(module, W, b, activation):
    layer = module.DenseLayer(W.shape[1], W.shape[0], activation)
    layer.W, layer.b = W, b
    return layer


def model_of(module, layers):
    model = module.MLP()
    for layer in layers:
        model.add_layer(dense_layer(module, *layer))
    return model


# Drivers: each is run on the learner's module, and on the solution for the expected value.
# Its docstring is the call that the learner is shown.


def mlp_forward(module, X, layers):
    """
    model = MLP()
    for W, b, activation in layers:
        layer = DenseLayer(W.shape[1], W.shape[0], activation)
        layer.W, layer.b = W, b
        model.add_layer(layer)
    model.forward(X)
    """
    return model_of(module, layers).forward(X)


def caches(module, X, layers):
    """
    model = MLP()
    for W, b, activation in layers:
        layer = DenseLayer(W.shape[1], W.shape[0], activation)
        layer.W, layer.b = W, b
        model.add_layer(layer)
    model.forward(X)
    [layer.cache for layer in model.layers]
    """
    model = model_of(module, layers)
    model.forward(X)
    return [getattr(layer, "cache", None) for layer in model.layers]


def cache_after_two_calls(module, X, W, b):
    """
    layer = DenseLayer(3, 2)
    layer.W, layer.b = W, b
    layer.forward(X + 1)
    layer.forward(X)
    layer.cache
    """
    layer = dense_layer(module, W, b, "relu")
    layer.forward(X + 1)
    layer.forward(X)
    return getattr(layer, "cache", None)


def used_again(module, X, layers):
    """
    model = MLP()
    for W, b, activation in layers:
        layer = DenseLayer(W.shape[1], W.shape[0], activation)
        layer.W, layer.b = W, b
        model.add_layer(layer)
    model.forward(X), model.forward(-X), model.forward(X[:, :2])
    """
    model = model_of(module, layers)
    return model.forward(X), model.forward(-X), model.forward(X[:, :2])


def changed_after_a_call(module, X, W, b):
    """
    model, layer = MLP(), DenseLayer(3, 3)
    model.add_layer(layer)
    model.forward(X)
    layer.W, layer.b = W, b
    once = model.forward(X)
    model.add_layer(layer)
    once, model.forward(X)
    """
    model, layer = module.MLP(), module.DenseLayer(3, 3)
    model.add_layer(layer)
    model.forward(X)
    layer.W, layer.b = W, b
    once = model.forward(X)
    model.add_layer(layer)
    return once, model.forward(X)


def default_activation(module, X, W, b):
    """
    layer = DenseLayer(3, 2)
    layer.W, layer.b = W, b
    layer.forward(X)
    """
    layer = module.DenseLayer(W.shape[1], W.shape[0])
    layer.W, layer.b = W, b
    return layer.forward(X)


def new_layer(module, n_input, n_output, **options):
    layer = module.DenseLayer(n_input, n_output, **options)
    return layer.W, layer.b


# Set here, so that its comment is translated.
new_layer.__doc__ = f"""
    layer = DenseLayer(n_input, n_output)  # {say("with the options that are set above")}
    layer.W, layer.b
"""


def two_models(module):
    """
    first, second = MLP(), MLP()
    first.add_layer(DenseLayer(2, 3))
    first.layers, second.layers
    """
    first, second, layer = module.MLP(), module.MLP(), module.DenseLayer(2, 3)
    first.add_layer(layer)
    return [each is layer for each in first.layers], len(second.layers)


def untouched_model(module, X):
    """
    model = MLP()
    model.add_layer(DenseLayer(4, 5, "relu", "he"))
    model.add_layer(DenseLayer(5, 1, "sigmoid", "xavier"))
    model.forward(X)
    """
    model = module.MLP()
    model.add_layer(module.DenseLayer(4, 5, "relu", "he"))
    model.add_layer(module.DenseLayer(5, 1, "sigmoid", "xavier"))
    return model.forward(X)


def network(case):
    return (case.args["X"], case.args["layers"]) if case.function is mlp_forward else None


def same(actual, expected):
    return np.shape(actual) == expected.shape and np.allclose(actual, expected, 1e-9, 1e-12)


def check_cache(cache, X, W, b):
    why = say(
        "After each call, `self.cache` is the tuple `(A_prev, W, b, Z)`: backpropagation needs it."
    )
    wanted = (X, W, b, W @ X + b)
    if cache is None:
        raise Mistake("cache-not-set", "Nothing is stored in `self.cache`", why)
    if not isinstance(cache, tuple) or len(cache) != len(wanted):
        what = "The value of `self.cache` is not a tuple of four"
        raise Mistake("cache-form", what, why, value=cache)
    if all(map(same, cache, wanted)):
        return
    if all(any(same(held, right) for held in cache) for right in wanted):
        raise Mistake("cache-order", "The cache is stored in another order", why, value=cache)
    if same(cache[0], X + 1):
        raise Mistake("cache-stale", "The cache of an earlier call is kept", why)
    if same(cache[3], np.maximum(wanted[3], 0)):
        why += " " + say("`Z` is the sums before the activation, so do not overwrite it.")
        what = "The activations are cached in place of `Z`"
        raise Mistake("cache-holds-activations", what, why, value=cache)
    slot = next(i for i, right in enumerate(wanted) if not same(cache[i], right))
    what = say("Something else is cached as `{name}`", name=SLOTS[slot])
    raise Mistake("cache-contents", what, why, value=cache)


def check_new_layer(result, n_input, n_output, init_method="he", activation="relu"):
    W, b = result
    if not isinstance(W, np.ndarray):
        why = "`initialize_parameters` returns a dict. Take each array out of it by its key."
        raise Mistake("weights-not-an-array", "The value of `self.W` is not an array", why, value=W)
    if np.shape(W) != (n_output, n_input) or np.shape(b) != (n_output, 1):
        what = say("The shape of `W` is {W}, and that of `b` is {b}", W=np.shape(W), b=np.shape(b))
        why = "`W` is (n_output, n_input) and `b` is (n_output, 1). List the sizes inputs first."
        raise Mistake("layer-shapes", what, why, value=W)
    if np.any(b):
        what = say("The bias `{name}` does not start at zero", name="b")
        raise Mistake("bias-not-zero", what, "Use `initialize_parameters`.", value=b)
    standard = W / np.sqrt({"he": 2, "xavier": 1}[init_method] / n_input)
    strays = max(abs(standard.mean()), abs(standard.std() - 1) * np.sqrt(2)) * np.sqrt(W.size)
    if not strays < 8 or abs(standard).max() < 2.2:  # chance does neither to a bell curve
        why = "Pass `init_method` on to `initialize_parameters`, and keep the weights it draws."
        what = say("The weights `W` are not drawn by the `{method}` method", method=init_method)
        raise Mistake("init-method-ignored", what, why)


def check_two_models(result):
    first, second = result
    if second:
        why = (
            "A list made in the class body, or as a default argument, is shared. Make it in "
            "`__init__`."
        )
        raise Mistake("layers-shared", "All models share one list of layers", why)
    if first != [True]:
        raise Mistake(
            "layer-not-added", "The layer is not kept in `self.layers`", "`add_layer` appends it."
        )


def check_probabilities(result, X):
    if np.shape(result) != (1, X.shape[1]) or not ((result > 0) & (result < 1)).all():
        why = "A sigmoid layer with one unit gives one number between 0 and 1 for each column."
        what = "The result is not one probability for each example"
        raise Mistake("not-probabilities", what, why)


def case(name, sizes, activations, m=4, draw=numbers.decimals, function=mlp_forward):
    X, layers = live_layers(draw, m, sizes, activations, "columns")
    return Case(name, {"X": X, "layers": layers}, function)


def faint(*shape):
    return numbers.floats(*shape, scale=0.3)


def wide(activations):
    X, layers = wide_layers(numbers, 4, [3, 11, 11], activations, "columns")
    name = f"Sums from tiny to huge: {activations.replace(' ', ', then ')}"
    return Case(name, {"X": X, "layers": layers}, mlp_forward)


def changed(made, change):
    W, b, activation = made.args["layers"][0]
    made.args["X"], W, b = change(made.args["X"], W, b)
    made.args["layers"][0] = (W, b, activation)
    return made


def whole(name):
    return case(name, [2, 3, 2], "relu sigmoid", draw=lambda *s: numbers.integers(*s, scale=2))


def one_layer(units=2):
    X, [(W, b, _)] = live_layers(numbers.decimals, 4, [3, units], "relu", "columns")
    return {"X": X, "W": W, "b": b}


def sized(**options):
    return {"n_input": 200, "n_output": 30, **options}


EXAMPLES = [
    Case(
        "4 → 5 → 1 on ten examples",
        {
            "X": [
                [-0.6, -0.4, 0.6, -0.6, 0.8, 0.8, -0.9, -0.2, 0.0, -1.0],
                [-0.2, 0.8, -0.8, 0.2, -0.8, 0.2, 0.8, -0.6, -1.0, -0.8],
                [0.1, -1.0, -0.8, 0.0, 0.8, -0.2, -0.2, 0.3, -0.8, 0.2],
                [-0.7, 0.2, 0.9, -0.9, 0.1, 0.2, -0.7, -0.5, 1.0, 1.0],
            ],
            "layers": [
                (
                    [
                        [-0.1, -0.3, -0.7, 0.7],
                        [-1.0, 0.0, 0.8, -0.8],
                        [0.1, 0.2, -0.9, -0.2],
                        [0.4, -0.1, 0.5, -0.7],
                        [-0.5, -0.8, 0.0, 0.8],
                    ],
                    [[0.2], [0.5], [-0.2], [0.5], [-0.8]],
                    "relu",
                ),
                ([[-0.4, 0.3, 0.5, -0.2, -0.8]], [[-0.5]], "sigmoid"),
            ],
        },
        mlp_forward,
    )
]

TESTS = [
    case("A single ReLU layer", [3, 2], "relu"),
    case("A single sigmoid layer", [3, 2], "sigmoid"),
    case("Square weights", [3, 3, 3], "sigmoid relu", m=3),
    case("Four layers, one example", [2, 4, 3, 5, 2], "relu sigmoid relu sigmoid", m=1),
    changed(
        case("Every hidden unit off", [2, 3, 2], "relu sigmoid"), lambda X, W, b: (X, W, b - 30)
    ),
    whole("Whole numbers in"),
    changed(whole("Fractions in X alone"), lambda X, W, b: (X + 0.25, W, b)),
    changed(whole("Fractions in W alone"), lambda X, W, b: (X, W + 0.25, b)),
    changed(whole("Fractions in b alone"), lambda X, W, b: (X, W, b + 0.25)),
    Case("ReLU is the default", one_layer(), default_activation),
    Case("A new layer starts by He", sized(), new_layer, check=check_new_layer),
    Case("Xavier on request", sized(init_method="xavier"), new_layer, check=check_new_layer),
    Case("The cache holds the last call", one_layer(), cache_after_two_calls, check=check_cache),
    case("Every layer keeps its own cache", [2, 3, 2], "relu sigmoid", function=caches),
    Case("Each model has its own layers", {}, two_models, check=check_two_models),
    Case(
        "Fresh weights give probabilities",
        {"X": numbers.floats(4, 10)},
        untouched_model,
        check=check_probabilities,
    ),
    Case(
        "He for a sigmoid layer too", sized(activation="sigmoid"), new_layer, check=check_new_layer
    ),
    case("As many examples as inputs", [3, 4, 2], "relu sigmoid", m=3),
    case("A large batch", [2, 3, 2], "relu sigmoid", m=67),
    case("One model, three batches", [2, 3, 2], "relu sigmoid", function=used_again),
    Case("New weights and a new layer after a call", one_layer(3), changed_after_a_call),
    *map(wide, ("relu sigmoid", "sigmoid relu")),
    case(
        "Forty layers", [4] * 41, "relu " * 40, m=2, draw=lambda *s: numbers.floats(*s, scale=1.2)
    ),
    case("Over a thousand examples", [2, 3, 2], "sigmoid relu", m=1100),
    case("Many hidden units", [2, 300, 2], "relu sigmoid", m=2, draw=faint),
    case("Many inputs and outputs", [300, 3, 300], "sigmoid relu", m=2, draw=faint),
    case("Pixels from 0 to 255", [3, 4, 2], "relu relu", m=[[0, 255, 128], [17, 3, 240]]),
    changed(
        case("Transposed arrays", [2, 5, 3], "relu sigmoid"), lambda *arrays: transposed(arrays)
    ),
]
