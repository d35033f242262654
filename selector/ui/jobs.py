"""Ties jobs to the browser tabs that watch them. A job that nobody watches is stopped."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from selector.result import Recommendation
from selector.workers.job import SCHEDULER_VARIABLE, Control, Job

Work = Callable[[Control], Recommendation]
MOST_SHARED = 24


class _Watched:
    def __init__(self, work: Work, tab: str) -> None:
        self.tabs = {tab}
        self.abandoned = False
        self.job = Job(work, Control(scheduler(), self._is_wanted))

    def _is_wanted(self) -> bool:
        with _lock:  # so that nobody joins a job that is about to stop
            self.abandoned = self.abandoned or not any(map(_is_open, list(self.tabs)))
            return not self.abandoned

    def can_be_joined(self) -> bool:
        return not self.abandoned and (self.job.succeeded() or not self.job.wait())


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


def scheduler() -> str | None:
    return os.environ.get(SCHEDULER_VARIABLE) or None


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
        watched = known if known and known.can_be_joined() else _Watched(work, tab)
        _shared[shared_as] = watched
        watched.tabs.add(tab)
        while len(_shared) > MOST_SHARED:
            del _shared[next(iter(_shared))]
    return Watch(watched, tab)
