"""An architecture with the settings that train it, and the presets that name combinations."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from fastspeech2.audio.spectra import PAPER_RATE
from fastspeech2.voices.architecture import Architecture


@dataclass(frozen=True)
class Config(Architecture):
    dropout: float = 0.15  # of the predictors, which overfit first; FFT blocks have at most 0.1
    optimiser: Literal["muon", "adam"] = "muon"
    learning_rate: float = 4e-3  # at its peak
    batch: int = 14  # slices in a step, over all processes
    cpu_batch: int = 14  # the same, without an accelerator
    slice_frames: int = 112  # through the decoder; 0 is the whole sentence
    wave_frames: int = 112  # of each slice, through the generator
    wavenet_share: float = 1 / 6  # of the slices, that go through it: each takes up to a gigabyte
    wavenet_only: bool = False  # the rest of the model comes from a voice, and does not learn
    band_weight: float = 0.0  # of a loss on mel bands, beside a WaveNet's STFT loss
    excitation_weight: float = 0.0  # of a loss on what a WaveNet's first cycle makes of the noise
    adversarial_start: float = 0.25  # the share of the run before a WaveNet meets the discriminator
    averaging: float = 0.1  # the share of the steps so far that the weights are averaged over
    mixed_precision: bool = True
    compile: bool = False  # a WaveNet's layers
    held_out: int = 50  # clips, at most
    cleaning: bool = True  # of recordings with noise, echo or rumble
    seed: int = 0

    @property
    def learns_excitation(self) -> bool:
        return self.has_wavenet and self.excitation_weight > 0


FAST = Config(
    predictor_kernel=9,
    decoder_kernel=5,
    activation="relu",
    stride=2,
    speaker_norms=True,
    voiced_band=0.75,
    frame_filters=1,
    upsampler_kernel=9,
)
PAPER = Config(
    encoder_width=256,
    encoder_layers="ffff",
    encoder_kernel=9,
    heads=2,
    predictor_width=256,
    predictor_blocks=2,
    predictor_kernel=3,
    decoder_width=256,
    decoder_blocks=4,
    decoder_kernel=9,
    blocks="fft",
    route="mel",
    generator="wavenet",
    upsampler_kernel=9,
    pitch="wavelet",
    sample_rate=PAPER_RATE,
    dropout=0.5,
    optimiser="adam",
    learning_rate=1e-3,
    batch=48,
    cpu_batch=4,
    slice_frames=0,
    wave_frames=80,
    averaging=0.0,
    held_out=523,
)
PRESETS = {
    "fast": FAST,
    "fast-mel": replace(FAST, route="mel"),
    "paper": PAPER,
    "paper-2s": replace(PAPER, route="direct"),
}


def stored(keys: dict[str, Any]) -> Config:
    """From a voice or a checkpoint. A key that is newer than the file has its former value."""
    former = PAPER if keys.get("blocks") == "fft" else Config()
    return replace(replace(former, cleaning=False, upsampler_kernel=0), **keys)
