"""The log: a rotating file that the workers' records reach through their parent. It holds no document text."""

import logging
import re
import traceback
from collections.abc import Callable
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from docsum_gui.core.errors import DocsumError
from docsum_gui.store.folders import cache_folder

MAX_BYTES = 1 << 20  # in each file; some thousand tracebacks
OLDER_FILES = 2
LINE = "%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"
QUOTE_NOTHING = (DocsumError, OSError, ImportError, MemoryError)  # their messages name files and causes

package_logger = logging.getLogger("docsum_gui")


def log_path() -> Path:
    return cache_folder().absolute() / "docsum.log"


def start_logging(verbose: bool = False) -> None:
    """Log to the file. If `verbose`, log every step, and to standard error too."""
    handlers: list[logging.Handler] = [_LogFile(log_path(), "a", MAX_BYTES, OLDER_FILES, "utf-8", delay=True)]
    if verbose:
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.addFilter(_redact)
        handler.setFormatter(logging.Formatter(LINE))
    for old in package_logger.handlers:
        old.close()
    package_logger.handlers = handlers
    package_logger.setLevel(logging.DEBUG if verbose else logging.INFO)


def describe(error: BaseException) -> str:
    """An unforeseen error in one line, with its place, for a bug report."""
    trace = "".join([*traceback.format_tb(error.__traceback__), *getattr(error, "__notes__", ())])  # a worker's too
    places = re.findall(r'docsum_gui[/\\]([\w/\\]+\.py)", (line \d+)', trace)
    place = f" ({', '.join(places[-1])})" if places else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"


class ForwardingHandler(logging.Handler):
    """On a worker, hands each record to `send` in a form that can be pickled."""

    def __init__(self, send: Callable[[logging.LogRecord], None]) -> None:
        super().__init__()
        self._send = send
        self.addFilter(_redact)

    def emit(self, record: logging.LogRecord) -> None:
        self._send(record)


class _LogFile(RotatingFileHandler):
    """Makes its folder with the first record. A log that cannot be written stops no work."""

    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        """There is nowhere left to report it."""


def _redact(record: logging.LogRecord) -> bool:
    """Turn the record into plain text, without the messages of unforeseen errors: a `KeyError` may quote a word."""
    if isinstance(record.args, tuple):
        record.args = tuple(_named(value) if isinstance(value, BaseException) else value for value in record.args)
    record.msg, record.args = _named(record.msg) if isinstance(record.msg, BaseException) else record.getMessage(), None
    if record.exc_info and (error := record.exc_info[1]):
        record.exc_text, record.exc_info = _trace(error), None
    return True


def _named(error: BaseException) -> str:
    harmless = isinstance(error, QUOTE_NOTHING) or type(error).__module__ == "sqlite3"
    return f"{type(error).__name__}: {error}" if harmless else type(error).__name__


def _trace(error: BaseException) -> str:
    cause = f"\nCaused by:\n{_trace(error.__cause__)}" if error.__cause__ else ""
    return "".join(traceback.format_tb(error.__traceback__)) + _named(error) + cause
