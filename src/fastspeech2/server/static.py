"""The files of the studio, whose theme the recording page shares."""

import mimetypes
from pathlib import Path

from starlette.staticfiles import StaticFiles

STUDIO = Path(__file__).with_name("studio")
# Windows' registry may list these as plain text, which a browser would refuse to use.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}


def static_files(folder: Path) -> StaticFiles:
    for suffix, kind in MEDIA_TYPES.items():
        mimetypes.add_type(kind, suffix)
    return StaticFiles(directory=folder)
