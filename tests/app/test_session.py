import shutil
import sqlite3

import numpy as np
import pymupdf
import pytest

from docsum_gui.app.events import Change, State
from docsum_gui.model.anchors import anchor_of
from docsum_gui.model.errors import LockedFile, StoreError
from docsum_gui.model.marks import Mark, MarkKind, Verdict
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.sheet.content import PassageKind
from docsum_gui.store.records import Place
from docsum_gui.store.user_store import UserStore
from docsum_gui.summary.models import load_model
from docsum_gui.training.labels import read_labels


def texts(session, indices):
    return [session.text_of(session.document.sentences[index].words) for index in sorted(indices)]


def test_the_slider_takes_a_prefix_of_the_ranking_and_its_words_are_cut_ahead(harness, article):
    session = harness.open(article)
    order = session.ranking.order.tolist()
    assert session.chosen == tuple(sorted(order[:6]))
    harness.until(lambda: order[20] in [cut.index for cut in session.clippings if cut.kind is PassageKind.SENTENCE])
    session.set_length(20)
    assert [passage.index for passage in session.passages if passage.kind is PassageKind.SENTENCE] == sorted(order[:20])
    assert all(passage in session.clippings for passage in session.passages if passage.spans)


def test_pins_and_rejections_hold_against_the_slider_and_can_be_undone(harness, article):
    session = harness.open(article)
    best, second, *_, worst = session.ranking.order.tolist()
    session.set_length(2)
    session.pin(worst)
    session.reject(best)
    assert set(session.chosen) == {second, worst}
    session.set_length(10_000)
    assert len(session.chosen) == len(session.document.sentences) - 1
    session.set_length(1)
    assert session.chosen == (worst,)
    session.pin(best)
    assert (session.pinned, session.rejected, len(session.chosen)) == ({best, worst}, set(), 2)
    session.undo()
    assert (session.rejected, session.undo_label, session.redo_label) == ({best}, "Reject Sentence", "Pin Sentence")
    session.redo()
    session.unmark(best)
    assert (session.pinned, session.rejected, session.redo_label) == ({worst}, set(), None)


def test_bounds_narrow_the_body_and_pins_stay_on_their_words(harness, article):
    session = harness.open(article)
    whole = session.document.sentences
    wanted, pinned = texts(session, range(10, 31)), texts(session, [20])
    session.pin(20)
    session.start_at(whole[10].words[2])
    session.end_at(whole[30].words[2])
    harness.until(lambda: session.bounds.last is not None)
    assert texts(session, range(len(session.document.sentences))) == wanted
    assert texts(session, session.pinned) == pinned
    session.start_at(whole[40].words[0])
    harness.until(lambda: session.bounds.first == whole[40].words[0])
    assert session.bounds.last is None and not session.pinned
    session.clear_bounds()
    harness.until(lambda: session.bounds.first is None)
    assert texts(session, session.pinned) == pinned


def test_a_pin_on_what_is_now_two_sentences_can_be_cleared_from_one(harness, article):
    document = harness.open(article).document
    both = np.concatenate([sentence.words for sentence in document.sentences[3:5]])
    mark = Mark(MarkKind.PIN, anchor_of(document.layout, both))
    UserStore().change_marks(content_hash(Source((article,))), frozenset(), frozenset({mark}))
    session = harness.open(article)
    assert session.pinned == {3, 4}
    session.unmark(3)
    assert session.pinned == {4}


def test_all_survives_another_model_a_restart_and_a_move(harness, article, tmp_path):
    session = harness.open(article)
    before = session.ranking.order.tolist()
    session.pin(before[-1])
    session.reject(before[0])
    session.set_length(3)
    session.set_place(Place(1, 0.5, 2.0))
    session.set_verdict(Verdict.KEEP)
    harness.application.use_model("chen-bloomberg")
    harness.until(lambda: session.ranking.order.tolist() != before)
    chosen = session.chosen
    harness.restart()
    assert harness.application.recent == [Source((article,))]
    again = harness.open(article.rename(tmp_path / "moved.pdf"))
    assert (again.pinned, again.rejected, again.chosen) == ({before[-1]}, {before[0]}, chosen)
    assert (again.length, again.place, again.verdict) == (3, Place(1, 0.5, 2.0), Verdict.KEEP)
    assert not harness.problems


def test_a_deleted_model_gives_way_to_the_default(harness, article):
    session, application = harness.open(article), harness.application
    before = session.ranking.order.tolist()
    application.use_model(
        harness.outcome(lambda **calls: application.save_model(load_model("kupiec"), "mine", **calls))
    )
    harness.until(lambda: session.ranking.order.tolist() != before)
    application.delete_model("mine")
    harness.until(lambda: session.ranking.order.tolist() == before)
    assert application.model_name == "sections"


