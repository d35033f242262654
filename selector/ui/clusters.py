"""The result of a search for clusters."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from selector import words
from selector.charts import clusters as charts
from selector.data.files import Upload
from selector.data.recipe import Kind, Reading
from selector.export import spreadsheet
from selector.tasks import Task
from selector.ui import findings, links, overrule, show
from selector.ui.verdict import workings
from selector.ui.workspace import Workspace
from selector.unsupervised.clustering import Clustering, wording
from selector.unsupervised.clustering.portraits import name_of
from selector.unsupervised.clustering.search import MOST_CLUSTERS, Verdict

BADGES = {
    Verdict.CLEAR: ":green-badge[:material/bubble_chart: Clear clusters]",
    Verdict.WEAK: ":blue-badge[:material/blur_on: Weak clusters]",
    Verdict.NO_CLUSTERS: ":orange-badge[:material/block: No real clusters]",
    None: ":gray-badge[A forecast]",
}
MAIN_REASONS = 3


def draw(workspace: Workspace, found: Clustering) -> None:
    with st.container(key="verdict", border=True):
        st.markdown(BADGES[found.verdict])
        st.subheader(show.plain(found.headline), anchor=False)
        left, right = st.columns(2, gap="large")
        with left:
            show.bullets(found.reasons[:MAIN_REASONS])
            _overrule(workspace, found)
            if found.clusters > 1:
                _next_steps(workspace, found)
        with right:
            show.chart(*charts.cluster_map(found))
        findings.draw(workspace, found.findings, found.repairs)
        links.next_steps(found)
    _detail(found)


def _overrule(workspace: Workspace, found: Clustering) -> None:
    most = min(MOST_CLUSTERS, found.points.rows - 1)
    first, second = st.columns(2)
    with first:
        counts = {count: str(count) for count in range(2, most + 1)}
        overrule.choice(workspace, "clusters", "Number of clusters", counts)
    with second:
        overrule.algorithm(workspace, found.task)


def _next_steps(workspace: Workspace, found: Clustering) -> None:
    with st.container(horizontal=True):
        st.download_button(
            "Rows with their clusters",
            lambda: spreadsheet.to_csv(found.tables()["rows with clusters"]),
            "clusters.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
        with st.popover("Carry the clusters on as a column", icon=":material/add_column_right:"):
            for label, task in (
                ("Predict another column with them", None),
                ("Learn to predict the cluster", Task.CLASSIFICATION),
                ("Mine rules by segment", Task.BASKETS),
            ):
                st.button(label, width="stretch", on_click=carry_on, args=(workspace, found, task))


def carry_on(workspace: Workspace, found: Clustering, task: Task | None) -> None:
    """The same table, as it was read, with each row's cluster as its first column."""
    table, name = found.points.table, found.points.free_name("cluster")
    frame = table.frame()
    frame.insert(0, name, pd.Series(found.labels).map(name_of))
    stem = PurePath(workspace.upload.name).stem if workspace.upload else "data"
    workspace.open(Upload(f"{stem} with clusters.parquet", frame.to_parquet(index=False)))
    kinds = {one.name: one.kind.value for one in table.recipe.columns if one.kind.informative}
    workspace.reread(Reading(kinds=kinds | {name: Kind.CATEGORY.value}))
    if task is Task.CLASSIFICATION:
        workspace.aim_at(name)
    workspace.wish(task=task, keep=(name,))


@st.fragment
def _detail(found: Clustering) -> None:
    views = {
        "The clusters": lambda: _portraits(found),
        "How many?": lambda: show.side_by_side(charts.elbow(found), charts.silhouettes(found)),
        "Dendrogram": lambda: show.chart(*charts.dendrogram(found)),
    }
    show.tabs("cluster-detail", views | workings(found, "Support", wording.SCORE))


def _portraits(found: Clustering) -> None:
    st.markdown(
        "\n".join(
            f"- **{name_of(one.cluster)}**, {words.count(one.rows, 'row')} "
            f"({words.percent(one.rows / found.points.rows)}). {show.plain(one.description)}"
            for one in found.portraits
        )
    )
    if charts.has_profiles(found):
        show.chart(*charts.profiles(found))
