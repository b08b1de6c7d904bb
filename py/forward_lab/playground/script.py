"""A network as a script that needs only NumPy, with the training that made it."""

import ast
import base64
import io
import textwrap
from pathlib import Path
from typing import Any

import numpy as np

from forward_lab.playground import descent, export
from forward_lab.playground.edited import laid_out
from forward_lab.playground.examples import Problem
from forward_lab.playground.state import STOCK, Json, State, taken_up
from forward_lab.tutor.grading.case import Array
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.running.learner import source_lines

PREDICT = '''
def predict(rows, layers=LAYERS):
    """One row of outputs for each row of raw inputs."""
    X = {inputs}{turn}
    return forward_pass(X, layers, CONVENTION)[-1].A{turn}
'''
REPEAT = '''
def train():
    """Repeats the training from its first weights. It returns layers like LAYERS."""
    like = [(np.asarray(W), np.asarray(b), activation) for W, b, activation in LAYERS]
    layers, optimiser = unflattened(TRAINING["start"], like), None
    for leg in LEGS:
        if leg["optimiser"] != optimiser:
            optimiser, memory = leg["optimiser"], {}
        steer = steering(optimisers_in(globals())[optimiser], memory, leg["l1"], leg["l2"])
        rows = batches(TRAINING["X"], TRAINING["Y"], leg, CONVENTION)
        for _, (x, y, _) in zip(range(leg["steps"]), rows):
            _, layers = train_step(x, y, layers, leg["rate"], CONVENTION, steer)
    return rescaled(layers, SCALE, CONVENTION)
'''


def _loading(content: bytes) -> str:
    return f'np.load(io.BytesIO(base64.b64decode("""\n{base64.encodebytes(content).decode()}""")))'


def _layers_source(network: Network) -> str:
    layers = list(enumerate(laid_out(network), start=1))
    if export.parameter_count(network) <= export.SMALL:
        rows = [
            f"    (\n        {W.tolist()},\n        {b.tolist()},\n        {name!r},\n    ),"
            for _, (W, b, name) in layers
        ]
        return "LAYERS = [\n" + "\n".join(rows) + "\n]"
    rows = [f'    (SAVED["W{n}"], SAVED["b{n}"], {name!r}),' for n, (_, _, name) in layers]
    return f"SAVED = {_loading(export.as_npz(network))}\nLAYERS = [\n" + "\n".join(rows) + "\n]"


def _following(source: str) -> str:
    """A file that is to follow forward.py in one script, where it cannot import it."""
    lines = source_lines(source)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module in ("forward", "__future__"):
            names = [f"{each.asname} = {each.name}" for each in node.names if each.asname]
        elif isinstance(node, ast.Import) and [each.name for each in node.names] == ["forward"]:
            names = [f"{node.names[0].asname or 'forward'} = types.SimpleNamespace(**globals())"]
        else:
            continue
        start, end = node.lineno - 1, node.end_lineno or node.lineno
        instead = "; ".join(names) or ("pass" if node.col_offset else "")
        lines[start:end] = [lines[start][: node.col_offset] + instead, *[""] * (end - start - 1)]
    return "\n".join(lines)


def _training_source(record: Json, problem: Problem) -> str:
    file = io.BytesIO()
    np.savez(file, X=problem.train.X, Y=problem.train.Y, start=taken_up(record["start"]))
    scale = problem.scale and [each.tolist() for each in problem.scale]
    legs = "".join(f"    {leg!r},\n" for leg in record["legs"])
    return (
        "# The training: each stretch of settings, how the rows were standardised, and the\n"
        "# training rows themselves with the first weights.\n"
        f"LEGS = [\n{legs}]\nSCALE = {scale}\nTRAINING = dict({_loading(file.getvalue())})\n\n"
        f"{REPEAT}"
    )


def as_script(state: State, network: Network, problem: Problem | None, point: Array) -> bytes:
    """It starts with the learner's own files, so their changes carry over."""
    record = state.run.record if state.run and problem else None
    facts: dict[str, Any] = {"CONVENTION": network.convention}
    if problem and problem.examples.names:
        facts |= {"COLUMNS": problem.examples.names[:-1], "CLASSES": problem.examples.classes}
    future = "from __future__ import annotations\n\n"
    parts = [
        future + _following(state.code.forward),
        "import base64\nimport io\nimport sys\nimport types",
    ]
    if record:
        parts.append(_following(state.code.backward))
    if record or state.features:
        parts.append(Path(descent.__file__).read_text("utf-8"))
        parts += ["keep_sums(ACTIVATIONS)"] * (state.code.forward != STOCK.forward)
    inputs = "np.asarray(rows, dtype=float)"
    parts += [
        "# The network: each layer's weights, bias and activation.\n" + _layers_source(network),
        "\n".join(f"{name} = {value!r}" for name, value in facts.items()),
        PREDICT.format(
            inputs=f"with_features(rows, {state.features})" if state.features else inputs,
            turn=".T" * (network.convention == "columns"),
        ),
    ]
    layers = "LAYERS"
    if record and problem:
        parts.append(_training_source(record, problem))
        layers = 'train() if "train" in sys.argv[1:] else LAYERS'
    parts.append(
        textwrap.dedent(f"""
            if __name__ == "__main__":
                layers = {layers}
                print(predict({point.tolist()}, layers).tolist())
        """)
    )
    return ("\n\n\n".join(part.strip("\n") for part in parts) + "\n").encode()
