import errno
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from docsum_gui.core.errors import ExportError
from docsum_gui.export.kinds import CSV, HIGHLIGHTED, MARKDOWN, RIS, SHEET, SPLIT
from docsum_gui.export.material import Material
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
        kind.bind([kind.prepare(Material(brief, Options()))], tmp_path / name, brief.source.paths)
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
        "import os, pathlib; from docsum_gui.export.output import writing\n"
        "with writing(pathlib.Path('out.pdf'), []) as draft: draft.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    assert (tmp_path / "out.pdf").read_text() == "earlier"
    assert [listed.source.name for listed in find_documents([tmp_path])] == ["out.pdf"]
    [draft] = tmp_path.glob(".*")
    CSV.bind([], tmp_path / "next.csv", [])
    assert draft.exists()  # it might be another instance's
    os.utime(draft, (0, 0))
    CSV.bind([], tmp_path / "next.csv", [])
    assert not draft.exists()


@pytest.mark.parametrize(("name", "cause"), [("input.tif/out.pdf", "input.tif is not a folder"), (".", "is a folder")])
def test_a_place_that_cannot_be_written_is_named(name, cause, brief, tmp_path):
    with pytest.raises(ExportError, match=f"cannot be written: .*{cause}"):
        write(CSV, [brief], tmp_path / name, Options())


def test_a_name_that_is_too_long_gets_a_plain_message(brief, tmp_path):
    with pytest.raises(ExportError, match="cannot be written"):
        write(MARKDOWN, [brief], tmp_path / f"{'x' * 300}.md", Options())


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


def test_an_export_of_a_release_without_checksums_is_set_aside(brief, tmp_path):
    (tmp_path / "a.md").write_text(old := "# Perhaps edited\n\n<!-- written by docsum -->\n")
    write_one(MARKDOWN, brief, tmp_path / "a.md")
    assert (tmp_path / "a (earlier).md").read_text() == old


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
