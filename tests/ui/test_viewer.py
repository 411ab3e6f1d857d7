import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from docsum_gui.pages.files import open_source
from docsum_gui.ui.viewer import renderer
from docsum_gui.ui.viewer.overlay import OverlayStep
from docsum_gui.ui.viewer.tiles import Tile


def page_on_screen(reader, page):
    reader.viewer.jump(page)
    reader.settle()
    rect = reader.viewer.arrangement.rect(page).translated(-reader.viewer.area.topLeft()).toRect()
    return reader.pixels()[rect.top() : rect.bottom() + 1, rect.left() : rect.right() + 1]


@pytest.mark.parametrize("form", ["turned", "spread"])
def test_pages_are_upright_and_highlights_lie_on_whole_sentences(reader, scanned, tmp_path, form):
    upright = [np.hstack(scanned.images)] if form == "spread" else list(scanned.images)
    fed = [Image.fromarray(np.rot90(image, turns) > 127) for image, turns in zip(upright, (1, 2), strict=False)]
    path = tmp_path / "fed.tif"
    fed[0].save(path, save_all=True, append_images=fed[1:], dpi=scanned.scanner.dpi, compression="group4")
    reader.open(path)
    reader.press("Ctrl+2")
    shown = [page_on_screen(reader, page) for page in range(len(upright))]
    for pixels, image in zip(shown, upright, strict=True):
        seen, wanted = (
            np.asarray(Image.fromarray(each.astype("u1")).resize((80, 80))) for each in (pixels[..., 0], image)
        )
        assert np.corrcoef(seen.ravel(), wanted.ravel())[0, 1] > 0.9

    def is_yellow(word):
        pixels = np.array_split(shown[0], 2, axis=1)[word.page] if form == "spread" else shown[word.page]
        x0, y0, x1, y1 = (round(side * len(pixels) / scanned.truth.pages[0][1]) for side in word.box)
        patch = pixels[y0 : y1 + 1, x0 : x1 + 1]
        return np.mean(patch[..., 0] - patch[..., 2] > 30) > 0.5

    shares = [np.mean([is_yellow(scanned.truth.words[word]) for word in words]) for words in scanned.truth.sentences]
    assert sum(share > 0.9 for share in shares) >= 6
    assert sum(share > 0.1 for share in shares) <= 7

    viewer, sentences = reader.viewer, reader.session.document.sentences
    tops = [viewer.rects_of(sentences[index].words[:1])[0].top() for index in reader.session.chosen]
    assert [share * viewer.arrangement.height for share, _ in viewer.bar.ticks] == pytest.approx(tops, abs=4)


def test_on_a_negative_the_highlight_tints_the_black(reader, scanned, tmp_path):
    Image.fromarray(scanned.images[0] < 128).save(tmp_path / "negative.png", dpi=scanned.scanner.dpi)
    reader.open(tmp_path / "negative.png")
    reader.press("Ctrl+2")
    reader.settle()
    red, _, blue = reader.pixels().T
    assert np.sum((red < 130) & (red - blue > 40)) > 2000


def test_the_wheel_zooms_about_the_pointer_and_the_page_stays_sharp_across_tiles(reader, printed_pdf):
    reader.open(printed_pdf)
    viewer, pointer = reader.viewer, QPointF(330, 420)
    (_, before), fitted = viewer.locate(pointer), viewer.magnification
    turn = (QPoint(), QPoint(0, 1200), Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier)
    QApplication.sendEvent(viewer.viewport(), QWheelEvent(pointer, pointer, *turn, Qt.ScrollPhase.NoScrollPhase, False))
    assert viewer.magnification > 3 * fitted
    assert (viewer.locate(pointer)[1] - before).manhattanLength() < 0.5

    viewer.layers = []
    viewer.bar.setValue(1200)
    viewer.horizontalScrollBar().setValue(1200)
    reader.settle()
    with open_source(reader.session.source) as file:
        whole = file.render(0, viewer.arrangement.scale(0))
    corner, seen = (viewer.area.topLeft() - viewer.arrangement.rect(0).topLeft()).toPoint(), reader.pixels()
    wanted = whole[corner.y() :, corner.x() :][: seen.shape[0], : seen.shape[1]]
    assert wanted.min() == 0
    assert np.abs(seen - wanted).mean() < 0.2


