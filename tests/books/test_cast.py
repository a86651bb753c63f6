"""The cast's file, and who is given each speech."""

import json

import fixed
import pytest

from fastspeech2 import InputError, Score
from fastspeech2.books import delivery, dialogue
from fastspeech2.books.cast import Cast
from fastspeech2.cli import main
from fastspeech2.text import read_sentences

NAMES = ["anna", "ben hale", "mrs hale", "captain"]
CAST = Cast({name: name[0] for name in NAMES}, "n", "?")


def check(speaker):
    if not speaker.startswith(("alto", "bass")):
        raise InputError(f"no speaker {speaker!r}")


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"Go," said Anna. "Now."', "aa"),
        ("“Go,” Ben said, “now.”\n\n“Why?”\n\n“No!” cried Mrs. Hale.", "bb?m"),
        ("‘I can’t,’ said\nAnna, ‘’tis the boys’ turn.’", "aa"),
        ("'He said \"no\",' the captain muttered.", "c"),
        ('Anna turned to Ben and said, "Go."', "a"),
        ('Anna whispered:\n\n"Go."', "a"),
        ('Ben looked up. He smiled. "Go."', "b"),
        ('"Go," said Anna. "No," said Ben.', "ab"),
        ('"Go." Ben said, "No."', "bb"),
        ('"Go," said Anna.\n"No."\n"Yes," said Ben.', "a?b"),
        ('"Go, Ben," she said to Anna.', "?"),
        ('"Go," said Anna\'s mother.\n\n"Go," said Tom.', "??"),
        ('"Go," I said.', "n"),
        ('Anna said, "One.\n\n"Two."\n\n"Three."', "aa?"),
        ('Anna boarded the "Sea Lark" with a 5" nail.', ""),
        ("«Go», said Anna.", "a"),
    ],
)
def test_who_speaks(text, speakers):
    assert (
        "".join(CAST.speaker_of(one.character) for one in dialogue.quotes(text, CAST)) == speakers
    )


@pytest.mark.parametrize(
    "text",
    [
        "narrator = alto\nAnna = bass\nMr. Hale = alto(2)+bass(1)\n",
        "# My cast\r\n\r\nNarrator: alto\r\nANNA:bass  # the heroine\r\nmr hale: alto(2)+bass(1)",
        "Cast list;;\nVoice;Notes;Character\nalto;;narrator\n;;\n"
        'bass;"a; b";Anna\nalto(2)+bass(1);;Mr. Hale',
        "narrator\talto\nAnna,bass,\nMr. Hale   alto(2)+bass(1)",
        json.dumps({"narrator": "alto", "Anna": "bass", "Mr. Hale": "alto(2)+bass(1)"}),
        json.dumps({"narrator": "alto", "Anna": "bass", "Mr. Hale": "alto(2)+bass(1)"}, indent=2),
    ],
)
def test_a_cast_as_people_write_it(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode("utf-8-sig"))
    expected = Cast({"anna": "bass", "mr hale": "alto(2)+bass(1)"}, "alto")
    assert Cast.load(tmp_path / "a", check) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Anna = alto\nBen = tenor", "line 2: no speaker 'tenor'"),
        ("Anna, Annie = alto\nannie = bass", "line 2: annie has the speaker alto"),
        ("Anna", "line 1: give a name and a speaker"),
        ("# nobody", "must list"),
    ],
)
def test_a_bad_cast_is_refused(tmp_path, text, cause):
    (tmp_path / "a").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        Cast.load(tmp_path / "a", check)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go *now*," said Anna. "Why?" asked Tom.', "bass: Go now|said Anna|other: Why|asked Tom"),
        (
            "ANNA: Go. [sits] Now.\nTOM: Why?\n\nThe end.",
            "bass: Go|sits|bass: Now|other: Why|The end",
        ),
        ("**Anna** (softly): Go.", "softly|bass: Go"),
        ("ANNA\nGo on.\n\nShe goes.", "bass: Go on|She goes"),
        ("NOTE: Anna is out.", "NOTE Anna is out"),
        ('<speak>"Go," said Anna.</speak>', "bass: Go|said Anna"),
        (
            "WEBVTT\n\n00:00.000 --> 00:01.000\n<v Anna>Go.\n\n"
            "00:01.000 --> 00:02.000\n<v Tom>Why?",
            "bass: Go|other: Why",
        ),
    ],
)
def test_each_sentence_gets_its_speaker(text, expected):
    excerpt = delivery.of_text(text, "auto", Cast({"anna": "bass"}, dialogue="other"))
    said = [
        ": ".join(filter(None, [words[0].style.speaker, " ".join(word.text for word in words)]))
        for words in read_sentences(excerpt)
    ]
    assert "|".join(said) == expected


def test_the_command_takes_a_cast(fixed_voice, tmp_path, capsys):
    (cast := tmp_path / "a").write_text("narrator = bass\nAnna = alto", "utf-8")
    arguments = [
        '"Go," said Anna. "No," said Tom.',
        "--voice",
        str(fixed.VOICE),
        "--cast",
        str(cast),
    ]
    assert main(["plan", *arguments]) == 0
    score = Score.from_json(capsys.readouterr().out)
    assert [one.speaker or score.speaker for one in score.sentences] == ["alto", "bass", "bass"]
    assert main(["say", *arguments, "-o", str(tmp_path / "a.wav")]) == 0
    assert (tmp_path / "a.wav").read_bytes() == fixed_voice.speak(score).encode("wav")
