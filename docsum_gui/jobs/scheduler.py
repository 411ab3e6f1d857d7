"""Runs one document's steps on the workers, in order. Only small messages and pickled bytes pass through here."""

import dataclasses
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from docsum_gui.core.errors import DocsumError, TooLarge, WorkerFailed
from docsum_gui.jobs import final_steps, page_steps
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.logs import describe
from docsum_gui.jobs.pool import Lane, Outcome, Pool
from docsum_gui.jobs.survey import PageTask, Survey, survey_document
from docsum_gui.store.cache import Cache

T = TypeVar("T")
Progress = Callable[[int, int], None]  # pages done, and pages in all
Stages = Generator[list[Future[Any]], list[Any], T]  # yields tasks, and is sent their results when all are done

SURVEY_SECONDS = 60  # to read the headers and hash the largest file
PAGE_SECONDS = 60  # a step on one page that takes longer hangs; a broadsheet needs about five
SECONDS_A_MEGABYTE = 3  # more, for heavy pages: JPEG 2000 decodes slowly
TESSERACT_SECONDS = 300  # more, if it reads the page: a broadsheet takes it a minute or two
SECONDS_A_PAGE = 2  # more, for the steps on a whole document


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
        self.survey: Survey | None = None  # known from the first report of progress
        self.share_done = 0.0
        paths = tuple(path.absolute() for path in request.source.paths)  # a worker may have another working folder
        self._request = dataclasses.replace(request, source=dataclasses.replace(request.source, paths=paths))
        self._listener = progress
        self._lock = threading.RLock()
        self._tasks: list[Future[Any]] = []
        self._finished = 0
        self._stages = self._analyze(then)
        self.add_done_callback(lambda job: cast(Job[T], job)._drop_tasks())
        with self._lock:
            self._advance(self._stages.send, None)

    def _analyze(self, then: Callable[[Analysis], T] | None) -> Stages[T]:
        cache = Cache() if self._request.cache else None  # where this process says it is
        [survey] = yield [self.lane.submit(survey_document, self._request, cache, seconds=SURVEY_SECONDS)]
        self.survey = survey
        self._progress(0, survey.pages)
        if survey.stored:
            try:
                return (yield from self._finish(final_steps.load_cached, survey, then))
            except page_steps.Fallback:
                pass
        if survey.plain:
            return (yield from self._finish(final_steps.read_markup, survey, then))
        if survey.layered:
            try:
                texts = yield self._each_page(page_steps.read_text, survey)
                return (yield from self._finish(final_steps.merge_texts, survey, then, texts))
            except page_steps.Fallback as fallback:
                texts = []
                if fault := str(fallback):  # not cached, so that the layer is tried again
                    survey = dataclasses.replace(survey, cache=None, warnings=(*survey.warnings, fault))
        images = yield self._each_page(page_steps.read_image, survey)
        return (yield from self._finish(final_steps.merge_images, survey, then, images))

    def _each_page(self, step: Callable[[PageTask], Any], survey: Survey) -> list[Future[Any]]:
        megabytes = sum(size for _, size, _ in survey.version) / 1e6
        seconds = PAGE_SECONDS + SECONDS_A_MEGABYTE * megabytes / survey.pages
        seconds += TESSERACT_SECONDS * (survey.request.language is not None)
        return [self.lane.submit(step, task, seconds=seconds) for task in survey.page_tasks()]

    def _finish(self, step: Callable[..., Any], survey: Survey, then: Any, *found: Any) -> Stages[T]:
        seconds = PAGE_SECONDS + SECONDS_A_PAGE * survey.pages
        [result] = yield [self.lane.submit(final_steps.finish, step, survey, then, *found, seconds=seconds)]
        self._progress(survey.pages, survey.pages)
        return result

    def _progress(self, done: int, total: int) -> None:
        self.share_done = done / total
        if self._listener:
            self._listener(done, total)

    def _advance(self, resume: Callable[[Any], list[Future[Any]]], value: Any) -> None:
        """Go on to the next stage, with the results of the last or with its error."""
        self._drop_tasks()
        try:
            tasks = resume(value)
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
