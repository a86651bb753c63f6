"""`astream` gives what `stream` gives, and does its work away from the event loop."""

import asyncio
import random
import threading
from itertools import pairwise

import numpy as np
import pytest

from fastspeech2 import FLUSH, InputError
from fastspeech2.speech.planner import Planner

TEXT = "Dr. Lee paid $3.50. Was it **too much**?\n\n- One\n- Two"
SSML = '<speak><prosody duration="2s">One. Two.</prosody> <mark name="a"/>Three.</speak>'


async def arriving(fragments):
    for fragment in fragments:
        await asyncio.sleep(0)
        yield fragment


def gathered(chunks):
    async def gather():
        return [chunk async for chunk in chunks]

    return asyncio.run(gather())


def assert_same(chunks, expected):
    for one, other in zip(chunks, expected, strict=True):
        assert np.array_equal(one.samples, other.samples)
        assert (one.words, one.marks) == (other.words, other.marks)


@pytest.fixture
def predictions(monkeypatch):
    """The thread of each sentence that is planned."""
    threads, predict = [], Planner.predict

    def watched(self, words):
        threads.append(threading.current_thread())
        return predict(self, words)

    monkeypatch.setattr(Planner, "predict", watched)
    return threads


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TEXT, {}),
        (TEXT, {"variation": 1, "seed": 3, "speed": 1.3, "sample_rate": 8000}),
        (TEXT, {"duration": 6}),
        (SSML, {}),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_fragments_cut_anywhere_give_the_chunks_of_stream(fixed_voice, text, options, seed):
    rng = random.Random(seed)
    cuts = [0, *sorted(rng.sample(range(len(text)), 12)), len(text)]
    fragments = [*(text[a:b] for a, b in pairwise(cuts)), FLUSH, FLUSH, "And", " so on."]
    fragments.insert(rng.randrange(len(fragments)), None)
    chunks = gathered(fixed_voice.astream(arriving(fragments), **options))
    assert_same(chunks, fixed_voice.stream(fragments, **options))


def test_a_string_a_list_and_a_score(fixed_voice):
    for text in (TEXT, ["Hel", "lo."], fixed_voice.plan("Hello.")):
        assert_same(gathered(fixed_voice.astream(text)), fixed_voice.stream(text))


def test_a_sentence_is_spoken_before_the_text_ends(fixed_voice):
    events = []

    async def writer():
        for fragment in ["One.", " Two", " is", " next."]:
            events.append(fragment)
            yield fragment

    async def listen():
        async for chunk in fixed_voice.astream(writer()):
            events.append(len(chunk.words))

    asyncio.run(listen())
    assert events == ["One.", " Two", " is", 1, " next.", 3]


@pytest.mark.parametrize("wrap", [str, lambda text: arriving([text])])
def test_the_work_is_on_another_thread_and_ends_with_the_listener(fixed_voice, predictions, wrap):
    async def listen():
        async for _ in fixed_voice.astream(wrap("This is a sentence. " * 50)):
            break

    asyncio.run(listen())  # which waits for the executor's threads
    assert len(predictions) == 1
    assert threading.current_thread() not in predictions


def test_cancelling_reaches_a_writer_that_has_stalled(fixed_voice):
    is_stalled, is_closed = asyncio.Event(), asyncio.Event()

    async def writer():
        try:
            yield "Wait"
            is_stalled.set()
            await asyncio.Future()
        finally:
            is_closed.set()

    async def cancel():
        task = asyncio.ensure_future(anext(fixed_voice.astream(writer())))
        await is_stalled.wait()
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()
        assert is_closed.is_set()

    asyncio.run(cancel())


def test_errors_are_those_of_stream(fixed_voice):
    with pytest.raises(InputError, match="no words"):
        gathered(fixed_voice.astream(arriving([" ", "..."])))
    with pytest.raises(InputError, match="no speaker 'tenor'"):
        gathered(fixed_voice.astream(arriving(["Hi."]), speaker="tenor"))
    with pytest.raises(InputError, match="cannot read"):
        gathered(fixed_voice.astream("你好"))
