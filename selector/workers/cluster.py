"""The same tasks on a Dask cluster."""

import contextlib
import pickle
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from typing import Any

from selector.errors import InputError
from selector.workers.lane import TaskFailed, describe

CONNECT_SECONDS = 5
_clients: dict[str, Any] = {}
_connecting = threading.Lock()


def client_for(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "A scheduler needs Dask; install whichml with its extra, [dask]."
        ) from None
    with _connecting:
        if address not in _clients or _clients[address].status != "running":
            try:
                _clients[address] = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError):
                raise InputError(
                    f"No Dask scheduler answers at '{address}'; check the address, or start one "
                    "with `dask scheduler`."
                ) from None
        return _clients[address]


def _call(shared: object, call: bytes) -> Any:
    function, args = pickle.loads(call)
    return function(shared, *args)


class ClusterLane:
    def __init__(self, address: str, shared: object) -> None:
        self._client = client_for(address)
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The scheduler at '{address}' has no workers; start one with `dask worker`."
            ) from None
        # Every worker gets a copy, so losing one loses nothing.
        (self._shared,) = self._client.scatter([shared], broadcast=True, hash=False)
        self._tasks: list[Any] = []

    def submit(self, function: Callable[..., Any], *args: Any, timeout: float) -> Future[Any]:
        # Packed, so that Dask does not take tuples among the arguments for tasks of its own.
        call, key = pickle.dumps((function, args)), f"whichml-{uuid.uuid4().hex}"
        task = self._client.submit(_call, self._shared, call, key=key)
        self._tasks.append(task)
        future: Future[Any] = Future()

        def settle(finished: Any) -> None:
            with contextlib.suppress(InvalidStateError):
                try:
                    future.set_result(finished.result())
                except Exception as error:  # reported as a local worker's failure is
                    future.set_exception(TaskFailed(describe(error)))

        task.add_done_callback(settle)
        return future

    def ahead(self) -> int:
        return 0

    def close(self) -> None:
        self._client.cancel([*self._tasks, self._shared])
