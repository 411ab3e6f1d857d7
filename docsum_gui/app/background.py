"""Runs slow work on worker processes or threads, and tells the window's thread what has come of it."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from enum import Enum, IntEnum, auto
from functools import partial
from threading import Thread
from typing import Any, Generic, ParamSpec, TypeVar

from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import Marks, language_of, turns_of
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.logs import describe
from docsum_gui.jobs.pool import TASK_SECONDS, Outcome, Pool
from docsum_gui.jobs.scheduler import Job, Progress, start
from docsum_gui.pages.source import Source

T = TypeVar("T")
P = ParamSpec("P")
Post = Callable[[Callable[[], object]], object]  # from any thread, has a function called later on the window's
Done = Callable[[T], object] | None
Failed = Callable[[DocsumError], object] | None  # by default the error goes to `problems`

THREADS = 4  # so that hashing a huge file or searching a book holds up nothing else

log = logging.getLogger(__name__)


class State(Enum):
    """How far the analysis of a file has come."""

    WAITING = auto()
    ANALYZING = auto()
    READY = auto()
    FAILED = auto()
    CANCELLED = auto()


class Signal(Generic[P]):
    """A list of functions to call, like Qt's signals but without Qt."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners = [other for other in self._listeners if other != listener]

    def clear(self) -> None:
        self._listeners = []

    def emit(self, *arguments: P.args, **keywords: P.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*arguments, **keywords)


class Priority(IntEnum):
    """The order in which waiting tasks get a worker."""

    WATCHED = 0  # the reader is waiting for it
    ASKED = auto()  # an export, or a task of the window's
    AHEAD = auto()  # likely to be wanted next
    TEXT = auto()  # the transcript of an open document
    IDLE = auto()  # the previews of a folder
    INDEX = auto()  # the transcripts of a folder


