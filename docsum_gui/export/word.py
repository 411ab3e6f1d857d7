"""A Word file: each quotation with its citation, the reader's notes, and a list of references.

It has real headings and languages, so a screen reader can move through it.
"""

import html
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import docx
import numpy as np
import py3langid
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_UNDERLINE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from PIL import Image

from docsum_gui.core.imprint import uncapitalized
from docsum_gui.core.metadata import Reference, cited_part, locator
from docsum_gui.core.quoting.quotation import QuotedWord
from docsum_gui.core.quoting.writing import FROM_THE_RIGHT, is_right_to_left, joined, spaces
from docsum_gui.core.words import STRUCK
from docsum_gui.export.citations import Citations
from docsum_gui.export.material import MACHINE_READ, Material
from docsum_gui.export.output import Output
from docsum_gui.sheet.content import passages
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.options import PAPERS, Options
from docsum_gui.sheet.passages import Passage, PassageKind, printable
from docsum_gui.sheet.reflow import set_words
from docsum_gui.sheet.typeset import Tone

OWN_LANGUAGE = "en"  # of the headings and citations
# Word orders runs by their own direction, so only these run against their paragraph, by whether that is right to left.
LETTER = rf"[^\W\d_{FROM_THE_RIGHT}]"
CONTRARY = {
    True: re.compile(rf"({LETTER}(?:[^{FROM_THE_RIGHT}]*[^\W_{FROM_THE_RIGHT}])?)"),
    False: re.compile(rf"([{FROM_THE_RIGHT}](?:(?:(?!{LETTER}).)*[{FROM_THE_RIGHT}])?[\u0591-\u05c7\u064b-\u065f]*)"),
}
FEWEST_LETTERS = 60  # from which a language can be told
MEASURE, SCALE = 400.0, 3.0  # points, and pixels a point, of words that are given as a picture
MARGIN, INDENT = 57, 22  # points
FACE = "Calibri"
# For each style: its size, the space before and after it, and its left indent, all in points, and its colour.
STYLES = {
    "Normal": (11, 0, 6, 0, Tone.INK),
    "Title": (22, 0, 8, 0, Tone.INK),
    "Heading 1": (13, 14, 4, 0, Tone.ACCENT),
    "Heading 2": (11.5, 8, 3, 0, Tone.ACCENT),
    "Heading 3": (11, 6, 3, 0, Tone.QUIET),
    "Quote": (11, 0, 5, INDENT, Tone.INK),
    "Note": (11, 0, 6, 0, Tone.ACCENT),
    "Note on Quote": (11, 0, 6, 2 * INDENT, Tone.ACCENT),
    "Remark": (9, 0, 4, 0, Tone.QUIET),
    "Bibliography": (10, 0, 3, INDENT, Tone.INK),
}
QUOTED = (PassageKind.SENTENCE, PassageKind.HIGHLIGHT, PassageKind.ABSTRACT)

Cited = tuple[Reference, str]  # with the name of its file


class Paragraph(NamedTuple):
    style: str
    words: Sequence[QuotedWord] | str
    depth: int = 0  # of a heading, below the document's title
    cited: Cited | None = None
    pages: str = ""
    picture: bytes = b""  # of words that could not be spelled


@dataclass(frozen=True)
class Section:
    """What one document gives."""

    title: str
    reference: Cited
    paragraphs: list[Paragraph]
    topic: str | None
    machine_read: bool
    options: Options


def prepare(material: Material) -> Section | None:
    """None if only notes are wanted, and the document has none."""
    extract, options = material.extract, material.options
    if options.only_notes and not extract.notes:
        return None
    reference, bare = material.reference(extract.part), replace(extract, chosen=(), topic=None)

    def wanted(spelled: Extract) -> list[Passage]:
        spelled = replace(bare, transcript=spelled.transcript) if options.only_notes else spelled
        return list(_wanted(passages(spelled, figures=False, max_headings=0), options.only_notes))

    shown, topic = material.spelled(wanted), None if options.only_notes else extract.topic
    paragraphs = [one for passage in shown for one in _paragraphs(passage, material)]
    quoted = {
        one.cited[0].details.title for one in paragraphs if one.cited
    }  # a file may have no title, and its part one
    title = uncapitalized(reference.details.title or (quoted.pop() if len(quoted) == 1 else "")) or extract.source.name
    return Section(title, (reference, extract.source.name), paragraphs, topic, material.machine_read, options)


