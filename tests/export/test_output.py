import errno
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from docsum_gui.core.errors import ExportError, cause_of
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SHEET, SPLIT
from docsum_gui.export.output import Output
from docsum_gui.pages.source import Source
from docsum_gui.pages.walk import find_documents
from docsum_gui.sheet.options import Options
from tests.export.writing import write

each_kind = pytest.mark.parametrize(
    "kind", [SHEET, HIGHLIGHTED, MARKDOWN, CSV, RIS, SPLIT], ids=lambda kind: kind.module
)


@pytest.fixture
def brief(of_scan, tmp_path):
    source = Source((shutil.copy(of_scan.source.paths[0], tmp_path / "input.tif"),))
    document = replace(of_scan.document, abstract=(), headings=(), figures=())
    return replace(of_scan, source=source, document=document, chosen=(0,), keyphrases=())


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@each_kind
@pytest.mark.parametrize("name", ["input.tif", "link.pdf"])
def test_an_input_is_never_overwritten(kind, name, brief, tmp_path):
    os.link(tmp_path / "input.tif", tmp_path / "link.pdf")
    before = contents(tmp_path)
    with pytest.raises(ExportError, match="one of the documents being read"):
        write(kind, [brief], tmp_path / name, Options())
    assert contents(tmp_path) == before


