"""Work follows a document into another file whose pages look the same, and into no other."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import Image

from docsum_gui.core.marking.anchors import anchor_of, span_at
from docsum_gui.core.marking.annotations import unplaced
from docsum_gui.core.marking.marks import Mark, MarkKind, Verdict
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.following import followed_record
from docsum_gui.store.records import Record
from docsum_gui.store.user_store import UserStore

NOUNS = [
    "tenant",
    "landlord",
    "harbour",
    "budget",
    "council",
    "dredging",
    "orchard",
    "ledger",
    "witness",
    "railway",
    "pension",
    "school",
]
NOTE, TAG = Mark(MarkKind.NOTE, (), "Ask Ann"), Mark(MarkKind.TAG, (), "lease")


def typed(*seeds, filled=""):
    """A page for each seed, with something filled in on the first."""
    document = pymupdf.open()
    for seed in seeds:
        page, rng = document.new_page(width=420, height=360), np.random.default_rng(seed)
        for line in range(14):
            words = " of the ".join(rng.choice(NOUNS, rng.integers(2, 5)))
            page.insert_text((40, 50 + 18 * line), f"The {words}.", fontname="tiro")
    document[0].insert_text((40, 320), f"Sum: {filled}", fontname="tiro")
    return document


def pictured(document, dpi=200, form="PNG"):
    scan = pymupdf.open()
    for page in document:
        pixmap = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
        Image.frombytes("L", (pixmap.w, pixmap.h), pixmap.samples).save(data := io.BytesIO(), form)
        scan.new_page(width=420, height=360).insert_image(page.rect, stream=data.getvalue(), keep_proportion=False)
    return scan


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


class Desk:
    def __init__(self, pool, folder):
        self._pool, self.path = pool, folder / "scan.pdf"

    def save(self, document, name="scan.pdf"):
        self.path = self.path.with_name(name)
        self.path.write_bytes(document.tobytes(garbage=4, deflate=True))
        return self

    def open(self):
        self.source, self.told = Source((self.path,)), []
        self.layout = start(self._pool, Request(self.source)).result().layout
        return followed_record(self.source, self.layout, self.told.append)

    def mark(self, *pages, described=True):
        """A highlight of the first words of each page, with a note, a tag and a verdict."""
        self.open()
        rows = np.arange(len(self.layout.words))
        spans = {page: rows[self.layout.pages_of(rows) == page][:8] for page in pages}
        marks = {
            Mark(MarkKind.HIGHLIGHT, anchor_of(self.layout, span), str(page), f"words of {page}")
            for page, span in spans.items()
        }
        UserStore().change_marks(content_hash(self.source), frozenset(), frozenset({*marks, NOTE, TAG}))
        UserStore().set_field(content_hash(self.source), "verdict", Verdict.KEEP)
        if described:
            self.open()

    def highlights(self):
        """Each one's note, with the page on which its eight words are found; None if it has no place."""
        marks = frozenset(mark for mark in self.open().marks if mark.anchor)
        spans = {mark.text: span_at(self.layout, mark.anchor) for mark in marks}
        assert {text for text, span in spans.items() if len(span) != 8} == {
            m.text for m in unplaced(self.layout, marks)
        }
        return {text: int(self.layout.pages_of(span)[0]) if len(span) else None for text, span in spans.items()}


@pytest.fixture
def desk(pool, tmp_path):
    return Desk(pool, tmp_path)


def annotated(document):
    page = document[0]
    page.add_text_annot((60, 60), "Seen")
    page.add_highlight_annot(pymupdf.Rect(40, 60, 300, 90))
    page.add_freetext_annot(pymupdf.Rect(200, 300, 400, 340), "See also")
    return document


def with_unseen_text(document):
    document[0].insert_text((40, 50), "The tenant of the orchard", render_mode=3)
    return document


def turned(document):
    document[1].set_rotation(90)
    return document


def recompressed(document):
    return pictured(document, 150, "JPEG")


@pytest.mark.parametrize("change", [annotated, with_unseen_text, turned, recompressed])
def test_all_work_follows_a_scan_that_is_saved_in_another_way(change, desk):
    desk.save(pictured(typed(1, 2))).mark(0, 1)
    record = desk.save(change(pymupdf.open("pdf", desk.path.read_bytes()))).open()
    assert record.marks > {NOTE, TAG} and record.verdict is Verdict.KEEP
    assert desk.highlights() == {"0": 0, "1": 1}


