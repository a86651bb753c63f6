"""How much audio the server makes in a second, with one worker and with several.

python benchmarks/workers.py [--workers 2] [--seconds 8] [--rounds 3]

The clients share the server's cores, so they are bare sockets that read in large pieces and parse
nothing. The audio is counted by the server's own /metrics, and checked against the bytes received.
"""

import argparse
import json
import re
import socket
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

LINES = Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines()
SENTENCES_PER_REQUEST = 10
CLIENTS_PER_WORKER = 4
BYTES_PER_SECOND = 48_000


@contextmanager
def serve(options):
    command = [sys.executable, "-m", "fastspeech2", "serve", "--port=0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            yield (
                psutil.Process(process.pid),
                int(re.search(rb":(\d+)", process.stderr.readline())[1]),
            )
        finally:
            process.terminate()


def request(number):
    text = " ".join(LINES[(7 * number + i) % len(LINES)] for i in range(SENTENCES_PER_REQUEST))
    body = json.dumps({"model": "a", "voice": "af_heart", "input": text, "response_format": "pcm"})
    return (
        "POST /v1/audio/speech HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


def client(port, numbers, end):
    """Ask for one text after another until `end`, and return the bytes received."""
    received, buffer = 0, bytearray(1 << 20)
    while time.perf_counter() < end:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(request(next(numbers)))
            assert connection.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 200"
            while size := connection.recv_into(buffer, 0, socket.MSG_WAITALL):
                received += size
    return received


def audio_seconds(port):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/metrics") as response:
        return float(re.search(rb'audio_seconds_total{protocol="http"} (\S+)', response.read())[1])


def cpu_seconds(process):
    return sum(sum(one.cpu_times()[:2]) for one in [process, *process.children()])


def measure(process, port, clients, seconds):
    """Return the seconds of audio for each second, and the cores that server and clients used."""
    before = [audio_seconds(port), cpu_seconds(process), time.process_time()]
    began, numbers = time.perf_counter(), count()
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client, port, numbers, began + seconds) for _ in range(clients)]
    elapsed = time.perf_counter() - began
    after = [audio_seconds(port), cpu_seconds(process), time.process_time()]
    audio, *cores = (new - old for new, old in zip(after, before, strict=True))
    assert 1 <= sum(one.result() for one in running) / BYTES_PER_SECOND / audio < 1.01
    return [amount / elapsed for amount in (audio, *cores)]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    clients, paces = CLIENTS_PER_WORKER * args.workers, []
    for options in ("--workers=1 --threads=1", "--workers=1", f"--workers={args.workers}"):
        with serve(options.split()) as server:
            measure(*server, clients, 1)  # fills each worker's caches
            rounds = [measure(*server, clients, args.seconds) for _ in range(args.rounds)]
        pace, server_cores, client_cores = map(statistics.median, zip(*rounds, strict=True))
        paces.append(pace)
        print(
            f"{options}: {pace:.0f} s of audio a second ({min(rounds)[0]:.0f} to "
            f"{max(rounds)[0]:.0f}); server {server_cores:.2f} cores, clients {client_cores:.3f}"
        )
    print(
        f"{args.workers} workers give {paces[2] / paces[0]:.2f} times one worker of one thread, "
        f"and {paces[2] / paces[1]:.2f} times one with the default threads"
    )


if __name__ == "__main__":
    main()
