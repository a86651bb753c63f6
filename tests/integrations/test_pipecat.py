"""The service in a real Pipecat pipeline, with an output transport and the assistant's context."""

import asyncio
import re
import threading

import numpy as np
import pytest

pytest.importorskip("pipecat")

from pipecat.frames import frames as f
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.tts_service import TextAggregationMode
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from fastspeech2 import InputError
from fastspeech2.integrations import pacing
from fastspeech2.integrations.pipecat import FastSpeech2TTSService
from fastspeech2.speech.planner import Planner

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("offline")]

Settings = FastSpeech2TTSService.Settings


class Recorder(FrameProcessor):
    def __init__(self):
        super().__init__()
        self.frames = []

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        self.frames.append(frame)
        await self.push_frame(frame, direction)

    def of(self, kind):
        return [frame for frame in self.frames if isinstance(frame, kind)]

    @property
    def audio(self):
        return b"".join(frame.audio for frame in self.of(f.TTSAudioRawFrame))

    async def until(self, kind, count=1):
        async with asyncio.timeout(60):
            while len(self.of(kind)) < count:
                await asyncio.sleep(0.005)


class Loudspeaker(BaseOutputTransport):
    def __init__(self):
        super().__init__(TransportParams(audio_out_enabled=True, audio_out_end_silence_secs=0))

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        await asyncio.sleep(frame.num_frames / frame.sample_rate)
        return True


def reply(text):
    tokens = map(f.LLMTextFrame, re.findall(r"\s*\w{1,4}|\s*\S", text))
    return [f.LLMFullResponseStartFrame(), *tokens, f.LLMFullResponseEndFrame()]


def run(service, script, *later, **params):
    """script: frames, or a coroutine function of the worker and the recorder of the output."""
    before, after = Recorder(), Recorder()

    async def main():
        pipeline = Pipeline([before, service, after, *later])
        worker = PipelineWorker(pipeline, params=PipelineParams(**params), enable_rtvi=False)

        async def drive():
            await after.until(f.StartFrame)
            await (script(worker, after) if callable(script) else worker.queue_frames(script))
            await worker.queue_frame(f.EndFrame())

        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(worker)
        await asyncio.wait_for(asyncio.gather(runner.run(), drive()), 120)

    asyncio.run(main())
    after.errors = [frame.error for frame in before.of(f.ErrorFrame)]
    return after


@pytest.fixture
def clock(monkeypatch):
    """The listener's time stands still until a test moves it, however busy the machine is."""
    stopped = type("Clock", (), {"now": 0.0, "monotonic": lambda self: self.now})()
    monkeypatch.setattr(pacing, "time", stopped)
    return stopped


def starts(output):
    times = np.array([frame.pts for frame in output.of(f.TTSTextFrame)]) / 1e9
    return times - times[0]


@pytest.mark.parametrize("rate", [24_000, 8000])
def test_a_reply_has_the_audio_and_the_word_times_of_speak(voice, clock, rate):
    text = "It costs $3.50, Dr. Lee. Is that too much?"
    output = run(FastSpeech2TTSService(), reply(text), audio_out_sample_rate=rate)
    whole = voice.speak(text, sample_rate=rate)
    assert output.audio.startswith(voice.speak(text[:24], sample_rate=rate).encode("pcm"))
    assert len(output.audio) / 2 / rate == pytest.approx(whole.duration, abs=0.002)
    assert {frame.sample_rate for frame in output.of(f.TTSAudioRawFrame)} == {rate}
    assert [frame.text for frame in output.of(f.TTSTextFrame)] == text.split()
    expected = [word.start - whole.words[0].start for word in whole.words]
    assert starts(output) == pytest.approx(expected, abs=0.002)
    assert len(output.of(f.TTSStartedFrame)) == len(output.of(f.TTSStoppedFrame)) == 1
    assert output.errors == []


def test_a_wait_for_the_model_delays_the_word_times_and_serves_as_the_pause(fixed_voice, clock):
    async def script(worker, output):
        await worker.queue_frames(reply("Yes. No")[:-1])
        await output.until(f.TTSTextFrame)
        clock.now += 2
        await worker.queue_frames([f.LLMTextFrame("."), f.LLMFullResponseEndFrame()])

    output = run(FastSpeech2TTSService(fixed_voice, stop_frame_timeout_s=60), script)
    yes, no = fixed_voice.speak("Yes."), fixed_voice.speak("No.")
    assert output.audio == yes.encode("pcm") + no.encode("pcm")
    assert starts(output)[1] == pytest.approx(2 + no.words[0].start - yes.words[0].start)


