import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=29)


def weights(d):
    def layer(inputs, units):
        return numbers.floats(inputs, units, scale=1.5 / inputs**0.5), numbers.decimals(
            units, scale=0.6
        )

    p = {}
    p["gain1"], p["shift1"] = 1 + numbers.decimals(d, scale=0.6), numbers.decimals(d, scale=0.6)
    p["W_qkv"], p["b_qkv"] = layer(d, 3 * d)
    p["W_out"], p["b_out"] = layer(d, d)
    p["gain2"], p["shift2"] = 1 + numbers.decimals(d, scale=0.6), numbers.decimals(d, scale=0.6)
    p["W1"], p["b1"] = layer(d, 4 * d)
    p["W2"], p["b2"] = layer(4 * d, d)
    return p


def norm(name, X):
    d = np.shape(X)[-1]
    args = {"X": X, "gain": 1 + numbers.decimals(d, scale=0.8), "shift": numbers.decimals(d)}
    return Case(name, args, "layer_norm")


def case(name, *shape, heads, scale=1.0, change=dict, **fixed):
    args = {"X": numbers.decimals(*shape) * scale, "p": weights(shape[-1]) | fixed, "heads": heads}
    return Case(name, change(args))


def backwards(args):
    return args | {"p": dict(reversed(args["p"].items()))}


EXAMPLES = [
    Case(
        "One token, normalised",
        {"X": [1.0, 0.0, 0.0, 0.0], "gain": np.ones(4), "shift": np.zeros(4)},
        "layer_norm",
    ),
]

TESTS = [
    norm("A gain and a shift", numbers.decimals(5)),
    norm("Several tokens", numbers.decimals(3, 4)),
    norm("As many tokens as columns", numbers.decimals(3, 3)),
    norm("Normalising a batch", numbers.decimals(2, 3, 4)),
    norm("Normalising a cube", numbers.decimals(3, 3, 3)),
    norm("A token whose numbers are all equal", [[2.0, 2.0, 2.0], [1.0, 0.0, 4.0]]),
    norm("A variance as small as the 1e-5", numbers.floats(2, 4, scale=0.005)),
    norm("Huge numbers", numbers.floats(2, 4, scale=1e6)),
    case("Every size different", 4, 6, heads=2),
    case("Attention adds nothing", 3, 4, heads=2, W_out=np.zeros((4, 4)), b_out=np.zeros(4)),
    case(
        "The feed-forward network adds nothing", 3, 4, heads=2, W2=np.zeros((16, 4)), b2=np.zeros(4)
    ),
    case("Every size equal", 2, 2, 4, heads=2),
    case("As many rows as columns", 4, 4, heads=4),
    case("One token", 1, 4, heads=2),
    case("One head", 3, 4, heads=1),
    case("A batch", 5, 4, 6, heads=3),
    case("Two leading axes", 2, 3, 2, 4, heads=2),
    case("A large stream", 3, 4, heads=2, scale=500.0),
    case("A small stream", 3, 4, heads=2, scale=0.002),
    case("Keys in any order", 3, 4, heads=2, change=backwards),
    case("Transposed arrays", 2, 3, 4, heads=2, change=transposed),
]
