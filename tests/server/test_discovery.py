"""Zeroconf. Nothing is sent but on loopback, in a namespace that has no other interface."""

import queue
import socket
import subprocess
from unittest import mock

import pytest
from isolation import check_isolated, run_isolated
from servers import serve, until
from wyoming.event import read_event, write_event
from wyoming.info import Describe, Info
from zeroconf import ServiceBrowser, ServiceStateChange, Zeroconf

from fastspeech2.cli import main
from fastspeech2.server import discovery, lifecycle

OPEN = ["--wyoming-host", "0.0.0.0", "--allow-unauthenticated"]
FIRST, SECOND = "198.51.100.7", "198.51.100.8"  # reserved for documentation
HURRIED = "from fastspeech2.server import discovery; discovery.ADDRESS_CHECK_SECONDS = 0.1\n"


def browse():
    """Find the server as Home Assistant does, while the network comes up and the address moves."""
    changes = queue.Queue()

    def note(name, state_change, **_):
        if state_change is not ServiceStateChange.Updated:
            changes.put((state_change, name))

    with (
        serve(*OPEN, prelude=HURRIED) as server,
        Zeroconf(["127.0.0.1"]) as zeroconf,
    ):
        ServiceBrowser(zeroconf, "_wyoming._tcp.local.", [note])
        until(lambda: "Zeroconf failed" in server.log)
        names = set()
        for address in (FIRST, SECOND):
            for words in [
                f"address add {address} dev lo",
                f"route replace 224.0.0.0/4 dev lo src {address}",
            ]:
                subprocess.run(["ip", *words.split()], check=True)
            if names:
                assert changes.get(timeout=60)[0] is ServiceStateChange.Removed
            change, name = changes.get(timeout=60)
            assert change is ServiceStateChange.Added
            names.add(name)
            info = zeroconf.get_service_info("_wyoming._tcp.local.", name, 60_000)
            assert (info.parsed_addresses(), info.port) == ([address], server.wyoming_port)
            with socket.create_connection((address, info.port), 60) as connection:
                write_event(Describe().event(), file := connection.makefile("rwb"))
                assert Info.from_event(read_event(file)).tts[0].name == "fastspeech2"
        server.process.terminate()
        assert changes.get(timeout=60) == (ServiceStateChange.Removed, *names)
        assert server.process.wait(60) == 0
        assert (server.log.count("Zeroconf failed"), "Traceback" in server.log) == (1, False)


@pytest.mark.slow
def test_the_server_is_found_at_its_current_address_until_it_stops():
    run_isolated(__file__)


@pytest.mark.parametrize(
    ("arguments", "is_announced"),
    [
        ([], False),
        (OPEN, True),
        ([*OPEN, "--no-zeroconf"], False),
        (["--host", "0.0.0.0", "--api-key=k", "--wyoming-host=localhost"], False),
    ],
)
def test_it_announces_only_when_wyoming_listens_beyond_loopback(arguments, is_announced):
    with (
        mock.patch("fastspeech2.server.listeners.bind"),
        mock.patch.object(lifecycle, "Server") as server,
    ):
        assert main(["serve", "--wyoming-port", "0", *arguments]) == 0
    _, _, announce = server.call_args.args
    assert announce.args[1] is is_announced


def test_any_host_name_gives_one_label_of_dns():
    assert discovery.service_name("Ada's Mac.local", 10200) == "fastspeech2-ada-s-mac-10200"
    assert len(discovery.service_name("é" + "a" * 99, 65535) + "-99") <= 63


if __name__ == "__main__":
    check_isolated()
    browse()
