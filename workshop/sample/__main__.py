"""Typeset article.md, with a figure and a table computed here, and scan it."""

import calendar
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from workshop.typeset import (
    A4,
    HELVETICA,
    Article,
    Design,
    Figure,
    Heading,
    Margins,
    Paragraph,
    Role,
    Scanned,
    Scanner,
    Style,
    Table,
    read_article,
    scan,
    typeset,
)
from workshop.typeset.pictures import lettering
from workshop.typeset.strips import Strip

TROPICAL_YEAR = 365.24219  # days
RULES = {  # leap days, years
    "Egyptian": (0, 1),
    "Julian": (1, 4),
    "Gregorian": (97, 400),
    "33 years": (8, 33),
    "Revised Julian": (218, 900),
    "128 years": (31, 128),
}
YEARS = range(1800, 2201)
NOTE = (
    "This article was written as the sample for docsum, and was then typeset and scanned in simulation. "
    "The file holds page images only. The table and the figure are computed from the rules given in the text."
)


def error_table() -> Table:
    rows = []
    for name, (leap_days, years) in RULES.items():
        error = 365 + leap_days / years - TROPICAL_YEAR
        seconds = f"{error * 86_400:+,.1f}".replace("-", "−")
        rows.append((name, f"{leap_days}/{years}", seconds, f"{float(f'{1 / abs(error):.3g}'):,.0f}"))
    header = ("Rule", "Leap days", "Error (s)", "Span (years)")
    caption = "The average error of six leap rules in one year, and the span in which it adds up to a day."
    return Table("Table 1", caption, (header, *rows))


def draw_swing(width: float, style: Style) -> Strip:
    """Days by which the equinox is later in the calendar than in the first of YEARS."""
    delays = list(accumulate((TROPICAL_YEAR - 365 - calendar.isleap(year) for year in YEARS[1:]), initial=0.0))
    left, right, floor = 24, width - 12, 130

    def x(year: int) -> float:
        return left + (right - left) * (year - YEARS[0]) / (len(YEARS) - 1)

    def y(delay: float) -> float:
        return floor * (1.1 - delay) / 2.8

    curve = " ".join(f"{x(year):.1f} {y(delay):.1f} l" for year, delay in zip(YEARS, delays, strict=True))
    strip = Strip().draw(f"0.45 w 1 j {left} {y(0):.1f} m {curve} S 0.7 w {left} 0 {right - left:.1f} {floor} re S")
    for year in YEARS[::100]:
        strip.draw(f"{x(year):.1f} {floor} 0.6 3 re f").put(lettering(str(year), style, 24), x(year) - 12, floor + 5)
    for delay, label in ((1, "+1"), (0, "0"), (-1, "−1")):
        strip.draw(f"{left - 3} {y(delay):.1f} 3 0.6 re f")
        strip.put(lettering(label, style, left - 6, "right"), 0, y(delay) - style.pitch / 2)
    return strip


def sample_article() -> Article:
    article = read_article(Path(__file__).with_name("article.md"))
    caption = "Days by which the spring equinox falls later in the Gregorian calendar than it did in 1800."
    body = list(article.body)
    body.insert(body.index(Heading("2.3 The Gregorian calendar", 2)) + 3, Figure("Figure 1", caption, draw_swing))
    body.insert(body.index(Heading("3.2 Average error", 2)), error_table())
    back = (Heading("Acknowledgements", role=Role.BACK_HEADING), Paragraph((NOTE,), Role.ACKNOWLEDGEMENT))
    return replace(article, body=tuple(body), back=back, journal="The docsum sample article")


def sample_scan() -> Scanned:
    plain = Design()
    design = replace(
        plain,
        paper=A4,
        margins=Margins(56, 76, 56, 70),
        body=plain.body.but(size=11, leading=1.27),
        title=plain.title.but(size=21, after=1),
        abstract=plain.abstract.but(size=9.5),
        table=Style(size=8.5, leading=1.5),
        back=plain.back.but(size=9),
        running=Style(HELVETICA, 8),
        head=("", "", "Leap days"),
        foot=("{journal}", "", "{page}"),
    )
    return scan(
        typeset(sample_article(), design), Scanner(skew=0.7, blur=0.7, noise=8, threshold=148, drift=5, dust=30), 3
    )


if __name__ == "__main__":
    print(sample_scan().save(Path(__file__).parents[2] / "resources" / "sample.pdf"))
