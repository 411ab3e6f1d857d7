import os
from functools import partial

import numpy as np
import pymupdf

from docsum_gui.app import ranked_document
from docsum_gui.app.background import State
from docsum_gui.app.ranked_document import LOOKAHEAD
from docsum_gui.app.training_pair import save_pair
from docsum_gui.app.word_image_cache import cut_unchanged
from docsum_gui.core.errors import LockedFile
from docsum_gui.core.marking.anchors import anchor_of
from docsum_gui.core.marking.marks import Mark, MarkKind, Verdict
from docsum_gui.jobs.pool import Pool
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.sheet.passages import PassageKind
from docsum_gui.store.records import Place
from docsum_gui.store.trained import delete_model, keep_model
from docsum_gui.store.user_store import UserStore
from docsum_gui.summary.models import load_model
from docsum_gui.training.labels import read_labels
from tests.jobs.worker_tasks import once_closed


def texts(session, indices):
    return [session.text.quote(session.document.sentences[index].words) for index in sorted(indices)]


def test_the_slider_takes_a_prefix_of_the_ranking_and_its_words_are_cut_ahead(harness, article, monkeypatch):
    monkeypatch.setattr(ranked_document, "LOOKAHEAD", LOOKAHEAD)
    session = harness.open(article)
    order = session.summary.ranking.order.tolist()
    assert session.chosen == tuple(sorted(order[:6]))
    harness.until(
        lambda: order[20] in [cut.index for cut in session.word_images.images if cut.kind is PassageKind.SENTENCE]
    )
    session.set_length(20)
    assert [passage.index for passage in session.passages if passage.kind is PassageKind.SENTENCE] == sorted(order[:20])
    assert all(passage in session.word_images.images for passage in session.passages if passage.spans)


def test_pins_and_rejections_hold_against_the_slider_and_can_be_undone(harness, article):
    session = harness.open(article)
    best, second, *_, worst = session.summary.ranking.order.tolist()
    session.set_length(2)
    session.edit.mark_sentence(worst, MarkKind.PIN)
    session.edit.mark_sentence(best, MarkKind.REJECT)
    assert set(session.chosen) == {second, worst}
    session.set_length(10_000)
    assert len(session.chosen) == len(session.document.sentences) - 1
    session.set_length(1)
    assert session.chosen == (worst,)
    session.edit.mark_sentence(best, MarkKind.PIN)
    assert (session.summary.pinned, session.summary.rejected, len(session.chosen)) == ({best, worst}, set(), 2)
    session.edit.undo()
    assert (session.summary.rejected, session.edit.done[-1].label, session.edit.undone[-1].label) == (
        {best},
        "Reject Sentence",
        "Pin Sentence",
    )
    session.edit.redo()
    session.edit.mark_sentence(best, None)
    assert (session.summary.pinned, session.summary.rejected, session.edit.undone) == ({worst}, set(), [])


def test_bounds_narrow_the_body_and_pins_stay_on_their_words(harness, article):
    session = harness.open(article)
    whole = session.document.sentences
    wanted, pinned = texts(session, range(10, 31)), texts(session, [20])
    session.edit.mark_sentence(20, MarkKind.PIN)
    session.edit.set_bound(whole[10].words[2], MarkKind.START)
    session.edit.set_bound(whole[30].words[2], MarkKind.END)
    harness.until(lambda: session.document.edits.bounds.last is not None)
    assert texts(session, range(len(session.document.sentences))) == wanted
    assert texts(session, session.summary.pinned) == pinned
    session.edit.set_bound(whole[40].words[0], MarkKind.START)
    harness.until(lambda: session.document.edits.bounds.first == whole[40].words[0])
    assert session.document.edits.bounds.last is None and not session.summary.pinned
    session.edit.clear_bound(MarkKind.START)
    harness.until(lambda: session.document.edits.bounds.first is None)
    assert texts(session, session.summary.pinned) == pinned


def test_a_pin_on_what_is_now_two_sentences_can_be_cleared_from_one(harness, article):
    document = harness.open(article).document
    both = np.concatenate([sentence.words for sentence in document.sentences[3:5]])
    mark = Mark(MarkKind.PIN, anchor_of(document.layout, both))
    UserStore().change_marks(content_hash(Source((article,))), frozenset(), frozenset({mark}))
    session = harness.open(article)
    assert session.summary.pinned == {3, 4}
    session.edit.mark_sentence(3, None)
    assert session.summary.pinned == {4}


def test_all_survives_another_model_a_restart_and_a_move(harness, article, tmp_path):
    session = harness.open(article)
    before = session.summary.ranking.order.tolist()
    session.edit.mark_sentence(before[-1], MarkKind.PIN)
    session.edit.mark_sentence(before[0], MarkKind.REJECT)
    session.set_length(3)
    session.set_place(Place(1, 0.5, 2.0))
    harness.application.records.set_verdict(session.source, Verdict.KEEP)
    harness.application.use_model("chen-bloomberg")
    harness.until(lambda: session.summary.ranking.order.tolist() != before)
    chosen = session.chosen
    harness.restart()
    assert harness.application.recent == [Source((article,))]
    assert once_closed(lambda: article.rename(tmp_path / "moved.pdf"))
    again = harness.open(tmp_path / "moved.pdf")
    assert (again.summary.pinned, again.summary.rejected, again.chosen) == ({before[-1]}, {before[0]}, chosen)
    assert (again.summary.length, again.place, again.verdict) == (3, Place(1, 0.5, 2.0), Verdict.KEEP)
    assert not harness.problems


