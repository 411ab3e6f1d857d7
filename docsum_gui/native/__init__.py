"""Loads the compiled kernels. Each C file lies beside the module that calls it, and `setup.py` builds them as one.

That module checks the kernel's bounds. It also holds its twin in NumPy, which gives the same result, says what the
kernel does, and runs in a checkout that has not been built.
"""

import ctypes
import logging
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

log = logging.getLogger(__name__)

AVX2 = 11  # OpenCV's number for it
POINTER = ctypes.c_char * 0  # to an array's memory, at a quarter of the cost of asking NumPy


def libraries() -> list[Path]:
    """The builds that this processor can run, the fastest first."""
    names = ["avx2"] * cv2.checkHardwareSupport(AVX2) + ["baseline"]
    return [path for name in names if (path := Path(__file__).with_name(f"{name}.native")).exists()]


compiled = next((ctypes.CDLL(str(path)) for path in libraries()), None)
if not compiled:
    log.info("The kernels are not built, so their slower twins run")


def call(kernel: str, *arguments: NDArray[Any] | float) -> int:
    """Call a kernel with contiguous arrays as pointers, and with numbers as 64 bits."""
    function = getattr(compiled, kernel)
    function.restype = ctypes.c_int64
    return int(function(*map(_passed, arguments)))


def doubles(array: NDArray[Any]) -> NDArray[np.float64]:
    return np.ascontiguousarray(array, np.float64)


def integers(array: NDArray[Any]) -> NDArray[np.int64]:
    return np.ascontiguousarray(array, np.int64)


def indices(array: NDArray[Any], count: int) -> NDArray[np.int64]:
    """Numbers that a kernel may look up among `count` things."""
    array = integers(array)
    if array.size and array.view(np.uint64).max() >= count:
        raise ValueError(f"an index is out of the bounds of {count}")
    return array


def _passed(argument: NDArray[Any] | float) -> object:
    if not isinstance(argument, np.ndarray):
        return ctypes.c_double(argument) if isinstance(argument, (float, np.floating)) else ctypes.c_int64(argument)
    if not argument.flags.c_contiguous:
        raise ValueError("a kernel takes only contiguous arrays")
    return POINTER.from_buffer(argument.data) if argument.flags.writeable else ctypes.c_void_p(argument.ctypes.data)
