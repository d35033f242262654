"""Polynomials of every degree through noisy points of y = −x² + 5x."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre

from selector.lessons.memory import remembered

DEGREES = range(10)
FOLDS = 9
END = 5.0


def truth(x: np.ndarray) -> np.ndarray:
    return -(x**2) + 5 * x


def _terms(x: np.ndarray, degree: int) -> np.ndarray:
    # The same curves as plain powers give, without their rounding trouble.
    return legendre.legvander(2 * x / END - 1, degree)


def predict(x: np.ndarray, y: np.ndarray, degree: int, new: np.ndarray) -> np.ndarray:
    """By least squares. Where many curves fit exactly, by the one with the smallest weights."""
    return np.asarray(_terms(new, degree) @ np.linalg.lstsq(_terms(x, degree), y)[0])


def _error(guesses: np.ndarray, y: np.ndarray) -> float:
    return float(np.sqrt(np.mean((guesses - y) ** 2)))


def _cross_validated(x: np.ndarray, y: np.ndarray, degree: int) -> float:
    guesses = np.empty_like(y)
    for fold in range(FOLDS):
        held = np.arange(len(x)) % FOLDS == fold
        guesses[held] = predict(x[~held], y[~held], degree, x[held])
    return _error(guesses, y)


@dataclass(frozen=True, eq=False)
class Study:
    x: np.ndarray
    y: np.ndarray
    training: list[float]  # root mean squared errors, by degree
    test: list[float]
    validation: list[float]

    @property
    def picked(self) -> int:
        return int(np.argmin(self.validation))


@remembered
def study(rows: int, noise: float, seed: int) -> Study:
    random = np.random.default_rng(seed)
    x = (np.arange(rows) + random.uniform(0.1, 0.9, rows)) * END / rows
    new = random.uniform(0, END, 1_000)
    y, new_y = (truth(at) + random.normal(0, noise, len(at)) for at in (x, new))
    return Study(
        x,
        y,
        training=[_error(predict(x, y, degree, x), y) for degree in DEGREES],
        test=[_error(predict(x, y, degree, new), new_y) for degree in DEGREES],
        validation=[_cross_validated(x, y, degree) for degree in DEGREES],
    )
