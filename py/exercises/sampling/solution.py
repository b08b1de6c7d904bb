import numpy as np


def next_probabilities(logits, temperature=1.0, top_k=None):
    scaled = logits / temperature
    if top_k is not None and top_k < len(logits):
        lowest = np.sort(scaled)[-top_k]
        scaled = np.where(scaled >= lowest, scaled, -np.inf)
    powers = np.exp(scaled - scaled.max())
    return powers / powers.sum()


def generate(model, prompt, draws, context, temperature=1.0, top_k=None):
    ids = list(prompt)
    for draw in draws:
        logits = model(ids[-context:])[-1]
        totals = np.cumsum(next_probabilities(logits, temperature, top_k))
        ids.append(int(np.argmax(totals > draw)))
    return ids
