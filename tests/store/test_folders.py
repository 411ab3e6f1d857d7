import stat
import sys

import pytest

from docsum_gui.core.marking.marks import Verdict
from docsum_gui.store.folders import cache_folder, data_folder
from docsum_gui.store.user_store import UserStore


@pytest.mark.skipif(sys.platform != "linux", reason="XDG")
@pytest.mark.parametrize("value", ["", "here", "./here", "~/here"])
def test_an_empty_or_relative_xdg_variable_counts_as_not_set(value, tmp_path, monkeypatch):
    monkeypatch.delenv("DOCSUM_HOME")
    for name, setting in {"HOME": str(tmp_path), "XDG_DATA_HOME": value, "XDG_CACHE_HOME": value}.items():
        monkeypatch.setenv(name, setting)
    assert (data_folder(), cache_folder()) == (tmp_path / ".local/share/docsum", tmp_path / ".cache/docsum")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    assert data_folder() == tmp_path / "elsewhere/docsum"


@pytest.mark.skipif(sys.platform == "win32", reason="the profile's own permissions see to it")
def test_the_folder_of_notes_is_private_also_if_it_was_made_open():
    UserStore().set_field("a", "verdict", Verdict.KEEP)
    assert stat.S_IMODE(data_folder().stat().st_mode) == 0o700
    data_folder().chmod(0o755)
    assert UserStore().record("a").verdict is Verdict.KEEP
    assert stat.S_IMODE(data_folder().stat().st_mode) == 0o700
