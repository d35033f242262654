"""The controls that correct how a file is read, and what its columns are."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from selector.charts import columns as charts
from selector.data.delimited import SEPARATORS
from selector.data.inspection import summary
from selector.data.recipe import Kind, Reading
from selector.data.table import Table
from selector.ui import show
from selector.ui.choices import pick
from selector.ui.workspace import Workspace

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
MOST_COLUMNS, MOST_ORDERED = 500, 30
AUTOMATIC = "Automatic"


def controls(workspace: Workspace, table: Table | None) -> None:
    """Works without a table too, as these may be the cure for a file that cannot be read."""
    reading, layout = workspace.reading, workspace.reading.layout
    used = table.recipe.layout if table else layout

    def lay(**change: Any) -> None:
        # Another layout has other columns, so what was said of the old ones no longer holds.
        workspace.reread(replace(reading, layout=replace(layout, **change), kinds={}, orders={}))
        workspace.wish(exclude=(), keep=(), split_by=None)

    def automatic(found: object) -> str:
        return AUTOMATIC if found is None else f"{AUTOMATIC} ({found})"

    with st.grid(4, min_column_width=170):
        if table and len(table.sheets) > 1:
            pick("Sheet", table.sheets, used.sheet, lambda sheet: lay(sheet=sheet))
        if not table or used.encoding:
            pick(
                "Encoding",
                [None, *ENCODINGS],
                layout.encoding,
                lambda name: lay(encoding=name),
                lambda name: ENCODINGS.get(name or "") or automatic(used.encoding),
            )
            pick(
                "Separator",
                [None, *SEPARATORS, " "],
                layout.separator,
                lambda mark: lay(separator=mark),
                lambda mark: (
                    SEPARATORS.get(mark, "space")
                    if mark
                    else automatic(SEPARATORS.get(used.separator or ""))
                ),
            )
        if not table or used.header is not None:
            pick(
                "Lines above the table",
                [None, *range(31)],
                layout.skip_rows,
                lambda n: lay(skip_rows=n),
                lambda n: automatic(used.skip_rows) if n is None else str(n),
            )
            pick(
                "The first row is",
                [None, True, False],
                layout.header,
                lambda named: lay(header=named),
                {None: AUTOMATIC, True: "Column names", False: "Data"}.__getitem__,
            )
        pick(
            "Decimal mark",
            [None, ".", ","],
            reading.decimal,
            lambda mark: workspace.reread(replace(reading, decimal=mark)),
            {None: AUTOMATIC, ".": "Point: 1,200.50", ",": "Comma: 1.200,50"}.__getitem__,
        )
        pick(
            "03/04/2021 is",
            [None, True, False],
            reading.day_first,
            lambda first: workspace.reread(replace(reading, day_first=first)),
            {None: AUTOMATIC, True: "3 April", False: "March 4"}.__getitem__,
        )
        pick(
            "Yes, yes and YES are",
            [True, False],
            reading.merge_spellings,
            lambda merge: workspace.reread(replace(reading, merge_spellings=merge)),
            {True: "One category", False: "Three categories"}.__getitem__,
        )
    if reading != Reading():
        st.button("Undo my corrections", on_click=workspace.reread, args=(Reading(),))


def column_editor(workspace: Workspace, table: Table, set_aside: tuple[str, ...]) -> None:
    names = list(table.columns)[:MOST_COLUMNS]
    facts = [summary(table, name) for name in names]
    frame = pd.DataFrame(
        {
            "Use": [name not in set_aside for name in names],
            "Column": names,
            "Kind": [fact["kind"] for fact in facts],
            "Distribution": [charts.outline(table, name) for name in names],
            "Missing": [fact["missing"] for fact in facts],
            "Distinct": [fact["distinct"] for fact in facts],
        }
    )
    key = f"columns-{workspace.edition}-{hash((set_aside, repr(workspace.reading)))}"

    def edited() -> None:
        for row, change in st.session_state[key]["edited_rows"].items():
            name, wishes = names[int(row)], workspace.options.wishes
            if name == workspace.options.target:
                change.pop("Use", None)  # the target is changed where it was chosen
            if "Kind" in change:
                kinds = workspace.reading.kinds | {name: change["Kind"]}
                orders = {
                    other: order
                    for other, order in workspace.reading.orders.items()
                    if other != name
                }
                workspace.reread(replace(workspace.reading, kinds=kinds, orders=orders))
            if change.get("Use") is False:
                workspace.wish(exclude=(*wishes.exclude, name))
            elif change.get("Use") and name in wishes.exclude:
                workspace.wish(exclude=tuple(other for other in wishes.exclude if other != name))
            elif change.get("Use"):
                workspace.wish(keep=(*wishes.keep, name))

    st.data_editor(
        frame,
        key=key,
        on_change=edited,
        hide_index=True,
        disabled=["Column", "Distribution", "Missing", "Distinct"],
        column_config={
            "Use": st.column_config.CheckboxColumn(width=50),
            "Kind": st.column_config.SelectboxColumn(
                options=[kind.value for kind in Kind], required=True
            ),
            "Distribution": st.column_config.BarChartColumn(y_min=0, color="blue"),
        },
    )
    more = (
        f" The first {MOST_COLUMNS} columns are listed."
        if len(table.columns) > MOST_COLUMNS
        else ""
    )
    st.caption(f"Untick a column to leave it out. Double-click a kind to correct it.{more}")


@st.fragment
def closer_look(workspace: Workspace, table: Table) -> None:
    telling_first = sorted(table.columns, key=lambda name: not table.columns[name].kind.informative)
    name = st.selectbox("Look closer at", telling_first)
    show.chart(charts.distribution(table, name))
    column = table.columns[name]
    if column.kind is Kind.CATEGORY and 3 <= len(column.levels) <= MOST_ORDERED:
        current = list(column.levels) if column.ordered else []
        order = st.multiselect(
            "If these have an order, pick them all, from lowest to highest",
            sorted(column.levels),
            current,
            placeholder="No order",
            key=f"order-{workspace.edition}-{name}-{hash(tuple(current))}",
        )
        if order != current and len(order) in (0, len(column.levels)):
            orders = workspace.reading.orders | {name: order}
            workspace.reread(replace(workspace.reading, orders=orders))
            st.rerun()
        elif order != current:
            st.caption(f"Pick the other {len(column.levels) - len(order)}, or clear them all.")
