"""`load` with the cluster's own launcher, and `verify --loaded` beside what HBase then shows."""

import json
import os
import random
import shlex
import shutil
import subprocess
import time

from harness import ALL_VERSIONS, Cell, ConformanceTest, cluster, driver, ttl_tag
from harness.release import java_command
from harness.table import LOADER
from servers.service import maven_artifact

NOW = 1_700_000_000_000
DAY = 86_400_000


def cells_of(rows, family=b"f"):
    return [Cell(bytes([row]), family, b"q", NOW, b"value") for row in rows]


def some_cells(pick, count, value_of):
    types = ["Put"] * 12 + ["Delete", "DeleteColumn", "DeleteFamily", "DeleteFamilyVersion"]
    cells = {}
    for number in range(count):
        kind = pick.choice(types)
        qualifier = b"" if kind.startswith("DeleteFamily") else pick.choice([b"a", b"b"])
        value = value_of(number) if kind == "Put" else b""
        row = bytes([pick.randrange(1, 250, 6)])
        cell = Cell(row, b"f", qualifier, NOW + pick.randrange(6), value, kind)
        cells[cell.order()] = cell
    return sorted(cells.values(), key=Cell.order)


def shell_jars():
    """The last shell that Maven Central has as a jar. It runs on the client of 2.6."""
    artifacts = "org.apache.hbase:hbase-shell:2.4.17", "org.jruby:jruby-complete:9.3.15.0"
    return [maven_artifact(artifact) / "*" for artifact in artifacts]


class LoadCase(ConformanceTest):
    def load(self, *argv, status):
        home = cluster().home
        env = {"HBASE_CONF_DIR": str(cluster().conf), "PATH": f"{home}/bin:{os.environ['PATH']}"}
        return self.hfsh("load", "my staging", *argv, status=status, env=env)

    def stage(self, name, cells):
        driver().write(self.scratch / "my staging" / name, cells)


