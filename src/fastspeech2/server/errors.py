"""Every failure of a request, in the shape of OpenAI's errors."""

import logging
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from fastspeech2.errors import InputError

log = logging.getLogger(__name__)

LONGEST = 500  # characters of a message, which may quote the request
TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class ApiError(Exception):
    """The message is for the client alone. Only the code may be logged."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None):
        super().__init__(code)
        self.status, self.code, self.message, self.param = status, code, message[:LONGEST], param

    @property
    def body(self) -> dict[str, object]:
        usual = "invalid_request_error" if self.status < 500 else "server_error"
        kind = TYPES.get(self.status, usual)
        error = {"message": self.message, "type": kind, "param": self.param, "code": self.code}
        return {"error": error}


def api_error_for(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, InputError):
        return ApiError(400, "invalid_input", str(error))
    if isinstance(error, TimeoutError):
        return ApiError(408, "timeout", "the client kept the server waiting too long")
    # Without its message, which may quote what a user wrote.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("a request failed with %s, in\n%s", type(error).__name__, where)
    return ApiError(500, "internal_error", "the server failed: its log says where")


def invalid(errors: Sequence[Mapping[str, Any]], skip: int = 0) -> ApiError:
    """For pydantic's errors. skip: the steps of their paths that are no fields."""
    first = errors[0]
    if first["type"] == "json_invalid":
        return ApiError(400, "invalid_json", f"this is not JSON: {first['ctx']['error']}")
    path = [str(step)[:60] for step in first["loc"][skip:]]
    cause = first["msg"].removeprefix("Value error, ")
    message = f"{'.'.join(path) or 'the request'}: {cause[:1].lower()}{cause[1:]}"
    return ApiError(400, "invalid_value", message, path[0] if path else None)
