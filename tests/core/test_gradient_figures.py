import numpy as np
import pytest
from numpy.testing import assert_allclose

from course import COURSE, figure
from forward_lab.tutor.grading.task import task_of

BACKPROP = """import numpy as np
def mlp_gradients(X, labels, W1, b1, W2, b2):
    Z1 = X @ W1 + b1
    A1 = np.maximum(Z1, 0)
    powers = np.exp(A1 @ W2 + b2)
    dZ2 = (powers / powers.sum(axis=1, keepdims=True) - np.eye(len(b2))[labels]) / len(X)
    dA1 = dZ2 @ W2.T
    dZ1 = dA1 * (Z1 > 0)
    return X.T @ dZ1, dZ1.sum(axis=0), A1.T @ dZ2, dZ2.sum(axis=0)
"""


def wrong_parts(view):
    return {
        f"{part}{number}"
        for number, layer in enumerate(view["yours"], start=1)
        for part, stage in layer.items()
        if stage and not np.all(stage["right"])
    }


def test_the_diagram_has_the_example_s_gradients_and_each_nudge_bears_them_out():
    backward = figure("gradients", "backprop")["backward"]
    first, second = backward["layers"]
    assert backward["loss"] == pytest.approx(0.69315, abs=5e-6)
    assert first["dA"]["cells"] == [[-0.5, 0.5, 1]]
    assert first["dZ"]["cells"] == [[-0.5, 0.5, 0]]
    assert second["dW"]["cells"] == [[-1, 1], [-0.75, 0.75], [0, 0]]
    for layer in backward["layers"]:
        change = (np.array(layer["nudged"]) - backward["loss"]) / backward["nudge"]
        assert_allclose(change, layer["dW"]["cells"], atol=2e-3)


@pytest.mark.parametrize("id", ["neuron-gradient", "layer-backward", "backprop"])
def test_the_solution_agrees_with_the_diagram_on_every_case_and_moved_inputs(id):
    solution = COURSE[id].solution
    for case in range(len(task_of(COURSE[id].program()).cases)):
        view = figure("gradients", id, solution, case=case)
        if "too large" in (view["problem"] or ""):
            assert case >= len(view["cases"]) - 1  # never one of the examples
            continue
        inputs = view["pass"]["inputs"]["cells"]
        for moved in (None, (0.37 - np.array(inputs)).tolist()):
            view = figure("gradients", id, solution, case=case, inputs=moved)
            assert (view["problem"], wrong_parts(view)) == (None, set()), case
            assert all(layer["dW"] and layer["db"] for layer in view["yours"])


@pytest.mark.parametrize(
    ("right", "slip", "wrong"),
    [
        (" * (Z1 > 0)", "", {"dZ1", "dW1", "db1"}),
        ("dZ2 @ W2.T", "dZ2 @ (W2 - 0.3 * A1.T @ dZ2).T", {"dA1", "dZ1", "dW1", "db1"}),
        ("A1.T @ dZ2,", "Z1.T @ dZ2,", {"dW2"}),
        ("dZ1.sum(axis=0)", "-dZ1.sum(axis=0)", {"db1"}),
    ],
)
def test_a_slip_is_marked_from_the_gradient_that_it_spoils(right, slip, wrong):
    assert wrong_parts(figure("gradients", "backprop", BACKPROP.replace(right, slip))) == wrong


def test_the_diagram_opens_on_an_example_that_shows_the_slip_until_the_learner_chooses():
    undivided = BACKPROP.replace(" / len(X)", "")
    view = figure("gradients", "backprop", undivided)
    assert (view["case"], wrong_parts(view) >= {"dZ2", "dA1", "dZ1"}) == (1, True)
    assert figure("gradients", "backprop", undivided, case=0)["case"] == 0
    assert figure("gradients", "backprop", undivided, inputs=[[1, 3]])["case"] == 0
    assert figure("gradients", "backprop", BACKPROP)["case"] == 0


def test_a_wrong_dz_is_marked_although_da_has_the_right_dz_s_numbers():
    code = """def neuron_gradient(x, w, b, target):
    a = max(w @ x + b, 0)
    da = 2 * (a - target)
    dz = da * a
    return dz * x, dz"""
    assert wrong_parts(figure("gradients", "neuron-gradient", code)) == {"dZ1", "dW1", "db1"}


