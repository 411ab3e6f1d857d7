"""Compiles the kernels with Zig's C compiler, which is a build requirement, so that users need none."""

import compileall
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

SOURCES = sorted(path.as_posix() for path in Path("docsum_gui").rglob("*.c"))
HEADER = Path("docsum_gui/native/kernel.h")
IS_X86 = sysconfig.get_platform().endswith(("x86_64", "amd64"))
PROCESSORS = {"baseline": "-mcpu=baseline"} | ({"avx2": "-mcpu=x86_64_v2+avx2"} if IS_X86 else {})


class BuildKernels(build_ext):
    """Builds plain shared libraries for ctypes, under the same names on every system."""

    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split(".")).with_suffix(".native"))

    def run(self) -> None:
        super().run()
        if self.editable_mode:  # installers compile no checkout, and where Python may not, every worker would anew
            compileall.compile_dir("docsum_gui", quiet=1)

    def build_extension(self, ext: Extension) -> None:
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        # No fused arithmetic, so that every processor gives the same result.
        flags = ["-shared", "-O3", "-s", "-ffp-contract=off", "-fwrapv", f"-I{HEADER.parent}", *ext.extra_compile_args]
        subprocess.run([sys.executable, "-m", "ziglang", "cc", *flags, *ext.sources, "-o", target], check=True)


setup(
    packages=[*find_packages(include=["docsum_gui*"]), "docsum_gui.models", "docsum_gui.resources"],
    ext_modules=[
        Extension(f"docsum_gui.native.{name}", SOURCES, depends=[HEADER.as_posix()], extra_compile_args=[flag])
        for name, flag in PROCESSORS.items()
    ],
    cmdclass={"build_ext": BuildKernels},
)
