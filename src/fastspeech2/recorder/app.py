"""The web application: the page, and the routes through which it reads and saves takes."""

import os
import zlib
from pathlib import Path

import numpy as np
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from fastspeech2.audio import files
from fastspeech2.audio.decoding import RATES
from fastspeech2.corpus.clip_audio import MAX_CLIP_SECONDS
from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.recorder.prompts import Prompt
from fastspeech2.recorder.quality import CLIPPING_LEVEL
from fastspeech2.recorder.takes import Takes, UnusableTake
from fastspeech2.server.access import Access
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits
from fastspeech2.server.middleware import RequestGuard
from fastspeech2.server.scheduler import Scheduler
from fastspeech2.server.static import STUDIO, static_files
from fastspeech2.text.front_end import primary

PAGE = Path(__file__).with_name("page")
MAX_TAKE_BYTES = 4 * 192_000 * MAX_CLIP_SECONDS  # of float32, at a sound card's highest rate


def build(takes: Takes, prompts: list[Prompt]) -> Starlette:
    """The handlers never wait while they write, so no two write at once."""
    by_name = {prompt.name: prompt for prompt in prompts}
    # The folder is in each address, so that a tab left open cannot save into the next corpus.
    clips = f"/clips/{zlib.crc32(os.fsencode(takes.folder.resolve())):08x}"

    def prompt_of(request: Request) -> Prompt:
        name = request.path_params["name"]
        if name not in by_name or request.url.path != f"{clips}/{name}":
            message = "the command now has another folder or other sentences, so reload this page"
            raise ApiError(404, "not_found", message)
        return by_name[name]

    async def page(request: Request) -> Response:
        return FileResponse(PAGE / "index.html")

    async def session(request: Request) -> Response:
        sentences = [
            {"name": name, "text": prompt.text, "spoken": prompt.spoken}
            for name, prompt in by_name.items()
        ]
        return JSONResponse(
            {
                "folder": printable(str(takes.folder)),
                "language": primary(takes.language),
                "command": takes.train_command(),
                "clips": clips,
                "maxSeconds": MAX_CLIP_SECONDS,
                "clippingLevel": CLIPPING_LEVEL,
                "sentences": sentences,
                "seconds": takes.seconds,
            }
        )

    async def listen(request: Request) -> Response:
        if not (path := takes.audio(prompt_of(request))).is_file():
            raise ApiError(404, "not_found", "this sentence has no recording")
        return FileResponse(path, media_type="audio/wav")

    async def save(request: Request) -> Response:
        data, prompt = await request.body(), prompt_of(request)
        wav = _wav(data, request.query_params.get("rate", ""))
        try:
            warnings = takes.add(prompt, wav)
        except UnusableTake as error:
            raise ApiError(400, "unusable_take", str(error)) from error
        return JSONResponse({"warnings": warnings, "seconds": takes.seconds})

    async def remove(request: Request) -> Response:
        takes.remove(prompt_of(request))
        return JSONResponse({"seconds": takes.seconds})

    clip = "/clips/{folder}/{name}"
    return Starlette(
        routes=[
            Route("/", page),
            Route("/session", session),
            Route(clip, listen),
            Route(clip, save, methods=["PUT"]),
            Route(clip, remove, methods=["DELETE"]),
            Mount("/page", static_files(PAGE)),
            Mount("/studio", static_files(STUDIO)),
        ],
        middleware=[Middleware(RequestGuard, Access(), Scheduler(Limits(), threads=0))],
        exception_handlers={OSError: _disk_failed},
        max_body_size=MAX_TAKE_BYTES,
    )


def _wav(data: bytes, rate: str) -> bytes:
    """data: mono samples, as the browser captured them."""
    if not (rate.isdecimal() and len(rate) < 9 and int(rate) in RATES) or len(data) % 4:
        raise InputError("a take is float32 samples, with their rate in Hz")
    samples = np.frombuffer(data, "<f4")
    if not np.isfinite(samples).all():
        raise InputError("the take has non-finite samples")
    return files.encode(samples.clip(-1, 1), int(rate), "wav")


def _disk_failed(request: Request, error: Exception) -> Response:
    raise ApiError(500, "disk_error", f"the disk failed: {getattr(error, 'strerror', error)}")
