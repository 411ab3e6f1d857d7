"""The sheet with its slider and its warnings, or the progress of the analysis until there is one."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QSlider, QToolButton

from docsum_gui.app.application import Application
from docsum_gui.app.background import State
from docsum_gui.summary.models import DEFAULT_KIND
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import (
    STRETCH,
    action_button,
    button,
    column,
    counted,
    delayed,
    frame,
    label,
    menu_button,
    named,
    plain_caption,
    plain_tip,
    progress_bar,
    row,
    stack,
)
from docsum_gui.ui.dialogs.models import title_of
from docsum_gui.ui.images import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.summary.sheet import SheetView
from docsum_gui.ui.summary.topic import TopicBar
from docsum_gui.ui.summary.why import WhyPanel
from docsum_gui.ui.theme import MID_GREY
from docsum_gui.ui.viewer.viewer import Viewer

SLIDER_END = 40  # sentences, so that each has room on the track; the keys go on beyond it
LONG_SHARE = 0.03  # of a long file's sentences, to which the track reaches
NAME_WIDTH = 100  # pixels for the name of a model
QUIET_MS = 300  # a document that was analyzed before is there sooner, and no progress need flash by
LOW_WINDOW = 760  # pixels; in a lower window the sheet needs the room, so warnings start folded


class SummaryPane(QFrame):
    def __init__(
        self, application: Application, selection: Selection, viewer: Viewer, kinds: QMenu, do: Commands
    ) -> None:
        super().__init__()
        self.setMinimumWidth(265)
        self._application, self._selection = application, selection
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Number of sentences")
        self.slider.setMinimum(1)
        self.slider.setPageStep(3)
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
        self._stack = stack(self.progress, self.sheet)
        title = row(self._back, self.title, STRETCH, self._pages, self.model, self.kind, spacing=2)
        length = row(self.slider, self.length, 6)
        head = column(title, self.topic, length, self.warning, margins=(16, 4, 10, 8), spacing=2)
        self.setLayout(column(frame(head, "head"), self._stack, self.why, spacing=0, grow=self._stack))
        self.setFocusProxy(self.sheet)
        self.slider.valueChanged.connect(self._set_length)
        self.sheet.phrase_chosen.connect(self.topic.ask)
        do.longer.bind(lambda: self._lengthen(+1), when=self._has_sentences)
        do.shorter.bind(lambda: self._lengthen(-1), when=self._has_sentences)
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

    def _has_sentences(self) -> bool:
        return bool(self._selection.summary and len(self._selection.summary.order))

    def _show_length(self) -> None:
        summary, usable = self._selection.summary, self._has_sentences()
        self.slider.setEnabled(usable)
        self.length.setText(counted(len(summary.chosen), "sentence") if summary and usable else "")
        if summary and not self.slider.isSliderDown():
            end = max(SLIDER_END, summary.length, 3 * summary.default_length, round(LONG_SHARE * len(summary.order)))
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(min(summary.max_length, end))
                self.slider.setValue(summary.length)

    def _show_head(self) -> None:
        """Say what is summarized, as which kind of document and by which model, and what went wrong."""
        summary, model = self._selection.summary, self._application.model_name
        parts, part = (len(summary.document.parts), summary.part) if summary else (1, None)
        whole = "Overview" if parts > 1 else "Summary"
        self.title.setText(whole if part is None else f"Part {part + 1:,} of {parts:,}")
        self._back.setVisible(part is not None)
        genre = summary.genre if summary else None
        self.kind.setText(genre.label if genre else "")
        self.kind.setVisible(genre is not None)
        name = self.fontMetrics().elidedText(title_of(model), Qt.TextElideMode.ElideRight, NAME_WIDTH)
        self.model.setText(plain_caption(name))
        self.model.setToolTip(plain_tip(f"Ranked by the model “{title_of(model)}”"))
        self.model.setVisible(model != DEFAULT_KIND)
        warnings = summary.warnings if summary else ()
        self.warning.set_text("\n".join(warnings[:-1] if summary and summary.nothing_on_topic else warnings))


class AnalysisProgress(QFrame):
    """How far the analysis has come, and Cancel."""

    def __init__(self, selection: Selection, do: Commands) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._selection = selection
        self.text, self.bar = label(look="faint", wrap=True, centred=True), progress_bar("Analysis progress")
        self.cancel, self.resume = button("Cancel", do.cancel.trigger), button("Analyze", do.reload.trigger, "primary")
        buttons = row(STRETCH, self.cancel, self.resume, STRETCH)
        self._report = frame(column(self.text, self.bar, buttons, spacing=14))
        self.setLayout(column(STRETCH, self._report, STRETCH, STRETCH, margins=(48, 0, 48, 0)))
        self._quiet = delayed(self, QUIET_MS, self._follow)
        selection.switched.connect(self._quiet.start)
        do.cancel.bind(lambda: selection.session.cancel() if selection.session else None, when=self._is_busy)
        selection.state_changed.connect(self._follow)

    def _is_busy(self) -> bool:
        return self._selection.session is not None and self._selection.session.state is State.ANALYZING

    def _follow(self) -> None:
        session = self._selection.session
        state, (done, total) = (session.state, session.progress) if session else (None, (0, 0))
        if busy := self._is_busy():
            reading = f"Reading page {done + 1:,} of {total:,}"
            self.text.setText(reading if done < total else "Finding the key sentences")
        else:
            self.text.setText("The analysis was cancelled." if state is State.CANCELLED else "No summary")
        self.bar.setRange(0, total + 1)  # putting the pages together is the last step
        self.bar.setValue(done)
        self._report.setVisible(not (busy and self._quiet.isActive()))
        self.bar.setVisible(busy)
        self.cancel.setVisible(busy)
        self.resume.setVisible(state is State.CANCELLED)


class WarningBox(QFrame):
    """The warnings above the sheet, which fold to one line."""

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
        self.text = ""
        self._asked: bool | None = None  # to be folded or not
        self.hide()

    def set_text(self, text: str) -> None:
        self.text = text
        self.setVisible(bool(text))
        self.refold()

    def refold(self) -> None:
        """Follow the size of the window."""
        folded, line = self._is_folded, " ".join(self.text.split())
        short = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.label.width())
        self.label.setWordWrap(not folded)
        self.label.setText(short if folded else self.text)
        self.label.setAccessibleName(self.text)
        self.label.setToolTip(plain_tip(self.text) if folded else "")
        self.fold.setIcon(icon("down" if folded else "up", MID_GREY))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refold()

    @property
    def _is_folded(self) -> bool:
        return self.window().height() < LOW_WINDOW if self._asked is None else self._asked

    def _toggle(self) -> None:
        self._asked = not self._is_folded
        self.refold()
