"""Turns cells into numbers, dates and categories by rules that are already decided.

It needs only pandas and NumPy, so that exported scripts can carry these functions with them.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

CURRENCY = r"(?:R\$|US\$|[$€£¥₹₩₽₺]|\b(?:USD|EUR|GBP|CHF|kr|zł)\b)"
UNIT = r"%|°[CF]?|(?:[kmc]?m|[km]?g|lbs?|mph|km/h|ml|kWh|min|years?|months?|days?)$"
NUMERIC_DATE = r"^(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d{2})((?:[ T,]+\d{1,2}:\d\d.*)?)$"
ISO_DATE = r"^\d{4}(?:[-/.]\d{1,2}[-/.]\d{1,2}(?:[ T]\d.*)?|-(?:0\d|1[0-2]))$"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
WORDED_DATE = (
    rf"(?i)^(?:[a-z]+,? )?(?:\d{{1,2}}[ -]{MONTH},?[ -]\d{{2,4}}|{MONTH} \d{{1,2}}[a-z]*,? \d{{4}}"
    rf"|{MONTH}[ -]\d{{4}})(?:,? \d{{1,2}}:\d\d.*)?$"
)


def distinct_texts(cells: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each cell's position among the column's distinct spellings, and those spellings, trimmed."""
    positions, distinct = cells.factorize() if cells.dtype != object else _factorize_objects(cells)
    if distinct.dtype == "str":
        texts = pd.Series(distinct).str.strip()
    else:
        whole = (
            int(v) if isinstance(v, float) and v.is_integer() else v for v in distinct.tolist()
        )
        texts = pd.Series([str(value).strip() for value in whole], dtype="str")
    if (positions < 0).any():
        positions = np.where(positions < 0, len(texts), positions)
        texts = pd.Series([*texts.tolist(), ""], dtype="str")
    return positions, texts


def _factorize_objects(cells: pd.Series) -> tuple[np.ndarray, pd.Index]:
    # Lists and dictionaries cannot be hashed.
    plain = cells.map(lambda cell: cell if np.isscalar(cell) else str(cell), na_action="ignore")
    return plain.factorize()


def bare_figures(texts: pd.Series) -> pd.Series:
    """Without currency, units and spaces, and with a leading minus for every kind of negative."""
    bare = texts.str.replace(f"{CURRENCY}|{UNIT}", "", regex=True).str.replace("−", "-")
    bare = bare.str.replace("[\\s\u00a0\u202f'’](\\d{3})", r"\1", regex=True)
    bare = bare.str.replace(
        "^([-+(]?)[\\s\u00a0\u202f]+|[\\s\u00a0\u202f]+(\\)?)$", r"\1\2", regex=True
    )
    return bare.str.replace(r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)


def number_pattern(decimal: str) -> str:
    group = "," if decimal == "." else r"\."
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d+)"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


def to_numbers(cells: pd.Series, decimal: str = ".") -> np.ndarray:
    """Floats, with NaN for whatever is no finite number."""
    if pd.api.types.is_numeric_dtype(cells):
        numbers = cells.to_numpy(dtype=float, na_value=np.nan)
    elif (plain := plain_numbers(cells) if decimal == "." else None) is not None:
        numbers = plain
    else:
        positions, texts = distinct_texts(cells)
        bare = bare_figures(texts)
        bare = bare.where(bare.str.fullmatch(number_pattern(decimal)), "nan")
        bare = bare.str.replace("," if decimal == "." else ".", "").str.replace(",", ".")
        numbers = bare.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)[positions]
    return np.where(np.isfinite(numbers), numbers, np.nan)


def plain_numbers(cells: pd.Series) -> np.ndarray | None:
    """The quick way, for a column of nothing but ordinary numbers and empty cells."""
    if cells.dtype != "str":
        return None
    try:
        return cells.mask(cells == "").astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    except ValueError:
        return None


def to_dates(cells: pd.Series, day_first: bool = False) -> np.ndarray:
    """Moments, with NaT for whatever is none. Those with a time zone are put in UTC."""
    if pd.api.types.is_datetime64_any_dtype(cells):
        return pd.to_datetime(cells, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
    positions, texts = distinct_texts(cells)
    iso = r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"
    texts = texts.str.replace(NUMERIC_DATE, iso, regex=True)
    texts = texts.str.replace(r"^([0-4]\d-\d\d?-)", r"20\1", regex=True)
    texts = texts.str.replace(r"^([5-9]\d-\d\d?-)", r"19\1", regex=True)
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    worded = dates.isna() & texts.str.contains(rf"(?i){MONTH}.*\d\d|^\d{{4}}\D.*\d:\d\d")
    if worded.any():
        dates[worded] = pd.to_datetime(texts[worded], format="mixed", errors="coerce", utc=True)
    return dates.dt.tz_localize(None).to_numpy("datetime64[us]")[positions]


def spelling_key(text: str, fold_case: bool = True) -> str:
    return " ".join((text.casefold() if fold_case else text).split())


def to_codes(cells: pd.Series, levels: Sequence[str], fold_case: bool = True) -> np.ndarray:
    """Each cell's position among the levels, or -1 if it is blank or new."""
    positions, texts = distinct_texts(cells)
    known = {spelling_key(level, fold_case): code for code, level in enumerate(levels)}
    # Spreadsheets and pandas turn the code 007 into 7 or 7.0.
    digits = {key.lstrip("0"): code for key, code in known.items() if key.isdigit()}

    def code_of(key: str) -> int:
        if key in known or not key:
            return known.get(key, -1)
        return digits.get(key.removesuffix(".0").lstrip("0"), -1)

    codes = [code_of(spelling_key(text, fold_case)) for text in texts.tolist()]
    return np.array(codes, dtype=np.int32)[positions]


def to_texts(cells: pd.Series) -> pd.Series:
    positions, texts = distinct_texts(cells)
    return texts.mask(texts == "").take(positions).reset_index(drop=True)
