import sqlite3
import threading
from contextlib import closing

import pytest

from docsum_gui.app import store_writer, workspace
from docsum_gui.app.background import THREADS
from docsum_gui.app.session import Change
from docsum_gui.core.errors import StoreError
from docsum_gui.core.marking.marks import MarkKind, Verdict
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.database import Database
from docsum_gui.store.user_store import UserStore


def stored(path):
    return UserStore().record(content_hash(Source((path,))))


@pytest.fixture
def saves(monkeypatch):
    """Released after each field of a record that reaches the store."""
    semaphore, set_field = threading.Semaphore(0), UserStore.set_field
    monkeypatch.setattr(UserStore, "set_field", lambda *arguments: (set_field(*arguments), semaphore.release()))
    return semaphore


def test_another_windows_verdict_and_marks_are_seen_on_reopening(harness, other_window, article, saves):
    first = harness.open(article)
    harness.application.records.set_verdict(first.source, Verdict.SKIP)
    first.close()
    assert saves.acquire(timeout=60)
    second = other_window.open(article)
    assert second.verdict is Verdict.SKIP
    second.edit.mark_sentence(4, MarkKind.PIN)
    other_window.application.records.set_verdict(second.source, Verdict.KEEP)
    other_window.application.close()
    again = harness.open(article)
    assert (again.verdict, again.summary.pinned) == (Verdict.KEEP, {4})


def test_two_sessions_of_one_document_share_their_marks_and_undo_their_own(harness, article):
    one, other = harness.open(article), harness.open(article)
    one.edit.mark_sentence(1, MarkKind.PIN)
    other.edit.mark_sentence(2, MarkKind.PIN)
    assert one.summary.pinned == other.summary.pinned == {1, 2}
    one.edit.undo()
    assert one.summary.pinned == other.summary.pinned == {2}


@pytest.mark.parametrize("words", [None, slice(2, 6)])
def test_two_windows_keep_both_edits_of_a_note_and_show_them(words, harness, other_window, article):
    first = harness.open(article)
    note = first.edit.write_note(first.edit.new_note(words and first.document.sentences[1].words[words]), "Draft")
    harness.restart()
    sessions = harness.open(article), other_window.open(article)
    for session, text in zip(sessions, ("Ask Ann", "Ask Bob"), strict=True):
        session.edit.write_note(session.edit.write_note(note, text[:4]), text)
    other_window.application.close()
    sessions[0].check_file()
    harness.until(lambda: len(sessions[0].notes) == 2)
    harness.restart()
    assert [note.text for note in harness.open(article).notes] == ["Ask Ann", "Ask Bob"]


def test_two_windows_keep_each_others_settings(harness, other_window):
    harness.application.change_settings(paper="letter")
    harness.application.remember(theme="dark")
    harness.application.close()
    other_window.application.change_settings(paper="a4", figures=False)
    other_window.application.remember(width=300)
    other_window.application.close()
    settings = UserStore().settings()
    assert (settings.paper, settings.figures, settings.window) == ("letter", False, {"theme": "dark", "width": 300})


def test_a_verdict_given_while_the_stored_one_is_being_read_stands(harness, article):
    UserStore().set_field(content_hash(Source((article,))), "verdict", Verdict.SKIP)
    session, changes = harness.application.open(Source((article,))), []
    session.changed.connect(changes.append)
    harness.application.records.set_verdict(session.source, Verdict.KEEP)
    harness.until(lambda: Change.PLACE in changes and session.summary)
    assert session.verdict is Verdict.KEEP
    harness.restart()
    assert stored(article).verdict is Verdict.KEEP


def test_saving_waits_for_no_other_work(harness, article, saves):
    session, release = harness.open(article), threading.Event()
    for _ in range(THREADS):
        harness.application.background.on_thread(release.wait)
    harness.application.records.set_verdict(session.source, Verdict.KEEP)
    was_saved = saves.acquire(timeout=60)
    release.set()
    assert was_saved and stored(article).verdict is Verdict.KEEP


def test_an_unforeseen_error_in_a_save_is_shown_and_blocks_no_later_one(harness, article, monkeypatch, saves):
    session = harness.open(article)
    monkeypatch.setattr(UserStore, "change_marks", lambda *arguments: 1 / 0)
    session.edit.mark_sentence(1, MarkKind.PIN)
    harness.application.records.set_verdict(session.source, Verdict.KEEP)
    harness.until(lambda: harness.problems)
    assert "not saved" in harness.problems[0] and "ZeroDivisionError" in harness.problems[0]
    assert saves.acquire(timeout=60) and stored(article).verdict is Verdict.KEEP
    assert harness.application.writer.has_lost_work


def test_marks_that_cannot_be_saved_are_reported_kept_and_saved_on_closing(harness, article, monkeypatch):
    def refuse(*arguments):
        raise StoreError("the disk is full")

    session = harness.open(article)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "_write", refuse)
        session.edit.mark_sentence(1, MarkKind.PIN)
        harness.until(lambda: harness.problems)
        session.edit.mark_sentence(2, MarkKind.PIN)
        session.close()
        assert harness.open(article).summary.pinned == {1, 2}
        harness.until(lambda: len(harness.problems) >= 2)
        assert set(harness.problems) == {"the disk is full"}
    harness.restart()
    assert len(stored(article).marks) == 2


def test_a_locked_store_is_reported_and_tried_again_unasked(harness, article, home, monkeypatch, saves):
    monkeypatch.setattr(workspace, "BUSY_SECONDS", 0.01)
    monkeypatch.setattr(store_writer, "RETRY_SECONDS", 0.02)
    harness.restart()
    session = harness.open(article)
    with closing(sqlite3.connect(home / "data" / "shelf.sqlite3", 60)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        harness.application.records.set_verdict(session.source, Verdict.MAYBE)
        harness.until(lambda: harness.problems)
    assert "database is locked" in harness.problems[0]
    assert saves.acquire(timeout=60) and stored(article).verdict is Verdict.MAYBE


def test_a_store_from_a_newer_version_does_not_stop_the_reading(harness, article, home):
    harness.application.change_settings(length=2)
    harness.application.close()
    with closing(sqlite3.connect(home / "data" / "shelf.sqlite3")) as store:
        store.execute("PRAGMA user_version = 99")
    harness.start()
    session = harness.open(article)
    session.edit.mark_sentence(1, MarkKind.PIN)
    assert session.summary.pinned == {1}
    assert len(set(harness.problems)) == 1 and "newer docsum" in harness.problems[0]
