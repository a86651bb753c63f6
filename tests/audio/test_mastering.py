"""Loudness and bitrate, measured with other people's meter and reader."""

import io
import sys

import av
import fixed
import mutagen
import numpy as np
import pyloudnorm
import pytest
from scipy.signal import resample_poly

from fastspeech2 import InputError, Speech
from fastspeech2.audio import files, limiter, loudness
from fastspeech2.audio.mastering import Mastering
from fastspeech2.cli import main

SPEECH = Speech.join(fixed.clip(name, i) for name in ("high", "low") for i in range(2))
RATE = SPEECH.sample_rate


def decoded(data):
    with av.open(io.BytesIO(data)) as file:
        frames, to_floats = [*file.decode(audio=0)], av.AudioResampler("fltp")
    parts = [part.to_ndarray()[0] for frame in frames for part in to_floats.resample(frame)]
    return np.hstack(parts), frames[0].rate


def assert_loudness(samples, rate, lufs):
    assert pyloudnorm.Meter(rate).integrated_loudness(samples) == pytest.approx(lufs, abs=0.5)
    assert 20 * np.log10(np.abs(resample_poly(samples, 4, 1)).max()) < -3


@pytest.mark.parametrize("rate", [8000, 11025, 24000, 48000, 96000])
def test_the_meter_reads_the_standards_tone(rate):
    """BS.1770: a 997 Hz sine at full scale in one channel is -3.01 LUFS."""
    tone = np.sin(2 * np.pi * 997 * np.arange(2 * rate) / rate).astype(np.float32)
    assert loudness.measure(np.array_split(tone, 7), rate) == pytest.approx(-3.01, abs=0.05)


@pytest.mark.parametrize("lufs", [-40, -19, -16, -14])
@pytest.mark.parametrize("name", ["wav", "mp3", "m4a", "opus", "ogg"])
def test_a_decoded_file_has_the_loudness(name, lufs):
    assert_loudness(*decoded(SPEECH.encode(name, loudness=lufs)), lufs)


@pytest.mark.parametrize("name", ["m4a", "opus", "ogg"])
def test_the_bundled_voice_keeps_its_peaks_at_the_highest_loudness(voice, name):
    speech = voice.speak(" ".join(fixed.SENTENCES[:4]))
    assert_loudness(*decoded(speech.encode(name, loudness=-14)), -14)


@pytest.mark.parametrize("word", ["No.", "Six."])
def test_one_word_has_the_loudness_in_its_complete_blocks(voice, word):
    samples = voice.speak(word, loudness=-16).samples
    assert_loudness(samples[: len(samples) - len(samples) % (RATE // 10)], RATE, -16)


def test_a_bitrate_too_low_for_the_peaks_is_reported(caplog):
    fixed.clip("high", 0).encode("opus", loudness=-14, bitrate=48)
    assert "at 48 kbit/s, speech this loud may have peaks above -3 dB" in caplog.text


@pytest.mark.parametrize("options", ["--energy -40", "--energy 6", "--sample-rate 8000"])
def test_the_command_reaches_it_from_any_level(tmp_path, options):
    text, path = " ".join(fixed.SENTENCES[:2]), tmp_path / "a.flac"
    arguments = ["--voice", str(fixed.VOICE), "--loudness", "-16", *options.split()]
    assert main(["say", text, "-o", str(path), *arguments]) == 0
    assert_loudness(*decoded(path.read_bytes()), -16)


def test_a_quiet_sentence_stays_quieter():
    chunks, out = [SPEECH.samples, SPEECH.samples / 4], io.BytesIO()
    files.pipe(chunks, RATE, out, "pcm", Mastering(-26))
    loud, quiet = np.split(np.frombuffer(out.getvalue(), "<i2").astype(float), 2)
    assert loud.std() / quiet.std() == pytest.approx(4, rel=0.02)


@pytest.mark.parametrize("size", [0, 1, 100, 5000])
def test_silence_and_scraps_pass(size):
    for samples in (np.zeros(size, np.float32), SPEECH.samples[9000 : 9000 + size]):
        louder = Speech(samples, []).with_loudness(-16).samples
        assert len(louder) == size
        assert np.abs(louder).max(initial=0) < 0.71


def test_no_true_peak_passes_the_limiter():
    rng = np.random.default_rng(0)
    for _ in range(20):
        noise = resample_poly(rng.standard_t(2, rng.integers(50, 9000)), 5, 4).astype(np.float32)
        limited = limiter.amplify(noise, RATE, rng.uniform(-20, 10), -3.5)
        assert 20 * np.log10(np.abs(resample_poly(limited, 8, 1)).max()) < -3


@pytest.mark.parametrize("has_pyav", [True, False])
@pytest.mark.parametrize(
    ("asked", "bitrate", "rate"), [(None, 96, RATE), (32, 32, RATE), (192, 192, 44100)]
)
def test_an_mp3_has_its_bitrate(tmp_path, monkeypatch, has_pyav, asked, bitrate, rate):
    if not has_pyav:
        monkeypatch.setitem(sys.modules, "av", None)
    fixed.clip("high", 0).save(tmp_path / "a.mp3", bitrate=asked)
    info = mutagen.File(tmp_path / "a.mp3").info
    assert (round(info.bitrate / 1000), info.sample_rate) == (bitrate, rate)
    assert info.bitrate_mode != mutagen.mp3.BitrateMode.VBR


@pytest.mark.parametrize("name", ["aac", "m4b", "opus"])
def test_other_codecs_come_near_their_bitrate(name):
    size = len(SPEECH.encode(name, bitrate=96))
    assert size * 8 / 1000 / SPEECH.duration == pytest.approx(96, rel=0.2)


def test_a_loudness_out_of_range_is_refused():
    with pytest.raises(InputError, match="from -40 to -14 LUFS, not 0"):
        SPEECH.with_loudness(0)
