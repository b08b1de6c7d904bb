from forward_lab.tutor import Case

EXAMPLES = [Case("Two lines", {"documents": ["the cat sat", "the dog"]}, lists=True)]
TESTS = [
    Case(
        "Capitals and marks",
        {"documents": ["Rain, rain, go away!", "Go home.", "Is the rain gone?"]},
        lists=True,
    ),
    Case(
        "Spaces and repeats",
        {"documents": ["to be  or not to be", "be quick", "not a bee", "a quick quick fox"]},
        lists=True,
    ),
]
