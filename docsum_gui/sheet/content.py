"""What a summary sheet holds, from top to bottom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from docsum_gui.core.document import Document, Heading, Span
from docsum_gui.core.layout import Graphic
from docsum_gui.core.marking.annotations import tags_of
from docsum_gui.core.marking.marks import METADATA, MarkKind
from docsum_gui.core.metadata import side_by_side
from docsum_gui.core.transcript import Transcript
from docsum_gui.sheet.extract import Extract
from docsum_gui.sheet.pages import cite, page_name, page_of
from docsum_gui.sheet.passages import Passage, PassageKind, is_from_the_right, passage_of, printable

MAX_FIGURES = 3  # one row of thumbnails
MAX_CAPTION_WORDS = 24  # more than fits under a thumbnail
MAX_AUTHOR_WORDS = 30  # two lines; a longer list is left out, since a cut one would misstate who wrote it
MAX_HEADINGS = 120  # beyond this a table of contents is no longer taken in at a glance
MIN_PARTS_FOR_CONTENTS = 3  # the titles of this many parts are the table of contents
DOT = "  ·  "
ABSTRACT = "Author’s abstract"


def passages(extract: Extract, figures: bool = True, max_headings: int = MAX_HEADINGS) -> list[Passage]:
    """The sheet of a document, a part or some pages. That of a file of several parts is an overview of them."""
    general = extract.topic is None  # an answer to a question holds nothing else
    listed = len(_listed_parts(extract)) >= MIN_PARTS_FOR_CONTENTS
    sections = {
        _sentences_heading(extract): list(_sentences(extract)),
        "Notes": list(_notes(extract)),
        "Key phrases": phrases_passage(extract) if general else [],
        ABSTRACT: _abstract(extract) if general else [],
        "Contents": _contents(extract, max_headings) if general and not listed else [],
        "Figures": _figures(extract) if general and figures else [],
    }
    sheet = list(_head(extract))
    for name, body in sections.items():
        sheet += [Passage(PassageKind.SECTION, label=name), *body] if body else []
    if is_from_the_right(extract.document, [extract.document.sentences[index].words[0] for index in extract.chosen]):
        return [passage if passage.spans else replace(passage, right_to_left=True) for passage in sheet]
    return sheet


def title_passage(name: str, document: Document, transcript: Transcript | None = None) -> Passage:
    """The document's title, or else that name. What passes for the title of a page without prose is seldom one."""
    if document.title is None or not (document.sentences or document.abstract):
        return Passage(PassageKind.TITLE, label=printable(name))
    return passage_of(PassageKind.TITLE, document, [document.title], transcript)


def sentence_passage(document: Document, index: int, transcript: Transcript | None = None) -> Passage:
    return _quotation(PassageKind.SENTENCE, document, document.sentences[index].words, transcript, index)


def highlight_passage(document: Document, span: Span, transcript: Transcript | None = None) -> Passage:
    return _quotation(PassageKind.HIGHLIGHT, document, span, transcript, -1)


def heading_passage(document: Document, index: int, level: int = 0, transcript: Transcript | None = None) -> Passage:
    words = document.headings[index].words
    page = page_name(document, page_of(document, words))
    return passage_of(
        PassageKind.CONTENTS, document, [words], transcript, label=page, page=page, level=level, index=index
    )


def heading_depths(headings: Sequence[Heading]) -> list[int]:
    """Each heading's depth in a tree that starts at 0 and skips no level, as outlines and nested lists require."""
    depths: list[int] = []
    ancestors: list[int] = []
    for heading in headings:
        ancestors = [level for level in ancestors if level < heading.level]
        depths.append(len(ancestors))
        ancestors.append(heading.level)
    return depths


def _quotation(kind: PassageKind, document: Document, span: Span, transcript: Transcript | None, index: int) -> Passage:
    page = page_name(document, page_of(document, span))
    return passage_of(kind, document, [span], transcript, label=f"p. {page}", page=page, index=index)


