"""What each feature costs through each interface, as a multiple of plain `speak`.

python benchmarks/interfaces.py [--text FILE] [--voice FILE] [--clock cpu] [PATTERN ...]

A row takes turns with plain `speak` of the same words, and the two are compared for each second of
audio. A command is compared with a Python process that loads the voice and speaks. It needs Linux.
"""

import argparse
import ctypes
import json
import logging
import re
import resource
import socket
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits
from websockets.sync.client import connect
from wyoming.event import read_event, write_event
from wyoming.tts import Synthesize, SynthesizeChunk, SynthesizeStart, SynthesizeStop

from fastspeech2 import Score, Voice
from fastspeech2.audio import encoding
from fastspeech2.audio.formats import FORMATS, TELEPHONE_RATE
from fastspeech2.voices.catalog import DEFAULT

HOST = "127.0.0.1"
# A row goes through more sentences than a voice caches, so that none is found in the cache.
WORDS, PARAGRAPHS, PARAGRAPH_SENTENCES = 40, 4, 4
TIGHTNESS = 0.9  # the share of its natural length that a cue or `duration` allows
SPEAK = (
    "import sys, fastspeech2; fastspeech2.Voice.load(sys.argv[1]).speak(open(sys.argv[2]).read())"
)


class Passage:
    """Some sentences, in each form of input. A form is made once, before any timing."""

    def __init__(self, voice, sentences, name):
        self.voice, self.sentences, self.name = voice, sentences, name
        self.text = " ".join(sentences)
        self.fragments = re.findall(r".{1,4}", self.text)  # about a language model's tokens

    @cached_property
    def speech(self):
        return self.voice.speak(self.text)

    @cached_property
    def score(self):
        return self.voice.plan(self.text)

    @cached_property
    def json(self):
        return self.score.to_json()

    @cached_property
    def markdown(self):
        forms = cycle(["## {}\n\n", "- **{}** {}\n", "- [{}](https://example.org) {}\n\n"])
        return "".join(
            form.format(one) if "#" in form else form.format(*one.partition(" ")[::2])
            for form, one in zip(forms, self.sentences, strict=False)
        )

    @cached_property
    def ssml(self):
        forms = [
            '<prosody rate="110%" pitch="+2st">{} {}</prosody>',
            '<emphasis>{}</emphasis><break time="0.2s"/><mark name="m"/> {}',
            '<prosody contour="(0%,+2st) (100%,-2st)" volume="-3dB">{} {}</prosody>',
        ]
        parts = (escape(one).partition(" ")[::2] for one in self.sentences)
        return f"<speak>{' '.join(map(lambda f, p: f.format(*p), cycle(forms), parts))}</speak>"

    @cached_property
    def subtitles(self):
        """Every cue is too short, and follows the last at once."""
        cues, end = ["WEBVTT"], 0.0
        for one in self.sentences:
            words = self.voice.speak(one).words
            start, end = end, end + TIGHTNESS * words[-1].end
            times = (f"{t // 3600:02.0f}:{t // 60 % 60:02.0f}:{t % 60:06.3f}" for t in (start, end))
            cues.append(f"{' --> '.join(times)}\n{escape(one, quote=False)}")
        return "\n\n".join(cues)

    @cached_property
    def recording(self):
        self.speech.save(path := f"{self.name}.wav")
        return path

    @cached_property
    def file(self):
        Path(path := f"{self.name}.txt").write_text(self.text)
        return path

    @cached_property
    def corpus(self):
        (folder := Path(self.name)).mkdir()
        for number, one in enumerate(dict.fromkeys(self.sentences)):
            self.voice.speak(one).save(folder / f"{number}.wav")
            (folder / f"{number}.txt").write_text(one)
        return str(folder)


@dataclass
class Row:
    interface: str
    size: str
    feature: str
    run: Callable[[Passage], object]
    # For a row whose audio differs in length from the plain text's: Python's way to the same.
    same: Callable[[Passage], object] | None = None
    codec: Callable[[Passage], object] | None = None

    @property
    def name(self):
        return f"{self.interface} {self.size} {self.feature}"


def speaking(form="text", **options):
    return lambda p: p.voice.speak(getattr(p, form), **options)


