"""Getting data in: the drop zone and the gallery of samples."""

import streamlit as st

from selector import samples
from selector.data.files import Upload
from selector.errors import InputError
from selector.samples import Sample
from selector.ui import racing, show
from selector.ui.workspace import Workspace


def uploader(workspace: Workspace) -> None:
    # A fresh key after a sample is picked empties the widget, which would name the old file.
    key = f"upload-{st.session_state.get('samples_picked', 0)}"

    def received() -> None:
        if (file := st.session_state[key]) is not None:
            workspace.open(Upload(file.name, file.getvalue()))
            st.query_params.pop("sample", None)

    st.file_uploader(
        "Drop a CSV, Excel, Parquet or ARFF file here. It stays on the machine that runs whichml.",
        key=key,
        on_change=received,
    )


def _pick(workspace: Workspace, sample: Sample) -> None:
    st.session_state.samples_picked = st.session_state.get("samples_picked", 0) + 1
    st.query_params["sample"] = sample.id
    workspace.open_sample(sample)
    racing.start(workspace)


def follow_link(workspace: Workspace) -> None:
    """`?sample=titanic` opens that sample."""
    wanted = st.query_params.get("sample")
    if wanted and workspace.upload is None:
        if sample := samples.gallery().get(wanted):
            _pick(workspace, sample)
        else:
            st.warning(f"There is no sample called {show.plain(wanted)}; pick one below.")


def gallery(workspace: Workspace) -> None:
    try:
        offered = samples.gallery()
    except InputError as error:
        show.error(error)
        offered = samples.built_in()
    grid = st.grid(5, min_column_width=165, gap="small")
    for sample in offered.values():
        with grid.container(border=True, gap="xsmall", height="stretch"):
            st.button(
                f"**{show.plain(sample.title)}**",
                icon=f":material/{sample.icon}:",
                key=f"sample-{sample.id}",
                type="tertiary",
                on_click=_pick,
                args=(workspace, sample),
            )
            st.caption(show.plain(sample.question))


def describe(workspace: Workspace) -> str:
    table, sample = workspace.table(), workspace.sample
    name = sample.title if sample else workspace.upload.name if workspace.upload else ""
    if workspace.by_line:
        return f"**{show.plain(name)}** · {table.rows:,} lines, each a basket"
    return f"**{show.plain(name)}** · {table.rows:,} rows, {len(table.columns):,} columns"


def credit(workspace: Workspace) -> None:
    if (sample := workspace.sample) and sample.credit:
        st.caption(show.plain(f"Data: {sample.credit}. {sample.source} Licence: {sample.licence}."))
