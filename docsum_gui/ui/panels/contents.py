"""The table of contents beside the pages: a file's parts, their headings and its bookmarks. It follows the page."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from docsum_gui.core.document import Document, Heading, Span
from docsum_gui.core.marking.marks import Verdict
from docsum_gui.sheet.pages import page_of
from docsum_gui.ui.commands.editing import PartCommands
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import RULE, menu_of, offer_menu, plain_tip
from docsum_gui.ui.images import icon
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import MID_GREY, colours
from docsum_gui.ui.viewer.viewer import Viewer

VERDICT_ICONS = {Verdict.KEEP: "keep", Verdict.MAYBE: "maybe", Verdict.SKIP: "close"}
WHOLE_FILE, BOOKMARKS = "Whole file", "The file’s bookmarks"
UNFOLDED = 60  # entries; a table this short shows all its levels


class ContentsEntry(NamedTuple):
    level: int
    text: str
    page: int | None
    go: Callable[[], object]
    words: Span | None = None  # of a heading, whose text they give


class _Item(QTreeWidgetItem):
    """A row whose children are made when it is first unfolded, since a book has thousands."""

    def __init__(self, entry: ContentsEntry, page: str, below: Callable[[], list[ContentsEntry]] | None = None) -> None:
        super().__init__(["", page])
        self.entry, self.below = entry, below
        self.name(entry.text)
        self.setForeground(1, QColor(MID_GREY))
        self.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if below:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)

    def name(self, text: str) -> None:
        self.setText(0, text)
        self.setToolTip(0, plain_tip(text))


class ContentsTree(QTreeWidget):
    filled = Signal(bool)  # for a new document: whether it has any entries

    def __init__(self, selection: Selection, viewer: Viewer, parts: PartCommands, do: Commands) -> None:
        super().__init__()
        self.setAccessibleName("Table of contents")
        self.setProperty("look", "side")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._selection, self._viewer, self._parts = selection, viewer, parts
        self._part_items: list[_Item] = []
        self._heading_items: list[_Item] = []
        self._shown: object = None  # what the rows were last written from
        self.itemPressed.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self.itemExpanded.connect(self._unfold)
        edits, verdicts = (do.rename_part, do.join_part, do.note_part), (do.keep_part, do.maybe_part, do.skip_part)
        offer_menu(self, menu_of(self, [do.whole_file, RULE, *edits, RULE, *verdicts]), lambda _: self._part_items)
        selection.document_changed.connect(self._fill)
        selection.picks_changed.connect(self._write)
        viewer.rested.connect(self._follow_page)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentItem()
        super().keyPressEvent(event)
        if self.currentItem() is not before:
            self._choose(self.currentItem())

    def keyboardSearch(self, search: str) -> None:
        """Ignore typed letters, which are commands here."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._selection.document and not self.topLevelItemCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().faint))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "No headings were found")

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if isinstance(item, _Item):
            item.entry.go()

    def _fill(self) -> None:
        self._part_items, self._heading_items, self._shown = [], [], None
        self.clear()
        if not (document := self._selection.document):
            return
        bookmarks = [ContentsEntry(*each, partial(self._viewer.jump, each.page)) for each in document.layout.bookmarks]
        own = [_Item(ContentsEntry(0, BOOKMARKS, None, lambda: None), "", bookmarks.copy)] if bookmarks else []
        if len(document.parts) > 1:
            self._part_items = [self._part_item(document, index) for index in range(len(document.parts))]
            whole = _Item(ContentsEntry(0, WHOLE_FILE, None, partial(self._parts.show, None)), "")
            self.addTopLevelItems([whole, *self._part_items])
        else:
            entries = self._headings(document, None, document.headings)
            if len(bookmarks) >= len(entries):
                entries, own = bookmarks, []
            self.addTopLevelItems(list(self._items(entries)))
            if len(entries) <= UNFOLDED:
                self._unfold_all(self.invisibleRootItem())
        self.addTopLevelItems(own)
        self._write()
        self._follow_page()
        self.filled.emit(self.topLevelItemCount() > 1)

    def _part_item(self, document: Document, index: int) -> _Item:
        part = document.parts[index]
        own = [document.headings[at] for at in part.headings]
        own = [heading for heading in own if part.title is None or heading.words[0] not in part.title]
        entry = ContentsEntry(0, "", part.page, partial(self._parts.show, index))
        below = partial(self._headings, document, index, own) if own else None
        item = _Item(entry, self._selection.page_name(part.page), below)
        if not part.main:
            item.setForeground(0, QColor(MID_GREY))
        return item

    def _write(self) -> None:
        """Write the names and verdicts as they now are, with the part that is summarized in bold."""
        session, summary = self._selection.session, self._selection.summary
        if not (session and summary and len(self._part_items) in (0, len(summary.document.parts))):
            return
        if (shown := (session.marks, id(session.text.transcript))) != self._shown:
            self._shown, verdicts = shown, session.part_verdicts
            for item in self._heading_items:
                item.name(self._text_of(item.entry))
            for index, (item, name) in enumerate(zip(self._part_items, session.part_names, strict=False)):
                item.name(name)
                verdict = verdicts.get(index)
                sign = icon(VERDICT_ICONS[verdict], MID_GREY) if verdict else None
                item.setData(0, Qt.ItemDataRole.DecorationRole, sign)
                item.setData(0, Qt.ItemDataRole.AccessibleTextRole, f"{name}, {verdict}" if verdict else name)
        for index, item in enumerate(self._part_items):
            if (font := item.font(0)).bold() != (index == summary.part):
                font.setBold(index == summary.part)
                item.setFont(0, font)

    def _follow_page(self) -> None:
        """Mark the last entry that the reader has passed, unless the current one is in sight too."""
        current = self.currentItem()
        if isinstance(current, _Item) and self._is_in_sight(current.entry):
            return
        found, parent, page = None, self.invisibleRootItem(), self._viewer.page
        while passed := next((one for one in reversed(_children(parent)) if self._is_passed(one.entry, page)), None):
            found = parent = passed
            if not passed.isExpanded():
                break
        self.setCurrentIndex(self.indexFromItem(found) if found else self.rootIndex())

    def _is_in_sight(self, entry: ContentsEntry) -> bool:
        return entry.page == self._viewer.page if entry.words is None else self._viewer.is_heading_for(entry.words)

    def _is_passed(self, entry: ContentsEntry, page: int) -> bool:
        if entry.words is not None and entry.page == page:
            return self._viewer.tops_of(entry.words[:1])[0] <= self._viewer.area.center().y()
        return entry.page is not None and entry.page <= page

    def _unfold(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and item.below:
            entries, item.below = item.below(), None
            item.addChildren(list(self._items(entries)))

    def _unfold_all(self, parent: QTreeWidgetItem) -> None:
        for item in _children(parent):
            self._unfold(item)
            item.setExpanded(True)
            self._unfold_all(item)

    def _items(self, entries: list[ContentsEntry]) -> Iterator[_Item]:
        """A row for each outermost entry, with the deeper ones that follow it below it."""
        start = 0
        while start < len(entries):
            entry = entries[start]._replace(text=self._text_of(entries[start]))
            stop = next((at for at in range(start + 1, len(entries)) if entries[at].level <= entry.level), len(entries))
            below = entries[start + 1 : stop].copy if stop > start + 1 else None
            item = _Item(entry, self._selection.page_name(entry.page or 0), below)
            self._heading_items.append(item)
            yield item
            start = stop

    def _text_of(self, entry: ContentsEntry) -> str:
        session, document = self._selection.session, self._selection.document
        if entry.words is None or not (session and document):
            return entry.text
        text = session.text.quote(entry.words) or " ".join(map(document.layout.spelling, entry.words.tolist()))
        return text.strip() or "…"  # until the transcript comes

    def _headings(self, document: Document, part: int | None, headings: Sequence[Heading]) -> list[ContentsEntry]:
        def go(words: Span) -> None:
            if part is not None and self._selection.session:
                self._selection.session.show_part(part)
            self._selection.go_to(words)

        return [
            ContentsEntry(each.level, "", page_of(document, each.words), partial(go, each.words), each.words)
            for each in headings
        ]


def _children(parent: QTreeWidgetItem) -> list[_Item]:
    return [item for place in range(parent.childCount()) if isinstance(item := parent.child(place), _Item)]
