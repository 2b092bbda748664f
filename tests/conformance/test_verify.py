"""Random staging directories are predicted by `verify`, and then loaded by real HBase."""

import itertools
import json
import os
import random
import shutil
import struct
import zlib
from collections import Counter

from harness import ALL_VERSIONS, Cell, ConformanceTest, cluster, driver

ROUNDS = int(os.environ.get("HFSH_TEST_ROUNDS", 30))
THEN = 1_700_000_000_000
MAX_FILES = "hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily"
SERVER_VERIFIES = "hbase.hstore.bulkload.verify"
ODD_NAMES = ["{}.hfile", "_part{}", "t=0a-{}", "part-r-{}", "data{}.hfile", "sub/a{}", "{}_del.x"]
ODD_OPTIONS = [
    {"ignore.unmatched.families": "yes"},
    {"ignore.unmatched.families": "yes", "hbase.mapreduce.bulkload.by.family": "true"},
    {"hbase.loadincremental.validate.hfile": "false"},
    {"hbase.loadincremental.fail.if.need.split.hfile": "true"},
]


def row(number):
    return bytes([number * 2]) + b"\xff\0"


def write_file(rng, path, family, faults):
    """A file whose column is its own name, so that its cells can be told from all others."""
    first = rng.randrange(120)
    span = range(first, min(first + rng.choice([3, 10, 40, 120]), 128))
    rows = sorted(rng.sample(span, min(len(span), rng.randrange(1, 6))))
    fault = rng.choice(["empty", "unsorted", "cut", "text", "magic"]) if faults() else None
    if fault == "unsorted":
        rng.shuffle(rows)
    cells = [Cell(row(n), family, path.name.encode(), THEN, b"v") for n in rows]
    options = {"unchecked": True, "bloom": "NONE"}
    if fault != "unsorted":
        options = {
            "compression": rng.choice(["NONE", "GZ", "SNAPPY"]),
            "encoding": rng.choice(["NONE", "FAST_DIFF", "ROW_INDEX_V1"]),
            "block_size": rng.choice([64, 65536]),
        }
    driver().write(path, [] if fault == "empty" else cells, **options)
    path.with_name(f".{path.name}.crc").unlink(missing_ok=True)
    content = path.read_bytes()
    damaged = {
        "cut": content[:-50],
        "text": b"no HFile\n",
        "magic": content.replace(b"TRABLK", b"TRABLX"),
    }
    path.write_bytes(damaged.get(fault, content))
    return len(cells) if fault != "empty" else 0


def write_staging(rng, staging):
    """Returns the number of cells that each file was given."""
    fault_rate = rng.choice([0, 0, 0.1, 0.25])
    counts = {}
    for number in range(rng.randrange(1, 10)):
        family = rng.choice(["x", ".f"] if rng.random() < fault_rate / 2 else ["f", "f", "g"])
        name = rng.choice(ODD_NAMES) if rng.random() < fault_rate else "a{}"
        path = staging / family / name.format(number)
        counts[str(path)] = write_file(
            rng, path, family.encode(), lambda: rng.random() < fault_rate
        )
    return counts


