"""Puts text and charts on the page. The user's text must pass through `plain`."""

import re
from collections.abc import Iterable

import plotly.graph_objects as go
import streamlit as st

CHART_CONFIG = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}


def plain(text: object) -> str:
    """Escaped, so that Markdown shows it as typed: no links, images, colours, emoji or maths."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Bare addresses and :shortcodes: are found after escapes are undone, so they need a break too.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)


def for_page(sentence: str) -> str:
    """Escaped, and without the hints that are meant for the command line."""
    return plain(re.sub(r" \(--[a-z][^()]*\)|, or pass --keep", "", sentence))


def bullets(sentences: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {for_page(sentence)}" for sentence in sentences))


def error(problem: Exception) -> None:
    st.error(for_page(str(problem)), icon=":material/error:")


def chart(figure: go.Figure, reading: str | None = None, key: str | None = None) -> None:
    st.plotly_chart(figure, config=CHART_CONFIG, key=key)
    if reading:
        st.caption(plain(reading))
