"""The lessons tell the truth: every number in their prose is worked out again here."""

import math
import re
from itertools import pairwise

import numpy as np
import pytest

import backward
import forward
from course import COURSE, figure
from forward_lab.figures.language import training
from forward_lab.figures.language.weights import shapes as shapes_of
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.values import as_arrays, copy_of

CODE_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"\d+\.\d+")
NOT_COMPUTED = {"0.0", "1.0", "3.0"}  # Python literals, and the version of a licence


def prose(id):
    """The lesson without its code blocks, on one line, with plain minus signs."""
    return " ".join(CODE_BLOCK.sub("", COURSE[id].lesson).replace("−", "-").split())


def module_of(*sources):
    names = {"np": np}
    for source in sources:
        exec(source, names)
    return names


def example(id, index=0):
    return module_of(COURSE[id].cases)["EXAMPLES"][index].args


def number(value, places=4):
    return f"{round(float(value), places) + 0.0:g}"


def numbers(values, places=4):
    return ", ".join(number(value, places) for value in values)


def vector(values):
    return f"`[{numbers(values)}]`"


def weighted_sum(left, right, bias=None):
    """A sum written out as the lessons do: 1×0.5 + 2×(-1) + 0.2 = -1.3."""

    def factor(value):
        return f"({number(value)})" if value < 0 else number(value)

    text = " + ".join(f"{factor(a)}×{factor(b)}" for a, b in zip(left, right, strict=True))
    if bias is not None:
        text += f" {'-' if bias < 0 else '+'} {number(abs(bias))}"
    return f"{text} = {number(np.dot(left, right) + (bias or 0))}"


def two_layers(id, last, convention="rows"):
    """The first example's arrays, and what each of its layers computes."""
    args = {name: np.array(value) for name, value in example(id).items()}
    layers = [(args["W1"], args["b1"], "relu"), (args["W2"], args["b2"], last)]
    return args, *forward.forward_pass(args["X"], layers, convention)


# Each of these yields phrases that its lesson must contain.


def neuron():
    x, w, b = example("neuron").values()
    z = np.dot(x, w) + b
    yield f"inputs are {vector(x)}, the weights are {vector(w)} and the bias is {b}"
    yield weighted_sum(x, w)
    yield f"`z` is {number(np.dot(x, w))} + {b} = {number(z)}"
    yield f"`a` is {number(forward.relu(z))}"
    x, w, b = example("neuron", 1).values()
    z = np.dot(x, w) + b
    yield f"`z` is {number(z)}, so `a` is {number(forward.relu(z))}"
    yield f"sum is {weighted_sum([1, 1], [2, -1], -3)}"


def activations():
    z = np.array(example("activations")["z"])
    off, on = (" and ".join(map(number, part)) for part in (z[z < 0], z[z > 0]))
    yield f"replaces {off} with 0, and keeps {on}"
    row = np.array(example("activations", 3)["z"][0])
    yield f"the row {vector(row)}"
    yield f"about {number(np.e, 3)}"
    yield f"each entry: {numbers(np.exp(row), 3)}"
    yield f"up: {number(np.exp(row).sum(), 3)}"
    yield f"total: {numbers(forward.softmax(row), 3)}"
    yield f"A sum of 0 gives {number(forward.sigmoid(0))}."
    yield f"A sum of 0 gives {number(forward.tanh(0))}."
    yield f"above about {int(np.log(np.finfo(float).max))}"
    large = row + 1000
    yield f"{vector(large)} becomes {vector(large - large.max())}"
    assert forward.softmax(10 * row)[-1] > 0.9999
    yield "more than 99.99%"


def two_layer():
    args, hidden, output = two_layers("two-layer", "linear")
    yield f"features {vector(args['X'][0])}"
    for unit, (w, b, a) in enumerate(zip(args["W1"].T, args["b1"], hidden.A[0], strict=True)):
        yield f"| {unit + 1} | {weighted_sum(args['X'][0], w, b)} | {number(a)} |"
    yield weighted_sum(hidden.A[0], args["W2"][:, 0], args["b2"][0])
    yield f"= {number(output.A[0, 0])}."
    yield f"see {vector(hidden.Z[0])}, then {vector(hidden.A[0])}, then {number(output.A[0, 0])}"


