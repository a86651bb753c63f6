"""Mels for other vocoders, and speaking through those vocoders."""

import io
import json

import fixed
import numpy as np
import onnx
import pytest
import soundfile
import toys
from measures import level
from servers import serve_in_process

from fastspeech2 import InputError, Voice
from fastspeech2.audio import spectra
from fastspeech2.cli import main
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.server.voices import VoiceRegistry
from fastspeech2.voices.file import VoiceFile

pytestmark = pytest.mark.slow

TEXT = "I never said that. It costs $38.50, or so they say!"
SILENCE = np.float32(np.log(1e-5))
MEL = np.random.default_rng(1).normal(-3, 0.3, (50, 80)).astype(np.float32)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("voice") / "paper.voice"
    toys.voice_file().save(path)
    return path


@pytest.fixture(scope="module")
def paper(path):
    return Voice.load(path)


@pytest.fixture
def say(path, tmp_path, monkeypatch):
    def run(*arguments):
        assert main(["say", "--voice", str(path), *arguments]) == 0
        return sorted(file.name for file in tmp_path.iterdir())

    monkeypatch.chdir(tmp_path)
    return run


def vocoder(
    folder, takes="float[1, 80, T] x", bands=1, hop=256, gives="1, 1, -1", scale=1, to=1, pad=0
):
    """Each frame's samples are the exponential of its mean. bands: their axis. to: ONNX's type."""
    kind = {1: "float", 5: "int16", 10: "float16"}[to]
    rank = gives.count(",") + 1
    text = f"""({takes}) => ({kind}[{", ".join("ABC"[:rank])}] y)
    <float scale = {{{scale}}}, int64[2] column = {{-1, 1}}, int64[2] hop = {{1, {hop}}},
     int64[1] flat = {{-1}}, int64[2] pads = {{{pad}, {pad}}}, int64[{rank}] shape = {{{gives}}}> {{
        real = Cast<to = 1>(x)
        mean = ReduceMean<axes = [{bands}]>(real)
        amplitude = Exp(mean)
        frames = Reshape(amplitude, column)
        tiled = Tile(frames, hop)
        samples = Reshape(tiled, flat)
        padded = Pad(samples, pads)
        scaled = Mul(padded, scale)
        shaped = Reshape(scaled, shape)
        y = Cast<to = {to}>(shaped)
    }}"""
    (folder / "v.onnx").write_bytes(toys.model(text))
    return folder / "v.onnx"


def test_a_mel_keeps_time_with_the_sound_and_the_words(paper):
    cues = (f"{n}\n00:00:{11 * n},037 --> 00:00:{11 * n + 9},000\n{TEXT}\n\n" for n in (1, 2, 3))
    pauses = "<speak>" + 'one <break time="333ms"/> ' * 30 + "</speak>"
    for text in ("".join(cues), pauses):
        speech = paper.speak(text, mel=True)
        assert speech.mel.shape == (1, 80, int(len(speech.samples) / 256 + 0.5))
        assert speech.mel.dtype == np.float32
        np.testing.assert_array_equal(speech.samples, paper.speak(text).samples)
        frames = speech.samples[: len(speech.samples) // 256 * 256].reshape(-1, 256)
        is_silent = (speech.mel[0] == SILENCE).all(0)[: len(frames)]
        assert is_silent[~frames.any(1)].all()
        assert not is_silent[frames.all(1)].any()
        assert is_silent.mean() > 0.3


def test_a_mel_is_the_decoders_at_the_level_asked_for(paper):
    segments = paper.plan("Hello").sentences[0].segments
    energy = np.array([level for segment in segments for level in segment.energy])
    for decibels in (0, -30):
        mel = paper.speak("Hello", energy=decibels, mel=True, sound=False).mel
        expected = 0.0921 * energy.clip(-60, -15) + decibels / 20 * np.log(10)
        np.testing.assert_allclose(mel[0, 7, : len(energy)], expected, atol=1e-3)


def test_the_command_writes_a_mel_with_its_sound(say, paper):
    assert say(TEXT, "--mel", "a.npy", "-o", "a.wav") == ["a.npy", "a.wav"]
    speech = paper.speak(TEXT, mel=True)
    np.testing.assert_array_equal(np.load("a.npy"), speech.mel)
    assert np.load("a.npy").flags.c_contiguous
    assert soundfile.info("a.wav").frames == len(speech.samples)


def test_a_mel_alone_runs_no_vocoder(say, paper, tmp_path, monkeypatch):
    speech = paper.speak("Two more.", mel=True)
    monkeypatch.delattr(OnnxBackend, "filters")
    files = say("One.\nTwo more.", "--split", "line", "--mel", "a.npy", "--timestamps", "a.json")
    assert files == ["a-001.json", "a-001.npy", "a-002.json", "a-002.npy"]
    np.testing.assert_array_equal(np.load("a-002.npy"), speech.mel)
    times = json.loads((tmp_path / "a-002.json").read_text())
    assert times["duration"] == pytest.approx(speech.duration)


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"takes": "float[B, T, 80] x", "bands": 2, "gives": "1, -1"},
        {"takes": "float[80, T] x", "bands": 0, "gives": "-1"},
        {"takes": "float[T, 80] x", "bands": 1, "gives": "-1, 1"},
        {"takes": "float[B, M, T] x", "bands": 1},
        {"takes": "float[B, T, M] x", "bands": 2},
        {"takes": "float16[1, 80, T] x", "to": 10},
        {"scale": 32768},
        {"scale": 32768, "to": 5},
        {"pad": 1280},
    ],
)
@pytest.mark.parametrize("frames", [50, 3])
def test_a_vocoder_in_any_usual_form(tmp_path, form, frames):
    samples = Vocoder(vocoder(tmp_path, **form), Runtime())(MEL[:frames])
    np.testing.assert_allclose(samples, np.exp(MEL[:frames].mean(1)).repeat(256), rtol=2e-3)


