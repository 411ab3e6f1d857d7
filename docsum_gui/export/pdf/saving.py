"""Saves a PDF with the password and the limits of the documents in it, and with no claim that it does not meet."""

import os
import re
import secrets

import pikepdf

from docsum_gui.core.errors import ExportError
from docsum_gui.export.output import Output
from docsum_gui.export.pdf.page import drop
from docsum_gui.pages.walk import MARK_BYTES, OUTPUT_MARK

PACKED = pikepdf.ObjectStreamMode.generate
# The flags of a PDF's permissions (ISO 32000, table 22).
ALLOWED = -1
PERMISSIONS = {
    "print_lowres": 1 << 2,
    "modify_other": 1 << 3,
    "extract": 1 << 4,
    "modify_annotation": 1 << 5,
    "modify_form": 1 << 8,
    "accessibility": 1 << 9,
    "modify_assembly": 1 << 10,
    "print_highres": 1 << 11,
}
# In XMP, the levels of PDF/A, PDF/UA and PDF/X, as elements or as attributes.
STANDARD = rb"(?:pdfaid|pdfuaid|pdfxid)"
CLAIMS = re.compile(
    rb"<(%b:\w+)[^>]*(?:/>|>.*?</\1>)|\s(?:xmlns:%b|%b:\w+)\s*=\s*([\"']).*?\2" % ((STANDARD,) * 3), re.DOTALL
)


def save(pdf: pikepdf.Pdf, output: Output, mark: bytes = OUTPUT_MARK, permissions: int = ALLOWED) -> None:
    """Write a PDF whole, so that no earlier revision goes along.

    One that was opened from a file keeps its own encryption. A new one gets the documents' password, and those flags
    of permission. By the mark a walk of its folder knows it for an export.
    """
    encryption = pdf.is_encrypted or _encryption(output, permissions)
    _drop_claims(pdf)
    with output.writing() as draft, draft.open("rb+") as stream:
        pdf.save(stream, encryption=encryption, fix_metadata_version=False, object_stream_mode=PACKED)
        if mark:  # a comment at the end moves nothing
            start = stream.seek(-MARK_BYTES, os.SEEK_END)
            before, keyword, after = stream.read().rpartition(b"startxref")
            stream.seek(start)
            stream.write(b"%b%% %b\n%b%b" % (before, mark, keyword, after))


def _encryption(output: Output, flags: int) -> pikepdf.Encryption | None:
    passwords = {origin.source.password or "" for origin in output.origins if origin.locked}
    if len(passwords) > 1:
        raise ExportError(f"{output.path.name} cannot hold documents with different passwords: export them apart")
    allowed = {name: bool(flags & flag) for name, flag in PERMISSIONS.items()}
    if not passwords and all(allowed.values()):
        return None
    password = passwords.pop() if passwords else ""
    owner = password if all(allowed.values()) else secrets.token_urlsafe()  # which would lift the limits
    return pikepdf.Encryption(user=password, owner=owner, allow=pikepdf.Permissions(**allowed))


def _drop_claims(pdf: pikepdf.Pdf) -> None:
    """A signature holds only for the bytes that were signed, and a standard only for what was checked against it."""
    if "/AcroForm" in pdf.Root:
        pdf.acroform.disable_digital_signatures()
    drop(pdf.Root, "/Perms", "/DSS")
    drop(pdf.trailer.get("/Info"), "/GTS_PDFXVersion", "/GTS_PDFXConformance")
    if isinstance(xmp := pdf.Root.get("/Metadata"), pikepdf.Stream):
        try:
            xmp.write(CLAIMS.sub(b"", xmp.read_bytes()))
        except pikepdf.PdfError:
            drop(pdf.Root, "/Metadata")
