"""The blend of a voice's speakers that sounds most like a new speaker."""

from dataclasses import replace

import numpy as np
import torch

from fastspeech2.audio.spectra import mel_tops
from fastspeech2.model.fastspeech import FastSpeech2, Inputs
from fastspeech2.training.batches import Batches
from fastspeech2.training.warm_start import inherit
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

COMPARED_BATCHES, SLICES_PER_BATCH = 2, 7
MIN_COMPARED_DB = -40  # quieter frames are mostly the room
MAX_COMPARED_HZ = 7500
TEMPERATURE = 0.05  # a speaker whose error is this much above the lowest gets 1/e of their share


@torch.no_grad()
def nearest_blend(voice: VoiceFile, speaker: Speaker, corpus: Batches, language: str) -> np.ndarray:
    """[the voice's speakers]: shares, among those of the speaker's accent if there are any."""
    first = voice.speakers[voice.nearest(speaker.name, speaker.pitch, speaker.accent)]
    is_candidate = np.array(
        [
            one is first or (first.name != speaker.name and one.accent == first.accent)
            for one in voice.speakers
        ]
    )
    if is_candidate.sum() == 1:
        return is_candidate.astype(float)

    count = len(voice.speakers)
    model = FastSpeech2(corpus.config, corpus.symbols, [speaker.pitch] * count).eval()
    inherit(model, voice, corpus.symbols, voice.speakers, language)
    own = [one for one in corpus.utterances if one.clip.speaker == speaker.name]
    # Only mels are compared, so the generator is given as little to do as it can take.
    batches = replace(corpus, utterances=own, config=replace(corpus.config, wave_frames=16))
    inputs = [batch.inputs for batch in batches.examples(SLICES_PER_BATCH, COMPARED_BATCHES)]
    errors = np.full(count, np.inf)
    errors[is_candidate] = [_error(model, inputs, i) for i in np.flatnonzero(is_candidate).tolist()]
    shares = np.exp((1 - errors / errors.min()) / TEMPERATURE)
    return shares / shares.sum()


def _error(model: FastSpeech2, inputs: list[Inputs], index: int) -> float:
    """How far one speaker's mels are from the recording's, apart from a microphone's colouring."""
    rows = []
    for x in inputs:
        mel = model(x._replace(speaker=torch.full_like(x.speaker, index))).mel
        is_loud = x.contours.energy > min(MIN_COMPARED_DB, x.contours.energy.max().item() - 20)
        rows.append((mel - x.mel)[is_loud])
    bands = int(np.sum(mel_tops(model.config.sample_rate) < MAX_COMPARED_HZ))
    errors = torch.cat(rows)[:, :bands]
    return (errors - errors.mean(0)).abs().mean().item() + 1e-9
