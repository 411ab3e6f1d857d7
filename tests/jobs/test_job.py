"""A file's way through real workers."""

import os
import shutil
from concurrent.futures import CancelledError

import numpy as np
import pymupdf
import pytest
from PIL import Image

from docsum_gui.core.errors import DocsumError, LockedFile, UnreadableFile, WorkerFailed
from docsum_gui.core.quoting.quotation import quote
from docsum_gui.jobs import pipeline
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Lane, Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source
from docsum_gui.store.cache import Cache
from tests.jobs import worker_tasks
from tests.pages.scanner_forms import Pdf, encoded
from tests.text import covers


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture(scope="module")
def clean(pool, scanned_pdf):
    return analyzed(pool, scanned_pdf, cache=False)


@pytest.fixture(scope="module")
def images(scanned):
    return [Image.fromarray(image > 127) for image in scanned.images]


def request(*paths, password=None, **options):
    return Request(Source(paths, password), **options)


def analyzed(pool, *paths, progress=None, **options):
    return start(pool, request(*paths, **options), progress=progress).result()


def assert_same_words(analysis, clean, pages=(0, 1)):
    ours, theirs = (one.layout.page_boxes(np.arange(len(one.layout.words))) for one in (analysis, clean))
    np.testing.assert_allclose(ours, theirs, atol=0.2)
    assert tuple(leaf.page for leaf in analysis.layout.leaves) == pages


def test_a_second_analysis_comes_from_the_cache_even_if_the_file_has_moved(pool, scanned_pdf, clean, tmp_path):
    first, second = [], []
    analyzed(pool, scanned_pdf, progress=lambda *counts: first.append(counts))
    again = analyzed(
        pool, shutil.copy(scanned_pdf, tmp_path / "moved.pdf"), progress=lambda *counts: second.append(counts)
    )
    assert (first, second) == ([(0, 2), (1, 2), (2, 2)], [(0, 2), (2, 2)])
    assert_same_words(again, clean)


def test_a_damaged_cache_is_rebuilt(pool, printed_pdf):
    words = tuple(analyzed(pool, printed_pdf).layout.words.text)
    [entry] = Cache().folder.iterdir()
    entry.write_bytes(b"damaged")
    assert tuple(analyzed(pool, printed_pdf).layout.words.text) == words
    assert tuple(Cache().load(entry.name).words.text) == tuple(words)


def test_a_locked_file_and_one_read_without_the_cache_leave_nothing_behind(pool, printed_pdf, tmp_path, home):
    with pymupdf.open(printed_pdf) as pdf:
        pdf.save(locked := tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_128, user_pw="secret")
    unlocked, uncached = analyzed(pool, locked, password="secret"), analyzed(pool, printed_pdf, cache=False)
    assert list(unlocked.layout.words.text) == list(uncached.layout.words.text)
    assert not list(home.iterdir())
    with pytest.raises(LockedFile):
        analyzed(pool, locked)


def test_the_route_is_the_text_layer_only_where_there_is_one_and_it_is_wanted(
    pool, printed_pdf, clean, images, tmp_path
):
    assert clean.layout.route == "image"
    assert analyzed(pool, printed_pdf).layout.route == "text"
    assert analyzed(pool, printed_pdf, route="image").layout.words.text is None
    images[0].save(tmp_path / "page.png")
    with pytest.raises(UnreadableFile, match=r"page.png has no text layer"):
        analyzed(pool, tmp_path / "page.png", route="text")


@pytest.mark.parametrize("layer", ["garbage", "stamp"])
def test_a_worthless_text_layer_changes_nothing(layer, pool, scanned_pdf, clean, tmp_path):
    with pymupdf.open(scanned_pdf) as pdf:
        for page in pdf:
            if layer == "garbage":
                page.insert_text((60, 90), "Tl1e rnc;tl ~od ,vas lJl'e xq ifl tbc c11t.\n" * 40, render_mode=3)
            else:
                page.insert_text((60, page.rect.height - 12), "Downloaded from the archive in May.", fontsize=8)
        pdf.save(tmp_path / "layered.pdf")
    assert_same_words(analyzed(pool, tmp_path / "layered.pdf"), clean)


