"""British phonemes from American ones. The spelling tells apart the vowels that America merged."""

import re
from collections.abc import Sequence

from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes

# The rules apply in order to a word such as "K AA1<o>t T", where each vowel has its letters in
# brackets, and after them the letters up to the next vowel.
VOWEL = r"[A-Z]{2}\d"
CODA_R = rf"\S* R(?! {VOWEL})"
RULES = [
    (r"(?<!AH)(?<!ER)2(?!.*1)", "0"),  # no stress after the main one
    (r"ER([12])(?=<[uo]u?>rr?\S* [A-Z]{2}\d)(?=<u>rr|<ou?>)\S*", r"AH\1<u> R"),  # hurry
    (r"ER0\S*", "AH0<> R"),  # letter
    (r"(ER\d\S*)(?! R)(?= |$)", r"\1 R"),  # stir
    (rf"AA(?=\d<o[wh]?>)(?!{CODA_R})", "OH"),  # lot
    (r"(?<=W )A[AO](?=\d<a>(?!l[lk]))(?!\S* R)", "OH"),  # wash
    (r"AO(?=\d<o>)(?!\S* R)|AO(?=\d<o>rr\S* R [A-Z]{2}\d)", "OH"),  # cloth, horrid
    (r"AA(?=\d<a[uw]>|\d<ou>gh)", "AO"),  # caught
    (r"OW(?=\d\S* R(?: |$))(?!\S* R [A-Z]{2}\d)", "AO"),  # four
    (rf"I[HY](?=\d{CODA_R})|I[HY](?=[12]<(?:e[ae]?|ie)>\S* R)", "IA"),  # near
    (r"EH(?=\d<a>rr)", "AE"),  # marry
    (rf"EH(?=\d{CODA_R})|EH(?=\d<(?:a[ie]?|e[ai])>\S* R)", "EA"),  # square
    (r"UH(?=\d\S* R)", "UA"),  # cure
    (r"(?<!\S)([TDN]|TH) (?=(?:UW|UA)\d<(?:u[ei]?|e[uw])>)", r"\1 Y "),  # new
    (r"IY(\d)\S* AH0", r"IA\1"),  # idea
    (r"AH0(?=<[iy]>)(?!\S* (?:L|R)(?! [A-Z]{2}\d))", "IH0"),  # rabbit
    (r"AH0(?=<e>(?:[dst]|st|ts)? (?:[DZT]|S T|T S)$|<a>g\S* JH)", "IH0"),  # boxes, village
    (r"^([BDR] |P R )(?:IY|AH)0(?=<e>\S* (?![A-Z]{2}\d))", r"\1IH0"),  # begin
    (r"AE(?=1<a>(?:ft|s[kpt]|ss$|nc[eh]|ff|th )\S* ?)", "AA"),  # bath
    (r"<\S*", ""),
    (rf" R(?! {VOWEL}|$)", ""),  # cart
]
SYLLABLE = r"((?:(?<!q)u|[aeio]|y(?![aeiou]))+(?:w(?![aeiouh]))?|(?<=[^aeiou])y)((?:qu|[^aeiouy])*)"
SILENT_E = r"(?<=[aeiouy][^aeiouy])e(?=[sd]?$|ly|ment|ful|less|ness)|(?<=[^aeiouyl])e(?=[sd]?$)"
HIATUS = r"(?<=[iu])(?=[ao])|(?<=e)(?=o)|(?<=[aeiouy])(?=ing|ers?$)"


def to_british(spelling: str, american: Sequence[str]) -> Phonemes:
    """A final R is kept, for a vowel that may follow."""
    syllables = iter(_syllables(spelling, sum(map(is_vowel, american))))
    word = " ".join(
        phoneme + "<{}>{}".format(*next(syllables, ("", ""))) if is_vowel(phoneme) else phoneme
        for phoneme in american
    )
    for pattern, replacement in RULES:
        word = re.sub(pattern, replacement, word)
    return tuple(word.split())


def _syllables(spelling: str, count: int) -> list[tuple[str, str]]:
    """The letters of each vowel and those after it, in the way that best gives `count` vowels."""
    spelling = spelling.replace("'", "")
    without_e = re.sub(SILENT_E, "E", spelling)
    ways = (spelling, without_e, re.sub(HIATUS, "-", spelling), re.sub(HIATUS, "-", without_e))
    found = (re.findall(SYLLABLE, way) for way in ways)
    best = min(found, key=lambda syllables: abs(len(syllables) - count))
    return [(vowel, rest.lower()) for vowel, rest in best]