def test_a_deleted_model_gives_way_to_the_default(harness, article):
    session, application = harness.open(article), harness.application
    before = session.summary.ranking.order.tolist()
    application.change_models(keep_model, load_model("kupiec"), "mine", done=application.use_model)
    harness.until(lambda: session.summary.ranking.order.tolist() != before)
    application.change_models(delete_model, "mine")
    harness.until(lambda: session.summary.ranking.order.tolist() == before)
    assert application.model_name == "sections"


def test_a_click_finds_a_word_and_its_repeats_and_typing_finds_text(harness, article, printed):
    session, truth = harness.open(article), printed.truth
    broken = next(row for row, word in enumerate(truth.words) if word.continues and word.text.isalpha())
    spelling, (x0, y0, x1, y1) = truth.text_of([broken - 1, broken]), truth.words[broken].box
    row = session.word_index.word_at(truth.words[broken].page, (x0 + x1) / 2, (y0 + y1) / 2)
    assert session.word_index.word_at(0, 5, 5) is None
    typed = harness.find(session, f" {spelling.upper()} ")
    assert (row - 1, row) in typed
    assert set(typed) <= {tuple(span) for span in session.word_index.occurrences(np.array([row]))}
    phrase = session.summary.ranking.keyphrases[0]
    hits = session.word_index.occurrences(phrase.words)
    assert len(hits) >= phrase.count
    in_body = [sentence for hit in hits if (sentence := session.word_index.sentence_of(hit[0])) is not None]
    assert in_body == sorted(in_body)
    assert harness.find(session, "") == harness.find(session, "zzz") == []


def test_a_password_opens_a_file_and_is_stored_nowhere(harness, printed, tmp_path, home):
    pymupdf.open("pdf", printed.pdf).save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="s3same")
    session = harness.open(tmp_path / "a.pdf")
    assert isinstance(session.error, LockedFile)
    session.unlock("s3same")
    harness.until(lambda: session.state is State.READY)
    session.edit.mark_sentence(0, MarkKind.PIN)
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


def test_a_file_that_changes_is_noticed_and_keeps_its_marks(harness, article, printed_pdf):
    session = harness.open(article)
    session.edit.mark_sentence(3, MarkKind.PIN)
    article.write_bytes(article.read_bytes() + b"\n")
    session.set_length(50)  # which has more words cut
    harness.until(lambda: session.stale)
    assert "has changed" in session.stale
    session.reload()
    harness.until(lambda: session.state is State.READY)
    assert session.summary.pinned == {3} and not session.stale
    assert once_closed(article.unlink)
    session.check_file()
    harness.until(lambda: session.stale)
    assert "moved or deleted" in session.stale
    assert harness.open(printed_pdf).summary.pinned == {3}
    assert not harness.problems


def test_a_training_pair_is_the_document_and_the_chosen_sentences(harness, article, tmp_path):
    folder, session = tmp_path / "pairs", harness.open(article)
    folder.mkdir()
    (folder / "article.tif").write_text("another document of that name")
    session.edit.mark_sentence(session.chosen[0], MarkKind.PIN)
    session.edit.mark_sentence(session.chosen[1], MarkKind.REJECT)
    for length in (5, 3):
        session.set_length(length)
        labels = harness.outcome(
            partial(
                harness.application.background.run, save_pair, session.source, session.version, session.summary, folder
            )
        )
    assert {path.name for path in folder.iterdir()} == {"article.tif", "article (2).pdf", "article (2).labels.json"}
    assert (folder / "article (2).pdf").read_bytes() == article.read_bytes()
    stored = read_labels(labels)
    assert (len(stored.pinned), len(stored.rejected), len(stored.left)) == (1, 1, 2)


def test_the_pair_of_joined_files_is_one_pdf(harness, article, printed_pdf, tmp_path):
    session = harness.open(article, printed_pdf)
    for _ in range(2):
        labels = harness.outcome(
            partial(
                harness.application.background.run,
                save_pair,
                session.source,
                session.version,
                session.summary,
                tmp_path / "pairs",
            )
        )
    assert labels.name == "article.labels.json"
    assert len(pymupdf.open(tmp_path / "pairs" / "article.pdf")) == 4


def kill_the_worker_when_cutting(harness, monkeypatch, fatal):
    submit = Pool.submit

    def deadly(pool, function, *arguments, **options):
        dies = function is cut_unchanged and fatal(arguments[-1])
        return submit(pool, os._exit, 1) if dies else submit(pool, function, *arguments, **options)

    monkeypatch.setattr(Pool, "submit", deadly)


def test_the_sheet_goes_on_filling_after_a_workers_death(harness, article, monkeypatch):
    deaths = iter([True])
    kill_the_worker_when_cutting(harness, monkeypatch, lambda batch: next(deaths, False))
    session = harness.open(article)
    harness.until(lambda: session.word_images.images)
    assert all(session.word_images.images[passage].spans[0] for passage in session.passages[:1])
    assert all(passage in session.word_images.images for passage in session.passages if passage.spans)
    assert not harness.problems


def test_after_a_restart_a_document_opens_with_no_worker_unless_its_bounds_differ(harness, article, monkeypatch):
    session = harness.open(article)
    session.edit.mark_sentence(int(session.summary.order[-1]), MarkKind.PIN)
    chosen, tenth = session.chosen, session.document.sentences[10].words[0]
    harness.restart()
    with monkeypatch.context() as patch:
        patch.setattr(Pool, "_enqueue", lambda *task: None)
        again = harness.open(article)
        assert again.chosen == chosen
        again.edit.set_bound(tenth, MarkKind.START)
        harness.restart()
    assert harness.open(article).document.sentences[0].words[0] == tenth
