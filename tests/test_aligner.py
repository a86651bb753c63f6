import numpy as np
import pytest
from praatio import textgrid

from fastspeech2.cli import main
from fastspeech2.corpus.aligner import Aligner, Sample
from fastspeech2.corpus.search import STATES, search

SOUNDS = ["AA1", "IY1", "S", "M", "T", "UW1"]


def planted(rng):
    """Symbols and their durations, with a pause in only some of the gaps."""
    symbols = ["^"]
    for _ in range(rng.integers(2, 5)):
        sounds = [sound for sound in SOUNDS if sound not in symbols[-2:]]
        symbols += [*rng.choice(sounds, 3, replace=False), "_"]
    gaps = np.isin(symbols, ["^", "_"])
    durations = rng.integers(4, 12, len(symbols)) * (~gaps | (rng.random(len(symbols)) < 0.4))
    return symbols, durations


@pytest.mark.parametrize("seed", range(10))
def test_search_finds_planted_paths(seed):
    rng = np.random.default_rng(seed)
    paths, scores, costs = [], [], []
    for symbols, durations in (planted(rng) for _ in range(4)):
        path = np.hstack(
            [i * STATES + np.arange(n) * STATES // max(n, 1) for i, n in enumerate(durations)]
        )
        score = rng.random((len(path), STATES * len(symbols)), np.float32)
        score[np.arange(len(path)), path] += 5
        paths.append(path.tolist())
        scores.append(score)
        costs.append(np.where(np.isin(symbols, ["^", "_"]), 1, np.nan).astype(np.float32))
    assert [path.tolist() for path in search(scores, costs)] == paths


def test_a_planted_alignment_is_learned_from_nothing():
    rng = np.random.default_rng(0)
    silence = np.array([-12.0, *np.zeros(11)])
    timbres = {sound: np.array([3, *3 * rng.standard_normal(11)]) for sound in SOUNDS}
    truths = [planted(rng) for _ in range(40)]
    samples = []
    for symbols, durations in truths:
        frames = np.repeat([timbres.get(symbol, silence) for symbol in symbols], durations, 0)
        samples.append(Sample(symbols, np.float32(frames + rng.standard_normal(frames.shape))))
    found = list(Aligner.learn(samples).durations(samples))
    assert [d.sum() for d in found] == [len(sample.frames) for sample in samples]
    errors = np.hstack([np.cumsum(a - b) for a, (_, b) in zip(found, truths, strict=True)])
    assert np.mean(errors == 0) > 0.98


def test_align_writes_textgrids(corpus, tmp_path, fails, capsys):
    assert main(["align", str(corpus / "high"), "-o", str(tmp_path)]) == 0
    assert len(list(tmp_path.iterdir())) == 6
    grid = textgrid.openTextgrid(str(tmp_path / "c0.TextGrid"), includeEmptyIntervals=False)
    assert [w.label for w in grid.getTier("words").entries] == ["my", "sister", "sells", "fish"]
    assert [p.label for p in grid.getTier("phones").entries[:3]] == ["M", "AY1", "S"]
    capsys.readouterr()
    assert "--overwrite" in fails("align", corpus / "high", "-o", tmp_path)


def test_real_speech_is_aligned_within_20_ms_of_mfa(ljspeech, capsys):
    assert main(["align", str(ljspeech), "--against", str(ljspeech / "textgrids")]) == 0
    count, _, _, mean, *_ = capsys.readouterr().out.split()
    assert int(count) > 6000
    assert float(mean) < 20
