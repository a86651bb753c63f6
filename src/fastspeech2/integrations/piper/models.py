"""Piper's voices, speakers and sample rates, in this project's terms."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import read_unicode
from fastspeech2.integrations import voices
from fastspeech2.speech.voice import Voice
from fastspeech2.voices import catalog

# As in en_US-lessac-medium. Piper's first releases wrote en-us-lessac-medium and de-eva_k-x-low.
VOICE_NAME = re.compile(
    r"(?i)(?P<language>[a-z]{2,3}(?:[_-][a-z]{2}(?=-.+-))?)-(?P<name>.+?)"
    r"-(?P<quality>(?:x[_-])?low|medium|high)"
)
RATE, LOW_RATE = 22_050, 16_000  # of Piper's medium and high voices, and of its low ones
MALE_NAMES = """alan ald bryce cadu carlfm danny davefx edresson faber gilles hfc_male jeff joe john
    karlsson kusal norman northern_english_male pavoque pim pratham rdh reza_ibrahim riccardo rohan
    ronnie ryan thorsten thorsten_emotional tom tugão""".split()
MAX_CONFIG_BYTES = 10**7


@dataclass(frozen=True)
class Model:
    """What stands in for one of Piper's models."""

    voice: Voice
    speakers: list[str]  # by Piper's ids
    rate: int

    @classmethod
    def find(cls, name: str, config: str | None, folders: list[str]) -> "Model":
        """Piper's model is never opened, so it need not exist. Its config is read if it does."""
        stem = re.split(r"[/\\]", name)[-1].removesuffix(".onnx")
        parts = None if name.endswith(".voice") else VOICE_NAME.fullmatch(stem)
        beside = [f"{name}.json", *(f"{one}/{stem}.onnx.json" for one in [".", *folders])]
        path = next((Path(one) for one in [config, *beside] if one and Path(one).is_file()), None)
        language, rate = _read_config(path) if path else (None, None)
        if not (parts or name.endswith(".onnx") or (path and not config)):
            voice, speaker = voices.find(name)
            speakers = dict.fromkeys([speaker or voice.speakers[0], *voice.speakers])
            return cls(voice, [*speakers], rate or RATE)
        if not (language := language or (parts and parts["language"])):
            raise InputError(
                f"cannot tell the language of {name} without its .onnx.json: "
                f"give --config, or one of the voices {', '.join(catalog.names())}"
            )
        voice = voices.for_language(language)
        sex = "male" if parts and parts["name"].lower() in MALE_NAMES else "female"
        rate = rate or (LOW_RATE if parts and "low" in parts["quality"].lower() else RATE)
        return cls(voice, [one.name for one in voices.ranked(voice, language, sex)], rate)

    def speaker(self, wanted: int | str | None) -> str:
        """Some of Piper's voices have hundreds of speakers, so high ids start again at 0."""
        if isinstance(wanted, str) and not re.fullmatch(r"-?\d{1,9}", wanted):
            return wanted
        if (number := int(wanted or 0)) < 0:
            raise InputError(f"a speaker's id must be 0 or more, not {number}")
        return self.speakers[number % len(self.speakers)]


def _read_config(path: Path) -> tuple[str | None, int]:
    text = read_unicode(path, MAX_CONFIG_BYTES)
    try:
        config = json.loads(text)
        language = config.get("language", {}).get("code") or config.get("espeak", {}).get("voice")
        return language and str(language), int(config["audio"]["sample_rate"])
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not the config of a Piper voice") from error
