"""The command line, as scripts see it."""

import csv
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pymupdf
import pytest

from docsum_gui.cli import main
from docsum_gui.core.marking.anchors import Spot
from docsum_gui.core.marking.marks import Mark, MarkKind, Verdict
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.store.user_store import UserStore
from docsum_gui.structure.build import build_document
from docsum_gui.summary.models import load_model
from docsum_gui.summary.ranking import rank
from tests.jobs.worker_tasks import is_gone
from workshop.typeset import invent_article, typeset

DOCSUM = [sys.executable, "-m", "docsum_gui"]


@pytest.fixture(autouse=True)
def pile(tmp_path, monkeypatch, printed_pdf):
    monkeypatch.chdir(tmp_path)
    Path("in/sub").mkdir(parents=True)
    shutil.copy(printed_pdf, "in/a.pdf")
    shutil.copy(printed_pdf, "in/sub/a.pdf")


def docsum(capsys, *arguments):
    try:
        status = main(list(map(str, arguments)))
    except SystemExit as refusal:
        status = refusal.code
    return status, *capsys.readouterr()


def files_in(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*") if ".images" not in str(path)
    )


def test_every_export_is_written_down_a_long_path_with_odd_names(capsys):
    deep = Path(*["Überseehafen #1 100% [文書]"] * 9)
    deep.mkdir(parents=True)
    shutil.copy("in/a.pdf", deep / "con tract.pdf")
    flags = ("sheet", "annotated", "searchable", "markdown", "docx", "split")
    status, _, err = docsum(capsys, "summarize", deep, *(f"--{flag}={deep / 'out'}" for flag in flags))
    assert len(str(deep.absolute())) > 260
    if os.name == "nt" and status:  # unless long paths are enabled, which in Wine they are only in part
        assert "over 259 characters" in err
    else:
        assert (status, len(files_in(deep / "out"))) == (0, len(flags))


def test_analyze_prints_a_line_for_each_document_whatever_the_jobs(capsys, scanned, scanned_pdf, home):
    Path("empty.pdf").touch()
    call = ["analyze", "./in/a.pdf", "--no-cache", "empty.pdf", scanned_pdf, "--password", "unneeded"]
    status, out, err = docsum(capsys, *call, "--jobs", 1)
    assert (status, out, err) == docsum(capsys, *call, "--jobs", 2)
    assert (status, err) == (1, "docsum: empty.pdf is empty\n")
    assert not list(home.iterdir())
    text, failed, image = map(json.loads, out.splitlines())
    assert failed == {"format": 1, "file": "empty.pdf", "error": "empty.pdf is empty"}
    assert (text["file"], text["route"], image["route"]) == ("./in/a.pdf", "text", "image")
    assert " ".join(word["text"] for word in text["title"]["words"]) == scanned.truth.text_of(scanned.truth.title)
    for found in (text, image):
        assert set(found) == set(text) >= {"format", "warnings", "pages", "abstract", "headings", "stop_terms"}
        assert sorted(sentence["rank"] for sentence in found["sentences"]) == list(
            range(1, len(found["sentences"]) + 1)
        )
        assert found["keyphrases"][0]["count"] > 1
        assert found["headings"][0]["level"] == 1
    word, truth = image["sentences"][0]["words"][0], scanned.truth.words[scanned.truth.sentences[0][0]]
    assert word == {"page": truth.page, "box": pytest.approx(truth.box, abs=2), "term": word["term"]}
    assert image["pages"][0] == pytest.approx(scanned.truth.pages[0]._asdict() | {"label": None}, abs=0.3)


def test_the_ranks_are_those_of_the_model_that_is_named(capsys, printed):
    Path("a.txt").write_text("\n\n".join(["Title", *map(printed.truth.text_of, printed.truth.paragraphs)]), "utf-8")
    sentences = json.loads(docsum(capsys, "analyze", "a.txt", "--model", "kupiec", "--jobs", 1)[1])["sentences"]
    order = rank(build_document(read_layout(Path("a.txt"))), load_model("kupiec")).order
    assert [sentences[index]["rank"] for index in order] == list(range(1, len(sentences) + 1))


