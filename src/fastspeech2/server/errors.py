"""Every failure of a request, in the shape of OpenAI's errors."""

import logging
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from fastspeech2.errors import InputError

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARACTERS = 500  # a message may quote the request
TYPE_BY_STATUS = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class ApiError(Exception):
    """The message is for the client alone. Only the code may be logged."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None):
        super().__init__(code)
        self.status, self.code, self.message, self.param = (
            status,
            code,
            message[:MAX_MESSAGE_CHARACTERS],
            param,
        )

    @property
    def body(self) -> dict[str, object]:
        usual = "invalid_request_error" if self.status < 500 else "server_error"
        kind = TYPE_BY_STATUS.get(self.status, usual)
        error = {"message": self.message, "type": kind, "param": self.param, "code": self.code}
        return {"error": error}


def api_error_for(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, InputError):
        return ApiError(400, "invalid_input", str(error))
    if isinstance(error, TimeoutError):
        return ApiError(408, "timeout", "the client kept the server waiting too long")
    # The exception's message is left out of the log, as it may quote a user's text.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("a request failed with %s, in\n%s", type(error).__name__, where)
    return ApiError(500, "internal_error", "the server failed: its log says where")


def invalid(errors: Sequence[Mapping[str, Any]], skip: int = 0) -> ApiError:
    """Convert pydantic's first error. skip: how many leading steps of its path are no fields."""
    first = errors[0]
    if first["type"] == "json_invalid":
        return ApiError(400, "invalid_json", f"this is not JSON: {first['ctx']['error']}")
    path = [str(step)[:60] for step in first["loc"][skip:]]
    cause = first["msg"].removeprefix("Value error, ")
    message = f"{'.'.join(path) or 'the request'}: {cause[:1].lower()}{cause[1:]}"
    return ApiError(400, "invalid_value", message, path[0] if path else None)
