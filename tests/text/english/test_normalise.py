import random
import re
import subprocess
import sys
from itertools import chain
from pathlib import Path

import pytest
from reading import seeds

from fastspeech2 import InputError
from fastspeech2.text import read
from fastspeech2.text.english.characters import is_readable, plain_text
from fastspeech2.text.english.normalise import kinds, money, scanner
from fastspeech2.text.english.normalise.rule import compiled
from fastspeech2.text.english.normalise.scanner import scan
from fastspeech2.text.english.say_as import say_as


def examples(name):
    """`written => spoken`, with the punctuation left between tokens. A pause inside one is `_`."""
    lines = (Path(__file__).parents[2] / "data" / name).read_text("utf-8").splitlines()
    return [line.split(" => ") for line in lines if line and not line.startswith("# ")]


READINGS = examples("readings.txt")
SPOKEN = re.compile(
    r"(?:[a-z]+(?:'[a-z]+)*|[A-Z](?:'s)?)(?:(?: ,)? (?:[a-z]+(?:'[a-z]+)*|[A-Z](?:'s)?))*"
)


def said(text, is_british=False):
    text, position, parts = plain_text(text), 0, []
    for (start, end), spoken in [*scan(text, 0, is_british), ((len(text), len(text)), "")]:
        parts += [re.sub(r"[^.,;:?!]", "", text[position:start]), " ", spoken.replace(",", "_")]
        position = end
    return "".join(parts).strip()


def random_text(seed, size=120):
    """Runs of chunks from the examples, so that rules meet each other in new ways."""
    rng = random.Random(seed)
    chunks = []
    while len(chunks) < size:
        words = plain_text(rng.choice(READINGS)[0]).split()
        chunks += words[rng.randrange(len(words)) :][: rng.randint(1, 5)]
    gaps = rng.choices([" ", "", ". ", "-", "\n", "\n\n"], [30, 2, 3, 1, 1, 1], k=len(chunks))
    return "".join(chunk + gap for chunk, gap in zip(chunks, gaps, strict=True))


def check_tokens(text):
    position = 0
    for (start, end), spoken in scan(text):
        assert position <= start < end <= len(text)
        assert not any(map(str.isalnum, text[position:start])), text[position:start]
        assert SPOKEN.fullmatch(spoken), spoken
        assert len(re.findall("[aeiouy]+|[A-Z]", spoken)) + 2 * spoken.count("W") <= 70, spoken
        position = end
    assert not any(map(str.isalnum, text[position:]))


@pytest.mark.parametrize(("written", "spoken"), READINGS)
def test_readings(written, spoken):
    assert said(written) == spoken


@pytest.mark.parametrize(("written", "spoken"), examples("readings-british.txt"))
def test_british_readings(written, spoken):
    assert said(written, is_british=True) == spoken


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n  "])
def test_a_line_break_reads_as_a_space(line_break):
    texts = [written for written, _ in READINGS]
    for text in texts + [" ".join(random_text(seed).split()) for seed in range(20)]:
        assert said(text.replace(" ", line_break)) == said(text)


def test_a_blank_line_stops_every_rule():
    for written, _ in READINGS:
        text = plain_text(written)
        for gap in re.finditer(" ", text):
            first, second = text[: gap.start()], text[gap.end() :]
            apart = [spoken for part in (first, second) for _, spoken in scan(part)]
            assert [spoken for _, spoken in scan(f"{first}\n\n{second}")] == apart


def test_plain_prose_loads_every_rule_that_an_ordinary_word_needs():
    loaded = scanner._word_index()
    for rule in chain.from_iterable(kinds.RULE_SETS):
        for key in filter(compiled(scanner.ORDINARY).fullmatch, rule.keys):
            if key.isalpha() and key.upper() not in money.NAMES:
                assert rule in loaded.get(key, []), key


def test_a_written_word_is_one_token():
    text = "AT&T paid $38 for 5km of help@example.com on Jan. 5"
    assert [text[slice(*span)] for span, _ in scan(text)] == text.split()


@seeds(30, quick=5)
def test_every_letter_and_digit_is_said(seed):
    check_tokens(random_text(seed, 400))
    rng = random.Random(seed)
    check_tokens("".join(rng.choices("0011259aAIVXmsxe  .,:/-–'\"$%°²⁻⁄#+_@&()μ\n", k=2000)))


def test_any_readable_character_is_read():
    codes = [*range(0x500), *range(0x2000, 0x2800), *random.Random(0).sample(range(0x20000), 1500)]
    for character in filter(is_readable, map(chr, codes)):
        check_tokens(plain_text(f"ab{character} {character}1 2{character}"))


@seeds(20, quick=3)
def test_a_scan_can_start_at_any_token_with_200_characters_before_it(seed):
    text = random_text(seed)
    tokens = list(scan(text))
    for (start, end), spoken in tokens:
        cut = max(start - 200, 0)
        assert next(scan(text[cut:], start - cut)) == ((start - cut, end - cut), spoken)


@seeds(20, quick=3)
def test_later_text_does_not_change_a_reading(seed):
    """Six chunks settle any token, and one chunk after a stop settles all that came before."""
    text = random_text(seed, 60)
    tokens, chunks = list(scan(text)), list(re.finditer(r"\S+", text))
    for i, chunk in enumerate(chunks):
        is_stop = re.search(r"[.?!]\W*$", chunk[0])
        last = chunks[min(i + (1 if is_stop else 6), len(chunks) - 1)]
        early = [token for token in scan(text[: last.end()]) if token[0][0] < chunk.end()]
        assert early == [token for token in tokens if token[0][0] < chunk.end()]


