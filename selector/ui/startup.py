"""What happens once for the server, and once for every page."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from selector.workers.pool import shared_pool

STYLE = """<style>
[data-testid="stMainBlockContainer"] { max-width: 1180px; padding: 4.5rem 1.5rem 4rem; }
h1 { font-size: 2.1rem !important; }
h3 { font-size: 1.45rem !important; }
</style>"""
LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 118 32">
<text x="0" y="24" font-family="sans-serif" font-size="25" font-weight="700"
fill="#2B8FD0">which<tspan fill="#E69F00">ml</tspan></text></svg>"""


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Workers and libraries warm up while the first user is still choosing a file."""
    pool = shared_pool()
    from selector.advice.history import history
    from selector.charts.theme import figure
    from selector.race import trial
    from selector.tasks import Task

    def warm_up() -> None:
        trial.warm_up()
        history(Task.CLASSIFICATION), history(Task.REGRESSION), figure().to_json()

    threading.Thread(target=warm_up, daemon=True).start()
    yield
    pool.close()


def frame() -> None:
    st.logo(LOGO)
    st.html(STYLE)
