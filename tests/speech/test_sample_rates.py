"""A voice whose own rate is not the default, and output at other rates."""

import numpy as np
import pytest
import soundfile
import soxr
import toys
from measures import level, silence_after

from fastspeech2 import Voice
from fastspeech2.audio import pitch
from fastspeech2.cli import main
from fastspeech2.speech import plot

RATE = 22_050
TEXT = "I never said that. It costs $38.50, or so they say!"
LINE = "We all know the long way around the yellow barn."


@pytest.fixture(scope="module", params=["source-filter", "wavenet"])
def paper(request):
    return Voice(toys.voice_file(generator=request.param))


def say(*arguments):
    assert main(["say", *map(str, arguments)]) == 0


def test_a_voice_speaks_at_its_own_rate(fixed_voice, voice_22k, voice_22k_file, tmp_path):
    speech, usual = voice_22k.speak(LINE), fixed_voice.speak(LINE)
    assert (voice_22k.sample_rate, speech.sample_rate) == (RATE, RATE)
    for word, same in zip(speech.words, usual.words, strict=True):
        assert word.end == pytest.approx(same.end * 24_000 / RATE, abs=3e-4)
    assert voice_22k.speak(LINE, sample_rate=24_000).duration == pytest.approx(
        speech.duration, abs=1e-4
    )

    voice_22k_file.save(tmp_path / "a.voice")
    arguments = ["say", LINE, "--voice", tmp_path / "a.voice", "-o", tmp_path / "a.wav"]
    assert main([*map(str, arguments)]) == 0
    info = soundfile.info(tmp_path / "a.wav")
    assert (info.samplerate, info.frames) == (RATE, len(speech.samples))


def test_a_score_keeps_its_seconds_and_hertz_at_another_rate(fixed_voice, voice_22k):
    score = fixed_voice.plan(LINE)
    here, there = fixed_voice.speak(score), voice_22k.speak(score)
    for a, b in zip(here.words, there.words, strict=True):
        assert b.end - b.start == pytest.approx(a.end - a.start, abs=0.006)
    a, b = (pitch.track(speech.samples, speech.sample_rate) for speech in (here, there))
    assert np.median(b[b > 0]) == pytest.approx(np.median(a[a > 0]), rel=0.015)


def test_pauses_lengths_and_cues_are_exact_at_that_rate(voice_22k):
    speech = voice_22k.speak('<speak>Wait <break time="1234ms"/> now.</speak>')
    assert silence_after(speech, 0) == pytest.approx(1.234, abs=2e-4)
    assert len(voice_22k.speak(TEXT, duration=4).samples) == 4 * RATE
    speech = voice_22k.speak(f"1\n00:00:12,000 --> 00:00:14,000\n{LINE}\n")
    assert (speech.words[0].start, speech.duration) == (12, 14)


def test_a_recording_is_copied_at_that_rate(fixed_voice, voice_22k, tmp_path):
    recording = fixed_voice.speak(LINE, speed=0.8)
    recording.save(tmp_path / "recording.wav")
    copied = voice_22k.speak(LINE, like=tmp_path / "recording.wav")
    assert copied.duration == pytest.approx(recording.duration, abs=0.012)
    errors = [a.start - b.start for a, b in zip(copied.words, recording.words, strict=True)]
    assert np.abs(errors).mean() < 0.025


def test_a_plot_has_a_point_for_each_frame_at_that_rate(voice_22k):
    score = voice_22k.plan("Hello")
    _, _, energy = plot._contours(score, voice_22k.speak(score))
    planned = [level for segment in score.words[0].segments[:-1] for level in segment.energy]
    np.testing.assert_array_equal(energy, planned)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100, 48_000, 12_345])
def test_sample_rates(fixed_voice, rate):
    plain, speech = fixed_voice.speak(TEXT), fixed_voice.speak(TEXT, sample_rate=rate)
    assert (speech.sample_rate, speech.words) == (rate, plain.words)
    assert 0 <= speech.duration - plain.duration < 1 / rate
    first, expected = (
        next(fixed_voice.stream(TEXT, sample_rate=rate)),
        soxr.resample(plain.samples, 24_000, rate),
    )
    assert level(first.samples - expected[: len(first.samples)]) < level(first.samples) - 25
