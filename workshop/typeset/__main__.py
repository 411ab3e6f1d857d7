"""Typeset Markdown articles in random designs, each beside its NAME.truth.json.gz, ready for scoring."""

import argparse
from pathlib import Path
from random import Random

from tqdm import tqdm

from docsum_gui.training.alignment import MatchKind, align, content_of
from workshop.typeset import Article, Printed, all_families, random_article, random_scanner, read_article, scan


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m workshop.typeset", description=__doc__)
    parser.add_argument("articles", type=Path, help="a folder of NAME.md and NAME.summary.txt")
    parser.add_argument("output", type=Path, help="the folder to write into")
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first document")
    parser.add_argument("--pages", type=int, help="shorten each article to this many")
    parser.add_argument("--scan", action="store_true", help="blank the abstracts, and write scans")
    options = parser.parse_args()
    sources = sorted(options.articles.rglob("*.md"))
    if not sources:
        parser.error(f"{options.articles} holds no Markdown file")
    options.output.mkdir(parents=True, exist_ok=True)
    for seed in tqdm(range(options.seed, options.seed + options.count), disable=None):
        source = Random(seed).choice(sources)
        article = read_article(source)
        printed = random_article(article, seed, options.pages, all_families(), blank_abstract=options.scan)
        document = scan(printed, random_scanner(seed), seed) if options.scan else printed
        path = document.save(options.output / f"{seed}-{source.stem}.pdf")
        document.truth.save(path, _summary_sentences(article, printed))


def _summary_sentences(article: Article, printed: Printed) -> set[int]:
    abstract = [content_of(sentence) for paragraph in article.abstract for sentence in paragraph.sentences]
    matches, _ = align(abstract, [content_of(printed.truth.text_of(words)) for words in printed.truth.sentences])
    return {match.sentences[0] for match in matches if match.kind is MatchKind.DIRECT}


if __name__ == "__main__":
    main()
