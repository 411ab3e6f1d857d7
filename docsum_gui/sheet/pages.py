"""How pages are cited: by their printed numbers, or else by their places in the file."""

from collections.abc import Sequence

from docsum_gui.core.document import Document, Span


def page_of(document: Document, span: Span | Sequence[int]) -> int:
    """The page on which a span starts, from 0."""
    return document.layout.leaves[document.words.leaf[span[0]]].page


def is_renumbered(document: Document) -> bool:
    """Whether any page bears another number than its place in the file."""
    return any(label and label != str(place) for place, label in enumerate(document.labels, 1))


def page_name(document: Document, page: int) -> str:
    """Its printed number, or else its place in the file. That is in brackets if others bear other numbers: "[7]"."""
    return document.labels[page] or (f"[{page + 1}]" if is_renumbered(document) else str(page + 1))


def cite(document: Document, pages: Sequence[int], places: bool = False) -> str:
    """From the first of the pages to the last: "p. 135" or "pp. 135–136", with `places` "p. 135; 7 in the file"."""
    ends = sorted({pages[0], pages[-1]})
    opening, place = "p" * len(ends), "–".join(str(page + 1) for page in ends)
    labels = [label for page in ends if (label := document.labels[page])]
    if len(labels) < len(ends):
        return f"{opening}. {place}{' of the file' * is_renumbered(document)}"
    printed = "–".join(labels)
    return f"{opening}. {printed}" + f"; {place} in the file" * (places and printed != place)
