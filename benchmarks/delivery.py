"""Is a voice flat, or does it buzz? Its speech beside recordings of texts that it never heard."""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
import parselmouth
import soxr

from fastspeech2 import Voice
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.evaluation.clips import recording_of

RATE = 24_000
EDGES = (0, 1000, 2000, 4000, 8000)  # Hz
FINE = 4  # times the rate: a whole sample is a third of a period at the top
STRAY = 10  # semitones from the median, beyond which the tracker has jumped an octave


def track(samples):
    """The times and Hz of the voiced frames, by Praat."""
    pitch = parselmouth.Sound(samples, RATE).to_pitch(0.01, 60, 500)
    hertz = pitch.selected_array["frequency"]
    return pitch.xs()[hertz > 0], hertz[hertz > 0]


def harmonicity(samples, times, hertz):
    """[frames, bands], in dB: from how well two periods match the two that start a period later."""
    spectrum, bins = np.fft.rfft(samples), np.fft.rfftfreq(len(samples), 1 / RATE)
    masks = np.array([(low <= bins) & (bins < high) for low, high in pairwise(EDGES)])
    margin = RATE * FINE // 10
    bands = np.pad(np.fft.irfft(spectrum * masks, FINE * len(samples)), ((0, 0), (margin, margin)))
    rows = []
    for time, period in zip(times * RATE * FINE, RATE * FINE / hertz, strict=True):
        start, span = margin + round(time - 1.5 * period), np.arange(0, round(2 * period), FINE)
        lags = np.arange(round(0.97 * period), round(1.03 * period) + 1)
        now, later = bands[:, None, start + span], bands[:, start + lags[:, None] + span]
        match = (now * later).sum(2) / np.sqrt((now**2).sum(2) * (later**2).sum(2) + 1e-30)
        rows.append(match.max(1).clip(0.01, 0.999))
    return 10 * np.log10(rows / (1 - np.array(rows)))


def figures(sounds):
    """The deviation of pitch in semitones, and each band's harmonic-to-noise ratio."""
    sounds = [soxr.resample(samples.astype(float), rate, RATE) for samples, rate in sounds]
    tracks = [*map(track, sounds)]
    semitones = 12 * np.log2(np.hstack([hertz for _, hertz in tracks]))
    ratios = np.vstack([harmonicity(x, *found) for x, found in zip(sounds, tracks, strict=True)])
    return semitones[np.abs(semitones - np.median(semitones)) < STRAY].std(), *ratios.mean(0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="with a folder for each speaker to compare")
    parser.add_argument("--voice", default="en")
    args = parser.parse_args()
    voice, clips = Voice.load(args.voice), read_corpus(args.corpus).clips

    print("| | Pitch σ |", " | ".join(f"{a} to {b} Hz" for a, b in pairwise(EDGES)), "|")
    for speaker in sorted({clip.speaker for clip in clips}):
        own = [clip for clip in clips if clip.speaker == speaker]
        texts = ("".join(word.caption for word in clip.words) for clip in own)
        spoken = [(x.samples, x.sample_rate) for x in voice.speak_batch(texts, speaker=speaker)]
        ours, theirs = figures(spoken), figures(map(recording_of, own))
        cells = (f"{a:.2f} ({b:.2f})" for a, b in zip(ours, theirs, strict=True))
        print(f"| `{speaker}` (recordings) |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
