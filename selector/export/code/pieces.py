"""What scikit-learn lacks for the exported scripts. Each carries only the pieces that it uses."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin, clone
from sklearn.metrics import roc_auc_score


class PullInTails(TransformerMixin, BaseEstimator):
    """In a lopsided column, distance from the median counts about logarithmically."""

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        low, self.median_, high = np.quantile(X, [0.25, 0.5, 0.75], axis=0)
        self.width_ = np.maximum(high - low, X.std(axis=0) / 10) / 2 + 1e-12
        self.lopsided_ = pd.DataFrame(X).skew().abs().to_numpy() > 1
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.where(self.lopsided_, np.arcsinh((X - self.median_) / self.width_), X)


class AsCounts(TransformerMixin, BaseEstimator):
    """Every column starts at 0. Those that are not counts already get a spread of 1."""

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        is_count = ((X % 1 == 0) & (X >= 0)).all(axis=0)
        self.lowest_, self.spread_ = X.min(axis=0), np.where(is_count, 1, X.std(axis=0) + 1e-12)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(np.maximum(X - self.lowest_, 0) / self.spread_)


class EqualBins(TransformerMixin, BaseEstimator):
    """Cuts each column into bins of about as many rows, with one more for blanks."""

    def __init__(self, bins: int) -> None:
        self.bins = bins

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        shares = np.arange(1, self.bins) / self.bins
        self.edges_ = np.nanquantile(X, shares, axis=0, method="lower")
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        return np.where(X.isna(), self.bins, sum(X.to_numpy() > edge for edge in self.edges_))


class WithProbabilities(ClassifierMixin, BaseEstimator):
    """Bends a classifier's distances from its boundary into probabilities, with an S-curve."""

    def __init__(self, classifier: BaseEstimator, slope: float, offset: float) -> None:
        self.classifier, self.slope, self.offset = classifier, slope, offset

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.fitted_ = clone(self.classifier).fit(X, y)
        self.classes_ = self.fitted_.classes_
        self.spread_ = self.fitted_.decision_function(X[:: len(y) // 500 + 1]).std() or 1.0
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        scores = self.slope * self.fitted_.decision_function(X) / self.spread_
        if scores.ndim == 1:
            scores = np.column_stack([np.zeros(len(scores)), scores + self.offset])
        return np.asarray(softmax(scores, axis=1))


class Detrended(RegressorMixin, BaseEstimator):
    """Draws a straight line through time, and lets the model learn the distance from it."""

    def __init__(self, model: BaseEstimator, time: str) -> None:
        self.model, self.time = model, time

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.middle_ = X[self.time].mean()
        self.slope_ = np.polyfit(self._since(X), y, 1)[0]
        self.fitted_ = clone(self.model).fit(X, y - self.slope_ * self._since(X))
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return np.asarray(self.fitted_.predict(X) + self.slope_ * self._since(X))

    def _since(self, X: pd.DataFrame) -> np.ndarray:
        return (X[self.time] - self.middle_).fillna(0).to_numpy()


def copies(inputs: pd.DataFrame, y: np.ndarray, most: float) -> np.ndarray:
    """A number for each row. Equal rows share one, unless chance alone would often repeat them."""
    equal = inputs.groupby([y, *inputs], dropna=False, sort=False).ngroup()
    distinct = inputs[~equal.duplicated()]
    counts = np.array(
        [cells.map(cells.value_counts(dropna=False)) for _, cells in distinct.items()]
    )
    by_chance = len(distinct) * np.prod((counts - 0.97) / len(distinct), axis=0)  # by other rows
    alike = inputs.groupby([*inputs], dropna=False, sort=False).ngroup()
    return pd.factorize(np.where(by_chance[equal] < most, alike, -1 - np.arange(len(y))))[0]


def dealt(
    units: np.ndarray, kinds: np.ndarray, folds: int, random: np.random.Generator
) -> np.ndarray:
    """Each row's fold. Whole units are shuffled, sorted by kind and size, and dealt like cards."""
    kind, size = pd.Series(kinds).groupby(units).max(), np.log2(np.bincount(units)).astype(int)
    order = random.permutation(len(size))
    order = order[np.lexsort((-size[order], kind.to_numpy()[order]))]
    return np.asarray(np.argsort(order)[units] % folds)


def auc(y: np.ndarray, chances: np.ndarray, tests: list[np.ndarray]) -> float:
    """Each class against the rest. Rows are compared within a fold, as each has its own model."""
    areas = []
    for label in range(1 if chances.shape[1] == 2 else 0, chances.shape[1]):
        cases = [(y[test] == label, chances[test, label]) for test in tests]
        cases = [(real, chance) for real, chance in cases if real.any() and not real.all()]
        if cases:
            weights = [real.sum() for real, _ in cases]
            areas.append(np.average([roc_auc_score(*case) for case in cases], weights=weights))
    return float(np.mean(areas or [0.5]))
