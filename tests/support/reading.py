"""Reading a text as a voice does, markup and all."""

import os
from ctypes.util import find_library
from importlib.util import find_spec

import pytest

from fastspeech2.text import TextOptions, read_sentences
from fastspeech2.text.symbols import GAPS

LIBRARY = os.environ.get("PHONEMIZER_ESPEAK_LIBRARY") or find_library("espeak-ng")
needs_espeak = pytest.mark.skipif(
    not (LIBRARY and find_spec("phonemizer")), reason="it needs phonemizer and espeak-ng"
)


def read(text, language="en", symbols=None, **choices):
    parts = read_sentences(text, TextOptions(**choices), language, symbols)
    return [word for part in parts for word in part]


def said(text, lexicon=None):
    """The words, with a bar between sentences."""
    return " | ".join(
        " ".join(w.spoken for w in part) for part in read_sentences(text, TextOptions(lexicon))
    )


def sounds(text, lexicon=None):
    words = [word for part in read_sentences(text, TextOptions(lexicon)) for word in part]
    return {word.text: " ".join(s for s in word.symbols if s not in GAPS) for word in words}


def seeds(count, quick):
    """Runs a test with `count` seeds, of which only the first few are in the quick tier."""
    slow = [pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, count)]
    return pytest.mark.parametrize("seed", [*range(quick), *slow])
