"""The voice file: a zip of JSON, tensors and ONNX graphs. docs/design.md describes it."""

import json
import math
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy

from fastspeech2.audio.spectra import CEPSTRA, PAPER_RATE, RATE
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing
from fastspeech2.text.languages import ENGLISH
from fastspeech2.voices import catalog
from fastspeech2.voices.architecture import Architecture
from fastspeech2.voices.graph import initializer_shapes, is_finite
from fastspeech2.voices.speakers import Speaker

FORMAT = 9
UNKNOWN = "?"  # in `heard`: the voice also learned from clips that it has no record of
INT8 = "-int8"  # the suffix that names a graph's 8-bit version, for CPUs
MAX_UNPACKED_BYTES = 2**30
HEARD_ENTRY = re.compile(r"[0-9a-f]+|\?")

Tensors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Graph:
    onnx: bytes
    weights: list[str]  # the names of its weights, which are stored outside the graph


@dataclass(frozen=True)
class VoiceFile:
    card: dict[str, Any]  # for people: licence, and what it was trained on
    config: dict[str, Any]
    symbols: list[str]
    speakers: list[Speaker]  # the default first
    weights: Tensors
    aligner: Tensors
    graphs: dict[str, Graph]
    heard: list[str]  # its recordings' fingerprints; before format 4, its transcripts' digests
    language: str = ENGLISH

    @property
    def architecture(self) -> Architecture:
        return Architecture.of(self.config)

    @property
    def sample_rate(self) -> int:
        return self.architecture.sample_rate

    def nearest(self, name: str, pitch: float, accent: str | None = None) -> int:
        """The index of the speaker of that name, or else of that accent and the nearest pitch."""
        ranks = [
            (one.name != name, accent not in (None, one.accent), abs(math.log(one.pitch / pitch)))
            for one in self.speakers
        ]
        return ranks.index(min(ranks))

    def damage(self) -> str | None:
        """Describe the first fault in the voice's contents, or return None."""
        for name, tensor in (self.weights | self.aligner).items():
            if not np.isfinite(tensor).all():
                return f"{name} has numbers that are not finite"
        for name, graph in self.graphs.items():
            if not is_finite(graph.onnx):
                return f"the graph {name} has numbers that are not finite"
            shapes = initializer_shapes(graph.onnx)
            for weight in graph.weights:
                if weight not in self.weights or self.weights[weight].shape != shapes[weight]:
                    return f"{weight} is missing, or has the wrong shape"
        if len(self.speakers) > len(self.weights["encoder.speaker.weight"]):
            return "it names more speakers than it has weights for"
        for speaker in self.speakers:
            if not speaker.is_possible():
                return f"the pitch of {speaker.name} is impossible"
        if not all(map(HEARD_ENTRY.fullmatch, self.heard)):
            return "its record of clips is broken"
        return None if _is_aligner(self.aligner) else "its aligner is broken"

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT,
            "card": self.card,
            "config": self.config,
            "language": self.language,
            "symbols": self.symbols,
            "speakers": [asdict(speaker) for speaker in self.speakers],
            "graphs": {name: graph.weights for name, graph in self.graphs.items()},
            "heard": self.heard,
        }
        members = {
            "voice.json": json.dumps(header, indent=1).encode(),
            "weights.safetensors": safetensors.numpy.save(self.weights),
            "aligner.safetensors": safetensors.numpy.save(self.aligner),
        } | {f"{name}.onnx": graph.onnx for name, graph in self.graphs.items()}
        with replacing(path, durable=True) as file, zipfile.ZipFile(file, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data)

    @classmethod
    def load(cls, voice: str | os.PathLike[str]) -> Self:
        """Load a bundled voice by its name, or a voice file by its path."""
        with _opened(voice) as (archive, header):
            file = cls._read(archive, header)
            # The tests check the bundled voices' numbers, and the zip's checksums keep them so.
            if voice not in catalog.names() and (damage := file.damage()):
                raise InputError(f"{voice} is damaged: {damage}")
            return file

    @classmethod
    def _read(cls, archive: zipfile.ZipFile, header: dict[str, Any]) -> Self:
        config = dict(header["config"])
        if not header["speakers"] or Architecture.of(config).sample_rate not in (RATE, PAPER_RATE):
            raise ValueError("no speakers, or no such rate")
        language = str(header["language"]) if header["format"] >= 3 else ENGLISH
        return cls(
            dict(header["card"]),
            config,
            list(header["symbols"]),
            [Speaker.of(entry, language) for entry in header["speakers"]],
            safetensors.numpy.load(archive.read("weights.safetensors")),
            safetensors.numpy.load(archive.read("aligner.safetensors")),
            {n: Graph(archive.read(f"{n}.onnx"), w) for n, w in header["graphs"].items()},
            list(header.get("heard", [UNKNOWN])),
            language,
        )


def architecture_of(voice: str | os.PathLike[str]) -> Architecture:
    """Read a voice's architecture without its weights."""
    with _opened(voice) as (_, header):
        return Architecture.of(header["config"])


@contextmanager
def _opened(voice: str | os.PathLike[str]) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """A voice's archive and its header. Any failure to read them becomes an InputError."""
    path = catalog.path_of(str(voice)) if voice in catalog.names() else Path(voice)
    if not os.path.isfile(path):
        names = ", ".join(catalog.names())
        raise InputError(f"no voice {str(voice)!r}: give a voice file, or one of: {names}")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{voice} unpacks to more than 1 GiB, which no voice does")
            header = json.loads(archive.read("voice.json"))
            if (format := header["format"]) > FORMAT:
                raise InputError(f"{voice} is in voice format {format}: upgrade fastspeech2")
            yield archive, header
    except (InputError, PermissionError):
        raise
    except Exception as error:  # each decompressor and parser has errors of its own
        raise InputError(f"{voice} is damaged, or is not a voice file") from error


def _is_aligner(tensors: Tensors) -> bool:
    """An aligner has three Gaussians for each unit, over cepstra and their two deltas."""
    if tensors.keys() - {"units"} != {"means", "covariances"}:
        return False
    count = len(tensors["means"])
    if "units" in tensors:
        count = 3 * len(tensors["units"].tobytes().decode().split("\n"))
    shape = count, 3 * CEPSTRA
    if (tensors["means"].shape, tensors["covariances"].shape) != (shape, (*shape, shape[1])):
        return False
    try:
        np.linalg.cholesky(tensors["covariances"])
    except np.linalg.LinAlgError:
        return False
    return True
