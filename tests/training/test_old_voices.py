"""Voices of earlier formats still speak, and can be trained further."""

import json
import zipfile
from pathlib import Path

import fixed
import numpy as np
import pytest
from measures import level

from fastspeech2 import Voice
from fastspeech2.model.config import stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.voices.file import VoiceFile

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("old", [1, 2, 3, 4, 5, 6])
def test_older_formats_open_as_english(old, fixed_voice, tmp_path):
    fixed.voice_file().save(tmp_path / "new.voice")
    path = tmp_path / "old.voice"
    with zipfile.ZipFile(tmp_path / "new.voice") as new, zipfile.ZipFile(path, "w") as archive:
        header = json.loads(new.read("voice.json"))
        assert (header["format"], header["language"]) == (9, "en")
        if old < 3:
            del header["language"]
        for speaker in header["speakers"]:
            del speaker["accent"], speaker["sex"]
        archive.writestr("voice.json", json.dumps(header | {"format": old}))
        for name in set(new.namelist()) - {"voice.json"}:
            archive.writestr(name, new.read(name))
    opened = Voice.load(path)
    assert (opened.language, opened.plan("Hi.").accent) == ("en", "en-us")
    np.testing.assert_array_equal(opened.speak("Hi.").samples, fixed_voice.speak("Hi.").samples)


def test_a_voice_that_release_0_2_wrote_speaks_as_it_did():
    """It is tiny and untrained, and has no 8-bit graphs."""
    path = Path(__file__).parents[1] / "data" / "format-1.voice"
    file, samples = VoiceFile.load(path), Voice.load(path).speak("Hello there.").samples
    assert (file.heard, file.language, file.speakers[0].pitch) == (["?"], "en", 120)
    assert (len(samples), level(samples)) == (6656, pytest.approx(-36.12, abs=0.01))
    model = FastSpeech2(stored(file.config), file.symbols, [120.0])
    assert model.state_dict().keys() == file.weights.keys()  # so it can be trained further