def test_files_with_the_same_pages_go_on_sharing_their_work(desk):
    desk.save(typed(1, 2)).mark(0)
    first = content_hash(desk.source)
    desk.save(typed(1, 2), "elsewhere.pdf").open()
    UserStore().change_marks(content_hash(desk.source), frozenset({NOTE}), frozenset())
    assert first != content_hash(desk.source)
    assert NOTE not in UserStore().record(first).marks and TAG in UserStore().record(first).marks


def test_marks_move_with_their_pages_and_one_whose_page_is_gone_waits_with_its_words(desk):
    desk.save(whole := typed(1, 2, 3, 4)).mark(0, 1, 3)
    (edited := pymupdf.open("pdf", whole.tobytes())).select([0, 3, 2])
    edited.insert_pdf(typed(9), start_at=0)
    assert desk.save(edited).highlights() == {"0": 1, "1": None, "3": 2}
    assert desk.told == ["Highlight, no longer in this file · “words of 1”: 1"]
    edited.insert_pdf(whole, from_page=1, to_page=1)
    assert desk.save(edited).highlights() == {"0": 1, "1": 4, "3": 2}


def test_an_excerpt_and_a_bundle_get_the_marks_of_their_own_pages(desk):
    desk.save(typed(7), "letter.pdf").mark(0)
    desk.save(whole := typed(1, 2, 3, 4)).mark(1, 2)
    (excerpt := pymupdf.open("pdf", whole.tobytes())).select([2])
    assert desk.save(excerpt, "part.pdf").highlights() == {"2": 0}
    assert (desk.open().verdict, len(desk.open().marks)) == (None, 1)
    whole.insert_pdf(typed(7))
    assert desk.save(whole, "bundle.pdf").highlights() == {"1": 1, "2": 2, "0": 4}


def with_field(value):
    document, field = typed(1, 2), pymupdf.Widget()
    field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "sum", value
    field.rect = pymupdf.Rect(80, 305, 200, 325)
    document[0].add_widget(field)
    return document


def typewritten(value):
    (document := typed(1, 2))[0].add_freetext_annot(pymupdf.Rect(80, 305, 200, 325), value)
    return document


FORMS = {
    "another scan": lambda value: pictured(typed(int(value))),
    "a scanned form": lambda value: pictured(typed(1, filled=value), form="JPEG"),
    "a form of several pages": lambda value: typed(1, 2, 3, 4, filled=value),
    "a letter with the same enclosures": lambda value: typed(int(value), 2, 3, 4),
    "a form with fields": with_field,
    "a form that is typed onto": typewritten,
}


@pytest.mark.parametrize("form", FORMS)
def test_another_document_under_the_same_name_inherits_nothing(form, desk):
    desk.save(FORMS[form]("1500")).mark(0)
    assert desk.save(FORMS[form]("1800")).open() == Record()


def test_work_on_a_file_that_was_never_described_is_found_by_its_boxes(desk):
    desk.save(whole := typed(1, 2, 3)).mark(0, 1, 2, described=False)
    whole.select([2, 0])
    assert desk.save(whole).highlights() == {"0": 1, "1": None, "2": 0}
    assert desk.open().verdict is Verdict.KEEP


def test_or_by_the_revision_that_a_viewer_has_left_in_the_file(desk):
    desk.save(typed(1, 2)).mark(described=False)
    annotated(pymupdf.open(desk.path)).saveIncr()
    assert desk.open().marks == {NOTE, TAG}


def test_or_by_the_file_itself_which_also_tells_a_form_from_another(desk):
    desk.save(typed(1, filled="1500"), "ann.pdf").mark(0, described=False)
    assert desk.save(typed(1, filled="1800"), "bob.pdf").open() == Record()
    assert desk.save(typed(1, filled="1500"), "ann.searchable.pdf").highlights() == {"0": 0}


def test_a_stored_description_still_fits_the_pages_of_which_it_was_taken(desk, home):
    (home / "data").mkdir()
    shutil.copy(Path(__file__).parent / "fixtures" / "shelf-3.sqlite3", home / "data" / "shelf.sqlite3")
    record = desk.save(typed(1, 2), "copy.pdf").open()
    assert record == UserStore().record("ab" * 32) and record.verdict is Verdict.MAYBE
    assert "the sealed order" in {mark.words for mark in record.marks}


def test_a_damaged_description_is_passed_over(desk, home):
    desk.save(typed(1, 2)).mark(0)
    with closing(sqlite3.connect(home / "data" / "shelf.sqlite3")) as store, store:
        store.execute("UPDATE files SET pages = x'00', path = 7")
    assert desk.save(typed(1, 2)).open() == Record()
