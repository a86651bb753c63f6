"""A run in progress: everything that must be saved for training to go on later."""

import hashlib
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing, unless_open
from fastspeech2.model.config import Config, stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.text.languages import ENGLISH
from fastspeech2.training.optimiser import Optimiser
from fastspeech2.training.warm_start import inherit
from fastspeech2.voices.file import UNKNOWN, VoiceFile
from fastspeech2.voices.speakers import Speaker

FORMAT = 9  # of checkpoints
MODELS = ("model", "average", "best")
CPU = torch.device("cpu")


@dataclass
class Run:
    config: Config
    symbols: list[str]
    speakers: list[Speaker]
    aligner: Aligner
    language: str = ENGLISH
    base: dict[str, Any] | None = None  # the card of the voice that it started from
    step: int = 0
    seconds: float = 0.0
    progress: float = 0.0  # from 0 to 1
    heard: list[str] = field(default_factory=list)  # as in a voice file
    best_step: int | None = None
    base_digest: str | None = None  # of that voice's weights: two voices can have the same card
    options: dict[str, Any] = field(default_factory=dict)  # of the command, from format 4 on
    start: dict[str, torch.Tensor] | None = None  # the first weights, if it is an adaptation
    device: torch.device = CPU
    model: FastSpeech2 = field(init=False)
    average: FastSpeech2 = field(init=False)  # of its weights over the last steps
    best: FastSpeech2 = field(init=False)  # the average at `best_step`, which becomes the voice
    optimiser: Optimiser = field(init=False)

    def __post_init__(self) -> None:
        self.model = FastSpeech2(self.config, self.symbols, [s.pitch for s in self.speakers])
        self.optimiser = Optimiser(self.model.to(self.device))
        self.average, self.best = (deepcopy(self.model).eval() for _ in range(2))

    def start_from(self, voice: VoiceFile, blends: np.ndarray | None = None) -> None:
        self.base, self.base_digest, self.heard = voice.card, _digest(voice), voice.heard
        inherit(self.model, voice, self.symbols, self.speakers, self.language, blends)

    def reset_copies(self) -> None:
        """After the model's first weights change: averaging follows only those that learn."""
        for copy in (self.average, self.best):
            copy.load_state_dict(self.model.state_dict())

    def has_started_from(self, voice: VoiceFile | None) -> bool:
        if voice is None:
            return self.base is None
        return self.base == voice.card and self.base_digest in (None, _digest(voice))

    @torch.no_grad()
    def update_average(self) -> None:
        """Averaging cancels the noise of single steps, as lowering the rate at the end does."""
        share = 1 / (1 + self.config.averaging * self.step)
        average, latest = (
            [p.data for p in model.parameters() if p.requires_grad]
            for model in (self.average, self.model)
        )
        torch._foreach_lerp_(average, latest, share)

    def keep_best(self) -> None:
        self.best.load_state_dict(self.average.state_dict())
        self.best_step = self.step

    def is_finite(self) -> bool:
        weights = (weight for name in MODELS for weight in getattr(self, name).parameters())
        return all(weight.isfinite().all() for weight in weights)

    def save(self, path: Path) -> None:
        data = self.to_bytes()
        with unless_open(path), replacing(path, durable=True) as file:
            file.write(data)

    def to_bytes(self) -> bytes:
        if not self.is_finite():
            raise InputError("training has failed: the weights are no longer finite")
        state = {
            "format": FORMAT,
            "language": self.language,
            "config": asdict(self.config),
            "symbols": self.symbols,
            "speakers": [asdict(speaker) for speaker in self.speakers],
            "aligner": {name: torch.tensor(x) for name, x in self.aligner.tensors.items()},
            "position": [self.base, self.step, self.seconds, self.progress],
            "heard": self.heard,
            "best_step": self.best_step,
            "base_digest": self.base_digest,
            "options": self.options,
            "start": self.start,
            **{name: getattr(self, name).state_dict() for name in MODELS},
            "optimiser": self.optimiser.state_dict(),
        }
        torch.save(state, data := BytesIO())  # so that a full disk is a plain OSError
        return data.getvalue()

    @classmethod
    def load(cls, path: Path) -> Self:
        data, damaged = path.read_bytes(), f"{path} is damaged: delete it to start again"
        try:
            run = cls.from_bytes(data)
        except InputError as error:
            raise InputError(f"{path} {error}") from error
        except Exception as error:  # PyTorch raises many kinds, by where the damage lies
            raise InputError(damaged) from error
        if not run.is_finite():
            raise InputError(damaged)
        return run

    @classmethod
    def from_bytes(cls, data: bytes, device: torch.device = CPU) -> Self:
        state = torch.load(BytesIO(data), CPU, weights_only=True)
        if state["format"] > FORMAT:
            raise InputError("is from a newer release: upgrade fastspeech2")
        language = state.get("language", ENGLISH)
        run = cls(
            stored(state["config"]),
            state["symbols"],
            [Speaker.of(entry, language) for entry in state["speakers"]],
            Aligner(**{name: x.numpy() for name, x in state["aligner"].items()}),
            language,
            heard=state.get("heard", [UNKNOWN]),
            best_step=state.get("best_step"),
            base_digest=state.get("base_digest"),
            options=state.get("options", {}),
            start=state.get("start"),
            device=device,
        )
        run.base, run.step, run.seconds, run.progress = state["position"]
        for name in MODELS:  # before format 3 there was only the first
            getattr(run, name).load_state_dict(state.get(name, state["model"]))
        run.optimiser.load_state_dict(state["optimiser"])
        return run


def _digest(voice: VoiceFile) -> str:
    weights = (voice.weights[name].tobytes() for name in sorted(voice.weights))
    return hashlib.sha256(b"".join(weights)).hexdigest()
