"""Text in fragments takes work in proportion to its length, and is not held back for that."""

import random
from operator import length_hint

import pytest

from fastspeech2 import InputError
from fastspeech2.text import TextOptions, read_sentences
from fastspeech2.text.languages import BRITISH, ENGLISH, front_end
from fastspeech2.text.reader import Reader
from fastspeech2.text.types import Token

CHOICES = TextOptions(unreadable="describe")
STREAMS = {
    "fence": ("```\n", ["x" + " " * 70 + "\n"], ""),
    "lines": ("", ["x" + " " * 70 + "\n"], ""),
    "spaces": ("Hi", " ", "there"),
    "line breaks": ("Hi", "\n", "there"),
    "no spaces": ("", "go,", ""),
    "links": ("", ["[go on and on and on "], ""),
    "references": ("", ["[go on][there] and so it ends. "], ""),
    "decoration": ("Hi ", ["🎉 🎉 🎉 🎉 "], "there"),
    "foreign": ("", ["你好，世界，再见，朋友。"], ""),
    "ssml": ("<speak>", ["<s>Go on.</s> "], "</speak>"),
    "subtitles": ("", ["1\n", "00:00:01,000 --> 00:00:02,000\n", "Go on.\n\n"], ""),
}


@pytest.mark.parametrize(("first", "repeated", "last"), STREAMS.values(), ids=STREAMS)
@pytest.mark.slow
def test_the_work_is_linear(monkeypatch, first, repeated, last):
    looked, settle = [], Reader._settle

    def counted(reader, pending):
        looked.append(len(pending))
        return settle(reader, pending)

    def work(characters):
        looked.clear()
        fragments = [first, *[*repeated] * (characters // len("".join(repeated))), last]
        whole = list(read_sentences("".join(fragments), CHOICES))
        assert list(read_sentences(fragments, CHOICES)) == whole
        return sum(looked)

    monkeypatch.setattr(Reader, "_settle", counted)
    assert work(16_000) <= 6 * work(4000)


@pytest.mark.parametrize(
    "before", ["", "If a<b then ", "```\n" + "x = 1\n" * 600, "Hi" + " " * 9999], ids=range(4)
)
def test_a_sentence_is_given_once_the_next_word_is_complete(before):
    fragments = iter([before, "it ", "ends. ", "Then ", "more."])
    next(part for part in read_sentences(fragments) if part[-1].text == "ends")
    assert length_hint(fragments) == 1


@pytest.mark.parametrize(
    ("first", "repeated"),
    [
        ("[INFO][main] Started. ", "So it goes on. "),
        ("", "[INFO][main] Started.\n"),
        ("", "Use the <b> tag. "),
        ("WEBVTT is a format. ", "So it goes on. "),
        ("WEBVTT\n", "So it goes on.\n"),
        ("<!-- So. ", "So it goes on. "),
        ("[1]: https://a.com\n", "So it goes on. "),
    ],
)
def test_what_may_be_markup_holds_a_stream_back_only_briefly(first, repeated):
    fragments = iter([first, *[repeated] * 200])
    next(read_sentences(fragments))
    assert length_hint(fragments) > 120


def test_each_speaker_is_read_in_their_own_accent(caplog):
    text = """<speak>It is 105 <voice name="b">or 105, <x>a car</x></voice> now.</speak>"""
    choices = TextOptions(language_of=lambda style: BRITISH if style.speaker else ENGLISH)
    parts = list(read_sentences(text, choices))
    assert [" ".join(word.spoken for word in part) for part in parts] == [
        "it is one hundred five",
        "or one hundred and five a car",
        "now",
    ]
    assert "R" not in parts[1][-1].symbols
    assert len(caplog.records) == 1


def test_the_first_sentence_of_a_whole_text_does_not_wait_for_the_rest(monkeypatch):
    english, scanned = type(front_end(ENGLISH)), []
    scan = english.scan
    monkeypatch.setattr(english, "scan", lambda *x: (scanned.append(y) or y for y in scan(*x)))
    next(read_sentences("It costs $38 — “cheap”. " * 1000))
    assert 0 < len(scanned) < 10


@pytest.mark.parametrize("last", ["ab" * 51, "(" + "Ab" * 51 + ")", "é" * 101, "你好"])
def test_but_a_word_that_cannot_be_said_is_still_found_first(last):
    with pytest.raises(InputError, match="letters long|only English"):
        next(read_sentences("Go on. " * 100 + last))


@pytest.mark.parametrize("language", [ENGLISH, BRITISH])
def test_a_text_that_is_scanned_late_has_no_word_that_cannot_be_said(language):
    english, rng = front_end(language), random.Random(0)
    pieces = [*"aZ7.-/'$%@ΔΣμßﬃ½²…é", "www.", "No. ", "ab" * 25, "AB" * 25, "a" * 49]
    pieces += [" ", "\n", "-\n", "\u00ad", "\u200b", "\u2009"] * 2
    texts = [english.plain("".join(rng.choices(pieces, k=20))) for _ in range(300)]
    late = [*filter(english.is_all_sayable, texts)]
    assert 100 < len(late) < len(texts)
    for text in late:
        tokens = (Token(*span, spoken) for span, spoken in english.scan(text))
        assert not any(map(english.why_unsayable, tokens)), text
