"""The command that makes fastspeech2 a voice of Speech Dispatcher, for screen readers."""

import os
import sys
from argparse import ArgumentParser, Namespace

from fastspeech2.errors import InputError, input_log
from fastspeech2.integrations.speechd import NAME, setup
from fastspeech2.integrations.speechd.protocol import Module
from fastspeech2.integrations.speechd.synthesiser import Synthesiser
from fastspeech2.voices import catalog


def speechd(args: Namespace) -> None:
    """Install the module for Speech Dispatcher, through which screen readers speak."""
    if os.name != "posix":
        raise InputError("Speech Dispatcher does not run on Windows")
    if args.voice is not None and args.voice not in catalog.names():
        args.voice = os.path.abspath(args.voice)
    lexicon = args.lexicon and os.path.abspath(args.lexicon)
    synthesiser = Synthesiser(args.voice, lexicon)
    if args.action == "run":
        input_log.disabled = True  # its warnings would put what the user types into a log file
        Module(synthesiser, sys.stdin.fileno(), sys.stdout.buffer).run()
        return
    if args.action == "install":
        synthesiser.load()  # so that a bad voice or lexicon is reported now
        given = {"voice": args.voice, "lexicon": lexicon}
        flags = [f"--{name}={value}" for name, value in given.items() if value]
        paths = setup.install(flags, args.default)
    elif not (paths := setup.uninstall()):
        raise InputError("the module is not installed for this user")
    print(f"{args.action.capitalize()}ed:", *paths, sep="\n  ")
    print("This takes effect when Speech Dispatcher next starts, as after logging in again.")
    if args.action == "install":
        print(f'Then try: spd-say -o {NAME} "Hello."')


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", choices=["install", "uninstall", "run"], help="Speech Dispatcher itself uses run"
    )
    parser.add_argument("--default", action="store_true", help="speak for programs that name none")
    parser.add_argument("--voice", help="a voice to prefer for its language, such as your own file")
    parser.add_argument("--lexicon", metavar="FILE", help="words and their pronunciations")
