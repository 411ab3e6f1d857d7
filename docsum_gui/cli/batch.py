"""Many documents through the workers, with their results in the order given."""

from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from dataclasses import replace
from typing import TypeVar

from docsum_gui.cli.terminal import Terminal
from docsum_gui.core.errors import DocsumError, by_given_name
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Analysis, Request, check_model
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import Job, start
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import Listed

T = TypeVar("T")

AHEAD = 4  # documents under way for each worker, so that none idles while another finishes a long one
EAGER_WORKERS = 4  # loaded while the first file is opened; more start when there are pages for them
TICK_SECONDS = 0.2  # between drawings of the bar


def run_batch(
    pool: Pool,
    terminal: Terminal,
    options: Namespace,
    documents: Sequence[Listed],
    text: bool,
    thens: Sequence[Callable[[Analysis], T]],
) -> Iterator[tuple[Listed, T | DocsumError]]:
    """What each document's `then` made of it on a worker, or its error, which has been reported."""
    if options.model:
        pool.submit(check_model, options.model).result()
    language = options.language if options.ocr else None
    request = Request(
        Source(()), options.route, options.cache, text, language, text_if_layered=options.command == "analyze"
    )
    waiting = deque(zip(documents, thens, strict=True))
    running: deque[tuple[Listed, Job[T]]] = deque()
    for finished in range(len(documents)):
        while waiting and len(running) < AHEAD * pool.jobs:
            listed, then = waiting.popleft()
            running.append((listed, start(pool, replace(request, source=listed.source), then)))
        for _ in range(0 if finished else min(pool.jobs, EAGER_WORKERS) - len(documents)):
            pool.submit(pipeline.warm_up, options.route)
        listed, job = running[0]
        while not wait([job], TICK_SECONDS).done:
            terminal.show(finished + sum(other.share_done for _, other in running))
        running.popleft()
        try:
            outcome: T | DocsumError = job.result()
        except DocsumError as error:
            outcome = by_given_name(error, listed.source.name, listed.given)
            terminal.say(f"docsum: {outcome}")
        terminal.show(finished + 1 + sum(other.share_done for _, other in running))
        yield listed, outcome
