"""What a load does to the cells of a table: predicted by `load`, and found from its manifest."""

import json
import os
import random
import shutil
from pathlib import Path

from crafted import hfile, make_table, region_name, save
from roots import TABLE, RootCase, add_file, add_region, log_of, log_path, put, reference

NOW = 1_700_000_000_000
SAMPLES = Path("samples").resolve()
MANIFESTS = Path(os.environ["ROOT"], "tests/data/manifests")
MARKERS = ["Delete", "DeleteColumn", "DeleteFamily", "DeleteFamilyVersion"]


def puts(rows, value="new", timestamp=NOW):
    return [put(row, value, timestamp=timestamp) for row in rows]


class EffectCase(RootCase):
    def report(self, *argv, **env):
        done = self.hfsh(*argv, "--json", **env)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, 0 if report["ok"] else 1, done.stderr)
        return report

    def predict(self, *options):
        return self.report("load", "staging", "t", "--table-dir", TABLE, "--dry-run", *options)


class Changes(EffectCase):
    def write(self, path, pick, types):
        lines = {}
        for _ in range(60):
            kind = pick.choice(types)
            column = "" if "Family" in kind else pick.choice("ab")
            key = f"r{pick.randrange(30):02}\tf:{column}\t{NOW + pick.randrange(5)}\t{kind}"
            lines[key] = f"{key}\t{pick.choice('xyz') * (kind == 'Put')}\n"
        save(Path("cells"), "".join(lines.values()).encode())
        path.parent.mkdir(parents=True, exist_ok=True)
        self.assertEqual(self.hfsh("write", "cells", "--from=tsv", "-o", path).returncode, 0)

    def shown(self):
        lines = self.hfsh("scan", TABLE, "--format=tsv").stdout.splitlines()
        return {(f[0], f[1]): (f[2], f[4]) for f in (line.split("\t") for line in lines)}

    def test_the_counts_are_those_of_scans_before_and_after(self):
        totals = dict.fromkeys(["added", "replaced", "same", "hidden"], 0)
        for seed in range(24):
            pick = random.Random(seed)
            for folder in ("root", "staging"):
                shutil.rmtree(folder, ignore_errors=True)
            self.lay_out()
            behavior = {"NEW_VERSION_BEHAVIOR": "true"} if seed % 4 == 3 else {}
            make_table(TABLE, {"f": {"VERSIONS": pick.randint(1, 3), **behavior}})
            for number in range(seed % 3):
                self.write(
                    self.region / f"f/0{number}_SeqId_{number + 2}_", pick, ["Put"] * 9 + MARKERS
                )
            for name in ["a1", "a2"][: 1 + seed % 2]:
                self.write(Path("staging/f", name), pick, ["Put"] * 9 + MARKERS * (seed % 5 > 0))
            before, changes = self.shown(), self.predict()["changes"]
            staged = self.hfsh("dump", "staging", "--format=tsv").stdout
            for file in Path("staging/f").iterdir():
                save(self.region / f"f/{file.name}_SeqId_9_", file.read_bytes())
            after = self.shown()

            expected = dict.fromkeys(totals, 0) | {"added": len(after.keys() - before.keys())}
            for (row, column), (_, old) in before.items():
                timestamp, new = after.get((row, column), (None, None))
                if f"{row}\t{column}\t{timestamp}\tPut\t{new}\n" in staged:
                    expected["same" if new == old else "replaced"] += 1
                else:
                    expected["hidden"] += after.get((row, column)) != before[row, column]
            self.assertEqual(changes, expected, seed)
            totals = {name: totals[name] + changes[name] for name in totals}
        self.assertGreater(min(totals.values()), 20)

    def test_unflushed_edits_count(self):
        save(log_path(1), log_of(put("a", "old", seqid=5, timestamp=NOW)))
        save(Path("staging/f/a1"), hfile(puts("ab")))
        expected = {"added": 1, "replaced": 1, "same": 0, "hidden": 0}
        self.assertEqual(self.predict()["changes"], expected)


