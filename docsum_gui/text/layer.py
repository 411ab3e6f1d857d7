"""A PDF's text layer becomes the same words that vision finds in pixels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymupdf

from docsum_gui.model.layout import Box, Graphic, Layout, Leaf, PageSize
from docsum_gui.model.words import HYPHENS, Bools, Floats, Ints, Words
from docsum_gui.text.drawings import BACKDROP, read_drawings
from docsum_gui.text.fonts import MeasuredFont, measure_fonts
from docsum_gui.text.ocr_layer import evened, is_misfit, widened
from docsum_gui.text.terms import spelled_columns

ASCENT, DESCENT = 0.74, 0.22  # ems of ink above and below the baseline
OCR_ASCENT = 0.92  # OCR often sets its hidden letters too small or too low
MAX_WORD_GAP = 1.0  # ems; a gutter may be this narrow, and structure/ mends the lines that stretch further
STRETCHED_SPACE = 1.7  # times the page's usual space; a typescript's may pass MAX_WORD_GAP
LEVEL = 0.98  # cosine; a line within 11 degrees of the page's direction is read
SAME_BASELINE = 0.55  # ems; a superscript is raised by less, and the next line lies further
BLANK_CONTRAST, BLANK_SHARE = 25, 0.003  # grey levels from the paper, and the share of a blank page that may be so
MARGIN = 0.08  # of the page; stamps and download notices lie within it
FEWEST_WORDS = 25  # inside the margins, for a pictured page to count as having a text layer
OUTLINED_TEXT = 500  # paths on a page without words: its letters have been turned into curves
SOUND_SHARE = 0.75  # of the tokens with letters must look like words; sound articles have over 0.9
WORD = re.compile(r"\W*+(?:[^\W\d_]++[-‐–—/'’.\u00ad]*+)++[\W\d]*")
VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
UNMAPPED = re.compile(r"[\ufffd\x00-\x1f\ue000-\uf8ff]")


@dataclass(frozen=True)
class PageText:
    """One page's words, line by line, in the coordinates of `leaf`."""

    leaf: Leaf
    texts: tuple[str, ...]
    opens_line: Bools
    extent: Floats  # (n, 2): x0 and x1
    baseline: Floats
    em: Floats
    font: Ints  # index into `fonts`
    fonts: dict[str, MeasuredFont]
    graphics: Floats  # (n, 4)
    scanned: bool  # so that its text, if any, is from OCR
    misfit: bool  # and that text fits the ink badly
    unread: bool  # it shows matter that its text layer lacks


def read_page(page: pymupdf.Page) -> PageText:
    """Read a page's words, their fonts and its drawings."""
    drawing = page.get_displaylist(annots=False)
    layer = pymupdf.TextPage(drawing.get_textpage(pymupdf.TEXT_MEDIABOX_CLIP))
    lines = {
        (block["number"], number): line
        for block in layer.extractDICT()["blocks"]
        for number, line in enumerate(block["lines"])
    }
    leaf = _upright_leaf(page, list(lines.values()))
    lines = {key: line for key, line in lines.items() if np.dot(line["dir"], leaf.matrix[:, 0]) > LEVEL}
    found = [word for word in layer.extractWORDS() if word[5:7] in lines]
    spans = [_span_of(word, lines[word[5:7]]["spans"]) for word in found]
    drawings = read_drawings(page)
    scanned = drawings.hidden_text or drawings.pictured > BACKDROP
    fonts = measure_fonts({id(span): span for span in spans}.values(), None if scanned else drawing)
    numbers = {name: number for number, name in enumerate(fonts)}
    boxes = _on_leaf(leaf, np.array([word[:4] for word in found]))
    baseline = leaf.from_page(np.array([span["origin"] for span in spans]).reshape(-1, 2))[:, 1]
    em = np.array([span["size"] for span in spans]).clip(1)
    level = np.abs(np.diff(baseline)) < SAME_BASELINE * np.maximum(em[1:], em[:-1])
    order, opens_line = _lines(boxes[:, 0], boxes[:, 2], level, em)
    inner = (np.abs(baseline / leaf.height - 0.5) < 0.5 - MARGIN).sum()
    return PageText(
        leaf=leaf,
        texts=tuple(found[row][4] for row in order.tolist()),
        opens_line=opens_line,
        extent=widened(boxes[order, ::2], em[order], opens_line) if scanned else boxes[order, ::2],
        scanned=scanned,
        misfit=scanned and is_misfit(boxes[:, ::2], em, level),
        baseline=baseline[order],
        em=em[order],
        font=np.array([numbers[span["font"]] for span in spans], np.intp)[order],
        fonts=fonts,
        graphics=_on_leaf(leaf, drawings.boxes),
        unread=(inner < FEWEST_WORDS and drawings.pictured > BACKDROP and not _is_blank(drawing))
        or (not inner and drawings.paths > OUTLINED_TEXT),
    )


