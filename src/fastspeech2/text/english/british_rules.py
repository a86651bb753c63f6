"""British phonemes from American ones. The spelling tells apart the vowels that America merged."""

import re
from collections.abc import Sequence

from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes

# The rules apply in order to a word such as "K AA1<o>t T". Each vowel is followed by its letters
# in angle brackets, and then by the letters up to the next vowel.
VOWEL = r"[A-Z]{2}\d"
CONSONANTS = r"\S*(?: [A-Z]+\b)*"  # the rest of a vowel's letters, and the sounds up to the next
CODA_R = rf"\S* R(?! {VOWEL})"
WEAK_AFTER_R = r"\S* R (?:AH0<[aeio]>\w|IH\d<[aeiy]>(?!ng))"  # not an ending such as -y or -ing
RULES = [
    (rf"(?<!AH|ER)2(?!.*1)|(?<=IH)2(?={CONSONANTS} [A-Z]{{2}}1)", "0"),  # costume, include
    (r"^AH0(?=<u>)", "AH2"),  # unfair
    (rf"ER([12])(?:<u>rr|<ou?>)\S*(?= {VOWEL})", r"AH\1<u> R"),  # hurry
    (r"ER0\S*", "AH0<> R"),  # letter
    (r"(ER\d\S*+)(?! R)", r"\1 R"),  # stir
    (rf"AA(?=\d<o[wh]?>)(?!{CODA_R})", "OH"),  # lot
    (r"(?<=W )A[AO](?=\d<a>(?!l[lk]))(?!\S* R)", "OH"),  # wash
    (r"AO(?=\d<o>)(?!\S* R)", "OH"),  # cloth
    (rf"AO(?=\d<o>(?:rr\S* R {VOWEL}|{WEAK_AFTER_R}))", "OH"),  # sorry, forest
    (r"AA(?=\d<a[uw]>|\d<ou>gh)", "AO"),  # caught
    (rf"OW(?=\d{CODA_R})", "AO"),  # four
    (rf"I[HY](?=\d{CODA_R}|[12]<(?:e[ae]?|ie)>\S* R)", "IA"),  # near
    (rf"EH(?=\d<a>(?:rr|{WEAK_AFTER_R}))", "AE"),  # marry, carol
    (rf"EH(?=\d{CODA_R}|\d<(?:a[ie]?|e[ai])>\S* R)", "EA"),  # square
    (r"UH(?=\d\S* R)", "UA"),  # cure
    (r"\b([TDN]|TH) (?=(?:UW|UA)\d<(?:u[ei]?|e[uw])>)", r"\1 Y "),  # new
    (r"IY(\d)\S* AH0", r"IA\1"),  # idea
    (rf"IY0(?=<[iy]>{CONSONANTS} {VOWEL})", "IH0"),  # radio, anything
    (r"\b(Y|CH|JH) (?:AH|UW)0(?=<u>)", r"\1 UH0"),  # popular
    (r"[AI]H0(?=<i>[sz] Z EY1)", "AY0"),  # organisation
    (r"(?<=K )AH0<a>ll (?=L IY0\S*$)", ""),  # logically
    (rf"AH0(?=<[iy]>)(?!\S* [LR](?! {VOWEL}))", "IH0"),  # rabbit
    (r"AH0(?=<e>\S* (?:[DZT]|S T|T S)$|<a>g\S* JH)", "IH0"),  # boxes, village
    (rf"^([BDR] |P R |)(?:IY|AH|EH)0(?=<e>\S* (?!{VOWEL}))", r"\1IH0"),  # begin, enjoy
    (r"AE(?=1<a>(?:ft|s[kpt]|nc|ff))", "AA"),  # craft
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