def test_a_vocoder_that_drops_half_a_frame_at_each_end(tmp_path):
    samples = Vocoder(vocoder(tmp_path, pad=-128), Runtime())(MEL)
    expected = np.pad(np.exp(MEL.mean(1)).repeat(256)[128:-128], 128)
    np.testing.assert_allclose(samples, expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"hop": 300}, "hop must be 256 samples, and is 300"),
        ({"takes": "float[1, 100, T] x"}, "80 mel bands"),
        ({"takes": "float[1, 80, 64] x"}, "fixed length"),
        ({"gives": "1, 1, 8192"}, "length fixed"),
        ({"takes": "float[1, 80, T] x, float[1, T] f0"}, "takes x, f0"),
        ({"takes": "int64[1, 80, T] x"}, "floats"),
        ({"gives": "1, 4, -1"}, "one channel"),
        ({"scale": 1e30, "to": 10}, "not finite"),
    ],
)
def test_an_unfit_vocoder_is_refused(tmp_path, form, cause):
    with pytest.raises(InputError, match=cause):
        Vocoder(vocoder(tmp_path, **form), Runtime())


def test_a_vocoder_is_given_the_level_that_it_learned_from(tmp_path):
    """This one's 16-bit samples would round a faint mel to nothing, and overflow on a loud one."""
    model = Vocoder(vocoder(tmp_path, scale=32768, to=5), Runtime())
    for nepers in (0, 5):
        wanted = np.exp(MEL.mean(1) + nepers).repeat(256)
        np.testing.assert_allclose(model(MEL + nepers), wanted, rtol=1e-4)
    assert np.abs(model(np.full((50, 80), SILENCE))).max() < 2e-5


def vocos(folder, spectrum, **metadata):
    """Gives the first frames of a spectrum, as loud as the mel is."""
    shape = f"float[1, {spectrum.shape[1]}, T]"
    text = f"""(float[1, 80, T] mels) => ({shape} mag, {shape} x, {shape} y)
    <int64[1] zero = {{0}}, int64[1] time = {{2}}> {{
        frames = Shape<start = 2>(mels)
        mean = ReduceMean<axes = [1]>(mels)
        gain = Exp(mean)
        cut = Slice(magnitude, zero, frames, time)
        mag = Mul(cut, gain)
        x = Slice(cosine, zero, frames, time)
        y = Slice(sine, zero, frames, time)
    }}"""
    model, phase = onnx.load_from_string(toys.model(text)), np.angle(spectrum)
    parts = {"magnitude": np.abs(spectrum), "cosine": np.cos(phase), "sine": np.sin(phase)}
    for name, part in parts.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(part.T[None], name))
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, folder / "v.onnx")
    return folder / "v.onnx"


