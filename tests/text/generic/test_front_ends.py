"""Text in plain characters and in espeak-ng's languages, to symbols."""

import random
import re
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from operator import length_hint

import pytest
from reading import needs_espeak, read, seeds

from fastspeech2.errors import InputError
from fastspeech2.text import Lexicon, TextOptions, read_sentences
from fastspeech2.text import read as read_transcript
from fastspeech2.text.generic import ipa
from fastspeech2.text.languages import front_end
from fastspeech2.text.sentences import MAX_SENTENCE_SYMBOLS
from fastspeech2.text.symbols import GAPS

CHARS = "characters"
KINDS = [CHARS, pytest.param("ru", marks=needs_espeak)]
RUSSIAN = "в к с лес ЁЖ вол+ос за́мок кто-то Москва т.е. г. же не был iPhone".split()
OTHERS = "हिंदी क़लम क्\u200dष Việt 한국어 كَتَّبَ שָׁלוֹם น้ำที่ 你好 Straße ΟΔΌΣ l'été".split()
BETWEEN = [" "] * 9 + [*"\n。，", ". ", ", ", "? ", "। ", " — ", "\n\n", " (", ") ", " **", "؟ "]


def shown(words):
    return " ".join(symbol for word in words for symbol in word.symbols)


def random_text(rng, pieces, size):
    return "".join(rng.choice(pieces) + rng.choice(BETWEEN) for _ in range(size))


def symbols_in(text, language):
    return front_end(language).alphabet(shown(read(text, language)).split())


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("हिंदी में", "ह ि ं द ी _ म े ं ."),
        ("\u0958लम क्\u200dष", "क\u093c ल म _ क् ष ."),
        ("Việt", "v i ệ t ."),
        ("한", "\u1112 \u1161 \u11ab ."),
        ("كَتَّـبَ", "ك \u064e ت\u0651 \u064e ب \u064e ."),
        ("می\u200cروم", "م ی ر و م ."),
        ("שָׁל", "ש\u05c1 \u05b8 ל ."),
        ("ที่", "ท\u0e48 \u0e35 ."),
        ("がｶ", "が カ ."),
        ("вол+ос воло́с +Он", "в о л о1 с _ в о л о1 с _ о1 н ."),
        ("ёж-й", "ё ж й ."),
        ("İß ﬁ l’a", "i s s _ f i _ l a ."),
        ("a\u00adb 😀 <c> # d", "a b _ c _ d ."),
    ],
)
def test_characters(text, symbols):
    assert shown(read(text, CHARS)) == symbols


@pytest.mark.parametrize(
    ("marks", "gap"),
    [
        ("।॥。．։።۔។။།", "."),
        ("؟？፧", "?"),
        ("！", "!"),
        ("،，、፣՝၊", ","),
        ("؛；", ";"),
        ("：", ":"),
    ],
)
def test_the_punctuation_of_other_scripts(marks, gap):
    for mark in marks:
        parts = list(read_sentences(f"कि{mark}ख", language=CHARS))
        assert (parts[0][0].gap, len(parts)) == (gap, 1 + (gap in ".?!"))
        assert parts[0][0].caption == f"कि{mark}"


@seeds(20, quick=8)
def test_no_letter_or_mark_is_lost_in_any_case_or_normal_form(seed):
    text = random_text(random.Random(seed), OTHERS + RUSSIAN[:5], 60)
    words = read(text, CHARS)
    for other in (*(unicodedata.normalize(form, text) for form in ("NFC", "NFD")), text.upper()):
        assert shown(read(other, CHARS)) == shown(words)

    def letters(text):
        parts = unicodedata.normalize("NFKD", text.casefold())
        return sorted(c for c in parts if unicodedata.category(c)[0] in "LM")

    assert letters(shown(words)) == letters(text)
    assert {word.text for word in words} <= {*OTHERS, *RUSSIAN}


@pytest.mark.parametrize("word", ["12", "३", "5km", "3.5", "₹", "a+b", "%", "½", "x<y", "&"])
def test_characters_cannot_say_digits_and_signs(word, caplog):
    with pytest.raises(InputError, match=f"{re.escape(repr(word))} at line 1, column 4.*spell"):
        read(f"да {word} нет", CHARS)
    assert shown(read(f"да {word} нет", CHARS, unreadable="skip")) == "д а _ н е т ."
    assert [record.args for record in caplog.records] == [(word, 3)]


def test_a_voice_refuses_a_letter_that_it_never_learned():
    with pytest.raises(InputError, match="'किसे'.*VOWEL SIGN E"):
        read("किस किसे", CHARS, symbols=symbols_in("किस", CHARS))


def test_a_rare_mark_falls_back_to_its_letter_with_a_warning(caplog):
    symbols = symbols_in("ê e क ب о", CHARS)
    assert shown(read("ế ế क़ بَ о́", CHARS, symbols=symbols)) == "ê _ ê _ क _ ب _ о ."
    assert len(caplog.records) == 3


