"""Gaps, hyphens, doubts, page numbers, parts and the reader's notes, in every format."""

import csv
from dataclasses import replace

import numpy as np
import pymupdf
import pytest
import rispy

from docsum_gui.core.document import Document
from docsum_gui.core.layout import PageSize
from docsum_gui.core.marking.anchors import anchor_of
from docsum_gui.core.marking.annotations import notes_of
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.core.transcript import Transcript
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SHEET
from docsum_gui.export.output import Output
from docsum_gui.pages.source import Source
from docsum_gui.pages.text.layer import gather, read_page
from docsum_gui.sheet.content import passages, sentence_passage
from docsum_gui.sheet.cutting import cut_passages
from docsum_gui.sheet.excerpt import Excerpt
from docsum_gui.sheet.options import Options
from docsum_gui.sheet.passages import PassageKind, passage_of
from tests.export.writing import write


def said(kind, extract, folder):
    """All the text of an export, on one line."""
    write(kind, [extract], path := folder / f"out{kind.suffix}", Options(figures=False))
    if kind is SHEET:
        return " ".join(" ".join(page.get_text() for page in pymupdf.open(path)).split())
    if kind is HIGHLIGHTED:
        return " ".join(note.info["content"] for page in pymupdf.open(path) for note in page.annots())
    return path.read_text("utf-8-sig")


def row_of(extract, folder):
    return next(csv.DictReader(said(CSV, extract, folder).splitlines()))


def short(extract, **changes):
    document = replace(extract.document, abstract=(), headings=(), **changes)
    return replace(extract, document=document, chosen=(0,), keyphrases=())


def cut_one(extract, passage):
    return cut_passages(extract.source, Excerpt.of(extract.document.layout, [passage]), [passage])[passage]


each_kind = pytest.mark.parametrize("kind", [SHEET, HIGHLIGHTED, MARKDOWN, CSV, RIS], ids=lambda kind: kind.module)


@pytest.fixture
def gapped(of_text):
    """The second and third words of the first sentence are covered, and the sixth is passed over."""
    words, rows = of_text.document.words, of_text.document.sentences[0].words
    covered = replace(words, covered=np.isin(np.arange(len(words)), rows[1:3]))
    layout = replace(of_text.document.layout, words=covered)
    first, *rest = of_text.document.sentences
    return short(of_text, layout=layout, sentences=(replace(first, words=np.delete(rows, 5)), *rest))


@each_kind
def test_a_quotation_shows_its_gaps(kind, gapped, tmp_path):
    first, _, _, fourth, fifth, sixth = (gapped.document.words.text[r] for r in gapped.document.sentences[0].words[:6])
    assert f"{first} […] {fourth} {fifth} […] {sixth}" in said(kind, gapped, tmp_path)


def test_the_pictures_show_the_gaps_and_no_covered_pixel_without_any_spelling(gapped, of_text):
    [whole], [cut] = (cut_one(one, sentence_passage(one.document, 0)).spans for one in (of_text, gapped))
    assert [word.text for word in cut[:6]] == ["", "[…]", "", "", "[…]", ""]
    assert cut[1].pixels.min() == 0
    assert [cut[place].width for place in (0, 2, 3)] == pytest.approx([whole[p].width for p in (0, 3, 4)], abs=0.5)


def test_the_picture_of_a_compound_keeps_the_hyphen_that_its_text_keeps(of_scan, of_text):
    document, text = of_scan.document, list(of_text.document.words.text)
    row = int(np.flatnonzero(document.words.continues)[0])

    def joined(head, tail):
        text[row - 1 : row + 1] = head, tail
        passage = passage_of(PassageKind.SENTENCE, document, [np.array([row - 1, row])], Transcript.of_layer(text))
        return cut_one(of_scan, passage).spans[0][0]

    compound, plain = joined("maximum-", "entropy"), joined("sum-", "mary")
    assert (compound.text, plain.text) == ("maximum-entropy", "summary")
    assert compound.width > plain.width + 2
    assert joined("black;", "and").rows == (row - 1,)  # the mark only looked like a hyphen


