"""Quality, speed and start-up beside Piper, in one run. docs/benchmarks.md gives the methods."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from threadpoolctl import threadpool_limits

from fastspeech2 import Voice

PIPER = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# A child's peak memory includes its parent's at the fork, so a small process starts each command.
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(json.dumps([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)[2]]))
"""


def load_piper():
    hf_hub_download(PIPER[0], PIPER[1] + ".json")
    path = hf_hub_download(*PIPER)
    voice = PiperVoice.load(path)
    options = onnxruntime.SessionOptions()  # Piper has no thread option
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def speak(text):
        chunks = [chunk.audio_float_array for chunk in voice.synthesize(text)]
        return np.concatenate(chunks), voice.config.sample_rate

    return speak, [sys.executable, "-m", "piper", "-m", path, "-f", "{}", "--", "Hello."]


def load_ours(name, speaker):
    voice = Voice.load(name, threads=1)

    def speak(text):
        return voice.speak(text, speaker=speaker).samples, voice.sample_rate

    return speak, [
        sys.executable,
        "-m",
        "fastspeech2",
        "say",
        "Hello.",
        "--voice",
        name,
        "-o",
        "{}",
    ]


def time_speaking(speakers, lines, rounds):
    """Each system's audio, and its seconds in each round. They take turns by the sentence."""
    seconds, audio = np.zeros((len(speakers), rounds)), [{} for _ in speakers]
    with threadpool_limits(1):
        for speak in speakers:
            speak("Warming up.")
        for turn in range(rounds):
            for number, line in enumerate(lines):
                for system, speak in enumerate(speakers):
                    start = time.perf_counter()
                    audio[system][number] = speak(line)
                    seconds[system, turn] += time.perf_counter() - start
    return [list(clips.values()) for clips in audio], seconds


def time_processes(commands, rounds=5):
    """The median seconds and megabytes of each command."""
    with TemporaryDirectory() as folder:
        out = os.path.join(folder, "hello.wav")
        commands = [[out if part == "{}" else part for part in command] for command in commands]
        runs = [
            [
                json.loads(subprocess.check_output([sys.executable, "-c", LAUNCHER, *c]))
                for c in commands
            ]
            for _ in range(rounds)
        ]
    seconds, memory = np.median(runs, axis=0).T
    return seconds, memory / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    parser.add_argument("--voice", default="en")
    parser.add_argument("--speaker")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    lines = [line for line in Path(args.text).read_text("utf-8-sig").splitlines() if line.strip()]

    speakers, commands = zip(load_ours(args.voice, args.speaker), load_piper(), strict=True)
    audio, seconds = time_speaking(speakers, lines, args.rounds)
    start_up, memory = time_processes(commands)

    from fastspeech2.evaluation import judges  # only now: PyTorch's threads disturb timings

    scores = [mean(judges.naturalness(*clip) for clip in clips) for clips in audio]
    heard = [[judges.transcribe(*clip) for clip in clips] for clips in audio]
    errors = [judges.word_error_rate(lines, transcripts) for transcripts in heard]
    lengths = [sum(len(samples) / rate for samples, rate in clips) for clips in audio]
    typical = np.median(seconds, axis=1)

    print(f"\n| {len(lines)} lines of {Path(args.text).name} | fastspeech2 | Piper | Ratio |")
    print("|---|---|---|---|")
    for name, values, style, ratio in [
        ("Distill-MOS (predicted)", scores, "{:.2f}", None),
        ("Word errors", errors, "{:.1%}", None),
        ("Text to samples, one thread", typical, "{:.2f} s", median(seconds[1] / seconds[0])),
        ("Times real time", lengths / typical, "{:.0f}", None),
        ('`say "Hello."`, time', start_up, "{:.2f} s", start_up[1] / start_up[0]),
        ('`say "Hello."`, memory', memory, "{:.0f} MB", memory[1] / memory[0]),
    ]:
        ours, theirs = map(style.format, values)
        print(f"| {name} | {ours} | {theirs} | {f'1/{ratio:.1f}' if ratio else ''} |")


if __name__ == "__main__":
    main()
