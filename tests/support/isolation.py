"""Running a program where loopback is the only interface, so that nothing it sends can leave."""

import os
import subprocess
import sys

import psutil
import pytest

# A namespace for processes too: when its first one ends, the system kills the rest.
UNSHARE = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child", "--map-root-user"]


def check_isolated():
    """For a program that must not be run in any other way."""
    assert [name for name, link in psutil.net_if_stats().items() if link.isup] == ["lo"]


def run_isolated(program, *arguments, env=None):
    """Run a Python file in a network namespace, and return its output. Skip if there is none."""
    start = [*UNSHARE, "sh", "-ec", 'ip link set lo up multicast on; "$@"; exit', "sh"]
    try:
        subprocess.run([*start, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this needs Linux's network namespaces, with the programs unshare and ip")
    path = os.pathsep.join([os.path.dirname(__file__), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [*start, sys.executable, "-P", program, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": path.rstrip(os.pathsep)} | (env or {}),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr
