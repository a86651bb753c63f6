"""Takes as a microphone gives them, and the `record` command in a process of its own."""

import re
import subprocess
import sys
from contextlib import contextmanager

import fixed
import numpy as np

from fastspeech2.audio.spectra import RATE


def take(number=0, peak=0.5, noise_db=-70, margin_seconds=0.3):
    """One of the fixed clips, in a room whose noise is that far below full scale."""
    speech = fixed.clip("high", number).samples
    samples = np.pad(speech * peak / np.abs(speech).max(), int(margin_seconds * RATE))
    noise = np.random.default_rng(number).normal(0, 10 ** (noise_db / 20), len(samples))
    return (samples + noise).clip(-1, 1).astype(np.float32)


@contextmanager
def running(*arguments, port=0):
    """Gives the process, and its page's address."""
    words = ["-m", "fastspeech2", "record", "--no-browser", "--port", port, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *map(str, words)], **pipes) as process:
        try:
            line = process.stderr.readline()
            assert (url := re.search(r"http://127\.0\.0\.1:\d+", line)), line
            yield process, url[0]
        finally:
            process.kill()
