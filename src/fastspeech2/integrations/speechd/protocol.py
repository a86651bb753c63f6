"""Speech Dispatcher's protocol for modules, over standard input and output.

The server plays the audio, and reports each index mark when its playback gets there. One thread is
enough, because commands are looked for between the blocks of audio.
"""

import logging
import os
import select
from collections.abc import Iterator
from typing import BinaryIO

from fastspeech2.errors import InputError
from fastspeech2.integrations.speechd.synthesiser import Event, Synthesiser
from fastspeech2.speech.result import Speech

log = logging.getLogger(__name__)

MESSAGES = ("SPEAK", "CHAR", "KEY", "SOUND_ICON")
# The server reads a block byte by byte before it plays any of it, so the first is short.
FIRST_BLOCK_BYTES, MAX_BLOCK_BYTES = 2000, 8000
RESUME_MARK = "__spd_"  # begins the marks that the server puts after sentences, to resume from
START_MARK = f"{RESUME_MARK}-1"  # which resumes from the start


class Lines:
    """Lines from a descriptor. A buffered file would hide waiting lines from `select`."""

    def __init__(self, descriptor: int):
        self._descriptor, self._buffer = descriptor, bytearray()

    def is_waiting(self) -> bool:
        return bool(self._buffer or select.select([self._descriptor], [], [], 0)[0])

    def read(self) -> str:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            if not (data := os.read(self._descriptor, 2**16)):
                raise EOFError
            self._buffer += data
        line = self._buffer[:end].decode(errors="replace")
        del self._buffer[: end + 1]
        return line


class Module:
    def __init__(self, synthesiser: Synthesiser, commands: int, replies: BinaryIO):
        self._synthesiser, self._lines, self._replies = synthesiser, Lines(commands), replies
        self._settings: dict[str, str] = {}
        self._request: str | None = None  # STOP or PAUSE, for the message being spoken

    def run(self) -> None:
        try:
            while True:
                self._obey(self._lines.read())
        except EOFError:
            return

    def _obey(self, command: str) -> None:
        match command.split():
            case ["INIT"]:
                self._initialise()
            case [kind] if kind in MESSAGES:
                text = "\n".join(self._body("202 OK RECEIVING MESSAGE"))
                self._send("200 OK SPEAKING", "701 BEGIN")
                self._request = None
                self._send(self._play(self._synthesiser.speak(kind, text, self._settings)))
            case ["STOP" | "PAUSE" as request]:
                self._request = "STOP" if self._request == "STOP" else request
            case ["SET"]:
                self._settings = self._settings | self._pairs("203 OK RECEIVING SETTINGS")
                self._send("203 OK SETTINGS RECEIVED")
            case ["AUDIO"]:
                method = self._pairs("207 OK RECEIVING AUDIO SETTINGS").get("audio_output_method")
                refusal = "300-this needs Speech Dispatcher 0.11 or newer\n300 MODULE ERROR"
                self._send("203 OK AUDIO INITIALIZED" if method == "server" else refusal)
            case ["LOGLEVEL"]:
                self._pairs("207 OK RECEIVING LOGLEVEL SETTINGS")
                self._send("203 OK LOGLEVEL SET")
            case ["DEBUG", state, *_]:
                self._send(f"200 OK DEBUGGING {state}")
            case ["LIST", "VOICES", *wanted]:
                found = self._synthesiser.speakers_of(wanted[0] if wanted else None)
                rows = [f"200-{name}\t{language}\tnone" for name, language in found]
                self._send(*rows, "200 OK VOICE LIST SENT" if rows else "304 CANT LIST VOICES")
            case ["QUIT"]:
                self._send("210 OK QUIT")
                raise EOFError
            case _:
                self._send("300 ERR UNKNOWN COMMAND")

    def _initialise(self) -> None:
        try:
            self._synthesiser.load()
        except (InputError, OSError) as error:
            self._send(f"399-{error}", "399 ERR CANT INIT MODULE")
            raise
        self._send("299-fastspeech2 is ready", "299 OK LOADED SUCCESSFULLY")

    def _play(self, events: Iterator[Event]) -> str:
        """Send a message's audio and marks, and return the event that ends it."""
        for event, is_resume_mark in _encoded(_surviving(events)):
            while self._lines.is_waiting():
                self._obey(self._lines.read())
            if self._request == "STOP":
                return "703 STOP"
            self._write(event)
            if self._request == "PAUSE" and is_resume_mark:
                return "704 PAUSE"
        return "702 END"

    def _body(self, reply: str) -> list[str]:
        self._send(reply)
        return [line.removeprefix(".") for line in iter(self._lines.read, ".")]

    def _pairs(self, reply: str) -> dict[str, str]:
        return {key: value for key, _, value in (one.partition("=") for one in self._body(reply))}

    def _send(self, *lines: str) -> None:
        self._write("".join(f"{line}\n" for line in lines).encode())

    def _write(self, data: bytes) -> None:
        self._replies.write(data)
        self._replies.flush()


def _surviving(events: Iterator[Event]) -> Iterator[Event]:
    """One bad message must not leave the user without a screen reader."""
    try:
        yield from events
    except Exception as error:  # its message may quote the text, which may be a password
        log.error("a message could not be spoken: %s", type(error).__name__)


def _encoded(events: Iterator[Event]) -> Iterator[tuple[bytes, bool]]:
    """Yield each event's bytes, and whether it is a mark to resume from."""
    size, resume = FIRST_BLOCK_BYTES, START_MARK
    for event in events:
        if not isinstance(event, Speech):
            resume = event if event.startswith(RESUME_MARK) else resume
            yield _mark(event), event == resume
            continue
        pcm, at = event.encode("pcm"), 0
        while block := pcm[at : at + size]:
            yield _audio(block, event.sample_rate), False
            at, size = at + size, min(2 * size, MAX_BLOCK_BYTES)
    # A pause with no such mark after it would leave the server waiting for ever, and silent.
    yield _mark(resume), True


def _mark(name: str) -> bytes:
    return b"700-%b\n700 INDEX MARK\n" % name.replace("\n", " ").encode()


def _audio(pcm: bytes, rate: int) -> bytes:
    """The samples are one line, so the protocol escapes their line feeds, and its escape byte."""
    header = {"bits": 16, "num_channels": 1, "big_endian": 0}
    header |= {"sample_rate": rate, "num_samples": len(pcm) // 2}
    lines = "".join(f"705-{name}={value}\n" for name, value in header.items())
    escaped = pcm.replace(b"\x7d", b"\x7d\x5d").replace(b"\n", b"\x7d\x2a")
    return b"%b705-AUDIO\0%b\n705 AUDIO\n" % (lines.encode(), escaped)
