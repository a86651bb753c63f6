"""The installed module under the real Speech Dispatcher, with a home and a socket of its own.

There is no sound device. ALSA writes to a named pipe, and the tests decide when that is read.
"""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Lock, Thread

import numpy as np
import pytest
from servers import until

from fastspeech2 import Speech
from fastspeech2.integrations.speechd.synthesiser import Synthesiser

fcntl = pytest.importorskip("fcntl")

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("spd-say"), reason="it needs Speech Dispatcher"),
]

FAST, REAL_TIME = 4096, 96  # bytes that are played in 2 ms
ALSA = 'pcm.pipe {{ type file slave.pcm null format raw file "{home}/sound" }}\n'
CONFIG = """
DisableAutoSpawn
AudioOutputMethod "{method}"
AudioALSADevice "pipe"
DefaultVoiceType "FEMALE1"
SymbolsPreproc "char"
SymbolsPreprocFile "symbols.dic"
"""


class Dispatcher:
    """method: alsa gives a message's audio whole at its end, and libao plays at the given pace."""

    def __init__(self, home, method):
        self.home, self.socket = home, home / "socket"
        self.env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        self.env |= {"HOME": str(home), "XDG_RUNTIME_DIR": str(home), "LANG": "C.UTF-8"}
        self.env["SPEECHD_ADDRESS"] = f"unix_socket:{self.socket}"
        self.pace, self._heard, self._lock = FAST, bytearray(), Lock()
        config = home / ".config/speech-dispatcher"
        config.mkdir(parents=True)
        (config / "speechd.conf").write_text(CONFIG.format(method=method))
        (home / ".asoundrc").write_text(ALSA.format(home=home))
        (home / ".libao").write_text("default_driver=alsa\ndev=pipe\n")
        self.run(sys.executable, "-m", "fastspeech2", "speechd", "install", "--default")
        os.mkfifo(home / "sound")
        self._sound = os.open(home / "sound", os.O_RDWR | os.O_NONBLOCK)
        fcntl.fcntl(self._sound, fcntl.F_SETPIPE_SZ, 4096)  # as small as a device's buffer
        self._is_closed = Event()
        self._listener = Thread(target=self._listen)
        self._listener.start()
        flags = ["-s", "-t", "0", "-C", config, "-S", self.socket, "-c", "unix_socket", "-L", home]
        self._process = subprocess.Popen(["speech-dispatcher", *flags], env=self.env)

    def run(self, *command):
        return subprocess.check_output(command, env=self.env, text=True, timeout=60)

    def say(self, *arguments):
        self.heard()
        self.run("spd-say", "--wait", *arguments)
        return self.heard()

    def heard(self):
        """The samples since the last call."""
        self._read()
        with self._lock:
            data, self._heard = bytes(self._heard), bytearray()
        return np.frombuffer(data, "<i2")

    def close(self):
        self.pace = FAST
        self._process.terminate()
        try:
            self._process.wait(30)
        finally:
            self._process.kill()
            self._is_closed.set()
            self._listener.join()
            os.close(self._sound)

    def _listen(self):
        while not self._is_closed.wait(0.002):
            self._read(self.pace)

    def _read(self, size=FAST):
        with self._lock, suppress(BlockingIOError):
            self._heard += os.read(self._sound, size)


class Client:
    """Speaks SSIP, the protocol of screen readers."""

    def __init__(self, connection):
        self._file, self._events = connection.makefile("rw", newline="\r\n"), []
        for command in ("CLIENT_NAME a:b:c", "NOTIFICATION all on", "SSML_MODE on"):
            self.send(f"SET self {command}")

    def send(self, *commands):
        for command in commands:
            print(command, file=self._file, flush=True)
            while (reply := self._reply())[-1].startswith("7"):
                self._events.append(reply)
            assert reply[-1].startswith("2"), reply

    def speak(self, text):
        self.send("SPEAK", f"<speak>{text}</speak>\n.")

    def events_until(self, last):
        """The names of events and of marks."""
        names = []
        while last not in names:
            reply = self._events.pop(0) if self._events else self._reply()
            names.append(reply[-2 if reply[-1].startswith("700") else -1][4:])
        return names

    def _reply(self):
        lines = [self._file.readline().strip()]
        while lines[-1][3] == "-":
            lines.append(self._file.readline().strip())
        return lines


