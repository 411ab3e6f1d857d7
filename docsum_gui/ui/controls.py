"""Small widgets, made alike everywhere. A `look` names a rule in resources/window.qss."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QAction, QActionGroup, QFont
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QBoxLayout,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from docsum_gui.ui.images import icon
from docsum_gui.ui.theme import MID_GREY

STRETCH = None  # in a row or column: the room that is left over
NOTCH = 120  # of a mouse wheel, in the eighths of a degree that Qt counts
RULE = None  # in a menu: a separator
Index = QModelIndex | QPersistentModelIndex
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


def label(text: str = "", look: str = "", wrap: bool = False, centred: bool = False) -> QLabel:
    """A label that never takes its text for markup, as Qt's own does with a file named <b>.pdf."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def delayed(parent: QObject, milliseconds: int, call: Callable[[], object]) -> QTimer:
    """A timer that makes one call, that long after it was last started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(call)
    return timer


def begin_typing(field: QLineEdit) -> None:
    """Give a field the keyboard, so that typing replaces its text."""
    field.setFocus()
    field.selectAll()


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


def menu_of(parent: QWidget, items: Iterable[QAction | QMenu | None], title: str = "") -> QMenu:
    menu = QMenu(title, parent)
    for item in items:
        if item is RULE:
            menu.addSeparator()
        else:
            menu.addAction(item.menuAction() if isinstance(item, QMenu) else item)
    return menu


def add_choice(menu: QMenu, text: str, chosen: bool, call: Callable[[], object]) -> None:
    """Add one of several entries that exclude each other."""
    action = (menu.findChild(QActionGroup) or QActionGroup(menu)).addAction(menu.addAction(text, call))
    action.setCheckable(True)
    action.setChecked(chosen)


def offer_menu(view: QAbstractScrollArea, menu: QMenu, applies: Callable[[QPoint], object] = lambda at: True) -> None:
    """Make that the view's context menu, wherever in its viewport it applies."""

    def offer(at: QPoint) -> None:
        if applies(at):
            menu.popup(view.viewport().mapToGlobal(at))

    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(offer)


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


def grid(across: int, down: int) -> QGridLayout:
    """A grid layout with these gaps between its cells."""
    made = QGridLayout()
    made.setHorizontalSpacing(across)
    made.setVerticalSpacing(down)
    return made


def row(*children: Child, margins: Margins = (0, 0, 0, 0), spacing: int = 8, grow: Child = None) -> QBoxLayout:
    """`grow` is the child that takes all the room that is left over."""
    return _filled(QHBoxLayout(), children, margins, spacing, grow)


def column(*children: Child, margins: Margins = (0, 0, 0, 0), spacing: int = 8, grow: Child = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), children, margins, spacing, grow)


def stack(*widgets: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for widget in widgets:
        made.addWidget(widget)
    return made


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


def _filled(layout: QBoxLayout, children: Iterable[Child], margins: Margins, spacing: int, grow: Child) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for child in children:
        if child is STRETCH:
            layout.addStretch(1)
        elif isinstance(child, int):
            layout.addSpacing(child)
        elif isinstance(child, QWidget):
            layout.addWidget(child, int(child is grow))
        else:
            layout.addLayout(child, int(child is grow))
    return layout
