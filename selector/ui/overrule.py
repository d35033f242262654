"""Lets the user overrule a choice beside its result, which is then worked out again."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from selector import algorithms
from selector.tasks import Task
from selector.ui import racing
from selector.ui.workspace import Workspace

OPEN = "Choose for me"


def choice(workspace: Workspace, option: str, label: str, shown: Mapping[Any, str]) -> None:
    """`option` is a field of Options, and `shown` has a label for each of its values."""
    current, values = getattr(workspace.options, option), {OPEN: None}
    values |= {text: value for value, text in shown.items()}
    key = f"overrule-{option}-{workspace.edition}-{current}"

    def again() -> None:
        workspace.choose(**{option: values[st.session_state[key]]})
        racing.start(workspace)

    st.selectbox(
        label, list(values), list(values.values()).index(current), key=key, on_change=again
    )


def algorithm(workspace: Workspace, task: Task) -> None:
    labels = {one.id: one.label for one in algorithms.for_task(task)}
    choice(workspace, "algorithm", "Algorithm", labels)
