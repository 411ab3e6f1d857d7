"""Runs slow work on worker processes or threads, and hands its result to the window's thread."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import IntEnum, auto
from functools import partial
from typing import Any, TypeVar

from docsum_gui.app.events import Signal
from docsum_gui.core.errors import DocsumError
from docsum_gui.jobs.logs import describe
from docsum_gui.jobs.pool import Pool

T = TypeVar("T")
Post = Callable[[Callable[[], object]], object]  # from any thread, has a function called later on the window's
Done = Callable[[T], object] | None
Failed = Callable[[DocsumError], object] | None  # by default the error goes to `problems`

THREADS = 4  # so that hashing a huge file or searching a book holds up nothing else

log = logging.getLogger(__name__)


class Priority(IntEnum):
    """The order in which waiting tasks get a worker."""

    WATCHED = 0  # the reader is waiting for it
    ASKED = auto()  # an export, or a task of the window's
    AHEAD = auto()  # likely to be wanted next
    TEXT = auto()  # the transcript of an open document
    IDLE = auto()  # the previews of a folder
    INDEX = auto()  # the transcripts of a folder


class Background:
    def __init__(self, post: Post, pool: Pool) -> None:
        self.pool = pool
        self.problems: Signal[str] = Signal()
        self.closed = False
        self._post = post
        self._threads = ThreadPoolExecutor(THREADS, "docsum background")

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        done: Done[T] = None,
        failed: Failed = None,
        priority: Priority = Priority.ASKED,
    ) -> Future[T]:
        """Call a module-level function on a worker process."""
        return self.watch(self.pool.submit(function, *arguments, priority=priority), done, failed)

    def on_thread(
        self, function: Callable[..., T], *arguments: Any, done: Done[T] = None, failed: Failed = None
    ) -> Future[T]:
        """Call a function on a thread: for work that is short or waits for files, and must not wait for a worker."""
        return self.watch(self._threads.submit(function, *arguments), done, failed)

    def watch(self, future: Future[T], done: Done[T], failed: Failed = None) -> Future[T]:
        """Have `done` or `failed` called on the window's thread when the future ends, unless it was cancelled."""

        def deliver(future: Future[T]) -> None:
            if future.cancelled():
                return
            if error := future.exception():
                (failed or self.report)(explained(error))
            elif done:
                done(future.result())

        future.add_done_callback(lambda ended: self.post(partial(deliver, ended)))  # no cycle keeps the result
        return future

    def post(self, function: Callable[[], object]) -> None:
        """Have a function called on the window's thread, unless the application closes first."""
        if not self.closed:
            self._post(lambda: None if self.closed else function())

    def report(self, problem: DocsumError | str) -> None:
        """Tell the reader of a problem, from any thread."""
        self.post(lambda: self.problems.emit(str(problem)))

    def close(self) -> None:
        self.closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)


def explained(error: BaseException) -> DocsumError:
    """Any error as one for the reader. One that nobody foresaw is logged."""
    if isinstance(error, DocsumError):
        return error
    log.error("A task failed", exc_info=error)
    return DocsumError(f"A fault in docsum: {describe(error)}")
