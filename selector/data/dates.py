"""Decides whether a column holds dates, and whether their day or their month comes first."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from selector import words
from selector.data import cells, figures
from selector.data.habits import Habits, day_first_of
from selector.data.recipe import NUMBER_BLANKS, Column, Guess, Kind
from selector.errors import InputError

PATTERNS = [re.compile(form) for form in (cells.ISO_DATE, cells.NUMERIC_DATE, cells.WORDED_DATE)]
DATE_WORD = "(?:date|datetime|timestamp|dob|datum|fecha)"
# "order date", "date of birth" and "date joined", but not "sales to date" or "date key".
DATE_NAME = re.compile(
    rf"(?:.* )?(?<!\b(?:to|at|on|by) ){DATE_WORD}(?: (?:of .*|\w+ed|sold|paid|time))?"
)


def guess(name: str, values: pd.Series, habits: Habits, *, forced: bool) -> Guess | None:
    if values.dtype.kind == "M":
        return Guess(
            Column(name=name, kind=Kind.DATE, blanks=NUMBER_BLANKS), cells.to_dates(values)
        )
    some = figures.glance(values)
    dated = sum(any(pattern.match(text) for pattern in PATTERNS) for text in some)
    if not forced and dated <= 0.8 * len(some) and (some or not _rare_dates(values)):
        return None
    day_first, repairs = _order(name, values, some, habits)
    moments = cells.to_dates(values, day_first)
    failed = np.isnat(moments)
    if serial := next(filter(re.compile(cells.SERIAL_DATE).fullmatch, some), None):
        day = cells.to_dates(pd.Series([serial]))[0].astype("datetime64[D]")
        repairs.append(
            f"Read the numbers in '{name}' as a spreadsheet's dates, so {serial} is {day} (--kind)."
        )
    if forced and failed.all():
        raise InputError(f"'{name}' holds no dates; read it as a category or as a number.")
    if failed.any():
        positions, texts = cells.spellings(values[failed])
        lost = Counter(texts[position] for position in positions.tolist() if texts[position])
        strays = sum(count for text, count in lost.items() if text.lower() not in figures.BLANKS)
        if not forced and strays > (~failed).sum():
            return None
        repairs += [figures.missing_cells(name, lost)] if lost else []
    column = Column(name=name, kind=Kind.DATE, day_first=day_first, blanks=NUMBER_BLANKS)
    return Guess(column, moments, tuple(repairs))


def are_serials(name: str, numbers: np.ndarray) -> bool:
    """A spreadsheet saves a date that has lost its format as a count of days."""
    if not DATE_NAME.fullmatch(" ".join(words.name_words(name))):
        return False
    known = numbers[~np.isnan(numbers)]
    return len(known) > 0 and known.min() >= 10_000 and known.max() < 70_000


def _rare_dates(values: pd.Series) -> bool:
    """In a column so nearly empty that a glance met only blanks."""
    texts = [text for text in cells.spellings(values)[1] if text.lower() not in figures.BLANKS]
    return bool(texts) and all(any(form.match(text) for form in PATTERNS) for text in texts[:40])


def _order(name: str, values: pd.Series, some: list[str], habits: Habits) -> tuple[bool, list[str]]:
    if len(values) > 5_000 and some and all(map(PATTERNS[0].match, some)):
        return bool(habits.reading.day_first), []
    numeric = cells.spellings(values)[1]
    if (shown := next(filter(PATTERNS[1].match, numeric), None)) is None:
        return bool(habits.reading.day_first), []
    chosen = habits.reading.day_first
    evident = day_first_of(numeric) if chosen is None else chosen
    day_first = habits.day_first if evident is None else evident
    if day_first is None:
        day_first = habits.continental or bool(re.match(r"\d+\.", shown))
    switch = "--month-first" if day_first else "--day-first"
    doubt = f"; nothing in the column decides, so this is assumed ({switch})"
    return day_first, [
        f"Read the dates in '{name}', such as '{shown}', {'day' if day_first else 'month'} first"
        f"{doubt if evident is None else ''}."
    ]
