"""How exactly the controls act, measured in the audio. Pitch is tracked by Praat."""

import argparse
import copy
from pathlib import Path

import numpy as np
import parselmouth

from fastspeech2 import Voice

STEP = 0.005  # seconds
LOWEST = 45  # Hz: a low voice that is lowered further passes the usual floor
EDITS = [
    *({"pitch": semitones} for semitones in (-5, -2, 3, 7)),
    *({"speed": factor} for factor in (0.5, 0.8, 1.25, 2)),
    *({"energy": decibels} for decibels in (-12, -6, 3)),
]


def track(samples, rate, floor=75):
    """Times, and pitch in semitones with NaN where there is none."""
    pitch = parselmouth.Sound(samples.astype(float), rate).to_pitch_ac(STEP, floor)
    hertz = pitch.selected_array["frequency"]
    return pitch.xs(), 12 * np.log2(np.where(hertz > 0, hertz, np.nan))


class Take:
    def __init__(self, speech):
        self.speech = speech
        self.times, self.pitch = track(speech.samples, speech.sample_rate, LOWEST)

    def pitches(self, words):
        """At nine places in each phoneme, so that takes of different lengths can be compared."""
        spans = [span for i in words for span in self.speech.words[i].phoneme_times]
        times = np.hstack([np.linspace(*span, 11)[1:-1] for span in spans])
        return np.interp(times, self.times, self.pitch)

    def sound(self, words):
        rate, found = self.speech.sample_rate, [self.speech.words[i] for i in words]
        spans = [(round(word.start * rate), round(word.end * rate)) for word in found]
        return np.hstack([self.speech.samples[start:end] for start, end in spans])


def errors(plain, edited, words, speed=1, pitch=0, energy=0):
    """What was got less what was asked: semitones, percent of length, and dB."""
    shifts = edited.pitches(words) - plain.pitches(words)
    before, after = plain.sound(words), edited.sound(words)
    excess = abs(len(after) - len(before) / speed)
    is_within_frame = len(words) == 1 and excess <= 260
    return (
        np.nanmedian(shifts) - pitch if np.isfinite(shifts).sum() > 4 else np.nan,
        0 if is_within_frame else 100 * excess * speed / len(before),
        10 * np.log10(np.mean(after**2) / np.mean(before**2)) - energy,
    )


def accuracy(voice, lines, speaker):
    found, peak = {}, 0
    for line in lines:
        score = voice.plan(line, speaker=speaker)
        plain, everything = Take(voice.speak(score)), range(len(score.words))
        longest = max(everything, key=lambda i: len(score.words[i].phonemes))
        others = [i for i in everything if abs(i - longest) > 1]
        for edit in EDITS:
            (control,) = edit
            whole = Take(voice.speak(score, **edit))
            edited = copy.deepcopy(score)
            edited.words[longest].adjust(**edit)
            one = Take(voice.speak(edited))
            peak = max(peak, *(np.abs(take.speech.samples).max() for take in (whole, one)))
            for scope, rows in {
                "the sentence": [errors(plain, whole, everything, **edit)],
                "one word": [errors(plain, one, [longest], **edit)],
                "words not beside it": [errors(plain, one, [i]) for i in others],
            }.items():
                found.setdefault((control, scope), []).extend(rows)
    print(f"{speaker}: error as mean / 95th percentile / largest; highest sample {peak:.2f}")
    for (control, scope), rows in found.items():
        cells = (
            f"{np.nanmean(x):.2f} / {np.nanpercentile(x, 95):.2f} / {np.nanmax(x):.2f} {unit}"
            for x, unit in zip(np.abs(rows).T, ("st", "%", "dB"), strict=True)
        )
        print(f"  {control:7}{scope:20}", *(f"{cell:25}" for cell in cells))


def variation(voice, lines, speaker):
    from fastspeech2.evaluation import judges

    distances, scores = [], []
    for number, line in enumerate(lines):
        ways = [{}, *({"variation": 1, "seed": 2 * number + i} for i in (0, 1))]
        speeches = [voice.speak(line, speaker=speaker, **way) for way in ways]
        a, b = (Take(s).pitches(range(len(s.words))) for s in speeches[1:])
        apart = (a - b)[np.abs(a - b) < 6]  # more is the tracker jumping an octave
        distances.append(np.sqrt(np.mean(apart**2)))
        scores.append([judges.naturalness(s.samples, s.sample_rate) for s in speeches])
    plain, *varied = np.mean(scores, 0)
    print(
        f"{speaker}: two seeds lie {np.mean(distances):.2f} st apart (least {min(distances):.2f}); "
        f"Distill-MOS {plain:.2f} plain, {np.mean(varied):.2f} varied"
    )


def quality(voice, lines, speaker):
    from fastspeech2.evaluation import judges

    for edit in ({}, {"pitch": -4}, {"pitch": 4}, {"speed": 0.75}, {"speed": 1.5}, {"speed": 2}):
        speeches = voice.speak_batch(lines, speaker=speaker, **edit)
        score = np.mean([judges.naturalness(s.samples, s.sample_rate) for s in speeches])
        print(f"{speaker}: Distill-MOS {score:.2f}", edit or "plain")


MEASURES = {measure.__name__: measure for measure in (accuracy, quality, variation)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "text", nargs="?", type=Path, default=Path(__file__).parent / "everyday.txt"
    )
    parser.add_argument("--voice")
    parser.add_argument("--measure", choices=MEASURES, default="accuracy")
    args = parser.parse_args()
    voice, lines = Voice.load(args.voice), args.text.read_text("utf-8").splitlines()
    for speaker in voice.speakers[:2]:
        MEASURES[args.measure](voice, lines, speaker)


if __name__ == "__main__":
    main()
