"""Choosing a model, and giving it new rows: a file of them, or one typed in."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from selector import algorithms, words
from selector.charts import answers as charts
from selector.data.files import Upload
from selector.data.recipe import Column, Kind
from selector.data.table import Table
from selector.errors import InputError
from selector.export import model_file, predictions, spreadsheet
from selector.export.predictions import HIGH, LOW, PREDICTION, STANDS_OUT, Predictions
from selector.models.model import Model
from selector.ui import show
from selector.ui.workspace import Workspace

PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_FIELDS, MOST_OPTIONS = 1_000, 100, 60, 2_000
MOST_FIGURES = 6
JOBS = {  # by kind of model: what it does, and what its prediction is called
    "ClusterModel": ("gives each row its cluster (−1 is noise),", "Cluster"),
    "AnomalyModel": ("scores each row (higher is odder),", "Oddness"),
    "Projector": ("gives each row its components,", ""),
}
EARLIEST, LATEST = datetime(1700, 1, 1), datetime(2200, 1, 1)


@dataclass(eq=False)
class Desk:
    """What the user has brought to this page. Uploaders forget their files on a change of page."""

    saved: Any = None
    saved_name: str = ""
    saved_beside: object = None  # the recommendation of that time; a newer one takes over
    trouble: InputError | None = None
    rows: Upload | None = None
    made: Predictions | None = None
    made_by: Any = None
    edition: int = 0  # part of widgets' keys, so that another model gets fresh fields
    in_use: Any = None


def desk(workspace: Workspace) -> Desk:
    mine: Desk = st.session_state.setdefault("desk", Desk())
    if mine.saved is not None and workspace.result not in (None, mine.saved_beside):
        mine.saved = None
    return mine


def model_uploader(workspace: Workspace, mine: Desk) -> None:
    def received() -> None:
        mine.saved = mine.trouble = None
        if (file := st.session_state["saved-model"]) is not None:
            try:
                mine.saved = model_file.from_bytes(file.getvalue(), file.name)
                mine.saved_name, mine.saved_beside = file.name, workspace.result
            except InputError as error:
                mine.trouble = error

    st.file_uploader("Open a model that whichml saved", key="saved-model", on_change=received)


def model(workspace: Workspace, mine: Desk) -> Any:
    """The saved model if one is open, else the recommended one, else None."""
    chosen = mine.saved
    if chosen is None and workspace.result is not None:
        with st.spinner("Training on all rows"):
            chosen = workspace.result.model
    if chosen is not mine.in_use:
        mine.in_use, mine.edition = chosen, mine.edition + 1
    return chosen


def describe(mine: Desk) -> str:
    model = mine.in_use
    name = words.capitalised(algorithms.algorithm(model.algorithm_id).name)
    origin = f", saved as {show.plain(mine.saved_name)}," if mine.saved else ""
    if (reader := predictions.reader_of(model)) is None:
        job = f"suggests each basket's next item, from {words.count(len(model.then), 'rule')}"
    else:
        job = (
            f"predicts **{show.plain(model.target.name)}**"
            if isinstance(model, Model)
            else JOBS[type(model).__name__][0]
        )
        job += f" from {words.count(len(reader.inputs), 'column')}"
    return f"**{name}**{origin} {job}."


def uploaded_rows(mine: Desk) -> None:
    def received() -> None:
        file = st.session_state["new-rows"]
        mine.rows, mine.made = file and Upload(file.name, file.getvalue()), None

    st.file_uploader(
        "Drop a file of new rows. Its columns may come in any order, with others among them.",
        key="new-rows",
        on_change=received,
    )
    if mine.rows is None:
        reader = predictions.reader_of(mine.in_use)
        needs = words.quoted(reader.inputs, 25) if reader else "baskets in the same form as before"
        st.caption(show.plain(f"It needs {needs}."))
        return
    if mine.made is None or mine.made_by is not mine.in_use:
        try:
            with st.spinner("Predicting"):
                mine.made, mine.made_by = predictions.predict(mine.in_use, mine.rows), mine.in_use
        except InputError as error:
            show.error(error)
            return
    _answers(mine.made, mine.rows.name, mine.in_use)


def _answers(made: Predictions, name: str, model: Any) -> None:
    rows = len(made.answers)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download predictions",
            lambda: spreadsheet.to_csv(made.frame),
            f"{Path(name).stem}-predictions.csv",
            "text/csv",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        st.markdown(show.plain(f"{name}: {words.count(rows, 'row')}. {_tally(made, model)}"))
    if made.warnings:
        st.warning("  \n".join(map(show.for_page, made.warnings)), icon=":material/warning:")
    preview = pd.concat([part.head(PREVIEW_ROWS) for part in (made.answers, made.cells)], axis=1)
    config = {
        name: st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
        if name.startswith("probability_")
        else st.column_config.NumberColumn(format="%,.0f" if cells.abs().median() > 999 else "%.4g")
        for name, cells in made.answers.select_dtypes(float).items()
    }
    st.dataframe(preview.iloc[:, :PREVIEW_COLUMNS], hide_index=True, column_config=config)
    if rows > PREVIEW_ROWS:
        st.caption(f"The first {PREVIEW_ROWS:,} rows. The download has them all.")


def _tally(made: Predictions, model: Any) -> str:
    if STANDS_OUT in made.answers:
        return f"Standing out: {made.answers[STANDS_OUT].sum():,}."
    if not isinstance(model, Model):
        return ""
    if not model.target.classifying:
        return _range_note(model)
    counts = made.answers[PREDICTION].value_counts()
    tally = words.listing(f"{count:,} '{label}'" for label, count in counts.items())
    return f"Predicted: {tally}. {_threshold_note(model)}"


def _range_note(model: Model) -> str:
    if model.ranges is None:
        return ""
    return f"The true value lies in the range about {model.ranges.coverage:.0%} of the time."


def _threshold_note(model: Model) -> str:
    if model.threshold in (None, 0.5):
        return ""
    positive = model.target.names[model.target.positive]
    return (
        f"'{positive}' is predicted above a probability of {words.percent(model.threshold or 0)}."
    )


@st.fragment
def typed_row(workspace: Workspace, mine: Desk) -> None:
    model = mine.in_use
    if (reader := predictions.reader_of(model)) is None:
        _typed_basket(model, f"basket-{mine.edition}")
        return
    if len(reader.inputs) > MOST_FIELDS:
        st.info(
            f"This model reads {len(reader.inputs):,} columns: too many to type. Upload a file."
        )
        return
    known = None if mine.saved else workspace.table()
    columns = [column for column in reader.recipe.columns if column.name in reader.inputs]
    form, result = st.columns([3, 2], gap="large")
    with form:
        start = "" if known is None else "The fields start at typical values. "
        st.caption(f"{start}Leave blank what you do not know.")
        with st.grid(3, min_column_width=170, gap="small"):
            row = {c.name: _field(c, known, f"field-{mine.edition}-{c.name}") for c in columns}
    with result.container(border=True, key="typed-answer"):
        if all(value is None for value in row.values()):
            st.markdown("Fill in a field to get a prediction.")
            return
        cells = {name: "" if value is None else value for name, value in row.items()}
        made = predictions.predict(model, pd.DataFrame([cells]))
        _one_answer(made.answers.iloc[0], model)
        if made.warnings:
            st.caption(show.for_page(" ".join(made.warnings[:3])))


def _typed_basket(model: Any, key: str) -> None:
    items = sorted({item for given in model.given for item in given})
    if not (held := st.multiselect("What is in the basket?", items, key=key)):
        return
    suggested = model.suggest(held)
    if suggested.empty:
        st.info("No rule applies to these items.")
        return
    config = {
        "confidence": st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1),
        "lift": st.column_config.NumberColumn(format="%.2f"),
    }
    st.dataframe(suggested, hide_index=True, column_config=config)


def _field(column: Column, known: Table | None, key: str) -> Any:
    if key not in st.session_state:
        st.session_state[key] = None if known is None else _typical(column, known)
    label = show.plain(column.name)
    if column.kind is Kind.NUMBER:
        return st.number_input(label, value=None, step=1.0, format="%g", key=key)
    if column.kind is Kind.DATE:
        return st.datetime_input(label, None, EARLIEST, LATEST, key=key, format="YYYY-MM-DD")
    if column.kind is Kind.CATEGORY and len(column.levels) <= MOST_OPTIONS:
        return st.selectbox(label, column.levels, None, key=key, placeholder="Blank")
    return st.text_input(label, None, key=key) or None


def _typical(column: Column, table: Table) -> Any:
    values = table.values[column.name][~table.missing(column.name)]
    if not len(values) or column.kind is not table.columns[column.name].kind:
        return None
    if column.kind is Kind.CATEGORY:
        return column.levels[np.bincount(values).argmax()]
    if column.kind is Kind.DATE:
        return min(max(values.max().item(), EARLIEST), LATEST)
    return float(np.quantile(values, 0.5, method="lower")) if column.kind is Kind.NUMBER else None


def _one_answer(answer: pd.Series, model: Any) -> None:
    if not isinstance(model, Model):
        named = answer.head(MOST_FIGURES).rename({PREDICTION: JOBS[type(model).__name__][1]})
        for name, value in named.items():
            shown = ("No", "Yes")[bool(value)] if name == STANDS_OUT else words.amount(value)
            st.metric(str(name).replace("_", " ").capitalize(), shown)
        return
    label = f"Predicted {show.plain(model.target.name)}"
    if model.target.classifying:
        st.metric(label, show.plain(answer[PREDICTION]))
        chances = answer.iloc[1:].to_numpy(float)
        show.chart(charts.chances(model.target.names, chances), _threshold_note(model))
        return
    st.metric(label, words.amount(answer[PREDICTION]))
    if model.ranges:
        st.markdown(f"Between **{words.amount(answer[LOW])}** and **{words.amount(answer[HIGH])}**")
        st.caption(_range_note(model))
