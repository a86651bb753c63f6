"""Saying where the server is: in the log, and by zeroconf (mDNS) to Home Assistant."""

import asyncio
import logging
import re
import socket
from ipaddress import ip_address

from fastspeech2.server.listeners import Listeners, address

log = logging.getLogger(__name__)

SERVICE_TYPE = "_wyoming._tcp.local."
MDNS_GROUP = ("224.0.0.251", 5353)
MAX_HOST_NAME_CHARACTERS = 40  # the whole name must fit the 63 bytes of a DNS label
ADDRESS_CHECK_SECONDS = 10  # the network may come up late, or give the machine a new address


async def announce(listeners: Listeners, zeroconf: bool) -> None:
    """Log the addresses. With `zeroconf`, also announce Wyoming's until this is cancelled."""
    if listeners.wyoming is not None:
        log.info("Wyoming on tcp://%s", address(listeners.wyoming))
    log.info(
        "The studio is at http://%s, and the API at /v1. Ctrl-C stops.", address(listeners.http)
    )
    if zeroconf and listeners.wyoming is not None:
        await _keep_announced(*listeners.wyoming.getsockname()[:2])


async def _keep_announced(host: str, port: int) -> None:
    reported = None
    while True:
        try:
            await _announce_until_moved(host, port)
        except Exception as error:  # the server is of use without it
            if reported != (reported := repr(error)):
                log.warning("Zeroconf failed, so give Home Assistant the address: %s", reported)
            await asyncio.sleep(ADDRESS_CHECK_SECONDS)


async def _announce_until_moved(host: str, port: int) -> None:
    """`wyoming.zeroconf` would use every interface, and could not withdraw its announcement."""
    from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

    own = _own_address(host)
    info = AsyncServiceInfo(
        SERVICE_TYPE,
        f"{service_name(socket.gethostname(), port)}.{SERVICE_TYPE}",
        port,
        parsed_addresses=[own],
        server=f"fastspeech2-{ip_address(own).packed.hex()}.local.",  # the system has the host name
    )
    async with AsyncZeroconf([own]) as responder:
        await responder.async_register_service(info, allow_name_change=True)
        log.info("Announced to Home Assistant at %s", own)
        while _own_address(host) == own:
            await asyncio.sleep(ADDRESS_CHECK_SECONDS)


def service_name(host_name: str, port: int) -> str:
    """Home Assistant knows a server again by this name, so it must be the same at each start."""
    label = re.sub(r"[^a-z0-9]+", "-", host_name.lower().partition(".")[0])
    return f"fastspeech2-{label[:MAX_HOST_NAME_CHARACTERS]}-{port}"


def _own_address(host: str) -> str:
    """Home Assistant tries only one address, so a container bridge's must not be among them."""
    if not ip_address(host).is_unspecified:
        return host
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(MDNS_GROUP)  # this only looks up the route, and sends nothing
        return probe.getsockname()[0]