@each_kind
def test_machine_read_text_says_so_and_points_out_its_doubtful_word(kind, of_spelled_scan, tmp_path):
    rows = of_spelled_scan.document.sentences[0].words
    word, text = of_spelled_scan.transcript.text[rows[2]], said(kind, short(of_spelled_scan), tmp_path)
    pointed = {
        SHEET: "machine-read. Dots mark the doubtful words",
        HIGHLIGHTED: f"Perhaps misread: {word}",
        MARKDOWN: f" *{word}* ",
        CSV: f'"machine-read","{word}"',
        RIS: f"may hold mistakes. Doubtful: {word}",
    }
    assert pointed[kind] in text
    assert " ".join(of_spelled_scan.transcript.text[row] for row in rows[:2]) in text


def test_a_word_that_was_split_falsely_is_whole_on_the_sheet_once_it_is_spelled(of_spelled_scan):
    document, transcript = of_spelled_scan.document, of_spelled_scan.transcript
    rows, text = document.sentences[0].words[3:6], list(transcript.text)
    text[rows[0]], text[rows[1]] = "whole", ""
    passage = passage_of(PassageKind.SENTENCE, document, [rows], replace(transcript, text=text))
    [words] = cut_one(of_spelled_scan, passage).spans
    assert [(word.text, len(word.rows)) for word in words] == [("whole", 2), (text[rows[2]], 1)]


def test_what_is_mostly_nonsense_is_given_only_as_a_picture(of_spelled_scan, tmp_path):
    extract, confidence = replace(short(of_spelled_scan), chosen=(0, 1)), of_spelled_scan.transcript.confidence.copy()
    confidence[extract.document.title] = confidence[extract.document.sentences[0].words] = 0.1
    extract = replace(extract, transcript=replace(extract.transcript, confidence=confidence))
    row = row_of(extract, tmp_path)
    assert (row["title"], row["summary"][:4]) == ("", "[…] ")
    assert said(MARKDOWN, extract, tmp_path).startswith("# ![scan.tif](")


def test_a_phrase_that_is_spelled_twice_is_shown_once(of_text):
    text, (one, other) = list(of_text.document.words.text), of_text.keyphrases
    text[one[0]], text[one[1]], text[other[0]], text[other[1]] = "Common", "Sense.", "common", "sense"
    sheet = passages(replace(of_text, transcript=Transcript.of_layer(text)))
    assert [passage.texts for passage in sheet if passage.kind is PassageKind.PHRASES] == [["Common Sense"]]


def test_a_cell_that_is_cut_says_so_and_so_does_its_row(of_text, tmp_path):
    CSV.bind([{"file": "a", "summary": "𝛼long word " * 3000, "warnings": "Old."}], Output(tmp_path / "a.csv"))
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert row["summary"].endswith((" word […]", " 𝛼long […]"))
    assert len(row["summary"].encode("utf-16-le")) <= 2 * 32_767
    assert row["warnings"] == "Cut short to fit a cell: summary. Old."


def test_pages_are_cited_as_printed_with_their_places_beside_them(of_bundle, tmp_path):
    assert "p. 135 " in said(SHEET, of_bundle, tmp_path)
    assert "(p. 135; 2 in the file)" in said(MARKDOWN, of_bundle, tmp_path)
    row = row_of(of_bundle, tmp_path)
    assert (row["summary_pages"], row["summary_labels"]) == ("1 2", "iv; 135")
    assert row["parts"] == "The first (p. iv; 1 in the file) | The second: a/b (p. 135; 2 in the file)"


def test_an_overview_gives_each_parts_title_with_its_sentences_and_a_part_has_a_sheet_of_its_own(of_bundle):
    def body(extract):
        kinds = (PassageKind.PART, PassageKind.SENTENCE)
        return [(one.kind.name, one.index) for one in passages(extract) if one.kind in kinds]

    second = of_bundle.chosen[1]
    assert body(of_bundle) == [("PART", 0), ("SENTENCE", 0), ("PART", 1), ("SENTENCE", second)]
    assert body(replace(of_bundle, chosen=(second,))) == [("PART", 0), ("PART", 1), ("SENTENCE", second)]
    assert body(replace(of_bundle, chosen=(second,), topic="x")) == [("PART", 1), ("SENTENCE", second)]
    own = passages(replace(of_bundle, part=1, chosen=(second,)))
    assert own[0].spans == (tuple(of_bundle.document.parts[1].title),)
    assert "part 2 of 2  ·  p. 135; 2 in the file" in own[1].label
    assert [one.index for one in own if one.kind is PassageKind.CONTENTS] == list(
        of_bundle.document.parts[1].headings[1:]
    )


