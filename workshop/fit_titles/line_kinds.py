"""The network that tells what the words of a line sound like.

It starts from the word vectors of all-MiniLM-L6-v2, by which a "Comptroller" that phrases.txt lacks is like its
"Treasurer". Runs of letters speak for names, figures and misspelled words.
"""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from torch import Tensor, nn
from torch.nn import functional

from docsum_gui.structure.titles.wording import UNLISTED, encoded
from workshop import networks
from workshop.fit_titles.sketch import misspelled, speck
from workshop.fit_titles.wording import Wording

REPOSITORY, REVISION = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
# The templates of each kind.
KINDS = {
    "title": "{title}",
    "manual": "{manual}",
    "instrument": "{deed} | {act} | {minutes} | {pleading} | {announcement}",
    "people": "{people} | {person} | {name} | {name}, {place} | {name}, {officer} | {surname}, {first} {I}.",
    "byline": "{by} {people} | From: {person} | {judge} | /s/ {name} | (Signed) {name} | Inventor[s]: {name}, {place}",
    "by": "{by} | From: | [({nn}) ]Inventor[s]:",
    "subject": "{subject} | {subject} {title} | ({nn}) {title}",
    "addressee": "{greeting} | {addressee} {person} | {addressee} | {addressee} {post}",
    "closing": "{closing}",
    "body": "{body} | {affiliation} | {team}",
    "publisher": "{publisher}",
    "address": "{place} | {address} | {contact}",
    "post": "{post} | {approval} | {counsel} | {signing} | {after}",
    "thesis": "{thesis} | {fulfilment} | {doctor}",
    "date": "{when} | {dated} | {imprint_year}",
    "other_date": "{history} | {stamp} {date} | {name} ({year}-{year})",
    "copyright": "{copyright}",
    "journal": "{citation} | {journal} | {issue} | {masthead}",
    "court": "{court} | {venue} | {standing}",
    "stamp": "{stamp} | {banner} | {notice} | {delivery} | {dedication}",
    "rubric": "{memo} | {rubric}",
    "number": "{report} | {series} | {edition} | {act_number} | {docket} | {sponsor} | {patent_field}",
    "section": "{section} | {n}. {section_name}",
    "subsection": "{n}.{n}[.{n}] {heading} | ({I}) {heading} | {heading} (continued)",
    "chapter": "{chapter_label} | {chapter_label}[.:] {heading}",
    "numbered": "{n}[.] {heading} | {roman}[.] {heading} | {n}",
    "article": "{article_label}[. {heading}]",
    "apparatus": "{apparatus} | {back_matter}",
    "annex": "{annex} | {form_field}",
    "caption": "{caption}",
    "recital": "{recital} | {enacting}",
    "prose": "{prose}",
    "speck": "{speck}",
}
COMMON = ("title", "title", "people", "people", "body", "prose")  # drawn for a third of the lines
OUTPUTS = len(KINDS) + 2  # and whether the line is cut off from words before it, and from words after it
GRAMS, WIDTH, COMPONENTS = 16381, 24, 160  # runs of letters are hashed to so many vectors, of that length
FORGOTTEN = 0.15  # share of the words and of the runs of letters that are hidden in training
BATCH = 256  # lines


