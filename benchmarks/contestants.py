"""Runs one tool on prepared splits, inside that tool's own environment.

    python contestants.py TOOL SPLIT_DIR...

Each tool takes a frame and gives back a function that predicts: a score for the positive class
of a binary target, and otherwise a label or a number. Only the fitting is timed.
"""

import json
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Predict = Callable[[pd.DataFrame], Any]
Split = dict[str, Any]
PEER_SECONDS = 60


def _predictor(model: Any, task: str) -> Predict:
    if task != "binary":
        return lambda rows: model.predict(rows)
    if hasattr(model, "predict_proba"):
        return lambda rows: np.asarray(model.predict_proba(rows))[:, 1]
    if hasattr(model, "decision_function"):
        return lambda rows: model.decision_function(rows)
    return lambda rows: model.predict(rows)


def pycaret(train: pd.DataFrame, split: Split) -> Predict:
    from pycaret.classification import ClassificationExperiment
    from pycaret.regression import RegressionExperiment

    task = split["task"]
    experiment = RegressionExperiment() if task == "regression" else ClassificationExperiment()
    # Its default, n_jobs=-1, stalls on two cores.
    experiment.setup(
        train, target="target", session_id=0, n_jobs=1, verbose=False, html=False, system_log=False
    )
    order = {"binary": "AUC", "multiclass": "Accuracy", "regression": "RMSE"}[task]
    best = experiment.compare_models(sort=order, verbose=False)
    return _predictor(experiment.finalize_model(best), task)


def autogluon(train: pd.DataFrame, split: Split) -> Predict:
    from autogluon.tabular import TabularPredictor

    metric = split["metric"].replace("rmse", "root_mean_squared_error")
    model = TabularPredictor(
        "target", problem_type=split["task"], eval_metric=metric, path="models", verbosity=0
    )
    return _predictor(model.fit(train, time_limit=split["seconds"]), split["task"])


def flaml(train: pd.DataFrame, split: Split) -> Predict:
    from flaml import AutoML

    model = AutoML()
    model.fit(
        dataframe=train,
        label="target",
        task="regression" if split["task"] == "regression" else "classification",
        metric=split["metric"],
        time_budget=split["seconds"],
        seed=0,
        verbose=0,
    )
    return _predictor(model, split["task"])


def lazypredict(train: pd.DataFrame, split: Split) -> Predict:
    """It ranks on one hold-out and stops there, so its leader is refitted on all rows for it."""
    from lazypredict.Supervised import CLASSIFIERS, REGRESSORS, LazyClassifier, LazyRegressor
    from sklearn.model_selection import train_test_split

    task = split["task"]
    features, target = train.drop(columns="target"), train["target"]
    # These few would take minutes and gigabytes on larger tables, which would flatter us.
    slow = ("GaussianProcess", "KernelRidge", "Quantile", "Label") if len(train) > 3_000 else ()
    if task == "regression":
        lazy = LazyRegressor(regressors=[m for name, m in REGRESSORS if not name.startswith(slow)])
    else:
        lazy = LazyClassifier(
            classifiers=[m for name, m in CLASSIFIERS if not name.startswith(slow)]
        )
    scores = lazy.fit(*train_test_split(features, target, test_size=0.25, random_state=0))[0]
    order = {"binary": "ROC AUC", "multiclass": "Accuracy", "regression": "R-Squared"}[task]
    return _predictor(lazy.models[scores[order].astype(float).idxmax()].fit(features, target), task)


def whichml(train: pd.DataFrame, split: Split, effort: str) -> Predict:
    import selector
    from selector.advice import history

    with history.without(split["families"]):
        found = selector.recommend(
            train,
            target="target",
            task="regression" if split["task"] == "regression" else "classification",
            metric=split["metric"],
            effort=effort,
            budget=split["seconds"] / 2 if effort == "thorough" else None,
        )
        return _predictor(found.model, split["task"])


TOOLS: dict[str, Callable[[pd.DataFrame, Split], Predict]] = {
    "pycaret": pycaret,
    "autogluon": autogluon,
    "flaml": flaml,
    "lazypredict": lazypredict,
    "whichml": partial(whichml, effort="quick"),
    "whichml-thorough": partial(whichml, effort="thorough"),
}


def run(tool: str, folder: Path, seconds: float) -> dict[str, Any]:
    from contextlib import chdir

    split = json.loads((folder / "split.json").read_text()) | {"seconds": seconds}
    train, test = (
        pd.read_csv(folder / name, keep_default_na=False, na_values=[""], low_memory=False)
        for name in ("train.csv", "test.csv")
    )
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        try:
            started = time.perf_counter()
            predict = TOOLS[tool](train, split)
            elapsed = time.perf_counter() - started
            predictions = np.asarray(predict(test.drop(columns="target")), dtype=float)
        except Exception as error:  # a tool's failure is one of the results
            return {"error": f"{type(error).__name__}: {error}"[:300]}
    return {"seconds": elapsed, "predictions": predictions.tolist()}


def main() -> None:
    warnings.simplefilter("ignore")
    tool, *folders = sys.argv[1:]
    run(tool, Path(folders[0]), seconds=2)  # imports and workers are not timed
    for folder in map(Path, folders):
        result = run(tool, folder, PEER_SECONDS)
        (folder / f"{tool}.json").write_text(json.dumps(result))
        print(tool, folder.name, result.get("seconds", result.get("error")), file=sys.stderr)


if __name__ == "__main__":
    main()