class Load(LoadCase):
    def test_it_loads_once_splitting_is_allowed(self):
        table = self.create_table({"f": {}, "g": {"COMPRESSION": "GZ"}}, [b"m"])
        self.stage("f/a1", cells_of(b"abxy"))
        self.stage("g/a2", cells_of(b"cd", b"g"))
        self.load(table.name, status=1)
        self.assertEqual(table.scan(), [])

        report = json.loads(self.load(table.name, "--allow-split", "--json", status=0))
        self.assertEqual([file["result"] for file in report["files"]], ["loaded", "loaded"])
        manifest = json.loads((self.scratch / report["manifest"]).read_text())
        self.assertEqual([file["cells"] for file in manifest["files"]], [4, 2])
        expected = sorted(cells_of(b"abxy") + cells_of(b"cd", b"g"), key=Cell.order)
        self.assertEqual([cell.bare() for cell in table.scan()], expected)

    def load_described(self, name):
        """As a table of one region, with the root out of sight."""
        (self.scratch / "schema").write_text("{NAME => 'f'}")
        argv = ["load", "my staging", name, "--schema=schema", "--splits", os.devnull]
        env = {"HBASE_CONF_DIR": "absent", "PATH": f"{cluster().home}/bin:{os.environ['PATH']}"}
        return self.hfsh(*argv, status=1, env=env)

    def test_a_name_that_the_loader_skips_is_not_loaded(self):
        table = self.create_table({"f": {}})
        self.stage("f/a1", cells_of(b"ab"))
        self.stage("f/a2", cells_of(b"cd"))
        staged = self.scratch / "my staging/f"
        (staged / "a2").rename(staged / "12:30")
        stops = json.loads(self.load(table.name, "--json", status=1))["stops"]
        allowed = [f"--allow={name}" for name in stops]
        report = json.loads(self.load(table.name, "--json", *allowed, status=1))
        self.assertEqual([file["result"] for file in report["files"]], ["left", "loaded"])
        self.assertEqual([cell.row for cell in table.scan()], [b"a", b"b"])

    def test_seeded_loads_change_what_was_said(self):
        totals = dict.fromkeys(["added", "replaced", "same", "hidden"], 0)
        for seed in range(6):
            with self.subTest(seed=seed):
                changes = self.check_changes(random.Random(seed), read_only=seed % 3 == 2)
                totals = {name: totals[name] + changes[name] for name in totals}
        self.assertGreater(min(totals.values()), 0)

    def check_changes(self, pick, read_only):
        def value(_):
            return pick.choice([b"x", b"y", b"z"])

        shutil.rmtree(self.scratch / "my staging", ignore_errors=True)
        families = {"f": {"VERSIONS": pick.randint(1, 3)}}
        table = self.create_table(families, attributes={"READONLY": str(read_only).lower()})
        if read_only:  # it takes loads alone, and the smaller of two files then wins
            driver().write(
                self.scratch / "first/f/a0", some_cells(pick, pick.choice([40, 150]), value)
            )
            self.assertEqual(table.load(self.scratch / "first").status, 0)
            shutil.rmtree(self.scratch / "first")
        else:
            table.mutate(some_cells(pick, 60, value))
            table.flush()
            table.mutate(some_cells(pick, 30, value))
        staged = some_cells(pick, 80, value)
        self.stage("f/a1", staged)

        def shown():
            return {(cell.row, cell.qualifier): cell.bare() for cell in table.scan()}

        before = shown()
        stops = json.loads(self.load(table.name, "--json", "--dry-run", status=None))["stops"]
        allowed = [f"--allow={name}" for name in stops]
        changes = json.loads(self.load(table.name, "--json", *allowed, status=0))["changes"]
        after = shown()
        both = [(before[key], after[key]) for key in before.keys() & after.keys()]
        replaced = sum(new in staged and new.value != old.value for old, new in both)
        uncovered = sum(new not in staged and new != old for old, new in both)
        self.assertEqual(
            [changes[name] for name in ("added", "replaced", "hidden")],
            [len(after.keys() - before.keys()), replaced, len(before) - len(both) + uncovered],
        )
        return changes

    def test_the_manifest_outlasts_a_flush_a_split_and_a_compaction(self):
        table = self.create_table({"f": {"COMPRESSION": "GZ"}})
        table.mutate([Cell(b"b", b"f", b"q", NOW - DAY, b"old")])
        self.stage("f/a1", cells_of(b"acx"))
        self.stage("f/a2", cells_of(b"by"))
        self.load(table.name, "--manifest=m.json", status=0)
        shutil.rmtree(self.scratch / "my staging")
        env = {"HBASE_CONF_DIR": str(cluster().conf)}

        def told(status):
            return json.loads(
                self.hfsh("verify", "m.json", "--loaded", "--json", status=status, env=env)
            )

        table.mutate([Cell(b"c", b"f", b"other", NOW + DAY, b"later")])
        for step in (lambda: None, table.flush, lambda: table.split(b"m"), table.compact):
            step()
            self.assertEqual(told(0)["loaded"]["visible"], 5)
        table.mutate([Cell(b"c", b"f", b"q", NOW, b"other value")])
        self.assertEqual([found["id"] for found in told(1)["findings"]], ["loaded.unconfirmed"] * 2)

    def test_a_mistyped_table_is_not_created(self):
        self.stage("f/a1", cells_of(b"ab"))
        self.load("no_such_table", status=2)
        self.assertIn("load.no_table", self.load_described("no_such_table"))
        self.assertFalse(cluster().table("no_such_table").exists())

    def test_stale_split_keys_cost_no_file(self):
        table = self.create_table({"f": {}}, [b"m"])
        self.stage("f/a1", cells_of(b"abxy"))
        output = self.load_described(table.name)
        self.assertIn("load.needs_split", output)
        self.assertRegex(output, r"left behind.*\n  my staging/f/a1 \(4 cells\)")
        self.assertTrue((self.scratch / "my staging/f/a1").exists())


