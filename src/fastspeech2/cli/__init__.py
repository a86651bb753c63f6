"""The `fastspeech2` command."""

import argparse
import io
import logging
import signal
import sys
from importlib import import_module
from typing import NoReturn

from fastspeech2.errors import InputError

# Each command, and the extra that installs its optional packages. A command is a module of this
# package, with a function of the same name and `add_options`.
COMMANDS = {
    "say": None,
    "plan": "plot",
    "voices": None,
    "serve": "serve",
    "train": "train",
    "check": "train",
    "align": "train",
    "evaluate": "evaluate",
    "listen": "evaluate",
    "ratings": "evaluate",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(arguments: list[str] | None = None) -> int:
    parser = Parser("fastspeech2", description="Fast text to speech on an ordinary CPU.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, extra in COMMANDS.items():
        module = import_module(f"{__name__}.{name}")
        command = getattr(module, name)
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(command=command, extra=extra)
        module.add_options(subparser)

    _interrupt_on_signals()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's encoding may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fastspeech2").setLevel(logging.INFO)
    try:
        args = parser.parse_args(arguments)
        args.command(args)
        print(end="", flush=True)  # so that a full disk is reported like any other error
    except InputError as error:
        return _fail(str(error))
    except ModuleNotFoundError as error:
        extra = f" with [{args.extra}]" if args.extra else " again"
        return _fail(f"{error.name} is missing: this needs fastspeech2 installed{extra}")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    return 0


def _interrupt_on_signals() -> None:
    """A kill or a closed terminal acts as Ctrl-C, which removes unfinished files."""
    for number in signal.valid_signals():
        is_stop = getattr(number, "name", "") in ("SIGTERM", "SIGHUP", "SIGBREAK")
        if is_stop and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(number, signal.default_int_handler)


def _fail(message: str, status: int = 1) -> int:
    print("fastspeech2:", *message.splitlines(), file=sys.stderr)
    return status
