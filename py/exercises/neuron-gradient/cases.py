from forward_lab.tutor import Case, Numbers

numbers = Numbers(seed=14)

DIAGRAM = {
    "input": "x",
    "layers": [{"weights": "w", "bias": "b", "activation": "relu"}],
    "targets": "target",
    "returns": ["dW1", "db1"],
}


def case(name, x, w, b, target, **options):
    return Case(name, {"x": x, "w": w, "b": b, "target": target}, **options)


EXAMPLES = [
    case("A neuron that is on", [1.0, 2.0, 0.5], [0.5, 1.0, -2.0], 0.3, 1.0),
    case("A neuron that is off", [2.0, 1.0], [-1.0, 0.5], 0.2, 1.0),
]

TESTS = [
    case("Below the target", [1.5, -2.0], [1.0, 0.25], 0.4, 3.0),
    case("On the target", [1.0, 2.0], [0.5, 0.25], 1.5, 2.5),
    case("A single input", [3.0], [0.5], -1.0, 2.25),
    case("A target of zero", [2.0, -1.0, 0.5], [0.4, -0.3, 1.0], 0.7, 0.0),
    case("A negative target", [0.5, 1.5], [2.0, -0.5], 0.1, -2.0),
    case("Off, with a negative target", [0.5, 1.5], [-2.0, -0.5], 0.1, -3.0),
    case("The bias switches it on", [1.0, 3.0], [-0.5, -0.25], 2.0, 0.2),
    case("The bias switches it off", [1.0, 2.0], [0.5, 0.25], -3.0, 0.5),
    case("Negative inputs", [-1.5, -2.0], [-2.0, 0.5], 0.1, 0.7),
    case("An input of zero", [0.0, 2.0, -1.0], [4.0, 0.5, 0.3], 0.6, 2.0),
    case("Weights of zero", [1.5, -2.5], [0.0, 0.0], 0.6, 2.0),
    case("Twenty inputs", numbers.floats(20), numbers.floats(20, scale=1), 9.5, 1.25),
    case("A large sum", [10.0, 2.5], [2.0, 3.0], 1.5, 4.0),
    case("Well below zero", [10.0, 2.5], [-2.0, -3.0], -1.5, 4.0),
    case("Only just on", [2e-16, 3.0], [1.5, 1e-16], 4e-16, 1.0),
    case("Only just off", [2e-16, 3.0], [-1.5, 1e-16], -4e-16, 1.0),
    case("A tiny error", [2.0, -3.0], [3e-16, 1e-16], 4e-16, 2e-16, tolerance={"absolute": 0}),
    case("Huge inputs", [2e15, -3e15], [1.5e-15, 0.5e-15], 0.4, 0.5),
    case("Huge weights", [1.5e-15, -0.5e-15], [2e15, -3e15], 0.4, 0.5, tolerance={"absolute": 0}),
    case("A target far above", [1.0, -2.0], [0.5, -1.0], 0.3, 4e15),
    case("A target far below", [1.0, -2.0], [0.5, -1.0], 0.3, -4e15),
    case(
        "Over a thousand inputs", numbers.floats(1100), numbers.floats(1100, scale=0.1), 9.5, 1.25
    ),
    case("Pixels from 0 to 255", [0.0, 255.0, 128.0, 17.0], [0.02, 0.01, -0.01, 0.1], 0.5, 1.0),
    case("A huge sum", [2e15, -3.0], [1.5, -1e15], 4e15, 1.0),
]
