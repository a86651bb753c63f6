"""How good a trained voice is, and how like its speaker. See docs/own-voice.md."""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import parselmouth

from fastspeech2 import Voice
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.evaluation import judges
from fastspeech2.evaluation.clips import Waveform, recording_of
from fastspeech2.evaluation.evaluate import evaluate
from fastspeech2.voices.file import VoiceFile

RECORDINGS = 100  # clips, spread evenly over the corpus


def naturalness(sounds: list[Waveform]) -> float:
    return np.mean([judges.naturalness(*sound) for sound in sounds])


def median_pitch(sounds: list[Waveform]) -> float:
    """By Praat, since training used our own tracker."""
    found = (parselmouth.Sound(x.astype(float), rate).to_pitch(0.01, 50) for x, rate in sounds)
    hertz = np.hstack([pitch.selected_array["frequency"] for pitch in found])
    return np.median(hertz[hertz > 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice")
    parser.add_argument("corpus", type=Path, help="of one speaker, which it was trained on")
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("--base", default="en", help="the voice that it started from")
    args = parser.parse_args()

    voice, lines = Voice.load(args.voice), args.text.read_text("utf-8").strip().splitlines()
    spoken = [Waveform(voice.speak(line).samples, voice.sample_rate) for line in lines]
    clips = read_corpus(args.corpus).clips
    recorded = [recording_of(clip) for clip in clips[:: -(-len(clips) // RECORDINGS)]]
    print({key: voice.card[key] for key in ("minutes", "steps", "best_step")})
    print(f"Distill-MOS {naturalness(spoken):.2f}, recordings {naturalness(recorded):.2f}")
    heard = [judges.transcribe(*sound) for sound in spoken]
    print(f"word errors {judges.word_error_rate(lines, heard):.1%}")
    ours, theirs = median_pitch(spoken), median_pitch(recorded)
    apart = f"{12 * np.log2(ours / theirs):+.2f} semitones"
    print(f"median pitch {ours:.1f} Hz, recordings {theirs:.1f}: {apart}")

    new = evaluate(args.voice, args.corpus, judges=False)
    with TemporaryDirectory() as folder:  # told what the voice heard, the base gets the same clips
        base = Path(folder) / "base.voice"
        replace(VoiceFile.load(args.base), heard=VoiceFile.load(args.voice).heard).save(base)
        old = evaluate(base, args.corpus, judges=False)
    after, before = (one.voice["mcd"].value for one in (new, old))
    change = f"{after / before - 1:+.0%}"
    print(f"MCD on {len(new.results)} held-out clips {after:.2f} dB, base {before:.2f}: {change}")


if __name__ == "__main__":
    main()
