"""docsum sends nothing anywhere. The system calls are watched, since a compiled library passes Python's hooks by."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs strace")

CALLS = "socket,connect,openat,mkdirat,?open,?creat,?mkdir"
WRITES = re.compile(r'(?:mkdir|creat)\w*\([^"]*"([^"]+)"|open\w*\([^"]*"([^"]+)", [\w|]*O_(?:WRONLY|RDWR|CREAT)')


def watch(arguments, folder):
    """The kinds of socket that a Python program and its children open, and the paths that they write."""
    own = ("DOCSUM_", "XDG_", "ORT_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    environment |= {"HOME": str(folder / "home"), "PYTHONDONTWRITEBYTECODE": "1"}
    environment.pop("CI", None)  # telemetry tends to be shy there
    strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-s", "4096", "-e", f"trace={CALLS}", "-o", folder / "calls"]
    subprocess.run([*strace, sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
    calls = (folder / "calls").read_text()
    written = {folder / (made or opened) for made, opened in WRITES.findall(calls)}
    return set(re.findall(r"socket\((\w+)", calls)), written - {Path(os.devnull)}


def test_the_watch_sees_a_socket_and_a_file(tmp_path):
    program = "import socket; socket.socket().close(); open('stray', 'w').close()"
    assert watch(["-c", program], tmp_path) == ({"AF_INET"}, {tmp_path / "stray"})


@pytest.mark.parametrize(
    "command",
    [
        "summarize scan.pdf --sheet out --annotated out --searchable out --markdown out --csv out/table.csv",
        "search the scan.pdf",
    ],
)
def test_no_socket_is_opened_and_nothing_is_written_outside_our_folders(command, scanned_pdf, tmp_path):
    shutil.copy(scanned_pdf, tmp_path)
    ours = [tmp_path / "out", *(tmp_path / "home" / base / "docsum" for base in (".cache", ".local/share", ".config"))]
    sockets, written = watch(["-m", "docsum_gui", *command.split()], tmp_path)
    assert not sockets
    assert written
    strays = {path for path in written if not any(path.is_relative_to(own) or path in own.parents for own in ours)}
    assert not strays
