"""Trains the small model of part four on the course's plays, with the course's own solutions.

PYTHONPATH=py python -m tools.train_small_model
"""

from types import SimpleNamespace

import numpy as np

from forward_lab.authoring.files import BUILT_IN
from forward_lab.figures.language import descent, texts, weights
from forward_lab.training.first_steps import named
from forward_lab.tutor.running.imports import Imports

CONTEXT, WIDTH, BLOCKS, HEADS = 64, 96, 3, 4
STEPS, BATCH, RATE = 8000, 16, 0.003
USED = "array-gradients", "adam", "attention", "multi-head", "block", "gpt", "gpt-train"


def main() -> None:
    solutions = {id: (BUILT_IN / id / "solution.py").read_text("utf-8") for id in USED}
    imports, code = Imports("", USED, solutions), SimpleNamespace()
    for id, source in solutions.items():
        vars(code).update(vars(imports.authors_module(id, source)))
    corpus = texts.opened(BUILT_IN / "gpt-train/data/shakespeare.txt")
    random = np.random.default_rng(0)
    parameters = weights.new_parameters(len(corpus.letters), CONTEXT, WIDTH, BLOCKS, random)
    spread = np.arange(0, len(corpus.held_out) - CONTEXT, 5 * CONTEXT)
    held_out, memory = code.make_batch(corpus.held_out, spread, CONTEXT), dict[str, object]()
    for t in range(1, STEPS + 1):
        starts = random.integers(len(corpus.training) - CONTEXT, size=BATCH)
        batch = code.make_batch(corpus.training, starts, CONTEXT)
        loss, slope = descent.loss_and_gradient(code, parameters, batch, HEADS)
        rate = RATE * descent.share_of_rate(t, STEPS)
        parameters = descent.descend(code, parameters, slope, memory, t, rate)
        if not t % 500:
            print(t, f"{loss:.3f} {code.gpt_loss(parameters, *held_out, HEADS):.3f}", flush=True)
    arrays = {path: array.astype(np.float16) for path, array in named(parameters).items()}
    about = {"letters": texts.codes_of(corpus.letters), "heads": np.array(HEADS)}
    np.savez(BUILT_IN / "sampling/data/model.npz", allow_pickle=False, **arrays, **about)


if __name__ == "__main__":
    main()
