"""Pictures of a decision tree."""

import numpy as np
import plotly.graph_objects as go

from selector.charts.theme import BLUE, GREY, ORANGE, PINK, faded
from selector.lessons.charts import kit
from selector.lessons.charts.film import Shot, film
from selector.lessons.tree import AGES, Node, Pruned


def _shot(nodes: dict[int, Node], turn: int) -> Shot:
    asking = {at: node for at, node in nodes.items() if node.turn and node.turn <= turn}
    children = [(nodes[node.parent], node) for node in nodes.values() if node.parent in asking]
    shown = [nodes[0], *(child for _, child in children)]
    leaves = [node for node in shown if node not in asking.values()]
    starts = np.array([(parent.place, parent.depth) for parent, _ in children]).reshape(-1, 2)
    ends = np.array([(child.place, child.depth) for _, child in children]).reshape(-1, 2)
    corners = np.c_[ends[:, 0], starts[:, 1]]
    newest = next((node for node in asking.values() if node.turn == turn), None)
    return Shot(
        turn,
        f"Split {turn}: {newest.question} Impurity falls by {newest.gain:.3f}"
        if newest
        else "Before any question",
        [
            kit.segments(np.r_[starts, corners], np.r_[corners, ends], faded(GREY, 0.7)),
            kit.labels(
                *kit.xy(corners),
                [f" {child.answer} " for _, child in children],
                13,
                textposition=[
                    f"bottom {'left' if child.answer == 'yes' else 'right'}"
                    for _, child in children
                ],
            ),
            kit.labels(
                [node.place for node in asking.values()],
                [node.depth for node in asking.values()],
                [f"<b>{node.question}</b><br>gain {node.gain:.3f}" for node in asking.values()],
                14 if len(nodes) < 12 else 11,
                textposition="bottom center",
            ),
            kit.marks(
                [node.place for node in leaves],
                [node.depth for node in leaves],
                [BLUE if node.survived > 0.5 else ORANGE for node in leaves],
                size=[12 + 30 * (node.rows / nodes[0].rows) ** 0.5 for node in leaves],
            )
            | {
                "mode": "markers+text",
                "text": [f"<b>{node.survived:.0%}</b> of {node.rows}" for node in leaves],
                "textposition": "bottom center",
                "textfont": {"size": 14 if len(nodes) < 12 else 11},
            },
        ],
    )


def growth(nodes: dict[int, Node]) -> go.Figure:
    splits, depth = len(nodes) // 2, max(node.depth for node in nodes.values())
    key = [
        kit.marks([None], [None], ink, name, 12)
        for ink, name in ((BLUE, "Most survived"), (ORANGE, "Most died"))
    ]
    return film(
        key,
        [_shot(nodes, turn) for turn in range(splits + 1)],
        milliseconds=1100,
        xaxis=kit.HIDDEN | {"range": [-0.6, splits + 0.6]},
        yaxis=kit.HIDDEN | {"range": [depth + 0.6, -0.3]},
    )


def pruning(every: list[Pruned], chosen: Pruned) -> go.Figure:
    leaves = [one.leaves for one in every]
    return kit.picture(
        kit.line([chosen.leaves] * 2, [0.55, 0.9], faded(PINK, 0.25), width=18),
        kit.curve(leaves, [one.seen for one in every], BLUE, "Passengers that it learnt from"),
        kit.curve(leaves, [one.unseen for one in every], ORANGE, "Other passengers", "dash"),
        x="Leaves",
        y="Right",
        xaxis={"type": "log", "tickvals": [1, 2, 5, 10, 20, 50, 100, 200]},
        yaxis={"tickformat": ".0%", "range": [0.55, 0.9]},
        height=260,
    )


def chances(chosen: Pruned, male: bool) -> go.Figure:
    cells = kit.heat(chosen.chances[int(male)].astype(np.float32), kit.SIGNED, 0, 1, x=AGES)
    return kit.picture(cells, x="Age", y="Siblings", **kit.thumbnail() | {"height": 170})
