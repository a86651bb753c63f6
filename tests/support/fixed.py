"""A voice and clips that never change. data/README.md says how they were made."""

from functools import cache
from pathlib import Path

import soundfile

from fastspeech2 import Speech
from fastspeech2.voices.file import VoiceFile

DATA = Path(__file__).parents[1] / "data"
VOICE = DATA / "fixed.voice"
FROM = ["--from", str(VOICE)]  # for the commands that start from a voice, or use its aligner
LINES = (DATA / "clips/sentences.txt").read_text("utf-8").splitlines()
SENTENCES = LINES[:6]  # those of the fixture `corpus`


@cache
def voice_file():
    """Tests share it, and must not change it."""
    return VoiceFile.load(VOICE)


def clip(speaker, number):
    """That one of the lines. The speaker "high" says them all, and "low" the first three."""
    samples, _ = soundfile.read(DATA / f"clips/{speaker}-{number}.flac", dtype="float32")
    return Speech(samples, [])
