"""docsum from Python. `docsum_gui` exports these names, and docs/library.md shows them at work."""

import atexit
import os
import warnings
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar, get_args

from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.transcript import Transcript
from docsum_gui.export.kinds import SHEET
from docsum_gui.export.plain_text import page_texts
from docsum_gui.export.request import ExportItem, ExportRequest
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.analysis import Analysis, Request, RouteChoice
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.questions import ask, may_keep
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import FileVersion, Source
from docsum_gui.search.hits import Concordance, PageBox, SearchHit, line_boxes
from docsum_gui.search.query import SearchQuery
from docsum_gui.sheet.options import PAPERS, Options
from docsum_gui.store.records import Record
from docsum_gui.summary import DEFAULT_LENGTH
from docsum_gui.summary.models import DEFAULT_KIND, Model, load_model
from docsum_gui.summary.summarize import summarize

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
    boxes: tuple[PageBox, ...]
    """`(page, x0, y0, x1, y1)` for each of its lines, in points from the top left of the page as a viewer shows it."""
    text: str | None
    """None if the document was read from pixels, unless `analyze` was asked for text."""
    label: str | None = None
    """The printed number of its page, if that is known."""
    part: int = 0
    """The part of the file that it is in, counting from 0."""


class Summary:
    """A document's sentences, ranked. `analyze` makes it."""

    def __init__(self, request: Request, jobs: int | None, found: ExportItem) -> None:
        assert found.summary
        self._request, self._jobs, self._found = request, jobs, found
        self._summary, self._document = found.summary, found.summary.document
        self._transcript = found.transcript  # spelled on first use, if it is not there yet

    @property
    def warnings(self) -> tuple[str, ...]:
        """What a reader should know: lost pages, a poor scan, no running text."""
        return (*self._summary.warnings, *(self._transcript.warnings if self._transcript else ()))

    @property
    def parts(self) -> list[tuple[int, str | None]]:
        """The first page, from 0, and the name of each chapter of a book or document of a bundle."""
        return [(part.page, part.name) for part in self._document.parts]

    def best(self, n: int = DEFAULT_LENGTH, *, part: int | None = None) -> list[KeySentence]:
        """The `n` best sentences of the file or of one part, or all if there are fewer, in reading order."""
        if n < 0:
            raise ValueError("n cannot be negative")
        if part is not None and part not in range(len(self.parts)):
            raise ValueError(f"part must be from 0 to {len(self.parts) - 1}")
        order = replace(self._summary, part=part).order[:n].tolist()
        return [self._sentence(index, rank) for index, rank in sorted(zip(order, range(1, n + 1), strict=False))]

    def page_texts(self) -> list[str]:
        """All the words of each page, in lines as they are printed."""
        return page_texts(self._document, self._spelled())

    def search(self, query: str) -> list[SearchHit]:
        """Where the document has the query's words, if it has them all. Words in double quotes stand together."""
        return self._concordance.hits(SearchQuery.parse(query))

    def write_sheet(self, path: PathLike, n: int = DEFAULT_LENGTH, *, paper: Literal["a4", "letter"] = "a4") -> None:
        """Write the summary sheet with `n` sentences as a PDF. It is cut from the document, which must be unchanged."""
        if paper not in PAPERS:
            raise ValueError(f"paper must be one of {', '.join(PAPERS)}")
        if n < 0:
            raise ValueError("n cannot be negative")
        found = replace(self._found, summary=replace(self._summary, length=n), transcript=self._transcript)
        request = ExportRequest([found], {SHEET: Path(path).absolute()}, Options(paper))
        for report in ExportRunner(_pool(self._jobs), request):
            if report.errors:
                raise report.errors[0]
            for notice in report.notices:
                warnings.warn(notice, stacklevel=2)

    def __repr__(self) -> str:
        return f"<Summary of {self._request.source.name}: {len(self._document.sentences)} sentences>"

    @cached_property
    def _concordance(self) -> Concordance:
        return Concordance(self._document, self._spelled())

    def _spelled(self) -> Transcript:
        if self._transcript is None:
            analysis: Analysis = _result(start(_pool(self._jobs), replace(self._request, text=True)))
            self._request.source.check_unchanged(self._found.version)
            self._transcript = analysis.transcript
        assert self._transcript
        return self._transcript

    def _sentence(self, index: int, rank: int) -> KeySentence:
        document, transcript = self._document, self._found.transcript
        words = document.sentences[index].words
        boxes, text = line_boxes(document.layout, words), quote(document, words, transcript) if transcript else None
        page = boxes[0][0]
        return KeySentence(rank, page, boxes, text, document.labels[page], document.part_of_sentence(index))


def analyze(
    path: PathLike | Sequence[PathLike],
    *,
    route: Literal["auto", "image", "text"] = "auto",
    model: PathLike | None = None,
    password: str | None = None,
    cache: bool = True,
    jobs: int | None = None,
    text: bool = False,
    about: str = "",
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
    request = Request(Source(paths, password), route, cache, text or bool(about), text_if_layered=True)
    then = partial(_summarize, request.source.version(), load_model(os.fspath(model or DEFAULT_KIND)), about)
    return Summary(request, jobs, _result(start(_pool(jobs), request, then)))


def _summarize(version: FileVersion, model: Model, about: str, analysis: Analysis) -> ExportItem:
    summary = ask(summarize(analysis.document, model=model), about, analysis.transcript, may_keep(analysis))
    return ExportItem(analysis.source, Record(), summary, analysis.transcript, version)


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
