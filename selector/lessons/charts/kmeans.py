"""Pictures of k-means."""

import numpy as np
import plotly.graph_objects as go

from selector.charts.theme import GREEN, GREY, PINK, SYMBOLS, colour, faded
from selector.lessons.charts import kit
from selector.lessons.charts.film import Shot, film
from selector.lessons.data import Points
from selector.lessons.kmeans import UNITS, Choice, Round, grouped
from selector.lessons.plane import Grid

AXES = ("Age", "Income")


def _state(x: np.ndarray, labels: np.ndarray, trail: np.ndarray) -> list[kit.Trace]:
    """Points with label -1 belong to no centre yet."""
    centres, owned = trail[-1], labels >= 0
    inks = [colour(at) for at in range(len(centres))]
    stars = kit.marks(*kit.xy(centres), inks, size=24, symbol="star")
    stars["marker"]["line"] = {"color": "black", "width": 1.5}
    return [
        kit.segments(x[owned], centres[labels[owned]], faded(GREY, 0.25), width=1),
        kit.marks(*kit.xy(x[~owned]), GREY),
        *(
            kit.marks(*kit.xy(x[labels == at]), ink, symbol=SYMBOLS[at])
            for at, ink in enumerate(inks)
        ),
        kit.segments(trail[:-1].reshape(-1, 2), trail[1:].reshape(-1, 2), GREY, width=2.5),
        stars,
    ]


def steps(x: np.ndarray, rounds: list[Round]) -> go.Figure:
    x, trail = (
        (x * UNITS).astype(np.float32),
        np.array([one.centres * UNITS for one in rounds], np.float32),
    )
    shots = [Shot(0, "The centres are dropped in", _state(x, np.full(len(x), -1), trail[:1]))]
    for at, now in enumerate(rounds):
        done = now is rounds[-1]
        caption = (
            "Nobody changes group: finished"
            if done
            else f"Round {at + 1}: each customer joins the nearest centre"
        )
        shots.append(Shot(len(shots), caption, _state(x, now.labels, trail[: at + 1])))
        if not done:
            shots.append(
                Shot(
                    len(shots),
                    f"Round {at + 1}: each centre moves to its group's mean",
                    _state(x, now.labels, trail[: at + 2]),
                )
            )
    return film([], shots, milliseconds=800, **kit.plane(Grid.around(x), AXES))


def choosing(x: np.ndarray, every: dict[int, Choice], k: int) -> go.Figure:
    counts, most = list(every), max(one.inertia for one in every.values())
    chart = kit.picture(
        *kit.dots(grouped(x * UNITS, every[k].labels), named=False),
        kit.line([k, k], [0, 1], faded(GREY, 0.2), width=18, **kit.RIGHT),
        kit.curve(
            counts,
            [one.inertia / most for one in every.values()],
            PINK,
            "Spread left, against k = 2",
            **kit.RIGHT,
        ),
        kit.curve(
            counts,
            [one.silhouette for one in every.values()],
            GREEN,
            "Silhouette",
            "dash",
            **kit.RIGHT,
        ),
        x=AXES[0],
        y=AXES[1],
    )
    return kit.beside(chart, "Groups (k)", "", across={"dtick": 1})


def groups(points: Points, height: int = 200) -> go.Figure:
    return kit.picture(
        *kit.dots(points, 5, False),
        **kit.plane(Grid.around(points.x)),
        **kit.thumbnail() | {"height": height},
    )


def photograph(pixels: np.ndarray) -> go.Figure:
    from plotly.express import imshow  # it sends a PNG, far smaller than the numbers

    return (
        imshow(pixels)
        .update_traces(hoverinfo="skip", hovertemplate=None)
        .update_layout(xaxis=kit.HIDDEN, yaxis=kit.HIDDEN, **kit.thumbnail() | {"height": 290})
    )
