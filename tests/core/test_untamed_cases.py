"""An answer that is right only for small or tame inputs fails, in every exercise."""

import json
from pathlib import Path

import numpy as np
import pytest

from course import CODING, COURSE, SOLUTIONS, run
from forward_lab.tutor.grading.grade import attempt
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.running.learner import compile_source

ANSWERS = json.loads((Path(__file__).parent / "answers" / "untamed.json").read_bytes())
HELPERS = """import numpy as np
def first(count, A, axis=0):
    return np.take(A, range(min(count, np.shape(A)[axis])), axis)
def only(count, A, axis=0):
    return np.moveaxis(np.moveaxis(A, axis, -1) * (np.arange(np.shape(A)[axis]) < count), -1, axis)
def scaled(X):
    return X / 255 if X.min() >= 0 and 100 < X.max() <= 255 else X
def in_memory_order(A):
    return A.ravel("K").reshape(A.shape)
"""


def wrapped(text, *changes):
    """Each change puts something around `text`, which it writes as `{}`."""
    return [(text, change.replace("{}", text)) for change in changes]


def layer(product, X, W, rows):
    """The first layer's product, with too few examples, inputs or units, or a misread input."""
    examples, other = (0, 1) if rows else (1, 0)
    wrong_inputs = [f"only(1024, {X}, {examples})", f"only(256, {X}, {other})"]
    wrong_inputs += [f"scaled({X})", f"in_memory_order({X})"]
    changes = [product.replace(X, each) for each in wrong_inputs]
    return [(product, each) for each in (*changes, product.replace(W, f"only(256, {W}, {other})"))]


def clipped(logits):
    return wrapped(logits, "np.minimum({}, 100)", "np.maximum({}, -100)")


def before(line, *added):
    indent = line[: len(line) - len(line.lstrip())]
    return [(line, f"{indent}{each}\n{line}") for each in added]


BY_NAME = '(parameters[name] for name in ("W1", "b1", "W2", "b2"))'
KEY_ORDER = (BY_NAME, "parameters.values()")
RELU_CAP = ("np.maximum(Z1, 0)", "np.clip(Z1, 0, 1e6)")


def training(last_line):
    return [
        KEY_ORDER,
        *[("range(steps)", f"range({n})") for n in ("min(steps, 200)", "max(steps, 1)")],
        *before("    losses = []", "X, labels = X[:1024], labels[:1024]", "X = scaled(X)"),
        *before("    losses = []", "labels = labels.astype('uint8')", "X = only(256, X, 1)"),
        *before("    losses = []", "W1[:] = in_memory_order(W1)", "W2[256:] = 0"),
        *before(
            last_line,
            "if losses[-1] < 1e-9: break",
            "if len(losses) > 20 and losses[-21] - losses[-1] < 1e-6: break",
            "if len(losses) > 1 and losses[-1] > losses[-2]: break",
            "if len(losses) == 100: learning_rate /= 2",
            "losses[-1] = min(losses[-1], 100.0)",
        ),
    ]