@pytest.mark.parametrize(
    "unit",
    [
        "7",
        "1.",
        "1,",
        ",000",
        "1-",
        "1:",
        "1/",
        ".",
        " ",
        "\n",
        "-",
        "A.",
        "W ",
        "I ",
        "aB",
        "a1",
        "$",
        "a'",
    ],
)
def test_long_runs_are_read(unit):
    check_tokens(f"1{unit * 2400}1")


def test_long_addresses_are_read_and_long_words_refused():
    check_tokens("https://example.com/" + "xq" * 300 + "?key=" + "W" * 300 + "&n=" + "3f9a" * 100)
    check_tokens("W" * 100 + " " + "w" * 100)
    with pytest.raises(InputError, match="over 100"):
        read("x" * 101)


@pytest.mark.parametrize("character", "\ufffc\u200b\u00ad\ufe0f🎉❤ℹ㊗🈁↔⤴◼™")
def test_pictures_and_invisible_characters_are_silent(character):
    assert is_readable(character)
    assert said(f"go {character} on") == "go on"


@pytest.mark.parametrize("character", "你Пοא\ufffd⠓")
def test_other_scripts_are_unreadable(character):
    assert not is_readable(character)


@pytest.mark.slow
def test_a_plain_sentence_compiles_one_pattern():
    code = """from fastspeech2.text.english.normalise import rule
from fastspeech2.text.english.normalise.scanner import scan
before = rule.compiled.cache_info().currsize
list(scan("Hello there, how are you?"))
assert rule.compiled.cache_info().currsize == before + 1"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("kind", "format", "text", "spoken"),
    [
        ("characters", None, "a1-B c!", "A one dash B , C exclamation mark"),
        ("verbatim", None, "x.y,€", "X dot Y comma euros"),
        ("digits", None, "1999", "one nine nine nine"),
        ("digits", None, "12 34", "one two , three four"),
        ("number_digit", None, "room 101", "room one zero one"),
        ("cardinal", None, "1999", "one thousand nine hundred ninety nine"),
        ("cardinal", None, "-1,200.5", "minus one thousand two hundred point five"),
        ("cardinal", None, "MIX", "one thousand nine"),
        ("number", "ordinal", "2", "second"),
        ("ordinal", None, "21", "twenty first"),
        ("ordinal", None, "viii", "eighth"),
        ("fraction", None, "3+1/2", "three and a half"),
        ("fraction", None, "7/10", "seven tenths"),
        ("date", "dmy", "3/4/2020", "april third twenty twenty"),
        ("date", "mdy", "3.4.05", "march fourth oh five"),
        ("date", "yyyymmdd", "1960-09-10", "september tenth nineteen sixty"),
        ("date", "yyyymmdd", "19600910", "september tenth nineteen sixty"),
        ("date", None, "????0922", "september twenty second"),
        ("date", "dm", "10 Sep", "september tenth"),
        ("date", "ym", "2020-05", "may twenty twenty"),
        ("date", "d", "3", "third"),
        ("date", "m", "3", "march"),
        ("date", "y", "1500", "fifteen hundred"),
        ("date", "md", "13-45", "thirteen to forty five"),
        ("time", "hms12", "14:30", "two thirty P M"),
        ("time", "hms12", "4:00am", "four A M"),
        ("time", "hms24", "09:00", "nine hundred"),
        ("time", None, "1'21\"", "one minute and twenty one seconds"),
        ("duration", "h:m", "5:30", "five hours and thirty minutes"),
        ("duration", None, "5:30", "five minutes and thirty seconds"),
        ("duration", None, "PT1H5S", "one hour and five seconds"),
        ("telephone", None, "5550142", "five five five , zero one four two"),
        ("telephone", None, "+44 20 x7", "plus four four , two zero , extension seven"),
        ("currency", None, "$42.01", "forty two dollars and one cent"),
        ("unit", None, "10 in", "ten inches"),
        ("unit", None, "1 ft", "one foot"),
        ("unit", None, "30s", "thirty seconds"),
        (
            "address",
            None,
            "150 Elm St, Salem OR 97301",
            "one fifty elm street , salem oregon nine seven three zero one",
        ),
        ("cardinal", None, "a few", "a few"),
        ("no such kind", None, "Yes, $5.", "yes , five dollars"),
    ],
)
def test_say_as(kind, format, text, spoken):
    assert say_as(kind, text, format) == spoken


@seeds(5, quick=1)
def test_say_as_takes_any_text(seed):
    rng = random.Random(seed)
    kinds = """characters digits cardinal number ordinal fraction date time duration telephone
    currency unit address""".split()
    for _ in range(1500):
        text = "".join(rng.choices("00112399  .,:/-+?'\"aIXmp$", k=rng.randrange(9)))
        format = rng.choice([None, "mdy", "ym", "d", "hms12", "h:m"])
        spoken = say_as(rng.choice(kinds), text, format)
        assert SPOKEN.fullmatch(spoken) if spoken else not any(map(str.isalnum, text)), text
    for kind in kinds:
        assert say_as(kind, "7" * 5000)
