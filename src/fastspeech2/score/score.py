"""The Score: what will be said and how, in units that a person can edit."""

import os
from dataclasses import dataclass
from pathlib import Path

from fastspeech2.fileio.atomic import replacing
from fastspeech2.fileio.text import read_unicode
from fastspeech2.score.segment import Adjustable, Segment
from fastspeech2.score.sentence import Sentence, Word

MAX_SCORE_BYTES = 200_000_000  # about twenty hours of speech


@dataclass
class Score(Adjustable):
    speaker: str
    sentences: list[Sentence]

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for sentence in self.sentences for word in sentence.words)

    @property
    def accent(self) -> str | None:
        """That of the first sentence. A change of speaker may give another sentence its own."""
        return self.sentences[0].accent if self.sentences else None

    def to_json(self) -> str:
        from fastspeech2.score import json_file  # it needs pydantic, which is slow to import

        return json_file.assemble(self.speaker, map(json_file.dump_sentence, self.sentences))

    @staticmethod
    def from_json(text: str, name: object = "the score") -> "Score":
        """name: what an error calls the text."""
        from fastspeech2.score import json_file

        return Score(*json_file.parse(text, name))

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as file:
            file.write(self.to_json().encode())

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Score":
        return Score.from_json(read_unicode(Path(path), MAX_SCORE_BYTES), path)

    def _phrases(self) -> list[list[Segment]]:
        return [phrase for sentence in self.sentences for phrase in sentence._phrases()]
