"""The playground's small pictures."""

import numpy as np
import plotly.graph_objects as go

from selector.charts.theme import BLUE, ORANGE
from selector.lessons.charts import kit
from selector.lessons.data import Points


def curve(x: np.ndarray, y: np.ndarray, along: np.ndarray, says: np.ndarray) -> go.Figure:
    return kit.picture(
        kit.marks(x, y, BLUE, size=5),
        kit.line(along, says, ORANGE),
        xaxis=kit.HIDDEN,
        yaxis=kit.HIDDEN | {"range": [y.min() - 0.5, y.max() + 1.5]},
        **kit.thumbnail(),
    )


def key(points: Points) -> go.Figure:
    """Only the legend, which the small pictures have no room for."""
    unplaced = [trace | {"x": [None], "y": [None]} for trace in kit.dots(points, 10)]
    return kit.picture(*unplaced, xaxis=kit.HIDDEN, yaxis=kit.HIDDEN, height=50)
