import numpy as np


def next_probabilities(logits, temperature=1.0, top_k=None):
    # logits has one number for each token. Keep the top_k largest, or all of them if it is None.
    # Return the softmax of logits / temperature, with 0 for the tokens that were not kept.
    raise NotImplementedError


def generate(model, prompt, draws, context, temperature=1.0, top_k=None):
    # model(ids) gives a row of logits for each id. Give it the last `context` ids.
    # Add one token for each number in draws.
    # Return a new list of all the ids, with the prompt's first.
    raise NotImplementedError
