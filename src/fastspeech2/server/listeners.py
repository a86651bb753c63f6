"""The sockets that the server listens on."""

import socket
from ipaddress import ip_address
from typing import NamedTuple

from fastspeech2.errors import InputError

# Without this limit, the system would buffer minutes of audio for a client that reads nothing.
SEND_BUFFER_BYTES = 65_536
BACKLOG = 2048  # connections that may wait to be accepted


class Listeners(NamedTuple):
    http: socket.socket
    wyoming: socket.socket | None = None

    def close(self) -> None:
        for sock in filter(None, self):
            sock.close()


def is_loopback(host: str) -> bool:
    return ip_address(_resolve(host, 0)[1][0]).is_loopback


def bind(host: str, port: int) -> socket.socket:
    if not 0 <= port < 65_536:
        raise InputError(f"a port is from 0 to 65535, not {port}")
    family, address = _resolve(host, port)
    is_dual = address[0] == "::" and socket.has_dualstack_ipv6()
    try:
        sock = socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=is_dual)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from error
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sock


def address(sock: socket.socket) -> str:
    host, port, *_ = sock.getsockname()
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, tuple[str, int]]:
    """Prefer IPv4, which most clients try first for a name like localhost."""
    try:
        family, *_, found = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host!r}: it is no address of this machine") from error
    return family, (str(found[0]), port)