class Ties(EffectCase):
    def setUp(self):
        super().setUp()
        add_file(self.region, "0a", puts("ab", "old"), seqid=7)
        Path("read-only").write_text("t, {TABLE_ATTRIBUTES => {READONLY => 'true'}}\n{NAME => 'f'}")

    def test_a_load_without_a_sequence_id_loses(self):
        save(Path("staging/f/a1"), hfile([*puts("a"), *puts("b", "old"), *puts("c")]))
        no_ids = "-Dhbase.mapreduce.bulkload.assign.sequenceNumbers=false"
        for options in (["--schema=read-only"], ["--hbase=1", no_ids]):
            report = self.predict(*options)
            counts = {found["id"]: found["count"] for found in report["verify"]["findings"]}
            self.assertEqual((counts["existing.wins"], report["stops"]), (1, ["existing.wins"]))
            self.assertNotIn("existing.replaced", counts)
            self.assertEqual(report["changes"], {"added": 1, "replaced": 0, "same": 0, "hidden": 0})
        self.assertEqual(self.predict(no_ids)["changes"]["replaced"], 1)

    def test_and_may_lose_where_the_table_is_out_of_sight(self):
        save(Path("staging/f/a1"), hfile(puts("c")))
        load = ["load", "staging", "t", "--schema=read-only", "--splits", os.devnull, "--dry-run"]
        self.assertEqual(self.report(*load)["stops"], ["existing.wins"])
        self.assertTrue(self.report(*load, "--table-dir", TABLE)["ok"])

    def test_but_keeps_the_id_that_its_file_states(self):
        for seqid, replaced in ((6, 0), (8, 1)):
            save(Path("staging/f/a1"), hfile(puts("a"), seqid))
            self.assertEqual(self.predict("--schema=read-only")["changes"]["replaced"], replaced)


