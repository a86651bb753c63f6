"""The Speech Dispatcher module, in this process: what it says, its protocol, and its installer."""

import io
import os
import random
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from measures import level, shift

from fastspeech2 import Speech
from fastspeech2.cli import main
from fastspeech2.integrations.speechd import setup
from fastspeech2.integrations.speechd.protocol import Module
from fastspeech2.integrations.speechd.synthesiser import Synthesiser
from fastspeech2.speech.planner import Planner

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Speech Dispatcher needs POSIX")

SENTENCES = '<speak>One.<mark name="__spd_0"/> Two.<mark name="__spd_1"/> Three.</speak>'


@pytest.fixture(scope="module")
def synthesiser():
    return Synthesiser()


@pytest.fixture
def planned(monkeypatch):
    """Each sentence that is planned, with its speaker."""
    sentences, predict = [], Planner.predict

    def watched(self, words):
        sentences.append((self.speaker, " ".join(word.spoken for word in words)))
        return predict(self, words)

    monkeypatch.setattr(Planner, "predict", watched)
    return sentences


def samples(events):
    return np.concatenate([event.samples for event in events if isinstance(event, Speech)])


def converse(synthesiser, commands, later=None):
    """The module's replies, and its audio. later: a reply, and what to send on seeing it."""
    read, write = os.pipe()

    class Server(io.BytesIO):
        def write(self, data):
            super().write(data)
            if later and later[0].encode() in data:
                os.write(write, later[1].encode())
            if re.search(rb"(?m)^70[234] ", data):
                os.write(write, b"QUIT\n")

    os.write(write, commands.encode())
    Module(synthesiser, read, replies := Server()).run()
    os.close(read)
    os.close(write)
    lines = replies.getvalue().split(b"\n")[:-1]
    escaped = b"".join(line[10:] for line in lines if line.startswith(b"705-AUDIO\0"))
    audio = re.sub(rb"(?s)\x7d(.)", lambda found: bytes([found[1][0] ^ 32]), escaped)
    return [line.decode() for line in lines if not line.startswith(b"705")], audio


@pytest.mark.parametrize(
    ("kind", "text", "settings", "said"),
    [
        ("CHAR", "space", {}, "space"),
        ("CHAR", "<", {}, "less than"),
        ("CHAR", "?", {}, "question mark"),
        ("CHAR", "é", {}, "e acute"),
        ("CHAR", "→", {}, "rightwards arrow"),
        ("CHAR", "ж", {}, "cyrillic small letter zhe"),
        ("CHAR", "B", {}, "b"),
        ("CHAR", "B", {"cap_let_recogn": "spell"}, "capital b"),
        ("KEY", "control_alt_delete", {}, "control alt delete"),
        ("KEY", "shift_kp--", {}, "shift keypad dash"),
        ("KEY", "shift_underscore", {}, "shift underscore"),
        ("KEY", "_", {}, "underscore"),
        ("KEY", "f12", {}, "f twelve"),
        ("KEY", "prior", {}, "page up"),
        ("SOUND_ICON", "new-mail", {}, "new mail"),
        ("SPEAK", "<speak>Hi, (you) &amp; I</speak>", {}, "hi you and i"),
        ("SPEAK", "<speak>Hi, (x) #</speak>", {"punctuation_mode": "some"}, "hi x hash"),
        ("SPEAK", "<speak>Hi, [x</speak>", {"punctuation_mode": "most"}, "hi left bracket x"),
        ("SPEAK", "<speak>Hi, &lt;</speak>", {"punctuation_mode": "all"}, "hi comma less than"),
        ("SPEAK", "<speak>cat 9</speak>", {"spelling_mode": "on"}, "c a t space nine"),
        ("SPEAK", "<speak>a\x1b 你好</speak>", {}, "a chinese text"),
        ("SPEAK", "<speak> you & I.</prosody></speak>", {}, "you and i"),
        ("SPEAK", '<speak><audio src="a.wav">Ding</audio></speak>', {}, "ding"),
    ],
)
def test_what_is_said(synthesiser, planned, kind, text, settings, said):
    list(synthesiser.speak(kind, text, settings))
    assert " ".join(words for _, words in planned) == said


