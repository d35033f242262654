"""A Hopfield network: patterns stored by Hebb's rule, and recalled one unit at a time."""

from dataclasses import dataclass

import numpy as np

from selector.lessons.memory import remembered

SIDE = 12
UNITS = SIDE * SIDE
CAPACITY = 0.138 * UNITS  # Amit, Gutfreund and Sompolinsky (1985), for random patterns
MOST_PATTERNS = 50
LOADS = range(2, MOST_PATTERNS + 1, 4)

_down, _across = np.indices((SIDE, SIDE)) - (SIDE - 1) / 2
PICTURES = {
    "Ring": np.abs(np.hypot(_down, _across) - 4.4) < 1.3,
    "Cross": np.abs(np.abs(_down) - np.abs(_across)) < 1.5,
    "Stairs": _down // 3 >= _across // 3,
    "Stripes": _down // 2 % 2 == 0,
}


def patterns(count: int) -> np.ndarray:
    """The pictures and then random patterns, as rows of −1 and 1."""
    drawn = np.reshape(list(PICTURES.values()), (-1, UNITS))
    speckled = np.random.default_rng(0).random((MOST_PATTERNS, UNITS)) < 0.5
    return np.where(np.r_[drawn, speckled][:count], 1, -1)


def store(memories: np.ndarray) -> np.ndarray:
    """Two units are linked by how often they agree."""
    return np.asarray(memories.T @ memories - len(memories) * np.eye(UNITS, dtype=int))


def energy(links: np.ndarray, state: np.ndarray) -> float:
    return float(-state @ links @ state / (2 * UNITS))


def damaged(pattern: np.ndarray, percent: int, seed: int = 0) -> np.ndarray:
    flipped = np.random.default_rng(seed).permutation(UNITS) < UNITS * percent / 100
    return np.where(flipped, -pattern, pattern)


def settle(links: np.ndarray, start: np.ndarray) -> list[np.ndarray]:
    """Every state on the way: a random unit that its links outvote flips, until there is none."""
    random, states, pulls = np.random.default_rng(0), [start], links @ start
    while len(outvoted := np.flatnonzero(pulls * states[-1] < 0)):
        unit, state = outvoted[random.integers(len(outvoted))], states[-1].copy()
        state[unit] *= -1
        pulls += 2 * state[unit] * links[unit]
        states.append(state)
    return states


@dataclass(frozen=True, eq=False)
class Recall:
    wanted: np.ndarray
    states: list[np.ndarray]
    energies: list[float]

    def wrong(self, step: int) -> int:
        return int(np.sum(self.states[step] != self.wanted))


def recall(picture: str, percent: int, stored: int) -> Recall:
    memories = patterns(stored)
    links, wanted = store(memories), memories[list(PICTURES).index(picture)]
    states = settle(links, damaged(wanted, percent))
    return Recall(wanted, states, [energy(links, state) for state in states])


@remembered
def recall_by_load(percent: int) -> list[float]:
    """For each number of random patterns, the share that comes back with under 3% wrong."""
    shares = []
    for load in LOADS:
        memories = patterns(len(PICTURES) + load)[len(PICTURES) :]
        links = store(memories)
        wrong = [
            np.mean(settle(links, damaged(one, percent, seed))[-1] != one)
            for seed, one in enumerate(memories[:10])
        ]
        shares.append(float(np.mean(np.array(wrong) < 0.03)))
    return shares
