"""Has Tesseract read words that were already cut."""

from docsum_gui.recognize.images import WordPicture
from docsum_gui.recognize.tesseract import is_installed, read_images
from docsum_gui.sheet.word_images import PassageImages, SheetImages

__all__ = ["is_installed", "with_text"]


def with_text(images: SheetImages, language: str) -> SheetImages:
    words = [WordPicture(w.pixels, w.baseline, 24) for cut in images.values() for span in cut.spans for w in span]
    texts = iter(read_images(words, language).text)
    return {
        passage: PassageImages(tuple(tuple(w._replace(text=next(texts)) for w in span) for span in cut.spans))
        for passage, cut in images.items()
    }
