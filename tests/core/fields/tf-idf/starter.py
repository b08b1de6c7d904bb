import numpy as np


def tf_idf(documents):
    pass
