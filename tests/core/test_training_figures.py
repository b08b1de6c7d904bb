import pytest

from course import COURSE, ask, figure

TRAIN = """from backprop import mlp_gradients
def train(X, labels, parameters, learning_rate, steps):
    for _ in range(steps):
        gradients = mlp_gradients(X, labels, *parameters.values())
        for name, gradient in zip(("W1", "b1", "W2", "b2"), gradients):
            parameters[name] -= learning_rate * gradient
    return parameters, [1.0] * steps
"""
EPOCH = """from backprop import mlp_gradients
def train_epoch(X, labels, parameters, learning_rate, batch_size, order):
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        gradients = mlp_gradients(X[batch], labels[batch], *parameters.values())
        for name, gradient in zip(("W1", "b1", "W2", "b2"), gradients):
            parameters[name] -= learning_rate * gradient
    return parameters
"""
FIGURES = {"descent": "descent", "mnist-train": "digit-training"}


def advance(id, code, run, amount="slice", **state):
    side = "yours" if code else "reference"
    return figure(FIGURES[id], id, code, side=side, run=run, advance=amount, **state)


def train(id, code=None, until=lambda run: run["trouble"], **state):
    run = None
    while not run or not (run["over"] or until(run)):
        run = advance(id, code, run, **state)["run"]
    return run


def test_descent_sorts_the_spirals_and_reports_the_loss_before_each_step():
    run = train("descent")
    curves = run["curves"]
    assert (run["trouble"], run["over"]) == (None, True)
    assert curves["training"][-1] > 0.97
    before = [curves["reported"][int(step)] for step in curves["at"][:-1]]
    assert before == pytest.approx(curves["loss"][:-1], rel=1e-3)


@pytest.mark.parametrize(
    ("rate", "told"), [(0.01, "Raise the rate"), (10, "Lower it"), (100, "diverged")]
)
def test_right_code_with_a_bad_rate_is_told_which_way_to_change_it(rate, told):
    assert told in train("descent", TRAIN, rate=rate)["trouble"]


@pytest.mark.parametrize(
    ("id", "right", "slip", "told"),
    [
        ("descent", "-=", "+=", "uphill"),
        ("descent", "* gradient", "* gradient * len(X)", "120 times too far"),
        ("descent", "* gradient", "* gradient / len(X)", "A step has 120 examples"),
        ("descent", "parameters[name] -=", "lost = parameters[name] -", "unchanged"),
        ("descent", "* gradient", "* gradient / 0", "NaN or infinity"),
        ("mnist-train", "labels[batch]", "labels[start : start + len(batch)]", "its own label"),
        ("mnist-train", "* gradient", "* gradient * len(batch)", "32 times too far"),
    ],
)
def test_wrong_code_that_spoils_a_run_is_told_what_its_step_does(id, right, slip, told):
    code = (TRAIN if id == "descent" else EPOCH).replace(right, slip)
    assert told in train(id, code)["trouble"]


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        ("return parameters", "the pair"),
        ("return {}, []", "dict of W1"),
        ("return parameters, []", "shape (4,)"),
        ("1 / 0", "ZeroDivisionError on line 7"),
        ("while True: pass", "too long"),
    ],
)
def test_broken_code_trains_nothing_and_the_reference_does_not_stand_in(slip, told):
    program = COURSE["descent"].program()
    program["config"] |= {"time_limit": 0.5 if "while" in slip else 30}
    code = TRAIN.replace("return parameters, [1.0] * steps", slip)
    state = {"side": "yours", "advance": "slice"}
    view = ask(op="figure", figure="descent", program=program, code=code, state=state)
    assert told in view["problem"]
    assert "run" not in view


def test_a_run_starts_again_for_other_code_another_seed_or_damage():
    run = advance("descent", TRAIN, None)["run"]

    def position(code, run, **state):
        return advance("descent", code, run, "step", **state)["run"]["curves"]["at"][-1]

    assert position(TRAIN, run, rate=2) == 5
    assert position(TRAIN + "# edited", run) == position(TRAIN, run, seed=2) == 1
    assert position(TRAIN, run | {"parameters": run["parameters"][:64]}) == 1


def test_steps_and_slices_train_the_very_same_network():
    sliced = train("mnist-train", EPOCH, lambda run: run["curves"]["at"][-1] >= 200, digits=100)
    stepped = None
    for _ in range(8):  # 32, 32, 32 and 4 digits, twice
        stepped = advance("mnist-train", EPOCH, stepped, "step", digits=100)["run"]
    assert stepped["parameters"] == sliced["parameters"]


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_reference_goes_from_guessing_to_94_percent_in_two_epochs_and_stays_there(seed):
    run = train("mnist-train", seed=seed)
    assert run["curves"]["test"][0] < 0.25
    reached = [
        at
        for at, test in zip(run["curves"]["at"], run["curves"]["test"], strict=True)
        if test >= 0.94
    ]
    assert reached[0] <= 40_000
    assert reached[-1] == run["length"]
    assert run["trouble"] is None


def test_a_hundred_digits_are_learnt_by_heart():
    run = train("mnist-train", digits=100)
    assert (run["trouble"], run["curves"]["training"][-1]) == (None, 1)
    assert run["curves"]["test"][-1] < 0.8


def test_a_run_is_outdated_only_by_other_code_of_the_learner_s():
    run = advance("descent", TRAIN, None)["run"]
    for code, outdated in ((TRAIN, False), (None, False), (TRAIN.replace("-=", "+="), True)):
        assert figure("descent", "descent", code, side="yours", run=run)["outdated"] is outdated
