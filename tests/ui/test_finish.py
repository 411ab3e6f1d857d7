import re
from collections import Counter

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu, QWidget

from docsum_gui.ui.dialogs.help import Manual


def test_the_empty_window_offers_the_sample(reader):
    assert reader.window.welcome.isVisible()
    reader.press("N", "K", "P", "Ctrl+E", "Ctrl+Shift+E", "Ctrl+P", "Ctrl+Z", "Ctrl+F", "F5", "Ctrl+=", "Alt+Left")
    reader.window.welcome.sample.click()
    reader.settle()
    assert len(reader.sentences_on_sheet()) == 6
    reader.press("Ctrl+W")
    assert reader.window.welcome.recent[0].text() == "sample.pdf"
    assert reader.window.welcome.isVisible()


def test_the_menus_are_few_every_key_is_listed_and_no_two_commands_share_one(reader):
    commands = [each for each in vars(reader.window.do).values() if isinstance(each, QAction)]
    for menu in reader.window.findChildren(QMenu):
        menu.aboutToShow.emit()
        letters = re.findall(r"&(\w)", " ".join(action.text().lower() for action in menu.actions()))
        assert len(letters) == len(set(letters)), menu.title()
    entries = [entry for menu in reader.window.menuBar().actions() for entry in menu.menu().actions() if entry.text()]
    assert len(entries) <= 52
    assert reader.window.do.retrain in entries
    assert max(Counter(key.toString() for command in commands for key in command.shortcuts()).values()) == 1
    reader.press("?")
    listed = {label.text() for label in reader.dialog(QDialog).findChildren(QLabel)}
    assert {command.key for command in commands} <= listed


def test_help_opens_the_guide_whose_links_lead_to_the_other_pages(reader):
    reader.press("F1")
    manual = reader.window.findChild(Manual)
    assert "Read a document" in manual.toPlainText()
    manual.setSource(QUrl("exports.md"))
    assert manual.toPlainText().startswith("Exports")


def test_all_that_takes_the_keyboard_has_a_name(reader, printed_pdf):
    reader.open(printed_pdf)
    for command in (reader.window.do.export, reader.window.do.retrain, reader.window.do.models):
        command.trigger()
    focusable = [each for each in reader.window.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    faces = [
        QAccessible.queryAccessibleInterface(each) for each in focusable if not (each.focusProxy() or each.isHidden())
    ]
    assert len(faces) > 30
    assert not [(face.object(), face.object().parent()) for face in faces if not face.text(QAccessible.Text.Name)]


def test_the_theme_follows_the_system_until_one_is_chosen(reader, printed_pdf):
    reader.open(printed_pdf)
    system = QApplication.styleHints().colorSchemeChanged
    assert reader.pixels(reader.sheet).mean() > 200
    system.emit(Qt.ColorScheme.Dark)
    reader.until(lambda: reader.pixels(reader.sheet)[:80].max() > 200)  # the title turns light
    assert reader.pixels(reader.sheet).mean() < 70
    next(action for action in reader.window.findChildren(QAction) if action.text() == "&Light").trigger()
    system.emit(Qt.ColorScheme.Dark)
    assert reader.pixels(reader.sheet).mean() > 200
