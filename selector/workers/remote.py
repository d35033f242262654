"""What runs on a Dask worker.

Dask cannot stop a running task, so each is passed on to a local pool, which can. Hangs, crashes
and Stop then cost what they cost on one machine.
"""

import pickle
import threading
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import selector
from selector.workers.lane import TaskFailed
from selector.workers.pool import LocalLane, shared_pool

FORGET_SECONDS = 60  # for a client that vanished; one that is only slow sends its data again


class Reply(StrEnum):
    DONE = "done"
    FAILED = "failed"
    NEEDS_DATA = "needs data"


@dataclass(frozen=True)
class _Packed:
    """Passes through the Dask worker unopened, and arrives as what it holds."""

    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)


_lanes: dict[str, LocalLane] = {}


def greet(dask_worker: Any) -> str:
    shared_pool(dask_worker.state.nthreads)
    return selector.__version__


def receive(key: str, data: bytes, dask_worker: Any) -> None:
    forget(key)
    _lanes[key] = lane = shared_pool(dask_worker.state.nthreads).open(_Packed(data))
    threading.Thread(target=_forget_when_idle, args=(key, lane), daemon=True).start()


def forget(key: str) -> None:
    if lane := _lanes.pop(key, None):
        lane.close()


def _forget_when_idle(key: str, lane: LocalLane) -> None:
    used, since = lane.used, time.monotonic()
    while lane.closed_at is None:
        time.sleep(1)
        if lane.running or lane.waiting or lane.used != used:
            used, since = lane.used, time.monotonic()
        elif time.monotonic() > since + FORGET_SECONDS:
            forget(key)


def run(key: str, call: bytes, timeout: float) -> tuple[Reply, Any]:
    from distributed import get_worker

    if (lane := _lanes.get(key)) is None:
        return Reply.NEEDS_DATA, get_worker().address
    try:
        return Reply.DONE, lane.submit(_call, call, timeout=timeout).result()
    except TaskFailed as failure:
        return Reply.FAILED, str(failure)


def _call(shared: object, call: bytes) -> bytes:
    function, args = pickle.loads(call)
    return pickle.dumps(function(shared, *args), pickle.HIGHEST_PROTOCOL)
