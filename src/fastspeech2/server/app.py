"""The web application: the APIs, their documentation and the studio."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import FileResponse, PlainTextResponse, Response

from fastspeech2.server import metrics
from fastspeech2.server.access import Access
from fastspeech2.server.errors import ApiError, invalid
from fastspeech2.server.middleware import RequestGuard
from fastspeech2.server.protocols import openai, scores, websocket
from fastspeech2.server.responses import error_response
from fastspeech2.server.service import Service
from fastspeech2.server.static import STUDIO, static_files

ABOUT = "Text to speech. The WebSocket at `/v1/stream` is described in docs/api.md."


def build(service: Service, access: Access) -> FastAPI:
    app = FastAPIOffline(
        title="fastspeech2",
        description=ABOUT,
        version=version("fastspeech2"),
        docs_url=None,  # its page has a player that cannot play
        redoc_url=None,
        static_url="/docs/assets",
        exception_handlers={HTTPException: _not_routed, RequestValidationError: _not_valid},
    )
    # RequestGuard checks the key. This only gives the documentation a field for it.
    key = [Depends(HTTPBearer(auto_error=False))] if access.key else []
    app.include_router(openai.routes(service), dependencies=key)
    app.include_router(scores.routes(service), dependencies=key)
    app.include_router(websocket.routes(service))

    @app.get("/health", tags=["Server"])
    async def health() -> dict[str, object]:
        """`requests` counts those being served."""
        if service.scheduler.is_closing:
            raise ApiError(503, "shutting_down", "the server is shutting down")
        return {"status": "ok", "requests": int(service.scheduler.counters.total("jobs"))}

    @app.get("/metrics", tags=["Server"], response_class=PlainTextResponse, dependencies=key)
    async def read_metrics() -> Response:
        """In Prometheus's text format, summed over all workers."""
        text = metrics.Metrics(service.scheduler.counters, service.limits).text()
        return Response(text, media_type=metrics.MEDIA_TYPE)

    @app.get("/", include_in_schema=False)
    async def studio() -> Response:
        return FileResponse(STUDIO / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def reference() -> Response:
        return FileResponse(STUDIO / "docs.html")

    app.mount("/studio", static_files(STUDIO))
    app.add_middleware(RequestGuard, access=access, scheduler=service.scheduler)
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["X-Warnings", "Retry-After"],
        )
    return app


async def _not_routed(request: Request, error: HTTPException) -> Response:
    if isinstance(error.__cause__, ApiError):  # FastAPI wraps whatever parsing raises
        return error_response(error.__cause__)
    code = {404: "not_found", 405: "method_not_allowed"}.get(error.status_code, "invalid_request")
    hint = ": /docs lists what there is" * (error.status_code in (404, 405))
    return error_response(ApiError(error.status_code, code, error.detail.lower() + hint))


async def _not_valid(request: Request, error: RequestValidationError) -> Response:
    if isinstance(error.body, bytes):  # FastAPI did not parse it as JSON
        message = "send JSON, with `Content-Type: application/json`"
        return error_response(ApiError(415, "unsupported_media_type", message))
    return error_response(invalid(error.errors(), skip=1))
