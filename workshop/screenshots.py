"""Takes the manual's pictures of the window, on the sample: python -m workshop.screenshots. It needs a display."""

import os
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.window import pause, until
from docsum_gui.ui import app
from docsum_gui.ui.commands.opening import SAMPLE
from docsum_gui.ui.window import Window

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = (1440, 920)  # pixels
SETTLE_MS = 1500  # for the thumbnails


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["DOCSUM_HOME"] = home
        app.prepare(QApplication([]))
        with app.open_window([SAMPLE]) as window:
            window.resize(*SIZE)
            window.theme.use("light")
            until(lambda: window.selection.session and window.selection.session.text.transcript)
            take(window, "window.png")
            for scene, name in ((note_and_search, "notes.png"), (split_into_parts, "parts.png"), (skim, "skim.png")):
                scene(window)
                take(window, name)
                undo_all(window)


def note_and_search(window: Window) -> None:
    selection, session = window.selection, window.selection.session
    assert session
    assert session.document
    until(lambda: session.text.transcript)
    sentences = session.document.sentences
    session.edit.write_note(session.edit.new_note(sentences[1].words[4:]), "Check this figure against the almanac.")
    window.sidebar.bring_up(window.sidebar.notes)
    QTest.keyClicks(window.search.field, "leap day")
    until(lambda: not selection.searching)
    selection.select_between(int(sentences[6].words[0]), int(sentences[6].words[-1]))
    window.do.copy_cited.trigger()


def split_into_parts(window: Window) -> None:
    session = window.selection.session
    assert session
    assert session.document
    sections = [heading for heading in session.document.headings if heading.level == 1][1:4]
    for heading in sections:
        session.edit.start_part(int(heading.words[0]))
    until(lambda: len(session.part_names) > len(sections))
    window.sidebar.bring_up(window.sidebar.contents)
    window.do.next_part.trigger()
    window.do.next_part.trigger()
    window.do.keep_part.trigger()


def skim(window: Window) -> None:
    window.theme.use("dark")
    do = window.do
    for command in (do.dark_pages, do.skim, do.next_pick, do.next_pick, do.pin):
        command.trigger()


def undo_all(window: Window) -> None:
    session = window.selection.session
    assert session
    while session.edit.done:
        session.edit.undo()
    until(lambda: len(session.part_names) == 1)
    window.viewer.setFocus()
    window.do.deselect.trigger()
    window.selection.select()
    window.status.clearMessage()
    window.viewer.jump(0)


def take(window: Window, name: str) -> None:
    pause(SETTLE_MS)
    until(lambda: window.viewer.is_sharp and window.summary.sheet.is_whole)
    pause(SETTLE_MS)
    window.grab().save(str(IMAGES / name))


if __name__ == "__main__":
    main()
