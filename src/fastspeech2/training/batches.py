"""Utterances to batches: whole sentences as symbols, and short slices of their frames."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fastspeech2.audio.source_filter import fill_unvoiced, phase_of, sources, to_samples
from fastspeech2.audio.spectra import HOP, QUIETEST
from fastspeech2.corpus import features
from fastspeech2.corpus.prepare import Utterance
from fastspeech2.model.fastspeech import Inputs
from fastspeech2.model.variance_adaptor import Contours

SLICE = 112  # frames
SLICES = 7  # in a batch
COVERED = 300  # frames of a sentence for each slice that is taken from it
POOL = 128  # sentences that are sorted by length together, to save padding


class Batch(NamedTuple):
    inputs: Inputs
    mel: Tensor  # [slices, frames, MELS]
    samples: Tensor  # [slices, samples]


def groups(utterances: list[Utterance], rng: np.random.Generator) -> Iterator[list[Utterance]]:
    """One pass over the corpus, as the sentences of each batch."""
    order = rng.permutation(len(utterances))
    for start in range(0, len(order), POOL):
        pool = [utterances[i] for i in order[start : start + POOL]]
        found: list[list[Utterance]] = [[]]
        for utterance in sorted(pool, key=lambda u: len(u.symbols)):
            if sum(map(_slice_count, found[-1])) >= SLICES:
                found.append([])
            found[-1].append(utterance)
        if len(found) > 1 and 2 * sum(map(_slice_count, found[-1])) < SLICES:
            found[-2:] = [found[-2] + found[-1]]
        yield from (found[i] for i in rng.permutation(len(found)))


def collate(
    group: list[Utterance], symbols: list[str], speakers: list[str], rng: np.random.Generator
) -> Batch:
    owners = [i for i, utterance in enumerate(group) for _ in range(_slice_count(utterance))]
    slices = [_slice(group[i], rng) for i in owners]

    def stack(name: str, padding: float = 0) -> Tensor:
        return pad_sequence([torch.from_numpy(s[name]) for s in slices], True, padding)

    ids = [torch.tensor([symbols.index(symbol) for symbol in u.symbols]) for u in group]
    inputs = Inputs(
        symbols=pad_sequence(ids, True),
        symbol_mask=pad_sequence([torch.ones(len(row), 1) for row in ids], True),
        speaker=torch.tensor([speakers.index(u.clip.speaker) for u in group]),
        durations=pad_sequence([torch.from_numpy(u.durations) for u in group], True),
        sentence=torch.tensor(owners),
        frames=stack("frames"),
        frame_mask=stack("mask"),
        contours=Contours(stack("pitch", 150), stack("voicing"), stack("energy", QUIETEST)),
        pulses=stack("pulses"),
        noise=stack("noise"),
    )
    return Batch(inputs, stack("mel"), stack("samples"))


def _slice_count(utterance: Utterance) -> int:
    return max(1, round(int(utterance.durations.sum()) / COVERED))


def _slice(utterance: Utterance, rng: np.random.Generator) -> dict[str, np.ndarray]:
    whole = features.load(utterance.features)
    # Starts are drawn from beyond both ends, or a sentence's edges would hardly ever be seen.
    spare = max(len(whole) - SLICE, 0)
    start = int(np.clip(rng.integers(-SLICE // 2, spare + SLICE // 2), 0, spare))
    part = np.array(whole[start : start + SLICE])
    pitch = part["pitch"].copy()
    phase = phase_of(pitch)
    phase += to_samples(part["phase"] - phase[HOP // 2 :: HOP])
    pulses, noise = sources(pitch, phase, rng)
    return {
        "frames": np.arange(start, start + len(part)),
        "mask": np.ones((len(part), 1), np.float32),
        "pitch": fill_unvoiced(whole["pitch"])[start : start + SLICE],
        "voicing": (pitch > 0).astype(np.float32),
        "energy": part["energy"].copy(),
        "mel": part["mel"].astype(np.float32),
        "samples": part["samples"].astype(np.float32).ravel(),
        "pulses": pulses,
        "noise": noise,
    }
