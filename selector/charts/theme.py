"""One look for every chart: readable on light and dark, and by colour-blind readers."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go

# Okabe and Ito's palette. Backgrounds and text colours come from the page.
BLUE, ORANGE, GREEN, RED = "#2B8FD0", "#E69F00", "#009E73", "#D55E00"
PINK, SKY, YELLOW, GREY = "#CC79A7", "#7CC7F0", "#C9BC1F", "#8C929A"
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY, YELLOW, GREY)
SYMBOLS = (
    "circle",
    "diamond",
    "square",
    "triangle-up",
    "cross",
    "x",
    "star",
    "pentagon",
    "hexagon",
)
MOST_POINTS = 4_000


def colour(position: int) -> str:
    return PALETTE[position % len(PALETTE)]


def faded(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


SHADES = [[0, faded(BLUE, 0.04)], [1, faded(BLUE, 0.9)]]
DIVERGING = [[0, faded(ORANGE, 0.9)], [0.5, faded(GREY, 0.05)], [1, faded(BLUE, 0.9)]]


def safe(text: object) -> str:
    """The user's text, with nothing that Plotly would take for a tag, a template or TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def some_rows(rows: int, most: int = MOST_POINTS) -> np.ndarray:
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def figure(*traces: Any, x: str = "", y: str = "", height: int = 380, **layout: Any) -> go.Figure:
    """`x` and `y` are the axis titles, and may be the user's text."""
    chart = go.Figure(
        list(traces),
        {
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
            "colorway": PALETTE,
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": {"title": {"text": safe(x)}, "automargin": True, "zeroline": False},
            "yaxis": {"title": {"text": safe(y)}, "automargin": True, "zeroline": False},
        },
    )
    return chart.update_layout(**layout) if layout else chart


def note_sample(chart: go.Figure, shown: int, rows: int) -> go.Figure:
    if shown < rows:
        chart.add_annotation(
            text=f"A random {shown:,} of {rows:,} rows",
            xref="paper",
            yref="paper",
            x=1,
            y=1,
            xanchor="right",
            yanchor="bottom",
            showarrow=False,
            font={"size": 11, "color": GREY},
        )
    return chart
