"""Adapting a voice to a little speech in its own language.

Every weight learns. What only memorised the few sentences is then undone (see `shrinkage`), and
from the least speech, some parts are also moved towards where they began (Wortsman et al., 2022).
That restores the sounds that the corpus lacks. Freezing parts, dropout or shrinking during
training instead gives a voice that is less like the speaker, or harder to understand.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastspeech2.audio.conditions import Conditions
from fastspeech2.model.config import Config
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.text.languages import shares_symbols
from fastspeech2.training.batches import Batch
from fastspeech2.training.postfilter_calibration import calibrate
from fastspeech2.training.room import Room
from fastspeech2.training.shrinkage import shrink
from fastspeech2.training.warm_start import misfits
from fastspeech2.voices.architecture import Architecture
from fastspeech2.voices.file import VoiceFile

MAX_SPEECH_SECONDS = 1200  # a larger corpus needs none of this
STEPS_FOR_ONE_MINUTE = 300  # they grow with the square root of the speech
MIN_STEPS = 100
MIN_GOOD_SNR_DB = 25


class Part(NamedTuple):
    """How a part of the model is pulled back."""

    ridge: float  # of `shrink`. Beyond a minute of speech, it falls in proportion.
    # The share of the remaining change that it keeps:
    kept_from_little: float = 1  # it rises to 1 between the two LITTLE_SPEECH_SECONDS
    max_kept_if_poor: float = 1


PARTS = {  # by the start of a weight's name
    "encoder.": Part(10, 0.6, 0.7),
    "adaptor.duration_predictor.": Part(3, 0.3, 0.3),
    "adaptor.contour_predictor.": Part(0.3, 0.6, 0.5),
    "decoder.filter_head": Part(0.1),
    "": Part(1),
}
LITTLE_SPEECH_SECONDS = 15, 60
MAX_KEPT_IF_ONLY_CLEANED = 0.75  # of any part, in a poor room that is not simulated

# The losses ignore what is quieter than a white noise of this power. That is mostly the room,
# and there the voice stays as clean as it began.
POWER_FLOOR, POWER_FLOOR_IF_POOR = 6e-7, 3e-6
WEIGHTS = {"peaks": 7.0, "mel": 0.1}  # the mel loss has no floor
UNRELIABLE_IF_POOR = ("buzz", "energy", "voicing")
CONTRAST_RATIO = 1.05  # of the postfilter: the usual one makes a voice less like its speaker
MAX_POSTFILTER_IN_ROOM = 0.2  # about what that ratio gives for clean recordings


@dataclass(frozen=True)
class Adaptation:
    seconds: float  # of speech
    conditions: Conditions
    room: Room | None = None  # through which the model is heard
    warm_up_steps: int = 8

    @property
    def is_poor(self) -> bool:
        """Whether even the cleaned recordings sound of the room."""
        return bool(self.conditions.echo) or self.conditions.snr < MIN_GOOD_SNR_DB

    @property
    def steps(self) -> int:
        return max(round(STEPS_FOR_ONE_MINUTE * math.sqrt(self.seconds / 60)), MIN_STEPS)

    @property
    def power_floor(self) -> float:
        return POWER_FLOOR_IF_POOR if self.is_poor else POWER_FLOOR

    @property
    def weights(self) -> dict[str, float]:
        """Of the losses, where they differ from the usual ones."""
        return WEIGHTS | dict.fromkeys(UNRELIABLE_IF_POOR * self.is_poor, 0.0)

    def ridge(self, name: str) -> float:
        return _part(name).ridge * min(60 / self.seconds, 1)

    def kept(self, name: str) -> float:
        """The share of its change that a weight keeps after shrinking."""
        part, ends = _part(name), np.log(LITTLE_SPEECH_SECONDS)
        share = float(np.interp(math.log(self.seconds), ends, [part.kept_from_little, 1]))
        if not self.is_poor:
            return share
        return min(share, part.max_kept_if_poor, 1 if self.room else MAX_KEPT_IF_ONLY_CLEANED)

    @torch.no_grad()
    def pull_back(self, model: FastSpeech2, start: dict[str, Tensor], batches: list[Batch]) -> None:
        """Moves the weights towards `start`, but keeps the speaker's tempo."""
        tempo = _tempo(model.eval(), batches)
        shrink(model, start, [batch.inputs for batch in batches], self.ridge)
        for name, weight in model.named_parameters():
            weight.lerp_(start[name].to(weight.device), 1 - self.kept(name))
        model.adaptor.duration_predictor.head.bias.add_(tempo - _tempo(model, batches))

    def set_postfilter(self, model: FastSpeech2, batches: list[Batch]) -> None:
        if self.room:  # it hides the formants' contrast
            model.postfilter.amount.clamp_(max=MAX_POSTFILTER_IN_ROOM)
        else:
            calibrate(model, batches, CONTRAST_RATIO)


def can_adapt(voice: VoiceFile, config: Config, language: str, seconds: float) -> bool:
    """Whether there is little speech, and the voice can already say it with this very model."""
    return (
        seconds < MAX_SPEECH_SECONDS
        and shares_symbols(voice.language, language)
        and not misfits(voice, config)
        and all(map(_has_usual_parts, (voice.architecture, config)))
    )


def _part(name: str) -> Part:
    return next(part for start, part in PARTS.items() if name.startswith(start))


def _has_usual_parts(model: Architecture) -> bool:
    has_usual_contours = model.pitch == model.energy == "frame"
    return model.is_light and model.decodes_filters and model.mel_decoder and has_usual_contours


def _tempo(model: FastSpeech2, batches: list[Batch]) -> Tensor:
    """The mean predicted log duration of the symbols that were sounded."""
    inputs = [batch.inputs for batch in batches]
    return torch.cat([model(x).log_durations[x.durations > 0] for x in inputs]).mean()
