"""One worker process, seen from outside.

It is a plain subprocess that speaks pickle. Those of multiprocessing import the caller's `__main__` again, and those
of loky take three times as long to start, outlive a parent that is killed, and cannot start from a bundle.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from docsum_gui.core.errors import WorkerFailed, cause_of
from docsum_gui.jobs.serve import FLAG, LEAVING_SECONDS, Call

TICK_SECONDS = 0.25  # a cancelled task may run twice this long, which is about what a new worker costs
KEPT_BYTES = 128 << 20  # of freed memory, so that the next page's buffers need no fresh pages from the system
PIPE_BYTES = 1 << 19  # so that a page's result passes in one piece
ENVIRONMENT = {
    # The pool has a process for each core already.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # Read by glibc and ignored elsewhere. 32 MiB is the highest threshold that it takes.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(KEPT_BYTES),
}


log = logging.getLogger(__name__)


class Worker:
    """Starts a worker process, sends it calls, and stops it if one is cancelled or takes too long."""

    def __init__(self, niceness: int = 0) -> None:
        environment = os.environ | ENVIRONMENT
        if getattr(sys, "frozen", False):
            command = [sys.executable, FLAG]
        else:
            command = [sys.executable, "-P", "-c", "from docsum_gui.jobs.serve import serve; serve()", FLAG]
            environment["PYTHONPATH"] = os.pathsep.join(map(os.fspath, sys.path))
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                process_group=None if sys.platform == "win32" else 0,  # out of reach of the terminal's Ctrl-C
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerFailed(f"a worker process could not be started: {cause_of(error)}") from error
        self._under_way: tuple[float, Callable[[], bool]] | None = None  # a call's limit, and whether it is cancelled
        self._overdue, self._lock, self._closed = False, threading.Lock(), threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        if niceness and sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, self._process.pid, os.getpriority(os.PRIO_PROCESS, 0) + niceness)
        if sys.platform == "linux":
            import fcntl

            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                try:
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
                except OSError as error:
                    log.debug("A worker's pipe keeps its usual size: %s", error)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, call: Call, cancelled: Callable[[], bool]) -> tuple[bool, Any]:
        """Send a call and wait: did it succeed, and its result or error. After `WorkerFailed` the process is gone."""
        assert self._process.stdin and self._process.stdout
        self._under_way = (seconds := call[0]), cancelled
        try:
            # Straight to and from the pipe, so that a book's arrays are not copied under the interpreter's lock.
            pickle.dump(call, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            while isinstance(reply := pickle.load(self._process.stdout), logging.LogRecord):
                if (logger := logging.getLogger(reply.name)).isEnabledFor(reply.levelno):
                    logger.handle(reply)
            return reply
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            cause = f"hung, and was stopped after {seconds:.0f} s" if self._overdue else "crashed or was killed"
            if not cancelled():
                log.error("A worker process %s, with status %s", cause, self._process.returncode)
            raise WorkerFailed(f"a worker process {cause}") from None
        except Exception:  # the pipe holds half a pickle
            self.close()
            raise
        finally:
            with self._lock:
                self._under_way = None

    def stop(self) -> None:
        """End the task under way and the process, from any thread."""
        assert self._process.stdin
        if sys.platform == "win32":  # where to terminate is to kill, but a worker leaves when its pipe closes
            with contextlib.suppress(OSError):
                self._process.stdin.close()
        else:
            self._process.terminate()
        try:
            self._process.wait(LEAVING_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def close(self) -> None:
        self._closed.set()
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):  # what is unsent has nowhere to go
                pipe.close()

    def _watch(self) -> None:
        """Stop a call that is cancelled or overdue. Ticks are counted, so that time spent suspended is no hang."""
        watched, ticks = None, 0
        while not self._closed.wait(TICK_SECONDS):
            with self._lock:  # so that the next call is not stopped in its place
                watched, ticks = self._under_way, ticks + 1 if self._under_way is watched else 0
                if watched and ticks:
                    seconds, cancelled = watched
                    self._overdue = ticks * TICK_SECONDS >= seconds
                    if self._overdue or cancelled():
                        return self.stop()
