from docsum_gui.export.material import Material
from docsum_gui.export.output import Origin, Output
from docsum_gui.pages.source import content_hash


def write(kind, extracts, path, options):
    """Both steps of an export, in this process. Returns its notices."""
    pieces = [kind.prepare(Material(extract, options)) for extract in extracts]
    sources = [extract.source for extract in extracts]
    output = Output(path, [Origin(source, content_hash(source), bool(source.password)) for source in sources])
    kind.bind(pieces, output)
    return output.notices


def everything_in(pdf):
    """All the objects of a PDF, with their streams decoded."""
    xrefs = range(1, pdf.xref_length())
    return b"".join(pdf.xref_object(xref).encode() + (pdf.xref_stream(xref) or b"") for xref in xrefs)
