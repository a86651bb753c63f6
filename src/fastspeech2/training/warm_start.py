"""Starting from another voice: which of its weights a new model takes."""

from dataclasses import asdict, replace
from typing import Any

import torch

from fastspeech2.model.config import Config, stored
from fastspeech2.model.encoder import parts_of
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.text.languages import shares_symbols
from fastspeech2.text.symbols import GAPS
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

# With these alike, the blocks fit. The other keys add, remove or reshape only single parts.
BLOCK_KEYS = (
    *("encoder_", "predictor_", "decoder_", "heads", "blocks", "sample_rate"),
    *("activation", "stride", "speaker_norms", "voiced_band"),
)
SIMILAR_VOWELS = {"OH": "AO", "IA": "IH", "EA": "EH", "UA": "UH"}  # for an American base


def blocks_of(config: Config) -> dict[str, Any]:
    return {key: value for key, value in asdict(config).items() if key.startswith(BLOCK_KEYS)}


def with_blocks_of(preset: Config, other: Config) -> Config:
    """A preset takes the sizes of an existing model that has its kind of blocks."""
    return replace(preset, **blocks_of(other)) if preset.blocks == other.blocks else preset


def misfits(voice: VoiceFile, config: Config) -> list[str]:
    """The keys that keep a model from starting as that voice's."""
    own = blocks_of(stored(voice.config))
    return [key for key, value in blocks_of(config).items() if value != own[key]]


def is_whole(voice: VoiceFile) -> bool:
    """Whether it has every weight of its model, even those that speaking does not need."""
    speakers = [1.0] * len(voice.weights["encoder.speaker.weight"])
    own = FastSpeech2(stored(voice.config), voice.symbols, speakers).state_dict()
    return all(n in voice.weights and voice.weights[n].shape == x.shape for n, x in own.items())


def inherit(
    model: FastSpeech2, voice: VoiceFile, symbols: list[str], speakers: list[Speaker], language: str
) -> None:
    """Each speaker starts as their namesake in the voice, or else as the nearest in pitch."""
    own = model.state_dict()
    weights = {name: torch.tensor(value).float() for name, value in voice.weights.items()}
    nearest = [voice.nearest(one.name, one.pitch, one.accent) for one in speakers]
    for name in [name for name in weights if name.endswith(".speaker.weight")]:
        weights[name] = weights[name][nearest]

    # In another language the same letters are other sounds, but the gaps are the same gaps.
    known = dict(zip(parts_of(voice.symbols), weights["encoder.symbol.weight"], strict=True))
    if not shares_symbols(language, voice.language):
        known = {name: row for name, row in known.items() if name in (*GAPS, "", *"012")}
    known = {new: known[old] for new, old in SIMILAR_VOWELS.items() if old in known} | known
    rows = zip(parts_of(symbols), own["encoder.symbol.weight"], strict=True)
    weights["encoder.symbol.weight"] = torch.stack([known.get(name, new) for name, new in rows])

    model.load_state_dict(
        own | {n: x for n, x in weights.items() if n in own and x.shape == own[n].shape}
    )
