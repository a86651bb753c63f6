import fixed
import pytest

from fastspeech2 import InputError, Voice
from fastspeech2.voices.file import VoiceFile


@pytest.fixture
def file():
    return VoiceFile.load(fixed.VOICE)


@pytest.fixture
def refuses(tmp_path):
    def check(file, cause=""):
        file.save(tmp_path / "a.voice")
        with pytest.raises(InputError, match=f"is damaged.*{cause}"):
            Voice.load(tmp_path / "a.voice")

    return check
