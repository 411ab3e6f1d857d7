"""The steps of an analysis, each run on a worker.

Imports stand inside the functions: the parent names these steps without loading NumPy, and a worker loads only what
its route needs. What a page gives stays pickled until the last step, so that the parent has nothing to unpack.
"""

import dataclasses
import logging
import pickle
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docsum_gui.jobs.analysis import Analysis, Request, RouteChoice
from docsum_gui.model.errors import DocsumError, TooLarge, UnreadableFile
from docsum_gui.pages.numbering import name_pages
from docsum_gui.pages.source import FileVersion, Source, content_hash
from docsum_gui.store.cache import Cache, key_of

if TYPE_CHECKING:
    from docsum_gui.model.layout import Layout, PageSize


log = logging.getLogger(__name__)


class Fallback(DocsumError):
    """The cached result or the text layer will not do. It has a message only if a fault of ours is the cause."""


@dataclass(frozen=True)
class PageTask:
    """All that a step on one page needs. It names only that page's file, since a book may be thousands."""

    file: Source
    version: FileVersion
    index: int  # in the file
    page: int  # in the document
    route: RouteChoice
    turns: int | None  # clockwise quarter turns, if the reader has set them


@dataclass(frozen=True)
class Survey:
    """What is known of a document from its headers, and how it is to be read."""

    request: Request
    version: FileVersion  # of the files when they were surveyed
    places: list[tuple[Path, int]]
    sizes: list[tuple[float, float]]
    warnings: tuple[str, ...]
    plain: bool  # Markdown or plain text
    layered: bool  # the text layer is to be tried
    content_hash: str | None  # only taken for the cache
    cache: Cache | None  # None if the result is not to be kept
    key: str  # of the layout in the cache
    transcript_key: str
    stored: bool

    @property
    def pages(self) -> int:
        return len(self.places)

    def page_tasks(self) -> Iterator[PageTask]:
        source = self.request.source
        versions = dict(zip(source.paths, self.version, strict=True))
        turns = dict(self.request.turns)
        for page, (path, index) in enumerate(self.places):
            yield PageTask(
                Source((path,), source.password), (versions[path],), index, page, self.request.route, turns.get(page)
            )


@dataclass
class PageResult:
    """What one page gave."""

    pickled: bytes | None  # None if the page is lost
    damaged: bool = False
    fault: str | None = None  # a fault of ours, as opposed to the file's

    @property
    def lost(self) -> bool:
        return self.pickled is None

    def unpickle(self) -> Any:
        """The result, which is given up here so that a book is not held twice."""
        pickled, self.pickled = self.pickled or b"", b""
        return pickle.loads(pickled)


def survey(request: Request, cache: Cache | None) -> Survey:
    """Check the files, and choose how to read them."""
    from docsum_gui.pages.files import keep_open

    source, version = request.source, request.source.version()
    pages = keep_open(source, version)
    plain = request.route != "image" and pages.kinds == {"text"} and len(source.paths) == 1
    layered = request.route != "image" and not plain and "picture" not in pages.kinds
    if request.route == "text" and not (plain or layered):
        raise UnreadableFile(f"{source.name} has no text layer: read it with --route image")
    digest = content_hash(source) if cache else None
    suffix = source.paths[0].suffix.lower() if "text" in pages.kinds else ""  # which decides how text is read
    key = key_of(digest, f"{request.route} {suffix} {sorted(request.turns)}") if digest else ""
    transcript_key = key_of(key, f"transcript {request.language}") if key else ""
    cache = None if pages.locked else cache  # what a password guards is not left lying about
    sizes = [(width, height) for width, height in pages.sizes]
    stored = cache is not None and key in cache
    log.debug("%s: %d pages, cached: %s, text layer: %s", source.name, len(sizes), stored, layered)
    return Survey(
        request,
        version,
        pages.places,
        sizes,
        pages.warnings,
        plain,
        layered,
        digest,
        cache,
        key,
        transcript_key,
        stored,
    )


def read_image(task: PageTask) -> PageResult:
    """Decode one page, and find the words in its pixels."""
    from docsum_gui.pages.files import keep_open
    from docsum_gui.vision.page import see_page

    def look() -> PageResult:
        raster = keep_open(task.file, task.version).raster(task.index)
        return PageResult(_pickled(see_page(dataclasses.replace(raster, page=task.page), task.turns)), raster.damaged)

    return _or_lost(look)


def read_text(task: PageTask) -> PageResult:
    """Read the words of one page's text layer."""
    from docsum_gui.pages.files import keep_open
    from docsum_gui.text.layer import read_page

    def read() -> PageResult:
        text, damaged = keep_open(task.file, task.version).read_pdf_page(task.index, read_page)
        if text.unread and task.route == "auto":
            raise Fallback
        if damaged and not text.texts:
            return PageResult(None)
        return PageResult(
            _pickled(dataclasses.replace(text, leaf=dataclasses.replace(text.leaf, page=task.page))), damaged
        )

    found = _or_lost(read)
    if found.fault and task.route == "auto":
        raise Fallback(f"The text layer was passed over, through a fault in docsum: {found.fault}")
    return found