class Tasks:
    """The background work of one owner, which can be cancelled as a whole. Use it from the window's thread.

    A task's `done` or `failed` is called on that thread, and never after `cancel`, so no owner meets a stale result.
    """

    def __init__(self, background: "Background") -> None:
        self._background = background
        self._running: dict[Future[Any], Hashable] = {}  # each with its key
        self._round = 0  # counts the calls of `cancel`

    @property
    def keys(self) -> list[Hashable]:
        """Those of the tasks under way."""
        return list(self._running.values())

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        done: Done[T] = None,
        failed: Failed = None,
        priority: Priority = Priority.ASKED,
        seconds: float = TASK_SECONDS,
    ) -> None:
        """Call a module-level function on a worker process."""
        self.watch(self._background.pool.submit(function, *arguments, priority=priority, seconds=seconds), done, failed)

    def on_thread(
        self, function: Callable[..., T], *arguments: Any, done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Call a function on a thread: for work that is short or waits for files, and must not wait for a worker."""
        self.watch(self._background.threads.submit(function, *arguments), done, failed)

    def on_own_thread(
        self, function: Callable[[], T], stop: Callable[[], object], done: Done[T] = None, failed: Failed = None
    ) -> None:
        """Call a function that may block for long. `stop` is called once it ends or is cancelled."""

        def run() -> None:
            try:
                outcome.settle(True, function())
            except CancelledError:  # the pool has closed
                outcome.cancel()
            except Exception as error:
                outcome.settle(False, error)

        outcome: Outcome[T] = Outcome()
        outcome.add_done_callback(lambda _: stop())
        self.watch(outcome, done, failed)
        Thread(target=run, name="docsum task", daemon=True).start()

    def analyze(
        self,
        request: Request,
        then: Callable[[Analysis], T],
        priority: Priority,
        done: Done[T],
        failed: Failed,
        progress: Progress | None = None,
        key: Hashable = None,
    ) -> None:
        """Analyze a file. `then` runs on the last worker, and its result goes to `done`."""
        analysis = _QueuedAnalysis(request, then, priority, progress and self.relayed(progress))
        self.watch(analysis, done, failed, key)
        self._background.analyses.add(analysis)

    def watch(self, future: Future[T], done: Done[T], failed: Failed = None, key: Hashable = None) -> None:
        """Take on a future that was started elsewhere."""

        def deliver(future: Future[T]) -> None:
            if future not in self._running:
                return
            del self._running[future]
            if future.cancelled():
                return
            if error := future.exception():
                (failed or self._background.report)(_explained(error))
            elif done:
                done(future.result())

        self._running[future] = key
        future.add_done_callback(lambda ended: self._background.post(partial(deliver, ended)))

    def relayed(self, callback: Callable[..., object]) -> Callable[..., None]:
        """A function that any thread may call, to have `callback` called on the window's until all is cancelled."""
        began = self._round
        return lambda *arguments: self._background.post(lambda: began == self._round and callback(*arguments))

    def prioritize(self, priority: Priority, key: Hashable = None) -> None:
        """Change the priority of the analysis with that key, or of all."""
        for future, own in self._running.items():
            if key in (None, own) and isinstance(future, _QueuedAnalysis) and not future.done():
                future.priority = priority
                self._background.analyses.run_first(future.request)

    def cancel(self, key: Hashable = None) -> None:
        """Cancel the task with that key, or all."""
        self._round += key is None
        for future in [future for future, own in self._running.items() if key in (None, own)]:
            del self._running[future]
            future.cancel()


class Background(Tasks):
    """A window's workers and threads. Tasks that are started here directly last until the window closes."""

    def __init__(self, post: Post, pool: Pool) -> None:
        super().__init__(self)
        self.pool, self.threads = pool, ThreadPoolExecutor(THREADS, "docsum background")
        self.analyses = _AnalysisQueue(self)
        self.problems: Signal[str] = Signal()
        self.closed = False
        self._post = post

    def post(self, function: Callable[[], object]) -> None:
        """Have a function called on the window's thread, unless the window closes first."""
        if not self.closed:
            self._post(lambda: None if self.closed else function())

    def report(self, problem: DocsumError | str) -> None:
        """Tell the reader of a problem, from any thread."""
        self.post(lambda: self.problems.emit(str(problem)))

    def close(self) -> None:
        self.closed = True
        self.threads.shutdown(wait=False, cancel_futures=True)


class _QueuedAnalysis(Outcome[Any]):
    def __init__(
        self, request: Request, then: Callable[[Analysis], Any], priority: Priority, progress: Progress | None
    ) -> None:
        super().__init__()
        self.request, self.then, self.priority, self.progress = request, then, priority, progress
        self.job: Job[Any] | None = None


class _AnalysisQueue:
    """Sees that no file is analyzed twice at once, though the folder and the viewer may both ask.

    A second analysis of one request lends the first its priority, shares its progress, and then finds the cache warm.
    """

    def __init__(self, background: Background) -> None:
        self._background = background
        self._waiting: dict[Request, list[_QueuedAnalysis]] = {}

    def add(self, analysis: _QueuedAnalysis) -> None:
        self._waiting.setdefault(analysis.request, []).append(analysis)
        analysis.add_done_callback(self._remove)
        self.run_first(analysis.request)

    def run_first(self, request: Request) -> None:
        """Have the first analysis of a request run, at the highest priority of them all."""

        def progress(done: int, total: int) -> None:
            for analysis in tuple(waiting):
                if analysis.progress:
                    analysis.progress(done, total)

        waiting = self._waiting[request]
        first, priority = waiting[0], min(analysis.priority for analysis in waiting)
        if not first.job:
            first.job = start(self._background.pool, request, first.then, priority=priority, progress=progress)
            self._background.watch(first.job, partial(first.settle, True), partial(first.settle, False))
        first.job.lane.priority = priority

    def _remove(self, analysis: Any) -> None:
        if job := analysis.job:
            job.cancel()
        analysis.job = None  # its callbacks refer back here, and a book's result should not wait for the collector
        self._waiting[analysis.request].remove(analysis)
        if self._waiting[analysis.request]:
            self.run_first(analysis.request)
        else:
            del self._waiting[analysis.request]


def request_for(source: Source, marks: Marks, text: bool = False) -> Request:
    """How to read a file, given the pages that the reader has turned and the language chosen for Tesseract."""
    turns = tuple(sorted(turns_of(marks).items()))
    return Request(source, text=text, language=language_of(marks) if text else None, turns=turns)


def _explained(error: BaseException) -> DocsumError:
    """Any error as one for the reader. One that nobody foresaw is logged."""
    if isinstance(error, DocsumError):
        return error
    log.error("A task failed", exc_info=error)
    return DocsumError(f"A fault in docsum: {describe(error)}")
