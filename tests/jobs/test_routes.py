"""With no option given, each page is read in the way that suits it."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pymupdf
import pytest

from docsum_gui.core.marking.anchors import anchor_of, find_sentences, span_at
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.core.words import GAP
from docsum_gui.export.plain_text import page_texts
from docsum_gui.export.report import report
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pipeline import survey_document
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.search.hits import Concordance
from docsum_gui.search.query import SearchQuery
from docsum_gui.store.following import followed_record
from docsum_gui.store.layer_marks import on_print
from docsum_gui.summary.summarize import summarize
from tests.text import covers
from tests.text.covers import LINES, SECRET

PRINTED = "\n".join(LINES) + "\n"


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture(scope="module")
def read(pool, tmp_path_factory):
    """Analyzes some pages as one file, as `docsum analyze` does."""

    def read(*pages, **options):
        with pymupdf.open() as pdf:
            for page in pages:
                pdf.insert_pdf(page.parent)
            pdf.save(path := tmp_path_factory.mktemp("routes") / "in.pdf")
        return start(pool, Request(Source((path,)), **{"text_if_layered": True} | options)).result()

    return read


def texts(analysis):
    return page_texts(analysis.document, analysis.transcript)


def with_layer(paper, lines, shift):
    page = covers.scanned(paper, None)
    origin = np.add((50, 70), shift).tolist()
    page.insert_text(origin, "\n".join(lines), fontsize=12, lineheight=1.25, render_mode=3, fontname="tiro")
    return page


@pytest.mark.parametrize("shift", [(0, 0), (7, -6), (0, 15)])
def test_a_scan_reads_as_printed_whatever_its_layer_says_and_wherever_that_lies(read, shift):
    wrong = [line.replace("costs", "coats").replace("had", "ha8").replace("March", "May") for line in LINES]
    analysis = read(with_layer(covers.printed(), wrong, shift))
    assert (analysis.layout.route, analysis.layered, analysis.layout.warnings) == ("image", True, ())
    assert texts(analysis) == [PRINTED]


def test_text_that_lies_under_the_scan_is_a_layer_too(read):
    assert read(covers.scanned(covers.printed(), "under")).layout.route == "image"


def test_a_scan_is_spelled_unasked_only_if_it_has_a_layer_and_its_text_would_be_given(read):
    assert read(covers.scanned(covers.printed(), None)).transcript is None
    assert read(covers.scanned(covers.printed()), text_if_layered=False).transcript is None


RUSSIAN = (
    "Комитет рассмотрел бюджет проекта гавани и выяснил, что",
    "расходы выросли. Подрядчики сообщили, что работы были",
    "задержаны бурями, и ревизия проверит каждый счёт, который",
    "они прислали за последние три года больших работ.",
)


@pytest.mark.parametrize("shift", [(0, 0), (7, -6)])
def test_the_layer_supplies_a_script_that_we_cannot_spell_but_not_what_a_bar_covers(read, shift):
    paper, serif = covers.printed([]), pymupdf.Font("tiro")
    paper.insert_font("serif", fontbuffer=serif.buffer)
    paper.insert_text((50, 70), "\n".join(RUSSIAN), fontname="serif", fontsize=12, lineheight=1.25)
    covers.COVERS["black box"](paper, paper.search_for("Подрядчики")[0] + (-1, 1, 1, -1))
    scan = covers.scanned(paper, None)
    scan.insert_font("serif", fontbuffer=serif.buffer)
    origin = np.add((50, 70), shift).tolist()
    scan.insert_text(origin, "\n".join(RUSSIAN), fontname="serif", fontsize=12, lineheight=1.25, render_mode=3)
    analysis = read(scan, text_if_layered=False)
    assert texts(analysis) == ["\n".join(RUSSIAN).replace("Подрядчики", GAP) + "\n"]
    assert (analysis.layout.concealing, analysis.transcript.warnings) == ((0,), ())


@pytest.mark.parametrize(("packs", "spelled"), [(["heb"], False), ([], True)])
def test_a_summary_waits_for_no_text_that_tesseract_can_give_later(packs, spelled, monkeypatch, tmp_path):
    page = covers.printed([])
    page.insert_htmlbox((50, 50, 430, 190), "הוועדה בדקה את התקציב " * 10)
    page.parent.save(tmp_path / "in.pdf")
    monkeypatch.setattr("docsum_gui.recognize.tesseract.languages", lambda: packs)
    assert survey_document(Request(Source((tmp_path / "in.pdf",)), cache=False), None).spelled is spelled


@pytest.mark.parametrize("scan_first", [False, True])
def test_born_digital_pages_keep_their_text_among_scans_and_share_their_terms(read, scan_first):
    exact = [*LINES[:3], "a fee of ¤9 (¬ ¦ ³) was paid."]
    pages = [covers.printed(exact), covers.scanned(covers.printed(), None)][:: -1 if scan_first else 1]
    for _ in ("read", "cached"):
        analysis = read(*pages, text_if_layered=False)
        assert texts(analysis) == ["\n".join(exact) + "\n", PRINTED][:: -1 if scan_first else 1]
    layout, text = analysis.layout, np.array(list(analysis.transcript.text))
    assert [leaf.route for leaf in layout.leaves] == ["text", "image"][:: -1 if scan_first else 1]
    committee, budget = (layout.words.term[text == word].tolist() for word in ("committee", "budget"))
    assert (committee, budget) == ([committee[0]] * 4, [budget[0]] * 4)
    assert committee[0] != budget[0]
    stops = (layout.words.box[:, 2] - layout.words.core[:, 1])[text == "paid."]
    assert stops == pytest.approx([3], abs=0.5)  # the width of a period
    assert (np.diff(layout.words.line) >= 0).all()


def test_a_blank_scan_or_an_empty_page_does_not_change_the_route(read):
    assert read(covers.printed(), covers.scanned(covers.printed([]), None)).layout.route == "text"
    layout = read(covers.printed([]), covers.scanned(covers.printed(), None)).layout
    assert (layout.route, layout.mixed, [leaf.page for leaf in layout.leaves]) == ("image", False, [0, 1])


def test_a_scan_is_read_though_words_are_typed_on_it(read):
    page = covers.scanned(covers.printed(), None)
    page.insert_text((50, 160), "Exhibit 12, filed in May", fontsize=12)
    assert texts(read(page, text=True)) == [PRINTED + "Exhibit 12, filed in May\n"]


def test_type_on_a_picture_of_a_background_is_born_digital(read):
    page = covers.printed()
    page.insert_image(page.rect, pixmap=covers.picture(np.full((20, 48), 230)), keep_proportion=False, overlay=False)
    analysis = read(page)
    assert (texts(analysis), analysis.transcript.source) == ([PRINTED], "layer")


def test_words_beneath_a_bar_never_come_back_through_the_layer(read):
    covers.COVERS["black box"](paper := covers.printed(), covers.place("naby"))
    analysis = read(covers.scanned(paper))
    said = " ".join([*analysis.transcript.text, *analysis.transcript.other_readings.values()])
    assert SECRET.split()[1] not in said
    assert analysis.layout.concealing == (0,)


def found(query, analysis):
    return Concordance(analysis.document, analysis.transcript).hits(SearchQuery.parse(query))


@pytest.mark.parametrize("scan", [False, True])
@pytest.mark.parametrize(("rotation", "origin"), [(90, (30, 180)), (270, (440, 30))])
def test_text_that_runs_across_the_page_is_printed_and_found(read, scan, rotation, origin):
    page = covers.printed()
    page.insert_text(origin, "Tonnage of Marigold", fontsize=11, rotate=rotation)
    box = page.search_for("Marigold")[0]
    analysis = read(covers.scanned(page, None) if scan else page, covers.printed(), text=True)
    assert texts(analysis) == [PRINTED + "Tonnage of Marigold\n", PRINTED]
    [hit] = found("Marigold", analysis)
    assert (hit.page, hit.line) == (0, "Tonnage of Marigold")
    assert hit.boxes[0][1:] == pytest.approx(tuple(box), abs=5)
    assert [hit.page for hit in found("of", analysis)] == [0, 0, 0, 1, 1]


def test_a_sideways_table_beside_a_column_is_found_and_so_is_the_column(read):
    page = pymupdf.open().new_page()
    page.insert_textbox((50, 60, 290, 780), " ".join(LINES * 6), fontname="tiro", fontsize=11)
    ships = ["Marigold", "Endeavour", "Kittiwake", "Perseverance", "Albatross", "Nightingale"] * 2
    for row, ship in enumerate(ships):
        for column, cell in enumerate((ship, "Rotterdam", "timber and coal", f"{1870 + row} tons")):
            page.insert_text((330 + 16 * row, 760 - 160 * column), cell, fontname="tiro", fontsize=10, rotate=90)
    scan = pymupdf.open().new_page()
    scan.insert_image(scan.rect, pixmap=page.get_pixmap(dpi=250, colorspace=pymupdf.csGRAY))
    analysis = read(scan, text=True)
    hits = (found(word, analysis) for word in ("Kittiwake", "Rotterdam", "1875", "informant"))
    assert [sum(hit.exact for hit in own) for own in hits] == [2, 12, 1, 6]


def test_sideways_words_under_a_bar_stay_hidden(read):
    page = covers.printed()
    page.insert_text((30, 180), "Tonnage of Marigold", fontsize=11, rotate=90)
    covers.COVERS["black box"](page, page.search_for("Marigold")[0])
    analysis = read(page)
    assert texts(analysis) == [PRINTED + f"Tonnage of {GAP}\n"]
    assert "beneath its bars" in analysis.layout.warnings[0]


def test_a_stamp_in_the_margin_of_a_scan_is_found(read):
    page = covers.scanned(covers.printed())
    page.insert_text((380, 196), "DOCK-004711", fontsize=8)
    assert texts(read(page)) == [PRINTED + "DOCK-004711\n"]


def test_the_labels_of_a_plate_are_found_and_its_file_is_still_born_digital(read):
    analysis = read(covers.printed(), covers.scanned(covers.printed(["Eastern channel"]), None), text_if_layered=False)
    assert (analysis.layout.route, texts(analysis)) == ("text", [PRINTED, "Eastern channel\n"])


def test_scanned_verse_behind_a_born_digital_cover_is_still_a_scan(read):
    verse = covers.scanned(covers.printed(["The tide is out,", "the barges lie", "along the quay", "and wait."]), None)
    assert read(covers.printed(["Copied by the library"]), verse).layout.route == "image"


def test_a_page_that_has_ink_and_gives_no_words_is_named(read):
    drawn, black = covers.printed([]), covers.printed([])
    drawn.draw_circle((240, 100), 70, width=3)
    covers.COVERS["black box"](black, black.rect)
    blank, drawn_scan, black = (covers.scanned(page, None) for page in (covers.printed([]), drawn, black))
    warnings = read(covers.printed(), blank, drawn_scan, black, drawn).layout.warnings
    assert warnings == ("Not blank, but no words were found: pages 3-5.",)


def test_each_line_of_born_digital_text_has_its_script_and_direction(read):
    page = covers.printed()
    page.insert_htmlbox((50, 125, 400, 190), "<p>Комитет рассмотрел бюджет (GDP)</p><p>הוועדה בדקה את התקציב</p>")
    analysis = read(page)
    words = analysis.layout.words
    firsts = np.unique(words.line, return_index=True)[1]
    assert words.script[firsts].tolist() == [b"Latn"] * 4 + [b"Cyrl", b"Hebr"]
    assert words.right_to_left[firsts].tolist() == [False] * 5 + [True]
    assert json.loads(report("in.pdf", summarize(analysis.document)))["parts"][0]["script"] == "Latn"


def test_a_part_has_the_script_of_most_of_its_words(read):
    page = covers.printed([])
    page.insert_htmlbox((50, 50, 430, 190), " ".join(RUSSIAN))
    assert json.loads(report("in.pdf", summarize(read(page).document)))["parts"][0]["script"] == "Cyrl"


def test_marks_that_were_stored_on_an_ocr_layer_fall_on_their_sentences(pool, home):
    """Release 7cb80a6 stored them. The layer is in place on page 1, half a line off on 2, and a line off on 3."""
    fixtures = Path(__file__).parent / "fixtures"
    (home / "data").mkdir()
    shutil.copy(fixtures / "layered-shelf-2.sqlite3", home / "data" / "shelf.sqlite3")
    analysis = start(pool, Request(source := Source((fixtures / "layered.pdf",)), cache=False, text=True)).result()
    document, placed = analysis.document, defaultdict(list)
    for mark in sorted(followed_record(source, document.layout, pytest.fail).marks):
        sentences = [document.sentences[index].words for index in find_sentences(document, mark.anchor)]
        spans = [span_at(document.layout, mark.anchor)] if mark.kind is MarkKind.HIGHLIGHT else sentences
        placed[mark.kind] += [quote(document, span, analysis.transcript) for span in spans]
    delayed = "Several contractors told the clerk that work on the {} was delayed by storms and by poor planning."
    assert placed == {
        MarkKind.PIN: [delayed.format(place) for place in ("harbour", "river", "canal")],
        MarkKind.REJECT: ["Nobody objected."] * 3,
        MarkKind.HIGHLIGHT: ["every invoice"] * 2,
    }
    of_ink = frozenset(Mark(MarkKind.PIN, anchor_of(document.layout, one.words[:2])) for one in document.sentences)
    assert on_print(source, document.layout, of_ink) == of_ink
