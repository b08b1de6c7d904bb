"""GPT-2's two files, on a tiny model. `tools/check_gpt2.py` checks the real ones."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tiny_gpt2
from course import COURSE, SOLUTIONS, ask, quick
from forward_lab.figures.language import gpt2_file
from forward_lab.figures.language.tokenizer import BYTE_OF, Tokenizer, words_in
from forward_lab.tutor.grading.task import task_of
from forward_lab.tutor.views import controls

WEIGHTS, TOKENIZER = tiny_gpt2.safetensors(tiny_gpt2.arrays()), tiny_gpt2.tokenizer()
SPLIT_WORD = task_of(COURSE["gpt2"].program()).solution.split_word


@pytest.fixture
def draw(tmp_path, monkeypatch):
    monkeypatch.setattr(controls, "OPENED", tmp_path)
    folders = itertools.count()

    def opened(files, answers=None):
        (folder := tmp_path / str(next(folders))).mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        request = {"op": "figure", "figure": "own", "program": COURSE["gpt2"].program()}
        request |= {"code": SOLUTIONS["gpt2"], "answers": answers}
        paths = {"files": [str(folder / name) for name in files]}

        def drawn(**state):
            while (view := ask(**request, state=paths | state))["unfinished"]:
                state |= view["kept"]
            return view

        return drawn

    return opened


def both(weights=WEIGHTS, tokenizer=TOKENIZER):
    return {"model.safetensors": weights, "tokenizer.json": tokenizer}


def written(drawn, **state):
    return drawn(prompt="the cat", write={"going": True, "presses": 1}, **state)


def plain_logits(arrays, ids):
    """GPT-2 in float64, from the file's own names, one head and one token at a time."""

    def layer(x, name):
        W, b = arrays[f"{name}.weight"].astype(float), arrays[f"{name}.bias"]
        if W.ndim == 2:
            return x @ W + b
        return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5) * W + b

    x = arrays["wte.weight"][ids].astype(float) + arrays["wpe.weight"][: len(ids)]
    for h in ("h.0", "h.1"):
        q, k, v = (
            layer(layer(x, f"{h}.ln_1"), f"{h}.attn.c_attn").reshape(-1, 3, 2, 64).swapaxes(0, 1)
        )
        mixed = np.zeros_like(q)
        for t, head in np.ndindex(len(ids), 2):
            powers = np.exp(k[: t + 1, head] @ q[t, head] / 8)
            mixed[t, head] = powers / powers.sum() @ v[: t + 1, head]
        x = x + layer(mixed.reshape(x.shape), f"{h}.attn.c_proj")
        z = layer(layer(x, f"{h}.ln_2"), f"{h}.mlp.c_fc")
        smooth = z / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (z + 0.044715 * z**3)))
        x = x + layer(smooth, f"{h}.mlp.c_proj")
    return layer(x, "ln_f") @ arrays["wte.weight"].T


def test_with_a_top_k_of_one_it_writes_the_likeliest_tokens(draw, monkeypatch):
    monkeypatch.setattr(gpt2_file, "PART", 50_000)  # so that an array comes in several
    view = written(draw(both()), top_k=1, layer=2, head=2)
    ids, given = view["kept"]["write"]["ids"], view["kept"]["write"]["given"]
    assert [tiny_gpt2.PIECES[id] for id in ids[:given]] == ["t", "he", "Ġ", "c", "at"]
    assert ids[given:] == plain_logits(tiny_gpt2.arrays(), ids[:-1]).argmax(1)[given - 1 :].tolist()
    _, _, chances, looks = view["views"]
    assert chances["values"][:2] == [1, 0]
    weights = np.array(looks["maps"][0]["cells"])
    assert weights.sum(1) == pytest.approx(1, abs=0.02)
    assert not np.triu(weights, 1).any()
    assert "unfiltered" in view["caption"]


