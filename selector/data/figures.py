"""Decides whether a column of text holds numbers, and converts it quickly."""

import re
from collections import Counter
from contextlib import suppress
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as compute

from selector import words
from selector.data import cells
from selector.data.habits import Habits, decimal_of, decimal_votes
from selector.data.recipe import NUMBER_BLANKS, Column, Guess, Kind
from selector.errors import InputError

GLANCE = 40  # cells
STRAY_SHARE, STRAY_FROM = 0.1, 8  # this share may be words, among this many different numbers
BLANKS = frozenset(NUMBER_BLANKS)
PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
SYMBOLS = " %$€£"
NO_TEXT = pyarrow.scalar(None, pyarrow.large_string())
BLANK_TEXTS = pyarrow.array(["", "NA", "?", "NaN", "nan", "NULL", "null"], pyarrow.large_string())


def glance(values: pd.Series, size: int = GLANCE, *, typed: bool = True) -> list[str]:
    """The filled cells among some from all over the column. `typed` includes real numbers."""
    step = max(len(values) // size, 1)
    some = np.asarray(values.array.take(np.arange(0, len(values), step)), dtype=object).tolist()
    if not isinstance(values.dtype, pd.StringDtype) and typed:
        some = list(map(cells.text_of, some))
    texts = [cell.strip() for cell in some if isinstance(cell, str)]
    return [text for text in texts if text.lower() not in BLANKS]


def convert(values: pd.Series, decimal: str) -> np.ndarray:
    """The same as `cells.to_numbers`, many times sooner."""
    numbers = _in_bulk(values, decimal, glance(values))
    if (left := np.isnan(numbers)).any():
        numbers[left] = cells.to_numbers(values[left], decimal)
    return numbers


def other_decimal(values: pd.Series, decimal: str) -> str | None:
    """The other decimal mark, if some cells demand it and none demands this one."""
    if values.dtype.kind != "O":
        return None
    some = glance(values, 200, typed=False)
    if decimal == "." and all(map(PLAIN.fullmatch, some)):
        return None
    points, commas = decimal_votes(some)
    demanded = "." if points and not commas else "," if commas and not points else decimal
    return None if demanded == decimal else demanded


def _in_bulk(values: pd.Series, decimal: str, some: list[str]) -> np.ndarray:
    """Arrow reads the usual spellings. NaN marks the cells that need a closer look."""
    if not isinstance(values.dtype, pd.StringDtype):
        return (
            cells.to_numbers(values) if values.dtype.kind != "O" else np.full(len(values), np.nan)
        )
    texts = pyarrow.array(values.array, pyarrow.large_string())
    if decimal == "." and all(map(PLAIN.fullmatch, some)):
        with suppress(pyarrow.ArrowInvalid):
            return _floats(compute.if_else(compute.is_in(texts, BLANK_TEXTS), NO_TEXT, texts))
    group = "," if decimal == "." else "."
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)"
    usual = rf"^ *[$€£]?-?{whole}(?:[{decimal}]\d+)?(?: ?[%$€£])? *$"
    texts = compute.if_else(compute.match_substring_regex(texts, usual), texts, NO_TEXT)
    texts = compute.replace_substring(compute.utf8_trim(texts, SYMBOLS), group, "")
    return _floats(texts if decimal == "." else compute.replace_substring(texts, ",", "."))


