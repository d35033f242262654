"""Predictions for new rows, from the recommended model or a saved one."""

import streamlit as st

from selector.errors import InputError
from selector.ui import links, predicting, show, workspace

mine = workspace.current()
desk = predicting.desk(mine)
st.title("Predict", anchor=False)

summary = st.container(horizontal=True, vertical_alignment="center")
try:
    model = predicting.model(mine, desk)
except InputError as error:
    show.error(error)
    model = None
if model is None:
    st.markdown("Give a model new rows, and get an answer for each.")
    predicting.model_uploader(mine, desk)
else:
    summary.markdown(predicting.describe(desk))
    with summary.popover("Use a saved model", type="tertiary", icon=":material/folder_open:"):
        predicting.model_uploader(mine, desk)
if desk.trouble:
    show.error(desk.trouble)
if model is None:
    st.page_link(links.HOME, label="Or choose an algorithm first", icon=":material/arrow_forward:")
    st.stop()

many, one = st.tabs(["Upload rows", "Type a row"], key="predict-tab", on_change="rerun")
if many.open:
    with many:
        predicting.uploaded_rows(desk)
if one.open:
    with one:
        predicting.typed_row(mine, desk)
