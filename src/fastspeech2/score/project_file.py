"""The studio's project file, which docs/studio.md describes. Speaking needs only its Score."""

import json
import re
import zlib

from fastspeech2.errors import InputError
from fastspeech2.score.score import Score

FORMAT = 1
FORMAT_KEY = "fastspeech2_project"
WORK_KEYS = ("text", "voice", "edits", "paragraphs")  # what the Score was made from
SAVE_AGAIN = "open it in the studio, and save it again"


def is_project(text: str) -> bool:
    """Also one under a comment or a code fence, which must be refused and not read aloud."""
    opening = rf'(?s)\s*\{{|.{{0,200}}\{{\s*"{FORMAT_KEY}"'
    return f'"{FORMAT_KEY}"' in text and bool(re.match(opening, text))


def read_score(text: str, name: object) -> Score:
    """Return the Score with all the project's edits. name: what an error calls the text."""
    from fastspeech2.score import json_file  # it needs pydantic, which is slow to import

    try:
        project = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is a damaged project: {error}") from error
    version = project.get(FORMAT_KEY)
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{name} is in project format {version}: upgrade fastspeech2")
    if version != FORMAT:
        raise InputError(f"{name} is a damaged project: {FORMAT_KEY} must be {FORMAT}")
    if project.get("checksum") != _checksum([project.get(key) for key in WORK_KEYS]):
        raise InputError(f"{name} has been changed since its speech was planned: {SAVE_AGAIN}")
    if project.get("score") is None:
        raise InputError(f"{name} was saved when its text could not be spoken: {SAVE_AGAIN}")
    return Score(*json_file.validate(project["score"], name))


def _checksum(work: object) -> int:
    """Adler-32 of the JSON as JavaScript writes it, but with the keys in order."""
    written = json.dumps(work, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return zlib.adler32(written.encode(errors="backslashreplace"))
