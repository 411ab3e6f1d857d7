"""What the pane shows until there is a sheet: how far the analysis has come, and Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from docsum_gui.app.events import State
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import STRETCH, button, column, frame, label, progress_bar, row
from docsum_gui.ui.selection import Selection

QUIET_MS = 300  # a document that was analyzed before is there sooner, and no progress need flash by


class AnalysisProgress(QFrame):
    def __init__(self, selection: Selection, do: Commands) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._selection, self._do = selection, do
        self.text, self.bar = label(look="faint", wrap=True), progress_bar("Analysis progress")
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.cancel, self.resume = button("Cancel", do.cancel.trigger), button("Analyze", do.reload.trigger, "primary")
        buttons = row(STRETCH, self.cancel, self.resume, STRETCH)
        self._report = frame(column(self.text, self.bar, buttons, spacing=14))
        self.setLayout(column(STRETCH, self._report, STRETCH, STRETCH, margins=(48, 0, 48, 0)))
        self._quiet = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._quiet.timeout.connect(self._follow)
        selection.switched.connect(self._quiet.start)
        connect({do.cancel: lambda: selection.session.cancel() if selection.session else None})
        selection.state_changed.connect(self._follow)

    def _follow(self) -> None:
        session = self._selection.session
        state, (done, total) = (session.state, session.progress) if session else (None, (0, 0))
        busy = state is State.ANALYZING
        if busy:
            self.text.setText(
                f"Reading page {done + 1:,} of {total:,}" if done < total else "Finding the key sentences"
            )
        else:
            self.text.setText("The analysis was cancelled." if state is State.CANCELLED else "No summary")
        self.bar.setRange(0, total + 1)  # putting the pages together is the last step
        self.bar.setValue(done)
        self._report.setVisible(not (busy and self._quiet.isActive()))
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy)
        self.resume.setVisible(state is State.CANCELLED)
        enable(busy, self._do.cancel)
