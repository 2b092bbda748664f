"""The limits of hfsh(1) on text, logs and directories, under caps on memory and time.

Those on the inside of an HFile are in test_hostile_files.py.
"""

import gzip
import json
import os
import shutil
import struct
import subprocess
import unittest
from pathlib import Path

from capped import MEMORY, MIB, run_capped
from crafted import make_table, varint
from roots import ONLY, TRACKER

IMPORT = ["--columns=HBASE_ROW_KEY,f:q", "-o", "out"]
LOG = Path(os.environ["ROOT"]) / "tests/data/logs/plain.wal"


def given(content):
    Path("input").write_bytes(content)
    return "input"


def zeros(size, path="input", start=b""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(start)
    os.truncate(path, size)
    return str(path)


def catalog(parts, **each):
    columns = {
        f"k{n}": {"cf": "rowkey", "col": f"k{n}", "type": "int", **each} for n in range(parts)
    }
    return given(json.dumps({"rowkey": ":".join(columns), "columns": columns}).encode())


def written(name, lines):
    run_capped("write", "--from=tsv", given(b"".join(lines)), "-o", name)
    return name


def endless_line():
    """Eight gigabytes once unpacked."""
    return given(gzip.compress(b"a" * MIB) * 8192)


class Limits(unittest.TestCase):
    def refuses(self, status, cause, *words, **variables):
        outcome = run_capped(*words, **variables)
        self.assertIn(cause, outcome.said)
        self.assertEqual(outcome.status, status, outcome.said)
        self.assertLess(outcome.memory, MEMORY)
        self.assertEqual(list(Path().glob("*out*")), [])

    def test_imported_lines(self):
        self.refuses(1, "limit of 128.0 MiB", "import", endless_line(), *IMPORT)
        self.refuses(1, "32,768 bytes", "import", given(b"r" * 32768 + b"\tv\n"), *IMPORT)
        self.refuses(1, "65536 fields", "import", given(b"r" + b"\tv" * 65536), "--header", "-oout")

    def test_a_table_holds_back_few_large_values(self):
        lines = (b"%03d\tf:q\t1\tPut\t%b\n" % (row, b"v" * MIB) for row in range(250))
        with open("input", "wb") as cells:
            cells.writelines(lines)
        run_capped("write", "--from=tsv", "input", "--compression=lz4", "-o", "large")
        outcome = run_capped("scan", "large")
        self.assertEqual(outcome.status, 0, outcome.said)
        self.assertLess(outcome.memory, MEMORY)

    def test_dumped_lines(self):
        for form in ("hbase", "tsv", "csv", "jsonl"):
            options = [f"--from={form}", "--max-block-size=64M", "-oout"]
            self.refuses(1, "limit of 64.0 MiB", "write", endless_line(), *options)

    def test_families(self):
        def cells(families):
            return given(b"".join(b"r\t%s:q\t1\tPut\tv\n" % family for family in families))

        options = ["--from=tsv", "--staging", "-oout"]
        self.refuses(1, "127 bytes", "write", cells([b"f" * 128]), *options)
        self.refuses(1, "256 families", "write", cells(b"f%d" % n for n in range(257)), *options)

    def test_tags(self):
        cell = {"row": "r", "family": "f", "qualifier": "q", "timestamp": 1, "type": "Put"}
        cell |= {"value": "", "tags": [{"type": 1, "value": "t" * 32765}]}
        line = given(json.dumps(cell).encode())
        self.refuses(1, "tags", "write", line, "--from=jsonl", "-oout")

    def test_numbers(self):
        self.refuses(2, "to 10000", "import", given(b"r\tv\n"), *IMPORT, "--regions=10001")
        self.refuses(2, "32", "write", "samples/items.hfile", "-oout", "--block-size=33M")
        self.refuses(2, "256", "-c", "count samples/items.hfile --threads=257")
        for number in b"9" * 1001, b"9" * 8 * MIB, b"1e2000000000":
            decimal = ["--columns=HBASE_ROW_KEY,f:q=decimal", "-oout"]
            self.refuses(1, "1,000 digits", "import", given(b"r\t%b\n" % number), *decimal)

    def test_creates(self):
        def refuses(cause, arguments):
            schema = given(b"create 't', " + arguments)
            self.refuses(2, cause, "verify", "samples/staging", "--schema", schema)

        refuses("1000 families", b", ".join(b"'f%d'" % n for n in range(1001)))
        refuses("100,000", b"'f', {NUMREGIONS => 100001, SPLITALGO => 'UniformSplit'}")

    def test_files_that_set_the_work_up(self):
        limits = {"splits": 256 * MIB, "schema": 16 * MIB, "dictionary": 64 * MIB, "key-file": 4096}
        for option, limit in limits.items():
            large = zeros(limit + 1)
            self.refuses(2, "than the limit", "verify", "samples/staging", f"--{option}={large}")
        nested = given(b"{NAME => 'f', METADATA => " + b"{'a' => " * 100_000)
        self.refuses(2, "fewer braces", "verify", "samples/staging", f"--schema={nested}")
        unsent = ["samples/table", "http://127.0.0.1/index", "--dry-run"]
        self.refuses(2, "than the limit", "sync", *unsent, "--checkpoint", zeros(1024 * MIB + 1))

    def test_scripts(self):
        self.refuses(2, "16", "-c", "source " + given(b"help " + b"a" * 16 * MIB))
        self.refuses(2, "16 deep", "-c", "source " + given(b"source input"))

    def test_a_log_entry_that_claims_two_gigabytes(self):
        log = LOG.read_bytes()
        sizes = struct.pack(">iii", 27, 15, 4)
        self.assertIn(sizes, log)
        claim = struct.pack(">iii", 2**31 - 1, 15, 2**31 - 24)
        self.refuses(1, "claims more", "dump", given(log.replace(sizes, claim, 1)))

    def test_a_log_header_that_claims_two_gigabytes(self):
        self.refuses(1, "header", "dump", zeros(1024 * MIB, start=b"PWAL" + varint(2**31 - 1)))

    def test_a_log_key_that_claims_more_than_its_limit(self):
        log = zeros(1024 * MIB, start=b"PWAL\0" + varint(16 * MIB + 1) + b"\x0a")
        self.refuses(1, "its key is malformed", "dump", log)

    def test_what_executors_report(self):
        summaries = zeros(1024 * MIB + 1)
        self.refuses(2, "than the limit", "verify", "samples/staging", "--summaries", summaries)

    def test_equal_keys(self):
        options = ["--memory=16M", "--duplicates=keep", "-oout"]
        same = given(gzip.compress(b"r\tf:q\t1\tPut\t%b\n" % (b"v" * MIB)) * 400)
        self.refuses(1, "limit of 16.0 MiB", "write", same, "--from=tsv", *options)
        pair = b"".join(b"r\tf:q\t1\tPut\t%b\n" % (value * MIB) for value in (b"v", b"w"))
        unlike = given(gzip.compress(pair) * 30)
        self.refuses(1, "limit of 32.0 MiB", "write", unlike, "--from=tsv", *options)

    def test_json_lines(self):
        options = ["--row-key=k", "-oout"]
        endless = given(gzip.compress(b'{"k": "') + gzip.compress(b"a" * MIB) * 8192)
        self.refuses(1, "limit of 16.0 MiB", "import", endless, "--max-line=16M", *options)
        for values in b"{}," * 4 * MIB, b"[" * 4 * MIB:
            line = given(b'{"k": "r", "f:q": [%b0]}\n' % values)
            self.refuses(1, "65536 fields", "import", line, *options)
            self.refuses(1, "65536 fields", "write", line, "--from=jsonl", "-oout")

    def test_imported_directories(self):
        folder = Path("top", *"d" * 32)
        zeros(4, folder / "rows", b"r\tv\n")
        self.assertEqual(run_capped("import", "top", IMPORT[0], "-ostaged").status, 0)
        (folder / "d").mkdir()
        self.refuses(2, "32 deep", "import", "top", *IMPORT)

    def test_filters(self):
        scan = "scan samples/items.hfile --filter "
        long = "KeyOnlyFilter() AND " * 60_000 + "KeyOnlyFilter()"
        self.refuses(2, "longer than 1.0 MiB", "-c", "source " + given(f"{scan}'{long}'".encode()))
        self.refuses(2, "100 deep", *scan.split(), "(" * 100_000)
        rows = written("letters", [b"r\tf:q\t1\tPut\t%bb\n" % (b"a" * 100)])
        self.refuses(
            1, "steps", "scan", rows, "--filter", "ValueFilter(=, 'regexstring:^(a|aa)+$')"
        )

    def test_catalogs(self):
        scan = ["scan", "samples/events.hfile", "--catalog"]
        self.refuses(2, "than the limit", *scan, zeros(4 * MIB + 1))
        self.refuses(2, "depth", *scan, given(b"[" * 4 * MIB))
        self.refuses(2, "64 parts", *scan, catalog(65))
        self.refuses(2, "65536", *scan, catalog(1, salt=65537))
        columns = {name: {"cf": "rowkey", "col": name, "type": "int"} for name in "sk"}
        columns["s"]["salt"] = 65536
        salted = given(json.dumps({"rowkey": "s:k", "columns": columns}).encode())
        self.refuses(2, "1,000,000", *scan, salted, *(f"--key=k={n}" for n in range(16)))

    def test_rows_as_records(self):
        wide = written(
            "wide", (b"r\tf:%05d\t1\tPut\t%b\n" % (n, b"v" * 1500) for n in range(10_001))
        )
        self.refuses(2, "10,000 columns", "export", wide, "-oout")
        self.refuses(1, "held whole", "scan", wide, "--reverse", "--memory=1M")
        self.assertEqual(run_capped("catalog", wide, "--memory=1M").status, 0)
        whole = "--filter=SKIP ValueFilter(=, 'binary:v')"
        self.refuses(1, "held whole", "count", wide, whole, "--memory=1M")
        Path("empty").mkdir()
        self.refuses(1, "--memory", "restore", "empty", "--from", wide, "--memory=1M", "-oout")

    def test_a_million_and_one_cells_to_restore(self):
        many = range(1_000_001, 0, -1)
        versions = written("versions", (b"r\tf:q\t%d\tPut\tv\n" % n for n in many))
        older = written("older", [b"r\tf:q\t1\tPut\tw\n"])
        self.refuses(1, "1,000,000 versions", "restore", versions, "--from", older, "-oout")
        rows = written("rows", (b"%07d\tf:q\t1\tPut\tv\n" % n for n in reversed(many)))
        self.refuses(1, "1,000,000 pending edits", older, "-c", f"restore --from {rows}")

    def test_records_of_a_restore_and_of_a_load(self):
        shutil.copytree("samples/staging", "restored")
        zeros(1024 * MIB, "restored/_RESTORE")
        self.assertLess(run_capped("verify", "restored").memory, MEMORY)
        self.assertIn(b"than the limit", subprocess.check_output(["hfsh", "verify", "restored"]))
        loaded = ["verify", "--loaded", "--table-dir=samples/table"]
        self.refuses(2, "than the limit", *loaded, zeros(1024 * MIB + 1, start=b"{"))
        self.refuses(2, "depth", *loaded, given(b'{"a": ' * MIB))

    def test_hadoops_configuration(self):
        def refuses(cause):
            self.refuses(2, cause, "verify", "samples/staging", "--table=t", HBASE_CONF_DIR="conf")

        site = Path(zeros(16 * MIB + 1, "conf/hbase-site.xml"))
        refuses("than the limit")
        include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="hbase-site.xml"/>'
        site.write_text(f"<configuration>{include * 9}</configuration>")
        refuses("includes")
        laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        site.write_text(
            f'<!DOCTYPE c [<!ENTITY e0 "ha">{laughs}]><configuration>&e12;</configuration>'
        )
        refuses("XML")

    def test_a_tables_own_files(self):
        cases = [
            (".tabledesc/.tableinfo.0000000001", 16 * MIB, "than the limit"),
            (f"{ONLY}/.regioninfo", MIB, "than the limit"),
            (f"{ONLY}/f/{'a' * 32}.{'b' * 32}", MIB, "is not one"),
            (f"{ONLY}/g/.filelist/f1.1", 256 * MIB, "than the limit"),
        ]
        for number, (name, limit, cause) in enumerate(cases):
            table = Path(f"data{number}/t")
            make_table(table, {"f": {}, "g": {TRACKER: "FILE"}})
            zeros(0, table / ONLY / "recovered.edits/1.seqid")
            zeros(limit + 1, table / name)
            self.refuses(1, cause, "scan", table, "--no-wal")
        zeros(0, "snapshot/.snapshotinfo")
        zeros(256 * MIB + 1, "snapshot/data.manifest")
        self.refuses(1, "than the limit", "scan", "snapshot")

    def test_links_that_multiply_the_paths_to_a_file(self):
        for level in range(30):
            Path(f"maze/{level}").mkdir(parents=True)
            for name in "ab":
                os.symlink(f"../{(level + 1) % 30}", f"maze/{level}/{name}")
        shutil.copy("samples/items.hfile", "maze/29")
        outcome = run_capped("dump", "maze/0")
        self.assertEqual(outcome.status, 0, outcome.said)
        self.assertLess(outcome.memory, MEMORY)
