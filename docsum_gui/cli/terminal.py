"""What the commands share: the documents that they are given, and their messages and progress."""

import getpass
import sys
from argparse import Namespace
from typing import Any, Self

from docsum_gui.pages.formats.names import FOREIGN
from docsum_gui.pages.walk import Listed, find_documents

# A file's name must not be able to move the cursor, or to pass for a line of its own.
ESCAPED = {code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0))}


def given_documents(options: Namespace) -> list[Listed]:
    """A Word file or the like that lies in a folder among documents is named on standard error, and is no failure."""
    found = find_documents(options.paths, join=options.join, password=options.password, foreign=not options.join)
    documents, unread = [], []
    for listed in found:
        if listed.given not in options.paths and (what := FOREIGN.get(listed.relative.suffix.lower())):
            unread.append(f"{listed.given} is {what}, and is not read: save it as a PDF first")
        else:
            documents.append(listed)
    for message in unread if documents else ():
        print(message.translate(ESCAPED), file=sys.stderr)
    return documents or found


class Terminal:
    """Prints messages and results. It draws a progress bar only on a terminal, so a script's log holds none."""

    def __init__(self, total: int, unit: str) -> None:
        self._bar: Any = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            shape = "{percentage:3.0f}%|{bar}| {n:.0f} of {total} " + unit + ", {remaining} left"
            self._bar = tqdm(total=total, leave=False, bar_format=shape, miniters=0, smoothing=0)

    def show(self, done: float) -> None:
        if self._bar is not None:
            self._bar.update(min(done, self._bar.total) - self._bar.n)

    def say(self, message: str) -> None:
        self._clear()
        print(message.translate(ESCAPED), file=sys.stderr)

    def ask_password(self, name: str) -> str:
        """Without echo, and only of someone at a terminal. Nothing typed passes the file over."""
        if not (sys.stdin and sys.stdin.isatty()):
            return ""
        self._clear()
        try:
            return getpass.getpass(f"Password for {name.translate(ESCAPED)}: ")
        except EOFError:
            return ""

    def output(self, text: str, end: str = "\n") -> None:
        """Write to standard output, as UTF-8 whatever the locale."""
        self._clear()
        sys.stdout.buffer.write((text + end).encode(errors="surrogateescape"))
        sys.stdout.buffer.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.clear()
