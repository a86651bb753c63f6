"""Do questions rise, are commas heard, and are phrases unbroken? All are measured in the audio."""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
import parselmouth
from systems import lines_of

from fastspeech2 import Voice

HERE = Path(__file__).parent
END_FRAMES, MIN_RISE_SEMITONES = 8, 2  # frames of 10 ms
SILENCE_DB, MIN_COMMA_SECONDS, MIN_BREAK_SECONDS = -30, 0.06, 0.2


def rises(speech):
    """Whether the last 80 ms of voice lie well above the median, by Praat."""
    pitch = parselmouth.Sound(speech.samples, speech.sample_rate).to_pitch(0.01, 60, 600)
    hertz = pitch.selected_array["frequency"]
    semitones = 12 * np.log2(hertz[hertz > 0])
    return np.median(semitones[-END_FRAMES:]) - np.median(semitones) >= MIN_RISE_SEMITONES


def pauses(speech):
    """Each word but the last, with the longest silence between its middle and the next word's."""
    size = speech.sample_rate // 100
    power = (speech.samples[: len(speech.samples) // size * size].reshape(-1, size) ** 2).mean(1)
    is_loud = power > power.mean() * 10 ** (SILENCE_DB / 10)
    middles = [round(50 * (word.start + word.end)) for word in speech.words]
    for word, start, end in zip(speech.words, middles, middles[1:], strict=False):
        loud = np.flatnonzero(np.r_[True, is_loud[start:end], True])
        yield word, (np.diff(loud).max() - 1) / 100


def cost_of_rise(voice, questions):
    """Print each speaker's Distill-MOS on yes-or-no questions, and what the rise adds to it."""
    from fastspeech2.evaluation.judges import naturalness  # it needs PyTorch

    def score(speaker):
        spoken = voice.speak_batch(questions, speaker=speaker)
        return np.mean([naturalness(one.samples, one.sample_rate) for one in spoken])

    for speaker in voice.speakers:
        rising = score(speaker)
        with patch("fastspeech2.inference.prosody.rise"):
            print(f"| `{speaker}` | {rising:.2f} | {rising - score(speaker):+.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=HERE / "phrasing.txt", help="kind|line")
    parser.add_argument("--voice", default="en")
    parser.add_argument("--quality", action="store_true", help="judge the questions instead")
    args = parser.parse_args()
    voice, rows = Voice.load(args.voice), [line.split("|") for line in lines_of(args.text)]
    if args.quality:
        cost_of_rise(voice, [line for kind, line in rows if kind == "yes-no"])
        return

    print("| | Yes-or-no questions that rise | Other lines | Commas heard | Pauses in a phrase |")
    for speaker in voice.speakers:
        spoken = [(kind, voice.speak(line, speaker=speaker)) for kind, line in rows]
        asked = np.mean([rises(one) for kind, one in spoken if kind == "yes-no"])
        others = np.mean([rises(one) for kind, one in spoken if kind != "yes-no"])
        gaps = [(w.caption.strip()[-1], s) for _, one in spoken for w, s in pauses(one)]
        heard = np.mean([seconds >= MIN_COMMA_SECONDS for end, seconds in gaps if end == ","])
        breaks = sum(seconds >= MIN_BREAK_SECONDS for end, seconds in gaps if end.isalnum())
        print(f"| `{speaker}` | {asked:.0%} | {others:.0%} | {heard:.0%} | {breaks} |")


if __name__ == "__main__":
    main()
