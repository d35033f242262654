"""Pictures that play in the browser, with no call to the server."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from selector.charts.theme import BLUE, GREY, faded
from selector.lessons.charts.kit import CLEAR, HEIGHT, Trace, picture

BELOW_AXES = 58  # pixels
BUTTONS_WIDTH = 225


@dataclass(frozen=True)
class Shot:
    label: object  # on the slider
    caption: str
    traces: list[Trace]  # as many in every shot, and of the same types


def _go(frames: list[str | None] | None, milliseconds: int = 0) -> dict[str, Any]:
    timing = {"frame": {"duration": milliseconds, "redraw": True}, "transition": {"duration": 0}}
    return {
        "method": "animate",
        "args": [frames, timing | {"mode": "immediate", "fromcurrent": frames is None}],
    }


def _buttons(at: int, shots: int, milliseconds: int) -> list[dict[str, Any]]:
    """Plotly cannot go to 'the next frame', so each frame points the buttons at its neighbours."""
    return [
        {"label": "Play"} | _go(None, milliseconds),
        {"label": "Pause"} | _go([None]),
        {"label": "Back"} | _go([str(max(at - 1, 0))]),
        {"label": "Step"} | _go([str((at + 1) % shots)]),
    ]


def film(
    still: Sequence[Trace],
    shots: Sequence[Shot],
    *,
    opening: int = -1,
    milliseconds: int = 350,
    **layout: Any,
) -> go.Figure:
    opening %= len(shots)
    shown = shots[opening]
    corner = {"x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    buttons = corner | {
        "type": "buttons",
        "direction": "right",
        "showactive": False,
        "pad": {"t": BELOW_AXES},
        "bgcolor": CLEAR,
        "bordercolor": BLUE,
        "font": {"color": BLUE, "size": 13},
        "buttons": _buttons(opening, len(shots), milliseconds),
    }
    slider = corner | {
        "active": opening,
        "pad": {"t": BELOW_AXES, "l": BUTTONS_WIDTH},
        "currentvalue": {"visible": False},
        "bgcolor": BLUE,
        "borderwidth": 0,
        "tickcolor": faded(GREY, 0.5),
        "ticklen": 4,
        "minorticklen": 0,
        "steps": [{"label": str(shot.label)} | _go([str(at)]) for at, shot in enumerate(shots)],
    }
    chart = picture(
        *still,
        *shown.traces,
        height=HEIGHT + 60,
        title={"text": shown.caption, "font": {"size": 15}, "y": 0.98, "yanchor": "top"},
        margin={"t": 66, "b": BELOW_AXES + 50},
        updatemenus=[buttons],
        sliders=[slider],
        **layout,
    )
    chart.frames = [
        {
            "name": str(at),
            "data": shot.traces,
            "traces": list(range(len(still), len(chart.data))),
            "layout": {
                "title": {"text": f"<b>{shot.caption}</b>"},
                "updatemenus": [{"buttons": _buttons(at, len(shots), milliseconds)}],
            },
        }
        for at, shot in enumerate(shots)
    ]
    return chart
