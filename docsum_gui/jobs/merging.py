"""Joins what the pages gave into one layout and one transcript, whether they were born digital, scanned or both."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from docsum_gui.core.errors import DocsumError, UnreadableFile
from docsum_gui.core.layout import Graphic, Layout, PageSize
from docsum_gui.core.scripts import LATIN, script_of
from docsum_gui.core.transcript import Transcript
from docsum_gui.core.words import NO_TERM, Bools, Floats, Ints, Words
from docsum_gui.jobs.analysis import GarbledText, PageResult, RouteChoice
from docsum_gui.pages.files import PageFile
from docsum_gui.pages.numbering import name_pages

if TYPE_CHECKING:
    from docsum_gui.jobs.scanning import ScannedPage
    from docsum_gui.pages.text.layer import PageText

MARK_WIDTH = 0.6  # x-heights, of a stop or a bracket

Merged = tuple[Layout, Transcript | None]  # the transcript only where it is not the layout's own text


def merged(file: PageFile, pages: list[PageResult], route: RouteChoice, spelled: bool, language: str | None) -> Merged:
    """Raises `GarbledText` if the route was left to us, and the pixels would read better than the text."""
    held = {page.number: page.unpickle() for page in pages if not page.lost}
    found, extra = {number: own for number, (own, _) in held.items()}, [one for _, own in held.values() for one in own]
    if not found:
        if fault := next((page.fault for page in pages if page.fault), None):
            raise DocsumError(f"{file.source.name} could not be analyzed, through a fault in docsum: {fault}")
        raise UnreadableFile(f"{file.source.name} is damaged or cut short: none of its pages can be read")
    scans = {number: page for number, page in found.items() if hasattr(page, "content")}
    texts = [page for number, page in found.items() if number not in scans]
    layout, transcript = _of_scans(scans, file.sizes, spelled, language) if scans else (None, None)
    if layout and transcript and extra:
        from docsum_gui.recognize.extra import reconciled

        transcript, extra = reconciled(layout, transcript, extra)
    if texts:
        digital = _of_texts(texts, file.sizes, route)
        extra += filter(None, [digital.extra])
        if layout and transcript and 0 < len(layout.words) < len(digital.words) and not _has_prose(layout):
            # A cover or a plate does not make a born-digital file a scan.
            labels = replace(layout.words, text=tuple(transcript.text))
            extra.append(replace(layout, words=labels.take(np.flatnonzero(list(map(bool, transcript.text))))))
            layout = replace(layout, words=Words.none(), display_text={})
        layout, transcript = _interleaved(digital, layout, transcript) if layout else (digital, None)
    assert layout
    joined = reduce(Layout.followed_by, extra) if extra else None
    transcript = transcript and replace(transcript, extra=joined)
    concealing = tuple(number for number, page in found.items() if page.conceals)
    barred = [number for number, page in found.items() if page.barred]
    warnings = (*file.warnings, *_warnings(pages, barred), *layout.warnings)
    layout = replace(
        layout,
        warnings=warnings,
        labels=file.labels,
        bookmarks=file.bookmarks,
        starts=file.starts,
        concealing=concealing,
        extra=None if transcript else joined,
    )
    return layout, transcript


def _of_texts(texts: Sequence[PageText], sizes: Sequence[PageSize], route: RouteChoice) -> Layout:
    from docsum_gui.pages.text.layer import gather, reads_as_language

    legible = reads_as_language(texts)
    if route == "auto" and not legible:
        raise GarbledText
    if route == "auto" or (legible and not any(page.lacking for page in texts)):
        return gather(texts, sizes)
    doubt = "The text layer is incomplete or garbled: the page images may read better."
    return replace(gather(texts, sizes), warnings=(doubt,))


def _of_scans(scans: dict[int, ScannedPage], sizes: Sequence[PageSize], spelled: bool, language: str | None) -> Merged:
    from docsum_gui.recognize.layer import with_layer
    from docsum_gui.vision.gather import gather

    pages = list(scans.values())
    layout, display_text = gather([page.content for page in pages], sizes), join_display_text(pages)
    words = layout.words
    if script_of("".join(display_text.values())) != LATIN:  # worn Cyrillic or Greek shows only when it is spelled
        told = words.with_scripts([display_text.get(row, "") for row in range(len(words))], words.leaf).script
        words = replace(words, script=np.where(words.script == LATIN.encode(), told, words.script))
    layout = replace(layout, words=words, display_text=display_text)
    if not spelled:
        return layout, None
    if language is None:
        from docsum_gui.recognize.document import transcribe
    else:
        from docsum_gui.recognize.tesseract import transcribe

    spellings = [leaf for page in pages for leaf in page.spellings]
    if layout.words.caseless.any():
        from docsum_gui.recognize import other_scripts

        transcript = other_scripts.transcribe(layout, spellings, transcribe)
    else:
        transcript = transcribe(layout, spellings)
    return layout, with_layer(layout, transcript, {number: page.layer for number, page in scans.items() if page.layer})


def _has_prose(layout: Layout) -> bool:
    from docsum_gui.jobs.scanning import FEWEST_PROSE, count_prose

    return count_prose(layout.words) > FEWEST_PROSE


def join_display_text(pages: Sequence[ScannedPage]) -> dict[int, str]:
    """The leaves' few spelled words, by the layout's rows."""
    counts = (len(leaf.text.words) for page in pages for leaf in page.content if leaf.text)
    text: dict[int, str] = {}
    start = 0
    for count, spelled in zip(counts, (leaf for page in pages for leaf in page.display_text), strict=True):
        text |= {start + row: word for row, word in spelled.items()}
        start += count
    return text


def _interleaved(digital: Layout, scanned: Layout, transcript: Transcript | None) -> Merged:
    """Both layouts' leaves in the order of their pages. The route is "image" if any word is read from pixels."""
    leaves, exact = (*digital.leaves, *scanned.leaves), list(digital.words.text or ())
    by_page = np.argsort([leaf.page for leaf in leaves], kind="stable")
    numbers = np.split(np.argsort(by_page).astype(np.int32), [len(digital.leaves)])
    parts = list(zip((digital, scanned), numbers, strict=True))
    graphics = sorted((int(new[one.leaf]), one.box) for part, new in parts for one in part.graphics)
    own, seen = (replace(part.words, leaf=new[part.words.leaf]) for part, new in parts)
    layout = replace(
        scanned, leaves=tuple(leaves[leaf] for leaf in by_page), graphics=tuple(Graphic(*one) for one in graphics)
    )
    if not exact or not len(seen):
        return (replace(layout, route="text", words=own), None) if exact else (replace(layout, words=seen), transcript)
    assert transcript
    words = Words.join([replace(own, text=None, core=_cores(own)), replace(seen, line=seen.line + len(own))])
    text, order = [*exact, *transcript.text], np.argsort(words.leaf, kind="stable")
    words = replace(words, term=_shared_terms(words, text, np.arange(len(words)) < len(own))).take(order)
    words = replace(words, line=np.cumsum(np.diff(words.line, prepend=words.line[0]) != 0, dtype=np.int32))
    rows = np.argsort(order).tolist()
    display_text = dict(zip(rows, exact, strict=False))
    display_text |= {rows[len(own) + row]: word for row, word in scanned.display_text.items()}
    transcript = replace(
        transcript,
        text=[text[row] for row in order.tolist()],
        confidence=np.append(np.ones(len(own), np.float32), transcript.confidence)[order],
        other_readings={rows[len(own) + row]: word for row, word in transcript.other_readings.items()},
    )
    return replace(layout, words=words, display_text=dict(sorted(display_text.items()))), transcript


