"""The `vocoder` command, on small generators with the structures of HiFi-GAN's three."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch

from fastspeech2.cli import main
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.model.hifigan import HifiGan, HifiGanSizes
from fastspeech2.training.hifigan_conversion import PAPER_MEL, load

pytestmark = pytest.mark.slow

V1 = HifiGanSizes("1", 512, [8, 8, 2, 2], [16, 16, 4, 4], [3, 7, 11], [[1, 3, 5]] * 3)
V2 = HifiGanSizes(**vars(V1) | {"upsample_initial_channel": 128})
V3 = HifiGanSizes("2", 256, [8, 8, 4], [16, 16, 8], [3, 5, 7], [[1, 2], [2, 6], [3, 12]])
SMALL = HifiGanSizes("2", 16, [16, 16], [32, 32], [3, 5], [[1, 2], [2, 6]])
MEL = torch.randn(1, 80, 40, generator=torch.Generator().manual_seed(0)) - 3


def save(folder, sizes=SMALL, norm=torch.nn.utils.weight_norm, **changes):
    """Writes a checkpoint and its config, and returns the generator."""
    torch.manual_seed(0)
    model = HifiGan(sizes)
    for layer in [x for x in model.modules() if norm and hasattr(x, "kernel_size")]:
        for weight in norm(layer).parameters():
            weight.data *= 1 + torch.rand_like(weight)
    torch.save({"generator": model.state_dict()}, folder / "g")
    (folder / "config.json").write_text(json.dumps(vars(sizes) | PAPER_MEL | changes))
    return model


@pytest.mark.parametrize(("sizes", "millions"), [(V1, 13.92), (V2, 0.92), (V3, 1.46)])
def test_the_generators_have_their_published_sizes(sizes, millions):
    with torch.device("meta"):
        count = sum(weight.numel() for weight in HifiGan(sizes).parameters())
    assert count // 10**4 / 100 == millions


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "norm", [torch.nn.utils.weight_norm, torch.nn.utils.parametrizations.weight_norm, None]
)
def test_weights_load_however_they_are_normalised(tmp_path, norm):
    sizes = HifiGanSizes(**vars(V2) | {"upsample_initial_channel": 32})
    model = save(tmp_path, sizes, norm)
    loaded = load(tmp_path / "g", tmp_path / "config.json")
    torch.testing.assert_close(loaded(MEL), model(MEL), atol=1e-4, rtol=0)


@torch.no_grad()
def test_the_converted_file_speaks_as_the_checkpoint_does(tmp_path):
    model = save(tmp_path, norm=None)
    assert main(["vocoder", str(tmp_path / "g"), "-o", str(tmp_path / "v.onnx")]) == 0
    for frames in (33, 40):
        mel = MEL[..., :frames]
        mel = mel + (5.6 / mel.exp().norm(dim=1).max()).log()
        samples = Vocoder(tmp_path / "v.onnx", Runtime())(mel[0].T.numpy())
        np.testing.assert_allclose(samples, model(mel)[0, 0], atol=1e-5)
    assert str(Path(torch.__file__).parent).encode() not in (tmp_path / "v.onnx").read_bytes()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"sampling_rate": 24000}, "sampling_rate = 24000, and the paper's mel needs 22050"),
        ({"fmax": None}, "fmax = None"),
        ({"resblock": "3"}, "not a HiFi-GAN config: resblock"),
        ({"resblock": "1"}, "is not the generator that"),
        ({"upsample_initial_channel": 2**20}, "is not the generator that"),
        ({"upsample_kernel_sizes": [32]}, "is not the generator that"),
        ({"upsample_rates": [16, 8]}, "multiply to 256"),
    ],
)
def test_an_unfit_config_is_refused(fails, tmp_path, changes, cause):
    save(tmp_path, norm=None, **changes)
    assert cause in fails("vocoder", tmp_path / "g", "-o", tmp_path / "v.onnx")
    assert not (tmp_path / "v.onnx").exists()


class MakesAFile:
    def __reduce__(self):
        return Path.touch, (Path("made"),)


def test_bad_files_are_refused_and_run_no_code(fails, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    weights = save(tmp_path, norm=None).state_dict()
    torch.save({"generator": MakesAFile()}, "code")
    torch.save({"mpd": weights, "steps": 5}, "discriminators")
    torch.save(weights | {"conv_post.bias": torch.tensor([torch.nan])}, "nan")
    Path("cut").write_bytes(Path("g").read_bytes()[:5000])
    Path("old.onnx").write_text("old")
    before = sorted(tmp_path.iterdir())
    for name in ("code", "discriminators", "cut", "config.json"):
        assert "holds no generator's weights" in fails("vocoder", name, "-o", "v.onnx")
    assert "not finite" in fails("vocoder", "nan", "-o", "v.onnx")
    assert "No such file" in fails("vocoder", "none", "-o", "v.onnx")
    assert "--config" in fails("vocoder", "g", "--config", "none", "-o", "v.onnx")
    assert "not a HiFi-GAN config" in fails("vocoder", "g", "--config", "old.onnx", "-o", "v.onnx")
    assert "--overwrite" in fails("vocoder", "g", "-o", "old.onnx")
    assert ".onnx" in fails("vocoder", "g", "-o", "g", "--overwrite")
    assert sorted(tmp_path.iterdir()) == before
