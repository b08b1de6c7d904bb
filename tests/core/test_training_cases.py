"""Part two's cases accept any right derivation, refuse subtle wrong ones, and keep their promises.

In `answers/`, a right answer is whole code. A wrong one is the solution with some text replaced,
given as old, new, old, new.
"""

import tomllib
from pathlib import Path

import autograd
import autograd.numpy as anp
import numpy as np
import pytest

import forward
from course import COURSE
from forward_lab.tutor import Numbers
from forward_lab.tutor.grading.grade import judge
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.learner import Outcome
from forward_lab.tutor.values import copy_of

ANSWERS = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted((Path(__file__).parent / "answers").glob("*.toml"))
}
EARLIER = {id: exercise.solution for id, exercise in COURSE.items() if not exercise.is_quiz}
TRAINING = ["descent", "mnist-train"]


def task(id):
    return task_of(COURSE[id].program(), solutions=EARLIER)


def answers(kind):
    return [
        pytest.param(id, answer, id=f"{id}: {name}")
        for id, listed in ANSWERS.items()
        for name, answer in listed[kind].items()
    ]


def failures(id, code):
    """The cases that the code fails, without the time that a diagnosis takes."""
    graded = task(id)
    module = graded.imports.authors_module("answer", f"import numpy as np\n{code}")
    for case in graded.cases:
        args, value, error = copy_of(case.args), None, None
        try:
            with np.errstate(all="ignore"):
                value = graded.call(module, case, args)
        except (ValueError, IndexError) as raised:
            error = raised
        judged = judge(graded, case, Outcome(value, error), args)
        if judged.problem or judged.changed:
            yield case.name


@pytest.mark.parametrize(("id", "code"), answers("right"))
def test_a_right_derivation_passes(id, code):
    assert list(failures(id, code)) == []


@pytest.mark.parametrize(("id", "edits"), answers("wrong"))
def test_a_subtle_mistake_fails(id, edits):
    code = COURSE[id].solution
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert code.count(old) == 1
        code = code.replace(old, new)
    assert list(failures(id, code))


def classifier(X, parameters):
    W1, b1, W2, b2 = (parameters[name] for name in ("W1", "b1", "W2", "b2"))
    Z1 = X @ W1 + b1
    return Z1, anp.maximum(Z1, 0) @ W2 + b2


def mean_cross_entropy(parameters, X, labels):
    logits = classifier(X, parameters)[1]
    return anp.mean(anp.log(anp.exp(logits).sum(axis=1)) - logits[np.arange(len(X)), labels])


def steps_of(args):
    """Each batch with the parameters that meet it, trained by automatic differentiation."""
    X, labels, parameters = args["X"], args["labels"], args["parameters"]
    if "order" in args:
        batches = np.split(args["order"], range(args["batch_size"], len(X), args["batch_size"]))
    else:
        batches = [slice(None)] * args["steps"]
    steps = []
    for rows in batches:
        steps.append((parameters, X[rows], labels[rows]))
        slopes = autograd.grad(mean_cross_entropy)(*steps[-1])
        parameters = {k: v - args["learning_rate"] * slopes[k] for k, v in parameters.items()}
    return steps, parameters


def sums_of(id, args):
    """Every array of sums in a case, with the activation that follows it."""
    if id == "neuron-gradient":
        return [(np.array(args["x"] @ args["w"] + args["b"]), "relu")]
    if id == "layer-backward":
        return [(args["Z"], "relu")]
    if id == "deep-backward":
        return [(c[3], name) for c, name in zip(args["caches"], args["activations"], strict=True)]
    passes = steps_of(args)[0] if id in TRAINING else [(args, args["X"], None)]
    names = ("relu", "softmax")
    return [pair for p, X, _ in passes for pair in zip(classifier(X, p), names, strict=True)]


@pytest.mark.parametrize(
    "id", ["neuron-gradient", "layer-backward", "backprop", "deep-backward", *TRAINING]
)
def test_no_sum_overflows_or_sits_on_the_corner_of_relu(id):
    for case in task(id).cases:
        for Z, activation in sums_of(id, case.args):
            assert activation == "relu" or abs(Z).max() <= 300, case.name
            assert activation != "relu" or abs(Z).min() > 1e-6 * abs(Z).max(), case.name


@pytest.mark.parametrize("id", ["neuron-gradient", "layer-backward", "backprop", "deep-backward"])
def test_the_gradients_run_from_tiny_to_huge_in_both_signs(id):
    results = [task(id).expected(case) for case in task(id).cases]
    parts = [part for r in results for part in (r.values() if isinstance(r, dict) else r)]
    values = np.concatenate([np.ravel(part) for part in parts])
    for sign in (1, -1):
        sizes = sign * values[sign * values > 0]
        assert sizes.min() < 1e-12
        assert sizes.max() > 1e12


def test_backprop_agrees_with_automatic_differentiation():
    for case in task("backprop").cases:
        X, labels, *_ = case.args.values()
        parameters = {name: case.args[name] for name in ("W1", "b1", "W2", "b2")}
        slopes = autograd.grad(mean_cross_entropy)(parameters, X, labels)
        for name, found in zip(parameters, task("backprop").expected(case), strict=True):
            np.testing.assert_allclose(found, slopes[name], rtol=1e-9, atol=1e-30)


def test_deep_backward_agrees_with_automatic_differentiation():
    functions = {
        "relu": lambda Z: anp.maximum(Z, 0),
        "sigmoid": lambda Z: 1 / (1 + anp.exp(-Z)),
        "tanh": anp.tanh,
        "linear": forward.linear,
    }

    def loss(layers, dA, A, activations):
        for (W, b), name in zip(layers, activations, strict=True):
            A = functions[name](W @ A + b)
        return (dA * A).sum()

    graded = task("deep-backward")
    for case in graded.cases:
        dA, caches, activations = case.args.values()
        slopes = autograd.grad(loss)([c[1:3] for c in caches], dA, caches[0][0], activations)
        for n, layer in enumerate(slopes, start=1):
            for name, slope in zip(("dW", "db"), layer, strict=True):
                assert graded.expected(case)[f"{name}{n}"] == pytest.approx(slope, rel=1e-9)


@pytest.mark.parametrize("id", TRAINING)
def test_training_agrees_with_automatic_differentiation(id):
    for case in task(id).cases:
        steps, parameters = steps_of(case.args)
        found = task(id).expected(case)
        if id == "descent":
            found, losses = found
            assert losses == pytest.approx([mean_cross_entropy(*step) for step in steps], rel=1e-9)
        for name, values in parameters.items():
            assert found[name] == pytest.approx(values, rel=1e-9)


@pytest.mark.parametrize("id", ["layer-backward", "deep-backward"])
def test_a_probe_has_new_numbers_in_the_shapes_of_its_case(id):
    graded = task(id)
    for case in graded.cases:
        args = graded.hooks.probe(case, Numbers(seed=0))
        assert args["dA"].shape == case.args["dA"].shape
        assert not np.array_equal(args["dA"], case.args["dA"])
        graded.call(graded.solution, case, args)
