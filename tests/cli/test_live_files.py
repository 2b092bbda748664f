"""`verify` on what lies in a table. Which entries keep a region closed is as HBase 2.6 showed."""

import json
import os
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from crafted import Cell, hfile, make_table, save
from roots import TABLE, TRACKER, RootCase, add_file, add_region, file_list, log_of, put, reference

DATA = Path(__file__).resolve().parents[1] / "data"
NOW = 1_700_000_000_000
ROWS = "abcdefghijklmnopqrstu"  # three blocks


def puts(rows, value, seqid=0):
    return [put(row, value, seqid, NOW) for row in rows]


SOUND = hfile(puts("a", "x"), 2)


def truncate(path):
    os.truncate(path, path.stat().st_size - 2000)


def flip(path, offset):
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)


class LiveCase(RootCase):
    def report(self, *argv):
        findings = json.loads(self.hfsh("verify", *argv, "--json").stdout)["findings"]
        return [finding for finding in findings if finding["severity"] != "note"]

    def errors(self, *argv):
        return {it["id"] for it in self.report(*argv) if it["severity"] == "error"}

    def finding(self, wanted, *argv):
        return next(it for it in self.report(*argv) if it["id"] == wanted)

    def copy_root(self):
        shutil.rmtree("root")
        shutil.copytree(DATA / "root", "root")

    def follow(self, command):
        """Does HBase's part itself: a load puts the files in the store, with a new sequence id."""
        for line in command.splitlines():
            words = shlex.split(line)
            if words[:2] == ["hfsh", "load"]:
                region, family = Path(words[2]).parts[-3:-1]
                for file in Path(words[2], family).glob("[0-9a-f]*"):
                    store = Path("root/data/default", words[3], region, family)
                    shutil.copy(file, store / f"{file.name}_SeqId_99_")
            elif words[0] != "echo":
                done = subprocess.run(line, shell=True, capture_output=True, text=True)
                self.assertNotIn("still has faults", done.stdout)
                self.assertEqual(done.returncode, " lost " in done.stdout, line + done.stderr)


class NamesTest(LiveCase):
    def with_entry(self, name, content):
        shutil.rmtree(self.region / "f", ignore_errors=True)
        save(self.region / "f" / name, content)
        return self.errors(TABLE)

    def test_names_that_keep_a_region_closed(self):
        names = ".DS_Store ._a1 _SUCCESS items.hfile ABCD abcd_ a_SeqId_5 a_SeqId_x_y abcd.bak 1.2"
        for name in [*names.split(), "a.crc", "recovered.hfiles/x-y", "recovered.hfiles/d/a1"]:
            self.assertEqual(self.with_entry(name, SOUND), {"table.file_name"}, name)

    def test_entries_that_hbase_opens_or_passes_over(self):
        for name in [
            "a_copy",
            "a_b_",
            "a_del",
            "a_SeqId_5_",
            "part-0",
            ".a1.crc",
            "sub/x",
            "recovered.hfiles/a1",
        ]:
            self.assertEqual(self.with_entry(name, SOUND), set(), name)
        for name in [
            ".DS_Store",
            "_SUCCESS",
            "abcd",
            "abcd.bak",
            "a1.b2",
            "t=abc-xyz",
            "recovered.hfiles/x",
        ]:
            self.assertEqual(self.with_entry(name, b""), set(), name)
        for name in [".DS_Store", "../.DS_Store", "../.tabledesc/x", "recovered.edits/x.seqid"]:
            save(self.region / name, b"x")
        self.assertEqual(self.errors(TABLE), set())

    def test_whatever_has_a_store_files_name_is_opened(self):
        self.assertEqual(self.with_entry("a_copy", b"text"), {"file.foreign"})

    def test_a_list_makes_other_entries_harmless(self):
        make_table(TABLE, {"f": {TRACKER: "FILE"}})
        save(self.region / "f/a1", SOUND)
        save(self.region / "f/.DS_Store", b"x")
        save(self.region / "f/.filelist/f1.7", file_list(1, "a1"))
        save(self.region / "f/.filelist/f2.7", file_list(2, "a1")[:-3])
        save(self.region / "f/.filelist/f2.6", bytes(20))
        self.assertEqual(self.errors(TABLE), set())
        save(self.region / "f/.filelist/f2.7", file_list(2, "a1")[:-1] + b"?")
        self.assertEqual(self.errors(TABLE), {"table.file_list"})

    def test_a_misnamed_file_is_not_read_and_its_fix_works(self):
        add_file(self.region, "a1", puts("a", "x"), 2)
        stray = add_file(self.region, "it's; $(a) b", puts("b", "y"), 3)
        self.assertEqual(self.scan(), "a=x")
        for path in (TABLE, self.region, stray.parent, stray):
            finding = self.finding("table.file_name", path)
            self.assertIn(self.region.name, finding["effect"])
        self.follow(finding["command"])
        self.assertEqual(self.report("root"), [])


class DamageTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.file = add_file(self.region, "a1", puts(ROWS, "old", 2), 2)
        marker = Cell("c", "f", "", NOW, "DeleteFamily", seqid=3)
        add_file(self.region, "a2", [*puts("b", "new", 3), marker], 3)

    def test_the_effect_is_the_stores_however_the_file_is_named(self):
        add_region("", "x", 1, opened_at=1)
        truncate(self.file)
        for path in ("root", TABLE, self.region, self.file.parent, self.file):
            finding = self.finding("file.truncated", path)
            self.assertIn("stays closed", finding["effect"])
            self.assertIn(f"{self.region.name} of table t (the rows before 'x')", finding["effect"])
            self.assertNotIn("loader", self.hfsh("verify", path).stdout)
        finding = self.finding("file.truncated", self.file, "--table-dir", TABLE)
        self.assertIn("stays closed", finding["effect"])

    def test_an_emptied_file_is_passed_over_with_its_cells(self):
        os.truncate(self.file, 0)
        self.assertIn("region opens without them", self.finding("table.stray", TABLE)["effect"])

    def test_a_compacted_file_still_has_to_open(self):
        self.copy_root()
        (live,) = Path("root/data/default/source").glob("*/f/*")
        for old in Path("root/archive/data/default/source").glob("*/f/63f*"):
            truncate(Path(shutil.copy(old, live.parent)))
        finding = self.finding("file.truncated", live.parents[2])
        self.assertIn("stays closed", finding["effect"])
        self.assertNotIn("hfsh", finding["command"])
        self.follow(finding["command"])
        self.assertEqual(self.report(live.parents[2]), [])

    def test_no_damage_is_put_in_the_loaders_terms(self):
        sound = self.file.read_bytes()
        for offset in [*range(0, len(sound) - 4000, 23), len(sound) - 1]:
            self.file.write_bytes(sound)
            flip(self.file, offset)
            for finding in self.report(TABLE):
                self.assertNotIn("load", finding["effect"], offset)
                self.assertIn(self.region.name, finding["effect"])

    def test_the_fix_keeps_winners_and_deletes(self):
        before = self.scan()
        truncate(self.file)
        self.follow(self.finding("file.truncated", TABLE)["command"])
        self.assertEqual((self.report("root"), self.scan()), ([], before))
        (self.region / "f/a2").unlink()  # as a compaction may do before the load
        self.assertEqual(self.scan(), before)

    def test_a_damaged_block_costs_its_own_rows(self):
        flip(self.file, 300)
        finding = self.finding("block.checksum", TABLE)
        self.assertNotIn("stays closed", finding["effect"])
        self.follow(finding["command"])
        self.assertEqual(self.report("root"), [])
        self.assertEqual("".join(cell[0] for cell in self.scan().split()), "abdefgopqrstu")

    def test_the_faulty_files_of_a_region_have_one_fix(self):
        other = add_file(self.region, "b1", [put("a", "g", 4, NOW, "g")], 4, "g")
        before = self.scan()
        truncate(self.file)
        truncate(other)
        save(self.region / "f/a3", b"text")
        save(self.region / "f/.DS_Store", b"text")
        (command,) = {finding["command"] for finding in self.report(TABLE)}
        self.assertEqual(self.hfsh("verify", TABLE).stdout.count("unassign"), 1)
        self.follow(command)
        self.assertEqual((self.report("root"), self.scan()), ([], before))

    def test_a_file_stays_unless_its_store_has_been_copied(self):
        add_file(self.region, "a3", [put("", "x", 4, NOW)], 4)
        truncate(self.file)
        steps = self.finding("file.truncated", TABLE)["command"].split("\necho")[0]
        done = subprocess.run(steps, shell=True, capture_output=True, text=True)
        self.assertIn("--empty-row", done.stderr)
        self.assertTrue(self.file.exists())

    def test_a_file_without_a_sound_cell_is_only_moved(self):
        (self.region / "f/a2").unlink()
        os.truncate(self.file, 100)
        self.follow(self.finding("file.truncated", TABLE)["command"])
        self.assertEqual(self.report("root"), [])

    def test_rows_outside_the_region_are_cut_at_the_regions(self):
        add_region("", "m", 1, opened_at=1)
        add_region("m", "", 1, opened_at=1)
        command = self.finding("table.outside_region", TABLE)["command"]
        subprocess.run(command.split("\necho")[0], shell=True, capture_output=True, check=True)
        self.assertEqual(len(list(Path("root/corrupt").glob("*/f/*-salvaged/f/[0-9a-f]*"))), 2)
        self.assertEqual(self.report("root"), [])

    def test_what_an_old_release_wrote_is_an_error_in_a_table(self):
        for name, wanted in (("v2.1", "version.too_old"), ("v3.0-prefix_tree", "encoding.removed")):
            shutil.copy(DATA / "hfiles" / f"{name}.hfile", self.file)
            self.assertEqual(self.errors(DATA / "hfiles" / f"{name}.hfile"), set())
            self.assertEqual(self.errors(TABLE, "--hbase=1"), set())
            for path in (TABLE, self.file):
                self.assertIn("stays closed", self.finding(wanted, path)["effect"])
        self.file.write_bytes(SOUND.replace(b"org.apache.hadoop", b"our.shaded.hadoop"))
        self.follow(self.finding("comparator.unknown", TABLE)["command"])
        self.assertEqual((self.report("root"), self.scan()), ([], "a=x b=new"))

    def test_no_step_removes_cells_that_repair_cannot_take(self):
        raw = "org.apache.hadoop.hbase.util.Bytes$ByteArrayComparator"
        last = {"hfile.LASTKEY": b"a"}
        self.file.write_bytes(hfile(puts("a", "x"), 2, comparator=raw, changes=last))
        self.assertIsNone(self.finding("comparator.not_cells", TABLE)["command"])

    def test_a_copy_is_not_blamed_for_the_table(self):
        truncate(self.file)
        shutil.copy(self.file, "copy")
        for number, path in enumerate((self.file, "copy")):
            done = self.hfsh("repair", path, "-o", number, "--salvage", "--table-dir", TABLE)
            self.assertNotIn("file.truncated", done.stdout.split("wrote")[1])
        self.assertIn("the table has faults of its own", done.stderr)
        finding = self.finding("file.truncated", "0", "--table-dir", TABLE)
        self.assertEqual(finding["command"], self.finding("file.truncated", TABLE)["command"])

    def test_only_the_regions_of_a_load_stop_it(self):
        add_region("", "v", 1, opened_at=1)
        add_region("v", "", 1, opened_at=1)
        save(self.region / "g/.DS_Store", b"x")
        save(self.region / "g/b1", SOUND[:-9])
        for row, wanted in (("z", set()), ("e", {"table.file_name", "file.truncated"})):
            save(Path("staging/f/a1"), hfile([put(row, "x", 0, NOW + 1)]))
            self.assertEqual(self.errors("staging", "--table-dir", TABLE), wanted)
            self.assertIn("table.file_name", self.findings("staging", "--table-dir", TABLE))

    def test_a_full_report_is_dated(self):
        first = self.hfsh("verify", TABLE, "--all", SOURCE_DATE_EPOCH="86400").stdout.split("\n")[0]
        self.assertRegex(first, r"^hfsh [0-9.]+, 1970-01-02T00:00:00Z$")


