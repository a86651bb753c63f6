"""Reading a text as a voice does, markup and all."""

import os
from ctypes.util import find_library
from importlib.util import find_spec

import pytest

from fastspeech2.text import Choices, read_sentences

LIBRARY = os.environ.get("PHONEMIZER_ESPEAK_LIBRARY") or find_library("espeak-ng")
needs_espeak = pytest.mark.skipif(
    not (LIBRARY and find_spec("phonemizer")), reason="it needs phonemizer and espeak-ng"
)


def read(text, language="en", symbols=None, **choices):
    parts = read_sentences(text, Choices(**choices), language, symbols)
    return [word for part in parts for word in part]
