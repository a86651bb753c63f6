"""The `fastspeech2` command."""

import argparse
import atexit
import gc
import io
import logging
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

from fastspeech2.errors import InputError

# Each command, and the extra that installs its optional packages. A command is a module of this
# package, with a function of the same name and `add_options`.
COMMANDS = {
    "say": "books",
    "plan": "plot",
    "voices": None,
    "serve": "serve",
    "piper": None,
    "speechd": None,
    "record": "record",
    "train": "train",
    "cut": "train",
    "check": "train",
    "align": "train",
    "vocoder": "train",
    "evaluate": "evaluate",
    "listen": "evaluate",
    "ratings": "evaluate",
}
# For these, a closed pipe is a failure, since it stops work that is not yet done.
LONG_JOBS = ("serve", "train", "cut", "check", "align", "evaluate", "listen")
SPEAKING_COMMANDS = ("say", "plan", "voices", "serve", "piper", "speechd")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> NoReturn:
        from importlib.metadata import version  # slow to import

        print("fastspeech2", version("fastspeech2"))
        parser.exit()


def add_version(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action=Version, nargs=0, help="show the version and exit")


def main(arguments: list[str] | None = None) -> int:
    """Run a command. Without arguments it is the process's own, which it may then set up."""
    if arguments is None:
        arguments = sys.argv[1:]
        parser = _start_process(arguments)
    else:
        parser = _parser(arguments)
    _interrupt_on_signals()
    atexit.register(gc.freeze)  # or collecting garbage at exit takes an eighth of a short `say`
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
    except BrokenPipeError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails
        if arguments[0] in LONG_JOBS:  # for the others, the reader has had enough, as `head` does
            return _fail(f"stopped before the end: {error.strerror}")
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    return 0


def _start_process(arguments: list[str]) -> Parser:
    if arguments and arguments[0] in SPEAKING_COMMANDS:
        # Speaking has no use for BLAS's threads, and each would spin on a core as it starts.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TQDM_MININTERVAL", "0.2" if os.isatty(2) else "10")  # a log needs few
    gc.disable()  # imports make many objects, and hardly any garbage
    parser = _parser(arguments)
    gc.freeze()
    gc.enable()
    return parser


def _parser(arguments: list[str]) -> Parser:
    parser = Parser("fastspeech2", description="Fast text to speech on an ordinary CPU.")
    add_version(parser)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    # Only the command that is asked for is imported, so that the others cost it no time.
    for name in COMMANDS.keys() & arguments[:1] or COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = getattr(module, name)
        subparser = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        subparser.set_defaults(command=command, extra=COMMANDS[name])
        module.add_options(subparser)
    return parser


def _interrupt_on_signals() -> None:
    """A kill or a closed terminal acts as Ctrl-C, which removes unfinished files."""
    for number in signal.valid_signals():
        is_stop = getattr(number, "name", "") in ("SIGTERM", "SIGHUP", "SIGBREAK")
        if is_stop and signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP
            signal.signal(number, signal.default_int_handler)


def _fail(message: str, status: int = 1) -> int:
    print("fastspeech2:", *message.splitlines(), file=sys.stderr)
    return status
