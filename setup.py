"""Compiles vision's kernels with Zig's C compiler, which is a build requirement, so that users need none."""

import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildKernels(build_ext):
    """Builds a plain shared library for ctypes, under one name on every system."""

    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split(".")).with_suffix(".native"))

    def build_extension(self, ext: Extension) -> None:
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        # The baseline processor and no fused arithmetic, so that every machine of a kind gives the same result.
        flags = ["-shared", "-O3", "-s", "-mcpu=baseline", "-ffp-contract=off"]
        subprocess.run([sys.executable, "-m", "ziglang", "cc", *flags, *ext.sources, "-o", target], check=True)


setup(
    ext_modules=[Extension("docsum_gui.vision.kernels", ["docsum_gui/vision/kernels.c"])],
    cmdclass={"build_ext": BuildKernels},
)
