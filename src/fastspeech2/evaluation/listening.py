"""A blind listening test: a page for raters, and its key."""

import secrets
from itertools import combinations
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fastspeech2.audio import files, level, spectra
from fastspeech2.audio.resampling import PASSBAND
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.errors import InputError
from fastspeech2.evaluation import page
from fastspeech2.evaluation.clips import Waveform, cast, held_out, recording_of, text_of
from fastspeech2.evaluation.listening_key import SCALES, Key, Kind, Sample
from fastspeech2.evaluation.measures import levelled
from fastspeech2.speech.voice import Voice
from fastspeech2.voices.file import VoiceFile

RECORDINGS = "recordings"
LETTERS = "bcdfghjkmnpqrstvwxz"  # they spell nothing that a spreadsheet would convert
QUIET = 35  # dB below the loudest frame: silence, where a sound starts and ends
EDGE = 4  # frames that are kept beyond that, and faded
MARGIN = 0.15  # seconds of silence at both ends
LARGEST = 300 * 10**6  # bytes of audio: a browser cannot open a page much larger


def listening_test(
    voices: list[str],
    corpus: Path,
    kind: Kind = "mos",
    clips: int = 20,
    speaker: str | None = None,
    recordings: bool = True,
    encoding: str | None = None,
) -> tuple[bytes, Key]:
    systems = [RECORDINGS] * recordings + voices
    if len(set(systems)) < len(systems):
        raise InputError(f"{max(systems, key=systems.count)} is given twice")
    if kind == "cmos" and len(systems) < 2:
        raise InputError("CMOS compares two systems: add a voice, or keep the recordings")
    loaded = {name: VoiceFile.load(name) for name in voices}
    chosen = held_out(corpus, loaded, clips, speaker, encoding)
    players = [(Voice.load(name), cast(file, chosen, speaker)) for name, file in loaded.items()]

    audio: dict[str, bytes] = {}
    samples: dict[str, Sample] = {}
    trials: list[tuple[str, ...]] = []
    for clip in tqdm(chosen, "speaking", unit="clip"):
        sounds = [recording_of(clip)] if recordings else []
        for voice, speakers in players:
            speech = voice.speak(text_of(clip), speaker=speakers[clip.speaker])
            sounds.append(Waveform(np.nan_to_num(speech.samples), speech.sample_rate))
        names = [_name() for _ in systems]
        for name, system, sound in zip(names, systems, disguise(sounds), strict=True):
            audio[name] = files.encode(*sound, "wav")  # compressed, its size would tell
            samples[name] = Sample(system=system, clip=f"{clip.speaker}/{clip.name}")
        # Every pair is compared: a baseline would stand out by being played more often.
        trials += combinations(sorted(names), 1 if kind == "mos" else 2)
        if sum(map(len, audio.values())) > LARGEST:
            raise InputError("the page would be too large for a browser: ask for fewer --clips")

    key = Key(test=_name(), kind=kind, systems=systems, samples=samples)
    test = {"name": key.test, "trials": sorted(trials), "letters": LETTERS}
    sources = {name: page.embed(audio[name], "audio/wav") for name in sorted(audio)}
    return page.render("test.html", kind=kind, scale=SCALES[kind], test=test, audio=sources), key


def disguise(sounds: list[Waveform]) -> list[Waveform]:
    """Versions of one sentence, with the same rate, band, level, first silence and length."""
    rate = min(sound.rate for sound in sounds)
    parts = [_trim(_narrow(levelled(sound, rate))) for sound in sounds]
    margin, longest = round(MARGIN * rate), max(map(len, parts))
    parts = [np.pad(part, (margin, margin + longest - len(part))) for part in parts]
    return [Waveform(level.limit(levelled(Waveform(part, rate), rate)), rate) for part in parts]


def _narrow(samples: Floats) -> Floats:
    """Takes off the top of the band, which would show which sounds were resampled."""
    spectrum = np.fft.rfft(samples)
    gain = np.interp(np.linspace(0, 1, len(spectrum)), [PASSBAND - 0.03, PASSBAND], [1, 0])
    return np.fft.irfft(spectrum * gain, len(samples)).astype(np.float32)


def _trim(samples: Floats) -> Floats:
    energy = spectra.energy(samples)
    first, last = np.flatnonzero(energy > energy.max() - QUIET)[[0, -1]]
    part = np.pad(samples, EDGE * HOP)[first * HOP : (last + 1 + 2 * EDGE) * HOP]
    ramp = np.minimum(np.arange(len(part), dtype=np.float32) / (EDGE * HOP), 1)
    return part * ramp * ramp[::-1]


def _name() -> str:
    """Not from a seed, which would let anyone with this code rebuild the key."""
    return "".join(secrets.choice(LETTERS) for _ in range(10))
