"""Whole exports, as the command line asks for them."""

import csv
import os
import shutil
from pathlib import Path

import pymupdf
import pytest

from docsum_gui.cli import arguments
from docsum_gui.cli.summarize import export_request
from docsum_gui.core.errors import Cancelled
from docsum_gui.core.marking.anchors import Spot, anchor_of
from docsum_gui.core.marking.marks import Mark, MarkKind
from docsum_gui.export.request import page_range
from docsum_gui.export.runner import ExportRunner
from docsum_gui.jobs.analysis import Request
from docsum_gui.jobs.pool import Pool
from docsum_gui.jobs.scheduler import start
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.store.user_store import UserStore

PLAIN = "The committee reviewed the budget of the {} and found that its costs had risen sharply since the winter. "


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    """With the home that its worker was started in."""
    with pytest.MonkeyPatch.context() as patch, Pool(1) as started:
        patch.setenv("DOCSUM_HOME", str(home := tmp_path_factory.mktemp("home")))
        started.submit(int).result()
        patch.undo()
        yield started, home


@pytest.fixture
def run(pool, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCSUM_HOME", str(pool[1]))

    def export(call):
        words = [word if word[0] == "-" or word[0].isdigit() else str(tmp_path / word) for word in call.split()]
        return list(ExportRunner(pool[0], export_request(arguments.parse(["summarize", *words]))))

    return export


@pytest.fixture
def bundle(run, of_bundle, printed_pdf, tmp_path):
    """The article, in which the reader has begun a second part, named it, and made a note on it."""
    path, document = shutil.copy(printed_pdf, tmp_path / "a.pdf"), of_bundle.document
    anchor = anchor_of(document.layout, document.parts[1].title[:1])
    texts = {MarkKind.PART_START: "", MarkKind.PART_NAME: "Order: no. 1/2", MarkKind.PART_NOTE: "Privileged"}
    marks = frozenset(Mark(kind, anchor, text) for kind, text in texts.items())
    UserStore().change_marks(content_hash(Source((path,))), frozenset(), marks)


def test_a_file_is_split_into_parts_that_sort_in_order(run, bundle, tmp_path):
    run("a.pdf --split out")
    run("a.pdf --each-part --markdown notes")
    first, second = sorted((tmp_path / "out").iterdir())
    assert first.name.startswith("a.part-01 ") and second.name == "a.part-02 Order no 1 2.pdf"
    assert [page.get_label() for page in pymupdf.open(second)] == ["2"]
    assert (tmp_path / "notes/a.part-02 Order no 1 2.summary.md").read_text("utf-8").startswith("# Order: no. 1/2\n")


def test_a_part_or_some_pages_hold_nothing_of_the_rest_and_notes_can_be_left_out(run, bundle, tmp_path):
    def markdown(options):
        run(f"a.pdf --markdown a.md --no-figures {options}")
        return (tmp_path / "a.md").read_text("utf-8")

    assert "Privileged" in (part := markdown("--part 2")) and "(p. 1)" not in part
    assert "Privileged" not in markdown("--part 1") + markdown("--no-notes")
    assert "(p. 2)" not in (pages := markdown("--pages 1 -n 200")) and pages.count("(p. 1)") > 20


def test_a_turned_page_is_no_reason_to_keep_quiet_about_the_marks(run, printed, tmp_path):
    (path := tmp_path / "turned.pdf").write_bytes(printed.pdf + b"% turned\n")
    turn = Mark(MarkKind.TURN, (Spot(0, 0, 0, 1, 1),), "0")
    UserStore().change_marks(content_hash(Source((path,))), frozenset(), frozenset({turn}))
    [report] = run("turned.pdf --markdown out")
    assert report.written and any("marks from the window were followed" in one for one in report.warnings)


@pytest.fixture
def book(tmp_path):
    """A title page, and 19 pages that are numbered from 102 and each speak of their own pier."""
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((150, 300), "The Harbour Accounts", fontsize=26)
        for number in range(102, 121):
            page = pdf.new_page()
            text = "".join(PLAIN.format(f"{place} at pier {number}") for place in ("quay", "crane", "dock", "lock") * 3)
            page.insert_textbox((72, 100, 520, 700), text, fontsize=12)
            page.insert_text((290, 790), str(number))
        pdf.save(tmp_path / "book.pdf")
    return Source((tmp_path / "book.pdf",))


def test_only_the_front_and_the_neighbours_of_some_pages_are_read(pool, book):
    layout = start(pool[0], Request(book, cache=False, pages=range(14, 16))).result().layout
    assert [leaf.page for leaf in layout.leaves] == [0, 1, 2, 3, 4, 12, 13, 14, 15, 16, 17]


@pytest.mark.parametrize("ends_before", [False, True])
def test_some_pages_of_an_unread_book_have_their_numbers_and_heed_the_marks(ends_before, pool, run, book, tmp_path):
    document = start(pool[0], Request(book, cache=False)).result().document
    on_page = {int(document.layout.pages_of(one.words)[0]): one.words for one in document.sentences}
    marks = {Mark(MarkKind.HIGHLIGHT, anchor_of(document.layout, on_page[page]), f"Note {page}") for page in (8, 15)}
    marks |= {Mark(MarkKind.END, anchor_of(document.layout, on_page[9]))} if ends_before else set()
    UserStore().change_marks(content_hash(book), frozenset(), frozenset(marks))
    report, _ = run("book.pdf --markdown a.md --pages 15-16 -n 30")
    text = (tmp_path / "a.md").read_text("utf-8")
    assert (
        text.startswith("# The Harbour Accounts") and "Note 15" in text and "Note 8" not in text + str(report.warnings)
    )
    assert ("pier 115 and found that its costs had risen sharply since the winter. (p. 115" in text) != ends_before


@pytest.mark.parametrize(
    ("option", "cause"), [("--part 3", "no part 3: it has 2"), ("--pages 3-", "no page 3: it has 2")]
)
def test_a_part_or_page_that_is_not_there_is_named(option, cause, run, bundle, tmp_path):
    [report] = run(f"a.pdf --sheet a.summary.pdf {option}")
    assert cause in str(report.errors[0])
    assert not (tmp_path / "a.summary.pdf").exists()


def test_a_range_of_pages_counts_from_1():
    assert [page_range(text) for text in ("3", " 3 – 7", "0", "7-3", "x", "")] == [
        range(2, 3),
        range(2, 7),
        *[None] * 4,
    ]


def test_a_digest_on_a_topic_has_the_most_relevant_document_first(run, tmp_path):
    for name, dredged in {"a": 0, "b": 1, "c": 6}.items():
        places = ["dredging"] * dredged + ["harbour", "river", "canal", "bridge"] * 3
        (tmp_path / f"{name}.txt").write_text(f"Report {name}\n\n" + "".join(map(PLAIN.format, places)))
    *_, digest, _ = run("a.txt b.txt c.txt --markdown all.md --csv all.csv --about=dredging")
    titles = [line for line in (tmp_path / "all.md").read_text("utf-8").splitlines() if line.startswith("# ")]
    assert titles == ["# Report c", "# Report b"]
    assert digest.notices == ["Left out of all.md, with nothing on the topic: 1 of 3 documents."]
    rows = csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines())
    assert [Path(row["file"]).name for row in rows] == ["c.txt", "b.txt", "a.txt"]