def _head(extract: Extract) -> Iterator[Passage]:
    """The title, who wrote it and when, the file, and the warnings. What the reader has corrected is typed."""
    document, part = extract.document, extract.part
    own = document if part is None else document.parts[part]
    typed = {mark.kind: mark.text for mark in extract.marks if mark.kind in METADATA}
    if part is None:
        title = title_passage(document.name or extract.source.name, document, extract.transcript)
        title = Passage(PassageKind.TITLE, label=printable(name)) if (name := typed.get(MarkKind.TITLE)) else title
    else:
        title = _part_title(extract, part, PassageKind.TITLE)
    yield title
    spans = {MarkKind.AUTHORS: own.authors, MarkKind.SOURCE: own.source, MarkKind.DATE: own.date}
    spans = {kind: span for kind, span in spans.items() if span is not None and (part is not None or kind not in typed)}
    if printed := [span for span in spans.values() if span is not None and 0 < len(span) <= MAX_AUTHOR_WORDS]:
        pieces = [piece for span in printed for piece in side_by_side(document.words, span)]
        yield passage_of(PassageKind.AUTHORS, document, pieces, extract.transcript)
    if details := [typed[kind] for kind in METADATA[1:] if typed.get(kind) and kind not in spans]:
        yield Passage(PassageKind.NAME, label=printable(DOT.join(details)))
    yield Passage(PassageKind.NAME, label=_byline(extract, named=title.label == printable(extract.source.name)))
    yield from (Passage(PassageKind.NOTE, label=warning) for warning in document.warnings)


def _byline(extract: Extract, named: bool) -> str:
    document, count = extract.document, len(extract.document.layout.pages)
    facts = [] if named else [printable(extract.source.name)]
    if extract.part is not None:
        facts.append(f"part {extract.part + 1} of {len(document.parts)}")
    if len(extract.shown_pages) < count:
        facts.append(cite(document, extract.shown_pages, places=True))
    else:
        facts.append("1 page" if count == 1 else f"{count:,} pages")
    return DOT.join(facts)


def _abstract(extract: Extract) -> list[Passage]:
    document, abstract = extract.document, extract.abstract
    paragraphs = ([one.words for one in group] for _, group in groupby(abstract, lambda sentence: sentence.paragraph))
    return [passage_of(PassageKind.ABSTRACT, document, spans, extract.transcript) for spans in paragraphs]


def phrases_passage(extract: Extract) -> list[Passage]:
    """The key phrases as one passage, if there are any. Of those that are spelled alike, the first is kept."""
    if not extract.keyphrases:
        return []
    every = passage_of(PassageKind.PHRASES, extract.document, extract.keyphrases, extract.transcript)
    distinct: dict[object, Span] = {}
    for place, (text, span) in enumerate(zip(every.texts, extract.keyphrases, strict=True)):
        distinct.setdefault(text.casefold() or place, span)
    return [passage_of(PassageKind.PHRASES, extract.document, list(distinct.values()), extract.transcript)]


def _listed_parts(extract: Extract) -> list[int]:
    """Those that an overview names: any with a chosen sentence, and the main ones unless there is a topic."""
    document = extract.document
    if extract.part is not None or len(document.parts) == 1:
        return []
    quoted = set(map(document.part_of_sentence, extract.chosen))
    complete = extract.topic is None and extract.pages is None
    return [index for index, part in enumerate(document.parts) if index in quoted or (complete and part.main)]


def _sentences_heading(extract: Extract) -> str:
    if extract.topic is not None:
        return f"On “{printable(extract.topic)}”" if extract.topic else "On the topic"
    return "Overview" if len(_listed_parts(extract)) > 1 else "Key sentences"


