"""The languages that have a table. The rows of readings.tsv are model-written."""

import random
import re
import string
import unicodedata
from pathlib import Path

import pytest
from reading import needs_espeak, read, seeds

from fastspeech2 import InputError, Lexicon
from fastspeech2.books import chapters
from fastspeech2.text import TextOptions, read_sentences, symbols_of
from fastspeech2.text.front_end import NATIVE
from fastspeech2.text.languages import front_end
from fastspeech2.text.questions import rises
from fastspeech2.text.symbols import GAPS

pytestmark = needs_espeak

TABLE = Path(__file__).with_name("readings.tsv").read_text("utf-8")
ROWS = [line.split("\t") for line in TABLE.splitlines()]
LANGUAGES = "de nl es fr it pt hi".split()
GERMAN = "de" + NATIVE


def said(text, language, **options):
    parts = read_sentences(text, TextOptions(**options), language + NATIVE)
    return " | ".join(" ".join(word.spoken for word in part) for part in parts)


def sounds(text, code):
    return " ".join(symbols_of(read(text, code))[1:-1])


def random_text(rng, language):
    rows = [written.split() for code, written, _ in ROWS if code == language]
    between = [" "] * 6 + [". ", ". ", "", "-", "/", "\n", "\n\n", ".", ":"]
    pieces = (rng.choice(rows)[rng.randrange(4) :][: rng.randint(1, 4)] for _ in range(12))
    return "".join(" ".join(piece) + rng.choice(between) for piece in pieces)


@pytest.mark.parametrize(("language", "written", "spoken"), ROWS)
def test_written_forms(language, written, spoken):
    assert said(written, language) == spoken
    assert said(unicodedata.normalize("NFD", written), language) == spoken
    assert said(iter(written), language) == spoken


@pytest.mark.parametrize("language", LANGUAGES)
def test_initials_are_letters_and_end_no_sentence(language):
    for letter in string.ascii_uppercase + "É":
        names = [f"J. {letter}. Kelly", f"S. {letter}. Kelly", f"{letter}. Kelly"]
        for name in names[: 2 if (language, letter) == ("fr", "M") else 3]:  # monsieur
            assert said(name, language) == name.lower()
            assert said(f"Foto 1987 {name}", language).endswith(name.lower())


@pytest.mark.parametrize("language", LANGUAGES)
@seeds(20, quick=4)
def test_a_stream_reads_as_the_whole_does_and_loses_nothing(language, seed):
    text = random_text(random.Random(seed), language)
    options = TextOptions(unreadable="skip"), language + NATIVE
    whole = list(read_sentences(text, *options))
    assert list(read_sentences(iter(text), *options)) == whole
    words = [word for part in whole for word in part]
    covered = {at for word in words for at in range(*word.span)}
    assert all(at in covered for at, c in enumerate(text) if c.isalnum() and c not in "ºª")
    for word in words:
        assert text[slice(*word.span)] == word.text
        assert not re.search(r"\d", word.spoken)
        kinds = "".join("_" if symbol in GAPS else "x" for symbol in word.symbols)
        assert re.fullmatch("x+_" * len(word.said), kinds)


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_number_has_words(language):
    rng, front = random.Random(0), front_end(language + NATIVE)
    for size in [*range(1, 17)] * 4:
        digits = str(rng.randrange(10 ** (size - 1), 10**size))
        for text in (f"{digits} €", f"{digits},{digits} km", f"{digits}º", f"1/{digits}"):
            assert re.fullmatch(r"\D+", front.alias(text))
        for kind in ("cardinal", "ordinal", "date", "time", "telephone"):
            assert re.fullmatch(r"\D+", front.say_as(kind, digits, None))
        assert re.fullmatch(r"\D+", front.say_as("fraction", f"1/{digits}", None))


def test_spans_point_at_the_source():
    text = "Am **3. März** um 14:30 Uhr: 3,20 €."
    for form in ("NFC", "NFD"):
        found = [word.text for word in read(unicodedata.normalize(form, text), GERMAN)]
        expected = ["Am", "3.", "März", "um", "14:30 Uhr", "3,20 €"]
        assert found == [unicodedata.normalize(form, word) for word in expected]


def test_a_telephone_number_pauses_between_its_groups():
    (word,) = read("030 1234567", GERMAN)
    assert [symbol for symbol in word.symbols if symbol in GAPS][:4] == ["_", "_", ",", "_"]


def test_words_sound_as_in_a_stored_voice_whose_numbers_are_still_espeaks():
    text = "Die Katze schläft gern im Garten, nicht wahr?"
    assert sounds(text, GERMAN) == sounds(text, "de")
    assert [word.spoken for word in read("am 3. Mai", "de")] == ["am", "3.", "mai"]


def test_an_older_voice_gets_the_vowel_that_it_learned():
    """espeak-ng 1.51 gave y where 1.52 gives ʏ."""
    (word,) = read("fünf", "de", symbols=[*GAPS, "f", "n", "y0", "y1", "yː1", "ɪ1", "ʊ1"])
    assert word.symbols == ("f", "y1", "n", "f", ".")


@pytest.mark.parametrize(
    ("language", "text", "present", "absent"),
    [
        ("de", "44", "f ɪ1 ɾ t", "v"),
        ("fr", "88", "ʁ ə0 v", "ɛ̃0 t"),
        ("it", "2011", "u1 n d", "aʊ"),
        ("nl", "1", "eː1 n", "ə"),
    ],
)
def test_number_words_that_espeak_would_mispronounce(language, text, present, absent):
    assert present in sounds(text, language + NATIVE)
    assert absent not in sounds(text, language + NATIVE)


