"""The downloads. Each file is made only when its button is pressed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from selector.export import code, model_file, report, spreadsheet
from selector.result import Recommendation
from selector.ui import show
from selector.ui.workspace import Workspace


def _button(label: str, make: Callable[[], bytes], name: str, mime: str) -> None:
    st.download_button(label, make, name, mime, on_click="ignore", icon=":material/download:")


def _data_name(workspace: Workspace) -> str:
    return workspace.upload.name if workspace.upload else "data.csv"


def cards(workspace: Workspace, found: Recommendation) -> None:
    data_name = _data_name(workspace)
    stem = Path(data_name).stem
    offers: list[tuple[str, str, str, Callable[[], bytes], str, str]] = [
        (
            "Report", "summarize",
            "The verdict, its reasons and charts, on one page that opens offline and prints well.",
            partial(report.report, found, data_name), f"{stem}-report.html", "text/html",
        ),
        (
            "Model", "deployed_code",
            "Trained on all rows. Open it on the Predict page another day. It may hold rows or "
            "words of your data.",
            lambda: model_file.to_bytes(found.model), f"{stem}.whichml", "application/octet-stream",
        ),
        (
            "Script", "code",
            "Python that rebuilds the model from your file, step by step, without whichml.",
            partial(code.script, found, workspace.upload), f"{stem}-whichml.py", "text/x-python",
        ),
        (
            "Notebook", "menu_book",
            "The same steps with their explanations, for Jupyter or Colab.",
            partial(code.notebook, found, data_name, workspace.upload), f"{stem}.ipynb",
            "application/x-ipynb+json",
        ),
    ]  # fmt: skip
    grid = st.grid(4, min_column_width=220, gap="small")
    for title, icon, purpose, make, name, mime in offers:
        with grid.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.markdown(f":material/{icon}: **{title}**  \n:gray[{purpose}]")
            _button(f"Download {title.lower()}", make, name, mime)


def tables(workspace: Workspace, found: Recommendation) -> None:
    with st.container(horizontal=True):
        for title, frame in found.tables().items():
            name = f"{Path(_data_name(workspace)).stem}-{title.replace(' ', '-')}.csv"
            label = f"{show.plain(title.capitalize())} (CSV)"
            _button(label, partial(spreadsheet.to_csv, frame), name, "text/csv")


@st.fragment
def script_preview(workspace: Workspace, found: Recommendation) -> None:
    if (panel := st.expander("Read the script", key="script-preview", on_change="rerun")).open:
        panel.code(code.script(found, workspace.upload).decode(), language="python")
