"""Choosing the algorithm and settings to look at, with its score beside the winner's."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from selector import words
from selector.algorithms.declaration import Algorithm
from selector.errors import InputError
from selector.explain import threshold, trying
from selector.explain.study import Study
from selector.models.candidate import Scale
from selector.ui import choices, show
from selector.ui.understand.bench import Bench
from selector.ui.workspace import Workspace

SCALES = {
    Scale.PLAIN: "As it is",
    Scale.LOG: "On a log scale",
    Scale.DETRENDED: "With the trend taken out",
}


def draw(workspace: Workspace, bench: Bench) -> Study:
    """Ends the page here, with the reason, if the choice cannot be trained."""
    box = st.container(border=True)
    left, right = box.columns([1, 1], gap="large", vertical_alignment="center")
    with left.container(horizontal=True, vertical_alignment="bottom"):
        _algorithm(bench)
        _settings(bench)
    try:
        with right, st.spinner("Training on the race's folds"):
            study = bench.study()
    except InputError as error:
        show.error(error)
        st.stop()
    raced, entry, metric = bench.raced, study.entry, bench.raced.scorer.metric
    with right.container(horizontal=True):
        st.metric(
            f"This one's {metric.name}",
            metric.show(entry.score),
            help=f"{words.capitalised(metric.meaning)}. Measured on rows that it had not seen.",
        )
        st.metric("The race's choice", metric.show(raced.chosen.score))
        st.metric("A constant guess", metric.show(raced.scorer.baseline.score))
    with box.container(horizontal=True, vertical_alignment="center"):
        _standing(workspace, bench, study)
    return study


def _algorithm(bench: Bench) -> None:
    def look_at(algorithm: Algorithm) -> None:
        in_use = algorithm is bench.in_use.algorithm
        start = trying.starting_point(bench.raced, algorithm)
        bench.looking_at = bench.in_use.candidate if in_use else start

    choices.pick(
        "Algorithm to look at",
        trying.choices(bench.raced),
        bench.looking_at.algorithm,
        look_at,
        lambda algorithm: algorithm.label,
    )


def _settings(bench: Bench) -> None:
    found, now = bench.raced, bench.looking_at
    knobs = trying.knobs(found, now.algorithm)
    scales = trying.scales(found, now.algorithm)

    def turn(name: str, value: Any) -> None:
        bench.looking_at = bench.looking_at.changed(found.task, **{name: value})

    def rescale(scale: Scale) -> None:
        bench.looking_at = replace(bench.looking_at, scale=scale)

    with st.popover("Settings", icon=":material/tune:", disabled=not knobs and len(scales) < 2):
        for name, knob in knobs.items():
            value = now.settings.get(name, knob.default)
            values = knob.values if value in knob.values else (value, *knob.values)
            choices.pick(knob.label, values, value, partial(turn, name), _setting)
        if len(scales) > 1:
            choices.pick("Learn the target", scales, now.scale, rescale, SCALES.__getitem__)


def _setting(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return value if isinstance(value, str) else f"{value:g}"


def _standing(workspace: Workspace, bench: Bench, study: Study) -> None:
    raced, in_use = bench.raced, study.entry is bench.in_use
    if study.entry.candidate == raced.candidate:
        gist = "This is the race's choice."
    else:
        gist = f"It {trying.against_winner(raced, study.entry)}."
    using = "this one" if in_use else bench.in_use.algorithm.name
    if not in_use and study.entry.algorithm is bench.in_use.algorithm:
        using = "other settings"
    if bench.in_use is not bench.tried[bench.in_use.candidate]:
        using += f", at your threshold of {threshold.label(threshold.current(bench.in_use))}"
    used = f" Predict and Take away {'' if in_use else 'still '}use {using}."
    st.markdown(show.plain(gist + used), width="stretch")
    if not in_use:
        st.button("Use this one", type="primary", on_click=bench.adopt, args=(workspace,))
    if bench.in_use is not raced.chosen:
        st.button("Back to the race's choice", on_click=bench.restore, args=(workspace,))
