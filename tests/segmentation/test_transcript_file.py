"""Transcripts as people save them."""

import random
import re
import zipfile

import pytest

from fastspeech2 import InputError
from fastspeech2.segmentation.transcript_file import WORD_XML, read_transcripts

A, B, C = "Here is why: we left at 10:30 today.", "It was late, and", "it rained."
SAID = "here is why we left at ten thirty today it was late and it rained"
FORMS = {
    "wrapped": f"{A}\r\n{B}\r\n{C}\r\n",
    "labels": f"Anna Berg: {A}\nSPEAKER 2: {B}\nQ: {C}",
    "bold labels": f"**Anna:** {A}\n\n**Bob**: {B} {C}",
    "stamps": f"[00:00:01] {A}\n(0:05) {B} [00:07] {C}",
    "stamps and labels": f"00:00:01 Anna: {A}\n[00:05] Bob: {B}\nBob (00:07): {C}",
    "minutes": f"Anna Berg  0:01\n{A}\n\nSpeaker 2  0:05\n{B}\n{C}",
    "stamps above": f"0:01\n{A}\n0:05\n{B}\n0:07\n{C}",
    "stamps and labels above": f"[00:00:01]\nAnna:\n{A}\n\n00:00:05 - 00:00:09\nBob:\n{B} {C}",
    "remarks": f"[Music] ♪ {A} (laughs) {B} [inaudible 00:06] {C} *sighs*",
    "list": f"1. {A}\n2. {B} {C}",
    "markdown": f"{A} It was **late**, [and](https://example.com/a) {C}",
    "other scripts": f"{A} 你好 😀 {B} {C}",
    "srt": f"1\n00:00:01,000 --> 00:00:02,000\nANNA: {A}\n\n2\n00:00:05,000 --> 00:00:06,000\n"
    f"- <i>{B}</i>\n\n3\n00:00:06,000 --> 00:00:07,000\n{C}\n",
    "vtt": f"WEBVTT\n\nNOTE hi\n\n00:01.000 --> 00:02.000\n<v Anna>{A}\n\n"
    f"00:05.000 --> 00:06.000\n>> {B}\n{C}\n",
    "whisper": f"[00:00.000 --> 00:04.000] {A}\n[00:04.000 --> 00:08.000] {B} {C}\n",
}


def words(path, encoding=None):
    """Those that are not optional."""
    script = read_transcripts([path], "en", encoding)
    optional = {place for ends in script.optional.items() for place in range(*ends)}
    return [word for place, word in enumerate(script.words) if place not in optional]


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_words_and_sentences(tmp_path, name):
    (tmp_path / "a.txt").write_bytes(FORMS[name].encode("utf-16"))
    found = words(tmp_path / "a.txt")
    assert " ".join(word.spoken for word in found) == SAID
    assert [word.text for word in found if word.gap == "."] == ["today", "rained"]


def test_whatever_may_be_a_label_stays_in_its_place_as_optional_words(tmp_path):
    text = "1984. It was cold.\n0:05 Dear John: we left at\n"
    text += "10:30 today [at last], so\n2) I (sighs) sat."
    (tmp_path / "a.txt").write_text(text, "utf-8")
    script = read_transcripts([tmp_path / "a.txt"], "en", None)
    found = [word.text for word in script.words]
    assert found == re.findall(r"\w+(?::\d+)?", text)
    optional = [" ".join(found[start:stop]) for start, stop in script.optional.items()]
    assert optional == ["1984", "0:05", "Dear John", "10:30", "at last", "2", "sighs"]


def test_a_word_document(tmp_path):
    body = f"<p><r><t>{A[:6]}</t></r><r><t>{A[6:]}</t></r></p><p><t>{B}</t><br/><t>{C}</t></p>"
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr(
            "word/document.xml", f'<document xmlns="{WORD_XML[1:-1]}">{body}</document>'
        )
    assert " ".join(word.spoken for word in words(tmp_path / "a.docx")) == SAID


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "has no words"),
        ("Привет".encode(), "--language"),
        ("It’s".encode("cp1252"), "--encoding"),
        (rb"{\rtf1 Hello}", "plain text"),
        (b"%PDF-1.7", "plain text"),
        (b"PK\x03\x04 broken", "plain text"),
        (b"a " * 500_001, "1,000,000 characters"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        words(tmp_path / "a.txt")


def test_no_mix_of_signs_loses_a_plain_word_or_breaks_a_row(tmp_path):
    rng, signs = random.Random(0), [*'|<>()*#"“.,?!—\n\t', "\n\n", "0:05", "12", "é", "你"]
    for _ in range(60):
        parts = [f"{''.join(rng.choices(signs, k=3))} the word is here " for _ in range(5)]
        (tmp_path / "a.txt").write_text("So " + " ".join(parts), "utf-8")
        found = words(tmp_path / "a.txt")
        assert [word.spoken for word in found].count("word") == 5
        assert not {*"|\n\t"} & {*"".join(word.caption for word in found)}
