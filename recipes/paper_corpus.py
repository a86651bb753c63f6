"""Has Piper's LJSpeech voice read a script aloud, as a corpus for recipes/paper.py."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download

from fastspeech2.audio.spectra import PAPER_RATE
from fastspeech2.inference.runtime import Runtime
from fastspeech2.text.english.lexicon import look_up

PIPER = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
MIN_WORDS, MAX_WORDS = 4, 20
CANDIDATE_LINES = 6  # of which one is read


def render(corpus: Path, lines: list[str], minutes: float, threads: int) -> None:
    """Writes metadata.csv last. Clips that exist are kept, so an interrupted run resumes."""
    from piper import PiperVoice, SynthesisConfig

    hf_hub_download(PIPER[0], PIPER[1] + ".json")
    voice, runtime = PiperVoice.load(path := hf_hub_download(*PIPER)), Runtime(threads)
    voice.session = runtime.session(path, runtime.options())  # Piper has no thread option
    # Without noise it says a text in one way only, and regression has less to blur.
    config = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, volume=0.9)

    (corpus / "wavs").mkdir(parents=True, exist_ok=True)
    rows, seconds = [], 0.0
    for number, line in enumerate(varied(lines)):
        clip = corpus / "wavs" / f"{number:05}.flac"
        if not clip.exists():
            chunks = [chunk.audio_float_array for chunk in voice.synthesize(line, config)]
            soundfile.write(corpus / "draft", np.concatenate(chunks), PAPER_RATE, format="flac")
            os.replace(corpus / "draft", clip)
        rows.append(f"{clip.stem}|{line}\n")
        if (seconds := seconds + soundfile.info(clip).duration) >= 60 * minutes:
            break
    (corpus / "metadata.csv").write_text("".join(rows), "utf-8")


def varied(lines: list[str]) -> Iterator[str]:
    """Each line once: of every few, first the one whose pairs of phonemes are the rarest so far."""
    heard = Counter()
    waiting = [line for line in lines if MIN_WORDS <= len(line.split()) <= MAX_WORDS]

    def rarity(line: str) -> float:
        return np.mean([1 / (2 + heard[pair]) for pair in _pairs(line)])

    while waiting:
        group, waiting = waiting[:CANDIDATE_LINES], waiting[CANDIDATE_LINES:]
        *others, best = sorted(group, key=rarity)
        waiting += others
        heard.update(_pairs(best))
        yield best


def _pairs(line: str) -> list[tuple[str, str]]:
    words = re.findall(r"[a-z]+(?:'[a-z]+)*", line.lower())
    return [*pairwise(p for word in words for p in look_up(word.removesuffix("'s")))]
