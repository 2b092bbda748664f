"""What the servers share: their installation, a folder, and processes that end with them."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.release import CACHE, locked

STARTUP_SECONDS = 400


def installed(name, command):
    """The folder in the cache that command(folder), an argument vector, has filled."""
    folder = CACHE / name
    with locked(CACHE / f"{name}.lock"):
        if not (folder / ".installed").exists():
            argv = command(folder)
            if not shutil.which(argv[0]):
                raise RuntimeError(f"installing {name} needs {argv[0]}")
            print(f"installing {name} in {CACHE}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run(argv, stdout=sys.stderr, check=True)
            (folder / ".installed").touch()
    return folder


def conda_package(name, version):
    create = ["micromamba", "create", "-q", "-y", "-c", "conda-forge", f"{name}={version}", "-p"]
    return installed(f"{name}-{version}", lambda folder: [*create, folder])


def pip_package(name, version):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--use-pep517", f"{name}=={version}"]
    return installed(f"{name}-{version}", lambda folder: [*pip, "--target", folder])


def maven_artifact(artifact):
    """The folder that holds GROUP:NAME:VERSION[:PACKAGING], without its dependencies."""
    copy = ["mvn", "-q", "-B", "dependency:copy", f"-Dartifact={artifact}"]
    name = "-".join(artifact.split(":")[1:3])
    return installed(name, lambda folder: [*copy, f"-DoutputDirectory={folder}"])


def free_ports(count):
    with contextlib.ExitStack() as held:
        sockets = [held.enter_context(socket.socket()) for _ in range(count)]
        for unused in sockets:
            unused.bind(("127.0.0.1", 0))
        return [unused.getsockname()[1] for unused in sockets]


class Service:
    """Runs within a `with`, between a subclass's start() and the end of its processes."""

    def __enter__(self):
        self.home = Path(tempfile.mkdtemp(prefix=f"hfsh-{type(self).__name__.lower()}-"))
        self.processes = {}
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        shutil.rmtree(self.home, ignore_errors=True)

    def launch(self, name, argv, env=None):
        with open(self.home / f"{name}.log", "w") as log:
            self.processes[name] = subprocess.Popen(
                list(map(str, argv)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.home,
                env=os.environ | (env or {}),
                start_new_session=True,
            )

    def log(self, name):
        return (self.home / f"{name}.log").read_text(errors="replace")

    def run(self, argv, env=None):
        done = subprocess.run(
            list(map(str, argv)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=self.home,
            env=os.environ | (env or {}),
        )
        if done.returncode:
            raise RuntimeError(f"{argv[0]} failed:\n{(done.stdout + done.stderr).decode()[-4000:]}")
        return done.stdout

    def wait_until(self, ready):
        deadline = time.monotonic() + STARTUP_SECONDS
        while not ready():
            ended = [name for name, process in self.processes.items() if process.poll() is not None]
            if ended or time.monotonic() > deadline:
                logs = "\n".join(self.log(name)[-4000:] for name in ended or self.processes)
                raise RuntimeError(f"{type(self).__name__} did not start:\n{logs}")
            time.sleep(0.2)


class Store(Service):
    """Holds files under the URL `root`."""

    def curl(self, *argv):
        """Files go in and out through curl, so that hfsh is never its own witness."""
        quiet = ["curl", "--no-progress-meter", "--fail-with-body", "--globoff"]
        return self.run([*quiet, *self.curl_options, *argv], self.env)

    def upload(self, files):
        """Takes a dict from paths here to local files."""
        pairs = [("--upload-file", file, self.upload_url(path)) for path, file in files.items()]
        self.curl("--parallel", "--parallel-max", 4, "--retry", 2, *sum(pairs, ()))
