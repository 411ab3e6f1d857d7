"""Why a sentence scored as it did, in plain words.

Features that tell of one thing are summed into one reason. Its text states a fact about the sentence, and its weight
what the model made of that fact, so both stay true whatever a model has learned.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from docsum_gui.summary.coverage import HOLDING, ORDER, QUESTION, REQUEST
from docsum_gui.summary.features.published import FIRST_PARAGRAPHS, PLACES
from docsum_gui.summary.scoring import PartRanking

NEGLIGIBLE = 0.05  # log odds; a smaller weight is no reason
PLAIN = 0.2  # log odds from which a set rule is said to apply


class Reason(NamedTuple):
    text: str
    weight: float  # log odds, against the document's average sentence; above 0 it raised the score


class Facts(NamedTuple):
    """The features of one sentence."""

    part: PartRanking
    sentence: int

    def value(self, name: str) -> float:
        return float(self.part.features[name][self.sentence])

    def is_high(self, name: str) -> bool:
        values = self.part.features[name]
        return bool(values[self.sentence] and values[self.sentence] >= values.mean())


class Factor(NamedTuple):
    """Features that tell of one thing, and how to word what they say of a sentence."""

    features: tuple[str, ...]
    describe: Callable[[Facts], str]
    family: str  # a row of the evaluation's tables


def explain(part: PartRanking, sentence: int, kind: str) -> tuple[Reason, ...]:
    """What raised and lowered a sentence's score in its part, the strongest first."""
    facts, reasons = Facts(part, sentence), []
    for factor in FACTORS[kind]:
        weights = part.total(factor.features)
        if abs(weight := float(weights[sentence] - weights.mean())) >= NEGLIGIBLE and (text := factor.describe(facts)):
            reasons.append(Reason(text, weight))
    return tuple(sorted(reasons, key=lambda reason: -abs(reason.weight)))


def _either(family: str, high: str, low: str, *features: str) -> Factor:
    """A factor that is worded `high` or `low`, as its first feature is. An empty wording leaves the reason unsaid.

    So does a weight that goes against what that feature does in this document, since the words would not explain it.
    """

    def describe(facts: Facts) -> str:
        weights, is_high = facts.part.total(features), facts.is_high(features[0])
        weights = weights - weights.mean()
        helps = float(weights @ facts.part.features[features[0]]) > 0
        return (high if is_high else low) if (weights[facts.sentence] > 0) == (is_high == helps) else ""

    return Factor(features, describe, family)


def _handicap(text: str, name: str) -> Factor:
    def describe(facts: Facts) -> str:
        costs = facts.part.weights[name]
        return text if costs[facts.sentence] < min(costs.mean(), -PLAIN) else ""

    return Factor((name,), describe, "handicaps")


def _bonus(text: str, name: str) -> Factor:
    return Factor((name,), lambda facts: text * bool(facts.part.weights[name][facts.sentence] > PLAIN), "essentials")


def _essential(name: str, feature: str, text: str) -> Factor:
    """One factor for the lift of an essential and its learned feature, which alone may be below 0 and so mislead."""

    def describe(facts: Facts) -> str:
        weights, sentence = facts.part.weights, facts.sentence
        if name in weights and weights[name][sentence] > 0:
            return f"It is taken to state {name}"
        if not facts.value(feature) or feature not in weights:
            return ""
        if weights[feature][sentence] > weights[feature].mean():
            return text
        is_lifted = any(weights[other][sentence] > 0 for other in (HOLDING, ORDER, QUESTION) if other in weights)
        return f"Another sentence is taken to state {name}" * (name in weights and not is_lifted)

    return Factor((feature, name), describe, "legal words")


def _location(facts: Facts) -> str:
    slot, place = divmod(int(facts.value("location")) - 1, len(PLACES))
    if slot < 0:
        return "It is in the middle of the document"
    from_end = slot - FIRST_PARAGRAPHS
    late = f"paragraph {from_end + 1} from the end" if from_end else "the last paragraph"
    return f"It {PLACES[place]} {f'paragraph {slot + 1}' if from_end < 0 else late}"


def _section(facts: Facts) -> str:
    for part in ("methods", "results", "discussion", "conclusion"):
        if facts.value(part):
            return f"It is in the {part}"
    if facts.value("sentences before") == 0:
        return "It opens the document"
    first, last = facts.value("sections before") == 0, facts.value("sections after") == 0
    if first != last:
        return "It is in the first section" if first else "It is in the last section"
    return f"It is {facts.value('position'):.0%} of the way through the document"


