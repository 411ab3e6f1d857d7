"""Group 4 (ITU-T T.6), which most scans are coded in, decoded straight to packed bits.

The kernel's twins are the decoders of MuPDF and libtiff. They are several times slower, and take over wherever the
data are not flawless.
"""

from functools import cache

import numpy as np

from docsum_gui import native
from docsum_gui.core.words import Ints
from docsum_gui.pages.bitmap import Bitmap

# Each code is written in hexadecimal, behind a 1 that marks its length.
RUNS = (*range(64), *range(64, 2561, 64))  # pixels
LONG_RUNS = " 808 80c 80d 1012 1013 1014 1015 1016 1017 101c 101d 101e 101f"
WHITE_RUNS = """135 47 17 18 1b 1c 1e 1f 33 34 27 28 48 43 74 75 6a 6b a7 8c 88 97 83 84 a8 ab 93 a4 98 102 103 11a 11b
112 113 114 115 116 117 128 129 12a 12b 12c 12d 104 105 10a 10b 152 153 154 155 124 125 158 159 15a 15b 14a 14b 132 133
134 3b 32 57 b7 136 137 164 165 168 167 2cc 2cd 2d2 2d3 2d4 2d5 2d6 2d7 2d8 2d9 2da 2db 298 299 29a 58 29b"""
BLACK_RUNS = """437 a 7 6 b 13 12 23 45 44 84 85 87 104 107 218 417 418 408 867 868 86c 837 828 817 818 10ca 10cb 10cc
10cd 1068 1069 106a 106b 10d2 10d3 10d4 10d5 10d6 10d7 106c 106d 10da 10db 1054 1055 1056 1057 1064 1065 1052 1053 1024
1037 1038 1027 1028 1058 1059 102b 102c 105a 1066 1067 40f 10c8 10c9 105b 1033 1034 1035 206c 206d 204a 204b 204c 204d
2072 2073 2074 2075 2076 2077 2052 2053 2054 2055 205a 205b 2064 2065"""
MODES = "82 42 a 3 b 43 83 9 11"  # vertical from three to the left to three to the right, horizontal, pass
MAX_WIDTH = 1 << 24  # pixels; the kernel counts in 32 bits


def decode_group4(data: bytes, width: int, height: int) -> Bitmap | None:
    """None if the data are flawed or cut short, or if the kernels are not built."""
    if not native.compiled or not 0 < width < MAX_WIDTH:
        return None
    bitmap, padded = Bitmap.white(height, width), np.frombuffer(data + bytes(8), np.uint8)
    lists = np.empty((2, width + 8), np.int32)
    rows = native.call("decode_group4", padded, len(data), *_tables(), height, width, lists, bitmap.words)
    return bitmap if rows == height else None


@cache
def _tables() -> tuple[Ints, Ints]:
    runs = [_table(codes + LONG_RUNS, RUNS, 13) for codes in (WHITE_RUNS, BLACK_RUNS)]
    return np.array(runs, np.uint16), _table(MODES, tuple(range(9)), 7).astype(np.uint8)


def _table(codes: str, values: tuple[int, ...], bits: int) -> Ints:
    """For every string of so many bits: 16 times the value of the code that it begins with, plus that code's length."""
    table = np.zeros(1 << bits, int)
    for text, value in zip(codes.split(), values, strict=True):
        length = int(text, 16).bit_length() - 1
        first = (int(text, 16) - (1 << length)) << bits - length
        table[first : first + (1 << bits - length)] = 16 * value + length
    return table
