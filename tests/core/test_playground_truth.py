"""What the playground shows and says is true of values of any size."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from forward_lab.playground.state import STOCK
from playground import RELU, Lab, homes, network_json

SMALL = "A small network"
PRICES = {"target": 2, "columns": [0, 1], "classify": False}
DEAR = {"target": 3, "columns": [0, 1], "classify": True}


def set_by_hand(lab, value=0.5):
    lab.edit("weight", layer=0, unit=0, value=value, **{"from": 0})


@pytest.mark.parametrize("preset", [SMALL, "Solving the spiral", None])
@pytest.mark.parametrize("choice", [PRICES, DEAR])
def test_a_table_is_learnt_after_a_weight_was_set_by_hand(preset, choice):
    lab = Lab(preset) if preset else Lab()
    set_by_hand(lab)
    lab.open_table(homes(), **choice)
    assert not lab.train(150)["stopped"]
    assert lab.view["scores"]["train"]["loss"] < 0.2


def test_points_are_learnt_after_a_table_whose_weight_was_set_by_hand():
    lab = Lab(SMALL)
    lab.open_table(homes(), **DEAR)
    set_by_hand(lab, 0.001)
    lab.change("data", data={"source": "clusters", "table": None})
    lab.train(10)
    assert lab.view["scores"]["train"]["accuracy"] > 0.95


@pytest.mark.parametrize("epochs", [0, 20])
def test_hand_set_weights_that_suit_a_table_are_kept(epochs):
    lab = Lab(SMALL)
    lab.open_table(homes(), **PRICES)
    set_by_hand(lab, 0.001)
    if epochs:
        lab.train(epochs)
    before = lab.layers
    lab.change("data", data={"seed": 2})
    assert lab.layers == before


@pytest.mark.parametrize("opened", [True, False])
def test_weights_that_are_too_large_for_a_table_are_blamed_and_not_the_rate(opened):
    lab = Lab()
    if opened:
        lab.open(network_json([2, 4, 1], ["relu", "linear"]))
    before = lab.layers
    lab.open_table(homes(), **PRICES | {"target": 0, "columns": [1, 2]})
    assert (lab.layers == before) == opened
    set_by_hand(lab, 3)
    said = " ".join([lab.train(5)["stopped"], *(lab.view["health"] or {"notes": []})["notes"]])
    assert "far too large" in said
    assert "rate" not in said


def test_a_tables_network_keeps_its_inputs_without_the_table():
    lab = Lab(SMALL)
    lab.open_table(homes(), **PRICES)
    shown = lab.view["pass"]
    assert_allclose(shown["inputs"]["cells"], [[1500, 1990]], atol=100)
    lab.change(data={"source": "none", "table": None})
    assert lab.view["pass"] == shown | {"inputNames": None}
    assert_allclose(lab.view["picture"]["box"], [[500, 2500], [1955, 2025]], atol=150)
    lab.change("initialise")
    assert lab.view["picture"]["box"] == [[-3, 3]] * 2


def test_small_weights_of_a_large_layer_are_not_shown_as_zero():
    lab, layer = Lab(), {"weights": [[3.21e-6] * 21] * 21, "activation": "linear"}
    lab.open(json.dumps({"convention": "rows", "layers": [layer]}).encode())
    assert lab.view["pass"]["layers"][0]["weights"]["cells"][0][0] == 3.21e-6


@pytest.mark.parametrize(
    ("relu", "said"),
    [
        ("z * np.nan", "At z = -1.3, `relu` gives nan"),
        ("np.sqrt(z) ** 2", "At z = -1.3, `relu` gives nan"),
        ("np.where(z > 0, z, -np.inf)", "At z = -1.3, `relu` gives -inf"),
        ("z * (1 + z / abs(z)) / 2", "At z = 0, `relu` gives nan"),
    ],
)
def test_an_activation_with_no_value_has_no_slope_that_agrees(relu, said):
    lab = Lab("Overfitting")
    lab.run(forward=STOCK.forward.replace(RELU, relu))
    assert lab.view["faults"][0]["message"].startswith(said)
    assert lab.train(1)["question"]["text"].startswith(said)


def test_a_loss_with_no_value_has_no_slope_that_agrees():
    lab = Lab("Overfitting")
    lab.run(forward=STOCK.forward.replace("Z = X @ W + b ", "Z = X @ W + b * np.nan "))
    assert "the loss is nan" in lab.view["faults"][0]["message"]


def in_javascript(expression):
    script = f"""import {{ format }} from "./components/text.js";
        import {{ amounts }} from "./playground/amount.js";
        console.log(JSON.stringify({expression}));"""
    command = ["node", "--input-type=module", "-e", script]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2] / "web"))


def test_a_number_is_shown_to_two_digits_at_least_and_a_large_one_whole():
    values = [
        float(f"{first}e{power}")
        for first in (1, -1.49, 3.62266, 9.996)
        for power in range(-14, 22)
    ]
    for texts in in_javascript(f"[2, 3, 4, 11].map((n) => {values}.map((v) => format(v, n)))"):
        shown = np.array([float(text.replace("−", "-")) for text in texts])
        assert_allclose(shown, values, rtol=0.05)
        assert_allclose(shown[abs(shown) > 100], np.array(values)[abs(shown) > 100], rtol=0.005)
    cases = [362266.4, 1e10, 25e6, -0.014, 1.26e-5, 0.5, 1e-16]
    wanted = ["362266", "1e10", "2.5e7", "−0.014", "1.3e−5", "0.5", "0"]
    assert in_javascript(f"{cases}.map((value) => format(value, 2))") == wanted


def test_the_ends_of_a_narrow_range_are_told_apart():
    shown = in_javascript("[[40.71234, 40.71891], [-3, 3], [950.2, 362266.4]].map(amounts)")
    assert shown == [["40.7123", "40.7189"], ["−3", "3"], ["950", "362,266"]]
