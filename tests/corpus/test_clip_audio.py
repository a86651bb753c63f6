"""A clip's audio: its formats, its channels, and what makes it unfit."""

import subprocess
import sys

import av
import fixed
import numpy as np
import pytest
import soundfile

from fastspeech2 import InputError
from fastspeech2.audio.decoding import decode, duration, read_blocks
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE
from fastspeech2.cli import main
from fastspeech2.corpus.clip_audio import read_clip
from fastspeech2.corpus.reader import Clip
from fastspeech2.evaluation.clips import recording_of

LINE = "My sister sells fish, and two men saw a shoe on the moon."
NOISE = np.random.default_rng(0).normal(size=3 * RATE)
HUM = np.sin(2 * np.pi * 50 * np.arange(3 * RATE) / RATE)


@pytest.fixture(scope="module")
def speech(fixed_voice):
    samples = fixed_voice.speak(LINE).samples
    return samples / np.abs(samples).max()


@pytest.fixture
def clip(tmp_path):
    """Reads samples back through a file."""

    def run(samples, name="a.wav", subtype=None):
        soundfile.write(tmp_path / name, samples, RATE, subtype)
        return read_clip(tmp_path / name, RATE)

    return run


def encode(path, samples, codec, rate=RATE):
    stereo = np.tile(resample(samples, RATE, rate), (2, 1))
    if codec == "libmp3lame":  # with PyAV 19, its header would state too short a delay
        soundfile.write(path, stereo.T, rate)
        return path
    frame = av.AudioFrame.from_ndarray(stereo, "fltp", "stereo")
    frame.rate, frame.pts = rate, 0
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, rate)
        file.mux([*stream.encode(frame), *stream.encode()])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.m4a", "aac", 44_100),
        ("a.m4a", "alac", 48_000),
        ("a.ogg", "libopus", 48_000),
        ("a.mp3", "libmp3lame", 22_050),
        ("a.flac", "flac", 96_000),
        ("a.wav", "pcm_s24le", 32_000),
    ],
)
def test_formats_give_the_same_samples_at_the_same_times(speech, tmp_path, name, codec, rate):
    path = encode(tmp_path / name, speech / 2, codec, rate).rename(tmp_path / "misnamed.wav")
    samples = read_clip(path, RATE)
    assert len(samples) / RATE == pytest.approx(len(speech) / RATE, abs=0.03)
    assert np.std(samples[: len(speech)] - speech / 2) < 0.2 * np.std(speech / 2)
    assert duration(path, 60) == pytest.approx(len(samples) / RATE, abs=1e-3)
    assert recording_of(Clip("a", "b", path, [])).rate == rate


def test_an_mp3_that_does_not_say_its_length_is_read_to_its_end(speech, tmp_path):
    path = tmp_path / "a.mp3"
    soundfile.write(path, np.r_[NOISE / 9, speech / 2, 0 * NOISE], RATE)
    path.write_bytes(path.read_bytes().replace(b"Xing", bytes(4), 1))
    assert len(read_clip(path, RATE)) >= len(speech) + 2 * len(NOISE)


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, 0), (1, -1), (0, 1, 0, 1)])
def test_channels_neither_cancel_nor_weaken(speech, clip, gains):
    samples = clip(np.outer(speech / 2, gains))
    assert min(np.abs(samples - sign * speech / 2).max() for sign in (1, -1)) < 1e-3


@pytest.mark.slow
def test_usable_speech_is_returned_whole(speech, clip):
    room = 1e-3 * np.tile(NOISE, 5)
    for samples in (
        speech,
        speech / 100,
        speech / 2 + 0.2,
        (1.1 * speech).clip(-1, 1),
        np.r_[room, speech, room],
        speech / 2 + np.resize(NOISE, len(speech)) * speech.std() / 6,
    ):
        assert clip(samples) == pytest.approx(samples, abs=1e-4)
    assert len(clip(speech, subtype="ULAW")) == len(clip(speech, subtype="PCM_U8")) == len(speech)


