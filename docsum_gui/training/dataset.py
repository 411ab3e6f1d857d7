"""Reads a folder's pairs on the workers. A pair that fails becomes a problem, and the rest go on."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from threading import Event

from docsum_gui.core.errors import Cancelled, DocsumError
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.formats.names import TEXT_SUFFIXES
from docsum_gui.pages.source import Source
from docsum_gui.training.examples import Example, make_examples
from docsum_gui.training.pairs import Pair, PairListing, Problem

PRIORITY = 1000  # whatever a reader is waiting for goes first
PAIRS_A_WORKER = 3  # under way at once
CANCEL_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Dataset:
    examples: tuple[Example, ...]
    problems: tuple[Problem, ...] = ()  # the listing's included

    @property
    def documents(self) -> int:
        """Each part of a file that is learned from counts as one."""
        return len(self.examples)

    @property
    def fingerprints(self) -> frozenset[str]:
        return frozenset(example.fingerprint for example in self.examples)


def read_dataset(
    listing: PairListing, pool: Pool, progress: Callable[[int, int], None] | None = None, cancel: Event | None = None
) -> Dataset:
    """Blocks until all are read. `progress` is told the pairs done and the pairs in all; `cancel` raises Cancelled."""
    waiting = iter(listing.pairs)
    running: dict[Future[list[Example]], Pair] = {}
    outcomes: dict[Pair, list[Example] | Problem] = {}
    try:
        while len(outcomes) < len(listing.pairs):
            for pair in islice(waiting, PAIRS_A_WORKER * pool.jobs - len(running)):
                running[_start(pool, pair)] = pair
            done, _ = wait(running, CANCEL_POLL_SECONDS, FIRST_COMPLETED)
            if (cancel and cancel.is_set()) or any(future.cancelled() for future in done):
                raise Cancelled("The training was cancelled")
            for future in done:
                pair = running.pop(future)
                outcomes[pair] = _outcome(future, pair)
            if progress and done:
                progress(len(outcomes), len(listing.pairs))
    finally:
        for future in running:
            future.cancel()
    ordered = [outcomes[pair] for pair in listing.pairs]
    examples = tuple(example for outcome in ordered if isinstance(outcome, list) for example in outcome)
    return Dataset(examples, listing.problems + tuple(outcome for outcome in ordered if isinstance(outcome, Problem)))


def _start(pool: Pool, pair: Pair) -> Future[list[Example]]:
    is_text = pair.document.suffix.lower() in TEXT_SUFFIXES  # as quick to read again as to recall
    request = Request(Source((pair.document,)), cache=not is_text, text=not pair.is_marked)
    return start(pool, request, partial(make_examples, pair), priority=PRIORITY)


def _outcome(future: Future[list[Example]], pair: Pair) -> list[Example] | Problem:
    try:
        return future.result()
    except DocsumError as error:
        return Problem(pair.document, str(error))
