"""Computes a view under a spinner, and lays it out: reading, chart, method, figures."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from selector.charts import pictures
from selector.explain.pictures import Picture, Tree
from selector.explain.study import Study
from selector.ui import show

Result = TypeVar("Result")


def computed(study: Study, view: Callable[..., Result], *choices: Hashable) -> Result:
    with st.spinner("Working it out", show_time=True):
        return study.view(view, *choices)


def picture(found: Picture) -> None:
    st.markdown(show.plain(found.reading))
    chart = pictures.draw(found)
    if chart is not None:
        show.chart(chart)
    elif found.table is not None:
        st.dataframe(found.table, hide_index=True)
    if found.note:
        st.caption(show.plain(found.note))
    if chart is None or found.table is None:
        return
    if isinstance(found, Tree):  # rules are long, and only a static table wraps its lines
        rules = found.table.map(show.plain)
        st.expander("As rules").table(rules, border="horizontal", hide_index=True)
    else:
        st.expander("As a table").dataframe(found.table, hide_index=True)
