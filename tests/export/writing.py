from docsum_gui.export.material import Material


def write(kind, extracts, path, options):
    """Both steps of an export, in this process. Returns its notices."""
    pieces = [kind.prepare(Material(extract, options)) for extract in extracts]
    return kind.bind(pieces, path, [file for extract in extracts for file in extract.source.paths])
