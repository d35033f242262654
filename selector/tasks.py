"""What a user can ask for."""

from enum import StrEnum
from typing import TypeVar

from selector.errors import unknown


class Task(StrEnum):
    CLASSIFICATION = "classification"
    REGRESSION = "regression"
    CLUSTERING = "clustering"
    REDUCTION = "reduction"
    ANOMALIES = "anomalies"
    BASKETS = "baskets"

    @property
    def supervised(self) -> bool:
        return self in (Task.CLASSIFICATION, Task.REGRESSION)


class Effort(StrEnum):
    INSTANT = "instant"
    QUICK = "quick"
    THOROUGH = "thorough"


class Priority(StrEnum):
    """What matters most to the user."""

    SCORE = "score"
    EXPLAIN = "explain"
    SPEED = "speed"


Choice = TypeVar("Choice", bound=StrEnum)


def choose(choices: type[Choice], name: str) -> Choice:
    try:
        return choices(str(name).lower())
    except ValueError:
        raise unknown(choices.__name__.lower(), name, choices) from None
