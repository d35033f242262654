"""What a view finds, ready to be drawn. A bare `Picture` is a sentence, and perhaps a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False, kw_only=True)
class Picture:
    reading: str
    note: str = ""  # how it was measured
    table: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(Picture):
    labels: Sequence[str]
    values: np.ndarray
    axis: str
    margins: np.ndarray | None = None  # half of each 95% interval
    overall: float | None = None
    percent: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    x: np.ndarray
    y: np.ndarray
    band: np.ndarray | None = None  # its lower and its upper edge
    guide: bool = False  # only there to compare with


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines(Picture):
    lines: Sequence[Line]
    x: str
    y: str
    percent_x: bool = False
    percent_y: bool = False
    log_x: bool = False
    mark: tuple[str, float, float] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(Picture):
    rows: Sequence[str]
    columns: Sequence[str]
    values: np.ndarray  # around 0


@dataclass(frozen=True, eq=False)
class Surface:
    x: np.ndarray
    y: np.ndarray
    values: np.ndarray  # a row for each y


@dataclass(frozen=True, eq=False, kw_only=True)
class Dots(Picture):
    points: np.ndarray  # a row for each dot
    x: str
    y: str
    values: np.ndarray | None = None  # each dot's target
    classes: Sequence[str] = ()
    ringed: np.ndarray | None = None  # the support vectors
    surface: Surface | None = None  # the predictions behind the dots
    level: float | None = None


@dataclass(frozen=True)
class Node:
    parent: int | None
    depth: int
    condition: str
    answer: str
    rows: int
    shade: int  # the class that it predicts


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(Picture):
    nodes: Sequence[Node]  # each before its children
