"""One bilevel page, saved in the many ways that scanners and PDF tools have."""

import io
import struct
import zlib

import numpy as np
import pymupdf
import tifffile
from PIL import Image, ImageOps

DPI = 300
TURN = Image.Transpose


def encoded(image, kind, **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def fax_data(page, compression="group4", options=0):
    """The page's ink as one bare CCITT stream."""
    ink = ImageOps.invert(page.convert("L")).convert("1")
    data = encoded(ink, "TIFF", compression=compression, strip_size=1 << 30, tiffinfo={292: options} if options else {})
    tags = Image.open(io.BytesIO(data)).tag_v2
    return data[tags[273][0] :][: tags[279][0]]


def jbig2_data(page):
    """A page header and one generic region, which may be coded as Group 4."""

    def segment(number, kind, body):
        return struct.pack(">IBBBI", number, kind, 0, 1, len(body)) + body

    region = struct.pack(">IIIIBB", *page.size, 0, 0, 0, 1) + fax_data(page)
    return segment(0, 48, struct.pack(">IIIIBH", *page.size, 0, 0, 0, 0)) + segment(1, 39, region)


class Pdf:
    """Writes images and content exactly as given. Its unit is one pixel of the page, and y runs upward."""

    def __init__(self):
        self.document = pymupdf.open()

    def stream(self, data, **keys):
        xref = self.document.get_new_xref()
        self.document.update_object(xref, "<<>>")
        self.document.update_stream(xref, data, compress=False)
        for key, value in keys.items():
            self.document.xref_set_key(xref, key, str(value))
        return f"{xref} 0 R"

    def image(self, size, data, **keys):
        usual = {"BitsPerComponent": 1} | ({} if "ImageMask" in keys else {"ColorSpace": "/DeviceGray"})
        return self.stream(data, Subtype="/Image", Width=size[0], Height=size[1], **usual | keys)

    def fax(self, page, compression="group4", parameters="", options=0, **keys):
        """The options are a TIFF's for Group 3: 1 for two dimensions, and 4 for lines that start on a byte."""
        parameters = f"<</K {-1 if compression == 'group4' else options & 1}/Columns {page.width}{parameters}>>"
        data = fax_data(page, compression, options)
        return self.image(page.size, data, Filter="/CCITTFaxDecode", DecodeParms=parameters, **keys)

    def flate(self, image, **keys):
        return self.image(image.size, zlib.compress(image.tobytes(), 1), Filter="/FlateDecode", **keys)

    def jpeg(self, image, **keys):
        space = {"L": "/DeviceGray", "RGB": "/DeviceRGB", "CMYK": "/DeviceCMYK"}[image.mode]
        data = encoded(image, "JPEG", quality=90)
        return self.image(image.size, data, Filter="/DCTDecode", BitsPerComponent=8, ColorSpace=space, **keys)

    def jpeg_2000(self, image, **keys):
        space = {"L": "/DeviceGray", "RGB": "/DeviceRGB"}[image.mode]
        data = encoded(image, "JPEG2000")
        return self.image(image.size, data, Filter="/JPXDecode", BitsPerComponent=8, ColorSpace=space, **keys)

    def page(self, size, *images, content=None, dpi=DPI, **keys):
        """The images are named /A, /B and so on. By default the first fills the page."""
        xref = self.document.new_page(width=size[0] * 72 / dpi, height=size[1] * 72 / dpi).xref
        content = f"{72 / dpi} 0 0 {72 / dpi} 0 0 cm {content or fill(size)}"
        names = "".join(f"/{chr(65 + number)} {image}" for number, image in enumerate(images))
        font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/ExtGState<</Faint<</ca .3>>>>"
        keys |= {"Contents": self.stream(content.encode()), "Resources": f"<</XObject<<{names}>>{font}>>"}
        for key, value in keys.items():
            self.document.xref_set_key(xref, key, str(value))
        return self

    def data(self, **options):
        return self.document.tobytes(**options)


def fill(size, name="A", x=0, y=0):
    return f"q {size[0]} 0 0 {size[1]} {x} {y} cm /{name} Do Q "


def negative(page):
    return ImageOps.invert(page.convert("L"))


def tinted(page):
    return ImageOps.colorize(page.convert("L"), "#101020", "#fffff0")


def points(*pixels):
    return "[" + " ".join(str(value * 72 / DPI) for value in pixels) + "]"


def on_a_bed(pdf, page, **boxes):
    bed = Image.new("1", (page.width + 150, page.height + 100))
    bed.paste(page, (100, 25))
    box = points(100, 75, 100 + page.width, 75 + page.height)
    return pdf.page(bed.size, pdf.fax(bed), **dict.fromkeys(boxes, box))


def in_strips(pdf, page, turn=0, **keys):
    height = page.height // 4
    strips = [page.crop((0, top, page.width, top + height)) for top in range(0, page.height, height)][::-1]
    content = "".join(fill(strip.size, chr(65 + n), y=n * height) for n, strip in enumerate(strips))
    return pdf.page(page.size, *(pdf.fax(strip, **keys) for strip in strips), content=content, Rotate=turn)


def in_tiles(pdf, page):
    """Each a little out of place, so that rounding alone would leave seams."""
    size = width, height = page.width // 2, page.height // 2
    corners = [(x, y) for y in (0, height) for x in (0, width)]
    tiles = [pdf.fax(page.crop((x, y, x + width, y + height))) for x, y in corners]
    places = [(x and x + 0.6, height - (y and y + 0.6)) for x, y in corners]
    return pdf.page(page.size, *tiles, content="".join(fill(size, chr(65 + n), *at) for n, at in enumerate(places)))


def layered(pdf, page, key):
    """Paper and ink colour at a low resolution, and the letters as a mask at the full one."""
    paper, ink = (Image.new("RGB", (page.width // 5, page.height // 5), shade) for shade in ("#fffff0", "#101020"))
    mask = pdf.fax(page, ImageMask="true") if key == "Mask" else pdf.fax(page, Decode="[1 0]")
    content = fill(page.size) + fill(page.size, "B")
    return pdf.page(page.size, pdf.jpeg(paper), pdf.jpeg(ink, **{key: mask}), content=content)


def in_a_form(pdf, page):
    resources, box = f"<</XObject<</A {pdf.fax(page)}>>>>", f"[0 0 {page.width} {page.height}]"
    form = pdf.stream(fill(page.size).encode(), Subtype="/Form", BBox=box, Resources=resources)
    return pdf.page(page.size, form, content="/A Do")


def with_text(pdf, page, before="", after=""):
    return pdf.page(page.size, pdf.fax(page), content=f"q {before} Q {fill(page.size)} {after}")


def placed(pdf, page, turn, matrix):
    matrix = matrix.format(w=page.width, h=page.height)
    return pdf.page(page.size, pdf.fax(page.transpose(turn)), content=f"{matrix} cm /A Do")


def rotated(pdf, page, degrees):
    stored = page.rotate(degrees, expand=True)
    return pdf.page(stored.size, pdf.fax(stored), Rotate=degrees)


def whole(make):
    return lambda pdf, page: pdf.page(page.size, make(pdf, page))


# These must give the very pixels that were scanned.
EXACT_PDFS = {
    "group 4": whole(Pdf.fax),
    "group 3": whole(lambda pdf, page: pdf.fax(page, "group3")),
    **{
        f"group 3, options {options}, {flags}": whole(
            lambda pdf, page, o=options, f=flags: pdf.fax(page, "group3", f, o)
        )
        for options in (4, 5)
        for flags in ("/EndOfLine true/EncodedByteAlign true", "/EndOfLine true", "/EncodedByteAlign true")
    },
    "black is 1": whole(lambda pdf, page: pdf.fax(page, parameters="/BlackIs1 true", Decode="[1 0]")),
    "JBIG2": whole(lambda pdf, page: pdf.image(page.size, jbig2_data(page), Filter="/JBIG2Decode")),
    "flate bits": whole(Pdf.flate),
    "Decode array": whole(lambda pdf, page: pdf.fax(negative(page), Decode="[1 0]")),
    "stencil": whole(lambda pdf, page: pdf.fax(page, ImageMask="true")),
    "stencil with Decode": whole(lambda pdf, page: pdf.fax(negative(page), ImageMask="true", Decode="[1 0]")),
    "flipped": lambda pdf, page: placed(pdf, page, TURN.FLIP_TOP_BOTTOM, "{w} 0 0 -{h} 0 {h}"),
    "mirrored": lambda pdf, page: placed(pdf, page, TURN.FLIP_LEFT_RIGHT, "-{w} 0 0 {h} {w} 0"),
    "placed sideways": lambda pdf, page: placed(pdf, page, TURN.ROTATE_90, "0 -{h} {w} 0 0 {h}"),
    "placed transposed": lambda pdf, page: placed(pdf, page, TURN.TRANSPOSE, "0 -{h} -{w} 0 {w} {h}"),
    **{f"Rotate {turn}": lambda pdf, page, turn=turn: rotated(pdf, page, turn) for turn in (90, 180, 270, -90, 450)},
    "crop box": lambda pdf, page: on_a_bed(pdf, page, CropBox=True),
    "media box off the origin": lambda pdf, page: on_a_bed(pdf, page, MediaBox=True),
    "UserUnit": lambda pdf, page: pdf.page(page.size, pdf.fax(page), dpi=2 * DPI, UserUnit=2),
    "strips": in_strips,
    "tiles placed with rounded numbers": in_tiles,
    "stencils in strips, sideways": lambda pdf, page: in_strips(
        pdf, page.rotate(90, expand=True), 90, ImageMask="true"
    ),
    "inside a form": in_a_form,
    "hidden text": lambda pdf, page: with_text(pdf, page, after="BT 3 Tr /F 90 Tf 99 500 Td (rnc;tl) Tj ET"),
    "text under the image": lambda pdf, page: with_text(pdf, page, before="BT /F 90 Tf 99 500 Td (rnc;tl) Tj ET"),
    "stamp": lambda pdf, page: with_text(pdf, page, after="BT /F 30 Tf 60 860 Td (Downloaded in May) Tj ET"),
    "watermark": lambda pdf, page: with_text(
        pdf, page, after="/Faint gs BT /F 90 Tf .7 .7 -.7 .7 300 300 Tm (COPY) Tj ET"
    ),
}

PDFS = EXACT_PDFS | {
    "grey JPEG": whole(lambda pdf, page: pdf.jpeg(page.convert("L"))),
    "colour JPEG": whole(lambda pdf, page: pdf.jpeg(tinted(page))),
    "CMYK JPEG": whole(lambda pdf, page: pdf.jpeg(page.convert("L").convert("CMYK"), Decode="[1 0 1 0 1 0 1 0]")),
    "JPEG with Decode": whole(lambda pdf, page: pdf.jpeg(negative(page), Decode="[1 0]")),
    "JPEG 2000": whole(lambda pdf, page: pdf.jpeg_2000(page.convert("L"))),
    "16 bits": whole(lambda pdf, page: pdf.flate(deep(page, 0xFFFF, ">u2"), BitsPerComponent=16)),
    "palette": whole(lambda pdf, page: pdf.fax(negative(page), ColorSpace="[/Indexed/DeviceRGB 1<ffffff000000>]")),
    "black as a separation": whole(
        lambda pdf, page: pdf.fax(
            negative(page), ColorSpace="[/Separation/Black/DeviceGray<</FunctionType 2/Domain[0 1]/N 1/C0[1]/C1[0]>>]"
        )
    ),
    "white stencil on black": lambda pdf, page: pdf.page(
        page.size, pdf.fax(negative(page), ImageMask="true"), content=f"0 0 9999 9999 re f 1 g {fill(page.size)}"
    ),
    "layers with a mask": lambda pdf, page: layered(pdf, page, "Mask"),
    "layers with alpha": lambda pdf, page: layered(pdf, page, "SMask"),
    "alpha": whole(lambda pdf, page: pdf.fax(Image.new("1", page.size), SMask=pdf.fax(page, Decode="[1 0]"))),
    "a tiny dense image": lambda pdf, page: pdf.page(
        page.size, pdf.fax(page), pdf.fax(page), content=fill(page.size) + fill((6, 8), "B")
    ),
}


def deep(page, white, dtype="<u2"):
    return Image.fromarray((np.asarray(page) * white).astype(dtype))


def see_through(page, mode):
    """Black all over, and transparent where the paper is."""
    image = Image.new(mode, page.size)
    image.putalpha(negative(page))
    return image


def paletted(page, colours, **options):
    image = Image.fromarray((~np.asarray(page)).astype(np.uint8))
    image.putpalette(colours)
    return lambda kind: encoded(image, kind, dpi=(DPI, DPI), **options)


def picture(kind, change=lambda page: page, **options):
    return lambda page: encoded(change(page), kind, **{"dpi": (DPI, DPI)} | options)


def tagged(kind, tag, mode=None, **options):
    """Stored so that the orientation tag turns it upright."""
    undo = [None, None, TURN.FLIP_LEFT_RIGHT, TURN.ROTATE_180, TURN.FLIP_TOP_BOTTOM, TURN.TRANSPOSE, TURN.ROTATE_90]
    turn = [*undo, TURN.TRANSVERSE, TURN.ROTATE_270, None][tag]

    def save(page):
        exif = Image.Exif()
        exif[274] = tag if 1 <= tag <= 8 or kind != "TIFF" else 1  # libtiff writes no other
        stored = (page if turn is None else page.transpose(turn)).convert(mode or ("L" if kind == "JPEG" else "1"))
        data = encoded(stored, kind, dpi=(DPI, DPI), exif=exif, **options)
        return data.replace(struct.pack("<HHIH", 274, 3, 1, exif[274]), struct.pack("<HHIH", 274, 3, 1, tag))

    return save


def written(change, **options):
    """By tifffile, which writes what Pillow cannot."""

    def save(page):
        tifffile.imwrite(data := io.BytesIO(), change(np.asarray(page)), resolution=(DPI, DPI), **options)
        return data.getvalue()

    return save


def colour_map(white):
    return np.tile(np.linspace(white, 0, 256).astype(np.uint16), (3, 1))


def planes(paper):
    return np.stack([paper * np.uint16(level) + 255 for level in (65000, 64000, 63000)])


PICTURES = {
    **{
        f"colour map to {white}": written(lambda paper: ~paper * np.uint8(255), colormap=colour_map(white))
        for white in (255, 65535)
    },
    "planar 16-bit TIFF": written(planes, photometric="rgb", planarconfig="separate"),
    "planar 16-bit TIFF in tiles, big-endian": written(
        planes, photometric="rgb", planarconfig="separate", tile=(256, 256), compression="lzw", byteorder=">"
    ),
    "big-endian BigTIFF": written(lambda paper: paper * np.uint8(255), bigtiff=True, byteorder=">"),
    "big-endian bilevel BigTIFF": written(lambda paper: ~paper, bigtiff=True, byteorder=">", photometric="miniswhite"),
    "4-bit TIFF": written(lambda paper: paper * np.uint8(15), bitspersample=4),
    **{f"colour TIFF orientation {tag}": tagged("TIFF", tag, "RGB") for tag in range(1, 9)},
    **{name: picture("TIFF", compression=name) for name in ("raw", "group3", "group4", "packbits", "tiff_lzw")},
    "white is zero": picture("TIFF", compression="group4", tiffinfo={262: 0}),
    "BigTIFF": picture("TIFF", big_tiff=True),
    "dots a centimetre": picture("TIFF", dpi=None, resolution_unit=3, resolution=DPI / 2.54),
    "JPEG in a TIFF": picture("TIFF", tinted, compression="jpeg"),
    "CMYK TIFF": picture("TIFF", lambda page: page.convert("L").convert("CMYK")),
    "Lab TIFF": picture("TIFF", lambda page: page.convert("RGB").convert("LAB")),
    "16-bit TIFF": picture("TIFF", lambda page: deep(page, 64000)),
    "big-endian 16-bit TIFF": picture("TIFF", lambda page: deep(page, 64000, ">u2")),
    "16-bit TIFF, white is zero": picture(
        "TIFF", lambda page: deep(negative(page).convert("1"), 64000), tiffinfo={262: 0}
    ),
    "12 bits in 16": picture("PNG", lambda page: deep(page, 4095)),
    "float TIFF": picture("TIFF", lambda page: deep(page, 1, "<f4")),
    "palette TIFF": lambda page: paletted(page, [255, 255, 255, 0, 0, 0])("TIFF"),
    "transparent palette": lambda page: paletted(page, [0, 0, 0, 0, 0, 0], transparency=0)("PNG"),
    "bilevel PNG": picture("PNG"),
    "grey and alpha": picture("PNG", lambda page: see_through(page, "LA")),
    "colour and alpha": picture("TIFF", lambda page: see_through(page, "RGBA")),
    "progressive JPEG": picture("JPEG", tinted, progressive=True),
    "CMYK JPEG": picture("JPEG", lambda page: page.convert("L").convert("CMYK")),
    "JPEG with a preview": lambda page: encoded(
        tinted(page), "MPO", dpi=(DPI, DPI), save_all=True, append_images=[tinted(page).reduce(8)]
    ),
    "BMP": picture("BMP"),
    **{f"TIFF orientation {tag}": tagged("TIFF", tag, compression="group4") for tag in range(10)},
    "raw TIFF orientation 6": tagged("TIFF", 6),
    **{f"JPEG orientation {tag}": tagged("JPEG", tag) for tag in range(10)},
    "PNG orientation 6": tagged("PNG", 6),
}
