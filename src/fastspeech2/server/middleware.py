"""What every HTTP request and WebSocket passes: access, the queue, and the limits on its body."""

import asyncio
import time

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fastspeech2.server.access import Access
from fastspeech2.server.errors import ApiError, api_error_for
from fastspeech2.server.limits import check_values
from fastspeech2.server.responses import refused
from fastspeech2.server.scheduler import AHEAD, ScheduledJob, Scheduler, race

SLOWEST = 20_000  # bytes a second, at which a body may arrive
POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
INLINE = "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"  # for Swagger UI


class RequestGuard:
    def __init__(self, app: ASGIApp, access: Access, scheduler: Scheduler):
        self._app, self._access, self._scheduler = app, access, scheduler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def guarded(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            if message["type"] == "http.response.start":
                policy = POLICY + INLINE * (scope["path"] == "/docs")
                message["headers"] = [
                    *message["headers"],
                    (b"content-security-policy", policy.encode()),
                    (b"x-content-type-options", b"nosniff"),
                    (b"cache-control", b"no-store"),  # no text is kept, and no outdated module
                ]
            async with asyncio.timeout(AHEAD + self._scheduler.limits.patience):
                await send(message)

        async def checked() -> Message:
            message = await receive()
            check_values(message.get("bytes") or (message.get("text") or "").encode())
            return message

        try:
            self._access.check(HTTPConnection(scope))
            if scope.get("method") == "POST":
                await self._post(Request(scope, receive), guarded)
            else:
                await self._app(scope, checked, guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = api_error_for(error)
            if not has_begun:  # or else the connection is cut, which no client takes for the end
                await refused(refusal)(scope, receive, guarded)

    async def _post(self, request: Request, send: Send) -> None:
        limits, scope = self._scheduler.limits, request.scope
        may_hold_score = scope["path"] == "/v1/speak"
        most = limits.score if may_hold_score else limits.message
        _check_size(int(request.headers.get("content-length", 0)), most)
        with self._scheduler.job() as job:
            body = await self._body(request, job, most)
            if may_hold_score and (len(body) <= limits.message or b'"sentences"' in body):
                limits.check_brackets(body)
            else:
                check_values(body)
            whole: asyncio.Queue[Message] = asyncio.Queue()
            whole.put_nowait({"type": "http.request", "body": body})
            # With the body read, all that is left to receive is the client's leaving.
            await race(self._app({**scope, "job": job}, whole.get, send), request.receive())

    async def _body(self, request: Request, job: ScheduledJob, most: int) -> bytes:
        patience, began = self._scheduler.limits.patience, time.monotonic()
        body, pieces = bytearray(), request.stream()
        while True:
            allowed = began + len(body) / SLOWEST - time.monotonic()
            async with asyncio.timeout(patience + min(allowed, 0)):
                if not (piece := await anext(pieces)):
                    return bytes(body)
            body += piece
            job.size, job.rested = len(body), time.monotonic()
            _check_size(job.size, most)
            self._scheduler.check_room(job.size)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise ApiError(413, "too_large", f"the body may have {most:,} bytes at most")
