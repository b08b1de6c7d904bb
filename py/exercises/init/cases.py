from itertools import combinations, pairwise

import numpy as np

from forward_lab.tutor import Case, Mistake

SIGMAS = 8  # a right answer strays this far less than once in a billion runs
ENOUGH = 2000  # weights in a layer, for its statistics to mean something
GAINS = {"he": 2, "xavier": 1}


def check(result, model_shape, initialization_method="he"):
    if not isinstance(result, dict):
        raise Mistake("wrong-return-value", "does not return a dict", "Return the arrays by name.")
    layers = list(enumerate(pairwise(model_shape), start=1))
    check_keys(result, {f"{letter}{number}" for number, _ in layers for letter in "Wb"})
    for number, (fan_in, fan_out) in layers:
        W, b = result[f"W{number}"], result[f"b{number}"]
        check_shape(f"W{number}", W, (fan_out, fan_in), "(units, inputs)")
        check_shape(f"b{number}", b, (fan_out, 1), "(units, 1)")
        if b.any():
            why = "Random weights already make the units differ, so the biases start at zero."
            raise Mistake("bias-not-zero", f"does not start `b{number}` at zero", why, value=b)
        check_distribution(W)
    measured = [W for number, _ in layers if (W := result[f"W{number}"]).size >= ENOUGH]
    check_scale(measured, initialization_method, model_shape[0])
    check_independence(measured)


def check_keys(result, wanted):
    if set(result) == wanted:
        return
    last = len(wanted) // 2
    why = f"The keys should run from `W1`, `b1` to `W{last}`, `b{last}`."
    if "W0" in result:
        raise Mistake("keys-from-zero", "numbers the layers from 0", why)
    if set(result) < wanted:
        if result and f"W{last}" not in result and f"b{last}" not in result:
            why += " If you use a loop, check where its `range` ends, and where the `return` is."
        raise Mistake("layer-missing", f"leaves out `{min(wanted - set(result))}`", why)
    raise Mistake("wrong-keys", f"makes the key `{min(map(str, set(result) - wanted))}`", why)


def check_shape(name, array, shape, meaning):
    why = f"With one example per column, `{name}` is {meaning}: here {shape}."
    if not isinstance(array, np.ndarray):
        raise Mistake(
            "wrong-return-type", f"does not make `{name}` a NumPy array", why, value=array
        )
    if array.shape == shape:
        return
    if array.shape == shape[::-1]:
        raise Mistake("shape-transposed", f"makes `{name}` transposed", why, value=array)
    id = "bias-not-column" if array.shape == shape[:1] else "wrong-shape"
    raise Mistake(id, f"gives `{name}` the shape {array.shape}", why, value=array)


def check_distribution(W):
    corner = W[:30, :30]  # counting all of it would take most of a run's time
    if len(set(corner.ravel().tolist())) <= corner.size / 2:
        why = (
            "Units that start with the same weights learn the same thing. Draw each one at random."
        )
        raise Mistake("weights-not-random", "gives many weights the same value", why, value=W)
    if W.size < ENOUGH:
        return
    mean, spread = W.mean(), W.std()
    squares = np.square((W.ravel() - mean) / spread)
    why = "Draw from the normal distribution, the bell curve centred on 0."
    kurtosis = squares @ squares / W.size  # 3 for the bell curve, and 1.8 for a flat one
    flat = bool(squares.max() < 1.9**2 and abs(kurtosis - 1.8) < 0.15)
    clipped = np.count_nonzero(squares == squares.max()) > 2
    tails = not -SIGMAS < (kurtosis - 3) / np.sqrt(24 / W.size) < 1.5 * SIGMAS
    if squares.max() < 2.2**2 or clipped or tails:
        what = (
            "draws uniform weights" if flat else "draws weights that are not normally distributed"
        )
        why += " `rand` is uniform between 0 and 1; `randn` is normal." * flat
        raise Mistake("weights-not-normal", what, why, value=W)
    if abs(mean) > SIGMAS * spread / np.sqrt(W.size):
        raise Mistake(
            "weights-off-centre", f"draws weights with a mean of {mean:.2g}", why, value=W
        )


