"""The menus and switches that set how documents are shown: theme, overlay, model, figures and Tesseract."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from docsum_gui.app.application import Application
from docsum_gui.ui.commands import Commands, connect
from docsum_gui.ui.controls import plain_caption
from docsum_gui.ui.menus import RULE, fill
from docsum_gui.ui.preferences import recall, remember
from docsum_gui.ui.status import Status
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


def overlay_menu(viewer: Viewer, status: Status, do: Commands) -> QMenu:
    """Ticking a step turns the overlay on, and tells how to read it."""

    def follow() -> None:
        viewer.overlay.steps = {
            step for step, action in actions.items() if action.isChecked() and do.overlay.isChecked()
        }
        viewer.viewport().update()

    def tick(step: OverlayStep) -> None:
        if actions[step].isChecked():
            do.overlay.setChecked(True)
            status.tell(step.legend)
        follow()

    menu = QMenu("Overlay &Steps", viewer)
    actions = {step: menu.addAction(step.title) for step in OverlayStep}
    for step, action in actions.items():
        action.setCheckable(True)
        action.setChecked(step in (OverlayStep.BLOCKS, OverlayStep.SENTENCES))
        connect({action: partial(tick, step)})
    do.overlay.toggled.connect(follow)
    return menu


def model_menu(window: QWidget, application: Application, do: Commands) -> QMenu:
    def list_models() -> None:
        menu.clear()
        for name in application.model_names:
            action = group.addAction(menu.addAction(plain_caption(name)))
            action.setCheckable(True)
            action.setChecked(name == application.model_name)
            connect({action: partial(application.use_model, name)})
        fill(menu, [RULE, do.retrain, do.models])

    menu = QMenu("&Model", window)
    group = QActionGroup(menu)
    menu.aboutToShow.connect(list_models)
    list_models()
    return menu


def connect_switches(application: Application, status: Status, do: Commands) -> None:
    def follow() -> None:
        do.figures.setChecked(application.settings.figures)
        do.read_text.setChecked(application.settings.read_text)

    connect(
        {
            do.figures: lambda: application.change_settings(figures=do.figures.isChecked()),
            do.read_text: lambda: application.change_settings(read_text=do.read_text.isChecked()),
            do.clear_cache: lambda: application.clear_cache(
                lambda _: status.tell("Stored analyses were cleared. Marks were kept.")
            ),
        }
    )
    if not application.has_tesseract:
        do.read_text.setEnabled(False)
        do.read_text.setText(f"{do.read_text.text()} (Not Installed)")
    application.changed.connect(follow)
    follow()
