from forward_lab.tutor import Case

EXAMPLES = [Case("Three steps", {"angle": 30.0, "length": 1.0, "dt": 0.1, "steps": 3})]
TESTS = [
    Case("A wide swing", {"angle": 120.0, "length": 2.5, "dt": 0.05, "steps": 30}),
    Case("From the left", {"angle": -8.0, "length": 0.4, "dt": 0.02, "steps": 12}),
    Case("No steps", {"angle": 15.0, "length": 1.5, "dt": 0.1, "steps": 0}),
]
