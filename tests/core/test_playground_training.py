"""The playground's training: right, repeatable, and honest about what goes wrong."""

import base64
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neural_network import MLPClassifier, MLPRegressor

from forward_lab.playground.shapes import SHAPES
from forward_lab.playground.state import STOCK
from playground import (
    LEAKY,
    LEAKY_SLOPE,
    RELU,
    RELU_SLOPE,
    SQUARE,
    Lab,
    RefusedError,
    flowers,
    network_json,
)

SMALL = "A small network"
ROWS = [[1, 2], [0, -1], [-2.5, 0.3]]
FLOWERS = {"target": 3, "columns": [0, 1, 2], "classify": True}


def scikit_learn(kind, layers, X, y, **how):
    """Fitted from the same first weights."""

    class Started(kind):
        def _init_coef(self, *_):
            layer = layers[len(self.coefs_)]
            return np.array(layer["weights"]), np.array(layer["bias"])

    hidden = {"logistic" if a == "sigmoid" else a for a in (e["activation"] for e in layers[:-1])}
    sizes = [len(layer["bias"]) for layer in layers[:-1]]
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False, "tol": 0}
    model = Started(hidden_layer_sizes=sizes, activation=hidden.pop(), **plain | how)
    with warnings.catch_warnings(action="ignore"):  # it has not converged
        return model.fit(X, y)


@pytest.mark.parametrize("hidden", ["relu", "tanh", "sigmoid"])
@pytest.mark.parametrize(
    ("last", "outputs"), [("sigmoid", 1), ("softmax", 3), ("linear", 1), ("linear", 2)]
)
@pytest.mark.parametrize(("batch", "convention"), [(5, "rows"), (23, "columns")])
def test_given_rows_train_as_in_scikit_learn(hidden, last, outputs, batch, convention):
    random, lab = np.random.default_rng(1), Lab()
    lab.open(network_json([4, 6, 5, outputs], [hidden, hidden, last]))
    layers, X = lab.layers, random.normal(size=(23, 4))
    labels = np.arange(23) % max(outputs, 2)
    Y = {"sigmoid": labels[:, None], "softmax": np.eye(3)[labels]}.get(last)
    Y = random.normal(size=(23, outputs)) if Y is None else Y
    lab.edit("convention", convention=convention)
    lab.give(X, Y, rate=0.05, batch=batch)
    lab.train(6)
    how = {"batch_size": batch, "max_iter": 6}
    if last == "linear":  # it reports half the mean, and descends half the sum over the outputs
        rate = 0.05 * 2 / outputs
        model = scikit_learn(MLPRegressor, layers, X, Y.squeeze(), learning_rate_init=rate, **how)
        losses, predicted = 2 * np.array(model.loss_curve_), model.predict(X).reshape(23, -1)
    else:
        model = scikit_learn(MLPClassifier, layers, X, labels, learning_rate_init=0.05, **how)
        losses, predicted = model.loss_curve_, model.predict_proba(X)[:, -outputs:]
    assert_allclose(lab.losses, losses, rtol=0, atol=1e-10)
    assert_allclose(lab.outputs(X), predicted, rtol=0, atol=1e-10)


@pytest.mark.parametrize(
    ("ours", "theirs", "tolerance"),
    [
        ({"optimiser": "momentum"}, {"momentum": 0.9, "nesterovs_momentum": False}, 1e-10),
        ({"optimiser": "adam"}, {"solver": "adam", "epsilon": 1e-9}, 1e-5),  # placed otherwise
        ({"l2": 0.1}, {"alpha": 0.1 * 5}, 1e-10),  # it divides by the batch's size
    ],
)
def test_optimisers_and_l2_agree_with_scikit_learn(ours, theirs, tolerance):
    lab, X, labels = Lab(), np.random.default_rng(1).normal(size=(20, 4)), np.arange(20) % 2
    lab.open(network_json([4, 6, 1], ["tanh", "sigmoid"]))
    how = {"batch_size": 5, "max_iter": 4, "learning_rate_init": 0.02} | theirs
    model = scikit_learn(MLPClassifier, lab.layers, X, labels, **how)
    lab.give(X, labels[:, None], rate=0.02, batch=5, **ours)
    lab.train(4)
    assert_allclose(lab.outputs(X), model.predict_proba(X)[:, 1:], atol=tolerance)


