"""Made-up matter in an article's own vocabulary: captions, tables, formulas, addresses and declarations."""

import re
from functools import partial

from workshop.typeset.article import Article, Figure, Formula, SideBox, Table
from workshop.typeset.dice import Dice
from workshop.typeset.pictures import PICTURES, draw_picture

SYLLABLES = "al ber chen dor en fel gar han is jo ka lin mar nov os per qui ros son ta ul ver wang ya zel"
MONTHS = "January February March April May June July August September October November December"
ADDRESSES = (
    "Department of {Term}, University of {Name}, {Name} {year}, {Name}",
    "Institute for {Term} and {Term}, {Name} University, {n} {Name} Road, {Name}",
    "{Term} Research Centre, {Name}, {Name}",
    "School of {Term} Sciences, Faculty of {Term}, {Name} College, P.O. Box {year}, {Name}",
)
IMPRINTS = (
    "**Received:** {date}; **Accepted:** {date}; **Published:** {date}",
    "Manuscript received {date}; revised {date}.",
    "**Correspondence:** {Name} {Name}, {term}@{term}.example",
    "Corresponding author. Tel.: +{n} {year} {year}. E-mail address: {term}@{term}.example",
    "**Citation:** {person}, {person} ({year}) {title}. {Term} {n}: e{year}. doi:10.{year}/{term}.{year}",
    "**Copyright:** © {year} {Name} et al. This article is open to all readers under a license that permits use, "
    "sharing and reproduction in any medium, provided that the original author and source are credited.",
    "© {year} The Authors. Published by {Name} Press. All rights reserved.",
    "**Editor:** {Name} {Name}, University of {Name}",
    "Permission to copy all or part of this material is granted without fee, provided that the copies are not made "
    "for commercial advantage. To copy otherwise, or to republish, requires specific permission.",
    "**Funding:** This work was supported by the {Name} Foundation (grant {year}-{n}). The funders had no role in the "
    "design of the study or in the decision to publish.",
    "These authors contributed equally to this work.",
)
THANKS = (
    "We thank {Name} {Name} and {Name} {Name} for their help with the {term} and for comments on the manuscript.",
    "This work was supported by the {Name} Foundation under grant {year}-{n}.",
    "The authors are grateful to the staff of the {Term} Laboratory for technical assistance.",
    "We would also like to thank two anonymous reviewers, whose suggestions improved this paper.",
    "Element of this research was carried out while the first author was visiting the University of {Name}.",
)
DECLARATIONS = {
    "Funding": "This research was funded by the National {Term} Council, grant number {year}{n}.",
    "Competing interests": "The authors declare that they have no competing interests.",
    "Conflict of Interest": "The authors report no commercial or financial relationship that bears on this research.",
    "Author Contributions": "{AB} and {AB} designed the study. {AB} collected the data and performed the analysis. "
    "{AB} wrote the first draft. All authors read and approved the final manuscript.",
    "Data availability": "The data that support the findings of this study are available from the authors on request.",
    "Ethics statement": "The study was approved by the ethics committee of {Name} University. All participants gave "
    "their written consent.",
    "Abbreviations": "{AB}: {Phrase}; {AB}: {Phrase}; {AB}: {Phrase}.",
    "Supplementary Material": "Additional information may be found in the online version of this article.",
    "Disclosure": "The views expressed here are those of the authors, and not those of their institutions.",
    "Open Access": "This article may be used, shared and adapted in any medium, as long as credit is given to "
    "the authors and the source. The pictures in it come under the same terms, unless their captions say otherwise. "
    "For any other use, permission must be obtained from the holder of the copyright.",
    "Consent for publication": "Not applicable.",
    "Author details": "{Name} {Name} teaches {term} at the University of {Name}. Her research is on {phrase}.",
    "Publisher's note": "The publisher takes no position on the claims that are made in this article.",
}
REFERENCES = (
    "{person}, {person}, {person} ({year}) {Phrase} {phrase}. *{Term} {Term}* {n}: {n}–{year}.",
    "{Name}, A. B., & {Name}, C. ({year}). {Phrase} {phrase}. *Journal of {Term}*, *{n}*, {n}–{n}.",
    "J. {Name} and M. K. {Name}, “{Phrase} {phrase},” in *Proc. {Term} Conf.*, vol. {n}, pp. {n}–{n}, {year}.",
    "{person}, {person}, et al. {Phrase} {phrase}. {Term} Res. {year};**{n}**({n}):{n}–{n}.",
    "P. {Name}, R. {Name}, and T. {Name}, {Term} Rev. **{n}**, {year} ({year}).",
)
CAPTION_ENDS = (
    "Error bars show the standard deviation.",
    "Values are means of {n} samples.",
    "(A) {Phrase}. (B) {Phrase}.",
)
CELLS = ("{n}", "{n}.{n}", "0.{n}", "{n}.{n} ± 0.{n}", "{n} ({n}%)", "{Term}", "<0.0{n}", "{Phrase}")
TERMS_OF_FORMULAS = (
    "*x*_{i}",
    "*y*^{2}",
    "α*t*",
    "*f*(*x*)",
    "log *p*",
    "∑ *w*_{j}",
    "2π*r*",
    "(1 − β)",
    "*K*_{m}",
    "σ^{2}",
)


