"""Runs `docsum analyze` as a user would, and watches what it costs."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

SAMPLE_SECONDS = 0.02  # between looks at memory
CENSUS_SAMPLES = 15  # between searches for new workers, which cost far more than a look


class Cost(NamedTuple):
    pages: int
    sentences: int
    seconds: float  # by the clock, from the start of the process to its end
    cpu_seconds: float  # of all processes; 0 on Windows
    peak_mib: float  # resident, in the largest process


def run_analyze(paths: Sequence[Path], jobs: int | None = None, text: bool = False) -> Cost:
    command = [sys.executable, "-m", "docsum_gui", "analyze", "--no-cache", "--route", "image", *map(str, paths)]
    with tempfile.TemporaryFile() as output:
        cpu, started = _children_cpu(), time.perf_counter()
        process = psutil.Popen(command + ["--jobs", str(jobs)] * bool(jobs) + ["--text"] * text, stdout=output)
        peak = max(_memory_samples(process))
        seconds, cpu = time.perf_counter() - started, _children_cpu() - cpu
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        counts = [(len(result["pages"]), len(result["sentences"])) for result in map(json.loads, output)]
    pages, sentences = map(sum, zip(*counts, strict=True))
    return Cost(pages, sentences, seconds, cpu, peak / 2**20)


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Hold this process and those that it starts to one core, where the system allows that."""
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        yield
        return
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        yield
    finally:
        process.cpu_affinity(cores)


def _children_cpu() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def _memory_samples(process: psutil.Popen) -> Iterator[int]:
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            for _ in range(CENSUS_SAMPLES):
                yield from (member.memory_info().rss for member in family)
                time.sleep(SAMPLE_SECONDS)
                if process.poll() is not None:
                    break
