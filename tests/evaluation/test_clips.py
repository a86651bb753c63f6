"""Which clips a voice is tested on, and which of its speakers says each."""

import shutil
from dataclasses import replace

import fixed
import pytest

from fastspeech2 import InputError
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.evaluation.clips import held_out, match_speakers


@pytest.fixture(scope="module")
def file():
    return fixed.voice_file()


def test_only_clips_that_were_not_heard_are_chosen(file, corpus):
    clips = read_corpus(corpus).clips
    digests = sorted({clip.digest for clip in clips})
    voices = {"a": replace(file, heard=digests[:2]), "b": replace(file, heard=digests[4:])}
    chosen = held_out(corpus, voices, 50)
    assert sorted({clip.digest for clip in chosen}) == digests[2:4]
    assert held_out(corpus, voices, 1) == chosen[:1]
    assert {clip.speaker for clip in held_out(corpus, {"a": file}, 50, "low")} == {"low"}
    with pytest.raises(InputError, match="is held out from a"):
        held_out(corpus, {"a": replace(file, heard=digests)}, 50)


def test_a_damaged_clip_makes_way_for_the_next(file, corpus, tmp_path):
    copy = shutil.copytree(corpus / "high", tmp_path / "high")
    first, *rest = held_out(copy, {"a": file}, 3)
    first.audio.write_text("not audio", "utf-8")
    assert held_out(copy, {"a": file}, 2) == rest


def test_speakers_are_matched_by_option_then_by_name_then_by_pitch(file, corpus):
    clips = read_corpus(corpus).clips
    assert match_speakers(file, clips) == {"high": "alto", "low": "bass"}
    assert match_speakers(file, clips, "bass") == {"high": "bass", "low": "bass"}
    assert match_speakers(file, [replace(clips[0], speaker="bass")]) == {"bass": "bass"}
    with pytest.raises(InputError, match="no speaker 'low'"):
        match_speakers(file, clips, "low")
