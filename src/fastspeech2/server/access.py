"""Access control: the API key, and the checks that keep out other sites' pages."""

import hmac
import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.requests import HTTPConnection

from fastspeech2.errors import InputError
from fastspeech2.server.errors import ApiError

PUBLIC_PATHS = re.compile(r"/(|health|docs(/.*)?|openapi\.json|studio/.*)")  # these hold no secret
# An attacker can point a name that they own at this machine (DNS rebinding). Nobody owns these.
LOCAL_HOSTS = re.compile(r"(.+\.)?localhost|host\.(docker|containers)\.internal")
PRIVATE_HOSTS = re.compile(r"[^.]+|.+\.(local|lan|internal|home\.arpa)")


@dataclass(frozen=True)
class Access:
    key: str | None = None
    origins: tuple[str, ...] = ()  # other sites whose pages are allowed, in lower case
    is_loopback: bool = True

    def __post_init__(self) -> None:
        if self.key is not None and not re.fullmatch(r"[!-~]+", self.key):
            raise InputError("an API key is one or more ASCII characters, without spaces")
        for origin in self.origins:
            if not re.fullmatch(r"[a-z][a-z\d+.-]*://[\w.:\[\]-]+", origin):
                raise InputError(f"{origin!r} is no origin, such as https://chat.example.org:8443")

    def check(self, connection: HTTPConnection) -> None:
        headers = connection.headers
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if self.key is None and not self.allows_host(host):
            message = f"this server is not {host[:60]!r}: start it with a key, or --allow-origin"
            raise ApiError(403, "host_not_allowed", message)
        if origin:
            is_foreign = origin not in (f"http://{host}", f"https://{host}", *self.origins)
        else:  # another site may link to the server, but may not embed it
            is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            is_foreign &= headers.get("sec-fetch-mode") != "navigate"
        if is_foreign:
            message = (
                "pages on other sites cannot use this server, unless --allow-origin names them"
            )
            raise ApiError(403, "origin_not_allowed", message)
        is_public = connection.scope["type"] == "http" and PUBLIC_PATHS.fullmatch(
            connection.scope["path"]
        )
        if self.key is not None and not is_public:
            given = _key(connection).encode()
            if not hmac.compare_digest(given, self.key.encode()):
                message = "the API key is wrong" if given else "send `Authorization: Bearer KEY`"
                raise ApiError(401, "invalid_api_key", message)

    def allows_host(self, host: str) -> bool:
        name = _host_name(host)
        with suppress(ValueError):
            return bool(ip_address(name))
        named = (_host_name(origin.partition("://")[2]) for origin in self.origins)
        is_private = not self.is_loopback and PRIVATE_HOSTS.fullmatch(name)
        return bool(not name or LOCAL_HOSTS.fullmatch(name) or is_private or name in named)


def _host_name(host: str) -> str:
    return re.sub(r":\d*$", "", host).strip("[]")


def _key(connection: HTTPConnection) -> str:
    scheme, _, key = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return key.strip()
    is_socket = connection.scope["type"] == "websocket"  # a browser cannot set its headers
    return connection.query_params.get("api_key", "") if is_socket else ""
