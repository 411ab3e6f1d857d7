"""Small widgets, made alike everywhere. A `look` names a rule in resources/window.qss."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction, QFont
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from docsum_gui.ui.icons import icon
from docsum_gui.ui.theme import MID_GREY

STRETCH = None  # in a row or column: the room that is left over
CELL_PADDING = 10  # pixels beside the text of a table's cell
Child = QWidget | QLayout | int | None  # a number is a gap in pixels
Margins = tuple[int, int, int, int]
W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def announce(widget: QWidget, message: str) -> None:
    """Have a screen reader say this, wherever the focus is."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, message))


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup, as Qt's own does with a file named <b>.pdf."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def plain_tip(text: str) -> str:
    """Text for a tool tip, which has no plain mode."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def plain_caption(text: str) -> str:
    """Text for a menu or a button, where an ampersand would mark a key and a tab would start the shortcut."""
    return " ".join(text.replace("&", "&&").split())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def smaller(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.9)
    return small


def button(text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("look", look)
    made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction, look: str = "") -> QToolButton:
    """A button for a command: its icon alone, or with its short name if it has a look."""
    made = named(QToolButton(), action.text().replace("&", ""))
    made.setDefaultAction(action)
    made.setProperty("look", look)
    if look:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def close_button(name: str, clicked: Callable[[], object]) -> QToolButton:
    made = named(QToolButton(), name)
    made.setIcon(icon("close", MID_GREY))
    made.setToolTip(name)
    made.clicked.connect(lambda: clicked())
    return made


def menu_button(name: str, menu: QMenu) -> QToolButton:
    made = named(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), name)
    made.setMenu(menu)
    made.setToolTip(name)
    made.setProperty("look", "menu")
    return made


def progress_bar(name: str) -> QProgressBar:
    return named(QProgressBar(textVisible=False), name)


def choice(name: str, options: Sequence[str]) -> QComboBox:
    made = named(QComboBox(), name)
    named(made.view(), name)
    made.addItems(options)
    return made


def table(name: str, *headings: str) -> QTreeWidget:
    made = named(QTreeWidget(), name)
    made.setHeaderLabels(headings)
    made.setRootIsDecorated(False)
    made.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    made.ensurePolished()  # rows that are added now already get the style's padding
    return made


class WrappingDelegate(QStyledItemDelegate):
    """Gives a table's cell the height that all its text needs. Qt's own wraps text, but leaves it one line."""

    def __init__(self, view: QTreeWidget) -> None:
        super().__init__(view)
        self._view = view
        view.header().sectionResized.connect(view.scheduleDelayedItemsLayout)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        room = QRect(0, 0, self._view.columnWidth(index.column()) - 2 * CELL_PADDING, 0)
        height = self._view.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, index.data()).height()
        return QSize(room.width(), height + CELL_PADDING)


def grid(across: int, down: int) -> QGridLayout:
    """A grid layout with these gaps between its cells."""
    made = QGridLayout()
    made.setHorizontalSpacing(across)
    made.setVerticalSpacing(down)
    return made


def row(*children: Child, margins: Margins = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), children, margins, spacing)


def column(*children: Child, margins: Margins = (0, 0, 0, 0), spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), children, margins, spacing)


def frame(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def scrolling(inside: QWidget, name: str) -> QScrollArea:
    """The widget as it is where there is room for it, and with a scroll bar on a small screen."""
    made = named(QScrollArea(widgetResizable=True), name)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setWidget(inside)
    return made


def _filled(layout: QBoxLayout, children: tuple[Child, ...], margins: Margins, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for child in children:
        if child is STRETCH:
            layout.addStretch(1)
        elif isinstance(child, int):
            layout.addSpacing(child)
        elif isinstance(child, QWidget):
            layout.addWidget(child)
        else:
            layout.addLayout(child)
    return layout
