"""The choices and sizes that a voice's weights depend on, and the kind of model that they make."""

from dataclasses import dataclass, fields
from typing import Any, Literal, Self

from fastspeech2.audio.spectra import MELS, RATE
from fastspeech2.errors import InputError


@dataclass(frozen=True)
class Architecture:
    """docs/training.md describes each key. A file that lacks a key was made with its default."""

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
    generator: Literal["source-filter", "wavenet", "none"] = "source-filter"
    mel_decoder: bool = True
    pitch: Literal["frame", "wavelet", "phoneme", "none"] = "frame"
    energy: Literal["frame", "phoneme", "none"] = "frame"
    wavenet_layers: int = 30
    wavenet_width: int = 64
    upsampler_kernel: int = 0
    upsampler_width: int = 0
    sample_rate: int = RATE
    activation: Literal["gelu", "relu"] = "gelu"
    stride: int = 1
    speaker_norms: bool = False
    voiced_band: float = 1.0
    frame_filters: int = 2
    encoder_expansion: float = 3.0  # the hidden units of an MLP, for each channel
    predictor_expansion: float = 3.0
    decoder_expansion: float = 3.0

    @classmethod
    def of(cls, config: dict[str, Any]) -> Self:
        """From a stored config, which has the settings of training too."""
        return cls(**{key.name: config[key.name] for key in fields(cls) if key.name in config})

    @property
    def is_light(self) -> bool:
        """Whether it has light blocks, and not the paper's FFT blocks."""
        return self.blocks == "light"

    @property
    def frames_per_step(self) -> int:
        """Of the decoder and the predictors that run on frames. FFT blocks take every frame."""
        return self.stride if self.is_light else 1

    @property
    def outputs_mel(self) -> bool:
        """Whether sound is made from the decoder's mel, as in FastSpeech 2 and not in 2s."""
        return self.route == "mel"

    @property
    def has_generator(self) -> bool:
        """If not, it gives only mels, for an outside vocoder."""
        return self.generator != "none"

    def require_generator(self, voice: str = "this voice") -> None:
        if not self.has_generator:
            raise InputError(f"{voice} has no vocoder of its own: give it one with --vocoder")

    @property
    def has_source_filter(self) -> bool:
        return self.generator == "source-filter"

    @property
    def has_wavenet(self) -> bool:
        return self.generator == "wavenet"

    @property
    def guide_width(self) -> int:
        """The channels of what guides a WaveNet."""
        return MELS if self.outputs_mel else self.upsampler_width or self.wavenet_width

    @property
    def decodes_filters(self) -> bool:
        """Whether the decoder gives the source-filter generator its filters, with no vocoder."""
        return not self.outputs_mel and self.has_source_filter

    @property
    def is_fast(self) -> bool:
        """Whether it is small enough to run in 8 bits, with a thread for each sentence."""
        return self.is_light and self.has_source_filter
