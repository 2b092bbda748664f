"""`scan` beside `dump` over one file and over files that overlap, and what one `get` reads."""

import re
import subprocess

from measure import measure, measure_in_turn, report
from workloads import workload

FILES = 8


def deal(name, run_length, folder):
    """Deals a workload's cells to eight files in turn, so many at a time."""
    folder.mkdir()
    dump = subprocess.Popen(
        ["hfsh", "dump", workload(name), "--format=tsv"], stdout=subprocess.PIPE
    )
    write = '"hfsh write - --from=tsv --quiet --memory=64M -o "'
    program = f"{{ print | ({write} int((NR - 1) / {run_length}) % {FILES}) }}"
    subprocess.run(
        ["awk", program], stdin=dump.stdout, stdout=subprocess.DEVNULL, cwd=folder, check=True
    )
    if dump.wait() or len(list(folder.iterdir())) != FILES:
        raise RuntimeError(f"cannot deal {name} to {FILES} files")
    return folder


def beside_dump(title, folder):
    for options in ([], ["--format=tsv"]):
        scan, dump = measure_in_turn(
            *(["hfsh", verb, folder, *options] for verb in ("scan", "dump"))
        )
        report(f"scan {title}{', tsv' * len(options)}", scan, {"dump": dump})


def bench_one_file(_):
    for name in ("logs", "events", "events-snappy", "events-gz"):
        beside_dump(name, workload(name))


def bench_rows_in_turn(scratch):
    beside_dump("logs, rows over 8 files", deal("logs", 8, scratch / "files"))


def bench_cells_in_turn(scratch):
    beside_dump("events, cells over 8 files", deal("events", 1, scratch / "files"))


def bytes_read(command, path, scratch):
    trace = scratch / "trace"
    strace = ["strace", "--follow-forks", "--trace=read,pread64", "-P", path, "-o", trace]
    subprocess.run([*strace, *command], stdout=subprocess.DEVNULL, check=True)
    return sum(map(int, re.findall(r"(?m)= (\d+)$", trace.read_text())))


def bench_get(scratch):
    logs = workload("logs").resolve()
    scan = ["hfsh", "scan", logs, "--start=170000005", "--limit=1", "--format=tsv"]
    get = ["hfsh", "get", logs, subprocess.check_output(scan, text=True).split("\t")[0]]
    read = bytes_read(get, logs, scratch)
    report(f"get logs, reading {read / 1024:.0f} KiB", measure(*get), {})
