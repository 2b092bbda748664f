"""`count`, filters, a lookup by key parts, and `export`, beside RowCounter and DuckDB."""

import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

from bench_scan import bytes_read
from harness import cluster
from harness.release import cached
from measure import Timing, measure, measure_in_turn, remover, report, write_limit
from workloads import ROWS, hbase, workload

ROW_COUNTER = "org.apache.hadoop.hbase.mapreduce.RowCounter"
FILTERS = {
    "all pass": "ValueFilter(!=, 'binary:x')",
    "substring": "ValueFilter(=, 'substring:zq')",
    "regex": "ValueFilter(=, 'regexstring:^/[a-f].*9$')",
    "by column": "SingleColumnValueFilter('e', 'page', >, 'binary:/m')",
}
COLUMNS = {"hits": "bigint", **dict.fromkeys(["onset", "page", "payload", "visit"], "string")}
CATALOG = {
    "rowkey": "row",
    "columns": {
        "row": {"cf": "rowkey", "col": "row", "type": "string"},
        **{name: {"cf": "e", "col": name, "type": kind} for name, kind in COLUMNS.items()},
    },
}
# It prints the seconds of the statement alone, without Python's start.
DUCKDB = """import duckdb, sys, time
start = time.perf_counter()
duckdb.sql(sys.argv[1])
print(time.perf_counter() - start)"""


def duckdb(statement):
    def install(folder):
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder]
        subprocess.run([*pip, "duckdb==1.5.*"], check=True)

    library = cached("duckdb-1.5", [], install)
    return ["env", f"PYTHONPATH={library}", sys.executable, "-c", DUCKDB, statement]


def statement_alone(command, before=lambda: None):
    runs = []
    for _ in range(5):
        before()
        runs.append(float(subprocess.check_output(command).split()[-1]))
    return Timing(sorted(runs)[2])


def bench_count(scratch):
    for name in ("logs", "events", "events-snappy", "events-gz"):
        count, verify = measure_in_turn(*(["hfsh", c, workload(name)] for c in ("count", "verify")))
        report(f"count {name}", count, {"verify": verify})


def bench_row_counter(scratch):
    """Both count the same table, which a server on loopback holds."""
    for name, family in (("logs", "logs"), ("events-snappy", "e")):
        table = cluster().create_table({family: {}})
        try:
            (scratch / name / family).mkdir(parents=True)
            shutil.copy(workload(name), scratch / name / family)
            table.load(scratch / name)
            ours, theirs = (
                ["hfsh", "count", table.directory],
                hbase(ROW_COUNTER, table.name, class_path=[cluster().conf]),
            )
            rows = int(subprocess.check_output(ours))
            if rows != ROWS[name]:
                raise RuntimeError(f"the table holds {rows} rows of {name}")
            report(f"count {name}, as a table", measure(*ours), {"RowCounter": measure(*theirs)})
        finally:
            table.drop()


def bench_filters(scratch):
    for name in ("events", "events-snappy"):
        for (title, expression), form in product(FILTERS.items(), ("tsv", "table")):
            scan, dump = measure_in_turn(
                ["hfsh", "scan", workload(name), f"--format={form}", "--filter", expression],
                ["hfsh", "dump", workload(name), f"--format={form}"],
            )
            report(f"scan {name}, {form}, {title}", scan, {"dump": dump})


def bench_key(scratch):
    parts = {"salt": {"salt": 16, "type": "tinyint"}, "id": {}, "at": {"inverted": True}}
    columns = {n: {"cf": "rowkey", "col": n, "type": "bigint", **own} for n, own in parts.items()}
    columns["price"] = {"cf": "d", "col": "p", "type": "double"}
    catalog, rows = scratch / "catalog.json", scratch / "rows.csv"
    catalog.write_text(json.dumps({"rowkey": "salt:id:at", "columns": columns}))
    with rows.open("w") as out:
        out.write("salt,id,at,price\n")
        out.writelines(f"{n % 16},{n // 64},{n},{n / 100}\n" for n in range(5_000_000))
    typed = ["--catalog", catalog, "--quiet"]
    subprocess.run(["hfsh", "import", rows, *typed, "-o", scratch / "out"], check=True)
    file = next(Path(scratch, "out", "d").iterdir())
    lookup = ["hfsh", "scan", file, *typed, "--key=id=42000"]
    read, size = bytes_read(lookup, file, scratch) / 1024, file.stat().st_size / 1024**2
    report(f"--key, 16 salts: {read:.0f} KiB of {size:.0f} MiB", measure(*lookup), {})


def bench_export(scratch):
    catalog, text, parquet = (scratch / name for name in ("events.json", "out.csv", "e.parquet"))
    catalog.write_text(json.dumps(CATALOG))
    export = ["--catalog", catalog, "--quiet", "-o", text]
    subprocess.run(["hfsh", "export", workload("events"), *export], check=True)
    load = duckdb(f"COPY (FROM read_csv('{text}', types={{'onset': 'VARCHAR'}})) TO '{parquet}'")
    subprocess.run(load, check=True, stdout=subprocess.DEVNULL)
    limit = write_limit(text, scratch)
    copy = duckdb(f"COPY (FROM '{parquet}') TO '{text}'")
    for name in ("events", "events-snappy"):
        ours, theirs = measure_in_turn(
            ["hfsh", "export", workload(name), *export], copy, before=remover(text)
        )
        alone = statement_alone(copy, remover(text))
        others = {"DuckDB": theirs, "its statement alone": alone, "dd": limit}
        report(f"export {name} to CSV", ours, others)
    count = ["hfsh", "count", workload("events"), "--filter", FILTERS["substring"]]
    test = " OR ".join(f"{name} ILIKE '%zq%'" for name in COLUMNS if name != "hits")
    theirs = duckdb(f"CREATE TABLE n AS SELECT count(*) FROM '{parquet}' WHERE {test}")
    report(
        "count events with a substring",
        measure(*count),
        {"DuckDB's statement": statement_alone(theirs)},
    )
