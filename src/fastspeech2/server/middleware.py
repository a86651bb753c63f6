"""The checks that every HTTP request and WebSocket passes: access, queue and body limits."""

import asyncio
import time

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fastspeech2.server.access import Access
from fastspeech2.server.errors import ApiError, api_error_for
from fastspeech2.server.limits import check_values
from fastspeech2.server.responses import error_response
from fastspeech2.server.scheduler import (
    MAX_BUFFERED_SECONDS,
    ScheduledJob,
    Scheduler,
    first_completed,
)

MIN_BYTES_PER_SECOND = 20_000  # a body that arrives more slowly times out
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src 'self' blob:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
# For Swagger UI.
ALLOW_INLINE = "; style-src 'self' 'unsafe-inline'"


class RequestGuard:
    def __init__(self, app: ASGIApp, access: Access, scheduler: Scheduler):
        self._app, self._access, self._scheduler = app, access, scheduler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def guarded(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            if message.get("status", 0) >= 400:
                self._scheduler.counters.count_error(scope["type"], message["status"])
            if message["type"] == "http.response.start":
                policy = CONTENT_POLICY + ALLOW_INLINE * (scope["path"] == "/docs")
                message["headers"] = [
                    *message["headers"],
                    (b"content-security-policy", policy.encode()),
                    (b"x-content-type-options", b"nosniff"),
                    (b"cache-control", b"no-store"),  # so no text or outdated script is cached
                ]
            async with asyncio.timeout(
                MAX_BUFFERED_SECONDS + self._scheduler.limits.timeout_seconds
            ):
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
            api_error = api_error_for(error)
            if has_begun:  # the connection is cut, which a client sees as an error
                self._scheduler.counters.count_error(scope["type"], api_error.status)
            else:
                await error_response(api_error)(scope, receive, guarded)

    async def _post(self, request: Request, send: Send) -> None:
        limits, scope = self._scheduler.limits, request.scope
        may_hold_score = scope["path"] == "/v1/speak"
        max_bytes = limits.score_bytes if may_hold_score else limits.message_bytes
        _check_size(int(request.headers.get("content-length", 0)), max_bytes)
        with self._scheduler.job() as job:
            body = await self._body(request, job, max_bytes)
            if may_hold_score and (len(body) <= limits.message_bytes or b'"sentences"' in body):
                limits.check_brackets(body)
            else:
                check_values(body)
            whole: asyncio.Queue[Message] = asyncio.Queue()
            whole.put_nowait({"type": "http.request", "body": body})
            # The body is read, so the only message left to receive is the client's disconnection.
            await first_completed(
                self._app({**scope, "job": job}, whole.get, send), request.receive()
            )

    async def _body(self, request: Request, job: ScheduledJob, max_bytes: int) -> bytes:
        timeout, began = self._scheduler.limits.timeout_seconds, time.monotonic()
        body, pieces = bytearray(), request.stream()
        while True:
            allowed = began + len(body) / MIN_BYTES_PER_SECOND - time.monotonic()
            async with asyncio.timeout(timeout + min(allowed, 0)):
                if not (piece := await anext(pieces)):
                    return bytes(body)
            body += piece
            job.size, job.idle_since = len(body), time.monotonic()
            _check_size(job.size, max_bytes)
            self._scheduler.check_room(job.size)


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise ApiError(413, "too_large", f"the body may have {max_bytes:,} bytes at most")
