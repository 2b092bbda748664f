#!/usr/bin/env python3
"""Runs the tests in parallel: unit programs, transcripts, the documents' examples, Python modules.

usage: tests/run.py [--accept] [WORD...]

Only tests whose path holds a WORD are run. --accept rewrites the expected output of transcripts.
tests/corpus runs only when HFSH_CORPUS names a folder of corpora, and tests/tables/run.py runs the
tests and pages that need more than `make deps` installs.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import transcript

ROOT = Path(__file__).resolve().parent.parent
BUILD = (ROOT / os.environ.get("BUILD", "build")).resolve()
TIMEOUT = 900
TABLES = ["tests/tables/test_*.py", "man/hfsh-sql.1", "man/hfsh-python.7"]
# What would point a test at the user's own cluster, credentials or habits.
FOREIGN = re.compile(r"(AWS|HADOOP|HBASE|XDG)_.*|NO_COLOR|PAGER|SOURCE_DATE_EPOCH|.*_PROXY", re.I)


def discover():
    patterns = ["tests/cli/test_*.py", "tests/cli/*.t", "tests/unit/**/*.c", "README.md", "man/*"]
    if os.environ.get("HFSH_CORPUS"):
        patterns.insert(0, "tests/corpus/test_*.py")
    tables = [path for pattern in TABLES for path in sorted(ROOT.glob(pattern))]
    others = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return tables if "HFSH_TABLES" in os.environ else [p for p in others if p not in tables]


def table_libraries():
    return [ROOT / "tests/cli", os.environ["HFSH_TABLES"]] if "HFSH_TABLES" in os.environ else []


def environment(scratch):
    kept = {name: value for name, value in os.environ.items() if not FOREIGN.fullmatch(name)}
    for name in ("home", "tmp"):
        (scratch / name).mkdir()
    return kept | {
        "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(map(str, [ROOT, *table_libraries()])),
        "PYTHONDONTWRITEBYTECODE": "1",
        "BUILD": str(BUILD),
        "ROOT": str(ROOT),
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch / "tmp"),
        # Nor the machine's own.
        "HADOOP_CONF_DIR": "",
        "HBASE_CONF_DIR": "",
        "AWS_EC2_METADATA_DISABLED": "true",
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        # A sanitizer's usual status, 1, would pass for "the data is at fault".
        "ASAN_OPTIONS": "exitcode=99",
        "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
    }


def run_program(command, directory, env, count_pattern):
    done = subprocess.run(
        command,
        cwd=directory,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=TIMEOUT,
        encoding="utf-8",
        errors="replace",
    )
    count = sum(map(int, re.findall(count_pattern, done.stdout)))
    if done.returncode == 0 and (count > 0 or "[  SKIPPED ]" in done.stdout):
        return count, []
    return 0, [re.sub(r"(?m)^\[ (RUN     |      OK) \].*\n", "", done.stdout)]


def run_test(path, scratch, accept):
    env = environment(scratch)
    if path.suffix == ".c":
        program = BUILD / path.relative_to(ROOT).with_suffix("")
        emulator = os.environ.get("EMULATOR", "").split()
        return run_program([*emulator, program], ROOT, env, r"\[  PASSED  \] (\d+)")
    work = scratch / "work"
    work.mkdir()
    if (ROOT / "samples").exists():
        shutil.copytree(ROOT / "samples", work / "samples")
    if path.suffix == ".py":
        command = [sys.executable, "-m", "unittest", "discover", "-s", path.parent, "-p", path.name]
        return run_program(command, work, env, r"Ran (\d+) test")
    return transcript.run(path, work, env, TIMEOUT, accept)


def run_and_report(path, accept):
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="hfsh-test-") as scratch:
        try:
            passed, failures = run_test(path, Path(scratch), accept)
        except (subprocess.TimeoutExpired, OSError) as error:
            passed, failures = 0, [str(error)]
    if passed or failures:
        verdict = "FAIL" if failures else "ok"
        heading = f"{verdict:4} {path.relative_to(ROOT)} ({time.monotonic() - started:.1f} s)"
        text = "\n".join([heading, *failures]) + "\n"
        sys.stdout.write(text.encode("utf-8", "backslashreplace").decode())
        sys.stdout.flush()
    return passed, len(failures)


def keep_ignored_signals_to_ourselves():
    """Under nohup or &, hfsh would inherit and honour the ignoring of what the tests send it."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


def main(arguments):
    keep_ignored_signals_to_ourselves()
    accept = "--accept" in arguments
    words = [word for word in arguments if word != "--accept"]
    paths = [
        path
        for path in discover()
        if not words or any(word in str(path.relative_to(ROOT)) for word in words)
    ]
    # Tests also wait for the disk and for their mock servers.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0)) + 1) as pool:
        results = list(pool.map(lambda path: run_and_report(path, accept), paths))
    passed = sum(count for count, _ in results)
    failed = sum(count for _, count in results)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