class PredictionTest(ConformanceTest):
    def predict(self, staging, context, options=None):
        defines = [f"-D{key}={value}" for key, value in (options or {}).items()]
        return json.loads(self.hfsh("verify", staging, "--json", *context, *defines, status=None))

    def assert_comes_true(self, load, counts, table, outcome):
        status = {"complete": 0, "partial": 0, "fails": 1, "nothing": 255}[load["outcome"]]
        self.assertEqual(outcome.status, status, outcome.causes)
        arrived = (
            Counter(cell.qualifier.decode() for cell in table.scan()) if table.exists() else {}
        )
        for file in load["files"]:
            got = arrived.get(os.path.basename(file["path"]), 0)
            self.assertEqual(0 < got == counts[file["path"]], file["arrives"], file)
            if file["fate"] in ("skipped", "refused"):
                self.assertEqual(got, 0, file)
            # An abort races with the splits of its own round.
            if load["outcome"] != "fails" or "more than" in outcome.causes[0]:
                self.assertEqual(not os.path.exists(file["path"]), file["deleted"], file)
        if status == 0:
            whole = sum(arrived.values()) == sum(counts.values())
            self.assertEqual(whole, load["outcome"] == "complete")

    def test_random_loads_go_as_predicted(self):
        outcomes = Counter()
        for seed in range(ROUNDS):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                staging = self.scratch / f"staging{seed}"
                counts = write_staging(rng, staging)
                options = dict(rng.choice(ODD_OPTIONS)) if rng.random() < 0.3 else {}
                options[MAX_FILES] = rng.choice([1, 2, 3, 32, 32])
                if rng.random() < 0.15:
                    table = cluster().table(f"made{os.getpid()}_{seed}")
                    (self.scratch / "absent").touch()
                    context = ["--schema", "absent"]
                else:
                    splits = sorted(map(row, rng.sample(range(1, 128), rng.randrange(7))))
                    attributes = {SERVER_VERIFIES: str(seed % 4 == 0).lower()}
                    table = cluster().create_table(
                        {"f": {}, "g": {}}, splits, attributes=attributes
                    )
                    context = ["--table-dir", table.directory]
                try:
                    [load] = self.predict(staging, context, options)["loads"]
                    outcomes[load["outcome"]] += 1
                    self.assert_comes_true(load, counts, table, table.load(staging, options))
                finally:
                    if table.exists():
                        table.drop()
        print(f" {dict(outcomes)} ", end="", flush=True)
        self.assertLessEqual({"complete", "partial", "fails"}, set(outcomes))

    def test_the_named_winner_of_equal_keys_wins(self):
        table = self.create_table({"f": {}}, [b"g", b"m", b"t"])
        for number, rivals in enumerate(
            [("cd", "cde"), ("ac", "ch"), ("chz", "ch"), ("chnz", "c")]
        ):
            with self.subTest(rivals):
                staging = self.scratch / f"staging{number}"
                for name, rows in zip(("a1", "a2"), rivals):
                    cells = [
                        Cell(r.encode(), b"f", b"%d" % number, THEN, name.encode()) for r in rows
                    ]
                    driver().write(staging / "f" / name, cells)
                report = self.predict(staging, table.context_options(self.scratch))
                [message] = [f["message"] for f in report["findings"] if "across" in f["id"]]
                self.assertEqual(table.load(staging).status, 0)
                [cell] = table.get(b"c", columns=[b"f:%d" % number])
                self.assertIn(f"the winner is {staging}/f/{cell.value.decode()},", message)

    def test_cells_that_would_be_hidden_are_counted(self):
        for seed in range(3):
            rng = random.Random(seed)

            def cells(value, kinds, rng=rng):
                keys = {(rng.randrange(12), rng.randrange(9), rng.choice(kinds)) for _ in range(30)}
                made = [Cell(row(r), b"f", b"q", THEN + t, value, kind) for r, t, kind in keys]
                return sorted(made, key=Cell.order)

            table = self.create_table({"f": {"VERSIONS": 100}}, [row(6)])
            table.mutate(cells(b"", ["Put"] * 5 + ["Delete", "DeleteColumn"]))
            table.flush()
            staged = cells(b"new", ["Put"] * 9 + ["DeleteColumn"])
            staging = self.scratch / f"staging{seed}"
            driver().write(staging / "f" / "a1", staged)
            findings = self.predict(staging, ["--table-dir", table.directory])["findings"]
            masks = ("existing.marker", "marker.masks_put")
            hidden = sum(f["count"] for f in findings if f["id"] in masks)
            self.assertEqual(table.load(staging).status, 0)
            shown = sum(cell.value == b"new" for cell in table.scan(versions=ALL_VERSIONS))
            self.assertGreater(hidden, 0)
            self.assertEqual(shown, sum(cell.type == "Put" for cell in staged) - hidden)

    def test_a_live_table_is_sound_until_it_loses_files(self):
        table = self.create_table({"f": {}, "m": {"IS_MOB": "true", "MOB_THRESHOLD": 4}}, [row(50)])
        table.mutate(Cell(row(n), f, b"q", THEN, b"large") for n in range(99) for f in (b"f", b"m"))
        table.flush()
        report = json.loads(self.hfsh("verify", table.directory, "--json", "--strict"))
        self.assertEqual((report["files"], report["cells"]), (6, 297))
        shutil.copytree(table.directory, self.scratch / "data" / "default" / table.name)
        self.assertIn("[table.mob]", self.hfsh("verify", ".", status=1))

    def test_each_fault_stops_the_load_or_not_as_predicted(self):
        def cell(name, qualifier=b"q", time=THEN, kind="Put", family=b"f"):
            return Cell(name, family, qualifier, time, b"value-" + name * 300, kind)

        def flip(at):
            def change(path):
                content = bytearray(path.read_bytes())
                content[at] ^= 1
                path.write_bytes(content)

            return change

        def spoil_sidecar(path):
            content = path.read_bytes()
            sums = [zlib.crc32(content[at : at + 512]) for at in range(0, len(content), 512)]
            sidecar = struct.pack(f">4sI{len(sums)}I", b"crc", 512, sums[0] ^ 1, *sums[1:])
            path.with_name(f".{path.name}.crc").write_bytes(sidecar)

        unsorted = {"unchecked": True, "bloom": "NONE"}
        many = [cell(b"b%02d" % number) for number in range(20)]
        faults = {
            "rows": ([cell(b"c"), cell(b"b")], unsorted, None),
            "qualifiers": ([cell(b"b", b"z"), cell(b"b", b"a")], unsorted, None),
            "timestamps": ([cell(b"b"), cell(b"b", time=THEN + 1)], unsorted, None),
            "marker": ([cell(b"b"), cell(b"b", kind="DeleteColumn")], unsorted, None),
            "two families": ([cell(b"b", family=b"g")], unsorted, None),
            "negative": ([cell(b"b", time=-5)], {}, None),
            "negative, encoded": ([cell(b"b", time=-5)], {"encoding": "FAST_DIFF"}, None),
            "flipped value": (many, {}, flip(100)),
            "flipped GZ": (many, {"compression": "GZ"}, flip(60)),
            "flipped magic": (many, {}, flip(2)),
            "stale sidecar": (many, {}, spoil_sidecar),
        }
        tables = {
            "fits": self.create_table({"f": {}}),
            "spans": self.create_table({"f": {}}, [b"m"]),
            "scanned": self.create_table({"f": {}}, attributes={SERVER_VERIFIES: "true"}),
        }
        for number, (fault, how) in enumerate(itertools.product(faults, tables)):
            with self.subTest(fault=fault, how=how):
                cells, options, change = faults[fault]
                path = self.scratch / f"staging{number}" / "f" / "a1"
                driver().write(path, [cell(b"a"), *cells, cell(b"z")], **options)
                path.with_name(".a1.crc").unlink(missing_ok=True)
                if change:
                    change(path)
                report = self.predict(path.parents[1], ["--table-dir", tables[how].directory])
                outcome = tables[how].load(path.parents[1])
                self.assertFalse(report["ok"])
                predicted = report["loads"][0]["outcome"]
                self.assertEqual(
                    predicted, "fails" if outcome.status else "complete", outcome.causes
                )
