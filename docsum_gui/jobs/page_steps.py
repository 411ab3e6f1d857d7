"""The steps that read one page, each on a worker.

Imports stand inside the functions: the parent names these steps without loading NumPy, and a worker loads only what
its route needs. What a page gives stays pickled until the last step, so that the parent has nothing to unpack.
"""

from __future__ import annotations

import logging
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from docsum_gui.core.errors import DocsumError, TooLarge, UnreadableFile
from docsum_gui.jobs.analysis import RouteChoice
from docsum_gui.jobs.logs import describe
from docsum_gui.jobs.survey import PageTask

if TYPE_CHECKING:
    from docsum_gui.pages.raster import Raster
    from docsum_gui.pages.text.layer import PageText
    from docsum_gui.recognize.page import LeafSpelling
    from docsum_gui.vision.page import PageSight, WordStrip

log = logging.getLogger(__name__)


class Fallback(DocsumError):
    """The cached result or the text layer will not do. It has a message only if a fault of ours is the cause."""


class ImagePage(NamedTuple):
    """What was found in one page's pixels. The lists have an entry for each leaf that has words."""

    sight: PageSight
    display_text: list[dict[int, str]]  # by the leaf's own rows
    spellings: list[LeafSpelling]  # empty unless every word was asked for
    layer: PageText | None  # likewise, and only if it is sound


@dataclass
class PageResult:
    """What one page gave."""

    pickled: bytes | None  # None if the page is lost
    damaged: bool = False
    conceals: bool = False  # the file holds words that the page covers
    fault: str | None = None  # a fault of ours, as opposed to the file's

    @classmethod
    def of(cls, value: object, damaged: bool, conceals: bool) -> Self:
        return cls(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), damaged, conceals)

    @classmethod
    def failed(cls, error: Exception) -> Self:
        """A lost page, since one bad page costs only that page. An error that the next page would repeat is raised."""
        if isinstance(error, TooLarge | MemoryError):
            raise error
        if isinstance(error, UnreadableFile):
            log.warning("A page is lost: %s", error)
            return cls(None)
        log.error("A page is lost", exc_info=error)
        return cls(None, fault=describe(error))

    @property
    def lost(self) -> bool:
        return self.pickled is None

    def unpickle(self) -> Any:
        """The result, which is given up here so that a book is not held twice."""
        pickled, self.pickled = self.pickled or b"", b""
        return pickle.loads(pickled)


def read_image(task: PageTask) -> PageResult:
    """Decode one page and find the words in its pixels. Spell a few for structure, and all if that is asked."""
    from docsum_gui.pages.files import keep_open
    from docsum_gui.vision.page import see_page_and_strips

    try:
        raster = replace(keep_open(task.file, task.version).raster(task.index), page=task.page)
        if (layer := _any_layer(task) if raster.overprinted else None) and layer.conceals:
            from docsum_gui.pages.text.layer import with_gaps_barred

            raster = with_gaps_barred(raster, layer)
        sight, strips = see_page_and_strips(raster, task.turns)
        display_text = spell_display_words(sight, strips)
    except Exception as error:
        return PageResult.failed(error)
    # A failure from here on must not lose the page, or the transcript would not fit the words found earlier.
    spellings = _spellings(raster, sight, strips, task.language) if task.spelled else []
    if not layer and ((task.spelled and task.layered) or _has_text_under_bars(task, sight)):
        layer = _any_layer(task)
    conceals = bool(raster.hidden or (layer and layer.conceals))
    sound = layer if task.spelled and task.layered and layer and _is_sound(layer) else None
    return PageResult.of(ImagePage(sight, display_text, spellings, sound), raster.damaged, conceals)


def read_text(task: PageTask) -> PageResult:
    """Read the words of one page's text layer."""
    try:
        text, damaged = _layer(task)
    except Exception as error:
        lost = PageResult.failed(error)
        if lost.fault and task.route == "auto":
            raise Fallback(f"The text layer was passed over, through a fault in docsum: {lost.fault}") from None
        return lost
    if text.unread and task.route == "auto":
        raise Fallback
    return PageResult(None) if damaged and not text.texts else PageResult.of(text, damaged, text.conceals)


def warm_up(route: RouteChoice = "auto") -> None:
    """Load ahead of need what these steps will."""
    import docsum_gui.pages.files
    import docsum_gui.pages.pdf.document

    if route != "text":
        import docsum_gui.recognize.page  # noqa: F401


def spell_display_words(sight: PageSight, strips: Sequence[WordStrip | None]) -> list[dict[int, str]]:
    """The few words that structure wants spelled, for each leaf that has words."""
    from docsum_gui.recognize.page import spell_rows
    from docsum_gui.structure.layout.display_words import display_rows

    spelled = []
    for leaf, strip in zip(sight, strips, strict=True):
        if leaf.text and strip:
            rows = display_rows(leaf.text.words)
            rows = rows[~leaf.text.words.covered[rows]]
            spelled.append(
                {row: text for row, text in zip(rows.tolist(), spell_rows(strip, rows), strict=True) if text}
            )
    return spelled


def _spellings(
    raster: Raster, sight: PageSight, strips: Sequence[WordStrip | None], language: str | None
) -> list[LeafSpelling]:
    from docsum_gui.recognize.page import spell_leaf

    if language is None:
        return [spell_leaf(strip) for strip in strips if strip]
    from docsum_gui.recognize.tesseract import read_leaf

    return [read_leaf(raster, leaf.leaf, leaf.text.words, language) for leaf in sight if leaf.text]


def _layer(task: PageTask) -> tuple[PageText, bool]:
    """The page's text layer, and whether the page is damaged."""
    from docsum_gui.pages.files import keep_open
    from docsum_gui.pages.text.layer import read_page

    text, damaged = keep_open(task.file, task.version).read_pdf_page(task.index, read_page)
    return replace(text, leaf=replace(text.leaf, page=task.page)), damaged


def _has_text_under_bars(task: PageTask, sight: PageSight) -> bool:
    """Whether a text layer may hold what the page's bars cover. Asking costs a tenth of reading the layer."""
    from docsum_gui.pages.files import keep_open

    texts = [(leaf.leaf, leaf.text.words) for leaf in sight if leaf.text and leaf.text.words.covered.any()]
    if not texts or "picture" in (file := keep_open(task.file, task.version)).kinds:
        return False
    from docsum_gui.pages.pdf.document import has_words_in

    bars = [bar for leaf, words in texts for bar in leaf.bounds(words.box[words.covered])]
    try:
        return file.read_pdf_page(task.index, lambda page: has_words_in(page, bars))[0]
    except Exception:
        log.warning("A page's text layer cannot be searched", exc_info=True)
        return False


def _any_layer(task: PageTask) -> PageText | None:
    """The text layer of a page whose pixels have been read, if it has one that can be read."""
    from docsum_gui.pages.files import keep_open

    try:
        return None if "picture" in keep_open(task.file, task.version).kinds else _layer(task)[0]
    except Exception:
        log.warning("A page's text layer cannot be read", exc_info=True)
        return None


def _is_sound(layer: PageText) -> bool:
    from docsum_gui.pages.text.layer import is_sound

    return bool(layer.texts) and is_sound([layer])
