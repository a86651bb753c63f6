"""Reading a text as a voice does, markup and all."""

import os
from ctypes.util import find_library
from importlib.util import find_spec

import pytest

from fastspeech2.text import read_sentences

LIBRARY = os.environ.get("PHONEMIZER_ESPEAK_LIBRARY") or find_library("espeak-ng")
needs_espeak = pytest.mark.skipif(
    not (LIBRARY and find_spec("phonemizer")), reason="it needs phonemizer and espeak-ng"
)


def read(text, language="en", **options):
    return [word for part in read_sentences(text, language=language, **options) for word in part]
