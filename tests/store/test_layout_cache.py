import dataclasses
import errno
import os

import numpy as np
import pytest

from docsum_gui.core.atomic import DRAFT
from docsum_gui.core.layout import Box, Graphic, Layout, Leaf, Markup, PageSize
from docsum_gui.pages.text.markup import read_layout
from docsum_gui.store import cache as module
from docsum_gui.store.cache import Cache, analysis_version, key_of


@pytest.fixture
def layout(tmp_path):
    (tmp_path / "a.md").write_text("# Über 論文\n\nOne sentence here. Another one.", "utf-8")
    words = read_layout(tmp_path / "a.md").words
    leaf = Leaf(1, np.float32(10), 20.5, np.array([[0.1, -1, 3], [1, 0.1, 4]]), negative=np.True_)
    pages = (PageSize(1, 2), PageSize(3.5, 4))
    return Layout("text", pages, (leaf,), words, (Graphic(0, Box(1, 2, 3, 4)),), (Markup(0, 2, None),), ("Lost.",))


def test_a_layout_comes_back_as_it_was(layout):
    for text, markup in ((layout.words.text, layout.markup), (None, None)):
        saved = dataclasses.replace(layout, words=dataclasses.replace(layout.words, text=text), markup=markup)
        Cache().save("key", saved)
        loaded = Cache().load("key")
        np.testing.assert_equal(dataclasses.asdict(loaded), dataclasses.asdict(saved))
        assert (loaded.pages[1].width, loaded.graphics[0].box.x1) == (3.5, 3)


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-99], lambda data: data.replace(b"Lost", b"Cost")]
)
def test_a_damaged_entry_is_a_miss(spoil, layout):
    Cache().save("key", layout)
    [file] = Cache().folder.iterdir()
    file.write_bytes(spoil(file.read_bytes()))
    assert Cache().load("key") is None


def test_the_least_recently_used_go_when_the_cache_is_full(layout):
    Cache().save("used", layout)
    cache = Cache(max_bytes=2 * (Cache().folder / "used.npz").stat().st_size)
    cache.save("unused", layout)
    for age, name in enumerate(("used.npz", "unused.npz")):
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


def test_the_key_differs_with_the_file_the_route_the_release_and_the_shape_model(tmp_path, monkeypatch):
    def key(content="hash", route="auto"):
        analysis_version.cache_clear()
        return key_of(content, route)

    monkeypatch.setattr(module, "files", lambda package: tmp_path / package)
    (models := tmp_path / "docsum_gui.models").mkdir()
    keys = [key(), key("other"), key(route="image")]
    (models / "sections.json").write_text("ranking is never cached")
    assert key() == keys[0]
    (models / "shapes.json").write_text("refitted")
    keys.append(key())
    monkeypatch.setattr(module, "__version__", "99")
    keys.append(key())
    analysis_version.cache_clear()
    assert len(set(keys)) == 5
