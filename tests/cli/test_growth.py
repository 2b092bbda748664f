"""Memory keeps near --memory, and work grows with the input, under the caps of capped.py."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from capped import MIB, run_capped
from crafted import make_table
from roots import TABLE

# Each input below would take over 100 MiB more than its small twin, if it were held at once.
LEEWAY = 60 * MIB


def hfsh(*argv, stdin="", files=1024):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))

    command = ["hfsh", *map(str, argv)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, preexec_fn=limit, check=True
    )


def write(out, lines, *options, files=1024):
    hfsh("write", "-", "--from=tsv", "-o", out, *options, stdin="".join(lines), files=files)


def link(source, folder, count):
    Path(folder).mkdir(parents=True)
    for number in range(count):
        os.link(source, f"{folder}/{number:032x}")


class Growth(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def memory_of(self, *words):
        outcome = run_capped(*words, "--memory=16M")
        self.assertEqual(outcome.status, 0, outcome.said)
        return outcome.memory

    def test_overlapping_files(self):
        lines = (f"r{row:03}\tf:q\t1\tPut\t{'v' * 8000}\n" for row in range(128))
        write("one", lines, "--block-size=1M", "--compression=lz4")
        commands = (
            "scan {0}",
            "count {0}",
            "export {0} --format=jsonl",
            "stats {0}",
            "verify {0}",
            "diff {0} {0}",
            "write {0} --duplicates=first -o {0}.write",
            "repair {0} --duplicates=first -o {0}.repair",
            "restore {0}.table --from {0} -o {0}.restore",
        )
        for name, count in ("few", 9), ("many", 120):
            link("one", f"{name}/f", count)
            make_table(Path(f"{name}.table"), {"f": {}})
        for command in commands:
            with self.subTest(command):
                few, many = (self.memory_of(*command.format(n).split()) for n in ("few", "many"))
                self.assertLess(many, few + LEEWAY)

    def test_a_merge_in_passes_keeps_each_cells_origin(self):
        for number in range(30):
            cells = (f"r{row:04}\tf:q\t1\tPut\t{number}\n" for row in range(1000))
            Path("load/f").mkdir(parents=True, exist_ok=True)
            write(f"load/f/{number * 7 % 30}", cells)
        for words in (["versions", "load", "r0500"], ["scan", "load", "--format=tsv"]):
            self.assertEqual(hfsh(*words, "--memory=1M").stdout, hfsh(*words).stdout)

    def test_many_families(self):
        for name, count in ("few", 5), ("many", 200):
            line = "\t".join(["v" * 1000] * count)
            rows = range(300 if name == "many" else 1000)
            Path(name).write_text("".join(f"r{row:04}\t{line}\n" for row in rows))
        columns = ["HBASE_ROW_KEY", *(f"f{number}:q" for number in range(200))]
        few = self.memory_of("import", "few", "--columns", ",".join(columns[:6]), "-o", "few.out")
        many = self.memory_of("import", "many", "--columns", ",".join(columns), "-o", "many.out")
        self.assertLess(many, few + LEEWAY)

    def test_families_that_wait_make_the_same_files(self):
        rows = [(f"r{row:04}", family) for row in range(900) for family in "abcdefg"]
        lines = [f"{row}\t{family}:q\t1\tPut\t{row * 20}\n" for row, family in rows]
        Path("splits").write_text("r0300\nr0700\n")
        os.environ["SOURCE_DATE_EPOCH"] = "1"
        self.addCleanup(os.environ.pop, "SOURCE_DATE_EPOCH")
        contents = []
        for memory in "1M", "64G":
            write(memory, lines, "--staging", "--splits=splits", f"--memory={memory}")
            contents.append({path.name: path.read_bytes() for path in Path(memory).glob("?/*")})
        self.assertEqual(len(contents[0]), 21)
        self.assertEqual(*contents)

    def test_the_most_families_under_a_low_limit_on_open_files(self):
        names = sorted(f"f{number}:q" for number in range(256))
        lines = sorted(f"r\t{name}\t1\tPut\tv" for name in names)
        write("written", (line + "\n" for line in lines), "--staging", "--memory=64G", files=256)
        columns = "--columns=" + ",".join(["HBASE_ROW_KEY", *names])
        hfsh("import", "-", columns, "--ts=1", "-oimported", stdin="r" + "\tv" * 256, files=256)
        for path in "written", "imported":
            shown = hfsh("scan", path, "--format=tsv", files=256).stdout
            self.assertEqual(sorted(shown.splitlines()), lines)

    def run_script(self, lines, *path):
        Path("script").write_text("".join(lines) + "save saved --staging\n")
        outcome = run_capped(*path, "-c", "source script")
        self.assertEqual(outcome.status, 0, outcome.said)
        return outcome.said

    def test_puts_to_one_row(self):
        self.run_script(f"put r f:q{number % 2 * number} v\n" for number in range(30_000))

    def test_earliest_puts_to_one_column(self):
        times = [*range(10_000, 0, -1), *range(10_001, 20_001)]
        puts = [f"put r f:q v --earliest {1_700_000_000_000 + time}\n" for time in times]
        said = self.run_script(["put r f:q v --ts 5\n", *puts])
        self.assertEqual(said.count("an earlier time wins: MAX-1700000000001 "), 10_000)
        self.assertEqual(said.count("mixes plain and inverted"), 20_000)

    def test_puts_beside_many_regions(self):
        make_table(TABLE, {"f": {}}, [f"r{number:03}" for number in range(1, 500)])
        puts = [f"put r{number % 500:03} f:q{number} v --ts 5\n" for number in range(4000)]
        said = self.run_script([*puts, "put r001 f:q1 w --ts 4\n"], str(TABLE))
        self.assertEqual(said.count("hidden at once"), 1, said)