def _paragraph(facts: Facts) -> str:
    first, last = facts.value("paragraphs before in section") == 0, facts.value("paragraphs after in section") == 0
    if facts.value("ends introduction"):
        return "It is in the last paragraph of the opening section"
    return f"It is in {('a middle', 'the first', 'the last', 'the only')[first + 2 * last]} paragraph of its section"


def _sentence(facts: Facts) -> str:
    if facts.value("before in paragraph") == 0:
        return "It opens its section" if facts.value("before in subsection") == 0 else "It opens its paragraph"
    return "It closes its paragraph" if facts.value("after in paragraph") == 0 else "It is inside its paragraph"


def _length(facts: Facts) -> str:
    words = round(np.exp(facts.value("length")))
    return f"It is {words} words long" if words > 1 else "It is one word long"


_LOCATION = Factor(("location",), _location, "location")
_THEMATIC = _either("thematic", "It is among the richest in keywords", "Others are richer in keywords", "thematic")
# fmt: off
FACTORS: dict[str, tuple[Factor, ...]] = {
    "chen-bloomberg": (
        _LOCATION,
        _THEMATIC,
        _either("length", "It has 5 to 40 words", "It has under 5 words or over 40", "length"),
    ),
    "kupiec": (
        _LOCATION,
        _THEMATIC,
        _either("length", "It has more than 5 words", "It has 5 words or fewer", "length"),
        _either("fixed phrase", "It has a phrase such as “in conclusion”, or opens the results or conclusions",
                "It has no phrase such as “in conclusion”", "fixed phrase"),
        _either("uppercase", "It is among the richest in recurring names and acronyms",
                "Others are richer in recurring names and acronyms", "uppercase"),
    ),
    "sections": (
        Factor(("position", "sentences before", "paragraphs after", "sections before", "sections after",
                "distance from start", "distance from end", "paragraphs before",
                "size of section", "methods", "results", "discussion", "conclusion"), _section, "place"),
        Factor(("paragraphs before in section", "paragraphs after in section", "ends introduction",
                "place in section"),
               _paragraph, "place"),
        Factor(("before in subsection", "after in subsection", "before in paragraph", "after in paragraph"),
               _sentence, "place"),
        _either("key terms", "It is rich in the document's key terms", "It has few of the document's key terms",
                "salience", "rank by salience", "mean salience", "even salience", "share of salient terms",
                "behind in paragraph", "common terms", "stop words", "centrality", "terms used once"),
        _either("key terms", "The text around it is close to the main subject",
                "The text around it is far from the main subject", "paragraph salience", "neighbours' salience",
                "centrality nearby", "recurring pairs nearby"),
        _either("key terms", "It brings in terms that recur later", "It brings in few new terms",
                "first mentions"),
        _either("key terms", "It brings in an abbreviation or a name in brackets", "", "defines"),
        _either("key terms", "It shares words with the title", "It shares little with the title",
                "title", "like title"),
        _either("key terms", "It shares words with the headings", "It shares little with the headings", "headings"),
        _either("phrases", "It has wording that a summary is likely to use",
                "It has little wording that a summary is likely to use", "likely wording"),
        _either("phrases", "It uses phrases that recur in the text", "It uses few phrases that recur in the text",
                "recurring pairs", "rank by recurring pairs", "share of recurring pairs", "recurring phrases",
                "recurring triples", "first of recurring pairs"),
        _either("echoes", "It resembles the opening", "It shares little with the opening",
                "like opening", "pairs in opening"),
        _either("echoes", "It resembles the close", "It shares little with the close", "like close", "pairs in close"),
        _either("echoes", "Another section says something like it", "No other section takes it up",
                "relative echo", "echo in other section", "phrases in other sections", "echo earlier", "echo later"),
        _either("echoes", "A richer sentence says much the same", "No richer sentence says the same", "outdone"),
        _either("echoes", "It resembles the conclusion", "", "echo of conclusion"),
        _either("echoes", "It resembles the aims at the end of the opening section", "", "echo of introduction"),
        _either("echoes", "It carries on from the sentence before", "It differs from the sentence before",
                "like previous"),
        _either("echoes", "The next sentence carries on from it", "It differs from the next sentence", "like next"),
        Factor(("length", "content words"), _length, "form"),
        _either("form", "It holds numbers", "It holds few numbers or none", "numbers"),
        _either("form", "It has words in brackets", "It has little or nothing in brackets", "brackets"),
        _either("form", "It ends in a number or a citation", "", "ends in a reference"),
        _either("form", "It is a question or an exclamation", "", "question"),
        _either("form", "The text around it is full of numbers", "The text around it has few numbers",
                "numbers nearby"),
        _either("form", "It holds citations, numbers or initials", "It holds few citations or none", "citations"),
        _either("form", "Citations or numbers follow it", "", "citations next"),
        _either("form", "It holds many names", "It holds few names or none", "names"),
        _either("form", "It has many commas", "It has few commas or none", "commas"),
        _either("form", "Its words are long", "Its words are short", "width of words"),
        _essential(HOLDING, "holds", "It states a conclusion (“we hold”, “we conclude”)"),
        _essential(ORDER, "orders", "It disposes of a case (“we reverse”, “the appeal is allowed”)"),
        _essential(QUESTION, "asks", "It puts a question (“whether”)"),
        _either("legal words", "It tells what a court held or did", "", "recounts"),
        _either("legal words", "It reports an argument", "", "argues"),
        _either("legal words", "A conclusion or an order stands near it", "", "decisions nearby"),
        _either("legal words", "It names a party", "", "names a party"),
        _either("legal words", "It speaks of a court", "", "names a court"),
        _either("legal words", "It speaks of a section or a statute", "", "names a statute"),
        _either("cue words", "It says “must”, “cannot” or “shall”", "", "obliges"),
        _either("cue words", "It says “would” or “should”", "", "supposes"),
        _either("cue words", "It gives a reason (“because”)", "", "gives a reason"),
        _either("cue words", "It names or defines something (“called”, “means”)", "", "defines a term"),
        _either("cue words", "It gives an example", "", "gives an example"),
        _either("cue words", "It says “you” or “my”", "", "addresses the reader"),
        _either("cue words", "It opens with a word such as “however” or “moreover”", "", "opens with a contrast"),
        _either("cue words", "One of its first two words is “we”, “our” or “here”", "", "opens with we"),
        _either("cue words", "It opens with a word such as “this”, “it” or “they”", "", "opens with this"),
        _either("cue words", "It speaks of results", "", "names results"),
        _either("cue words", "It cites other work", "It cites no “et al.”", "cites"),
        _either("cue words", "It points to a figure or a table", "It points to no figure or table",
                "points to a figure"),
        _either("cue words", "Its writers speak of themselves or their work (“we”, “this study”)",
                "It does not say “we” or “this study”", "speaks of itself", "announces", "this study"),
        _either("cue words", "It states an aim or a proposal", "", "presents"),
        _either("cue words", "It states a finding (“show”, “suggest”)", "", "claims", "suggests", "significant"),
        _either("cue words", "It sums up (“in conclusion”, “overall”)", "", "sums up"),
        _either("cue words", "It draws a consequence (“therefore”)", "", "infers"),
        _either("cue words", "It says “was” or “were”", "", "past tense"),
        _either("cue words", "The text around it says “we”", "The text around it seldom says “we”", "authors nearby"),
        _handicap("It leans on the sentence before, or on a figure", "leans"),
        _handicap("It may be cut short, run together or not part of the body", "broken"),
        _handicap("It repeats a better sentence", "repeats"),
        _handicap("Better sentences have said much of it", "said"),
        _handicap("A better sentence comes from the same stretch of the text", "near"),
        _handicap("Better sentences use the same terms", "same terms"),
        _handicap("It ends in a colon, a question mark or the like, and leaves its point open", "unfinished"),
        _handicap("Part of it is covered or left out, or it has lost its start or its end", "gaps"),
        _handicap("It is a bare citation, a string of notation or a few words", "says nothing"),
        _handicap("It is a pleasantry or a closing formula", "pleasantry"),
        _handicap("Two better sentences come from its paragraph", "same paragraph"),
        _handicap("A better sentence makes the same point of the abstract", "point made"),
        _handicap("Better sentences tell the same side of it: the problem, the work or the findings", "role told"),
        _handicap("It is full of notation", "notation"),
        _handicap("It points to a figure, a table or a section", "signpost"),
        _handicap("It belongs to an example or a calculation", "example"),
        _handicap("It seems to be another court speaking", "quoted"),
        _bonus("It makes a point of the abstract", "abstract"),
        _bonus("It is at the head of a short item or of a clause", "leads"),
        _bonus(f"It is taken to state {REQUEST}", REQUEST),
    ),
}
# fmt: on
