"""One mistyped price can hold most of a target's variance, and spoil every prediction near it."""

import numpy as np


def without_freaks(amounts: np.ndarray) -> np.ndarray:
    """Pulls in any that alone holds a tenth of the variance. Four far ones are a kind of row."""
    ranked = np.sort(amounts, axis=None)
    low, high = ranked[:4][-1], ranked[-4:][0]
    for _ in range(10):
        middle, reach = amounts.mean(), max(3.5, (len(amounts) / 10) ** 0.5) * amounts.std()
        amounts = amounts.clip(min(middle - reach, low), max(middle + reach, high))
    return amounts
