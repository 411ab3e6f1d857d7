"""The titles, creators, dates and sources of a folder's documents, in a grid in which they are corrected."""

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QHeaderView, QTableView, QWidget

from docsum_gui.app.folder.entry import Entry
from docsum_gui.app.folder.queue import FolderQueue
from docsum_gui.app.mark_editor import MarkHistory
from docsum_gui.core.marking.marks import Mark, MarkKind, Marks, of_kind
from docsum_gui.ui.controls import Index, button, column, label, named, plain_tip, row
from docsum_gui.ui.theme import colours

Role, Key = Qt.ItemDataRole, QKeySequence.StandardKey

COLUMNS = {MarkKind.TITLE: "Title", MarkKind.AUTHORS: "Creators", MarkKind.DATE: "Date", MarkKind.SOURCE: "Source"}
KINDS = tuple(COLUMNS)
WIDTHS = (0, 0.2, 0.1, 0.18)  # of the window; the title takes the rest
HEIGHT = 0.45  # of the window, at whose foot it opens, so that the head of the page stays in sight
MIN_HEIGHT = 260  # pixels: five rows
HINT = "Grey is as docsum reads it. Type to correct a cell; part creators with semicolons. All is saved as you go."


class DetailsModel(QAbstractTableModel):
    """A row for each document. Every change of one cell or of many is one step of undo."""

    def __init__(self, queue: FolderQueue, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries, self._queue = list(queue.entries), queue
        self.history = MarkHistory(queue.records)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.entries)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if role != Role.DisplayRole:
            return None
        return COLUMNS[KINDS[section]] if orientation == Qt.Orientation.Horizontal else self.entries[section].name

    def flags(self, index: Index) -> Qt.ItemFlag:
        readable = index.isValid() and self.entries[index.row()].content_hash
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if readable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        entry, kind = self.entries[index.row()], KINDS[index.column()]
        given = next((mark.text for mark in of_kind(entry.marks, kind)), None)
        text = getattr(entry.printed, kind, "") if given is None else given
        if role == Role.ForegroundRole:
            return QColor(colours().faint if given is None else colours().ink)
        if role == Role.DisplayRole and given is None and not index.column() and self._is_waiting(entry):
            return "reading…"
        if role == Role.ToolTipRole:
            return plain_tip(text) if text else None
        return text if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.fill({(index.row(), index.column()): value})
        return True

    def fill(self, texts: Mapping[tuple[int, int], str | None]) -> None:
        """Set cells, by row and column. None brings back what is printed."""
        marks: dict[str, Marks] = {}
        for (line, place), text in texts.items():
            if line < len(self.entries) and place < len(KINDS) and (entry := self.entries[line]).content_hash:
                document, kind = entry.records.document_of(entry.content_hash), KINDS[place]
                others = frozenset(mark for mark in marks.get(document, entry.marks) if mark.kind is not kind)
                marks[document] = others if text is None else others | {Mark(kind, (), " ".join(text.split()))}
        self.history.change("Edit Details", marks)

    def follow_listing(self) -> None:
        """Take the folder's new rows. Unlike a reset of the model, this keeps a cell that is being typed in."""
        self.layoutAboutToBeChanged.emit()
        before, self.entries = self.entries, list(self._queue.entries)
        lines = {entry.source.paths: line for line, entry in enumerate(self.entries)}
        for index in self.persistentIndexList():
            line = lines.get(before[index.row()].source.paths, -1)
            self.changePersistentIndex(index, self.index(line, index.column()))
        self.layoutChanged.emit()

    def _is_waiting(self, entry: Entry) -> bool:
        return not (entry.printed or self._queue.indexer.is_left_out(entry))


class DetailsGrid(QDialog):
    """The grid's window. It stays open beside the main one, which shows the document of the current row."""

    def __init__(self, parent: QWidget, queue: FolderQueue, current: Entry | None, show: Callable[[Entry], object]):
        super().__init__(parent)
        self.setWindowTitle(f"Details of {queue.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._queue = queue
        self.model = model = DetailsModel(queue, self)
        self.table = table = named(QTableView(wordWrap=False), "Details of the documents")
        table.setModel(model)
        room = parent.window().geometry()
        for place, share in enumerate(WIDTHS):
            table.setColumnWidth(place, round(share * room.width()))
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setMaximumWidth(round(WIDTHS[1] * room.width()))
        table.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setCurrentIndex(model.index(model.entries.index(current) if current in model.entries else 0, 0))
        table.selectionModel().currentRowChanged.connect(lambda at: at.isValid() and show(model.entries[at.row()]))
        self._add_actions()
        foot = row(hint := label(HINT, "faint", wrap=True), button("Done", self.accept, "primary"), grow=hint)
        self.setLayout(column(table, foot, margins=(16, 14, 16, 12), spacing=10))
        self.setGeometry(room.adjusted(0, room.height() - max(round(HEIGHT * room.height()), MIN_HEIGHT), 0, 0))
        queue.changed.connect(self._repaint)
        queue.listed.connect(model.follow_listing)

    def done(self, result: int) -> None:
        """A cell that is being typed in is kept."""
        self.table.setCurrentIndex(QModelIndex())
        self._queue.changed.disconnect(self._repaint)
        self._queue.listed.disconnect(self.model.follow_listing)
        super().done(result)

    def _add_actions(self) -> None:
        model, keys = self.model, QKeySequence
        commands: dict[str, tuple[QKeySequence, Callable[[], object]]] = {
            "&Undo": (keys(Key.Undo), model.history.undo),
            "&Redo": (keys("Ctrl+Shift+Z"), model.history.redo),
            "&Copy": (keys(Key.Copy), self._copy),
            "&Paste": (keys(Key.Paste), self._paste),
            "Fill &Down": (keys("Ctrl+D"), self._fill_down),
            "&Empty": (keys(Key.Delete), lambda: model.fill(dict.fromkeys(self._cells(), ""))),
            "Back to &What Was Read": (keys("Ctrl+Del"), lambda: model.fill(dict.fromkeys(self._cells()))),
        }
        for name, (key, call) in commands.items():
            self.table.addAction(name, key, call).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _cells(self) -> dict[tuple[int, int], str]:
        """The selected ones with their texts, row by row."""
        return dict(sorted(((at.row(), at.column()), at.data(Role.EditRole)) for at in self.table.selectedIndexes()))

    def _copy(self) -> None:
        rows = groupby(self._cells().items(), lambda cell: cell[0][0])
        QApplication.clipboard().setText("\n".join("\t".join(text for _, text in cells) for _, cells in rows))

    def _paste(self) -> None:
        """One text fills all selected cells. Rows from a spreadsheet begin at the first."""
        lines, cells = [line.split("\t") for line in QApplication.clipboard().text().splitlines()], self._cells()
        if cells and lines:
            top, left = min(cells)
            block = {(top + y, left + x): text for y, line in enumerate(lines) for x, text in enumerate(line)}
            self.model.fill(block if len(block) > 1 else dict.fromkeys(cells, lines[0][0]))

    def _fill_down(self) -> None:
        cells, tops = self._cells(), dict[int, str]()
        self.model.fill({(line, place): tops.setdefault(place, text) for (line, place), text in cells.items()})

    def _repaint(self, _: Entry) -> None:
        self.table.viewport().update()
