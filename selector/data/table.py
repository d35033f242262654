"""A table whose columns have kinds, and the two ways to get one: by guessing, or by a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from selector import words
from selector.data import cells, kinds
from selector.data.files import Cells, Source, read_cells
from selector.data.recipe import Column, Kind, Layout, Reading, Recipe
from selector.errors import InputError, unknown
from selector.tasks import choose

# By kind: floats with NaN; int32 positions among the levels, with -1; datetime64 with NaT;
# and for the rest, objects that are str or None.
Values = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Table:
    raw: pd.DataFrame  # the cells as they came
    values: Values
    recipe: Recipe
    repairs: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.raw)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.recipe.columns}

    def column(self, name: object) -> Column:
        if (found := self.columns.get(" ".join(str(name).split()))) is None:
            raise unknown("column", name, self.columns)
        return found

    def missing(self, name: str) -> np.ndarray:
        return is_missing(self.values[name])

    def series(self, name: str, head: int | None = None) -> pd.Series:
        """The column's values as pandas shows them."""
        column, values = self.columns[name], self.values[name][:head]
        if column.kind is Kind.CATEGORY:
            levels = pd.Index(column.levels, dtype="str")
            return pd.Series(pd.Categorical.from_codes(values, levels, column.ordered), name=name)
        return pd.Series(values, name=name)

    def frame(self, names: Sequence[str] | None = None, head: int | None = None) -> pd.DataFrame:
        return pd.DataFrame({name: self.series(name, head) for name in names or self.columns})


def is_missing(values: np.ndarray) -> np.ndarray:
    return values < 0 if values.dtype.kind == "i" else pd.isna(values)


def read(source: Source, reading: Reading | None = None) -> Table:
    reading = reading or Reading()
    if reading.decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be '.' or ',', not '{reading.decimal}'.")
    found = read_cells(source, reading.layout)
    for name in (*reading.kinds, *reading.orders):
        if name not in found.frame.columns:
            raise unknown("column", name, found.frame.columns)
    reading = replace(
        reading, kinds={name: choose(Kind, kind) for name, kind in reading.kinds.items()}
    )
    habits = kinds.habits_of(found.frame, reading, found.layout.separator)
    columns, values, repairs = [], {}, list(found.repairs)
    for label, series in found.frame.items():
        name = str(label)
        guess = kinds.guess(name, series, reading, habits, alone=found.frame.shape[1] <= 2)
        column = guess.column
        converted = convert(series, column) if guess.numbers is None else guess.numbers
        if (dull := _dull_kind(converted)) and name not in reading.kinds:
            column = Column(name=name, kind=dull)
            converted = np.where(is_missing(converted), None, convert(series, column))  # type: ignore[call-overload]
        columns.append(column)
        values[name] = converted
        repairs += guess.repairs
    recipe = Recipe(layout=found.layout, columns=tuple(columns))
    return Table(found.frame, values, recipe, tuple(repairs), found.sheets)


def convert(series: pd.Series, column: Column) -> np.ndarray:
    if column.kind is Kind.NUMBER:
        return cells.to_numbers(series, column.decimal)
    if column.kind is Kind.DATE:
        return cells.to_dates(series, column.day_first)
    if column.kind is Kind.CATEGORY:
        return cells.to_codes(series, column.levels, column.fold_case)
    return cells.to_texts(series).to_numpy(dtype=object, na_value=None)


def _dull_kind(values: np.ndarray) -> Kind | None:
    """One value beside blanks is a tick box, and so says something."""
    missing = is_missing(values)
    if missing.all():
        return Kind.EMPTY
    return Kind.CONSTANT if not missing.any() and (values == values[0]).all() else None


def replay(source: Source, recipe: Recipe, needed: Sequence[str]) -> Table:
    """Reads new rows by the decisions made at training. Its repairs are the warnings.

    The file's own layout is still found afresh: a model trained on Excel must read a CSV.
    """
    found = read_cells(source, Layout(header=recipe.layout.header))
    if recipe.layout.sheet in found.sheets and found.layout.sheet != recipe.layout.sheet:
        found = read_cells(source, Layout(header=recipe.layout.header, sheet=recipe.layout.sheet))
    given = {cells.spelling_key(name): name for name in found.frame.columns}
    if recipe.layout.header is False and not isinstance(source, pd.DataFrame):
        found = _by_position(found, recipe, needed)
    where = {
        name: name if name in found.frame.columns else given.get(cells.spelling_key(name))
        for name in needed
    }
    if absent := [name for name, place in where.items() if place is None]:
        raise InputError(
            f"The new rows lack {words.quoted(absent, 8)}, which the model needs; add "
            f"{'that column' if len(absent) == 1 else 'those columns'}, blank if unknown."
        )
    columns = tuple(column for column in recipe.columns if column.name in where)
    values, warnings = {}, []
    for column in columns:
        series = found.frame[where[column.name]]
        values[column.name] = convert(series, column)
        warnings += _unreadable(column, series[is_missing(values[column.name])])
    return Table(found.frame, values, Recipe(layout=found.layout, columns=columns), tuple(warnings))


def _by_position(found: Cells, recipe: Recipe, needed: Sequence[str]) -> Cells:
    """Without a header only position names a column, so the count must leave no doubt."""
    width = found.frame.shape[1]
    if width == len(needed):
        return replace(found, frame=found.frame.set_axis(list(needed), axis=1))
    unused = [column.name for column in recipe.columns if column.name not in needed]
    last_is_unused = width == len(recipe.columns) - 1 and recipe.columns[-1].name in unused
    if width == len(recipe.columns) or last_is_unused:
        return found
    raise InputError(
        f"The new rows have no header and {width} columns, where training had "
        f"{len(recipe.columns)}; give the same columns in the same order, blank if unknown."
    )


def _unreadable(column: Column, lost: pd.Series) -> list[str]:
    if lost.empty:
        return []
    positions, texts = cells.distinct_texts(lost)
    strange = ~texts.str.lower().isin(column.blanks).to_numpy()
    if not strange.any():
        return []
    what = (
        "not seen in training" if column.kind is Kind.CATEGORY else f"not read as a {column.kind}"
    )
    return [
        f"'{column.name}' has {words.count(int(strange[positions].sum()), 'value')} {what} "
        f"({words.quoted(texts[strange], 4)}), treated as missing."
    ]
