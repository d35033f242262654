"""New rows as they came, with a model's answers beside them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from selector.data import delimited, files, header
from selector.data.files import Source
from selector.data.table import Table
from selector.models.model import Model

PREDICTION, LOW, HIGH = "prediction", "prediction_low", "prediction_high"


@dataclass(frozen=True, eq=False)
class Predictions:
    cells: pd.DataFrame  # the user's own
    answers: pd.DataFrame
    warnings: tuple[str, ...]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.concat([self.cells, self.answers], axis=1)


def predict(model: Any, rows: Source) -> Predictions:
    source = rows if isinstance(rows, pd.DataFrame) else files.load(rows)
    table, warnings = model.read(source)
    if isinstance(source, files.Upload) and (whole := _untrimmed(source, table)) is not None:
        table, warnings = model.read(whole)
    answers = _supervised(model, table)
    names = header.unique_names([*answers, *table.raw])[0][answers.shape[1] :]
    warnings += [
        f"The rows already had a column '{old}'; it is kept as '{new}'."
        for old, new in zip(table.raw, names, strict=True)
        if old != new
    ]
    return Predictions(table.raw.set_axis(names, axis=1), answers, tuple(warnings))


def _untrimmed(upload: files.Upload, table: Table) -> pd.DataFrame | None:
    """With the empty and closing rows that reading left out, if any: every row gets an answer."""
    layout = table.recipe.layout
    if layout.sheet is not None:
        rows = files.spreadsheet_rows(upload, layout.sheet)[0]
        names = rows[layout.skip_rows or 0] if layout.header else table.raw.columns
        body = pd.DataFrame(rows[header.first_data_row(layout) :], columns=names, dtype="str")
    elif layout.separator is not None:
        body = delimited.read(upload.content, layout)[0]
    else:
        return None
    if len(body) == table.rows:
        return None
    used = [bool(str(name).strip() or cells.str.strip().any()) for name, cells in body.items()]
    return body.loc[:, used].set_axis(table.raw.columns, axis=1)


def _supervised(model: Model, table: Table) -> pd.DataFrame:
    estimates = model.estimate(table.values)
    if model.target.classifying:
        names = model.target.names
        chances = {f"probability_{name}": estimates[:, code] for code, name in enumerate(names)}
        return pd.DataFrame({PREDICTION: np.array(names)[model.decide(estimates)], **chances})
    ends = zip((LOW, HIGH), model.ranges.around(estimates), strict=True) if model.ranges else ()
    return pd.DataFrame({PREDICTION: estimates, **dict(ends)})
