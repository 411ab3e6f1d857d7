"""Analyses under way. No file is analyzed twice at once, though the list, the viewer and an export may all ask."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docsum_gui.app.background import Background, Priority
from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.scheduler import Job, start
from docsum_gui.jobs.steps import Survey
from docsum_gui.model.errors import DocsumError
from docsum_gui.pages.source import Source


@dataclass(eq=False)
class Ticket:
    source: Source
    then: Callable[[Analysis], Any]  # runs on the worker, and its result goes to `done`
    priority: Priority
    done: Callable[[Any], object]
    failed: Callable[[DocsumError], object]
    progress: Callable[[Survey, int], object] = lambda survey, pages_done: None


class Analyses:
    """A second ticket for a file lends the first its priority, shares its progress, and then finds the cache warm."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._queues: dict[tuple[Path, ...], list[Ticket]] = {}
        self._jobs: dict[Ticket, Job[Any]] = {}

    def add(self, ticket: Ticket) -> Ticket:
        self._queues.setdefault(ticket.source.paths, []).append(ticket)
        self._advance(ticket.source.paths)
        return ticket

    def reprioritize(self, ticket: Ticket, priority: Priority) -> None:
        ticket.priority = priority
        self._advance(ticket.source.paths)

    def drop(self, ticket: Ticket | None) -> bool:
        """Its callbacks will not be called. False if it had already ended."""
        if ticket is None or ticket not in self._queues.get(ticket.source.paths, ()):
            return False
        self._queues[ticket.source.paths].remove(ticket)
        if job := self._jobs.pop(ticket, None):
            job.cancel()
        self._advance(ticket.source.paths)
        return True

    def _advance(self, paths: tuple[Path, ...]) -> None:
        if not (queue := self._queues.get(paths)):
            self._queues.pop(paths, None)
            return
        first, priority = queue[0], min(ticket.priority for ticket in queue)
        if first not in self._jobs:
            self._jobs[first] = self._start(first, priority)
        self._jobs[first].lane.priority = priority

    def _start(self, ticket: Ticket, priority: Priority) -> Job[Any]:
        def progress(pages_done: int, _: int) -> None:
            self._background.post(lambda: self._tell(ticket, pages_done))

        job = start(self._background.pool, Request(ticket.source), ticket.then, priority=priority, progress=progress)
        self._background.watch(
            job,
            lambda result: self.drop(ticket) and ticket.done(result),
            lambda error: self.drop(ticket) and ticket.failed(error),
        )
        return job

    def _tell(self, running: Ticket, pages_done: int) -> None:
        if (job := self._jobs.get(running)) and job.survey:
            for ticket in tuple(self._queues[running.source.paths]):
                ticket.progress(job.survey, pages_done)