def test_dividing_by_n_at_the_end_is_as_right_as_at_the_start():
    late = BACKPROP.replace(" / len(X)", "").replace("return X", "sums = X")
    late += "    return tuple(each / len(X) for each in sums)\n"
    for case in range(6):
        view = figure("gradients", "backprop", late, case=case)
        assert wrong_parts(view) == set()
        theirs, n = view["yours"][0]["dZ"], view["pass"]["inputs"]["shape"][0]
        right = np.array(view["backward"]["layers"][0]["dZ"]["cells"])
        assert_allclose(theirs["cells"], right * n, atol=1e-9)  # as their code formed it


def test_the_way_forwards_has_their_own_values():
    linear = BACKPROP.replace("np.maximum(Z1, 0)", "Z1")
    hidden, output = figure("gradients", "backprop", linear, case=0)["yours"]
    assert hidden["values"]["cells"] == hidden["sums"]["cells"]
    assert hidden["values"]["right"] == [[True, True, False]]
    assert output["sums"]["right"] == output["dZ"]["right"] == [[False, False]]


@pytest.mark.parametrize(
    ("name", "id"),
    [("gradients", "backprop"), ("loss", "loss"), ("secant", "slope"), ("depth", "deep-backward")],
)
@pytest.mark.parametrize("body", ["return None", "return 1 / 0", "return [1, 2, 3, 'x']"])
def test_broken_code_leaves_the_reference_and_says_why(name, id, body):
    functions = ("mlp_gradients", "cross_entropy", "numerical_gradient", "backward")
    code = "".join(f"def {function}(*given):\n    {body}\n" for function in functions)
    view = figure(name, id, code)
    assert "our " in view["problem"]
    assert figure(name, id).keys() <= view.keys()


def plots(name, id, code, **state):
    """Each of a figure's plots, with the heights of its lines by their roles."""
    [shown] = figure(name, id, code, **state)["views"]
    return [
        plot | {each["role"]: np.array(each["ys"]) for each in plot["series"]}
        for plot in shown.get("views", [shown])
    ]


def test_the_loss_curve_has_the_examples_and_shows_a_wrong_sign():
    solution = COURSE["loss"].solution
    for label, loss in ((0, 1.31326), (1, 0.31326)):
        [plot] = plots("loss", "loss", solution, label=label)
        assert plot["yours"][plot["series"][1]["xs"].index(1)] == pytest.approx(loss, abs=1e-5)
        assert plot["right"]
    flipped = f"{solution}\nf = cross_entropy\ncross_entropy = lambda *given: -f(*given)"
    assert plots("loss", "loss", flipped)[0]["right"] is False


def test_the_secant_closes_on_the_tangent_until_rounding_takes_over():
    _, error = plots("secant", "slope", COURSE["slope"].solution)
    assert error["right"]
    assert error["yours"][10] == pytest.approx(0.01)  # at h = 0.1
    assert error["yours"][50] < 1e-9 < 1e-2 < error["yours"][170]
    one_sided = "def numerical_gradient(f, x, h):\n    return (f(x + h) - f(x)) / h + 0 * x"
    assert plots("secant", "slope", one_sided)[1]["right"] is False


def test_the_gradient_vanishes_down_sigmoids_and_a_slip_shows_even_there():
    solution = COURSE["deep-backward"].solution
    relu, sigmoid = plots("depth", "deep-backward", solution)
    assert 0.1 < relu["reference"][0] / relu["reference"][-1] < 10
    assert sigmoid["reference"][0] / sigmoid["reference"][-1] < 1e-3
    for each in (relu, sigmoid):
        assert each["right"]
        assert_allclose(each["yours"], each["reference"])
    doubled = (
        "\nf = backward\ndef backward(*a):\n    g = f(*a)\n    return g | {'dW2': 2 * g['dW2']}"
    )
    both = plots("depth", "deep-backward", solution + doubled, scale=0.25)
    assert [each["notes"] for each in both] == [["Yours first differs at dW2."]] * 2
