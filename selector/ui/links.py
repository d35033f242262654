"""Ways from one page to the next."""

import streamlit as st

from selector.result import Recommendation
from selector.ui.workspace import Workspace

HOME, DATA = "pages/home.py", "pages/data.py"


def next_steps(found: Recommendation) -> None:
    with st.container(horizontal=True):
        st.page_link(DATA, label="Check the data", icon=":material/table:")


def need_data(workspace: Workspace) -> None:
    """Ends the page here, with the way out, if there is no data yet."""
    if workspace.upload is None:
        st.info("There is no data yet.", icon=":material/upload_file:")
        st.page_link(HOME, label="Upload a file or pick a sample", icon=":material/arrow_forward:")
        st.stop()
