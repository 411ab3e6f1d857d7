"""A page as grey pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docsum_gui.layout import PageSize

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Raster:
    """The pixels cover exactly the page that a viewer shows, at the scan's own resolution. They need not be square."""

    page: int
    size: PageSize
    pixels: Pixels  # 0 is black, 255 white
    bilevel: bool  # known to hold only 0 and 255
