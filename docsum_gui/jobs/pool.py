"""Worker processes behind futures: the most urgent task first, cancel at any time, a lost worker replaced."""

import contextlib
import itertools
import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from docsum_gui.jobs.serve import Call
from docsum_gui.jobs.worker import Worker

T = TypeVar("T")

TASK_SECONDS = 600  # by default, a task that takes longer is taken to hang


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Outcome(Future[T]):
    """A future that can be cancelled until it is done, also while its work runs."""

    def __init__(self) -> None:
        super().__init__()
        self.add_done_callback(Outcome._notify_waiters)

    def settle(self, succeeded: bool, value: Any) -> None:
        with contextlib.suppress(InvalidStateError):  # cancelled meanwhile
            self.set_result(value) if succeeded else self.set_exception(value)

    @staticmethod
    def _notify_waiters(future: Future[Any]) -> None:
        if future.cancelled():
            future.set_running_or_notify_cancel()


@dataclass(eq=False)
class _Task:
    call: Call
    outcome: Outcome[Any] = field(default_factory=Outcome)


class Lane:
    """Tasks that belong together and start in order. The lowest `priority` goes first, then the oldest lane."""

    _ages = itertools.count()

    def __init__(self, pool: "Pool", priority: float = 0) -> None:
        self.priority = priority  # may be changed at any time
        self.age = next(self._ages)
        self._pool = pool

    def submit(self, function: Callable[..., T], *arguments: Any, seconds: float = TASK_SECONDS) -> Future[T]:
        task = _Task((seconds, function, arguments))
        self._pool._enqueue(self, task)
        return task.outcome


class Pool:
    """Up to `jobs` processes, started when needed and then kept warm. Every method may be called from any thread.

    A future's callbacks run on a thread of the pool. A task whose worker crashes or hangs fails with `WorkerFailed`.
    """

    def __init__(self, jobs: int | None = None, niceness: int = 0) -> None:
        self.jobs, self._niceness = jobs or core_count(), niceness
        self._changed = threading.Condition()
        self._waiting: dict[Lane, deque[_Task]] = {}
        self._running: dict[_Task, Worker | None] = {}
        self._threads: list[threading.Thread] = []
        self._closed = False

    def submit(
        self, function: Callable[..., T], *arguments: Any, priority: float = 0, seconds: float = TASK_SECONDS
    ) -> Future[T]:
        """Call a module-level function on a worker. The lowest `priority` goes first."""
        return Lane(self, priority).submit(function, *arguments, seconds=seconds)

    def close(self) -> None:
        """Cancel what is unfinished and end the workers, at once."""
        with self._changed:
            self._closed = True
            tasks = [*self._running, *itertools.chain(*self._waiting.values())]
            busy = list(filter(None, self._running.values()))
            self._waiting.clear()
            self._changed.notify_all()
        for task in tasks:
            task.outcome.cancel()
        for worker in busy:
            worker.stop()
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _enqueue(self, lane: Lane, task: _Task) -> None:
        with self._changed:
            if self._closed:
                task.outcome.cancel()
                return
            self._waiting.setdefault(lane, deque()).append(task)
            self._changed.notify()
            if len(self._threads) < self.jobs and len(self._threads) < self._unfinished():
                self._threads.append(threading.Thread(target=self._drive, name="docsum worker", daemon=True))
                self._threads[-1].start()

    def _unfinished(self) -> int:
        return len(self._running) + sum(map(len, self._waiting.values()))

    def _take(self) -> _Task | None:
        with self._changed:
            while self._changed.wait_for(lambda: self._waiting or self._closed) and not self._closed:
                lane = min(self._waiting, key=lambda lane: (lane.priority, lane.age))
                task = self._waiting[lane].popleft()
                if not self._waiting[lane]:
                    del self._waiting[lane]
                if not task.outcome.cancelled():
                    self._running[task] = None
                    return task
        return None

    def _drive(self) -> None:
        """Feed one worker until the pool closes."""
        worker = None
        while task := self._take():
            try:
                if worker and not worker.alive:
                    worker.close()
                    worker = None
                worker = worker or Worker(self._niceness)
                succeeded, value = self._run(task, worker)
            except Exception as error:
                succeeded, value = False, error
            with self._changed:
                del self._running[task]
            task.outcome.settle(succeeded, value)
            del task, value  # not to be held while idle
        if worker:
            worker.close()

    def _run(self, task: _Task, worker: Worker) -> tuple[bool, Any]:
        with self._changed:
            if self._closed:
                return False, None
            self._running[task] = worker
        return worker.call(task.call, task.outcome.cancelled)
