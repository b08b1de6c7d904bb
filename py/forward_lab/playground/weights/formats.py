"""Tells a file's format from its first bytes."""

import re

from forward_lab.playground.weights.json_file import read_json
from forward_lab.playground.weights.limits import check_file_size
from forward_lab.playground.weights.npz_file import read_npz
from forward_lab.playground.weights.results import Contents
from forward_lab.playground.weights.safetensors_file import read_safetensors
from forward_lab.tutor.words import say
from forward_lab.weight_files import WeightsError

FROM_PYTORCH = 'safetensors.torch.save_file(model.state_dict(), "model.safetensors")'
FROM_SCIKIT_LEARN = 'np.savez("model.npz", *model.coefs_, *model.intercepts_)'
FROM_NUMPY = 'np.savez("model.npz", W1=W1, b1=b1, W2=W2, b2=b2)'
FROM_KERAS = (
    "In Python, with `keras` and `numpy as np` imported, run `{load}` and then `{save}`, "
    "and open model.npz here."
)
LOAD_KERAS = 'model = keras.saving.load_model("model.{}", compile=False)'
SAVE_KERAS = 'np.savez("model.npz", **{w.path: w.numpy() for w in model.weights})'


def _from_keras(ending: str) -> str:
    return say(FROM_KERAS, load=LOAD_KERAS.format(ending), save=SAVE_KERAS)


def _refusals() -> dict[bytes, list[str]]:
    return {
        rb"\Z": [say("The file is empty. Save or download it again.")],
        # torch.save writes a zip whose first member is data.pkl.
        rb"\x80[\x02-\x05]|PK\x03\x04.{26,300}/data\.pkl": [
            say(
                "This is a pickle (.pt, .pth, .pkl or .joblib). Opening one can run any code, so "
                "it is never done here."
            ),
            say("From PyTorch, save with {code}.", code=FROM_PYTORCH),
            say("From scikit-learn, save with {code}.", code=FROM_SCIKIT_LEARN),
        ],
        rb"\x93NUMPY": [
            say("This is a .npy file, which holds just one array."),
            say("Save all the weights and biases together: {code}.", code=FROM_NUMPY),
        ],
        rb"PK\x03\x04.{26}(metadata|config)\.json": [
            say("This is a Keras model."),
            _from_keras("keras"),
        ],
        rb"\x89HDF": [
            say("This is an HDF5 (.h5) file."),
            _from_keras("h5"),
            say(
                "If it holds only weights, build the model and call its `load_weights` in place "
                "of the first line."
            ),
        ],
        rb"version https://git-lfs": [
            say("This is only a Git LFS pointer. Download the file it stands for.")
        ],
    }


def read_contents(data: bytes) -> Contents:
    check_file_size(len(data))
    # First, because it starts with a length, whose low bytes can look like any other format.
    if data[6:9] == b"\0\0{":
        return read_safetensors(data)
    for start, sentences in _refusals().items():
        if re.match(start, data, re.DOTALL):
            raise WeightsError(" ".join(sentences))
    if data.startswith(b"PK"):
        return read_npz(data)
    if re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[{\[]", data):
        return read_json(data)
    raise WeightsError(
        say(
            "This is not a .npz, .safetensors or JSON file, or its start is damaged. From NumPy, "
            "save with {code}.",
            code=FROM_NUMPY,
        )
    )
