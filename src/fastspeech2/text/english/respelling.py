"""Respellings: a word spelled as it sounds, with the stressed syllable in capitals: shiv-AWN."""

import re

from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.english.informal import PRONOUNCEABLE
from fastspeech2.text.english.lexicon import is_headword, is_initialism, look_up
from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes

MIN_WORD_LETTERS = 4  # a syllable that is a word this long sounds as that word: KNOW, gene
LONG = r"(?=(?:[b-df-hj-npqs-vz]|th)es?$)"  # before a silent e
# At each place in a syllable, the first pattern that matches gives the sounds.
_SOUNDS = rf"""
    ^one$ W AH N · ^two$ T UW · ^who$ HH UW · ^you$ Y UW · ^key$ K IY · ^the$ DH AH
    · (?:air|ayr|ehr|err+|are$)e? EH R · (?:eer|ear|ihr|irr+)e? IH R · (?:ire|yre?)$ AY ER
    · (?:oor|ure$) UH R · arr+ AE R · (?:ahr|aar|ar|orr+) AA R · (?:ohr|awr|oar|or)e? AO R
    · (?:uhr|[eiuə]r+) ER
    · a{LONG} EY · e{LONG} IY · [iy]{LONG} AY · o{LONG} OW · u{LONG} UW
    · (?:eye|igh|aye|ie|ye$|uy) AY · (?:ay|ai|ey|eigh|ei) EY · (?:ah|aa)h? AA · a[wu] AO
    · e[ea]+ IY · eh EH · ew UW · ih IH · o[hae] OW · (?:oo(?=k)|uu) UH · (?:oo+h?|ue) UW
    · o[wu] AW · o[yi] OY · (?:uh|ə) AH · y(?![aeiouə]) AY
    · (?:(?<=[aeiouy][^aeiouy])|(?<=[aeiouy][^aeiouy]{{2}}))e$ · (?<=[aeiouy][bdfklmnptv])e(?=s$)
    · a AE · e EH · i IH · o$ OW · o AA · u AH
    · t?ch CH · sh SH · th TH · dh DH · zh ZH · ph F · (?:kh|ck) K · gh G · wh W
    · qu(?=[aeiouy]) K W · ng NG · nk NG K · (?:dge?|j) JH
    · c(?=[eiy]) S · [cq] K · x K S · h HH"""
SOUNDS = [(re.compile(pattern), sounds) for pattern, *sounds in map(str.split, _SOUNDS.split("·"))]
FULL_VOWELS = ("AA", "AE", "AO", "AW", "AY", "EH", "EY", "OY")  # keep some stress
LONG_VOWELS = ("IY", "OW", "UW")  # keep some in the first syllable, and before a consonant
SYLLABIC = r"([^aeiouyə]+)([lmn])(?:(?<=l)e)?"  # the second syllables of TAY-ble and NAY-shn
SYLLABLE = rf"[^aeiou]*(?:[aeiouy]{{1,2}}|eye)[^aeiouy]*e?|{SYLLABIC}"
TELLTALE = r"[aeiou]h|zh|aw|(?:ee|oo|ay)$"  # usual in respellings, and rare in words


def syllables(written: str) -> list[str]:
    """A syllable ends at a hyphen, a dot, a space, or a change of case."""
    return re.findall(r"[A-Z]{2,}|[A-Z]?[a-zə]+|[A-Z]", written.replace("'", ""))


def is_respelling(written: str) -> bool:
    """Whether a given pronunciation, which could also be ARPAbet or IPA, is a respelling."""
    if not re.fullmatch(r"[A-Za-zə'·.\s\u2010-\u2013-]+", written):
        return False
    if written.islower():
        return "-" in written and bool(re.search("[aeioucstz]h|ee|oo|y", written))
    stressed = [part for part in syllables(written) if part.isupper()]
    is_spaced_arpabet = written.isupper() and " " in written
    return not is_spaced_arpabet and bool(stressed) and all(map(_has_vowel, stressed))


def is_respelling_in_prose(written: str, is_expected: bool) -> bool:
    """Tells shiv-AWN from non-EU. `is_expected` says that the context announces a respelling."""
    parts = written.split("-")
    stressed = [part.lower() for part in parts if part.isupper()]
    if not 0 < len(stressed) < len(parts) or not all(
        _has_vowel(part) and not is_initialism(part) and re.fullmatch(PRONOUNCEABLE, part)
        for part in stressed
    ):
        return False
    if not all(re.fullmatch(SYLLABLE, part.lower()) for part in parts):
        return False
    unusual = (part.lower() for part in parts if part.isupper() or not is_headword(part.lower()))
    is_telltale = any(re.search(TELLTALE, part) for part in unusual)
    return is_telltale or (is_expected and len(stressed[0]) > 2)


def _has_vowel(syllable: str) -> bool:
    return bool(re.search("(?i)[aeiou]|.y", syllable))


def parse_respelling(written: str, accent: Accent = AMERICAN) -> Phonemes:
    """The last syllable in capitals has the main stress, or else the first syllable."""
    parts = syllables(written)
    main = max((i for i, part in enumerate(parts) if part.isupper()), default=0)
    phonemes: list[str] = []
    for i, part in enumerate(parts):
        stress = "1" if i == main else "2" if part.isupper() else ""
        sounds = _sounds(part.lower(), bool(stress), i == len(parts) - 1)
        for sound in sounds:
            if sound[0] in "AEIOU":
                is_long = sound in LONG_VOWELS and (i == 0 or sound != sounds[-1])
                is_full = (is_long or sound in FULL_VOWELS) and i != main - 1
                sound, stress = sound + (stress or ("2" if is_full else "0")), "0"
            elif phonemes and phonemes[-1].rstrip("012") in (
                sound,
                "E" + sound,
            ):  # BUN-nee, FUR-ree
                continue
            phonemes.append(sound)
    return accent.convert("-".join(parts).lower(), phonemes)


def _sounds(syllable: str, is_stressed: bool, is_last: bool) -> list[str]:
    """The phonemes of a syllable, without stress."""
    is_word = len(syllable) >= MIN_WORD_LETTERS and not re.search("[aeiou]h|r", syllable)
    if (
        is_word
        and is_headword(syllable)
        and sum(map(is_vowel, listed := look_up(syllable) or ())) == 1
    ):
        return [phoneme.rstrip("012") for phoneme in listed]
    if not is_stressed:
        syllable = re.sub(r"(?<![aeiou])a$", "uh", syllable)
    if not is_stressed and is_last:
        syllable = re.sub(r"(?<=[^aeiou])[yi]$", "ee", syllable)
    if syllabic := re.fullmatch(SYLLABIC, syllable):
        syllable = "uh".join(syllabic.groups())
    found: list[str] = []
    at = 0
    while at < len(syllable):
        for pattern, sounds in SOUNDS:
            if match := pattern.match(syllable, at):
                found, at = found + sounds, match.end()
                break
        else:
            found, at = [*found, syllable[at].upper()], at + 1
    return found
