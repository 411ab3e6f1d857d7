"""Light and dark colours, following the system unless the reader picks one."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import ClassVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = Path(str(files("docsum_gui.resources")))

# Marks lie on paper, which is the same in both themes. The hues are Okabe and Ito's, which stay apart under
# every common kind of colour blindness, and each mark also has a shape of its own.
PICK = QColor("#ffe97a")
PICK_EDGE = QColor("#e69f00")
PIN = QColor("#b5e0fa")
PIN_EDGE = QColor("#0072b2")
NOTED = QColor("#b4ecd4")
NOTED_EDGE = QColor("#009e73")
DRAGGED = QColor(70, 90, 200, 45)
HIT = QColor("#d55e00")
NEUTRAL = QColor("#6b7280")
MID_GREY = "#858b96"  # stands out in both themes


@dataclass(frozen=True)
class Colours:
    paper: str
    panel: str
    backdrop: str  # behind the pages
    line: str
    grip: str
    hover: str
    chosen: str
    ink: str
    faint: str
    disabled: str
    accent: str
    on_accent: str
    notice: str
    trouble: str


LIGHT = Colours(
    paper="#ffffff",
    panel="#f6f7f9",
    backdrop="#e4e6ea",
    line="#d9dce2",
    grip="#bfc4cd",
    hover="#eceef2",
    chosen="#dfeafb",
    ink="#1d2330",
    faint="#5f6774",
    disabled="#a6acb6",
    accent="#2563c4",
    on_accent="#ffffff",
    notice="#fff5d6",
    trouble="#b04a00",
)
DARK = Colours(
    paper="#1d2026",
    panel="#25282f",
    backdrop="#141619",
    line="#393e48",
    grip="#505663",
    hover="#30343d",
    chosen="#2a3b58",
    ink="#e6e8ec",
    faint="#a0a7b4",
    disabled="#636a77",
    accent="#7fb0f8",
    on_accent="#10151f",
    notice="#40381c",
    trouble="#f5a26b",
)
THEMES = {"light": LIGHT, "dark": DARK}
SYSTEM = "system"


def colours() -> Colours:
    """The colours in use."""
    return Theme.in_use


class Theme(QObject):
    """Sets the application's palette and style sheet, which all its windows share."""

    in_use: ClassVar[Colours] = LIGHT
    name: ClassVar[str] = SYSTEM

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.use(name)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow)

    def use(self, name: str) -> None:
        Theme.name = name if name in THEMES else SYSTEM
        self._follow(QGuiApplication.styleHints().colorScheme())

    def _follow(self, scheme: Qt.ColorScheme) -> None:
        Theme.in_use = THEMES.get(self.name, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)
        _apply(Theme.in_use)


def _apply(theme: Colours) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    template = Template((RESOURCES / "window.qss").read_text("utf-8"))
    style = template.substitute(asdict(theme), icons=(RESOURCES / "icons").as_posix())
    if style != application.styleSheet():
        application.setPalette(_palette(theme))
        application.setStyleSheet(style)


def _palette(theme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (theme.ink, texts),
        (theme.paper, (role.Base, role.ToolTipBase)),
        (theme.panel, (role.AlternateBase,)),
        (theme.faint, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.disabled))
    return palette