class SharedFilesTest(LiveCase):
    def setUp(self):
        super().setUp()
        self.copy_root()

    def fix(self, pattern, table):
        (file,) = Path("root").glob(pattern)
        table = Path("root/data/default", table)
        before = self.scan(path=table)
        truncate(file)
        finding = self.finding("file.truncated", table)
        self.assertEqual(finding, self.finding("file.truncated", file))
        self.follow(finding["command"])
        self.assertEqual((self.report(table), self.scan(path=table)), ([], before))
        return finding

    def test_a_clone_and_a_snapshot(self):
        finding = self.fix("archive/data/default/source/*/f/ade*", "clone")
        self.assertRegex(finding["effect"], "table clone .* through a link.*: monday")
        self.assertIn("delete_snapshot", self.finding("table.link", "root")["fix"])

    def test_the_daughters_of_a_split(self):
        effect = self.fix("data/default/split/0b*/f/dbf*", "split")["effect"]
        self.assertEqual(effect.count("through a reference"), 2)
        self.assertNotIn("region 0b", effect)

    def test_a_listed_file_leaves_one_without_cells_in_its_place(self):
        (file,) = Path("root").glob("data/default/tracked/*/f/e*")
        truncate(file)
        self.follow(self.finding("file.truncated", "root")["command"])
        self.assertEqual((self.report("root"), self.scan(path=file)), ([], ""))

    def test_a_snapshot_that_alone_has_a_file_can_be_salvaged(self):
        snapshot = Path("root/.hbase-snapshot/monday")
        before = self.scan(path=snapshot)
        shutil.rmtree("root/data/default/clone")
        (file,) = Path("root").glob("archive/data/default/source/*/f/ade*")
        truncate(file)
        for path in (snapshot, "root/archive", file.parents[1], file):
            finding = self.finding("file.truncated", path)
            self.assertRegex(finding["effect"], "^No region reads it now.*: monday")
        subprocess.run(finding["command"], shell=True, capture_output=True, check=True)
        (copy,) = Path("root/corrupt").glob("*/f/monday-salvaged")
        self.assertEqual(
            self.scan("--schema", next(Path("root").rglob("source/.t*/.t*")), path=copy), before
        )

    def test_a_mob_file(self):
        (file,) = Path("root/mobdir").glob("data/*/*/*/f/*")
        truncate(file)
        for path in ("root/data/default/mob", "root/mobdir", file):
            self.assertIn("Regions open", self.finding("file.truncated", path)["effect"])


