"""The instant answer, and starting, watching and stopping a race."""

import time
from dataclasses import replace
from functools import partial

import streamlit as st

from selector import algorithms, words
from selector.charts import race as charts
from selector.errors import InputError, Stopped
from selector.race import metrics, supervised
from selector.result import Status
from selector.tasks import Effort, Task
from selector.ui import jobs, show
from selector.ui.workspace import Workspace
from selector.unsupervised import run
from selector.workers.job import Control, Progress

LOOK_SECONDS, REDRAW_SECONDS = 0.15, 0.7


def start(workspace: Workspace) -> None:
    workspace.stop()
    workspace.result = workspace.notice = None
    try:
        work = _work(workspace)
    except InputError:
        return  # the page says why
    options, sample = workspace.options, workspace.sample
    shareable = sample and options.effort is Effort.QUICK
    workspace.watch = jobs.watch(
        work,
        repr((sample, sample.path.stat().st_mtime, workspace.reading, options))
        if sample and shareable
        else None,
    )


def _work(workspace: Workspace) -> jobs.Work:
    """Holds all that it needs, as the workspace may change while it runs."""
    table, options = workspace.table(), workspace.options
    if options.target is not None:
        return partial(supervised.recommend, workspace.problem(), options)
    task = workspace.aim()
    if task is Task.BASKETS and workspace.upload:
        asked = replace(options, wishes=replace(options.wishes, task=task))
        return partial(run.recommend, workspace.upload, workspace.reading, asked)
    return partial(run.on_table, task, table, options)


def forecast(workspace: Workspace) -> None:
    if workspace.forecast is None and workspace.watch is None:
        options = replace(workspace.options, effort=Effort.INSTANT)
        workspace.forecast = supervised.recommend(workspace.problem(), options, Control())
    if not isinstance(found := workspace.forecast, supervised.Supervised):
        return
    likely = [one for one in found.leaderboard if one.status is Status.PREDICTED][:3]
    with st.container(border=True, key="forecast"):
        st.markdown("**Likely winners**, from past performance and a few quick probes")
        for column, standing in zip(st.columns(3), likely, strict=False):
            column.markdown(f"**{standing.label}**  \n:gray[{show.plain(standing.reasons[0])}]")
        similar = (
            f"{one.name.replace('_', ' ')} ({one.rows:,} × {one.columns:,}, won by "
            f"{algorithms.algorithm(one.winner).name})"
            for one in found.advice.history.similar(found.advice.profile, 3)
        )
        st.caption(show.plain(f"Similar datasets on record: {words.listing(similar)}."))


def follow(workspace: Workspace) -> None:
    """Draws the race until it ends. Any click interrupts this, and the job runs on regardless."""
    if (watch := workspace.watch) is None:
        return
    job, place = watch.job, st.empty()
    with place.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="center")
        bar = row.progress(0.0, "Starting")
        row.button("Stop", icon=":material/stop:", on_click=_stop, args=(workspace,))
        picture = st.empty()
    drawn, drawn_at = Progress().standings, 0.0
    while not job.wait(LOOK_SECONDS):
        progress = job.control.progress
        bar.progress(min(progress.share, 1.0), _status(progress))
        due = workspace.options.target and time.monotonic() > drawn_at + REDRAW_SECONDS
        if progress.standings != drawn and due:
            drawn, drawn_at = progress.standings, time.monotonic()
            metric = metrics.choose(workspace.problem().target, workspace.options.metric)
            with picture:
                show.chart(charts.live(drawn, metric), key=f"live-{drawn_at}")
    try:
        workspace.result = job.result()
    except (InputError, Stopped) as error:
        workspace.notice = error
    finally:
        workspace.stop()
    place.empty()


def _stop(workspace: Workspace) -> None:
    options = workspace.options
    if workspace.watch and options.target and options.effort is Effort.THOROUGH:
        workspace.watch.leave()  # it ends with the best so far, which the page then collects
    else:
        workspace.stop()
        workspace.notice = Stopped()


def _status(progress: Progress) -> str:
    if progress.ahead:
        return f"Waiting for a free worker: {words.count(progress.ahead, 'job')} ahead of yours"
    return progress.stage


def notice(workspace: Workspace) -> None:
    if isinstance(workspace.notice, Stopped):
        st.info(
            "Stopped. Your file and settings are as you left them.", icon=":material/stop_circle:"
        )
    elif workspace.notice:
        show.error(workspace.notice)
