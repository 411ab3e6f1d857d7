"""The menus. Commands that step through a document have only their keys, which Help lists."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from docsum_gui.ui.commands.registry import Commands

RULE = None
Item = QAction | QMenu | None


def fill(menu: QMenu, items: Iterable[Item]) -> QMenu:
    for item in items:
        if item is RULE:
            menu.addSeparator()
        elif isinstance(item, QMenu):
            menu.addMenu(item)
        else:
            menu.addAction(item)
    return menu


def part_menu(parent: QWidget, do: Commands) -> QMenu:
    """The context menu of a part."""
    verdicts = do.keep_part, do.maybe_part, do.skip_part
    return fill(QMenu(parent), [do.whole_file, RULE, do.rename_part, do.join_part, do.note_part, RULE, *verdicts])


def cutting_menu(parent: QWidget, do: Commands) -> QMenu:
    """Where the parts of a file begin, and what lies outside them."""
    return fill(QMenu("P&arts", parent), [do.start_part, do.join_part, RULE, do.start_here, do.end_here])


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
        fill(bar.addMenu(title), [item for group in groups for item in (RULE, *group)][1:])
