"""The first step of an analysis: check the files, and choose how to read them."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.jobs.analysis import Request, RouteChoice
from docsum_gui.pages.source import FileVersion, Source, content_hash
from docsum_gui.store.cache import Cache, key_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PageTask:
    """All that a step on one page needs. It names only that page's file, since a book may be thousands."""

    file: Source
    version: FileVersion
    index: int  # in the file
    page: int  # in the document
    route: RouteChoice
    turns: int | None  # clockwise quarter turns, if the reader has set them
    spelled: bool  # whether to spell every word
    language: str | None  # Tesseract's, if it is to spell them
    layered: bool  # whether the page may have a text layer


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
    stored: bool

    @property
    def pages(self) -> int:
        return len(self.places)

    @property
    def transcript_key(self) -> str:
        return key_of(self.key, f"transcript {self.request.language}")

    def page_tasks(self) -> Iterator[PageTask]:
        request, source = self.request, self.request.source
        versions, turns = dict(zip(source.paths, self.version, strict=True)), dict(request.turns)
        for page, (path, index) in enumerate(self.places):
            place = Source((path,), source.password), (versions[path],), index, page
            yield PageTask(*place, request.route, turns.get(page), request.spelled, request.language, self.layered)


def survey_document(request: Request, cache: Cache | None) -> Survey:
    """Read the headers, and look in the cache. Runs on a worker."""
    from docsum_gui.pages.files import keep_open

    if request.language is not None:
        from docsum_gui.recognize.tesseract import check_language

        check_language(request.language)
    source, version = request.source, request.source.version()
    pages = keep_open(source, version)
    plain = request.route != "image" and pages.kinds == {"text"} and len(source.paths) == 1
    layered = request.route != "image" and not plain and "picture" not in pages.kinds
    if request.route == "text" and not (plain or layered):
        raise UnreadableFile(f"{source.name} has no text layer: read it with --route image")
    digest = content_hash(source) if cache else None
    suffix = source.paths[0].suffix.lower() if "text" in pages.kinds else ""  # which decides how text is read
    key = key_of(digest, f"{request.route} {suffix} {sorted(request.turns)}") if digest else ""
    cache = None if pages.locked else cache  # what a password guards is not left lying about
    sizes = [(width, height) for width, height in pages.sizes]
    stored = cache is not None and key in cache
    log.debug("%s: %d pages, cached: %s, text layer: %s", source.name, len(sizes), stored, layered)
    return Survey(request, version, pages.places, sizes, pages.warnings, plain, layered, digest, cache, key, stored)
