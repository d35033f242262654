"""CSV that a spreadsheet opens safely: text stays text, and numbers stay numbers."""

import pandas as pd

RISKY_START = r"\s*[-+=@\t\r]"
# A leading sign is a formula only when more than a figure follows it.
SIGNED_FIGURE = " *[-+][\\d\\s\u00a0\u202f.,$€£%]*(?:[eE][-+]?\\d+)?"


def _defused(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells) or pd.api.types.is_datetime64_any_dtype(cells):
        return cells
    texts = cells.astype("str")
    risky = texts.str.match(RISKY_START, na=False).to_numpy()
    if risky.any():
        risky = risky & ~texts.str.fullmatch(SIGNED_FIGURE, na=False).to_numpy()
    return texts.mask(risky, "'" + texts) if risky.any() else texts


def to_csv(frame: pd.DataFrame) -> bytes:
    safe = pd.concat([_defused(cells) for _, cells in frame.reset_index(drop=True).items()], axis=1)
    names = _defused(pd.Series(frame.columns, dtype="str")).tolist()
    text: str = safe.to_csv(index=False, header=names, lineterminator="\n")
    if "\r" in text:  # Python quotes a cell for it only if it is part of the line end
        text = safe.to_csv(index=False, header=names, lineterminator="\r\n")
    return text.encode()
