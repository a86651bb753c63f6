"""Words that the lexicon lacks, built from words that it has.

`recipes/g2p.py` scores each kind of step against the letter-to-sound network. Other affixes,
such as -ify and trans-, and most short parts of compounds are left out because the network won.
"""

import re
from collections.abc import Container, Iterator

from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.english.lexicon import is_headword
from fastspeech2.text.types import Phonemes

MAX_WORD_LETTERS = 30  # a longer string is no word
MAX_DERIVATION_STEPS = 3
MIN_STEM_LETTERS = 3  # before a suffix
MIN_PART_LETTERS = 4  # after a prefix, or in half of a compound
SHORT_PARTS = """air app bag bar bed bot box boy bug cam cat cup cut day dog egg eye fly fox gun hot
ice job key kit law log map mix net off oil out pad pod pop run sea set sky sun tag tax tea top war
way web zip""".split()
VOICELESS = ("P", "T", "K", "F", "TH", "S", "SH", "CH")

INFLECTIONS = ("s", "ed", "ing")  # names take these too
SUFFIXES = {
    "ing": "IH0 NG",
    "er": "ER0",
    "est": "AH0 S T",
    "able": "AH0 B AH0 L",
    "ably": "AH0 B L IY0",
    "ish": "IH0 SH",
    "ly": "L IY0",
    "ness": "N AH0 S",
    "less": "L AH0 S",
    "ful": "F AH0 L",
    "ment": "M AH0 N T",
    "ship": "SH IH2 P",
    "hood": "HH UH2 D",
    "like": "L AY2 K",
    "wise": "W AY2 Z",
    "ize": "AY2 Z",
    "y": "IY0",
}
PREFIXES = {
    "anti": "AE2 N T IY0",
    "auto": "AO2 T OW0",
    "bio": "B AY2 OW0",
    "co": "K OW2",
    "cyber": "S AY2 B ER0",
    "de": "D IY0",
    "eco": "IY2 K OW0",
    "geo": "JH IY2 OW0",
    "giga": "G IH2 G AH0",
    "hyper": "HH AY2 P ER0",
    "immuno": "IH2 M Y AH0 N OW0",
    "kilo": "K IH2 L AH0",
    "macro": "M AE2 K R OW0",
    "mega": "M EH2 G AH0",
    "meta": "M EH2 T AH0",
    "micro": "M AY2 K R OW0",
    "mid": "M IH2 D",
    "milli": "M IH2 L IH0",
    "mini": "M IH2 N IY0",
    "mis": "M IH0 S",
    "nano": "N AE2 N OW0",
    "neo": "N IY2 OW0",
    "neuro": "N UH2 R OW0",
    "pico": "P IY2 K OW0",
    "poly": "P AA2 L IY0",
    "post": "P OW2 S T",
    "pseudo": "S UW2 D OW0",
    "super": "S UW2 P ER0",
    "tele": "T EH2 L AH0",
    "tera": "T EH2 R AH0",
    "ultra": "AH2 L T R AH0",
    "up": "AH2 P",
    "dis": "D IH0 S",
    "inter": "IH2 N T ER0",
    "multi": "M AH2 L T IY0",
    "non": "N AA0 N",
    "out": "AW2 T",
    "over": "OW2 V ER0",
    "pre": "P R IY0",
    "re": "R IY0",
    "semi": "S EH2 M IY0",
    "sub": "S AH2 B",
    "under": "AH2 N D ER0",
    "un": "AH0 N",
}
AMERICAN_SPELLINGS = {
    r"(?<=\w\w)our": "or",
    r"(?<=\w{3}[iy])s(?=e[drs]?$|ers$|ing|ation|able)": "z",
    r"(?<=\w[bt])re?(?=(?<=e)s?$|ed$|ing$)": "er",
    r"(?<=\w\w[aeo])ll(?=ed$|ing$|[eo]rs?$|ous)": "l",
}


def add_s(phonemes: Phonemes) -> Phonemes:
    """A word's plural or possessive."""
    if phonemes[-1] in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return (*phonemes, "IH0", "Z")
    return (*phonemes, "S" if phonemes[-1] in VOICELESS else "Z")


