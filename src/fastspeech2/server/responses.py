"""HTTP responses. A streamed one holds its status until its first part, which may yet fail."""

import json
from typing import Any

from pydantic import BaseModel
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from fastspeech2.server.errors import ApiError
from fastspeech2.server.scheduler import Part, ScheduledJob, Steps

MAX_HEADER_CHARACTERS = 2000  # proxies refuse large headers


class Error(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class Failure(BaseModel):
    error: Error


ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "Refused"}
}


def error_response(api_error: ApiError) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if api_error.status == 401 else {}
    if api_error.status in (429, 503):
        headers["Retry-After"] = "1"
    return Response(json.dumps(api_error.body), api_error.status, headers, "application/json")


class StreamedResponse(Response):
    def __init__(self, steps: Steps, media_type: str):
        self.status_code, self.media_type, self.background = 200, media_type, None
        self.init_headers({"X-Accel-Buffering": "no"})
        self._steps, self._has_begun = steps, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        job: ScheduledJob = scope["job"]

        async def write(part: Part) -> None:
            if not self._has_begun:
                self._has_begun = True
                if job.warnings:
                    self.headers["X-Warnings"] = _summary(list(job.warnings))
                start = {"status": self.status_code, "headers": self.raw_headers}
                await send({"type": "http.response.start"} | start)
            await send({"type": "http.response.body", "body": part.data, "more_body": True})

        await job.deliver(self._steps, write)
        await send({"type": "http.response.body"})


def _summary(warnings: list[str]) -> str:
    """Return a JSON array in ASCII, so that no text can break out of the header."""
    kept: list[str] = []
    for warning in warnings:
        if len(json.dumps([*kept, warning[:150]])) > MAX_HEADER_CHARACTERS:
            return json.dumps([*kept, f"and {len(warnings) - len(kept)} more"])
        kept.append(warning[:150])
    return json.dumps(kept)
