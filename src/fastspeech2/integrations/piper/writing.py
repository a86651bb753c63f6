"""Speaking lines at Piper's level, to the places where Piper puts them."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from fastspeech2.audio import files, playback
from fastspeech2.audio.level import LIMITER_KNEE, limit
from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_apart, check_writable
from fastspeech2.integrations import pacing, tags
from fastspeech2.integrations.piper.lines import Line
from fastspeech2.integrations.piper.models import Model
from fastspeech2.speech.options import Keywords, Options
from fastspeech2.speech.output import STANDARD_OUTPUT, is_pipe, open_pipe
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.text.markup.formats import SSML
from fastspeech2.voices.speakers import first_speaker

log = logging.getLogger(__name__)

MAX_FILE_NAME_BYTES = 200


class Destination(NamedTuple):
    """Where the lines go that name no file of their own."""

    kind: Literal["play", "raw", "wav", "folder"]
    path: str = ""
    is_named_by_text: bool = False  # a folder's files, or else by the time

    def file_for(self, line: Line) -> str | None:
        if line.output_file or self.kind != "folder":
            return line.output_file
        allowed = re.sub(r'[\0-\x1f"*/:<>?\\|]', "", line.text).encode(errors="ignore")
        name = allowed[:MAX_FILE_NAME_BYTES].decode(errors="ignore").strip().rstrip(". ")
        Path(self.path).mkdir(parents=True, exist_ok=True)
        if name and self.is_named_by_text:
            return os.path.abspath(Path(self.path, f"{name}.wav"))
        # On Windows, several lines may be spoken within one tick of the clock.
        paths = (Path(self.path, f"{stamp}.wav") for stamp in count(time.time_ns()))
        return os.path.abspath(next(path for path in paths if not path.exists()))


class Writer:
    """inputs: the files that must not be overwritten."""

    def __init__(
        self, model: Model, options: Keywords, volume: float, is_normalised: bool, inputs: list[str]
    ):
        Session(model.voice.models, Options(**options), model.rate)  # to fail before any line comes
        self._model, self._options = model, options
        self._volume, self._is_normalised = volume, is_normalised
        self._inputs = inputs

    def write(
        self, lines: Iterable[Line], to: Destination, report: Callable[[str, bool], None]
    ) -> None:
        """report: is given each file's path, and whether standard output is free of audio."""
        is_file, rate = to.kind == "wav" and not is_pipe(to.path), self._model.rate
        saved = 0

        def save(chunks: Iterable[Floats], path: str) -> None:
            nonlocal saved
            self._check(path)
            files.save(chunks, rate, path, "wav")
            saved += 1
            report(path, to.path not in STANDARD_OUTPUT)

        if is_file:
            self._check(to.path)
        shared = self._shared(lines, to, save)
        if (first := next(shared, None)) is None:
            if to.kind == "wav" and not saved:  # or an older file would be taken for the new
                raise InputError(NO_WORDS)
        elif to.kind == "play":
            playback.play(chain([first], shared), rate)
        elif is_file:
            save(chain([first], shared), to.path)
        else:
            with open_pipe(to.path) as out:
                files.pipe(chain([first], shared), rate, out, "pcm" if to.kind == "raw" else "wav")

    def _shared(
        self, lines: Iterable[Line], to: Destination, save: Callable[[Iterable[Floats], str], None]
    ) -> Iterator[Floats]:
        """Save the lines that have files of their own, and yield the audio of the others."""
        pause, playout, is_first = pacing.sentence_pause(self._options), pacing.Playout(), True
        for line in lines:
            try:
                if path := to.file_for(line):
                    save(self._speak(line), path)
                    continue
                seconds = pause if to.kind == "wav" else playout.remaining(pause)
                gap = [] if is_first else [pacing.silence(seconds, self._model.rate).samples]
                for chunk in filter(len, chain(gap, self._speak(line))):
                    playout.add(len(chunk) / self._model.rate)
                    yield chunk
                is_first = False
            except InputError as error:
                raise InputError(f"line {line.number}: {error}") from error

    def _speak(self, line: Line) -> Iterator[Floats]:
        """As in Piper, each sentence's peak is brought to one level, and then to the volume."""
        voice, rate, is_silent = self._model.voice, self._model.rate, True
        text = line.text if SSML.match(line.text) else tags.blanked(line.text)
        with pacing.words_optional():
            for chunk in voice.stream(text, sample_rate=rate, **self._options_of(line)):
                peak = np.abs(chunk.samples).max() if self._is_normalised else 0
                yield limit(chunk.samples * (self._volume * (LIMITER_KNEE / peak if peak else 1)))
                is_silent = False
        if is_silent:  # a program that waits for each line's audio must get some
            yield pacing.silence(pacing.WORDLESS_SECONDS, rate).samples

    def _options_of(self, line: Line) -> Keywords:
        if line.speaker is None:
            return self._options
        speaker = self._model.speaker(line.speaker)
        if first_speaker(speaker) in self._model.voice.speakers:
            return self._options | {"speaker": speaker}
        log.warning("line %d: there is no speaker %r: the usual one speaks", line.number, speaker)
        return self._options

    def _check(self, path: str) -> None:
        check_writable(path)
        check_apart(self._inputs, [path])
