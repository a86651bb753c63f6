"""The whole model. `forward` is the paper's figure; speaking runs it in parts."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fastspeech2.audio.spectra import HOP
from fastspeech2.model.config import Config
from fastspeech2.model.contours import Contours, Variances
from fastspeech2.model.decoder import Decoder
from fastspeech2.model.discriminator import Discriminator
from fastspeech2.model.encoder import Encoder
from fastspeech2.model.generator import FilterHead, Generator
from fastspeech2.model.layers import to_frames
from fastspeech2.model.length_regulator import Grid, owners_of, pick
from fastspeech2.model.mel_postfilter import MelPostfilter
from fastspeech2.model.postfilter import Postfilter
from fastspeech2.model.variance_adaptor import VarianceAdaptor
from fastspeech2.model.vocoder import Vocoder
from fastspeech2.model.wavenet import Sound, WaveNet


class Inputs(NamedTuple):
    """Whole sentences for the encoder, slices for the decoder, and a window of each for sound."""

    symbols: Tensor  # [sentences, symbols]
    symbol_mask: Tensor  # [sentences, symbols, 1]
    speaker: Tensor  # [sentences]
    durations: Tensor  # [sentences, symbols]
    sentence: Tensor  # [slices]: which one each slice is from
    frames: Tensor  # [slices, frames]: which of its frames
    frame_mask: Tensor  # [slices, frames, 1]
    contours: Contours
    mel: Tensor  # [slices, frames, MELS]
    window: Tensor  # [sounds, window]: for the first slices, or all, which of their frames
    window_mask: Tensor  # [sounds, window, 1]
    pulses: Tensor  # [sounds, window * HOP]; for a WaveNet, its `excitation`, if it learns one
    noise: Tensor  # [sounds, window * HOP]

    def grid(self) -> Grid:
        durations, symbol_mask = self.durations[self.sentence], self.symbol_mask[self.sentence]
        owners = owners_of(durations, self.frames)
        return Grid(durations, self.frames, owners, symbol_mask, self.frame_mask)


class Outputs(NamedTuple):
    log_durations: Tensor  # [sentences, symbols]
    variances: Variances
    mel: Tensor | None  # [slices, frames, MELS]
    samples: Tensor | None  # [sounds, window * HOP]
    excitation: Tensor | None  # of a WaveNet


class FastSpeech2(nn.Module):
    centres: Tensor  # [speakers]: median pitch in Hz

    def __init__(self, config: Config, symbols: list[str], centres: list[float]):
        super().__init__()
        self.config, has_decoder = config, config.mel_decoder or config.decodes_filters
        self.encoder = Encoder(config, symbols, len(centres))
        self.adaptor = VarianceAdaptor(config, len(centres))
        self.decoder = Decoder(config, len(centres)) if has_decoder else None
        if config.has_wavenet:
            self.wavenet, self.discriminator = WaveNet(config), Discriminator()
        elif config.has_source_filter:
            self.postfilter, self.generator = Postfilter(), Generator(config)
            if config.outputs_mel:
                self.vocoder = Vocoder(config)
        else:
            self.mel_postfilter = MelPostfilter()
        if config.wavenet_only:
            for part in filter(None, (self.encoder, self.adaptor, self.decoder)):
                part.requires_grad_(False)
        self.register_buffer("centres", torch.tensor(centres).float(), persistent=False)

    def forward(self, x: Inputs) -> Outputs:
        """For training: later stages are given the true variances, not the predicted ones."""
        states, shares = self._encoded(x)
        log_durations = self.adaptor.log_durations(states, x.symbol_mask, shares)

        states, speaker, mask, grid = states[x.sentence], shares[x.sentence], x.frame_mask, x.grid()
        variances = self.adaptor.predict(states, grid, speaker)
        hidden, level = self.adaptor(states, grid, x.contours, speaker @ self.centres)
        decoded = self.decoder(hidden, speaker, mask) if self.decoder else hidden
        mel = self.decoder.mel(decoded, level) if self.decoder else None

        samples = excitation = None
        if self.config.has_wavenet:
            samples, excitation = self.wavenet_sound(x, self._for_each_frame(hidden))
        elif self.config.has_source_filter:
            if self.config.outputs_mel:  # this one learns from the mels that it will be given
                assert mel is not None
                decoded, level = self.vocoder(mel.detach(), *x.contours[:2], mask)
            filters = self._filter_head().at(decoded, level)
            filters = pick(filters.flatten(2), x.window).reshape(len(mask), -1, filters.shape[3])
            samples = self.generator(x.pulses, x.noise, filters, self.postfilter(), x.window_mask)
        return Outputs(log_durations, variances, mel, samples, excitation)

    def wavenet_sound(self, x: Inputs, states: Tensor | None = None) -> Sound:
        """The WaveNet's part of `forward`. states: `frame_states`, if they are known already."""
        if self.config.outputs_mel:  # as a vocoder it learns from the true mels
            features = x.mel
        else:
            features = self.frame_states(x) if states is None else states
        sounds = len(x.window)
        features = self.wavenet.upsample.in_context(features[:sounds], x.frame_mask[:sounds])
        sound = self.wavenet(pick(features, x.window) * x.window_mask, x.noise)
        is_real = x.window_mask[..., 0].repeat_interleave(HOP, 1)
        return sound._replace(samples=sound.samples * is_real)

    def frame_states(self, x: Inputs) -> Tensor:
        """[slices, frames, width]: what `forward` gives the waveform decoder."""
        states, shares = (y[x.sentence] for y in self._encoded(x))
        hidden, _ = self.adaptor(states, x.grid(), x.contours, shares @ self.centres)
        return self._for_each_frame(hidden)

    def encode(self, symbols: Tensor, shares: Tensor) -> tuple[Tensor, Tensor]:
        """One sentence's states, and its durations in fractional frames."""
        states = self.encoder(symbols, shares, None)
        return states, self.adaptor.log_durations(states, None, shares).exp() - 1

    def predict(
        self, states: Tensor, shares: Tensor, durations: Tensor, frames: Tensor, owners: Tensor
    ) -> tuple[Tensor, ...]:
        """The sentence's pitch, voicing and energy."""
        variances = self.adaptor.predict(states, Grid(durations, frames, owners), shares)
        variances = self.adaptor.smoothed(variances)
        pitch, voicing, energy = self.adaptor.contours(variances, shares @ self.centres)
        if not self.config.has_generator:  # voicing a frame in doubt helps only a pulse train
            voicing = voicing.round()
        return pitch, voicing, energy

    def decode(
        self,
        states: Tensor,
        shares: Tensor,
        durations: Tensor,
        frames: Tensor,
        owners: Tensor,
        pitch: Tensor,
        voicing: Tensor,
        energy: Tensor,
    ) -> tuple[Tensor | None, ...]:
        """The filters for `audio.source_filter.synthesise`, or else features for the next two."""
        grid, contours = Grid(durations, frames, owners), Contours(pitch, voicing, energy)
        hidden, level = self.adaptor(states, grid, contours, shares @ self.centres)
        if self.config.has_wavenet and not self.config.outputs_mel:
            return (self._for_each_frame(hidden),)
        assert self.decoder
        decoded = self.decoder(hidden, shares, None)
        if self.config.outputs_mel:
            mel = self.decoder.mel(decoded, level)
            return (mel if self.config.has_generator else self.mel_postfilter(mel),)
        return self._responses(decoded, level)

    def vocode(self, features: Tensor, pitch: Tensor, voicing: Tensor) -> tuple[Tensor, ...]:
        """The filters, from mels."""
        return self._responses(*self.vocoder(features, pitch, voicing, None))

    def generate(self, features: Tensor, noise: Tensor) -> tuple[Tensor]:
        """The samples, from the WaveNet."""
        return (self.wavenet(self.wavenet.upsample.in_context(features, None), noise).samples,)

    def _encoded(self, x: Inputs) -> tuple[Tensor, Tensor]:
        """The sentences' states, and their speakers' shares."""
        shares = nn.functional.one_hot(x.speaker, len(self.centres)).float()
        return self.encoder(x.symbols, shares, x.symbol_mask), shares

    def _responses(self, x: Tensor, level: Tensor) -> tuple[Tensor, ...]:
        return self.generator.responses(self._filter_head(), x, level, self.postfilter())

    def _filter_head(self) -> FilterHead:
        owner = self.vocoder if self.config.outputs_mel else self.decoder
        assert owner
        assert owner.filter_head
        return owner.filter_head

    def _for_each_frame(self, hidden: Tensor) -> Tensor:
        stride = self.config.frames_per_step
        return to_frames(hidden.repeat(1, 1, stride), stride)
