import pymupdf


def save_numbered(pdf, number, folder):
    """A copy that is another document, by a stroke in its margin. Those that look the same share their marks."""
    with pymupdf.open("pdf", pdf) as copy:
        copy[0].draw_line((8, 8), (8 + 4 * number, 8))
        copy.save(folder / f"{number}.pdf")