def binary_classifier():
    args, hidden, output = two_layers("binary-classifier", "sigmoid")
    yield f"features {vector(args['X'][0])}"
    yield weighted_sum(args["X"][0], args["W1"][:, 0], args["b1"][0, 0])
    yield f"all three are {vector(hidden.Z[0])}"
    yield f"after ReLU: {vector(hidden.A[0])}"
    yield weighted_sum(hidden.A[0], args["W2"][:, 0], args["b2"][0, 0])
    yield f"sigmoid of that: {number(output.A[0, 0], 5)}"
    yield f"about {output.A[0, 0]:.0%}"
    yield f"(n, h) | {hidden.A.shape} |"
    yield f"(n, k) | {output.A.shape} |"
    for z in (-4, 0, 4):
        yield f"| {z} | {number(forward.sigmoid(z), 3)} |"


def softmax_mlp():
    args, hidden, output = two_layers("softmax-mlp", "softmax")
    shifted = output.Z[0] - output.Z[0].max()
    yield f"first example, {vector(args['X'][0])}"
    yield f"sums are {vector(hidden.Z[0])}, and ReLU makes them {vector(hidden.A[0])}"
    yield f"scores {vector(output.Z[0])}"
    yield f"from both: {vector(shifted)}"
    yield f"exponentials: {vector(np.exp(shifted))}"
    yield f"total, {number(np.exp(shifted).sum())}, to get {vector(output.A[0])}"
    yield f"gives {vector(output.A[1])}"
    for logits in ([1, 2], [101, 102]):
        yield vector(logits)
        yield f"both give {vector(forward.softmax(np.array(logits)))}"
    all_off = forward.mlp_forward(**example("softmax-mlp", 2))
    yield f"off gives {vector(forward.softmax(all_off)[0])}"
    yield f"Below about {int(np.log(np.finfo(float).smallest_subnormal) - np.log(2))}"
    yield f"{number(forward.softmax(output.Z[[0, 0]], axis=None)[0].sum())}, because the two rows"


def shapes():
    def arrays(inputs, units, examples):
        layer, A_prev = forward.DenseLayer(inputs, units), np.zeros((inputs, examples))
        A = layer.forward(A_prev)
        made = {"W": layer.W, "b": layer.b, "A_prev": A_prev, "Z": layer.cache[3], "A": A}
        return {name: array.shape for name, array in made.items()}

    worked = arrays(3, 2, 7)
    yield f"is {worked['W']} times {worked['A_prev']}"
    yield f"in a column: {worked['b']}"
    yield from (f"`{name}` is {worked[name]}" for name in "ZA")
    first, second = COURSE["shapes"].config["questions"]
    for name, shape in arrays(*first["sizes"], first["examples"]).items():
        yield f"| `{name}` | {shape} |"
    for n, (inputs, units) in enumerate(pairwise(second["sizes"]), start=1):
        made = arrays(inputs, units, 1)
        yield f"| {inputs} → {units} | `W{n}` is {made['W']} | `b{n}` is {made['b']} |"


def deep_forward():
    X, parameters, names = example("deep-forward").values()
    layers = [(parameters[f"W{n}"], parameters[f"b{n}"], a) for n, a in enumerate(names, start=1)]
    steps = forward.forward_pass(X, layers, "columns")
    yield weighted_sum(parameters["W1"][0], np.array(X)[:, 0], parameters["b1"][0][0])
    for n, (name, (Z, A)) in enumerate(zip(names, steps, strict=True), start=1):
        yield f"| {n} | {numbers(Z[:, 0])} | {name} | {numbers(A[:, 0])} |"
    yield f"gives {number(steps[-1].A[0, 1])}"
    yield "the shapes {}, {} and {}".format(*(step.Z.shape for step in steps))


