import pytest

from fastspeech2.text import read, symbols_of
from fastspeech2.text.symbols import CONSONANTS, GAPS, VOWELS
from fastspeech2.training.similar_symbols import similar_symbols

ENGLISH = ["", *"012", *GAPS, *CONSONANTS, *VOWELS]


@pytest.mark.parametrize(
    ("symbol", "similar"),
    [
        ("ʃ", "SH"),
        ("iː", "IY"),
        ("aɪ", "AY"),
        ("ts", "T S"),
        ("yː", "IY UW"),
        ("?", "?"),
        ("3", ""),
    ],
)
def test_ipa_starts_from_the_nearest_english_sounds(symbol, similar):
    assert similar_symbols(symbol, "de-x-native", ENGLISH, "en") == similar.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de-x-native", "Zwölf Boxkämpfer jagen Viktor quer über den großen Sylter Deich."),
        ("fr-x-native", "Un bon vin blanc, puis deux agneaux."),
        ("hi-x-native", "ढोल और घड़ी ठीक हैं।"),
    ],
)
def test_every_sound_has_a_start(language, text):
    sounds = {symbol.rstrip("012") for symbol in symbols_of(read(text, language))}
    assert [one for one in sounds if not similar_symbols(one, language, ENGLISH, "en")] == []


def test_between_two_languages_of_ipa_a_sound_starts_as_itself_or_its_nearest():
    known = ["", "1", "_", "a", "k", "ɾ"]
    found = [similar_symbols(one, "it-x-native", known, "es-x-native") for one in ("a", "kː", "r")]
    assert found == [["a"], ["k"], ["ɾ"]]


def test_letters_are_not_taken_for_sounds_and_british_vowels_start_as_american_ones():
    assert similar_symbols("a", "characters", ["a"], "de") == []
    assert similar_symbols("a", "de", ["a"], "characters") == []
    assert similar_symbols("OH", "en", ENGLISH, "en") == ["AO"]
