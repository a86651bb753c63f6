"""Starting from another voice: which of its weights a new model takes."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import torch

from fastspeech2.model.config import Config, stored
from fastspeech2.model.encoder import parts_of
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.similar_symbols import similar_symbols
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

# With these alike, the blocks fit. The other keys add, remove or reshape only single parts.
BLOCK_KEYS = (
    *("encoder_", "predictor_", "decoder_", "heads", "blocks", "sample_rate"),
    *("activation", "stride", "speaker_norms", "voiced_band", "frame_filters"),
)


def blocks_of(config: Config) -> dict[str, Any]:
    return {key: value for key, value in asdict(config).items() if key.startswith(BLOCK_KEYS)}


def with_blocks_of(preset: Config, other: Config) -> Config:
    """A preset takes the sizes of an existing model that has its kind of blocks."""
    return replace(preset, **blocks_of(other)) if preset.blocks == other.blocks else preset


def misfits(voice: VoiceFile, config: Config) -> list[str]:
    """The keys that keep a model from starting as that voice's."""
    own = blocks_of(stored(voice.config))
    return [key for key, value in blocks_of(config).items() if value != own[key]]


def has_same_parts(old: Config, new: Config) -> bool:
    """Whether the old model has all that comes before the new one's WaveNet."""
    has_decoder = old.mel_decoder or not new.mel_decoder
    return has_decoder and (old.pitch, old.energy) == (new.pitch, new.energy)


def is_whole(voice: VoiceFile) -> bool:
    """Whether it has every weight of its model, even those that speaking does not need."""
    speakers = [1.0] * len(voice.weights["encoder.speaker.weight"])
    own = FastSpeech2(stored(voice.config), voice.symbols, speakers).state_dict()
    return all(n in voice.weights and voice.weights[n].shape == x.shape for n, x in own.items())


def inherit(
    model: FastSpeech2,
    voice: VoiceFile,
    symbols: list[str],
    speakers: list[Speaker],
    language: str,
    blends: np.ndarray | None = None,
) -> None:
    """blends: [speakers, the voice's speakers]: the shares that each starts as.

    By default each starts as their namesake in the voice, or else as the nearest in pitch.
    """
    if blends is None:
        nearest = [voice.nearest(one.name, one.pitch, one.accent) for one in speakers]
        blends = np.eye(len(voice.speakers))[nearest]
    own = model.state_dict()
    weights = {name: torch.tensor(value).float() for name, value in voice.weights.items()}
    for name in [name for name in weights if name.endswith(".speaker.weight")]:
        weights[name] = torch.tensor(blends).float() @ weights[name][: blends.shape[1]]

    known = dict(zip(parts_of(voice.symbols), weights["encoder.symbol.weight"], strict=True))
    rows = []
    for name, new in zip(parts_of(symbols), own["encoder.symbol.weight"], strict=True):
        similar = [known[old] for old in similar_symbols(name, language, [*known], voice.language)]
        rows.append(torch.stack(similar).mean(0) if similar else new)
    weights["encoder.symbol.weight"] = torch.stack(rows)

    model.load_state_dict(
        own | {n: x for n, x in weights.items() if n in own and x.shape == own[n].shape}
    )
