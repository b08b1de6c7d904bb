import numpy as np

from forward_lab.tutor import Case, Mistake

flats = np.loadtxt("data/flats.csv", delimiter=",")

EXAMPLES = [
    Case("Centring two rows", {"X": [[1.0, 10.0], [3.0, 30.0]]}, function="centre"),
    Case("Standardising two rows", {"X": [[1.0, 10.0], [5.0, 30.0]]}, function="standardise"),
]

TESTS = [
    Case("Centring the flats", {"X": flats}, function="centre"),
    Case("Standardising the flats", {"X": flats}, function="standardise"),
]

MISTAKES = [
    Mistake(
        "one-mean",
        "One mean is taken for the whole array",
        "Each column needs its own.",
        lambda X: X - X.mean(),
    ),
]