def init():
    for n, (inputs, units) in enumerate(pairwise(example("init")["model_shape"]), start=1):
        layer, spread = forward.DenseLayer(inputs, units), number(np.sqrt(2 / inputs), 3)
        yield f"`W{n}` is {layer.W.shape} | `b{n}` is {layer.b.shape} | {inputs} | {spread} |"
    W, X = np.random.default_rng(0).standard_normal((2, 100, 100))
    yield f"about {(W @ X).std() / X.std():.0f} times as spread out"
    assert (abs(W) < 1).mean() == pytest.approx(2 / 3, abs=0.03)
    yield "about two values in three"
    yield f"near {number(np.sqrt(2 / 400), 3)}. A spread of {number(np.sqrt(2 / 100), 3)} means"
    yield f"and {number(2 / 400)} that the square root is missing"


def mlp_class():
    X, layers = as_arrays(example("mlp-class")).values()
    hidden, output = forward.forward_pass(X, layers, "columns")
    (W, b, _), a = layers[1], hidden.A[:, 0]
    yield f"sums are {vector(hidden.Z[:, 0])}"
    yield f"makes them {vector(a)}"
    yield weighted_sum(W[0, a > 0], a[a > 0], b[0, 0])
    yield f"Sigmoid gives {number(output.A[0, 0])}"


def mnist_forward():
    args, hidden, output = two_layers("mnist-forward", "softmax", "columns")
    yield f"`X`, {vector(args['X'][:, 0])}"
    yield weighted_sum(args["W1"][0], args["X"][:, 0], args["b1"][0, 0])
    yield f"`Z1` is {vector(hidden.Z[:, 0])}"
    yield f"{vector(hidden.A[:, 0])} in `A1`"
    yield f"{vector(output.Z[:, 0])} in `Z2`"
    yield f"{vector(output.A[:, 0])} in `A2`"
    W1, b1, W2, b2 = module_of(COURSE["mnist-forward"].starter)["init_params"]()
    yield f"between {number(W1.min(), 1)} and {number(W1.max(), 1)}"
    yield f"is {28 * 28} numbers"
    yield f"{W1.size + b1.size + W2.size + b2.size:,} parameters"
    yield f"{W1.size + W2.size:,} multiplications"

    data = COURSE["mnist-forward"].folder / "data"
    with np.load(data / "digits.npz") as digits, np.load(data / "weights.npz") as weights:

        def accuracy(network):
            W1, b1, W2, b2 = (weights[f"{network}_{name}"] for name in ("W1", "b1", "W2", "b2"))
            layers = [(W1, b1, "relu"), (W2, b2, "softmax")]
            A2 = forward.forward_pass(digits["images"].T / 255, layers, "columns")[-1].A
            return (A2.argmax(axis=0) == digits["labels"]).mean()

        assert 0.07 < accuracy("random") < 0.13
        assert min(accuracy("trained"), accuracy("wide")) > 0.92
        yield f"reads {len(digits['labels']):,} real digits"
    yield "about one in ten"
    yield "more than 92%"


def transformer_ffn():
    args, hidden, output = two_layers("transformer-ffn", "linear")
    x, a = args["X"][0, 0], hidden.A[0, 0]
    yield f"{len(x)} numbers for each word and {len(a)} hidden units"
    yield f'"the", which is {vector(x)}'
    yield weighted_sum(x, args["W1"][:, -1], args["b1"][-1])
    yield f"ReLU leaves {vector(a)}"
    yield weighted_sum(a[a > 0], args["W2"][a > 0, 0], args["b2"][0])
    yield f"they are {vector(output.A[0, 0])}"
    yield f"${(args['W1'].size + args['W2'].size) // len(x) ** 2}d^2$ multiplications"


def solved(id, index=0):
    """An example's arguments, and what the solution makes of them."""
    task = task_of(COURSE[id].program())
    return task.examples[index].args, task.expected(task.examples[index])


def classifier(W1, b1, W2, b2, **_):
    return [(W1, b1, "relu"), (W2, b2, "softmax")]


