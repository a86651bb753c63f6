"""Makes fixed.voice and clips/ from a voice file. README.md says which, and why."""

import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from fastspeech2 import Voice
from fastspeech2.training.quantise import quantise
from fastspeech2.voices.file import VoiceFile

DATA = Path(__file__).parent
STEP_DEVIATIONS = 0.4  # the grid of a matrix's weights, in its standard deviations


def rounded(weights):
    """Few distinct values compress well. Small tensors stay whole, as they cost little."""
    if weights.size < 5000:
        return weights
    step = STEP_DEVIATIONS * weights.astype(float).std()
    return (np.round(weights / step) * step + 0.0).astype(weights.dtype)  # no negative zeros


def compress(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            method = zipfile.ZIP_BZIP2 if name.startswith("weights") else zipfile.ZIP_LZMA
            archive.writestr(zipfile.ZipInfo(name), data, method)


source = VoiceFile.load(sys.argv[1])
names = ["alto", "bass"]
hours = dict(zip(names, source.card["hours"].values(), strict=True))
smaller = replace(
    source,
    card=source.card | {"about": "For tests.", "hours": hours},
    speakers=[replace(one, name=name) for one, name in zip(source.speakers, names, strict=True)],
    weights={name: rounded(weights) for name, weights in source.weights.items()},
    aligner={name: x.astype(np.float16).astype(x.dtype) for name, x in source.aligner.items()},
)
quantise(smaller).save(DATA / "fixed.voice")
compress(DATA / "fixed.voice")

voice = Voice.load(DATA / "fixed.voice")
lines = (DATA / "clips/sentences.txt").read_text("utf-8").splitlines()
for name, speaker, count in [("high", "alto", len(lines)), ("low", "bass", 3)]:
    for i, line in enumerate(lines[:count]):
        voice.speak(line, speaker=speaker).save(DATA / f"clips/{name}-{i}.flac")