def derive(
    word: str, accent: Accent = AMERICAN, hidden: Container[str] = ()
) -> tuple[str, Phonemes] | None:
    """The kind of the last step in building a lower-case word, and the word's phonemes.

    The fewest steps win. `hidden` words count as unlisted, for measuring.
    """
    if len(word) > MAX_WORD_LETTERS:
        return None
    for steps in range(MAX_DERIVATION_STEPS):
        if found := next(_analyses(word, steps, accent, hidden), None):
            return found
    return None


def _analyses(
    word: str, steps: int, accent: Accent, hidden: Container[str]
) -> Iterator[tuple[str, Phonemes]]:
    """The ways to build a word on a stem that is itself a number of steps from listed words."""

    def known(stem: str, may_be_name: bool = False) -> Phonemes | None:
        if steps:
            return next(
                (phonemes for _, phonemes in _analyses(stem, steps - 1, accent, hidden)), None
            )
        return (
            accent.look_up(stem)
            if stem not in hidden and (may_be_name or is_headword(stem))
            else None
        )

    for pattern, american in AMERICAN_SPELLINGS.items():
        if (respelled := re.sub(pattern, american, word)) != word and (stem := known(respelled)):
            yield "British spelling", stem
    for suffix in filter(word.endswith, ("s", "ed", *SUFFIXES)):
        for spelled in spellings(word.removesuffix(suffix), suffix):
            if len(spelled) >= MIN_STEM_LETTERS and (stem := known(spelled, suffix in INFLECTIONS)):
                yield (
                    "inflection" if suffix in INFLECTIONS else "suffix",
                    add_suffix(stem, suffix, accent),
                )
    for prefix in filter(word.startswith, PREFIXES):
        if len(rest := word.removeprefix(prefix)) >= MIN_PART_LETTERS and (stem := known(rest)):
            yield "prefix", (*accent.convert(prefix, PREFIXES[prefix].split()), *stem)
    for start, end in [] if steps else _halves(word):
        if (first := known(start)) and (second := known(end)):
            yield "compound", (*first, *(phoneme.replace("1", "2") for phoneme in second))


def _halves(word: str) -> list[tuple[str, str]]:
    """The ways to cut a compound, the most even first."""
    cuts = sorted(range(len(word)), key=lambda cut: abs(2 * cut - len(word)))
    return [
        halves
        for halves in ((word[:cut], word[cut:]) for cut in cuts)
        if all(len(half) >= MIN_PART_LETTERS or half in SHORT_PARTS for half in halves)
        and halves[1] not in ("ally", "ling")  # words, but far more often endings
    ]


def spellings(base: str, suffix: str) -> list[str]:
    """How what stands before a suffix may be spelled on its own, the likeliest way first."""
    if suffix == "s":
        if base.endswith("ie"):
            return [base, base[:-2] + "y"]
        if re.search("([sxzo]|[cs]h)e$", base):
            return [base, base[:-1]]
        return [] if base.endswith("s") else [base]
    if suffix == "y" and base.endswith(("bl", "i")):
        return []
    if base.endswith("i"):
        return [base[:-1] + "y", base]
    if suffix[0] not in "aeiy":
        return [base]
    if re.search(r"([^aeioulsf])\1$", base):
        return [base[:-1], base]
    if base.endswith("ss"):  # focussed
        return [base, base + "e", base[:-1]]
    if re.fullmatch(r"[^aeiou]+[aeiouy][^aeiouwxy]", base):  # "hoping" is never from "hop"
        return [base + "e"]
    if re.search(r"[^aeiou][aeiouy][^aeiouwxy]$|[cuvz]$|[^n]g$|[^aeioulr]l$|[^s]s$", base):
        return [base + "e", base]
    return [base, base + "e"]


def add_suffix(stem: Phonemes, suffix: str, accent: Accent = AMERICAN) -> Phonemes:
    if suffix == "s":
        return add_s(stem)
    if suffix == "ed":
        if stem[-1] in ("T", "D"):
            return (*stem, "IH0", "D")
        return (*stem, "T" if stem[-1] in VOICELESS else "D")
    if suffix == "ly" and stem[-4:] == ("IH0", "K", "AH0", "L"):  # logically
        stem = stem[:-2]
    elif suffix == "ly" and stem[-1] == "L":
        stem = stem[:-1]
    elif suffix in ("ly", "ful") and stem[-1] == "IY0":  # happily
        stem = (*stem[:-1], "AH0")
    return (*stem, *accent.convert(suffix, SUFFIXES[suffix].split()))