def forward_bug():
    args, probabilities = solved("forward-bug")
    pixels = args["images"].reshape(-1, 1) / 255
    hidden, _ = forward.forward_pass(pixels, classifier(**args), "columns")
    yield f"pixels are {vector(pixels[:, 0])}, the hidden activations are {vector(hidden.A[:, 0])}"
    yield f"probabilities are {vector(probabilities[:, 0])}"

    data = COURSE["mnist-forward"].folder / "data"
    with np.load(data / "digits.npz") as digits, np.load(data / "weights.npz") as weights:
        trained = [weights[f"trained_{name}"] for name in ("W1", "b1", "W2", "b2")]
        read = module_of(COURSE["forward-bug"].starter)["read_digits"]
        guesses = read(digits["images"].reshape(-1, 28, 28), *trained).argmax(axis=0)
        assert (guesses == digits["labels"]).mean() < 0.13
    yield "no better than guessing"


def loss():
    for probability in (1, 0.5, 0.01):
        yield f"| {probability} | {number(-np.log(probability), 3)} |"
    for index, place in enumerate(("second", "first")):
        args, found = solved("loss", index)
        (logits,) = args["logits"]
        yield f"logits are {vector(logits)}, and softmax gives {vector(forward.softmax(logits))}"
        yield f"minus the log of the {place}: {number(found, 5)}"
    yield f"an ordinary number: {number(solved('loss', 2)[1])}"
    args, found = solved("loss", 3)
    errors = args["predictions"] - args["targets"]
    yield f"are {vector(errors)}. Their squares are {vector(errors**2)}, and the mean is {number(found)}"
    yield f"-log({1 / 10}), about {number(np.log(10), 3)}"


def slope():
    args, gradient = solved("slope")
    f, x = args.values()
    yield f"squares of {vector(x)}. Try it by hand with a step of 0.1"
    for name, step, found in zip(("first", "second"), 0.1 * np.eye(2), gradient, strict=True):
        yield f"| {name} | {number(f(x + step))} | {number(f(x - step))} | {number(found)} |"
    args, rough = solved("slope", 1)
    true = 3 * args["x"][0] ** 2 * args["x"][1]
    yield f"is {number(true)}. The step is so large that the answer is {number(rough[0])}"
    yield f"`1e-5`, is {1e-5:.5f}"
    yield f"keeps about {-np.log10(np.finfo(float).eps):.0f} digits"
    yield "`[4, -0.5]`"
    yield f"{number(4 / 0.5)} times as much"


def neuron_gradient():
    args, (dw, db) = solved("neuron-gradient")
    x, w, b, target = args.values()
    z = number(w @ x + b)
    yield f"inputs {vector(x)} and a target of {number(target)}"
    yield f"`z` is {z}, so `a` is {z} and the loss is {number((w @ x + b - target) ** 2)}"
    yield f"2×({z} - {number(target)}) = {number(db)}"
    yield f"{vector(dw)}. `db` is {number(db)}"


def layer_backward():
    args, (dX, dW, db) = solved("layer-backward")
    dA, X, W, Z = args.values()
    yield f"input is {vector(X[0])}, and its sums are {vector(Z[0])}"
    yield f"`dA` is {vector(dA[0])}. The third unit is off, so `dZ` is {vector(db)}"
    yield f"{vector(dW[0])} and {vector(dW[1])}"
    yield f"weights {vector(W[0])}, so its gradient is {weighted_sum(db, W[0])}"
    yield f"`dX` is {vector(dX[0])}"


def backprop():
    args, _ = solved("backprop")
    layers, Y = classifier(**args), backward.one_hot(args["labels"], 2)
    hidden, output = forward.forward_pass(args["X"], layers)
    found, (first, second) = backward.loss_and_gradients(args["X"], Y, layers)
    yield f"`A1` is {vector(hidden.A[0])}, the logits are {vector(output.Z[0])}"
    yield f"`A2` is {vector(output.A[0])}. The loss is {number(found, 5)}"
    yield f"`Y` is {vector(Y[0])}, so `dZ2` is {vector(second.dZ[0])}"
    yield f"The first is {vector(second.dW[0])}"
    yield f"`dA1` is {vector(second.dX[0])}"
    yield f"`dZ1` is {vector(first.dZ[0])}"
    yield f"The second is {vector(first.dW[1])}"
    for index in (0, 1):
        yield f"`db2` add up to {number(solved('backprop', index)[1][3].sum())}."


