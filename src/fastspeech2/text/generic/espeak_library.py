"""espeak-ng's C library. It is GPL, and only the `espeak` extra has it."""

import ctypes
import os
import threading
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from fastspeech2.errors import InputError

MISSING = 'this language needs espeak-ng: in a clone of fastspeech2, run pip install ".[espeak]"'
MAX_DATA_PATH_BYTES = 159  # the size of the library's buffer for it
PATH_ENCODING = "mbcs" if os.name == "nt" else "utf-8"
# From speak_lib.h.
SYNCHRONOUS, DONT_EXIT, UTF8 = 2, 0x8000, 1
IPA_WITH_UNDERSCORES = 2 | ord("_") << 8

_lock = threading.Lock()  # the library keeps its state in globals


class _Voice(ctypes.Structure):
    _fields_ = [(name, ctypes.c_char_p) for name in ("name", "languages", "identifier")]


class Library:
    def __init__(self, path: str, data: str | None):
        self._c = ctypes.CDLL(path)
        self._c.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_Voice))
        self._c.espeak_TextToPhonemes.restype = ctypes.c_char_p
        folder = data and self._short_path(data)
        if self._c.espeak_Initialize(SYNCHRONOUS, 0, folder, DONT_EXIT) <= 0:
            raise OSError("its data is missing")
        listed = self._c.espeak_ListVoices(None)
        self.codes: dict[str, str] = {}  # of each language, by its name
        self._files: dict[str, bytes] = {}
        for pointer in takewhile(bool, (listed[n] for n in count())):
            voice = pointer.contents
            code = voice.languages[1:].decode().lower()  # after a byte of priority
            self.codes[voice.name.decode().lower()] = code
            self._files.setdefault(code, voice.identifier)
        self._current = ""

    def transcribe(self, code: str, text: str) -> str:
        """IPA, with an underscore between phonemes and a space between words."""
        rest, clauses = ctypes.c_char_p(text.encode()), []
        with _lock:
            if code != self._current:
                self._current = ""
                if code not in self._files or self._c.espeak_SetVoiceByName(self._files[code]):
                    raise InputError(f"espeak-ng cannot load its language {code}")
                self._current = code
            while rest.value is not None:
                said = self._c.espeak_TextToPhonemes(ctypes.byref(rest), UTF8, IPA_WITH_UNDERSCORES)
                clauses.append(said.decode())
        return " ".join(clauses)

    def _short_path(self, data: str) -> bytes:
        if len(os.fsencode(data)) > MAX_DATA_PATH_BYTES and os.name != "nt":
            self._folder = TemporaryDirectory()
            (link := Path(self._folder.name, "espeak-ng-data")).symlink_to(data)
            data = str(link)
        return data.encode(PATH_ENCODING, "surrogateescape")


def library(path: str | None = None) -> Library:
    """The library in a file, with the data that it was built for, or else the pinned one."""
    with _lock:
        return _load(path)


@cache
def _load(path: str | None) -> Library:
    try:
        if path:
            return Library(path, None)
        import espeakng_loader

        return Library(espeakng_loader.get_library_path(), espeakng_loader.get_data_path())
    except ImportError as error:
        raise InputError(MISSING) from error
    except (OSError, AttributeError, RuntimeError, UnicodeError) as error:
        raise InputError(f"cannot load espeak-ng from {path or 'its package'}: {error}") from error