def test_a_born_digital_cover_does_not_hide_the_scan(pool, scanned_pdf, clean, tmp_path):
    with pymupdf.open(scanned_pdf) as pdf:
        pdf.insert_page(0, "This copy was made for you by the library, and its use is subject to the terms.\n" * 3)
        pdf.save(tmp_path / "covered.pdf")
    layout = analyzed(pool, tmp_path / "covered.pdf").layout
    assert layout.route == "image"
    assert (layout.pages_of(np.arange(len(layout.words))) > 0).sum() == len(clean.layout.words)


def test_joined_pages_read_as_one_document_and_the_lost_ones_are_named(pool, images, clean, tmp_path):
    paths = [tmp_path / f"{number}.tif" for number in range(1, 6)]
    contents = [encoded(image, "TIFF", dpi=(300, 300), compression="group4") for image in images]
    for path, content in zip(paths, [b"", contents[0], contents[0][:999], b"junk", contents[1]], strict=True):
        path.write_bytes(content)
    analysis = analyzed(pool, *paths)
    assert_same_words(analysis, clean, pages=(1, 4))
    assert "1.tif is empty." in analysis.document.warnings
    assert "Damaged and left out: pages 1, 3-4." in analysis.document.warnings


def test_joined_pdfs_keep_their_text_and_count_their_pages_through(pool, printed_pdf, tmp_path):
    layout = analyzed(pool, printed_pdf, shutil.copy(printed_pdf, tmp_path / "more.pdf")).layout
    assert (layout.route, [leaf.page for leaf in layout.leaves]) == ("text", [0, 1, 2, 3])


def test_a_file_with_no_readable_page_is_an_error(pool, images, tmp_path):
    (tmp_path / "cut.png").write_bytes(encoded(images[0], "PNG")[:999])
    with pytest.raises(UnreadableFile, match=r"cut.png is damaged or cut short"):
        analyzed(pool, tmp_path / "cut.png")


@pytest.mark.skipif(os.name != "nt", reason="elsewhere an open file can be deleted")
def test_a_file_can_be_deleted_soon_after_its_analysis(pool, scanned_pdf, tmp_path):
    analyzed(pool, path := shutil.copy(scanned_pdf, tmp_path / "scan.pdf"))
    assert worker_tasks.once_closed(path.unlink)


def test_a_blank_page_is_a_warning_and_no_error(pool, tmp_path):
    (tmp_path / "blank.pdf").write_bytes(Pdf().page((700, 900), content=" ").data())
    document = analyzed(pool, tmp_path / "blank.pdf").document
    assert not document.sentences
    assert "No running text" in document.warnings[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda path: path.write_bytes(b"%PDF-"), "changed"), (lambda path: path.unlink(), "was not found")],
)
def test_a_file_that_changes_under_the_analysis_gives_no_result(change, cause, pool, scanned_pdf, tmp_path):
    if cause == "was not found" and os.name == "nt":
        pytest.skip("Windows deletes no file that is open")
    path = shutil.copy(scanned_pdf, tmp_path / "scan.pdf")
    with pytest.raises(UnreadableFile, match=f"scan.pdf {cause}"):
        analyzed(pool, path, progress=lambda done, _: done == 1 and change(path))
    assert not list(Cache().folder.glob("*"))


def test_cancel_drops_the_pages_that_wait(pool, scanned_pdf, monkeypatch):
    def submit(*call, **limit):
        tasks.append(Lane.submit(job.lane, *call, **limit))
        return tasks[-1]

    tasks = []
    with pool._changed:  # nothing starts until the lane is watched
        job = start(pool, request(scanned_pdf), progress=lambda *_: job.cancel())
        monkeypatch.setattr(job.lane, "submit", submit)
    with pytest.raises(CancelledError):
        job.result()
    pool.submit(abs, 1).result()
    assert [task.cancelled() for task in tasks] == [True, True]