def bind(sections: Sequence[Section], output: Output) -> None:
    options, topic = sections[0].options, sections[0].topic
    cited = [[one.cited for one in section.paragraphs if one.cited] or [section.reference] for section in sections]
    citations = Citations(options.style, [one for own in cited for one in own])
    several = len(sections) > 1 or bool(topic)
    title = topic or ("Highlights and notes" if options.only_notes else f"Summaries of {len(sections)} documents")
    document = _blank(options.paper, printable(title if several else sections[0].title))
    if any(section.machine_read for section in sections):
        document.add_paragraph(f"{MACHINE_READ} Doubtful words have dots under them.", "Remark")
    for section in sections:
        language = _language(" ".join(word.text for one in section.paragraphs for word in _words(one) if one.cited))
        if several:
            _add(document, Paragraph("Heading", section.title), 1, language, citations)
        for paragraph in section.paragraphs:
            _add(document, paragraph, several + paragraph.depth, language, citations)
    if listed := citations.listed():
        document.add_heading("Works Cited" if options.style == "mla" else "References", 1)
    for entry in listed:
        _add_html(document.add_paragraph(style="Bibliography"), entry)
    with output.writing_unlocked() as draft:
        document.save(str(draft))


def _wanted(sheet: Sequence[Passage], only_notes: bool) -> Iterator[Passage]:
    """The sections of the sheet that hold quotations or notes. One that stands alone needs no heading."""
    sections: list[list[Passage]] = [[]]
    for passage in sheet:
        sections += [[]] * (passage.kind is PassageKind.SECTION)
        sections[-1].append(passage)
    own = (PassageKind.HIGHLIGHT, PassageKind.REMARK)
    kinds = own if only_notes else (*own, *QUOTED, PassageKind.PHRASES, PassageKind.PART)
    kept = [section for section in sections[1:] if any(passage.kind in kinds for passage in section)]
    yield from (passage for passage in sections[0] if passage.kind is PassageKind.NOTE and not only_notes)
    yield from kept[0][1:] if len(kept) == 1 else (passage for section in kept for passage in section)


def _paragraphs(passage: Passage, material: Material) -> Iterator[Paragraph]:
    extract = material.extract
    match passage.kind:
        case PassageKind.SECTION:
            yield Paragraph("Heading", passage.label, 1)
        case PassageKind.PART:
            yield Paragraph("Heading", passage.label, 1 + (extract.topic is None))
        case PassageKind.NOTE:
            yield Paragraph("Remark", passage.label)
        case PassageKind.REMARK:
            yield Paragraph("Note on Quote" if passage.level else "Note", passage.label)
        case PassageKind.PHRASES:
            yield Paragraph("Normal", "; ".join(filter(None, passage.texts)))
        case kind if kind in QUOTED:
            rows = np.concatenate(passage.spans)
            part = extract.part if extract.part is not None else cited_part(extract.document, int(rows[0]))
            cited, pages = (material.reference(part), extract.source.name), locator(extract.document, rows)
            words = [word for span in passage.quoted for word in span] if all(passage.texts) else []
            yield Paragraph("Quote", words, 0, cited, pages, b"" if words else _picture(passage, material))


def _picture(passage: Passage, material: Material) -> bytes:
    pixels = set_words(passage, material.cutter.images([passage])[passage], MEASURE).render(SCALE)
    Image.fromarray(pixels).save(encoded := io.BytesIO(), "PNG", dpi=(72 * SCALE,) * 2)
    return encoded.getvalue()


def _words(paragraph: Paragraph) -> Sequence[QuotedWord]:
    return [QuotedWord(paragraph.words, ())] if isinstance(paragraph.words, str) else paragraph.words


def _language(text: str, otherwise: str = OWN_LANGUAGE) -> str:
    return str(py3langid.classify(text)[0]) if len(text) >= FEWEST_LETTERS else otherwise