def _sentences(extract: Extract) -> Iterator[Passage]:
    """Under the titles of their parts, if there are several, and each with the reader's note on it."""
    document, parts = extract.document, _listed_parts(extract)
    notes = {tuple(note.span.tolist()): note for note in extract.notes if note.span is not None and note.text}
    by_part = {part: list(group) for part, group in groupby(extract.chosen, document.part_of_sentence)}
    for part in parts or by_part:
        if parts:
            yield _part_title(extract, part, PassageKind.PART)
        for index in by_part.get(part, ()):
            yield (sentence := sentence_passage(document, index, extract.transcript))
            if note := notes.get(sentence.spans[0]):
                yield _remark(note.text, level=1)
    if extract.topic is not None and not extract.chosen:
        yield Passage(PassageKind.NOTE, label="Nothing was found on this topic.")


def _part_title(extract: Extract, index: int, kind: PassageKind) -> Passage:
    """As it is printed, unless the reader has named the part."""
    document, part = extract.document, extract.document.parts[index]
    name, page = printable(extract.part_name(index)), page_name(document, part.page)
    if part.title is None or any(part.name == typed for _, typed in document.edits.names):
        return Passage(kind, label=name, page=page, index=index)
    title = _last_words(document, part.title, name) if kind is PassageKind.PART and name != part.name else part.title
    return passage_of(kind, document, [title], extract.transcript, label=name, page=page, index=index)


def _last_words(document: Document, span: Span, text: str) -> Span:
    """The end of a span that spells the text, or else all of it."""
    ends = accumulate((document.layout.spelling(row) for row in span[::-1].tolist()), lambda end, word: word + end)
    wanted = re.sub(r"\W", "", text)
    return next((span[-count:] for count, end in enumerate(ends, 1) if re.sub(r"\W", "", end) == wanted), span)


def _notes(extract: Extract) -> Iterator[Passage]:
    """The reader's tags, notes and highlights, but for the notes that stand under a chosen sentence."""
    document = extract.document
    if tags := tags_of(extract.marks):
        yield _remark(f"Tags: {', '.join(tags)}")

    chosen = {tuple(document.sentences[index].words.tolist()) for index in extract.chosen if extract.notes}
    for note in extract.notes:
        if note.span is None:
            yield _remark(extract.worded(note))
        elif not (note.text and tuple(note.span.tolist()) in chosen):
            yield highlight_passage(document, note.span, extract.transcript)
            yield from [_remark(note.text, level=1)] if note.text else []


def _remark(text: str, level: int = 0) -> Passage:
    return Passage(PassageKind.REMARK, label="\n".join(map(printable, text.strip().splitlines())), level=level)


def _contents(extract: Extract, limit: int) -> list[Passage]:
    """As many whole levels of the tree as fit the limit."""
    document, headings = extract.document, extract.headings
    depths = heading_depths([document.headings[index] for index in headings])
    too_deep = max(sorted(depths)[limit], 1) if len(depths) > limit else len(depths)
    shown = [(index, depth) for index, depth in zip(headings, depths, strict=True) if depth < too_deep][:limit]
    entries = [heading_passage(document, index, depth, extract.transcript) for index, depth in shown]
    note = Passage(PassageKind.NOTE, label=f"{len(shown)} of {len(depths):,} headings")
    return entries + [note] * (len(shown) < len(depths))


def _figures(extract: Extract) -> list[Passage]:
    """The main figures: the largest, and those with a caption before those without."""
    document = extract.document

    def weight(index: int) -> tuple[bool, float]:
        figure = document.figures[index]
        return len(figure.caption) > 0, (figure.box.x1 - figure.box.x0) * (figure.box.y1 - figure.box.y0)

    main = [
        document.figures[index] for index in sorted(sorted(extract.figures, key=weight, reverse=True)[:MAX_FIGURES])
    ]
    captions = [figure.caption[:MAX_CAPTION_WORDS] for figure in main]
    places = tuple(Graphic(figure.leaf, figure.box) for figure in main)
    pages = "\n".join(page_name(document, document.layout.leaves[figure.leaf].page) for figure in main)
    return [passage_of(PassageKind.FIGURES, document, captions, extract.transcript, figures=places, page=pages)] * bool(
        main
    )
