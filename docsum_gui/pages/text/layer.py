"""A PDF's text layer becomes the same words that vision finds in pixels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pymupdf

from docsum_gui.core.layout import Box, Graphic, Layout, Leaf, PageSize, Route
from docsum_gui.core.quoting.writing import has_right_to_left
from docsum_gui.core.words import GAP, HYPHENS, Bools, Floats, Ints, Words
from docsum_gui.pages.hidden.doubts import BACKDROP, Drawings
from docsum_gui.pages.hidden.words import VisibleWords, are_of_ocr
from docsum_gui.pages.pdf.drawing import draw_grey, printed_drawing
from docsum_gui.pages.raster import MARGIN, Raster, is_blank
from docsum_gui.pages.text.directions import as_read, passages
from docsum_gui.pages.text.extraction import LayerWords, TextLayer, on_leaf, on_page
from docsum_gui.pages.text.fonts import MeasuredFont, evened, measure_fonts
from docsum_gui.pages.text.terms import spelled_columns, with_scripts

ASCENT, DESCENT = 0.74, 0.22  # ems of ink above and below the baseline
OCR_ASCENT = 0.92  # OCR often sets its hidden letters too small or too low
MOST_OFF_INK = 0.3  # of a page's words; if more lie on blank paper, the layer is not this scan's
GLANCE = (300, 300)  # pixels of a page that tell whether it is blank
FEWEST_WORDS = 25  # inside the margins, for a pictured page to count as having a text layer
MOST_STAMPED = 150  # words that may be typed or stamped on a scan
SMALL_SCAN = 0.15  # of the page; a letter or a cutting that is pasted on it fills more
OUTLINED_TEXT = 500  # paths on a page without words: its letters may have been turned into curves
MOST_UNMAPPED = 0.5  # of a page's words; a page of formulas has fewer
MOST_MISSHAPEN = 0.03  # of a page's words; more, and the program that wrote it has kept only the shapes of its letters
# A vowel sign of an Indian script with no letter before it, or a glyph that has no letter beside one of a shaped script
MISSHAPEN = re.compile("(?:^| )[\u093f\u09bf\u09c7\u0a3f\u0abf\u0bc6-\u0bc8]|[\u0590-\u0dff][\ufffd\x00-\x1f]")
TRACED_FONT = re.compile(r"Fd\d+(-Identity-H)?|\*.+-\d+(-Identity-H)?")  # made by Acrobat's OCR from a scan's letters
SOUND_SHARE = 0.75  # of the tokens with letters must look like words; sound articles have over 0.9
WORD = re.compile(r"\W*+(?:[^\W\d_]++[-‐–—/'’.\"\u00ad\u200c\u05be\u05f3\u05f4]*+)++[\W\d]*")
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
    covered: Bools  # stands for hidden words
    fonts: dict[str, MeasuredFont]
    graphics: Floats  # (n, 4)
    scanned: bool  # so that its text, if any, is from OCR
    pictured: bool  # it has few words beside a picture or a drawing, which may hold its running text
    lacking: bool  # it is a scan, and its layer is missing or lies beside the print
    hidden: Floats  # (n, 4) on the page: the x-bands of the words that it holds and does not show
    conceals: bool  # some of those tell what the page does not
    barred: bool  # and something opaque lies on some of them
    across: tuple["PageText", ...] = ()  # the text that runs in other directions, each on a leaf of its own

    @property
    def route(self) -> Route | None:
        return "text" if self.texts else None

    def on_page(self, page: int) -> "PageText":
        """With its number in the document, which may be of several files."""
        across = tuple(text.on_page(page) for text in self.across)
        return replace(self, leaf=replace(self.leaf, page=page), across=across)


def read_digital(page: pymupdf.Page) -> PageText | None:
    """The same as `read_page`, but None if the page is a picture, whatever text it carries, or its text is unmapped."""
    drawings = Drawings(page)
    if drawings.pictured and not drawings.runs:
        return None
    layer = TextLayer(page, drawing := printed_drawing(page), drawings.has_replacements)
    leaf, words = layer.directions[0]
    if (drawings.pictured > BACKDROP and not _inner(words, leaf).any()) or (drawings.paths and not len(words)):
        return None
    traced = np.array([bool(TRACED_FONT.fullmatch(span["font"])) for span in words.span], bool)
    unmapped = sum(bool(UNMAPPED.search(text)) for text in words.text)
    if 2 * (are_of_ocr(words, leaf, drawings) | traced).sum() > len(words) or unmapped > MOST_UNMAPPED * len(words):
        return None
    if len(MISSHAPEN.findall(" ".join(words.text))) > MOST_MISSHAPEN * len(words):
        return None
    return _read(page, drawing, drawings, layer)


def read_page(page: pymupdf.Page) -> PageText:
    """Read the words that a page shows, their fonts and its drawings. On a scan they are those of its OCR layer."""
    drawing, drawings = printed_drawing(page), Drawings(page)
    return _read(page, drawing, drawings, TextLayer(page, drawing, drawings.has_replacements))


def read_stamps(page: pymupdf.Page) -> list[PageText]:
    """The text that shows on a scan, like a Bates number or a library's notice, for each direction in which it runs."""
    if not (drawings := Drawings(page)).runs:
        return []
    drawing, texts = printed_drawing(page), []
    for leaf, words in TextLayer(page, drawing, drawings.has_replacements).directions:
        if len(typed := words.take(~are_of_ocr(words, leaf, drawings))):
            texts.append(_leaf_text(drawing, drawings, leaf, VisibleWords(page, drawings, leaf, typed)))
    return [text for text in texts if not text.covered.all()]


