"""Tells a file's format from its first bytes."""

import re

from forward_lab.playground.weights.json_file import read_json
from forward_lab.playground.weights.limits import check_file_size
from forward_lab.playground.weights.npz_file import read_npz
from forward_lab.playground.weights.results import Contents
from forward_lab.playground.weights.safetensors_file import read_safetensors
from forward_lab.weight_files import WeightsError

FROM_PYTORCH = 'safetensors.torch.save_file(model.state_dict(), "model.safetensors")'
FROM_SCIKIT_LEARN = 'np.savez("model.npz", *model.coefs_, *model.intercepts_)'
FROM_NUMPY = 'np.savez("model.npz", W1=W1, b1=b1, W2=W2, b2=b2)'
FROM_KERAS = (
    "In Python, with `keras` and `numpy as np` imported, run "
    '`model = keras.saving.load_model("model.{}", compile=False)` and then '
    '`np.savez("model.npz", **{{w.path: w.numpy() for w in model.weights}})`, '
    "and open model.npz here."
)

REFUSED = {
    rb"\Z": "The file is empty. Save or download it again.",
    # torch.save writes a zip whose first member is data.pkl.
    rb"\x80[\x02-\x05]|PK\x03\x04.{26,300}/data\.pkl": (
        "This is a pickle (.pt, .pth, .pkl or .joblib). Opening one can run any code, so it is "
        f"never done here. From PyTorch, save with {FROM_PYTORCH}. "
        f"From scikit-learn, save with {FROM_SCIKIT_LEARN}."
    ),
    rb"\x93NUMPY": (
        "This is a .npy file, which holds just one array. "
        f"Save all the weights and biases together: {FROM_NUMPY}."
    ),
    rb"PK\x03\x04.{26}(metadata|config)\.json": (
        f"This is a Keras model. {FROM_KERAS.format('keras')}"
    ),
    rb"\x89HDF": (
        f"This is an HDF5 (.h5) file. {FROM_KERAS.format('h5')} If it holds only weights, build "
        "the model and call its `load_weights` in place of the first line."
    ),
    rb"version https://git-lfs": "This is only a Git LFS pointer. Download the file it stands for.",
}


def read_contents(data: bytes) -> Contents:
    check_file_size(len(data))
    # First, because it starts with a length, whose low bytes can look like any other format.
    if data[6:9] == b"\0\0{":
        return read_safetensors(data)
    for start, message in REFUSED.items():
        if re.match(start, data, re.DOTALL):
            raise WeightsError(message)
    if data.startswith(b"PK"):
        return read_npz(data)
    if re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[{\[]", data):
        return read_json(data)
    raise WeightsError(
        "This is not a .npz, .safetensors or JSON file, or its start is damaged. "
        f"From NumPy, save with {FROM_NUMPY}."
    )
