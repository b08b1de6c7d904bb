"""A random model and a tokenizer of a few merges, in the format of GPT-2's two files."""

import json

import numpy as np

from forward_lab.figures.language.tokenizer import LETTER_OF

MERGES = ["Ġ t", "h e", "Ġt he", "Ã ©", "a t", "Ġ Ġ", "' s"]
PIECES = [*LETTER_OF.values(), *(merge.replace(" ", "") for merge in MERGES), "<|endoftext|>"]
D = 128
LAYERS = {"attn.c_attn": (D, 3 * D), "attn.c_proj": (D, D), "mlp.c_fc": (D, 4 * D)}
LAYERS |= {"mlp.c_proj": (4 * D, D), "ln_1": (D,), "ln_2": (D,)}


def tokenizer(**changes):
    described = {
        "added_tokens": [{"id": len(PIECES) - 1, "content": PIECES[-1]}],
        "normalizer": None,
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False},
        "model": {"vocab": {piece: id for id, piece in enumerate(PIECES)}, "merges": MERGES},
    }
    return json.dumps(described | changes).encode()


def arrays(context=64):
    shapes = {"wte.weight": (len(PIECES), D), "wpe.weight": (context, D)}
    shapes |= {"ln_f.weight": (D,), "ln_f.bias": (D,)}
    for block in range(2):
        shapes[f"h.{block}.attn.bias"] = (1, 1, 4, 4)
        for name, shape in LAYERS.items():
            shapes |= {f"h.{block}.{name}.weight": shape, f"h.{block}.{name}.bias": shape[-1:]}
    random = np.random.default_rng(0)
    return {
        name: random.normal(len(shape) == 1 and "weight" in name, 0.1, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def safetensors(named):
    header, end = {"__metadata__": {"format": "pt"}}, 0
    for name, array in named.items():
        kind = f"{array.dtype.kind.upper()}{8 * array.itemsize}"
        offsets = [end, end := end + array.nbytes]
        header[name] = {"dtype": kind, "shape": array.shape, "data_offsets": offsets}
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + b"".join(a.tobytes() for a in named.values())