def hidden_words(page: pymupdf.Page) -> Floats:
    """(n, 4) on the page: the x-bands of the words that it holds and does not show, in whatever way."""
    return read_page(page).hidden


def _read(page: pymupdf.Page, drawing: pymupdf.DisplayList, drawings: Drawings, layer: TextLayer) -> PageText:
    if drawings.clipped_text or page.parent.xref_get_key(page.parent.pdf_catalog(), "OCProperties")[0] != "null":
        layer.add_undrawn()
    main, *across = (
        _leaf_text(drawing, drawings, leaf, VisibleWords(page, drawings, leaf, words))
        for leaf, words in layer.directions
    )
    return replace(
        main,
        hidden=np.vstack([layer.undrawn, *(text.hidden for text in (main, *across))]),
        conceals=bool(len(layer.undrawn)) or any(text.conceals for text in (main, *across)),
        barred=any(text.barred for text in (main, *across)),
        across=tuple(text for text in across if not text.covered.all()),
    )


def _leaf_text(drawing: pymupdf.DisplayList, drawings: Drawings, leaf: Leaf, visible: VisibleWords) -> PageText:
    words = visible.words
    scanned, backdrop = visible.from_ocr, drawings.pictured > BACKDROP
    sampled = {id(span): span for span in words.span[~words.covered]} or {id(span): span for span in words.span}
    fonts = measure_fonts(sampled.values(), None if scanned or backdrop else drawing)
    numbers = {name: number for number, name in enumerate(fonts)}
    inner = _inner(words, leaf).sum()
    beside_picture = drawings.pictured > SMALL_SCAN or drawings.paths > OUTLINED_TEXT
    return PageText(
        leaf=leaf,
        texts=tuple(words.text.tolist()),
        opens_line=visible.opens_line,
        extent=np.column_stack([words.x0, words.x1]),
        baseline=words.baseline,
        em=words.em,
        font=np.array([numbers.get(span["font"], 0) for span in words.span], np.intp),
        covered=words.covered,
        fonts=fonts,
        graphics=on_leaf(leaf, drawings.graphics(on_page(leaf, words.boxes(ASCENT, DESCENT)[words.covered]))),
        scanned=scanned,
        pictured=(inner < FEWEST_WORDS and beside_picture) or (inner < MOST_STAMPED and backdrop),
        lacking=visible.off_ink > MOST_OFF_INK
        or (inner < FEWEST_WORDS and backdrop and not is_blank(draw_grey([drawing], GLANCE, 255))),
        hidden=visible.hidden,
        conceals=visible.conceals,
        barred=visible.barred,
    )


