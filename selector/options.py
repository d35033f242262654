"""Everything that a user can decide about a recommendation, whichever door they came through."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from selector.data.problem import Wishes
from selector.errors import InputError
from selector.tasks import Effort, Priority

THOROUGH_SECONDS = 30.0


@dataclass(frozen=True, kw_only=True)
class Options:
    target: str | None = None
    wishes: Wishes = Wishes()
    metric: str | None = None
    effort: Effort = Effort.QUICK
    budget: float | None = None
    seed: int = 0
    priority: Priority = Priority.SCORE
    algorithm: str | None = None  # use this one, and show how it compares
    clusters: int | None = None
    components: int | None = None
    min_support: float | None = None
    min_confidence: float | None = None
    basket: str | None = None  # the column that names the receipt
    item: str | None = None

    def __post_init__(self) -> None:
        budget: object = self.budget
        if budget is not None and not (isinstance(budget, Real) and 0 < float(budget) < math.inf):
            raise InputError(f"The budget must be a number of seconds above 0, not {budget!r}.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**31:
            raise InputError(
                f"The seed must be a whole number from 0 to {2**31 - 1}, not {self.seed!r}."
            )
