"""The sheet with its slider, or the progress of the analysis until there is one."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSlider, QStackedWidget

from docsum_gui.app.application import Application
from docsum_gui.summary.models import DEFAULT_KIND
from docsum_gui.ui.commands.registry import Commands, connect, enable
from docsum_gui.ui.controls import (
    STRETCH,
    action_button,
    button,
    column,
    counted,
    frame,
    label,
    menu_button,
    plain_caption,
    plain_tip,
    row,
)
from docsum_gui.ui.dialogs.models import title_of
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.summary.progress import AnalysisProgress
from docsum_gui.ui.summary.sheet import SheetView
from docsum_gui.ui.summary.topic import TopicBar
from docsum_gui.ui.summary.warning import WarningBox
from docsum_gui.ui.summary.why import WhyPanel
from docsum_gui.ui.viewer.viewer import Viewer

SLIDER_END = 40  # sentences, so that each has room on the track; the keys go on beyond it
LONG_SHARE = 0.03  # of a long file's sentences, to which the track reaches
NAME_WIDTH = 100  # pixels for the name of a model


class SummaryPane(QFrame):
    def __init__(
        self, application: Application, selection: Selection, viewer: Viewer, kinds: QMenu, do: Commands
    ) -> None:
        super().__init__()
        self.setMinimumWidth(265)
        self._application, self._selection, self._do = application, selection, do
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimum(1)
        self.slider.setPageStep(3)
        self.slider.setAccessibleName("Number of sentences")
        self.length = label()
        self.length.setFixedWidth(self.fontMetrics().horizontalAdvance("000 sentences"))
        self.length.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.title, self._back = label(look="strong"), action_button(do.whole_file)
        self.model, self.kind = button("", do.models.trigger, "link"), menu_button("Kind of document", kinds)
        self._pages = button("Show Pages", do.summary_only.trigger, "link")
        self._pages.hide()
        do.summary_only.toggled.connect(self._pages.setVisible)
        self.topic, self.warning = TopicBar(selection, viewer, do), WarningBox()
        self.sheet, self.why = SheetView(application, selection, viewer, do), WhyPanel(selection, do)
        self.progress = AnalysisProgress(selection, do)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.progress)
        self._stack.addWidget(self.sheet)
        title = row(self._back, self.title, STRETCH, self._pages, self.model, self.kind, spacing=2)
        length = row(self.slider, self.length, 6)
        head = column(title, self.topic, length, self.warning, margins=(16, 4, 10, 8), spacing=2)
        layout = column(frame(head, "head"), self._stack, self.why, spacing=0)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.sheet)
        self.slider.valueChanged.connect(self._set_length)
        self.sheet.phrase_chosen.connect(self.topic.ask)
        connect({do.longer: lambda: self._lengthen(+1), do.shorter: lambda: self._lengthen(-1)})
        selection.state_changed.connect(self._show_state)
        selection.picks_changed.connect(self._show_length)
        selection.picks_changed.connect(self._show_head)
        application.changed.connect(self._show_head)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.warning.refold()

    def _set_length(self, length: int) -> None:
        if self._selection.session:
            self._selection.session.set_length(length)
            self.sheet.show_sentences()

    def _lengthen(self, step: int) -> None:
        if summary := self._selection.summary:
            self._set_length(summary.length + step)

    def _show_state(self) -> None:
        self._stack.setCurrentWidget(self.sheet if self._selection.document else self.progress)

    def _show_length(self) -> None:
        summary = self._selection.summary
        usable = bool(summary and len(summary.order))
        self.slider.setEnabled(usable)
        enable(usable, self._do.longer, self._do.shorter)
        self.length.setText(counted(len(summary.chosen), "sentence") if summary and usable else "")
        if summary and not self.slider.isSliderDown():
            end = max(SLIDER_END, summary.length, 3 * summary.default_length, round(LONG_SHARE * len(summary.order)))
            self.slider.blockSignals(True)
            self.slider.setMaximum(min(summary.max_length, end))
            self.slider.setValue(summary.length)
            self.slider.blockSignals(False)

    def _show_head(self) -> None:
        """Say what is summarized, as which kind of document and by which model, and what went wrong."""
        summary, model = self._selection.summary, self._application.model_name
        parts, part = (len(summary.document.parts), summary.part) if summary else (1, None)
        in_part = parts > 1 and part is not None
        self.title.setText(
            f"Part {(part or 0) + 1:,} of {parts:,}" if in_part else "Overview" if parts > 1 else "Summary"
        )
        self._back.setVisible(in_part)
        genre = summary.genre if summary else None
        self.kind.setText(genre.label if genre else "")
        self.kind.setVisible(genre is not None)
        name = self.fontMetrics().elidedText(title_of(model), Qt.TextElideMode.ElideRight, NAME_WIDTH)
        self.model.setText(plain_caption(name))
        self.model.setToolTip(plain_tip(f"Ranked by the model “{title_of(model)}”"))
        self.model.setVisible(model != DEFAULT_KIND)
        warnings = summary.warnings if summary else ()
        self.warning.set_text("\n".join(warnings[:-1] if summary and summary.nothing_on_topic else warnings))
