"""The threshold slider, and what each threshold costs."""

import streamlit as st

from selector.explain import threshold
from selector.explain.study import Study
from selector.ui import show
from selector.ui.understand.bench import Bench
from selector.ui.understand.showing import picture
from selector.ui.workspace import Workspace


def draw(workspace: Workspace, bench: Bench, study: Study) -> None:
    outcomes, own = study.view(threshold.outcomes), threshold.current(study.entry)
    positive = show.plain(f"'{study.target.names[study.target.positive]}'")
    key = f"threshold-{bench.edition}-{study.entry.candidate}-{own}"
    st.session_state.setdefault(key, own)
    left, right = st.columns([2, 3], gap="large")
    with left:
        chosen = st.select_slider(
            f"Say {positive} when its chance is above",
            list(outcomes),
            format_func=threshold.label,
            key=key,
        )
        outcome = outcomes[chosen]
        with st.container(horizontal=True):
            st.metric("Found", f"{outcome.found:,}", help=f"Really {positive}, and called so.")
            st.metric("Missed", f"{outcome.missed:,}", help=f"Really {positive}, but let pass.")
            st.metric(
                "False alarms", f"{outcome.false_alarms:,}", help=f"Wrongly called {positive}."
            )
        with st.container(horizontal=True):
            of_miss = _cost(bench, "A miss costs", 0)
            of_alarm = _cost(bench, "A false alarm costs", 1)
        bench.costs = of_miss, of_alarm
        cheapest = threshold.cheapest(study, of_miss, of_alarm).threshold
        with st.container(horizontal=True):
            st.button(
                "Move to the cheapest",
                disabled=cheapest == chosen,
                on_click=lambda: st.session_state.update({key: cheapest}),
            )
            st.button(
                "Use this threshold",
                type="primary",
                disabled=chosen == own,
                on_click=bench.adopt,
                args=(workspace, chosen),
            )
    with right:
        picture(threshold.costs(study, chosen, of_miss, of_alarm))


def _cost(bench: Bench, label: str, place: int) -> float:
    key = f"cost-{bench.edition}-{place}"
    st.session_state.setdefault(key, bench.costs[place])  # a hidden widget forgets its value
    return st.number_input(label, min_value=0.0, step=1.0, format="%g", key=key)
