"""The report, the model, the code and the tables."""

import streamlit as st

from selector.ui import links, show, take_away, workspace

mine = workspace.current()
st.title("Take it away", anchor=False)
found = links.need_result(mine)
data_name = mine.upload.name if mine.upload else "data.csv"

st.markdown(show.plain(found.headline))
take_away.cards(found, data_name)

st.subheader("Tables", anchor=False)
take_away.tables(found, data_name)
st.page_link(links.PREDICT, label="Predictions for new rows", icon=":material/online_prediction:")

take_away.script_preview(found)