def _floats(texts: pyarrow.Array) -> np.ndarray:
    numbers = texts.cast(pyarrow.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def guess(name: str, values: pd.Series, habits: Habits, *, forced: bool) -> Guess | None:
    if values.dtype.kind in "biufm":
        # The decimal mark matters again when new rows come as text.
        column = Column(name=name, kind=Kind.NUMBER, decimal=habits.decimal, blanks=NUMBER_BLANKS)
        numbers = cells.to_numbers(values)
        return Guess(column, numbers, _infinities(name, values, numbers))
    some = glance(values)
    plain = all(map(PLAIN.fullmatch, some))
    if not forced and not _look_like_numbers(values, some, plain):
        return None
    evident = habits.reading.decimal or _decimal_in(values, some, plain, habits)
    decimal = evident or habits.decimal
    numbers = _in_bulk(values, decimal, some)
    odd: Counter[str] = Counter()  # spellings that are no numbers
    if (left := np.isnan(numbers)).any():
        rest = values.array[left]
        positions, distinct = cells.distinct_cells(pd.Series(rest, dtype=rest.dtype, copy=False))
        read = np.array([cells.to_number(cell, decimal) for cell in distinct])
        numbers[left] = np.where(np.isfinite(read), read, np.nan)[positions]
        texts, counts = list(map(cells.text_of, distinct)), np.bincount(positions)
        for place in np.flatnonzero(~np.isfinite(read)):
            odd[texts[place]] += int(counts[place])
        some = [*some, *compress(texts[:2_000], np.isfinite(read))]
    del odd[""]
    known = numbers[~np.isnan(numbers)]
    if forced and not len(known):
        raise InputError(f"'{name}' holds no numbers; read it as a category or as text.")
    units = [] if plain and not left.any() else _units(some)
    if not forced and not _mostly_numbers(known, odd, units):
        return None
    as_written = plain and evident == "." and not left.any()
    repairs = [] if as_written else _conversion(name, some, decimal, sure=bool(evident))
    if len(units) > 1:
        repairs.append(
            f"'{name}' mixes {words.quoted(units)}, which were not converted; put the column in "
            "one unit."
        )
    if odd:
        repairs.append(missing_cells(name, odd))
    column = Column(name=name, kind=Kind.NUMBER, decimal=decimal, blanks=NUMBER_BLANKS)
    return Guess(column, numbers, tuple(repairs))


def missing_cells(name: str, counts: Counter[str]) -> str:
    total = counts.total()
    return (
        f"In '{name}', {words.count(total, 'cell')} of {words.quoted(counts)} "
        f"count{'s' * (total == 1)} as missing."
    )


def _infinities(name: str, values: pd.Series, numbers: np.ndarray) -> tuple[str, ...]:
    if values.dtype.kind != "f" or not np.isnan(numbers).any():
        return ()
    count = int(np.isinf(values.array.to_numpy(dtype=float, na_value=np.nan)).sum())
    return (missing_cells(name, Counter(inf=count)),) if count else ()


def _look_like_numbers(values: pd.Series, some: list[str], plain: bool) -> bool:
    if not plain and sum(bool(cells.number_parts(text)) for text in some) < len(some) / 2:
        return False
    if not any(len(text) > 2 for text in filter(str.isdigit, some)):
        return True
    # 00123 is a code. Two padded digits are more often an hour or a month.
    wider = values.iloc[:: max(len(values) // 20_000, 1)].astype("str")
    padded = compute.match_substring_regex(pyarrow.array(wider.array), r"^\s*0\d{2,}\s*$")
    return not compute.any(padded).as_py()


def _decimal_in(values: pd.Series, some: list[str], plain: bool, habits: Habits) -> str | None:
    # Where semicolons part the cells, 1.200 may well be a thousand and two hundred.
    may_be_grouped = habits.separator == ";" and any("." in text for text in some)
    if plain and habits.decimal == "." and not may_be_grouped:
        return "."
    return decimal_of(glance(values, typed=False)) or decimal_of(glance(values, 2_000, typed=False))


def _units(texts: list[str]) -> list[str]:
    marks = {}
    for text in texts:
        if not PLAIN.fullmatch(text) and (parts := cells.number_parts(text)):
            mark = parts["currency"] or parts["unit"] or ""
            marks[mark.lower().removesuffix(".").removesuffix("s") or mark] = mark
    return [mark for mark in marks.values() if mark]


def _mostly_numbers(known: np.ndarray, odd: Counter[str], units: list[str]) -> bool:
    strays = sum(count for text, count in odd.items() if text.lower() not in BLANKS)
    worded = sum(unit[0].isalpha() for unit in units)
    if not len(known) or worded > 4:  # 12 Oak, 7 Elm
        return False
    if not strays and worded < 2:
        return True
    # Among few values, 5+ or "6 months" beside "2 years" is a level and not a slip.
    variety = len(pd.unique(known[:100_000]))
    return strays <= STRAY_SHARE * len(known) and variety >= (STRAY_FROM if worded < 2 else 20)


def _conversion(name: str, some: list[str], decimal: str, *, sure: bool) -> list[str]:
    def doubtful(text: str) -> bool:
        return cells.to_number(text, ".") != cells.to_number(text, ",")

    dressed = (
        text
        for text in some
        if not PLAIN.fullmatch(text) or ((decimal == "," or not sure) and doubtful(text))
        if np.isfinite(cells.to_number(text, decimal))
    )
    if (shown := next(dressed, None)) is None:
        return []
    unsure = not sure and doubtful(shown)
    doubt = f", assuming that '{decimal}' marks decimals (--decimal)" if unsure else ""
    return [
        f"Read '{name}' as numbers: '{shown}' is {cells.to_number(shown, decimal):.12g}{doubt}."
    ]
