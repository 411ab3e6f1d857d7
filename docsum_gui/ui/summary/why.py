"""Why the selected sentence scored as it did, with the buttons that overrule the score."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from docsum_gui.summary.reasons import Reason
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import STRETCH, action_button, close_button, column, grid, label, row, smaller
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import colours

RAISED, LOWERED = 3, 2  # the strongest reasons shown of each kind, unless the other kind leaves room
LOW_WINDOW = 560  # pixels; in a lower window one reason must do, or no room is left for the sheet
NARROW = 340  # pixels, below which the title gives way to the buttons
FULL_WEIGHT = 1.5  # log odds that fill a bar


class WhyPanel(QFrame):
    def __init__(self, selection: Selection, do: Commands) -> None:
        super().__init__()
        self.setProperty("look", "foot")
        self.setAccessibleName("Why this sentence")
        self._selection = selection
        self.standing = label(look="faint", wrap=True)
        self.standing.setFont(smaller(self.font()))
        self.reasons = [(_Weight(), label(wrap=True)) for _ in range(RAISED + LOWERED)]
        reasons = grid(8, 3)
        for place, (weight, text) in enumerate(self.reasons):
            text.setFont(smaller(self.font()))
            reasons.addWidget(weight, place, 0, Qt.AlignmentFlag.AlignTop)
            reasons.addWidget(text, place, 1)
        buttons = action_button(do.pin, "outlined"), action_button(do.reject, "outlined")
        self._title = label("Why this sentence", "strong")
        head = row(self._title, STRETCH, *buttons, close_button("Deselect", selection.select), spacing=5)
        self.setLayout(column(head, self.standing, reasons, margins=(16, 8, 8, 12), spacing=5))
        selection.changed.connect(self._explain)
        selection.picks_changed.connect(self._explain)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._title.setText("Why this sentence" if self.width() >= NARROW else "Why")

    def _explain(self) -> None:
        summary, sentence = self._selection.summary, self._selection.sentence
        if not summary or sentence is None or self._selection.ends:
            self.hide()
            return
        fates = {"pinned by you": summary.pinned, "rejected by you": summary.rejected, "in the summary": summary.chosen}
        fate = next((name for name, group in fates.items() if sentence in group), "not in the summary")
        if rank := summary.rank_of(sentence):
            standing = f"Ranked {rank:,} of {len(summary.order):,}{' on the topic' * bool(summary.answer)}"
        elif summary.part in (None, summary.document.part_of_sentence(sentence)):
            standing = "Not on the topic"
        else:
            standing = "In another part"
        self.standing.setText(f"{standing}, {fate}")
        shown = _strongest(summary.explain(sentence)) if rank else []
        if self.window().height() < LOW_WINDOW:
            shown = shown[:1]
        for place, (weight, text) in enumerate(self.reasons):
            if place < len(shown):
                weight.set_weight(shown[place].weight)
                text.setText(shown[place].text)
            weight.setVisible(place < len(shown))
            text.setVisible(place < len(shown))
        self.show()


def _strongest(reasons: tuple[Reason, ...]) -> list[Reason]:
    raised = [reason for reason in reasons if reason.weight > 0]
    lowered = [reason for reason in reasons if reason.weight < 0]
    room = RAISED + LOWERED
    return (raised[: max(RAISED, room - len(lowered))] + lowered)[:room]


class _Weight(QWidget):
    """An arrow up or down, and a bar for how much."""

    def __init__(self) -> None:
        super().__init__()
        self.setFont(smaller(self.font()))
        self.setFixedSize(46, self.fontMetrics().height())
        self._weight = 0.0

    def set_weight(self, weight: float) -> None:
        self._weight = weight
        self.setAccessibleName("Raised the score" if weight > 0 else "Lowered the score")
        self.setToolTip(self.accessibleName())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(colours().accent if self._weight > 0 else colours().trouble)
        track = QRectF(16, self.height() / 2 - 2, self.width() - 16, 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, "▲" if self._weight > 0 else "▼")
            painter.setPen(Qt.PenStyle.NoPen)
            for fill, share in ((QColor(colours().line), 1), (colour, min(abs(self._weight) / FULL_WEIGHT, 1))):
                painter.setBrush(fill)
                painter.drawRoundedRect(track.adjusted(0, 0, max(share * track.width(), 4) - track.width(), 0), 2, 2)
