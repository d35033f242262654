"""Guesses what each column holds."""

import re
from collections import Counter
from itertools import compress

import numpy as np
import pandas as pd

from selector import words
from selector.data import categories, cells, dates, figures
from selector.data.habits import Habits
from selector.data.recipe import Column, Guess, Kind

POSTCODE_WORDS = {
    "zip", "zipcode", "postcode", "post", "postal", "postalcode", "plz", "pincode", "fips", "cep",
}  # fmt: skip
ID_WORDS = {"id", "uid", "uuid", "guid", "idx", "unnamed", "rownames", "seqn"}
ID_ENDINGS = {"index", "key", "row"}  # not in "key rate" or "row length"
NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "ref", "serial"}
NUMBERED_THINGS = {
    "customer", "client", "account", "user", "patient", "member", "employee", "student", "subject",
    "person", "order", "invoice", "ticket", "case", "record", "transaction", "phone", "emp", "unit",
}  # fmt: skip
TIME_WORDS = {
    "year", "yr", "quarter", "month", "week", "day", "date", "time", "timestamp", "period", "t",
}  # fmt: skip
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
SAMPLE = 500


def named_like_id(name: str) -> bool:
    parts = words.name_words(name)
    joined = name.lower().endswith("id") and name.lower()[:-2] in NUMBERED_THINGS
    return joined or bool(ID_WORDS.intersection(parts) or ID_ENDINGS.intersection(parts[-1:]))


def word_count(text: str) -> float:
    unspaced = 0 if text.isascii() else len(UNSPACED.findall(text))
    return max(len(text.split()), unspaced / 2)


def guess(name: str, values: pd.Series, habits: Habits, *, alone: bool) -> Guess:
    """`alone` marks a table too narrow to spare this column as a row number."""
    reading = habits.reading
    wanted = Kind.CATEGORY if name in reading.orders else reading.kinds.get(name)
    if wanted not in (None, Kind.NUMBER, Kind.DATE, Kind.CATEGORY):
        return as_texts(name, Kind(str(wanted)), *cells.spellings(values))
    declared = isinstance(values.dtype, pd.CategoricalDtype) or values.dtype.kind == "b"
    if wanted is None and (declared or _named_like_postcode(name)):
        wanted = Kind.CATEGORY
    forced, found = wanted is not None, None
    if wanted == Kind.NUMBER or (not forced and values.dtype.kind != "M"):
        found = figures.guess(name, values, habits, forced=forced)
    if found and not forced:
        wanted = _role_of_numbers(name, found.values, alone)
        if wanted is Kind.ID:
            return as_texts(name, Kind.ID, *cells.spellings(values))
        found, forced = found if wanted is Kind.NUMBER else None, True
    if found is None and wanted in (None, Kind.DATE):
        found = dates.guess(name, values, habits, forced=forced)
    return found or _as_words(name, values, habits, forced=forced)


def as_texts(name: str, kind: Kind, positions: np.ndarray, texts: list[str]) -> Guess:
    distinct = np.array([text or None for text in texts], dtype=object)
    return Guess(Column(name=name, kind=kind), distinct[positions])


def _named_like_postcode(name: str) -> bool:
    parts = [part for part in words.name_words(name) if not part.isdigit()]
    if parts[-1:] == ["code"]:
        return bool(POSTCODE_WORDS.intersection(parts[:-1]))
    return bool(POSTCODE_WORDS.intersection(parts[-1:]) - {"post"})


def _role_of_numbers(name: str, numbers: np.ndarray, alone: bool) -> Kind:
    if dates.are_serials(name, numbers):
        return Kind.DATE
    if (numbers[:50] % 1 > 0).any():
        return Kind.NUMBER
    known = numbers[~np.isnan(numbers)]
    if len(known) < 2 or (known != np.floor(known)).any():
        return Kind.NUMBER
    parts, low, high = words.name_words(name), known.min(), known.max()
    if "date" in parts and low >= 1900_01_01 and high <= 2100_12_31:
        days = known.astype(int)
        if (days % 100 <= 31).all() and (days // 100 % 100 <= 12).all() and (days % 100).all():
            return Kind.DATE
    span = high - low + 1
    if named_like_id(name):
        distinct = len(pd.unique(known))
        # A "cost index" is a measurement; an index that counts the rows is not.
        is_measure = parts[-1] in ID_ENDINGS and len(parts) > 1 and span > 2 * len(known)
        if (distinct >= 0.98 * len(known) or low > 2**53) and not is_measure:
            return Kind.ID
        return Kind.CATEGORY if parts[-1].endswith("id") and distinct > 2 else Kind.NUMBER
    if span < 0.98 * len(known) or len(known) < 10 or TIME_WORDS.intersection(parts):
        return Kind.NUMBER
    # "order" numbers the orders, but "price per order" measures them.
    naming_words = NUMBERING_WORDS | NUMBERED_THINGS if len(parts) == 1 else NUMBERING_WORDS
    named = bool(naming_words.intersection(parts[-1:])) or "#" in name
    counts_rows = span <= 1.1 * len(known) and (low <= 1 or len(known) >= 100) and not alone
    if (named or counts_rows) and len(pd.unique(known)) >= 0.98 * len(known):
        return Kind.ID
    return Kind.NUMBER


def _as_words(name: str, values: pd.Series, habits: Habits, *, forced: bool) -> Guess:
    positions, texts = cells.spellings(values)
    counts = np.bincount(positions).tolist()
    filled = sum(compress(counts, texts))
    variety = (len(texts) - ("" in texts)) / max(filled, 1)
    if not forced and (len(texts) >= 20 or variety > 0.5):
        sample = [text for text in texts[:: max(len(texts) // SAMPLE, 1)] if text]
        length = sum(map(word_count, sample)) / max(len(sample), 1)
        if (length >= 2.5 and variety > 0.5) or (length >= 4 and len(texts) >= 20):
            return as_texts(name, Kind.TEXT, positions, texts)
        if variety >= 0.95 and (filled >= 12 or named_like_id(name)):
            return as_texts(name, Kind.ID, positions, texts)
    tally: Counter[str] = Counter()
    for text, count in zip(texts, counts, strict=True):
        tally[text] += count
    padded = [text for text, ways in Counter(texts).items() if text and ways > 1]
    reading = habits.reading
    order = reading.orders.get(name)
    if order is None and isinstance(values.dtype, pd.CategoricalDtype) and values.cat.ordered:
        order = list(map(cells.text_of, values.cat.categories.tolist()))
    column, repairs = categories.settle(name, tally, merge=reading.merge_spellings, order=order)
    if padded:
        repairs.append(f"In '{name}', spaces around {words.quoted(padded)} were removed.")
    codes = cells.level_codes(texts, column.levels, column.fold_case)
    return Guess(column, codes[positions], tuple(repairs))
