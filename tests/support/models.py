"""Models for the tree search, and positions to try them on."""

import numpy as np

from roundel.batch import Samples, self_play

# Integers, so that an answer is the same whatever else is in the batch.
_WEIGHTS = np.random.default_rng(0).integers(-99, 100, (128, 66))


def knows_nothing(observations, legal_mask):
    return np.zeros(legal_mask.shape), np.zeros(len(legal_mask))


def opinionated(observations, legal_mask):
    """A fixed linear model, whose opinions are arbitrary."""
    discs = observations.reshape(len(observations), -1)
    outputs = discs @ _WEIGHTS[: discs.shape[1]] / 400
    return outputs[:, : legal_mask.shape[1]], np.tanh(outputs[:, 65] / 2)


def random_samples(games, seed=1):
    return Samples.concatenate(self_play(games, seed=seed))
