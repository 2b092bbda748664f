"""Each command on ten times the usual input, and on the shapes that are hardest for it."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from measure import measure, measure_in_turn, remover, report
from servers.libraries import libduckdb
from workloads import ROWS, workload

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

from crafted import make_table  # noqa: E402

CELL = "\\t1700000000000\\tPut\\t"
# Each is an awk program that prints cells as TSV in order, and the n that makes it full size.
SHAPES = {
    "one row of ten million cells": (
        f'BEGIN {{ for (i = 0; i < n; i++) printf "row\\tf:%08d{CELL}v\\n", i }}',
        10_000_000,
    ),
    "ten million versions of a cell": (
        'BEGIN { for (i = n; i > 0; i--) printf "row\\tf:q\\t17000%08d\\tPut\\tv\\n", i }',
        10_000_000,
    ),
    "ten values of 100 MB": (
        'BEGIN { for (v = "v"; length(v) < n; ) v = v v; v = substr(v, 1, n)\n'
        f'for (i = 0; i < 10; i++) print i "\\tf:q{CELL}" v }}',
        100_000_000,
    ),
    "30,000 values of 32 KB": (
        'BEGIN { for (v = "v"; length(v) < 32000; ) v = v v\n'
        f'for (i = 0; i < n; i++) printf "%06d\\tf:q{CELL}%d%s\\n", i, i, v }}',
        30_000,
    ),
    "a million rows that share 1,000 bytes": (
        f'BEGIN {{ for (i = 0; i < n; i++) printf "%01008d\\tf:q{CELL}v\\n", i }}',
        1_000_000,
    ),
}
SMALL_FILES = 20_000
COMMANDS = {
    **{verb: f"{verb} IN" for verb in ("dump", "verify", "stats", "scan", "count", "catalog")},
    "diff": "diff IN IN",
    "write": "write IN -o OUT",
    "repair": "repair IN -o OUT",
    "restore": "restore EMPTY --from IN -o OUT",
    "scan --filter": "scan IN --filter \"ValueFilter(=, 'binary:none')\"",
    "scan --reverse": "scan IN --reverse",
    "scan --catalog": "scan IN --catalog CATALOG --format=tsv",
    "sql": "sql IN 'select max(octet_length(value)) from cells'",
    "export to CSV": "export IN",
    "export to JSON lines": "export IN -o JSONL --force",
    "export to Parquet": "export IN -o PARQUET --force",
    "import of JSON lines": "import JSONL --row-key=row -o OUT",
    "import of Parquet": "import PARQUET --row-key=row -o OUT",
}
# What passes one of the limits in hfsh(1).
TOO_WIDE = {"restore", "scan --reverse", *(label for label in COMMANDS if "port" in label)}
REFUSED = {
    "one row of ten million cells": TOO_WIDE,
    "ten million versions of a cell": {"scan --reverse"},
    "ten values of 100 MB": {"sql", "export to Parquet", "import of Parquet"},
}


def write_tsv(path, *options, **source):
    argv = ["hfsh", "write", "--quiet", "--from=tsv", "-", "-o", path, *options]
    subprocess.run(argv, check=True, **source)


def report_growth(title, tenth, whole, scratch, column="f:q", options=()):
    os.environ["HFSH_DUCKDB"] = libduckdb()
    out, empty, catalog = scratch / "out", scratch / "empty", scratch / "catalog.json"
    empty.mkdir(exist_ok=True)
    columns = {"row": ("rowkey", "row"), "value": column.split(":")}
    fields = {name: {"cf": f, "col": q, "type": "string"} for name, (f, q) in columns.items()}
    catalog.write_text(json.dumps({"rowkey": "row", "columns": fields}))

    def argv(command, path, size):
        names = {"IN": path, "OUT": out, "EMPTY": empty, "CATALOG": catalog}
        names |= {kind: scratch / f"{size}.{kind.lower()}" for kind in ("JSONL", "PARQUET")}
        return ["hfsh", *(names.get(word, word) for word in shlex.split(command)), *options]

    for exported in (*scratch.glob("*.jsonl"), *scratch.glob("*.parquet")):
        exported.unlink()
    print(title)
    for label, command in COMMANDS.items():
        commands = argv(command, tenth, "tenth"), argv(command, whole, "whole")
        try:
            small, large = measure_in_turn(*commands, rounds=3, before=remover(out))
        except RuntimeError as failure:
            if label not in REFUSED.get(title, ()):
                raise
            print(f"  {label}: {str(failure).splitlines()[1]}")
        else:
            report(f"  {label}, a tenth", small, {"all": large})


def bench_ten_times(scratch):
    paths = (workload("events-snappy", times * ROWS["events-snappy"]) for times in (1, 10))
    report_growth("ten times events-snappy", *paths, scratch, column="e:page")


def bench_shapes(scratch):
    for title, (program, size) in SHAPES.items():
        paths = scratch / "tenth", scratch / "whole"
        for path, n in zip(paths, (size // 10, size)):
            with subprocess.Popen(["awk", "-v", f"n={n}", program], stdout=subprocess.PIPE) as awk:
                write_tsv(path, "--force", stdin=awk.stdout)
        report_growth(title, *paths, scratch)


def bench_small_files(scratch):
    paths = scratch / "tenth", scratch / "whole"
    for path, count in zip(paths, (SMALL_FILES // 10, SMALL_FILES)):
        rows = [f"{row:07}" for row in range(10 * count)]
        (scratch / "splits").write_text("\n".join(rows[10::10]))
        cells = "".join(f"{row}\tf:q\t1700000000000\tPut\tv\n" for row in rows)
        write_tsv(path, "--staging", "--splits", scratch / "splits", input=cells.encode())
    report_growth(f"{SMALL_FILES:,} small files", *paths, scratch)


def report_pair(title, small, large, scratch, status=0):
    timings = (
        measure(*argv, status=status, before=remover(scratch / "out")) for argv in (small, large)
    )
    report(f"{title}, a tenth", next(timings), {"all": next(timings)})


def bench_overlapping_files(scratch):
    cells = "".join(f"r{row:05}\tf:q\t1700000000000\tPut\tv\n" for row in range(5000))
    write_tsv(scratch / "one", "--compression=gz", input=cells.encode())
    paths = scratch / "tenth", scratch / "whole"
    for path, count in zip(paths, (100, 1000)):
        (path / "f").mkdir(parents=True)
        for number in range(count):
            os.link(scratch / "one", path / "f" / f"a{number}")
    report_growth(
        "1,000 overlapping files, --memory 64M", *paths, scratch, options=["--memory=64M"]
    )


def bench_families(scratch):
    def command(count):
        line, source = "\t".join(["v" * 20] * count), scratch / f"{count}.tsv"
        source.write_text("".join(f"r{row * 7919 % 20000:05}\t{line}\n" for row in range(20000)))
        columns = ",".join(["HBASE_ROW_KEY", *(f"f{number}:q" for number in range(count))])
        return [
            "hfsh",
            "import",
            source,
            "--columns",
            columns,
            "--memory=64M",
            "-o",
            scratch / "out",
        ]

    report_pair("import into 200 families", command(20), command(200), scratch)


def bench_equal_keys(scratch):
    paths = scratch / "tenth", scratch / "whole"
    for path, count in zip(paths, (1_000_000, 10_000_000)):
        with open(path, "w") as cells:
            cells.writelines(f"r\tf:q\t1\tPut\t{number}\n" for number in range(count))
    for policy, status in ("last", 0), ("keep", 1):
        options = ["--from=tsv", f"--duplicates={policy}", "--memory=64M", "-o", scratch / "out"]
        commands = (["hfsh", "write", path, *options] for path in paths)
        report_pair(f"ten million equal keys, {policy}", *commands, scratch, status)


def bench_puts(scratch):
    def command(line, count, *path):
        script = scratch / f"{count}.hfsh"
        script.write_text("".join(line.format(number, number % 2000) for number in range(count)))
        return ["hfsh", "-q", *path, "-c", f"source {script}"]

    make_table(scratch / "t", {"f": {}}, [f"r{number:04}" for number in range(1, 2000)])
    for title, line, *path in [
        ("to one row", "put r f:q{0} v\n"),
        ("to one column", "put r f:q v\n"),
        ("that an earlier time hides", "put r f:q v --earliest 17000000{0:05}\n"),
        ("beside 2,000 regions", "put r{1:04} f:q{0} v\n", scratch / "t"),
    ]:
        commands = (command(line, count, *path) for count in (2000, 20_000))
        report_pair(f"20,000 puts {title}", *commands, scratch)


def bench_family_markers(scratch):
    def command(count):
        cell = {"row": "r", "family": "f", "value": ""}
        markers = (
            cell | {"qualifier": "", "timestamp": n, "type": "DeleteFamily", "seqid": count + n}
            for n in range(count, 0, -1)
        )
        puts = (
            cell | {"qualifier": f"{n:05}", "timestamp": count + 1, "type": "Put", "seqid": n + 1}
            for n in range(count)
        )
        path, lines = scratch / str(count), "\n".join(map(json.dumps, [*markers, *puts]))
        write = ["hfsh", "write", "-q", "--from=jsonl", "-", "-o", path]
        subprocess.run(write, input=lines.encode(), check=True)
        return ["hfsh", "scan", path, "--schema", scratch / "schema"]

    (scratch / "schema").write_text("create 't', {NAME => 'f', NEW_VERSION_BEHAVIOR => true}")
    report_pair("20,000 family markers in a row", command(2000), command(20_000), scratch)
