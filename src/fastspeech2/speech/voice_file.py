"""The voice file: a zip of JSON, tensors and ONNX graphs. docs/voice-file.md describes it."""

import json
import math
import os
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy

from fastspeech2.audio.spectra import PAPER_RATE, RATE
from fastspeech2.errors import InputError
from fastspeech2.storage import replacing
from fastspeech2.text.language import ENGLISH

FORMAT = 3
# What format 1, which knew one kind of model, left unsaid.
ONLY_KIND = {
    "blocks": "light",
    "route": "direct",
    "generator": "source-filter",
    "pitch": "frame",
    "energy": "frame",
    "sample_rate": RATE,
}
UNKNOWN = "?"  # among the digests, for all that a voice of format 1 learned from
INT8 = "-int8"  # after a graph's name: its twin for CPUs
BUNDLED = Path(__file__).parents[1] / "voices"
DEFAULT = "en"
LARGEST = 2**30  # bytes, unpacked

Tensors = dict[str, np.ndarray]


@dataclass(frozen=True)
class Speaker:
    name: str
    pitch: float  # median, in Hz
    low: float | None = None  # its 5th percentile, from format 3 on
    high: float | None = None  # and its 95th
    tuning: float = 0.0  # semitones, added to the pitch that the model predicts


@dataclass(frozen=True)
class Graph:
    onnx: bytes
    weights: list[str]  # the names of those it needs; it holds none itself


@dataclass(frozen=True)
class VoiceFile:
    card: dict[str, Any]  # for people: licence, and what it was trained on
    config: dict[str, Any]
    symbols: list[str]
    speakers: list[Speaker]  # the default first
    weights: Tensors
    aligner: Tensors
    graphs: dict[str, Graph]
    heard: list[str]  # the digests of the transcripts that it learned from
    language: str = ENGLISH

    @property
    def sample_rate(self) -> int:
        return self.config["sample_rate"]

    def nearest(self, name: str, pitch: float) -> int:
        """The place of that speaker's namesake, or else of the nearest in pitch."""
        ranks = [(one.name != name, abs(math.log(one.pitch / pitch))) for one in self.speakers]
        return ranks.index(min(ranks))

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
        """By a bundled voice's name, or by path."""
        path = BUNDLED / f"{voice}.voice" if voice in bundled() else Path(voice)
        if not os.path.isfile(path):
            names = ", ".join(bundled())
            raise InputError(f"no voice {str(voice)!r}: give a voice file, or one of: {names}")
        try:
            with zipfile.ZipFile(path) as archive:
                return cls._read(archive, voice)
        except (InputError, PermissionError):
            raise
        except (
            *(zipfile.BadZipFile, zlib.error, safetensors.SafetensorError, OSError, EOFError),
            *(LookupError, TypeError, ValueError, AttributeError, RuntimeError),
        ) as error:
            raise InputError(f"{voice} is damaged, or is not a voice file") from error

    @classmethod
    def _read(cls, archive: zipfile.ZipFile, name: object) -> Self:
        if sum(member.file_size for member in archive.infolist()) > LARGEST:
            raise InputError(f"{name} unpacks to more than 1 GiB, which no voice does")
        header = json.loads(archive.read("voice.json"))
        if header["format"] > FORMAT:
            raise InputError(f"{name} is in voice format {header['format']}: upgrade fastspeech2")
        config = ONLY_KIND | header["config"]
        if not header["speakers"] or config["sample_rate"] not in (RATE, PAPER_RATE):
            raise ValueError("no speakers, or no such rate")
        return cls(
            dict(header["card"]),
            config,
            list(header["symbols"]),
            [*map(_speaker, header["speakers"])],
            safetensors.numpy.load(archive.read("weights.safetensors")),
            safetensors.numpy.load(archive.read("aligner.safetensors")),
            {n: Graph(archive.read(f"{n}.onnx"), w) for n, w in header["graphs"].items()},
            list(header.get("heard", [UNKNOWN])),
            str(header["language"]) if header["format"] >= 3 else ENGLISH,
        )


def _speaker(entry: dict[str, Any]) -> Speaker:
    low, high = (entry.get(end) and float(entry[end]) for end in ("low", "high"))
    return Speaker(
        str(entry["name"]), float(entry["pitch"]), low, high, float(entry.get("tuning", 0))
    )


def bundled() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.voice"))
