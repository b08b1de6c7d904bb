import numpy as np


def tf_idf(documents):
    words = [[word.strip(".,!?") for word in text.lower().split()] for text in documents]
    vocabulary = sorted(set().union(*words))
    tf = np.array([[row.count(word) / len(row) for word in vocabulary] for row in words])
    return vocabulary, tf * np.log(len(documents) / (tf > 0).sum(axis=0))
