"""The menu bar. Every command is in it, so every command can be reached from the keyboard."""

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
    going, editing = [do.whole_file, do.next_part, do.previous_part], [do.start_part, do.join_part, do.rename_part]
    return fill(QMenu("P&arts", parent), [*going, RULE, *editing, RULE, do.keep_part, do.maybe_part, do.skip_part])


def fill_menu_bar(
    bar: QMenuBar, do: Commands, *, recent: QMenu, steps: QMenu, themes: QMenu, kinds: QMenu, models: QMenu
) -> None:
    extend = fill(QMenu("E&xtend Selection", bar), [do.extend_right, do.extend_left, do.extend_down, do.extend_up])
    notes = fill(
        QMenu("Note&s and Details", bar),
        [do.highlight, do.note, do.note_part, do.note_document, RULE, do.tags, do.details],
    )
    menus: dict[str, list[list[QAction | QMenu]]] = {
        "&File": [
            [do.open, do.open_folder, do.open_pages, do.open_window, recent, do.open_sample],
            [do.join_pages, do.reload, do.cancel],
            [do.export, do.export_folder, do.print],
            [do.close, do.quit],
        ],
        "&Edit": [
            [do.undo, do.redo],
            [do.copy, do.copy_cited, do.copy_picture, do.copy_summary, extend],
            [do.find, do.find_in_folder, do.next_hit, do.previous_hit, do.near_hits, do.deselect],
            [notes, do.tesseract],
            [do.clear_cache],
        ],
        "&View": [
            [do.zoom_in, do.zoom_out, do.actual_size, do.fit_width, do.fit_page],
            [do.turn_right, do.turn_left],
            [do.skim, do.overlay, steps],
            [do.sidebar, do.show_contents, do.show_notes, do.full_screen, themes],
        ],
        "&Go": [
            [do.back, do.forward, do.go_to_page],
            [do.next_pick, do.previous_pick, do.next_sentence, do.previous_sentence, do.next_word, do.previous_word],
            [do.next_link, do.previous_link, do.follow_link],
            [do.next_document, do.previous_document],
        ],
        "&Summary": [
            [do.longer, do.shorter],
            [do.topic, do.topic_of_selection, do.no_topic, do.ask_folder, do.fetch_meaning],
            [do.pin, do.reject, do.start_here, do.end_here, do.clear_bounds],
            [part_menu(bar, do), do.figures],
            [kinds, models, do.save_pair, do.pair_folder],
        ],
        "Ve&rdict": [[do.keep, do.maybe, do.skip, do.undecide]],
        "&Help": [[do.keys, do.log, do.about]],
    }
    for title, groups in menus.items():
        fill(bar.addMenu(title), [item for group in groups for item in (RULE, *group)][1:])
