"""A run in progress: everything that must be saved for training to go on later."""

from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import torch

from fastspeech2.corpus.aligner import Aligner
from fastspeech2.errors import InputError
from fastspeech2.model.config import Config
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.speech.voice_file import UNKNOWN, Speaker, VoiceFile
from fastspeech2.storage import replacing
from fastspeech2.training.optimiser import Optimiser

FORMAT = 2  # of checkpoints
CPU = torch.device("cpu")


@dataclass
class Run:
    config: Config
    symbols: list[str]
    speakers: list[Speaker]
    aligner: Aligner
    base: dict[str, Any] | None = None  # the card of the voice that it started from
    step: int = 0
    seconds: float = 0.0
    progress: float = 0.0  # from 0 to 1
    heard: list[str] = field(default_factory=list)  # as in a voice file
    device: torch.device = CPU
    model: FastSpeech2 = field(init=False)
    optimiser: Optimiser = field(init=False)

    def __post_init__(self) -> None:
        self.model = FastSpeech2(self.config, self.symbols, [s.pitch for s in self.speakers])
        self.optimiser = Optimiser(self.model.to(self.device))

    def start_from(self, voice: VoiceFile) -> None:
        """Each speaker starts as their namesake in the voice, or else as the nearest in pitch."""

        def nearest(new: Speaker) -> int:
            ranks = [(s.name != new.name, abs(s.pitch - new.pitch)) for s in voice.speakers]
            return ranks.index(min(ranks))

        self.base, self.heard = voice.card, voice.heard
        weights = {name: torch.tensor(value) for name, value in voice.weights.items()}
        for name in weights.keys() & {"encoder.speaker.weight", "decoder.speaker.weight"}:
            weights[name] = weights[name][[nearest(speaker) for speaker in self.speakers]]
        self.model.load_state_dict(weights)

    def save(self, path: Path) -> None:
        state = {
            "format": FORMAT,
            "config": asdict(self.config),
            "symbols": self.symbols,
            "speakers": [asdict(speaker) for speaker in self.speakers],
            "aligner": {name: torch.tensor(x) for name, x in self.aligner.tensors.items()},
            "position": [self.base, self.step, self.seconds, self.progress],
            "heard": self.heard,
            "model": self.model.state_dict(),
            "optimiser": self.optimiser.state_dict(),
        }
        torch.save(state, data := BytesIO())  # so that a full disk is a plain OSError
        with replacing(path) as file:
            file.write(data.getbuffer())

    @classmethod
    def load(cls, path: Path, device: torch.device = CPU) -> Self:
        try:
            state = torch.load(path, CPU, weights_only=True)
        except Exception as error:  # PyTorch raises many kinds, by where the damage lies
            raise InputError(f"{path} is damaged: delete it to start again") from error
        if state["format"] > FORMAT:
            raise InputError(f"{path} is from a newer release: upgrade fastspeech2")
        run = cls(
            Config(**state["config"]),
            state["symbols"],
            [Speaker(**speaker) for speaker in state["speakers"]],
            Aligner(**{name: x.numpy() for name, x in state["aligner"].items()}),
            heard=state.get("heard", [UNKNOWN]),
            device=device,
        )
        run.base, run.step, run.seconds, run.progress = state["position"]
        run.model.load_state_dict(state["model"])
        run.optimiser.load_state_dict(state["optimiser"])
        return run
