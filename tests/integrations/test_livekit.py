"""The TTS through LiveKit's own streams, and in an AgentSession that has no room."""

import asyncio
import re
import threading
import time

import pytest

pytest.importorskip("livekit.agents")

from livekit.agents import Agent, AgentSession, APIError
from livekit.agents.types import USERDATA_TIMED_TRANSCRIPT
from livekit.agents.voice.io import AudioOutput, AudioOutputCapabilities
from livekit.agents.voice.transcription.synchronizer import TranscriptSynchronizer

from fastspeech2 import InputError
from fastspeech2.integrations.livekit import TTS
from fastspeech2.speech.planner import Planner

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("offline")]

TEXT = "It costs $3.50, Dr. Lee. Is that too much?"
MAX_MARKER_BYTES = 480  # LiveKit may end a stream with 10 ms of silence


def speak(tts, text, is_streamed=True):
    """Return the audio and the timed words."""

    async def main():
        async with tts.stream() if is_streamed else tts.synthesize(text) as stream:
            if is_streamed:
                for token in re.findall(r"(?s).{1,3}", text):
                    stream.push_text(token)
                stream.end_input()
            return [event.frame async for event in stream]

    frames = asyncio.run(main())
    assert {frame.sample_rate for frame in frames} == {tts.sample_rate}
    words = [word for frame in frames for word in frame.userdata[USERDATA_TIMED_TRANSCRIPT]]
    return b"".join(frame.data.tobytes() for frame in frames), words


def assert_is(audio, speech):
    expected = speech.encode("pcm")
    assert audio[: len(expected)] == expected
    assert len(audio) - len(expected) <= MAX_MARKER_BYTES


@pytest.mark.parametrize("is_streamed", [True, False])
def test_the_audio_and_the_word_times_are_those_of_speak(voice, is_streamed):
    audio, words = speak(TTS(), TEXT, is_streamed)
    assert_is(audio, whole := voice.speak(TEXT))
    assert [word.strip() for word in words] == TEXT.split()
    assert [(w.start_time, w.end_time) for w in words] == [(w.start, w.end) for w in whole.words]


@pytest.mark.parametrize(
    "text",
    [
        ' She said "no" (twice) - a well-known fact. 😀',
        "# Steps\n\n1. Pay **5 kg**\n2. See [this](https://example.com/a) for 你好",
        "<speak>One <break time='1s'/> two.</speak>",
        ":)",
    ],
)
def test_the_timed_words_join_up_to_the_reply(text):
    assert "".join(speak(TTS(), text)[1]) == text


def test_stray_tags_for_a_cloud_voice_are_left_out(voice):
    text = 'Wait <break time="1s"/> for <emphasis level="strong">me</emphasis>.'
    audio, words = speak(TTS(), text)
    assert_is(audio, voice.speak("Wait for me."))
    assert "".join(words) == text


def test_options_at_the_start_and_later(voice):
    tts = TTS("am_michael", speed=1.5, sample_rate=16_000)
    options = {"speed": 1.5, "sample_rate": 16_000}
    assert_is(speak(tts, "Hello.")[0], voice.speak("Hello.", speaker="am_michael", **options))
    with pytest.raises(InputError, match="pitch must be"):
        tts.update_options(pitch=40)
    tts.update_options(voice=(blend := "af_heart(2)+am_michael"))
    assert_is(speak(tts, "Hello.")[0], voice.speak("Hello.", speaker=blend, **options))


def test_a_bad_text_is_an_error_that_is_not_tried_again():
    with pytest.raises(APIError, match="cannot read") as raised:
        speak(TTS(unreadable="error"), "你好")
    assert not raised.value.retryable


def test_audio_comes_before_the_text_ends_and_closing_stops_the_work(monkeypatch):
    tts, predict, calls, may_finish = TTS(), Planner.predict, [], threading.Event()

    def held(self, words):
        calls.append(words)
        assert len(calls) == 1 or may_finish.wait(60)  # on the event loop, this would block it
        return predict(self, words)

    async def main():
        async with tts.stream() as stream:
            stream.push_text("This is a sentence. " * 30)
            await anext(stream)
            while len(calls) < 2:
                await asyncio.sleep(0.005)
        may_finish.set()

    monkeypatch.setattr(Planner, "predict", held)
    asyncio.run(main())
    assert len(calls) == 2


class Loudspeaker(AudioOutput):
    """Plays until it is interrupted."""

    def __init__(self):
        super().__init__(label="test", capabilities=AudioOutputCapabilities(pause=False))
        self.started, self._start = asyncio.Event(), None

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if self._start is None:
            self._start = time.time()
            self.on_playback_started(created_at=self._start)
            self.started.set()

    def flush(self):
        super().flush()

    def clear_buffer(self):
        self.played = time.time() - self._start
        self.on_playback_finished(playback_position=self.played, interrupted=True)


def test_after_an_interruption_the_history_has_only_what_was_heard(voice):
    text = "One moment, please. " + "This is never going to be heard in full. " * 8

    async def main():
        session = AgentSession(
            tts=TTS(),
            vad=None,
            turn_handling={"turn_detection": "manual", "interruption": {"mode": "vad"}},
            use_tts_aligned_transcript=True,
        )
        speaker = Loudspeaker()
        synchroniser = TranscriptSynchronizer(next_in_chain_audio=speaker, next_in_chain_text=None)
        session.output.audio = synchroniser.audio_output
        session.output.transcription = synchroniser.text_output
        await session.start(Agent(instructions=""), record=False)
        session.say(text)
        await speaker.started.wait()
        await asyncio.sleep(1.2)
        await session.interrupt()
        (message,) = (item for item in session.history.items if item.type == "message")
        await session.aclose()
        await synchroniser.aclose()
        return message, speaker.played

    message, played = asyncio.run(asyncio.wait_for(main(), 120))
    begun = [word for word in voice.speak(text).words if word.start < played]
    assert message.interrupted
    assert text.startswith(message.text_content)
    assert 1 <= len(message.text_content.split()) <= len(begun) + 1