@pytest.fixture
def noted(of_text):
    extract = short(of_text)
    document = extract.document
    picked, other = (anchor_of(document.layout, document.sentences[index].words) for index in (0, 3))
    typed = {"note": "Ask <b>Ann</b>\nTY  - BOOK", "tag": "=urgent", "title": "My title", "date": "3 May 1843"}
    typed |= {"authors": "Ada Byron and Jan van Dijk", "source": "Scientific Memoirs"}
    marks = {Mark(MarkKind.HIGHLIGHT, picked, "On the pick"), Mark(MarkKind.HIGHLIGHT, other[:3], "Elsewhere")}
    marks = frozenset(marks | {Mark(MarkKind(kind), (), text) for kind, text in typed.items()})
    return replace(extract, marks=marks, notes=tuple(notes_of(document, marks)))


@each_kind
def test_notes_highlights_and_tags_reach_every_format(kind, noted, tmp_path):
    text = said(kind, noted, tmp_path)
    assert [text.count(typed) for typed in ("On the pick", "Elsewhere", "Ann", "=urgent")] == [1] * 4
    if kind is not HIGHLIGHTED:
        assert " ".join(noted.document.words.text[row] for row in noted.document.sentences[3].words[:3]) in text
        assert all(typed in text for typed in ("My title", "1843", "Scientific Memoirs", "Dijk"))


def test_the_table_keeps_its_ten_columns_first_and_serves_as_a_finding_aid(noted, tmp_path):
    row = row_of(noted, tmp_path)
    assert " ".join(list(row)[:10]) == "file verdict pages title key_phrases summary summary_pages route warnings error"
    assert (row["creator"], row["date"], row["tags"]) == ("Ada Byron; Jan van Dijk", "3 May 1843", "'=urgent")


def test_ris_is_read_back_whole(noted, of_bundle, tmp_path):
    write(RIS, [noted, replace(of_bundle, part=1)], tmp_path / "a.ris", Options())
    whole, part = rispy.load(tmp_path / "a.ris", encoding="utf-8")
    assert (whole["title"], whole["year"], whole["secondary_title"]) == ("My title", "1843", "Scientific Memoirs")
    assert (whole["authors"], whole["keywords"]) == (["Byron, Ada", "van Dijk, Jan"], ["=urgent"])
    assert whole["file_attachments1"] == str(noted.source.paths[0])
    assert whole["notes"][0].startswith(
        f"Key sentences: “{noted.document.words.text[noted.document.sentences[0].words[0]]}"
    )
    assert whole["notes"][1] == "Ask &lt;b&gt;Ann&lt;/b&gt; TY  - BOOK"
    assert (part["type_of_reference"], part["title"], part["start_page"]) == ("CHAP", "The second: a/b", "135")


def text_extract(tmp_path, of_text, lines):
    """An extract of a page with those lines, whose one span is all its words."""
    (page := pymupdf.open().new_page()).insert_text((72, 100), lines, fontname="tiro", fontsize=12)
    page.parent.save(path := tmp_path / "page.pdf")
    layout = gather([read_page(pymupdf.open(path)[0])], [PageSize(*page.rect[2:])])
    document = Document(layout, (), None, (), (), ())
    return replace(of_text, source=Source((path,)), document=document), np.arange(len(layout.words))


def test_a_blank_left_for_a_page_number_stays_on_the_sheet(tmp_path, of_text):
    extract, span = text_extract(tmp_path, of_text, "See the opinion at ___ and its notes")
    [words] = cut_one(extract, passage_of(PassageKind.SENTENCE, extract.document, [span], None)).spans
    assert [word.rows for word in words] == [(row,) for row in range(8)]
    assert words[4].width > words[3].width


def test_a_chapters_number_stands_apart_from_its_name(tmp_path, of_text):
    extract, span = text_extract(tmp_path, of_text, "CHAPTER II\nTHE HARBOUR AND\nTHE TOWN")
    [words] = cut_one(extract, passage_of(PassageKind.PART, extract.document, [span], None)).spans
    white = [np.argmax((word.pixels < 200).any(axis=0)[::-1]) for word in words]
    assert white[1] > 20 > max(white[2:])
