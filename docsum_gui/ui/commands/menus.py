"""The menus, and the switches in them. Commands that step through a document have only keys, which Help lists."""

from functools import partial
from textwrap import shorten

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from docsum_gui.core.genre import Genre
from docsum_gui.ui.commands.base import CommandSet
from docsum_gui.ui.commands.registry import Commands
from docsum_gui.ui.controls import RULE, add_choice, menu_of, plain_caption
from docsum_gui.ui.selection import Selection
from docsum_gui.ui.theme import SYSTEM, Theme
from docsum_gui.ui.viewer.overlay import OverlayStep

CLEARED = "Stored analyses were cleared. Marks were kept."


class Switches(CommandSet):
    """How documents are shown: the theme, the figures, the overlay and the kind of document."""

    def _bind(self, do: Commands, selection: Selection) -> None:
        application = self._application
        self.kinds = QMenu("&Kind of Document", self._viewer)
        self.kinds.aboutToShow.connect(self._list_kinds)
        do.dark_pages.setChecked(application.settings.recall("dark_pages", False))
        do.dark_pages.bind(self._darken)
        do.figures.bind(
            lambda: application.change_settings(figures=not application.settings.figures),
            checked=lambda: application.settings.figures,
        )
        do.overlay.bind(self._advance_overlay)
        do.clear_cache.bind(lambda: application.clear_cache(lambda _: self._status.tell(CLEARED)))

    def theme_menu(self, theme: Theme) -> QMenu:
        def use(name: str) -> None:
            theme.use(name)
            self._application.remember(theme=name)

        menu = QMenu("&Theme", self._viewer)
        for name, text in ((SYSTEM, "Follow the &System"), ("light", "&Light"), ("dark", "&Dark")):
            add_choice(menu, text, name == theme.name, partial(use, name))
        menu.addSeparator()
        menu.addAction(self._do.dark_pages)
        return menu

    def _darken(self) -> None:
        self._application.remember(dark_pages=self._do.dark_pages.isChecked())
        self._viewer.window().update()

    def _advance_overlay(self) -> None:
        """Draw the next step of the analysis, and tell how to read it. After the last, none is drawn."""
        overlay, steps = self._viewer.overlay, [*OverlayStep, None]
        overlay.step = step = steps[(steps.index(overlay.step) + 1) % len(steps)]
        self._viewer.viewport().update()
        self._status.tell(f"{step.value} {self._do.overlay.key} shows the next step." if step else "")

    def _list_kinds(self) -> None:
        """What a part is ranked as. Choosing what docsum took it for leaves the choice to docsum again."""
        menu, summary = self.kinds, self._selection.summary
        menu.clear()
        if not summary:
            return
        ranking = summary.ranking.parts[part := self._selection.part_at(self._viewer.page)]
        if self._selection.has_parts:
            name = shorten(self._session.part_names[part], 50, placeholder="…")
            menu.addAction(plain_caption(name)).setEnabled(False)
        for genre in Genre:
            choose = partial(self._session.edit.set_genre, part, None if genre is ranking.detected else genre)
            add_choice(
                menu, genre.label + " (as detected)" * (genre is ranking.detected), genre is ranking.genre, choose
            )


def cutting_menu(parent: QWidget, do: Commands) -> QMenu:
    """Where the parts of a file begin, and what lies outside them."""
    return menu_of(parent, [do.start_part, do.join_part, RULE, do.start_here, do.end_here], "P&arts")


def fill_menu_bar(bar: QMenuBar, do: Commands, *, recent: QMenu, themes: QMenu) -> None:
    menus: dict[str, list[list[QAction | QMenu]]] = {
        "&File": [
            [do.open, do.open_folder, do.open_pages, do.open_window, recent],
            [do.export, do.print],
            [do.close, do.quit],
        ],
        "&Edit": [
            [do.undo, do.redo],
            [do.copy, do.copy_cited, do.copy_summary],
            [do.highlight, do.note, do.details],
            [do.find, do.tesseract],
        ],
        "&View": [
            [do.zoom_in, do.zoom_out, do.turn_right],
            [do.larger_text, do.smaller_text, do.summary_only],
            [do.skim, do.sidebar, do.full_screen, themes],
        ],
        "&Summary": [
            [do.topic, do.fetch_meaning],
            [do.pin, do.reject, cutting_menu(bar, do)],
            [do.save_pair, do.retrain, do.models],
        ],
        "F&older": [[do.keep, do.maybe, do.skip], [do.find_in_folder, do.ask_folder, do.details_grid]],
        "&Help": [[do.guide, do.keys], [do.clear_cache, do.log, do.about]],
    }
    for title, groups in menus.items():
        bar.addMenu(menu_of(bar, [item for group in groups for item in (RULE, *group)][1:], title))
