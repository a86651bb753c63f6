"""An EPUB to an M4B by the command, against its synthesis alone and its encoding alone."""

import argparse
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from fastspeech2.audio.encoding import open_stream
from fastspeech2.audio.formats import FORMATS
from fastspeech2.books import epub, workers
from fastspeech2.books.book import select
from fastspeech2.books.narrator import Narrator, Settings
from fastspeech2.speech.options import Options


def alone(chapters):
    """Seconds on one core: of synthesis, of encoding, and of the audio."""
    narrator = Narrator(Settings("en", Options(unreadable="describe", input_format="text")))
    synthesis = encoding = audio = 0
    for chapter in chapters:
        start = time.perf_counter()
        chunks = [chunk.samples for chunk in narrator.speak(chapter)]
        middle = time.perf_counter()
        with closing(open_stream(FORMATS["aac"], narrator.rate)) as encoder:
            for samples in chunks:
                encoder.add(samples)
            encoder.finish()
        synthesis, encoding = synthesis + middle - start, encoding + time.perf_counter() - middle
        audio += sum(map(len, chunks)) / narrator.rate
    return synthesis, encoding, audio


def command(book, wanted):
    """Seconds of the whole command, and the most MB that its processes held together."""
    with TemporaryDirectory() as folder:
        files = ["-i", book, "--chapters", wanted, "-o", Path(folder, "book.m4b")]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-m", "fastspeech2", "say", *files])
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
                process.wait(0.25)
        seconds = time.perf_counter() - start
        assert Path(folder, "book.m4b").exists()
    return seconds, peak / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--chapters", default="1-", help="default: all")
    args = parser.parse_args()
    synthesis, encoding, audio = alone(select(epub.read(args.book).chapters(), args.chapters))
    print(f"{audio / 3600:.2f} hours: synthesis {synthesis:.1f} s, encoding {encoding:.1f} s")
    seconds, memory = command(args.book, args.chapters)
    print(
        f"the command, on {workers.available_cores()} cores: {seconds:.1f} s, {memory:.0f} MB, "
        f"{seconds / max(synthesis, encoding):.2f} times the larger"
    )


if __name__ == "__main__":
    main()