def test_a_fault_of_ours_on_one_page_costs_that_page_and_is_not_cached(scanned_pdf, monkeypatch):
    survey = pipeline.survey_document(request(scanned_pdf, route="image"), Cache())
    first, second = (task.arguments[0] for task in survey.page_tasks([0, 1]))
    found = [pipeline.read_page(first)]
    monkeypatch.setattr("docsum_gui.jobs.scanning.segment_leaves", lambda *_: 1 / 0)
    layout, _ = pipeline.merge_pages(survey, [*found, pipeline.read_page(second)])
    assert len(layout.leaves) == 1
    assert "fault in docsum: page 2. ZeroDivisionError" in layout.warnings[0]
    assert not list(Cache().folder.glob("*"))


def test_spelling_a_scan_changes_none_of_its_words_and_is_cached(pool, scanned, scanned_pdf, clean):
    assert analyzed(pool, scanned_pdf).transcript is None
    spelled, steps = analyzed(pool, scanned_pdf, text=True), []
    np.testing.assert_array_equal(spelled.layout.words.term, clean.layout.words.term)
    assert quote(spelled.document, spelled.document.title, spelled.transcript) == scanned.truth.text_of(
        scanned.truth.title
    )
    again = analyzed(pool, scanned_pdf, text=True, progress=lambda *counts: steps.append(counts))
    assert (list(again.transcript.text), steps) == (list(spelled.transcript.text), [(0, 2), (2, 2)])


def test_text_that_lies_unseen_over_a_scan_counts_as_machine_read(pool, printed_pdf, tmp_path):
    with pymupdf.open(printed_pdf) as pdf, pymupdf.open() as scan:
        page = scan.new_page(width=pdf[0].rect.width, height=pdf[0].rect.height)
        page.insert_image(page.rect, pixmap=pdf[0].get_pixmap(dpi=150, colorspace=pymupdf.csGRAY))
        for span in (
            s for b in pdf[0].get_text("dict")["blocks"] for line in b.get("lines", ()) for s in line["spans"]
        ):
            page.insert_text(span["origin"], span["text"], fontsize=span["size"], fontname="tiro", render_mode=3)
        scan.save(tmp_path / "ocr.pdf")
    sources = [analyzed(pool, path, route="text").transcript.source for path in (printed_pdf, tmp_path / "ocr.pdf")]
    assert sources == ["layer", "ocr layer"]


def test_a_crash_or_an_unforeseen_error_costs_one_file(pool, printed_pdf):
    crashed, failed, after = (start(pool, request(printed_pdf), then) for then in (worker_tasks.crash, int, None))
    with pytest.raises(WorkerFailed, match=r"article.pdf .* crashed"):
        crashed.result()
    with pytest.raises(DocsumError, match=r"article.pdf .* TypeError"):
        failed.result()
    assert after.result().document.sentences


@pytest.mark.parametrize("cover", ["white box", "yellow box", "noisy image", "shading", "black box"])
@pytest.mark.parametrize("as_scan", [False, True])
def test_words_that_the_file_holds_under_a_cover_are_a_gap_in_pixels_too(pool, tmp_path, cover, as_scan):
    page = covers.scanned(covers.printed()) if as_scan else covers.printed()
    covers.COVERS[cover](page, covers.place())
    page.parent.save(tmp_path / "covered.pdf")
    layout = analyzed(pool, tmp_path / "covered.pdf", route="image", cache=False).layout
    [box] = layout.page_boxes(np.flatnonzero(layout.words.covered))
    assert box[::2] == pytest.approx(tuple(covers.place())[::2], abs=4)
    assert layout.concealing == (0,)


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize("left_in", [True, False])
def test_a_bar_in_the_scan_conceals_only_what_the_layer_still_holds(pool, tmp_path, left_in, turn):
    covers.COVERS["black box"](paper := covers.printed(), covers.place())
    lines = covers.LINES if left_in else [line.split(covers.SECRET)[0] for line in covers.LINES]
    (page := covers.scanned(paper, lines=lines)).set_rotation(turn)
    page.parent.save(tmp_path / "barred.pdf")
    layout = analyzed(pool, tmp_path / "barred.pdf", route="image", cache=False).layout
    assert (layout.words.covered.sum(), layout.concealing) == (1, (0,) * left_in)
