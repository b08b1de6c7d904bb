import numpy as np
from gpt import gpt


def make_batch(ids, starts, context):
    places = starts[:, None] + np.arange(context)
    return ids[places], ids[places + 1]


def gpt_loss(parameters, inputs, targets, heads):
    logits = gpt(inputs, parameters, heads)
    rows = logits.reshape(targets.size, -1)
    totals = np.exp(rows).sum(axis=1)
    picked = rows[np.arange(targets.size), targets.ravel()]
    return (np.log(totals) - picked).mean()