def test_distilled_names_half_floats_and_other_letter_case_open_too(draw):
    half = {f"transformer.{n}": a.astype(np.float16) for n, a in tiny_gpt2.arrays().items()}
    whole = {n: a.astype(np.float16).astype(np.float32) for n, a in tiny_gpt2.arrays().items()}
    files = {
        "config.json": b"{}",
        "Tokenizer (1).JSON": b"\xef\xbb\xbf" + TOKENIZER,
        "MODEL (1).SAFETENSORS": tiny_gpt2.safetensors(half),
    }
    assert written(draw(files))["kept"] == written(draw(both(tiny_gpt2.safetensors(whole))))["kept"]


def changed(**changes):
    arrays = tiny_gpt2.arrays() | changes
    return both(tiny_gpt2.safetensors({n: a for n, a in arrays.items() if a is not None}))


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"model.safetensors": WEIGHTS}, "open tokenizer.json too"),
        ({"tokenizer.json": TOKENIZER}, "open model.safetensors too"),
        (both() | {"pytorch_model.bin": b"PK"}, "pytorch_model.bin” is not one of the two"),
        (both(WEIGHTS[:-1]), "cut short"),
        (both(WEIGHTS[:100]), "cut short"),
        (both(b""), "not a .safetensors file"),
        (both(b"<!doctype html><title>Not found</title>"), "not a .safetensors file"),
        (both(tokenizer=TOKENIZER[:-9]), "cut short"),
        (both(tokenizer=b'{"n_head": 12}'), "not GPT-2's tokenizer"),
        (both(tokenizer=tiny_gpt2.tokenizer(pre_tokenizer={"type": "Bert"})), "not GPT-2's tok"),
        (changed(**{"encoder.weight": np.ones(1, np.float32)}), "it has an array `encoder.weight`"),
        (changed(**{"h.1.ln_2.bias": None}), "arrays are missing"),
        (changed(**{"ln_f.bias": np.ones(tiny_gpt2.D, np.int8)}), "unquantised"),
        (changed(**{"wte.weight": np.ones((9, tiny_gpt2.D), np.float32)}), "different models"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_will_not_do_is_named_and_the_merges_stay(draw, files, says):
    message, merges = draw(files)()["views"]
    assert says in message["notes"][0]
    assert merges["right"]


def test_too_large_a_model_and_too_little_memory(draw, monkeypatch):
    def refuse(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(gpt2_file, "shapes", refuse)
        assert "too little memory" in draw(both())()["views"][0]["notes"][0]
    monkeypatch.setattr(gpt2_file, "MAX_WEIGHTS", 1000)
    assert "room for 1,000" in draw(both())()["views"][0]["notes"][0]


def test_a_softmax_that_overflows_in_float32_is_replaced_and_said_to_be(draw):
    unshifted = SOLUTIONS["attention"].replace(" - masked.max(axis=-1, keepdims=True)", "")
    view = written(draw(both(), {"attention": unshifted, "block": SOLUTIONS["block"]}))
    assert "stands in for `attention`. Yours gives NaN or infinity" in view["caption"]
    assert "Your own code is running for `block`." in view["caption"]
    assert view["kept"] == written(draw(both()))["kept"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's 3.14, I'LL say", ["It", "'s", " 3", ".", "14", ",", " I", "'", "LL", " say"]),
        ("a   b \n\nc  ", ["a", "  ", " b", " \n", "\n", "c", "  "]),
        ("café ½x_y 🙂!e\u0301", ["café", " ½", "x", "_", "y", " 🙂!", "e", "\u0301"]),
    ],
)
def test_a_text_is_cut_into_gpt2s_words(text, words):
    assert [bytes(map(BYTE_OF.get, word)).decode() for word in words_in(text)] == words


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    (path := tmp_path_factory.mktemp("gpt2") / "tokenizer.json").write_bytes(TOKENIZER)
    return Tokenizer(path)


@quick
@given(st.lists(st.text() | st.sampled_from([" the", "<|endoftext|>", "é", "   "])).map("".join))
def test_any_text_comes_back_from_its_tokens(tokenizer, text):
    assert tokenizer.decode(tokenizer.encode(text, SPLIT_WORD)) == text
