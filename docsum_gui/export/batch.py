"""Many documents through the workers, with their outcomes in the order given."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from docsum_gui.core.errors import Cancelled, LockedFile

if TYPE_CHECKING:
    from docsum_gui.export.request import ExportItem
    from docsum_gui.pages.walk import Listed

T = TypeVar("T")
Item = TypeVar("Item", "ExportItem", "Listed")

AHEAD = 4  # documents under way for each worker, so that none idles while another finishes a long one
TICK_SECONDS = 0.2  # between reports of progress
PASSWORD_TRIES = 3


class Batch:
    """`progress` is told how many documents are done. `ask_password` gets a locked one's name, and may give ""."""

    def __init__(
        self,
        jobs: int,
        progress: Callable[[float], object] = lambda done: None,
        ask_password: Callable[[str], str] = lambda name: "",
    ) -> None:
        self._ahead, self._progress, self._ask_password = AHEAD * jobs, progress, ask_password
        self._running: deque[Future[Any]] = deque()
        self._passwords: list[str] = []  # that have opened a file; one may well open the next
        self._finished, self._cancelled = 0, False

    def outcomes(
        self, items: Sequence[Item], start: Callable[[Item], Future[T]]
    ) -> Iterator[tuple[Item, T | Exception]]:
        """Each item, with the password that opened it, and what its job gave or raised."""
        waiting = deque(items)
        for item in items:
            while waiting and len(self._running) < self._ahead:
                self._running.append(start(waiting.popleft()))
            outcome: T | Exception = self.outcome(self._running.popleft())
            for password in self._passwords_for(item.given) if isinstance(outcome, LockedFile) else ():
                item = replace(item, source=replace(item.source, password=password))
                if not isinstance(outcome := self.outcome(start(item)), LockedFile):
                    self._passwords += [password] * (password not in self._passwords)
                    break
            self._finished += 1
            self._progress(self._finished)
            yield item, outcome

    def outcome(self, job: Future[T]) -> T | Exception:
        """Wait for one job. Only `Cancelled` is raised."""
        self._running.appendleft(job)
        while not self._cancelled and not wait([job], TICK_SECONDS).done:
            self._progress(self._finished + sum(getattr(one, "share_done", 0) for one in self._running))
        if self._cancelled or job.cancelled() or isinstance(error := job.exception(), Cancelled):
            raise Cancelled("The export was cancelled")
        self._running.popleft()
        return error if isinstance(error, Exception) else job.result()

    def check(self) -> None:
        if self._cancelled:
            raise Cancelled("The export was cancelled")

    def cancel(self) -> None:
        """From any thread."""
        self._cancelled = True
        for job in tuple(self._running):
            job.cancel()

    def _passwords_for(self, name: str) -> Iterator[str]:
        yield from tuple(self._passwords)
        for _ in range(PASSWORD_TRIES):
            if not (password := self._ask_password(name)):
                return
            yield password
