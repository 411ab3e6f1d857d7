"""Keeps a held key from giving a verdict to documents unseen."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

SAME_MOMENT = 2  # ms between a release and the next press of a key; no finger is that quick


class KeyRepeatGuard(QObject):
    """Stops the repeats that Qt misses from reaching the window's commands that must not repeat.

    X11 sends a held key as pairs of a release and a press, at one time. Qt sees a repeat only if the press is already
    in its queue when it handles the release.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._release = (0, 0)  # its key and time
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show and watched is self._window:
            self._window.removeEventFilter(self)
            self._window.windowHandle().installEventFilter(self)  # which sees each key before any widget does
        elif kind == QEvent.Type.KeyRelease and isinstance(event, QKeyEvent):
            self._release = (event.key(), event.timestamp())
        elif kind == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._is_unwanted(event):
            event.accept()
            return True
        return False

    def _is_unwanted(self, press: QKeyEvent) -> bool:
        (key, time), keys = self._release, QKeySequence(press.keyCombination())
        if press.key() != key or not 0 <= press.timestamp() - time <= SAME_MOMENT:
            return False
        return any(keys in action.shortcuts() and not action.autoRepeat() for action in self._window.actions())
