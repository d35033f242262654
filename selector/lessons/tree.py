"""A decision tree for the Titanic's passengers: grown, then pruned."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from selector.lessons import data, plane
from selector.lessons.data import Points
from selector.lessons.memory import remembered

PRUNINGS = (0, 0.3, 0.5, 0.7, 1, 1.5, 3, 10, 200)
AGES, SIBLINGS = np.arange(0, 80.5, 0.5), np.arange(9)


@remembered
def passengers() -> Points:
    """Those of known age, shuffled: whether male, age, and siblings or spouses aboard."""
    table = data.sample("titanic").dropna(subset="age").sample(frac=1, random_state=0)
    x = np.c_[table["sex"] == "male", table["age"], table["siblings_spouses"]]
    return Points(x, (table["survived"] == "survived").to_numpy(int))


@dataclass(frozen=True)
class Node:
    parent: int | None
    answer: str  # to the parent's question
    depth: int
    place: float  # from left to right
    rows: int
    survived: float
    question: str = ""
    gain: float = 0.0  # the fall in the whole tree's impurity
    turn: int | None = None  # when it is split, from 1


def _question(column: int, threshold: float) -> str:
    age = f"Age ≤ {threshold:.3g}?"
    siblings = f"Siblings ≤ {int(threshold)}?" if threshold >= 1 else "No siblings?"
    return ("Female?", age, siblings)[column]


@remembered
def grow(rows: int, splits: int, criterion: str) -> tuple[dict[int, Node], float]:
    """The nodes of a tree that always makes its best split next, and its score on other rows."""
    known, others = passengers().rows(slice(rows)), passengers().rows(slice(700, None))
    model = plane.build("decision_tree", known, pruning=0, criterion=criterion)
    tree = model.set_params(max_leaf_nodes=splits + 1).fit(known.x, known.y).tree_
    impurity = tree.impurity * tree.n_node_samples / rows
    nodes: dict[int, Node] = {}

    def visit(at: int, parent: int | None, answer: str, depth: int) -> float:
        left, right = tree.children_left[at], tree.children_right[at]
        split: dict[str, Any] = {}
        place = float(sum(node.turn is None for node in nodes.values()))
        if left >= 0:
            place = (visit(left, at, "yes", depth + 1) + visit(right, at, "no", depth + 1)) / 2
            split = {
                "question": _question(tree.feature[at], tree.threshold[at]),
                "gain": impurity[at] - impurity[left] - impurity[right],
                "turn": right // 2,  # children are numbered in pairs as they are made
            }
        nodes[at] = Node(
            parent, answer, depth, place, tree.n_node_samples[at], tree.value[at, 0, 1], **split
        )
        return place

    visit(0, None, "", 0)
    return nodes, model.score(others.x, others.y)


@dataclass(frozen=True, eq=False)
class Pruned:
    leaves: int
    seen: float  # accuracy, over five folds
    unseen: float
    chances: np.ndarray  # of surviving, by sex, siblings and age


@remembered
def prune(pruning: float) -> Pruned:
    everyone = passengers()
    model = plane.build("decision_tree", everyone, pruning=pruning, depth=None)
    scores = []
    for folds in StratifiedKFold(5).split(everyone.x, everyone.y):
        known, held = (everyone.rows(rows) for rows in folds)
        model.fit(known.x, known.y)
        scores.append([plane.accuracy(plane.opinion(model, one.x), one) for one in (known, held)])
    model.fit(everyone.x, everyone.y)
    sex, siblings, age = np.meshgrid([0, 1], SIBLINGS, AGES, indexing="ij")
    chances = plane.opinion(model, np.c_[sex.ravel(), age.ravel(), siblings.ravel()])
    seen, unseen = np.mean(scores, axis=0)
    return Pruned(model.get_n_leaves(), seen, unseen, chances.reshape(sex.shape))
