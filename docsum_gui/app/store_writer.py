"""Saves changes to the user store, on a thread that does nothing else."""

import logging
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from docsum_gui.core.errors import StoreError
from docsum_gui.jobs.logs import describe

RETRY_SECONDS = 5.0  # between attempts at changes that failed

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Write:
    key: Hashable
    save: Callable[[], object]
    number: int
    minor: bool
    failed: bool = False


class StoreWriter:
    """Saves each change by itself, so none can block another. One that fails is reported, kept and tried again."""

    def __init__(self, report: Callable[[str], object]) -> None:
        self._report = report
        self._changed = threading.Condition()
        self._unsaved: dict[Hashable, _Write] = {}
        self._count = 0
        self._last_problem = ""
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="docsum store", daemon=True)
        self._thread.start()

    def write(self, key: Hashable, save: Callable[[], object], minor: bool = False) -> int:
        """Queue a change in place of any unsaved one with that key, and return its number.

        The failure of a `minor` one, such as the place on the page, is not reported if it has just been.
        """
        with self._changed:
            self._count += 1
            self._unsaved.pop(key, None)
            self._unsaved[key] = _Write(key, save, self._count, minor)
            self._changed.notify()
            return self._count

    @property
    def saved_through(self) -> int:
        """The number up to which every change is in the store."""
        with self._changed:
            return min((write.number - 1 for write in self._unsaved.values()), default=self._count)

    @property
    def has_lost_work(self) -> bool:
        """Whether a mark or a verdict has failed to be saved, and would be lost on closing."""
        with self._changed:
            return any(write.failed and not write.minor for write in self._unsaved.values())

    def close(self) -> None:
        """Wait for a last attempt at all that is unsaved."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        closed = False
        while not closed:
            with self._changed:
                self._changed.wait_for(self._is_due, RETRY_SECONDS if self._unsaved else None)
                closed, writes = self._closed, sorted(self._unsaved.values(), key=lambda write: write.failed)
            for write in writes:
                is_retry = write.failed
                if isinstance(self._attempt(write), StoreError) and is_retry:
                    break  # the store is still unusable, and each further attempt may wait for its lock

    def _is_due(self) -> bool:
        return self._closed or not all(write.failed for write in self._unsaved.values())

    def _attempt(self, write: _Write) -> Exception | None:
        failure = None
        try:
            write.save()
        except Exception as error:
            failure = error
        is_news, write.failed = not write.failed, failure is not None
        with self._changed:
            if self._unsaved.get(write.key) is write:
                del self._unsaved[write.key]
                if failure:
                    self._unsaved[write.key] = write  # now the last to be tried again
        if not failure:
            self._last_problem = ""
        elif is_news:
            self._tell(failure, write.minor)
        return failure

    def _tell(self, error: Exception, minor: bool) -> None:
        log.error("A change was not saved", exc_info=error)
        fault = f"A change was not saved, through a fault in docsum: {describe(error)}"
        problem = str(error) if isinstance(error, StoreError) else fault
        if not (minor and problem == self._last_problem):
            self._report(problem)
        self._last_problem = problem
