from forward_lab.tutor import Case, Numbers

n = Numbers(seed=3)
EXAMPLES = [Case("Two", dict(A=[100.0, 500.0], Ea=[5.0, 12.0], celsius=[20.0, 80.0]))]
TESTS = [Case("Three", dict(A=[1e6, 3e4], Ea=[30.0, 18.0], celsius=[-10.0, 25.0, 200.0]))]
