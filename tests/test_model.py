import numpy as np
import pytest
import torch
from torch.nn.functional import pad

from fastspeech2.audio import level
from fastspeech2.audio.source_filter import fill_unvoiced, phase_of, sources
from fastspeech2.audio.spectra import HOP
from fastspeech2.model.config import Config
from fastspeech2.model.fastspeech import FastSpeech2, Inputs
from fastspeech2.model.length_regulator import LengthRegulator
from fastspeech2.model.variance_adaptor import Contours
from fastspeech2.speech.frames import contours, timing
from fastspeech2.speech.voice_file import VoiceFile
from fastspeech2.training.batches import Batch
from fastspeech2.training.losses import losses
from fastspeech2.training.optimiser import orthogonalise


@pytest.fixture(scope="module")
def file():
    return VoiceFile.load("en")


@pytest.fixture(scope="module")
def model(file):
    model = FastSpeech2(Config(**file.config), file.symbols, [s.pitch for s in file.speakers])
    model.load_state_dict({name: torch.tensor(value) for name, value in file.weights.items()})
    return model.eval().requires_grad_(False)


def inputs_for(sentence, file, speaker):
    """A sentence of a Score, as training would see it."""
    durations = timing(sentence, None).durations
    pitch, energy = contours(sentence, durations)
    symbols = [file.symbols.index(segment.symbol) for segment in sentence.segments]
    given = fill_unvoiced(pitch), np.float32(pitch > 0), energy
    excitation = sources(pitch, phase_of(pitch), np.random.default_rng(0))
    return Inputs(
        torch.tensor([symbols]),
        torch.ones(1, len(symbols), 1),
        torch.tensor([speaker]),
        torch.tensor([durations]),
        torch.tensor([0]),
        torch.arange(len(pitch))[None],
        torch.ones(1, len(pitch), 1),
        Contours(*(torch.tensor(contour)[None] for contour in given)),
        *(torch.tensor(source)[None] for source in excitation),
    )


@pytest.mark.parametrize("speaker", [0, 1])
@pytest.mark.parametrize(
    "text", ["Oh.", "When the kettle boils, pour slowly and wait for a while."]
)
def test_the_exported_voice_matches_pytorch(voice, file, model, text, speaker):
    score = voice.plan(text, speaker=voice.speakers[speaker])
    given = inputs_for(score.sentences[0], file, speaker)
    out = model(given)

    spoken = given.durations > 3
    assert (out.log_durations.expm1() - given.durations)[spoken].abs().max() < 0.501
    voiced = given.contours.voicing > 0
    assert (out.contours.pitch - given.contours.pitch)[voiced].abs().max() < 0.06
    assert (out.contours.energy - given.contours.energy).abs().max() < 0.06
    samples = level.follow(out.samples[0].numpy(), given.contours.energy[0].numpy())
    np.testing.assert_allclose(voice.speak(score).samples, level.limit(samples), atol=2e-4)


def test_padding_changes_no_output_and_no_loss(voice, file, model):
    plain = inputs_for(voice.plan("Pad me out.").sentences[0], file, 0)
    symbols, frames = plain.symbols.shape[1], plain.frames.shape[1]
    padded = plain._replace(
        symbols=pad(plain.symbols, (0, 9), value=20),
        symbol_mask=pad(plain.symbol_mask, (0, 0, 0, 9)),
        durations=pad(plain.durations, (0, 9)),
        frames=pad(plain.frames, (0, 30)),
        frame_mask=pad(plain.frame_mask, (0, 0, 0, 30)),
        contours=Contours(*(pad(contour, (0, 30), value=0.7) for contour in plain.contours)),
        pulses=pad(plain.pulses, (0, 30 * HOP), value=3),
        noise=pad(plain.noise, (0, 30 * HOP), value=-2),
    )
    a, b = model(plain), model(padded)
    close = {"atol": 1e-3, "rtol": 1e-4}
    torch.testing.assert_close(a.log_durations, b.log_durations[:, :symbols], **close)
    for ours, theirs in zip((*a.contours, a.mel), (*b.contours, b.mel), strict=True):
        torch.testing.assert_close(ours, theirs[:, :frames], **close)
    torch.testing.assert_close(pad(a.samples, (0, 30 * HOP)), b.samples, atol=1e-4, rtol=0)

    mel, samples = a.mel + 1, a.samples.flip(1)
    target = Batch(padded, pad(mel, (0, 0, 0, 30)), pad(samples, (0, 30 * HOP)))
    torch.testing.assert_close(losses(a, Batch(plain, mel, samples)), losses(b, target), **close)


def test_length_regulator_repeats_each_state():
    regulator = LengthRegulator(1, 1).requires_grad_(False)
    for parameter in regulator.parameters():
        parameter.zero_()
    regulator.project.weight.fill_(1)
    states, durations = torch.tensor([[[1.0], [2], [3], [4]]]), torch.tensor([[2, 0, 3, 1]])
    assert regulator(states, durations, torch.arange(6)[None]).ravel().tolist() == [
        1,
        1,
        3,
        3,
        3,
        4,
    ]


@pytest.mark.parametrize("shape", [(32, 96), (96, 32)])
def test_muon_evens_out_singular_values(shape):
    x = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonalise(x * torch.logspace(-3, -2, shape[1])))
    assert 0.6 < values.min() <= values.max() < 1.25
