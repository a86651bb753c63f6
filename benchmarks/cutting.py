"""Joins a corpus's clips into one recording, has `cut` cut it, and scores the clips that come out.

With --untidy, the reader skips every 11th line, says every 13th twice, and says every 17th though
the transcript lacks it. With --guest, another corpus's speaker says a line after every 4th.
"""

import argparse
import re
import resource
import subprocess
import sys
import time
from bisect import bisect
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

from fastspeech2.audio import files
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.text.languages import code_for_training

RATE = 24_000
PAUSE_SECONDS = 0.3


def lines(clips, guests, is_untidy):
    """Each clip, whether it is the guest's, how often it is said, and whether it is written."""
    guests = cycle(guests or [None])
    for i, clip in enumerate(cycle(clips), 1):
        takes = 0 if is_untidy and i % 11 == 0 else 2 if is_untidy and i % 13 == 0 else 1
        yield clip, False, takes, not (is_untidy and i % 17 == 0)
        if i % 4 == 0 and (guest := next(guests)):
            yield guest, True, 1, True


def join(folder, script, minutes):
    """Returns what was said: the start, the words and whether it was the guest. And the target."""
    said, text, wanted = [], [], 0.0
    with soundfile.SoundFile(folder / "talk.wav", "w", RATE, 1) as file:
        for clip, is_guest, takes, is_written in script:
            if file.frames > 60 * minutes * RATE:
                break
            samples = files.read(clip.audio, 60, RATE)
            for _ in range(takes):
                said.append((file.frames / RATE, spoken(clip), is_guest))
                file.write(np.pad(0.04 * samples / samples.std(), (0, int(PAUSE_SECONDS * RATE))))
            text += ["".join(word.caption for word in clip.words)] * is_written
            wanted += len(spoken(clip)) * bool(takes and is_written and not is_guest)
    (folder / "text.txt").write_text("\n".join(text), "utf-8")
    return said, wanted


def spoken(clip):
    return " ".join(word.spoken for word in clip.words).split()


def errors(words, reference):
    """The edit distance to the part of the reference that is most alike."""
    row = [0] * (len(reference) + 1)
    for word in words:
        above, row = row, [row[0] + 1]
        for j, other in enumerate(reference):
            row.append(min(above[j] + (word != other), above[j + 1] + 1, row[j] + 1))
    return min(row)


def score(clips, said, wanted):
    starts = [start for start, _, _ in said]
    words = wrong = guests = 0
    for clip in clips:
        hours, minutes, seconds = map(float, re.findall(r"[\d.]+", clip.name))
        start = 3600 * hours + 60 * minutes + seconds
        end = start + soundfile.info(clip.audio).duration
        heard = said[bisect(starts, start + 0.4) - 1 : bisect(starts, end - 0.2)]
        words += len(spoken(clip))
        wrong += errors(spoken(clip), [word for _, own, _ in heard for word in own])
        guests += any(is_guest for _, _, is_guest in heard)
    print(f"{len(clips)} clips, {guests} with the guest; {words / wanted:.1%} of the words kept")
    print(f"word errors in them: {wrong / words:.2%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--language", default="en")
    parser.add_argument("--whisper", action="store_true", help="instead of the transcript")
    parser.add_argument("--untidy", action="store_true")
    parser.add_argument("--guest", type=Path, metavar="CORPUS")
    args = parser.parse_args()
    language = code_for_training(args.language)
    clips = read_corpus(args.corpus, language).clips
    guests = args.guest and read_corpus(args.guest, language).clips
    with TemporaryDirectory() as name:
        folder = Path(name)
        said, wanted = join(folder, lines(clips, guests, args.untidy), args.minutes)
        command = [sys.executable, "-m", "fastspeech2", "cut", folder / "talk.wav"]
        command += ["-o", folder / "corpus", "--language", args.language]
        begun = time.monotonic()
        subprocess.run(
            command + ["--transcript", folder / "text.txt"] * (not args.whisper), check=True
        )
        seconds, used = time.monotonic() - begun, resource.getrusage(resource.RUSAGE_CHILDREN)
        processor, megabytes = used.ru_utime + used.ru_stime, used.ru_maxrss / 1024  # on Linux
        print(f"{seconds:.1f} s, {processor:.1f} s of processor time, {megabytes:.0f} MB at most")
        score(read_corpus(folder / "corpus", language).clips, said, wanted)


if __name__ == "__main__":
    main()
