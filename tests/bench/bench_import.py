"""`import` beside ImportTsv and GNU sort, and on an input ten times as large."""

import os
import subprocess

from harness import cluster
from measure import measure, measure_in_turn, remover, report, write_limit
from workloads import ROWS, hbase, workload

IMPORT_TSV = "org.apache.hadoop.hbase.mapreduce.ImportTsv"
COLUMNS = "-Dimporttsv.columns=HBASE_ROW_KEY,info:count"
SPLITS = [b"article/4", b"article/8", b"article/c"]


def import_command(path, scratch, *options):
    return ["hfsh", "import", path, COLUMNS, "-o", scratch / "ours", *options]


def in_regions(scratch):
    (scratch / "splits").write_bytes(b"\n".join(SPLITS))
    return f"--splits={scratch / 'splits'}"


def measure_import(path, scratch, *options):
    command = import_command(path, scratch, in_regions(scratch), *options)
    return measure(*command, before=remover(scratch / "ours"))


def measure_importtsv(path, scratch):
    """On Hadoop's local runner, with a task for each core."""
    table, output = cluster().create_table({"info": {}}, SPLITS), scratch / "theirs"
    cores = len(os.sched_getaffinity(0))
    tasks = [f"-Dmapreduce.local.{kind}.tasks.maximum={cores}" for kind in ("map", "reduce")]
    options = [COLUMNS, *tasks, f"-Dimporttsv.bulk.output={output}"]
    command = hbase(IMPORT_TSV, *options, table.name, path, class_path=[cluster().conf])
    try:
        return measure(*command, before=remover(output))
    finally:
        table.drop()


def bench_views(scratch):
    path = workload("views")
    ours = measure_import(path, scratch)
    with open(scratch / "payload", "wb") as payload:
        subprocess.run(["cat", *scratch.glob("ours/info/*")], stdout=payload, check=True)
    others = {
        "dd of the same bytes": write_limit(scratch / "payload", scratch),
        "sort": measure("sort", path, env={**os.environ, "LC_ALL": "C"}),
        "ImportTsv": measure_importtsv(path, scratch),
    }
    report("import views into 4 regions", ours, others)


def bench_one_region(scratch):
    command = import_command(workload("views"), scratch)
    one, four = measure_in_turn(
        command, [*command, in_regions(scratch)], before=remover(scratch / "ours")
    )
    report("import views into 1 region", one, {"into 4": four})


def bench_ten_times(scratch):
    ours = measure_import(workload("views"), scratch)
    larger = measure_import(workload("views", 10 * ROWS["views"]), scratch, "--memory=256M")
    report("import views", ours, {"ten times as many, --memory 256M": larger})
