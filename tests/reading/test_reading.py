import shutil
import sqlite3

import numpy as np
import pymupdf
import pytest

from docsum_gui.anchors import anchor_of
from docsum_gui.errors import LockedFile, StoreError
from docsum_gui.export.passages import Kind
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.reading.events import Change, State
from docsum_gui.store.records import Mark, MarkKind, Place, Verdict
from docsum_gui.store.shelf import Shelf
from docsum_gui.summary.models import load_model
from docsum_gui.training.labels import read_labels


def texts(reading, indices):
    return [reading.text_of(reading.document.sentences[index].words) for index in sorted(indices)]


def test_the_slider_takes_a_prefix_of_the_ranking_and_its_words_are_cut_ahead(session, article):
    reading = session.open(article)
    order = reading.ranking.order.tolist()
    assert reading.chosen == tuple(sorted(order[:6]))
    session.until(lambda: order[20] in [cut.index for cut in reading.clippings if cut.kind is Kind.SENTENCE])
    reading.set_length(20)
    assert [passage.index for passage in reading.passages if passage.kind is Kind.SENTENCE] == sorted(order[:20])
    assert all(passage in reading.clippings for passage in reading.passages if passage.spans)


def test_pins_and_rejections_hold_against_the_slider_and_can_be_undone(session, article):
    reading = session.open(article)
    best, second, *_, worst = reading.ranking.order.tolist()
    reading.set_length(2)
    reading.pin(worst)
    reading.reject(best)
    assert set(reading.chosen) == {second, worst}
    reading.set_length(10_000)
    assert len(reading.chosen) == len(reading.document.sentences) - 1
    reading.set_length(1)
    assert reading.chosen == (worst,)
    reading.pin(best)
    assert (reading.pinned, reading.rejected, len(reading.chosen)) == ({best, worst}, set(), 2)
    reading.undo()
    assert (reading.rejected, reading.undo_label, reading.redo_label) == ({best}, "Reject Sentence", "Pin Sentence")
    reading.redo()
    reading.unmark(best)
    assert (reading.pinned, reading.rejected, reading.redo_label) == ({worst}, set(), None)


def test_bounds_narrow_the_body_and_pins_stay_on_their_words(session, article):
    reading = session.open(article)
    whole = reading.document.sentences
    wanted, pinned = texts(reading, range(10, 31)), texts(reading, [20])
    reading.pin(20)
    reading.start_at(whole[10].words[2])
    reading.end_at(whole[30].words[2])
    session.until(lambda: reading.bounds.last is not None)
    assert texts(reading, range(len(reading.document.sentences))) == wanted
    assert texts(reading, reading.pinned) == pinned
    reading.start_at(whole[40].words[0])
    session.until(lambda: reading.bounds.first == whole[40].words[0])
    assert reading.bounds.last is None and not reading.pinned
    reading.clear_bounds()
    session.until(lambda: reading.bounds.first is None)
    assert texts(reading, reading.pinned) == pinned


def test_a_pin_on_what_is_now_two_sentences_can_be_cleared_from_one(session, article):
    document = session.open(article).document
    both = np.concatenate([sentence.words for sentence in document.sentences[3:5]])
    mark = Mark(MarkKind.PIN, anchor_of(document.layout, both))
    Shelf().change_marks(content_hash(Source((article,))), frozenset(), frozenset({mark}))
    reading = session.open(article)
    assert reading.pinned == {3, 4}
    reading.unmark(3)
    assert reading.pinned == {4}


def test_all_survives_another_model_a_restart_and_a_move(session, article, tmp_path):
    reading = session.open(article)
    before = reading.ranking.order.tolist()
    reading.pin(before[-1])
    reading.reject(before[0])
    reading.set_length(3)
    reading.set_place(Place(1, 0.5, 2.0))
    reading.set_verdict(Verdict.KEEP)
    session.desk.use_model("chen-bloomberg")
    session.until(lambda: reading.ranking.order.tolist() != before)
    chosen = reading.chosen
    session.restart()
    assert session.desk.recent == [Source((article,))]
    again = session.open(article.rename(tmp_path / "moved.pdf"))
    assert (again.pinned, again.rejected, again.chosen) == ({before[-1]}, {before[0]}, chosen)
    assert (again.length, again.place, again.verdict) == (3, Place(1, 0.5, 2.0), Verdict.KEEP)
    assert not session.problems


def test_a_deleted_model_gives_way_to_the_default(session, article):
    reading, desk = session.open(article), session.desk
    before = reading.ranking.order.tolist()
    desk.use_model(session.outcome(lambda **calls: desk.save_model(load_model("kupiec"), "mine", **calls)))
    session.until(lambda: reading.ranking.order.tolist() != before)
    desk.delete_model("mine")
    session.until(lambda: reading.ranking.order.tolist() == before)
    assert desk.model_name == "sections"


