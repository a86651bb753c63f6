"""Gives an adapted voice its speaker's range of pitch, whatever that of its start was."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fastspeech2.corpus import features
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.training.pitch_offset import MAX_TEXTS, planned_pitch
from fastspeech2.voices.file import VoiceFile

PERCENTILES = 10, 90
FACTOR_LIMITS = 0.75, 1.5
HEAD = "adaptor.contour_predictor.head."
OUTPUTS = 3  # of that head for each frame: pitch, voicing and energy


def match_range(voice: VoiceFile, utterances: list[Utterance]) -> VoiceFile:
    """For a voice with one speaker."""
    rng, some = np.random.default_rng(0), utterances[:MAX_TEXTS]
    # The model knows the melodies of these sentences by heart, so their words are shuffled.
    texts = (one.clip.words for one in some)
    shuffled = (
        [*(words[i] for i in rng.permutation(len(words) - 1)), words[-1]] for words in texts
    )
    planned = _width(planned_pitch(OnnxBackend(voice), voice.speakers[0], shuffled))
    hertz = np.hstack([features.load(one.features)["pitch"] for one in some])
    factor = np.clip(_width(hertz[hertz > 0]) / planned, *FACTOR_LIMITS) if planned else 1
    head = {HEAD + name: voice.weights[HEAD + name].copy() for name in ("weight", "bias")}
    for tensor in head.values():
        tensor[::OUTPUTS] *= factor
    return replace(voice, weights=voice.weights | head)


def _width(hertz: Sequence[float] | np.ndarray) -> float:
    """In octaves."""
    return float(np.ptp(np.log2(np.percentile(hertz, PERCENTILES)))) if len(hertz) else 0
