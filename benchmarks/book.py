"""Time and memory of speaking a long text to a file, and the share of the text stage."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def run(text, folder):
    """Seconds and peak MB of the whole command."""
    (folder / "book.txt").write_text(text, "utf-8")
    files = ["-i", "book.txt", "-o", "book.wav", "--timestamps", "book.json"]
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "fastspeech2", "say", *files], cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def share(text):
    """Of synthesis time, with cold caches: for a whole text, and for four characters at a time."""
    from fastspeech2 import Voice
    from fastspeech2.text import read_sentences

    def seconds(results):
        start = time.perf_counter()
        for _ in results:
            pass
        return time.perf_counter() - start

    whole = seconds(read_sentences(text))
    fragments = seconds(read_sentences(text[i : i + 4] for i in range(0, len(text), 4)))
    rest = seconds(Voice.load().stream(text)) - seconds(read_sentences(text))
    return whole / (rest + whole), fragments / (rest + fragments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--words", type=int, nargs="+", default=[10_000, 100_000])
    args = parser.parse_args()
    words = args.text.read_text("utf-8").split()
    for count in args.words:
        with TemporaryDirectory() as folder:
            seconds, memory = run(" ".join(words[:count]), Path(folder))
        print(f"{min(count, len(words)):,} words: {seconds:.1f} s, {memory:.0f} MB", flush=True)
    print("text stage: {:.1%} whole, {:.1%} in fragments".format(*share(" ".join(words[:5000]))))


if __name__ == "__main__":
    main()
