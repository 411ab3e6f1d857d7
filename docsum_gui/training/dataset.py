"""Reads a folder's pairs on the workers. A pair that fails becomes a problem, and the rest go on."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from threading import Event
from typing import Any

from docsum_gui.jobs.analysis import Analysis, Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.model.errors import Cancelled, DocsumError
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import TEXT_SUFFIXES
from docsum_gui.training.examples import Example, example_by_ocr, make_example
from docsum_gui.training.pairs import Pair, PairListing, Problem

PRIORITY = 1000  # whatever a reader is waiting for goes first
PAIRS_A_WORKER = 3  # under way at once
OCR_SECONDS_A_PAGE = 60  # Tesseract needs about three
CANCEL_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Dataset:
    examples: tuple[Example, ...]
    problems: tuple[Problem, ...] = ()  # the survey's included


def read_dataset(
    survey: PairListing, pool: Pool, progress: Callable[[int, int], None] | None = None, cancel: Event | None = None
) -> Dataset:
    """Blocks until all are read. `progress` is told the pairs done and the pairs in all; `cancel` raises Cancelled."""
    waiting = iter(survey.pairs)
    running: dict[Future[Any], Pair] = {}
    outcomes: dict[Pair, Example | Problem] = {}
    try:
        while len(outcomes) < len(survey.pairs):
            for pair in islice(waiting, PAIRS_A_WORKER * pool.jobs - len(running)):
                running[_start(pool, pair)] = pair
            done, _ = wait(running, CANCEL_POLL_SECONDS, FIRST_COMPLETED)
            if (cancel and cancel.is_set()) or any(future.cancelled() for future in done):
                raise Cancelled("The training was cancelled")
            for future in done:
                pair = running.pop(future)
                outcome = _outcome(future, pair)
                if isinstance(outcome, Analysis):
                    seconds = OCR_SECONDS_A_PAGE * len(outcome.layout.pages)
                    running[pool.submit(example_by_ocr, pair, outcome, priority=PRIORITY, seconds=seconds)] = pair
                else:
                    outcomes[pair] = outcome
            if progress and done:
                progress(len(outcomes), len(survey.pairs))
    finally:
        for future in running:
            future.cancel()
    ordered = [outcomes[pair] for pair in survey.pairs]
    examples = tuple(outcome for outcome in ordered if isinstance(outcome, Example))
    return Dataset(examples, survey.problems + tuple(outcome for outcome in ordered if isinstance(outcome, Problem)))


def _start(pool: Pool, pair: Pair) -> Future[Any]:
    is_text = pair.document.suffix.lower() in TEXT_SUFFIXES  # as quick to read again as to recall
    return start(
        pool, Request(Source((pair.document,)), cache=not is_text), partial(make_example, pair), priority=PRIORITY
    )


def _outcome(future: Future[Any], pair: Pair) -> Example | Analysis | Problem:
    try:
        return future.result()
    except DocsumError as error:
        return Problem(pair.document, str(error))
