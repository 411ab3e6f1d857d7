"""The analysis of a document from top to bottom: its pages, their words, and then its structure and summary.

`steps` says what happens in which order, and each function below it is one step, which runs on a worker. Imports stand
inside the functions: the parent names the steps without loading NumPy, and a worker loads only what its pages need.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from docsum_gui.core.errors import DocsumError, TooLarge, UnreadableFile
from docsum_gui.core.scripts import CASELESS, LATIN
from docsum_gui.jobs.analysis import Analysis, GarbledText, PageResult, PageTask, Request, RouteChoice
from docsum_gui.jobs.logs import describe
from docsum_gui.pages.source import FileVersion, Source, content_hash
from docsum_gui.store.cache import Cache, key_of

if TYPE_CHECKING:
    from docsum_gui.core.layout import Layout
    from docsum_gui.core.transcript import Transcript
    from docsum_gui.pages.files import PageFile
    from docsum_gui.pages.text.layer import PageText

log = logging.getLogger(__name__)

SURVEY_SECONDS = 60  # to read the headers and hash the largest file
PAGE_SECONDS = 60  # a step on one page that takes longer hangs; a broadsheet needs about five
SECONDS_A_MEGABYTE = 3  # more, for heavy pages: JPEG 2000 decodes slowly
TESSERACT_SECONDS = 300  # more, if it may read the page: a broadsheet takes it a minute or two
SECONDS_A_PAGE = 2  # more, for the steps on a whole document
FRONT_PAGES = 5  # that are read besides a range, for the title
NEIGHBOURS = 2  # pages that are read on either side of a range, to tell its running heads and page numbers


class Task(NamedTuple):
    """A call for a worker to make."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float  # after which it hangs


class NotCached(DocsumError):
    """The cache has lost the document, or lacks its text."""


def steps(
    request: Request, then: Callable[[Analysis], Any] | None, progress: Callable[[int, int], None]
) -> Generator[list[Task], list[Any], Any]:
    """Yield the tasks of each stage, and be sent their results or thrown an error. The last stage calls `then`."""
    cache = Cache() if request.cache else None  # where this process says it is
    [survey] = yield [Task(survey_document, (request, cache), SURVEY_SECONDS)]
    count = len(survey.wanted)
    progress(0, count)

    def last(step: Callable[..., Any], *arguments: Any) -> Generator[list[Task], list[Any], Any]:
        [result] = yield [Task(finish, (step, survey, then, *arguments), PAGE_SECONDS + SECONDS_A_PAGE * count)]
        progress(count, count)
        return result

    if survey.stored:
        try:
            return (yield from last(load_cached))
        except NotCached:
            log.info("%s is read again", request.source.name)
    if survey.plain:
        return (yield from last(read_markup))
    pages: list[PageResult] = yield survey.page_tasks(survey.wanted)
    # Spellings tie the terms of scanned pages to those of born-digital ones.
    if not survey.spelled and {"image", "text"} <= {page.route for page in pages}:
        survey = replace(survey, spelled=True)
        spelled = yield survey.page_tasks([page.number for page in pages if page.route == "image"])
        pages = list({page.number: page for page in pages + spelled}.values())
    try:
        return (yield from last(merge_pages, pages))
    except GarbledText:
        survey = replace(survey, route="image")
        return (yield from last(merge_pages, (yield survey.page_tasks(survey.wanted))))


@dataclass(frozen=True)
class Survey:
    """What is known of a document from its headers, and how it is to be read."""

    request: Request
    version: FileVersion  # of the files when they were surveyed
    places: list[tuple[Path, int]]  # each page's file, and its number there
    wanted: Sequence[int]  # the pages to read
    route: RouteChoice
    plain: bool  # Markdown or plain text
    layered: bool  # it has a text layer
    spelled: bool  # whether to spell every word of its scanned pages
    content_hash: str | None  # only taken for the cache
    cache: Cache | None  # None if the result is not to be kept
    key: str  # of the layout in the cache
    stored: bool

    @property
    def transcript_key(self) -> str:
        return key_of(self.key, "transcript")

    def page_tasks(self, pages: Sequence[int]) -> list[Task]:
        source, language, turns = self.request.source, self.request.language, dict(self.request.turns)
        versions = dict(zip(source.paths, self.version, strict=True))
        megabytes = sum(size for _, size, _ in self.version) / 1e6 / len(self.places)
        seconds = PAGE_SECONDS + SECONDS_A_MEGABYTE * megabytes + TESSERACT_SECONDS * self.spelled

        def task(page: int) -> PageTask:
            path, index = self.places[page]
            place = Source((path,), source.password), (versions[path],), index, page
            return PageTask(*place, self.route, turns.get(page), self.spelled, language)

        return [Task(read_page, (task(page),), seconds) for page in pages]


def survey_document(request: Request, cache: Cache | None) -> Survey:
    """Read the headers, sample the text layer, and look in the cache."""
    from docsum_gui.pages.files import keep_open

    if request.language is not None:
        from docsum_gui.recognize.tesseract import check_language

        check_language(request.language)
    source, version, route = request.source, request.source.version(), request.route
    file = keep_open(source, version)
    if route == "text" and "picture" in file.kinds:
        raise UnreadableFile(f"{source.name} has no text layer: read it with --route image")
    plain = route != "image" and file.kinds == {"text"} and len(source.paths) == 1
    layered, spelled = False, request.text or request.language is not None
    if route == "auto" and not plain and file.kinds != {"picture"}:
        from docsum_gui.pages.text.sample import layer_script

        if script := layer_script(file):
            layered, spelled = True, spelled or request.text_if_layered or _needs_layer(script)

    digest = content_hash(source) if cache else None
    suffix = source.paths[0].suffix.lower() if "text" in file.kinds else ""  # which decides how text is read
    key = key_of(digest, f"{route} {suffix} {sorted(request.turns)} {request.language}") if digest else ""
    cache = None if file.locked else cache  # what a password guards is not left lying about
    stored, every = cache is not None and key in cache, range(len(file.sizes))
    wanted: Sequence[int] = every
    if request.pages and not (stored or plain):
        near = every[max(request.pages.start - NEIGHBOURS, 0) : request.pages.stop + NEIGHBOURS]
        wanted = sorted({*every[:FRONT_PAGES], *near})
    log.debug("%s: %d pages, cached: %s, text layer: %s", source.name, len(file.sizes), stored, layered)
    return Survey(request, version, file.places, wanted, route, plain, layered, spelled, digest, cache, key, stored)


