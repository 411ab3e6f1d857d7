"""`docsum train` and `docsum evaluate`."""

from argparse import Namespace

from docsum_gui.cli.terminal import Terminal
from docsum_gui.core.errors import ExportError
from docsum_gui.export.output import aside_notice, refuse_inputs, set_aside
from docsum_gui.jobs.pool import Pool
from docsum_gui.summary.models import DEFAULT_KIND, KINDS, load_model, save_model
from docsum_gui.training import evaluation, fit
from docsum_gui.training.examples import Dataset, read_dataset
from docsum_gui.training.pairs import PairListing, find_pairs


def train(options: Namespace) -> int:
    kind = options.kind or DEFAULT_KIND
    if kind not in KINDS:
        options.refuse(f"--kind must be one of {', '.join(KINDS)}")
    if options.output.is_dir() or not options.output.parent.is_dir():  # found out now, and not after the training
        options.refuse(f"-o needs the name of a file in a folder that exists, which {options.output} is not")
    listing = find_pairs(options.folder)
    try:
        refuse_inputs(options.output, (path for pair in listing.pairs for path in (pair.document, pair.label)))
    except ExportError as error:
        options.refuse(str(error))
    start = load_model(options.start) if options.start else None
    with Terminal(len(listing.pairs), "pairs") as terminal:
        dataset = _read(listing, options, terminal)
        model = fit.train_from(dataset.examples, start) if start else fit.train(dataset.examples, kind)
        if aside := set_aside(options.output):
            terminal.say(aside_notice(options.output, aside))
        save_model(model, options.output)
        terminal.say(f"Wrote {options.output}: a {model.kind} model, trained on {model.documents} documents")
    return int(bool(dataset.problems))


def evaluate(options: Namespace) -> int:
    listing = find_pairs(options.folder)
    with Terminal(len(listing.pairs), "pairs") as terminal:
        dataset = _read(listing, options, terminal)
        found = evaluation.evaluate(dataset.examples, "image" if options.route == "image" else "text")
        terminal.output(found.to_json() if options.json else evaluation.tables(found))
    return int(bool(dataset.problems))


def _read(listing: PairListing, options: Namespace, terminal: Terminal) -> Dataset:
    with Pool(options.jobs) as pool:
        dataset = read_dataset(listing, pool, lambda done, total: terminal.show(done))
    for problem in dataset.problems:
        terminal.say(f"docsum: {problem.path}: {problem.cause}")
    return dataset
