"""A convolutional network in NumPy: filters, ReLU, max pooling and a softmax, trained by Adam."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax

SIDE = 5  # of a filter
BATCH, RATE = 32, 0.02


def patches(pictures: np.ndarray) -> np.ndarray:
    """Everything that a filter sees as it slides: by picture, place and pixel."""
    windows = sliding_window_view(pictures, (SIDE, SIDE), axis=(1, 2))
    return windows.reshape(len(pictures), -1, SIDE * SIDE)


def pool(maps: np.ndarray) -> np.ndarray:
    """The largest of each 2 by 2 block. The network does this until one number is left."""
    count, tall, wide = maps.shape
    return np.asarray(maps.reshape(count, tall // 2, 2, wide // 2, 2).max(axis=(2, 4)))


class ConvolutionalNetwork:
    def __init__(self, filters: int, classes: int = 10, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.filters = self.random.normal(0, 0.1, (filters, SIDE * SIDE)).astype(np.float32)
        self.thresholds = np.zeros(filters, np.float32)
        self.votes = self.random.normal(0, 0.1, (filters, classes)).astype(np.float32)
        self.leanings = np.zeros(classes, np.float32)

    @property
    def weights(self) -> list[np.ndarray]:
        return [self.filters, self.thresholds, self.votes, self.leanings]

    def feature_maps(self, seen: np.ndarray) -> np.ndarray:
        """From patches, each filter's response: by picture, filter and place."""
        return np.asarray(np.maximum(self.filters @ seen.mT + self.thresholds[:, None], 0))

    def _chances(self, pooled: np.ndarray) -> np.ndarray:
        return np.asarray(softmax(pooled @ self.votes + self.leanings, axis=1))

    def predict_proba(self, pictures: np.ndarray) -> np.ndarray:
        return self._chances(self.feature_maps(patches(pictures)).max(axis=2))

    def gradients(self, seen: np.ndarray, truth: np.ndarray) -> list[np.ndarray]:
        """Of the mean log loss, in the order of `weights`."""
        maps, rows = self.feature_maps(seen), np.arange(len(truth))
        strongest = maps.argmax(axis=2)
        pooled = np.take_along_axis(maps, strongest[..., None], axis=2)[..., 0]
        blame = self._chances(pooled)
        blame[rows, truth] -= 1
        blame /= len(truth)
        # Pooling passes the blame to the one patch that each filter liked best.
        on_filters = (blame @ self.votes.T) * (pooled > 0)
        on_pixels = np.einsum("nf,nfp->fp", on_filters, seen[rows[:, None], strongest])
        return [on_pixels, on_filters.sum(axis=0), pooled.T @ blame, blame.sum(axis=0)]

    def train(self, pictures: np.ndarray, truth: np.ndarray, epochs: int) -> Iterator[int]:
        """Yields the number of epochs done, from 0."""
        seen, steps = patches(pictures), 0
        means, squares = ([np.zeros_like(part) for part in self.weights] for _ in range(2))
        for epoch in range(epochs):
            yield epoch
            for rows in np.array_split(self.random.permutation(len(seen)), len(seen) // BATCH):
                steps += 1
                rate = RATE * (1 - epoch / epochs) * (1 - 0.999**steps) ** 0.5 / (1 - 0.9**steps)
                slopes = self.gradients(seen[rows], truth[rows])
                for part, slope, mean, square in zip(
                    self.weights, slopes, means, squares, strict=True
                ):
                    mean += 0.1 * (slope - mean)
                    square += 0.001 * (slope**2 - square)
                    part -= rate * mean / (np.sqrt(square) + 1e-8)
        yield epochs
