"""The tree beside the pages: a file's parts with their headings, and its own bookmarks."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from docsum_gui.app.session import DocumentSession
from docsum_gui.core.document import Heading, Span
from docsum_gui.core.marks import Verdict
from docsum_gui.ui.commands.parts import PartCommands
from docsum_gui.ui.controls import plain_tip
from docsum_gui.ui.icons import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import MID_GREY
from docsum_gui.ui.viewer.viewer import Viewer

VERDICT_ICONS = {Verdict.KEEP: "keep", Verdict.MAYBE: "maybe", Verdict.SKIP: "close"}
WHOLE_FILE, BOOKMARKS = "Whole file", "The file’s bookmarks"


class OutlineEntry(NamedTuple):
    level: int
    text: str
    page: int
    go: Callable[[], object]


class _Item(QTreeWidgetItem):
    """A row whose children are made when it is first unfolded, since a book has thousands."""

    def __init__(
        self, text: str, page: str, go: Callable[[], object], below: Callable[[], list[OutlineEntry]] | None
    ) -> None:
        super().__init__([text, page])
        self.go, self.below = go, below
        self.setToolTip(0, plain_tip(text))
        self.setForeground(1, QColor(MID_GREY))
        self.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if below:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class ContentsTree(QTreeWidget):
    filled = Signal(bool)

    def __init__(self, selection: Selection, viewer: Viewer, parts: PartCommands, menu: QMenu) -> None:
        super().__init__()
        self.setAccessibleName("Parts and bookmarks")
        self.setProperty("look", "side")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._selection, self._viewer, self._parts, self._menu = selection, viewer, parts, menu
        self._part_items: list[_Item] = []
        self._shown: object = None  # what the rows of the parts were last written from
        self.itemPressed.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self.itemExpanded.connect(self._unfold)
        self.customContextMenuRequested.connect(self._offer_menu)
        selection.document_changed.connect(self._fill)
        selection.picks_changed.connect(self._follow)

    @property
    def has_parts(self) -> bool:
        return bool(self._part_items)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentItem()
        super().keyPressEvent(event)
        if self.currentItem() is not before:
            self._choose(self.currentItem())

    def keyboardSearch(self, search: str) -> None:
        """Ignore typed letters, which are commands here."""

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if isinstance(item, _Item):
            item.go()

    def _offer_menu(self, position: QPoint) -> None:
        if self._part_items:
            self._menu.popup(self.viewport().mapToGlobal(position))

    def _fill(self) -> None:
        self._part_items, self._shown = [], None
        self.clear()
        document = self._selection.document
        bookmarks = document.layout.bookmarks if document else ()
        entries = [OutlineEntry(*each[:3], partial(self._viewer.jump, each.page)) for each in bookmarks]
        if document and len(document.parts) > 1:
            self.addTopLevelItem(_Item(WHOLE_FILE, "", partial(self._parts.show, None), None))
            for index, part in enumerate(document.parts):
                own = [document.headings[at] for at in part.headings]
                own = [heading for heading in own if part.title is None or heading.words[0] not in part.title]
                headings = partial(self._headings, index, own) if own else None
                item = _Item("", self._selection.page_name(part.page), partial(self._parts.show, index), headings)
                if not part.main:
                    item.setForeground(0, QColor(MID_GREY))
                self._part_items.append(item)
            self.addTopLevelItems(self._part_items)
            if entries:
                self.addTopLevelItem(_Item(BOOKMARKS, "", lambda: None, lambda: entries))
        else:
            self.addTopLevelItems(list(self._items(entries)))
        self._follow()
        self.filled.emit(self.topLevelItemCount() > 0)

    def _follow(self) -> None:
        """Show the parts' names and verdicts, and mark the one that is summarized."""
        session, summary = self._selection.session, self._selection.summary
        if not (session and summary and len(self._part_items) == len(summary.document.parts)):
            return
        if (shown := (session.marks, id(session.text.transcript))) != self._shown:
            self._shown = shown
            self._write_parts(session)
        wanted = self.topLevelItem(0 if summary.part is None else summary.part + 1)
        current = self.currentItem()
        while current and current.parent():
            current = current.parent()
        if wanted and current is not wanted and not (current and current.text(0) == BOOKMARKS):
            self.setCurrentItem(wanted)

    def _write_parts(self, session: DocumentSession) -> None:
        verdicts = session.part_verdicts
        for index, (item, name) in enumerate(zip(self._part_items, session.part_names, strict=True)):
            verdict = verdicts.get(index)
            item.setText(0, name)
            item.setToolTip(0, plain_tip(name))
            item.setData(0, Qt.ItemDataRole.DecorationRole, icon(VERDICT_ICONS[verdict], MID_GREY) if verdict else None)
            item.setData(0, Qt.ItemDataRole.AccessibleTextRole, f"{name}, {verdict}" if verdict else name)

    def _unfold(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and item.below:
            entries, item.below = item.below(), None
            item.addChildren(list(self._items(entries)))

    def _items(self, entries: list[OutlineEntry]) -> Iterator[_Item]:
        """A row for each outermost entry, with the deeper ones that follow it below it."""
        start = 0
        while start < len(entries):
            entry = entries[start]
            stop = next((at for at in range(start + 1, len(entries)) if entries[at].level <= entry.level), len(entries))
            below = entries[start + 1 : stop].copy if stop > start + 1 else None
            yield _Item(entry.text, self._selection.page_name(entry.page), entry.go, below)
            start = stop

    def _headings(self, part: int, headings: list[Heading]) -> list[OutlineEntry]:
        session, document = self._selection.session, self._selection.document
        assert session
        assert document

        def go(words: Span) -> None:
            session.show_part(part)
            self._selection.go_to(words)

        entries = []
        for heading in headings:
            text = session.text.quote(heading.words) or " ".join(map(document.layout.spelling, heading.words.tolist()))
            page = int(document.layout.pages_of(heading.words[:1])[0])
            entries.append(OutlineEntry(heading.level, text.strip() or "Heading", page, partial(go, heading.words)))
        return entries
