import numpy as np

from forward_lab.tutor import Case, Numbers, live_layers, transposed

numbers = Numbers(seed=20)


def drawn(*shape):
    return abs(numbers.integers(*shape, scale=255))


def case(name, images, hidden, classes, **fixed):
    sizes = [images[0].size, hidden, classes]
    _, layers = live_layers(numbers.decimals, 4, sizes, "relu softmax", "columns")
    (W1, b1, _), (W2, b2, _) = layers
    return Case(name, {"images": images, "W1": W1, "b1": b1, "W2": W2, "b2": b2} | fixed)


def hidden_sums(name, size):
    """W2 undoes their size, so the probabilities stay moderate."""
    args = case(name, drawn(3, 2, 2), 5, 3).args
    W1, b1, W2 = (np.asarray(args[key]) for key in ("W1", "b1", "W2"))
    return Case(name, args | {"W1": W1 * size, "b1": b1 * size, "W2": W2 / size})


TOP, BOTTOM = [[255, 255], [0, 0]], [[0, 0], [255, 255]]
NETWORK = {
    "W1": [[1.0, 1.0, -1.0, -1.0], [-1.0, -1.0, 1.0, 1.0]],
    "b1": [[0.5], [0.5]],
    "W2": [[1.0, -1.0], [-1.0, 1.0]],
    "b2": [[0.0], [0.0]],
}

EXAMPLES = [
    Case("One image, with ink at the top", {"images": [TOP], **NETWORK}),
    Case("Ink at the top, then ink at the bottom", {"images": [TOP, BOTTOM], **NETWORK}),
]

TESTS = [
    case("Every size different", drawn(4, 2, 3), 5, 7),
    case("A batch of one", drawn(1, 3, 2), 4, 3),
    case("Square weights", drawn(4, 2, 2), 4, 4),
    case("Tall images", drawn(2, 4, 1), 3, 2),
    case("Wide images", drawn(3, 1, 5), 4, 2),
    case("The same images twice", np.tile(drawn(2, 2, 3), (2, 1, 1)), 4, 2),
    case("Faint ink", drawn(3, 2, 2) / 300, 3, 2),
    case("A blank image among others", drawn(3, 2, 2) * [[[1]], [[0]], [[1]]], 4, 3),
    case("Large hidden sums", drawn(2, 2, 2), 2, 2, b1=[[25.0], [-25.0]], W2=np.eye(2) / 20),
    case("Large logits", drawn(2, 2, 2), 3, 2, b2=[[200.0], [201.0]]),
    case("A large batch", drawn(67, 3, 3), 6, 10),
    hidden_sums("Hidden sums close to zero", 1e-9),
    hidden_sums("Huge hidden sums", 1e9),
    case("Over a thousand images", drawn(1100, 1, 2), 3, 2),
    case("Images of 30 by 35 pixels", drawn(2, 30, 35), 3, 2, W2=np.eye(2, 3) / 20),
    case("Many hidden units", drawn(2, 1, 2), 300, 2),
    case("Many classes", drawn(1, 1, 2), 3, 70),
    case("Very negative logits", drawn(2, 2, 2), 3, 2, b2=[[-200.0], [-201.0]]),
    case("Transposed images", transposed(drawn(4, 2, 3)), 5, 3),
]
