"""The perceptron, one update at a time."""

from dataclasses import dataclass

import numpy as np

from selector.lessons import data
from selector.lessons.data import Points

MOST_UPDATES = 30


@dataclass(frozen=True, eq=False)
class Update:
    learnt_from: int  # the point that it had wrong
    weights: np.ndarray  # two and a bias
    mistakes: int
    pocket: np.ndarray
    fewest: int


def examples(shape: str, noise: float, seed: int) -> Points:
    """Away from the origin, where the first update would already be nearly right."""
    points = data.shape(shape, noise, 50, seed)
    return Points(points.x + np.array([0.3, 1.4]), points.y)


def learn(points: Points, seed: int = 0) -> list[Update]:
    random = np.random.RandomState(seed)
    signed = np.c_[points.x, np.ones(len(points.y))] * (2 * points.y - 1)[:, None]
    weights = pocket = np.zeros(3)
    wrong, fewest = np.arange(len(signed)), len(signed)
    updates: list[Update] = []
    while len(wrong) and len(updates) < MOST_UPDATES:
        picked = wrong[int(random.random_sample() * len(wrong))]
        weights = weights + signed[picked]
        wrong = np.flatnonzero(signed @ weights <= 0)
        if len(wrong) < fewest:
            pocket, fewest = weights, len(wrong)
        updates.append(Update(picked, weights, len(wrong), pocket, fewest))
    return updates
