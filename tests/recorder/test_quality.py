import fixed
import numpy as np
import pytest
import soundfile
from recording import RATE, take

from fastspeech2.audio.resampling import resample
from fastspeech2.errors import InputError
from fastspeech2.recorder.quality import measure, review
from fastspeech2.text import read, symbols_of


@pytest.fixture
def saved(tmp_path):
    def save(samples, rate=RATE):
        soundfile.write(tmp_path / "take.wav", resample(samples, RATE, rate), rate)
        return tmp_path / "take.wav"

    return save


def symbols(text=fixed.LINES[0]):
    return symbols_of(read(text))


@pytest.mark.parametrize("number", range(len(fixed.LINES)))
def test_a_clean_take_has_no_warning(saved, number):
    rate = [16_000, 44_100, 48_000][number % 3]
    assert review(saved(take(number, peak=0.95), rate), symbols(fixed.LINES[number])).warnings == []


@pytest.mark.parametrize(
    ("samples", "text", "warning"),
    [
        (lambda: take(peak=1.15), fixed.LINES[0], "clipped"),
        (lambda: take(noise_db=-42), fixed.LINES[0], "noisy"),
        (lambda: np.pad(take(noise_db=-42), RATE), fixed.LINES[0], "noisy"),
        (lambda: take(peak=0.02, noise_db=-90), fixed.LINES[0], "very quiet"),
        (lambda: take()[: round(1.15 * RATE)], fixed.LINES[0], "cut off"),
        (take, f"{fixed.LINES[0]} {fixed.LINES[1]} Oh dear.", "is short"),
        (lambda: np.tile(take(), 3), fixed.LINES[0], "is long"),
    ],
)
def test_each_fault_has_its_own_warning(saved, samples, text, warning):
    (found,) = review(saved(samples()), symbols(text)).warnings
    assert warning in found


@pytest.mark.parametrize(
    ("samples", "reason"),
    [(lambda: take(peak=0), "silent"), (lambda: take(peak=8), "clipped"), (take, "too short")],
)
def test_what_training_would_leave_out_is_refused(saved, samples, reason):
    with pytest.raises(InputError, match=reason):
        review(saved(samples()), symbols(" ".join(fixed.LINES)))


def test_silence_and_the_clicks_of_keys_are_not_counted_as_speech(saved):
    speech = measure(saved(take())).speech_seconds
    samples = take(margin_seconds=2)
    for start in (RATE // 4, -RATE // 4):
        samples[start : start + RATE // 40] = np.random.default_rng(0).normal(0, 0.2, RATE // 40)
    assert measure(saved(samples)).speech_seconds == pytest.approx(speech, abs=0.05)
    assert speech == pytest.approx(fixed.clip("high", 0).duration, abs=0.4)
