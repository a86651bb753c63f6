"""Every preset trains, exports and speaks."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
import soundfile
import torch
import toys
from measures import level, shift
from tiny import FAST_MEL, PAPER, PAPER_2S, batch_of
from toys import in_floats

from fastspeech2 import Voice
from fastspeech2.audio.source_filter import synthesise
from fastspeech2.cli import main
from fastspeech2.inference import wavenet
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.train import train
from fastspeech2.training.validation import Validator
from fastspeech2.voices.file import VoiceFile

pytestmark = pytest.mark.slow

TEXT = "When the kettle boils, pour slowly and wait for a while."
CONFIGS = {
    "fast-mel": replace(FAST_MEL, energy="phoneme", cpu_batch=4),
    "paper": PAPER,
    "paper-2s": replace(PAPER_2S, pitch="phoneme"),
}


@pytest.fixture(scope="module", params=CONFIGS)
def trained(request, corpus, tmp_path_factory):
    folder, config = tmp_path_factory.mktemp("preset"), CONFIGS[request.param]
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in asdict(config).items())
    (folder / "tiny.toml").write_text("".join(lines))
    options = ["--preset", request.param, "--config", str(folder / "tiny.toml"), "--steps", "20"]
    options += ["--from", "scratch"]  # not even the bundled voice's aligner
    assert main(["train", str(corpus / "high"), "-o", str(folder / "v.voice"), *options]) == 0
    return folder / "v.voice", config


def test_it_speaks_with_the_controls(trained, tmp_path):
    path, config = trained
    assert main(["say", TEXT, "--voice", str(path), "-o", str(tmp_path / "a.wav")]) == 0
    assert soundfile.info(tmp_path / "a.wav").samplerate == config.sample_rate
    voice = Voice.load(path)
    plain = voice.speak(TEXT)
    assert -45 < level(plain.samples) < -15
    assert voice.speak(TEXT, speed=0.5).duration == pytest.approx(2 * plain.duration, rel=0.03)
    quiet = voice.speak(TEXT, energy=-12).samples
    assert level(quiet) - level(plain.samples) == pytest.approx(-12, abs=0.5)
    higher = voice.speak(TEXT, pitch=3).samples
    if config.generator == "source-filter":
        assert shift(plain.samples, higher) == pytest.approx(3, abs=0.2)
    else:  # a WaveNet has to learn pitch, and this one has not
        assert not np.array_equal(plain.samples, higher)


@torch.no_grad()
def test_its_graphs_match_pytorch(trained, fixed_voice):
    path, config = trained
    file = VoiceFile.load(path)
    model = FastSpeech2(config, file.symbols, [file.speakers[0].pitch]).eval()
    model.load_state_dict({name: torch.tensor(value) for name, value in file.weights.items()})
    sentence, network = fixed_voice.plan(TEXT).sentences[0], OnnxBackend(in_floats(file))
    given = batch_of(sentence, config).inputs
    durations, (pitch, voicing, energy) = given.durations[0].tolist(), given.contours
    pitch, close = (pitch * voicing)[0].numpy(), {"atol": 2e-3, "rtol": 1e-3}

    blend = network.speakers.find(file.speakers[0].name)
    states, wanted = network.encode(sentence.symbols, blend)
    out = model(given)
    np.testing.assert_allclose(wanted, out.log_durations[0].expm1(), **close)
    variances = model.adaptor.smoothed(out.variances)
    contours = torch.cat(model.adaptor.contours(variances, model.centres))
    contours[0] *= 2 ** (file.speakers[0].tuning / 12)
    np.testing.assert_allclose(network.predict(states, blend, durations), contours, **close)
    (features,) = network.decode(states, blend, durations, pitch, energy[0].numpy())
    if config.route == "mel":
        np.testing.assert_allclose(features, out.mel[0], **close)
    if config.generator == "wavenet":
        samples = wavenet.generate(network, features)
    else:
        samples = synthesise(pitch, network.filters(features, pitch), network.rate)
    spoken = model(given._replace(mel=out.mel)).samples[0]
    np.testing.assert_allclose(samples, spoken, atol=1e-4)


def test_it_records_what_it_heard_and_can_be_trained_further(
    trained, corpus, tmp_path, monkeypatch
):
    path, config = trained
    graphs = VoiceFile.load(path).graphs
    monkeypatch.setattr("fastspeech2.training.train.export_graphs", lambda model: graphs)
    old, start = VoiceFile.load(path), tmp_path / "start.voice"
    replace(old, config=old.config | {"compile": True}).save(start)  # which is not inherited
    options = ["--from", str(start), "--steps", "2", "--set", "seed=3"]
    assert main(["train", str(corpus / "low"), "-o", str(tmp_path / "v.voice"), *options]) == 0
    new = VoiceFile.load(tmp_path / "v.voice")
    assert new.config == asdict(replace(config, seed=3))
    assert (len(old.heard), len(new.heard)) == (6, 9)
    assert {*old.heard} < {*new.heard}
    name = "encoder.symbol.weight"
    np.testing.assert_allclose(new.weights[name], old.weights[name], atol=2e-3)
    assert not np.array_equal(new.weights[name], old.weights[name])


def test_its_wavenet_can_learn_alone(trained, corpus, tmp_path, monkeypatch, fails):
    path, config = trained
    old, alone, again = VoiceFile.load(path), tmp_path / "alone.voice", tmp_path / "again.voice"
    command = ["train", str(corpus / "high"), "--steps", "2"]
    options = ["-o", str(alone), "--set", "wavenet_only=true"]
    if not config.has_wavenet:
        assert "needs generator = wavenet" in fails(*command, *options, "--from", str(path))
        return
    for start in (["--preset", "paper"], ["--from", str(path), "--set", "energy=none"]):
        assert "needs --from a voice" in fails(*command, *options, *start)

    def changed_parts(voice):
        new = VoiceFile.load(voice).weights
        return {n.split(".")[0] for n, x in old.weights.items() if not np.array_equal(new[n], x)}

    monkeypatch.setattr("fastspeech2.training.train.export_graphs", lambda model: old.graphs)
    assert main([*command, *options, "--from", str(path)]) == 0
    assert changed_parts(alone) == {"wavenet", "discriminator"}
    assert main([*command, "-o", str(again), "--from", str(alone)]) == 0
    assert "encoder" in changed_parts(again)


def test_a_voice_with_no_vocoder_keeps_its_last_model_and_speaks_through_another(
    longer_corpus, tmp_path, monkeypatch, fails, capsys
):
    rising = iter(range(100))
    monkeypatch.setattr(Validator, "losses", lambda *_: {"total": next(rising)})
    job = TrainingJob(
        longer_corpus, tmp_path / "v.voice", replace(PAPER, generator="none"), steps=6
    )
    train(job)
    file = VoiceFile.load(job.output)
    assert file.card["best_step"] == 6
    parts = {name.partition(".")[0] for name in file.weights}
    assert parts == {"encoder", "adaptor", "decoder", "mel_postfilter"}
    assert file.weights["mel_postfilter.matrix"].trace() > 80
    assert "mel_postfilter.matrix" in file.graphs["decode"].weights

    (tmp_path / "v.onnx").write_bytes(toys.model(toys.VOCODER))
    say = ["say", TEXT, "--voice", job.output, "-o", tmp_path / "a.wav"]
    listen = ["listen", job.output, longer_corpus, "-o", tmp_path / "test"]
    evaluate = ["evaluate", job.output, longer_corpus, "--no-judges", "--json"]
    capsys.readouterr()
    assert "--vocoder" in fails(*say)
    assert not (tmp_path / "a.wav").exists()
    for command in (say, listen, evaluate):
        assert main([*map(str, command), "--vocoder", str(tmp_path / "v.onnx")]) == 0
    assert -45 < level(soundfile.read(tmp_path / "a.wav")[0]) < -15
