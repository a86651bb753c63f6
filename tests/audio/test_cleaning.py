"""Cleaning, on fixed clips that are spoiled in known ways."""

import fixed
import numpy as np
import pytest
from rooms import with_echo, with_noise

from fastspeech2.audio.cleaning import clean
from fastspeech2.audio.conditions import CLEAN, Conditions, measure
from fastspeech2.audio.level import normalise
from fastspeech2.audio.spectra import HOP, RATE, energy, log_mel
from fastspeech2.corpus.fingerprint import Fingerprints, fingerprint

LOWEST_HZ = 120


def with_rumble(samples):
    seconds = np.arange(len(samples)) / RATE
    return samples + samples.std() * np.sin(2 * np.pi * 25 * seconds).astype(np.float32)


def dulled(samples):
    gain = np.interp(np.fft.rfftfreq(len(samples), 1 / RATE), [400, 1200], [1, 0.15])
    return np.fft.irfft(np.fft.rfft(samples) * gain).astype(np.float32)


def distance(ours, theirs):
    """Between log mels, down to 50 dB below the peak."""
    a, b = (log_mel(normalise(x)) for x in (ours, theirs))
    return np.abs(a.clip(b.max() - 5.8) - b.clip(b.max() - 5.8)).mean()


@pytest.fixture(scope="module")
def clips():
    return [normalise(np.pad(fixed.clip("high", i).samples, RATE // 4)) for i in range(6)]


def test_clean_recordings_are_left_as_they_are(clips):
    assert measure(clips, LOWEST_HZ) == CLEAN
    assert clean(clips[0], CLEAN) is clips[0]


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [(with_noise, "noise"), (with_echo, "echo"), (with_rumble, "rumble"), (dulled, "dullness")],
)
def test_each_fault_is_found_and_lessened(clips, spoil, fault):
    spoiled = [normalise(spoil(clip)) for clip in clips]
    conditions = measure(spoiled, LOWEST_HZ)
    assert conditions.faults() == [fault]
    cleaned = [clean(clip, conditions) for clip in spoiled]
    assert sum(map(distance, cleaned, clips)) < 0.8 * sum(map(distance, spoiled, clips))


def test_digital_silence_hides_no_noise(clips):
    padded = [normalise(np.pad(with_noise(clip), RATE)) for clip in clips]
    assert measure(padded, LOWEST_HZ).faults() == ["noise"]


def test_pauses_become_quiet_and_the_clip_is_still_recognised(clips):
    spoiled = [normalise(with_noise(with_echo(clip), 15)) for clip in clips]
    cleaned = clean(spoiled[0], measure(spoiled, LOWEST_HZ))
    assert energy(cleaned)[:15].mean() < energy(spoiled[0])[:15].mean() - 10
    assert fingerprint(cleaned, RATE) in Fingerprints([fingerprint(spoiled[0], RATE)])


@pytest.mark.parametrize("frames", [1, 2, 5, 30, 200])
def test_any_length_passes_through_unchanged_but_for_the_gains(frames):
    samples = np.random.default_rng(frames).standard_normal(frames * HOP, np.float32)
    measure([samples], LOWEST_HZ)
    faint = Conditions(noise=(1e-9,) * 513, echo=(1e-12,) * 6)
    assert clean(samples, faint) == pytest.approx(samples, abs=1e-3)
