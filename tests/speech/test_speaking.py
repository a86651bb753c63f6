"""Voice's methods agree with each other, and with the docs."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fixed
import numpy as np
import pytest
from measures import cut, level

from fastspeech2 import Voice

TEXT = "I never said that. It costs $38.50, or so they say!"
LINE = "We all know the long way around the yellow barn."
ROOT = Path(__file__).parents[2]


def test_the_same_input_gives_the_same_samples(fixed_voice):
    first = fixed_voice.speak(TEXT).samples
    assert (first.dtype, first.ndim) == (np.float32, 1)
    others = [
        Voice.load(fixed.VOICE).speak(TEXT).samples,
        fixed_voice.speak(fixed_voice.plan(TEXT)).samples,
        np.hstack([chunk.samples for chunk in fixed_voice.stream(TEXT)]),
        np.hstack([chunk.samples for chunk in fixed_voice.stream(iter(TEXT))]),
    ]
    with ThreadPoolExecutor(4) as pool:
        others += [speech.samples for speech in pool.map(fixed_voice.speak, [TEXT, LINE] * 4)][::2]
    for other in others:
        np.testing.assert_array_equal(first, other)


def test_a_stream_speaks_before_its_text_ends(fixed_voice):
    fragments = iter(["Hello th", "ere. And ", "then ", "more."])
    assert [word.text for word in next(fixed_voice.stream(fragments)).words] == ["Hello", "there"]
    assert list(fragments) == ["then ", "more."]


@pytest.mark.slow
def test_five_thousand_words_without_punctuation(fixed_voice):
    words = random.Random(0).choices(re.findall("[a-z]{2,}", LINE + TEXT), k=5000)
    speech = fixed_voice.speak(" ".join(words))
    assert [word.text for word in speech.words] == words
    assert min(level(cut(speech, word)) for word in speech.words) > -45
    assert 0.2 < speech.duration / 5000 < 0.5


@pytest.mark.slow
def test_speaking_imports_nothing_that_it_does_not_need():
    code = "import sys, fastspeech2.cli as c; c.main(['say', 'Hi', '-o', '-']); "
    code += "sys.exit(bool({'torch', 'onnx', 'pydantic', 'tqdm'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in ("speaking", "directing", "pronunciation"))],
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec("".join(blocks), {})
    assert list(tmp_path.glob("*.wav"))
