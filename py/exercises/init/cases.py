from itertools import combinations, pairwise

import numpy as np

from forward_lab.tutor import Case, Mistake
from forward_lab.tutor.words import say, say_count

SIGMAS = 8  # a right answer strays this far less than once in a billion runs
ENOUGH = 2000  # weights in a layer, for its statistics to mean something
GAINS = {"he": 2, "xavier": 1}


def check(result, model_shape, initialization_method="he"):
    if not isinstance(result, dict):
        raise Mistake(
            "wrong-return-value", "The result is not a dict", "Return the arrays by name."
        )
    layers = list(enumerate(pairwise(model_shape), start=1))
    check_keys(result, {f"{letter}{number}" for number, _ in layers for letter in "Wb"})
    for number, (fan_in, fan_out) in layers:
        W, b = result[f"W{number}"], result[f"b{number}"]
        check_shape(f"W{number}", W, (fan_out, fan_in))
        check_shape(f"b{number}", b, (fan_out, 1))
        if b.any():
            why = "Random weights already make the units differ, so the biases start at zero."
            what = say("The bias `{name}` does not start at zero", name=f"b{number}")
            raise Mistake("bias-not-zero", what, why, value=b)
        check_distribution(W)
    measured = [W for number, _ in layers if (W := result[f"W{number}"]).size >= ENOUGH]
    check_scale(measured, initialization_method, model_shape[0])
    check_independence(measured)


def check_keys(result, wanted):
    if set(result) == wanted:
        return
    last = len(wanted) // 2
    why = say("The keys should run from `W1`, `b1` to `{W}`, `{b}`.", W=f"W{last}", b=f"b{last}")
    if "W0" in result:
        raise Mistake("keys-from-zero", "The layers are numbered from 0", why)
    if set(result) < wanted:
        if result and f"W{last}" not in result and f"b{last}" not in result:
            hint = "If you use a loop, check where its `range` ends, and where the `return` is."
            why += " " + say(hint)
        what = say("The result leaves out `{key}`", key=min(wanted - set(result)))
        raise Mistake("layer-missing", what, why)
    what = say("The result has the unexpected key `{key}`", key=min(map(str, set(result) - wanted)))
    raise Mistake("wrong-keys", what, why)


def check_shape(name, array, shape):
    sentence = "With one example per column, `{name}` is (units, inputs): here {shape}."
    if name.startswith("b"):
        sentence = "With one example per column, `{name}` is (units, 1): here {shape}."
    why = say(sentence, name=name, shape=shape)
    if not isinstance(array, np.ndarray):
        what = say("The value of `{name}` is not a NumPy array", name=name)
        raise Mistake("wrong-return-type", what, why, value=array)
    if array.shape == shape:
        return
    if array.shape == shape[::-1]:
        what = say("The array `{name}` is transposed", name=name)
        raise Mistake("shape-transposed", what, why, value=array)
    id = "bias-not-column" if array.shape == shape[:1] else "wrong-shape"
    what = say("The array `{name}` has the shape {shape}", name=name, shape=array.shape)
    raise Mistake(id, what, why, value=array)


def check_distribution(W):
    corner = W[:30, :30]  # counting all of it would take most of a run's time
    if len(set(corner.ravel().tolist())) <= corner.size / 2:
        why = (
            "Units that start with the same weights learn the same thing. Draw each one at random."
        )
        raise Mistake("weights-not-random", "Many weights have the same value", why, value=W)
    if W.size < ENOUGH:
        return
    mean, spread = W.mean(), W.std()
    squares = np.square((W.ravel() - mean) / spread)
    why = say("Draw from the normal distribution, the bell curve centred on 0.")
    kurtosis = squares @ squares / W.size  # 3 for the bell curve, and 1.8 for a flat one
    flat = bool(squares.max() < 1.9**2 and abs(kurtosis - 1.8) < 0.15)
    clipped = np.count_nonzero(squares == squares.max()) > 2
    tails = not -SIGMAS < (kurtosis - 3) / np.sqrt(24 / W.size) < 1.5 * SIGMAS
    if squares.max() < 2.2**2 or clipped or tails:
        what = "The weights are not normally distributed"
        if flat:
            what = "The weights are drawn uniformly"
            why += " " + say("`rand` is uniform between 0 and 1; `randn` is normal.")
        raise Mistake("weights-not-normal", what, why, value=W)
    if abs(mean) > SIGMAS * spread / np.sqrt(W.size):
        what = say("The weights are drawn with a mean of {mean:.2g}", mean=mean)
        raise Mistake("weights-off-centre", what, why, value=W)


def check_independence(weights):
    for first, second in combinations(weights, 2):
        for order in "CF":  # the order in which they were drawn, if they were then transposed
            a, b = first.ravel(order)[:ENOUGH], second.ravel(order)[:ENOUGH]
            if abs(a @ b) > SIGMAS * np.sqrt((a @ a) * (b @ b) / ENOUGH):
                what = "Two layers get the same random numbers"
                why = (
                    "A seed starts the same sequence again. If you set one, set it once, before "
                    "the loop, and draw new numbers for each layer."
                )
                raise Mistake("same-draws-each-layer", what, why, value=second)


def wrong_scales(W, method, first_size):
    """Each formula that is taken for the right one: its id, its words and what it gives for `W`."""
    (fan_out, fan_in), gain = W.shape, GAINS[method]
    glorot = say("The scale is Glorot's variant, with fan_in + fan_out")
    other = say("The other method's scale is used for `{method}`", method=method)
    root = say("The square root covers only part of the fraction")
    by_units = say("The weights are scaled by the layer's units, not its inputs")
    by_first = say("Every layer is scaled by the first size")
    variance = say("The variance is used as the standard deviation")
    return [
        ("glorot-variant", glorot, np.sqrt(2 / (fan_in + fan_out))),
        ("wrong-method", other, np.sqrt((3 - gain) / fan_in)),
        ("fan-out-for-fan-in", by_units, np.sqrt(gain / fan_out)),
        ("first-size-for-fan-in", by_first, np.sqrt(gain / first_size)),
        ("variance-for-deviation", variance, gain / fan_in),
        ("scale-inverted", say("The scale is upside down"), np.sqrt(fan_in / gain)),
        ("root-misplaced", root, gain / np.sqrt(fan_in)),
        ("root-misplaced", root, np.sqrt(gain) / fan_in),
        ("weights-not-scaled", say("The weights are not scaled"), 1),
        ("fixed-scale", say("Every layer is scaled by 0.01"), 0.01),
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
        fitting[0] if is_sure else ("wrong-scale", say("The weights have the wrong spread"), 1)
    )
    fan_out, fan_in = weights[at].shape
    why = say(
        "For {inputs} and {units}, your standard deviation is {found:.3g}, and the method "
        "`{method}` asks for {wanted:.3g}.",
        inputs=say_count(fan_in, "{count} input", "{count} inputs"),
        units=say_count(fan_out, "{count} unit", "{count} units"),
        found=spreads[at],
        method=f'"{method}"',
        wanted=wanted[at],
    )
    if id == "glorot-variant":
        why += " " + say("That is the formula in Glorot's paper; this exercise uses fan_in alone.")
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
