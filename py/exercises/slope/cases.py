import numpy as np

from forward_lab.tutor import Case, Mistake, Numbers

numbers = Numbers(seed=13)


def case(name, f, x, **step):
    return Case(name, {"f": f, "x": x, **step})


def layer_loss(W):
    predictions = np.array([[1.0, 2.0], [-1.0, 0.5]]) @ W
    return np.mean((predictions - np.array([1.0, 0.0, -1.0])) ** 2)


EXAMPLES = [
    case("A sum of squares", lambda x: np.sum(x**2), [3.0, -1.0]),
    case("A product, with a large step", lambda x: x[0] ** 3 * x[1], [1.0, 2.0], h=0.5),
]

TESTS = [
    case("One entry", lambda x: np.sum(x**3), [2.0]),
    case("A straight slope", lambda x: 3 * x[0] - 2 * x[1] + 7, [0.5, 4.0]),
    case("An entry that does not matter", lambda x: x[0] * x[2], [1.5, 9.0, -2.0]),
    case("The bottom of a narrow valley", lambda x: np.sum(500 * x**2), [0.0, 0.0]),
    case("A sharp bend", lambda x: np.sum(np.exp(10 * x)), [0.1, -0.2, 0.3]),
    case("Entries that act together", lambda x: 100 * np.sum(x) ** 2, [1.0, -3.0, 2.0]),
    case("Whole numbers in, floats out", lambda x: np.sum(x**2) / 3, [1, -2, 4]),
    case("A table of whole numbers", lambda x: np.sum(np.sin(x)), [[1, 2, 3], [-1, 0, 5]]),
    case("The weights of a layer", layer_loss, numbers.decimals(2, 3)),
    case("A square table", lambda x: x[0, 1] * x[1, 1] + x[1, 0] ** 3, [[1.0, 2.0], [-3.0, 0.5]]),
    case("One column", lambda x: x[0, 0] * x[1, 0] - x[2, 0], [[2.0], [-1.5], [4.0]]),
    case("Three axes", lambda x: np.sum(x[0] * x[1] ** 2), numbers.decimals(2, 3, 2)),
    case("A step of your choice", lambda x: np.sum(x) ** 3, [0.5, -1.0, 2.0], h=0.1),
    case("A very small step", lambda x: np.sum(np.sin(1e4 * x)), [1e-4, -3e-4], h=1e-7),
    case("Close to a corner", lambda x: np.sum(np.maximum(x, 0)), [4e-6, -8e-6, 0.5]),
    case("Gentle slopes", lambda x: np.sum(x**2) / 7e4, [1.0, -3.0, 20.0]),
    case("Huge slopes", lambda x: 1e15 * np.sum(x**2), [1.1, -2.3, 0.7]),
    case("Far from zero", lambda x: np.sum(np.sin(x)), [3000.5, -12000.25]),
    case("Forty entries", lambda x: np.log(np.sum(np.exp(x))), numbers.floats(40)),
    case("A transposed table", lambda x: np.sum(x[0] * x[1] ** 2), numbers.decimals(3, 2).T),
    case("Three hundred entries", lambda x: x @ x, numbers.floats(300)),
    case("Five axes", lambda x: np.sum(x**3), numbers.decimals(2, 1, 2, 1, 2)),
]


def _measuring(up, down, put_back=True):
    """Each slope from a nudge of `up` times h and one of `down` times h."""

    def imitation(f, x, h=1e-5):
        x = np.array(x, dtype=float)
        slopes = np.zeros(x.shape)
        for index in np.ndindex(x.shape):
            start = x[index]
            x[index] = start + up * h
            above = f(x)
            x[index] = start - down * h
            slopes[index] = (above - f(x)) / ((up + down) * h)
            x[index] = start if put_back else x[index]
        return slopes

    return imitation


ONE_WAY = "Each entry is nudged one way only"
BOTH_WAYS = "A nudge to each side cancels most of the error."
MISTAKES = [
    Mistake("one-sided-difference", ONE_WAY, BOTH_WAYS, _measuring(1, 0)),
    Mistake("one-sided-difference", ONE_WAY, BOTH_WAYS, _measuring(0, 1)),
    Mistake(
        "not-restored",
        "Each entry is still nudged when the next one is measured",
        "Every slope has to be measured at the same point.",
        _measuring(1, 1, put_back=False),
    ),
]
