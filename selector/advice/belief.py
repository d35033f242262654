"""What is believed of every candidate's skill, and how measuring some changes it for all.

Past performance shows which candidates do well together. So a boosted model that beats a linear
one says something about the forests, too, before any has been grown.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

FAR_BEHIND = 0.2  # of skill; how much further a candidate trails says little about the others
DRAWS = 400
SURPRISES = (0.25, 1.0, 4.0)  # differences between candidates are far larger on some data


def squash(behind: np.ndarray) -> np.ndarray:
    return np.asarray(FAR_BEHIND * np.tanh(behind / FAR_BEHIND))


@dataclass(frozen=True, eq=False)
class Belief:
    """A normal distribution. Only the differences between its entries mean anything."""

    mean: np.ndarray
    covariance: np.ndarray

    def given(self, places: Sequence[int], skills: np.ndarray, noise: np.ndarray) -> "Belief":
        """After measuring these candidates, with this covariance of measurement error."""
        seen = np.array(places)
        gap = squash(skills - skills.max()) - self.mean[seen]
        noise = noise + 1.0 + 1e-8 * np.eye(len(seen))  # the level that all share is unknown
        among = self.covariance[np.ix_(seen, seen)]

        def misfit(factor: float) -> float:
            total = factor * among + noise
            return float(gap @ np.linalg.solve(total, gap) + np.linalg.slogdet(total)[1])

        covariance = min(SURPRISES, key=misfit) * self.covariance
        gain = np.linalg.solve(covariance[np.ix_(seen, seen)] + noise, covariance[seen]).T
        return Belief(self.mean + gain @ gap, covariance - gain @ covariance[seen])

    def with_relative(self, place: int, spread: float) -> "Belief":
        """With one more candidate, which differs from that at `place` by about `spread`."""
        places = [*range(len(self.mean)), place]
        covariance = self.covariance[np.ix_(places, places)]
        covariance[-1, -1] += spread**2
        return Belief(self.mean[places], covariance)

    def draws(self) -> np.ndarray:
        """Possible truths, one in each column."""
        size = len(self.mean)
        steady = (self.covariance + self.covariance.T) / 2 + 1e-7 * np.eye(size)
        luck = np.random.default_rng(0).standard_normal((size, DRAWS))
        return np.asarray(self.mean[:, None] + np.linalg.cholesky(steady) @ luck)

    def worth_trying(
        self, have: Sequence[int], costs: np.ndarray, budget: float, *, least_gain: float
    ) -> list[int]:
        """Greedily, the candidates that add most to the expected best for their cost."""
        draws = self.draws()
        best = draws[list(have)].max(axis=0)
        chosen: list[int] = []
        open_costs = costs.astype(float)
        open_costs[list(have)] = np.inf
        overhead = budget / 10  # so that a string of trifles does not crowd out a real contender
        while True:
            gains = np.maximum(draws - best, 0).mean(axis=1)
            worth = np.where((open_costs <= budget) & (gains > least_gain), gains, 0)
            if not worth.any():
                return chosen
            pick = int((worth / (open_costs + overhead)).argmax())
            chosen.append(pick)
            best, budget = np.maximum(best, draws[pick]), budget - open_costs[pick]
            open_costs[pick] = np.inf