def test_a_click_finds_a_word_and_its_repeats_and_typing_finds_text(session, article, printed):
    reading, truth = session.open(article), printed.truth
    broken = next(row for row, word in enumerate(truth.words) if word.continues and word.text.isalpha())
    spelling, (x0, y0, x1, y1) = truth.text_of([broken - 1, broken]), truth.words[broken].box
    row = reading.word_at(truth.words[broken].page, (x0 + x1) / 2, (y0 + y1) / 2)
    assert reading.word_at(0, 5, 5) is None
    typed = [tuple(span) for span in reading.find(f" {spelling.upper()} ")]
    assert (row - 1, row) in typed
    assert set(typed) <= {tuple(span) for span in reading.occurrences(np.array([row]))}
    phrase = reading.ranking.keyphrases[0]
    hits = reading.occurrences(phrase.words)
    assert len(hits) >= phrase.count
    in_body = [sentence for hit in hits if (sentence := reading.sentence_of(hit[0])) is not None]
    assert in_body == sorted(in_body)
    assert reading.find("") == reading.find("zzz") == []


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_tesseract_makes_a_scans_picks_searchable_and_does_not_change_them(session, scanned, tmp_path):
    reading, changes = session.open(scanned.save(tmp_path / "page.png")), []
    reading.set_length(1)
    chosen, span = reading.chosen, reading.document.sentences[reading.chosen[0]].words
    assert reading.text_of(span) is None
    reading.changed.connect(changes.append)
    session.desk.change_settings(read_text=True)
    session.until(lambda: Change.TEXT in changes)
    word = max(reading.text_of(span).split(), key=len)
    assert word in scanned.truth.text_of(range(len(scanned.truth.words)))
    assert tuple(span) in map(tuple, reading.find(word))
    assert reading.chosen == chosen


def test_a_password_opens_a_file_and_is_stored_nowhere(session, printed, tmp_path, home):
    pymupdf.open("pdf", printed.pdf).save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="s3same")
    reading = session.open(tmp_path / "a.pdf")
    assert isinstance(reading.error, LockedFile)
    reading.unlock("s3same")
    session.until(lambda: reading.state is State.READY)
    reading.pin(0)
    reading.close()
    assert isinstance(session.open(tmp_path / "a.pdf").error, LockedFile)
    session.restart()
    assert session.desk.recent == [Source((tmp_path / "a.pdf",))]
    assert not any(b"s3same" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_cancelled_analysis_can_be_started_again(session, article):
    reading = session.desk.open(Source((article,)))
    reading.cancel()
    session.open(article)
    assert (reading.state, reading.document) == (State.CANCELLED, None)
    reading.reload()
    session.until(lambda: reading.chosen)


def test_a_file_that_changes_is_noticed_and_its_marks_wait_for_its_return(session, article, printed_pdf):
    reading = session.open(article)
    reading.pin(3)
    article.write_bytes(article.read_bytes() + b"\n")
    reading.set_length(50)  # which has more words cut
    session.until(lambda: reading.stale)
    assert "has changed" in reading.stale
    reading.reload()
    session.until(lambda: reading.state is State.READY)
    assert not reading.pinned and not reading.stale
    article.unlink()
    reading.check_file()
    session.until(lambda: reading.stale)
    assert "moved or deleted" in reading.stale
    assert session.open(printed_pdf).pinned == {3}
    assert not session.problems


def test_marks_that_cannot_be_saved_are_reported_once_kept_and_saved_later(session, article, monkeypatch):
    def refuse(*arguments):
        raise StoreError("the disk is full")

    reading = session.open(article)
    with monkeypatch.context() as patch:
        patch.setattr(Shelf, "change_marks", refuse)
        reading.pin(1)
        reading.pin(2)
        reading.close()
        assert session.open(article).pinned == {1, 2}
        assert session.problems == ["the disk is full"]
    session.restart()
    assert len(Shelf().record(content_hash(Source((article,)))).marks) == 2


def test_a_store_from_a_newer_version_does_not_stop_the_reading(session, article, home):
    session.desk.change_settings(length=2)
    session.desk.close()
    store = sqlite3.connect(home / "data" / "shelf.sqlite3")
    store.execute("PRAGMA user_version = 99")
    store.close()
    session.start()
    reading = session.open(article)
    reading.pin(1)
    assert reading.pinned == {1}
    assert len(session.problems) == 1 and "newer docsum" in session.problems[0]


def test_a_training_pair_is_the_document_and_the_chosen_sentences(session, article, tmp_path):
    folder, reading = tmp_path / "pairs", session.open(article)
    folder.mkdir()
    (folder / "article.tif").write_text("another document of that name")
    for length in (5, 3):
        reading.set_length(length)
        labels = session.outcome(lambda **calls: reading.save_pair(folder, **calls))
    assert {path.name for path in folder.iterdir()} == {"article.tif", "article (2).pdf", "article (2).labels.json"}
    assert (folder / "article (2).pdf").read_bytes() == article.read_bytes()
    assert len(read_labels(labels).sentences) == 3


def test_the_pair_of_joined_files_is_one_pdf(session, article, printed_pdf, tmp_path):
    reading = session.open(article, printed_pdf)
    for _ in range(2):
        labels = session.outcome(lambda **calls: reading.save_pair(tmp_path / "pairs", **calls))
    assert labels.name == "article.labels.json"
    assert len(pymupdf.open(tmp_path / "pairs" / "article.pdf")) == 4
