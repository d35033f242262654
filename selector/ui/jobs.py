"""Ties jobs to the browser tabs that watch them. A job that nobody watches is stopped."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from selector.result import Recommendation
from selector.workers.job import Control, Job

Work = Callable[[Control], Recommendation]
MOST_SHARED = 24


class _Watched:
    def __init__(self, work: Work, tab: str) -> None:
        self.tabs = {tab}
        self.job = Job(work, Control(wanted=lambda: any(map(_is_open, list(self.tabs)))))


@dataclass(frozen=True)
class Watch:
    _watched: _Watched
    _tab: str

    @property
    def job(self) -> Job[Recommendation]:
        return self._watched.job

    def leave(self) -> None:
        self._watched.tabs.discard(self._tab)


_shared: dict[str, _Watched] = {}  # only ever jobs on public samples
_lock = threading.Lock()


def _is_open(tab: str) -> bool:
    return not runtime.exists() or bool(runtime.get_instance().is_active_session(tab))


def watch(work: Work, shared_as: str | None = None) -> Watch:
    """Starts the work, or joins the same work where it is shared and someone started it."""
    context = get_script_run_ctx()
    tab = context.session_id if context else ""
    if shared_as is None:
        return Watch(_Watched(work, tab), tab)
    with _lock:
        known = _shared.pop(shared_as, None)
        usable = known and (known.job.succeeded() if known.job.wait() else known.tabs)
        watched = _shared[shared_as] = known if known and usable else _Watched(work, tab)
        watched.tabs.add(tab)
        while len(_shared) > MOST_SHARED:
            del _shared[next(iter(_shared))]
    return Watch(watched, tab)
