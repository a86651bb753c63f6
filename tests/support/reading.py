"""Reading a text as a voice does, markup and all."""

from importlib.util import find_spec

import pytest

from fastspeech2.text import TextOptions, read_sentences
from fastspeech2.text.symbols import GAPS

needs_espeak = pytest.mark.skipif(not find_spec("espeakng_loader"), reason="it needs espeak-ng")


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
