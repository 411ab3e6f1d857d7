"""Text that is not drawn, over pictures of its words, so that they can be searched, selected and spoken."""

import struct
from collections.abc import Sequence

import numpy as np
import pymupdf

from docsum_gui.core.words import Floats
from docsum_gui.export.pdf.objects import add_object, add_stream

# In ems. Viewers draw a selection from these.
ADVANCE, ASCENT, DESCENT = 0.5, 0.75, 0.25
X_HEIGHT = 0.46
SPACE = 0.25  # after the last word of a line
CODES_A_BLOCK = 100  # the most that a CMap allows


class UnseenFont:
    """A font of one blank glyph, which stands for any character of any script. Write with it, and then `finish`."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf, self._codes = pdf, {" ": "0001"}
        self.xref = add_object(pdf)
        self.name = f"Unseen{self.xref}"

    def line(self, texts: Sequence[str], starts: Floats, ends: Floats, ups: Floats) -> str:
        """The operators that stretch each word of a line along its baseline. `ups` are as long as the x-height."""
        lengths = np.hypot(*(ends - starts).T).clip(1e-3)
        ems = np.hypot(*ups.T).clip(1e-3) / X_HEIGHT
        gaps = np.append(np.hypot(*(starts[1:] - ends[:-1]).T), np.inf).clip(0.01, ems)
        gaps[-1] = SPACE * ems[-1]
        matrices = np.hstack([(ends - starts) * (ems / lengths)[:, None], ups / X_HEIGHT, starts]).tolist()
        operators = [f"BT 3 Tr /{self.name} 1 Tf"]
        for text, matrix, length, gap in zip(texts, matrices, lengths / ems, gaps / ems, strict=True):
            codes = "".join(self._codes.setdefault(letter, f"{len(self._codes) + 1:04x}") for letter in text)
            stretch, space = 100 * length / (ADVANCE * len(text)), 100 * gap / ADVANCE
            place = "{:.3f} {:.3f} {:.3f} {:.3f} {:.2f} {:.2f} Tm".format(*matrix)
            operators.append(f"{place} {stretch:.1f} Tz<{codes}>Tj {space:.1f} Tz<0001>Tj")
        return "\n".join([*operators, "100 Tz ET\n"])

    def finish(self) -> None:
        pdf, program = self._pdf, _true_type()
        file = add_stream(pdf, program, f"/Length1 {len(program)}")
        above, below, width = round(1000 * ASCENT), round(1000 * DESCENT), round(1000 * ADVANCE)
        metrics = f"/FontBBox[0 -{below} {width} {above}]/Ascent {above}/Descent -{below}/CapHeight {above}"
        style = "/Flags 5/ItalicAngle 0/StemV 80"
        descriptor = f"<</Type/FontDescriptor/FontName/Unseen{style}{metrics}/FontFile2 {file} 0 R>>"
        glyphs = add_stream(pdf, b"\0\1" * (len(self._codes) + 1))
        descendant = add_object(
            pdf,
            "<</Type/Font/Subtype/CIDFontType2/BaseFont/Unseen"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
            f"/FontDescriptor {add_object(pdf, descriptor)} 0 R/DW {width}/CIDToGIDMap {glyphs} 0 R>>",
        )
        entries = f"/DescendantFonts[{descendant} 0 R]/ToUnicode {add_stream(pdf, self._to_unicode())} 0 R"
        pdf.update_object(self.xref, f"<</Type/Font/Subtype/Type0/BaseFont/Unseen/Encoding/Identity-H{entries}>>")

    def _to_unicode(self) -> bytes:
        pairs = [f"<{code}><{letter.encode('utf-16-be', 'replace').hex()}>" for letter, code in self._codes.items()]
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
    """The tables that PDF requires of a TrueType font (9.9), for two glyphs with no outline."""
    above, below, width = round(1000 * ASCENT), -round(1000 * DESCENT), round(1000 * ADVANCE)
    tables = {
        b"glyf": bytes(4),
        b"head": struct.pack(
            ">4I2H16x4h5h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 0, 1000, 0, below, width, above, *[0] * 5
        ),
        b"hhea": struct.pack(">I3hH6xh14xH", 1 << 16, above, below, 0, width, 1, 2),
        b"hmtx": struct.pack(">4H", width, 0, width, 0),
        b"loca": bytes(6),
        b"maxp": struct.pack(">IH8xH16x", 1 << 16, 2, 1),
    }
    directory, body = struct.pack(">I4H", 1 << 16, len(tables), 64, 2, 32), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % 2**32
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
