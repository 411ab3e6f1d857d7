"""The last step of an analysis, on a worker: the pages' results become a layout and a transcript.

As in `page_steps`, imports stand inside the functions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.jobs.analysis import Analysis
from docsum_gui.jobs.page_steps import Fallback, ImagePage, PageResult
from docsum_gui.jobs.survey import Survey
from docsum_gui.pages.numbering import name_pages

if TYPE_CHECKING:
    from docsum_gui.core.layout import Layout, PageSize
    from docsum_gui.core.transcript import Transcript

    Merged = tuple[Layout, Transcript | None]  # the transcript only where it is not the layout's own text


def finish(
    step: Callable[..., Merged], survey: Survey, then: Callable[[Analysis], Any] | None, *found: Sequence[PageResult]
) -> Any:
    """Run one of the four steps below, cache what it gives, and do the caller's own work on that."""
    from docsum_gui.core.transcript import Transcript

    source = survey.request.source
    source.check_unchanged(survey.version)
    layout, transcript = step(survey, *found)
    whole = not any(page.lost for pages in found for page in pages)  # a page may be lost to a passing fault of a disk
    if survey.cache and step is not load_cached and whole:
        survey.cache.save(survey.key, layout)
        if transcript:
            survey.cache.save(survey.transcript_key, transcript)
    analysis = Analysis(source, survey.content_hash, layout, transcript or Transcript.of_layout(layout))
    return then(analysis) if then else analysis


def load_cached(survey: Survey) -> Merged:
    """Raises `Fallback` unless the cache has all that was asked for."""
    cache = survey.cache
    if not cache or (layout := cache.load(survey.key)) is None:
        raise Fallback
    if layout.route == "text" or not survey.request.spelled:
        return layout, None
    if (transcript := cache.load(survey.transcript_key)) is None:
        raise Fallback
    return layout, transcript


def read_markup(survey: Survey) -> Merged:
    """Read a Markdown or text file, which has no steps for its pages."""
    from docsum_gui.pages.text.markup import read_layout

    return read_layout(survey.request.source.paths[0]), None


def merge_texts(survey: Survey, found: Sequence[PageResult]) -> Merged:
    """Join the pages' text layers. Raises `Fallback` if they are unsound and the pixels may be read instead."""
    from docsum_gui.pages.text.layer import gather, is_sound

    if survey.request.route == "auto" and all(page.lost for page in found):
        raise Fallback
    texts = _unpickled(survey, found)
    sound = is_sound(texts)
    if not sound and survey.request.route == "auto":
        raise Fallback
    doubts = () if sound else ("The text layer is incomplete or garbled: the page images may read better.",)
    layout = replace(gather(texts, _sizes(survey)), ocr_layer=any(page.scanned and page.texts for page in texts))
    return _completed(layout, survey, found, *doubts), None


def merge_images(survey: Survey, found: Sequence[PageResult]) -> Merged:
    """Join the words that were found in the pages' pixels, and their spellings."""
    from docsum_gui.vision.gather import gather

    pages: list[ImagePage] = _unpickled(survey, found)
    layout = replace(gather([page.sight for page in pages], _sizes(survey)), display_text=join_display_text(pages))
    return _completed(layout, survey, found), _transcript(layout, pages, survey) if survey.request.spelled else None


def join_display_text(pages: Sequence[ImagePage]) -> dict[int, str]:
    """The leaves' few spelled words, by the layout's rows."""
    counts = (len(leaf.text.words) for page in pages for leaf in page.sight if leaf.text)
    text: dict[int, str] = {}
    start = 0
    for count, spelled in zip(counts, (leaf for page in pages for leaf in page.display_text), strict=True):
        text |= {start + row: word for row, word in spelled.items()}
        start += count
    return text


def _transcript(layout: Layout, pages: Sequence[ImagePage], survey: Survey) -> Transcript:
    if survey.request.language is None:
        from docsum_gui.recognize.document import transcribe
    else:
        from docsum_gui.recognize.tesseract import transcribe

    transcript = transcribe(layout, [leaf for page in pages for leaf in page.spellings])
    if layers := [page.layer for page in pages if page.layer]:
        from docsum_gui.pages.text.layer import gather
        from docsum_gui.recognize.layer import with_layer

        transcript, others = with_layer(layout, transcript, gather(layers, layout.pages))
        transcript = replace(transcript, other_readings=others)
    return transcript


def _unpickled(survey: Survey, found: Sequence[PageResult]) -> list[Any]:
    if pages := [page.unpickle() for page in found if not page.lost]:
        return pages
    name = survey.request.source.name
    if fault := next((page.fault for page in found if page.fault), None):
        raise DocsumError(f"{name} could not be analyzed, through a fault in docsum: {fault}")
    raise UnreadableFile(f"{name} is damaged or cut short: none of its pages can be read")


def _sizes(survey: Survey) -> list[PageSize]:
    from docsum_gui.core.layout import PageSize

    return [PageSize(*size) for size in survey.sizes]


def _completed(layout: Layout, survey: Survey, found: Sequence[PageResult], *more: str) -> Layout:
    """The layout with the warnings of every step, and the file's own page labels and bookmarks."""
    from docsum_gui.pages.files import keep_open

    file = keep_open(survey.request.source, survey.version)
    warnings = (*survey.warnings, *_page_warnings(found), *more, *layout.warnings)
    concealing = tuple(number for number, page in enumerate(found) if page.conceals)
    return replace(layout, warnings=warnings, labels=file.labels, bookmarks=file.bookmarks, concealing=concealing)


def _page_warnings(found: Sequence[PageResult]) -> Iterator[str]:
    if lost := [number for number, page in enumerate(found) if page.lost and not page.fault]:
        yield f"Damaged and left out: {name_pages(lost)}."
    if damaged := [number for number, page in enumerate(found) if page.damaged]:
        yield f"Damaged, and read only in part: {name_pages(damaged)}."
    if failed := [number for number, page in enumerate(found) if page.fault]:
        yield f"Left out through a fault in docsum: {name_pages(failed)}. {found[failed[0]].fault}"
    if concealing := [number for number, page in enumerate(found) if page.conceals]:
        yield (
            f"The file still holds text beneath its bars, or otherwise hidden: {name_pages(concealing)}. "
            "It is left out here, but others could recover it from the file."
        )
