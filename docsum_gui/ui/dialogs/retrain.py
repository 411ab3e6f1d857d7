"""The Retrain dialog: choose a folder of pairs, train, compare, and save or discard."""

import os
import threading
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from docsum_gui.app.application import Application
from docsum_gui.app.background import Tasks
from docsum_gui.core.errors import DocsumError
from docsum_gui.store.trained import keep_model
from docsum_gui.summary.models import KINDS, Model, load_model
from docsum_gui.training.evaluation import Comparison, compare
from docsum_gui.training.examples import Dataset, read_dataset
from docsum_gui.training.pairs import PairListing, Problem, find_pairs
from docsum_gui.ui.controls import (
    STRETCH,
    Index,
    button,
    choice,
    column,
    counted,
    delayed,
    frame,
    label,
    named,
    plain_tip,
    progress_bar,
    row,
    table,
)
from docsum_gui.ui.dialogs.comparison import Results
from docsum_gui.ui.dialogs.messages import choose_folder
from docsum_gui.ui.dialogs.models import title_of
from docsum_gui.ui.images import icon
from docsum_gui.ui.theme import colours

ABOUT = (
    "Teach docsum what a key sentence is in your own documents. Choose a folder of pairs: documents saved with "
    "Save as Training Pair, or each with its abstract in NAME.summary.txt. Starting from the current model "
    "helps from the first few documents; a new model needs some dozens."
)
STARTS = {"The current model": None} | {f"Nothing: a new model like “{title_of(kind)}”": kind for kind in KINDS}
TYPING_MS = 400  # of rest, after which a typed folder is looked into
FITTING_SECONDS = 3600  # after which training counts as hanging; a thousand documents take a few minutes
CELL_PADDING = 10  # pixels beside the text of a table's cell
NO_PAIRS = PairListing((), ())


class Phase(Enum):
    CHOOSING = auto()
    TRAINING = auto()
    COMPARING = auto()


class WrappingDelegate(QStyledItemDelegate):
    """Gives a table's cell the height that all its text needs. Qt's own wraps text, but leaves it one line."""

    def __init__(self, view: QTreeWidget) -> None:
        super().__init__(view)
        self._view = view
        view.header().sectionResized.connect(view.scheduleDelayedItemsLayout)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = QRect(0, 0, self._view.columnWidth(index.column()) - 2 * CELL_PADDING, 0)
        height = self._view.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, index.data()).height()
        return QSize(room.width(), height + CELL_PADDING)


