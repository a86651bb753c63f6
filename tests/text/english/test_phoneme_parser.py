"""Pronunciations in ARPAbet and IPA."""

import pytest

from fastspeech2.text.english.phoneme_parser import parse_phonemes

TOMATO = "T AH0 M AA1 T OW0"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (TOMATO, TOMATO),
        (TOMATO.lower(), TOMATO),
        ("/təˈmɑːtəʊ/", TOMATO),
        ("tə.'mɑ.toʊ", TOMATO),
        ("t ax m aa 1 t ow", TOMATO),
        ("K AE T", "K AE1 T"),
        ("ˈʤʌd͡ʒɪŋ", "JH AH1 JH IH0 NG"),
        ("ˈbʌɾn̩", "B AH1 T AH0 N"),
        ("ˌæftɚˈnuːn", "AE2 F T ER0 N UW1 N"),
        ("əbaʊt", "AH0 B AW1 T"),
        ("bɜːrd", "B ER1 D"),
    ],
)
def test_notations(written, expected):
    assert " ".join(parse_phonemes(written, "word")) == expected