class Filler:
    def __init__(self, article: Article, rng: Dice) -> None:
        self.rng, self.title = rng, article.title
        self.sentences = [text for text in article.sentences if 30 < len(text) < 260] or [article.title + "."]
        self.terms = re.findall(r"\b[a-z]{5,11}\b", " ".join(self.sentences)) or ["matter"]

    def fill(self, template: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: self._slot(slot[1]), template)

    def one_of(self, *templates: str) -> str:
        return self.fill(self.rng.choice(templates))

    def some_of(self, templates: tuple[str, ...], least: int, most: int) -> tuple[str, ...]:
        return tuple(map(self.fill, self.rng.sample(templates, self.rng.randint(least, most))))

    def prose(self, least: int, most: int) -> str:
        return " ".join(self.rng.choices(self.sentences, k=self.rng.randint(least, most)))

    def figure(self, label: str, wide: bool, kind: str = "") -> Figure:
        rng = self.rng
        draw = partial(draw_picture, rng.getrandbits(32), kind or rng.choice(list(PICTURES)), self.terms)
        extra = [self.prose(1, 3 + 4 * wide), *self.some_of(CAPTION_ENDS, 0, 2)] if rng.chance(0.45) else []
        return Figure(label, " ".join([self.one_of("{Phrase} {phrase}.", "{Phrase}", "{Phrase}."), *extra]), draw, wide)

    def table(self, label: str, wide: bool) -> Table:
        rng = self.rng
        columns = [rng.choice(("{Term}", "{Phrase}", "{Term} {term}")), *rng.choices(CELLS, k=rng.randint(2, 7))]
        if wide and rng.chance(0.25):
            columns = [columns[0], "{Phrase} {phrase} {phrase}.", "{Phrase} {phrase}"]
        header = tuple(self.one_of("{Term}", "{Term} (%)", "{AB}", "*p*", "Mean") for _ in columns)
        rows = [tuple(map(self.fill, columns)) for _ in range(rng.randint(3, rng.pick(10, 14, 36)))]
        note = self.one_of("", "", "^{a}" + "{Phrase}; {AB}, {phrase}.", "*Note:* {Phrase} {phrase} {phrase}.")
        return Table(
            label,
            self.one_of("{Phrase} {phrase}.", "{Phrase}"),
            (header, *rows),
            wide,
            note,
            sideways=wide and rng.chance(0.12),
        )

    def side_box(self, wide: bool) -> SideBox:
        title = self.one_of("Box 1. {Phrase}", "Key points", "What this study adds", "{Phrase}", "Highlights")
        bullet = self.rng.choice(["", "• "])
        return SideBox(title, tuple(bullet + self.prose(1, 2) for _ in range(self.rng.randint(2, 4))), wide)

    def formula(self, number: str) -> Formula:
        rng = self.rng
        left, *terms = rng.choices(TERMS_OF_FORMULAS, k=rng.randint(3, 6))
        if rng.chance(0.2):
            left, terms = self.fill("{Term} (%)"), [*rng.choices(self.terms, k=2), "100"]
        text = f"{left} = " + "".join(f"{term} {rng.choice('+−×/')} " for term in terms)[:-3]
        return Formula(text, number, rng.choice(["", "", f"1 + {terms[0]}"]))

    def _slot(self, name: str) -> str:
        rng = self.rng
        match name.lower():
            case "term":
                text = rng.choice(self.terms)
            case "phrase":
                words = re.findall(r"[A-Za-z]{2,}", rng.choice(self.sentences)) or self.terms
                start = rng.randrange(max(1, len(words) - 6))
                text = " ".join(words[start : start + rng.randint(3, 6)])
            case "title":
                text = self.title
            case "name":
                text = "".join(rng.choices(SYLLABLES.split(), k=rng.randint(2, 3)))
            case "person":
                text = self.fill("{Name} {AB}")
            case "ab":
                text = "".join(rng.choices("ABCDEGHJKLMPRST", k=2))
            case "date":
                text = f"{rng.randint(1, 28)} {rng.choice(MONTHS.split())} {self._slot('year')}"
            case "year":
                text = str(rng.randint(1960, 2025))
            case "n":
                text = str(rng.randint(1, 99))
            case _:  # the braces of a superscript
                return f"{{{name}}}"
        return text.upper() if name.isupper() else text[0].upper() + text[1:] if name[0].isupper() else text
