"""Word errors at high speeds, beside normal speech that `sox tempo -s` has sped up."""

import argparse
import subprocess
from pathlib import Path

import numpy as np
import soxr
import torch
from systems import lines_of
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from fastspeech2 import Voice
from fastspeech2.evaluation import judges

RECOGNISER = "openai/whisper-base"
MAX_TOKENS = 30  # for a sentence: Whisper can repeat itself without end


def through_sox(speech, speed):
    raw = ["-t", "f32", "-r", str(speech.sample_rate), "-c", "1", "-"]
    command = ["sox", *raw, *raw, "tempo", "-s", str(speed)]
    return np.frombuffer(subprocess.check_output(command, input=speech.samples.tobytes()), "f")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    parser.add_argument("--voice", default="en")
    parser.add_argument("--speaker")
    args = parser.parse_args()
    voice, lines = Voice.load(args.voice), lines_of(args.text)
    processor = WhisperProcessor.from_pretrained(RECOGNISER)
    model = WhisperForConditionalGeneration.from_pretrained(RECOGNISER).eval()

    @torch.inference_mode()
    def transcribe(samples):
        samples = np.pad(soxr.resample(samples, voice.sample_rate, 16_000), 3200)
        given = processor(samples, sampling_rate=16_000, return_tensors="pt").input_features
        tokens = model.generate(given, language="en", max_new_tokens=MAX_TOKENS)
        return processor.decode(tokens[0], skip_special_tokens=True)

    plain = [*voice.speak_batch(lines, speaker=args.speaker)]
    for speed in (2, 3):
        ours = [x.samples for x in voice.speak_batch(lines, speaker=args.speaker, speed=speed)]
        for name, clips in (("speed", ours), ("sox", [through_sox(x, speed) for x in plain])):
            errors = judges.word_error_rate(lines, [*map(transcribe, clips)])
            print(f"{name} {speed}: {errors:.1%}", flush=True)


if __name__ == "__main__":
    main()
