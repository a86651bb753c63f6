"""A second bundled voice is listed and speaks everywhere, and changes nothing else."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import fixed
import pytest
from servers import Home, Socket, serve_in_process
from wyoming.tts import Synthesize, SynthesizeVoice

from fastspeech2 import InputError, Voice
from fastspeech2.cli import main
from fastspeech2.server.voices import VoiceRegistry
from fastspeech2.voices import catalog

TEXT = "Hallo."
IPA = {"HH": "h", "AA0": "a", "AA1": "ˈa", "L": "l", "OW0": "oː"}  # enough for that text


def add_voice(path, language, *speakers):
    file = fixed.voice_file()
    renamed = [replace(old, name=name) for old, name in zip(file.speakers, speakers, strict=False)]
    symbols = [IPA.get(symbol, symbol) for symbol in file.symbols]
    replace(file, language=language, speakers=renamed, symbols=symbols).save(path)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A catalogue that also has German, which sorts before English."""
    shutil.copy(catalog.path_of(catalog.DEFAULT), tmp_path)
    add_voice(tmp_path / "de.voice", "de", "anna", "bernd")
    monkeypatch.setattr(catalog, "BUNDLED", tmp_path)
    return tmp_path


def test_the_bundled_speakers_have_distinct_names_and_every_alias_has_one():
    speakers = [one.name for voice in catalog.names() for one in catalog.entry(voice).speakers]
    assert len(set(speakers)) == len(speakers)
    assert set(catalog.ALIASES.values()) <= {
        one.name for one in catalog.entry(catalog.DEFAULT).speakers
    }


def test_the_default_comes_first_and_each_language_has_one(folder):
    add_voice(folder / "austrian.voice", "de-at", "resi")
    add_voice(folder / "marie.voice", "fr-fr", "marie")
    assert catalog.names() == ["en", "austrian", "de", "marie"]
    language, speakers = catalog.entry("de")
    assert (language, [one.name for one in speakers]) == ("de", ["anna", "bernd"])
    defaults = [*map(catalog.default_for, ["en_GB", "de-AT", "fr", "es"])]
    assert defaults == ["en", "de", "marie", None]
    assert VoiceRegistry().with_language("de_DE").name == "anna"


def test_a_damaged_header_is_named(folder):
    (folder / "de.voice").write_bytes(b"junk")
    with pytest.raises(InputError, match="de is damaged"):
        catalog.entry("de")


def test_python_and_the_commands(folder, voice, capsys):
    assert Voice.load().speakers == voice.speakers
    assert main(["voices"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if line[0] != " "] == ["en (default)", "de"]
    assert main(["say", TEXT, "--voice", "de", "-o", str(folder / "a.pcm")]) == 0
    speech = Voice.load("de").speak(TEXT, speaker="anna")
    assert (folder / "a.pcm").read_bytes() == speech.encode("pcm")
    assert abs(speech.samples).max() > 0.05


def test_the_server(folder, voice):
    def speak(name):
        body = {"model": "m", "voice": name, "input": TEXT, "response_format": "pcm"}
        return server.http.post("/v1/audio/speech", json=body).content

    german = Voice.load("de")
    anna, bernd = (german.speak(TEXT, speaker=name).encode("pcm") for name in german.speakers)
    default = voice.speak(TEXT).encode("pcm")
    with serve_in_process() as server, Home(server) as wyoming:
        voices = server.http.get("/v1/audio/voices").json()["voices"]
        listed = [(one["id"], one["language"]) for one in voices]
        assert listed == [*((s, "en") for s in voice.speakers), ("anna", "de"), ("bernd", "de")]
        for language, audio in [("de_DE", anna), ("en", default), (None, default)]:
            wyoming.send(Synthesize(TEXT, language and SynthesizeVoice(language=language)))
            assert wyoming.read_to("audio-stop")[0] == audio
        assert [*map(speak, ["", "de", "bernd", "de:bernd"])] == [default, anna, bernd, bernd]
        with Socket(server, "voice=bernd") as ws:
            assert ws.next()["voice"] == "bernd"


def test_the_server_loads_it_once_on_first_use_and_answers_others_meanwhile(folder, monkeypatch):
    loaded, began, release = [], threading.Event(), threading.Event()

    def load(source, real=Voice.load, **options):
        loaded.append(source)
        if source == "de":
            began.set()
            assert release.wait(60)
        return real(source, **options)

    def speak(name):
        body = {"model": "m", "voice": name, "input": TEXT}
        return server.http.post("/v1/audio/speech", json=body).status_code

    monkeypatch.setattr(Voice, "load", load)
    with serve_in_process("--threads", 1) as server, ThreadPoolExecutor() as clients:
        assert "anna" in server.http.get("/v1/audio/voices").text
        assert loaded == ["en"]
        waiting = clients.map(speak, ["anna", "bernd"])
        assert began.wait(60)
        assert speak("en") == 200
        release.set()
        assert [*waiting] == [200, 200]
    assert loaded == ["en", "de"]


def test_it_takes_no_name_that_a_users_voice_or_an_alias_has(folder, tmp_path_factory):
    add_voice(folder / "de.voice", "de", "anna", "nova")
    add_voice(own := tmp_path_factory.mktemp("own") / "anna.voice", "de", "me")
    registry = VoiceRegistry([str(own)])
    assert [served.name for served in registry.all[-2:]] == ["de:anna", "de:nova"]
    assert registry.find("anna").speaker == registry.with_language("de").speaker == "me"
    assert registry.find("nova").loader.source == "en"
