import hashlib
import os
from pathlib import Path

import pytest

from docsum_gui.core.errors import UnreadableFile
from docsum_gui.pages.source import Source, content_hash
from docsum_gui.pages.walk import OUTPUT_MARK, copy_mark, find_documents, numbered_pages, page_folders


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


def ending(mark=OUTPUT_MARK):
    return b"% " + mark + b"\nstartxref\n123456\n%%EOF\n"


def walked(*paths, **options):
    return [one.relative.as_posix() for one in find_documents(paths or ["."], **options)]


def test_a_walk_skips_what_docsum_wrote_but_a_named_file_is_always_taken(make):
    make("a.pdf", "a.summary.images/1.png", "a.summary.txt")
    digests = ("all.pdf", "all.md", "all.images/1.png", "notes.txt", "notes.images/1.png", "more.markdown")
    make("a.summary.pdf", "a.highlighted.pdf", "a.summary.md", *digests, content=ending())
    assert walked(".", "all.pdf") == ["a.pdf", "all.pdf"]


def test_a_users_own_files_are_listed_whatever_their_names(make):
    names = ["a.pdf", "a.summary.pdf", "b.searchable.pdf", "c.summary.images/1.png", "c.summary.md", "d.summary.txt"]
    make(*names)
    assert sorted(walked()) == names


@pytest.mark.parametrize("copy", ["scan.searchable.pdf", "out/scan.highlighted.pdf", "other.pdf"])
def test_a_copy_is_listed_unless_its_originals_are(copy, make):
    make("scan.tif", content=b"first")
    make("more.pdf", content=b"another")
    make(copy, content=ending(copy_mark([Path("scan.tif"), Path("more.pdf")])))
    assert walked() == ["more.pdf", "scan.tif"]
    Path("scan.tif").rename("renamed.tif")
    assert copy not in walked()
    Path("renamed.tif").unlink()
    assert copy in walked()
    make("scan.tif", content=b"later")  # another scan, of the same name and size
    os.utime("scan.tif", (1, 1))
    assert copy in walked()


def test_a_scan_of_the_same_size_and_time_does_not_stand_for_a_copys_original(make):
    make("1.tif", "2.tif", content=b"raw")
    for name in ("1.tif", "2.tif"):
        os.utime(name, (1, 1))
    make("1.searchable.pdf", content=ending(copy_mark([Path("1.tif")])))
    Path("1.tif").unlink()
    assert walked() == ["1.searchable.pdf", "2.tif"]


def test_a_copy_and_its_original_are_one_document_after_their_times_are_lost(make):
    make("scan.pdf", content=b"first")
    make("scan.searchable.pdf", content=ending(copy_mark([Path("scan.pdf")])))
    os.utime("scan.pdf", (1, 1))
    assert walked() == ["scan.pdf"]


def test_a_copy_that_names_no_original_is_listed_unless_an_older_file_has_its_name(make):
    make("a.tif", "c.tif")
    make("a.searchable.pdf", "b.searchable.pdf", "c.searchable.pdf", content=ending())
    os.utime("c.searchable.pdf", (1, 1))
    assert sorted(walked()) == ["a.tif", "b.searchable.pdf", "c.searchable.pdf", "c.tif"]


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege")
def test_linked_folders_are_walked_once_each(make):
    make("in/z/a.pdf", "elsewhere/b.pdf", "beside.pdf")
    links = {"in/far": "../elsewhere", "in/alias": "z", "in/z/up": "..", "in/out": "..", "elsewhere/back": "../in"}
    for link, target in (links | {"in/self": "self", "in/here": "."}).items():
        Path(link).symlink_to(target)
    assert walked("in") == ["far/b.pdf", "z/a.pdf"]


def test_word_files_are_listed_on_request_unless_they_were_saved_as_pdf(make):
    make("a.docx", "a.pdf", "b.doc", "~$b.doc")
    assert (walked(), walked(foreign=True)) == (["a.pdf"], ["a.pdf", "b.doc"])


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
        ("1.png 2.png", True),
        ("1.png 1.jpg 2.png 2.jpg", False),
        ("letter-1921.tif letter-1934.tif letter-1960.tif", False),
        ("smith1.tif jones2.tif brown3.tif", False),
    ],
)
def test_numbered_page_images_are_recognised(names, expected):
    assert numbered_pages(list(map(Path, names.split()))) == expected


def test_the_pictures_of_any_subfolder_can_be_joined_whatever_their_names_and_neighbours(make):
    make(*(f"in/{folder}{number}.png" for folder in ("", "book/") for number in (8, 9, 10)), "in/other/a.png")
    make("in/letter/back.jpg", "in/letter/front.jpg", "in/letter/about.txt", "in/pdfs/1.pdf", "in/pdfs/2.pdf")
    joinable = page_folders(find_documents(["in"]))
    assert {folder.name: [page.name for page in pages] for folder, pages in joinable.items()} == {
        "book": ["8.png", "9.png", "10.png"],
        "letter": ["back.jpg", "front.jpg"],
    }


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