def is_sound(texts: Sequence[PageText]) -> bool:
    """Whether the layer covers every page, fits most of them, and reads as language."""
    pages = [page.texts for page in texts if page.texts]
    fits = sum(page.misfit for page in texts) < len(pages) / 2
    return fits and not any(page.unread for page in texts) and _reads_as_language(pages)


def gather(texts: Sequence[PageText], pages: Sequence[PageSize]) -> Layout:
    """The words of one or more pages, in the order given."""
    spelled = tuple(text for page in texts for text in page.texts)
    leaf = np.repeat(np.arange(len(texts), dtype=np.int32), [len(page.texts) for page in texts])
    x0, x1 = np.concatenate([page.extent for page in texts]).T
    baselines, ems = [page.baseline for page in texts], [page.em for page in texts]
    scanned = np.array([page.scanned for page in texts])
    baseline, em = np.concatenate(baselines), np.concatenate(evened(ems, baselines) if scanned.mean() > 0.5 else ems)
    x_height, bold, italic = _styles(texts).T
    opens = np.concatenate([page.opens_line for page in texts])
    continues = _second_halves(spelled, opens & (np.abs(np.diff(baseline, prepend=0) - 2 * em) < 1.3 * em))
    words = Words(
        leaf=leaf,
        line=(np.cumsum(opens) - 1).astype(np.int32),
        box=np.column_stack(
            [x0, baseline - np.where(scanned, OCR_ASCENT, ASCENT)[leaf] * em, x1, baseline + DESCENT * em]
        ).astype(np.float32),
        core=np.column_stack([x0, x1]).astype(np.float32),
        baseline=baseline.astype(np.float32),
        size=(x_height * em).astype(np.float32),
        bold=bold,
        italic=italic,
        continues=continues,
        covered=np.zeros(len(continues), bool),
        text=spelled,
        **spelled_columns(spelled, continues)._asdict(),
    )
    graphics = (Graphic(number, Box(*box)) for number, page in enumerate(texts) for box in page.graphics.tolist())
    return Layout("text", tuple(pages), tuple(page.leaf for page in texts), words, tuple(graphics))


def _upright_leaf(page: pymupdf.Page, lines: list[dict[str, Any]]) -> Leaf:
    """The page, turned so that most of its text runs from left to right."""
    angles = np.array([np.arctan2(line["dir"][1], line["dir"][0]) for line in lines] or [0])
    lengths = [sum(len(span["text"]) for span in line["spans"]) for line in lines] or [1]
    turns = np.round(angles / (np.pi / 2)).astype(int) % 4
    # Upright text counts for more, so that a sideways table does not cost the column beside it.
    most = (np.bincount(turns, np.add(lengths, 1), 4) * [5, 1, 1, 1]).argmax()
    angle = np.quantile(angles[turns == most], 0.5, method="nearest")
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * [page.rect.width, page.rect.height] @ turn
    width, height = np.ptp(corners, axis=0).tolist()
    return Leaf(page.number, width, height, np.column_stack([turn, turn @ corners.min(axis=0)]))


