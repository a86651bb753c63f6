"""The bundled voices other than English."""

import json

import fixed
import pytest

from fastspeech2 import InputError, Voice
from fastspeech2.cli import main
from fastspeech2.server.voices import VoiceRegistry
from fastspeech2.text import languages
from fastspeech2.text.generic.espeak_library import MISSING
from fastspeech2.voices import catalog
from fastspeech2.voices.file import VoiceFile

NAMES = catalog.names()[1:]
MAX_TOTAL_BYTES = 60_000_000


def test_together_they_are_smaller_than_one_piper_voice():
    assert sum(catalog.path_of(name).stat().st_size for name in catalog.names()) < MAX_TOTAL_BYTES


@pytest.mark.parametrize("name", catalog.names())
def test_none_is_damaged(name):
    """Loading a bundled voice does not check this."""
    assert VoiceFile.load(name).damage() is None


@pytest.mark.parametrize("name", catalog.names())
def test_each_keeps_the_speakers_and_symbols_that_a_stored_score_may_have(name):
    released = json.loads((fixed.DATA / "released.json").read_text("utf-8"))[name]
    file, speakers = VoiceFile.load(name), released["speakers"].split()
    assert [one.name for one in file.speakers][: len(speakers)] == speakers
    assert set(released["symbols"].split()) <= set(file.symbols)


@pytest.mark.parametrize("name", NAMES)
def test_each_speaker_reads_numbers_at_their_own_pitch(name):
    voice = Voice.load(name)
    assert voice.language == f"{name}-x-native"
    assert voice.card["licence"] == "Apache-2.0"
    assert voice.card["about"]
    for speaker in catalog.entry(name).speakers:
        assert speaker.sex
        score = voice.plan("1, 27, 348, 1956.", speaker=speaker.name)
        segments = [one for sentence in score.sentences for one in sentence.segments]
        pitch = sorted(hertz for one in segments for hertz in one.pitch if hertz)
        assert speaker.low < pitch[len(pitch) // 2] < speaker.high
        speech = voice.speak(score)
        assert 2 < speech.duration < 9
        assert abs(speech.samples).max() > 0.1


def test_the_server_offers_each_language_without_loading_it():
    registry = VoiceRegistry()
    for name in NAMES:
        served = registry.with_language(name)
        assert served.loader.source == served.language_tags[0] == name
        assert served.loader.loaded is None
    assert registry.find("de").language_tags == ["de", "de-DE", "de_DE"]


def test_without_the_extra_none_is_offered_and_asking_gives_the_command(monkeypatch, capsys):
    def missing(module):
        raise ImportError(module)

    monkeypatch.setattr(languages, "ESPEAK_EXTRA", ("no_such_package",))
    monkeypatch.setattr(languages, "import_module", missing)
    registry = VoiceRegistry()
    assert {served.loader.source for served in registry.all} == {"en"}
    for served in (registry.find("kerstin"), registry.with_language("de_DE")):
        with pytest.raises(InputError, match="pip install"):
            served.loader.load()
    assert main(["say", "Hallo.", "--voice", "de", "-o", "-"]) != 0
    assert MISSING in capsys.readouterr().err
