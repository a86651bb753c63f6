"""The report's pictures, as PNG files."""

import io

import numpy as np
from matplotlib.figure import Figure

from fastspeech2.audio import spectra
from fastspeech2.evaluation.clip_result import ClipResult, Measurements
from fastspeech2.evaluation.measures import ANALYSIS, STEP, WINDOW, levelled

TOP = 8000  # Hz
SIDES = (("Recording", "0.3"), ("Voice", "C1"))


def pitch_distribution(trials: list[ClipResult]) -> bytes:
    figure = Figure((9, 2.6), layout="constrained")
    axes = figure.subplots()
    takes = [trial.recording for trial in trials], [trial.voice for trial in trials]
    pitches = [np.hstack([take.voiced for take in side]) for side in takes]
    edges = np.histogram_bin_edges(np.hstack(pitches), 60)
    for hertz, (name, colour) in zip(pitches, SIDES, strict=True):
        shares = 100 * np.histogram(hertz, edges)[0] / max(len(hertz), 1)
        axes.stairs(shares, edges, color=colour, label=name, linewidth=1.5)
    axes.set(xlabel="pitch (Hz)", ylabel="% of voiced frames")
    axes.legend()
    return _png(figure)


def pair(trial: ClipResult) -> bytes:
    figure = Figure((9, 4.4))
    grid = figure.subplots(2, 2, sharex=True)
    figure.subplots_adjust(0.07, 0.11, 0.99, 0.93, 0.17, 0.3)  # several times faster than a layout
    tune, loudness = grid[:, 1]
    takes = trial.recording, trial.voice
    for take, axes, (name, colour) in zip(takes, grid[:, 0], SIDES, strict=True):
        extent = (0, take.seconds, 0, TOP / 1000)
        shown = _decibels(take)
        axes.imshow(shown, "magma", vmin=-45, vmax=35, origin="lower", aspect="auto", extent=extent)
        axes.set(title=name, ylabel="kHz")
        hertz = np.where(take.pitch > 0, take.pitch, np.nan)
        tune.plot(STEP * np.arange(len(hertz)), hertz, color=colour, label=name)
        loudness.plot(STEP * np.arange(len(take.energy)), take.energy, color=colour)
    tune.set(title="Pitch", ylabel="Hz", xlim=(0, max(take.seconds for take in takes)))
    tune.legend(loc="upper right", fontsize=8)
    loudness.set(title="Energy, with the recording's durations", xlabel="seconds")
    grid[1, 0].set(xlabel="seconds")
    return _png(figure)


def _decibels(take: Measurements) -> np.ndarray:
    """[bins, frames]"""
    spectrum = np.abs(spectra.stft(levelled(take.sound), WINDOW))[:, : WINDOW * TOP // ANALYSIS]
    return 20 * np.log10(spectrum.T + 1e-6)


def _png(figure: Figure) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=100)
    return data.getvalue()