def test_a_vocos_that_leaves_the_inverse_stft_to_its_caller(tmp_path):
    samples = np.random.default_rng(0).normal(0, 0.1, 50 * 256).astype(np.float32)
    path = vocos(tmp_path, spectra.stft(samples, 1024), hop_length="256")
    made = Vocoder(path, Runtime())(np.zeros_like(MEL))
    np.testing.assert_allclose(made, samples, atol=1e-5)
    with pytest.raises(InputError, match="hop_length must be 256, and is 300"):
        Vocoder(vocos(tmp_path, spectra.stft(samples, 1024), hop_length="300"), Runtime())
    with pytest.raises(InputError, match=r"must be \[1, 513, frames\]"):
        Vocoder(vocos(tmp_path, spectra.stft(samples, 512)), Runtime())


def test_a_voice_with_no_vocoder_plans_and_gives_mels_but_needs_one_for_sound(paper, tmp_path):
    file, outside = toys.voice_file(generator="none"), vocoder(tmp_path)
    voice = Voice(file)
    mel = voice.speak(voice.plan(TEXT), mel=True, sound=False).mel
    np.testing.assert_array_equal(mel, paper.speak(TEXT, mel=True).mel)
    with pytest.raises(InputError, match="no vocoder of its own"):
        voice.speak(TEXT)
    assert -35 < level(Voice(file, vocoder=outside).speak(TEXT).samples) < -15


def test_serving_through_a_vocoder(path, tmp_path):
    toys.voice_file(generator="none").save(bare := tmp_path / "bare.voice")
    outside = vocoder(tmp_path)
    with serve_in_process("--voice", bare, path, "--vocoder", outside) as server:

        def served(voice):
            request = {"model": "tts-1", "input": TEXT, "voice": voice, "response_format": "wav"}
            response = server.http.post("/v1/audio/speech", json=request).raise_for_status()
            return soundfile.read(io.BytesIO(response.content))[0]

        for file in (bare, path):
            expected = Voice.load(file, vocoder=outside).speak(TEXT, sample_rate=24_000).samples
            np.testing.assert_allclose(served(file.stem), expected, atol=1e-3)
        assert served("en").min() < -0.1  # it keeps its own generator


def test_a_server_with_a_missing_or_useless_vocoder_does_not_start(tmp_path):
    toys.voice_file(generator="none").save(bare := tmp_path / "bare.voice")
    with pytest.raises(InputError, match=r"bare\.voice has no vocoder of its own"):
        VoiceRegistry([str(bare)])
    with pytest.raises(InputError, match="there is no such file"):
        VoiceRegistry([str(bare)], vocoder=str(tmp_path / "absent.onnx"))
    with pytest.raises(InputError, match="needs a --voice that speaks through mels"):
        VoiceRegistry(vocoder=str(vocoder(tmp_path)))


def test_a_server_reads_a_mel_voice_once(path, tmp_path, monkeypatch):
    loaded, load = [], VoiceFile.load
    monkeypatch.setattr(VoiceFile, "load", lambda voice: loaded.append(voice) or load(voice))
    VoiceRegistry([str(path)], vocoder=str(vocoder(tmp_path)))
    assert loaded == [str(path), "en"]


def test_speaking_through_a_vocoder(say, paper, tmp_path):
    say(TEXT, "--vocoder", str(vocoder(tmp_path)), "--energy", "-10", "-o", "a.wav")
    samples, rate = soundfile.read("a.wav")
    own = paper.speak(TEXT, energy=-10).samples
    assert (len(samples), rate) == (len(own), 22_050)
    assert samples.min() >= 0  # as only that vocoder's are
    assert level(samples) == pytest.approx(level(own), abs=0.3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--voice FAST --mel a.npy", "--preset paper"),
        ("--voice FAST --vocoder old.npy -o a.wav", "--preset paper"),
        ("--voice PAPER --vocoder old.npy -o a.wav", "not an ONNX model"),
        ("--voice PAPER --vocoder no.onnx -o a.wav", "no such file"),
        ("--voice PAPER --mel a.wav", ".npy"),
        ("--voice PAPER --mel no/a.npy -o a.wav", "folder"),
        ("--voice PAPER --mel old.npy --duration 99", "can last"),
    ],
)
def test_bad_options_write_nothing(fails, path, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.npy").write_text("old")
    voices = {"PAPER": path, "FAST": fixed.VOICE}
    assert cause in fails("say", "Hi", *(voices.get(a, a) for a in arguments.split()))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("config", [{"sample_rate": 24_000}, {"route": "direct"}])
def test_other_voices_have_no_mel(config):
    with pytest.raises(InputError, match="--preset paper"):
        Voice(toys.voice_file(**config)).speak("Hi", mel=True)
