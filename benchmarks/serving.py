"""The server under load. Its clients run on the same cores.

python benchmarks/serving.py harvard-100.txt [streams] [mixed] [refusals] [memory] [junk]
"""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import numpy as np
import psutil
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from wyoming.client import AsyncTcpClient
from wyoming.tts import Synthesize

HOST = "127.0.0.1"
SPEECH = "/v1/audio/speech"
FORMATS = ["mp3", "opus", "aac", "flac", "wav", "pcm"]
BYTES = 48_000  # in a second of PCM


class Server(NamedTuple):
    process: psutil.Process
    port: int
    wyoming_port: int
    http: httpx.AsyncClient


class Stream(NamedTuple):
    first: float  # seconds until the first audio
    pace: float  # seconds of audio for each second, from the request to its end
    gap: float  # seconds that a player which starts at the first audio waits, in all


@asynccontextmanager
async def serve():
    command = [Path(sys.executable).with_name("fastspeech2"), "serve", "--port=0"]
    with subprocess.Popen([*command, "--wyoming-port=0"], stderr=subprocess.PIPE) as process:
        wyoming, port = (int(re.search(rb":(\d+)", process.stderr.readline())[1]) for _ in "ab")
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        url = f"http://{HOST}:{port}"
        try:
            async with httpx.AsyncClient(base_url=url, timeout=120, limits=limits) as http:
                yield Server(psutil.Process(process.pid), port, wyoming, http)
        finally:
            process.kill()


def speech(text, format="pcm", **more):
    return {"model": "tts-1", "voice": "marin", "input": text, "response_format": format} | more


async def stream(server, text, delay=0.0):
    """The clock starts when the request is due, so a client that is late counts against it."""
    asked = time.perf_counter() + delay
    await asyncio.sleep(delay)
    first, size, late = None, 0, 0.0
    async with server.http.stream("POST", SPEECH, json=speech(text)) as response:
        response.raise_for_status()
        async for data in response.aiter_raw():
            now = time.perf_counter() - asked
            first = first or now
            late, size = max(late, now - first - size / BYTES), size + len(data)
    return Stream(first, size / BYTES / now, late)


def milliseconds(seconds):
    return "median {:.0f}, p95 {:.0f}, worst {:.0f} ms".format(
        *1000 * np.percentile(seconds, [50, 95, 100])
    )


async def streams(server, lines, clients=50):
    """Five sentences each, arriving at random within one second. The first round is cold."""
    for seed in range(5):
        rng = random.Random(seed)
        texts = (" ".join(rng.sample(lines, 5)) for _ in range(clients))
        results = await asyncio.gather(*(stream(server, text, rng.random()) for text in texts))
        first, pace, gap = np.transpose(results)
        print(
            f"{clients} streams: first audio {milliseconds(first)}; the slowest at "
            f"{pace.min():.1f} times real time; {np.count_nonzero(gap)} with a gap"
        )


async def mixed(server, lines):
    """One sentence every 0.1 s for 3 s, while eight long requests begin and run."""
    long = " ".join(lines * 20)[:45_000].rpartition(". ")[0] + "."
    shaped = f'<speak><prosody contour="(0%,+1st) (100%,-1st)">{long[:40_000]}</prosody></speak>'
    score = (await server.http.post("/v1/plan", json={"text": long})).json()
    loads = {
        "nothing": None,
        "45,000 characters as PCM": (SPEECH, speech(long)),
        "45,000 characters as MP3": (SPEECH, speech(long, "mp3")),
        "45,000 characters as WAV": (SPEECH, speech(long, "wav")),
        "40,000 characters in one <prosody>": (SPEECH, speech(shaped)),
        "Scores of 45,000 characters": ("/v1/speak", {"score": score}),
    }

    async def drain(path, body):
        headers = {"Content-Type": "application/json"}
        async with server.http.stream("POST", path, content=body, headers=headers) as response:
            assert response.is_success, await response.aread()
            async for _ in response.aiter_raw():
                pass

    for name, load in loads.items():
        body = load and json.dumps(load[1]).encode()
        others = [asyncio.create_task(drain(load[0], body)) for _ in range(8 if load else 0)]
        short = (stream(server, line, i / 10) for i, line in enumerate(lines[:30]))
        first = [result.first for result in await asyncio.gather(*short)]
        for task in others:
            assert task.cancel(), task.result()  # it must have run all the while
        left = time.perf_counter()
        while server.process.cpu_percent() + await asyncio.sleep(0.05, 0) > 30:
            pass
        rest = time.perf_counter() - left
        print(
            f"beside {name}: first audio {milliseconds(first)}; idle {rest:.1f} s after they left"
        )


async def refusals(server, lines):
    score = (await server.http.post("/v1/plan", json={"text": lines[0]})).json()
    score["sentences"][0]["start"] = 80_000
    breaks = "<speak>" + '<s>Hi<break time="60s"/></s>' * 200 + "</speak>"
    text = " ".join(lines * 20)
    requests = {
        "a body of 50 MB": (SPEECH, speech("a" * 50_000_000)),
        "a text of 60,000 characters": (SPEECH, speech(text[:60_000])),
        "SSML 5,000 deep": (SPEECH, speech("<speak>" + "<s>" * 5000)),
        "SSML with three hours of breaks": (SPEECH, speech(breaks)),
        "a Score that starts after 22 hours": ("/v1/speak", {"score": score}),
        "45,000 characters at speed 0.25": (SPEECH, speech(text[:45_000], speed=0.25)),
        "45,000 characters at speed 0.7": (SPEECH, speech(text[:45_000], speed=0.7)),
    }
    for name, (path, body) in requests.items():
        request = server.http.build_request("POST", path, json=body)
        began = time.perf_counter()
        code = (await server.http.send(request)).json()["error"]["code"]
        print(f"{name}: {code} after {1000 * (time.perf_counter() - began):.0f} ms")


