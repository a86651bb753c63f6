"""Transcribing passages with Whisper, through Transformers. Only the model is ever fetched."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE
from fastspeech2.errors import InputError
from fastspeech2.fileio.hub import keep_private
from fastspeech2.segmentation.passages import MAX_PASSAGE_SECONDS, Passage
from fastspeech2.segmentation.script import ASIDE, Script, read_words
from fastspeech2.text.front_end import primary
from fastspeech2.text.languages import front_end

log = logging.getLogger(__name__)

WHISPER_RATE = 16_000
BATCH_WINDOWS = 8  # decoding is bound by memory's speed, so a batch costs little more than one
JOIN_SECONDS = 0.5  # of silence between the short files that share a window
MAX_TOKENS_PER_SECOND = 14  # reached by scripts such as Devanagari, or else by a loop
LOOP_TOKENS, MAX_REPEATS = 10, 3
FILES = ["*.json", "merges.txt", "model.safetensors"]
DOWNLOAD_MB = {"openai/whisper-tiny": 150, "openai/whisper-base": 290, "openai/whisper-small": 970}
WHISPER_CODES = {"nb": "no", "cmn": "zh", "jv": "jw"}  # where they differ from espeak-ng's


class Recogniser:
    def __init__(self, name: str, language: str):
        keep_private()
        from transformers import WhisperForConditionalGeneration, WhisperProcessor
        from transformers.utils import logging as transformers_log

        transformers_log.set_verbosity_error()
        transformers_log.disable_progress_bar()
        folder = name if os.path.isdir(name) else _fetched(name)
        is_native = torch.cpu.get_capabilities().get("avx512_bf16")  # emulated, it is slower
        self._dtype = torch.bfloat16 if is_native else torch.float32
        try:
            self._processor: Any = WhisperProcessor.from_pretrained(folder)
            self._model: Any = WhisperForConditionalGeneration.from_pretrained(
                folder, dtype=self._dtype, use_safetensors=True
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"{name} is not a Whisper model in Transformers' format") from error
        self._language = language
        code = primary(front_end(language).tag)
        self._code = WHISPER_CODES.get(code, code)
        self._codes = getattr(self._model.generation_config, "lang_to_id", None) or {}
        if f"<|{self._code}|>" not in (self._codes or ["<|en|>"]):
            raise InputError(f"{name} does not know the language {code}: give a --transcript")
        self._heard = Counter[str]()  # the language that each window seemed to be in

    @property
    def other_language(self) -> str | None:
        """The language that most of the first passages seemed to be in, if it is another."""
        return next((code for code, _ in self._heard.most_common(1) if code != self._code), None)

    def transcribe(self, passages: Iterable[Passage]) -> Iterator[tuple[Passage, Script]]:
        windows = _windows(passages)
        while batch := list(islice(windows, BATCH_WINDOWS)):
            for window, script in zip(batch, self._scripts(batch), strict=True):
                yield from ((passage, script) for passage in window)

    @torch.inference_mode()
    def _scripts(self, batch: list[list[Passage]]) -> list[Script]:
        from transformers.modeling_outputs import BaseModelOutput

        states: Any = torch.cat([self._encode(window) for window in batch])
        encoded, options = BaseModelOutput(states), {}
        if self._codes:  # a model for English alone takes no language
            options = {"language": self._code, "task": "transcribe"}
            if self._heard.total() < BATCH_WINDOWS:
                found = self._model.detect_language(encoder_outputs=encoded)
                self._heard.update(self._processor.decode([x]).strip("<|>") for x in found.tolist())
        log_probabilities = []  # of the tokens that each step chooses

        def watch(tokens: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            log_probabilities.append(scores.log_softmax(1).amax(1))
            if tokens.shape[1] > LOOP_TOKENS:  # on music, Whisper may repeat itself without end
                is_same = tokens.unfold(1, LOOP_TOKENS, 1) == tokens[:, None, -LOOP_TOKENS:]
                is_looping = is_same.all(2).sum(1) > MAX_REPEATS
                scores[is_looping, self._processor.tokenizer.eos_token_id] = 1e4
            return scores

        longest = max(sum(passage.seconds for passage in window) for window in batch)
        tokens = self._model.generate(
            encoder_outputs=encoded,
            logits_processor=[watch],
            max_new_tokens=10 + round(MAX_TOKENS_PER_SECOND * longest),
            num_beams=1,
            return_timestamps=False,
            force_unique_generate_call=True,
            **options,
        )
        new = tokens[:, -len(log_probabilities) :].tolist()
        rows = zip(new, torch.stack(log_probabilities, 1), strict=True)
        return [self._script(row, own.tolist()) for row, own in rows]

    def _encode(self, window: list[Passage]) -> torch.Tensor:
        join = (0, round(JOIN_SECONDS * WHISPER_RATE))
        sound = np.hstack([np.pad(resample(x.sound, RATE, WHISPER_RATE), join) for x in window])
        mel = self._processor(sound, sampling_rate=WHISPER_RATE, return_tensors="pt")
        return self._model.model.encoder(mel.input_features.to(self._dtype)).last_hidden_state

    def _script(self, tokens: list[int], log_probabilities: list[float]) -> Script:
        """A word's confidence is that of the least likely token that spells any of it."""
        ends = [len(self._text(tokens[: i + 1])) for i in range(len(tokens))]
        text = self._text(tokens)
        token_of_letter = np.searchsorted(ends, np.arange(len(text)), "right")
        by_letter = np.array(log_probabilities)[token_of_letter]
        text = re.sub(rf"{ASIDE.pattern}|\([^()]*\)|\*[^*]*\*", lambda x: " " * len(x[0]), text)
        words = read_words(text, self._language)
        return Script(words, [float(by_letter[slice(*x.span)].min(initial=0)) for x in words])

    def _text(self, tokens: list[int]) -> str:
        return self._processor.decode(tokens, skip_special_tokens=True)


def _windows(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Whisper takes as long over a second as over thirty, so short passages go together."""
    window: list[Passage] = []
    for passage in passages:
        seconds = sum(one.seconds + JOIN_SECONDS for one in window) + passage.seconds
        if window and seconds > MAX_PASSAGE_SECONDS:
            yield window
            window = []
        window.append(passage)
    if window:
        yield window


def _fetched(name: str) -> str:
    """The model's folder in the hub's cache. Once it is there, the hub is not asked again."""
    from huggingface_hub import constants, snapshot_download

    with suppress(OSError, ValueError):
        folder = snapshot_download(name, allow_patterns=FILES, local_files_only=True)
        needed = ("config.json", "preprocessor_config.json", "tokenizer.json", FILES[-1])
        if all(Path(folder, one).exists() for one in needed):
            return folder
    size = f" ({DOWNLOAD_MB[name]} MB)" if name in DOWNLOAD_MB else ""
    log.info(
        "Downloading the speech recogniser %s%s from %s to %s. This happens once, and your "
        "recordings stay on this computer. With --transcript, nothing is downloaded.",
        *(name, size, constants.ENDPOINT, constants.HF_HUB_CACHE),
    )
    try:
        return snapshot_download(name, allow_patterns=FILES)
    except Exception as error:  # those of the hub's HTTP client share no other base
        raise InputError(
            f"cannot download {name} ({type(error).__name__}): go online and check the name, or "
            "give a --transcript, or a model's folder as --recogniser"
        ) from error
