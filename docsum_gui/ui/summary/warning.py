"""The warnings above the sheet, which fold to one line."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from docsum_gui.ui.controls import label, named, plain_tip, row
from docsum_gui.ui.icons import icon
from docsum_gui.ui.theme import MID_GREY

LOW_WINDOW = 760  # pixels; in a lower window the sheet needs the room, so warnings start folded


class WarningBox(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "warning")
        self.label = label()
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.fold = named(QToolButton(), "Fold or unfold the warning")
        self.fold.setToolTip(self.fold.accessibleName())
        self.fold.clicked.connect(self._toggle)
        self.setLayout(layout := row(self.label, self.fold, margins=(8, 3, 2, 3), spacing=2))
        layout.setAlignment(self.fold, Qt.AlignmentFlag.AlignTop)
        self._text = ""
        self._asked: bool | None = None  # to be folded or not
        self.hide()

    def text(self) -> str:
        return self._text

    def set_text(self, text: str) -> None:
        self._text = text
        self.setVisible(bool(text))
        self.refold()

    def refold(self) -> None:
        """Follow the size of the window."""
        folded, line = self._is_folded, " ".join(self._text.split())
        short = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.label.width())
        self.label.setWordWrap(not folded)
        self.label.setText(short if folded else self._text)
        self.label.setAccessibleName(self._text)
        self.label.setToolTip(plain_tip(self._text) if folded else "")
        self.fold.setIcon(icon("down" if folded else "up", MID_GREY))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refold()

    @property
    def _is_folded(self) -> bool:
        return self.window().height() < LOW_WINDOW if self._asked is None else self._asked

    def _toggle(self) -> None:
        self._asked = not self._is_folded
        self.refold()
