"""Removes what lies in a table without being data: empty rows, units, totals and notes."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from selector import words
from selector.data import cells, header

TOTAL = re.compile(r"(?i)(grand )?(totals?|totale|totaal|sum|summe|gesamt)\s*:?")
NOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|(exported|generated) (on|by|at) |[*©#]")
ROWS_LEFT_OUT = "Left out"  # how every repair that removes a row begins
UNIT = re.compile(r"[(\[].{1,12}[)\]]|[^\d\s]{1,8}\d?")


def trim(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The positions of the rows and of the columns to keep, in a frame of text, and the repairs."""
    repairs, rows = [], np.arange(len(frame))
    spare = [
        position
        for position, name in enumerate(frame.columns)
        if not name and not frame.iloc[:, position].str.strip().ne("").any()
    ]
    columns = np.delete(np.arange(frame.shape[1]), spare)
    if spare:
        frame = frame.iloc[:, columns]
        repairs.append(f"Ignored {words.count(len(spare), 'empty column')} without a name.")
    if frame.empty:
        return rows, columns, repairs
    for what, expected in (
        ("empty row", [""] * frame.shape[1]),
        ("repeated header", frame.columns),
    ):
        if len(matches := _rows_equal_to(frame, expected)):
            rows = np.setdiff1d(rows, matches, assume_unique=True)
            repairs.append(f"{ROWS_LEFT_OUT} {words.count(len(matches), what)}.")
    front = frame.iloc[:, : header.SAMPLE_COLUMNS]
    top, bottom = (_texts(front.take(some)) for some in (rows[:26], rows[-header.SAMPLE_ROWS :]))
    if len(rows) > 5 and (units := _units(top[0], top[1:])):
        rows = rows[1:]
        repairs.append(
            f"{ROWS_LEFT_OUT} the row of units below the header ({words.quoted(units, 4)})."
        )
    while len(bottom) > 3 and (note := _footer(bottom.pop(), bottom)):
        rows = rows[:-1]
        repairs.append(
            f"{ROWS_LEFT_OUT} the closing row '{note[:40]}', which is a total or a note."
        )
    return rows, columns, repairs


def _texts(frame: pd.DataFrame) -> list[header.Row]:
    return [[cell.strip() for cell in row] for row in frame.to_numpy(dtype=object).tolist()]


def _rows_equal_to(frame: pd.DataFrame, expected: Iterable[str]) -> np.ndarray:
    matches = np.arange(len(frame))
    for position, cell in enumerate(expected):
        column = frame.iloc[:, position]
        matches = matches[(column.take(matches) if position else column).str.strip() == cell]
        if not len(matches):
            break
    return matches


def _units(first: header.Row, body: list[header.Row]) -> list[str]:
    """A row with no figure above any column of figures, and no value of any other column."""
    figures = header.figure_columns(body, len(first))
    units = [first[place] for place in figures if first[place].lower() not in header.NOTHING]
    is_data = any(
        cell and cell != "-" and any(cell == row[place] for row in body)
        for place, cell in enumerate(first)
    )
    others = [cell for place, cell in enumerate(first) if place not in figures and cell.strip("-")]
    is_known = any(not unit.isalpha() or cells.number_parts(f"1{unit}") for unit in units)
    enough = len(units) > 1 or (len(first) > 1 and not others and is_known)
    return units if enough and not is_data and all(map(UNIT.fullmatch, units)) else []


def _footer(last: header.Row, body: list[header.Row]) -> str | None:
    position, label = next(((place, cell) for place, cell in enumerate(last) if cell), (0, ""))
    above = [row[position] for row in body]
    if label == "```" or (TOTAL.fullmatch(label) and label not in above):
        return label
    # In a narrow table, a name or a text may well have only blanks beside it.
    stands_out = len(last) > 3 and (len(label) > max(map(len, above)) or ":" in label)
    foreign = header.FIGURE.fullmatch(above[0]) or NOTE.match(label) or stands_out
    is_note = not any(last[1:]) and len(last) > 1 and " " in label and foreign
    return label if is_note and not header.FIGURE.fullmatch(label) else None