class OrdinaryUser(LoadCase):
    """One who cannot read hbase.rootdir."""

    def launcher(self, loader_log="/dev/null"):
        def command(main_class, *jars):
            argv = java_command(main_class, class_path=[cluster().conf])
            argv[-2] = os.pathsep.join([argv[-2], *map(str, jars)])
            return shlex.join(argv)

        # The shell's own `trace` needs a class that 2.6 has dropped.
        trace = self.scratch / "ruby/shell/commands/trace.rb"
        trace.parent.mkdir(parents=True, exist_ok=True)
        trace.write_text("Shell::Commands::Trace = Class.new(Shell::Commands::Command)\n")
        shell = command("org.jruby.JarBootstrapMain", self.scratch / "ruby", *shell_jars())
        path = self.scratch / "hbase"
        path.write_text(
            f'#!/bin/sh\ntool=$1\nshift\n[ "$tool" != shell ] || exec {shell} "$@"\n'
            f'exec {command(LOADER)} "$@" 2>>{loader_log}\n'
        )
        path.chmod(0o755)
        return {"HBASE_CONF_DIR": "absent", "PATH": f"{self.scratch}:{os.environ['PATH']}"}

    def test_the_shell_gives_the_regions_and_confirms_the_files(self):
        keys = [b"\x00\x01", b" a ", b"a\\b'\"", b"m\n", b"\xff\xfe"]
        table = self.create_table({"f": {"TTL": 10**9}}, keys)
        cells = [Cell(row, b"f", b"", NOW, row) for row in [b"\x00", *keys]]
        driver().write(self.scratch / "all", cells)
        env = self.launcher()
        self.hfsh("write", "all", "--staging", "-o", "staging", "--table", table.name, env=env)
        for log, evidence in (("/dev/null", "cells"), ("/dev/stdout", "log")):
            load = ["load", "staging", f"default:{table.name}", "--json"]
            report = json.loads(self.hfsh(*load, env=self.launcher(log)))
            self.assertEqual([file["evidence"] for file in report["files"]], [evidence] * 6)
        self.assertEqual([cell.bare() for cell in table.scan()], cells)

    def test_a_missing_and_a_disabled_table(self):
        table = self.create_table({"f": {}})
        self.stage("f/a1", cells_of(b"ab"))
        env = self.launcher()

        def in_shell(command):
            shell = [self.scratch / "hbase", "shell", "-n"]
            subprocess.run(shell, input=command.encode(), check=True, capture_output=True)

        in_shell(f"disable '{table.name}'\n")
        self.addCleanup(in_shell, f"enable '{table.name}'\n")
        for name, status, expected in ((table.name, 1, "load.no_table"), ("no:ne", 2, "not_found")):
            output = self.hfsh("load", "my staging", name, "--json", status=status, env=env)
            self.assertEqual(json.loads(output)["error"]["id"], expected)


class Loaded(ConformanceTest):
    def counts(self, table):
        verify = ["verify", "kept", "--loaded", "--table-dir", table.directory, "--json"]
        return json.loads(self.hfsh(*verify, status=None))["loaded"]

    def load_copy(self, table):
        shutil.copytree(self.scratch / "kept", self.scratch / "copy")
        self.assertEqual(table.load(self.scratch / "copy").status, 0)

    def test_each_cause_is_told_apart(self):
        now = int(time.time() * 1000)
        table = self.create_table({"f": {"VERSIONS": 1, "TTL": 30 * 86_400}}, [b"m"])

        def cell(row, age=1, value=b"staged", **more):
            return Cell(row, b"f", b"q", now - age * DAY, value, **more)

        table.mutate([cell(b"masked", 0, b"", type="DeleteColumn"), cell(b"older", 0, b"newer")])
        staged = [cell(b"expired", 31), cell(b"masked"), cell(b"older"), cell(b"overwritten")]
        staged += [cell(b"tagged", tags=ttl_tag(1000)), cell(b"visible")]
        driver().write(self.scratch / "kept/f/a1", staged)
        driver().write(self.scratch / "kept/f/1.hfile", [cell(b"absent"), cell(b"skipped")])
        self.load_copy(table)
        table.mutate([cell(b"overwritten", 1, b"later")])
        table.flush()
        shown = [found.row for found in table.scan() if found.value == b"staged"]
        self.assertEqual(shown, [b"visible"])
        expected = {"visible": 1, "absent": 2, "shadowed": 2, "masked": 1, "expired": 2}
        self.assertEqual(self.counts(table), expected)

        table.compact()  # which leaves no trace of the marker
        self.assertEqual(self.counts(table), {**expected, "absent": 3, "masked": 0})

    def test_seeded_histories_show_what_it_calls_visible(self):
        for seed in range(4):
            with self.subTest(seed=seed):
                self.check_history(random.Random(seed))

    def check_history(self, pick):
        def cells_from(count, origin):
            return some_cells(pick, count, lambda number: b"%s %d" % (origin, number))

        table = self.create_table({"f": {"VERSIONS": pick.randint(1, 3)}}, [b"\x55", b"\xaa"])
        for name in ("kept", "copy"):
            shutil.rmtree(self.scratch / name, ignore_errors=True)
        table.mutate(cells_from(80, b"before"))
        staged = []
        for name in ("a1", "a2", "3.skipped"):
            staged += (cells := cells_from(100, name.encode()))
            driver().write(self.scratch / "kept/f" / name, cells)
        self.load_copy(table)
        table.mutate(cells_from(80, b"after"))
        table.flush()

        shown = {cell.bare() for cell in table.scan(versions=ALL_VERSIONS)}
        puts = [cell for cell in staged if cell.type == "Put"]
        counts = self.counts(table)
        self.assertEqual(counts["visible"], sum(cell in shown for cell in puts))
        self.assertEqual(sum(counts.values()), len(puts))
        self.assertLessEqual(counts["absent"], sum(b"skipped" in cell.value for cell in puts))
        self.assertTrue(all(counts[kind] for kind in ("visible", "absent", "shadowed", "masked")))
