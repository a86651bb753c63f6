"""The report's pictures, as PNG files."""

import io

import numpy as np
from matplotlib.figure import Figure

from fastspeech2.audio import spectra
from fastspeech2.evaluation.clip_result import ClipResult, Measurements
from fastspeech2.evaluation.measures import ANALYSIS_RATE, FFT_SIZE, FRAME_SECONDS, levelled

MAX_PLOTTED_HZ = 8000
SIDES = (("Recording", "0.3"), ("Voice", "C1"))


def pitch_distribution(results: list[ClipResult]) -> bytes:
    figure = Figure((9, 2.6), layout="constrained")
    axes = figure.subplots()
    sides = [result.recording for result in results], [result.voice for result in results]
    pitches = [np.hstack([side.voiced for side in side]) for side in sides]
    edges = np.histogram_bin_edges(np.hstack(pitches), 60)
    for hertz, (name, colour) in zip(pitches, SIDES, strict=True):
        shares = 100 * np.histogram(hertz, edges)[0] / max(len(hertz), 1)
        axes.stairs(shares, edges, color=colour, label=name, linewidth=1.5)
    axes.set(xlabel="pitch (Hz)", ylabel="% of voiced frames")
    axes.legend()
    return _png(figure)


def pair(result: ClipResult) -> bytes:
    figure = Figure((9, 4.4))
    grid = figure.subplots(2, 2, sharex=True)
    figure.subplots_adjust(0.07, 0.11, 0.99, 0.93, 0.17, 0.3)  # several times faster than a layout
    pitch_axes, energy_axes = grid[:, 1]
    sides = result.recording, result.voice
    for side, axes, (name, colour) in zip(sides, grid[:, 0], SIDES, strict=True):
        extent = (0, side.seconds, 0, MAX_PLOTTED_HZ / 1000)
        shown = _decibels(side)
        axes.imshow(shown, "magma", vmin=-45, vmax=35, origin="lower", aspect="auto", extent=extent)
        axes.set(title=name, ylabel="kHz")
        hertz = np.where(side.pitch > 0, side.pitch, np.nan)
        pitch_axes.plot(FRAME_SECONDS * np.arange(len(hertz)), hertz, color=colour, label=name)
        energy_axes.plot(FRAME_SECONDS * np.arange(len(side.energy)), side.energy, color=colour)
    pitch_axes.set(title="Pitch", ylabel="Hz", xlim=(0, max(side.seconds for side in sides)))
    pitch_axes.legend(loc="upper right", fontsize=8)
    energy_axes.set(title="Energy, with the recording's durations", xlabel="seconds")
    grid[1, 0].set(xlabel="seconds")
    return _png(figure)


def _decibels(side: Measurements) -> np.ndarray:
    """[bins, frames]"""
    bins = FFT_SIZE * MAX_PLOTTED_HZ // ANALYSIS_RATE
    spectrum = np.abs(spectra.stft(levelled(side.sound), FFT_SIZE))[:, :bins]
    return 20 * np.log10(spectrum.T + 1e-6)


def _png(figure: Figure) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=100)
    return data.getvalue()
