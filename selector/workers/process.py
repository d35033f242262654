"""One worker process, seen from outside and from inside."""

import contextlib
import os
import pickle
import signal
import threading
import warnings
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from loky.backend import get_context

from selector.workers.lane import describe

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
WARM_UP = "selector.race.trial"


class Worker:
    def __init__(self) -> None:
        # Unlike spawn, loky does not run the user's script again in the child.
        context = get_context("loky")
        self.pipe, inside = context.Pipe()
        lifeline, self._lifeline = context.Pipe(duplex=False)
        self.process = context.Process(
            target=_serve, args=(inside, lifeline), daemon=True, env=ONE_THREAD
        )
        self.process.start()
        inside.close()
        lifeline.close()
        self.holds: set[int] = set()  # the lanes whose shared data it has

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            if self.process.is_alive():
                os.kill(self.process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        self.process.join()


def _serve(pipe: Connection, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_follow_parent, args=(lifeline,), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # standard output belongs to --json
    _give_way()
    import_module(WARM_UP).warm_up()
    warnings.simplefilter("ignore")
    shared: dict[int, Any] = {}
    with contextlib.suppress(EOFError, OSError):
        while True:
            _answer(pipe, shared)


def _answer(pipe: Connection, shared: dict[int, Any]) -> None:
    lane, data_follows, call = pipe.recv()
    if call is None:
        shared.pop(lane, None)
        return
    data = pipe.recv_bytes() if data_follows else None
    try:
        if data is not None:
            shared[lane] = pickle.loads(data)
            del data
        function, args = pickle.loads(call)
        reply = pickle.dumps((True, function(shared[lane], *args)), pickle.HIGHEST_PROTOCOL)
    except Exception as error:  # one task's failure is a row in a table, not the worker's end
        reply = pickle.dumps((False, describe(error)))
    pipe.send_bytes(reply)


def _follow_parent(lifeline: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def _give_way() -> None:
    """Pages get the processor first, and a worker is the first to go when memory runs out."""
    with contextlib.suppress(AttributeError, OSError):
        os.nice(5)
        Path("/proc/self/oom_score_adj").write_text("900")