def deep_backward():
    args, found = solved("deep-backward")
    (X, _, _, Z1), (A1, W2, _, Z2) = args["caches"]
    a = forward.sigmoid(Z2.item())
    yield f"input {vector(X[:, 0])}, a ReLU layer with the sums {vector(Z1[:, 0])}"
    yield f"sum is {number(Z2.item())}. Start at the end, where `dA` is {number(args['dA'].item())}"
    yield f"gives {a} there, so its slope is {a * (1 - a)} and `dZ` is {found['db2'].item()}"
    yield f"input was {vector(A1[:, 0])}, so `dW2` is {vector(found['dW2'][0])}"
    yield f"are {vector(W2[0])}, so it hands back {vector(W2[0] * found['db2'].item())}"
    yield f"`dZ` is {vector(found['db1'][:, 0])}"
    yield f"times the input: {vector(found['dW1'][0])}"
    assert round((a * (1 - a)) ** 10 * 1e6) == 1
    yield "about one millionth"


def descent():
    args, (trained, (first,)) = solved("descent")
    rate, slope = args["learning_rate"], solved("backprop")[1][0][0, 0]
    yield f"learning rate of {rate}. 1. The loss before the step is {number(first)}"
    yield f"becomes 1 - {rate}×({slope}) = {number(trained['W1'][0, 0])}"
    second, _ = backward.loss_and_gradients(args["X"], [[1, 0]], classifier(**trained))
    yield f"from a loss of {number(second)}"


def mnist_train():
    args, _ = solved("mnist-train")
    order, size = args["order"], args["batch_size"]
    yield f"batch size of {size} and the order {vector(order)}"
    for step, rows in enumerate(np.split(order, range(size, len(order), size)), start=1):
        yield f"| {step} | {numbers(rows)} | {numbers(args['labels'][rows])} |"
    data = COURSE["mnist-train"].folder / "data"
    with np.load(data / "training.npz") as training, np.load(data / "digits.npz") as test:
        count = len(training["labels"])
        yield f"from 32 images points roughly the same way as one from all {count:,}"
        yield f"makes {count // 32} steps"
        yield f"{len(test['labels']):,} test digits"


def training_bug():
    args, (right, _) = solved("training-bug")
    train = (
        task_of(COURSE["training-bug"].program())
        .imports.authors_module("starter", COURSE["training-bug"].starter)
        .train
    )

    def first_weight(rate):
        return train(**copy_of(args) | {"learning_rate": rate})[0]["W1"][0, 0]

    slope = solved("backprop")[1][0][0, 0]
    yield f"gradient is {slope}, so it should become {number(right['W1'][0, 0])}"
    yield f"The starter makes it {number(first_weight(0.1))}"
    large, small = (100 * ((1 - first_weight(rate)) / rate / slope - 1) for rate in (0.1, 0.001))
    yield f"{number(large)}% too large at a rate of 0.1, and only {number(small)}% at a rate of 0.001"


def listed(values):
    return " ".join(f"| {vector(row)}" for row in values)


def autograd():
    data, (for_a, for_b) = solved("autograd")[1]
    yield f"the result c×c is {number(data)}"
    yield f"hands b the gradient -4×2 = {number(for_b)}"
    yield f"With the 12, a has {number(for_a)}"


def array_gradients():
    yield f"along a new axis | {vector(solved('array-gradients')[1])}"
    yield f"which is {vector(solved('array-gradients', 2)[1][2])}"


def adam():
    args, (p, m, v) = solved("adam")
    yield f"rate is {args['learning_rate']}. One gradient is {args['g'][0]}"
    yield f"usually {number(1 - m[0] / args['g'][0])} and {number(1 - v[1] / args['g'][1] ** 2)}"
    yield f"| `v` | {v[0]:.7f} | {number(v[1])} |"
    for name, row in {"`m`": m, "`v`, corrected": np.sqrt(v / 0.001), "new `p`": p}.items():
        yield f"{name} | {number(row[0])} | {number(row[1])} |"


