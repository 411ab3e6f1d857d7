"""Ways to hide a name on a PDF page, and ways to mark it that leave it legible."""
# ruff: noqa: RUF005, since adding a tuple to a Rect moves its sides

from functools import cache

import numpy as np
import pymupdf

SECRET = "Quillon Varnaby"
LINES = (
    "The committee reviewed the budget of the harbour project and found that",
    f"the costs had risen. The informant {SECRET} gave the budget to",
    "the committee in March, and the audit will examine every invoice that the",
    "contractors sent for the canal during the last three years of the work.",
)
BLACK, WHITE, RED, YELLOW = (0, 0, 0), (1, 1, 1), (1, 0, 0), (1, 1, 0)


def printed(lines=LINES, **options):
    page = pymupdf.open().new_page(width=480, height=200)
    page.insert_text((50, 70), "\n".join(lines), fontname="tiro", fontsize=12, lineheight=1.25, **options)
    return page


def scanned(page, text="over", lines=LINES):
    """A scan of the page with OCR's text over it, under it, or with none."""
    pixmap = page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY)
    scan = printed(lines if text else (), render_mode=3 * (text == "over"))
    scan.insert_image(scan.rect, stream=pixmap.tobytes("jpeg"), keep_proportion=False, overlay=text != "over")
    return scan


@cache
def place(text=SECRET):
    return printed().search_for(text)[0] + (-1, 1, 1, -1)


def add_content(page, content, resources=()):
    """Append to the page's content. Its y runs upward."""
    document = page.parent
    page.draw_line((0, 0), (0, 0.1), color=WHITE)
    document.update_stream(page.get_contents()[-1], f"q {content} Q".encode())
    xref = int(document.xref_get_key(page.xref, "Resources")[1].split()[0])
    for key, value in dict(resources).items():
        document.xref_set_key(xref, key, value)


def upward(page, box):
    return f"{box.x0} {page.rect.height - box.y1} {box.width} {box.height} re"


def box_of(colour, **options):
    return lambda page, box: page.draw_rect(box, color=None, fill=colour, **options)


def annotated(add, **settings):
    def cover(page, box):
        annotation = add(page, box)
        if "width" in settings:
            annotation.set_border(width=settings["width"])
        annotation.set_colors(stroke=settings.get("stroke"), fill=settings.get("fill"))
        annotation.update(opacity=settings.get("opacity", 1))

    return cover


def picture(grey):
    return pymupdf.Pixmap(pymupdf.csGRAY, grey.shape[1], grey.shape[0], grey.astype(np.uint8).tobytes(), False)


def middle(box):
    return (box.tl + box.bl) / 2, (box.tr + box.br) / 2


def labelled(page, box):
    page.draw_rect(box, color=BLACK, fill=WHITE, width=0.5)
    page.insert_text(box.bl + (3, -3), "Witness A", fontname="tiro", fontsize=12)


def shading(page, box):
    function = "<</FunctionType 2/Domain[0 1]/N 1/C0[1 0 0]/C1[0 1 1]>>"
    shade = f"<</S<</ShadingType 2/ColorSpace/DeviceRGB/Coords[0 0 480 0]/Function {function}>>>>"
    add_content(page, f"{upward(page, box)} W n /S sh", {"Shading": shade})


def form(page, box):
    other = pymupdf.open().new_page(width=box.width, height=box.height)
    other.draw_rect(other.rect, color=None, fill=(0.2, 0.2, 0.6))
    page.show_pdf_page(box, other.parent)


def field(page, box):
    widget = pymupdf.Widget()
    widget.field_type, widget.field_name, widget.rect, widget.fill_color = pymupdf.PDF_WIDGET_TYPE_TEXT, "a", box, WHITE
    page.add_widget(widget)


def scribble(page, box):
    xs = np.arange(box.x0, box.x1, 1.2)
    return page.add_ink_annot([[(float(x), (box.y0, box.y1)[n % 2]) for n, x in enumerate(xs)]])


NOISE = np.random.default_rng(0).integers(0, 256, (20, 120))
COVERS = {
    "black box": box_of(BLACK),
    "white box": box_of(WHITE),
    "yellow box": box_of(YELLOW),
    "nearly opaque box": box_of(BLACK, fill_opacity=0.93),
    "white box with a label": labelled,
    "rounded box": box_of(RED, radius=0.2),
    "thick stroke": lambda page, box: page.draw_line(*middle(box), width=11),
    "black image": lambda page, box: page.insert_image(box, pixmap=picture(np.zeros((2, 2))), keep_proportion=False),
    "noisy image": lambda page, box: page.insert_image(box, pixmap=picture(NOISE), keep_proportion=False),
    "shading": shading,
    "form": form,
    "typed squares": lambda page, box: page.insert_text(box.bl + (0, -2), "n" * 8, fontname="zadb", fontsize=13.5),
    "black square annotation": annotated(pymupdf.Page.add_rect_annot, stroke=BLACK, fill=BLACK),
    "white square annotation": annotated(pymupdf.Page.add_rect_annot, stroke=WHITE, fill=WHITE),
    "black highlight": annotated(pymupdf.Page.add_highlight_annot, stroke=BLACK),
    "ink": annotated(lambda page, box: page.add_ink_annot([list(map(tuple, middle(box + (4, 0, -4, 0))))]), width=11),
    "scribble": annotated(scribble, width=1.5, stroke=BLACK),
    "stamp": lambda page, box: page.add_stamp_annot(box, stamp=picture(NOISE)),
    "free text": lambda page, box: page.add_freetext_annot(box, "see note", fill_color=WHITE),
    "form field": field,
    "redaction mark": lambda page, box: page.add_redact_annot(box),
}
MARKINGS = {
    "nothing": lambda page, box: None,
    "highlight": annotated(pymupdf.Page.add_highlight_annot, stroke=YELLOW),
    "red highlight": annotated(pymupdf.Page.add_highlight_annot, stroke=RED),
    "underline": annotated(pymupdf.Page.add_underline_annot),
    "frame": lambda page, box: page.draw_rect(box, color=RED),
    "translucent box": box_of(BLACK, fill_opacity=0.3),
    "translucent annotation": annotated(pymupdf.Page.add_rect_annot, fill=(0, 0, 1), opacity=0.4),
    "tint": box_of((0.6, 0.8, 0.6), overlay=False),
    "box on a layer that is off": lambda page, box: box_of(BLACK, oc=page.parent.add_ocg("a", on=False))(page, box),
}