class Reader(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.words: nn.Module = nn.Sequential(nn.Embedding.from_pretrained(vectors), nn.Linear(COMPONENTS, WIDTH))
        self.grams = nn.Embedding(GRAMS, WIDTH)
        nn.init.normal_(self.grams.weight, std=0.02)
        self.last = networks.dense((6 * WIDTH, 128, OUTPUTS))

    def logits(self, words: Tensor, letters: Tensor) -> Tensor:
        said, vectors = (words[:, 1:, None] > 0).float(), self.words(words)
        hashed = (
            letters[:, :-3] * 1000003 + letters[:, 1:-2] * 10007 + letters[:, 2:-1] * 101 + letters[:, 3:]
        ) % GRAMS
        weights = functional.dropout((letters[:, 3:] > 0).float(), 2 * FORGOTTEN, self.training)
        grams = self.grams.weight.index_select(0, hashed.flatten()).reshape(-1, hashed.shape[1], WIDTH)
        read = [
            *(vectors[:, 0], vectors[:, 1], (vectors[:, 1:] * said).sum(1) / (said.sum(1) + 1).sqrt()),
            (vectors[:, 1:] * said).max(1).values,
            (weights[:, None] @ grams)[:, 0] / (weights.sum(1, keepdim=True) + 1).sqrt(),
            (weights[:, None, :4] @ grams[:, :4])[:, 0] / 2,
        ]
        return self.last(torch.cat(read, 1))

    def forward(self, words: Tensor, letters: Tensor) -> Tensor:
        logits = self.logits(words, letters)
        return torch.cat([logits[:, :-2].softmax(1), logits[:, -2:].sigmoid()], 1).sqrt()  # which shows a second choice


def fit_wording(wording: Wording, lines: int, path: Path) -> None:
    """From so many lines, each of which is seen twice."""
    torch.manual_seed(0)
    vocabulary, vectors = _word_vectors()
    texts, kinds, cuts = zip(*(_line(wording) for _ in range(lines)), strict=True)
    numbers = {word: number for number, word in enumerate(vocabulary, UNLISTED + 1)}
    words, letters = map(torch.tensor, encoded(texts, numbers))
    kind, cut, reader = torch.tensor(kinds), torch.tensor(cuts).float(), Reader(vectors)

    def losses() -> Iterator[Tensor]:
        while True:
            chosen = torch.randint(lines, (BATCH,))
            known = words[chosen].clip(max=torch.where(torch.rand(BATCH, words.shape[1]) < FORGOTTEN, UNLISTED, 2**20))
            logits = reader.logits(known, letters[chosen])
            ends = functional.binary_cross_entropy_with_logits(logits[:, -2:], cut[chosen])
            yield functional.cross_entropy(logits[:, :-2], kind[chosen]) + ends

    networks.train(reader, losses(), 2 * lines // BATCH, rate=6e-3)
    reader.words = nn.Embedding.from_pretrained(reader.words(torch.arange(len(vectors))).detach())
    networks.save(reader, path, [words[:2], letters[:2]], metadata={"words": " ".join(vocabulary)}, eight_bits=True)


def _word_vectors() -> tuple[list[str], Tensor]:
    """The model's whole words, and their principal components after two rows for padding and for unlisted words."""
    listed, weights = (
        hf_hub_download(REPOSITORY, name, revision=REVISION) for name in ("vocab.txt", "model.safetensors")
    )
    tokens = Path(listed).read_text(encoding="utf-8").split("\n")
    whole = [number for number, token in enumerate(tokens) if token.isalpha() and token.isascii()]
    vectors = load_file(weights)["embeddings.word_embeddings.weight"][whole]
    vectors = vectors - vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -COMPONENTS:]
    vectors = np.vstack([np.zeros(COMPONENTS), np.full(COMPONENTS, 0.5), vectors / vectors.std()])
    return [tokens[number] for number in whole], torch.tensor(vectors).float()


def _line(wording: Wording) -> tuple[str, int, tuple[bool, bool]]:
    """A worn line of some text, its kind, and whether the text has lines before it and after it."""
    dice, text = wording.dice, ""
    kind = dice.choice(COMMON if dice.chance(1 / 3) else list(KINDS))
    while not text:
        template = dice.choice(KINDS[kind].split(" | "))
        text = speck(dice, 0, 1).text if template == "{speck}" else wording.fill(template)
    lines = textwrap.wrap(text, dice.randint(22, 90), break_long_words=False)
    place = dice.randrange(len(lines))
    words = [word for word in lines[place].split() if dice.chance(0.96)]
    text = misspelled(" ".join(words) or text, dice, dice.pick(0, 0, 0, 0.03, 0.08, 0.2))
    return text, list(KINDS).index(kind), (place > 0, place < len(lines) - 1)
