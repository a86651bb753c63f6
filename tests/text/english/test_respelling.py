import random

import pytest

from fastspeech2 import InputError, Lexicon
from fastspeech2.text.english.phoneme_parser import parse_phonemes
from fastspeech2.text.english.pronounce import pronounce
from fastspeech2.text.english.respelling import is_respelling_in_prose
from fastspeech2.text.languages import ENGLISH, front_end
from fastspeech2.text.symbols import PHONEMES


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((way, "SH IH0 V AO1 N") for way in ("shiv-AWN", "Shiv-AWN", "shiv AWN", "shivAWN")),
        ("/shiv–AWN/", "SH IH0 V AO1 N"),
        ("WIN", "W IH1 N"),
        ("EE-fa", "IY1 F AH0"),
        ("ee-fuh", "IY1 F AH0"),
        ("uh-OH", "AH0 OW1"),
        ("SEER-shə", "S IH1 R SH AH0"),
        ("her-MY-oh-nee", "HH ER0 M AY1 OW0 N IY0"),
        ("KAY-suh-DEE-yuh", "K EY2 S AH0 D IY1 Y AH0"),
        ("NAY-shn", "N EY1 SH AH0 N"),
        ("KATE-lin", "K EY1 T L IH0 N"),
        ("BUN-ny", "B AH1 N IY0"),
        ("TAY-buhl", "T EY1 B AH0 L"),
        ("KNOW-ble", "N OW1 B AH0 L"),
    ],
)
def test_a_respelling_is_parsed(written, expected):
    assert " ".join(parse_phonemes(written, "word")) == expected


def test_a_respelling_serves_wherever_a_pronunciation_does(tmp_path):
    english, expected = front_end(ENGLISH), ("SH", "IH0", "V", "AO1", "N")
    (tmp_path / "names.txt").write_text("Siobhan shiv-AWN\n")
    assert next(Lexicon.load(tmp_path / "names.txt").find("Siobhan")).phonemes == expected
    assert english.phonemes("shiv-AWN", "Siobhan", is_ipa=True) == expected
    assert pronounce(english.alias("shiv-AWN")) == pronounce(english.alias("shiv AWN")) == expected
    assert english.alias("the US") == "the U S"


@pytest.mark.parametrize("written", ["K AE TT", "AH IX", "K-AE-TT", "shiv-AWN1"])
def test_mistyped_arpabet_is_no_respelling(written):
    with pytest.raises(InputError, match="not an ARPAbet symbol"):
        parse_phonemes(written, "word")


def test_prose_has_respellings_and_hyphenated_capitals():
    assert all(is_respelling_in_prose(x, False) for x in ("shiv-AWN", "KEEN-wah", "EE-fuh"))
    assert is_respelling_in_prose("SEG-way", True)
    assert not any(is_respelling_in_prose(x, False) for x in ("SEG-way", "SIM-free", "TWO-day"))
    others = (
        "non-EU",
        "US-made",
        "AI-free",
        "anti-NATO",
        "AWS-run",
        "GPU-bound",
        "X-ray",
        "PC-ish",
    )
    assert not any(is_respelling_in_prose(x, True) for x in others)


def test_any_respelling_gives_known_phonemes_and_one_main_stress():
    rng = random.Random(0)
    for _ in range(500):
        a, b, c = ("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=k)) for k in (3, 2, 2))
        phonemes = parse_phonemes(f"{a}-{(b + rng.choice('aeiou') + c).upper()}", "word")
        assert set(phonemes) <= set(PHONEMES)
        assert "".join(phonemes).count("1") == 1
