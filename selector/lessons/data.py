"""The public data of the labs: made-up shapes, and the samples."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from selector import samples
from selector.lessons.memory import remembered


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray  # two columns
    y: np.ndarray  # positions in `names`
    names: tuple[str, ...] = ("Blue", "Orange", "Green", "Pink")
    axes: tuple[str, str] = ("", "")

    def rows(self, which: np.ndarray | slice) -> "Points":
        return replace(self, x=self.x[which], y=self.y[which])


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _clouds(y: np.ndarray, along: np.ndarray) -> np.ndarray:
    centres = _polar(1.1, 2 * np.pi * y / (y.max() + 1) + 0.6)
    return centres + _polar(0.6 * np.sqrt(along), 1000 * along)


def _moons(y: np.ndarray, along: np.ndarray) -> np.ndarray:
    return np.asarray((_polar(1.3, np.pi * along) - [0.65, 0.3]) * (1 - 2 * y)[:, None])


def _chequers(y: np.ndarray, along: np.ndarray) -> np.ndarray:
    corner = y + 2 * (np.arange(len(y)) // 2 % 2)
    return _polar(1.3, np.pi * (corner / 2 + 0.25)) + _polar(0.7 * np.sqrt(along), 1000 * along)


# By name: the number of classes, and where a row lies, given its class and a number from 0 to 1.
SHAPES: dict[str, tuple[int, Callable[[np.ndarray, np.ndarray], np.ndarray]]] = {
    "Moons": (2, _moons),
    "Rings": (2, lambda y, along: _polar(0.55 + 1.15 * y, 2 * np.pi * along)),
    "Chequers": (2, _chequers),
    "Spirals": (2, lambda y, along: _polar(0.25 + 1.8 * along, 7.5 * along + np.pi * y)),
    "Two clouds": (2, _clouds),
    "Three clouds": (3, _clouds),
    "Four clouds": (4, _clouds),
}
TWO_CLASSES = [name for name, (classes, _) in SHAPES.items() if classes == 2]


def shape(name: str, noise: float, rows: int = 200, seed: int = 0) -> Points:
    random = np.random.default_rng(seed)
    classes, place = SHAPES[name]
    y = np.arange(rows) % classes
    return Points(place(y, random.random(rows)) + random.normal(0, noise, (rows, 2)), y)


def unseen(name: str, noise: float) -> Points:
    """Fresh points of the same shape, to test on."""
    return shape(name, noise, rows=600, seed=1_000)


def wave(noise: float, rows: int = 60, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """One column from 0 to 10, and an amount that rises in waves."""
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(0, 10, rows))
    return x, np.sin(x) + 0.25 * x + random.normal(0, noise, rows)


@remembered
def sample(name: str) -> pd.DataFrame:
    return pd.read_csv(samples.built_in()[name].path)


def credit(name: str) -> str:
    found = samples.built_in()[name]
    return f"Data: {found.credit}. Licence: {found.licence}."


@remembered
def digits() -> tuple[np.ndarray, np.ndarray]:
    """Pictures of 8 by 8 pixels from 0 to 1, and the digit that each shows."""
    table = sample("digits")
    pixels = table.drop(columns="digit").to_numpy(np.float32) / 16
    return pixels.reshape(-1, 8, 8), table["digit"].to_numpy()
