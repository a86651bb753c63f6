"""The table of languages, and a tiny language that shows what a new one needs."""

import json
import re
from dataclasses import replace
from operator import length_hint

import fixed
import numpy as np
import pytest
from reading import needs_espeak, read

from fastspeech2 import InputError, Lexicon, Voice
from fastspeech2.cli import main
from fastspeech2.text import symbols_of
from fastspeech2.text.front_end import ENGLISH, NATIVE, FrontEnd, Keywords
from fastspeech2.text.generic.espeak_front_end import EspeakFrontEnd
from fastspeech2.text.languages import (
    BRITISH,
    FRONT_ENDS,
    code_for_training,
    front_end,
    shares_lexicon,
    shares_symbols,
)
from fastspeech2.text.symbols import GAPS, SPACE, SYMBOLS

CHARS = "characters"
CODE = "de" + NATIVE
DIGITS = "null eins zwei drei vier funf sechs sieben acht neun".split()
LETTERS = dict(
    zip(
        "abcdefghiklmnoprstuvwz",
        "AA1 B K D EH1 F G HH IY1 K L M N OW1 P R S T UW1 F V S".split(),
        strict=True,
    )
)


class Tiny(FrontEnd):
    """It has one phoneme for each letter, and says a number's digits from last to first."""

    keywords = Keywords(chapter_heading=r"Kapitel \d+", chapter_example="Kapitel 1")
    unreadable_reason = "Tiny has no such letter"

    def plain(self, shown):
        return None if any(c.isalpha() and c.lower() not in LETTERS for c in shown) else shown

    def scan(self, plain, position=0):
        for word in re.compile(r"[0-9]+|[A-Za-z]+").finditer(plain, position):
            digits = [DIGITS[int(c)] for c in reversed(word[0]) if c.isdigit()]
            yield word.span(), " und ".join(digits) or word[0].lower()

    def symbols(self, token, following, gap):
        return (*(token.phonemes or (LETTERS.get(c, SPACE) for c in token.spoken)), gap)

    def phonemes(self, written, word, is_ipa=False):
        return tuple(written.split())


class OwnNumbers(EspeakFrontEnd):
    """It keeps espeak-ng's phonemes, and says a number digit by digit."""

    def scan(self, plain, position=0):
        for span, word in super().scan(plain, position):
            yield span, " ".join(DIGITS[int(c)] for c in word) if word.isdecimal() else word


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(FRONT_ENDS, CODE, f"{__name__}:Tiny")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("tiny") / "tiny.voice"
    replace(fixed.voice_file(), language=CODE).save(path)
    return path


@pytest.fixture
def tiny(path):
    return Voice.load(path)


def test_alphabets():
    assert front_end("en").alphabet(["AA1"]) == list(SYMBOLS)
    assert front_end(CHARS).alphabet("ба_а.") == [*GAPS, "а", "б"]
    assert [front_end(name).name for name in ("EN", "Chars")] == ["en", CHARS]


def test_no_front_end_takes_a_code_of_espeak():
    assert all(code == ENGLISH or code.endswith(NATIVE) for code in FRONT_ENDS)


@needs_espeak
def test_a_stored_code_keeps_its_symbols_when_its_language_gains_a_front_end():
    assert read("Tag", "de")[0].symbols == ("t", "ɑː1", "k", ".")
    assert read("Tag", CODE)[0].symbols == ("T", "AA1", "G", ".")
    assert [front_end(code).tag for code in ("de", "en-gb")] == ["de", "en-gb"]


@needs_espeak
def test_a_language_can_keep_espeaks_phonemes_and_replace_its_numbers(monkeypatch):
    monkeypatch.setitem(FRONT_ENDS, CODE, f"{__name__}:OwnNumbers")
    assert (front_end(CODE).name, front_end(CODE).tag) == (CODE, "de")
    ours = read("Es sind 42 Tage.", CODE, lexicon=Lexicon({"Tage": "Jahre"}, CODE))
    assert [word.spoken for word in ours] == ["es", "sind", "vier zwei", "jahre"]
    assert symbols_of(ours) == symbols_of(read("Es sind vier zwei Jahre.", "de"))


def test_a_front_end_that_this_version_lacks_is_not_replaced_by_espeak():
    with pytest.raises(InputError, match="no language 'sv-x-native' in this version"):
        front_end("sv" + NATIVE)


