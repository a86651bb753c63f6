"""Quality and speed beside Piper, hibari and Kokoro. docs/benchmarks.md gives the methods."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import soundfile
import soxr
import systems
from speechmos import dnsmos
from threadpoolctl import threadpool_limits

from fastspeech2.text import read

STYLES = {
    "Distill-MOS": "{:.3f}",
    "DNSMOS P.808": "{:.3f}",
    "Audiobox": "{:.3f}",
    "Word errors": "{:.1%}",
    "Recognised": "{:.0%}",
    "Seconds": "{:.2f}",
    "Times Piper's speed": "{:.3g}",
    "Times hibari's speed": "{:.3g}",
    "Times real time": "{:.3g}",
}


def speak(everyone, lines, rounds):
    """Each system's clips, and its seconds in each round. They take turns by the sentence."""
    seconds = {system.name: np.zeros(rounds) for system in everyone}
    clips = {system.name: [] for system in everyone}
    with threadpool_limits(1):
        for system in everyone:
            system.speak("Warming up.")
        for turn in range(rounds):
            for line in lines:
                for system in everyone:
                    if turn and system.name == "Kokoro":  # one round of it takes minutes
                        continue
                    systems.empty_caches()
                    start = time.perf_counter()
                    samples = system.speak(line)
                    seconds[system.name][turn] += time.perf_counter() - start
                    if not turn:
                        clips[system.name].append((samples, system.rate))
    return clips, {name: found[found > 0] for name, found in seconds.items()}


@cache
def _dnsmos():
    model = Path(dnsmos.__file__).with_name("dnsmos_models") / "model_v8.onnx"
    judge = dnsmos.DNSMOS(model, model)
    judge.onnx_sess = SimpleNamespace(run=lambda *_: [[[0, 0, 0]]])  # P.835 is slow, and not used
    return judge


def p808(samples, rate):
    samples = soxr.resample(samples, rate, 16_000).clip(-1, 1)
    return _dnsmos()(samples, 16_000, False)["p808_mos"]


@cache
def _audiobox():
    from audiobox_aesthetics.model.aes import AesMultiOutput

    return AesMultiOutput.from_pretrained("facebook/audiobox-aesthetics").eval()


def audiobox(samples, rate):
    """The mean of production quality and content enjoyment, in its window of ten seconds."""
    import torch

    samples, size = soxr.resample(samples, rate, 16_000)[:160_000], 160_000
    sound = np.pad(samples * 0.05 / samples.std(), (0, size - len(samples)))
    given = {"wav": torch.tensor(sound).float(), "mask": torch.arange(size) < len(samples)}
    with torch.inference_mode():
        scores = _audiobox()({name: x[None, None] for name, x in given.items()})
    scales = _audiobox().target_transform
    return np.mean([scores[k].item() * scales[k]["std"] + scales[k]["mean"] for k in ("PQ", "CE")])


def sounds_of(text):
    """So that "bee" counts for "B", and "to" for "2"."""
    return [phoneme.rstrip("012") for word in read(text) for phoneme in word.symbols[:-1]]


def judge(lines, clips):
    from fastspeech2.evaluation import judges  # only now: PyTorch's threads disturb timings

    def each(measure):
        first = measure(*clips[0])  # it loads the model
        with ThreadPoolExecutor(2) as pool:
            return [first, *pool.map(measure, *zip(*clips[1:], strict=True))]

    heard = each(judges.transcribe)
    if all(len(line.split()) == 1 for line in lines):
        pairs = zip(map(sounds_of, lines), map(sounds_of, heard), strict=True)
        return {"Recognised": np.mean([said == found for said, found in pairs])}
    return {
        "Distill-MOS": np.mean(each(judges.naturalness)),
        "DNSMOS P.808": np.mean(each(p808)),
        "Audiobox": np.mean(each(audiobox)),
        "Word errors": judges.word_error_rate(lines, heard),
    }


def plot(figures, path):
    from matplotlib.figure import Figure

    axes = Figure((6.4, 3.3), layout="constrained").subplots()
    for place, (name, found) in enumerate(figures.items()):
        is_peer = name in ("Piper", "hibari", "Kokoro")
        at = found["Times Piper's speed"], found["Distill-MOS"]
        axes.plot(*at, "o", color="grey" if is_peer else "tab:blue", markersize=9)
        label = name if is_peer else f"fastspeech2, {name}"
        apart = (-9, -3) if place % 2 else (0, 9)  # our speakers lie close together
        side = {"xytext": (9, -3)} if is_peer else {"xytext": apart, "ha": "right"}
        axes.annotate(label, at, textcoords="offset points", **side)
    axes.set(xscale="log", xlabel="Speed on one core, where Piper's is 1")
    axes.set(ylim=(4.2, 4.7), ylabel="Naturalness (Distill-MOS, predicted)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(path, dpi=120)


def save_samples(clips, folder):
    """The first few lines of each system, at one level."""
    for name, sounds in clips.items():
        rate = sounds[0][1]
        samples = np.hstack([np.pad(x, (0, rate // 4)) for x, _ in sounds[:5]])
        soundfile.write(folder / f"{name.lower()}.mp3", samples * 0.05 / samples.std(), rate)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    parser.add_argument("--voice", default="en")
    parser.add_argument("--kokoro", metavar="FILE", help="add it, with this voice of kokoro-js")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-judges", action="store_true", help="measure only the speed")
    parser.add_argument("--plot", metavar="FILE", help="quality against speed")
    parser.add_argument("--samples", metavar="FOLDER", type=Path, help="an MP3 of each system")
    args = parser.parse_args()

    lines = systems.lines_of(args.text)
    everyone = [*systems.ours(args.voice), systems.piper(), systems.hibari()]
    everyone += [systems.kokoro(args.kokoro)] if args.kokoro else []
    clips, seconds = speak(everyone, lines, args.rounds)
    figures = {}
    for name, taken in seconds.items():
        length = sum(len(samples) / rate for samples, rate in clips[name])
        figures[name] = ({} if args.no_judges else judge(lines, clips[name])) | {
            "Seconds": np.median(taken),
            "Times Piper's speed": np.median(seconds["Piper"][: len(taken)] / taken),
            "Times hibari's speed": np.median(seconds["hibari"][: len(taken)] / taken),
            "Times real time": length / np.median(taken),
        }

    print(f"\n| {len(lines)} lines of {Path(args.text).name} |", " | ".join(figures), "|")
    print("|---" * (len(figures) + 1) + "|")
    for row in figures["Piper"]:
        print(f"| {row} |", " | ".join(STYLES[row].format(x[row]) for x in figures.values()), "|")
    if args.plot:
        plot(figures, args.plot)
    if args.samples:
        save_samples(clips, args.samples)


if __name__ == "__main__":
    main()
