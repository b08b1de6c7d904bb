import numpy as np

from forward_lab.tutor import Case, Numbers, transposed

numbers = Numbers(seed=33)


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


def model(vocabulary, context, d, blocks):
    return {
        "tokens": numbers.decimals(vocabulary, d, scale=1),
        "positions": numbers.decimals(context, d, scale=1),
        "blocks": [weights(d) for _ in range(blocks)],
        "gain": 1 + numbers.decimals(d, scale=0.6),
        "shift": numbers.decimals(d, scale=0.6),
    }


def case(name, ids, vocabulary, context, d, blocks, heads, change=dict):
    args = {"ids": np.array(ids), "parameters": model(vocabulary, context, d, blocks)}
    return Case(name, change(args | {"heads": heads}))


TESTS = [
    case("No blocks", [4, 0, 2], 5, 6, 4, blocks=0, heads=2),
    case("One block", [4, 0, 2], 5, 7, 6, blocks=1, heads=2),
    case("Three blocks", [1, 3, 0, 4], 5, 7, 6, blocks=3, heads=3),
    case("One token", [3], 5, 3, 4, blocks=1, heads=2),
    case("One head", [2, 0, 1], 3, 5, 4, blocks=2, heads=1),
    case("The same token again", [1, 1, 1], 3, 5, 4, blocks=1, heads=2),
    case("A full context", [2, 0, 4], 5, 3, 4, blocks=1, heads=2),
    case(
        "Every size equal", [[2, 0, 3, 1], [1, 1, 0, 2], [3, 2, 2, 0], [0, 3, 1, 3]], 4, 4, 4, 1, 4
    ),
    case("A batch", [[4, 0, 2], [1, 1, 6]], 7, 5, 4, blocks=2, heads=2),
    case("More texts than tokens", [[4, 0], [1, 1], [2, 3]], 5, 6, 4, blocks=1, heads=2),
    case("A batch of one", [[4, 0, 2]], 5, 6, 4, blocks=1, heads=2),
    case("A batch of single tokens", [[4], [0], [2]], 5, 6, 4, blocks=1, heads=2),
    case("Two leading axes", np.arange(24).reshape(2, 3, 4) ** 2 % 5, 5, 6, 4, blocks=1, heads=2),
    case("Twelve blocks", [2, 0], 3, 3, 4, blocks=12, heads=2),
    case("A long text", np.arange(40) ** 2 % 97, 97, 48, 4, blocks=1, heads=2),
    case("Transposed arrays", [[4, 0, 2], [1, 1, 3]], 5, 6, 4, 1, 2, change=transposed),
]