@pytest.mark.parametrize(
    ("language", "attributes", "text", "spoken"),
    [
        ("de", "characters", "AB1", "a. b. eins"),
        ("de", "digits", "112", "eins eins zwei"),
        ("de", "cardinal", "1984", "eintausendneunhundertvierundachtzig"),
        ("de", "ordinal", "3", "dritte"),
        ("de", 'date" format="mdy', "5/3/1984", "dritter mai neunzehnhundertvierundachtzig"),
        ("de", "time", "1430", "vierzehn uhr dreißig"),
        ("de", "duration", "PT1H30M", "eine stunde und dreißig minuten"),
        ("de", "unit", "5 kg", "fünf kilogramm"),
        ("de", "date", "bald", "bald"),
        ("nl", "cardinal", "-1", "min één"),
        ("es", "date", "20240503", "tres de mayo de dos mil veinticuatro"),
        ("es", "ordinal", "2ª", "segunda"),
        (
            "fr",
            "telephone",
            "0612345678",
            "zéro six douze trente-quatre cinquante-six soixante-dix-huit",
        ),
        ("fr", 'date" format="dm', "1/5", "premier mai"),
        ("it", "fraction", "2/3", "due terzi"),
        ("pt", "currency", "R$ 2", "dois reais"),
        ("hi", "cardinal", "१२", "बारह"),
    ],
)
def test_say_as(language, attributes, text, spoken, caplog):
    ssml = f'<speak><say-as interpret-as="{attributes}">{text}</say-as></speak>'
    assert said(ssml, language) == spoken
    assert not caplog.records


@pytest.mark.parametrize("code", ["de", "de_AT", GERMAN])
def test_a_lexicon_comes_before_the_rules(code):
    lexicon = Lexicon({"Dr.": "Drive", "GmbH": "/ɡeːʔɛmbeːˈhaː/", "km": "2,5 Meilen"}, code)
    spoken = said("Dr. GmbH 3 km", "de", lexicon=lexicon)
    assert spoken == "drive gmbh drei zwei komma fünf meilen"


@pytest.mark.parametrize(
    ("language", "first", "second", "prose"),
    [
        ("de", "Erstes Kapitel", "Kapitel 2: Zu Hause", "Kapitel 3 war gut."),
        ("de", "1. Kapitel", "KAPITEL ZWEI", "Kapitel drei fehlt"),
        ("nl", "Hoofdstuk 1", "Tweede hoofdstuk", "Hoofdstuk 3 is goed."),
        ("es", "Capítulo primero", "CAPÍTULO II", "Capítulo 3 es bueno."),
        ("fr", "Chapitre premier", "Chapitre 2 : Été", "Chapitre 3 est bon."),
        ("it", "Prologo", "Capitolo ventuno", "Capitolo 3 è bello."),
        ("pt", "Capítulo 1", "Segundo capítulo", "Capítulo 3 é bom."),
        ("hi", "पहला अध्याय", "अध्याय २: घर", "अध्याय 3 अच्छा है।"),
    ],
)
def test_chapter_headings(language, first, second, prose):
    text = f"{first}\nA.\n\n{prose}\nB.\n\n{second}\nC."
    keywords = front_end(language + NATIVE).keywords
    assert chapters.starts(text, keywords, "auto") == [0, text.index(second)]


@pytest.mark.parametrize(
    ("language", "text", "script"), [("de", "Ja नमस्ते", "Latin"), ("hi", "हाँ привет", "Devanagari")]
)
def test_text_in_another_script_is_refused(language, text, script):
    with pytest.raises(InputError, match=f"cannot read .* reads the {script} script"):
        said(text, language)


def test_text_in_another_script_is_described_in_the_voices_language():
    assert said("Er sagt 你好.", "de", unreadable="describe") == "er sagt text in fremder schrift"


def test_the_warning_about_another_script_names_its_bundled_voice(caplog):
    said("Er sagt नमस्ते.", "de", unreadable="describe")
    assert caplog.messages[0].endswith("for this script, use the voice hi")


def test_a_word_that_is_hyphenated_at_the_end_of_a_line_is_rejoined():
    assert said("die Ver-\nwaltung", "de") == "die verwaltung"


@pytest.mark.parametrize(
    ("language", "rising", "falling"),
    [
        ("de", "Wohnst du hier?", "Und seit wann wohnst du hier?"),
        ("nl", "Woon je hier?", "Waarom woon je hier?"),
        ("es", "¿Vives aquí?", "¿Desde cuándo vives aquí?"),
        ("fr", "Est-ce que tu viens ?", "Qu'est-ce que tu fais ?"),
        ("it", "Chiami tu?", "Dov'è la stazione?"),
        ("pt", "Você quer café?", "O que você quer?"),
        ("hi", "क्या आप ठीक हैं?", "आपका नाम क्या है?"),
    ],
)
def test_only_a_question_for_yes_or_no_rises(language, rising, falling):
    keywords = front_end(language + NATIVE).keywords
    assert rises([said(rising, language)], keywords)
    assert not rises([said(falling, language)], keywords)
    assert not rises([said(rising, language)], front_end(language).keywords)