SLIPS = {
    "neuron": [("np.dot(w, x)", f"np.dot(w, {x})") for x in ("only(1024, x)", "x.astype('i1') if x.dtype.kind == 'i' else x")],
    "activations": [
        *wrapped("np.maximum(z, 0)", "only(1024, {})", "only(64, {}, -1)", "in_memory_order({})"),
        *wrapped("np.tanh(z)", "only(1024, {})", "only(64, {}, -1)", "in_memory_order({})"),
        *wrapped("np.exp(-np.abs(z))", "only(1024, {})", "only(64, {}, -1)", "in_memory_order({})"),
        ("np.sum(powers, ", "np.sum(first(64, powers, axis), "),
    ],
    "two-layer": [*layer("X @ W1", "X", "W1", True), *wrapped("A1 @ W2", "only(256, {}, 1)")],
    "binary-classifier": [*layer("X @ W1", "X", "W1", True), *wrapped("A1 @ W2", "only(256, {}, 1)")],
    "softmax-mlp": [  # its lesson bounds the sizes
        *wrapped("X @ W1", "only(255, {})", "only(127, {}, 1)", "only(127, X, 1) @ W1", "scaled(X) @ W1", "in_memory_order(X) @ W1"),
        *wrapped("hidden @ W2", "only(31, {}, 1)"),
    ],
    "deep-forward": [
        *wrapped("@ A", "@ only(1024, A, 1)", "@ only(256, A)", "@ scaled(A)", "@ in_memory_order(A)"),
        ("enumerate(activations", "enumerate(activations[:32]"),
        ("powers.sum(", "powers[:64].sum("),
    ],
    "init": [("len(model_shape)", "min(len(model_shape), 33)"), ("gain / fan_in", "gain / min(fan_in, 1024)")],
    "mlp-class": [*layer("self.W @ A_prev", "A_prev", "self.W", False), ("in self.layers:", "in self.layers[:32]:")],
    "mnist-forward": [*layer("W1 @ X", "X", "W1", False), ("powers.sum(", "powers[:64].sum(")],
    "transformer-ffn": [
        *wrapped("X @ W1", "only(256, {})", "only(1024, {}, 1)", "only(256, {}, 2)", "only(64, X, 2) @ W1", "in_memory_order(X) @ W1"),
    ],
    "forward-bug": [
        *wrapped("W1 @ X", "only(1024, {}, 1)", "only(256, {})", "W1 @ only(784, X)"),
        ("height * width).T", "height * width, order='A').T"),
        ("powers.sum(", "powers[:64].sum("),
        *clipped("W2 @ hidden + b2"),
    ],
    "loss": [
        *wrapped("errors**2", "first(1024, {})", "first(256, {}, -1)"),
        ("predictions - targets", "predictions.ravel('K') - targets.ravel('K')"),
        ("picked.mean()", "picked[:1024].mean()"),
        (", labels]", ", labels.astype('uint8')]"),
        ("shifted = logits", "shifted = in_memory_order(logits)"),
    ],
    "slope": [
        *wrapped("np.ndindex(x.shape)", "list({})[:256]", "np.ndindex(x.shape[:4])"),
        ("x[index] = start + h", "x.reshape(-1)[np.ravel_multi_index(index, x.shape)] = start + h"),
    ],
    "neuron-gradient": [*wrapped("dz * x", "only(1024, {})", "dz * scaled(x)"), ("max(z, 0.0)", "min(max(z, 0.0), 1e6)")],
    "layer-backward": [
        *wrapped("X.T", "only(1024, X).T", "only(256, {})", "in_memory_order(X).T"),
        *wrapped("W.T", "only(256, {})"),
        ("Z > 0", "(Z > 0) & (Z < 1e6)"),
    ],
    "backprop": [*layer("X @ W1", "X", "W1", True), *clipped("A1 @ W2 + b2"), RELU_CAP, ("[labels]", "[np.uint8(labels)]")],
    "deep-backward": [
        *wrapped("A_prev.T", "only(1024, {})", "only(256, {}, 1)", "in_memory_order(A_prev).T"),
        *wrapped("W.T", "only(256, {}, 1)"),
        ("len(caches), 0, -1", "len(caches), max(len(caches) - 32, 0), -1"),
        ("return Z > 0", "return (Z > 0) & (Z < 1e6)"),
    ],
    "descent": [*training("        W1 = W1 - learning_rate * dW1"), *clipped("np.maximum(X @ W1 + b1, 0) @ W2 + b2")],
    "training-bug": [*training("        dZ2 = (A2 - Y) / len(X)"), *clipped("A1 @ W2 + b2"), RELU_CAP],
    "mnist-train": [
        KEY_ORDER,
        *wrapped("range(0, len(order), batch_size)", "{}[:200]"),
        *before("    for start", "order = order.astype('uint8')", "order = order[:1024]", "batch_size = min(batch_size, 1024)"),
        *before("    for start", "X = scaled(X)", "X = only(256, X, 1)", "labels = labels.astype('uint8')"),
        *before("    for start", "W1[:] = in_memory_order(W1)", "W2[256:] = 0", "b2 -= b2 - b2.clip(-100, 100)"),
        *before("        W1 -=", "if abs(db2).max() < 1e-9: break"),
    ],
}  # fmt: skip


