"""Where the window cannot open, the user is told what to install or do."""

import builtins
import os
import subprocess
import sys

import pytest

from docsum_gui.cli import main, window

pytestmark = pytest.mark.skipif(window.NATIVE_DISPLAY, reason="this system always has a display and its libraries")


def test_no_display(monkeypatch, capsys):
    for name in window.DISPLAY_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    assert main([]) == 1
    assert "there is no display" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (ImportError("libEGL.so.1: cannot open shared object file"), "library libEGL.so.1. On Debian"),
        (ModuleNotFoundError("No module named 'PySide6'"), "pip install PySide6-Essentials"),
    ],
)
def test_a_missing_library(error, advice, monkeypatch, capsys):
    def without_qt(name, *rest, usual=builtins.__import__, **options):
        if name.startswith("PySide6"):
            raise error
        return usual(name, *rest, **options)

    monkeypatch.setattr(builtins, "__import__", without_qt)
    assert main([]) == 1
    assert advice in capsys.readouterr().err


def test_a_platform_that_will_not_start_is_a_message_and_no_abort():
    environment = os.environ | {"QT_QPA_PLATFORM": "no-such-platform"}
    done = subprocess.run([sys.executable, "-m", "docsum_gui"], env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("docsum: ")
    assert "works without a window" in done.stderr
