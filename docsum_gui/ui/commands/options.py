"""The menus and switches that set how documents are shown: theme, overlay, kind and figures."""

from functools import partial
from itertools import cycle
from textwrap import shorten

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from docsum_gui.app.application import Application
from docsum_gui.core.genre import Genre
from docsum_gui.ui.commands.menus import RULE, fill
from docsum_gui.ui.commands.registry import Commands, connect, key_of
from docsum_gui.ui.controls import plain_caption
from docsum_gui.ui.panels.status import Status
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import SYSTEM, Theme
from docsum_gui.ui.viewer.overlay import OverlayStep
from docsum_gui.ui.viewer.viewer import Viewer


def theme_menu(window: QWidget, application: Application, theme: Theme, do: Commands) -> QMenu:
    def use(name: str) -> None:
        theme.use(name)
        remember(application, theme=name)

    menu = QMenu("&Theme", window)
    group = QActionGroup(menu)
    for name, text in ((SYSTEM, "Follow the &System"), ("light", "&Light"), ("dark", "&Dark")):
        action = group.addAction(menu.addAction(text))
        action.setCheckable(True)
        action.setChecked(name == theme.name)
        connect({action: partial(use, name)})
    do.dark_pages.setChecked(recall(application, "dark_pages", False))
    do.dark_pages.toggled.connect(lambda on: remember(application, dark_pages=on))
    return fill(menu, [RULE, do.dark_pages])


def connect_overlay(viewer: Viewer, status: Status, do: Commands) -> None:
    """Each press draws the next step of the analysis, and tells how to read it. After the last, none is drawn."""

    def advance() -> None:
        step = next(steps)
        viewer.overlay.steps = {step} if step else set()
        viewer.viewport().update()
        status.tell(f"{step.value} {key_of(do.overlay)} shows the next step." if step else "")

    steps = cycle([*OverlayStep, None])
    connect({do.overlay: advance})


def kind_menu(window: QWidget, selection: Selection, viewer: Viewer) -> QMenu:
    """What a part is ranked as. Choosing what docsum took it for leaves the choice to docsum again."""

    def list_kinds() -> None:
        menu.clear()
        session, summary = selection.session, selection.summary
        part = selection.part_at(viewer.page) if summary else 0
        ranking = summary.ranking.parts[part] if summary else None
        if not (session and ranking and ranking.genre):
            menu.addAction("This model ranks all kinds alike" if ranking else "No summary yet").setEnabled(False)
            return
        if summary and len(summary.document.parts) > 1:
            menu.addAction(plain_caption(shorten(session.part_names[part], 50, placeholder="…"))).setEnabled(False)
        for genre in Genre:
            action = group.addAction(menu.addAction(genre.label + " (as detected)" * (genre is ranking.detected)))
            action.setCheckable(True)
            action.setChecked(genre is ranking.genre)
            connect({action: partial(session.edit.set_genre, part, None if genre is ranking.detected else genre)})

    menu = QMenu("&Kind of Document", window)
    group = QActionGroup(menu)
    menu.aboutToShow.connect(list_kinds)
    return menu


def connect_switches(application: Application, status: Status, do: Commands) -> None:
    def follow() -> None:
        do.figures.setChecked(application.settings.figures)

    connect(
        {
            do.figures: lambda: application.change_settings(figures=do.figures.isChecked()),
            do.clear_cache: lambda: application.clear_cache(
                lambda _: status.tell("Stored analyses were cleared. Marks were kept.")
            ),
        }
    )
    application.changed.connect(follow)
    follow()
