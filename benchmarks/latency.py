"""First audio, starting up, and a second core. docs/benchmarks.md gives the methods."""

import argparse
import json
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import systems
from threadpoolctl import threadpool_limits

from fastspeech2 import Voice

PARAGRAPH = 20  # sentences
AUDIBLE = 0.01  # of a chunk's peak
LIBRARIES = [sys.executable, "-c", "import numpy, onnxruntime"]
# A child's peak memory includes its parent's at the fork, so a small process starts each command.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(json.dumps([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)[2]]))
"""


def first_audio(system, text):
    """Milliseconds until the first chunk, and of the silence that it starts with."""
    systems.empty_caches()
    start = time.perf_counter()
    chunk = next(system.stream(text))
    taken, chunk = time.perf_counter() - start, np.abs(chunk)
    return 1000 * taken, 1000 * np.argmax(chunk > AUDIBLE * chunk.max()) / system.rate


def hello(program):
    """The seconds and megabytes of a whole process."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-c", LAUNCHER, *program, Path(folder) / "hello.wav"]
        seconds, memory = json.loads(subprocess.check_output(command))
    return seconds, memory / (2**20 if sys.platform == "darwin" else 2**10)


def timed(work, voice):
    start = time.perf_counter()
    work(voice)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    parser.add_argument("--voice", default="en")
    args = parser.parse_args()
    lines, everyone = systems.lines_of(args.text), [*systems.ours(args.voice), systems.piper()]

    paragraphs = [" ".join((lines * PARAGRAPH)[i:][:PARAGRAPH]) for i in range(len(lines))]
    for system in everyone:
        system.speak("Warming up.")
    with threadpool_limits(1):
        firsts = np.array([[first_audio(one, text) for one in everyone] for text in paragraphs])
    programs = [*(system.hello for system in everyone), LIBRARIES]
    *starts, (least, _) = np.median([[*map(hello, programs)] for _ in range(5)], 0)
    for i, (system, (seconds, memory)) in enumerate(zip(everyone, starts, strict=True)):
        (taken, silence), ratios = firsts[:, i].T, firsts[:, -1, 0] / firsts[:, i, 0]
        print(
            f"{system.name}: first audio after {np.median(taken):.1f} ms",
            f"(1/{np.median(ratios):.1f} of Piper's time),",
            f"with {np.median(silence):.0f} ms of silence (at most {silence.max():.0f});",
            f'"Hello." {seconds:.2f} s, {memory:.0f} MB',
        )
    print(f"Importing NumPy and ONNX Runtime alone: {least:.2f} s")

    many, voices = lines * -(-200 // len(lines)), [Voice.load(args.voice, n) for n in (1, 2)]
    for name, work in {
        "speak": lambda voice: voice.speak(" ".join(many)),
        "speak_batch": lambda voice: deque(voice.speak_batch(many), 0),
    }.items():
        one, two = np.array([[timed(work, voice) for voice in voices] for _ in range(5)]).T
        print(f"{name}, {len(many)} sentences: two threads give", np.sort(one / two).round(2))


if __name__ == "__main__":
    main()
