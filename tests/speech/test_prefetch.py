"""More threads, and batches, change nothing that is said."""

import gc
import random
import subprocess
import sys
import threading
import time
from itertools import count, islice

import fixed
import numpy as np
import pytest
from fixed import SENTENCES

from fastspeech2 import InputError, Voice
from fastspeech2.cli import main
from fastspeech2.speech.prefetch import MAX_ITEMS_PER_THREAD, Prefetcher

TEXT = " ".join(SENTENCES * 4)
CUES = "1\n00:00:01,000 --> 00:00:03,000\nOne. Two.\n\n2\n00:00:25,000 --> 00:00:27,000\nThree.\n"


@pytest.fixture(scope="module")
def threaded():
    return Voice.load(fixed.VOICE, threads=3)


def assert_same(ours, theirs):
    np.testing.assert_array_equal(ours.samples, theirs.samples)
    assert ours.words == theirs.words


@pytest.mark.parametrize(
    ("text", "options"),
    [(TEXT, {}), (TEXT, {"variation": 1, "sample_rate": 16_000}), (CUES, {"speed": 1.3})],
)
def test_threads_give_the_samples_of_one(fixed_voice, threaded, text, options):
    assert_same(threaded.speak(text, **options), fixed_voice.speak(text, **options))


def test_threads_give_the_score_of_one(fixed_voice, threaded):
    score = threaded.plan(TEXT)
    assert score == fixed_voice.plan(TEXT)
    assert_same(threaded.speak(score), fixed_voice.speak(TEXT))


def test_threads_do_not_wait_for_fragments_to_come(threaded):
    def fragments():
        yield "One. Two. Three. Four "
        raise AssertionError("it read further than it had to")

    chunks = islice(threaded.stream(fragments()), 3)
    assert [chunk.words[0].text for chunk in chunks] == ["One", "Two", "Three"]


def test_an_abandoned_stream_leaves_no_thread(threaded):
    before = set(threading.enumerate())
    stream = threaded.stream(TEXT)
    next(islice(stream, 2, None))
    workers = set(threading.enumerate()) - before
    assert 1 <= len(workers) <= 3
    del stream
    gc.collect()
    for worker in workers:
        worker.join(30)
        assert not worker.is_alive()


@pytest.mark.parametrize("seed", range(20))
def test_results_and_errors_come_in_order(seed):
    rng = random.Random(seed)
    prefetcher, faults = Prefetcher(rng.randint(1, 4)), [rng.randrange(30) for _ in range(2)]

    def stage(fault):
        def work(number):
            time.sleep(rng.random() / 2000)
            if number == fault:
                raise InputError(str(number))
            return number

        return work

    results = prefetcher.stream(stage(faults[0]), prefetcher.map(stage(faults[1]), count()))
    assert [*islice(results, min(faults))] == [*range(min(faults))]
    with pytest.raises(InputError, match=f"^{min(faults)}$"):
        next(results)


@pytest.mark.slow
def test_a_batch_is_spoken_as_its_texts_would_be(fixed_voice, threaded):
    texts = [TEXT, *SENTENCES, fixed_voice.plan("From a score.")]
    for one in (fixed_voice, threaded):
        for speech, text in zip(one.speak_batch(texts, pitch=2), texts, strict=True):
            assert_same(speech, fixed_voice.speak(text, pitch=2))
    assert not [*threaded.speak_batch([])]


def test_a_batch_takes_each_score_as_it_was_given(fixed_voice, threaded):
    def ever_faster():
        score = fixed_voice.plan("One after another.")
        for _ in range(6):
            score.adjust(speed=1.1)
            yield score

    ours, theirs = (
        [x.duration for x in v.speak_batch(ever_faster())] for v in (threaded, fixed_voice)
    )
    assert ours == theirs == sorted(theirs, reverse=True)


def test_a_batch_refuses_bad_options_at_once(fixed_voice):
    with pytest.raises(InputError, match="^no speaker"):
        fixed_voice.speak_batch([], speaker="nobody")


@pytest.mark.slow
def test_python_exits_without_finishing_a_batch():
    program = """
import atexit
from fastspeech2 import Voice
from fastspeech2.speech.renderer import Renderer
jobs, said = Renderer.jobs, []
Renderer.jobs = lambda *given: said.append(1) or jobs(*given)
atexit.register(lambda: print(len(said)))
speeches = Voice.load(threads=2).speak_batch(["One. " * 20, *["More of this. " * 500] * 6])
next(speeches)
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 500


def test_a_batch_reads_only_a_little_ahead(threaded):
    numbers = count()
    next(threaded.speak_batch(map(str, numbers)))
    assert next(numbers) <= 3 * MAX_ITEMS_PER_THREAD + 1


def test_a_batch_names_its_bad_text_after_the_good_ones(threaded):
    speeches = threaded.speak_batch(["One.", "Two.", "你好", "Four."])
    assert [speech.words[0].text for speech in islice(speeches, 2)] == ["One", "Two"]
    with pytest.raises(InputError, match="text 3 of the batch.*你"):
        next(speeches)
    with pytest.raises(TypeError, match="list of texts"):
        threaded.speak_batch("One.")


@pytest.mark.slow
def test_the_command_takes_threads(tmp_path, fails):
    for threads in "12":
        assert main(["say", TEXT, "--threads", threads, "-o", f"{tmp_path}/{threads}.wav"]) == 0
    assert (tmp_path / "1.wav").read_bytes() == (tmp_path / "2.wav").read_bytes()
    assert "from 1 to 256" in fails("say", "Hi", "--threads", 0, "-o", tmp_path / "a.wav")
