"""Compiles every module named *_loops.py: with Cython, and then with Zig's C compiler, so that users need none."""

import compileall
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

LOOPS = sorted(Path("docsum_gui").rglob("*_loops.py"))
SHARED = "docsum_gui._cython"  # Cython's own support code, which is most of a module, and so is built only once
# Indices are checked and never negative, and whole numbers divide as in C.
DIRECTIVES = {"infer_types": True, "boundscheck": True, "wraparound": False, "cdivision": True}
# NumPy asks as much of an x86 processor.
PROCESSOR = "x86_64_v2" if sysconfig.get_platform().endswith(("x86_64", "amd64")) else "baseline"
ARITHMETIC = ["-ffp-contract=off", "-fno-math-errno", "-fwrapv"]  # none is fused, so that all processors agree
FLAGS = ["-shared", "-O3", "-s", "-w", "-fomit-frame-pointer", f"-mcpu={PROCESSOR}", *ARITHMETIC]
VERSION = sysconfig.get_python_version()
WINDOWS_PYTHON = os.environ.get("WINDOWS_PYTHON")  # its folder, to build for it from Linux: Zig does not run in Wine
SYSTEM = "win32" if WINDOWS_PYTHON else sys.platform
LIBRARIES = Path(WINDOWS_PYTHON or sys.base_prefix, "libs")
FLAGS += ["-target", "x86_64-windows-gnu", "-I", f"{WINDOWS_PYTHON}/include"] if WINDOWS_PYTHON else []
LINKING = {
    "darwin": ["-undefined", "dynamic_lookup"],
    "win32": ["-DMS_WIN64", f"-L{LIBRARIES}", f"-lpython{VERSION.replace('.', '')}"],
}


def python_headers(scratch: Path) -> Path:
    """Their folder. Debian and Ubuntu keep them in a package of their own, which anyone may fetch and unpack."""
    if Path(installed := sysconfig.get_path("include"), "Python.h").exists():
        return Path(installed)
    unpacked = scratch / "usr" / "include" / f"python{VERSION}"
    scratch.mkdir(parents=True, exist_ok=True)
    fetch = f"apt-get download libpython{VERSION}-dev && dpkg-deb --extract libpython{VERSION}-dev*.deb ."
    if not unpacked.exists() and subprocess.run(fetch, shell=True, cwd=scratch).returncode:
        sys.exit("Building docsum needs Python's headers: install your system's python3-dev or python3-devel.")
    return unpacked


class BuildWithZig(build_ext):
    def run(self) -> None:
        self.headers = python_headers(Path("build", "headers"))
        super().run()
        if self.editable_mode:  # installers compile no checkout, and where Python may not, every worker would anew
            compileall.compile_dir("docsum_gui", quiet=1)

    def build_extension(self, ext: Extension) -> None:
        """Zig keeps what it has compiled, so a module that has not changed is only linked."""
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        includes = ["-I", self.headers, "-idirafter", self.headers.parent]  # Debian's pyconfig.h leads there
        arguments = [*FLAGS, *includes, *ext.sources, *LINKING.get(SYSTEM, []), "-o", target]
        subprocess.run([sys.executable, "-m", "ziglang", "cc", *arguments], check=True)


modules = [Extension(".".join(path.with_suffix("").parts), [path.as_posix()]) for path in LOOPS]
setup(
    packages=[*find_packages(include=["docsum_gui*"]), "docsum_gui.docs", "docsum_gui.models", "docsum_gui.resources"],
    ext_modules=cythonize(
        [*modules, Extension(SHARED, ["docsum_gui/_cython.c"])],
        build_dir="build/cython",
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
    ),
    cmdclass={"build_ext": BuildWithZig},
)
