"""Does the verdict claim only what the data shows?

    python -m benchmarks.honesty coverage|signal [--draws N] [--seed N]

Each draw is 300 rows of a large real dataset, whose family past performance has forgotten.
"""

import argparse
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics

import selector
from benchmarks.corpus import Dataset, datasets
from selector.advice import history

ROWS, REST = 300, 20_000
MODERATE = (0.25, 0.6)  # the skill, on the remaining rows, that counts as moderate signal


@cache
def _frame(name: str) -> pd.DataFrame:
    return next(dataset for dataset in datasets() if dataset.name == name).frame()


def draws(count: int, seed: int) -> Iterator[tuple[Dataset, pd.DataFrame, pd.DataFrame]]:
    large = [one for one in datasets() if one.rows >= 4_000 and 2 < one.columns <= 100]
    large = [one for one in large if len(_frame(one.name)) >= 4_000]
    for draw in range(count):
        dataset = large[draw * len(large) // count]
        frame = _frame(dataset.name)
        rows = np.random.default_rng([seed, draw]).permutation(len(frame))
        with history.without([dataset.family]):
            yield dataset, frame.iloc[rows[:ROWS]], frame.iloc[rows[ROWS : ROWS + REST]]


def _recommend(dataset: Dataset, sample: pd.DataFrame) -> Any:
    # The remaining rows are a random part of the file, so that is the question to ask.
    return selector.recommend(sample, dataset.target, dataset.problem, split="random")


def _true_score(found: Any, rest: pd.DataFrame, target: str) -> float:
    """By scikit-learn's metrics, not ours."""
    metric, model, truth = found.scorer.metric.id, found.model, rest[target]
    if metric == "roc_auc":
        chances = model.predict_proba(rest)[:, 1]
        return float(metrics.roc_auc_score(truth == model.classes_[1], chances))
    measure = {
        "rmse": metrics.root_mean_squared_error,
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
    }[metric]
    return float(measure(truth, model.predict(rest)))


def coverage(count: int, seed: int) -> None:
    rows = []
    for dataset, sample, rest in draws(count, seed):
        found = _recommend(dataset, sample)
        expected, room = found.judgement.expected, found.scorer.room
        truth = _true_score(found, rest, dataset.target)
        rows.append(
            {
                "task": dataset.task,
                "covered": expected.low <= truth <= expected.high,
                "width in skill": (expected.high - expected.low) / abs(room),
                "optimism in skill": (expected.score - truth) / room,
                "skill": (truth - found.scorer.baseline.score) / room,
                "found": found.judgement.verdict in ("clear", "tied"),
            }
        )
    table = pd.DataFrame(rows)
    summary = {"covered": "mean", "width in skill": "median", "optimism in skill": "median"}
    print(table.groupby("task").agg(summary).round(3), table.agg(summary).round(3), sep="\n\n")
    moderate = table[table["skill"].between(*MODERATE)]
    print(f"\nModerate signal found in {moderate['found'].sum()} of {len(moderate)} draws")


def signal(count: int, seed: int) -> None:
    verdicts = []
    for draw, (dataset, sample, _) in enumerate(draws(count, seed)):
        shuffled = np.random.default_rng([seed, draw, 1]).permutation(sample[dataset.target])
        found = selector.recommend(
            sample.assign(**{dataset.target: shuffled}), dataset.target, dataset.problem
        )
        verdicts.append({"task": dataset.task, "verdict": found.to_dict()["verdict"]})
    table = pd.DataFrame(verdicts)
    print(
        "With the target shuffled:", pd.crosstab(table.task, table.verdict, margins=True), sep="\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["coverage", "signal"])
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)  # the remaining rows hold unseen categories
    {"coverage": coverage, "signal": signal}[arguments.question](arguments.draws, arguments.seed)


if __name__ == "__main__":
    main()
