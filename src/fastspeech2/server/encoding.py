"""Encoding a response's audio, in steps that the scheduler can interleave."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import av  # noqa: F401 (so that the server starts only with it, and no request waits for it)

from fastspeech2.audio.encoding import open_stream
from fastspeech2.audio.formats import FORMATS
from fastspeech2.audio.loudness import Normaliser
from fastspeech2.audio.mastering import AS_SPOKEN, MAX_STREAM_SECTION_SECONDS, Mastering, normaliser
from fastspeech2.server.scheduler import Part, Steps, YieldPoint
from fastspeech2.speech.result import Speech

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[*FORMATS]

MAX_STEP_SECONDS = 4  # of audio


def encode(
    chunks: Iterator[YieldPoint | Speech],
    format: Format,
    rate: int,
    length: int = 0,
    mastering: Mastering = AS_SPOKEN,
) -> Steps:
    """length: of the whole audio in samples, for a format whose header has it."""
    chosen = mastering.check(FORMATS[format])
    if mastering.loudness is not None:
        chunks = _normalised(chunks, normaliser(mastering.loudness, rate, chosen))
    with closing(open_stream(chosen, rate, length)) as encoder:
        last = Part(b"")  # held until the next item shows whether the file ends with it
        for chunk in chunks:
            if isinstance(chunk, YieldPoint):
                if last.seconds:
                    yield last
                    last = Part(b"")
                yield chunk
                continue
            for start in range(0, len(chunk.samples), MAX_STEP_SECONDS * rate):
                if last.seconds:
                    yield last
                samples = chunk.samples[start : start + MAX_STEP_SECONDS * rate]
                last = Part(encoder.add(samples), len(samples) / rate, None if start else chunk)
        last = last._replace(data=last.data + encoder.finish(), is_last=True)
    yield last


def _normalised(
    chunks: Iterator[YieldPoint | Speech], normaliser: Normaliser
) -> Iterator[YieldPoint | Speech]:
    held: list[Speech] = []

    def release() -> Iterator[Speech]:
        for samples in normaliser.release():
            yield replace(held.pop(0), samples=samples)

    with closing(normaliser):
        for chunk in chunks:
            if isinstance(chunk, YieldPoint):
                yield chunk
                continue
            normaliser.add(chunk.samples)
            held.append(replace(chunk, samples=chunk.samples[:0].copy()))
            yield YieldPoint.SHORT
            if normaliser.seconds >= MAX_STREAM_SECTION_SECONDS:
                yield from release()
        yield from release()
