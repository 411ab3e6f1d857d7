"""Text that is not drawn, over pictures of its words, so that they can be searched, selected and spoken.

The font is our own, since no font that MuPDF embeds has every script, and its writer cannot stretch a word to its ink.
"""

import struct
from collections.abc import Sequence

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from docsum_gui.core.quoting.writing import has_arabic, has_unspaced, is_right_to_left, reordered, spaces
from docsum_gui.core.words import Floats

# In ems. Viewers draw a selection from these.
ADVANCE, ASCENT, DESCENT = 0.5, 0.75, 0.25
X_HEIGHT = 0.46
SPACE = 0.25  # after the last word of a line
CODES_A_BLOCK = 100  # the most that a CMap allows


class UnseenFont:
    """A font of one glyph, which stands for any character of any script. Write with it, and then `finish`."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf, self._codes = pdf, {ord(" "): "0001"}
        self.font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name.Unseen))
        self.name = f"/Unseen{self.font.objgen[0]}"

    def line(self, texts: Sequence[str], starts: Floats, ends: Floats, ups: Floats) -> str:
        """The operators that stretch each word of a line along its baseline. `ups` are as long as the x-height.

        The words come as they stand from left to right, and their letters are put so too. Viewers turn them back.
        """
        right_to_left, is_arabic = is_right_to_left(texts), bool(has_arabic("".join(texts)))
        spaced = [*map(bool, spaces(texts)[1:]), not has_unspaced(texts[-1])]
        ends = np.where(np.array([*spaced[:-1], True])[:, None], ends, np.roll(starts, -1, axis=0))
        texts = [reordered(text, right_to_left, is_arabic) for text in texts]
        lengths = np.hypot(*(ends - starts).T).clip(1e-3)
        ems = np.hypot(*ups.T).clip(1e-3) / X_HEIGHT
        gaps = np.append(np.hypot(*(starts[1:] - ends[:-1]).T), np.inf).clip(0.01, ems)
        gaps[-1] = SPACE * ems[-1]
        matrices = np.hstack([(ends - starts) * (ems / lengths)[:, None], ups / X_HEIGHT, starts]).tolist()
        operators = [f"BT 3 Tr {self.name} 1 Tf"]
        for letter in sorted(set(map(ord, "".join(texts))) - self._codes.keys()):
            self._codes[letter] = f"{len(self._codes) + 1:04x}"
        for text, matrix, length, gap in zip(
            texts, matrices, (lengths / ems).tolist(), (gaps / ems * spaced).tolist(), strict=True
        ):
            codes = text.translate(self._codes)
            stretch, space = 100 * length / (ADVANCE * len(text)), 100 * gap / ADVANCE
            place = "{:.3f} {:.3f} {:.3f} {:.3f} {:.2f} {:.2f} Tm".format(*matrix)
            operators.append(f"{place} {stretch:.1f} Tz<{codes}>Tj" + f" {space:.1f} Tz<0001>Tj" * bool(space))
        return "\n".join([*operators, "100 Tz ET\n"])

    def finish(self) -> None:
        pdf, program = self._pdf, _true_type()
        above, below, width = round(1000 * ASCENT), -round(1000 * DESCENT), round(1000 * ADVANCE)
        descriptor = Dictionary(Type=Name.FontDescriptor, FontName=Name.Unseen, Flags=5, ItalicAngle=0, StemV=80)
        descriptor.Ascent, descriptor.CapHeight, descriptor.Descent = above, above, below
        descriptor.FontBBox = [0, below, width, above]
        descriptor.FontFile2 = pdf.make_stream(program, Length1=len(program))
        glyphs = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=Name.Unseen, DW=width)
        glyphs.CIDSystemInfo = Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0)
        glyphs.FontDescriptor = pdf.make_indirect(descriptor)
        glyphs.CIDToGIDMap = pdf.make_stream(b"\0\1" * (len(self._codes) + 1))
        self.font.Encoding, self.font.DescendantFonts = Name("/Identity-H"), [pdf.make_indirect(glyphs)]
        self.font.ToUnicode = pdf.make_stream(self._to_unicode())

    def _to_unicode(self) -> bytes:
        pairs = [
            f"<{code}><{chr(letter).encode('utf-16-be', 'replace').hex()}>" for letter, code in self._codes.items()
        ]
        blocks = (pairs[start : start + CODES_A_BLOCK] for start in range(0, len(pairs), CODES_A_BLOCK))
        lines = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <ffff> endcodespacerange",
            *(f"{len(block)} beginbfchar {' '.join(block)} endbfchar" for block in blocks),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
        return "\n".join(lines).encode()


def _true_type() -> bytes:
    """The tables that PDF requires of a TrueType font (9.9): an empty glyph, and one that is a box.

    PDFium measures text by its outlines, and passes over any that has no width.
    """
    above, below, width = round(1000 * ASCENT), -round(1000 * DESCENT), round(1000 * ADVANCE)
    steps = (0, 0, width, 0), (below, above - below, 0, below - above)  # from corner to corner: in x, then in y
    box = struct.pack(">5h2H4B8h2x", 1, 0, below, width, above, 3, 0, *[1] * 4, *steps[0], *steps[1])
    tables = {
        b"glyf": box,
        b"head": struct.pack(
            ">4I2H16x4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 0, 1000, 0, below, width, above, *[0] * 5
        ),
        b"hhea": struct.pack(">I3hH6xh14xH", 1 << 16, above, below, 0, width, 1, 2),
        b"hmtx": struct.pack(">4H", width, 0, width, 0),
        b"loca": struct.pack(">3H", 0, 0, len(box) // 2),
        b"maxp": struct.pack(">I3H4xH16x", 1 << 16, 2, 4, 1, 1),
    }
    directory, body = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 32), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % 2**32
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
