import numpy as np
from gpt import gpt


def make_batch(ids, starts, context):
    # ids is a long text. Cut out `context` ids from each of the starts.
    # Return (inputs, targets), each (len(starts), context). The targets are one place on.
    raise NotImplementedError


def gpt_loss(parameters, inputs, targets, heads):
    # gpt(ids, parameters, heads) gives logits of shape (batch, T, vocabulary).
    # Return the mean cross-entropy over every position of every text.
    raise NotImplementedError
