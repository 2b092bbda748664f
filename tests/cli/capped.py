"""Runs hfsh under a cap on processor time, and measures its memory."""

import os
import resource
import subprocess
import tempfile
from typing import NamedTuple

MIB = 1 << 20
CPU_SECONDS = 20
# With room for a sanitizer, and far below what each input asks for.
MEMORY = 400 * MIB


class Outcome(NamedTuple):
    status: int
    said: str
    memory: int


def cap_time():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def run_capped(*words, **variables):
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            ["hfsh", *words, "--threads=4"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=cap_time,
            env=os.environ | variables | {"ASAN_OPTIONS": "exitcode=99:quarantine_size_mb=8"},
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        return Outcome(child.returncode, errors.read().decode(), usage.ru_maxrss * 1024)
