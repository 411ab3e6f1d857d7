"""Analyses under way. No file is analyzed twice at once, though the folder and the viewer may both ask."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from docsum_gui.app.background import Background, Priority
from docsum_gui.core.errors import DocsumError
from docsum_gui.core.marking.marks import Marks, language_of, turns_of
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.scheduler import Job, start
from docsum_gui.pages.source import Source


def request_for(source: Source, marks: Marks, text: bool = False) -> Request:
    """How to read a file, given the pages that the reader has turned and the language chosen for Tesseract."""
    turns = tuple(sorted(turns_of(marks).items()))
    return Request(source, text=text, language=language_of(marks) if text else None, turns=turns)


@dataclass(eq=False)
class AnalysisTask:
    request: Request
    then: Callable[[Analysis], Any]  # runs on the worker, and its result goes to `done`
    priority: Priority
    done: Callable[[Any], object]
    failed: Callable[[DocsumError], object]
    progress: Callable[[int, int], object] | None = None  # pages done, and pages in all


class AnalysisQueue:
    """A second task of one request lends the first its priority, shares its progress, and finds the cache warm."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._waiting: dict[Request, list[AnalysisTask]] = {}
        self._jobs: dict[AnalysisTask, Job[Any]] = {}

    def add(self, task: AnalysisTask) -> AnalysisTask:
        self._waiting.setdefault(task.request, []).append(task)
        self._run_first(task.request)
        return task

    def reprioritize(self, task: AnalysisTask, priority: Priority) -> None:
        task.priority = priority
        self._run_first(task.request)

    def cancel(self, task: AnalysisTask | None) -> bool:
        """Stop a task, whose callbacks are then not called. Returns False if it had already ended."""
        if task is None or task not in self._waiting.get(task.request, ()):
            return False
        self._waiting[task.request].remove(task)
        if job := self._jobs.pop(task, None):
            job.cancel()
        self._run_first(task.request)
        return True

    def _run_first(self, request: Request) -> None:
        if not (tasks := self._waiting.get(request)):
            self._waiting.pop(request, None)
            return
        first, priority, background = tasks[0], min(task.priority for task in tasks), self._background

        def progress(done: int, total: int) -> None:
            if any(task.progress for task in tuple(tasks)):
                background.post(lambda: self._tell_progress(first, done, total))

        if first not in self._jobs:
            self._jobs[first] = job = start(background.pool, request, first.then, priority=priority, progress=progress)
            background.watch(
                job,
                lambda result: self.cancel(first) and first.done(result),
                lambda error: self.cancel(first) and first.failed(error),
            )
        self._jobs[first].lane.priority = priority

    def _tell_progress(self, running: AnalysisTask, done: int, total: int) -> None:
        for task in tuple(self._waiting[running.request]) if running in self._jobs else ():
            if task.progress:
                task.progress(done, total)