def test_folders_get_a_file_for_each_input_under_its_subfolders(capsys):
    Path("in/a.txt").write_text("A title\n\nSome text that is here.")
    Path("in/bad.tif").write_text("junk")
    status, out, err = docsum(
        capsys, "summarize", "in", "--sheet", "out/", "--annotated", "out", "--markdown", "out", "-n", 2, "--jobs", 1
    )
    assert (status, out) == (1, "")
    assert f"{Path('in/bad.tif')} is not a document" in err
    endings = ("highlighted.pdf", "summary.md", "summary.pdf")
    assert files_in("out") == [f"{name}.{ending}" for name in ("a (2)", "a", "sub/a") for ending in endings]
    with pymupdf.open("out/sub/a.highlighted.pdf") as pdf:
        assert len({note.info["content"] for page in pdf for note in page.annots()}) == 2


def test_a_file_gets_a_digest_which_the_next_walk_skips_and_the_table_has_verdicts(capsys):
    UserStore().set_field(content_hash(Source((Path("in/a.pdf"),))), "verdict", Verdict.KEEP)
    assert docsum(capsys, "summarize", "in", "--sheet", "in/all.pdf", "--paper", "letter", "--jobs", 1)[0] == 0
    with pymupdf.open("in/all.pdf") as digest:
        assert (len(digest.get_toc()), digest[0].rect.width) == (2, 612)
    assert docsum(capsys, "summarize", "in", "gone.pdf", "--csv", "table.csv", "--jobs", 1)[0] == 1
    rows = list(csv.DictReader(Path("table.csv").read_text("utf-8-sig").splitlines()))
    assert [(Path(row["file"]).name, row["verdict"], bool(row["error"])) for row in rows] == [
        ("a.pdf", "keep", False),
        ("a.pdf", "keep", False),
        ("gone.pdf", "", True),
    ]
    assert files_in(".") == ["in/a.pdf", "in/all.pdf", "in/sub/a.pdf", "table.csv"]


def test_summaries_follow_the_marks_made_in_the_window_unless_nothing_stored_is_wanted(capsys):
    def summary(*options):
        assert docsum(capsys, "summarize", "in/a.pdf", "--csv", "a.csv", "-n", 2, "--jobs", 1, *options)[0] == 0
        return next(csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines()))["summary"]

    def mark(kind, sentence):
        size = [found["pages"][0]["width"], found["pages"][0]["height"]] * 2
        spots = ((word["page"], np.divide(word["box"], size).tolist()) for word in sentence["words"])
        return Mark(kind, tuple(Spot(page, *box) for page, box in spots))

    def text(*sentences):
        return " ".join(word["text"] for sentence in sentences for word in sentence["words"])

    found = json.loads(docsum(capsys, "analyze", "in/a.pdf", "--jobs", 1)[1])
    last_two = found["sentences"][-2:]
    unmarked = summary("--no-cache")
    best = min(found["sentences"], key=lambda sentence: sentence["rank"])
    user_store, digest = UserStore(), content_hash(Source((Path("in/a.pdf"),)))
    marks = {mark(MarkKind.REJECT, best), mark(MarkKind.PIN, last_two[1])}
    user_store.change_marks(digest, frozenset(), marks)
    marked = summary()
    assert text(best)[:25] in unmarked and text(best)[:25] not in marked
    assert marked[-25:] == text(last_two[1])[-25:] != unmarked[-25:]
    user_store.change_marks(digest, marks, {mark(MarkKind.START, last_two[0])})
    assert summary()[:25] == text(*last_two)[:25]
    assert summary("--no-cache") == unmarked


def test_a_store_that_cannot_be_read_costs_only_the_marks(capsys, home):
    (home / "data").mkdir()
    with closing(sqlite3.connect(home / "data" / "shelf.sqlite3")) as newer:
        newer.execute("PRAGMA user_version = 999")
    status, _, err = docsum(capsys, "summarize", "in/a.pdf", "--jobs", 1)
    assert (status, Path("a.summary.pdf").exists()) == (0, True)
    assert "written by a newer docsum" in err


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_row_that_cannot_be_read_names_its_file(capsys):
    call = ["summarize", "in/a.pdf", "--route=image", "--ocr", "--language=none", "--csv=a.csv", "--jobs=1"]
    status, _, err = docsum(capsys, *call)
    assert (status, err.startswith('docsum: in/a.pdf: Tesseract has no language "none"')) == (1, True)
    assert "Tesseract has no language" in Path("a.csv").read_text("utf-8-sig")


