"""Models that stand in for listeners. They only ever measure: nothing is trained against them."""

import re
import sys
from functools import cache
from types import ModuleType

import jiwer
import numpy as np
import soxr
import torch

from fastspeech2.text.numbers import digits

RATE = 16_000
RECOGNISER = "facebook/wav2vec2-base-960h"


def naturalness(samples, rate):
    """Distill-MOS, from 1 to 5."""
    samples = soxr.resample(samples, rate, RATE)
    samples *= 0.05 / np.sqrt(np.mean(samples**2))
    with torch.inference_mode():
        return _distillmos()(torch.from_numpy(samples)[None]).item()


def transcribe(samples, rate):
    """Greedy decoding, with no language model to hide slurring."""
    processor, model = _recogniser()
    samples = np.pad(soxr.resample(samples, rate, RATE), RATE // 5)
    with torch.inference_mode():
        logits = model(**processor(samples, sampling_rate=RATE, return_tensors="pt")).logits
    return processor.decode(logits[0].argmax(-1)).lower()


def word_error_rate(texts, transcripts):
    def clean(text):
        text = re.sub(r"\b\d\b", lambda digit: digits(digit[0]), text.lower())
        return " ".join(re.findall(r"[a-z']+", text))

    return jiwer.wer([*map(clean, texts)], [*map(clean, transcripts)])


@cache
def _distillmos():
    # Only its command line uses torchaudio, which has no build for every PyTorch.
    sys.modules["torchaudio"] = ModuleType("torchaudio")
    from distillmos import ConvTransformerSQAModel

    del sys.modules["torchaudio"]
    return ConvTransformerSQAModel().eval()


@cache
def _recogniser():
    from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

    return Wav2Vec2Processor.from_pretrained(RECOGNISER), Wav2Vec2ForCTC.from_pretrained(RECOGNISER)
