"""Speaking from asyncio. The work runs on the loop's executor, a sentence at a time."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Iterator

from fastspeech2.errors import InputError
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.text.reader import FLUSH, Signal


async def on_thread(chunks: Iterator[Speech]) -> AsyncGenerator[Speech, None]:
    """Make each chunk only when it is asked for, so that a caller who stops leaves no work."""
    while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
        yield chunk


async def speak(
    session: Session, fragments: AsyncIterable[str | Signal | None]
) -> AsyncGenerator[Speech, None]:
    """The fragments are awaited in the caller's task, so no thread waits for a slow writer."""
    spoken = 0  # sentences

    def add(fragment: str | Signal) -> Iterator[Speech]:
        nonlocal spoken
        is_flush = fragment is FLUSH
        read = session.read("" if fragment is FLUSH else fragment, is_flush)
        for sentence in session.plan(read, spoken):
            spoken += 1
            yield from session.render(sentence)
        if is_flush:
            session.reader = session.reader.following()

    async for fragment in fragments:
        if fragment:  # a language model's stream has None among its texts
            async for chunk in on_thread(add(fragment)):
                yield chunk
    async for chunk in on_thread(add(FLUSH)):
        yield chunk
    if not spoken:
        raise InputError(NO_WORDS)
