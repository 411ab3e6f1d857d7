"""A copy of a scan with unseen text over its words."""

from collections.abc import Sequence

from docsum_gui.core.errors import ExportError
from docsum_gui.core.words import GAP
from docsum_gui.export.copies import copying
from docsum_gui.export.material import Material
from docsum_gui.export.output import Output


def prepare(material: Material) -> copying.Copy:
    transcript = material.extract.transcript
    if transcript and transcript.warnings and not any(text for text in transcript.text if text != GAP):
        raise ExportError(f"It cannot be made searchable. {' '.join(transcript.warnings)}")
    return copying.prepare(material, searchable=True)


def bind(copies: Sequence[copying.Copy], output: Output) -> None:
    copying.bind(copies, output, marked=True)
    for copy in copies:
        if any(page not in copy.hidden or copy.hidden[page].scanned for page in copy.lines):
            output.notices.append(f"The unseen text of {output.path.name} is machine-read, and may hold mistakes.")
        else:
            output.notices.append(f"No text was added to {copy.name}: it has no words that cannot be searched already.")