def test_l1_moves_each_weight_towards_zero_by_the_same_amount():
    plain, penalised = Lab(SMALL), Lab(SMALL)
    signs = np.sign(plain.layers[0]["weights"])
    for lab, l1 in ((plain, 0), (penalised, 0.5)):
        lab.change(training={"l1": l1, "batch": 250, "rate": 0.1})
        lab.train(1)
    moved = np.subtract(plain.layers[0]["weights"], penalised.layers[0]["weights"])
    assert_allclose(moved, 0.05 * signs)
    assert plain.layers[0]["bias"] == penalised.layers[0]["bias"]


def test_the_same_seed_gives_the_same_run_however_it_is_cut_up():
    whole, cut = Lab("Overfitting"), Lab("Overfitting")
    whole.train(3)
    cut.train(3, slice=0)
    assert (whole.state, whole.curve) == (cut.state, cut.curve)
    cut.change("restart")
    cut.train(3)
    assert whole.state == cut.state
    cut.change("initialise", training={"seed": 2})
    cut.train(3)
    assert whole.layers != cut.layers


def trained(name, epochs):
    lab = Lab(name)
    lab.answer = lab.train(epochs)
    return lab


def test_the_first_preset_solves_the_spiral():
    assert trained("Solving the spiral", 450).view["scores"]["test"]["accuracy"] > 0.97


def test_too_few_units_fail_until_one_is_added():
    lab = trained("Too few units", 200)
    assert lab.view["scores"]["test"]["accuracy"] < 0.9
    lab.edit("size", index=1, change=1)
    lab.train(200)
    assert lab.view["scores"]["test"]["accuracy"] > 0.97


def test_overfitting_parts_the_two_losses_and_l2_holds_them_together():
    lab = trained("Overfitting", 800)
    curve = np.array(lab.curve)
    assert curve[-1, 1] < curve[:, 2].min() / 3
    assert curve[-1, 2] > 2 * curve[:, 2].min()
    lab.change("restart", training={"l2": 0.01})
    lab.train(800)
    assert lab.view["scores"]["test"]["loss"] < 1.3 * curve[:, 2].min()


def test_the_deep_sigmoids_learn_once_most_are_removed():
    lab = Lab("Sigmoids too deep")
    for _ in range(5):
        lab.edit("remove-layer", layer=0)
    lab.train(500)
    assert lab.view["scores"]["test"]["accuracy"] > 0.95


def test_a_rate_too_high_stops_with_the_reason_and_a_lower_one_works():
    lab = trained("A rate too high", 100)
    assert "learning rate of 1," in lab.answer["stopped"]
    assert "Exploding" in lab.view["health"]["notes"][0]
    assert np.isfinite(lab.outputs(ROWS)).all()
    lab.change("restart", training={"rate": 0.1})
    assert not lab.train(100)["stopped"]
    assert lab.view["scores"]["test"]["loss"] < 0.01


def test_weights_that_overflow_in_one_step_are_not_kept():
    lab = Lab()
    lab.give(np.array([[1e150, 1e150]]), np.array([[0.0]]), rate=1e6)
    assert "diverged" in lab.train(5)["stopped"]
    assert all(np.isfinite(layer["weights"]).all() for layer in lab.layers)


def test_the_rate_is_not_blamed_for_a_wrong_gradient_or_a_start_that_overflows():
    lab = Lab("A rate too high")
    lab.run(backward=STOCK.backward.replace("(A - Y) * (2 / A.size)", "(Y - A) * (2 / A.size)"))
    assert "The gradient is wrong" in lab.train(100, anyway=True)["stopped"]
    lab = Lab()
    lab.give(np.array([[1e200, 1e200]]), np.array([[0.0]]))
    assert "cannot start" in lab.train(1)["stopped"]


