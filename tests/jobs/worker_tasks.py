"""Tasks for the tests, in a module that a worker can import quickly, and a way to wait for their effects."""

import contextlib
import os
import re
import threading
import time

import psutil

from docsum_gui.core.atomic import replacing

PATIENCE = 30  # seconds; only a failing test waits this long


def once_closed(change):
    """Whether a file could be moved or deleted. Windows allows neither until the idle worker has let go of it."""

    def succeeds():
        with contextlib.suppress(PermissionError):
            change()
            return True

    return wait_until(succeeds)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def is_gone(pid):
    """A process shows as a zombie before its other threads have ended, and until then its parent is not told."""
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


def write_for_ever(path, *_):
    with replacing(path) as draft:
        draft.write_text("half")
        time.sleep(600)


def hang_in_c(signal_file):
    """Holds the interpreter's lock, as a decoder would."""
    signal_file.touch()
    re.match("(a*)*b", "a" * 99)


def crash(*_):
    os._exit(9)


def fail_unpicklably():
    raise ValueError("odd", threading.Lock())


def look_up(word, *_):
    return {}[word]


def break_the_text_route():
    import docsum_gui.pages.text.layer

    docsum_gui.pages.text.layer.read_digital = look_up