def _blank(paper: str, title: str) -> Any:
    """A document with its paper, styles, language and title."""
    document = docx.Document()
    page, properties = document.sections[0], document.core_properties
    page.page_width, page.page_height = map(Pt, PAPERS[paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(MARGIN)
    for name, (size, before, after, left, tone) in STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        font, form = document.styles[name].font, document.styles[name].paragraph_format
        font.size, font.italic, font.color.rgb = Pt(size), False, RGBColor(*(round(255 * c) for c in tone.value))
        font.cs_italic = False  # that of Arabic, Hebrew and Hindi
        form.space_before, form.space_after, form.left_indent, form.line_spacing = Pt(before), Pt(after), Pt(left), 1.05
    document.styles["Normal"].font.name = FACE
    document.styles["Bibliography"].paragraph_format.first_line_indent = Pt(-INDENT)
    properties.title, properties.language, properties.author, properties.comments = title[:255], OWN_LANGUAGE, "", ""
    properties.created = properties.modified = datetime.now(UTC)
    _add(document, Paragraph("Title", title), 0, OWN_LANGUAGE, None)
    return document


def _add(document: Any, paragraph: Paragraph, level: int, language: str, citations: Citations | None) -> None:
    added = document.add_paragraph(style=f"Heading {level}" if paragraph.style == "Heading" else paragraph.style)
    words = _words(paragraph)
    text = joined(texts := [word.text for word in words])
    if is_right_to_left(text.split()):
        added._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    if paragraph.picture:
        described = f"Words on page {paragraph.pages} that could not be read"
        added.add_run().add_picture(io.BytesIO(paragraph.picture))._inline.docPr.set("descr", described)
    elif paragraph.cited:
        _add_text(added, "“", language)
        for space, word in zip(spaces(texts), words, strict=True):
            _add_text(added, space, language)
            _add_text(added, word.text, language, word.doubtful)
        _add_text(added, "”", language)
    else:
        is_title = paragraph.style == "Heading" and not paragraph.depth
        _add_text(added, text, language if is_title else _language(text))
    if paragraph.cited and citations:
        _add_html(added, f" {citations.cite(paragraph.cited, paragraph.pages)}")


def _add_text(paragraph: Any, text: str, language: str, doubtful: bool = False) -> None:
    """Words that are alike go on in one run."""
    look: dict[str, Any] = {"underline": WD_UNDERLINE.DOTTED if doubtful else None, "strike": STRUCK in text or None}
    for piece, look["rtl"] in _directed(paragraph, "\n".join(map(printable, text.replace(STRUCK, "").split("\n")))):
        last = paragraph.runs[-1] if paragraph.runs else None
        if last and all(getattr(last.font, name) == value for name, value in look.items()):
            last.text += piece
            continue
        run = paragraph.add_run(piece)
        for name, value in look.items():
            setattr(run.font, name, value)
        if language != OWN_LANGUAGE:
            kind = "w:bidi" if look["rtl"] else "w:eastAsia" if language in ("zh", "ja", "ko") else "w:val"
            run._r.get_or_add_rPr().append(OxmlElement("w:lang", {qn(kind): language}))


def _directed(paragraph: Any, text: str) -> list[tuple[str, bool | None]]:
    """Text for a paragraph in pieces, each with whether it runs from the right."""
    is_from_right = paragraph._p.get_or_add_pPr().find(qn("w:bidi")) is not None
    pieces = enumerate(CONTRARY[is_from_right].split(text))
    return [(piece, (is_from_right != bool(place % 2)) or None) for place, piece in pieces if piece]


def _add_html(paragraph: Any, text: str) -> None:
    """Add a citation, with the italics, bold and raised figures of its style."""
    tags: set[str] = set()
    for closing, tag, words in re.findall(r"<(/?)(\w+)[^>]*>|([^<]+)", text):
        tags = tags - {tag} if closing else tags | {tag}
        for piece, is_from_right in _directed(paragraph, html.unescape(words)):
            font = paragraph.add_run(piece).font
            font.rtl = is_from_right
            font.italic, font.bold, font.superscript = ((name in tags) or None for name in ("i", "b", "sup"))
