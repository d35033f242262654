"""What happens once for the server, and once for every page."""

import asyncio
import gc
import os
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.session_manager import ActiveSessionInfo

from selector import limits
from selector.workers import memory
from selector.workers.job import SCHEDULER_VARIABLE
from selector.workers.pool import close_shared_pool, shared_pool
from selector.workers.threads import one_blas_thread

TIDY_SECONDS = 5
KEEP_SECONDS = 60  # for a tab that lost its connection to come back; less than Streamlit's own
_tabs: dict[str, tuple[float, ActiveSessionInfo]] = {}  # each with when it was last seen open
_serving = threading.Event()  # not so under AppTest
STYLE = """<style>
[data-testid="stMainBlockContainer"] { max-width: 1180px; padding: 4.5rem 1.5rem 4rem; }
h1 { font-size: 2.1rem !important; }
h3 { font-size: 1.45rem !important; }
</style>"""
# The browser would fetch a Material icon for the tab from Google.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<path d="M3 30V18h7v12zM22 30V12h7v18z" fill="#2B8FD0"/>
<path d="M12.5 30V3h7v27z" fill="#E69F00"/></svg>"""
LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 118 32">
<text x="0" y="24" font-family="sans-serif" font-size="25" font-weight="700"
fill="#2B8FD0">which<tspan fill="#E69F00">ml</tspan></text></svg>"""


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Workers and libraries warm up while the first user is still choosing a file."""
    keep_private()
    if not os.environ.get(SCHEDULER_VARIABLE):
        shared_pool()
    from selector.advice.history import history
    from selector.charts.theme import figure
    from selector.race import trial
    from selector.tasks import Task

    def warm_up() -> None:
        trial.warm_up()
        history(Task.CLASSIFICATION), history(Task.REGRESSION), figure().to_json()

    gc.freeze()  # the libraries are here to stay, so collections need not go through them
    threading.Thread(target=warm_up, daemon=True).start()
    tidying = asyncio.create_task(_tidy())
    _serving.set()
    try:
        with one_blas_thread():
            yield
    finally:
        tidying.cancel()
        close_shared_pool()


def keep_private() -> None:
    """Neither library has a setting for these."""
    # Starlette writes an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * limits.FILE_BYTES
    # A request from an unknown origin makes Streamlit ask an outside service for our address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


async def _tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        if _tabs:
            for tab in list(_tabs):
                if not _note_if_open(tab) and time.monotonic() > _tabs[tab][0] + KEEP_SECONDS:
                    _forget(tab)
            memory.release()


def _note_if_open(tab: str) -> bool:
    if connection := runtime.get_instance()._session_mgr.get_active_session_info(tab):
        _tabs[tab] = time.monotonic(), connection
    return connection is not None


def _forget(tab: str) -> None:
    """Streamlit would keep a closed tab's data, upload included, until another tab closes."""
    runtime.get_instance().close_session(tab)
    del _tabs.pop(tab)[1].session  # its loop holds on to the connection that it served last


def frame() -> None:
    if (context := get_script_run_ctx()) and _serving.is_set():
        _note_if_open(context.session_id)
    st.logo(LOGO)
    st.html(STYLE)