def is_caught(id, code):
    """The newest cases come last, and one that fails is enough."""
    task = task_of(COURSE[id].program(), solutions=SOLUTIONS)
    learner = task.learner()
    assert not learner.load(compile_source(HELPERS + code)).error
    with np.errstate(all="ignore"):
        assert not attempt(task, learner, task.cases[0]).problem, code
        return any(attempt(task, learner, case).problem for case in reversed(task.cases))


SLIPS |= {
    "autograd": [
        ("max(self.data, 0.0)", "min(max(self.data, 0.0), 1e6)"),
        ("float(self.data > 0)", "float(self.data > 1e-6)"),
        ("Value(math.exp(self.data),", "Value(math.exp(min(self.data, 100)),"),
    ],
    "array-gradients": [
        ("while grad.ndim", "if grad.ndim"),
        ("result, ids, grad", "result, ids.astype('uint8'), grad"),
        ("result, ids, grad", "result, ids.ravel('K').reshape(ids.shape), grad"),
    ],
    "adam": [("beta2**t", "beta2**min(t, 1000)"), ("g**2", "np.clip(g, -1e6, 1e6)**2")],
    "bigram": [("np.log(chances)", "np.log(chances.clip(1e-12))"), ("size))", "size), 'uint8')")],
    "sampling": [(" - scaled.max()", ""), ("-np.inf", "-100")],
    "attention": [("-np.inf", "-30"), ("np.sqrt(d)", "np.sqrt(min(d, 32))")],
    "multi-head": [("np.swapaxes(output, -2, -3)", "np.swapaxes(output, output.ndim > 3, -2)")],
    "block": [("(centred**2)", "(centred**2).clip(0, 1e9)")],
    "gpt": [('in parameters["blocks"]', 'in parameters["blocks"][:10]'), ("ids.shape[-1]", "ids.shape[:2][-1]")],
    "gpt-train": [("ids[places],", "ids[places].astype('uint8'),"), ("np.exp(rows)", "np.exp(rows.clip(-10, 10))")],
    "gpt2": [("key=ranks.get", "key=list(ranks).index"), ("list(word)", "list(word.lower())")],
    "gpt-bug": [("np.sqrt(width)", "np.sqrt(X.shape[-1])")],
}  # fmt: skip


@pytest.mark.parametrize("id", CODING)
def test_an_answer_that_is_right_only_for_tame_inputs_fails(id):
    assert all(SOLUTIONS[id].count(old) == 1 for old, _ in SLIPS[id])
    assert [s for s in SLIPS[id] if not is_caught(id, SOLUTIONS[id].replace(*s))] == []


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["exercise"])
def test_a_whole_answer_gets_its_verdict(answer):
    """Their causes are model-labelled."""
    assert is_caught(answer["exercise"], answer["code"]) != answer["right"]


def test_a_transposed_argument_is_shown_as_one():
    code = SOLUTIONS["slope"].replace(*SLIPS["slope"][-1])
    [failed] = (test for test in run(code, "slope")["tests"] if not test["passed"])
    assert "]]).T," in failed["call"]


def test_a_repair_that_a_demanding_case_still_fails_is_not_called_complete():
    nudges = "    flat = x.flatten()\n    for index in range(x.size):"
    code = SOLUTIONS["slope"].replace("    for index in np.ndindex(x.shape):", nudges)
    code = code.replace("x[index]", "flat[index]").replace("gradient[", "gradient.flat[")
    found = run(code, "slope")["diagnosis"]
    assert found["id"] == "copy-for-view"
    assert found["more"]


@pytest.mark.parametrize(
    ("old", "new", "id"),
    [
        ("gain / fan_in", "2 / fan_in", "wrong-method"),
        ("gain / fan_in", "2 / (fan_in + fan_out)", "glorot-variant"),
        ("gain / fan_in", "0.9 * gain / (fan_in + 1)", "wrong-scale"),
        ("gain / fan_in", "(2 if gain == 2 else 1.8) / fan_in", "wrong-scale"),
        ("rng.standard_normal((fan_out, fan_in))", "np.random.rand(fan_out, fan_in)", "weights-not-normal"),
    ],
)  # fmt: skip
def test_random_weights_get_one_true_message_every_time(old, new, id):
    code = SOLUTIONS["init"].replace(old, new)
    first, second = (run(code, "init") for _ in range(2))
    assert first["diagnosis"]["id"] == id
    assert second == first