def test_off_draws_a_classifiers_boundary_where_its_sum_changes_sign():
    lab = Lab(SMALL)
    lab.open(network_json([2, 1], ["sigmoid"]))
    sides = []
    for linear in (False, True):
        lab.change(look={"linear": linear})
        sides.append(np.frombuffer(base64.b64decode(lab.view["picture"]["values"]), np.int8))
    assert (np.sign(sides[0]) * np.sign(sides[1]) >= 0).all()


@pytest.mark.parametrize(
    ("name", "note"),
    [("Zeros as the start", "No gradient reaches"), ("Sigmoids too deep", "Vanishing gradients")],
)
def test_a_start_that_cannot_learn_is_pointed_out(name, note):
    lab = trained(name, 20)
    assert note in lab.view["health"]["notes"][0]
    assert lab.view["scores"]["train"]["loss"] > 0.69


def test_a_loss_that_climbs_without_blowing_up_is_pointed_out():
    lab = Lab(SMALL)
    lab.change(training={"rate": 100})
    lab.train(5)
    assert "rate" in lab.view["health"]["notes"][0]


def test_dead_units_and_exploding_gradients_are_pointed_out():
    lab = trained("Overfitting", 1)
    assert lab.view["health"]["dead"][0] == []
    lab.edit("bias", layer=0, unit=5, value=-50)
    assert lab.view["health"]["dead"][0] == [5]
    lab.edit("weight", **{"layer": 2, "from": 1, "unit": 0, "value": 1e6})
    lab.edit("bias", layer=1, unit=1, value=50)
    assert "Exploding" in lab.view["health"]["notes"][0]


@pytest.mark.parametrize("source", [name for name in SHAPES if name != "spiral"])
def test_each_shape_is_learnt_and_held_out_as_asked(source):
    lab = Lab("Solving the spiral")
    lab.change("data", data={"source": source, "count": 300, "test": 0.3}, training={"batch": 30})
    lab.train(100)
    scores = lab.view["scores"]
    assert (scores["train"]["of"], scores["test"]["of"]) == (210, 90)
    assert scores["test"]["loss"] < lab.curve[0][2] / 3
    assert "Vanishing" not in str(lab.view["health"]["notes"])


def test_features_let_one_layer_learn_the_circle_and_leave_with_it(tmp_path):
    lab = Lab("Too few units")
    lab.edit("remove-layer", layer=0)
    lab.change("data", features=["x1^2", "x2^2"], training={"rate": 0.3})
    lab.train(30)
    assert lab.view["scores"]["test"]["accuracy"] == 1
    assert lab.view["pass"]["inputNames"] == ["x₁²", "x₂²"]
    assert_allclose(lab.script(tmp_path)["predict"](ROWS), lab.outputs(ROWS))
    for format in ("json", "npz"):
        other = Lab()
        other.open(lab.export(format))
        assert_allclose(other.outputs(ROWS), lab.outputs(ROWS))


def test_painting_keeps_the_run_until_a_third_class_needs_softmax():
    lab, points = Lab(SMALL), [[-1, -1, 0], [1, 1, 1]]
    lab.change("data", data={"source": "painted", "test": 0})
    with pytest.raises(RefusedError, match="Paint some points"):
        lab.train(1)
    lab.change("paint", data={"points": points})
    lab.train(3)
    lab.change("paint", data={"points": [*points, [1, 0, 1]]})
    assert lab.state["run"]["epoch"] == 3
    lab.change("paint", data={"points": [*points, [2, -2, 2]]}, training={"rate": 0.3})
    lab.train(200)
    assert lab.view["activations"][-1] == "softmax"
    assert lab.outputs([[-1, -1], [1, 1], [2, -2]]).argmax(axis=1).tolist() == [0, 1, 2]


