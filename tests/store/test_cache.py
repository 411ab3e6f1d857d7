import dataclasses
import errno
import os

import numpy as np
import pytest

from docsum_gui.core.atomic import DRAFT
from docsum_gui.core.layout import Box, Graphic, Layout, Leaf, Markup, PageSize
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.store import cache as module
from docsum_gui.store.cache import Cache, code_version, key_of


@pytest.fixture
def layout(tmp_path):
    (tmp_path / "a.md").write_text("# Über 論文\n\nOne sentence here. Another one.", "utf-8")
    words = read_layout(tmp_path / "a.md").words
    leaf = Leaf(1, np.float32(10), 20.5, np.array([[0.1, -1, 3], [1, 0.1, 4]]), negative=np.True_)
    pages = (PageSize(1, 2), PageSize(3.5, 4))
    return Layout("text", pages, (leaf,), words, (Graphic(0, Box(1, 2, 3, 4)),), (Markup(0, 2, None),), ("Lost.",))


def test_a_layout_comes_back_as_it_was(layout):
    Cache().save("key", layout)
    loaded = Cache().load("key")
    assert tuple(loaded.words.text) == layout.words.text
    loaded = dataclasses.replace(loaded, words=dataclasses.replace(loaded.words, text=layout.words.text))
    np.testing.assert_equal(dataclasses.asdict(loaded), dataclasses.asdict(layout))


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-99], lambda data: data.replace(b"Lost", b"Cost")]
)
def test_a_damaged_entry_is_a_miss(spoil, layout):
    Cache().save("key", layout)
    [file] = Cache().folder.iterdir()
    file.write_bytes(spoil(file.read_bytes()))
    assert Cache().load("key") is None


def test_the_least_recently_used_go_when_the_cache_is_full(layout, monkeypatch):
    Cache().save("used", layout)
    monkeypatch.setattr("docsum_gui.store.cache.MAX_BYTES", 2 * (Cache().folder / "used").stat().st_size)
    cache = Cache()
    cache.save("unused", layout)
    for age, name in enumerate(("used", "unused")):
        os.utime(cache.folder / name, (age, age))
    cache.load("used")
    cache.save("new", layout)
    assert [key in cache for key in ("used", "unused", "new")] == [True, False, True]


def test_clearing_takes_abandoned_drafts_too_and_leaves_the_marks(layout, home):
    Cache().save("key", layout)
    (home / "data").mkdir()
    kept = [home / "data" / "shelf.sqlite3", Cache().folder / DRAFT.format("a" * 12)]
    for file in (*kept, abandoned := Cache().folder / DRAFT.format("b" * 12)):
        file.touch()
    os.utime(abandoned, (0, 0))
    Cache().clear()
    assert {file for file in home.rglob("*") if file.is_file()} == set(kept)


def test_a_full_disk_only_means_that_nothing_is_kept(layout, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    Cache().save("key", layout)
    assert not list(Cache().folder.iterdir())


def test_an_entry_that_is_more_than_data_is_not_loaded():
    for code in (os.getcwd, read_layout, Cache()):
        Cache().save("code", code)
        assert Cache().load("code") is None


def test_the_key_differs_with_the_file_the_route_the_release_and_the_code_that_reads(tmp_path, monkeypatch):
    def key(content="hash", route="auto"):
        code_version.cache_clear()
        return key_of(content, route)

    monkeypatch.setattr(module, "files", lambda package: tmp_path / package)
    keys = [key(), key("other"), key(route="image")]
    for package in ("summary", "vision/lines"):
        (folder := tmp_path / f"docsum_gui.{package}").mkdir(parents=True)
        (folder / "new.py").touch()
        keys.append(key())
    assert keys[3] == keys[0]
    monkeypatch.setattr(module, "__version__", "99")
    keys.append(key())
    code_version.cache_clear()
    assert len(set(keys)) == 5
