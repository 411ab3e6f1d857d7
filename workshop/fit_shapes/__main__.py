"""python -m workshop.fit_shapes CORPUS: rebuild models/shapes.json. Needs `make fonts`."""

import argparse
import json
from dataclasses import fields
from pathlib import Path

from tqdm import tqdm

from docsum_gui.model.words import Ending, Opening
from docsum_gui.vision.shapes import Shapes
from workshop.fit_shapes.lessons import Lesson, end_lessons, print_lesson, space_lesson
from workshop.fit_shapes.networks import fit_cue, fit_end, fit_signature, fit_space
from workshop.fit_shapes.proofs import Proof
from workshop.fit_shapes.scans import journal_proofs, specimen_proofs

OUTPUT = Path(__file__).parents[2] / "models" / "shapes.json"
SCANS_OF_A_JOURNAL = 2
SPECIMEN_DOCUMENTS = 330


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds journals/ and pairs/")
    corpus = parser.parse_args().corpus
    proofs = [
        *tqdm(journal_proofs(corpus / "journals", SCANS_OF_A_JOURNAL), "journal pages"),
        *tqdm(specimen_proofs(corpus / "pairs", SPECIMEN_DOCUMENTS), "specimens"),
    ]
    save(fit(proofs))


def fit(proofs: list[Proof]) -> Shapes:
    """Each network learns from the words as those before it cut them."""
    space = fit_space(Lesson.join([space_lesson(proof) for proof in proofs]))
    heads, tails = zip(*(end_lessons(proof, space) for proof in proofs), strict=True)
    head, tail = fit_end(Lesson.join(heads), len(Opening)), fit_end(Lesson.join(tails), len(Ending))
    prints = Lesson.join([print_lesson(proof, space, head, tail) for proof in proofs])
    return Shapes(space, head, tail, fit_signature(prints), fit_cue(prints))


def save(shapes: Shapes) -> None:
    networks = {field.name: getattr(shapes, field.name).to_json() for field in fields(Shapes)}
    OUTPUT.write_text(json.dumps({"format": 1, **networks}, indent=0) + "\n")


if __name__ == "__main__":
    main()
