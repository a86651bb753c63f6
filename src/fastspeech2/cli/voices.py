"""The command that lists voices."""

from argparse import ArgumentParser, Namespace

from fastspeech2.text.languages import is_installed
from fastspeech2.voices import catalog
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

ACCENT_NAMES = {"en-us": "American", "en-gb": "British"}


def voices(args: Namespace) -> None:
    """List the bundled voices and their speakers, or describe voice files."""
    for name in args.files or catalog.names():
        file = VoiceFile.load(name)
        print(f"{name} (default)" if name == catalog.DEFAULT else name)
        print(f"  language {file.language}")
        if not is_installed(file.language):
            print('  needs    the espeak extra: pip install ".[espeak]"')
        default, *others = file.speakers
        width = max(len(speaker.name) for speaker in file.speakers)
        for speaker in [default, *sorted(others, key=lambda one: one.name)]:
            print(f"  speaker  {speaker.name:{width}} ({_traits(speaker, speaker is default)})")
        for key in ("licence", "about"):
            if file.card.get(key):
                print(f"  {key:8} {file.card[key]}")


def _traits(speaker: Speaker, is_default: bool) -> str:
    span = speaker.low and speaker.high and f"{speaker.low:.0f} to {speaker.high:.0f}"
    accent = speaker.accent and f"{ACCENT_NAMES[speaker.accent]}, {speaker.accent}"
    traits = f"{speaker.pitch:.0f} Hz", span, speaker.sex, accent, is_default and "default"
    return ", ".join(trait for trait in traits if trait)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE")
