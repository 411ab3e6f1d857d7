"""Fits from pages with known truth which word classes are stop words, and which sentences are whole."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from tqdm import tqdm

from docsum_gui.core.document import Document
from docsum_gui.core.layout import Layout
from docsum_gui.core.words import Floats, Ints
from docsum_gui.structure.build import build_document
from docsum_gui.summary.curves import Curves
from docsum_gui.summary.features.flaws import fault_features
from docsum_gui.summary.prose import Prose
from docsum_gui.summary.stopwords import is_listed, stop_odds, usage_features
from docsum_gui.training.regression import fit_curves, stacked
from workshop.fit_structure.examples import read_layout
from workshop.fit_structure.labels import true_words
from workshop.holdout import is_held_out
from workshop.typeset import all_families, random_article, random_scanner, scan
from workshop.typeset.scanner import scan_pdf

SEED = 20_000  # of the first typeset article

STOP_STIFFNESS = 2.0
EXCERPTS = (12, 40)  # sentences: a note and a page

WHOLENESS_STIFFNESS = 3.0
MISCUT = 0.01  # of the sentences are joined to the one before, and as many are split
SAME_SENTENCE = 0.85  # Jaccard overlap of words


@dataclass(frozen=True)
class LabelledDocument:
    document: Document
    truth: dict[str, Any]  # the content of NAME.truth.json.gz
    true_word: Ints  # for each of the document's words, or -1

    @property
    def texts(self) -> list[str]:
        """What each of the document's words really says."""
        return [self.truth["words"][index][5] if index >= 0 else "" for index in self.true_word.tolist()]


def read_pages(corpus: Path, typeset: int, jobs: int | None) -> list[LabelledDocument]:
    """That many of `pairs`, typeset and scanned, and `journals` both scanned and by their text layers."""
    articles = sorted((corpus / "pairs").rglob("*.md"))
    journals = [path for path in sorted((corpus / "journals").glob("*.pdf")) if not is_held_out(path)][:typeset]
    with ProcessPoolExecutor(jobs) as pool:
        tasks = [pool.submit(_typeset, Random(seed).choice(articles), seed) for seed in range(SEED, SEED + typeset)]
        tasks += [pool.submit(_published, path, seed) for n, path in enumerate(journals) for seed in (n, None)]
        return [labelled for task in tqdm(tasks, disable=None) if (labelled := task.result()).document.sentences]


def _typeset(article: Path, seed: int) -> LabelledDocument:
    made = scan(random_article(article, seed, None, all_families(), blank_abstract=True), random_scanner(seed), seed)
    with TemporaryDirectory() as folder:
        made.truth.save(path := made.save(Path(folder, "article.tif")))
        return _labelled(read_layout(path, "image"), path)


def _published(path: Path, seed: int | None) -> LabelledDocument:
    """With a seed it is scanned, lying straight so that its truth stays in place."""
    if seed is None:
        return _labelled(read_layout(path, "text"), path)
    images = scan_pdf(path.read_bytes(), replace(random_scanner(seed), skew=0), seed)
    with TemporaryDirectory() as folder:
        return _labelled(read_layout(images.save(Path(folder, "article.tif")), "image"), path)


def _labelled(layout: Layout, path: Path) -> LabelledDocument:
    truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
    return LabelledDocument(build_document(layout), truth, true_words(layout, truth))


def fit_stop_words(documents: Sequence[LabelledDocument]) -> Curves:
    """A class counts for as many words as it has."""
    features, shares, counts = [], [], []
    for index, labelled in enumerate(documents):
        listed = np.array([is_listed(text) for text in labelled.texts])
        for prose in map(Prose.of, variants(labelled.document, index)):
            features.append(usage_features(prose))
            shares.append(prose.by_term(listed[prose.rows] & (prose.rows == prose.tails)))
            counts.append(prose.frequency)
    return fit_curves(stacked(features), np.concatenate(shares), STOP_STIFFNESS, np.concatenate(counts).astype(float))


def variants(document: Document, index: int) -> Iterator[Document]:
    """The whole and an excerpt; one time in three without cues, as a text in another language has none."""
    if index % 3 == 0:
        words = replace(document.words, cue=np.zeros_like(document.words.cue))
        document = replace(document, layout=replace(document.layout, words=words))
    yield document
    yield replace(document, sentences=document.sentences[: EXCERPTS[index % len(EXCERPTS)]])


def fit_wholeness(documents: Sequence[LabelledDocument]) -> Curves:
    documents = [*documents, *(miscut(labelled, seed) for seed, labelled in enumerate(documents))]
    proses = [Prose.of(labelled.document) for labelled in documents]
    features = stacked([fault_features(prose, stop_odds(prose) > 0) for prose in proses])
    whole = np.concatenate([true_wholeness(labelled) for labelled in documents])
    known = ~np.isnan(whole)
    return fit_curves({name: values[known] for name, values in features.items()}, whole[known], WHOLENESS_STIFFNESS)


def miscut(labelled: LabelledDocument, seed: int) -> LabelledDocument:
    """With sentences cut short and run together, as on poor old pages. Simulated scans give too few such faults."""
    dice, sentences = Random(seed), list(labelled.document.sentences[:1])
    for sentence in labelled.document.sentences[1:]:
        throw, words = dice.random(), sentence.words
        if throw < MISCUT:
            sentences[-1] = replace(sentences[-1], words=np.concatenate([sentences[-1].words, words]))
        elif throw < 2 * MISCUT and len(words) > 1:
            sentences += [replace(sentence, words=part) for part in np.split(words, [dice.randrange(1, len(words))])]
        else:
            sentences.append(sentence)
    return replace(labelled, document=replace(labelled.document, sentences=tuple(sentences)))


def true_wholeness(labelled: LabelledDocument) -> Floats:
    """1 or 0 for each sentence, and NaN where the truth is unsure of the sentence that it fails to match."""
    truth = labelled.truth
    spelled = {index for index, word in enumerate(truth["words"]) if any(map(str.isalnum, word[5]))}
    owner = {word: index for index, sentence in enumerate(truth["sentences"]) for word in sentence["words"]}
    whole = np.zeros(len(labelled.document.sentences))
    for index, sentence in enumerate(labelled.document.sentences):
        found = set(labelled.true_word[sentence.words].tolist()) & spelled
        for best, _ in Counter(owner[word] for word in found if word in owner).most_common(1):
            wanted = set(truth["sentences"][best]["words"]) & spelled
            if len(found & wanted) >= SAME_SENTENCE * len(found | wanted):
                whole[index] = 1
            elif not truth["sentences"][best]["sure"]:
                whole[index] = np.nan
    return whole
