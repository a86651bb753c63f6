"""The commands that show how a text would be said, and by whom."""

import sys
from argparse import ArgumentParser, Namespace

from fastspeech2.cli import inputs
from fastspeech2.fileio.atomic import check_writable
from fastspeech2.speech.voice import Voice
from fastspeech2.voices.file import DEFAULT, VoiceFile, bundled


def plan(args: Namespace) -> None:
    """Write how a text would be said as JSON, to edit and then `say --score`."""
    inputs.check_apart(args, [args.output, args.plot])
    if args.output != "-":
        check_writable(args.output)
    voice = Voice.load(args.voice)
    score = voice.plan(inputs.text(args), **inputs.options(args, voice.language))
    if args.plot is not None:
        from fastspeech2.speech import plot

        plot.check(score, voice.sample_rate, args.plot)
        plot.save(score, voice.speak(score), args.plot)
    if args.output == "-":
        sys.stdout.buffer.write(score.to_json().encode())
    else:
        score.save(args.output)


def _plan_options(parser: ArgumentParser) -> None:
    inputs.add_options(parser)
    parser.add_argument("-o", "--output", default="-", metavar="FILE", help="default: print it")
    parser.add_argument("--plot", metavar="FILE", help="also draw it, as .png, .svg or .pdf")


def voices(args: Namespace) -> None:
    """List the bundled voices and their speakers, or describe voice files."""
    for name in args.files or bundled():
        file = VoiceFile.load(name)
        print(f"{name} (default)" if name == DEFAULT else name)
        print(f"  language {file.language}")
        for index, speaker in enumerate(file.speakers):
            note = "" if index else ", default"
            span = (
                f", {speaker.low:.0f} to {speaker.high:.0f}" if speaker.low and speaker.high else ""
            )
            print(f"  speaker  {speaker.name} ({speaker.pitch:.0f} Hz{span}{note})")
        for key in ("licence", "about"):
            if file.card.get(key):
                print(f"  {key:8} {file.card[key]}")


def _voices_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE")


COMMANDS = [(plan, _plan_options), (voices, _voices_options)]
