"""Why the model works, and where it fails."""

import streamlit as st

from selector.race.supervised import Supervised
from selector.ui import links, workspace
from selector.ui.understand import bench, picker, questions

mine = workspace.current()
st.title("Understand the model", anchor=False)
found = links.need_result(mine)
if not isinstance(found, Supervised):
    st.info(
        "This page explains a model that predicts a column. Your result has no target, and its "
        "charts are on the first page.",
        icon=":material/insights:",
    )
    st.page_link(links.HOME, label="See the result", icon=":material/arrow_forward:")
    st.stop()

kept = bench.for_result(found)
study = picker.draw(mine, kept)
questions.draw(mine, kept, study)
