import random
import re
import string
import subprocess
import sys

import pytest

from fastspeech2.text.english import heteronyms, lexicon, stems
from fastspeech2.text.english.heteronyms import choose, is_heteronym, readings_of
from fastspeech2.text.english.pronounce import pronounce
from fastspeech2.text.english.stems import add_s
from fastspeech2.text.symbols import PHONEMES

HETERONYMS = sorted(set(re.findall(r"^[a-z]+", heteronyms.TABLE.read_text("utf-8"), re.MULTILINE)))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I [read] it yesterday.", "R EH1 D"),
        ("Please [read] this.", "R IY1 D"),
        ("[Close] the door.", "K L OW1 Z"),
        ("[CLOSE] THE DOOR!", "K L OW1 Z"),
        ("That was [close].", "K L OW1 S"),
        ("We [live] here.", "L IH1 V"),
        ("[live] music", "L AY1 V"),
        ("[lead] pipe", "L EH1 D"),
        ("You [lead] the way.", "L IY1 D"),
        ("[Record] a record.", "R IH0 K AO1 R D"),
        ("Record a [record].", "R EH1 K ER0 D"),
        ("The [record's] sleeve was torn.", "R EH1 K ER0 D Z"),
        ("It [records] every call.", "R IH0 K AO1 R D Z"),
        ("We keep no\n[records].", "R EH1 K ER0 D Z"),
        ("[Wind] the clock.", "W AY1 N D"),
        ("a [tear] fell", "T IH1 R"),
        ("[Use] it.", "Y UW1 Z"),
        ("What's the [use]?", "Y UW1 S"),
        ("I [used] to swim.", "Y UW1 S T"),
        ("Sand is [used] to make glass.", "Y UW1 Z D"),
        ("I'll [present] the present.", "P R IY0 Z EH1 N T"),
        ("I'll present the [present].", "P R EH1 Z AH0 N T"),
        ("in a [minute]", "M IH1 N AH0 T"),
        ("Don't [desert] me.", "D IH0 Z ER1 T"),
        ("She is [Polish].", "P OW1 L IH0 SH"),
        ("[Polish] your boots.", "P AA1 L IH0 SH"),
        ("[House].", "HH AW1 S"),
    ],
)
def test_a_sentence_chooses_the_reading(sentence, expected):
    assert " ".join(choose(*re.split(r"[\[\]]", sentence))) == expected


def test_heteronyms_are_told_from_other_words():
    assert all(map(is_heteronym, ["read", "record", "records", "record's", "lives", "bows"]))
    assert not any(map(is_heteronym, ["hello", "reads", "closes", "recordss", "s", "'s", ""]))


@pytest.mark.parametrize("word", HETERONYMS)
def test_readings_are_well_formed_and_survive_any_context(word):
    readings = readings_of(word)
    options = {reading.phonemes for reading in readings}
    assert len(options) == len(readings) > 1
    for reading in readings:
        assert set(reading.phonemes) <= set(PHONEMES)
        assert "".join(reading.phonemes).count("1") == 1
        assert set(reading.tags) <= {*heteronyms.PARTS_OF_SPEECH, "name"}
    for context in ["", ".", '"', "\n\n", "3.5% #€", "all all all", "word " * 1000]:
        assert choose(context, word.title(), context) in options


@pytest.mark.slow
def test_weights_are_not_loaded_until_a_choice_is_made():
    code = "from fastspeech2.text.english.heteronyms import *; is_heteronym('read')"
    code += "; assert load.cache_info().currsize == 0"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("emojis", "IH0 M OW1 JH IY0 Z"),
        ("checkboxes", "CH EH1 K B AA2 K S IH0 Z"),
        ("whooshed", "W UW1 SH T"),
        ("syncing", "S IH1 NG K IH0 NG"),
        ("memer", "M IY1 M ER0"),
        ("blurrier", "B L ER1 IY0 ER0"),
        ("swipeable", "S W AY1 P AH0 B AH0 L"),
        ("unswiped", "AH0 N S W AY1 P T"),
        ("harbourless", "HH AA1 R B ER0 L AH0 S"),
        ("centring", "S EH1 N T ER0 IH0 NG"),
        ("dragonfruit", "D R AE1 G AH0 N F R UW2 T"),
        ("dragonwatches", "D R AE1 G AH0 N W AA2 CH IH0 Z"),
        ("microbatch", "M AY2 K R OW0 B AE1 CH"),
        ("dragonfruit's", "D R AE1 G AH0 N F R UW2 T S"),
        ("kids'", "K IH1 D Z"),
        ("walkin'", "W AO1 K IH0 N"),
        ("tom'll", "T AA1 M AH0 L"),
        ("anna'd", "AE1 N AH0 D"),
        ("she'd've", "SH IY1 D AH0 V"),
    ],
)
def test_an_unlisted_word_comes_from_its_stem(word, expected):
    assert lexicon.look_up(word) is None
    assert " ".join(pronounce(word)) == expected


@pytest.mark.parametrize("word", ["hoping", "hopping", "carried", "cities", "wishes", "happily"])
def test_a_hidden_word_is_rebuilt(word):
    assert stems.derive(word, hidden={word})[1] == lexicon.look_up(word)


def test_names_are_no_parts_of_compounds():
    assert lexicon.look_up("johnson")
    assert lexicon.is_headword("dragon")
    assert not lexicon.is_headword("johnson")
    assert stems.derive("johnsondragon") is None


def test_the_ending_follows_the_last_sound():
    endings = [add_s(pronounce(word))[-2:] for word in ("cat", "dog", "horse")]
    assert endings == [("T", "S"), ("G", "Z"), ("IH0", "Z")]


@pytest.mark.parametrize("piece", ["re", "ed", "s", "a's", "in'", "un", "less", "our", "x", "n't"])
@pytest.mark.slow
def test_a_long_string_is_said(piece):
    for length in (27, 30, 100):
        phonemes = pronounce((piece * 100)[:length])
        assert phonemes
        assert set(phonemes) <= set(PHONEMES)


@pytest.mark.parametrize(
    "parts", ["lib X M L", "lib S S L", "lib P N G", "open J D K", "un P K G", "P K G config"]
)
def test_a_guess_spells_the_consonants_that_it_cannot_say(parts):
    def sounds(word):
        return [phoneme.rstrip("012") for phoneme in pronounce(word)]

    expected = [sound for part in parts.split() for sound in sounds(part)]
    assert sounds(parts.replace(" ", "").lower()) == expected


def test_any_string_of_letters_has_a_pronunciation():
    rng = random.Random(0)
    for _ in range(150):
        word = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 16)))
        sounds = pronounce(word)
        assert sounds
        assert set(sounds) <= set(PHONEMES)
