"""Phrases: a few words cut from a strip, with their text. They are what the network is fitted on."""

from collections.abc import Iterator, Sequence

from docsum_gui.pages.raster import Pixels

USUAL_COLUMNS = 150  # a phrase ends with the word that passes this: the cost of CTC grows as the square of the length
MAX_COLUMNS = 400
TRAILING_COLUMNS = 16  # of white that are kept after a line's last word
Phrase = tuple[Pixels, str]  # from just before a word's ink to just before the next one's, so the text ends in a space


def cut_phrases(pixels: Pixels, edges: Sequence[int], words: Sequence[str | None]) -> Iterator[Phrase]:
    """A line in phrases. Word i with the space after it lies between edges i and i + 1, and is None if unknown."""
    first = 0
    for last, word in enumerate(words):
        if word is None:
            first = last + 1
        elif (width := edges[last + 1] - edges[first]) > USUAL_COLUMNS or not any(words[last + 1 : last + 2]):
            if 8 <= width <= MAX_COLUMNS:
                text = "".join(f"{each} " for each in words[first : last + 1])
                yield pixels[edges[first] : edges[last + 1]].copy(), text
            first = last + 1
