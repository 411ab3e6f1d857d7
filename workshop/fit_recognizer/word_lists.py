"""The recognizer's word lists, from the frequencies that the wordfreq package publishes."""

from itertools import islice

import numpy as np
import wordfreq

from docsum_gui.core.words import Ints
from docsum_gui.recognize.alphabet import FOREIGN, encode
from docsum_gui.recognize.lexicon import SIZES, STEPS_TO_A_DECADE, checksums


def word_lists() -> Ints:
    """(6, words) bytes. The first four rows hold the checksums in rising order, and the others language and rarity."""
    columns = []
    for language, (code, size) in enumerate(SIZES.items()):
        listed = wordfreq.get_frequency_dict(code, "best" if size > 25_000 else "small")
        words = list(islice((word for word in listed if word.isalpha() and FOREIGN not in encode(word)), size))
        keys, first = np.unique(checksums(words), return_index=True)
        rarity = np.rint(-STEPS_TO_A_DECADE * np.log10([listed[word] for word in words]))[first]
        columns.append([keys, np.full(len(keys), language), rarity])
    keys, *others = (table := np.hstack(columns))[:, table[0].argsort(kind="stable")]
    return np.vstack([keys.astype("<u4").view(np.uint8).reshape(4, -1), np.array(others, np.uint8)])
