"""The bundled voices: their names, the default, and each language's default.

Each `.voice` file in this package is a bundled voice, named as its file is. Only headers are read
here, so listing voices loads no weights.
"""

import json
import zipfile
from pathlib import Path
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import primary
from fastspeech2.text.languages import is_installed
from fastspeech2.voices.speakers import Speaker, first_speaker

BUNDLED = Path(__file__).parent
DEFAULT = "en"
# OpenAI's voice names, and the default voice's speaker who answers to each on the server.
ALIASES = {
    "alloy": "af_alloy",
    "ash": "am_adam",
    "ballad": "bm_daniel",
    "cedar": "am_michael",
    "coral": "af_jessica",
    "echo": "am_echo",
    "fable": "bm_fable",
    "marin": "af_heart",
    "nova": "af_nova",
    "onyx": "am_onyx",
    "sage": "af_river",
    "shimmer": "af_sky",
    "verse": "am_liam",
}
# The dialect of each voice's speakers. Knowing it here spares a list of voices their front ends.
TAGS = {tag[:2]: tag for tag in "de-de nl-be es-es fr-fr it-it pt-br hi-in".split()}


class Entry(NamedTuple):
    language: str
    speakers: list[Speaker]  # the default first


def names() -> list[str]:
    """The default first, then the rest in alphabetical order."""
    found = (path.stem for path in BUNDLED.glob("*.voice"))
    return sorted(found, key=lambda name: (name != DEFAULT, name))


def usable() -> list[str]:
    """The names of those that can speak with the packages that are installed."""
    return [name for name in names() if is_installed(entry(name).language)]


def path_of(name: str) -> Path:
    return BUNDLED / f"{name}.voice"


def entry(name: str) -> Entry:
    try:
        with zipfile.ZipFile(path_of(name)) as archive:
            header = json.loads(archive.read("voice.json"))
        language = header["language"]
        return Entry(language, [Speaker.of(entry, language) for entry in header["speakers"]])
    except (zipfile.BadZipFile, LookupError, ValueError) as error:
        raise InputError(f"the bundled voice {name} is damaged: reinstall fastspeech2") from error


def owner_of(speaker: str) -> str | None:
    """Return the voice that has a speaker, or the first speaker of a blend."""
    first = first_speaker(speaker)
    owners = (name for name in names() if any(one.name == first for one in entry(name).speakers))
    return next(owners, None)


def default_for(language: str) -> str | None:
    """Return the voice named after a language, such as `de` for de-AT, or else its first voice."""
    code = primary(language)
    found = [name for name in names() if primary(entry(name).language) == code]
    return code if code in found else next(iter(found), None)
