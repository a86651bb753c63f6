"""The command that lists voices."""

from argparse import ArgumentParser, Namespace

from fastspeech2.voices import catalog
from fastspeech2.voices.file import VoiceFile


def voices(args: Namespace) -> None:
    """List the bundled voices and their speakers, or describe voice files."""
    for name in args.files or catalog.names():
        file = VoiceFile.load(name)
        print(f"{name} (default)" if name == catalog.DEFAULT else name)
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


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE")
