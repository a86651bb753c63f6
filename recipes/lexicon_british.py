"""Rebuild the list of words whose British phonemes the rules do not give. Run lexicon.py first.

MISAKI is the folder of misaki's lexicons: see lexicon_misaki.py.
"""

import argparse
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import lexicon_misaki

from fastspeech2.text.english import heteronyms, lexicon, stems
from fastspeech2.text.english.british import EXCEPTIONS, British
from fastspeech2.text.english.british_rules import to_british
from fastspeech2.text.types import Phonemes

Readings = dict[str, list[Phonemes]]

# Where misaki has no entry, a rare one, or the form that a word has only on its own.
PREFERRED = {
    "a": "AH0",
    "and": "AH0 N D",
    "in": "IH0 N",
    "than": "DH AE1 N",
    "the": "DH AH0",
    "zed": "Z EH1 D",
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


def inflected(word: str, american: Phonemes, found: dict[str, Phonemes]) -> Phonemes | None:
    """A word from its British stem, if the American word is its stem and an ending too."""
    for ending in filter(word.endswith, ("'s", *stems.INFLECTIONS)):
        suffix, base = ending.lstrip("'"), word.removesuffix(ending)
        for stem in [base] if "'" in ending else stems.spellings(base, suffix):
            if len(stem) >= stems.MIN_STEM_LETTERS and stem in found and lexicon.look_up(stem):
                regular = stems.add_suffix(lexicon.look_up(stem), suffix)
                if _loosely(regular) == _loosely(american):
                    return stems.add_suffix(found[stem], suffix, British.accent)
    return None


def _loosely(phonemes: Phonemes) -> str:
    return re.sub("(AH|IH|IY)0|[02]", "", " ".join(phonemes)).replace("AO", "AA")


def heteronym_rows(listed: Readings) -> Iterator[tuple[str, Phonemes]]:
    """A listed reading goes to the heteronym's reading that it is most like."""
    words = {line.split("\t")[0] for line in heteronyms.TABLE.read_text().splitlines()}
    for word in words & listed.keys():
        by_rule = {one.name: to_british(word, one.phonemes) for one in heteronyms.readings_of(word)}
        for name, phonemes in by_rule.items():
            best = nearest(phonemes, [with_final_r(word, one) for one in listed[word]])
            if best != phonemes and nearest(best, list(by_rule.values())) == phonemes:
                yield name, best


def _sounded(phonemes: Phonemes) -> Phonemes:
    return British.accent.before(phonemes, ("AH0",))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("misaki", type=Path, metavar="MISAKI")
    folder = parser.parse_args().misaki
    gold, silver = (lexicon_misaki.read(folder, f"gb_{kind}") for kind in ("gold", "silver"))
    american = dict(line.split("\t") for line in lexicon.PATH.read_text().splitlines())

    found: dict[str, Phonemes] = {}
    rows = dict(heteronym_rows(gold))
    for word in sorted(american, key=len):  # stems first
        phonemes = tuple(american[word].split())
        by_rule = to_british(word, phonemes)
        if word in PREFERRED:
            found[word] = tuple(PREFERRED[word].split())
        elif word in gold:
            found[word] = with_final_r(word, nearest(by_rule, gold[word]))
        elif built := inflected(word, phonemes, found):
            found[word] = _sounded(built)
        elif word in silver:
            found[word] = with_final_r(word, silver[word][0])
        if found.get(word, by_rule) != by_rule:
            rows[word] = found[word]
    print(f"The rules give {1 - len(rows) / len(found):.0%} of {len(found)} words.")
    lines = (f"{word}\t{' '.join(phonemes)}\n" for word, phonemes in rows.items())
    EXCEPTIONS.write_text("".join(sorted(lines)), newline="\n")


if __name__ == "__main__":
    main()
