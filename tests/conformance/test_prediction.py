"""Loads that look sound are predicted by `verify`, and then tried on real HBase."""

import json
import os
import sys
from pathlib import Path

from harness import ConformanceTest, JavaError

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))
from crafted import Cell, bare_row, hfile, save  # noqa: E402

CELLS = [Cell(f"r{i:02}", "f", "q", 1_700_000_000_000, value=b"v%d" % i) for i in range(20)]
LENGTH = "RowPrefixBloomFilter.prefix_length"


class SoundLookingLoadTest(ConformanceTest):
    def load(self, table, files, options=None, mode=0o644):
        """Holds the prediction to the load, and returns the ids of the faults that were found."""
        staging = self.scratch / table.name
        for name, content in files.items():
            save(staging / "f" / name, content)
            (staging / "f" / name).chmod(mode)
        defines = [f"-D{name}={value}" for name, value in (options or {}).items()]
        argv = ["verify", staging, "--table-dir", table.directory, "--json", *defines]
        report = json.loads(self.hfsh(*argv, status=None))
        result = table.load(staging, options)
        self.observed = (
            "fails" if result.status else "complete" if len(table.scan()) == 20 else "partial"
        )
        self.predicted = report["loads"][0]["outcome"]
        return {finding["id"] for finding in report["findings"] if finding["severity"] != "note"}

    def assert_outcome(self, outcome):
        self.assertEqual((self.predicted, self.observed), (outcome, outcome))

    def test_an_index_of_bare_rows_loads_and_fails_gets(self):
        table = self.create_table({"f": {}})
        faults = self.load(table, {"aa": hfile(CELLS, index_key=bare_row)})
        self.assertEqual(faults, {"index.bare_keys"})
        self.assert_outcome("complete")
        self.assertRaises(JavaError, table.get, b"r07")

    def test_a_split_of_such_a_file_depends_on_the_row(self):
        for key, outcome in ((b"r07", "fails"), (b"r10", "complete")):
            self.load(self.create_table({"f": {}}, [key]), {"aa": hfile(CELLS, index_key=bare_row)})
            self.assertEqual((self.predicted, self.observed), ("unknown", outcome))

    def test_names_that_java_cannot_open(self):
        for name in ("part-06:00", os.fsdecode(b"caf\xe9")):
            with self.subTest(ascii(name)):
                files = {"aa": hfile(CELLS[:10]), name: hfile(CELLS[10:])}
                self.load(self.create_table({"f": {}}), files)
                self.assert_outcome("partial")

    def test_a_colon_aborts_a_loader_that_does_not_validate(self):
        files = {"aa": hfile(CELLS[:10]), "x:y": hfile(CELLS[10:])}
        self.load(
            self.create_table({"f": {}}), files, {"hbase.loadincremental.validate.hfile": "false"}
        )
        self.assert_outcome("fails")

    def test_a_split_under_a_prefix_bloom_needs_the_length(self):
        family = {"BLOOMFILTER": "ROWPREFIX_FIXED_LENGTH", LENGTH: 2}
        unchecked = {"hbase.table.sanity.checks": "false"}  # they look only in CONFIGURATION
        for options, outcome in ((None, "fails"), ({LENGTH: 2}, "complete")):
            table = self.create_table({"f": family}, [b"r10"], attributes=unchecked)
            self.load(table, {"aa": hfile(CELLS)}, options)
            self.assert_outcome(outcome)

    def test_a_read_only_file_is_refused(self):
        faults = self.load(self.create_table({"f": {}}), {"aa": hfile(CELLS)}, mode=0o444)
        self.assertEqual((faults, self.observed), ({"load.read_only"}, "fails"))
