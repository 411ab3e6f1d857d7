"""Each line gets its role, so that the body holds only sentences and the contents only headings."""

import textwrap
from dataclasses import replace

import numpy as np
import pytest

from docsum_gui.core.document import Role
from docsum_gui.core.layout import Bookmark
from docsum_gui.structure.build import build_document
from tests.structure.reading import layout_of, printed, text_of
from workshop.fit_structure.labels import true_words
from workshop.typeset import COURIER, Article, Design, Heading, Paragraph, SideBox, invent_article
from workshop.typeset import Role as Part
from workshop.typeset.article import Listing
from workshop.typeset.papers import PAPERS, random_paper
from workshop.typeset.prose import Writer

PLAIN = Design()
ARTICLE = invent_article(seed=3, displays=False)
PROSE = [part for part in ARTICLE.body if isinstance(part, Paragraph)]
SECTIONS = [(1, part.text) for part in ARTICLE.body if isinstance(part, Heading)]
ROW = PLAIN.body.but(align="left", indent=0, after=0.8)
PROGRAM = ("10 LET A = 5", "20 PRINT A", "30 GOTO 10", "RUN")
NAMES = ("Oak piles", "Iron gates and chains", "Stone from the north quarry", "Two nets")
ASIDES = {
    "program text": Listing(tuple(zip(PROGRAM)), ROW.but(family=COURIER, bold=True), (0.1,)),
    "a list": Listing(tuple((f"• {name}",) for name in NAMES), ROW, (0.05,)),
    "a table with no caption": Listing(tuple((name, "12 tons", "1,400") for name in NAMES), ROW, (0, 0.5, 0.75)),
    "continued from": Listing((("Continued from page 4",),), ROW.but(bold=True)),
    "an advertisement": SideBox(
        "Reed's Nets", ("BEST ON THE COAST", "Write for our free list.", "4 Mill Lane"), False, True
    ),
}


@pytest.mark.parametrize("aside", ASIDES.values(), ids=ASIDES)
def test_such_matter_is_neither_a_sentence_nor_a_heading(read, aside):
    found = read(replace(ARTICLE, body=(*ARTICLE.body[:3], aside, *ARTICLE.body[3:])), columns=1)
    assert found.sentences == found.wanted
    assert found.headings == SECTIONS


@pytest.mark.parametrize("leader", [" ", ". "])
def test_printed_contents_are_neither_sentences_nor_headings(read, leader):
    rows = tuple((f"{name} and the works at the harbour", str(3 + 2 * n)) for n, name in enumerate(NAMES * 3))
    contents = Listing(rows, ROW, (0, 0.92), Part.CONTENTS, leader, True)
    found = read(replace(ARTICLE, abstract=(), body=(contents, *ARTICLE.body)), columns=1, title_page=True)
    assert (found.sentences, found.headings) == (found.wanted, SECTIONS)
    assert Role.CONTENTS in {block.role for block in found.document.blocks}


def test_a_banner_and_a_bold_running_head_are_no_headings(read):
    loud = {"running": PLAIN.headings[1], "running_gap": 10, "marking": "Harbour Board"}
    found = read(invent_article(seed=3, paragraphs=50, displays=False), columns=1, **loud)
    assert (found.sentences, found.headings) == (found.wanted, SECTIONS)


def test_a_numbered_heading_needs_no_prose_under_it(read):
    table = ASIDES["a table with no caption"]
    names = ("1 Works", "1.1 Timber", "1.2 Stone", "1.3 Labour", "2 Costs")
    body = [Heading(names[0]), *PROSE[:4], *(part for name in names[1:4] for part in (Heading(name, 2), table))]
    found = read(replace(ARTICLE, body=(*body, Heading(names[4]), *PROSE[4:])), columns=1)
    assert found.headings == list(zip((1, 2, 2, 2, 1), names, strict=True))


@pytest.mark.parametrize(
    "numbers",
    [
        ("I.", "A.", "1.", "B.", "II."),
        ("ARTICLE I", "Section 1.", "(a)", "Section 2.", "ARTICLE II"),
        ("1.", "A.", "(1)", "B.", "2."),
    ],
    ids=lambda numbers: numbers[1],
)
def test_levels_follow_the_numbers_where_the_styles_are_alike(read, numbers):
    headings = [Heading(f"{number} {name}") for number, name in zip(numbers, (*NAMES, "Costs"), strict=True)]
    body = tuple(part for n, heading in enumerate(headings) for part in (heading, *PROSE[3 * n : 3 * n + 3]))
    assert [level for level, _ in read(replace(ARTICLE, body=body)).headings] == [1, 2, 3, 2, 1]


def test_sections_whose_names_are_only_underlined_are_all_found(read):
    names = [
        f"2.{n} {name}"
        for n, name in enumerate(("Votes", "Notice of Meetings", "Order of Business at the Annual Meeting") * 2, 1)
    ]
    body = tuple(part for n, name in enumerate(names) for part in (Heading(name, 2), *PROSE[2 * n : 2 * n + 2]))
    section = ROW.but(underlined=True, run_in=".", before=1)
    layout = read(Article("Bylaws", body), columns=1, headings=(section,) * 3, body=PLAIN.body.but(before=1)).layout
    document = build_document(replace(layout, graphics=()))
    assert [text_of(document, heading.words) for heading in document.headings] == [f"{name}." for name in names]


