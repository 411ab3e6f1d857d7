import hashlib
import os
from pathlib import Path

import pytest

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.pages.walk import OUTPUT_MARK, find_documents, numbered_pages, page_folders


@pytest.fixture
def make(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(*names, content=b""):
        for path in map(Path, names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    return files


def test_a_folder_gives_its_documents_at_any_depth_in_natural_order(make):
    make("in/p10.PDF", "in/p2.tif", "in/P1.JPG", "in/sub/notes.md", "in/data.json", "in/._p2.tif", "in/.git/x.png")
    found = find_documents(["./in/"])
    assert [listed.relative.as_posix() for listed in found] == ["P1.JPG", "p2.tif", "p10.PDF", "sub/notes.md"]
    assert found[0].given == "./in/P1.JPG"


def test_a_walk_skips_what_docsum_wrote_but_a_named_file_is_always_taken(make):
    make("a.pdf", "a.summary.pdf", "a.highlighted.pdf", "a.summary.md", "a.summary.images/1.png", "a.summary.txt")
    digests = ("all.pdf", "all.md", "all.images/1.png", "notes.txt", "notes.images/1.png", "more.markdown")
    make(*digests, content=b"%" + OUTPUT_MARK + b"\nstartxref\n123456\n%%EOF\n")
    assert [listed.source.name for listed in find_documents([".", "all.pdf"])] == ["a.pdf", "all.pdf"]


def test_joined_pages_go_in_natural_order_however_they_are_given(make):
    make("in/10.png", "in/2.png", "in/1.png", "in/readme.txt")
    for given in (["in"], ["in/1.png", "in/10.png", "in/2.png"]):
        [listed] = find_documents(given, join=True, password="word")
        assert listed.source == Source(tuple(Path("in", f"{number}.png") for number in (1, 2, 10)), "word")
        assert (listed.given, listed.relative.name) == (given[0], Path(given[0]).name)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("1.png 2.png 10.png 3.png 4.png 5.png", True),
        ("v2_p001_300dpi.tif v2_p002_300dpi.TIF v2_p003_300dpi.jpg", True),
        ("cover.jpg 1.jpg 3.jpg 5.jpg 7.jpg", True),
        ("1.png 2.png", False),
        ("1.pdf 2.pdf 3.pdf", False),
        ("1.png 2.png 3.png 4.png report.pdf", False),
        ("1.png 1.jpg 2.png 2.jpg", False),
        ("letter-1921.tif letter-1934.tif letter-1960.tif", False),
        ("smith1.tif jones2.tif brown3.tif", False),
    ],
)
def test_numbered_page_images_are_recognised(names, expected):
    assert numbered_pages(list(map(Path, names.split()))) == expected


def test_a_subfolder_of_numbered_pages_is_offered_as_the_document_that_joining_it_gives(make):
    make(*(f"in/{folder}{number}.png" for folder in ("", "book/") for number in (8, 9, 10)), "in/other/a.png")
    [(relative, book)] = page_folders(find_documents(["in"])).items()
    assert (relative, book) == (Path("book"), *find_documents([str(Path("in/book"))], join=True))


def test_the_content_hash_is_that_of_the_bytes_and_follows_a_change(make):
    make("a", "b", content=b"one")
    one, two = (hashlib.sha256(content).hexdigest() for content in (b"one", b"two"))
    assert content_hash(Source((Path("a"),))) == one
    make("a", content=b"two")
    os.utime("a", (1, 1))
    assert content_hash(Source((Path("a"),))) == two
    assert content_hash(Source((Path("a"), Path("b")))) == hashlib.sha256((two + one).encode()).hexdigest()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="named pipes")
def test_a_pipe_is_refused_and_not_hashed_for_ever(tmp_path):
    os.mkfifo(tmp_path / "pipe.pdf")
    with pytest.raises(UnreadableFile, match=r"pipe\.pdf is not a file"):
        content_hash(Source((tmp_path / "pipe.pdf",)))
