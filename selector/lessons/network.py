"""A small neural network, watched as it trains."""

from dataclasses import dataclass

import numpy as np
import sklearn

from selector.lessons import data, plane
from selector.lessons.memory import remembered

NOISE, SIZE = 0.15, 40
EPOCHS = (1, 2, 3, 5, 7, 10, 14, 18, 24, 30, 40, 50, 65, 80, 100)


@dataclass(frozen=True, eq=False)
class Training:
    maps: dict[int, plane.Map]  # by epoch
    losses: list[float]
    units: list[np.ndarray]  # for each hidden layer, each unit's output across the plane

    @property
    def last(self) -> plane.Map:
        return self.maps[EPOCHS[-1]]


@remembered
def train(shape: str, layers: int, units: int, rate: float) -> Training:
    points, test = data.shape(shape, NOISE), data.unseen(shape, NOISE)
    model = plane.build("neural_network", points, layers=layers, units=units, penalty=0.01)
    model.set_params(activation="tanh", learning_rate_init=rate, batch_size=100)
    maps = {}
    with sklearn.config_context(skip_parameter_validation=True):
        for epoch in range(1, EPOCHS[-1] + 1):
            model.partial_fit(points.x, points.y, classes=[0, 1] if epoch == 1 else None)
            if epoch in EPOCHS:
                maps[epoch] = plane.survey(model, points, test, SIZE)
    signal, outputs = maps[1].grid.cells, []
    for weights, bias in zip(model.coefs_[:-1], model.intercepts_, strict=False):
        signal = np.tanh(signal @ weights + bias)
        outputs.append(signal.T.reshape(units, SIZE, SIZE))
    return Training(maps, model.loss_curve_, outputs)