@pytest.mark.parametrize(
    "text",
    [
        'She said "no" (twice) - a well-known fact. 😀',
        "**Bold one. Bold two** and `code`.\n\n1. Pay 5 kg\n2. See example.com/a",
        'Wait <break time="1s"/> for 你好 now.',
    ],
)
def test_the_context_gets_the_reply_as_it_was_written(text):
    context = LLMContext()
    output = run(FastSpeech2TTSService(speed=4), reply(text), LLMAssistantAggregator(context))
    assert [message["content"].split() for message in context.get_messages()] == [text.split()]
    assert output.errors == []


def test_after_an_interruption_the_context_has_only_what_was_heard():
    text = "One moment, please. " + "This is never going to be heard in full. " * 20
    context, heard = LLMContext(), Recorder()

    async def script(worker, output):
        await worker.queue_frames(reply(text))
        await heard.until(f.TTSTextFrame, 2)
        await worker.queue_frame(f.InterruptionFrame())
        await heard.until(f.InterruptionFrame)
        await worker.queue_frames(reply("Yes?"))
        await heard.until(f.LLMFullResponseEndFrame)

    run(FastSpeech2TTSService(), script, Loudspeaker(), heard, LLMAssistantAggregator(context))
    first, second = (message["content"] for message in context.get_messages())
    cut = heard.frames.index(heard.of(f.InterruptionFrame)[0])
    assert first.split() == [one.text for one in heard.frames[:cut] if type(one) is f.TTSTextFrame]
    assert first.startswith("One moment,")
    assert len(first) < len(text) / 2
    assert second == "Yes?"


def test_an_interruption_passes_while_a_sentence_is_being_made(fixed_voice, monkeypatch):
    service, predict, calls = FastSpeech2TTSService(fixed_voice), Planner.predict, []
    may_finish = threading.Event()

    def held(self, words):
        calls.append(words)
        assert may_finish.wait(60)  # on the event loop, this would hold up the interruption
        return predict(self, words)

    async def script(worker, output):
        await worker.queue_frames(reply("One. Two. Three."))
        while not calls:
            await asyncio.sleep(0.005)
        await worker.queue_frame(f.InterruptionFrame())
        await output.until(f.InterruptionFrame)
        may_finish.set()

    monkeypatch.setattr(Planner, "predict", held)
    output = run(service, script)
    assert (len(calls), output.audio, output.of(f.TTSTextFrame)) == (1, b"", [])


def test_settings_at_the_start_and_later(voice, clock):
    service = FastSpeech2TTSService(
        settings=Settings(voice="am_michael"),
        pitch=2,
        text_aggregation_mode=TextAggregationMode.TOKEN,
    )
    changes = [Settings(speed=9), Settings(voice="af_heart", speed=1.5)]
    updates = [f.TTSUpdateSettingsFrame(delta=change) for change in changes]
    output = run(service, [*reply("Hello there."), *updates, f.TTSSpeakFrame("Bye.")])
    first, *_, last = (frame.audio for frame in output.of(f.TTSAudioRawFrame))
    assert first == voice.speak("Hello there.", speaker="am_michael", pitch=2).encode("pcm")
    assert last == voice.speak("Bye.", speaker="af_heart", pitch=2, speed=1.5).encode("pcm")
    assert output.errors == ["speed must be from 0.25 to 4 times, not 9"]


def test_bad_options_fail_at_once():
    with pytest.raises(InputError, match="no speaker 'nobody'"):
        FastSpeech2TTSService(speaker="nobody")
    with pytest.raises(InputError, match="no bundled voice speaks ja"):
        FastSpeech2TTSService(settings=Settings(language="ja"))


def test_replies_without_words_and_bad_ones_leave_the_service_working():
    service = FastSpeech2TTSService(unreadable="error")
    texts = [":)", "...", "---", "👍", "你好", "Fine."]
    output = run(service, [frame for text in texts for frame in reply(text)], enable_metrics=True)
    assert len(output.errors) == 1
    assert "cannot read" in output.errors[0]
    assert len(output.of(f.TTSStoppedFrame)) == len(texts)
    assert output.of(f.TTSTextFrame)[-1].text == "Fine."
    assert output.of(f.MetricsFrame)
