"""The sheet with its slider, or the progress of the analysis until there is one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSlider, QStackedWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands import Commands, connect, enable
from docsum_gui.ui.controls import (
    STRETCH,
    column,
    counted,
    frame,
    label,
    menu_button,
    plain_caption,
    row,
)
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.summary.progress import AnalysisProgress
from docsum_gui.ui.summary.sheet import SheetView
from docsum_gui.ui.summary.warning import WarningBox
from docsum_gui.ui.summary.why import WhyPanel
from docsum_gui.ui.viewer.viewer import Viewer

SLIDER_END = 40  # sentences, so that each has room on the track; the keys go on beyond it


class SummaryPane(QFrame):
    def __init__(
        self, application: Application, selection: Selection, viewer: Viewer, models: QMenu, do: Commands
    ) -> None:
        super().__init__()
        self.setMinimumWidth(280)
        self._application, self._selection, self._do = application, selection, do
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimum(1)
        self.slider.setPageStep(3)
        self.slider.setAccessibleName("Number of sentences")
        self.length = label()
        self.length.setFixedWidth(self.fontMetrics().horizontalAdvance("000 sentences"))
        self.length.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.model = menu_button("Model", models)
        self.warning = WarningBox()
        self.sheet, self.why = SheetView(application, selection, viewer, do), WhyPanel(selection, do)
        self.progress = AnalysisProgress(selection, do)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.progress)
        self._stack.addWidget(self.sheet)
        title = row(label("Summary", "strong"), STRETCH, label("Model", "faint"), self.model, spacing=2)
        head = column(title, row(self.slider, self.length, 6), self.warning, margins=(16, 4, 10, 8), spacing=2)
        layout = column(frame(head, "head"), self._stack, self.why, spacing=0)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.slider.valueChanged.connect(self._set_length)
        connect({do.longer: lambda: self._lengthen(+1), do.shorter: lambda: self._lengthen(-1)})
        selection.state_changed.connect(self._show_state)
        selection.picks_changed.connect(self._show_length)
        selection.document_changed.connect(self._show_model)
        application.changed.connect(self._show_model)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.warning.refold()

    def _set_length(self, length: int) -> None:
        if self._selection.session:
            self._selection.session.set_length(length)
            self.sheet.show_sentences()

    def _lengthen(self, step: int) -> None:
        if self._selection.session and self._selection.session.summary:
            self._set_length(self._selection.session.summary.length + step)

    def _show_state(self) -> None:
        self._stack.setCurrentWidget(self.sheet if self._selection.document else self.progress)

    def _show_length(self) -> None:
        session, document = self._selection.session, self._selection.document
        usable = bool(document and document.sentences)
        self.slider.setEnabled(usable)
        enable(usable, self._do.longer, self._do.shorter)
        self.length.setText(counted(len(session.chosen), "sentence") if session and usable else "")
        if session and session.summary and not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setMaximum(min(session.summary.max_length, max(SLIDER_END, session.summary.length)))
            self.slider.setValue(session.summary.length)
            self.slider.blockSignals(False)

    def _show_model(self) -> None:
        session = self._selection.session
        name = self.fontMetrics().elidedText(self._application.model_name, Qt.TextElideMode.ElideRight, 150)
        self.model.setText(plain_caption(name))
        self.warning.set_text("\n".join(session.summary.warnings) if session and session.summary else "")
