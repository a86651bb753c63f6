"""Through the `wyoming` package's own events."""

import asyncio
import json
from dataclasses import replace

import fixed
import pytest
from servers import Home, serve_in_process
from wyoming.audio import AudioStart
from wyoming.client import AsyncTcpClient
from wyoming.info import Describe, Info
from wyoming.ping import Ping
from wyoming.tts import (
    Synthesize,
    SynthesizeChunk,
    SynthesizeStart,
    SynthesizeStop,
    SynthesizeVoice,
)

from fastspeech2 import Voice

# The fixed voice lacks the vowels that only British English has, so no text here needs them.
TEXT = "The gate is shut. It is 21% lit inside."


@pytest.fixture(scope="module")
def voice_path(tmp_path_factory):
    """The fixed voice, with bass made British."""
    file, path = fixed.voice_file(), tmp_path_factory.mktemp("voice") / "fixed.voice"
    alto, bass = file.speakers
    replace(file, speakers=[alto, replace(bass, accent="en-gb")]).save(path)
    return path


@pytest.fixture(scope="module")
def fixed_voice(voice_path):
    return Voice.load(voice_path)


@pytest.fixture(scope="module")
def server(voice_path):
    with serve_in_process("--voice", voice_path) as running:
        yield running


def test_the_packages_client_is_told_of_the_voices(server, voice):
    async def describe():
        async with AsyncTcpClient("127.0.0.1", server.wyoming_port) as client:
            await client.write_event(Describe().event())
            return Info.from_event(await client.read_event())

    (program,) = asyncio.run(describe()).tts
    assert (program.installed, program.supports_synthesize_streaming) == (True, True)
    names = ["fixed:alto", "fixed:bass", *voice.speakers]
    listed = [(one.name, one.installed) for one in program.voices]
    assert listed[: len(names)] == [(name, True) for name in names]
    languages = [one.languages for one in program.voices[:2]]
    assert languages == [["en", "en-US", "en_US"], ["en", "en-GB", "en_GB"]]


@pytest.mark.parametrize(
    ("wanted", "speaker"),
    [
        (None, "alto"),
        (SynthesizeVoice("fixed:bass"), "bass"),
        (SynthesizeVoice("fixed:bass", speaker="bass"), "bass"),
        (SynthesizeVoice("fixed", speaker="bass"), "bass"),
        (SynthesizeVoice(language="en"), "alto"),
        (SynthesizeVoice(language="en-US"), "alto"),
        (SynthesizeVoice(language="en-GB"), "bass"),
        (SynthesizeVoice(language="en_GB"), "bass"),
    ],
)
def test_a_plain_request_has_one_start_and_one_stop(server, fixed_voice, wanted, speaker):
    with Home(server) as wyoming:
        for _ in range(2):
            wyoming.send(Synthesize(TEXT, wanted))
            audio, (start,) = wyoming.read_to("audio-stop")
            assert AudioStart.from_event(start) == AudioStart(24_000, 2, 1)
            assert audio == fixed_voice.speak(TEXT, speaker=speaker).encode("pcm")
        wyoming.send(Ping("x"))
        assert wyoming.next().type == "pong"


def test_a_blend_is_a_voices_name_or_its_speaker(server, voice):
    blend = "af_heart(2)+am_michael(1)"
    expected = voice.speak(TEXT, speaker=blend).encode("pcm")
    with Home(server) as wyoming:
        for name, speaker in [(blend, None), (blend, blend), ("en", blend), ("af_heart", blend)]:
            wyoming.send(Synthesize(TEXT, SynthesizeVoice(name, speaker=speaker)))
            assert wyoming.read_to("audio-stop", "error")[0] == expected


def test_ssmls_language_chooses_the_speaker_unless_the_request_names_one(server, fixed_voice):
    text = '<speak xml:lang="en-GB">A tomato.</speak>'
    with Home(server) as wyoming:
        for wanted, speaker in [(None, "bass"), (SynthesizeVoice("fixed:alto"), "alto")]:
            wyoming.send(Synthesize(text, wanted))
            expected = fixed_voice.speak(text, speaker=speaker).encode("pcm")
            assert wyoming.read_to("audio-stop")[0] == expected
    score = server.http.post("/v1/plan", json={"text": text}).json()
    assert score == json.loads(fixed_voice.plan(text).to_json())


def test_a_stream_is_spoken_once_and_as_its_sentences_complete(server, fixed_voice):
    with Home(server) as wyoming:
        for _ in range(2):
            wyoming.send(SynthesizeStart(SynthesizeVoice("fixed:bass")))
            wyoming.send(*map(SynthesizeChunk, [TEXT[:5], TEXT[5:27]]))
            assert wyoming.next().type == "audio-start"
            wyoming.send(SynthesizeChunk(TEXT[27:]), Synthesize(TEXT), SynthesizeStop())
            audio, events = wyoming.read_to("synthesize-stopped")
            assert audio == fixed_voice.speak(TEXT, speaker="bass").encode("pcm")
            assert [event.type for event in events] == ["audio-stop"]


def test_a_stream_without_chunks_speaks_its_whole_text(server, fixed_voice):
    with Home(server) as wyoming:
        wyoming.send(SynthesizeStart(), Synthesize(TEXT), SynthesizeStop())
        assert wyoming.read_to("synthesize-stopped")[0] == fixed_voice.speak(TEXT).encode("pcm")


def test_a_text_without_words_is_silence(server):
    with Home(server) as wyoming:
        wyoming.send(Synthesize(" … "), SynthesizeStart(), SynthesizeStop())
        audio, events = wyoming.read_to("synthesize-stopped")
    assert audio == bytes(2 * 9600)
    assert [event.type for event in events] == ["audio-start", "audio-stop"] * 2


def test_an_error_reaches_a_client_that_is_still_writing(server):
    with Home(server) as wyoming:
        wyoming.send(
            SynthesizeStart(SynthesizeVoice("nobody")), *[SynthesizeChunk("a" * 9999)] * 500
        )
        assert "no voice 'nobody'" in wyoming.next().data["text"]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (Synthesize("<speak>Hello.</p>"), "invalid_input"),
        (Synthesize("Hi", SynthesizeVoice("/etc/hostname")), "voice_not_found"),
        (Synthesize("Hi", SynthesizeVoice(language="xx")), "voice_not_found"),
        (Synthesize(5), "invalid_value"),
        (SynthesizeChunk("Hi"), "invalid_event"),
        (b"POST / HTTP/1.1\r\n", "invalid_event"),
        (b"[1]\n", "invalid_event"),
        (b'{"type": "ping", "data": {"text": "\\ud800"}}\n', "invalid_value"),
        (b"{}\n", "invalid_event"),
        (b'{"type": "synthesize", "data": 1}\n', "invalid_event"),
        (b'{"type": "synthesize", "data_length": 9000000000}\n', "too_large"),
        (b'{"type": "synthesize", "payload_length": 9000000000}\n', "too_large"),
    ],
)
def test_an_error_is_followed_by_closing(server, sent, code):
    with Home(server) as wyoming:
        wyoming.send(sent)
        error = wyoming.next()
        assert (error.type, error.data["code"]) == ("error", code)
        assert wyoming.next() is None