def test_no_character_is_silent(synthesiser, planned):
    rng = random.Random(0)
    codes = [*range(32, 127), *rng.sample(range(128, 0x3000), 25), 1, 0x4F60, 0x1F600, 0xE000]
    for character in map(chr, codes):
        assert isinstance(next(synthesiser.speak("CHAR", character, {}), None), Speech), character
    names = [words for _, words in planned[:95]]
    assert len(set(names)) == 95 - 26  # only the cases of a letter sound alike


def test_the_controls(synthesiser):
    def speak(**settings):
        return samples(synthesiser.speak("SPEAK", "A line of many long words.", settings))

    plain = speak()
    assert len(plain) / len(speak(rate="50")) == pytest.approx(2, rel=0.05)
    assert len(plain) / len(speak(rate="-50")) == pytest.approx(0.5, rel=0.05)
    assert len(speak(rate="100")) < len(plain) / 3
    assert level(speak(volume="-50")) - level(plain) == pytest.approx(-6, abs=0.2)
    assert level(speak(volume="100")) - level(plain) == pytest.approx(6, abs=0.3)
    high = speak(pitch="25")
    size = min(len(plain), len(high))
    assert shift(plain[-size:], high[-size:]) == pytest.approx(3, abs=0.3)


def test_a_key_is_audible_within_its_first_millisecond(synthesiser):
    for key in "apst":
        audio = np.abs(samples(synthesiser.speak("KEY", key, {})))
        assert audio[:24].max() > 0.01 * audio.max()


def test_the_choice_of_speaker(synthesiser, planned, voice):
    speakers = voice.models.backend.speakers
    british = speakers.matching(speakers.all[0], "en-gb", "female").name
    male = speakers.matching(speakers.all[0], "en-us", "male").name
    for settings, expected in [
        ({"voice": "male1", "language": "en-US", "synthesis_voice": "NULL"}, male),
        ({"voice": "female1", "language": "c"}, "af_heart"),
        ({"voice": "child_female", "language": "ka", "synthesis_voice": "gone"}, "af_heart"),
        ({"voice": "female1", "language": "en-GB"}, british),
        ({"voice": "male1", "synthesis_voice": "af_heart"}, "af_heart"),
    ]:
        list(synthesiser.speak("CHAR", "a", settings))
        assert planned[-1][0] == expected


def test_marks_come_at_their_places_in_the_audio(synthesiser, voice):
    text = '<speak><mark name="a"/>Dr.<mark name="__spd_0"/> Lee <mark name="b"/>came.'
    text += '<mark name="__spd_1"/> Good.<mark name="c"/></speak>'
    events, whole = list(synthesiser.speak("SPEAK", text, {})), voice.speak(text)
    assert np.array_equal(whole.samples, voice.speak("Dr. Lee came. Good.").samples)
    skipped = len(whole.samples) - len(samples(events))
    assert np.array_equal(samples(events), whole.samples[skipped:])
    for mark in whole.marks:
        before = len(samples(events[: events.index(mark.name)]))
        assert before == pytest.approx(max(mark.time * 24_000 - skipped, 0), abs=1)
    assert list(synthesiser.speak("SPEAK", '<speak><mark name="a"/> </speak>', {})) == ["a"]


def test_a_conversation(synthesiser):
    commands = "INIT\nAUDIO\naudio_output_method=server\n.\nSTOP\nLIST VOICES en\nWHAT\n"
    replies, audio = converse(synthesiser, commands + "SET\nrate=20\n.\nCHAR\n..\n.\n")
    assert "200-af_heart\ten-US\tnone" in replies
    codes = [int(line[:3]) for line in replies if line[3] == " "]
    assert codes == [299, 207, 203, 200, 300, 203, 203, 202, 200, 701, 700, 702, 210]
    expected = samples(synthesiser.speak("CHAR", ".", {"rate": "20"}))
    assert audio == Speech(expected, []).encode("pcm")


