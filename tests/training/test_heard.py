"""A voice knows its recordings again, and tells nothing of their words."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import fixed
import pytest
import soundfile
import torch
from fixed import SENTENCES
from tiny import FAST

from fastspeech2 import InputError
from fastspeech2.audio.decoding import decode
from fastspeech2.audio.resampling import resample
from fastspeech2.corpus.fingerprint import fingerprint, is_fingerprint
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.evaluation.clips import held_out
from fastspeech2.model.config import stored
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.setup import set_up
from fastspeech2.training.train import train
from fastspeech2.voices.file import UNKNOWN, VoiceFile

pytestmark = pytest.mark.slow


def set_up_locked(job):
    with job.lock():
        return set_up(job)


def test_a_trained_voice_is_private_and_knows_a_converted_corpus(
    longer_corpus, tmp_path, shared_graphs
):
    train(job := TrainingJob(longer_corpus, tmp_path / "a.voice", FAST, steps=2))
    file, clips = VoiceFile.load(job.output), read_corpus(longer_corpus).clips
    assert [*map(is_fingerprint, file.heard)] == [True] * 8
    with zipfile.ZipFile(job.output) as archive:
        header = archive.read("voice.json").decode()
    assert json.loads(header)["format"] == 9
    assert not any(clip.digest in header or clip.audio.name in header for clip in clips)
    folders = longer_corpus, tmp_path, Path(__file__).parents[2], Path(torch.__file__).parent
    for private in (*map(str, folders), "site-packages", 'File "', *SENTENCES):
        assert private.encode() not in job.output.read_bytes()

    (held,) = held_out(longer_corpus, {"a": file}, 50)
    (moved := tmp_path / "moved").mkdir()
    for i, clip in enumerate(clips):
        samples, rate = soundfile.read(clip.audio, dtype="float32")
        soundfile.write(moved / f"take{i}.ogg", resample(samples, rate, 16_000) / 2, 16_000)
        shutil.copy(clip.audio.with_suffix(".txt"), moved / f"take{i}.txt")
    assert [clip.digest for clip in held_out(moved, {"a": file}, 50)] == [held.digest]
    (moved / f"take{clips.index(held)}.ogg").unlink()
    with pytest.raises(InputError, match="is held out from a"):
        held_out(moved, {"a": file}, 50)


def test_another_reading_of_a_learned_text_is_not_held_out(corpus):
    learned = [clip for clip in read_corpus(corpus).clips if clip.speaker == "low"]
    sounds = (decode(clip.audio, 60) for clip in learned)
    file = replace(fixed.voice_file(), heard=[fingerprint(x.mono(), x.rate) for x in sounds])
    chosen = held_out(corpus, {"a": file}, 50, "high")
    assert sorted(clip.name for clip in chosen) == ["c3", "c4", "c5"]


@pytest.mark.parametrize("elsewhere", [[], ["0123456789"]])
def test_the_digests_of_an_older_voice_are_not_passed_on(longer_corpus, tmp_path, elsewhere):
    job = TrainingJob(longer_corpus, tmp_path / "a.voice", FAST)
    (usual,) = set_up_locked(job)[1].held
    base = replace(fixed.voice_file(), heard=[usual.clip.digest, *elsewhere])
    run, clips = set_up_locked(replace(job, config=stored(base.config), base=base))
    assert usual.clip in [one.clip for one in clips.learned]
    assert [x for x in run.heard if not is_fingerprint(x)] == [UNKNOWN] * len(elsewhere)


def test_a_checkpoint_of_format_3_resumes_without_its_digests(longer_corpus, tmp_path, caplog):
    job = TrainingJob(longer_corpus, tmp_path / "a.voice", FAST, about="Mine")
    run, clips = set_up_locked(job)
    run.step = 1
    run.save(job.checkpoint)
    state = torch.load(job.checkpoint)
    del state["options"], state["base_digest"]
    digests = [one.clip.digest for one in clips.learned]
    torch.save(state | {"format": 3, "heard": digests}, job.checkpoint)
    resumed, again = set_up_locked(job)
    assert (resumed.step, resumed.heard, resumed.options["about"]) == (1, run.heard, "Mine")
    assert [one.clip for one in again.held] == [one.clip for one in clips.held]
    assert "too old to hold its options" in caplog.text
