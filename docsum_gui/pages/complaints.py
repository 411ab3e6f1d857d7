"""libtiff and libjpeg decode past damage, and mention it only on standard error. This listens there."""

import os
import re
from typing import Self

DAMAGE = re.compile(rb"Decode\w*:|premature end|bad Huffman|Read error", re.IGNORECASE)
STANDARD_ERROR = 2


class Complaints:
    """For as long as it is entered, the whole process's standard error is taken over, so keep it to the decoding."""

    of_damage = False

    def __enter__(self) -> Self:
        self._heard, spoken = os.pipe()
        self._usual = os.dup(STANDARD_ERROR)
        if hasattr(os, "set_blocking"):  # without it a long complaint would fill the pipe, and wait for ever
            os.set_blocking(spoken, False)
            os.dup2(spoken, STANDARD_ERROR)
        os.close(spoken)
        return self

    def __exit__(self, *_: object) -> None:
        os.dup2(self._usual, STANDARD_ERROR)
        os.close(self._usual)
        with os.fdopen(self._heard, "rb") as heard:
            self.of_damage = bool(DAMAGE.search(heard.read()))
