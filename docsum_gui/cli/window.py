"""`docsum [PATH...]`: open the window, or say what it lacks."""

import ctypes
import os
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from docsum_gui.core.errors import DocsumError

NATIVE_DISPLAY = sys.platform in ("win32", "darwin")
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
WITHOUT_A_WINDOW = "`docsum summarize FILE` works without a window."
DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def open_window(options: Namespace) -> int:
    if not NATIVE_DISPLAY and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        raise DocsumError(f"there is no display. Start docsum from a desktop, or over `ssh -X`. {WITHOUT_A_WINDOW}")
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401
    except ImportError as error:
        raise DocsumError(_lacking(error)) from error
    from docsum_gui.ui.app import run

    QtCore.qInstallMessageHandler(_on_message)
    return run([Path(path) for path in options.paths], options.join)


def _on_message(kind: Any, context: Any, message: str) -> None:
    """Qt aborts if it can reach no display, and blames the same library whatever the cause."""
    if "no Qt platform plugin could be initialized" in message:
        print(f"docsum: {_why_no_platform()}", file=sys.stderr, flush=True)
        os._exit(1)
    if not str(context.category).startswith("qt.qpa."):
        print(message, file=sys.stderr)


def _why_no_platform() -> str:
    from PySide6.QtCore import QLibraryInfo

    for plugin in Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms").glob("*qxcb*"):
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return _lacking(error)
    settings = ", ".join(f"{name}={os.environ[name]}" for name in DISPLAY_VARIABLES if os.environ.get(name))
    return f"the display cannot be reached ({settings}). Start docsum from a desktop. {WITHOUT_A_WINDOW}"


def _lacking(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"the window needs Qt: run `pip install PySide6-Essentials`. {WITHOUT_A_WINDOW}"
    library = re.match(r"(\S+\.so[.\d]*): cannot open", str(error))
    cause = f"the window needs the system library {library[1]}" if library else f"Qt cannot be loaded ({error})"
    return f"{cause}. On Debian or Ubuntu, run\n  sudo apt install {DEBIAN_PACKAGES}\n{WITHOUT_A_WINDOW}"
