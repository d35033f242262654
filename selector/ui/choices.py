"""The controls for what to predict, and how to judge it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from selector import algorithms, words
from selector.data.problem import Scheme
from selector.errors import InputError
from selector.options import THOROUGH_SECONDS
from selector.race import metrics
from selector.tasks import Effort, Priority, Task
from selector.ui.workspace import Workspace

Value = TypeVar("Value")
PRIORITIES = {
    Priority.SCORE: "The best score",
    Priority.EXPLAIN: "A model I can explain",
    Priority.SPEED: "Fast predictions",
}
EFFORTS = {Effort.QUICK: "Quick: a race", Effort.THOROUGH: "Thorough: tune and blend"}
SPLITS = {
    None: "Automatic",
    Scheme.RANDOM: "At random",
    Scheme.GROUPED: "By group",
    Scheme.TEMPORAL: "By time",
}


def pick(
    label: str,
    options: Sequence[Value],
    current: Value,
    apply: Callable[[Value], None],
    name: Callable[[Value], str] = str,
    **extra: Any,
) -> None:
    """A select box that shows the workspace's value, and writes to it before the page is drawn."""
    key = f"pick-{label}"
    # None means "nothing selected" to Streamlit, so the widget holds positions instead of values.
    st.session_state[key] = options.index(current) if current in options else 0
    st.selectbox(
        label,
        range(len(options)),
        format_func=lambda position: name(options[position]),
        key=key,
        on_change=lambda: apply(options[st.session_state[key]]),
        **extra,
    )


def target(workspace: Workspace) -> None:
    columns = workspace.table().columns
    pick(
        "What do you want to predict?",
        [None] if workspace.by_line else [None, *columns],
        workspace.options.target,
        workspace.aim_at,
        lambda name: "Nothing: I have no target" if name is None else name,
    )


def priority(workspace: Workspace) -> None:
    pick(
        "What matters most?",
        list(PRIORITIES),
        workspace.options.priority,
        lambda value: workspace.choose(priority=value),
        PRIORITIES.__getitem__,
    )


def more(workspace: Workspace) -> None:
    left, right = st.columns(2)
    with left:
        _judging(workspace)
    with right:
        _racing(workspace)


def _judging(workspace: Workspace) -> None:
    def switch_task(task: Task | None) -> None:
        workspace.choose(metric=None, algorithm=None)
        workspace.wish(task=task, positive=None)

    options = workspace.options
    tasks = [None, Task.CLASSIFICATION, Task.REGRESSION]
    pick(
        "Task",
        tasks,
        options.wishes.task,
        switch_task,
        lambda task: (task or "automatic").capitalize(),
    )
    try:
        goal = workspace.problem().target
    except InputError:
        return  # the page says why, and the task may be the cure
    pick(
        "Metric",
        metrics.for_task(goal.task),
        metrics.choose(goal, options.metric),
        lambda metric: workspace.choose(metric=metric.id),
        lambda metric: words.capitalised(metric.name),
    )
    if goal.binary:
        pick(
            "The class to find",
            goal.names,
            goal.names[goal.positive],
            lambda name: workspace.wish(positive=name),
        )
    pick(
        "Algorithm",
        [None, *(one.id for one in algorithms.for_task(goal.task) if not one.traits.is_baseline)],
        options.algorithm,
        lambda name: workspace.choose(algorithm=name),
        lambda name: algorithms.algorithm(name).label if name else "Choose for me",
        help="Name one, and it runs whatever the rules say, beside the usual leaders.",
    )


def _racing(workspace: Workspace) -> None:
    options = workspace.options
    pick(
        "Effort",
        list(EFFORTS),
        options.effort,
        lambda e: workspace.choose(effort=e, budget=None),
        EFFORTS.__getitem__,
    )
    if options.effort is Effort.THOROUGH:
        pick(
            "Time to spend",
            [10.0, THOROUGH_SECONDS, 60.0, 120.0, 300.0],
            options.budget or THOROUGH_SECONDS,
            lambda seconds: workspace.choose(budget=seconds),
            words.duration,
        )
    pick(
        "Split the rows",
        list(SPLITS),
        options.wishes.split,
        lambda scheme: workspace.wish(split=scheme, split_by=None),
        SPLITS.__getitem__,
        help="How rows are held out for testing. Automatic looks for copies, groups and time "
        "order.",
    )
    if options.wishes.split in (Scheme.GROUPED, Scheme.TEMPORAL):
        pick(
            "By the column",
            [None, *(name for name in workspace.table().columns if name != options.target)],
            options.wishes.split_by,
            lambda name: workspace.wish(split_by=name),
            lambda name: name or "Automatic",
        )