def test_an_articles_contents_leave_out_examples_and_back_matter(read):
    layout = read(replace(ARTICLE, body=(*ARTICLE.body[:3], Heading("Example 1", 2), *ARTICLE.body[3:]))).layout
    pages = {
        name: int(layout.pages_of([layout.words.text.index(name)])[0]) for _, name in (*SECTIONS, (1, "References"))
    }
    document = build_document(replace(layout, bookmarks=tuple(Bookmark(1, *each) for each in pages.items())))
    assert [(heading.level, text_of(document, heading.words)) for heading in document.headings] == SECTIONS


@pytest.mark.parametrize(("mark", "owner"), [("3.", 0), ("1.", 1)])
def test_a_footnote_under_the_next_case_goes_to_the_case_that_cites_it(mark, owner):
    def caption(top, one, other):
        return [(text, None, top + 16 * n, 10) for n, text in enumerate((one, "v.", other))]

    def note(mark, seed, word=""):
        lines = textwrap.wrap(" ".join((mark, *Writer(seed).sentences(3), word)), 105)
        return [(text, 54, 575 + 9 * n, 7.5) for n, text in enumerate(lines)]

    first = [*caption(90, "JOHN REED", "THE TEAL FERRY COMPANY"), (160, 33, 1), *note("1.", 6)]
    shared = [
        (84, 16, 2),
        *caption(310, "ADA MARSH", "THE HERON MILL COMPANY"),
        (380, 15, 3),
        *note(mark, 8, "dredger"),
    ]
    document = build_document(printed(first, [(84, 40, 4), *note("2.", 7)], shared, [(84, 40, 5)]))
    block = int(document.block_of[document.words.text.index("dredger")])
    assert document.blocks[block].role is Role.FOOTNOTE
    assert [block in part.blocks for part in document.parts] == [owner == 0, owner == 1]


@pytest.mark.parametrize("kind", PAPERS)
def test_the_body_of_other_papers_is_told_from_the_rest(kind):
    right = total = 0
    for seed in range(3):
        paper = random_paper(invent_article(seed, 40), seed, kind, 3)
        layout, truth = layout_of(paper.pdf), paper.truth
        true = true_words(
            layout, {"words": [[word.page, *np.divide(word.box, paper.design.paper * 2)] for word in truth.words]}
        )
        found = np.concatenate([sentence.words for sentence in build_document(layout).sentences])
        wanted = np.flatnonzero(np.isin(true, truth.having(Part.BODY)))
        right, total = right + 2 * len(np.intersect1d(found, wanted)), total + len(found) + len(wanted)
    assert right / total > 0.95


def test_a_line_of_a_footnote_that_is_measured_too_large_stays_out_of_the_body(read):
    noted = replace(PROSE[1], footnote="^{1}" + " ".join(PROSE[9].sentences[:3]))
    found = read(replace(ARTICLE, body=(*ARTICLE.body[:2], noted, *ARTICLE.body[3:])))
    words = found.layout.words
    note = next(block.words for block in found.document.blocks if block.role is Role.FOOTNOTE)
    size = np.where(words.line == words.line[note[0]] + 1, 1.3 * words.size, words.size)
    document = build_document(replace(found.layout, words=replace(words, size=size)))
    assert [s.words.tolist() for s in document.sentences] == [s.words.tolist() for s in found.document.sentences]


def test_numbered_paragraphs_full_of_dates_are_no_references(read):
    dated = (
        "The deadline of March {0}, 2009 for the disclosure of the experts is vacated and is re-set to May {0}, 2009."
    )
    items = [Paragraph((dated.format(10 + n),), label=f"{n}.") for n in range(1, 9)]
    found = read(
        Article("Joint Stipulation", (*PROSE[:6], *items)), columns=1, body=ROW.but(leading=2, before=1), hang=4
    )
    assert all(text in " ".join(found.sentences) for text in found.wanted)


def test_the_numbers_of_pleading_paper_stay_out_though_few_stand_beside_a_full_line():
    text = [("The parties have not sought any extension of the deadlines that were set in", 90, 100, 10)]
    text += [("the order of the court.", 90, 124, 10)]
    text += [(line, 90, y + 48, 10) for line, _, y, _ in text]
    numbers = [(str(n), 40, 76 + 24 * n, 10) for n in range(1, 21)]
    document = build_document(printed([*text, *numbers]))
    assert sum(block.role is Role.LINE_NUMBER for block in document.blocks) == len(numbers)


def test_pages_that_were_reduced_in_copying_are_no_small_print(read):
    found = read(Article("Agreement", tuple(PROSE * 4)), columns=1, body=ROW.but(leading=2, before=1, size=12))
    words = found.layout.words
    zoom = np.where(words.leaf > 0.6 * words.leaf.max(), 0.78, 1).astype(np.float32)
    lengths = {name: (getattr(words, name).T * zoom).T for name in ("box", "core", "baseline", "size")}
    document = build_document(replace(found.layout, words=replace(words, **lengths)))
    assert len(document.sentences) == len(found.wanted)
