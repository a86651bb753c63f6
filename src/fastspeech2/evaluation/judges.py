"""Models that stand in for listeners. They only ever measure: nothing is trained against them."""

import io
import re
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from logging import ERROR
from types import ModuleType
from typing import Any

import jiwer
import numpy as np
import soxr
import torch

from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError
from fastspeech2.fileio.hub import keep_private
from fastspeech2.text.english.numbers import digits

RATE = 16_000
RECOGNISER = "facebook/wav2vec2-base-960h"


def naturalness(samples: Floats, rate: int) -> float:
    """Distill-MOS, from 1 to 5."""
    samples = soxr.resample(samples, rate, RATE)  # another filter moves a score by up to 0.06
    samples = samples * np.float32(0.05 / (np.sqrt(np.mean(samples**2)) + 1e-12))
    with torch.inference_mode():
        return _distillmos()(torch.from_numpy(samples)[None]).item()


def transcribe(samples: Floats, rate: int) -> str:
    """Greedy decoding, with no language model to hide slurring."""
    processor, model = _recogniser()
    samples = np.pad(soxr.resample(samples, rate, RATE), RATE // 5)
    with torch.inference_mode():
        logits = model(**processor(samples, sampling_rate=RATE, return_tensors="pt")).logits
    return processor.decode(logits[0].argmax(-1)).lower()


def word_errors(text: str, transcript: str) -> tuple[int, int]:
    """How many words were changed, dropped or added, and how many the text has."""
    found = jiwer.process_words(_plain(text), _plain(transcript))
    missed = found.substitutions + found.deletions
    return missed + found.insertions, missed + found.hits


def word_error_rate(texts: list[str], transcripts: list[str]) -> float:
    return jiwer.wer([*map(_plain, texts)], [*map(_plain, transcripts)])


def _plain(text: str) -> str:
    text = re.sub(r"\b\d\b", lambda digit: digits(digit[0]), text.lower())
    return " ".join(re.findall(r"[a-z']+", text))


@cache
def _distillmos() -> Any:
    # Only its command line uses torchaudio, which fails to load beside many builds of PyTorch.
    stand_in = ModuleType("torchaudio")
    sys.modules.setdefault("torchaudio", stand_in)
    try:
        from distillmos import ConvTransformerSQAModel
    finally:
        if sys.modules["torchaudio"] is stand_in:
            del sys.modules["torchaudio"]
    with redirect_stdout(io.StringIO()):  # it announces its weights
        return ConvTransformerSQAModel().eval()


@cache
def _recogniser() -> tuple[Any, Any]:
    keep_private()
    from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity(ERROR)  # it reports a missing weight that only training uses
    try:
        return _pretrained(Wav2Vec2Processor), _pretrained(Wav2Vec2ForCTC)
    except OSError as error:
        raise InputError(f"cannot fetch {RECOGNISER}: go online, or add --no-judges") from error
    finally:
        logging.set_verbosity(verbosity)


def _pretrained(kind: Any) -> Any:
    """Tries the cache first: otherwise transformers asks the hub about each file every time."""
    with suppress(OSError):
        return kind.from_pretrained(RECOGNISER, local_files_only=True)
    return kind.from_pretrained(RECOGNISER)
