"""misaki's lexicons (Apache-2.0), in this project's phonemes.

They are the JSON files in misaki/data of the wheel of misaki 0.9.4, from
https://github.com/hexgrad/misaki.
The gold ones are the more reliable.
"""

import json
import re
from pathlib import Path

from fastspeech2.text.english.phoneme_parser import IPA
from fastspeech2.text.symbols import BRITISH_VOWELS, STRESSES, VOWELS, is_vowel
from fastspeech2.text.types import Phonemes

Readings = dict[str, list[Phonemes]]

SIGNS = IPA | {"A": "EY", "I": "AY", "O": "OW", "Q": "OW", "W": "AW", "Y": "OY", "ᵊ": "AH"}
BRITISH = SIGNS | {"a": "AE", "ɒ": "OH", "ɪə": "IA", "ɛː": "EA", "ʊə": "UA"}
AMERICAN = SIGNS | {"əɹ": "ER"}
PATTERNS = {"gb": "ɪə|ɛː|ʊə|[^ː]", "us": "[əɜ]ɹ|."}
SYLLABIC = r"(?<=[bdfɡkpstvzðθʃʒʧʤʔɾ])(?=[lnm](?:$|[bdfɡkpstvzðθʃʒʧʤ])|[nl]m|ln|nl)"
# Where its American habits differ from CMUdict's, on which voices are trained.
CMU_HABITS = {
    "(?<=[jʧʤʃʒ])əw": "u",  # annual
    "(?<=[ɹl])əw(?=[əᵊɪ])": "O",  # heroin
    "nʧ(?=ᵊ?[nl]|ə[nls])": "nʃ",  # mention
    "hw": "w",
    r"([lmsɹ])\1": r"\1",
}


def read(folder: Path, name: str) -> Readings:
    """Each word in lower case with its readings, the commonest first. Acronyms are left out."""
    entries = json.loads((folder / f"{name}.json").read_text("utf-8"))
    found = {}
    for word in sorted(entries):  # so that a word replaces the name that is spelled like it
        if re.fullmatch(r"[A-Za-z][a-z]*(?:[A-Z][a-z]+)?(?:'[a-z]+)*", word):
            entry = entries[word]
            readings = [entry] if isinstance(entry, str) else [entry["DEFAULT"], *entry.values()]
            found[word.lower()] = [_phonemes(one, name[:2]) for one in readings if one]
    return {word: readings for word, readings in found.items() if readings}


def _phonemes(written: str, dialect: str) -> Phonemes:
    table = BRITISH if dialect == "gb" else AMERICAN
    written = re.sub(SYLLABIC, "ᵊ", written)
    for pattern, replacement in CMU_HABITS.items() if dialect == "us" else ():
        written = re.sub(pattern, replacement, written)
    phonemes, stress = [], ""
    for sign in re.findall(PATTERNS[dialect], written):
        if sign in STRESSES:
            stress = STRESSES[sign]
        elif table[sign] in (*VOWELS, *BRITISH_VOWELS):
            phonemes.append(table[sign] + (stress or ("2" if sign == "ʌ" else "0")))
            stress = ""
        else:
            phonemes.append(table[sign])
    vowels = [i for i, phoneme in enumerate(phonemes) if is_vowel(phoneme)]
    if vowels and not any(phoneme.endswith("1") for phoneme in phonemes):  # a function word
        main = max(vowels, key=lambda i: (phonemes[i][-1], phonemes[i] != "AH0"))
        phonemes[main] = phonemes[main][:2] + "1"
    return tuple(phonemes)
