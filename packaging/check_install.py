"""Check an installed docsum, or a bundle, on the sample: from another folder, and with nothing on the path."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SAMPLE = Path(__file__).resolve().parents[1] / "resources" / "sample.pdf"
FEWEST_SENTENCES = 75  # of the sample's 91
SMALLEST_SHEET = 10_000  # bytes; one without word images is far smaller
PATIENCE = 120  # seconds


def check_command_line(command: Path, folder: Path) -> None:
    analysis = subprocess.check_output([command, "analyze", "--no-cache", SAMPLE], **_isolated(folder))
    subprocess.check_call([command, "summarize", "--no-cache", SAMPLE, "--sheet", "sheet.pdf"], **_isolated(folder))
    sentences, size = len(json.loads(analysis)["sentences"]), (folder / "sheet.pdf").stat().st_size
    print(f"Found {sentences} sentences in the sample and wrote a sheet of {size:,} bytes")
    if sentences < FEWEST_SENTENCES or size < SMALLEST_SHEET:
        sys.exit("That is too little.")


def check_text(command: Path, folder: Path) -> None:
    """The recognizer's files are there."""
    call = [command, "search", "--no-cache", "Gregorian", SAMPLE]
    found = subprocess.run(call, capture_output=True, check=True, text=True, **_isolated(folder))
    print(f"Found the word on {len(found.stdout.splitlines())} lines")
    if not found.stdout:
        sys.exit(f"The recognizer is missing.\n{found.stderr}")


def check_window(command: Path, folder: Path) -> None:
    """The window shows, and its workers analyze the sample, which leaves a file in the cache."""
    started = time.monotonic()
    with subprocess.Popen([command, SAMPLE], **_isolated(folder)) as window:
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(window.pid)]
        milestones = {
            "window": lambda: subprocess.run(search, capture_output=True).stdout,
            "analysis": lambda: any(path.is_file() for path in (folder / "cache" / "results").glob("*")),
        }
        try:
            for name, is_reached in milestones.items():
                while not is_reached():
                    if window.poll() is not None or time.monotonic() - started > PATIENCE:
                        sys.exit(f"No {name} came.")
                    time.sleep(0.02)
                print(f"First {name} after {time.monotonic() - started:.2f} s")
        finally:
            window.terminate()


def _isolated(folder: Path) -> dict[str, Any]:
    return {"cwd": folder, "env": os.environ | {"PATH": str(folder), "PYTHONPATH": "", "DOCSUM_HOME": str(folder)}}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the docsum program")
    parser.add_argument("--window", action="store_true", help="open the window too; needs X11 and xdotool")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        check_command_line(options.command.absolute(), Path(scratch))
        check_text(options.command.absolute(), Path(scratch))
        if options.window:
            check_window(options.command.absolute(), Path(scratch))
