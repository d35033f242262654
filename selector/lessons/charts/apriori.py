"""Pictures of Apriori."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from selector import words
from selector.charts.theme import BLUE, GREY, ORANGE, RED, faded
from selector.lessons.apriori import Items, Level
from selector.lessons.charts import kit
from selector.lessons.charts.film import Shot, film

STATES = {
    "Candidate": (GREY, "circle-open"),
    "Pruned uncounted": (RED, "x"),
    "Too rare": (ORANGE, "triangle-down"),
    "Frequent": (BLUE, "circle"),
}
MOST_RULES = 16


def _board(levels: list[Level], states: dict[Items, str]) -> list[kit.Trace]:
    traces = []
    for state, (ink, symbol) in STATES.items():
        sets = [items for items, its in states.items() if its == state]
        homes = [levels[len(items) - 1] for items in sets]
        texts = [
            f" {' '.join(items)}"
            + (f" <b>{level.counts[items]}</b>" if state in ("Too rare", "Frequent") else "")
            for items, level in zip(sets, homes, strict=True)
        ]
        across: list = [_column(len(items)) for items in sets] or [None]
        down: list = [
            level.candidates.index(items) for items, level in zip(sets, homes, strict=True)
        ] or [None]
        trace = kit.marks(
            across,
            down,
            ink,
            state,
            12,
            symbol,
            text=texts,
            textposition="middle right",
            hoverinfo="skip",
        )
        trace["marker"]["line"] = {"width": 1.5, "color": ink}
        traces.append(trace | {"mode": "markers+text", "textfont": {"size": 14}})
    return traces


def _column(size: int) -> float:
    """Longer sets need wider columns."""
    return size * (size + 3) / 2


def levels(found: list[Level]) -> go.Figure:
    shots: list[Shot] = []
    states: dict[Items, str] = {}
    for size, level in enumerate(found, start=1):
        counted = dict.fromkeys(level.counts, "Too rare") | dict.fromkeys(
            level.frequent, "Frequent"
        )
        stages = [
            (
                dict.fromkeys(level.candidates, "Candidate"),
                words.count(len(level.candidates), "candidate"),
            ),
            (
                dict.fromkeys(level.pruned, "Pruned uncounted"),
                f"{len(level.pruned)} pruned, because a part is too rare",
            ),
            (counted, f"{len(counted)} counted, {len(level.frequent)} frequent"),
        ]
        for changes, caption in stages:
            if changes:
                states |= changes
                shots.append(
                    Shot(len(shots) + 1, f"Sets of {size}: {caption}", _board(found, states))
                )
    sizes, longest = range(1, len(found) + 1), max(len(level.candidates) for level in found)
    headings = kit.labels(
        [_column(size) for size in sizes],
        [-1.1] * len(found),
        [f"<b>{words.count(size, 'item')}</b>" for size in sizes],
        14,
        textposition="middle right",
    )
    return film(
        [headings],
        shots,
        milliseconds=1400,
        xaxis=kit.HIDDEN | {"range": [1.7, _column(len(found) + 1)]},
        yaxis=kit.HIDDEN | {"range": [longest, -1.8]},
    )


def rules(found: pd.DataFrame) -> go.Figure:
    # The two ends are the lesson, so the middle is what gives way.
    shown = found if len(found) <= MOST_RULES else found.iloc[np.r_[: MOST_RULES - 4, -4:0]]
    names = [f"{' + '.join(rule.given)} → {' + '.join(rule.then)}" for rule in shown.itertuples()]
    texts = [
        f"confidence {rule.confidence:.0%}, support {rule.support:.0%}"
        for rule in shown.itertuples()
    ]
    inks = [faded(BLUE if lift > 1 else ORANGE, 0.5) for lift in shown["lift"]]
    chart = kit.picture(
        kit.bars(
            shown["lift"],
            names,
            inks,
            orientation="h",
            text=texts,
            textposition="inside",
            insidetextanchor="start",
        ),
        x="Lift: how many times likelier than in any basket",
        yaxis_autorange="reversed",
    )
    return chart.add_vline(1, line={"color": GREY, "dash": "dash"})