def started(method):
    # pytest's folders are too long for a socket's path.
    with TemporaryDirectory() as home, closing(Dispatcher(Path(home), method)) as running:
        until(running.socket.exists)
        yield running


@pytest.fixture(scope="module")
def dispatcher():
    yield from started("alsa")


@pytest.fixture(scope="module")
def paced():
    yield from started("libao")


@pytest.fixture
def client(paced):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(30)
        connection.connect(str(paced.socket))
        paced.pace = FAST
        paced.heard()
        yield Client(connection)


def spoken(kind, text, **settings):
    events = Synthesiser().speak(kind, text, settings)
    return Speech.join(event for event in events if isinstance(event, Speech)).samples


def assert_same(heard, expected):
    """The server turns the volume down a little, and fills its last buffer with silence."""
    assert len(expected) <= len(heard)
    assert not heard[len(expected) :].any()
    assert np.corrcoef(heard[: len(expected)], expected)[0, 1] > 0.999


def test_the_module_and_its_voices_are_listed(dispatcher):
    assert "fastspeech2" in dispatcher.run("spd-say", "-O").split()
    rows = map(str.split, dispatcher.run("spd-say", "-L").splitlines())
    assert ["am_michael", "en-US", "none"] in rows


@pytest.mark.parametrize(
    ("arguments", "kind", "text", "settings"),
    [
        (["Hello there. Bye."], "SPEAK", "Hello there. Bye.", {}),
        (["-r", "50", "-p", "-20", "Hello"], "SPEAK", "Hello", {"rate": "50", "pitch": "-20"}),
        (["-y", "am_michael", "Hello"], "SPEAK", "Hello", {"synthesis_voice": "am_michael"}),
        (["-t", "male1", "-l", "en-US", "Hello"], "SPEAK", "Hello", {"voice": "male1"}),
        (["-c", "a"], "CHAR", "a", {}),
        (["-k", "shift_a"], "KEY", "shift_a", {}),
        (["-s", "cat"], "CHAR", "cat", {}),
        (["-m", "all", "-l", "en", "Hi, you"], "SPEAK", "Hi comma, you", {}),
    ],
)
def test_spd_say(dispatcher, arguments, kind, text, settings):
    assert_same(dispatcher.say(*arguments), spoken(kind, text, **settings))


def test_the_volume(dispatcher):
    soft, plain = (dispatcher.say("-i", volume, "Hello").std() for volume in ("-50", "0"))
    assert soft / plain == pytest.approx(0.5, rel=0.03)


def test_index_marks(client):
    client.speak('<mark name="0:3"/>One <mark name="4:7"/>two. Three<mark name="last"/>')
    assert client.events_until("END") == ["BEGIN", "0:3", "4:7", "last", "END"]


def test_a_stop_and_then_a_key(paced, client):
    paced.pace = REAL_TIME
    client.speak('<mark name="a"/>This goes on for a long time. ' * 100)
    client.events_until("a")
    client.send("CANCEL self")
    assert client.events_until("CANCELED") == ["CANCELED"]
    assert len(paced.heard()) < len(spoken("SPEAK", "This goes on for a long time."))
    client.send("KEY a")
    assert client.events_until("END") == ["BEGIN", "END"]
    assert paced.heard().any()


def test_a_pause_loses_and_repeats_nothing(paced, client):
    paced.pace = REAL_TIME  # the server misses a pause if it plays a mark as soon as it comes
    client.speak(" ".join(f'This <mark name="{n}"/>is one of many.' for n in range(5)))
    client.events_until("BEGIN")
    client.send("PAUSE self")
    before = client.events_until("PAUSED")
    paced.pace = FAST
    client.send("RESUME self")
    after = client.events_until("END")
    assert "4" in after
    assert [name for name in before + after if name.isdigit()] == [*map(str, range(5))]


def test_a_pause_after_the_last_full_stop_repeats_the_rest_and_ends(paced, client):
    paced.pace = REAL_TIME
    client.speak('This is <mark name="a"/>all there is')
    client.events_until("a")
    client.send("PAUSE self")
    events = client.events_until("PAUSED")
    paced.pace = FAST
    client.send("RESUME self")
    assert events + client.events_until("END") == ["PAUSED", "RESUMED", "a", "END"]


def test_the_log_has_none_of_the_text(dispatcher):
    assert dispatcher.say("secret你好").any()
    assert (dispatcher.home / "fastspeech2.log").read_text() == ""
