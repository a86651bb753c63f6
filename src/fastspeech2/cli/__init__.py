"""The `fastspeech2` command."""

import argparse
import io
import logging
import signal
import sys
from itertools import chain
from typing import NoReturn

from fastspeech2.cli import evaluate as evaluating
from fastspeech2.cli import plan as showing
from fastspeech2.cli import say as saying
from fastspeech2.cli import serve as serving
from fastspeech2.cli import train as learning
from fastspeech2.errors import InputError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(arguments: list[str] | None = None) -> int:
    parser = Parser("fastspeech2", description="Fast text to speech on an ordinary CPU.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    groups = saying, showing, serving, learning, evaluating
    for command, add_options in chain.from_iterable(group.COMMANDS for group in groups):
        summary = command.__doc__
        subparser = commands.add_parser(command.__name__, help=summary, description=summary)
        subparser.set_defaults(command=command)
        add_options(subparser)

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
        extra = "plot" if str(error.name).startswith("matplotlib") else "train"
        extras = {evaluating.__name__: "evaluate", serving.__name__: "serve"}
        extra = extras.get(args.command.__module__, extra)
        return _fail(f"{error.name} is missing: this needs fastspeech2 installed with [{extra}]")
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
