"""A config from a preset or a voice, with a TOML file's changes and the command line's."""

import difflib
import tomllib
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import TypeAdapter, ValidationError

from fastspeech2.audio.spectra import PAPER_RATE, RATE
from fastspeech2.errors import InputError
from fastspeech2.fileio.text import read_unicode
from fastspeech2.model.config import Config
from fastspeech2.model.wavenet import CYCLE

KEYS = get_type_hints(Config)
RANGES = {  # of numbers; any other is a size
    "dropout": (0, 0.9),
    "learning_rate": (1e-7, 0.1),
    "wavenet_share": (0.001, 1),
    "band_weight": (0, 100),
    "excitation_weight": (0, 100),
    "upsampler_kernel": (0, 9),  # speaking gives it the context of no more
    "upsampler_width": (0, 256),
    "adversarial_start": (0, 1),
    "averaging": (0, 1),
    "slice_frames": (0, 10_000),
    "wave_frames": (16, 10_000),
    "held_out": (0, 100_000),
    "seed": (0, 2**32 - 1),
    "sample_rate": (PAPER_RATE, RATE),
    "wavenet_layers": (1, 30),  # speaking gives it the context of no more
    "predictor_blocks": (1, 32),
    "decoder_blocks": (0, 32),
    "voiced_band": (0.5, 1),
    "frame_filters": (1, 2),
    **{f"{part}_expansion": (1, 8) for part in ("encoder", "predictor", "decoder")},
}
SIZE_RANGE = 1, 2048


def read_changes(file: Path | None, overrides: list[str]) -> dict[str, Any]:
    """overrides: each is key=value, and they win over the file."""
    changes = _read(file) if file else {}
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise InputError(f"--set takes key=value, not {override!r}")
        changes[_key(key)] = value.strip().strip("\"'")
    return {key: _value(key, x) for key, x in changes.items()}


def configure(start: Config, changes: dict[str, Any]) -> Config:
    config = Config(**asdict(start) | changes)
    _check(config)
    return config


def differences(a: Config, b: Config) -> list[str]:
    """The keys whose values differ."""
    return [key for key in KEYS if getattr(a, key) != getattr(b, key)]


def _read(file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_unicode(file, 10**6))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not TOML: {error}") from error
    if tables := [key for key, value in table.items() if isinstance(value, dict)]:
        raise InputError(f"{file} has the table [{tables[0]}]: write its keys without it")
    changes = {_key(key): value for key, value in table.items()}
    if len(changes) < len(table):
        raise InputError(f"{file} has a key twice")
    return changes


def _key(written: str) -> str:
    key = written.strip().lower().replace("-", "_")
    if key not in KEYS:
        near = difflib.get_close_matches(key, KEYS, 1)
        hint = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(KEYS)}"
        raise InputError(f"there is no config key {written.strip()!r}: {hint}")
    return key


def _value(key: str, written: Any) -> Any:
    is_text = isinstance(written, str)
    adapter: TypeAdapter[Any] = TypeAdapter(KEYS[key])
    try:
        value = adapter.validate_python(written.lower() if is_text else written, strict=not is_text)
    except ValidationError as error:
        raise InputError(f"{key} = {written!r}: {error.errors()[0]['msg'].lower()}") from error
    low, high = RANGES.get(key, SIZE_RANGE)
    if KEYS[key] in (int, float) and not low <= value <= high:
        raise InputError(f"{key} must be from {low} to {high}, not {value}")
    return value


def _check(config: Config) -> None:
    is_fft, layers = not config.is_light, config.encoder_layers
    widths = {config.encoder_width, config.predictor_width, config.decoder_width}
    kernels = config.encoder_kernel, config.predictor_kernel, config.decoder_kernel
    rules = {
        f"sample_rate must be {RATE} or {PAPER_RATE}": config.sample_rate in (RATE, PAPER_RATE),
        "encoder_layers must be up to 32 of f for FFT blocks, or of c and a for light ones": (
            0 < len(layers) <= 32 and set(layers) <= set("f" if is_fft else "ca")
        ),
        "kernels must be odd, and under 100": all(
            kernel % 2 and kernel < 100 for kernel in kernels
        ),
        "upsampler_kernel must be odd, or 0": config.upsampler_kernel in (0, 1, 3, 5, 7, 9),
        "encoder_width must be a multiple of twice the heads": (
            config.encoder_width % (2 * config.heads) == 0
        ),
        "with FFT blocks, the three widths must be equal": not is_fft or len(widths) == 1,
        "FFT blocks attend over the whole sentence, so slice_frames must be 0": (
            not is_fft or config.slice_frames == 0
        ),
        "light blocks need decoder_blocks of 1 or more": is_fft or config.decoder_blocks > 0,
        "stride must be 1, 2 or 4": config.stride in (1, 2, 4),
        "voiced_band must be a multiple of 0.125": config.voiced_band % 0.125 == 0,
        "wavenet_only needs generator = wavenet": config.has_wavenet or not config.wavenet_only,
        f"excitation_weight needs over {CYCLE} wavenet_layers": (
            not config.learns_excitation or config.wavenet_layers > CYCLE
        ),
        "the mel route needs its mel_decoder": config.mel_decoder or not config.outputs_mel,
        f"generator = none needs route = mel and sample_rate = {PAPER_RATE}, as paper has": (
            config.has_generator or (config.outputs_mel and config.sample_rate == PAPER_RATE)
        ),
    }
    if broken := [rule for rule, holds in rules.items() if not holds]:
        raise InputError(broken[0])