def test_a_forgotten_output_name_costs_no_document(run, printed, tmp_path):
    for name in ("a.pdf", "b.pdf"):
        (tmp_path / name).write_bytes(printed.pdf)
    *_, digest = run("--sheet a.pdf b.pdf")
    assert "kept as a (earlier).pdf" in digest.notices[0]
    assert (tmp_path / "a (earlier).pdf").read_bytes() == printed.pdf


def test_a_summary_of_a_locked_file_says_that_it_is_not_locked(run, printed, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        pdf.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")
    _, report = run("locked.pdf --password=open --csv a.csv --annotated out")
    assert report.notices == ["locked.pdf is locked, but a.csv opens without a password."]
    assert os.name != "posix" or (tmp_path / "a.csv").stat().st_mode & 0o077 == 0


def test_a_locked_files_title_is_in_no_file_name(run, printed, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        pdf.save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")
    run("a.pdf --password=open --each-part --split out --sheet out")
    assert {path.name for path in (tmp_path / "out").glob("a.part-01*")} == {"a.part-01.pdf", "a.part-01.summary.pdf"}


def test_a_password_is_asked_for_until_it_is_right_and_then_serves_the_next_file(pool, printed, tmp_path):
    with pymupdf.open("pdf", printed.pdf) as pdf:
        for name in "ab":
            pdf.save(tmp_path / f"{name}.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")
    request = export_request(arguments.parse(["summarize", str(tmp_path), "--sheet", str(tmp_path / "all.pdf")]))
    typed = ["open", "wrong"]
    assert not any(report.errors for report in ExportRunner(pool[0], request, ask_password=lambda name: typed.pop()))
    digest = pymupdf.open(tmp_path / "all.pdf")
    assert not typed and digest.needs_pass and digest.authenticate("open") and len(digest.get_toc()) == 2


def test_an_export_that_is_cancelled_writes_no_digest(pool, printed_pdf, tmp_path):
    options = arguments.parse(["summarize", str(printed_pdf), "--csv", str(tmp_path / "a.csv")])
    runner = ExportRunner(pool[0], export_request(options))
    with pytest.raises(Cancelled):
        for _ in runner:
            runner.cancel()
    assert not list(tmp_path.iterdir())