@pytest.mark.slow
def test_real_speech_raises_no_alarm(ljspeech):
    for path in sorted((ljspeech / "wavs").iterdir())[:30]:
        assert len(read_clip(path, 22_050)) == soundfile.info(path).frames


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (np.zeros(0), "empty"),
        (np.zeros((RATE, 2)), "silent"),
        (np.full(RATE, 0.5), "silent"),
        (NOISE / 300, "silent"),
        (np.cumsum(NOISE) / 3000, "silent"),
        (HUM / 10 + NOISE / 3000, "silent"),
        (NOISE / 300 + (np.arange(len(NOISE)) == 9000), "silent"),
        (np.r_[NOISE, np.nan], "non-finite"),
        (np.r_[NOISE, np.inf], "non-finite"),
        (np.zeros(61 * RATE), "too long"),
    ],
)
def test_what_is_not_speech_is_named(clip, samples, reason):
    with pytest.raises(InputError, match=reason):
        clip(samples, subtype="FLOAT")


@pytest.mark.parametrize(
    ("name", "low", "gain"),
    [("a.wav", -1, 1), ("a.wav", -1, 0.1), ("a.flac", -9, 0.1), ("a.mp3", -1, 0.7)],
)
def test_clipping_is_found_after_a_change_of_gain_or_format(speech, clip, name, low, gain):
    with pytest.raises(InputError, match="clipped"):
        clip(gain * (6 * speech).clip(low, 1), name)


@pytest.mark.parametrize("times", [1, 12])
def test_a_few_rounded_peaks_are_not_clipping_at_any_length(speech, clip, times):
    limit = np.percentile(np.abs(speech), 99.2)
    ripple = np.random.default_rng(0).normal(1, 0.005, len(speech))  # as lossy coding leaves
    samples = np.tile(ripple * speech.clip(-limit, limit), times)
    assert len(clip(samples)) == len(samples)


@pytest.mark.parametrize(
    ("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.m4a", "aac")]
)
def test_a_file_that_is_cut_off_empty_or_gone(speech, tmp_path, name, codec):
    data = (path := encode(tmp_path / name, speech / 2, codec)).read_bytes()
    for part, reason in [(data[: len(data) // 2], "damaged"), (b"Hi", "damaged"), (b"", "empty")]:
        path.write_bytes(part)
        with pytest.raises(InputError, match=reason):
            read_clip(path, RATE)
    with pytest.raises(InputError, match="missing"):
        read_clip(tmp_path / "gone.wav", RATE)


def test_an_m4a_with_eight_channels(speech, tmp_path):
    rows = np.repeat(speech[None] / 2, 8, 1).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(rows, "flt", "7.1")
    frame.rate = RATE
    with av.open(tmp_path / "a.m4a", "w") as file:
        stream = file.add_stream("aac", RATE, layout="7.1")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    assert len(read_clip(tmp_path / "a.m4a", RATE)) == pytest.approx(len(speech), abs=2048)


def test_a_tag_that_is_not_utf_8_is_ignored(speech, tmp_path):
    data = encode(path := tmp_path / "a.m4a", speech / 2, "aac").read_bytes()
    assert b"SoundHandler" in data
    path.write_bytes(data.replace(b"SoundHandler", b"Sound\xe9\xffndler"))
    samples = decode(path, 60).channels
    assert len(samples) == pytest.approx(len(speech), abs=2048)
    assert np.array_equal(np.vstack([block.channels for block in read_blocks(path)]), samples)


def test_a_long_m4a_is_not_decoded_to_its_end(speech, tmp_path):
    path = encode(tmp_path / "a.m4a", speech / 2, "aac")
    assert 1 < duration(path, 1) < 1.1
    with pytest.raises(InputError, match="too long"):
        decode(path, 1)


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile a.m4a\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:3,\na.m4a\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file(speech, tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "a.m4a", speech / 2, "aac")
    (tmp_path / "list.m3u8").write_text(playlist, "utf-8")
    with pytest.raises(InputError, match="not audio"):
        decode("list.m3u8", 60)


def test_like_takes_an_m4a_if_av_is_there(speech, tmp_path, monkeypatch, fails):
    take = encode(tmp_path / "a.m4a", speech / 2, "aac")
    command = [
        "say",
        LINE,
        "--voice",
        str(fixed.VOICE),
        "--like",
        str(take),
        "-o",
        str(tmp_path / "b.wav"),
    ]
    monkeypatch.setitem(sys.modules, "av", None)
    assert "pip install av" in fails(*command)
    monkeypatch.undo()
    assert main(command) == 0
    assert duration(tmp_path / "b.wav", 60) == pytest.approx(len(speech) / RATE, abs=0.3)


def test_speaking_does_not_import_av():
    code = "import sys, fastspeech2.cli, fastspeech2.audio.files; assert 'av' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