def test_go_to_page_thumbnails_and_back_and_forward(reader, printed_pdf):
    reader.open(printed_pdf)
    reader.press("Ctrl+L", "2", "Return")
    thumbnails = reader.window.sidebar.thumbnails
    reader.window.sidebar.setCurrentWidget(thumbnails)
    assert (reader.viewer.page, thumbnails.currentIndex().row()) == (1, 1)
    reader.press("Alt+Left")
    assert (reader.viewer.page, reader.window.tools.page.field.text()) == (0, "1")
    reader.press("Alt+Right")
    assert reader.viewer.page == 1
    reader.click(thumbnails, QPointF(80, 80))
    assert reader.viewer.page == 0
    reader.until(lambda: np.mean(reader.pixels(thumbnails)[30:150, 70:160] < 220) > 0.2)


@pytest.mark.parametrize(("button", "x"), [(Qt.MouseButton.LeftButton, 20), (Qt.MouseButton.MiddleButton, 200)])
def test_a_drag_off_the_text_or_with_the_middle_button_pans(reader, printed_pdf, button, x):
    reader.open(printed_pdf)
    viewport = reader.viewer.viewport()
    QTest.mousePress(viewport, button, pos=QPoint(x, 600))
    QTest.mouseMove(viewport, QPoint(x, 450))
    QTest.mouseRelease(viewport, button, pos=QPoint(x, 450))
    assert (reader.viewer.bar.value(), reader.selection.word) == (150, None)


def test_keys_step_through_the_highlights(reader, printed_pdf):
    reader.open(printed_pdf)
    chosen, sentences = reader.session.chosen, reader.session.document.sentences
    visited = []
    for key in "NNNNNNNB":
        reader.press(key)
        visited.append(reader.selection.sentence)
    assert visited == [*chosen, chosen[0], chosen[-1]]
    reader.settle()
    assert reader.sees(sentences[chosen[-1]].words)


def test_skim_dims_all_but_the_picks_and_headings(reader, printed_pdf):
    reader.open(printed_pdf)
    document, chosen = reader.session.document, reader.session.chosen
    other = next(sentence for index, sentence in enumerate(document.sentences) if index not in chosen)

    def darkest(span):
        reader.viewer.bar.setValue(round(reader.viewer.tops_of(span[:1])[0]) - 100)
        reader.settle()
        rect = reader.viewer.rects_of(span[2:3] if len(span) > 4 else span)[0].translated(-reader.viewer.area.topLeft())
        x, y, width, height = rect.toRect().adjusted(2, 2, -2, -2).getRect()
        return reader.pixels()[y : y + height, x : x + width, 0].min()

    assert darkest(other.words) < 120
    reader.press("D")
    assert darkest(other.words) > 180
    assert darkest(document.sentences[chosen[0]].words) < 120
    assert darkest(document.headings[0].words) < 120


def test_a_click_on_a_scanned_word_finds_it_elsewhere(reader, scanned_pdf):
    reader.open(scanned_pdf)
    reader.until(lambda: "from the scan" in reader.window.status.route.text())
    word = reader.session.summary.ranking.keywords[0].words[0]
    reader.click_word(word)
    hits, first, terms = reader.selection.hits, reader.selection.hit, reader.session.document.words.term
    assert hits[first][0] == word
    assert len(hits) > 2
    assert {terms[hit[0]] for hit in hits} == {terms[word]}
    reader.press("F3")
    reader.settle()
    following = (first + 1) % len(hits)
    assert reader.window.search.count.text() == f"{following + 1} of {len(hits)}"
    assert reader.sees(hits[following])
    reader.press("Esc")
    assert (reader.selection.hits, reader.selection.word) == ((), hits[following][0])


def test_the_overlay_is_off_by_default_and_each_step_draws(reader, scanned_pdf):
    reader.open(scanned_pdf)
    plain, overlay = reader.pixels(), reader.viewer.overlay
    assert not overlay.step
    for step in OverlayStep:
        reader.press("F12")
        assert overlay.step is step
        assert np.any(reader.pixels() != plain, axis=2).sum() > 200, step


def test_old_tiles_are_dropped(reader, printed_pdf, monkeypatch):
    monkeypatch.setattr(renderer, "CACHE_BYTES", 1)
    reader.open(printed_pdf)
    first = reader.viewer.arrangement.scale(0)
    reader.press("Ctrl+-")
    reader.settle()
    assert first not in {tile.scale for tile, _ in reader.window.renderer.stand_ins(Tile(0, 0, 1, None))}