def test_a_stop_ends_the_audio_and_the_work_at_once(synthesiser, planned):
    replies, audio = converse(synthesiser, f"SPEAK\n{SENTENCES}\n.\n", ("705", "STOP\n"))
    assert replies[-2:] == ["703 STOP", "210 OK QUIT"]
    assert (len(audio), len(planned)) == (2000, 1)


@pytest.mark.parametrize(("after", "mark"), [("701", "__spd_0"), ("__spd_1", "__spd_1")])
def test_a_pause_ends_at_a_mark(synthesiser, after, mark):
    replies, _ = converse(synthesiser, f"SPEAK\n{SENTENCES}\n.\n", (after, "PAUSE\n"))
    assert replies[-4:-1] == [f"700-{mark}", "700 INDEX MARK", "704 PAUSE"]


def test_a_failure_ends_only_its_message_and_logs_no_text(synthesiser, monkeypatch, caplog):
    monkeypatch.setattr(Planner, "predict", lambda self, words: {}[words[0].text])
    replies, _ = converse(synthesiser, "SPEAK\nsecret\n.\n")
    assert replies[-2:] == ["702 END", "210 OK QUIT"]
    assert caplog.messages == ["a message could not be spoken: KeyError"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(setup, "SYSTEM_CONFIG", tmp_path / "system.conf")
    monkeypatch.chdir(tmp_path)
    setup.SYSTEM_CONFIG.write_text(
        'LogLevel 3\n#AddModule "a" "sd_a" "a.conf"\nInclude "b/*.conf"\n'
    )
    return tmp_path


PROGRAM = Path(".local/libexec/speech-dispatcher-modules/sd_fastspeech2")
CONFIG = Path(".config/speech-dispatcher/speechd.conf")


def test_installing_lists_no_module_as_that_would_hide_the_others(home, fails):
    Path("my $words.csv").write_text("SQL,S IY1 K W AH0 L\n")
    assert main(["speechd", "install", "--lexicon", "my $words.csv"]) == 0
    assert os.access(PROGRAM, os.X_OK)
    assert shlex.split(PROGRAM.read_text())[-1] == f"--lexicon={home.resolve()}/my $words.csv"
    assert not CONFIG.exists()
    assert main(["speechd", "install", "--default"]) == 0
    assert CONFIG.read_text().splitlines()[1:] == [
        *setup.SYSTEM_CONFIG.read_text().splitlines()[:2],
        f'Include "{home}/b/*.conf"',
        "DefaultModule fastspeech2",
    ]
    assert main(["speechd", "uninstall"]) == 0
    assert not PROGRAM.exists()
    assert not CONFIG.exists()
    assert "not installed" in fails("speechd", "uninstall")
    assert "gone.voice" in fails("speechd", "install", "--voice", "gone.voice")
    assert not PROGRAM.exists()


def test_a_users_own_copy_of_the_systems_file_is_not_removed(home):
    CONFIG.parent.mkdir(parents=True)
    CONFIG.write_bytes(own := setup.SYSTEM_CONFIG.read_bytes())  # as spd-conf makes it
    setup.install([], is_default=True)
    setup.uninstall()
    assert CONFIG.read_bytes() == own


def test_a_users_own_list_of_modules_is_added_to_once_and_restored(home):
    CONFIG.parent.mkdir(parents=True)
    CONFIG.write_bytes(own := b'# caf\xe9\n  addmodule "a" "sd_a" "a.conf"\nDefaultModule a\n')
    for _ in range(2):
        setup.install([], is_default=True)
    assert CONFIG.read_bytes() == own + setup.ADD_MODULE + setup.DEFAULT_MODULE
    setup.uninstall()
    assert CONFIG.read_bytes() == own
