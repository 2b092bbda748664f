"""The steps that `verify` prints for a faulty file of a table, followed on a running HBase."""

import json
import os
import subprocess

from harness import ALL_VERSIONS, Cell, ConformanceTest, cluster

NOW = 1_700_000_000_000
SMALL_BLOCKS = {"BLOCKSIZE": 1024, "VERSIONS": 2}
TRACKER = {"hbase.store.file-tracker.impl": "FILE"}


def puts(numbers, value):
    return [Cell(b"row-%03d" % number, b"f", b"q", NOW, value * 8) for number in numbers]


def rewrite(path, content):
    """As on HDFS, where no .crc file gives the damage away."""
    path.write_bytes(content)
    path.with_name(f".{path.name}.crc").unlink(missing_ok=True)


def truncate(path):
    rewrite(path, path.read_bytes()[:-2000])


def everything(table):
    return [cell.bare() for cell in table.scan(versions=ALL_VERSIONS)]


class LiveFiles(ConformanceTest):
    def fill(self, settings=None, **options):
        """Returns a table and its first file, whose cells later ones replace and delete."""
        table = self.create_table({"f": SMALL_BLOCKS | (settings or {})}, **options)
        table.mutate(puts(range(100), b"old"))
        table.flush()
        (first,) = table.directory.glob("*/f/[0-9a-f]*")
        table.mutate([*puts([3, 4], b"new"), Cell(b"row-005", b"f", b"", NOW, type="DeleteFamily")])
        table.flush()
        table.mutate(puts([8], b"unflushed"))
        return table, first

    def reopen(self, line, tables):
        """The harness has no shell, and does the same through the client."""
        (table,) = (it for it in tables if (it.directory / line.split("'")[1]).exists())
        table.cluster.driver.call("Reshaping.reopen", table=table.name)

    def fix(self, finding_id, *tables):
        report = json.loads(self.hfsh("verify", tables[0].directory, "--json", status=1))
        (finding,) = (it for it in report["findings"] if it["id"] == finding_id)
        env = os.environ | {
            "HBASE_CONF_DIR": str(cluster().conf),
            "PATH": f"{cluster().home}/bin:{os.environ['PATH']}",
        }
        for line in finding["command"].splitlines():
            if line.endswith("hbase shell -n"):
                self.reopen(line, tables)
                continue
            done = subprocess.run(
                line, shell=True, capture_output=True, text=True, cwd=self.scratch, env=env
            )
            loses_cells = line.startswith("hfsh repair") and " lost " in done.stdout
            self.assertEqual(done.returncode, loses_cells, f"{line}\n{done.stdout}{done.stderr}")
        for table in tables:
            self.hfsh("verify", table.directory, "--strict")
        return finding

    def assert_comes_back(self, file, *tables):
        before = [everything(table) for table in tables]
        truncate(file)
        finding = self.fix("file.truncated", *tables)
        self.assertEqual([everything(table) for table in tables], before)
        for table in tables:
            table.cluster.driver.call("Reshaping.reopen", table=table.name)
            table.compact()
        self.assertEqual([everything(table) for table in tables], before)
        return finding

    def test_a_truncated_file_loses_no_tie_and_undoes_no_delete(self):
        table, file = self.fill()
        self.assert_comes_back(file, table)

    def test_under_the_file_tracker(self):
        table, file = self.fill(attributes=TRACKER)
        self.assert_comes_back(file, table)

    def test_a_file_that_a_snapshot_and_its_clone_share(self):
        table, file = self.fill()
        snapshot, clone = f"{table.name}-monday", cluster().table(f"{table.name}-clone")
        table.snapshot(snapshot)
        self.addCleanup(cluster().driver.call, "Reshaping.deleteSnapshot", snapshot=snapshot)
        cluster().driver.call("Reshaping.cloneSnapshot", table=clone.name, snapshot=snapshot)
        self.addCleanup(clone.drop)
        effect = self.assert_comes_back(file, table, clone)["effect"]
        self.assertIn(snapshot, effect)
        self.assertIn(clone.name, effect)

    def test_a_file_of_a_split_parent(self):
        cluster().driver.call("Upkeep.switchCompactions", on=False)
        self.addCleanup(cluster().driver.call, "Upkeep.switchCompactions", on=True)
        for attributes in (None, TRACKER):
            with self.subTest(attributes):
                table, file = self.fill(attributes=attributes)
                table.split(b"row-050")
                before = everything(table)
                truncate(file)
                self.fix("file.truncated", table)
                self.assertEqual(everything(table), before)

    def test_a_damaged_block_costs_only_its_own_rows(self):
        table, file = self.fill({"COMPRESSION": "GZ"})
        before = everything(table)
        content = bytearray(file.read_bytes())
        content[content.index(b"DATABLK*", 400) + 60] ^= 0xFF
        rewrite(file, content)
        self.fix("block.checksum", table)
        after = everything(table)
        lost = [at for at, cell in enumerate(before) if cell not in after]
        self.assertTrue(0 < len(lost) < 25, lost)
        self.assertEqual(after, before[: lost[0]] + before[lost[-1] + 1 :])
        table.compact()

    def test_a_stray_name(self):
        table, file = self.fill()
        before = everything(table)
        file.with_name(".DS_Store").write_text("Bud1")
        self.fix("table.file_name", table)
        table.cluster.driver.call("Reshaping.reopen", table=table.name)
        self.assertEqual(everything(table), before)
