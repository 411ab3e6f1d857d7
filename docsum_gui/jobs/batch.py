"""Runs a job for each of many documents, a few at a time, and gives their outcomes in the order given."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from threading import Event
from typing import Any, TypeVar

from docsum_gui.core.errors import Cancelled, LockedFile

T = TypeVar("T")
Item = TypeVar("Item")
Document = TypeVar("Document", bound=Any)  # a dataclass with a `source` and the `given` name of its file

AHEAD = 4  # documents under way for each worker, so that none idles while another finishes a long one
TICK_SECONDS = 0.2  # between reports of progress
PASSWORD_TRIES = 3


class Batch:
    """`progress` is told how many documents are done. Once `cancelled` is set, waiting raises `Cancelled`."""

    def __init__(self, jobs: int, progress: Callable[[float], object], cancelled: Event | None = None) -> None:
        self._ahead, self._progress, self._cancelled = AHEAD * jobs, progress, cancelled or Event()
        self._running: deque[Future[Any]] = deque()
        self._finished = 0

    def outcomes(
        self, items: Sequence[Item], start: Callable[[Item], Future[T]]
    ) -> Iterator[tuple[Item, T | Exception]]:
        """Each item, with what its job gave or raised."""
        waiting = deque(items)
        for item in items:
            while waiting and len(self._running) < self._ahead:
                self._running.append(start(waiting.popleft()))
            outcome = self.outcome(self._running.popleft())
            self._finished += 1
            self._progress(self._finished)
            yield item, outcome

    def unlocked(
        self, items: Sequence[Document], start: Callable[[Document], Future[T]], ask_password: Callable[[str], str]
    ) -> Iterator[tuple[Document, T | Exception]]:
        """The same, but a locked file is tried with the passwords of earlier ones, and then with those asked for.

        `ask_password` gets the file's name, and may give "". The item comes back with the password that opened it.
        """
        known: list[str] = []
        for item, outcome in self.outcomes(items, start):
            asked = islice(iter(partial(ask_password, item.given), ""), PASSWORD_TRIES)
            for password in chain(known, asked) if isinstance(outcome, LockedFile) else ():
                item = replace(item, source=replace(item.source, password=password))
                if not isinstance(outcome := self.outcome(start(item)), LockedFile):
                    known += [password] * (password not in known)
                    break
            yield item, outcome

    def outcome(self, job: Future[T]) -> T | Exception:
        """Wait for one job. Only `Cancelled` is raised."""
        self._running.appendleft(job)
        while not self.cancelled and not wait([job], TICK_SECONDS).done:
            self._progress(self._finished + sum(getattr(one, "share_done", 0) for one in self._running))
        if self.cancelled or job.cancelled() or isinstance(error := job.exception(), Cancelled):
            self.cancel()
            raise Cancelled("The work was cancelled")
        self._running.popleft()
        return error if isinstance(error, Exception) else job.result()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        """From any thread."""
        self._cancelled.set()
        for job in tuple(self._running):
            job.cancel()
