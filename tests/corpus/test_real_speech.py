"""The aligner on whole recordings: untidy ones, and ones with the wrong words."""

from dataclasses import replace

import fixed
import numpy as np
import pytest
import soundfile

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.audio import files
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import HOP, RATE
from fastspeech2.corpus.aligning import align, learn_aligner
from fastspeech2.corpus.mismatch import mismatches
from fastspeech2.corpus.prepare import analyse_clips
from fastspeech2.corpus.reader import read_corpus

pytestmark = pytest.mark.slow

LEAD = 600  # frames


@pytest.fixture(scope="module")
def known():
    return Aligner(**fixed.voice_file().aligner)


@pytest.fixture(scope="module")
def real(ljspeech, tmp_path_factory):
    """Twenty short clips."""
    clips = sorted(read_corpus(ljspeech).clips, key=lambda clip: len(clip.words))[5:25]
    return analyse_clips(clips, tmp_path_factory.mktemp("features"), RATE)[0]


def with_words(recording, other):
    return replace(recording, clip=replace(recording.clip, words=other.clip.words))


def onsets(recordings, start):
    found = align(recordings, learn_aligner(recordings, start))
    return {one.clip.name: np.cumsum(one.durations) for one in found}


@pytest.mark.parametrize("adapted", [True, False])
def test_long_silences_clicks_and_telephones_move_few_boundaries(real, known, tmp_path, adapted):
    rng, clips = np.random.default_rng(0), []
    for i, recording in enumerate(real):
        samples = np.pad(files.read(recording.clip.audio, 60), LEAD * HOP * (i % 2))
        if i % 4 == 1:
            samples += 0.002 * rng.standard_normal(len(samples), np.float32)
            samples[RATE : RATE + 50] = 0.8
        rate = [8000, 48_000, RATE][i % 3]
        clips.append(replace(recording.clip, audio=tmp_path / f"{i}.wav"))
        soundfile.write(clips[-1].audio, resample(samples, RATE, rate) / (1 + i), rate)
    untidy, _ = analyse_clips(clips, tmp_path, RATE)
    start = known if adapted else None
    before, after = onsets(real, start), onsets(untidy, start)
    assert all(after[one.clip.name][-1] == one.frames for one in untidy)
    moves = [(after[c.name] - before[c.name])[:-1] - LEAD * (i % 2) for i, c in enumerate(clips)]
    assert np.mean(np.abs(np.hstack(moves)) <= 3) > (0.95 if adapted else 0.8)
    assert np.abs(np.hstack(moves)).max() < 40


def test_swapped_transcripts_of_similar_length_are_named(real, known):
    spoiled = [*real[:-2], with_words(real[-2], real[-1]), with_words(real[-1], real[-2])]
    named = mismatches(spoiled, learn_aligner(spoiled, known))
    assert [recording.clip.name for recording in named] == [one.clip.name for one in real[-2:]]


def test_a_known_aligner_notices_rows_that_are_off_by_one(real, known):
    shifted = [*map(with_words, real[-10:], real[-11:])]
    assert len(mismatches(shifted, known)) >= 9
    assert not mismatches(real[-10:], known)


@pytest.mark.parametrize("speakers", ["low", "high", ""])
@pytest.mark.parametrize("language", ["en", "characters"])
def test_nothing_is_named_in_a_tiny_corpus(corpus, known, tmp_path, speakers, language):
    clips = read_corpus(corpus / speakers, language).clips
    recordings, _ = analyse_clips(clips, tmp_path, RATE)
    for start in (None, known):
        assert not mismatches(recordings, learn_aligner(recordings, start))
