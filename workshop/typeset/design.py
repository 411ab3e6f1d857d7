"""How an article looks. The defaults make a plain two-column journal."""

# ruff: noqa: RUF009  (the defaults are frozen, so they can be shared)

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self

from docsum_gui.core.layout import PageSize
from workshop.typeset.faces import TIMES, Family

A4 = PageSize(595, 842)
LETTER = PageSize(612, 792)

Align = Literal["justify", "left", "centre", "right"]
Frame = Literal["none", "box", "shade", "rules"]


@dataclass(frozen=True)
class Style:
    """Lengths are in ems, but for the size."""

    family: Family = TIMES
    size: float = 10  # points
    bold: bool = False
    italic: bool = False
    case: Literal["", "capitals", "small capitals"] = ""
    underlined: bool = False
    tracking: float = 0
    refined: bool = True  # with ligatures and kerning
    grey: float = 0  # 0 is black
    leading: float = 1.2
    align: Align = "left"
    hyphenated: bool = False
    indent: float = 0  # of the first line; negative for a hanging one
    before: float = 0
    after: float = 0
    sentence_space: float = 1  # in word spaces
    run_in: str | None = None  # a heading or label that opens its paragraph, followed by this mark

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def pitch(self) -> float:
        """Points from one baseline to the next."""
        return self.size * self.leading


class Margins(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


_TEXT = Style(align="justify", hyphenated=True)
_HEADING = Style(size=12, bold=True, before=1.1, after=0.5)


@dataclass(frozen=True)
class Design:
    """Lengths are in points."""

    paper: PageSize = LETTER
    margins: Margins = Margins(54, 66, 54, 60)
    columns: int = 2
    gutter: float = 18
    column_rule: bool = False
    line_numbers: int = 0  # beside every so many lines

    body: Style = _TEXT.but(indent=1.2)
    indent_after_heading: bool = False
    drop_cap: int = 0  # lines deep
    headings: tuple[Style, Style, Style] = (
        _HEADING,
        _HEADING.but(size=10, after=0.3),
        _HEADING.but(size=10, bold=False, italic=True, after=0.2),
    )
    heading_mark: Literal["none", "rule", "shade"] = "none"  # under those of the first level
    chapters: bool = False  # headings of the first level open a page
    headings_beside: bool = False  # in the left margin, level with their text
    heading_tab: float = 0  # ems after a heading's number, which is then set as plainly as the text
    hang: float = 1.8  # ems: the room for a bullet or a clause's number
    quotation: Style = _TEXT.but(size=9, before=0.6, after=0.6)

    cover: bool = False  # a library's page before the article
    banner: Style | None = None  # the journal's name above the title
    dark_banner: bool = False  # white on black
    title_page: bool = False  # the abstract or the text starts on the next
    title: Style = Style(size=18, bold=True, align="centre", after=0.6)
    authors: Style = Style(size=11, align="centre", after=0.6)
    author_grid: bool = False  # side by side, each over an address
    addresses: Style = Style(size=8, italic=True, align="centre")
    addresses_at: Literal["head", "foot", "side"] = "head"
    imprint: Style = Style(size=8)
    imprint_at: Literal["head", "after abstract", "foot", "side", "end"] = "foot"
    side: Literal["abstract", "first page", "every page"] = "abstract"  # what the side column, if any, stands beside
    wide_foot: bool = False  # what is at the first page's foot runs under all columns
    abstract: Style = _TEXT.but(size=9)
    abstract_label: Style | None = _HEADING.but(size=10, align="centre")
    abstract_word: str = "Abstract"
    abstract_in_column: bool = False
    abstract_inset: float = 36
    abstract_frame: Frame = "none"
    keywords_beside: bool = False  # in the side column, if there is one
    blank_abstract: bool = False  # its place is left empty, so that it cannot leak into a summary

    caption: Style = _TEXT.but(size=8.5)
    caption_label: Style = Style(size=8.5, bold=True, run_in=".")
    caption_beside: bool = False  # at the left of a wide figure
    table: Style = Style(size=8, leading=1.35)
    table_rules: Literal["three", "rows", "grid", "stripes", "none"] = "three"
    dark_table_head: bool = False  # white on grey
    floats_at: Literal["top", "bottom", "here"] = "top"
    figure_frame: Frame = "none"
    side_box: Style = _TEXT.but(size=9, before=0.4)
    side_box_frame: Frame = "box"
    pull_quote: Style = Style(size=15, italic=True, align="centre")
    footnote: Style = _TEXT.but(size=8)
    footnote_rule: bool = True

    back_heading: Style = _HEADING
    back: Style = _TEXT
    reference: Style = _TEXT.but(size=8, indent=-1.5)

    running: Style = Style(size=8, italic=True)
    # Left, middle and right, mirrored on even pages. They may hold {page}, {journal}, {title} and {authors}.
    head: tuple[str, str, str] = ("{title}", "", "")
    foot: tuple[str, str, str] = ("", "{page}", "")
    running_rule: bool = False
    running_gap: float = 20  # between the text and its running head or foot
    marking: str = ""  # at the very head and foot of every page, as "CONFIDENTIAL" is
    first_page_number: int = 1
    stamp: bool = False  # a library's, up the margin of every page

    def set_in(self, family: Family) -> Self:
        """The same design, all in one family."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        changes: dict[str, Any] = {name: v.but(family=family) for name, v in values.items() if isinstance(v, Style)}
        changes["headings"] = tuple(style.but(family=family) for style in self.headings)
        return replace(self, **changes)

    @property
    def width(self) -> float:
        """Between the margins."""
        return self.paper.width - self.margins.left - self.margins.right

    @property
    def height(self) -> float:
        return self.paper.height - self.margins.top - self.margins.bottom

    @property
    def side_width(self) -> float:
        """The side column's, with its gutter."""
        return 0.29 * self.width if "side" in (self.addresses_at, self.imprint_at) else 0

    @property
    def text_width(self) -> float:
        return self.width - (self.side_width if self.side == "every page" else 0)

    @property
    def column_width(self) -> float:
        return (self.text_width - self.gutter * (self.columns - 1)) / self.columns
