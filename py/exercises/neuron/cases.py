from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=1)


def case(name, x, w, b, **options):
    return Case(name, {"x": x, "w": w, "b": b}, **options)


EXAMPLES = [
    case("A neuron that is on", [1.0, 2.0, 0.5], [0.5, 1.0, -2.0], 0.3),
    case("A neuron that is off", [2.0, 1.0], [-1.0, 0.5], 0.2),
]

TESTS = [
    case("A single input", [3.0], [0.5], -1.0),
    case("The bias switches it on", [1.0, 1.0], [-0.5, -0.25], 2.0),
    case("The bias switches it off", [1.0, 2.0], [0.5, 0.25], -3.0),
    case("A sum of exactly zero", [1.0, 2.0], [2.0, -1.5], 1.0),
    case("Inputs of zero leave the bias", [0.0, 0.0], [4.0, -7.0], 0.6),
    case("Negative inputs", [-1.5, -2.0], [-2.0, 0.5], 0.1),
    case("Whole numbers in, floats out", [1, 2, 3], [2, -1, 4], 5),
    case("Whole numbers, switched off", [1, 2], [-3, 1], -2),
    case("Fractions in x alone", [0.5, 1.25], [3, 1], 1),
    case("Fractions in w alone", [3, 1], [0.5, 1.25], 1),
    case("A fraction in b alone", [3, 1], [1, 2], 0.75),
    case("A large sum has no ceiling", [100.0, 250.0], [4.0, 2.5], 10.0),
    case("Twenty inputs", numbers.floats(20), numbers.floats(20), 9.5),
    case("Only just on", [0.0123456789, 1.0], [0.5, 0.002], 0.001),
    case("Only just off", [0.0123456789, 1.0], [-0.5, 0.002], -0.001),
    case("A tiny sum is still on", [2e-16, 3.0], [1.5, 1e-16], 4e-16, tolerance={"absolute": 0}),
    case("A tiny negative sum", [2e-16, 3.0], [-1.5, 1e-16], -4e-16, tolerance={"absolute": 0}),
    case("Well below zero", [100.0, 250.0], [-4.0, 0.5], -10.0),
    case("A huge sum", [2e15, -3.0], [1.5, -1e15], 4e15),
    case("A huge negative sum", [-2e15, -3.0], [1.5, 1e15], -4e15),
    case("Over a thousand inputs", numbers.floats(1100), numbers.floats(1100), 90.5),
    case("Pixels from 0 to 255", [0, 255, 128, 17], [0.5, 0.25, -0.125, 1.0], -3.5),
]
