"""Which folders are cut, and reading a recording in passages."""

import tracemalloc

import av
import numpy as np
import pytest
import soundfile
from memos import LINES, joined

from fastspeech2.audio.spectra import RATE
from fastspeech2.segmentation.passages import MAX_PASSAGE_SECONDS, read_passages
from fastspeech2.segmentation.sources import find_sources, needs_cutting


def make(folder, names):
    for path in (folder / name for name in names.split()):
        path.parent.mkdir(exist_ok=True)
        if path.suffix in (".wav", ".flac"):
            soundfile.write(path, np.zeros(4000 * (61 if "long" in path.name else 1)), 4000)
        else:
            path.write_text("a|Hello." if path.suffix == ".csv" or "list" in path.name else "Hi.")


@pytest.mark.parametrize(
    ("names", "is_cut"),
    [
        ("a.wav b.wav", True),
        ("long.wav notes.txt README.md", True),
        ("long.wav long.srt", True),
        ("long.wav long.txt", True),
        ("b.wav me.corpus/cut-from.json me.corpus/metadata.csv me.corpus/a.wav", True),
        ("a.wav a.txt b.wav", False),
        ("a.wav a.txt b.wav b.txt long.wav long.txt", False),
        ("a.wav list.txt", False),
        ("long.wav metadata.csv", False),
        ("b.wav wrong.csv", False),
        ("notes.txt", False),
    ],
)
def test_only_a_folder_without_transcribed_clips_is_cut(tmp_path, names, is_cut):
    make(tmp_path, names)
    assert needs_cutting(tmp_path, "en", None) == is_cut


@pytest.mark.parametrize("listed", ["a.flac", "../elsewhere/b.wav"])
def test_a_table_may_list_a_lesser_copy_or_audio_outside_the_folder(tmp_path, listed):
    make(tmp_path, "me/a.wav me/a.flac elsewhere/b.wav")
    (tmp_path / "me/train.txt").write_text(f"{listed}|Hello there.")
    assert not needs_cutting(tmp_path / "me", "en", None)


def test_recordings_come_in_the_order_of_their_numbers_and_only_once(tmp_path):
    make(tmp_path, "memo10.wav memo2.flac memo2.wav .hidden/a.wav memo2.srt Memo10.TXT")
    names = [[path.name for path in paths] for paths in find_sources(tmp_path, None)]
    assert names == [["memo2.wav", "memo10.wav"], ["memo2.srt", "Memo10.TXT"]]


@pytest.mark.parametrize("name", ["talk.txt", "Talk.SRT", "talk.docx", "talk.wav.txt"])
def test_a_transcript_beside_one_recording_is_found_unless_an_option_is_given(tmp_path, name):
    make(tmp_path, f"talk.wav talk2.txt notes.txt {name}")
    for path in (tmp_path / "talk.wav", tmp_path):
        assert find_sources(path, None).transcripts == [tmp_path / name]
        assert find_sources(path, tmp_path / "notes.txt").transcripts == [tmp_path / "notes.txt"]
        assert find_sources(path, None, "openai/whisper-tiny").transcripts == []


@pytest.mark.parametrize(
    ("suffix", "codec", "rate"),
    [
        ("m4a", "aac", 44_100),
        ("mp3", "mp3", 16_000),
        ("webm", "libopus", 48_000),
        ("aiff", "pcm_s16be", 8000),
    ],
)
def test_passages_are_the_whole_recording_and_end_in_pauses(tmp_path, suffix, codec, rate):
    sound, path = joined(LINES[:10]), tmp_path / f"talk.{suffix}"
    frame = av.AudioFrame.from_ndarray(np.stack([sound, -sound]), "fltp", "stereo")
    frame.rate = RATE
    with av.open(path, "w") as file:
        stream = file.add_stream(codec, rate, layout="stereo")
        file.mux([*stream.encode(frame), *stream.encode(None)])
    first, second = read_passages(path)
    assert (first.rate, first.start, second.start) == (rate, 0, first.seconds)
    assert first.seconds <= MAX_PASSAGE_SECONDS
    assert first.seconds + second.seconds == pytest.approx(len(sound) / RATE, abs=0.15)
    assert first.samples[-rate // 10 :].std() < 0.01 * first.samples.std()


def test_memory_does_not_grow_with_the_recording(tmp_path):
    peaks = []
    for minutes in (2, 20):
        soundfile.write(tmp_path / "a.wav", np.zeros(minutes * 60 * 4000), 4000)
        tracemalloc.start()
        assert sum(x.seconds for x in read_passages(tmp_path / "a.wav")) == pytest.approx(
            60 * minutes
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]
