"""Words as people type them in haste: drawn out, without apostrophes, or without capitals."""

import re
from itertools import product

from fastspeech2.text.english.lexicon import MAX_INITIALISM_LETTERS, is_headword, look_up

MAX_DRAWN_OUT_RUNS = 4  # in one word, since each doubles the spellings to try
DRAWN_OUT = r"(([a-z])\2{2,}|(?<=..)([^aeiou])\3$)"
SHORT_WORDS = "ah aw go ha he hey hi me no oh so ugh um we yo you".split()  # not "goo" for gooo
ONSET = "(?:[bcfgkpv][lr]?|[dt][rw]?|[cpstwz]h|[st]hr|s[cfklmnptvw]|s[ckpt]r|[gk][nw]|ts|wr|dz)"
CODA = "(?:[hlrw]?(?:[cpst]h|t?ch|ck|[mn][bcdgjkpt]?|[cfkps]t|s[kp]|ght?|[dz]h|.)?[esz]?)"
PRONOUNCEABLE = rf"(?:{ONSET}|[^aeiou])?[aeiouy](?:.*[aeiouy])?{CODA}"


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
    syllables = len(re.findall("[aeiouy]+", word))
    if len(word) > MAX_INITIALISM_LETTERS - (syllables > 1):  # Mbeki is a name
        return False
    return len(word) <= 2 or not re.fullmatch(PRONOUNCEABLE, word)