def test_sheets_go_to_the_current_folder_but_never_over_an_input(capsys):
    before = Path(shutil.copy("in/a.pdf", "a.summary.pdf")).read_bytes()
    status, _, err = docsum(capsys, "summarize", "in/a.pdf", "a.summary.pdf", "--jobs", 1)
    assert status == 1
    assert "a.summary.pdf is one of the documents being read" in err
    assert Path("a.summary.pdf").read_bytes() == before
    assert Path("a.summary.summary.pdf").exists()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("analyze", "required: PATH"),
        ("analyze in --jobs 0", "above 0"),
        ("analyze in --route ocr", "invalid choice"),
        ("analyze in --model kupeic", "no model kupeic"),
        ("summarize in -n -3", "above 0"),
        ("summarize in --sheet in/sub/../a.pdf", "one of the documents"),
        ("summarize in --sheet x.pdf --annotated ./x.pdf", "the same file"),
        ("sumarize in", "did you mean summarize?"),
        ("train in -o m.json --kind lead", "must be one of"),
        ("train in -o nowhere/m.json", "a folder that exists"),
    ],
)
def test_a_wrong_call_exits_with_2_and_writes_nothing(call, message, capsys):
    status, out, err = docsum(capsys, *call.split())
    assert (status, out) == (2, "")
    assert message in err
    assert files_in(".") == ["in/a.pdf", "in/sub/a.pdf"]


def test_train_writes_a_model_and_evaluate_scores_it_past_an_unpaired_file(capsys):
    Path("pairs").mkdir()
    for seed in range(3):
        truth = typeset(invent_article(seed)).truth
        Path(f"pairs/{seed}.txt").write_text("\n\n".join(["Title", *map(truth.text_of, truth.paragraphs)]), "utf-8")
        Path(f"pairs/{seed}.summary.txt").write_text(" ".join(map(truth.text_of, truth.sentences[:8])), "utf-8")
    assert docsum(capsys, "train", "pairs", "-o", "m.json", "--kind", "kupiec", "--jobs", 1)[:2] == (0, "")
    assert (load_model("m.json").kind, load_model("m.json").documents) == ("kupiec", 3)
    Path("pairs/lonely.txt").write_text("Nothing summarizes this.")
    status, out, err = docsum(capsys, "evaluate", "pairs", "--json", "--jobs", 1)
    assert (status, json.loads(out)["documents"]) == (1, 3)
    assert json.loads(out)["models"]["lead"]["summary"] > 0.9
    assert "lonely.txt" in err


def test_the_parent_of_an_analysis_loads_nothing_heavy():
    code = "import sys, docsum_gui.cli as cli; cli.main(['analyze', 'in/a.pdf']); sys.exit(' '.join(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert json.loads(done.stdout)["sentences"]
    assert not {"numpy", "cv2", "pymupdf", "PySide6"} & set(done.stderr.split())


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize("fault", ["Ctrl-C", "closed pipe"])
def test_an_interrupted_run_ends_quietly_and_leaves_no_worker(fault):
    call = [*DOCSUM, "analyze", "--no-cache", "--jobs=1", *["in/a.pdf"] * 999]
    restore = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as run:
        run.stdout.readline()
        [worker] = psutil.Process(run.pid).children()
        if fault == "Ctrl-C":
            run.send_signal(signal.SIGINT)
            run.stdout.read()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (("docsum: interrupted\n", 130) if fault == "Ctrl-C" else ("", 1))
    assert is_gone(worker.pid)


def test_a_name_cannot_steer_the_terminal(capsys):
    assert docsum(capsys, "analyze", "a\x1b[2J\nb.pdf")[2].startswith("docsum: a\\x1b[2J\\nb.pdf ")