async def varied(server, lines, rng):
    """Any protocol, with a word and a number that no cache has seen. Returns what it did."""
    word = "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
    words = " ".join(rng.sample(lines, 4)).split()[: rng.randint(1, 24)]
    text = f"{' '.join(words)} {word} ${rng.randint(1, 999)}."
    voice, speed = rng.choice(["alloy", "onyx"]), rng.uniform(0.7, 2)
    kind = rng.choice([*FORMATS, "sse", "ssml", "score", "socket", "wyoming", "refused", "left"])
    if kind == "score":
        score = (await server.http.post("/v1/plan", json={"text": text, "voice": voice})).json()
        body = {"score": score, "sample_rate": rng.choice([8000, 44100]), "captions": "srt"}
        (await server.http.post("/v1/speak", json=body)).raise_for_status()
    elif kind == "socket":
        async with connect(f"ws://{HOST}:{server.port}/v1/stream?speed={speed}") as socket:
            for piece in text.split():
                await socket.send(json.dumps({"type": "text", "text": piece + " "}))
            await socket.send(json.dumps({"type": rng.choice(["flush", "interrupt"])}))
            while await socket.recv() not in ('{"type": "flushed"}', '{"type": "interrupted"}'):
                pass
    elif kind == "wyoming":
        async with AsyncTcpClient(HOST, server.wyoming_port) as client:
            await client.write_event(Synthesize(text).event())
            while (await client.read_event()).type != "audio-stop":
                pass
    elif kind == "left":
        body = speech(f"{text} " * 20, rng.choice(FORMATS))
        async with server.http.stream("POST", SPEECH, json=body) as response:
            response.raise_for_status()
    else:
        text = {"ssml": f"<speak><x-{word}/>{text}</speak>", "refused": f"{text} 你"}.get(
            kind, text
        )
        format = kind if kind in FORMATS else rng.choice(FORMATS)
        how = {"voice": voice, "speed": speed, "stream_format": "sse" if kind == "sse" else "audio"}
        body = speech(text, format, unreadable="error", **how)
        response = await server.http.post(SPEECH, json=body)
        assert response.status_code == (400 if kind == "refused" else 200), response.text
    return kind


async def memory(server, lines, requests=5000):
    """Four clients at a time."""
    kinds = Counter()

    async def client(rng):
        for _ in range(requests // 40):
            kinds[await varied(server, lines, rng)] += 1

    for tenth in range(11):
        process = server.process
        size, files = process.memory_info().rss / 2**20, len(process.net_connections())
        print(f"after {kinds.total()} requests: {size:.0f} MB, {files} sockets", flush=True)
        if tenth < 10:
            await asyncio.gather(*(client(random.Random(4 * tenth + i)) for i in range(4)))
    print(dict(kinds))


async def junk(server, lines):
    """JSON whose objects are many times its bytes: six in a row, and then twice four at once."""

    def post(path):
        headers = {"Content-Type": "application/json"}
        return lambda body: server.http.post(path, content=body, headers=headers)

    async def websocket(body):
        with suppress(ConnectionClosed):
            async with connect(f"ws://{HOST}:{server.port}/v1/stream") as socket:
                await socket.send(body)
                await socket.wait_closed()

    async def wyoming(body):
        reader, writer = await asyncio.open_connection(HOST, server.wyoming_port)
        writer.write(b'{"type": "ping", "data": {"text": %b}}\n' % body)
        await reader.readline()
        writer.close()

    async def watch():
        while await asyncio.sleep(0.01, True):
            sizes.append(server.process.memory_info().rss / 2**20)

    score = b'{"score": {"format": 1, "speaker": "a", "sentences": [%b0]}}'
    for name, send, frame, item, size in [
        ("lists to /v1/speak", post("/v1/speak"), b"[%b0]", b"[],", 15_000_000),
        ("numbers as its text", post("/v1/speak"), b'{"text": [%b0]}', b"0.1,", 15_000_000),
        ("objects as its Score", post("/v1/speak"), score, b'{"a":"bc"},', 15_000_000),
        ("lists to /v1/plan", post("/v1/plan"), b"[%b0]", b"[],", 990_000),
        (f"lists to {SPEECH}", post(SPEECH), b"[%b0]", b"[],", 990_000),
        ("lists to the WebSocket", websocket, b"[%b0]", b"[],", 990_000),
        ("lists to Wyoming", wyoming, b"[%b0]", b"[],", 990_000),
    ]:
        body, sizes, after = frame % (item * (size // len(item))), [], []
        watcher = asyncio.create_task(watch())
        for clients in [0, 1, 1, 1, 1, 1, 1, 4, 4]:
            await asyncio.gather(*(send(body) for _ in range(clients)))
            await asyncio.sleep(0.2)
            after.append(f"{sizes[-1]:.0f}")
        watcher.cancel()
        print(f"{name}: {', '.join(after)} MB; {max(sizes):.0f} at most", flush=True)


async def main(path, *names):
    lines = Path(path).read_text().splitlines()
    for part in (streams, mixed, refusals, memory, junk):
        if part.__name__ in names or not names:
            async with serve() as server:
                await part(server, lines)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main(*sys.argv[1:]))
