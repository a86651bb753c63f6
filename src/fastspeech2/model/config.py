"""The model's choices and sizes, how it is trained, and the presets that name combinations."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from fastspeech2.audio.spectra import PAPER_RATE, RATE


@dataclass(frozen=True)
class Architecture:
    """What a voice's weights depend on. docs/presets.md describes each key."""

    encoder_width: int = 160
    encoder_layers: str = "ccacac"  # c: convolution block, a: attention, f: FFT block
    encoder_kernel: int = 5
    heads: int = 4
    predictor_width: int = 96
    predictor_blocks: int = 3
    predictor_kernel: int = 15
    decoder_width: int = 192
    decoder_blocks: int = 5
    decoder_kernel: int = 7
    blocks: Literal["light", "fft"] = "light"
    route: Literal["direct", "mel"] = "direct"
    generator: Literal["source-filter", "wavenet"] = "source-filter"
    mel_decoder: bool = True
    pitch: Literal["frame", "wavelet", "phoneme", "none"] = "frame"
    energy: Literal["frame", "phoneme", "none"] = "frame"
    wavenet_layers: int = 30
    wavenet_width: int = 64
    sample_rate: int = RATE

    @property
    def decodes_filters(self) -> bool:
        return self.route == "direct" and self.generator == "source-filter"


@dataclass(frozen=True)
class Config(Architecture):
    dropout: float = 0.15  # of the predictors, which overfit first
    optimiser: Literal["muon", "adam"] = "muon"
    learning_rate: float = 4e-3  # at its peak
    batch: int = 14  # slices in a step, over all processes
    cpu_batch: int = 14  # the same, without an accelerator
    slice_frames: int = 112  # through the decoder; 0 is the whole sentence
    wave_frames: int = 112  # of each slice, through the generator
    adversarial_start: float = 0.25  # the share of the run before a WaveNet meets the discriminator
    averaging: float = 0.1  # the share of the steps so far that the weights are averaged over
    mixed_precision: bool = True
    held_out: int = 50  # clips, at most
    seed: int = 0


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
    "fast": Config(),
    "fast-mel": Config(route="mel"),
    "paper": PAPER,
    "paper-2s": replace(PAPER, route="direct"),
}


def stored(keys: dict[str, Any]) -> Config:
    """From a voice or a checkpoint. A key that is newer than the file has its preset's value."""
    return replace(PAPER if keys.get("blocks") == "fft" else Config(), **keys)
