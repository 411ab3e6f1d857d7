"""docsum from Python. `docsum_gui` exports these names, and docs/library.md shows them at work."""

import atexit
import os
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar, get_args

from docsum_gui.export.kinds import SHEET
from docsum_gui.jobs.analysis import Analysis, Request, RouteChoice
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.model.document import Document
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import PAPERS, Options
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.models import DEFAULT_KIND, Model, load_model
from docsum_gui.summary.ranking import Ranking, rank

T = TypeVar("T")
PathLike = str | os.PathLike[str]

_pools: dict[int | None, Pool] = {}  # by the number of jobs
if hasattr(os, "register_at_fork"):  # a forked child has none of the threads that drive them
    os.register_at_fork(after_in_child=_pools.clear)


@dataclass(frozen=True)
class KeySentence:
    """One sentence of a summary."""

    rank: int
    """1 for the best."""
    page: int
    """Where it begins, counting from 0."""
    boxes: tuple[tuple[int, float, float, float, float], ...]
    """`(page, x0, y0, x1, y1)` for each of its lines, in points from the top left of the page as a viewer shows it."""
    text: str | None
    """None if the document was read from pixels."""


class Summary:
    """A document's sentences, ranked. `analyze` makes it."""

    def __init__(
        self, source: Source, version: FileVersion, jobs: int | None, document: Document, ranking: Ranking
    ) -> None:
        self._source, self._version, self._jobs = source, version, jobs
        self._document, self._ranking = document, ranking

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader should know: lost pages, a poor scan, no running text."""
        return (*self._document.warnings, *self._ranking.warnings)

    def best(self, n: int = DEFAULT_LENGTH) -> list[KeySentence]:
        """The `n` best sentences, or all if there are fewer, in reading order."""
        ranks = {index: rank for rank, index in enumerate(self._chosen(n), 1)}
        return [self._sentence(index, ranks[index]) for index in sorted(ranks)]

    def write_sheet(self, path: PathLike, n: int = DEFAULT_LENGTH, *, paper: Literal["a4", "letter"] = "a4") -> None:
        """Write the summary sheet with `n` sentences as a PDF. It is cut from the document, which must be unchanged."""
        if paper not in PAPERS:
            raise ValueError(f"paper must be one of {', '.join(PAPERS)}")
        self._source.check_unchanged(self._version)
        extract = Extract.of(self._source, self._document, self._ranking, self._chosen(n))
        _result(_pool(self._jobs).submit(SHEET.write, [extract], Path(path).absolute(), Options(paper)))

    def __repr__(self) -> str:
        return f"<Summary of {self._source.name}: {len(self._document.sentences)} sentences>"

    def _chosen(self, n: int) -> list[int]:
        if n < 0:
            raise ValueError("n cannot be negative")
        return self._ranking.order[:n].tolist()

    def _sentence(self, index: int, rank: int) -> KeySentence:
        words = self._document.sentences[index].words
        lines = ((page, quad.T.round(2).tolist()) for page, quad in self._document.layout.line_quads(words))
        boxes = tuple((page, min(xs), min(ys), max(xs), max(ys)) for page, (xs, ys) in lines)
        return KeySentence(rank, boxes[0][0], boxes, self._document.text_of(words))


def analyze(
    path: PathLike | Sequence[PathLike],
    *,
    route: Literal["auto", "image", "text"] = "auto",
    model: PathLike | None = None,
    password: str | None = None,
    cache: bool = True,
    jobs: int | None = None,
) -> Summary:
    """Find and rank the sentences of a file, or of several files that are its pages in the order given.

    The options are those of the command line. Whatever is wrong with a file or a model raises `DocsumError`.
    The work is done by worker processes, which stay warm for the next call and end with this process.
    """
    paths = tuple(Path(one).absolute() for one in ([path] if isinstance(path, str | os.PathLike) else path))
    if not paths:
        raise ValueError("no file was given")
    if route not in get_args(RouteChoice):
        raise ValueError(f"route must be one of {', '.join(get_args(RouteChoice))}")
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be 1 or more")
    source = Source(paths, password)
    then = partial(_summarize, source.version(), jobs, load_model(os.fspath(model or DEFAULT_KIND)))
    return _result(start(_pool(jobs), Request(source, route, cache), then))


def _summarize(version: FileVersion, jobs: int | None, model: Model, analysis: Analysis) -> Summary:
    return Summary(analysis.source, version, jobs, analysis.document, rank(analysis.document, model))


def _pool(jobs: int | None) -> Pool:
    return _pools.setdefault(jobs, Pool(jobs))


@atexit.register
def _close_pools() -> None:
    while _pools:
        _pools.popitem()[1].close()


def _result(future: Future[T]) -> T:
    try:
        return future.result()
    finally:
        future.cancel()  # on Ctrl-C, or a notebook's stop button
