"""`diff` and `repair`, beside the commands that they save or build on."""

import shutil

from measure import measure, measure_in_turn, read_limit, remover, report, write_limit
from workloads import workload


def bench_diff(scratch):
    pairs = [
        ("logs", "logs"),
        ("logs", "a copy"),
        ("events", "events-snappy"),
        ("events-snappy", "a copy"),
    ]
    for a, b in pairs:
        left = workload(a)
        right = shutil.copy(left, scratch / "copy") if b == "a copy" else workload(b)
        limit = read_limit(left)
        ours, dump = measure_in_turn(["hfsh", "diff", left, right], ["hfsh", "dump", left])
        dumps = 'cmp <(hfsh dump "$1" --format tsv) <(hfsh dump "$2" --format tsv)'
        by_hand = measure("bash", "-c", dumps, "bash", left, right)
        others = {
            "dump of the first": dump,
            "cmp of two hfsh dumps": by_hand,
            "cat of the first": limit,
        }
        report(f"diff {a} with {b}", ours, others)


def bench_repair(scratch):
    out = scratch / "out"
    for name in ("logs", "events-snappy"):
        path = workload(name)
        read_limit(path)
        repair = ["hfsh", "repair", path, "-o", out, "--keep-timestamps"]
        ours = measure(*repair, before=remover(out))
        write = measure("hfsh", "write", path, "-o", out, "--staging", before=remover(out))
        report(f"repair {name}", ours, {"hfsh write": write, "dd": write_limit(path, scratch)})
