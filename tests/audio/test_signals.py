import numpy as np
import pytest

from fastspeech2.audio import pitch, spectra
from fastspeech2.audio.bandwidth import bandwidth
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.source_filter import (
    SIZE,
    cycles_of,
    noise_loop,
    phase_of,
    pulse_train,
    synthesise,
)
from fastspeech2.audio.spectra import HOP, RATE


def tone(hertz, shift=0.0):
    """Harmonics that fall off as a voice's do, and peak together once a cycle."""
    phase = phase_of(hertz) + shift
    return np.float32(sum(np.cos(2 * np.pi * k * phase) / k for k in range(1, 15)) / 10)


@pytest.mark.parametrize("centre", [75, 120, 220, 450])
def test_pitch_follows_a_glide(centre):
    true = np.float32(centre * 2 ** np.linspace(-0.2, 0.2, 100))
    found = pitch.track(tone(true))
    assert np.abs(12 * np.log2(found / true))[3:-3].max() < 0.15


def test_noise_and_silence_are_unvoiced():
    noise = np.random.default_rng(0).standard_normal(50 * HOP, np.float32) / 10
    found = pitch.track(np.hstack([noise, 0 * noise, tone(np.full(50, 200, np.float32))]))
    assert not found[:97].any()
    assert found[103:-3].all()


@pytest.mark.parametrize("polarity", [1, -1])
def test_glottal_phase_finds_the_pulses(polarity):
    hertz = np.full(60, 130, np.float32)
    found = pitch.glottal_phase(polarity * tone(hertz, shift=0.3), hertz)
    assert found[5:-5] % 1 == pytest.approx(0.3, abs=0.02)


def test_energy_is_in_decibels_of_full_scale():
    sine = np.float32(0.1 * np.sqrt(2) * np.sin(np.arange(40 * HOP) / 5))
    assert spectra.energy(sine)[3:-3] == pytest.approx(-20, abs=0.05)


@pytest.mark.parametrize("hertz", [70, 200, 600])
def test_pulses_keep_their_power_and_do_not_alias(hertz):
    contour = np.full(96, hertz + 1.3, np.float32)
    pulses = pulse_train(contour, phase_of(contour))
    assert np.mean(pulses**2) == pytest.approx(1, abs=0.12)
    power = np.abs(np.fft.rfft(pulses * np.hanning(len(pulses)))) ** 2
    harmonic = np.fft.rfftfreq(len(pulses), 1 / RATE) / contour[0]
    assert power[np.abs(harmonic - np.rint(harmonic)) > 0.2].sum() < 1e-5 * power.sum()


@pytest.mark.parametrize("frame_filters", [1, 2])
@pytest.mark.parametrize("band", [1, 0.75, 0.5])
def test_flat_filters_pass_the_sources(band, frame_filters):
    """Over several blocks and the end of the noise's loop, with the pulses made at a lower rate."""
    contour = np.full(700, 233.7, np.float32)
    hiss = np.full((700 * frame_filters, SIZE // 2 + 1), 2, np.float32)
    gain = np.ones_like(hiss[:, : int(band * SIZE) // 2 + 1])
    out = synthesise(contour, [gain, 0 * gain, hiss])
    pulses = pulse_train(contour, phase_of(contour), band=band)
    expected = pulses + 2 * np.resize(noise_loop(), len(out))
    edge = HOP // 2 + HOP // frame_filters  # the pulses start and stop abruptly
    inner = slice(edge, -edge)
    np.testing.assert_allclose(out[inner], expected[inner], atol=1e-4 if band == 1 else 5e-3)


@pytest.mark.parametrize("frame_filters", [1, 2])
def test_no_pulse_is_lost_where_unvoiced_steps_are_skipped(frame_filters):
    contour = np.float32(np.random.default_rng(0).random(300) < 0.1) * 150
    contour[100:260] = 0
    gain = np.ones((300 * frame_filters, SIZE // 2 + 1), np.float32)
    out, pulses = (
        synthesise(contour, [gain, 0 * gain, 0 * gain]),
        pulse_train(contour, phase_of(contour)),
    )
    np.testing.assert_allclose(out[HOP:-HOP], pulses[HOP:-HOP], atol=1e-4)


@pytest.mark.parametrize("centre", [52, 110, 700])
def test_a_speakers_range_is_found_and_followed(centre):
    true = [np.float32(centre * 2 ** np.linspace(a, a - 0.1, 80)) for a in (-0.1, 0.05, 0.2)]
    usual = pitch.range_of([*map(tone, true)])
    assert usual.low < centre < usual.high
    for contour in true:
        found = pitch.track(tone(contour), usual=usual)
        assert np.abs(12 * np.log2(found / contour)[4:-4]).max() < 0.2


@pytest.mark.parametrize(("other", "strength"), [(0.5, 0.35), (2, 9)])
def test_the_speakers_range_repairs_a_clip_that_is_an_octave_off(other, strength):
    """Creak adds half the pitch, and a formant may make all of the second harmonic."""
    hertz = np.full(60, 200, np.float32)
    clip = tone(hertz) + np.float32(strength) * tone(other * hertz)
    assert pitch.track(clip)[4:-4] == pytest.approx(other * 200, rel=0.01)
    assert pitch.track(clip, usual=pitch.Range(140, 360))[4:-4] == pytest.approx(200, rel=0.01)


@pytest.mark.parametrize("rate", [8000, 16000, RATE])
def test_bandwidth_is_found_whatever_the_files_rate(fixed_voice, rate):
    speech = fixed_voice.speak("She sells fresh fish.", sample_rate=rate).samples
    saved = np.round(resample(speech, rate, RATE) * 32768) / np.float32(32768)
    assert 0.9 * rate / 2 < bandwidth(saved, RATE) <= 1.02 * rate / 2


@pytest.mark.parametrize("frames", [1, 2, 3000])
def test_phase_is_the_sum_of_the_pitch_and_does_not_drift(frames):
    hertz = np.random.default_rng(frames).uniform(60, 900, frames).astype(np.float32)
    glide = np.interp(np.arange(frames * HOP), HOP * np.arange(frames) + HOP // 2, hertz)
    true = np.cumsum(glide / RATE)
    np.testing.assert_allclose(cycles_of(hertz), true[HOP // 2 :: HOP], atol=1e-6)
    error = phase_of(hertz) - true
    assert np.abs(error - np.rint(error)).max() < 1e-4
