import random
import re
from itertools import pairwise
from operator import length_hint
from pathlib import Path

import pytest
from reading import seeds

from fastspeech2 import InputError
from fastspeech2.text import FLUSH, Lexicon, TextOptions, read, read_sentences
from fastspeech2.text.english import lexicon
from fastspeech2.text.english.g2p import sound_out
from fastspeech2.text.sentences import MAX_SENTENCE_SYMBOLS
from fastspeech2.text.symbols import GAPS, PHONEMES, SYMBOLS

PIECES = """the a A I to apple Dr. Mr Smith J. U.S. etc. e.g. $3 .50 million 1906 4.5% 21st 6:05 pm
- — ... . . . , ; ? ! ( ) " ' ’s café ½ 🎉 zorblax GPUs and which 1,000 & x.com e\u0301""".split()
MARKUP = [
    *"# ## ** _ ` | > 1. 2) [ ] &amp; <b> </b> <br> --- === ```".split(),
    *"你好 καλά <i> a<b 2*3 [it][2] - + 3 read live Title exam- ple".split(),
    *[
        "[a link. To it](http://x.com/a)",
        "[Smith](/smɪθ/)",
        "`<b> x`",
        "\n```\n",
        "<!-- a. B -->",
        "[see. It][1]",
        "\r\n",
        "\n- ",
        "\n# ",
    ],
]


def random_text(rng, count, pieces=PIECES):
    gaps = rng.choices([" ", "", "\n", "\n\n"], [20, 4, 2, 1], k=count)
    return "".join(rng.choice(pieces) + gap for gap in gaps)


