"""The gallery of labs."""

import streamlit as st

from selector.lessons.syllabus import SECTIONS
from selector.ui import links

st.title("Labs", anchor=False)
st.markdown(
    "See how each algorithm works, and make it fail. The address of a lab keeps its settings, so "
    "any view can be shared."
)
with st.container(horizontal=True):
    st.page_link(links.GUIDE, label="No data yet? Ask the guide", icon=":material/signpost:")
    st.page_link(links.ENCYCLOPEDIA, label="Compare all algorithms", icon=":material/menu_book:")

for section, topics in SECTIONS.items():
    st.subheader(section, anchor=False)
    grid = st.grid(4, min_column_width=220)
    for topic in topics:
        with grid.container(border=True, gap="xsmall", height="stretch"):
            st.page_link(
                links.lab_page(topic.address),
                label=f"**{topic.title}**",
                icon=f":material/{topic.icon}:",
            )
            st.caption(topic.summary)
