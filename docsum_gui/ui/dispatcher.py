"""Lets other threads have a function called on the window's thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal


class MainThreadDispatcher(QObject):
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        """Have the window's thread make this call soon. Any thread may ask."""
        if not self.closed:
            self._posted.emit(call)

    def close(self) -> None:
        """Drop what is on its way, and all that follows."""
        self.closed = True

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self.closed:
            call()
