"""The `check` command. It imports the `train` extra only when it runs."""

from argparse import Namespace

from fastspeech2.cli.corpus_options import add_corpus_options, prepared_corpus
from fastspeech2.errors import InputError


def check(args: Namespace) -> None:
    """Name each row and clip of a corpus that `train` would leave out, and describe the rest."""
    from fastspeech2.corpus.summary import profiles, summary

    with prepared_corpus(args) as corpus:
        print(summary(corpus.skipped, profiles(corpus.utterances)), flush=True)
    if corpus.skipped:
        raise InputError(f"{len(corpus.skipped)} left out: mend them, or train on the rest")


add_options = add_corpus_options