@pytest.mark.parametrize("language", KINDS)
@seeds(15, quick=3)
def test_fragments_read_as_the_whole_does(language, seed):
    rng = random.Random(seed)
    pieces = [*RUSSIAN, "3,5", "1 000", "你好", "[да](http://a.b)"]
    text = random_text(rng, pieces, 30) + "мы шли к нему и " * 30 + random_text(rng, pieces, 30)
    cuts = [0, *sorted(rng.sample(range(len(text)), len(text) // 9)), len(text)]
    options = TextOptions(Lexicon({"iPhone": "айф+он"}, language), "describe"), language
    whole = list(read_sentences(text, *options))
    assert list(read_sentences((text[a:b] for a, b in pairwise(cuts)), *options)) == whole
    for word in (word for part in whole for word in part):
        assert text[slice(*word.span)] == word.text
        kinds = "".join("_" if symbol in GAPS else "x" for symbol in word.symbols)
        assert re.fullmatch("x+_" * len(word.said), kinds)


@pytest.mark.parametrize("text", ["你好。再见，朋友们再见", "यह है। वह भी है"])
def test_a_stream_does_not_wait_for_the_end(text):
    fragments = iter(text)
    next(read_sentences(fragments, language=CHARS))
    assert length_hint(fragments) >= 5


@pytest.mark.parametrize("language", KINDS)
@pytest.mark.parametrize("unit", ["да", "7", "да и ", "а\u0301", "\u0301", "%"])
def test_text_without_breaks_is_cut(language, unit):
    parts = list(
        read_sentences("да " + unit * 700, TextOptions(unreadable="skip"), language=language)
    )
    assert max(len(shown(part).split()) for part in parts) < 2 * MAX_SENTENCE_SYMBOLS


@pytest.mark.parametrize("language", KINDS)
def test_any_character_is_read_or_refused(language):
    for code in [*range(0x100), *random.Random(0).sample(range(0x20000), 400)]:
        text = f"да{chr(code)} {chr(code)} нет"
        words = read(text, language, unreadable="skip")
        assert words[-1].text == "нет"
        assert all(symbol.strip() == symbol != "" for word in words for symbol in word.symbols)


@pytest.mark.parametrize("language", ["en", *KINDS])
@pytest.mark.parametrize(
    "text",
    ["* one two", "# one two", "one <b> two", "[one](two)", "[one][two]", "<!-- one --> two"]
    + ["one *two*", "one <table> two", "```one\ntwo", "one < two", "[one] {two}"],
)
def test_a_transcript_loses_no_word_to_markup(language, text):
    covered = {i for word in read_transcript(text, language) for i in range(*word.span)}
    assert all(i in covered for i, character in enumerate(text) if character.isalnum())


def test_a_transcript_keeps_its_signs_and_its_pronunciations():
    def spoken(text):
        return " ".join(word.spoken for word in read_transcript(text))

    assert spoken("1. <i>Go</i> &amp; see") == "one go and see"
    assert spoken("# 1 fan") == "number one fan"
    assert shown(read_transcript("[bass](/B AE1 S/)")) == "B AE1 S ."


@pytest.mark.slow
def test_english_and_characters_need_no_espeak():
    script = """
import sys
sys.modules["espeakng_loader"] = None
from fastspeech2.text import read
read("Hello.")
assert "fastspeech2.text.generic.scripts" not in sys.modules
read("Привет.", "characters")
read("Привет.", "ru")
"""
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert re.search(r'InputError: .*needs espeak-ng.*pip install "\.\[espeak\]"', error)


@pytest.mark.parametrize(
    ("symbol", "known", "nearest"),
    [
        ("a2", "a0 a1 aː2", "a1"),
        ("fʲ", "f v vʲ", "f"),
        ("ɕ", "ɕː ʃ", "ɕː"),
        ("ɔ̃1", "ɔ0 ɔ1 ɑ̃1", "ɔ1"),
        ("aɪ1", "a0 a1 ɪ0 ɪ1", "a1 ɪ0"),
        ("dʒ", "d ʒ", "d ʒ"),
        ("θ", "t s f", "s"),
        ("əʊ1", "ʌ1 u0 i1", "ʌ1 u0"),
        ("ʔ", "a1", ""),
        ("m", "a1 s", None),
    ],
)
def test_the_nearest_phoneme(symbol, known, nearest):
    assert ipa.nearest(symbol, known.split()) == (None if nearest is None else (*nearest.split(),))


def test_no_phoneme_is_a_gap_or_a_bare_modifier():
    assert ipa.symbols(["?", "ˈa", ":", "t", "ʲ", ",", ""]) == ("ʔ", "aː1", "tʲ")


@pytest.mark.parametrize("language", KINDS)
def test_the_words_that_show_structure_are_borrowed_from_english(language):
    assert [word.spoken for word in read("inter-\nnational", language)] == ["international"]
    parts = read_sentences("да " * 60 + "because " + "да " * 20, language=language)
    assert [part[0].text for part in parts] == ["да", "because"]


@needs_espeak
class TestEspeak:
    @pytest.mark.parametrize(
        ("name", "code"),
        [
            ("RU", "ru"),
            ("ru_RU.UTF-8", "ru"),
            ("pt_BR", "pt-br"),
            ("fr", "fr-fr"),
            ("en-GB", "en-gb"),
        ],
    )
    def test_names(self, name, code):
        assert front_end(name).name == front_end(code).name == code

    @pytest.mark.parametrize(("name", "hint"), [("xx", "de or pt-br"), ("Russian", "such as ru")])
    def test_unknown_names(self, name, hint):
        with pytest.raises(InputError, match=f"no language.*{hint}"):
            front_end(name)

    @pytest.mark.parametrize(
        ("language", "text", "symbols"),
        [
            ("ru", "К нам в дом с ним", "k _ n ɑ1 m _ v _ d o1 m _ s _ nʲ i1 m ."),
            ("ru", "з+амок замо́к", "z ɑ1 m ʌ0 k _ z a0 m o1 k ."),
            ("ru", "вол+ос", "v ʌ0 ɭ o1 s ."),
            ("ru", "да yes", "d ɑ1 _ j ɛ1 s ."),
            ("fr", "les amis, les chats", "l e0 z _ a0 m i1 , l e0 _ ʃ a1 ."),
            ("fr", "l’homme", "l ɔ1 m ."),
            ("en-gb", "in the end", "ɪ0 n _ ð ɪ0 _ ɛ1 n d ."),
            ("de", "am 3. Mai", "a0 m _ d ɾ ɪ1 t ə0 _ m aɪ1 ."),
            ("de", "8", "a1 x t ."),
            ("hi", "क़लम।", "q ʌ1 l ə0 m ."),
            ("vi", "mà mả", "m aː2 _ m aː4 ."),
            ("ja", "コーヒー", "k o̞o̞1 ç iː0 ."),
        ],
    )
    def test_phonemes(self, language, text, symbols):
        assert shown(read(text, language)) == symbols
        assert shown(read(unicodedata.normalize("NFD", text), language)) == symbols

    def test_numbers_and_abbreviations_are_one_word_and_end_no_sentence(self):
        text = "Dr. Roux zahlt z.B. 1 000,50 € bzw. 20% am 3. Mai. J. Bach nicht.Gut"
        parts = [[word.text for word in part] for part in read_sentences(text, language="de")]
        first = ["Dr.", "Roux", "zahlt", "z.B.", "1 000,50", "€", "bzw.", "20%", "am", "3.", "Mai"]
        assert parts == [first, ["J.", "Bach", "nicht"], ["Gut"]]
        assert len(read("-3", "ru")[0].symbols) > len(read("3", "ru")[0].symbols)

    @pytest.mark.parametrize("language", ["kl", "shn", "yue"])
    def test_long_numbers_do_not_crash_it(self, language):
        numbers = [digit * size for digit in "79" for size in range(1, 17)]
        assert "".join(word.text for word in read(", ".join(numbers), language)) == "".join(numbers)

    def test_text_is_never_espeak_markup(self):
        assert shown(read("[[da]] \x01 50S", "de")) == shown(read("(da) 50S", "de"))

    @pytest.mark.parametrize(
        ("language", "word"),
        [
            ("ru", "你好"),
            ("de", "你"),
            ("ru", "שלום"),
            ("ja", "世界"),
            ("ru", "5₿"),
            ("de", "a\ufffd"),
        ],
    )
    def test_what_espeak_cannot_read_is_refused(self, language, word):
        with pytest.raises(InputError, match=f"cannot say '{word}'"):
            read(word, language)

    def test_a_small_corpus_can_say_other_words(self):
        symbols = symbols_in("Съешь же ещё этих мягких французских булок да выпей чаю", "ru")
        words = read("Любовь и джаз, think about 25 новых идей", "ru", symbols=symbols)
        assert len(words) == 8
        assert set(shown(words).split()) <= set(symbols)
        with pytest.raises(InputError, match="'мама'.*never learned the phoneme 'm'"):
            read("мама", "ru", symbols=symbols_in("да", "ru"))

    def test_given_pronunciations(self):
        lexicon = Lexicon({"Zeit": "/tsaɪt/", "SQL": "Siekwel"}, "de")
        symbols = symbols_in("Zeit Siekwel Maus", "de")
        words = read("Zeit SQL [x](/ˈmaʊs/)", "de", lexicon=lexicon, symbols=symbols)
        assert shown(words) == shown(read("Zeit Siekwel Maus", "de"))
        with pytest.raises(InputError, match="'B' is not IPA"):
            read("[bass](/B AE1 S/)", "de")

    def test_spelling_out(self):
        (word,) = read('<speak><say-as interpret-as="characters">ВК2</say-as></speak>', "ru")
        assert shown([word]) == "v ɛ1 _ k ɑ1 _ d v ɑ1 ."

    def test_threads_share_it(self):
        jobs = [(f"{n} {n + 1}", ["ru", "de"][n % 2]) for n in range(5000, 5200)]
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda job: read(*job), jobs))
        sys.modules["fastspeech2.text.generic.espeak"].phonemes.cache_clear()
        assert found == [read(*job) for job in jobs]
