"""Divisive hierarchical clustering (Kaufman and Rousseeuw, 1990), which scikit-learn lacks."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.metrics import pairwise_distances
from sklearn.utils.validation import validate_data


@dataclass(frozen=True, eq=False)
class Split:
    stayed: np.ndarray  # row numbers
    left: np.ndarray  # the splinter group
    diameter: float  # of the cluster that was split


def splinter(distances: np.ndarray) -> np.ndarray:
    """Which rows break away: the most remote one, then each that is nearer to the leavers."""
    rows = len(distances)
    gone = np.zeros(rows, dtype=bool)
    to_all, to_gone = distances.sum(axis=1, dtype=float), np.zeros(rows)
    for count in range(rows - 1):
        pull = (to_all - to_gone) / (rows - count - 1) - to_gone / max(count, 1)
        pull[gone] = -np.inf
        keenest = pull.argmax()
        if count and pull[keenest] <= 0:
            break
        gone[keenest] = True
        to_gone += distances[keenest]
    return gone


def splits(distances: np.ndarray) -> Iterator[Split]:
    """Splits the widest cluster again and again, until every row is alone."""
    waiting = [(-float(distances.max()), 0, np.arange(len(distances)), distances)]
    while waiting and len(distances) > 1:
        width, _, members, among = heapq.heappop(waiting)
        gone = splinter(among)
        yield Split(members[~gone], members[gone], -width)
        for side in (~gone, gone):
            if side.sum() > 1:
                inner = among[side][:, side]
                heapq.heappush(
                    waiting, (-float(inner.max()), members[side][0], members[side], inner)
                )


def linkage(distances: np.ndarray) -> np.ndarray:
    """The whole tree in SciPy's form, with each cluster's diameter as its height."""
    node = np.arange(len(distances))  # the newest node over each row
    tree: list[tuple[int, int, float, int]] = []
    for split in reversed(list(splits(distances))):
        size = len(split.stayed) + len(split.left)
        tree.append((node[split.stayed[0]], node[split.left[0]], split.diameter, size))
        node[split.stayed] = node[split.left] = len(distances) + len(tree) - 1
    return np.array(tree, dtype=float).reshape(-1, 4)


class DIANA(ClusterMixin, BaseEstimator):
    """Holds the distance between every two rows, so give it a few thousand at most."""

    def __init__(self, n_clusters: int = 2, metric: str = "euclidean") -> None:
        self.n_clusters = n_clusters
        self.metric = metric

    def fit(self, X: Any, y: object = None) -> Self:
        distances = pairwise_distances(validate_data(self, X), metric=self.metric)
        self.labels_ = np.zeros(len(distances), dtype=int)
        for label, split in enumerate(islice(splits(distances), self.n_clusters - 1), start=1):
            self.labels_[split.left] = label
        return self
