from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)
EXAMPLES = [Case("Calm", dict(start=5.0, inflow=[1.5, 3.0, 0.5], demand=2.0, capacity=10.0))]
TESTS = [
    Case(
        "Flood and drought",
        dict(start=4.0, inflow=[9.5, 0.0, 0.2, 0.0, 0.0, 4.5], demand=3.0, capacity=8.0),
    )
]
