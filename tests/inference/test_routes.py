"""Speaking at 22,050 Hz, through vocoders, and without pitch or energy."""

from dataclasses import replace

import fixed
import numpy as np
import pytest
import soundfile
import toys
from measures import cut, level, silence_after

from fastspeech2 import InputError, Score, Voice
from fastspeech2.audio import pitch
from fastspeech2.cli import main
from fastspeech2.inference import generators
from fastspeech2.speech import plot

RATE = 22_050
TEXT = "I never said that. It costs $38.50, or so they say!"
LINE = "We all know the long way around the yellow barn."


@pytest.fixture(scope="module")
def slow_file():
    """The fixed voice, played at the paper's rate."""
    file = fixed.voice_file()
    return replace(file, config=file.config | {"sample_rate": RATE})


@pytest.fixture(scope="module")
def slow(slow_file):
    return Voice(slow_file)


@pytest.fixture(scope="module", params=["source-filter", "wavenet"])
def paper(request):
    return Voice(toys.voice_file(generator=request.param))


def test_a_voice_speaks_at_its_own_rate(fixed_voice, slow, slow_file, tmp_path):
    speech, usual = slow.speak(LINE), fixed_voice.speak(LINE)
    assert (slow.sample_rate, speech.sample_rate) == (RATE, RATE)
    for word, same in zip(speech.words, usual.words, strict=True):
        assert word.end == pytest.approx(same.end * 24_000 / RATE, abs=3e-4)
    assert slow.speak(LINE, sample_rate=24_000).duration == pytest.approx(speech.duration, abs=1e-4)

    slow_file.save(tmp_path / "a.voice")
    arguments = ["say", LINE, "--voice", tmp_path / "a.voice", "-o", tmp_path / "a.wav"]
    assert main([*map(str, arguments)]) == 0
    info = soundfile.info(tmp_path / "a.wav")
    assert (info.samplerate, info.frames) == (RATE, len(speech.samples))


def test_a_score_keeps_its_seconds_and_hertz_at_another_rate(fixed_voice, slow):
    score = fixed_voice.plan(LINE)
    here, there = fixed_voice.speak(score), slow.speak(score)
    for a, b in zip(here.words, there.words, strict=True):
        assert b.end - b.start == pytest.approx(a.end - a.start, abs=0.006)
    a, b = (pitch.track(speech.samples, speech.sample_rate) for speech in (here, there))
    assert np.median(b[b > 0]) == pytest.approx(np.median(a[a > 0]), rel=0.015)


def test_pauses_lengths_and_cues_are_exact_at_that_rate(slow):
    speech = slow.speak('<speak>Wait <break time="1234ms"/> now.</speak>')
    assert silence_after(speech, 0) == pytest.approx(1.234, abs=2e-4)
    assert len(slow.speak(TEXT, duration=4).samples) == 4 * RATE
    speech = slow.speak(f"1\n00:00:12,000 --> 00:00:14,000\n{LINE}\n")
    assert (speech.words[0].start, speech.duration) == (12, 14)


def test_a_recording_is_copied_at_that_rate(fixed_voice, slow, tmp_path):
    take = fixed_voice.speak(LINE, speed=0.8)
    take.save(tmp_path / "take.wav")
    copied = slow.speak(LINE, like=tmp_path / "take.wav")
    assert copied.duration == pytest.approx(take.duration, abs=0.012)
    errors = [a.start - b.start for a, b in zip(copied.words, take.words, strict=True)]
    assert np.abs(errors).mean() < 0.025


def test_a_plot_has_a_point_for_each_frame_at_that_rate(slow):
    score = slow.plan("Hello")
    _, _, energy = plot._contours(score, slow.speak(score))
    planned = [level for segment in score.words[0].segments[:-1] for level in segment.energy]
    np.testing.assert_array_equal(energy, planned)


def test_a_plan_speaks_as_its_text_does(paper):
    score = Score.from_json(paper.plan(TEXT, speed=1.1).to_json())
    np.testing.assert_array_equal(paper.speak(score).samples, paper.speak(TEXT, speed=1.1).samples)


@pytest.mark.parametrize("decibels", [-40, -20, -5])
def test_energy_is_right_whatever_the_decoder_does(paper, slow, decibels):
    speech, expected = paper.speak(LINE, energy=decibels), slow.speak(LINE)
    for a, b in zip(speech.words, expected.words, strict=True):
        assert level(cut(speech, a)) == pytest.approx(level(cut(expected, b)) + decibels, abs=1.5)
    change = level(speech.samples) - level(paper.speak(LINE, energy=-10).samples)
    assert change == pytest.approx(decibels + 10, abs=0.1)


def test_one_word_can_be_far_quieter(paper):
    score = paper.plan(LINE)
    plain = paper.speak(score)
    score.words[4].adjust(energy=-40)
    edited = paper.speak(score)
    a, b = (cut(speech, speech.words[4])[2048:-2048] for speech in (plain, edited))
    assert level(b) - level(a) == pytest.approx(-40, abs=2)


def test_without_energy_only_edits_shape_the_level():
    voice = Voice(toys.voice_file(energy="none", generator="wavenet"))
    score = voice.plan(LINE)
    score.words[4].adjust(energy=-6)
    speech = voice.speak(score, energy=-20)
    flat = 20 * np.log10(0.01 * np.exp(-4.04))
    for i, word in enumerate(speech.words):
        assert level(cut(speech, word)) == pytest.approx(flat - 20 - 6 * (i == 4), abs=0.6)


def test_without_pitch_a_source_still_follows_it(caplog):
    voice = Voice(toys.voice_file(pitch="none"))
    a, b = (pitch.track(voice.speak(LINE, pitch=n).samples, RATE) for n in (0, 3))
    both = (a > 0) & (b > 0)
    assert np.median(12 * np.log2(b[both] / a[both])) == pytest.approx(3, abs=0.1)
    assert not caplog.records


def test_without_pitch_or_a_source_edits_of_pitch_are_reported_once(caplog):
    voice = Voice(toys.voice_file(pitch="none", generator="wavenet"))
    voice.speak(TEXT, speed=1.7, energy=-5)
    voice.speak('<speak>Wait <break time="1s"/> now.</speak>', duration=3)
    assert not caplog.records
    voice.speak(TEXT, pitch=1)
    score = voice.plan(TEXT)
    score.words[-1].segments[1].pitch = [300]
    voice.speak(score)
    assert ["without pitch" in message for message in caplog.messages] == [True, True]


def test_wavenets_pieces_join_exactly(monkeypatch):
    voice = Voice(toys.voice_file(generator="wavenet", route="direct"))
    pieces = voice.speak(LINE, speed=0.4).samples
    assert len(pieces) > 2 * generators.PIECE * 256
    monkeypatch.setattr(generators, "PIECE", 10_000)
    np.testing.assert_allclose(pieces, voice.speak(LINE, speed=0.4).samples, rtol=1e-5)


def test_attention_over_frames_limits_a_sentence(paper):
    score = paper.plan("Hello")
    score.words[0].segments[1].duration = 121
    with pytest.raises(InputError, match=r"'Hello' would last 121\.\d s.* 120 s at most"):
        paper.speak(score)
