"""CSV that a spreadsheet opens safely: text stays text, and numbers stay numbers."""

from functools import partial

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

BATCH_CELLS = 1_000_000
RISKY_START = r"\s*[-+=@\t\r]"
# A leading sign is a formula only when more than a figure follows it.
SIGNED_FIGURE = " *[-+][\\d\\s\u00a0\u202f.,$€£%]*(?:[eE][-+]?\\d+)?"


def _risky(texts: pd.Series) -> np.ndarray:
    risky = texts.str.match(RISKY_START, na=False).to_numpy(copy=True)
    risky[risky] = ~texts[risky].str.fullmatch(SIGNED_FIGURE).to_numpy(bool)
    return risky


def _defused(texts: pd.Series, risky: np.ndarray) -> pd.Series:
    return texts.mask(risky, "'" + texts) if risky.any() else texts


def to_csv(frame: pd.DataFrame) -> bytes:
    columns = [cells for _, cells in frame.reset_index(drop=True).items()]
    texts = {
        place: cells.astype("str")
        for place, cells in enumerate(columns)
        if not (is_numeric_dtype(cells) or is_datetime64_any_dtype(cells))
    }
    titles = pd.Series(frame.columns, dtype="str")
    # All at once, as a search for each of thousands of columns would take seconds.
    risky = _risky(pd.concat([*texts.values(), titles], ignore_index=True))
    for turn, (place, cells) in enumerate(texts.items()):
        columns[place] = _defused(cells, risky[turn * len(frame) : (turn + 1) * len(frame)])
    write = partial(
        pd.concat(columns, axis=1).to_csv,
        index=False,
        header=_defused(titles, risky[-len(titles) :]).tolist(),
        chunksize=BATCH_CELLS // len(titles) + 1,
    )
    text: str = write(lineterminator="\n")
    if "\r" in text:  # Python quotes a cell for it only if it is part of the line end
        text = write(lineterminator="\r\n")
    return text.encode()
