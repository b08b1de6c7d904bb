"""Holds the course's GPT-2 against the `tokenizers` and `transformers` libraries, on real models.

    pip install torch transformers
    PYTHONPATH=py python -m tools.check_gpt2

It downloads both models, 900 MB in all, so the test suite does not run it.
"""

import random
from importlib import import_module
from pathlib import Path

import numpy as np

from forward_lab.authoring.exercise import load_exercise
from forward_lab.authoring.files import BUILT_IN
from forward_lab.figures.language import gpt2
from forward_lab.figures.language.pieces import assembled
from forward_lab.figures.own import About
from forward_lab.tutor.grading.task import task_of

MODELS = "openai-community/gpt2", "distilbert/distilgpt2"
TEXTS = [
    "In a small town by the sea, there lived an old man who had",
    "Él dijo: «¡Ñandú, café, naïve!»   I'll say they're 3.14½\n\n\tover…  ",
    "👩‍👩‍👧 🙂🙂 漢字とカナ, العربية, हिन्दी<|endoftext|> DON'T e\u0301 x²",
]
RARE = " '\n\t\r\x0b\x1c\x85\xa0\xad\u2003\u200b\u2028\u3000\ufeff_sdtmlrev19٣Ⅷ²éß\u0301中😀.-"
FUZZED, CLOSE = 20_000, 1e-3


def main() -> None:
    hub, tokenizers, torch, transformers = map(
        import_module, ("huggingface_hub", "tokenizers", "torch", "transformers")
    )
    task = task_of(load_exercise(BUILT_IN / "gpt2").program())
    code, numbers = assembled(About(task, None), gpt2.job), random.Random(0)
    fuzzed = ["".join(numbers.choices(RARE, k=numbers.randint(1, 12))) for _ in range(FUZZED)]
    for name in MODELS:
        files = [
            hub.hf_hub_download(name, each) for each in ("model.safetensors", "tokenizer.json")
        ]
        ours = gpt2.GPT2(*map(Path, files))
        ours.weights.read(np.inf)
        theirs = tokenizers.Tokenizer.from_file(files[1])
        model, worst = transformers.GPT2LMHeadModel.from_pretrained(name).eval(), 0.0
        for text in TEXTS + fuzzed:
            ids = ours.tokenizer.encode(text, task.solution.split_word)
            if ids != theirs.encode(text).ids or ours.tokenizer.decode(ids) != text:
                raise SystemExit(f"{name}: the tokens of {text!r} differ.")
            if text in TEXTS:
                wanted = model(torch.tensor([ids])).logits[0].detach().numpy()
                worst = max(worst, abs(ours.logits(code, ids) - wanted).max())
        print(
            f"{name}: the same tokens for {len(TEXTS) + FUZZED:,} texts; logits within {worst:.1e}"
        )
        if worst > CLOSE:
            raise SystemExit(f"{name}: the logits differ by more than {CLOSE}.")


if __name__ == "__main__":
    main()
