"""How many spoiled transcripts are named, by an aligner learned on the spoiled corpus."""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.corpus.aligning import learn_aligner, make_recordings
from fastspeech2.corpus.first_word import lacking_first_word
from fastspeech2.corpus.mismatch import mismatches
from fastspeech2.corpus.prepare import analyse_clips
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.voices.file import VoiceFile

KINDS = ["clean", "swapped", "halves", "shifted", "first-word"]


def spoil(kind, texts, rng):
    """New words for some of the texts, by their places. They come in order of length."""
    if kind == "shifted":
        order = rng.sample(range(len(texts)), len(texts))
        return {i: texts[j] for i, j in zip(order, [*order[1:], order[0]], strict=True)}
    if kind == "first-word":
        chosen = rng.sample([i for i, text in enumerate(texts) if len(text) > 1], 10)
        return {i: texts[i][1:] for i in chosen}
    firsts = rng.sample(range(0, len(texts) - 1, 2), 0 if kind == "clean" else 5)
    if kind == "swapped":
        return {i + k: texts[i + 1 - k] for i in firsts for k in (0, 1)}
    halves = {i: texts[i][: (len(texts[i]) + 1) // 2] for i in firsts}
    return halves | {i + 1: texts[i + 1] + half for i, half in halves.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("kinds", nargs="+", choices=KINDS)
    parser.add_argument("--language", default="en")
    parser.add_argument("--clips", type=int, default=100)
    args = parser.parse_args()
    clips = read_corpus(args.corpus, args.language).clips
    clips = random.Random(0).sample(clips, min(args.clips, len(clips)))
    start = Aligner(**VoiceFile.load("en").aligner)
    with TemporaryDirectory() as cache:
        clean, _ = analyse_clips(clips, Path(cache), 24_000)
        for seed, kind in enumerate(args.kinds):
            texts = [recording.clip.words for recording in clean]
            spoiled = spoil(kind, texts, random.Random(seed))
            cached = [
                (replace(one.clip, words=spoiled.get(i, texts[i])), one.features)
                for i, one in enumerate(clean)
            ]
            recordings, _ = make_recordings(cached, 24_000)
            aligner = learn_aligner(recordings, start)
            named = mismatches(recordings, aligner) + lacking_first_word(recordings, aligner)
            kept = {one.features for one in recordings} - {one.features for one in named}
            out = {i for i, one in enumerate(clean) if one.features not in kept}
            print(
                f"{kind}: {len(out & {*spoiled})} of {len(spoiled)} left out, "
                f"and {len(out - {*spoiled})} of the other {len(clean) - len(spoiled)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
