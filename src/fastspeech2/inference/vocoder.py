"""An outside mel vocoder, such as HiFi-GAN, in any of the forms in which people export one."""

import os
from contextlib import suppress

import numpy as np

from fastspeech2.audio.spectra import HOP, MELS, Floats, istft
from fastspeech2.errors import InputError
from fastspeech2.inference.runtime import Runtime

INPUT_TYPES = {
    "tensor(float)": np.float32,
    "tensor(float16)": np.float16,
    "tensor(double)": np.float64,
}
PROBE_FRAMES = (32, 48)
MAX_EDGE_SAMPLES = 16 * HOP  # that a vocoder may add or drop at the two ends together
INT16_FULL_SCALE = 32768
MAX_FLOAT_PEAK = 16  # output with a higher peak is on the scale of 16-bit integers
# HiFi-GAN learns from clips that are normalised to their peaks. This is the median, over LJSpeech's
# clips, of the norm of the loudest frame's mel.
TRAINING_PEAK_NORM = 5.6
MAX_GAIN = 16  # so that silence is not raised to the level of speech
STFT_SIZE = 1024  # of the spectra that a Vocos gives
STFT_METADATA = {"hop_length": str(HOP), "win_length": str(STFT_SIZE), "window_type": "hann"}


class Vocoder:
    """The model is run once as it loads, so that a wrong one fails before anything is said."""

    def __init__(self, path: str | os.PathLike[str], runtime: Runtime):
        self._path = path
        if not os.path.isfile(path):
            raise self._error("there is no such file")
        try:
            self._session = runtime.session(os.fspath(path), runtime.options())
        except InputError:
            raise
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise self._error("it is not an ONNX model that ONNX Runtime can load") from error
        inputs = self._session.get_inputs()
        if len(inputs) != 1:
            names = ", ".join(one.name for one in inputs) or "nothing"
            raise self._error(f"it must take only a mel, and takes {names}")
        self._input = inputs[0]
        if self._input.type not in INPUT_TYPES:
            raise self._error(f"it must take a mel of floats, and takes {self._input.type}")
        self._gives_spectra = [x.name for x in self._session.get_outputs()] == ["mag", "x", "y"]
        metadata = self._session.get_modelmeta().custom_metadata_map
        for key, wanted in STFT_METADATA.items() if self._gives_spectra else ():
            if metadata.get(key, wanted) != wanted:
                raise self._error(f"its {key} must be {wanted}, and is {metadata[key]}")
        self._layout = self._find_layout()
        peak = np.abs(self._run(_noise_mel(PROBE_FRAMES[0]), self._layout)).max()
        self._full_scale = INT16_FULL_SCALE if peak > MAX_FLOAT_PEAK else 1

    def __call__(self, mel: Floats) -> Floats:
        """[frames, MELS] to [frames * HOP], at the mel's level.

        The model is given the mel at the level that it learned from, where it sounds best.
        """
        gain = min(TRAINING_PEAK_NORM / float(np.linalg.norm(np.exp(mel), axis=1).max()), MAX_GAIN)
        # Some vocoders fail on a mel that is shorter than their padding.
        padded = np.pad(mel, ((0, max(PROBE_FRAMES[0] - len(mel), 0)), (0, 0)), "edge")
        samples = self._run(padded + np.log(gain), self._layout) / (gain * self._full_scale)
        extra = len(samples) - len(padded) * HOP
        return np.pad(samples, MAX_EDGE_SAMPLES)[MAX_EDGE_SAMPLES + extra // 2 :][: len(mel) * HOP]

    def _find_layout(self) -> str:
        *others, likeliest = self._layouts()
        for layout in others:
            with suppress(InputError):
                self._probe(layout)
                return layout
        self._probe(likeliest)
        return likeliest

    def _layouts(self) -> list[str]:
        """Return the orders of batch, mel and time axes that fit the input, likeliest last."""
        shape = self._input.shape  # empty if it declares none
        fixed = [size if isinstance(size, int) else None for size in shape]
        layouts = [
            layout
            for layout in ("tm", "mt", "btm", "bmt")
            if len(shape) in (0, len(layout))
            and all(
                size in (None, {"b": 1, "m": MELS}.get(axis))
                for axis, size in zip(layout, fixed, strict=False)
            )
        ]
        if layouts:
            return layouts
        if len(shape) in (2, 3) and MELS in fixed and None not in fixed[-2:]:
            raise self._error(f"its input {shape} has a fixed length: export it with a dynamic one")
        raise self._error(f"it must take {MELS} mel bands, as [1, {MELS}, frames], not {shape}")

    def _probe(self, layout: str) -> None:
        short, long = (len(self._run(_noise_mel(n), layout)) for n in PROBE_FRAMES)
        hop = (long - short) / (PROBE_FRAMES[1] - PROBE_FRAMES[0])
        if not hop:
            raise self._error("its sound has a fixed length: export it with a dynamic one")
        if hop != HOP:
            raise self._error(f"its hop must be {HOP} samples, and is {hop:g}")
        if abs(short - PROBE_FRAMES[0] * HOP) > MAX_EDGE_SAMPLES:
            raise self._error(f"it gives {short} samples for {PROBE_FRAMES[0]} frames")

    def _run(self, mel: np.ndarray, layout: str) -> Floats:
        feed = mel.T if layout.endswith("mt") else mel
        feed = feed[None] if layout.startswith("b") else feed
        feed = np.ascontiguousarray(feed, INPUT_TYPES[self._input.type])
        try:
            outputs = self._session.run(None, {self._input.name: feed})
        except Exception as error:
            cause = f"it fails on a mel of {list(feed.shape)}: are its bands or its length fixed?"
            raise self._error(cause) from error
        output = self._from_spectra(outputs) if self._gives_spectra else np.array(outputs[0], "f4")
        if output.squeeze().ndim != 1:
            raise self._error(f"it must give one channel of samples, not {list(output.shape)}")
        if not np.isfinite(output).all():
            raise self._error("it gives samples that are not finite")
        return output.ravel()

    def _from_spectra(self, outputs: list[np.ndarray]) -> Floats:
        """sherpa-onnx's Vocos gives magnitudes, and the cosines and sines of their phases."""
        magnitude, cosine, sine = outputs
        bins, shape = STFT_SIZE // 2 + 1, magnitude.shape
        if shape[:-1] != (1, bins) or not shape == cosine.shape == sine.shape:
            raise self._error(f"its spectra must be [1, {bins}, frames], not {list(shape)}")
        return istft((magnitude * (cosine + 1j * sine))[0].T)

    def _error(self, cause: str) -> InputError:
        return InputError(f"cannot use the vocoder {self._path}: {cause}")


def _noise_mel(frames: int) -> np.ndarray:
    return np.random.default_rng(0).normal(-4, 1, (frames, MELS))