def bigram():
    P, loss = solved("bigram")[1], solved("bigram", 1)[1]
    yield from (f"{vector(row)} |" for row in P)
    yield f"chances {P[0, 1]}, {P[1, 2]}, {P[2, 1]} and {P[1, 0]}. The mean of their -log is {number(loss)}"
    names = (COURSE["bigram"].folder / "data/names.txt").read_text("utf-8").splitlines()
    yield f"{len(names):,} real first names"
    on_names = figure("own", "bigram")["caption"].split()[-1].rstrip(".")
    yield f"27 tokens gives {np.log(27):.1f}. The bigram gets {float(on_names):.2f} on the names"


def sampling():
    yield f"temperature of 0.5 become `[4, 2, 0]`, and their softmax is {vector(solved('sampling')[1])}"
    yield f"the whole: {vector(solved('sampling', 1)[1])}"
    args, ids = solved("sampling", 2)
    for (last, added), draw in zip(pairwise(ids), args["draws"], strict=True):
        row = np.exp(args["model"]([last])[0])
        yield f"| {last} {listed([row, row.cumsum()])} | {draw} | {added} |"
    assert any(
        case.args.get("temperature") == 0.01 for case in task_of(COURSE["sampling"].program()).cases
    )
    yield "finite at a temperature of 0.01"


def attention():
    output, weights = solved("attention")[1]
    yield f"the scores are {vector([0, 2 / np.sqrt(2)])}"
    yield f"softmax is {vector(weights[1])}"
    yield f"makes {vector(output[1])}"


def multi_head():
    output = solved("multi-head")[1][1]
    yield f"{vector(forward.softmax(np.zeros(2)))} | 10 and 0 | {number(output[0])} |"
    yield f"{vector(forward.softmax(np.array([0.0, 4])))} | 0 and 20 | {number(output[1])} |"


def block():
    args, normed = solved("block")
    yield f"mean is {args['X'].mean()}, and taking that away leaves {vector(args['X'] - args['X'].mean())}"
    yield f"squares is {args['X'].var()}"
    yield f"root gives {vector(normed)}"


def gpt():
    logits, stream = solved("gpt")[1][1], np.array([1.0, 0, 1])
    yield f"that is {vector((stream - stream.mean()) / np.sqrt(stream.var() + 1e-5))}"
    yield f"the logits, {vector(logits)}"
    sizes = (64, 64, 96, 3), (50257, 1024, 768, 12)
    ours, real = (sum(map(math.prod, shapes_of(*each).values())) for each in sizes)
    with np.load(COURSE["sampling"].folder / "data/model.npz") as file:
        assert sum(array.size for array in file.values() if array.dtype.kind == "f") == ours
    yield f"| weights | {round(ours, -3):,} | {real:,} |"


def gpt_train():
    first, second = forward.softmax(solved("gpt")[1])[:, 0]
    yield f"chances {number(first, 3)} and {number(second, 3)}"
    yield f"-log is {number(solved('gpt-train', 1)[1])}"
    yield f"About {np.log(27):.1f}, which is the log of 27"
    yield f"draws {training.BATCH} random starts"


def gpt2():
    yield f"| {' '.join(solved('gpt2', 1)[1])} | none |"


def gpt_bug():
    return []


def phrases(id):
    return list(globals()[id.replace("-", "_")]())


@pytest.mark.parametrize("id", COURSE)
def test_the_lesson_quotes_the_computed_numbers(id):
    assert [phrase for phrase in phrases(id) if phrase not in prose(id)] == []


@pytest.mark.parametrize("id", COURSE)
def test_no_decimal_in_the_lesson_goes_unchecked(id):
    checked = set(DECIMAL.findall(" ".join(phrases(id))))
    assert set(DECIMAL.findall(prose(id))) - checked - NOT_COMPUTED == set()
