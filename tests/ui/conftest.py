"""The real window on real workers, and a reader who works it by keys and clicks."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox

from docsum_gui.app import ranked_document, workspace
from docsum_gui.jobs.pool import Pool
from docsum_gui.sheet.passages import PassageKind
from docsum_gui.store import cache
from docsum_gui.ui import app
from docsum_gui.ui.window import Window


class Reader:
    def __init__(self, qtbot, pools):
        self._qtbot, self._pools = qtbot, pools
        self.start()

    def start(self):
        self.window = Window(*self._pools)
        self._qtbot.addWidget(self.window)
        self.window.resize(1300, 900)
        self.window.show()
        self.viewer, self.sheet = self.window.viewer, self.window.summary.sheet
        self.selection = self.window.selection

    def restart(self):
        self.window.close()
        self.start()

    @property
    def session(self):
        return self.selection.session

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def open(self, *paths, join=False):
        self.window.opening.open(paths, join)
        self.settle()

    def settle(self):
        self.until(lambda: self.sheet.is_whole and not self.viewer.is_gliding)
        self.viewer.viewport().repaint()
        self.until(lambda: self.viewer.is_sharp)

    def press(self, *keys):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, view, position, double=False):
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=position.toPoint())
        if double:
            QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=position.toPoint())

    def place_of(self, row):
        """Of a word, in the viewport, once that has been scrolled to it."""
        layout = self.session.document.layout
        page, (x0, y0, x1, y1) = layout.pages_of([row])[0], layout.page_boxes([row])[0]
        self.viewer.bar.setValue(round(self.viewer.tops_of(np.array([row]))[0]) - 200)
        point = self.viewer.arrangement.transform(page).map(QPointF(x0 + x1, y0 + y1) / 2)
        return point - self.viewer.area.topLeft()

    def click_word(self, row, double=False):
        self.click(self.viewer, self.place_of(row), double)

    def drag(self, first, last):
        viewport, left = self.viewer.viewport(), Qt.MouseButton.LeftButton
        QTest.mousePress(viewport, left, pos=self.place_of(first).toPoint())
        end = self.place_of(last).toPoint()
        QTest.mouseMove(viewport, end)
        QTest.mouseRelease(viewport, left, pos=end)

    def find(self, query):
        self.press("Ctrl+F")
        self.type(query)
        self.until(lambda: not self.selection.searching)
        return self.window.search.count.text()

    def click_passage(self, row, span=0):
        index, passage = self.sheet.model().index(row, 0), self.sheet.passages[row]
        self.sheet.scrollTo(index)
        band = self.sheet.rows[row].bands(passage.spans[span])[0]
        self.click(self.sheet, band.center() + self.sheet.visualRect(index).topLeft().toPointF())

    def rows(self, kind):
        return [row for row, passage in enumerate(self.sheet.passages) if passage.kind is kind]

    def sentences_on_sheet(self):
        return tuple(self.sheet.passages[row].index for row in self.rows(PassageKind.SENTENCE))

    def sees(self, span):
        return self.viewer.area.contains(self.viewer.rects_of(np.asarray(span))[0])

    def dialog(self, kind):
        self.until(lambda: isinstance(QApplication.activeModalWidget(), kind))
        return QApplication.activeModalWidget()

    def fill_in(self, text):
        """Type into the dialog that opens, and accept it."""
        field = self.dialog(QDialog).focusWidget()
        QTest.keyClicks(field, text)
        dialog = field.window()
        dialog.accept()

    def answer(self, text):
        next(each for each in self.dialog(QMessageBox).buttons() if each.text().replace("&", "") == text).click()

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def pixels(self, view=None):
        """What is on the screen, as RGB."""
        image = (view or self.viewer).viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)

    def yellow(self):
        pixels = self.pixels()
        return pixels[..., 0] - pixels[..., 2] > 60


@pytest.fixture(scope="package")
def pools(qapp):
    app.prepare(qapp)
    with Pool(1) as analysis, Pool(1) as rendering:
        yield analysis, rendering
    qapp.clipboard().clear()  # off screen, Qt frees what it holds only after Python has gone, and crashes


@pytest.fixture(scope="package")
def recent_documents():
    return ranked_document.RecentDocuments()


@pytest.fixture
def reader(qtbot, pools, recent_documents, tmp_path_factory, monkeypatch):
    """Marks and settings start empty. To save time, analyses and cut words are shared, and none are cut in advance."""
    monkeypatch.setattr(workspace, "RecentDocuments", lambda: recent_documents)
    monkeypatch.setattr(ranked_document, "LOOKAHEAD", 0)
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path_factory.getbasetemp() / "window cache")
    reader = Reader(qtbot, pools)
    yield reader
    for window in list(Window.opened):
        window.shut_down()


@pytest.fixture
def article(printed_pdf, tmp_path):
    """A copy that the test may change."""
    return shutil.copy(printed_pdf, tmp_path / "article.pdf")
