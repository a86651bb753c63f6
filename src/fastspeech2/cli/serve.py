"""The command that runs the server."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from fastspeech2.cli.speech_options import add_encoding, add_unreadable
from fastspeech2.errors import InputError
from fastspeech2.inference.runtime import check_threads
from fastspeech2.server.limits import Limits

if TYPE_CHECKING:
    from fastspeech2.server.settings import Settings

KEY_VARIABLE = "FASTSPEECH2_API_KEY"
NO_KEY_FLAG = "--allow-unauthenticated"
MAX_DEFAULT_THREADS = 4


def serve(args: Namespace) -> None:
    """Serve the studio, OpenAI's speech API, our own, and Wyoming."""
    from fastspeech2.server import discovery, listeners, workers

    workers.check_workers(args.workers)
    settings = _settings(args)
    with ExitStack() as stack:
        http = stack.enter_context(listeners.bind(args.host, args.port))
        wyoming, zeroconf = None, False
        if args.wyoming_port is not None:
            host = args.wyoming_host or args.host
            wyoming = stack.enter_context(listeners.bind(host, args.wyoming_port))
            zeroconf = not (args.no_zeroconf or listeners.is_loopback(host))
        sockets = listeners.Listeners(http, wyoming)
        announce = partial(discovery.announce, sockets, zeroconf)
        if args.workers > 1:
            workers.Supervisor(settings, sockets, args.workers).run_until_stopped(announce)
        else:
            from fastspeech2.server.lifecycle import Server

            Server(settings, sockets, announce).run_until_stopped()


def _settings(args: Namespace) -> "Settings":
    """Check the options, and refuse any that would open the server to others by accident."""
    from fastspeech2.server import listeners
    from fastspeech2.server.access import Access
    from fastspeech2.server.settings import Settings

    key = os.environ.get(KEY_VARIABLE) if args.api_key is None else args.api_key
    origins = tuple(origin.lower().rstrip("/") for origin in args.allow_origin)
    access = Access(key, origins, listeners.is_loopback(args.host))
    has_wyoming, wyoming_host = args.wyoming_port is not None, args.wyoming_host or args.host
    if args.wyoming_host and not has_wyoming:
        raise InputError("--wyoming-host needs --wyoming-port, which is usually 10200")
    if not args.allow_unauthenticated:
        if key is None and not access.is_loopback:
            raise InputError(
                f"others could use {args.host}: set {KEY_VARIABLE}, or add {NO_KEY_FLAG}"
            )
        if has_wyoming and not listeners.is_loopback(wyoming_host):
            raise InputError(
                f"others could use {wyoming_host}, as Wyoming has no keys: add {NO_KEY_FLAG}"
            )
    share = max((os.cpu_count() or 1) // args.workers, 1)
    threads = min(share, MAX_DEFAULT_THREADS) if args.threads is None else args.threads
    check_threads(threads)
    limits = Limits(args.max_characters, args.max_seconds, args.max_requests)
    return Settings(
        access,
        limits,
        threads,
        args.voice,
        args.lexicon,
        args.encoding,
        args.unreadable,
        args.vocoder,
    )


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="default: %(default)s, this machine alone")
    add("--port", type=int, default=8000, metavar="N", help="default: %(default)s")
    add("--wyoming-port", type=int, metavar="N", help="for Home Assistant; usually 10200")
    add("--wyoming-host", metavar="HOST", help="default: --host")
    add("--no-zeroconf", action="store_true", help="do not announce Wyoming to the network")
    add("--workers", type=int, default=1, metavar="N", help="processes; at best, one for each core")
    add(
        "--threads",
        type=int,
        metavar="N",
        help=f"of each worker; default: its share of the cores, up to {MAX_DEFAULT_THREADS}",
    )
    add(
        "--voice",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="voices to add to the bundled ones; the first is the default",
    )
    add("--vocoder", metavar="FILE", help="an ONNX mel vocoder, for each --voice that makes mels")
    add("--lexicon", metavar="FILE", help="pronunciations, in the language of the default voice")
    add_encoding(parser)
    add_unreadable(parser, "describe")

    add = parser.add_argument_group("access").add_argument
    add("--api-key", metavar="KEY", help=f"better: ${KEY_VARIABLE}, which other users cannot see")
    add(
        NO_KEY_FLAG,
        action="store_true",
        help="listen beyond this machine for clients without a key",
    )
    add(
        "--allow-origin",
        action="append",
        default=[],
        metavar="ORIGIN",
        help="a site whose pages may use the server, such as https://chat.example.org",
    )

    add = parser.add_argument_group("limits").add_argument
    for name, default, meaning in [
        ("max-characters", Limits.characters, "of one text"),
        ("max-seconds", Limits.seconds, "of audio for one text or score"),
        ("max-requests", Limits.requests, "served at once"),
    ]:
        add(f"--{name}", type=int, default=default, metavar="N", help=f"{meaning}: {default:,}")
