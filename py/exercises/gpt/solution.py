from block import block, layer_norm


def gpt(ids, parameters, heads):
    T = ids.shape[-1]
    X = parameters["tokens"][ids] + parameters["positions"][:T]
    for p in parameters["blocks"]:
        X = block(X, p, heads)
    normed = layer_norm(X, parameters["gain"], parameters["shift"])
    return normed @ parameters["tokens"].T
