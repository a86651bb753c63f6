"""An evaluation as one page, with paired audio and plots."""

from fastspeech2.audio import files, level
from fastspeech2.evaluation import page, plots
from fastspeech2.evaluation.clip_result import ClipResult, Measurements
from fastspeech2.evaluation.clips import text_of
from fastspeech2.evaluation.evaluate import Evaluation
from fastspeech2.evaluation.measures import levelled
from fastspeech2.evaluation.statistics import FIGURE_FORMATS, of_voice

MAX_PLAYABLE_CLIPS = 12  # with audio and plots, at up to 1 MB each
COLUMNS = ("pitch_dtw", "energy_mae", "mcd", "word_errors", "predicted_mos")


def report(evaluation: Evaluation) -> bytes:
    results, playable = evaluation.results, evaluation.results[:MAX_PLAYABLE_CLIPS]
    columns = {name: FIGURE_FORMATS[name] for name in COLUMNS if name in evaluation.voice}

    def cells(result: ClipResult) -> list[str]:
        found = of_voice([result])
        return [found[name].show(kind.style) for name, kind in columns.items()]

    return page.render(
        "report.html",
        evaluation=evaluation,
        distribution=page.embed(plots.pitch_distribution(results), "image/png"),
        pairs=[(one, page.embed(plots.pair(one), "image/png")) for one in playable],
        columns=columns.values(),
        cells=cells,
        audio=_audio,
        text_of=text_of,
    )


def _audio(measured: Measurements) -> str:
    """At one level, because the louder of two sounds seems the better."""
    rate = measured.sound.rate
    samples = level.limit(levelled(measured.sound, rate))
    return page.embed(files.encode(samples, rate, "flac"), "audio/flac")
