"""Giving each audio file its transcript, from whichever layouts a folder has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fastspeech2.corpus.layouts.audio_index import AUDIO, AudioIndex, is_audio
from fastspeech2.corpus.layouts.entry import SEGMENT, EncodingError, Entry
from fastspeech2.corpus.layouts.festvox import read_festvox
from fastspeech2.corpus.layouts.folders import fold, home_of, is_paper, list_files
from fastspeech2.corpus.layouts.manifest import read_manifest
from fastspeech2.corpus.layouts.sidecars import Sidecars, read_sidecar, take_of
from fastspeech2.corpus.layouts.table import read_table
from fastspeech2.corpus.skipped import SkippedClip
from fastspeech2.errors import InputError

MAIN = re.compile(r"(metadata|manifest|validated)\.(csv|tsv|psv|txt|jsonl)|txt\.done\.data")
OTHER = re.compile(r"(?!invalidated\.).*\.(csv|tsv|psv|txt|list|jsonl?|ndjson|data)")


class Pair(NamedTuple):
    entry: Entry
    audio: Path
    home: Path  # the folder of its table, or else its own


Listing = list[Pair | SkippedClip]


def pair_up(
    root: Path, language: str, encoding: str | None
) -> tuple[list[Pair], list[SkippedClip]]:
    """root: absolute. Main tables come first, then a clip's own text file, then other tables."""
    pairing = _Pairing(root, language, encoding)
    pairing.read_main_tables()
    pairing.read_sidecars()
    pairing.read_other_tables()
    pairing.name_the_rest()
    return list(pairing.pairs.values()), pairing.faults


class _Pairing:
    def __init__(self, root: Path, language: str, encoding: str | None):
        self.root, self.language, self.encoding = root, language, encoding
        self.faults: list[SkippedClip] = []
        self.pairs: dict[Path, Pair] = {}
        files = list_files(root, self.faults)
        self.audio = [path for path in files if is_audio(path)]
        self.texts = [path for path in files if not is_audio(path)]
        self.sidecars = Sidecars(self.texts)
        self.used: set[Path] = set()  # of the texts
        self.listed: set[Path] = set()  # the folders that have a table
        self.shelves: dict[Path, AudioIndex] = {}
        self.below: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        for path in self.audio:
            for depth in range(len(root.parts), len(path.parts)):
                self.below[path.parts[:depth]].append(path)

    def read_main_tables(self) -> None:
        for table in self.texts:
            if MAIN.fullmatch(fold(table.name)):
                self._adopt(table, self._listing(table))

    def read_sidecars(self) -> None:
        listed = set(map(take_of, self.pairs))
        unpaired = (path for path in self.audio if take_of(path) not in listed)
        for audio in sorted(unpaired, key=lambda path: AUDIO.index(path.suffix.lower())):
            texts = self.sidecars.of(audio)
            if not texts or texts[0] in self.used:
                continue
            self.used.update(texts)
            try:
                if (text := read_sidecar(texts[0], self.encoding)) is not None:
                    entry = Entry(str(texts[0]), audio.name, (text,))
                    self.pairs[audio] = Pair(entry, audio, audio.parent)
            except EncodingError:
                raise
            except (InputError, OSError) as error:
                self.faults.append(SkippedClip(str(texts[0]), str(error)))

    def read_other_tables(self) -> None:
        """A file of any name is a table if it gives words to audio that has none."""
        tables = [t for t in self.texts if OTHER.fullmatch(fold(t.name)) and self._is_free(t)]
        listings, undecodable = dict[Path, Listing](), dict[Path, EncodingError]()
        for table in tables:
            try:
                listings[table] = self._listing(table)
            except EncodingError as error:
                listings[table], undecodable[table] = [], error
        # A list of speakers or moods names the same clips, with fewer letters for each.
        for table in sorted(tables, key=lambda table: -_wordiness(listings[table])):
            found = [one for one in listings[table] if isinstance(one, Pair)]
            if _wordiness(listings[table]) and any(one.audio not in self.pairs for one in found):
                self._adopt(table, listings[table])
        paired = set(map(take_of, self.pairs))
        for table, failure in undecodable.items():  # it may have the words that are missing
            if not paired.issuperset(map(take_of, self.below[home_of(table, self.root).parts])):
                raise failure
        served = {folder for pair in self.pairs.values() for folder in pair.audio.parents}
        for table in filter(self._is_free, tables):  # why one that was meant as a table is none
            if table.suffix.lower() != ".txt" and home_of(table, self.root) not in served:
                self.faults += [one for one in listings[table] if isinstance(one, SkippedClip)][:1]

    def name_the_rest(self) -> None:
        paired = {take_of(path): path for path in self.pairs}
        for path in self.audio:
            if path not in self.pairs:
                twin = paired.get(take_of(path))
                reason = f"it is a copy of {twin}" if twin else "it has no transcript"
                self.faults.append(SkippedClip(str(path), reason))
        for texts in self.sidecars.groups.values():
            if text := next(filter(self._is_free, texts), None):
                self.faults.append(SkippedClip(str(text), "its audio is missing"))

    def _is_free(self, text: Path) -> bool:
        """Whatever else lies in a folder with a table is not ours to read."""
        return text not in self.used and not is_paper(text) and self.listed.isdisjoint(text.parents)

    def _adopt(self, table: Path, listing: Listing) -> None:
        self.used.add(table)
        self.listed.add(home_of(table, self.root))
        earlier = {
            one.audio for one in listing if isinstance(one, Pair) and one.audio in self.pairs
        }
        for one in listing:
            if isinstance(one, SkippedClip):
                self.faults.append(one)
                continue
            first = self.pairs.setdefault(one.audio, one).entry
            if first is not one.entry and not (one.audio in earlier and first[2:] == one.entry[2:]):
                twice = f"{one.entry.audio} is listed twice: first in {first.where}"
                self.faults.append(
                    SkippedClip(one.entry.where, SEGMENT if one.entry.start else twice)
                )

    def _listing(self, table: Path) -> Listing:
        home = home_of(table, self.root)
        if home not in self.shelves:
            self.shelves[home] = AudioIndex(home, self.below[home.parts])
        try:
            return [_find(one, self.shelves[home]) for one in self._entries(table, home)]
        except EncodingError:
            raise
        except (InputError, OSError) as error:
            return [SkippedClip(str(table), str(error))]

    def _entries(self, table: Path, home: Path) -> Iterator[Entry | SkippedClip]:
        if table.suffix.lower() == ".data":
            return read_festvox(table, self.encoding)
        if "json" in table.suffix.lower():
            return read_manifest(table, self.encoding)
        return read_table(table, self.shelves[home], self.language, self.encoding)


def _find(entry: Entry | SkippedClip, shelf: AudioIndex) -> Pair | SkippedClip:
    if isinstance(entry, SkippedClip):
        return entry
    try:
        return Pair(entry, shelf.find(entry.audio, entry.speaker), shelf.home)
    except InputError as error:
        return SkippedClip(entry.where, str(error))


def _wordiness(listing: Listing) -> float:
    """Letters for each clip."""
    texts = ["".join(one.entry.texts) for one in listing[:200] if isinstance(one, Pair)]
    return sum(map(str.isalpha, "".join(texts))) / max(len(texts), 1)
