"""The recognizer's word lists, from the frequencies that the wordfreq package publishes."""

import numpy as np
import wordfreq

from docsum_gui.core.words import Ints
from docsum_gui.recognize.alphabet import FOREIGN, encode
from docsum_gui.recognize.lexicon import STEPS_TO_A_DECADE, checksums

# Words to a language, at five bytes each. Most scans that we meet are in the first few.
SIZES = {"en": 160_000} | dict.fromkeys(("de", "fr", "es", "pt", "it"), 70_000)
SIZES |= dict.fromkeys(("nl", "sv", "da", "nb", "fi", "is", "pl", "cs", "sk", "sl", "hu", "ro", "tr", "ca"), 25_000)
SIZES |= dict.fromkeys(("lt", "lv", "sh", "uk", "bg", "mk"), 25_000) | {"ru": 120_000, "el": 45_000}


def word_lists() -> dict[str, Ints]:
    keys, rarities = [], []
    for language, size in SIZES.items():
        listed = wordfreq.get_frequency_dict(language)
        words = [word for word in listed if word.isalpha() and FOREIGN not in encode(word)][:size]
        unique, first = np.unique(checksums(words), return_index=True)
        keys.append(unique)
        rarities.append(np.rint(-STEPS_TO_A_DECADE * np.log10([listed[word] for word in words]))[first])
    return {
        "checksums": np.concatenate(keys),
        "rarity": np.concatenate(rarities).astype(np.uint8),
        "ends": np.cumsum([len(each) for each in keys]),
    }
