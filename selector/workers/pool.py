"""One bounded pool of warm workers, shared fairly by every job in the process."""

import atexit
import contextlib
import itertools
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from loky import cpu_count

from selector.workers.lane import TaskFailed
from selector.workers.process import Worker

MOST_WORKERS = 8
TURN_SECONDS = 2.0  # a job that has used this much more than another lets it go first
GRACE_SECONDS = 1.0  # an abandoned task may finish, as a new worker takes as long to warm up


@dataclass(frozen=True)
class _Task:
    call: bytes
    timeout: float
    future: Future[Any]


class LocalLane:
    def __init__(self, pool: "Pool", number: int, shared: object) -> None:
        self.pool, self.number = pool, number
        self.data = pickle.dumps(shared, pickle.HIGHEST_PROTOCOL)
        self.waiting: deque[_Task] = deque()
        self.running = 0
        self.used = 0.0
        self.closed_at: float | None = None

    @property
    def turn(self) -> tuple[int, int]:
        """Small jobs are served in order of arrival, and long ones give way to them."""
        return int(self.used / TURN_SECONDS), self.number

    def submit(self, function: Callable[..., Any], *args: Any, timeout: float) -> Future[Any]:
        task = _Task(pickle.dumps((function, args), pickle.HIGHEST_PROTOCOL), timeout, Future())
        with self.pool.changed:
            self.waiting.append(task)
            self.pool.changed.notify_all()
        return task.future

    def ahead(self) -> int:
        with self.pool.changed:
            if self.running or not self.waiting:
                return 0
            return sum(
                lane.turn < self.turn or lane.running > 0 for lane in self.pool.lanes.values()
            )

    def close(self) -> None:
        with self.pool.changed:
            self.closed_at, self.data = time.monotonic(), b""
            while self.waiting:
                self.waiting.pop().future.cancel()
            self.pool.lanes.pop(self.number, None)
            self.pool.changed.notify_all()


class Pool:
    def __init__(self, size: int) -> None:
        self.changed = threading.Condition()
        self.lanes: dict[int, LocalLane] = {}
        self.workers = [Worker() for _ in range(size)]
        self._numbers = itertools.count()
        self._closed = False
        for slot in range(size):
            threading.Thread(target=self._drive, args=(slot,), daemon=True).start()
        atexit.register(self.close)

    def open(self, shared: object) -> LocalLane:
        lane = LocalLane(self, next(self._numbers), shared)
        with self.changed:
            self.lanes[lane.number] = lane
        return lane

    def close(self) -> None:
        with self.changed:
            self._closed = True
            self.changed.notify_all()
        for worker in self.workers:
            worker.kill()

    def _drive(self, slot: int) -> None:
        while self._serve_one(slot):
            pass

    def _serve_one(self, slot: int) -> bool:
        if (chosen := self._next(self.workers[slot])) is None:
            return False
        lane, task, data = chosen
        if not self.workers[slot].process.is_alive():  # it died while idle, at no task's cost
            self._replace(slot)
        started = time.monotonic()
        try:
            succeeded, value = self._run(self.workers[slot], lane, task, data)
        except (EOFError, OSError, TaskFailed) as error:
            lost = "lost its worker, which was killed or ran out of memory"
            succeeded, value = False, str(error) if isinstance(error, TaskFailed) else lost
            self._replace(slot)
        with self.changed:
            lane.running -= 1
            lane.used += time.monotonic() - started
        if succeeded:
            task.future.set_result(value)
        else:
            task.future.set_exception(TaskFailed(value))
        return True

    def _replace(self, slot: int) -> None:
        self.workers[slot].kill()
        with self.changed:
            if not self._closed:
                self.workers[slot] = Worker()

    def _next(self, worker: Worker) -> tuple[LocalLane, _Task, bytes] | None:
        with self.changed:
            while not self._closed:
                for number in worker.holds - self.lanes.keys():
                    worker.holds.remove(number)
                    with contextlib.suppress(OSError):
                        worker.pipe.send((number, False, None))
                if not (ready := [lane for lane in self.lanes.values() if lane.waiting]):
                    self.changed.wait()
                    continue
                lane = min(ready, key=lambda lane: lane.turn)
                task = lane.waiting.popleft()
                if task.future.set_running_or_notify_cancel():
                    lane.running += 1
                    return lane, task, lane.data
        return None

    def _run(self, worker: Worker, lane: LocalLane, task: _Task, data: bytes) -> tuple[bool, Any]:
        is_new = lane.number not in worker.holds
        worker.pipe.send((lane.number, is_new, task.call))
        if is_new:
            worker.pipe.send_bytes(data)
            worker.holds.add(lane.number)
        deadline = time.monotonic() + task.timeout
        while not worker.pipe.poll(0.1):
            now = time.monotonic()
            if lane.closed_at is not None and now > lane.closed_at + GRACE_SECONDS:
                raise TaskFailed("was stopped")
            if now > deadline:
                raise TaskFailed(f"hung, and was stopped after {task.timeout:.0f} s")
        reply: tuple[bool, Any] = pickle.loads(worker.pipe.recv_bytes())
        return reply


_pools: dict[int, Pool] = {}  # by process, since a forked child cannot use its parent's
_starting = threading.Lock()


def shared_pool() -> Pool:
    """The first call starts the workers, and returns while they warm up."""
    with _starting:
        if os.getpid() not in _pools:
            size = int(os.environ.get("WHICHML_WORKERS") or min(cpu_count(), MOST_WORKERS))
            _pools[os.getpid()] = Pool(max(size, 1))
        return _pools[os.getpid()]
