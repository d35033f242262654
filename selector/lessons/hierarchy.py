"""Family trees of points, built upward by merging and downward by splitting."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from selector.algorithms import diana

LINKAGES = {
    "Average: all pairs": "average",
    "Single: nearest pair": "single",
    "Complete: furthest pair": "complete",
    "Ward: least added spread": "ward",
}
LAYOUTS = ("Three groups", "Two groups and a bridge", "One long row")
NAMES = list(ascii_uppercase[:18])


def points(layout: str) -> np.ndarray:
    scatter = np.random.default_rng(4).normal(0, 1, (len(NAMES), 2))
    if layout == LAYOUTS[0]:
        huddle = np.array([[0, 0], [0.5, 0.1], [-0.3, 0.6], [-0.8, 0.2], [0.1, -0.7], [0.8, -0.6]])
        groups = [huddle, [1.4, 2.9] - huddle, [4.2, 0.6] + huddle[:, ::-1]]
        return np.asarray(np.concatenate(groups) + 0.05 * scatter)
    if layout == LAYOUTS[1]:
        ring = [[-0.7, 0], [-0.2, 0.6], [-0.2, -0.6], [0.3, 0], [-0.9, 0.7], [-0.9, -0.7]]
        bridge = [[0.95 + 0.6 * step, 0] for step in range(5)]
        return np.asarray(
            np.r_[ring, bridge, [4.3, 0] - np.array(ring), [[5.6, 1.9]]] + 0.04 * scatter
        )
    return np.c_[np.arange(len(NAMES)) * 0.3, np.zeros(len(NAMES))] + 0.05 * scatter


@dataclass(frozen=True, eq=False)
class Tree:
    x: np.ndarray
    merges: np.ndarray  # in SciPy's form

    def groups(self, count: int) -> np.ndarray:
        """Each point's group, named by its first member, once the tree is cut into so many."""
        owners, first = np.arange(len(self.x)), list(range(len(self.x)))
        for pair in self.merges[: len(self.x) - count, :2].astype(int):
            kept, joined = sorted(first[node] for node in pair)
            owners[owners == joined] = kept
            first.append(kept)
        return owners

    def cut_height(self, count: int) -> float:
        heights = np.r_[0, self.merges[:, 2], 1.1 * self.merges[-1, 2]]
        return float(heights[len(self.x) - count :][:2].mean())


def merged(layout: str, linkage: str) -> Tree:
    return Tree(x := points(layout), hierarchy.linkage(x, linkage))


def divided(layout: str) -> Tree:
    return Tree(x := points(layout), diana.linkage(cdist(x, x)))