def _lines(x0: Floats, x1: Floats, level: Bools, em: Floats) -> tuple[Ints, Bools]:
    """The order of the words, and which of them then open a line. OCR may write those of a line in any order."""
    order = np.lexsort((x0, np.cumsum(np.append(True, ~level))[: len(x0)]))
    gaps, (smaller, larger) = x0[order[1:]] - x1[order[:-1]], np.sort([em[order[1:]], em[order[:-1]]], axis=0)
    usual = np.median(gaps[level & (gaps < 2 * larger)]) if (level & (gaps < 2 * larger)).any() else 0
    joined = level & (gaps < np.maximum(MAX_WORD_GAP * larger, STRETCHED_SPACE * usual)) & (larger < 2 * smaller)
    return order, np.append(True, ~joined)[: len(x0)]


def _on_leaf(leaf: Leaf, boxes: Floats) -> Floats:
    return np.sort(leaf.from_page(boxes.reshape(-1, 2, 2)), axis=1).reshape(-1, 4)


def _span_of(word: tuple[Any, ...], spans: list[dict[str, Any]]) -> dict[str, Any]:
    """The span that sets most of a word. A raised citation is smaller, and so never the one."""
    if len(spans) == 1:
        return spans[0]

    def claim(span: dict[str, Any]) -> float:
        x0, y0, x1, y1 = span["bbox"]
        shared = max(min(x1, word[2]) - max(x0, word[0]), 0) * max(min(y1, word[3]) - max(y0, word[1]), 0)
        return float(shared * span["size"] ** 6)

    return max(spans, key=claim)


def _is_blank(drawing: pymupdf.DisplayList) -> bool:
    """Whether nothing but paper shows inside the margins, as on the back of a scanned sheet."""
    zoom = 200 / max(drawing.rect.width, drawing.rect.height)
    pixmap = drawing.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY, alpha=False)
    grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
    top, left = (int(MARGIN * side) for side in grey.shape)
    inner = grey[top : len(grey) - top, left : grey.shape[1] - left]
    return bool((np.abs(inner - np.median(inner)) > BLANK_CONTRAST).mean() < BLANK_SHARE)


def _reads_as_language(pages: list[tuple[str, ...]]) -> bool:
    counts = Counter(token for page in pages for token in page)
    lettered = {token: n for token, n in counts.items() if UNMAPPED.search(token) or any(map(str.isalpha, token))}
    total = sum(lettered.values())
    sound = sum(n for token, n in lettered.items() if _looks_like_a_word(token))
    # Every language repeats its function words; random letters do not.
    repeats = total < 200 or len(lettered) < 0.9 * total
    return total > 0.25 * counts.total() and sound > SOUND_SHARE * total and repeats


def _looks_like_a_word(token: str) -> bool:
    cased = token[1:].islower() or token.istitle() or token.upper() == token or token.islower()
    return bool(cased and VOWEL.search(token) and not UNMAPPED.search(token) and WORD.fullmatch(token))


def _styles(texts: Sequence[PageText]) -> Floats:
    """(n, 3): the x-height in ems, boldness and slant of each word, by the best sample of its font on any page."""
    samples = sorted((item for page in texts for item in page.fonts.items()), key=lambda item: item[1].letters)
    fonts = dict(samples)
    uses: Counter[str] = Counter()
    for page in texts:
        uses.update(dict(zip(page.fonts, np.bincount(page.font).tolist(), strict=True)))
    body = fonts[uses.most_common(1)[0][0]] if uses else MeasuredFont(0, False, False)
    styles = {name: (font.x_height_beside(body), font.boldness(body), font.italic) for name, font in fonts.items()}
    tables = (np.array([styles[name] for name in page.fonts], np.float32).reshape(-1, 3) for page in texts)
    return np.concatenate([table[page.font] for table, page in zip(tables, texts, strict=True)])


def _second_halves(texts: Sequence[str], opens_next_line: Bools) -> Bools:
    continues = np.zeros(len(texts), bool)
    for row in (np.flatnonzero(opens_next_line[1:]) + 1).tolist():
        before = texts[row - 1]
        continues[row] = before[-1] in HYPHENS and before.rstrip(HYPHENS)[-1:].isalpha() and texts[row][0].islower()
    return continues
