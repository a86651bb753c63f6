"""Each control changes the audio as it says, for a text, a word or a phoneme."""

import copy
import random
from pathlib import Path

import numpy as np
import pytest
from measures import cut, level, semitones, shift

from fastspeech2.audio import pitch
from fastspeech2.audio.spectra import FRAME

TEXT = "I never said that. It costs $38.50, or so they say!"
LINE = "We all know the long way around the yellow barn."


def test_controls_are_edits_to_the_score(fixed_voice):
    controls = {"speed": 1.3, "pitch": -2, "energy": 1}
    score = fixed_voice.plan(TEXT)
    untouched = copy.deepcopy(score)
    expected = fixed_voice.speak(TEXT, **controls).samples
    np.testing.assert_array_equal(fixed_voice.speak(score, **controls).samples, expected)
    np.testing.assert_array_equal(
        fixed_voice.speak(fixed_voice.plan(TEXT, **controls)).samples, expected
    )
    assert score == untouched


@pytest.mark.parametrize("speed", [0.25, 0.5, 1.2, 2])
def test_speed(fixed_voice, speed):
    expected = fixed_voice.speak(TEXT).duration / speed
    assert fixed_voice.speak(TEXT, speed=speed).duration == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("speaker", ["alto", "bass"])
@pytest.mark.parametrize("semitones", [-4, 3, 7])
def test_pitch(fixed_voice, speaker, semitones):
    plain, moved = (
        fixed_voice.speak(LINE, speaker=speaker, pitch=n).samples for n in (0, semitones)
    )
    a, b = pitch.track(plain), pitch.track(moved)
    both = (a > 0) & (b > 0)
    assert np.median(12 * np.log2(b[both] / a[both])) == pytest.approx(semitones, abs=0.1)
    assert level(moved) == pytest.approx(level(plain), abs=1)


@pytest.mark.parametrize("decibels", [-30, -12, 3])
def test_energy(fixed_voice, decibels):
    change = level(fixed_voice.speak(LINE, energy=decibels).samples) - level(
        fixed_voice.speak(LINE).samples
    )
    assert change == pytest.approx(decibels, abs=0.1)


def test_one_word_can_be_directed(fixed_voice):
    score = fixed_voice.plan(LINE)
    plain = fixed_voice.speak(score)
    score.words[4].adjust(speed=0.5, energy=-6)
    edited = fixed_voice.speak(score)
    for i, (a, b) in enumerate(zip(plain.words, edited.words, strict=True)):
        assert b.end - b.start == pytest.approx((a.end - a.start) * (1 + (i == 4)), abs=1e-3)
        change = level(cut(edited, b)) - level(cut(plain, a))
        assert change == pytest.approx(-6 * (i == 4), abs=1)


@pytest.mark.parametrize("seed", range(8))
def test_any_allowed_controls_give_whole_unclipped_speech(fixed_voice, seed):
    rng = random.Random(seed)
    ends = {"speed": [0.25, 4], "pitch": [-12, 12], "energy": [-40, 6]}
    controls = {name: rng.choice(values) for name, values in ends.items()}
    speech = fixed_voice.speak(TEXT, speaker=rng.choice(fixed_voice.speakers), **controls)
    assert 0 < np.abs(speech.samples).max() < 1
    assert all(w.end - w.start > (len(w.phonemes) - 0.1) * FRAME for w in speech.words)


@pytest.mark.parametrize("factor", [0.5, 1.5])
def test_pitch_range_leaves_the_pitch_and_the_energy(fixed_voice, factor):
    plain, edited = (fixed_voice.speak(LINE, pitch_range=x).samples for x in (1, factor))
    a, b = semitones(plain), semitones(edited)
    a, b = (x[np.isfinite(a + b)] for x in (a, b))
    assert np.std(b) / np.std(a) == pytest.approx(factor, rel=0.1)
    assert np.median(b) == pytest.approx(np.median(a), abs=0.3)
    assert (len(edited), level(edited)) == (len(plain), pytest.approx(level(plain), abs=0.5))


def test_one_phoneme_can_be_directed(fixed_voice):
    score = fixed_voice.plan(LINE)
    score.words[4].segments[1].adjust(speed=0.5)
    plain = fixed_voice.speak(score)
    score.words[4].segments[1].adjust(pitch=4, energy=-6)
    edited = fixed_voice.speak(score)
    start, end = edited.words[4].phoneme_times[1]
    first, last = fixed_voice.speak(LINE).words[4].phoneme_times[1]
    assert end - start == pytest.approx(2 * (last - first), abs=FRAME)
    a, b = (s.samples[int(start * 24_000) : int(end * 24_000)] for s in (plain, edited))
    assert shift(a, b) == pytest.approx(4, abs=0.3)
    assert level(b) - level(a) == pytest.approx(-6, abs=1)


@pytest.mark.parametrize(
    ("text", "edit"), [("quickly", {"speed": 2}), ("think", {"pitch": 7})], ids=str
)
def test_a_word_with_one_short_vowel_keeps_its_level(fixed_voice, text, edit):
    lines = (Path(__file__).parents[2] / "benchmarks/everyday.txt").read_text("utf-8").splitlines()
    for score in (fixed_voice.plan(line) for line in lines if text in line):
        i = [word.text for word in score.words].index(text)
        plain = fixed_voice.speak(score)
        score.words[i].adjust(**edit)
        edited = fixed_voice.speak(score)
        assert level(cut(edited, edited.words[i])) == pytest.approx(
            level(cut(plain, plain.words[i])), abs=1
        )


def test_emphasis_is_longer_higher_and_louder(fixed_voice):
    found = []
    for strength in (-1, 0, 1, 2):
        score = fixed_voice.plan(LINE)
        score.words[8].emphasize(strength)
        speech = fixed_voice.speak(score)
        sound = cut(speech, speech.words[8])
        found.append((len(sound), np.nanmedian(semitones(sound)), level(sound)))
    assert (np.diff(found, axis=0) > [500, 1, 0.8]).all()