def phonemes(word):
    return " ".join(symbol for symbol in word.symbols if symbol not in GAPS)


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, and so on Debian 12, those match wrongly. Atomic groups are right."""
    for path in Path(lexicon.__file__).parent.rglob("*.py"):
        assert not re.search(r"\)(?:[*+?]|\{+[\d,]+\}+)\+", path.read_text("utf-8")), path


def test_a_word_knows_its_source():
    word = read("It costs $38.")[2]
    assert (word.text, word.span, word.spoken) == ("$38", (9, 12), "thirty eight dollars")
    assert phonemes(word) == "TH ER1 T IY0 EY1 T D AA1 L ER0 Z"


@pytest.mark.parametrize(
    ("text", "index", "expected"),
    [
        ("A", 0, "EY1"),
        ("A cat", 0, "AH0"),
        ("plan A failed", 1, "EY1"),
        ("the apple", 0, "DH IY0"),
        ("the pear", 0, "DH AH0"),
        ("the wombat's", 1, "W AA1 M B AE2 T S"),
        ("to go", 0, "T AH0"),
        ("to eat", 0, "T UW1"),
        ("salt and pepper", 1, "AE2 N D"),
        ("I have read it", 2, "R EH1 D"),
        ("Please **read** it", 1, "R IY1 D"),
        ("We hear live music", 2, "L AY1 V"),
        ("my résumés", 1, "R EH1 Z AH0 M EY2 Z"),
        ("just jugglin' now", 1, "JH AH1 G AH0 L IH0 N"),
        ("XKCD", 0, "EH1 K S K EY1 S IY1 D IY1"),
    ],
)
def test_pronunciation(text, index, expected):
    assert phonemes(read(text)[index]) == expected


def test_punctuation_becomes_gaps():
    words = read("One, two; three: four — five... six (seven) eight? Nine! Ten")
    assert "".join(word.gap for word in words) == ",;:—…,,?!."


def test_every_listed_word_is_found_and_no_other():
    lines = lexicon.PATH.read_text("utf-8").splitlines()
    for line in [lines[0], lines[-1], *random.Random(0).sample(lines, 500)]:
        word, *sounds = line.split()
        assert lexicon.look_up(word) == tuple(sounds)
        assert set(sounds) <= set(PHONEMES)
        assert lexicon.look_up(word + "qxq") is None


@pytest.mark.parametrize(
    ("word", "expected"),
    [("blick", "B L IH1 K"), ("snape", "S N EY1 P"), ("glotching", "G L AA1 CH IH0 NG")],
)
def test_letter_to_sound(word, expected):
    assert " ".join(sound_out(word)) == expected


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("One. Two? Three!", 3),
        ("Mr. J. R. Smith of the U.S. Army paid 3.50 for it.", 1),
        ("Take plan B. Then rest.", 2),
        ("Bring ink, etc. Then sit.", 2),
        ("A title\n\nA line that is\nwrapped", 2),
    ],
)
def test_sentences(text, count):
    assert len(list(read_sentences(text))) == count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Say 你好 now", "你"),
        ("Привет", "П"),
        ("a\ufffdb", "REPLACEMENT"),
        ("caf\udce9", "DCE9"),
        ("x" * 500, "over 100"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@seeds(40, quick=5)
def test_no_letter_or_digit_is_lost(seed):
    text = random_text(random.Random(seed), 80)
    words = read(text)
    covered = {i for word in words for i in range(*word.span)}
    assert all(i in covered for i, character in enumerate(text) if character.isalnum())
    assert [word.span for word in words] == sorted(word.span for word in words)
    for word in words:
        assert text[slice(*word.span)] == word.text
        assert set(word.symbols) <= set(SYMBOLS)
        assert sum(symbol in GAPS for symbol in word.symbols) == len(word.said)


@pytest.mark.slow
def test_any_character_is_read_or_refused():
    rng = random.Random(0)
    for code in [*range(0x250), *range(0x2000, 0x2200), *rng.sample(range(0x20000), 1500)]:
        try:
            words = read(f"ab{chr(code)} {chr(code)}1")
        except InputError:
            continue
        assert {symbol for word in words for symbol in word.symbols} <= set(SYMBOLS)


@pytest.mark.parametrize("text", ["1." * 999, "7" * 999, "1" + ",000" * 300, "$1." + "5" * 999])
def test_no_word_is_too_long_to_say(text):
    assert max(len(word.symbols) for word in read(text)) < 2 * MAX_SENTENCE_SYMBOLS


def test_text_without_punctuation_is_cut_to_size():
    parts = list(read_sentences("over the hill and far away " * 200))
    assert sum(map(len, parts)) == 1200
    assert max(sum(len(word.symbols) for word in part) for part in parts) <= MAX_SENTENCE_SYMBOLS


@seeds(150, quick=8)
def test_fragments_read_as_the_whole_does(seed):
    rng = random.Random(seed)
    text = "".join(
        random_text(rng, 40, PIECES + MARKUP) + " on and on which it went" * rng.choice([0, 0, 30])
        for _ in range(3)
    )
    cuts = [0, *sorted(rng.sample(range(len(text)), len(text) // rng.choice([2, 9]))), len(text)]
    fragments = [text[a:b] for a, b in pairwise(cuts)]
    names = Lexicon({"to apple": "T AE1 P", "Smith": "smaɪθ"})
    choices = TextOptions(names, "skip" if seed % 2 else "describe")
    assert list(read_sentences(fragments, choices)) == list(read_sentences(text, choices))


def test_a_flush_gives_what_is_pending_and_offsets_go_on():
    fragments = iter(["Let me ", None, "see", FLUSH, FLUSH, " It is $3", ".50"])
    sentences = read_sentences(fragments)
    assert next(sentences) == read("Let me see")
    assert length_hint(fragments) == 3
    assert [(word.text, word.span) for word in next(sentences)][-1] == ("$3.50", (17, 22))


def test_with_skip_each_omission_is_reported_once(caplog):
    text = "Say 你好 世界 now. Or else say Привет, friend. Bye now."
    for source in (text, re.findall(r"\w+ ?\w* ?|.", text)):
        caplog.clear()
        words = [
            word.text
            for part in read_sentences(source, TextOptions(unreadable="skip"))
            for word in part
        ]
        assert words == "Say now Or else say friend Bye now".split()
        assert [record.args for record in caplog.records] == [("你好 世界", 4), ("Привет", 27)]
