"""A page's ink, sorted into text, pictures, rules and bars before it is known which way up the page lies."""

from dataclasses import dataclass

import numpy as np

from docsum_gui.core.words import Bools, Floats
from docsum_gui.vision.clean.binarize import Binarized
from docsum_gui.vision.clean.pictures import despeckle, erase_screen, find_patches
from docsum_gui.vision.clean.redactions import clear_solids
from docsum_gui.vision.clean.shade import Shade
from docsum_gui.vision.clean.strokes import Stroke, erase_strokes, strokes_in_text
from docsum_gui.vision.components import Components, find_components
from docsum_gui.vision.groups import pick
from docsum_gui.vision.ink_loops import letter_size

MIN_COMPONENT = 0.12  # letters; a period is twice this
SCREEN_PASSES = 3  # a dense halftone is traced coarsely at first, and so erased only in part


@dataclass(frozen=True)
class PageInk:
    """Lengths are in the scan's pixels."""

    shade: Shade  # without the bars, and without what lay across the text
    components: Components
    letter: float
    usable: Bools  # the components that are neither dust nor part of a picture
    pictures: Floats  # boxes
    strokes: list[Stroke]  # those that were erased from the text; a rule that stands free is a component
    bars: list[Floats]  # outlines


def sort_ink(page: Binarized) -> PageInk | None:
    """Clean the page's shade in place, and sort what is left. None if it holds nothing the size of a letter."""
    shade = page.shade
    components = first = find_components(shade)
    letter = letter_size(components.boxes, upright=False)
    for _ in range(SCREEN_PASSES):
        if not (letter and erase_screen(shade, components, letter)):
            break
        components = find_components(shade)
        letter = letter_size(components.boxes, upright=False)
    if not letter:
        return None
    if any(solids := clear_solids(page, components, letter)):
        components = find_components(shade)
    patches = find_patches(shade, components.boxes, letter)
    for tint in patches.tints:
        despeckle(shade, tint, letter)
    suspects = strokes_in_text(components, patches.pictured(components.boxes), letter)
    strokes = erase_strokes(shade, components, suspects, letter)
    if strokes or len(patches.tints):
        components = find_components(shade)
    if len(patches.tints):
        patches = find_patches(shade, components.boxes, letter)
    boxes = components.boxes
    unpictured = ~patches.pictured(boxes)
    if len(patches.pictures) or components is not first:
        letter = letter_size(pick(boxes, unpictured), upright=False) or letter
    usable = unpictured & (components.length > MIN_COMPONENT * letter)
    pictures = np.vstack([patches.pictures, *([*panel.min(axis=0), *panel.max(axis=0)] for panel in solids.panels)])
    return PageInk(shade, components, letter, usable, pictures, strokes, solids.bars)
