"""The steps of an analysis, each run on a worker.

Imports stand inside the functions: the parent names these steps without loading NumPy, and a worker loads only what
its route needs. What a page gives stays pickled until the last step, so that the parent has nothing to unpack.
"""

import dataclasses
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


class Detour(Exception):
    """The stored result or the text layer will not do: go on to the next way of reading."""


@dataclass(frozen=True)
class PageOrder:
    """All that a step on one page needs. It names only that page's file, since a book may be thousands."""

    file: Source
    version: FileVersion
    index: int  # in the file
    page: int  # in the document
    route: RouteChoice


@dataclass(frozen=True)
class Survey:
    request: Request
    version: FileVersion  # of the files when they were surveyed
    places: list[tuple[Path, int]]
    sizes: list[tuple[float, float]]
    warnings: tuple[str, ...]
    plain: bool  # Markdown or plain text
    layered: bool  # the text layer is to be tried
    content_hash: str | None  # only taken for the cache
    cache: Cache | None  # None if the result is not to be kept
    key: str
    stored: bool

    @property
    def pages(self) -> int:
        return len(self.places)

    def orders(self) -> Iterator[PageOrder]:
        source = self.request.source
        versions = dict(zip(source.paths, self.version, strict=True))
        for page, (path, index) in enumerate(self.places):
            yield PageOrder(Source((path,), source.password), (versions[path],), index, page, self.request.route)


@dataclass
class Found:
    """What one page gave."""

    sealed: bytes | None  # None if the page is lost
    damaged: bool = False
    fault: str | None = None  # a fault of ours, as opposed to the file's

    @property
    def lost(self) -> bool:
        return self.sealed is None

    def unseal(self) -> Any:
        """Once only, so that a book is not held twice."""
        sealed, self.sealed = self.sealed or b"", b""
        return pickle.loads(sealed)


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
    key = key_of(digest, request.route + suffix) if digest else ""
    cache = None if pages.locked else cache  # what a password guards is not left lying about
    sizes = [(width, height) for width, height in pages.sizes]
    stored = cache is not None and key in cache
    return Survey(request, version, pages.places, sizes, pages.warnings, plain, layered, digest, cache, key, stored)


def see(order: PageOrder) -> Found:
    from docsum_gui.pages.files import keep_open
    from docsum_gui.vision.page import see_page

    def look() -> Found:
        raster = keep_open(order.file, order.version).raster(order.index)
        return Found(_sealed(see_page(dataclasses.replace(raster, page=order.page))), raster.damaged)

    return _or_lost(look)


def read_text(order: PageOrder) -> Found:
    from docsum_gui.pages.files import keep_open
    from docsum_gui.text.layer import read_page

    def read() -> Found:
        text, damaged = keep_open(order.file, order.version).read_pdf_page(order.index, read_page)
        if text.unread and order.route == "auto":
            raise Detour
        if damaged and not text.texts:
            return Found(None)
        return Found(_sealed(dataclasses.replace(text, leaf=dataclasses.replace(text.leaf, page=order.page))), damaged)

    found = _or_lost(read)
    if found.fault and order.route == "auto":
        raise Detour
    return found


def finish(
    step: Callable[..., "Layout"], survey: Survey, then: Callable[[Analysis], Any] | None, *found: Sequence[Found]
) -> Any:
    """The last task: one of the four steps below, then the cache, then the caller's own work."""
    source = survey.request.source
    source.check_unchanged(survey.version)
    layout = step(survey, *found)
    whole = not any(page.lost for pages in found for page in pages)  # a page may be lost to a passing fault of a disk
    if survey.cache and step is not recall and whole:
        survey.cache.save(survey.key, layout)
    analysis = Analysis(source, survey.content_hash, layout)
    return then(analysis) if then else analysis


def recall(survey: Survey) -> "Layout":
    if not survey.cache or (layout := survey.cache.load(survey.key)) is None:
        raise Detour
    return layout


def read_markup(survey: Survey) -> "Layout":
    from docsum_gui.text.markup import read_layout

    return read_layout(survey.request.source.paths[0])


def gather_texts(survey: Survey, found: Sequence[Found]) -> "Layout":
    from docsum_gui.text.layer import gather, is_sound

    if survey.request.route == "auto" and all(page.lost for page in found):
        raise Detour
    texts = _unsealed(survey, found)
    sound = is_sound(texts)
    if not sound and survey.request.route == "auto":
        raise Detour
    doubts = () if sound else ("The text layer is incomplete or garbled: the page images may read better.",)
    return _with_warnings(gather(texts, _sizes(survey)), survey, found, *doubts)


def gather_sights(survey: Survey, found: Sequence[Found]) -> "Layout":
    from docsum_gui.vision.gather import gather

    return _with_warnings(gather(_unsealed(survey, found), _sizes(survey)), survey, found)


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


def _or_lost(read: Callable[[], Found]) -> Found:
    """One bad page costs that page."""
    try:
        return read()
    except (Detour, TooLarge, MemoryError):
        raise
    except UnreadableFile:
        return Found(None)
    except Exception as error:
        return Found(None, fault=describe(error))


def _sealed(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _unsealed(survey: Survey, found: Sequence[Found]) -> list[Any]:
    if pages := [page.unseal() for page in found if not page.lost]:
        return pages
    name = survey.request.source.name
    if fault := next((page.fault for page in found if page.fault), None):
        raise DocsumError(f"{name} could not be analyzed, through a fault in docsum: {fault}")
    raise UnreadableFile(f"{name} is damaged or cut short: none of its pages can be read")


def _sizes(survey: Survey) -> "list[PageSize]":
    from docsum_gui.model.layout import PageSize

    return [PageSize(*size) for size in survey.sizes]


def _with_warnings(layout: "Layout", survey: Survey, found: Sequence[Found], *more: str) -> "Layout":
    return dataclasses.replace(layout, warnings=(*survey.warnings, *_losses(found), *more, *layout.warnings))


def _losses(found: Sequence[Found]) -> Iterator[str]:
    if lost := [number for number, page in enumerate(found) if page.lost and not page.fault]:
        yield f"Damaged and left out: {name_pages(lost)}."
    if damaged := [number for number, page in enumerate(found) if page.damaged]:
        yield f"Damaged, and read only in part: {name_pages(damaged)}."
    if failed := [number for number, page in enumerate(found) if page.fault]:
        yield f"Left out through a fault in docsum: {name_pages(failed)}. {found[failed[0]].fault}"
