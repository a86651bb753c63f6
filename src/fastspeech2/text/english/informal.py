"""Words as people type them in haste: drawn out, without apostrophes, or without capitals."""

import re
from itertools import product

from fastspeech2.text.english.lexicon import is_headword, look_up
from fastspeech2.text.english.stems import MIN_PART_LETTERS

MAX_UNLISTED_INITIALISM_LETTERS = 4  # a longer string is more often a name: Lindt, Mbeki
MAX_DRAWN_OUT_RUNS = 4  # in one word, since each doubles the spellings to try
DRAWN_OUT = r"(([a-z])\2{2,}|(?<=..)([^aeiou])\3$)"
SHORT_WORDS = "ah aw go ha he hey hi me no oh so ugh um we yo you".split()  # not "goo" for gooo
ONSET = (
    "(?:[bcfgkpv][lr]|[dt][rw]|[bcdkprstwz]h|[st]hr|s[cfklmnptvw]|s[ckpt]r|[gk][nw]|[bdf]j"
    "|ts|wr|dz|[^aeiou])"
)
CODA = "[hlrw]?(?:[cpst]h|t?ch|ck|(?P<twice>.)(?P=twice)|[mn][bcdgjkpt]|[cfkps]t|s[kp]|ght|.)?"
PRONOUNCEABLE = rf"{ONSET}?[aeiouy](?:.*[aeiouy])?{CODA}[hsz]?"


def standard_spelling(word: str) -> str | None:
    """The word that an unlisted one stands for: "please" for pleeease, "don't" for dont."""
    if word.endswith("in") and look_up(word + "g"):
        return word + "'"
    contraction = re.sub(r"(?<=n)(?=t$)|(?<=.)(?=(?:ll|re|ve)$)|(?<=he)(?=s$)", "'", word)
    if contraction != word and look_up(contraction):
        return contraction
    runs = [run[0] for run in re.finditer(DRAWN_OUT, word)]
    if not 0 < len(runs) <= MAX_DRAWN_OUT_RUNS:
        return None
    pattern = re.sub(DRAWN_OUT, "{}", word)
    ways = [pattern.format(*way) for way in product(*((run[:2], run[0]) for run in runs))]
    listed = [way for way in ways if look_up(way)]
    common = [way for way in listed if way in SHORT_WORDS] + [*filter(is_headword, listed)]
    return next(iter(common + listed[::-1]), None)


def is_unpronounceable(word: str) -> bool:
    """Whether an unlisted word is so short and so unlike English that it is an initialism."""
    is_short = len(word) <= MAX_UNLISTED_INITIALISM_LETTERS
    return len(word) <= 2 or (is_short and not re.fullmatch(PRONOUNCEABLE, word))


def leading_letters(word: str) -> str:
    """The letters that are spelled before a word in a name such as dtype or ndarray."""
    for letters in (word[:1], word[:2]):
        stem = word[len(letters) :]
        is_stem = len(stem) >= MIN_PART_LETTERS and is_headword(stem)
        if is_stem and not re.match(rf"{ONSET}?[aeiouy]", word):
            return letters
    return ""