def python_rows():
    def row(size, feature, run):
        return Row("Python", size, feature, run, run)

    def copying(p):
        return p.voice.speak(p.text, like=p.recording)

    def fitting(p):
        return p.voice.speak(p.text, duration=TIGHTNESS * p.speech.duration)

    def saving(format, p):
        rate = TELEPHONE_RATE if format == "ulaw" else None
        p.voice.speak(p.text, sample_rate=rate).save(f"out.{format}")

    def timing(extension, p):
        p.voice.speak(p.text).save_timestamps(f"out.{extension}")

    yield row("paragraph", "plain", speaking())  # shows the noise: it should be 1
    for form in ("markdown", "ssml", "subtitles"):
        yield row("paragraph", form, speaking(form))
    for size in ("word", "paragraph", "book"):
        yield Row("Python", size, "fragments", lambda p: deque(p.voice.stream(p.fragments), 0))
    for option in ("speed=0.8", "speed=1.25", "speed=2", "pitch=3", "variation=1"):
        name, value = option.split("=")
        yield row("paragraph", option, speaking(**{name: float(value)}))
    for rate in (8000, 16_000, 22_050, 44_100, 48_000):
        yield row("paragraph", f"{rate} Hz", speaking(sample_rate=rate))
    for format in FORMATS:
        codec = partial(lambda format, p: p.speech.encode(format), format)
        is_compressed = format not in ("wav", "pcm", "ulaw")
        run = partial(saving, format)
        yield Row("Python", "paragraph", format, run, codec=codec if is_compressed else None)
    for extension in ("json", "srt", "TextGrid"):
        yield Row("Python", "paragraph", f"timestamps {extension}", partial(timing, extension))
    yield Row("Python", "paragraph", "plan to JSON", lambda p: p.voice.plan(p.text).to_json())
    yield Row("Python", "paragraph", "Score", speaking("score"))
    yield Row(
        "Python", "paragraph", "Score from JSON", lambda p: p.voice.speak(Score.from_json(p.json))
    )
    for size in ("word", "paragraph", "book"):
        yield row(size, "duration", fitting)
    for size in ("word", "paragraph"):
        yield row(size, "like", copying)


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    if done.returncode and "left out" not in done.stderr:
        raise RuntimeError(done.stderr)


def command_rows(voice):
    def running(*arguments):
        return lambda p: python("-m", "fastspeech2", *arguments, "-i", p.file, "--voice", voice)

    def preparing(name, *arguments):
        return lambda p: python("-m", "fastspeech2", name, p.corpus, *arguments, "--from", voice)

    yield Row("command", "word", "say", running("say", "-o", "out.wav"))
    yield Row(
        "command",
        "book",
        "say, timestamps",
        running("say", "-o", "out.wav", "--timestamps", "out.json"),
    )
    yield Row("command", "book", "plan", running("plan", "-o", "out.json"))
    yield Row("command", "corpus", "check", preparing("check"))
    yield Row("command", "corpus", "align", preparing("align", "-o", "grids", "--overwrite"))


def http_rows(port, stack):
    http = stack.enter_context(closing(HTTPConnection(HOST, port)))
    last_used = time.monotonic()

    def request(method, path, body=None):
        """The connection is kept between requests, as OpenAI's client keeps it."""
        nonlocal last_used
        if time.monotonic() > last_used + 2:  # the server closes an idle one
            http.close()
        http.request(method, path, body and body.encode(), {"Content-Type": "application/json"})
        response = http.getresponse()
        data, last_used = response.read(), time.monotonic()
        assert response.status == 200, data
        return data

    def reconnecting(p):
        openai("pcm")(p)
        http.close()

    post = partial(request, "POST")
    voice = json.loads(request("GET", "/v1/audio/voices"))["voices"][0]["id"]

    def openai(format, form="text", **more):
        fields = {"model": "tts-1", "voice": voice, "response_format": format} | more
        return lambda p: post("/v1/audio/speech", json.dumps({"input": getattr(p, form)} | fields))

    def sending_text(path):
        return lambda p: post(path, json.dumps({"text": p.text}))

    def sending_score(p):
        post("/v1/speak", f'{{"voice": "{voice}", "score": {p.json}}}')

    def streaming(format, p):
        deque(encoding.stream([p.speech.samples], p.speech.sample_rate, FORMATS[format]), 0)

    for size in ("word", "paragraph", "book"):
        yield Row("HTTP", size, "pcm", openai("pcm"))
        yield Row("HTTP", size, "wav", openai("wav"))
    yield Row("HTTP", "word", "pcm, new connection", reconnecting)
    for format in ("flac", "mp3", "opus", "aac"):
        yield Row("HTTP", "paragraph", format, openai(format), codec=partial(streaming, format))
    yield Row("HTTP", "word", "mp3", openai("mp3"), codec=partial(streaming, "mp3"))
    yield Row("HTTP", "paragraph", "events", openai("pcm", stream_format="sse"))
    for form in ("ssml", "subtitles"):
        yield Row("HTTP", "paragraph", form, openai("pcm", form), speaking(form))
    yield Row("HTTP", "paragraph", "plan", sending_text("/v1/plan"))
    yield Row("HTTP", "paragraph", "timestamps", sending_text("/v1/speak"))
    yield Row("HTTP", "paragraph", "Score", sending_score)


def websocket_rows(port, stack):
    def sending(query, pieces):
        link = stack.enter_context(connect(f"ws://{HOST}:{port}/v1/stream{query}", proxy=None))

        def run(p):
            for piece in pieces(p):
                link.send(json.dumps({"type": "text", "text": piece}))
            link.send('{"type": "flush"}')
            while (message := link.recv()) != '{"type": "flushed"}':
                assert isinstance(message, bytes) or '"error"' not in message[:20], message

        return run

    for size in ("word", "paragraph"):
        yield Row("WebSocket", size, "pcm", sending("", lambda p: [p.text]))
    yield Row("WebSocket", "paragraph", "ulaw", sending("?format=ulaw", lambda p: [p.text]))
    yield Row("WebSocket", "paragraph", "fragments", sending("", lambda p: p.fragments))


