"""Utterances to batches: whole sentences as symbols, and slices of their frames."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from fastspeech2.audio.source_filter import (
    cycles_of,
    fill_unvoiced,
    phase_of,
    pulse_train,
    to_samples,
)
from fastspeech2.audio.spectra import HOP, SILENCE_DB
from fastspeech2.corpus import features
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.model import wavelets
from fastspeech2.model.config import Config
from fastspeech2.model.contours import Contours
from fastspeech2.model.fastspeech import Inputs
from fastspeech2.training.excitation import excitation

FRAMES_PER_SLICE = 300  # frames of a sentence for each slice that is taken from it
SORTED_BATCHES = 18  # batches whose sentences are sorted by length together, to save padding
MAX_LEAD_FRAMES, MAX_TAIL_FRAMES = 8, 16  # of silence, kept before a clip's speech and after it
MIN_BANDWIDTH_SHARE = 0.85  # of its speaker's, below which a clip says nothing of the rest
PADDING_UNIT = 16  # lengths are padded to its multiples: a CPU compiles kernels for every shape
# A GPU records a graph for every shape, and padding costs it little.
GRAPH_SYMBOL_UNIT, GRAPH_FRAME_UNIT = 32, 96

Plan = tuple[list[int], int]  # the places of a batch's utterances, and the seed of its slices


class Batch(NamedTuple):
    inputs: Inputs
    components: Tensor  # [slices, frames, SCALES]; like the next, empty without wavelets
    moments: Tensor  # [slices, 2]
    samples: Tensor  # [sounds, window * HOP]
    tops: Tensor  # [slices]: the Hz above which nothing is known, or infinity

    def to(self, device: torch.device) -> "Batch":
        def move(x: Tensor | tuple[Tensor, ...]) -> Tensor | tuple[Tensor, ...]:
            if isinstance(x, Tensor):
                return x.to(device, non_blocking=device.type == "cuda")
            return type(x)(*map(move, x))

        return move(self)  # type: ignore[arg-type, return-value]


@dataclass(frozen=True)
class Batches(Dataset[Batch]):
    """Reads from disk only the frames that a batch needs."""

    utterances: list[Utterance]
    config: Config
    symbols: list[str]
    speakers: list[str]
    bands: list[float] | None = None  # of each speaker, in Hz
    has_few_shapes: bool = False

    def plans(self, slices: int, rng: np.random.Generator) -> Iterator[Plan]:
        """One pass over the corpus, in batches of at least so many slices."""
        counts = [self._count(utterance) for utterance in self.utterances]
        order, size = rng.permutation(len(counts)).tolist(), SORTED_BATCHES * slices
        for start in range(0, len(order), size):
            found: list[list[int]] = [[]]
            for i in sorted(order[start : start + size], key=self._frames):
                if sum(counts[j] for j in found[-1]) >= slices:
                    found.append([])
                found[-1].append(i)
            if len(found) > 1 and 2 * sum(counts[j] for j in found[-1]) < slices:
                found[-2:] = [found[-2] + found[-1]]
            yield from ((found[i], int(rng.integers(2**32))) for i in rng.permutation(len(found)))

    def endless_plans(self, slices: int, rng: np.random.Generator) -> Iterator[Plan]:
        while True:
            yield from self.plans(slices, rng)

    def examples(self, slices: int, count: int) -> list[Batch]:
        """At most so many batches, and always the same ones."""
        return [self[plan] for plan in islice(self.plans(slices, np.random.default_rng(0)), count)]

    def __getitem__(self, plan: Plan) -> Batch:
        rng = np.random.default_rng(plan[1])
        group = [self.utterances[i] for i in rng.permutation(plan[0])]
        owners = [i for i, utterance in enumerate(group) for _ in range(self._count(utterance))]
        slices = [self._slice(group[i], rng) for i in owners]

        share = self.config.wavenet_share if self.config.has_wavenet else 1
        symbol_unit = GRAPH_SYMBOL_UNIT if self.has_few_shapes else PADDING_UNIT
        is_coarse = self.has_few_shapes and not self.config.slice_frames
        frame_unit = GRAPH_FRAME_UNIT if is_coarse else PADDING_UNIT

        def symbols(rows: list[np.ndarray]) -> Tensor:
            return stack_padded(rows, 0, symbol_unit)

        def stack(name: str, padding: float = 0, unit: int = frame_unit) -> Tensor:
            return stack_padded([one[name] for one in slices], padding, unit)

        def sounds(name: str, unit: int = PADDING_UNIT) -> Tensor:
            return stack(name, 0, unit)[: math.ceil(share * len(slices))]

        ids = [np.array([self.symbols.index(symbol) for symbol in u.symbols]) for u in group]
        inputs = Inputs(
            symbols=symbols(ids),
            symbol_mask=symbols([_real(len(row)) for row in ids]),
            speaker=torch.tensor([self.speakers.index(u.clip.speaker) for u in group]),
            durations=symbols([_trimmed(u)[1] for u in group]),
            sentence=torch.tensor(owners),
            frames=stack("frames"),
            frame_mask=stack("frame_mask"),
            contours=Contours(stack("pitch", 150), stack("voicing"), stack("energy", SILENCE_DB)),
            mel=stack("mel"),
            window=sounds("window"),
            window_mask=sounds("window_mask"),
            pulses=sounds("pulses", PADDING_UNIT * HOP),
            noise=sounds("noise", PADDING_UNIT * HOP),
        )
        samples = sounds("samples", PADDING_UNIT * HOP)
        tops = stack("top", unit=1)[:, 0]
        return Batch(inputs, stack("components"), stack("moments", unit=1), samples, tops)

    def _frames(self, place: int) -> int:
        return int(_trimmed(self.utterances[place])[1].sum())

    def _count(self, utterance: Utterance) -> int:
        is_sliced = self.config.slice_frames > 0
        return max(1, is_sliced * round(int(_trimmed(utterance)[1].sum()) / FRAMES_PER_SLICE))

    def _slice(self, utterance: Utterance, rng: np.random.Generator) -> dict[str, np.ndarray]:
        config, (first, durations) = self.config, _trimmed(utterance)
        whole = features.load(utterance.features)[first : first + durations.sum()]
        band = whole["band"][:1]
        usual = self.bands[self.speakers.index(utterance.clip.speaker)] if self.bands else 0
        frames = random_span(len(whole), config.slice_frames, rng)
        window = random_span(len(frames), config.wave_frames, rng)
        window = window if config.has_generator else window[:0]
        part, filled = np.array(whole[frames]), fill_unvoiced(whole["pitch"])
        components, moments = torch.zeros(len(whole), 0), torch.zeros(0)
        if config.pitch == "wavelet":
            components, moments = wavelets.transform(torch.tensor(filled).log2(), utterance.frame)
        return {
            "frames": frames,
            "frame_mask": _real(len(frames)),
            "pitch": filled[frames],
            "voicing": (part["pitch"] > 0).astype(np.float32),
            "energy": part["energy"].copy(),
            "mel": part["mel"].astype(np.float32),
            "components": components.numpy()[frames],
            "moments": moments.numpy(),
            "top": np.where(band < MIN_BANDWIDTH_SHARE * usual, band, np.inf),
            "window": window,
            "window_mask": _real(len(window)),
            **self._sound(part[window], rng),
        }

    def _sound(self, part: features.Features, rng: np.random.Generator) -> dict[str, np.ndarray]:
        samples, rate = part["samples"].astype(np.float32).ravel(), self.config.sample_rate
        pulses, noise = np.zeros_like(samples), rng.standard_normal(len(samples), np.float32)
        if self.config.has_source_filter:
            pitch = part["pitch"].copy()
            ahead = part["phase"] - cycles_of(pitch, rate)
            ahead = (ahead - np.rint(ahead[0])).astype(np.float32)
            phase = phase_of(pitch, rate) + to_samples(ahead)
            pulses = pulse_train(pitch, phase, rate, self.config.voiced_band)
        elif self.config.learns_excitation:
            pulses = excitation(noise, part["pitch"].copy(), rate)
        return {"samples": samples, "pulses": pulses, "noise": noise}


def _trimmed(utterance: Utterance) -> tuple[int, np.ndarray]:
    """Its first frame and its durations, without long silence at the ends."""
    durations = utterance.durations.copy()
    durations[[0, -1]] = np.minimum(durations[[0, -1]], [MAX_LEAD_FRAMES, MAX_TAIL_FRAMES])
    return int(utterance.durations[0] - durations[0]), durations


def random_span(frames: int, wanted: int, rng: np.random.Generator) -> np.ndarray:
    """So many neighbouring frames at random, or all of them if 0 are wanted."""
    size = min(wanted or frames, frames)
    # Starts are drawn from beyond both ends, or a sentence's edges would hardly ever be seen.
    start = np.clip(rng.integers(-size // 2, frames - size // 2), 0, frames - size)
    return np.arange(start, start + size)


def _real(size: int) -> np.ndarray:
    return np.ones((size, 1), np.float32)


def stack_padded(rows: list[np.ndarray], value: float = 0, unit: int = PADDING_UNIT) -> Tensor:
    size = -(-max(map(len, rows)) // unit) * unit
    out = np.full((len(rows), size, *rows[0].shape[1:]), value, rows[0].dtype)
    for padded, row in zip(out, rows, strict=True):
        padded[: len(row)] = row
    return torch.from_numpy(out)
