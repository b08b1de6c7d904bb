from forward_lab.tutor import Case

EXAMPLES = [
    Case("Tea", {"durations": {"boil": 3, "brew": 4}, "needs": {"brew": ["boil"]}}, lists=True)
]
TESTS = [
    Case(
        "A house",
        {
            "durations": {"paint": 2, "roof": 6, "walls": 5, "wiring": 3, "base": 4},
            "needs": {
                "paint": ["roof", "wiring"],
                "roof": ["walls"],
                "wiring": ["walls"],
                "walls": ["base"],
            },
        },
        lists=True,
    ),
    Case(
        "Uneven branches and a loose task",
        {
            "durations": {"a": 9, "b": 1, "c": 2, "d": 3, "e": 1, "f": 7, "g": 2},
            "needs": {"e": ["d"], "d": ["c", "a"], "c": ["b"], "b": [], "g": ["b", "e"]},
        },
        lists=True,
    ),
]