def finish(
    step: Callable[..., "Layout"], survey: Survey, then: Callable[[Analysis], Any] | None, *found: Sequence[PageResult]
) -> Any:
    """The last task: one of the four steps below, then the cache, then the caller's own work."""
    from docsum_gui.model.transcript import Transcript

    source = survey.request.source
    source.check_unchanged(survey.version)
    layout = step(survey, *found)
    whole = not any(page.lost for pages in found for page in pages)  # a page may be lost to a passing fault of a disk
    if survey.cache and step is not load_cached and whole:
        survey.cache.save(survey.key, layout)
    transcript = Transcript.of_layer(layout.words.text or ()) if layout.route == "text" else None
    analysis = Analysis(source, survey.content_hash, layout, transcript)
    return then(analysis) if then else analysis


def load_cached(survey: Survey) -> "Layout":
    if not survey.cache or (layout := survey.cache.load(survey.key)) is None:
        raise Fallback
    return layout


def read_markup(survey: Survey) -> "Layout":
    from docsum_gui.text.markup import read_layout

    return read_layout(survey.request.source.paths[0])


def merge_texts(survey: Survey, found: Sequence[PageResult]) -> "Layout":
    from docsum_gui.text.layer import gather, is_sound

    if survey.request.route == "auto" and all(page.lost for page in found):
        raise Fallback
    texts = _unpickled(survey, found)
    sound = is_sound(texts)
    if not sound and survey.request.route == "auto":
        raise Fallback
    doubts = () if sound else ("The text layer is incomplete or garbled: the page images may read better.",)
    return _completed(gather(texts, _sizes(survey)), survey, found, *doubts)


def merge_images(survey: Survey, found: Sequence[PageResult]) -> "Layout":
    from docsum_gui.vision.gather import gather

    return _completed(gather(_unpickled(survey, found), _sizes(survey)), survey, found)


def warm_up(route: RouteChoice = "auto") -> None:
    """Load ahead of need what the steps on a page will."""
    import docsum_gui.pages.files
    import docsum_gui.pages.pdf

    if route != "text":
        import docsum_gui.vision.page  # noqa: F401


def describe(error: BaseException) -> str:
    """An unforeseen error in one line, with its place, for a bug report."""
    trace = "".join([*traceback.format_tb(error.__traceback__), *getattr(error, "__notes__", ())])  # a worker's too
    places = re.findall(r'docsum_gui[/\\]([\w/\\]+\.py)", (line \d+)', trace)
    place = f" ({', '.join(places[-1])})" if places else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


def _or_lost(read: Callable[[], PageResult]) -> PageResult:
    """What `read` gives, or a lost page if it fails: one bad page costs only that page."""
    try:
        return read()
    except (Fallback, TooLarge, MemoryError):
        raise
    except UnreadableFile as error:
        log.warning("A page is lost: %s", error)
        return PageResult(None)
    except Exception as error:
        log.exception("A page is lost")
        return PageResult(None, fault=describe(error))


def _pickled(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _unpickled(survey: Survey, found: Sequence[PageResult]) -> list[Any]:
    if pages := [page.unpickle() for page in found if not page.lost]:
        return pages
    name = survey.request.source.name
    if fault := next((page.fault for page in found if page.fault), None):
        raise DocsumError(f"{name} could not be analyzed, through a fault in docsum: {fault}")
    raise UnreadableFile(f"{name} is damaged or cut short: none of its pages can be read")


def _sizes(survey: Survey) -> "list[PageSize]":
    from docsum_gui.model.layout import PageSize

    return [PageSize(*size) for size in survey.sizes]


def _completed(layout: "Layout", survey: Survey, found: Sequence[PageResult], *more: str) -> "Layout":
    """The layout with the warnings of every step, and the file's own page labels and bookmarks."""
    from docsum_gui.pages.files import keep_open

    file = keep_open(survey.request.source, survey.version)
    warnings = (*survey.warnings, *_losses(found), *more, *layout.warnings)
    return dataclasses.replace(layout, warnings=warnings, labels=file.labels, bookmarks=file.bookmarks)


def _losses(found: Sequence[PageResult]) -> Iterator[str]:
    if lost := [number for number, page in enumerate(found) if page.lost and not page.fault]:
        yield f"Damaged and left out: {name_pages(lost)}."
    if damaged := [number for number, page in enumerate(found) if page.damaged]:
        yield f"Damaged, and read only in part: {name_pages(damaged)}."
    if failed := [number for number, page in enumerate(found) if page.fault]:
        yield f"Left out through a fault in docsum: {name_pages(failed)}. {found[failed[0]].fault}"
