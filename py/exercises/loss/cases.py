from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=12)


def squared(name, predictions, targets, **options):
    args = {"predictions": predictions, "targets": targets}
    return Case(name, args, "mean_squared_error", **options)


def drawn(name, *shape, draw=numbers.decimals, **options):
    return squared(name, draw(*shape), draw(*shape), **options)


def entropy(name, logits, labels):
    return Case(name, {"logits": logits, "labels": labels})


EXAMPLES = [
    entropy("The likelier class is right", [[1.0, 2.0]], [1]),
    entropy("The likelier class is wrong", [[1.0, 2.0]], [0]),
    entropy("Sure, and wrong", [[1000.0, 0.0]], [1]),
    squared("Three predictions", [2.0, 0.0, 4.0], [1.0, 2.0, 3.0]),
]

TESTS = [
    squared("Squared error: one entry", [0.5], [3.0]),
    squared("Squared error: a perfect answer", [1.5, -2.0], [1.5, -2.0]),
    squared("Squared error: errors that would cancel", [4.0, -2.0], [1.0, 1.0]),
    drawn("Squared error: several outputs", 4, 3),
    drawn("Squared error: a square table", 3, 3),
    drawn("Squared error: one column", 5, 1),
    drawn("Squared error: one row", 1, 4),
    drawn("Squared error: three axes", 2, 3, 4),
    drawn("Squared error: a large batch", 67, 2, draw=numbers.floats),
    drawn("Squared error: huge errors", 3, 2, draw=lambda *s: numbers.floats(*s, scale=1e15)),
    drawn(
        "Squared error: tiny errors",
        3,
        2,
        draw=lambda *s: numbers.floats(*s, scale=1e-15),
        tolerance={"absolute": 0},
    ),
    entropy("More examples than classes", numbers.decimals(5, 3), [2, 0, 1, 1, 0]),
    entropy("More classes than examples", numbers.decimals(2, 5), [4, 1]),
    entropy("As many examples as classes", numbers.decimals(3, 3), [1, 2, 0]),
    entropy("Every label the same", numbers.decimals(4, 3), [1, 1, 1, 1]),
    entropy("The last class never occurs", numbers.decimals(3, 4), [0, 2, 0]),
    entropy("Equal logits", [[0.0, 0.0, 0.0, 0.0]], [3]),
    entropy("Logits that look like probabilities", [[0.7, 0.2, 0.1], [0.25, 0.25, 0.5]], [0, 1]),
    entropy("Nearly sure, and right", [[12.0, 0.5], [-6.0, 7.0]], [0, 1]),
    entropy("Sure, and right", [[1000.0, 0.0]], [0]),
    entropy("Large logits", [[1000.0, 999.0, 997.5]], [1]),
    entropy("Very negative logits", [[-1000.0, -998.0], [-999.5, -1000.0]], [0, 0]),
    entropy("Rows far apart", [[1.0, 2.0, 0.5], [1000.0, 997.0, 999.0]], [0, 2]),
    entropy("From -1000 to 1000", [[-1000.0, 1000.0, 0.0], [1000.0, -1000.0, 3.0]], [0, 2]),
    entropy("A large batch", numbers.floats(67, 12, scale=6), [n * n % 12 for n in range(67)]),
    drawn("Squared error: over a thousand rows", 1100, 2),
    drawn("Squared error: many outputs", 2, 300),
    squared(
        "Squared error: one table transposed", numbers.decimals(3, 4).T, numbers.decimals(4, 3)
    ),
    entropy("Over a thousand examples", numbers.floats(1100, 3), [n * n % 3 for n in range(1100)]),
    entropy("Many classes", numbers.floats(3, 300), [299, 0, 260]),
    entropy("Transposed logits", numbers.decimals(3, 4).T, [2, 0, 1, 1]),
]
