import gc
import random

import numpy as np
import pytest

from forward_lab.tutor.diagnosis.explanation import Explanation

# Learners never see a crash inside diagnosis, so the tests have to. Nor may a busy machine cut it short.
Explanation.hides_crashes = False
Explanation.seconds = 30


@pytest.fixture(autouse=True)
def seeded_entropy(monkeypatch):
    """Answers that draw random numbers draw other ones on each run, but the same in each suite."""
    entropy, seed = random.Random(0), random.seed
    monkeypatch.setattr(np.random.bit_generator, "randbits", entropy.getrandbits)
    monkeypatch.setattr(random, "seed", lambda a=None: seed(entropy.random() if a is None else a))


@pytest.fixture(autouse=True)
def no_collection_callbacks():
    """Hypothesis leaves one behind, and a time limit that is raised inside it cannot be caught."""
    gc.callbacks.clear()
