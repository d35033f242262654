"""The report, the model, the code and the tables."""

import streamlit as st

from selector.ui import links, show, take_away, workspace

mine = workspace.current()
st.title("Take it away", anchor=False)
found = links.need_result(mine)

st.markdown(show.plain(found.headline))
take_away.cards(mine, found)

st.subheader("Tables", anchor=False)
take_away.tables(mine, found)
st.page_link(links.PREDICT, label="Predictions for new rows", icon=":material/online_prediction:")

take_away.script_preview(mine, found)