class Manifest(EffectCase):
    def load(self, **files):
        """Leaves the manifest m.json, and the staged files in `kept`."""
        for name, cells in files.items():
            save(Path("staging/f", name), hfile(cells))
        shutil.copytree("staging", "kept")
        save(Path("bin/hbase"), b"#!/bin/sh\nrm staging/f/*\n")
        Path("bin/hbase").chmod(0o755)
        load = ["load", "staging", "t", "--table-dir", TABLE, "--manifest=m.json"]
        self.report(*load, PATH=f"{Path('bin').resolve()}:{os.environ['PATH']}")

    def arrive(self, name, store=None):
        save((store or self.region) / f"f/{name}_SeqId_9_", Path("kept/f", name).read_bytes())

    def assert_told(self, ids, manifest="m.json", table=TABLE, **counts):
        report = self.report("verify", manifest, "--loaded", "--table-dir", table)
        found = {one["id"] for one in report["findings"] if one["id"].startswith("loaded.")}
        self.assertEqual(found, {f"loaded.{name}" for name in ids.split()})
        self.assertEqual({name: count for name, count in report["loaded"].items() if count}, counts)
        return report["ok"]

    def test_files_that_are_whole(self):
        self.load(a1=puts("ab"), a2=puts("xyz"))
        self.assertFalse(self.assert_told("absent", absent=5))
        self.arrive("a1")
        self.assertFalse(self.assert_told("absent", visible=2, absent=3))
        self.arrive("a2")
        self.assertTrue(self.assert_told("", visible=5))
        save(log_path(1), log_of(put("y", "later", seqid=20, timestamp=NOW + 1)))
        self.assertTrue(self.assert_told("shadowed", visible=4, shadowed=1))

    def test_a_file_that_is_alike_but_for_a_value(self):
        self.load(a1=puts("abc"))
        save(self.region / "f/0b_SeqId_9_", hfile([*puts("a"), *puts("b", "old"), *puts("c")]))
        self.assertFalse(self.assert_told("unconfirmed"))

    def test_after_a_split(self):
        self.load(a1=puts("abxy"))
        self.arrive("a1")
        for start, stop, region_id in (("", "m", 2), ("m", "", 3)):
            name = f"f/a1_SeqId_9_.{region_name('t', '')}"
            save(add_region(start, stop, region_id) / name, reference("m", top=start == "m"))
        self.assertTrue(self.assert_told("", visible=4))

    def test_after_a_compaction(self):
        self.load(a1=puts("ace"), a2=puts("bd"), a3=puts("xy"))
        self.arrive("a3")
        others = [*puts("0f"), *puts(["bb"], timestamp=NOW - 1), *puts("d", timestamp=NOW + 1)]

        def compact(cells):
            add_file(self.region, "0c", sorted(cells, key=lambda c: (c.row, -c.timestamp)), seqid=9)

        compact(puts("abcde") + others)
        self.assertTrue(self.assert_told("shadowed", visible=6, shadowed=1))
        for cells in (puts("abde"), puts("abde") + puts("c", "old"), puts("abde") + puts(["cc"])):
            compact(cells + others)
            self.assertFalse(self.assert_told("unconfirmed", visible=2))

    def test_files_that_the_loader_copied_serve_as_a_copy(self):
        self.load(a1=puts("abc"))
        shutil.copy("kept/f/a1", "staging/f")
        add_file(self.region, "0c", puts(["a", "aa", "c"]), seqid=9)
        self.assertFalse(self.assert_told("absent", visible=2, absent=1))

    def test_it_names_the_table(self):
        self.load(a1=puts("ab"))
        self.arrive("a1")
        root = f"<name>hbase.rootdir</name><value>file://{Path('root').resolve()}</value>"
        site = f"<configuration><property>{root}</property></configuration>"
        save(Path("conf/hbase-site.xml"), site.encode())
        self.assertTrue(self.report("verify", "m.json", "--loaded", HBASE_CONF_DIR="conf")["ok"])
        self.assert_stops("the files of table t", "verify", "m.json", "--loaded", status=2)

    def test_stored_manifests(self):
        """Both are of samples/staging. One holds the arithmetic of digests to what is stored."""
        make_table(TABLE, {"d": {}})
        old, new = MANIFESTS / "first-release.json", MANIFESTS / "with-digests.json"
        self.assertFalse(self.assert_told("absent", old, absent=36))
        for file in (SAMPLES / "staging/d").iterdir():
            save(self.region / f"d/{file.name}_SeqId_9_", file.read_bytes())
        self.assertTrue(self.assert_told("no_digest", old, visible=36))
        self.assertTrue(self.assert_told("", new, visible=36))
        shutil.rmtree(self.region / "d")
        (self.region / "d").mkdir()
        self.hfsh("write", SAMPLES / "staging", "-o", self.region / "d/0c")
        self.assertFalse(self.assert_told("unconfirmed", old))
        self.assertTrue(self.assert_told("", new, visible=36))

    def test_nothing_to_confirm(self):
        self.load(a1=puts("ab"))
        self.arrive("a1")
        Path("empty.json").write_text(
            json.dumps(json.loads(Path("m.json").read_text()) | {"files": []})
        )
        for paths in (["staging"], ["kept", "staging"], ["empty.json"], [TABLE]):
            found = self.findings(*paths, "--loaded", "--table-dir", TABLE)
            self.assertEqual(found, {"loaded.nothing"}, paths)

    def test_what_is_no_manifest(self):
        self.load(a1=puts("ab"))
        text = Path("m.json").read_text()
        for damaged in (
            text[:-9],
            "{}",
            text.replace('"sum": "', '"sum": "x'),
            text.replace('"t"', '"../t"'),
        ):
            Path("bad.json").write_text(damaged)
            verify = ["verify", "bad.json", "--loaded", "--table-dir", TABLE]
            self.assert_stops("not a load's manifest", *verify, status=2)
