"""How a Score departs from what the voice would do by itself, for decoders that cannot follow."""

import numpy as np

from fastspeech2.audio.spectra import Floats
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.prosody import LONGEST
from fastspeech2.score.score import Sentence
from fastspeech2.score.timing import DECIMALS

LEEWAY = 9.0  # dB of a frame's stress that a decoder is trusted with; `level.follow` reaches 12
HEARD = 0.2  # semitones


def gain(energy: Floats, usual: Floats, leeway: float) -> Floats:
    """[frames], in dB: the part of `energy` to apply after the decoder, not through it.

    A decoder knows only the levels of its corpus, and takes a far lower one for a pause. So it is
    left the `usual` energy, plus up to `leeway` of each frame's departure from the sentence's own.
    """
    usual = np.round(usual.astype(float), DECIMALS["energy"]).astype(np.float32)  # as in a Score
    whole = 10 * np.log10(np.sum(10 ** (energy / 10)) / np.sum(10 ** (usual / 10)))
    departure = energy - usual
    return departure - (departure - whole).clip(-leeway, leeway)


def has_new_pitch(network: OnnxBackend, speaker: int, sentence: Sentence) -> bool:
    """Speed leaves a contour's points alone, so their number is the frames that were planned."""
    planned = [len(segment.pitch) for segment in sentence.segments]
    pitch = np.array([hertz for segment in sentence.segments for hertz in segment.pitch])
    if max(planned) > LONGEST or not pitch.any():
        return bool(pitch.any())
    states, _ = network.encode(sentence.symbols, speaker)
    usual, _, _ = network.predict(states, speaker, planned)
    return bool(np.abs(12 * np.log2(pitch[pitch > 0] / usual[pitch > 0])).max() > HEARD)
