import numpy as np

from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=26)


def chances(name, logits, **options):
    return Case(name, {"logits": logits, **options}, "next_probabilities")


def last_only(ids):
    """Three tokens. Each makes the one after it likely."""
    return np.log([[0.1, 0.6, 0.3], [0.3, 0.1, 0.6], [0.6, 0.3, 0.1]])[np.asarray(ids)]


def whole_window(ids):
    """Six tokens. Each row depends on every id up to its own, and on their places."""
    totals = np.cumsum((np.asarray(ids) + 1.3) * np.arange(1, len(ids) + 1))
    return 2 * np.sin(np.outer(totals, np.arange(1, 7)) + np.arange(6))


def written(name, prompt, count, context, **options):
    draws = ((abs(numbers.floats(count, scale=1)) * 100).round() * 0.0098 + 0.01).round(3).tolist()
    args = {"model": whole_window, "prompt": prompt, "draws": draws, "context": context}
    return Case(name, args | options, lists=True)


def probe(case, numbers):
    if "draws" in case.args:
        return case.args | {"draws": abs(numbers.floats(len(case.args["draws"]), scale=1)).tolist()}
    return None


EXAMPLES = [
    chances("A low temperature", [2.0, 1.0, 0.0], temperature=0.5),
    chances("The top two", [2.0, 1.0, 0.0], top_k=2),
    Case(
        "Three more tokens",
        {"model": last_only, "prompt": [0], "draws": [0.5, 0.2, 0.9], "context": 4},
        lists=True,
    ),
]

TESTS = [
    chances("Plain softmax", [0.3, -1.2, 2.1, 0.8]),
    chances("A high temperature", [0.3, -1.2, 2.1, 0.8], temperature=2.5),
    chances("The top three, in no order", [0.4, 2.2, -0.7, 1.5, 0.9, -2.0], top_k=3),
    chances("The top one", [0.4, 2.2, -0.7, 1.5], top_k=1),
    chances("All but one", [0.4, 2.2, -0.7, 1.5], top_k=3),
    chances("Logits that are all negative", [-3.1, -0.6, -1.9, -4.4, -1.2], top_k=2),
    chances("A top k of all", [0.4, 2.2, -0.7], top_k=3),
    chances("A top k of more than there are", [0.4, 2.2, -0.7], top_k=5),
    chances("Temperature and top k together", [1.1, -0.3, 0.6, 1.9, 0.2], temperature=0.7, top_k=3),
    chances("One token", [1.7]),
    chances("A temperature of 0.01", [9.0, 9.02, -8.0, 8.99], temperature=0.01),
    chances("Logits far below zero", [-950.0, -951.0, -949.5, -955.0], temperature=0.8, top_k=3),
    chances("Many tokens", numbers.floats(300, scale=5), temperature=1.3, top_k=40),
    written("One more token", [2], 1, 4),
    written("A text that fits the context", [4, 1], 5, 10),
    written("A text that outgrows the context", [0, 3], 10, 4),
    written("A prompt longer than the context", [5, 2, 2, 0, 4, 1], 8, 3),
    written("A context of one", [1, 4], 8, 1),
    written("No draws", [3, 0, 1], 0, 2),
    written("Writing at a low temperature", [2, 5], 12, 3, temperature=0.3),
    written("Writing from the top two", [2, 5], 12, 3, top_k=2),
    written("Writing with both", [0], 12, 5, temperature=2.0, top_k=4),
    written("A long text", [1], 80, 6),
]
