"""Saying what stood where a text cannot be read."""

import pytest
from reading import needs_espeak, read

from fastspeech2 import InputError
from fastspeech2.text.reader import read as read_transcript


def described(text, *options):
    words = read(text, *options, unreadable="describe")
    assert all(text[slice(*word.span)] == word.text for word in words)
    assert read(iter(text), *options, unreadable="describe") == words
    return words


@pytest.mark.parametrize(
    ("run", "name"),
    [
        ("你好，世界。再见", "chinese text"),
        ("東京タワー", "japanese text"),
        ("안녕 하세요", "korean text"),
        ("Привет, мир. Как-то", "cyrillic text"),
        ("αύριο με τη μέρα", "greek text"),
        ("नमस्ते दुनिया", "devanagari text"),
        ("مَرْحَبًا", "arabic text"),
        ("שלום 你好", "hebrew and chinese text"),
        ("ᚠᚢ", "foreign text"),
        ("\ufffd", "a symbol"),
        ("x" * 101, "a long word"),
        ("你" * 500, "chinese text"),
    ],
    ids=range(12),
)
def test_a_run_is_named_once(run, name, caplog):
    words = described(f"First. Say {run} now. Last.")
    assert [word.spoken for word in words] == ["first", "say", name, "now", "last"]
    assert words[2].text == run
    assert [record.args[1] for record in caplog.records] == [11, 11]  # whole, and in fragments
    assert [word.spoken for word in described(run)] == [name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我有2个 & 好", "chinese text|two|chinese text|and|chinese text"),
        ("你好\n\n再见", "chinese text|chinese text"),
        ('<speak>&#20320;好<break/><sub alias="мир">x</sub></speak>', "chinese text|cyrillic text"),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n你\n\n00:02.000 --> 00:03.000\n好",
            "chinese text|" * 2,
        ),
    ],
)
def test_a_run_ends_at_what_is_said_and_at_a_break(text, expected):
    assert "|".join(word.spoken for word in described(text)) == expected.rstrip("|")


@pytest.mark.parametrize(
    ("letters", "expected"),
    [("данет", ["да", "нет"]), ("данетchinesetx", ["да", "chinese text", "нет"])],
)
def test_a_voice_of_characters_says_the_name_if_it_can(letters, expected, caplog):
    words = described("да你好, 世界 35 нет", "characters", set(letters))
    assert [word.spoken for word in words] == expected
    assert "你好" in caplog.text
    assert "skipped '35'" in caplog.text


@needs_espeak
def test_a_voice_of_phonemes_says_the_name():
    assert [word.spoken for word in described("Ja你好 gut", "de")] == ["ja", "chinese text", "gut"]


@pytest.mark.parametrize(("word", "code"), [("नमस्ते", "hi"), ("привет", "ru")])
def test_the_error_for_another_script_names_the_voice_to_use(word, code):
    advice = "--voice" if code == "hi" else "a voice that was trained with --language"
    with pytest.raises(InputError, match=f"use {advice} {code}$"):
        read(f"Say {word}.")


@pytest.mark.parametrize(
    "gloss", ["(Юлия)", "(Russian: Юлия Ли (Лиева); born 1950)", "(1950) (Юлия)", "（Юлия）"]
)
def test_a_gloss_in_brackets_is_described_by_default(gloss, caplog):
    text = f"So it goes. Yulia {gloss} sings. Go on."
    assert "cyrillic text" in [word.spoken for word in read(text)]
    assert "Юлия" in caplog.text
    assert read(iter(text)) == read(text)
    with pytest.raises(InputError, match="cannot read 'Ю'"):
        read_transcript(text)


@pytest.mark.parametrize("text", ["(Юлия) sings", "Yulia (Оля) Юлия", "Yulia (hi) Юлия (hi)"])
def test_other_unreadable_text_is_still_an_error(text):
    with pytest.raises(InputError, match="cannot read 'Ю'"):
        read(text)
