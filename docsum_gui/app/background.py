"""Everything slow happens here, and its result is handed back to the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import IntEnum
from typing import Any, TypeVar

from docsum_gui.app.events import Signal
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.steps import describe
from docsum_gui.model.errors import DocsumError

T = TypeVar("T")
Post = Callable[[Callable[[], object]], object]  # from any thread, has a function called later on the window's
Done = Callable[[T], object] | None
Failed = Callable[[DocsumError], object] | None  # by default the error goes to `problems`


class Priority(IntEnum):
    WATCHED = 0  # the reader is waiting for it
    ASKED = 1  # an export, or a task of the window's
    AHEAD = 2  # likely to be wanted next
    IDLE = 3


class Background:
    def __init__(self, post: Post, pool: Pool) -> None:
        self.pool = pool
        self.problems: Signal[str] = Signal()
        self._post = post
        self.closed = False
        self._disk = ThreadPoolExecutor(1, "docsum disk")

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        done: Done[T] = None,
        failed: Failed = None,
        priority: Priority = Priority.ASKED,
    ) -> Future[T]:
        """On a worker process."""
        return self.watch(self.pool.submit(function, *arguments, priority=priority), done, failed)

    def on_disk(
        self, function: Callable[..., T], *arguments: Any, done: Done[T] = None, failed: Failed = None
    ) -> Future[T]:
        """On a thread, in order: for work that only waits for files, and should not queue behind analysis."""
        return self.watch(self._disk.submit(function, *arguments), done, failed)

    def watch(self, future: Future[T], done: Done[T], failed: Failed = None) -> Future[T]:
        """Nothing is called for a future that was cancelled."""

        def deliver() -> None:
            if future.cancelled():
                return
            if error := future.exception():
                (failed or self.report)(_explained(error))
            elif done:
                done(future.result())

        future.add_done_callback(lambda _: self.post(deliver))
        return future

    def post(self, function: Callable[[], object]) -> None:
        if not self.closed:
            self._post(lambda: None if self.closed else function())

    def report(self, problem: DocsumError | str) -> None:
        """From any thread."""
        self.post(lambda: self.problems.emit(str(problem)))

    def close(self) -> None:
        self.closed = True
        self._disk.shutdown(wait=False, cancel_futures=True)


def _explained(error: BaseException) -> DocsumError:
    return error if isinstance(error, DocsumError) else DocsumError(f"A fault in docsum: {describe(error)}")
