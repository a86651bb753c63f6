import pytest
from servers import serve_in_process


@pytest.fixture(scope="module")
def server():
    """The server with its defaults, and Wyoming. While it runs, warnings about input go to it."""
    with serve_in_process() as running:
        yield running