def _inner(words: LayerWords, leaf: Leaf) -> Bools:
    """Whether each word is shown inside the margins."""
    return ~words.covered & (np.abs(words.baseline / leaf.height - 0.5) < 0.5 - MARGIN)


def with_gaps_barred(raster: Raster, text: PageText) -> Raster:
    """The page with a black bar on each gap of its text, so that vision sees what a white or coloured box hides."""
    rows = text.covered
    (x0, x1), baseline, em = text.extent[rows].T, text.baseline[rows], text.em[rows]
    boxes = on_page(text.leaf, np.column_stack([x0, baseline - ASCENT * em, x1, baseline + DESCENT * em]))
    pixels, hidden = raster.pixels.copy(), tuple(Box(*box) for box in boxes.tolist())
    for box in hidden:
        pixels[raster.area(box)] = 0
    return replace(raster, image=pixels, hidden=raster.hidden + hidden)


def gather(texts: Sequence[PageText], pages: Sequence[PageSize]) -> Layout:
    """The words of one or more pages, in the order given."""
    texts = [passage for page in texts for passage in _as_read(page)]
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
        covered=np.concatenate([page.covered for page in texts]),
        text=spelled,
        **spelled_columns(spelled, continues)._asdict(),
    )
    words = with_scripts(words, em)
    graphics = (Graphic(number, Box(*box)) for number, page in enumerate(texts) for box in page.graphics.tolist())
    layout = Layout("text", tuple(pages), tuple(page.leaf for page in texts), words, tuple(graphics))
    across = [text for page in texts for text in page.across]
    return replace(layout, ocr_layer=bool(scanned.any()), extra=gather(across, pages) if across else None)


def _as_read(page: PageText) -> Iterator[PageText]:
    """The page in the order of reading, with a leaf for each passage that changes its direction."""
    if not has_right_to_left("".join(page.texts)):
        yield page
        return
    for right_to_left, lines in passages(page.texts, page.opens_line):
        rows, texts = as_read(page.texts, lines, right_to_left)
        (line, first, last), leaf = rows.T, page.leaf.directed("rtl" if right_to_left else "ltr")
        extent = np.column_stack([page.extent[first, 0], page.extent[last, 1]])
        yield replace(
            page,
            leaf=leaf,
            texts=tuple(texts),
            opens_line=np.diff(line, prepend=-1) > 0,
            extent=leaf.width - extent[:, ::-1] if right_to_left else extent,
            graphics=on_leaf(leaf, on_page(page.leaf, page.graphics)),
            **{name: getattr(page, name)[first] for name in ("baseline", "em", "font", "covered")},
        )
        page = replace(page, graphics=page.graphics[:0], across=())


def reads_as_language(pages: Sequence[PageText]) -> bool:
    """Whether the pages' text is words, and not what a font with a wrong map or a failed OCR gives."""
    counts = Counter(token for page in pages for token in page.texts if token != GAP)
    lettered = {token: n for token, n in counts.items() if UNMAPPED.search(token) or any(map(str.isalpha, token))}
    total = sum(lettered.values())
    sound = sum(n for token, n in lettered.items() if _looks_like_a_word(token))
    # Every language repeats its function words; random letters do not.
    repeats = total < 200 or len(lettered) < 0.9 * total
    return not counts or (total > 0.25 * counts.total() and sound > SOUND_SHARE * total and repeats)


def _looks_like_a_word(token: str) -> bool:
    token = "".join(letter for letter in token if letter.isascii() or unicodedata.category(letter)[0] != "M")
    cased = token[1:].islower() or token.istitle() or token.upper() == token or token.islower()
    return bool(cased and VOWEL.search(token) and not UNMAPPED.search(token) and WORD.fullmatch(token))


def _styles(texts: Sequence[PageText]) -> Floats:
    """(n, 3): the x-height in ems, boldness and slant of each word, by the best sample of its font on any page."""
    samples = sorted((item for page in texts for item in page.fonts.items()), key=lambda item: item[1].letters)
    fonts = dict(samples)
    uses: Counter[str] = Counter()
    for page in texts:
        uses.update(dict(zip(page.fonts, np.bincount(page.font, minlength=len(page.fonts)).tolist(), strict=True)))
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
