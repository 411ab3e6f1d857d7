import csv
from functools import partial

import pymupdf
import pytest

from docsum_gui.app.background import State
from docsum_gui.app.folder.queue import Order
from docsum_gui.cli import main
from docsum_gui.core.errors import ExportError
from docsum_gui.core.marking.marks import MarkKind, Verdict
from docsum_gui.export.kinds import CSV, MARKDOWN, SHEET
from docsum_gui.jobs.pool import Pool
from tests.jobs.worker_tasks import once_closed
from tests.numbered import save_numbered


@pytest.fixture
def folder(printed, tmp_path):
    (tmp_path / "pile").mkdir()
    for number in (1, 2, 10):
        save_numbered(printed.pdf, number, tmp_path / "pile")
    (tmp_path / "pile" / "3.pdf").write_text("no document")
    return tmp_path / "pile"


def listed(harness, folder):
    queue = harness.application.open_folder([folder])
    harness.until(lambda: queue.entries)
    return queue


def names(entries):
    return [entry.name for entry in entries]


def test_the_selected_one_goes_first_and_a_failure_stays_on_its_row(harness, folder, printed):
    queue, finished = listed(harness, folder), {}
    assert names(queue.entries) == ["1.pdf", "2.pdf", "3.pdf", "10.pdf"]
    queue.changed.connect(lambda entry: entry.state in (State.READY, State.FAILED) and finished.setdefault(entry))
    queue.select(queue.entries[3])
    harness.until(lambda: len(finished) == 4)
    assert next(iter(finished)) is queue.entries[3]
    assert "3.pdf is not a document" in str(queue.entries[2].error)
    for entry in queue.view(order=Order.PAGES)[:3]:
        assert (entry.pages, entry.preview.title) == (2, printed.truth.text_of(printed.truth.title))
        assert entry.preview.picture.unpack().min() < 60


def test_verdicts_filter_sort_and_survive_a_restart_even_if_given_at_once(harness, folder):
    queue = listed(harness, folder)
    for entry, verdict in zip(queue.entries, (Verdict.SKIP, None, Verdict.MAYBE, Verdict.KEEP), strict=True):
        harness.application.records.set_verdict(entry.source, verdict)
    assert names(queue.view([Verdict.KEEP, None])) == ["2.pdf", "10.pdf"]
    harness.restart()
    queue = listed(harness, folder)
    harness.until(lambda: queue.entries[3].verdict)
    assert names(queue.view(order=Order.VERDICT)) == ["10.pdf", "3.pdf", "2.pdf", "1.pdf"]


def test_an_opened_document_overtakes_the_rest_of_the_folder(harness, folder):
    queue = listed(harness, folder)
    queue.select(queue.entries[3])
    queue.select(queue.entries[1])
    harness.open(folder / "10.pdf")
    assert queue.entries[0].state is not State.READY


def test_a_digest_honours_each_documents_marks_and_names_what_was_left_out(harness, folder, tmp_path):
    queue = listed(harness, folder)
    session = harness.open(folder / "2.pdf")
    worst = session.summary.ranking.order[-1]
    text = session.text.quote(session.document.sentences[worst].words)
    session.edit.mark_sentence(worst, MarkKind.PIN)
    session.set_length(1)
    session.close()
    report = harness.export(MARKDOWN, queue.entries[:3], tmp_path / "all.md")
    first, second = report.written[0].read_text("utf-8").split("\n---\n")
    assert f"## Key sentences\n\n- {text} (p. " in second
    assert first.count("\n- ") == second.count("\n- ") + 5
    assert "3.pdf is not a document" in str(report.errors[0])


def test_the_csv_has_a_row_for_every_file_with_its_verdict(harness, folder, tmp_path):
    queue = listed(harness, folder)
    harness.application.records.set_verdict(queue.entries[1].source, Verdict.KEEP)
    harness.until(lambda: queue.entries[1].content_hash)
    report = harness.export(CSV, queue.entries[1:3], tmp_path / "all.csv")
    good, bad = csv.DictReader(report.written[0].read_text("utf-8-sig").splitlines())
    assert (good["verdict"], good["pages"], good["error"]) == ("keep", "2", "")
    assert "not a document" in bad["error"]


def test_an_export_overwrites_no_file_of_the_folder_and_cuts_from_no_changed_file(harness, folder, tmp_path):
    listed(harness, folder)
    session = harness.open(folder / "1.pdf")
    export = partial(harness.export, SHEET, [session])
    assert isinstance(export(folder / "10.pdf"), ExportError)
    assert len(pymupdf.open(folder / "10.pdf")) == 2
    assert once_closed(lambda: (folder / "2.pdf").replace(folder / "1.pdf"))
    assert "changed" in str(export(tmp_path / "sheet.pdf"))


def test_the_next_document_opens_with_its_sheet_and_needs_no_worker(harness, folder, monkeypatch):
    queue = listed(harness, folder)
    queue.select(queue.entries[0], queue.entries[1:])
    harness.until(lambda: queue.entries[3].state is State.READY)
    monkeypatch.setattr(Pool, "_enqueue", lambda *task: None)
    session = harness.open(folder / "2.pdf")
    assert len(session.chosen) == 6
    assert all(passage in session.word_images.images for passage in session.passages if passage.spans)


def test_a_verdict_follows_a_file_that_was_saved_again_into_the_list_and_the_command_line(harness, folder, tmp_path):
    queue = listed(harness, folder)
    harness.until(lambda: queue.entries[1].state is State.READY and queue.entries[1].content_hash)
    harness.application.records.set_verdict(queue.entries[1].source, Verdict.KEEP)
    harness.until(lambda: harness.application.records[queue.entries[1].content_hash].document)
    harness.restart()
    with pymupdf.open("pdf", (folder / "2.pdf").read_bytes()) as commented:
        commented[0].add_text_annot((50, 50), "Seen")
        commented.save(folder / "2.pdf")
        commented.delete_page(1)
        commented.save(tmp_path / "shorter.pdf")
    queue = listed(harness, folder)
    harness.until(lambda: queue.entries[1].verdict and queue.entries[3].preview)
    assert [entry.verdict for entry in queue.entries] == [None, Verdict.KEEP, None, None]
    assert main(["summarize", str(tmp_path / "shorter.pdf"), "--csv", str(tmp_path / "a.csv"), "--jobs", "1"]) == 0
    [row] = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert row["verdict"] == "keep"
