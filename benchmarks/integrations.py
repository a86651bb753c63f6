"""A voice agent's wait beside Piper's, and a screen reader's wait for a key.

docs/benchmarks.md gives the methods. It needs `pip install "pipecat-ai[piper]"`.
"""

import argparse
import asyncio
import re
import string
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from loguru import logger
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.piper.tts import PiperTTSService
from pipecat.utils.string import match_endofsentence
from pipecat.workers.runner import WorkerRunner

from fastspeech2.integrations.pipecat import FastSpeech2TTSService

AUDIBLE = 0.01  # of the peak
TOKEN_SECONDS = 0.003  # between tokens: enough for the pipeline to take in each
IDLE_SECONDS = 0.05  # before each key
KEYS = [*string.ascii_lowercase, *string.digits, "space", "enter", "backspace", "control_c"]
SETTINGS = "rate=0\npitch=0\nvolume=100\nvoice=male1\nlanguage=en-US\nsynthesis_voice=NULL\n"


def silence_before(pcm, rate):
    level = np.abs(np.frombuffer(pcm, "<i2").astype(float))
    return np.argmax(level > AUDIBLE * level.max()) / rate


async def agent_waits(service, lines):
    """For each line, the seconds from the token that shows it to be complete to its first audio.

    Pipecat takes a sentence as complete at the first token of the next, whichever service speaks.
    """

    arrivals, waits = asyncio.Queue(), []

    class Listener(FrameProcessor):
        async def process_frame(self, frame, direction):
            arrivals.put_nowait((time.perf_counter(), frame))
            await super().process_frame(frame, direction)
            await self.push_frame(frame, direction)

    async def arrival(kind):
        while not isinstance((found := await arrivals.get())[1], kind):
            pass
        return found

    async def converse():
        await arrival(frames.StartFrame)
        for line in [lines[0], *lines]:  # the first warms up
            await worker.queue_frame(frames.LLMFullResponseStartFrame())
            for token in re.findall(r"\s*\w+|\s*\S", line):
                await worker.queue_frame(frames.LLMTextFrame(token))
                await asyncio.sleep(TOKEN_SECONDS)
            start = time.perf_counter()
            await worker.queue_frame(frames.LLMTextFrame(" The"))
            end, frame = await arrival(frames.TTSAudioRawFrame)
            waits.append((end - start, silence_before(frame.audio, frame.sample_rate)))
            await asyncio.sleep(IDLE_SECONDS)
            await worker.queue_frame(frames.InterruptionFrame())
            await arrival(frames.InterruptionFrame)
        await worker.queue_frame(frames.EndFrame())

    worker, runner = PipelineWorker(Pipeline([service, Listener()])), WorkerRunner()
    await runner.add_workers(worker)
    await asyncio.gather(runner.run(), converse())
    return 1000 * np.array(waits[1:])


def agents(lines, model):
    import onnxruntime  # after fastspeech2, which turns its telemetry off

    logger.remove()

    lines = [line for line in lines if match_endofsentence(f"{line} The") == len(line)]
    settings = PiperTTSService.Settings(voice=model.stem)
    piper = PiperTTSService(download_dir=model.parent, settings=settings)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # as ours has; Piper has no such option
    piper._voice.session = onnxruntime.InferenceSession(model, options)
    services = FastSpeech2TTSService(), piper
    ours, theirs = (asyncio.run(agent_waits(service, lines)) for service in services)
    for name, waits in (("fastspeech2", ours), ("Piper", theirs)):
        wait, silence = np.median(waits, 0)
        print(f"Pipecat, {name}: first audio after {wait:.1f} ms, with {silence:.0f} ms of silence")
    ratio = np.median(theirs[:, 0] / ours[:, 0])
    print(f"That is 1/{ratio:.1f} of Piper's time, as the median of {len(lines)} sentences")


def keys():
    """From writing the settings and the key, as the server does, to the first audible sample."""
    command = [sys.executable, "-m", "fastspeech2", "speechd", "run"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as module:

        def exchange(text, code):
            module.stdin.write(text.encode())
            module.stdin.flush()
            for line in module.stdout:
                yield time.perf_counter(), line
                if line.startswith(code):
                    return

        list(exchange("INIT\n", b"299 "))
        waits = []
        for key in KEYS:  # each for the first time
            time.sleep(IDLE_SECONDS)
            start = time.perf_counter()
            for text in ("SET\n", f"{SETTINGS}.\n", "KEY\n"):
                list(exchange(text, b"20"))
            replies = list(exchange(f"{key}\n.\n", b"702 "))
            rate = next(int(one[16:]) for _, one in replies if one.startswith(b"705-sample_rate"))
            blocks = [(at, one[10:-1]) for at, one in replies if one.startswith(b"705-AUDIO")]
            escaped = b"".join(block for _, block in blocks)
            pcm = escaped.replace(b"\x7d\x2a", b"\n").replace(b"\x7d\x5d", b"\x7d")
            waits.append(1000 * (blocks[0][0] - start + silence_before(pcm, rate)))
    print(
        f"Speech Dispatcher: a key is audible after {np.median(waits):.1f} ms,",
        f"and the slowest of {len(KEYS)} after {max(waits):.1f} ms",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a Piper voice's .onnx file, beside its config")
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    args = parser.parse_args()
    if not args.model.is_file():  # or Pipecat would try to download it
        parser.error(f"{args.model} does not exist")
    keys()
    agents(Path(args.text).read_text("utf-8").splitlines(), args.model)


if __name__ == "__main__":
    main()