def _needs_layer(script: str) -> bool:
    """Whether a scan's text in that script may have to come from its OCR layer, and so be taken as its pages are read.

    Where Tesseract has the pack it can be spelled later, and the summary need not wait.
    """
    if script not in CASELESS:
        return script != LATIN
    from docsum_gui.recognize.other_scripts import packs_for

    return not packs_for(script, vertical=False)


def read_page(task: PageTask) -> PageResult:
    """Find one page's words: in its text layer if it is born digital, and in its pixels if it is a picture."""
    from docsum_gui.pages.files import keep_open

    result = PageResult(task.page)
    try:
        file = keep_open(task.file, task.version)
        text = None if task.route == "image" or file.kind(task.place) == "picture" else _read_layer(file, task, result)
        if text and not (text.pictured and task.route == "auto"):
            return result.holding(text)
        from docsum_gui.jobs.scanning import ScanReader

        scan = ScanReader(file, task)
        if text and not scan.has_more_prose_than(text):
            result.wordless = scan.is_wordless and not text.texts
            return result.holding(text, scan.extra(beside=text))
    except (TooLarge, MemoryError):  # which the next page would repeat
        raise
    except UnreadableFile as error:
        log.warning("A page is lost: %s", error)
        return PageResult(task.page)
    except Exception as error:
        log.exception("A page is lost")
        return PageResult(task.page, fault=describe(error))
    # A failure to spell must not lose the page, or the transcript would not fit the words that were found earlier.
    result.damaged, result.wordless = scan.raster.damaged, scan.is_wordless
    return result.holding(scan.page(), scan.extra() if task.spelled else ())


def _read_layer(file: PageFile, task: PageTask, result: PageResult) -> PageText | None:
    """The page's text, or None if its pixels are to be read. Damage and faults are noted in the result."""
    from docsum_gui.pages.text import layer

    try:
        read = layer.read_page if task.route == "text" else layer.read_digital
        text, result.damaged = file.read_pdf_page(task.place, read)
        if text and result.damaged and not text.texts:
            raise UnreadableFile(f"The text of page {task.page + 1} is damaged")
    except Exception as error:
        if task.route == "text":
            raise
        log.warning("A page's text layer cannot be read", exc_info=True)
        result.fault = None if isinstance(error, UnreadableFile) else describe(error)
        return None
    return text and text.on_page(task.page)


def merge_pages(survey: Survey, pages: list[PageResult]) -> tuple[Layout, Transcript | None]:
    """Join the pages' words into one layout and their spellings into a transcript, and cache both."""
    from docsum_gui.jobs.merging import merged
    from docsum_gui.pages.files import keep_open

    file = keep_open(survey.request.source, survey.version)
    layout, transcript = merged(file, pages, survey.route, survey.spelled, survey.request.language)
    whole = len(pages) == len(survey.places) and not any(page.lost or page.fault for page in pages)
    if survey.cache and whole:  # a page may be lost to a passing fault of a disk
        survey.cache.save(survey.key, layout)
        if transcript and not transcript.lacks_pack:
            survey.cache.save(survey.transcript_key, transcript)
    return layout, transcript


def read_markup(survey: Survey) -> tuple[Layout, None]:
    """Read a Markdown or text file, which has no steps for its pages."""
    from docsum_gui.pages.text.markup import read_layout

    layout = read_layout(survey.request.source.paths[0])
    if survey.cache:
        survey.cache.save(survey.key, layout)
    return layout, None


def load_cached(survey: Survey) -> tuple[Layout, Transcript | None]:
    """What an earlier analysis found. Raises `NotCached` unless that is all that was asked for."""
    cache = survey.cache
    if not cache or (layout := cache.load(survey.key)) is None:
        raise NotCached
    if layout.route == "text" or not (survey.spelled or layout.mixed):
        return layout, None
    if (transcript := cache.load(survey.transcript_key)) is None:
        raise NotCached
    return layout, transcript


def finish(step: Callable[..., Any], survey: Survey, then: Callable[[Analysis], Any] | None, *pages: Any) -> Any:
    """Get the words from one of the three steps above, and do the caller's work on the same worker.

    That begins with `Analysis.document`, the structure, and goes on to `summarize`.
    """
    from docsum_gui.core.transcript import Transcript

    source = survey.request.source
    source.check_unchanged(survey.version)
    layout, transcript = step(survey, *pages)
    transcript, cached = transcript or Transcript.of_layout(layout), bool(survey.cache and survey.key in survey.cache)
    whole = len(survey.wanted) == len(survey.places)
    analysis = Analysis(source, survey.content_hash, layout, transcript, survey.layered, cached, whole)
    return then(analysis) if then else analysis


def warm_up(route: RouteChoice = "auto") -> None:
    """Load ahead of need what these steps will."""
    import docsum_gui.pages.files
    import docsum_gui.pages.pdf.document

    if route != "text":
        import docsum_gui.jobs.scanning  # noqa: F401
