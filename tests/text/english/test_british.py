import pickle
import random

import pytest

from fastspeech2 import Lexicon
from fastspeech2.text.english import lexicon
from fastspeech2.text.english.british import EXCEPTIONS
from fastspeech2.text.english.british_rules import to_british
from fastspeech2.text.english.pronounce import pronounce
from fastspeech2.text.languages import BRITISH, ENGLISH, front_end
from fastspeech2.text.reader import read
from fastspeech2.text.symbols import BRITISH_PHONEMES, PHONEMES, SYMBOLS, is_vowel


def said(sentence):
    """The phonemes of the word that is marked with a tilde."""
    place = sentence.index("~")
    words = read(sentence.replace("~", ""), BRITISH)
    return next(" ".join(word.symbols[:-1]) for word in words if word.span[0] == place)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A ~tomato.", "T AH0 M AA1 T OW0"),
        ("The ~schedule.", "SH EH1 D Y UW0 L"),
        ("A ~lot.", "L OH1 T"),
        ("Come ~near.", "N IA1"),
        ("A ~square.", "S K W EA1"),
        ("A ~cure.", "K Y UA1"),
        ("Be ~social.", "S OW1 SH AH0 L"),
        ("From A to ~Z.", "Z EH1 D"),
        ("The ~car broke down.", "K AA1"),
        ("The ~car is here.", "K AA1 R"),
        ("The ~car, I think.", "K AA1"),
        ("The ~car's here.", "K AA1 Z"),
        ("The ~letter arrived.", "L EH1 T AH0 R"),
        ("My ~mother'll come.", "M AH1 DH AH0 L"),
        ("Two ~dances.", "D AA1 N S IH0 Z"),
        ("Our ~batteries.", "B AE1 T AH0 R IY0 Z"),
        ("It is ~undanceable.", "AH2 N D AA1 N S AH0 B AH0 L"),
        ("A cup ~of tea.", "AH0 V"),
        ("Fish ~and chips.", "AE0 N D"),
        ("What is it made ~of?", "OH1 V"),
        ("It is ~for you.", "F AH0"),
        ("It is ~for us.", "F AH0 R"),
        ("We keep no ~records.", "R EH1 K AO0 D Z"),
        ("It ~records every call.", "R IH0 K AO1 D Z"),
        ("Don't ~tear it.", "T EA1 R"),
        ("A ~tear fell.", "T IA1"),
    ],
)
def test_words_are_said_as_in_britain(sentence, expected):
    assert said(sentence) == expected


@pytest.mark.parametrize(
    ("word", "american", "expected"),
    [
        ("zorbot", "Z AO1 R B AA2 T", "Z AO1 B OH0 T"),
        ("snurry", "S N ER1 IY0", "S N AH1 R IY0"),
        ("glarrow", "G L EH1 R OW0", "G L AE1 R OW0"),
        ("newmere", "N UW1 M IH2 R", "N Y UW1 M IA0 R"),
        ("blafter", "B L AE1 F T ER0", "B L AA1 F T AH0 R"),
    ],
)
def test_rules_convert_an_unlisted_word(word, american, expected):
    assert " ".join(to_british(word, american.split())) == expected


def test_r_is_only_before_vowels_and_all_phonemes_are_known():
    words = random.Random(0).sample(lexicon.PATH.read_text().splitlines(), 600)
    for word in read(", ".join(line.split("\t")[0] for line in words), BRITISH):
        assert set(word.symbols) <= set(SYMBOLS)
        assert any(map(is_vowel, word.symbols)) or not any(map(is_vowel, pronounce(word.spoken)))
        for one, after in zip(word.symbols, word.symbols[1:], strict=False):
            assert one != "R" or is_vowel(after) or after == "_"


def test_the_exceptions_are_sorted_for_the_search():
    lines = EXCEPTIONS.read_text().splitlines()
    assert lines == sorted(lines)


def test_older_voices_keep_their_symbols():
    assert SYMBOLS[-len(BRITISH_PHONEMES) :] == BRITISH_PHONEMES
    assert set(lexicon.PATH.read_text().split()) & set(SYMBOLS) == set(PHONEMES)


@pytest.mark.parametrize(
    ("given", "american", "british"),
    [
        ("ˈlɒtə", "L AA1 T AH0", "L OH1 T AH0"),
        ("nɪə", "N IH1 AH0", "N IA1"),
        ("ˈkamərə", "K AA1 M ER0 AH0", "K AE1 M AH0 R AH0"),
        ("L OH1 T", "L AA1 T", "L OH1 T"),
        ("B AH1 T ER0", "B AH1 T ER0", "B AH1 T AH0 R"),
        ("KON-er", "K AA1 N ER0", "K OH1 N AH0 R"),
    ],
)
def test_a_given_pronunciation_is_read_in_each_accent(given, american, british):
    entries = pickle.loads(pickle.dumps(Lexicon({"word": given})))
    for language, expected in ((ENGLISH, american), (BRITISH, british)):
        assert " ".join(front_end(language).phonemes(given, "word")) == expected
        (found,) = entries.for_language(language).find("word")
        assert " ".join(found.phonemes) == expected
