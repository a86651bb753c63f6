"""Training under Windows' rules for open files, and under those of Apple's MPS, by simulation."""

import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import fixed
import pytest
import torch
from tiny import FAST, PAPER_2S
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from fastspeech2 import InputError, Voice
from fastspeech2.corpus import features
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.training import loop
from fastspeech2.training.batches import Batch, Batches
from fastspeech2.training.device import Hardware, open_hardware
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.losses import Objective
from fastspeech2.training.setup import set_up
from fastspeech2.training.train import train

pytestmark = pytest.mark.slow


def hold_open(monkeypatch, is_open):
    """As on Windows, those files cannot be replaced, deleted or written once they exist."""

    def guard(method, place):
        def guarded(*given, real=getattr(Path, method), **options):  # noqa: B008
            if (path := Path(given[place])).exists() and is_open(path):
                raise PermissionError(13, "Access is denied", str(path))
            return real(*given, **options)

        monkeypatch.setattr(Path, method, guarded)

    for method, place in [("replace", 1), ("unlink", 0), ("write_text", 0)]:
        guard(method, place)


def test_open_files_do_not_end_a_run(corpus, tmp_path, monkeypatch, caplog, shared_graphs):
    job = TrainingJob(corpus / "low", tmp_path / "a.voice", FAST, steps=3, overwrite=True)
    (job.folder / "samples").mkdir(parents=True)
    for name in ("check.txt", "samples/1-final.wav"):
        (job.folder / name).touch()
    hold_open(monkeypatch, lambda path: job.folder in path.parents and path.suffix != ".part")
    train(job)
    assert Voice.load(job.output).card["steps"] == 3
    for name in ("check.txt", "1-recorded.wav", "1-final.wav", "checkpoint.pt"):
        assert f"{name}: another program may have it open" in caplog.text


def test_copies_of_a_clip_share_a_cached_file_that_is_open(corpus, tmp_path, monkeypatch):
    clip = read_corpus(corpus / "low").clips[0]
    surveys = features.survey_speakers([clip])
    ((_, path),), _ = features.cache_features([clip], surveys, tmp_path / "first")

    def extract(*given, real=features.extract):  # the other copy's thread comes first
        shutil.copy(path, tmp_path / "second")
        return real(*given)

    monkeypatch.setattr(features, "extract", extract)
    hold_open(monkeypatch, lambda one: one.name == path.name)
    cached = [(clip, tmp_path / "second" / path.name)]
    assert features.cache_features([clip], surveys, tmp_path / "second") == (cached, [])


def test_no_file_is_read_or_written_in_the_locales_encoding(corpus, tmp_path):
    folder = shutil.copytree(corpus / "low", tmp_path / "Łucja")
    grids, voice = tmp_path / "grids", tmp_path / "a.voice"
    small = ["--from=scratch", "--set=encoder_layers=ca", "--set=decoder_blocks=1"]
    commands = [
        ["align", folder, "-o", grids, *fixed.FROM],
        ["train", folder, "-o", voice, "--steps=1", "--alignments", grids, "--about=Łódź", *small],
        ["evaluate", voice, corpus, "--clips=1", "--no-judges", "-o", tmp_path],
        ["listen", voice, corpus, "--clips=1", "-o", tmp_path],
    ]
    code = (
        "import warnings; from fastspeech2.cli import main\n"
        "warnings.filterwarnings('error', category=EncodingWarning, module='fastspeech2|praatio')\n"
        f"for command in {ascii([[*map(str, one)] for one in commands])}: assert not main(command)"
    )
    settings = {"PYTHONWARNDEFAULTENCODING": "1"}
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | settings)
    assert Voice.load(voice).card["about"] == "Łódź"


@pytest.mark.parametrize("config", [FAST, PAPER_2S])
def test_mps_gets_one_thread_and_no_float64(corpus, tmp_path, monkeypatch, config):
    """Training believes that its device is MPS, but the tensors stay on the CPU."""
    job = TrainingJob(corpus / "low", tmp_path / "a.voice", config)
    with job.lock():
        run, clips = set_up(job)
    run.config = replace(config, batch=2, adversarial_start=0)
    batches = Batches(clips.learned, run.config, run.symbols, ["low"], clips.bands)
    threads, kinds = set(), set()

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            result = operation(*args, **kwargs or {})
            kinds.update(x.dtype for x in tree_leaves([args, result]) if torch.is_tensor(x))
            return result

    def forward(*given, real=Objective.forward):
        threads.add(threading.current_thread())
        kinds.update(x.dtype for x in tree_leaves(given[1]))
        with Watch():
            return real(*given)

    monkeypatch.setattr(Objective, "forward", forward)
    monkeypatch.setattr(Batch, "to", lambda x, _: threads.add(threading.current_thread()) or x)
    monkeypatch.setattr(loop, "LOADER_PROCESSES", 0)
    loop.fit(run, batches, Hardware(torch.device("mps")), loop.Clock(run, 1, 2), None)
    assert (run.step, threads) == (2, {threading.current_thread()})
    assert torch.float32 in kinds
    assert not kinds & {torch.float64, torch.complex128, torch.bfloat16}


def test_mps_running_out_of_memory_is_named(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    with pytest.raises(InputError, match="mps device is out of memory"), open_hardware("mps"):
        raise RuntimeError("MPS backend out of memory (MPS allocated: 9.01 GiB)")


def test_a_missing_compiler_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("torch._inductor.config.cpp.cxx", (str(tmp_path / "absent"),))
    with pytest.raises(InputError, match="compile=false"), open_hardware("cpu"):
        torch.compile(lambda x: x.tanh() * x)(torch.ones(3))
