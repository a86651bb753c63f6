"""Speaking a text while it is still being written."""

import os
import random
import select
import subprocess
import sys

import fixed
import numpy as np
import pytest

from fastspeech2 import InputError, Speech
from fastspeech2.fileio.text import decode_blocks
from fastspeech2.speech import live
from fastspeech2.speech.options import Options
from fastspeech2.speech.session import Session

SHORT, LONG = live.PAUSE_SECONDS, 60
SAY = [sys.executable, "-m", "fastspeech2", "say", "--voice", str(fixed.VOICE), "-o", "-"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="waits on a pipe with select")


class Writer:
    """Stands in for LiveText. A number among its fragments is a pause of so many seconds."""

    def __init__(self, script):
        self.script, self.has_ended = list(script), False

    def next(self, pause):
        while self.script and not isinstance(self.script[0], str):
            if pause is not None and pause <= self.script[0]:
                return None
            self.script.pop(0)
        self.has_ended = not self.script
        return self.script.pop(0) if self.script else None


def speak(voice, first, *script):
    """The speech, and the words that were spoken before the input ended."""
    writer, chunks, early = Writer(script), [], []
    for chunk in live.speak(Session(voice.models, Options()), first, writer):
        chunks.append(chunk)
        early += [word.text for word in chunk.words if not writer.has_ended]
    return Speech.join(chunks), " ".join(early)


@pytest.mark.parametrize(
    ("script", "early"),
    [
        (["Good morning.", SHORT], "Good morning"),
        (["Is it", " **you?**", SHORT], "Is it you"),
        (['He said "go."\n', SHORT], "He said go"),
        (["Hello. Wor", SHORT], "Hello"),
        (["Hello. World is "], "Hello"),
        (["It is 42.", SHORT], ""),
        (["It is 42.", LONG], "It is 42"),
        (["Build finished\n", LONG], "Build finished"),
        (["Good morning", LONG], ""),
        (["Ask Dr.", LONG], ""),
        (["<speak>Hello.", LONG, "</speak>", SHORT], "Hello"),
    ],
)
def test_a_pause_after_a_sentence_has_it_spoken(fixed_voice, script, early):
    assert speak(fixed_voice, *script)[1] == early


@pytest.mark.parametrize(
    "script",
    [
        ["Good morning.", LONG, " Come in."],
        ["Hello. Wor", LONG, "ds fail me."],
        ["It costs $3.", SHORT, "50 today."],
        ["Ask Dr.", LONG, " Jones."],
        ["1.", LONG, " Mix it."],
        ["A wrapped\n", SHORT, "line."],
        [
            "1\n00:00:00,500 --> 00:00:02,000\nHi.\n",
            LONG,
            "\n2\n00:00:02,500 --> 00:00:04,000\nGo.",
        ],
    ],
)
def test_a_pause_changes_nothing_that_is_said(fixed_voice, script):
    whole = fixed_voice.speak("".join(one for one in script if isinstance(one, str)))
    speech, _ = speak(fixed_voice, *script)
    np.testing.assert_array_equal(speech.samples, whole.samples)
    assert [word.span for word in speech.words] == [word.span for word in whole.words]


def test_no_word_is_lost_wherever_the_pauses_fall(fixed_voice):
    text, rng = "Well, hi. Is it you?\nYes! Go on then.", random.Random(0)
    for _ in range(10):
        cuts = sorted(rng.sample(range(1, len(text)), 9))
        pieces = [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        speech, _ = speak(fixed_voice, *(one for piece in pieces for one in (piece, LONG)))
        said = " ".join(text[slice(*word.span)] for word in speech.words)
        assert said == "Well hi Is it you Yes Go on then"


def test_a_text_with_no_words_is_an_error(fixed_voice):
    with pytest.raises(InputError, match="nothing to say"):
        speak(fixed_voice, "...", LONG, "\n")


def test_a_character_may_be_cut_between_blocks():
    data = "Café\n“no”".encode()
    assert "".join(decode_blocks((bytes([byte]) for byte in data), "it", None)) == data.decode()
    with pytest.raises(InputError, match="line 2, column 5"):
        list(decode_blocks([data[:4], data[4:], b"\xff"], "it", None))


@posix
@pytest.mark.slow
@pytest.mark.parametrize("format", ["pcm", "wav"])
def test_the_command_speaks_before_its_input_ends_and_stops_at_a_closed_pipe(fixed_voice, format):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    expected, heard = fixed_voice.speak("Good morning.").encode("pcm"), b""
    with subprocess.Popen([*SAY, "--format", format], bufsize=0, **pipes) as process:
        process.stdin.write(b"Good morning.")
        while expected not in heard:
            assert select.select([process.stdout], [], [], 120)[0]
            heard += (block := os.read(process.stdout.fileno(), 2**20))
            assert block
        process.stdout.close()
        process.stdin.write(b" Is anybody there?")
        assert process.wait(120) == 0
        assert process.stderr.read() == b""