def test_a_table_is_standardised_and_its_exports_take_raw_values():
    lab = Lab(SMALL)
    lab.open_table(flowers(), **FLOWERS)
    lab.train(150)
    assert lab.view["data"]["classes"] == ["iris", "rose", "wild thyme"]
    assert np.trace(lab.view["scores"]["test"]["confusion"]) == 18
    other = Lab()
    other.open(lab.export("npz"))
    centres = np.eye(3) * [1, 5000, 0.01] + [0, 1e5, -3]
    assert other.outputs(centres).argmax(axis=1).tolist() == [1, 0, 2]


def test_a_large_target_is_learnt_in_its_own_units():
    lab, sizes = Lab(SMALL), np.linspace(30, 200, 80)
    rows = "".join(f"{size},{50_000 + 3000 * size}\n" for size in sizes)
    lab.open_table("size,price\n" + rows, target=1, columns=[0], classify=False)
    lab.train(150)
    assert_allclose(lab.outputs([[100], [150]]), [[350_000], [500_000]], rtol=0.05)


@pytest.mark.parametrize("units", [4, 900])
def test_opened_weights_are_kept_and_trained_further(units):
    lab, raw = Lab(), [[1, 1e5, -3]]
    lab.open(network_json([3, units, 3], ["tanh", "softmax"]))
    before = lab.outputs(raw)
    lab.open_table(flowers(), **FLOWERS)
    lab.change(training={"rate": 0})
    lab.train(1)
    assert_allclose(lab.outputs(raw), before, atol=1e-8)
    lab.change(training={"rate": 0.001})
    lab.train(3)
    assert lab.curve[-1][1] < lab.curve[0][1]
    lab.change("restart")
    assert_allclose(lab.outputs(raw), before, rtol=0)


@pytest.mark.parametrize("convention", ["rows", "columns"])
@pytest.mark.parametrize("data", ["features", "table", "edited"])
def test_the_script_repeats_the_training(tmp_path, convention, data):
    lab, rows = Lab("Overfitting"), ROWS
    lab.edit("convention", convention=convention)
    if data == "features":
        lab.change("data", features=["x1", "x1*x2", "sin(2*x2)"])
    elif data == "table":
        lab.open_table(flowers(), **FLOWERS)
        rows = [[1, 1e5, -3], [0, 1.05e5, -2.99]]
    else:
        in_place = STOCK.forward.replace("np.tanh(z)", "np.tanh(z, out=z)")
        from_sums = STOCK.backward.replace("1 - a * a", "1 - forward.tanh(z.copy()) ** 2")
        lab.run(forward=in_place, backward=from_sums + "\nimport forward\n")
        lab.edit("activation", layer=0, name="tanh")
        lab.train(1)
        lab.edit("bias", layer=0, unit=0, value=1)
    lab.train(2)
    lab.ask("train", slice=0)  # one step into an epoch
    for settings in ({"rate": 0.003, "batch": 7}, {"optimiser": "momentum", "l1": 0.01}):
        lab.change(training=settings)
        lab.train(2)
    script = lab.script(tmp_path)
    assert_allclose(script["predict"](rows), lab.outputs(rows), rtol=1e-12)
    assert_allclose(script["predict"](rows, script["train"]()), lab.outputs(rows), rtol=1e-8)


@pytest.mark.parametrize("convention", ["rows", "columns"])
def test_slow_motion_shows_the_step_that_is_then_taken(convention):
    lab = Lab(SMALL)
    lab.edit("convention", convention=convention)
    lab.ask("train", slice=0)
    shown = lab.ask("next step")
    lab.ask("train", slice=0)
    before = shown["before"]
    for index, layer in enumerate(lab.view["pass"]["layers"]):
        W, dW = (
            before["pass"]["layers"][index]["weights"],
            before["backward"]["layers"][index]["dW"],
        )
        assert_allclose(layer["weights"]["cells"], W["cells"] - 0.03 * np.array(dW["cells"]))
        assert layer["weights"] == shown["after"]["pass"]["layers"][index]["weights"]
    assert shown["loss"] < before["backward"]["loss"]


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def test_a_leaky_relu_is_not_trained_until_its_slope_follows():
    lab = Lab("Overfitting")
    lab.run(forward=LEAKY)
    (fault,) = lab.view["faults"]
    assert fault["message"] == "At z = -1.3, `relu` has the slope 0.1, but backward.py uses 0."
    assert fault["places"] == [
        {"file": "forward", "line": line_of(STOCK.forward, RELU)},
        {"file": "backward", "line": line_of(STOCK.backward, RELU_SLOPE)},
    ]
    assert lab.train(1)["question"]["key"] == "gradient"
    assert lab.state["run"] is None
    assert lab.train(1, anyway=True)["view"]["faults"]
    lab.run(backward=LEAKY_SLOPE)
    assert lab.view["faults"] == []
    assert lab.train(1)["state"]["run"]["epoch"] == 2