class RecoveredEditsTest(LiveCase):
    def setUp(self):
        super().setUp()
        add_file(self.region, "a1", puts("a", "x", 4), 4)
        add_file(self.region, "b1", [put("a", "y", 4, NOW, "g")], 4, "g")
        self.edits = log_of(*puts("b", "x", 9))

    def test_they_are_reported_wherever_they_lie(self):
        save(Path("staging/f/a1"), hfile(puts("z", "x")))
        Path("logs/WALs").mkdir(parents=True)
        elsewhere = Path("logs", *self.region.parts[1:])
        for home, options in ((self.region, []), (elsewhere, ["--wal-dir=logs"])):
            save(home / "recovered.edits/0000000000000000009", self.edits)
            for argv in ([TABLE], [self.region / "f"], ["staging", "--table-dir", TABLE]):
                self.assertEqual(self.findings(*argv, *options), {"table.recovered_edits"}, argv)
            (home / "recovered.edits/0000000000000000009").unlink()

    def test_those_that_the_files_hold_are_not_even_read(self):
        save(self.region / "recovered.edits/0000000000000000004", b"damaged")
        self.assertEqual(self.findings(TABLE), set())
        save(self.region / "recovered.edits/0000000000000000005", b"damaged")
        self.assertIn("stays closed", self.finding("wal.header", TABLE)["effect"])


class ForcedMergeTest(LiveCase):
    """The first and the last of three regions have been merged, over the one between them."""

    def setUp(self):
        super().setUp()
        self.parents = [add_region("", "h", 1, opened_at=8), add_region("p", "", 1, opened_at=8)]
        self.between = add_region("h", "p", 1, opened_at=1)
        self.merged = add_region("", "", 2, opened_at=9)
        add_file(self.merged, "c1", puts("az", "x"), 9)

    def remove_parents(self):
        for parent in self.parents:
            shutil.rmtree(parent)

    def test_once_the_parents_are_gone(self):
        self.remove_parents()
        self.assertEqual(self.errors(TABLE), {"table.overlap"})

    def test_while_they_are_there_after_a_compaction(self):
        add_file(self.between, "b1", puts("k", "x"), 5)
        self.assertEqual(self.errors(TABLE), {"table.overlap"})

    def test_after_either_has_split(self):
        self.remove_parents()
        for old, (start, key, stop) in ((self.between, "hkp"), (self.merged, ("", "m", ""))):
            with self.subTest(start):
                daughters = [add_region(start, key, 3, 12), add_region(key, stop, 3, 12)]
                old.rename("gone")
                self.assertEqual(self.errors(TABLE), {"table.overlap"})
                Path("gone").rename(old)
                for daughter in daughters:
                    shutil.rmtree(daughter)

    def test_at_the_end_of_a_daughter(self):
        self.remove_parents()
        shutil.rmtree(self.merged)
        add_region("", "p", 3, opened_at=12)
        add_region("p", "", 3, opened_at=12)
        add_file(self.between, "b1", puts("k", "x"), 5)
        self.assertEqual(self.errors(TABLE), {"table.overlap"})
        add_region("h", "p", 1, opened_at=8)  # closed, as the parent of a merge is
        self.assertEqual(self.errors(TABLE), set())

    def test_a_merge_with_the_one_between_fixes_it(self):
        self.remove_parents()
        add_region("h", "p", 1, opened_at=8)
        add_file(self.between, "b1", puts("k", "x"), 5)
        add_file(add_region("", "", 3, opened_at=10), "d1", puts("akz", "x"), 10)
        self.assertEqual((self.errors(TABLE), self.scan()), (set(), "a=x k=x z=x"))

    def test_a_merge_of_all_three_is_none(self):
        add_region("h", "p", 1, opened_at=8)
        add_file(self.between, "b1", puts("k", "x"), 5)
        self.assertEqual(self.errors(TABLE), set())
        save(self.merged / "f" / f"b1.{self.between.name}", reference("h", top=True))
        self.assertEqual((self.errors(TABLE), self.scan()), (set(), "a=x k=x z=x"))


if __name__ == "__main__":
    unittest.main()
