"""What every task's answer has in common."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import pandas as pd

from selector import algorithms
from selector.data.findings import Finding
from selector.tasks import Task


class Status(StrEnum):
    FINISHED = "finished"
    DROPPED = "dropped"
    RULED_OUT = "ruled_out"
    FAILED = "failed"
    PREDICTED = "predicted"


@dataclass(frozen=True)
class Standing:
    """One row of the leaderboard."""

    algorithm: str
    status: Status
    score: float | None = None
    reasons: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    fit_seconds: float | None = None
    predict_seconds: float | None = None  # for 1,000 rows

    @property
    def label(self) -> str:
        return algorithms.algorithm(self.algorithm).label

    def to_dict(self) -> dict[str, Any]:
        """Without the times, so that the same data and seed give the same JSON."""
        return {
            "algorithm": self.algorithm,
            "status": self.status.value,
            "score": self.score,
            "low": self.low,
            "high": self.high,
            "reasons": list(self.reasons),
        }


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Recommendation:
    task: Task
    best: str
    headline: str  # the verdict, in one sentence
    reasons: tuple[str, ...]
    findings: tuple[Finding, ...]
    repairs: tuple[str, ...]
    set_aside: tuple[str, ...]
    leaderboard: tuple[Standing, ...]
    seed: int

    @property
    def model(self) -> Any:
        """The recommended algorithm, fitted on all rows."""
        raise NotImplementedError

    def tables(self) -> dict[str, pd.DataFrame]:
        """What can be downloaded as CSV, by name."""
        rows = [one.to_dict() | {"reasons": " ".join(one.reasons)} for one in self.leaderboard]
        return {"leaderboard": pd.DataFrame(rows)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "task": self.task.value,
            "best": self.best,
            "headline": self.headline,
            "reasons": list(self.reasons),
            "findings": [finding.to_dict() for finding in self.findings],
            "repairs": list(self.repairs),
            "set_aside": list(self.set_aside),
            "leaderboard": [standing.to_dict() for standing in self.leaderboard],
            "seed": int(self.seed),
        }

    def __repr__(self) -> str:
        return f"<Recommendation: {self.headline}>"
