import itertools

import fixed
import numpy as np
import pytest
import safetensors.numpy
from praatio import textgrid

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.alignment.features import AlignerInput
from fastspeech2.alignment.forward_backward import STATES, occupancy
from fastspeech2.cli import main

ENGLISH = ["AA1", "IY1", "S", "M", "T", "UW1"]
OTHERS = ["क", "्", "ɕ1", "tʃʲ", "水", "7"]


def sample_of(symbols, frames):
    return AlignerInput(symbols, frames, np.ones(len(frames), bool), frames[:, 0] < -13)


def planted(sounds, count, seed=0):
    """Samples, and their symbols' durations. Only some of the gaps have a pause."""
    rng = np.random.default_rng(0)
    timbres = {sound: np.array([3, *3 * rng.standard_normal(11)]) for sound in sounds}
    silence, rng = np.array([-12.0, *np.zeros(11)]), np.random.default_rng(seed)
    samples, truths = [], []
    for _ in range(count):
        symbols = ["^"]
        for _ in range(rng.integers(2, 5)):
            unused = [sound for sound in sounds if sound not in symbols[-2:]]
            symbols += [*rng.choice(unused, 3, replace=False).tolist(), "_"]
        lasts = ~np.isin(symbols, ["^", "_"]) | (rng.random(len(symbols)) < 0.4)
        truths.append(rng.integers(4, 12, len(symbols)) * lasts)
        frames = np.repeat([timbres.get(symbol, silence) for symbol in symbols], truths[-1], 0)
        frames = np.float32(frames + rng.standard_normal(frames.shape))
        samples.append(sample_of(symbols, frames))
    return samples, truths


def share_right(aligner, samples, truths):
    found = [aligner.durations(sample) for sample in samples]
    assert [durations.sum() for durations in found] == [len(sample.frames) for sample in samples]
    return np.mean(np.cumsum(np.hstack(found)) == np.cumsum(np.hstack(truths)))


@pytest.mark.parametrize("seed", range(3))
def test_occupancy_is_the_sum_over_every_path(seed):
    rng = np.random.default_rng(seed)
    scores, states = rng.standard_normal((11, 4), np.float32), rng.integers(4, size=5 * STATES)
    skips = np.float32([0.5, np.nan, 1, np.nan, -1])
    expected = np.zeros((11, len(states)))
    for first, middle, last in itertools.product([False, True], repeat=3):
        said = np.array([first, True, middle, True, last])
        visited = np.flatnonzero(np.repeat(said, STATES))
        for cuts in itertools.combinations(range(1, 11), len(visited) - 1):
            path = np.repeat(visited, np.diff([0, *cuts, 11]))
            weight = np.exp(scores[range(11), states[path]].sum() + skips[~said].sum())
            expected[range(11), path] += weight
    expected /= expected.sum(1, keepdims=True)
    assert occupancy(scores, states, skips) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("sounds", [ENGLISH, OTHERS])
def test_a_planted_alignment_is_learned_from_nothing_and_stored(sounds):
    stored = safetensors.numpy.save(Aligner.learn(planted(sounds, 40)[0]).tensors)
    assert share_right(Aligner(**safetensors.numpy.load(stored)), *planted(sounds, 20, 1)) > 0.95


def test_a_symbol_that_was_never_met_lies_between_its_neighbours():
    aligner = Aligner.learn(planted(OTHERS, 40)[0])
    samples, truths = planted([*OTHERS, "ж"], 20, 1)
    assert "ж" not in aligner.units
    assert share_right(aligner, samples, truths) > 0.7


@pytest.mark.slow
def test_a_start_is_used_only_for_its_own_language():
    start = Aligner.learn(planted(ENGLISH, 40)[0])
    few, foreign = planted(ENGLISH, 2, 1)[0], planted(OTHERS, 10)[0]
    assert share_right(Aligner.learn(few, start), *planted(ENGLISH, 20, 2)) > 0.95
    assert np.array_equal(Aligner.learn(foreign, start).means, Aligner.learn(foreign).means)


def test_a_clip_may_have_no_frame_to_spare():
    samples, _ = planted(ENGLISH, 10)
    sample = sample_of(["^", "S", "_", "M", "."], samples[0].frames[:6])
    assert Aligner.learn(samples).durations(sample).tolist() == [0, 3, 0, 3, 0]


@pytest.mark.slow
def test_align_writes_textgrids(corpus, tmp_path, fails, capsys):
    assert main(["align", str(corpus / "high"), *fixed.FROM, "-o", str(tmp_path)]) == 0
    assert len(list(tmp_path.iterdir())) == 6
    grid = textgrid.openTextgrid(str(tmp_path / "c0.TextGrid"), includeEmptyIntervals=False)
    assert [w.label for w in grid.getTier("words").entries] == ["my", "sister", "sells", "fish"]
    assert [p.label for p in grid.getTier("phones").entries[:3]] == ["M", "AY1", "S"]
    capsys.readouterr()
    assert "--overwrite" in fails("align", corpus / "high", "-o", tmp_path)