def wyoming_rows(port):
    def send(messages):
        with socket.create_connection((HOST, port)) as link, link.makefile("rwb") as file:
            for message in messages:
                write_event(message.event(), file)
            while (event := read_event(file)).type != "audio-stop":
                assert event.type != "error", event

    def streaming(p):
        send([SynthesizeStart(), *map(SynthesizeChunk, p.fragments), SynthesizeStop()])

    for size in ("word", "paragraph"):
        yield Row("Wyoming", size, "pcm", lambda p: send([Synthesize(p.text)]))
    yield Row("Wyoming", "paragraph", "fragments", streaming)


@contextmanager
def serve(voice):
    """Yield the server's process ID, its port, and Wyoming's."""
    command = [sys.executable, "-m", "fastspeech2", "serve", "--port=0", "--wyoming-port=0"]
    command += ["--threads=1", *([] if voice == DEFAULT else ["--voice", voice])]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            wyoming, port = (int(re.search(rb":(\d+)", process.stderr.readline())[1]) for _ in "ab")
            yield process.pid, port, wyoming
        finally:
            process.kill()


def passages(voice, lines, book_characters):
    words = list(dict.fromkeys(re.findall(r"\b[a-z]{5,}\b", " ".join(lines))))[:WORDS]
    source = cycle(lines)
    book = [*islice(source, book_characters * len(lines) // len(" ".join(lines)))]
    groups = {
        "word": [[word.capitalize() + "."] for word in words],
        "paragraph": [[*islice(source, PARAGRAPH_SENTENCES)] for _ in range(PARAGRAPHS)],
        "book": [book],
        "corpus": [list(dict.fromkeys(book))],
    }
    return {
        size: [Passage(voice, sentences, f"{size}{i}") for i, sentences in enumerate(group)]
        for size, group in groups.items()
    }


def measure(row, texts, plain, clocks, min_seconds):
    """Return the row's time and its codec's, as multiples of `plain`'s, and `plain`'s seconds."""
    audio = sum(p.speech.duration for p in texts)
    own_audio = sum(row.same(p).duration for p in texts) if row.same else audio
    works = [row.run, plain, *filter(None, [row.codec])]
    for p in texts:
        if row.interface == "command":  # it starts cold, so only its files are made beforehand
            _ = p.file, row.size == "corpus" and p.corpus
        else:
            row.run(p)
    rounds, until = [], time.perf_counter() + min_seconds
    while time.perf_counter() < until:
        rounds.append(times := [])
        for work, clock in zip(works, clocks, strict=False):
            began = clock()
            for p in texts:
                work(p)
            times.append(clock() - began)
    ratio = median(own / base for own, base, *_ in rounds) * audio / own_audio
    codec = median(sum(codec) / base for _, base, *codec in rounds)
    return ratio, codec, median(times[1] for times in rounds) / len(texts)


def processor_time():
    """Of this process, and of the commands that it has run."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def processor_clock(pid):
    ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock := ctypes.c_int()))
    return partial(time.clock_gettime, clock.value)


def main(args):
    logging.disable()
    name = args.voice if args.voice == DEFAULT else str(Path(args.voice).resolve())
    lines = [line for line in args.text.read_text().splitlines() if line.strip()]
    texts = passages(Voice.load(name), lines, args.book_characters)
    with ExitStack() as stack, threadpool_limits(1):
        server, port, wyoming = stack.enter_context(serve(name))
        stack.enter_context(chdir(stack.enter_context(TemporaryDirectory())))
        local = [*python_rows(), *command_rows(name)]
        served = [*http_rows(port, stack), *websocket_rows(port, stack), *wyoming_rows(wyoming)]
        print("| Interface | Text | Feature | Plain, ms | Times plain | Of that, the codec |")
        print("|---|---|---|---|---|---|")
        for row in local + served:
            if not any(re.search(pattern, row.name, re.I) for pattern in args.patterns):
                continue
            clocks = [processor_time if args.clock == "cpu" else time.perf_counter] * 3
            if args.clock == "cpu" and row in served:  # the client's time is not the product's
                clocks[0] = processor_clock(server)
            plain = speaking()
            if row.interface == "command":
                plain = lambda p: python("-c", SPEAK, name, p.file)  # noqa: E731
            chosen = texts[row.size][: 1 if row.interface == "command" else None]
            ratio, codec, seconds = measure(row, chosen, plain, clocks, args.seconds)
            cells = f"{1000 * seconds:.1f} | {ratio:.2f} | {f'{codec:.2f}' if codec else ''}"
            print(f"| {row.interface} | {row.size} | {row.feature} | {cells} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("patterns", nargs="*", default=[""], help='of the rows to run, such as "http word"')
    text = Path(__file__).with_name("everyday.txt")
    add("--text", type=Path, default=text, help="a sentence on each line, and 16 at least")
    add("--voice", default=DEFAULT)
    add("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    add("--seconds", type=float, default=1, help="the least to spend on each row")
    add("--book-characters", type=int, default=10_000)
    main(parser.parse_args())
