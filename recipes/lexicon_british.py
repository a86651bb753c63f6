"""Rebuild the list of words whose British phonemes the rules do not give. Run lexicon.py first.

MISAKI is the folder of misaki's lexicons: see lexicon_misaki.py.
"""

import argparse
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import lexicon_misaki
from lexicon import (
    CMUDICT_IS_RIGHT,
    OWN_WORDS,
    Entries,
    distance,
    read_entries,
    reinflected,
    write_entries,
)
from lexicon_misaki import Readings

from fastspeech2.text.english import heteronyms
from fastspeech2.text.english.british import EXCEPTIONS, British
from fastspeech2.text.english.british_rules import to_british
from fastspeech2.text.english.lexicon import PATH
from fastspeech2.text.types import Phonemes

MAX_ACCENT_PHONEMES = 2  # by which two accents may differ, where the British source is doubtful
# Where misaki has no entry, a rare one, or the form that a word has only on its own.
PREFERRED = {
    "a": "AH0",
    "aluminum": "AH0 L UW1 M IH0 N AH0 M",
    "and": "AE0 N D",
    "anthony": "AE1 N T AH0 N IY0",
    "birmingham": "B ER1 M IH0 NG AH0 M",
    "caribbean": "K AE2 R IH0 B IY1 AH0 N",
    "in": "IH0 N",
    "karen": "K AE1 R AH0 N",
    "nissan": "N IH1 S AE0 N",
    "re": "R IY1",
    "than": "DH AE1 N",
    "the": "DH AH0",
    "zed": "Z EH1 D",
    "zee": "Z IY1",
    "z": "Z EH1 D",
    "z's": "Z EH1 D Z",
}


def with_final_r(word: str, phonemes: Phonemes) -> Phonemes:
    """Add the R that a following vowel sounds."""
    has_r = re.search("r(e|re|h)?$", word) and re.fullmatch(r"(A[AHO]|ER|[IEU]A)\d", phonemes[-1])
    return (*phonemes, "R") if has_r else phonemes


def nearest(phonemes: Phonemes, options: list[Phonemes]) -> Phonemes:
    def likeness(option: Phonemes) -> float:
        return SequenceMatcher(None, " ".join(phonemes), " ".join(option)).ratio()

    return max(options, key=likeness) if len(options) > 1 else options[0]


def heteronym_rows(listed: Readings) -> Iterator[tuple[str, Phonemes]]:
    """A listed reading goes to the heteronym's reading that it is most like."""
    words = {line.split("\t")[0] for line in heteronyms.TABLE.read_text().splitlines()}
    for word in words & listed.keys():
        by_rule = {one.name: to_british(word, one.phonemes) for one in heteronyms.readings_of(word)}
        for name, phonemes in by_rule.items():
            best = nearest(phonemes, [with_final_r(word, one) for one in listed[word]])
            if best != phonemes and nearest(best, list(by_rule.values())) == phonemes:
                yield name, best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("misaki", type=Path, metavar="MISAKI")
    folder = parser.parse_args().misaki
    gold, silver = (lexicon_misaki.read(folder, f"gb_{kind}") for kind in ("gold", "silver"))
    american, own = read_entries(PATH), read_entries(OWN_WORDS)

    found: Entries = {}
    rows = dict(heteronym_rows(gold))
    for word in sorted(american, key=len):  # stems first
        by_rule = to_british(word, american[word])
        listed = gold.get(word, [])
        if word in own or word in CMUDICT_IS_RIGHT:  # misaki may have another word of that spelling
            listed = [one for one in listed if distance(one, by_rule) <= MAX_ACCENT_PHONEMES]
        if word in PREFERRED:
            found[word] = tuple(PREFERRED[word].split())
        elif listed:
            found[word] = with_final_r(word, nearest(by_rule, listed))
        elif built := reinflected(word, american, found, British.accent):
            found[word] = British.accent.before(built, ("AH0",))
        elif word in silver and distance(silver[word][0], by_rule) <= MAX_ACCENT_PHONEMES:
            found[word] = with_final_r(word, silver[word][0])
        if found.get(word, by_rule) != by_rule:
            rows[word] = found[word]
    print(f"The rules give {1 - len(rows) / len(found):.0%} of {len(found)} listed words.")
    write_entries(EXCEPTIONS, rows)


if __name__ == "__main__":
    main()
