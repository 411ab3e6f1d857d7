"""Catches the reports of damage that libtiff and libjpeg write to standard error while they decode past it."""

import logging
import os
import re
import tempfile
from functools import cache
from typing import IO, Self

log = logging.getLogger(__name__)

DAMAGE = re.compile(rb"Decode\w*:|premature end|bad Huffman|Read error", re.IGNORECASE)
STANDARD_ERROR = 2
LOGGED_BYTES = 200  # a damaged fax draws a report for every row


class DecoderErrors:
    """Takes over the whole process's standard error for as long as it is entered, so keep it to the decoding."""

    damaged = False

    def __enter__(self) -> Self:
        self._usual = os.dup(STANDARD_ERROR)
        os.dup2(_scratch_file(os.getpid()).fileno(), STANDARD_ERROR)
        return self

    def __exit__(self, *_: object) -> None:
        os.dup2(self._usual, STANDARD_ERROR)
        os.close(self._usual)
        file = _scratch_file(os.getpid())
        if file.tell():
            file.seek(0)
            reports = file.read()
            file.seek(0)
            file.truncate()
            self.damaged = bool(DAMAGE.search(reports))
            log.info("A decoder reported: %r", reports[:LOGGED_BYTES])


@cache
def _scratch_file(process: int) -> IO[bytes]:
    """One file for each process. A pipe would fill and block, and Python 3.11 cannot unblock one on Windows."""
    return tempfile.TemporaryFile(buffering=0)
