"""How far the model's outputs are from the recording."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.spectra import mel_tops
from fastspeech2.model.fastspeech import FastSpeech2, Outputs
from fastspeech2.model.wavenet import Sound
from fastspeech2.training.adaptation import Adaptation
from fastspeech2.training.batches import Batch
from fastspeech2.training.spectral_losses import (
    POWER_FLOOR,
    band_error,
    banded,
    below,
    constant,
    masked_mean,
    multi_resolution,
)

# Any other loss has the weight 1.
AUDIO_WEIGHTS = {"bands": 1.5, "bins": 1.5, "peaks": 3.0, "buzz": 3.0, "adversarial": 4.0}
TEMPO_WEIGHT = 0.15
LIGHT_WEIGHTS = {
    "duration": 0.5,
    "pitch": 0.3,
    "moments": 0.3,
    "voicing": 0.2,
    "energy": 0.4,
}


class Objective(nn.Module):
    """The model with its losses, so that one backward pass serves the discriminator too."""

    def __init__(self, model: FastSpeech2, adaptation: Adaptation | None = None):
        super().__init__()
        self.model = model
        config = model.config
        self.weights = AUDIO_WEIGHTS | LIGHT_WEIGHTS if config.is_light else AUDIO_WEIGHTS
        if config.has_wavenet:
            own = {"bands": config.band_weight, "excitation": config.excitation_weight}
            self.weights = self.weights | own
        self.floor = POWER_FLOOR
        if adaptation:
            self.weights, self.floor = self.weights | adaptation.weights, adaptation.power_floor
        self.room = adaptation.room.to(model.centres) if adaptation and adaptation.room else None

    def forward(self, batch: Batch, is_adversarial: bool = False) -> dict[str, Tensor]:
        """Each loss, and their weighted `total`."""
        out: Outputs | Sound
        if self.model.config.wavenet_only:
            parts, out = {}, self.model.wavenet_sound(batch.inputs)
        else:
            whole = self.model(batch.inputs)
            parts, out = self._frame_losses(whole, batch), whole
        if out.samples is not None:
            parts |= self._sound_losses(out.samples, batch, is_adversarial)
        if out.excitation is not None and self.model.config.learns_excitation:
            wanted = batch.inputs.pulses
            parts["excitation"] = self.model.wavenet.excitation_error(out.excitation, wanted)
        weighted = [self.weights.get(name, 1.0) * loss for name, loss in parts.items()]
        return parts | {"total": torch.stack(weighted).sum()}

    def _sound_losses(
        self, output: Tensor, batch: Batch, is_adversarial: bool
    ) -> dict[str, Tensor]:
        recorded, config = batch.samples, self.model.config
        if self.room:
            output = self.room(output)
        if not output.is_cpu or batch.tops.isfinite().any():  # asking would stall an accelerator
            output, recorded = (
                below(x, batch.tops, config.sample_rate) for x in (output, recorded)
            )
        given, frames = batch.inputs, batch.inputs.window_mask[..., 0]
        if config.has_source_filter:
            periods = given.contours.voicing * config.sample_rate / given.contours.pitch
            periods = periods.gather(1, given.window)
            return banded(output, recorded, frames, periods, self.floor)
        parts = {"stft": multi_resolution(output, recorded)}
        if config.band_weight:
            parts["bands"] = band_error(output, recorded, frames)
        return parts | self._adversarial(output, recorded) if is_adversarial else parts

    def _frame_losses(self, out: Outputs, batch: Batch) -> dict[str, Tensor]:
        model, given, predicted = self.model, batch.inputs, out.variances
        centre, frames = model.centres[given.speaker[given.sentence]], given.frame_mask[..., 0]
        true = model.adaptor.targets(given.contours, batch.components, batch.moments, centre)
        pitch = (predicted.pitch - true.pitch).square().sum(2)
        energy = predicted.energy - true.energy
        if not model.config.is_light:
            energy = energy.square()
        else:  # nearly L1, so that the tracker's rare octave errors pull little
            pitch, energy = (pitch + 0.01).sqrt(), energy.abs()
        has_wavelets = model.config.pitch == "wavelet"
        # A NaN would crash this loss, so the step could not be skipped.
        probability = predicted.voicing.nan_to_num()
        voicing = functional.binary_cross_entropy(probability, true.voicing, reduction="none")
        duration = out.log_durations - given.durations.log1p()
        tempo = torch.zeros_like(duration[:, :1])
        if model.config.is_light:  # L1 for a clip's tempo, so that a few hurried ones pull little
            sounded = given.durations > 0
            tempo = (duration * sounded).sum(1, keepdim=True) / sounded.sum(1, keepdim=True)
            duration = duration - tempo * sounded
        duration = duration.square() + TEMPO_WEIGHT * tempo.abs()
        parts = {
            "duration": masked_mean(duration, given.symbol_mask[..., 0]),
            "pitch": masked_mean(pitch, frames if has_wavelets else frames * true.voicing),
            "voicing": masked_mean(voicing, frames),
            "energy": masked_mean(energy, frames),
        }
        if has_wavelets:
            parts["moments"] = (predicted.moments - true.moments).square().sum(1).mean()
        if out.mel is not None:
            tops = constant(frames.device, mel_tops, model.config.sample_rate)
            is_known = tops <= batch.tops[:, None, None]
            parts["mel"] = masked_mean(((out.mel - given.mel) * is_known).abs().mean(2), frames)
        return parts

    def _adversarial(self, output: Tensor, recorded: Tensor) -> dict[str, Tensor]:
        """Least-squares GAN losses. Each updates only its own network's weights."""
        discriminator = self.model.discriminator
        real, fake = discriminator(torch.cat([recorded, output.detach()])).chunk(2)
        return {
            "adversarial": (1 - discriminator(output, frozen=True)).square().mean(),
            "discriminator": (1 - real).square().mean() + fake.square().mean(),
        }