class RetrainDialog(QDialog):
    def __init__(self, parent: QWidget, application: Application) -> None:
        super().__init__(parent)
        self.setWindowTitle("Retrain")
        self._application, self._tasks = application, Tasks(application.background)
        self._listing = NO_PAIRS
        self._documents: list[Path] = []
        self._comparison: Comparison | None = None
        self.folder = named(QLineEdit(placeholderText="Type a folder’s path, or choose one"), "Folder of pairs")
        self.start = choice("Start from", tuple(STARTS))
        self.pairs = table("Pairs and problems", "Document", "Label, or problem")
        self.pairs.setColumnWidth(0, 260)
        self.pairs.setWordWrap(True)  # a problem names its files, and must not be cut short
        self.pairs.setItemDelegateForColumn(1, WrappingDelegate(self.pairs))
        self.found, self.message = label(look="faint"), label(wrap=True)
        self.bar, self.results = progress_bar("Training progress"), Results(application.background)
        self.browse = button(
            "Choose &Folder…", lambda: choose_folder(self, "Folder of Pairs", self.folder.text(), self.open_folder)
        )
        start = row(self.found, STRETCH, label("Start from"), self.start)
        self._setup = frame(
            column(label(ABOUT, wrap=True), row(self.folder, self.browse), self.pairs, start, spacing=10)
        )
        self.train, self.save = button("&Train", self._train, "primary"), button("&Save and Use", self._save)
        self.stop = button("Cancel", lambda: self._enter(Phase.CHOOSING, "The training was cancelled."))
        self.discard = button("&Discard", lambda: self._enter(Phase.CHOOSING))
        self._close = button("Close", self.reject)
        buttons = row(STRETCH, self._close, self.stop, self.discard, self.train, self.save)
        self.setLayout(
            column(self._setup, self.results, self.message, self.bar, buttons, margins=(20, 18, 20, 16), spacing=10)
        )
        self.resize(780, 620)
        self._typing = delayed(self, TYPING_MS, self._look_for_pairs)
        self.folder.textEdited.connect(lambda _: self._show_listing(NO_PAIRS))
        self.folder.textEdited.connect(lambda _: self._typing.start())
        self.finished.connect(lambda _: self._enter(Phase.CHOOSING))
        self._enter(Phase.CHOOSING)
        if saved := application.settings.recall("pair_folder", ""):
            self.open_folder(Path(saved))

    def open_folder(self, folder: Path) -> None:
        self.folder.setText(str(folder))
        self._look_for_pairs()

    @property
    def _folder(self) -> Path:
        return Path(os.path.expanduser(self.folder.text().strip().strip('"')))  # noqa: PTH111, which fails on "~x"

    def _look_for_pairs(self) -> None:
        self._show_listing(NO_PAIRS)
        if self.folder.text().strip():
            self.found.setText("Looking for pairs…")
            self._tasks.run(find_pairs, self._folder, done=self._show_listing, failed=self._fail)

    def _show_listing(self, listing: PairListing) -> None:
        self._listing = listing
        self._list(listing.problems)
        self._enter(Phase.CHOOSING)

    def _fail(self, error: DocsumError) -> None:
        if not self._listing.pairs:
            self._list(())
        self._enter(Phase.CHOOSING, str(error))

    def _list(self, problems: Sequence[Problem]) -> None:
        """Problems come first, where they are seen."""
        folder, left_out = self._folder, {problem.path for problem in problems}
        sound = [pair for pair in self._listing.pairs if pair.document not in left_out]
        self._documents = [pair.document for pair in sound]
        self.pairs.clear()
        for problem in problems:
            item = QTreeWidgetItem(self.pairs, [os.path.relpath(problem.path, folder), problem.cause])
            item.setIcon(0, icon("warning", colours().trouble))
            item.setToolTip(1, plain_tip(problem.cause))
        for pair in sound:
            item = QTreeWidgetItem(self.pairs, [os.path.relpath(pair.document, folder), pair.label.name])
            item.setIcon(0, icon("keep", colours().accent))
        self.found.setText(f"{counted(len(sound), 'pair')}, {counted(len(problems), 'problem')}")

    def _train(self) -> None:
        def read() -> tuple[Dataset, Model]:
            return read_dataset(listing, application.background.pool, progress, cancelled), load_model(current)

        def fit(found: tuple[Dataset, Model]) -> None:
            dataset, model = found
            self._list(dataset.problems)
            step = partial(compare, dataset.examples, STARTS[self.start.currentText()], model)
            self._tasks.run(step, done=self._compare, failed=self._fail, seconds=FITTING_SECONDS)

        application, listing, cancelled = self._application, self._listing, threading.Event()
        application.remember(pair_folder=str(self._folder))
        self._enter(Phase.TRAINING)
        self._show_progress(0, len(listing.pairs))
        current, progress = application.model, self._tasks.relayed(self._show_progress)
        self._tasks.on_own_thread(read, cancelled.set, fit, self._fail)

    def _show_progress(self, done: int, total: int) -> None:
        self.message.setText(
            f"Reading pair {done + 1:,} of {total:,}" if done < total else "Fitting and cross-validating"
        )
        self.bar.setRange(0, total if done < total else 0)
        self.bar.setValue(done)

    def _compare(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._enter(Phase.COMPARING)
        self.results.show_comparison(comparison, self._documents, self._folder.name)
        better = comparison.is_better
        self._lead_with(self.save if better else self.discard)
        self.results.name.selectAll()
        (self.results.name if better else self.discard).setFocus()

    def _lead_with(self, default: QPushButton) -> None:
        """Make that the button which stands out, and which Enter presses."""
        for each in (self.train, self.save, self.discard):
            each.setDefault(each is default)
            each.setProperty("look", "primary" if each is default else "")
            each.style().polish(each)

    def _save(self) -> None:
        application, name = self._application, self.results.name.text()
        if self._comparison:
            application.change_models(keep_model, self._comparison.model, name, done=self._use)

    def _use(self, name: str) -> None:
        self._application.use_model(name)
        if isValid(self):  # it may have been closed while the model was saved
            self.accept()

    def _enter(self, phase: Phase, message: str = "") -> None:
        self._tasks.cancel()
        self.results.picks.tasks.cancel()
        shown: dict[Phase, tuple[QWidget, ...]] = {
            Phase.CHOOSING: (self._setup, self._close, self.train),
            Phase.TRAINING: (self._setup, self.bar, self.stop),
            Phase.COMPARING: (self.results, self.discard, self.save),
        }
        for widget in {widget for widgets in shown.values() for widget in widgets}:
            widget.setVisible(widget in shown[phase])
        for field in (self.folder, self.browse, self.start):
            field.setEnabled(phase is Phase.CHOOSING)
        self._lead_with(self.train)
        self.train.setEnabled(bool(self._listing.pairs))
        self.message.setText(message)
        self.message.setVisible(bool(message) or phase is Phase.TRAINING)
