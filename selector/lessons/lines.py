"""Linear regression by hand and by gradient descent, and logistic regression."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from selector.lessons import data, plane
from selector.lessons.data import Points
from selector.lessons.memory import remembered

TONNES_IN_A_POUND = 0.00045359237


@dataclass(frozen=True, eq=False)
class Line:
    x: np.ndarray
    y: np.ndarray
    height: float  # above the mean of x
    slope: float

    def at(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(self.height + self.slope * (x - self.x.mean()))

    @property
    def error(self) -> float:
        """The mean of the squared residuals."""
        return float(np.mean((self.y - self.at(self.x)) ** 2))

    @property
    def r2(self) -> float:
        return 1 - self.error / float(self.y.var())


def cars(mistyped: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Weight in tonnes and miles per gallon, for every tenth car."""
    some = data.sample("cars").iloc[3::10]
    weight, economy = some["weight"].to_numpy() * TONNES_IN_A_POUND, np.array(some["mpg"], float)
    if mistyped:
        economy[weight.argmax()] *= 10
    return weight, economy


def best_line(x: np.ndarray, y: np.ndarray) -> Line:
    model = plane.build_regressor("linear_regression", y).fit((x - x.mean())[:, None], y)
    return Line(x, y, float(model.intercept_), float(model.coef_[0]))


def descend(x: np.ndarray, y: np.ndarray, rate: float, steps: int = 25) -> list[Line]:
    """Every line on the way from a poor one."""
    path = [Line(x, y, height=10.0, slope=12.0)]
    for _ in range(steps):
        now = path[-1]
        misses = now.at(x) - y
        gradient = 2 * misses.mean(), 2 * np.mean(misses * (x - x.mean()))
        path.append(Line(x, y, now.height - rate * gradient[0], now.slope - rate * gradient[1]))
    return path


@remembered
def tumours() -> Points:
    table = data.sample("tumours")
    malignant = (table["diagnosis"] == "malignant").to_numpy(int)
    sizes = table.drop(columns="diagnosis").iloc[:, :2].to_numpy()
    return Points(
        sizes, malignant, ("Benign", "Malignant"), ("Radius of the cell nuclei", "Texture")
    )


def logistic(points: Points, columns: int) -> Any:
    """Fitted to the first columns."""
    model = make_pipeline(StandardScaler(), plane.build("logistic_regression", points, freedom=100))
    return model.fit(points.x[:, :columns], points.y)


@dataclass(frozen=True)
class Outcomes:
    cleared: int
    false_alarms: int
    missed: int
    caught: int


def outcomes(chances: np.ndarray, truth: np.ndarray, threshold: float) -> Outcomes:
    return Outcomes(*confusion_matrix(truth, chances >= threshold, labels=[0, 1]).ravel().tolist())