@needs_espeak
@pytest.mark.parametrize(
    ("given", "stored", "tag"),
    [
        ("de", "de-x-native", "de"),
        ("nl_BE.UTF-8", "nl-x-native", "nl"),
        ("FR", "fr-x-native", "fr-fr"),
        ("fr-be", "fr-be-x-native", "fr-be"),
        ("es-MX", "es-419-x-native", "es-419"),
        ("pt", "pt-x-native", "pt-br"),
        ("pt_BR", "pt-x-native", "pt-br"),
        ("pt-PT", "pt", "pt"),
        ("hi-x-native", "hi-x-native", "hi"),
        ("ru", "ru", "ru"),
        ("en", "en", "en-us"),
        ("en-gb", "en-gb", "en-gb"),
        ("chars", CHARS, "und"),
    ],
)
def test_a_new_voice_gets_the_readings_of_its_language(given, stored, tag, monkeypatch):
    monkeypatch.delitem(FRONT_ENDS, CODE)
    assert (code_for_training(given), front_end(stored).tag) == (stored, tag)


@needs_espeak
def test_a_voice_from_portugal_stays_so_in_further_training():
    assert code_for_training("pt", earlier="pt") == "pt"


@needs_espeak
def test_the_codes_that_share_symbols_and_lexicons():
    assert shares_symbols("fr-fr", "fr-x-native")
    assert not shares_symbols("pt", "pt-x-native")
    assert not shares_symbols("en-gb", BRITISH)
    assert shares_lexicon("pt", "pt-x-native")
    assert shares_lexicon(ENGLISH, BRITISH)
    assert not shares_lexicon(ENGLISH, "en-gb")


def test_tags():
    assert [front_end(code).tag for code in (ENGLISH, CHARS, CODE)] == ["en-us", "und", "de"]


def test_a_new_language_reads_numbers_its_own_way(tiny):
    speech = tiny.speak("Das **sind** 42.")
    assert tiny.language == CODE
    assert [word.spoken for word in speech.words] == ["das", "sind", "zwei und vier"]
    assert list(speech.words[0].phonemes) == ["D", "AA1", "S"]
    assert speech.samples.std() > 0.01


def test_a_new_language_has_lexicons_without_english_endings(tiny):
    entries = {"Tag": "M UW1"}
    for lexicon in (entries, Lexicon(entries, CODE)):
        words = tiny.speak("Tag Tags Tag's", lexicon=lexicon).words
        assert [" ".join(w.phonemes) for w in words] == ["M UW1", "T AA1 G S", "M UW1", "S"]
    with pytest.raises(InputError, match=CODE):
        tiny.speak("Tag", lexicon=Lexicon(entries))


def test_a_new_language_has_ssml(tiny, caplog):
    speech = tiny.speak(
        '<speak xml:lang="de-DE"><sub alias="21">a</sub><break time="1s"/>'
        '<mark name="m"/><phoneme ph="M UW1">Tag</phoneme></speak>'
    )
    first, second = speech.words
    assert (first.spoken, list(second.phonemes)) == ("eins und zwei", ["M", "UW1"])
    assert second.start - first.end == pytest.approx(1, abs=0.02)
    assert speech.marks[0].time == pytest.approx(second.start)
    assert not caplog.records


def test_a_new_language_streams(tiny):
    text = "Es sind 42. Das ist gut. Bis bald."
    characters = iter(text)
    chunks = tiny.stream(characters)
    first = next(chunks)
    assert length_hint(characters) > 0
    samples = np.hstack([first.samples, *(chunk.samples for chunk in chunks)])
    np.testing.assert_array_equal(samples, tiny.speak(text).samples)


def test_a_new_language_gets_no_english(tiny, caplog):
    with pytest.raises(InputError, match="'π'.*Tiny has no such letter"):
        tiny.speak("Das π")
    words = read("inter-\nnational 你好", CODE, unreadable="describe")
    assert [word.spoken for word in words] == ["inter", "national"]
    assert "skipped '你好'" in caplog.text


def test_a_new_language_has_its_own_chapters(path, tmp_path, fails):
    options = ["--voice", str(path), "--split", "chapter", "-o", str(tmp_path / "a.wav")]
    text = "Kapitel 1\nGut.\n\nChapter 5\nSo.\n\nKapitel 12\nEnde."
    assert main(["say", text, *options, "--timestamps", str(tmp_path / "a.json")]) == 0
    parts = [
        json.loads(file.read_text("utf-8"))["words"] for file in sorted(tmp_path.glob("*.json"))
    ]
    assert [words[1]["spoken"] for words in parts] == ["eins", "zwei und eins"]
    assert '"Kapitel 1"' in fails("say", "Chapter 1\nGut.", *options)
