"""Giving each audio file its transcript, from whichever layouts a folder has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fastspeech2.corpus.layouts.audio_index import AUDIO_SUFFIXES, AudioIndex, is_audio
from fastspeech2.corpus.layouts.entry import SEGMENT_REASON, EncodingError, Entry
from fastspeech2.corpus.layouts.festvox import read_festvox
from fastspeech2.corpus.layouts.folders import audio_folder_of, fold, is_documentation, list_files
from fastspeech2.corpus.layouts.manifest import read_manifest
from fastspeech2.corpus.layouts.sidecars import Sidecars, read_sidecar, recording_key
from fastspeech2.corpus.layouts.table import read_table
from fastspeech2.corpus.skipped import SkippedClip
from fastspeech2.errors import InputError

MAIN_TABLE = re.compile(r"(metadata|manifest|validated)\.(csv|tsv|psv|txt|jsonl)|txt\.done\.data")
OTHER_TABLE = re.compile(r"(?!invalidated\.).*\.(csv|tsv|psv|txt|list|jsonl?|ndjson|data)")


class Pair(NamedTuple):
    entry: Entry
    audio: Path
    folder: Path  # the folder that its table lists, or else the audio's own


Listing = list[Pair | SkippedClip]


def pair_up(
    root: Path, language: str, encoding: str | None
) -> tuple[list[Pair], list[SkippedClip]]:
    """root: absolute. Main tables come first, then a clip's own text file, then other tables."""
    pairing = _Pairing(root, language, encoding)
    pairing.read_main_tables()
    pairing.read_sidecars()
    pairing.read_other_tables()
    pairing.report_unpaired()
    return list(pairing.pairs.values()), pairing.skipped


class _Pairing:
    def __init__(self, root: Path, language: str, encoding: str | None):
        self.root, self.language, self.encoding = root, language, encoding
        self.skipped: list[SkippedClip] = []
        self.pairs: dict[Path, Pair] = {}
        files = list_files(root, self.skipped)
        self.audio = [path for path in files if is_audio(path)]
        self.texts = [path for path in files if not is_audio(path)]
        self.sidecars = Sidecars(self.texts)
        self.used_texts: set[Path] = set()
        self.table_folders: set[Path] = set()
        self.indexes: dict[Path, AudioIndex] = {}
        self.audio_below: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for path in self.audio:
            for depth in range(len(root.parts), len(path.parts)):
                self.audio_below[path.parts[:depth]].append(path)

    def read_main_tables(self) -> None:
        for table in self.texts:
            if MAIN_TABLE.fullmatch(fold(table.name)):
                self._add_table(table, self._listing(table))

    def read_sidecars(self) -> None:
        paired = set(map(recording_key, self.pairs))
        unpaired = (path for path in self.audio if recording_key(path) not in paired)
        for audio in sorted(unpaired, key=lambda path: AUDIO_SUFFIXES.index(path.suffix.lower())):
            texts = self.sidecars.of(audio)
            if not texts or texts[0] in self.used_texts:
                continue
            self.used_texts.update(texts)
            try:
                if (text := read_sidecar(texts[0], self.encoding)) is not None:
                    entry = Entry(str(texts[0]), audio.name, (text,))
                    self.pairs[audio] = Pair(entry, audio, audio.parent)
            except EncodingError:
                raise
            except (InputError, OSError) as error:
                self.skipped.append(SkippedClip(str(texts[0]), str(error)))

    def read_other_tables(self) -> None:
        """A file of any name is a table if it gives words to audio that has none."""
        tables = [
            t for t in self.texts if OTHER_TABLE.fullmatch(fold(t.name)) and self._is_unread(t)
        ]
        listings, undecodable = dict[Path, Listing](), dict[Path, EncodingError]()
        for table in tables:
            try:
                listings[table] = self._listing(table)
            except EncodingError as error:
                listings[table], undecodable[table] = [], error
        # A list of speakers or moods names the same clips, with fewer letters for each.
        for table in sorted(tables, key=lambda table: -_letters_per_clip(listings[table])):
            audio = {one.audio for one in listings[table] if isinstance(one, Pair)}
            if _letters_per_clip(listings[table]) and not audio <= self.pairs.keys():
                self._add_table(table, listings[table])
        paired = set(map(recording_key, self.pairs))
        for table, failure in undecodable.items():  # it may have the words that are missing
            below = self.audio_below[audio_folder_of(table, self.root).parts]
            if not paired.issuperset(map(recording_key, below)):
                raise failure
        served = {folder for pair in self.pairs.values() for folder in pair.audio.parents}
        for table in filter(self._is_unread, tables):  # report why an intended table failed
            if table.suffix.lower() != ".txt" and audio_folder_of(table, self.root) not in served:
                self.skipped += [one for one in listings[table] if isinstance(one, SkippedClip)][:1]

    def report_unpaired(self) -> None:
        paired = {recording_key(path): path for path in self.pairs}
        for path in self.audio:
            if path not in self.pairs:
                twin = paired.get(recording_key(path))
                reason = f"it is a copy of {twin}" if twin else "it has no transcript"
                self.skipped.append(SkippedClip(str(path), reason))
        for texts in self.sidecars.groups.values():
            if text := next(filter(self._is_unread, texts), None):
                self.skipped.append(SkippedClip(str(text), "its audio is missing"))

    def _is_unread(self, text: Path) -> bool:
        """Whether a text file is still unread. Files beside a table are not transcripts."""
        is_beside_table = not self.table_folders.isdisjoint(text.parents)
        return not (text in self.used_texts or is_documentation(text) or is_beside_table)

    def _add_table(self, table: Path, listing: Listing) -> None:
        self.used_texts.add(table)
        self.table_folders.add(audio_folder_of(table, self.root))
        earlier = {
            one.audio for one in listing if isinstance(one, Pair) and one.audio in self.pairs
        }
        for one in listing:
            if isinstance(one, SkippedClip):
                self.skipped.append(one)
                continue
            first = self.pairs.setdefault(one.audio, one).entry
            if first is not one.entry and not (one.audio in earlier and first[2:] == one.entry[2:]):
                twice = f"{one.entry.audio} is listed twice: first in {first.where}"
                reason = SEGMENT_REASON if one.entry.start else twice
                self.skipped.append(SkippedClip(one.entry.where, reason))

    def _listing(self, table: Path) -> Listing:
        folder = audio_folder_of(table, self.root)
        if folder not in self.indexes:
            self.indexes[folder] = AudioIndex(folder, self.audio_below[folder.parts])
        try:
            return [_find(one, self.indexes[folder]) for one in self._entries(table, folder)]
        except EncodingError:
            raise
        except (InputError, OSError) as error:
            return [SkippedClip(str(table), str(error))]

    def _entries(self, table: Path, folder: Path) -> Iterator[Entry | SkippedClip]:
        if table.suffix.lower() == ".data":
            return read_festvox(table, self.encoding)
        if "json" in table.suffix.lower():
            return read_manifest(table, self.encoding)
        return read_table(table, self.indexes[folder], self.language, self.encoding)


def _find(entry: Entry | SkippedClip, index: AudioIndex) -> Pair | SkippedClip:
    if isinstance(entry, SkippedClip):
        return entry
    try:
        return Pair(entry, index.find(entry.audio, entry.speaker), index.folder)
    except InputError as error:
        return SkippedClip(entry.where, str(error))


def _letters_per_clip(listing: Listing) -> float:
    texts = ["".join(one.entry.texts) for one in listing[:200] if isinstance(one, Pair)]
    return sum(map(str.isalpha, "".join(texts))) / max(len(texts), 1)
