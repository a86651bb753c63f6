"""Loading espeak-ng's library."""

import shutil
import sys

import pytest
from reading import needs_espeak, read

from fastspeech2 import InputError
from fastspeech2.text.generic.espeak_front_end import LIBRARY_VARIABLE
from fastspeech2.text.generic.espeak_library import MAX_DATA_PATH_BYTES, Library, library

pytestmark = needs_espeak


@pytest.mark.skipif(sys.platform == "win32", reason="it needs symbolic links")
def test_it_loads_from_a_long_path(tmp_path):
    import espeakng_loader

    data = tmp_path / ("ü" * (MAX_DATA_PATH_BYTES // 2))
    data.symlink_to(espeakng_loader.get_data_path())
    copy = Library(shutil.copy(espeakng_loader.get_library_path(), tmp_path), str(data))
    assert copy.transcribe("de", "Tag") == library().transcribe("de", "Tag") == "t_ˈɑː_k"


def test_another_library_serves_only_plain_codes(monkeypatch, tmp_path):
    monkeypatch.setenv(LIBRARY_VARIABLE, str(tmp_path / "missing.so"))
    assert read("Tag", "de-x-native")[0].symbols == ("t", "ɑː1", "k", ".")
    with pytest.raises(InputError, match="cannot load espeak-ng from .*missing.so"):
        read("Tag", "de")


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastspeech2.text.cldr.front_end", None)
    with pytest.raises(InputError, match=r'pip install "\.\[espeak\]"'):
        read("Tag", "de-x-native")
