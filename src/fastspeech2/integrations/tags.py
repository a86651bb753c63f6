"""SSML's tags in prose. Prompts for cloud voices ask for them, but `speak` would refuse them."""

import re

from fastspeech2.text.markup.markdown import SSML_TAGS

TAG = re.compile(rf"(?i)</?(?:speak|{SSML_TAGS})(?:\s[^<>]*+|/)?>")
UNFINISHED_TAG = re.compile(r"</?(?:[A-Za-z][^<>\n]{0,200}+)?\Z")


def blanked(text: str) -> str:
    """Each tag becomes spaces, so that no offset moves."""
    return TAG.sub(lambda tag: " " * len(tag[0]), text)
