"""`restore` beside `diff --visible`, which reads the same cells and writes nothing."""

import json
import subprocess

from measure import measure_in_turn, remover, report
from workloads import ROWS, workload

CHANGED_ROWS = 100


def with_changed_rows(logs, folder):
    """The workload beside a file that gives one row in so many a later value."""
    folder.mkdir()
    (folder / "logs").symlink_to(logs)
    step = 8 * ROWS["logs"] // CHANGED_ROWS
    program = f'NR % {step} == 0 {{ print $1 "\\t" $2 "\\t1750000000000\\tPut\\twrong" }}'
    with subprocess.Popen(["hfsh", "dump", logs, "--format=tsv"], stdout=subprocess.PIPE) as dump:
        lines = subprocess.check_output(["awk", "-F\t", program], stdin=dump.stdout)
    write = ["hfsh", "write", "--quiet", "--from=tsv", "-", "-o", folder / "later"]
    subprocess.run(write, input=lines, check=True)
    return folder


def bench_few_rows(scratch):
    logs, out = workload("logs").resolve(), scratch / "out"
    table = with_changed_rows(logs, scratch / "table")
    restore = ["hfsh", "restore", table, "--from", logs, "-o", out]
    rows = json.loads(subprocess.check_output([*restore, "--json"]))["rows"]
    diff = ["sh", "-c", 'hfsh diff --visible "$@"; [ $? = 1 ]', "sh", table, logs]
    ours, peer = measure_in_turn(restore, diff, before=remover(out))
    report(f"restore {rows} changed rows of logs", ours, {"diff --visible": peer})


def bench_every_row(scratch):
    events, empty, out = workload("events"), scratch / "empty", scratch / "out"
    empty.mkdir()
    ours, peer = measure_in_turn(
        ["hfsh", "restore", empty, "--from", events, "-o", out],
        ["hfsh", "write", events, "--staging", "-o", out],
        rounds=3,
        before=remover(out),
    )
    report("restore events into an empty table", ours, {"write": peer})