@each_kind
def test_a_full_disk_leaves_the_earlier_export_and_nothing_else(kind, brief, tmp_path, monkeypatch):
    def fill(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    write(kind, [brief], tmp_path / "out.md", Options())
    before, room = contents(tmp_path), iter(range(2 if kind is MARKDOWN else 0))  # room for its images only
    monkeypatch.setattr(os, "fsync", fill)
    with pytest.raises(ExportError, match=r"out\.md cannot be written: no space left"):
        write(kind, [replace(brief, chosen=(1, 2))], tmp_path / "out.md", Options())
    assert contents(tmp_path) == before


def test_a_kill_in_the_middle_of_a_write_leaves_the_earlier_export(tmp_path):
    (tmp_path / "out.pdf").write_text("earlier")
    script = (
        "import os, pathlib; from docsum_gui.export.output import Output\n"
        "with Output(pathlib.Path('out.pdf')).writing() as draft: draft.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    assert (tmp_path / "out.pdf").read_text() == "earlier"
    assert [listed.source.name for listed in find_documents([tmp_path])] == ["out.pdf"]
    [draft] = tmp_path.glob(".*")
    CSV.bind([], Output(tmp_path / "next.csv"))
    assert draft.exists()  # it might be another instance's
    os.utime(draft, (0, 0))
    CSV.bind([], Output(tmp_path / "next.csv"))
    assert not draft.exists()


@pytest.mark.parametrize(("name", "cause"), [("input.tif/out.pdf", "input.tif is not a folder"), (".", "is a folder")])
def test_a_place_that_cannot_be_written_is_named(name, cause, brief, tmp_path):
    with pytest.raises(ExportError, match=f"cannot be written: .*{cause}"):
        write(CSV, [brief], tmp_path / name, Options())


def test_a_name_that_is_too_long_gets_a_plain_message(brief, tmp_path):
    with pytest.raises(ExportError, match="cannot be written"):
        write(MARKDOWN, [brief], tmp_path / f"{'x' * 300}.md", Options())


@pytest.mark.parametrize(
    ("error", "name", "advice"),
    [(errno.ENOENT, "deep/" * 60, "over 259 characters"), (errno.EACCES, "open.csv", "another program has it open")],
    ids=["long", "open"],
)
def test_on_windows_the_cause_is_put_plainly(error, name, advice, tmp_path, monkeypatch):
    (tmp_path / "open.csv").touch()
    failure = OSError(error, os.strerror(error), str(tmp_path / name))
    monkeypatch.setattr("docsum_gui.core.errors.sys", SimpleNamespace(platform="linux"))
    assert advice not in cause_of(failure)
    monkeypatch.setattr("docsum_gui.core.errors.sys", SimpleNamespace(platform="win32"))
    assert advice in cause_of(failure)


def test_a_walk_skips_exports_whatever_their_names(brief, tmp_path):
    for kind, name in ((SHEET, "all.pdf"), (HIGHLIGHTED, "marked.pdf"), (MARKDOWN, "notes.md")):
        write(kind, [brief], tmp_path / name, Options())
    assert [listed.source.name for listed in find_documents([tmp_path])] == ["input.tif"]


def write_one(kind, extract, path):
    return write(kind, [extract], path, Options())


@each_kind
def test_an_empty_file_or_an_untouched_export_is_simply_replaced(kind, brief, tmp_path):
    (path := tmp_path / f"a{kind.suffix}").touch()
    assert write_one(kind, brief, path) == write_one(kind, replace(brief, chosen=(1,)), path) == []
    assert not list(tmp_path.glob("*earlier*"))


@each_kind
def test_an_export_that_was_changed_anywhere_is_set_aside_each_time(kind, brief, tmp_path):
    path = tmp_path / f"a{kind.suffix}"
    write_one(kind, brief, path)
    for name, change in {"a (earlier)": lambda old: old + b"mine", "a (earlier 2)": lambda old: b"X" + old[1:]}.items():
        path.write_bytes(edited := change(path.read_bytes()))
        [notice] = write_one(kind, brief, path)
        assert notice.endswith(f"kept as {name}{kind.suffix}")
        assert (tmp_path / f"{name}{kind.suffix}").read_bytes() == edited


@each_kind
def test_the_export_of_another_document_of_the_same_name_is_set_aside(kind, brief, tmp_path):
    write_one(kind, brief, path := tmp_path / f"a{kind.suffix}")
    first = path.read_bytes()
    with brief.source.paths[0].open("ab") as scan:
        scan.write(b"another")
    assert write_one(kind, replace(brief, chosen=(1,)), path)[0].endswith(f"kept as a (earlier){kind.suffix}")
    assert (tmp_path / f"a (earlier){kind.suffix}").read_bytes() == first
    assert b"checksum" not in first


def test_a_digest_is_replaced_by_one_of_more_documents_but_not_of_fewer(brief, of_text, tmp_path):
    write_one(CSV, brief, path := tmp_path / "a.csv")
    assert write(CSV, [of_text, brief], path, Options()) == []
    assert "kept as a (earlier).csv" in write_one(CSV, brief, path)[0]


def test_with_a_damaged_record_an_export_is_set_aside_and_the_record_begins_afresh(brief, home, tmp_path):
    write_one(CSV, brief, path := tmp_path / "a.csv")
    (home / "data/exports-1.sqlite").write_bytes(b"torn" * 500)
    assert "kept as a (earlier).csv" in write_one(CSV, brief, path)[0]
    assert write_one(CSV, brief, path) == []


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
@each_kind
@pytest.mark.parametrize("mode", [0o600, 0o440])
def test_exporting_again_keeps_the_permissions(kind, mode, brief, tmp_path):
    write_one(kind, brief, path := tmp_path / f"a{kind.suffix}")
    path.chmod(mode)
    write_one(kind, brief, path)
    assert path.stat().st_mode & 0o777 == mode


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_new_folder_of_notes_is_private_and_so_are_the_images_of_private_notes(brief, tmp_path):
    write_one(MARKDOWN, brief, path := tmp_path / "notes/case/a.md")
    path.chmod(0o600)
    write_one(MARKDOWN, brief, path)
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("notes", "notes/case", "notes/case/a.images")} == {
        0o700
    }


def test_a_file_is_not_set_aside_for_an_export_that_fails(brief, tmp_path, monkeypatch):
    def fill(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "mine.csv").write_text("mine")
    before = contents(tmp_path)
    monkeypatch.setattr(os, "fsync", fill)
    with pytest.raises(ExportError, match="no space"):
        write_one(CSV, brief, tmp_path / "mine.csv")
    assert contents(tmp_path) == before


def test_markdown_that_is_set_aside_keeps_its_images_and_so_does_an_edited_image(brief, tmp_path):
    write_one(MARKDOWN, brief, path := tmp_path / "a.md")
    first = contents(tmp_path / "a.images")
    path.write_text(f"Mine\n{path.read_text()}")
    write_one(MARKDOWN, replace(brief, chosen=(1,)), path)
    [drawn_on] = contents(tmp_path / "a.images").keys() - first.keys()
    drawn_on.write_bytes(b"drawn on")
    write_one(MARKDOWN, replace(brief, chosen=(2,)), path)
    assert contents(tmp_path / "a.images").items() > (first | {drawn_on: b"drawn on"}).items()
