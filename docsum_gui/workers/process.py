"""One worker process, seen from outside.

It is a plain subprocess and not one of multiprocessing's, which import the caller's `__main__` again.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading

from docsum_gui.errors import WorkerFailed
from docsum_gui.workers.serve import FLAG

KEPT_BYTES = 128 << 20  # of freed memory, so that the next page's buffers need no fresh pages from the system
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


class Worker:
    def __init__(self) -> None:
        environment = os.environ | ENVIRONMENT
        if getattr(sys, "frozen", False):
            command = [sys.executable, FLAG]
        else:
            command = [sys.executable, "-P", "-c", "from docsum_gui.workers.serve import serve; serve()", FLAG]
            environment["PYTHONPATH"] = os.pathsep.join(map(os.fspath, sys.path))
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                start_new_session=True,  # out of reach of the terminal's Ctrl-C
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerFailed(f"a worker process could not be started: {error.strerror}") from error
        self._overdue = False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, call: bytes, seconds: float) -> bytes:
        """Send a pickled call and wait for its pickled outcome. After `WorkerFailed` the process is gone."""
        assert self._process.stdin and self._process.stdout
        timer = threading.Timer(seconds, self._give_up)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((seconds, call), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            cause = f"hung, and was stopped after {seconds:.0f} s" if self._overdue else "crashed or was killed"
            raise WorkerFailed(f"a worker process {cause}") from None
        finally:
            timer.cancel()

    def kill(self) -> None:
        """From any thread."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with contextlib.suppress(OSError):  # what is unsent has nowhere to go
                pipe.close()

    def _give_up(self) -> None:
        self._overdue = True
        self.kill()
