"""Speaking through vocoders, and with voices that have no pitch or no energy."""

import numpy as np
import pytest
import toys
from measures import cut, level

from fastspeech2 import InputError, Score, Voice
from fastspeech2.audio import pitch
from fastspeech2.inference import wavenet

pytestmark = pytest.mark.slow

RATE = 22_050
TEXT = "I never said that. It costs $38.50, or so they say!"
LINE = "We all know the long way around the yellow barn."


@pytest.fixture(scope="module", params=["source-filter", "wavenet"])
def paper(request):
    return Voice(toys.voice_file(generator=request.param))


def test_a_plan_speaks_as_its_text_does(paper):
    score = Score.from_json(paper.plan(TEXT, speed=1.1).to_json())
    np.testing.assert_array_equal(paper.speak(score).samples, paper.speak(TEXT, speed=1.1).samples)


@pytest.mark.parametrize("decibels", [-40, -20, -5])
def test_energy_is_right_whatever_the_decoder_does(paper, voice_22k, decibels):
    speech, expected = paper.speak(LINE, energy=decibels), voice_22k.speak(LINE)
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
    assert len(pieces) > 2 * wavenet.PIECE_FRAMES * 256
    monkeypatch.setattr(wavenet, "PIECE_FRAMES", 10_000)
    np.testing.assert_allclose(pieces, voice.speak(LINE, speed=0.4).samples, rtol=1e-5)


def test_attention_over_frames_limits_a_sentence(paper):
    score = paper.plan("Hello")
    score.words[0].segments[1].duration = 121
    with pytest.raises(InputError, match=r"'Hello' would last 121\.\d s.* 120 s at most"):
        paper.speak(score)