def test_a_click_finds_a_word_and_its_repeats_and_typing_finds_text(harness, article, printed):
    session, truth = harness.open(article), printed.truth
    broken = next(row for row, word in enumerate(truth.words) if word.continues and word.text.isalpha())
    spelling, (x0, y0, x1, y1) = truth.text_of([broken - 1, broken]), truth.words[broken].box
    row = session.word_at(truth.words[broken].page, (x0 + x1) / 2, (y0 + y1) / 2)
    assert session.word_at(0, 5, 5) is None
    typed = [tuple(span) for span in session.find(f" {spelling.upper()} ")]
    assert (row - 1, row) in typed
    assert set(typed) <= {tuple(span) for span in session.occurrences(np.array([row]))}
    phrase = session.ranking.keyphrases[0]
    hits = session.occurrences(phrase.words)
    assert len(hits) >= phrase.count
    in_body = [sentence for hit in hits if (sentence := session.sentence_of(hit[0])) is not None]
    assert in_body == sorted(in_body)
    assert session.find("") == session.find("zzz") == []


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_tesseract_makes_a_scans_picks_searchable_and_does_not_change_them(harness, scanned, tmp_path):
    session, changes = harness.open(scanned.save(tmp_path / "page.png")), []
    session.set_length(1)
    chosen, span = session.chosen, session.document.sentences[session.chosen[0]].words
    assert session.text_of(span) is None
    session.changed.connect(changes.append)
    harness.application.change_settings(read_text=True)
    harness.until(lambda: Change.TEXT in changes)
    word = max(session.text_of(span).split(), key=len)
    assert word in scanned.truth.text_of(range(len(scanned.truth.words)))
    assert tuple(span) in map(tuple, session.find(word))
    assert session.chosen == chosen


def test_a_password_opens_a_file_and_is_stored_nowhere(harness, printed, tmp_path, home):
    pymupdf.open("pdf", printed.pdf).save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="s3same")
    session = harness.open(tmp_path / "a.pdf")
    assert isinstance(session.error, LockedFile)
    session.unlock("s3same")
    harness.until(lambda: session.state is State.READY)
    session.pin(0)
    session.close()
    assert isinstance(harness.open(tmp_path / "a.pdf").error, LockedFile)
    harness.restart()
    assert harness.application.recent == [Source((tmp_path / "a.pdf",))]
    assert not any(b"s3same" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_cancelled_analysis_can_be_started_again(harness, article):
    session = harness.application.open(Source((article,)))
    session.cancel()
    harness.open(article)
    assert (session.state, session.document) == (State.CANCELLED, None)
    session.reload()
    harness.until(lambda: session.chosen)


def test_a_file_that_changes_is_noticed_and_its_marks_wait_for_its_return(harness, article, printed_pdf):
    session = harness.open(article)
    session.pin(3)
    article.write_bytes(article.read_bytes() + b"\n")
    session.set_length(50)  # which has more words cut
    harness.until(lambda: session.stale)
    assert "has changed" in session.stale
    session.reload()
    harness.until(lambda: session.state is State.READY)
    assert not session.pinned and not session.stale
    article.unlink()
    session.check_file()
    harness.until(lambda: session.stale)
    assert "moved or deleted" in session.stale
    assert harness.open(printed_pdf).pinned == {3}
    assert not harness.problems


def test_marks_that_cannot_be_saved_are_reported_once_kept_and_saved_later(harness, article, monkeypatch):
    def refuse(*arguments):
        raise StoreError("the disk is full")

    session = harness.open(article)
    with monkeypatch.context() as patch:
        patch.setattr(UserStore, "change_marks", refuse)
        session.pin(1)
        session.pin(2)
        session.close()
        assert harness.open(article).pinned == {1, 2}
        assert harness.problems == ["the disk is full"]
    harness.restart()
    assert len(UserStore().record(content_hash(Source((article,)))).marks) == 2


def test_a_store_from_a_newer_version_does_not_stop_the_reading(harness, article, home):
    harness.application.change_settings(length=2)
    harness.application.close()
    store = sqlite3.connect(home / "data" / "shelf.sqlite3")
    store.execute("PRAGMA user_version = 99")
    store.close()
    harness.start()
    session = harness.open(article)
    session.pin(1)
    assert session.pinned == {1}
    assert len(harness.problems) == 1 and "newer docsum" in harness.problems[0]


def test_a_training_pair_is_the_document_and_the_chosen_sentences(harness, article, tmp_path):
    folder, session = tmp_path / "pairs", harness.open(article)
    folder.mkdir()
    (folder / "article.tif").write_text("another document of that name")
    for length in (5, 3):
        session.set_length(length)
        labels = harness.outcome(lambda **calls: session.save_pair(folder, **calls))
    assert {path.name for path in folder.iterdir()} == {"article.tif", "article (2).pdf", "article (2).labels.json"}
    assert (folder / "article (2).pdf").read_bytes() == article.read_bytes()
    assert len(read_labels(labels).pinned) == 3


def test_the_pair_of_joined_files_is_one_pdf(harness, article, printed_pdf, tmp_path):
    session = harness.open(article, printed_pdf)
    for _ in range(2):
        labels = harness.outcome(lambda **calls: session.save_pair(tmp_path / "pairs", **calls))
    assert labels.name == "article.labels.json"
    assert len(pymupdf.open(tmp_path / "pairs" / "article.pdf")) == 4
