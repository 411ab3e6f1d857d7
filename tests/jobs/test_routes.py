"""With no option given, each page is read in the way that suits it."""

import numpy as np
import pymupdf
import pytest

from docsum_gui.core.words import GAP
from docsum_gui.export.plain_text import page_texts
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from tests.text import covers
from tests.text.covers import LINES, SECRET

PRINTED = "\n".join(LINES) + "\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Analyzes some pages as one file, as `docsum analyze` does."""

    def read(*pages, **options):
        with pymupdf.open() as pdf:
            for page in pages:
                pdf.insert_pdf(page.parent)
            pdf.save(path := tmp_path_factory.mktemp("routes") / "in.pdf")
        return start(pool, Request(Source((path,)), **{"text_if_layered": True} | options)).result()

    with Pool(1) as pool:
        yield read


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
