"""The pages of a TIFF, PNG or JPEG."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from docsum_gui.errors import UnreadableFile
from docsum_gui.layout import Box, PageSize
from docsum_gui.pages.raster import Pixels


class PicturePages:
    def __init__(self, path: Path) -> None:
        try:
            self.image = Image.open(path)
        except Exception as error:
            raise UnreadableFile(f"{path.name} is not a document") from error

    def __len__(self) -> int:
        return int(getattr(self.image, "n_frames", 1))

    def size(self, page: int) -> PageSize:
        self.image.seek(page)
        x, y = self.image.info.get("dpi", (300, 300))
        width, height = self.image.width * 72 / float(x), self.image.height * 72 / float(y)
        turned = self.image.format != "TIFF" and self.image.getexif().get(274, 1) > 4
        return PageSize(height, width) if turned else PageSize(width, height)

    def grey(self, page: int) -> tuple[Pixels, bool]:
        self.image.seek(page)
        return np.asarray(ImageOps.exif_transpose(self.image).convert("L")), self.image.mode == "1"

    def render(self, page: int, scale: float, clip: Box) -> Pixels:
        size = [math.ceil(side * scale) for side in self.size(page)]
        shown = ImageOps.exif_transpose(self.image).convert("RGB").resize((size[0], size[1]))
        x0, y0, x1, y1 = (side * scale for side in clip)
        return np.array(shown)[int(y0) : math.ceil(y1), int(x0) : math.ceil(x1)].copy()

    def close(self) -> None:
        self.image.close()
