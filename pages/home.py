"""The main job: from a file to a verdict."""

import streamlit as st

from selector.errors import InputError
from selector.race.supervised import Supervised
from selector.ui import (
    choices,
    findings,
    links,
    racing,
    reading,
    show,
    source,
    unlabelled,
    verdict,
    workspace,
)

mine = workspace.current()
source.follow_link(mine)

if mine.upload is None:
    st.title("Which algorithm should I use?", anchor=False)
    st.markdown(
        "Bring a spreadsheet. In seconds you will know which to use, why, and how well it will do."
    )
source.uploader(mine)
if mine.upload is None:
    st.subheader("Or try a sample", anchor=False)
    source.gallery(mine)
    st.stop()

try:
    description = source.describe(mine)
except InputError as error:
    show.error(error)
    unlabelled.offer_baskets(mine, error)
    with st.expander("Correct how the file is read"):
        reading.controls(mine, None)
    source.gallery(mine)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(description)
    st.page_link(links.DATA, label="See and correct the data", icon=":material/table:")
    others = st.popover(
        "Samples",
        type="tertiary",
        icon=":material/apps:",
        key=f"samples-{mine.edition}",
        on_change="rerun",
    )
    if others.open:
        with others:
            source.gallery(mine)

first, second, third, fourth = st.columns([4, 3, 2, 2], vertical_alignment="bottom")
labelled = mine.options.target is not None
with first:
    choices.target(mine)
with second:
    (choices.priority if labelled else unlabelled.wish)(mine)
with third.popover("More options", width="stretch"):
    (choices.more if labelled else unlabelled.more)(mine)
fourth.button("Recommend", type="primary", width="stretch", on_click=racing.start, args=(mine,))

before = st.empty()
try:
    if not labelled:
        if mine.result is None and mine.watch is None:
            with before.container():
                unlabelled.aims(mine)
    elif mine.result is None:
        problem = mine.problem()
        with before.container():
            st.caption(show.plain(problem.target.reason))
            racing.forecast(mine)
            if mine.watch is None:
                findings.draw(mine, problem.findings, problem.table.repairs)
except InputError as error:
    show.error(error)
    st.stop()

racing.follow(mine)
racing.notice(mine)
if isinstance(mine.result, Supervised) and mine.result.judgement:
    before.empty()
    verdict.draw(mine, mine.result, mine.result.judgement)
elif mine.result is not None and not labelled:
    before.empty()
    unlabelled.draw(mine, mine.result)
source.credit(mine)
