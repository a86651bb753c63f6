"""Log mels for other vocoders, in HiFi-GAN's convention for LJSpeech."""

import numpy as np

from fastspeech2.audio.spectra import HOP, MEL_FLOOR, MELS, NEPERS, PAPER_RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.inference.onnx import OnnxBackend

SILENCE = np.float32(np.log(MEL_FLOOR))


def check_voice(backend: OnnxBackend, feature: str) -> None:
    if not backend.architecture.outputs_mel or backend.rate != PAPER_RATE:
        raise InputError(
            f"{feature} needs a voice that speaks through mels at {PAPER_RATE} Hz, "
            "and this one does not: train one with --preset paper"
        )


def amplify(mel: Floats, gain: Floats) -> Floats:
    """Apply a gain, [frames] in dB, to a log mel, [frames, MELS]."""
    return np.maximum(mel + gain[:, None] * np.float32(NEPERS), SILENCE)


def place(runs: list[tuple[int, Floats]], start: int, end: int) -> Floats:
    """[1, MELS, frames] for the samples from `start` to `end`, silent but for the runs.

    A run is [frames, MELS], and the sample at which it begins. Pauses are exact to the sample, so
    a run goes to the nearest frame, counted from the very start so that nothing drifts.
    """
    mel = np.full((1, MELS, _frame(end) - _frame(start)), SILENCE)
    for sample, run in runs:
        first = _frame(sample) - _frame(start)
        mel[0, :, first : first + len(run)] = run.T
    return mel


def _frame(sample: int) -> int:
    return (sample + HOP // 2) // HOP
