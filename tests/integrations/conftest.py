import socket

import pytest


@pytest.fixture
def offline(monkeypatch):
    """Refuses every lookup and connection, and fails the test if one was tried."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("this test has no network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert attempts == []
