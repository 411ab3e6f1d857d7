"""Runs one document's steps on the workers, in order. Only small messages and pickled bytes pass through here."""

import dataclasses
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from docsum_gui.core.errors import DocsumError, TooLarge, WorkerFailed
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.logs import describe
from docsum_gui.jobs.pool import Lane, Outcome, Pool

T = TypeVar("T")
Progress = Callable[[int, int], None]  # pages done, and pages in all


def start(
    pool: Pool,
    request: Request,
    then: Callable[[Analysis], T] | None = None,
    *,
    priority: float = 0,
    progress: Progress | None = None,
) -> "Job[T]":
    """Begin an analysis. The job's result is the `Analysis`, or what `then` makes of it on the last worker."""
    return Job(Lane(pool, priority), request, then, progress)


class Job(Outcome[T]):
    """An analysis under way: a future whose errors are all `DocsumError`s.

    Progress and callbacks come on a thread of the pool.
    """

    def __init__(
        self, lane: Lane, request: Request, then: Callable[[Analysis], T] | None, progress: Progress | None
    ) -> None:
        super().__init__()
        self.lane = lane  # its priority may be changed
        self.share_done = 0.0
        paths = tuple(path.absolute() for path in request.source.paths)  # a worker may have another working folder
        self._request = dataclasses.replace(request, source=dataclasses.replace(request.source, paths=paths))
        self._listener = progress
        self._lock = threading.RLock()
        self._tasks: list[Future[Any]] = []
        self._finished = 0
        self._stages = pipeline.steps(self._request, then, self._progress)
        self.add_done_callback(lambda job: cast(Job[T], job)._drop_tasks())
        with self._lock:
            self._advance(self._stages.send, None)

    def _progress(self, done: int, total: int) -> None:
        self.share_done = done / total
        if self._listener:
            self._listener(done, total)

    def _advance(self, resume: Callable[[Any], list[pipeline.Task]], value: Any) -> None:
        """Go on to the next stage, with the results of the last or with its error."""
        self._drop_tasks()
        try:
            tasks = [self.lane.submit(call, *arguments, seconds=limit) for call, arguments, limit in resume(value)]
        except StopIteration as end:
            self.settle(True, end.value)
        except Exception as error:
            self.settle(False, _explained(error, self._request.source.name))
        else:
            self._tasks, self._finished = tasks, 0
            for task in tasks:
                task.add_done_callback(lambda task: self._on_task(task, tasks))
            if self.done():
                self._drop_tasks()

    def _on_task(self, task: Future[Any], stage: list[Future[Any]]) -> None:
        with self._lock:
            if stage is not self._tasks or self.done():
                return
            self._finished += 1
            if task.cancelled():  # the pool has closed
                self.cancel()
            elif error := task.exception():
                self._advance(self._stages.throw, error)
            elif self._finished == len(stage):
                self._advance(self._stages.send, [task.result() for task in stage])
            else:
                self._progress(self._finished, len(stage))

    def _drop_tasks(self) -> None:
        with self._lock:
            tasks, self._tasks = self._tasks, []
        for task in tasks:
            task.cancel()
        tasks.clear()  # their callbacks refer to this list, and a book's pages should not wait for the collector


def _explained(error: Exception, name: str) -> DocsumError:
    if isinstance(error, WorkerFailed):
        return WorkerFailed(f"{name} could not be read: {error}")
    if isinstance(error, DocsumError):
        return error
    if isinstance(error, MemoryError):
        return TooLarge(f"{name} needs more memory than is free")
    explained = DocsumError(f"{name} could not be analyzed, through a fault in docsum: {describe(error)}")
    explained.__cause__ = error
    return explained
