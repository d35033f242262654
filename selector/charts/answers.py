"""What a model says of one row."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from selector import words
from selector.charts.theme import BLUE, figure, safe

MOST_CLASSES = 8


def chances(names: Sequence[str], probabilities: np.ndarray) -> go.Figure:
    shown = np.argsort(probabilities)[-MOST_CLASSES:]
    bars = go.Bar(
        x=probabilities[shown],
        y=[safe(names[code]) for code in shown],
        text=[words.percent(probabilities[code]) for code in shown],
        orientation="h",
        marker_color=BLUE,
        hoverinfo="skip",
    )
    chart = figure(bars, x="Probability", height=100 + 36 * len(shown))
    return chart.update_xaxes(range=[0, 1], tickformat=".0%").update_yaxes(type="category")