def check_independence(weights):
    for first, second in combinations(weights, 2):
        for order in "CF":  # the order in which they were drawn, if they were then transposed
            a, b = first.ravel(order)[:ENOUGH], second.ravel(order)[:ENOUGH]
            if abs(a @ b) > SIGMAS * np.sqrt((a @ a) * (b @ b) / ENOUGH):
                what = "gives two layers the same random numbers"
                why = (
                    "A seed starts the same sequence again. If you set one, set it once, before "
                    "the loop, and draw new numbers for each layer."
                )
                raise Mistake("same-draws-each-layer", what, why, value=second)


def wrong_scales(W, method, first_size):
    """Each formula that is taken for the right one: its id, its words and what it gives for `W`."""
    (fan_out, fan_in), gain = W.shape, GAINS[method]
    glorot = "uses Glorot's variant, with fan_in + fan_out"
    other = f"uses the other method's scale for `{method}`"
    root = "takes the square root of only part of the fraction"
    return [
        ("glorot-variant", glorot, np.sqrt(2 / (fan_in + fan_out))),
        ("wrong-method", other, np.sqrt((3 - gain) / fan_in)),
        (
            "fan-out-for-fan-in",
            "scales by the layer's units, not its inputs",
            np.sqrt(gain / fan_out),
        ),
        (
            "first-size-for-fan-in",
            "scales every layer by the first size",
            np.sqrt(gain / first_size),
        ),
        ("variance-for-deviation", "uses the variance as the standard deviation", gain / fan_in),
        ("scale-inverted", "has the scale upside down", np.sqrt(fan_in / gain)),
        ("root-misplaced", root, gain / np.sqrt(fan_in)),
        ("root-misplaced", root, np.sqrt(gain) / fan_in),
        ("weights-not-scaled", "does not scale the weights", 1),
        ("fixed-scale", "scales every layer by 0.01", 0.01),
    ]


def check_scale(weights, method, first_size):
    spreads = [W.std() for W in weights]
    wanted = [np.sqrt(GAINS[method] / W.shape[1]) for W in weights]

    def misfits(scales, sigmas):
        strays = (
            abs(spreads[n] / scale - 1) * np.sqrt(2 * weights[n].size)
            for n, scale in enumerate(scales)
        )
        return [n for n, stray in enumerate(strays) if not stray < sigmas]

    if not (wrong := misfits(wanted, SIGMAS)):
        return
    at = wrong[0]
    # On layers of one shape, many formulas give about the same. One is named only if it alone fits.
    formulas = zip(*(wrong_scales(W, method, first_size) for W in weights), strict=True)
    fitting = [each[at] for each in formulas if not misfits([s for _, _, s in each], SIGMAS / 2)]
    is_sure = len(fitting) == 1 and len({W.shape for W in weights}) > 1
    id, what, scale = (
        fitting[0] if is_sure else ("wrong-scale", "draws weights with the wrong spread", 1)
    )
    fan_out, fan_in = weights[at].shape
    why = (
        f"For {fan_in} inputs and {fan_out} units, your standard deviation is {spreads[at]:.3g}, "
        f'and the method `"{method}"` asks for {wanted[at]:.3g}.'
    )
    if id == "glorot-variant":
        why += " That is the formula in Glorot's paper; this exercise uses fan_in alone."
    raise Mistake(id, what, why, value=weights[at], number=None if scale == 1 else scale)


def case(name, model_shape, method=None):
    args = {"model_shape": model_shape} | ({"initialization_method": method} if method else {})
    return Case(name, args, lists=True, check=check)


EXAMPLES = [case("Two small layers", [2, 3, 1], "he")]

TESTS = [
    case("A single layer", [3, 2], "he"),
    case("Square layers", [4, 4, 4], "xavier"),
    case("One input, one output", [1, 5, 1], "he"),
    case("Forty layers", [3, 4] * 20 + [2], "he"),
    case("He: narrowing, then widening", [300, 30, 100], "he"),
    case("He: widening, then narrowing", [40, 200, 15], "he"),
    case("Xavier: narrowing, then widening", [300, 30, 100], "xavier"),
    case("Xavier: widening, then narrowing", [40, 200, 15], "xavier"),
    case("He is the default", [150, 20, 120]),
    case("Each layer has its own scale", [30, 200, 40, 150], "he"),
    case("Xavier: each layer has its own scale", [20, 110, 50, 45], "xavier"),
    case("Each layer has its own numbers", [45, 45, 45, 45], "he"),
    case("From one input to many and back", [1, 2500, 1], "he"),
    case("Xavier: from two inputs to many and back", [2, 2000, 1], "xavier"),
]