def test_a_wrong_slope_that_this_network_does_not_use_lets_it_train():
    lab = Lab(SMALL)
    lab.run(forward=LEAKY)
    assert [fault["matters"] for fault in lab.view["faults"]] == [False]
    assert "state" in lab.train(1)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("forward", RELU, "np.clip(z, 0, 6)"),
        ("forward", "Z = X @ W + b ", "Z = X @ W + 2 * b "),
        ("backward", RELU_SLOPE, "np.where(z > 0.1, 1.0, 0.0)"),
        ("backward", "Gradient(dZ, X.T @ dZ,", "Gradient(dZ, X.T @ dZ / len(X),"),
        ("backward", "dZ @ W.T)", "dZ @ abs(W).T)"),
        ("backward", "(A - Y) / A.size", "(Y - A) / A.size"),
    ],
)
def test_any_wrong_gradient_is_found_on_the_line_that_was_changed(file, old, new):
    lab, stock = Lab("Overfitting"), getattr(STOCK, file)
    lab.run(**{file: stock.replace(old, new)})
    assert {"file": file, "line": line_of(stock, old)} in lab.view["faults"][0]["places"]
    assert "question" in lab.train(1)


def test_an_added_activation_needs_a_slope():
    lab = Lab(SMALL)
    lab.run(forward=SQUARE)
    lab.edit("activation", layer=1, name="Square")
    assert "has no slope" in lab.train(1)["question"]["text"]
    lab.run(backward=STOCK.backward + '\nSLOPES["Square"] = lambda z, a: 2 * z\n')
    assert "state" in lab.train(1)


@pytest.mark.parametrize("name", ["Sigmoids too deep", "Fitting a curve", "Overfitting"])
@pytest.mark.parametrize("convention", ["rows", "columns"])
def test_right_code_raises_no_alarm(name, convention):
    lab = Lab(name)
    lab.edit("convention", convention=convention)
    naive = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\nACTIVATIONS['sigmoid'] = sigmoid\n"
    lab.run(forward=STOCK.forward + naive, backward=STOCK.backward.replace(RELU_SLOPE, "a > 0"))
    assert lab.view["faults"] == []


@pytest.mark.parametrize(
    ("rows", "targets", "said"),
    [
        ([[1, 2, 3]], [[1]], "takes 2 values"),
        ([[1, 2]], [[1, 0]], "the network has 1, and the targets have 2"),
        ([[1, 2], [3, 4]], [[1]], "2 rows, but 1 rows of targets"),
        ([[1, np.nan]], [[1]], "`rows` must be"),
        ([[1, 2]], [1], "`targets` must be"),
    ],
)
def test_given_rows_that_do_not_fit_are_refused(rows, targets, said):
    with pytest.raises(RefusedError, match=said):
        Lab().give(np.array(rows), np.array(targets))


@pytest.mark.parametrize("count", [2000, 4000, 100_000])
def test_a_sample_has_both_classes_though_they_take_turns(count):
    lab = Lab(SMALL)
    lab.change("data", data={"source": "circle", "count": count, "test": 0})
    drawn = np.array(lab.view["data"]["points"])[:, 2]
    scored = np.sum(lab.view["scores"]["train"]["confusion"], axis=1)
    assert_allclose([drawn.mean(), scored[0] / scored.sum()], 0.5, atol=0.03)