def _cores(words: Words) -> Floats:
    """Where born-digital words begin and end without their punctuation, as vision measures it of scanned ones."""
    from docsum_gui.pages.text.word_forms import word_form

    parts = (text.partition(word_form(text).core or text) for text in words.text or ())
    marks = np.array([(len(before), -len(after)) for before, _, after in parts])
    return (words.core + MARK_WIDTH * marks * words.size[:, None]).astype(np.float32)


def _shared_terms(words: Words, text: Sequence[str], digital: Bools) -> Ints:
    """A class of scanned words takes the term of the born-digital word that most of its prints are spelled as."""
    from docsum_gui.pages.text.terms import spelled_columns

    stem = spelled_columns(text, words.continues).term
    classed = ~digital & (words.term != NO_TERM)
    (classes, stems), votes = np.unique([words.term[classed], stem[classed]], axis=1, return_counts=True)
    of_class = np.arange(words.term.max() + 1) + stem.max() + 1
    won = (2 * votes > np.bincount(classes, votes)[classes]) & (stems != NO_TERM) & np.isin(stems, stem[digital])
    of_class[classes[won]] = stems[won]
    term = np.where(digital, stem, NO_TERM)
    term[classed] = of_class[words.term[classed]]
    return (np.unique(np.append(term, NO_TERM), return_inverse=True)[1][:-1] + NO_TERM).astype(np.int32)


def _warnings(pages: Sequence[PageResult], barred: Sequence[int]) -> Iterator[str]:
    if lost := [page.number for page in pages if page.lost and not page.fault]:
        yield f"Damaged and left out: {name_pages(lost)}."
    if damaged := [page.number for page in pages if page.damaged]:
        yield f"Damaged, and read only in part: {name_pages(damaged)}."
    if wordless := [page.number for page in pages if page.wordless and not page.damaged]:
        yield f"Not blank, but no words were found: {name_pages(wordless)}."
    for is_lost, outcome in ((True, "Left out"), (False, "Read without its text layer")):
        if faults := {page.number: page.fault for page in pages if page.fault and page.lost == is_lost}:
            yield f"{outcome} through a fault in docsum: {name_pages(list(faults))}. {faults[min(faults)]}"
    if barred:
        yield (
            f"The file still holds text beneath its bars or patches: {name_pages(barred)}. "
            "It is left out here, but others could recover it from the file."
        )
