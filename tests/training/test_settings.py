import random
from dataclasses import replace
from pathlib import Path

import pytest

from fastspeech2 import InputError
from fastspeech2.model.config import PRESETS
from fastspeech2.training import settings
from fastspeech2.training.settings import KEYS, read_changes

PAPER = PRESETS["paper"]


def configure(start, file, overrides):
    return settings.configure(start, read_changes(file, overrides))


@pytest.mark.parametrize("preset", PRESETS.values())
def test_a_preset_is_valid_with_its_own_values(preset):
    assert configure(preset, None, [f"{key}={getattr(preset, key)}" for key in KEYS]) == preset


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_overrides_win_over_the_file_and_the_file_over_the_preset(tmp_path, encoding):
    text = '# Mine\r\n\r\nPitch = "None"\r\nlearning-rate = 2e-4\r\nbatch = 16\r\ndropout = 0\r\n'
    (tmp_path / "a.toml").write_bytes(text.encode(encoding))
    found = configure(PAPER, tmp_path / "a.toml", ["batch = 8", "mixed_precision=false"])
    changes = {"pitch": "none", "learning_rate": 2e-4, "dropout": 0, "mixed_precision": False}
    assert found == replace(PAPER, batch=8, **changes)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('pich = "none"', "no config key 'pich': did you mean pitch?"),
        ("zzz = 1", "the keys are encoder_width"),
        ('pitch = "cwt"', "'frame', 'wavelet', 'phoneme' or 'none'"),
        ("batch = 1.5", "valid integer"),
        ("batch = true", "valid integer"),
        ("batch = 0", "from 1 to 2048"),
        ("dropout = nan", "from 0 to 0.9"),
        ("sample_rate = 23000", "24000 or 22050"),
        ("decoder_kernel = 4", "odd"),
        ("heads = 3", "multiple"),
        ("decoder_width = 128", "equal"),
        ('blocks = "light"', "encoder_layers"),
        ("slice_frames = 100", "whole sentence"),
        ("mel_decoder = false", "mel route"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, fails, line, cause):
    (tmp_path / "a.toml").write_text(line, "utf-8")
    command = "train", tmp_path, "-o", tmp_path / "a.voice", "--preset", "paper"
    assert cause in fails(*command, "--config", tmp_path / "a.toml")
    assert cause in fails(*command, "--set", line)


def test_an_excitation_needs_layers_after_the_first_cycle(tmp_path, fails):
    command = "train", tmp_path, "-o", tmp_path / "a.voice", "--preset", "paper"
    changes = "--set", "wavenet_layers=10", "--set", "excitation_weight=1"
    assert "over 10 wavenet_layers" in fails(*command, *changes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("pitch: none", "not TOML"), ("[model]\nseed = 1", "table"), ("seed = 1\nSeed = 2", "twice")],
)
def test_a_bad_file_is_named(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        configure(PAPER, tmp_path / "a.toml", [])


def test_any_override_gives_a_config_or_a_clear_error():
    rng, accepted = random.Random(0), 0
    values = ["", "0", "1", "3", "-1", "1e9", "0.5", "inf", "true", "none", "mel", "ff", "=", "é"]
    for _ in range(400):
        key = rng.choice([*KEYS])
        try:
            config = configure(PAPER, None, [f"{key}={rng.choice(values)}"])
        except InputError:
            continue
        accepted += 1
        assert type(getattr(config, key)) is type(getattr(PAPER, key))
    assert accepted > 20


def test_the_docs_describe_every_key():
    page = (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []


def test_only_fft_blocks_may_have_a_decoder_of_no_blocks(fails, tmp_path):
    command = "train", tmp_path, "-o", tmp_path / "a.voice", "--preset", "fast"
    assert "1 or more" in fails(*command, "--set", "decoder_blocks=0")
