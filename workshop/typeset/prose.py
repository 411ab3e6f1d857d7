"""Generated articles, for tests: grammatical, meaningless, and with a topic whose terms recur."""

import re
from functools import partial
from random import Random

from workshop.typeset.article import Article, Element, Figure, Heading, Paragraph, Table
from workshop.typeset.pictures import draw_picture
from workshop.typeset.truth import Role

SECTIONS = ("Introduction", "Methods", "Results", "Discussion", "Conclusions")
WORDS = {
    "noun": "sediment glacier channel harvest orchard current estuary meadow granite lantern furnace compass timber "
    "vessel membrane pigment fibre crystal valley plateau reservoir turbine seedling canopy moisture salinity pressure "
    "temperature gradient boundary surface layer colony habitat rainfall erosion drainage mineral signal circuit "
    "filter window bridge tunnel harbour island forest river pasture climate density volume texture fracture deposit",
    "adjective": "shallow narrow coastal northern ancient steady gradual uneven seasonal dense fertile brittle porous "
    "distant stable smooth heavy frozen central local typical unusual moderate persistent vertical natural",
    "verbed": "reduced raised changed followed covered limited shaped exceeded delayed protected weakened divided "
    "matched replaced surrounded preserved disturbed supported controlled resembled",
    "measure": "depth width growth weight age rate level share length strength amount number spread position",
    "place": "in near under across along beyond within around above behind",
}
SENTENCES = (
    "The {measure} of the {noun} {verbed} the {adjective} {noun} {place} the {noun}.",
    "A {adjective} {noun} is often {verbed} by the {noun} that lies {place} it.",
    "In most of the {adjective} sites, the {topic} was {verbed} by {noun} and by {noun}.",
    "It has been known for some time that the {topic} depends on the {measure} of the {noun}.",
    "When the {noun} was {adjective}, its {measure} {verbed} that of the {noun} {place} the {adjective} {noun}.",
    "However, the {adjective} {noun} and the {noun} were not {verbed} to the same degree.",
    "Each {noun} was measured twice, and the {measure} of its {noun} was compared with that of the {topic}.",
    "There is little {noun} {place} the {noun}, which is why the {noun} has a {adjective} {measure}.",
    "Both {noun} and {noun} can be {verbed} for as long as the {topic} remains {adjective}.",
    "Such a {noun} would have {verbed} the {measure} of any {adjective} {noun} in the {noun}.",
    "The {topic} {verbed} the {noun} in {number} of the cases.",
    "For the {adjective} {noun}, a change in {measure} is a sign of {noun} from the {noun}.",
)
AIM = "In this study we show that the {topic} is {verbed} by the {measure} of the {adjective} {noun}."
FINDING = "We found that the {measure} of the {topic} was significantly {verbed} {place} the {adjective} {noun}."
CONCLUSION = "In conclusion, our results suggest that the {topic} has {verbed} both the {noun} and the {noun}."


class Writer:
    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.words = {kind: self.rng.sample(words.split(), len(words.split())) for kind, words in WORDS.items()}
        self.topic = " ".join(self.words["noun"][:2])

    def fill(self, template: str) -> str:
        text = re.sub(r"\{(\w+)\}", lambda slot: self._word(slot[1]), template)
        return re.sub(r"\b([Aa]) (?=[aeiou])", r"\1n ", text)

    def sentences(self, count: int) -> tuple[str, ...]:
        return tuple(map(self.fill, self.rng.sample(SENTENCES, count)))

    def _word(self, kind: str) -> str:
        if kind in ("topic", "number"):
            return self.topic if kind == "topic" else str(self.rng.randint(11, 98))
        words = self.words[kind]
        return self.rng.choices(words, [1 / (rank + 4) for rank in range(len(words))])[0]  # Zipf's law


def invent_article(seed: int = 0, paragraphs: int = 16, displays: bool = True) -> Article:
    """Five sections, references, and with `displays` a figure and a table. Three body sentences make the abstract."""
    writer = Writer(seed)
    aim, finding, conclusion = map(writer.fill, (AIM, FINDING, CONCLUSION))
    figure, table = _displays(writer, seed)
    body: list[Element] = []
    for place, name in enumerate(SECTIONS):
        count = max(1, (paragraphs + len(SECTIONS) - 1 - place) // len(SECTIONS))
        section = [writer.sentences(writer.rng.randint(3, 6)) for _ in range(count)]
        section[-1] += (aim,) * (name == "Introduction")
        section[0] = {"Results": (finding,), "Conclusions": (conclusion,)}.get(name, ()) + section[0]
        body += [Heading(name), *map(Paragraph, section)]
        if displays and name in ("Introduction", "Results"):
            body.append(figure if name == "Introduction" else table)
    reference = (
        "Survey of the {noun} (19{number}). The {measure} of {adjective} {noun}. *Field Notes*, {number}, 1–{number}."
    )
    references = [Paragraph((writer.fill(reference),), Role.REFERENCE) for _ in range(5)]
    return Article(
        title=writer.fill("The {measure} of the {topic} {place} a {adjective} {noun}"),
        body=tuple(body),
        authors="The Field Survey Group",
        abstract=(Paragraph((aim, finding, conclusion), Role.ABSTRACT),),
        back=(Heading("References", role=Role.BACK_HEADING), *references),
    )


def _displays(writer: Writer, seed: int) -> tuple[Figure, Table]:
    caption = "The {measure} of the {topic} {place} each {noun}."
    rows = [tuple(map(writer.fill, ("{noun}", "{number}", "0.{number}", "{number}.5"))) for _ in range(5)]
    return (
        Figure("Figure 1", writer.fill(caption), partial(draw_picture, seed, "bars", writer.words["measure"])),
        Table("Table 1", writer.fill(caption), (("Site", "Count", "Share", "Mean"), *rows)),
    )
