import fixed
import pytest

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.corpus.prepare import prepare


@pytest.fixture(scope="session")
def aligned(tmp_path_factory):
    """Gives a corpus's utterances. All tests share one cache of features."""
    cache, aligner = tmp_path_factory.mktemp("features"), Aligner(**fixed.voice_file().aligner)

    def run(corpus, rate=24_000, adapt=False):
        return prepare(corpus, cache, rate, aligner=aligner, adapt=adapt).utterances

    return run
