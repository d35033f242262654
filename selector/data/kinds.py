"""Guesses what each column holds."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from selector import words
from selector.data import categories, cells
from selector.data.recipe import Column, Kind, Reading
from selector.errors import InputError

NUMBER_BLANKS = (
    *categories.BLANKS, "na", "n.a.", "none", "nil", "-", "--", "–", "—", ".", "..", "inf", "-inf",
    "+inf", "infinity", "-infinity", "missing", "unknown", "nat", "#div/0!", "#value!", "#num!",
    "#ref!", "#name?",
)  # fmt: skip
POSTCODE_WORDS = {"zip", "zipcode", "postcode", "postal", "postalcode", "plz", "pincode", "fips"}
ID_WORDS = {
    "id",
    "uid",
    "uuid",
    "guid",
    "key",
    "index",
    "idx",
    "unnamed",
    "row",
    "rownames",
    "seqn",
}
NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "ref", "serial"}
TIME_WORDS = {
    "year", "yr", "quarter", "month", "week", "day", "date", "time", "timestamp", "period", "t",
}  # fmt: skip
SAMPLE = 2_000


@dataclass(frozen=True)
class Habits:
    """What the file as a whole suggests, for columns that could be read either way."""

    decimal: str
    day_first: bool
    day_first_known: bool


@dataclass(frozen=True)
class Guess:
    column: Column
    repairs: tuple[str, ...] = ()
    numbers: np.ndarray | None = None  # kept, as converting is the slow part


def named_like_id(name: str) -> bool:
    parts = words.name_words(name)
    return bool(ID_WORDS.intersection(parts)) or bool(
        re.fullmatch(r"(customer|user|patient|order|case|subject|person|emp|unit)id", name.lower())
    )


def habits_of(frame: pd.DataFrame, reading: Reading, separator: str | None) -> Habits:
    head = frame.head(200)
    worded = head.loc[:, [dtype == "str" for dtype in head.dtypes]].iloc[:, :100]
    sample = {text.strip() for text in worded.to_numpy().ravel() if isinstance(text, str)}
    marked = pd.Series(
        [text for text in sample if re.search(r"\d[.,/-]\d", text[:30])], dtype="str"
    )
    decimal = reading.decimal or (_decimal_of(cells.bare_figures(marked)) if len(marked) else None)
    if decimal is None and separator == ";" and marked.str.fullmatch(r"-?\d+,\d+").any():
        decimal = ","
    day_first = reading.day_first
    if day_first is None and len(marked):
        day_first = _day_first_of(marked)
    continental = decimal == "," or separator == ";"
    return Habits(
        decimal or ".", continental if day_first is None else day_first, day_first is not None
    )


def guess(name: str, values: pd.Series, reading: Reading, habits: Habits, *, alone: bool) -> Guess:
    """`alone` marks a table too narrow to spare this column as a row number."""
    wanted = Kind.CATEGORY if name in reading.orders else reading.kinds.get(name)
    if wanted not in (None, Kind.NUMBER, Kind.DATE, Kind.CATEGORY):
        return Guess(Column(name=name, kind=Kind(str(wanted))))
    if pd.api.types.is_datetime64_any_dtype(values) and wanted in (None, Kind.DATE):
        return Guess(Column(name=name, kind=Kind.DATE))
    declared = isinstance(values.dtype, pd.CategoricalDtype) or pd.api.types.is_bool_dtype(values)
    found = None
    if wanted == Kind.NUMBER or (wanted is None and not declared):
        found = _as_number(name, values, reading, habits, forced=wanted is not None)
    if found and wanted is None and found.numbers is not None:
        kind = _role_of_numbers(name, found.numbers, alone)
        if kind is Kind.ID:
            return Guess(Column(name=name, kind=kind))
        if kind is Kind.CATEGORY:
            found, wanted = None, kind
    if found:
        return found
    positions, texts = cells.distinct_texts(values)
    if wanted == Kind.DATE or (wanted is None and not declared):
        found = _as_date(name, texts, reading, habits, forced=wanted is not None)
    return found or _as_words(name, values, texts, np.bincount(positions), reading, bool(wanted))


def _decimal_of(bare: pd.Series) -> str | None:
    point, comma = (bare.str.fullmatch(cells.number_pattern(mark)) for mark in ".,")
    lead = int((point & ~comma).sum()) - int((comma & ~point).sum())
    return None if lead == 0 else "." if lead > 0 else ","


def _day_first_of(texts: pd.Series) -> bool | None:
    dates = texts[texts.str.match(cells.NUMERIC_DATE)]
    over_twelve = r"(?:1[3-9]|2\d|3[01])\D"
    lead = int(dates.str.match(over_twelve).sum()) - int(
        dates.str.match(rf"\d+\D{over_twelve}").sum()
    )
    return None if lead == 0 else lead > 0


def _as_number(
    name: str, values: pd.Series, reading: Reading, habits: Habits, *, forced: bool
) -> Guess | None:
    column = Column(name=name, kind=Kind.NUMBER, blanks=NUMBER_BLANKS)
    if pd.api.types.is_numeric_dtype(values):
        # The decimal mark matters again when new rows come as text.
        return Guess(replace(column, decimal=habits.decimal), (), cells.to_numbers(values))
    head = [str(cell) for cell in values.iloc[:: max(len(values) // 50, 1)].tolist()]
    worded = [text for text in head if text.strip().lower() not in NUMBER_BLANKS]
    if (
        not forced
        and sum(bool(re.match(r"\W{0,4}(\w{1,3}\W{1,2})?\d", text)) for text in worded)
        < len(worded) / 2
    ):
        return None
    if not forced and values.dtype == "str" and _is_padded_code(values):
        return None
    if habits.decimal == "." and (plain := cells.plain_numbers(values)) is not None:
        odd = int(np.isinf(plain).sum())
        repair = f"In '{name}', {words.count(odd, 'infinite value')} count as missing."
        return Guess(column, (repair,) if odd else (), np.where(np.isinf(plain), np.nan, plain))
    positions, texts = cells.distinct_texts(values)
    counts = np.bincount(positions)
    bare = cells.bare_figures(texts)
    evident = reading.decimal or _decimal_of(bare)
    column = replace(column, decimal=evident or habits.decimal)
    numbers = cells.to_numbers(texts, column.decimal)
    parsed = ~np.isnan(numbers)
    stray = ~parsed & ~texts.str.lower().isin(NUMBER_BLANKS).to_numpy()
    tolerated = 0.1 * counts[parsed].sum() if parsed.sum() >= 8 else 0
    if forced and not parsed.any():
        raise InputError(f"'{name}' holds no numbers; read it as a category or as text.")
    if not forced and (not parsed.any() or counts[stray].sum() > tolerated):
        return None
    repairs = []
    dressed = parsed & ~texts.str.fullmatch(r"[-+]?\d*(?:\.\d*)?(?:[eE][-+]?\d+)?").to_numpy()
    dressed |= parsed & texts.str.contains(".", regex=False).to_numpy() & (column.decimal == ",")
    if dressed.any():
        shown = int(dressed.argmax())
        unsure = not evident and bare[dressed].str.contains("[.,]").any()
        doubt = f", assuming that '{column.decimal}' marks decimals (--decimal)" if unsure else ""
        repairs.append(
            f"Read '{name}' as numbers: '{texts[shown]}' is {numbers[shown]:.12g}{doubt}."
        )
    if (lost := ~parsed & (texts != "").to_numpy()).any():
        repairs.append(
            f"In '{name}', {words.count(int(counts[lost].sum()), 'cell')} of "
            f"{words.quoted(texts[lost])} count as missing."
        )
    return Guess(column, tuple(repairs), numbers[positions])


def _is_padded_code(values: pd.Series) -> bool:
    """00123 is a code. Two padded digits are more often an hour or a month."""
    return bool(values.iloc[:: max(len(values) // 20_000, 1)].str.fullmatch(r"\s*0\d{2,}\s*").any())


def _role_of_numbers(name: str, numbers: np.ndarray, alone: bool) -> Kind:
    known = numbers[~np.isnan(numbers)]
    if len(known) < 2 or (known[:50] % 1).any() or (known % 1).any():
        return Kind.NUMBER
    parts = words.name_words(name)
    if POSTCODE_WORDS.intersection(parts):
        return Kind.CATEGORY
    distinct = len(pd.unique(known))
    all_differ = distinct >= 0.98 * len(known)
    span = known.max() - known.min() + 1
    if named_like_id(name):
        # A "cost index" is a measurement; an index that counts the rows is not.
        is_measure = parts[-1] in ("index", "key", "row") and span > 2 * len(known)
        if all_differ and not (is_measure and len(parts) > 1):
            return Kind.ID
        return Kind.CATEGORY if parts[-1].endswith("id") and distinct > 2 else Kind.NUMBER
    if not all_differ or TIME_WORDS.intersection(parts) or len(known) < 10:
        return Kind.NUMBER
    if parts and parts[-1] in NUMBERING_WORDS:
        return Kind.ID
    counts_rows = span <= 1.1 * len(known) and (known.min() <= 1 or len(known) >= 100)
    return Kind.ID if counts_rows and not alone else Kind.NUMBER


def _as_date(
    name: str, texts: pd.Series, reading: Reading, habits: Habits, *, forced: bool
) -> Guess | None:
    sample = [text for text in texts.iloc[:100].tolist() if text.lower() not in NUMBER_BLANKS]
    patterns = (cells.ISO_DATE, cells.NUMERIC_DATE, cells.WORDED_DATE)
    dated = sum(any(re.match(pattern, text) for pattern in patterns) for text in sample)
    if not forced and dated <= 0.8 * len(sample):
        return None
    numeric = texts[texts.str.match(cells.NUMERIC_DATE)]
    evident = reading.day_first if reading.day_first is not None else _day_first_of(numeric)
    dotted = not habits.day_first_known and bool(numeric.str.match(r"\d+\.").any())
    day_first = (habits.day_first or dotted) if evident is None else evident
    failed = np.isnat(cells.to_dates(texts, day_first))
    if failed.all() and forced:
        raise InputError(f"'{name}' holds no dates; read it as a category or as a number.")
    lost = texts[failed & ~texts.str.lower().isin(NUMBER_BLANKS)]
    if not forced and len(lost) > len(texts) / 2:
        return None
    repairs = []
    if len(numeric):
        order = "day first" if day_first else "month first"
        switch = "--month-first" if day_first else "--day-first"
        doubt = f"; nothing in the column decides, so this is assumed ({switch})"
        repairs.append(
            f"Read the dates in '{name}', such as '{numeric.iloc[0]}', {order}"
            f"{doubt if evident is None else ''}."
        )
    if len(lost):
        repairs.append(f"In '{name}', what is no date counts as missing: {words.quoted(lost)}.")
    column = Column(name=name, kind=Kind.DATE, day_first=day_first, blanks=NUMBER_BLANKS)
    return Guess(column, tuple(repairs))


def _as_words(
    name: str,
    values: pd.Series,
    texts: pd.Series,
    counts: np.ndarray,
    reading: Reading,
    forced: bool,
) -> Guess:
    filled = int(counts[(texts != "").to_numpy()].sum())
    variety = len(texts) / max(filled, 1)
    if not forced and (len(texts) >= 20 or variety > 0.5):
        sample = [text for text in texts.iloc[:SAMPLE].tolist() if text]
        length = sum(len(text.split()) for text in sample) / max(len(sample), 1)
        if (length >= 2.5 and variety > 0.5) or (length >= 4 and len(texts) >= 20):
            return Guess(Column(name=name, kind=Kind.TEXT))
        if variety >= 0.95 and (filled >= 12 or named_like_id(name)):
            return Guess(Column(name=name, kind=Kind.ID))
    tally: Counter[str] = Counter()
    for text, times in zip(texts.tolist(), counts.tolist(), strict=True):
        tally[text] += times
    order = reading.orders.get(name)
    if order is None and isinstance(values.dtype, pd.CategoricalDtype) and values.cat.ordered:
        declared = cells.distinct_texts(values.cat.categories.to_series())[1]
        order = [
            text for text in declared if text in tally and text.lower() not in categories.BLANKS
        ]
    column, repairs = categories.settle(name, tally, merge=reading.merge_spellings, order=order)
    return Guess(column, tuple(repairs))
