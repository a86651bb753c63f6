"""Finds each speaker's `tuning`: the offset that brings the predicted median pitch to theirs.

From a corpus of long sentences a model learns to start high, and so says short ones too high.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fastspeech2.corpus.aligning import Utterance
from fastspeech2.inference import prosody
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.text import TextWord
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

MAX_TEXTS = 40  # for each speaker
TEXT_LENGTHS = (4, 8, 12, 20)  # words: what voices are asked to say
MAX_TUNING_SEMITONES = 2


def tune(voice: VoiceFile, utterances: list[Utterance]) -> VoiceFile:
    backend, texts = OnnxBackend(voice), dict[str, list[list[TextWord]]]()
    for i in np.random.default_rng(0).permutation(len(utterances)):
        texts.setdefault(utterances[i].clip.speaker, []).append(utterances[i].clip.words)

    def tuned(speaker: Speaker) -> Speaker:
        cut = (
            _cut(x, TEXT_LENGTHS[i % len(TEXT_LENGTHS)])
            for i, x in enumerate(texts[speaker.name][:MAX_TEXTS])
        )
        hertz = planned_pitch(backend, speaker, cut)
        error = 12 * np.log2(np.median(hertz) / speaker.pitch) if hertz else 0
        offset = np.clip(-error, -MAX_TUNING_SEMITONES, MAX_TUNING_SEMITONES)
        return replace(speaker, tuning=round(float(offset), 2))

    return replace(voice, speakers=[*map(tuned, voice.speakers)])


def planned_pitch(
    backend: OnnxBackend, speaker: Speaker, texts: Iterable[list[TextWord]]
) -> list[float]:
    """The Hz of every voiced frame."""
    blend = backend.speakers.find(speaker.name)
    words = (word for text in texts for word in prosody.plan(backend, blend, text).words)
    return [x for word in words for segment in word.segments for x in segment.pitch if x]


def _cut(words: list[TextWord], length: int) -> list[TextWord]:
    if len(words) <= length:
        return words
    last = words[length - 1]
    return [*words[: length - 1], last._replace(symbols=(*last.symbols[:-1], "."))]
