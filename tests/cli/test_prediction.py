"""What HBase makes of a load that looks sound, and that the fix that is printed fixes it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from crafted import Cell, bare_row, describe, hfile, message, save, tag
from roots import TABLE, WRITTEN, RootCase, add_file

CELLS = [Cell(f"r{i:02}", "f", "q", WRITTEN, value=b"v%d" % i) for i in range(20)]
FILE = Path("st/f/aa")
KEY = Path(__file__).resolve().parents[2] / "samples" / "master.key"
PREFIX = {"BLOOMFILTER": "ROWPREFIX_FIXED_LENGTH"}


def number(value, size=8):
    return value.to_bytes(size, "big", signed=True)


class PredictionCase(RootCase):
    def stage(self, cells=CELLS, path=FILE, **how):
        for folder in ("st", "st-repaired"):
            shutil.rmtree(folder, ignore_errors=True)
        save(path, hfile(cells, **how))

    def family(self, split=None, **settings):
        save(Path("schema"), describe({"f": settings}))
        save(Path("splits"), f"{split or 'z'}\n".encode())
        return ["--schema", "schema", "--splits", "splits"]

    def report(self, *options, path="st"):
        return json.loads(self.hfsh("verify", path, "--json", *options).stdout)

    def verdict(self, *options, path="st"):
        """The outcome, and the severity of each finding that is more than a note."""
        report = self.report(*options, path=path)
        faults = {f["id"]: f["severity"] for f in report["findings"] if f["severity"] != "note"}
        return report["loads"][0]["outcome"], faults

    def assert_fixed(self, *options, cells=CELLS):
        for command in {f["command"] for f in self.report(*options)["findings"]} - {None}:
            subprocess.run(["bash", "-c", command], check=True, capture_output=True)
        path = "st-repaired" if Path("st-repaired").exists() else "st"
        self.assertEqual(self.verdict(*options, path=path), ("complete", {}))
        dump = self.hfsh("dump", path, "--format=tsv", *(o for o in options if "key" in o)).stdout
        values = sorted(line.split("\t")[4].encode() for line in dump.splitlines())
        self.assertEqual(values, sorted(cell.value for cell in cells))


class FileInfo(PredictionCase):
    def assert_each(self, changes, expected):
        for change in changes:
            with self.subTest(change):
                self.stage(changes=change)
                self.assertEqual(self.verdict(), expected)
                self.assert_fixed()

    def test_values_that_fail_the_load(self):
        changes = [
            {"MAJOR_COMPACTION_KEY": b"true"},
            {"EXCLUDE_FROM_MINOR_COMPACTION": b""},
            {"HISTORICAL": b"\0\0"},
            {"MAX_SEQ_ID_KEY": number(5, 4)},
            {"DELETE_FAMILY_COUNT": b"0"},
            {"TIMERANGE": number(0)},
            {"TIMERANGE": b"PBUF\x08"},
            {"BLOOM_FILTER_TYPE": b"row"},
            {"BLOOM_FILTER_TYPE": b"ROWCOL", "LAST_BLOOM_KEY": b"r"},
            {"BLOOM_FILTER_TYPE": b"ROWPREFIX_FIXED_LENGTH", "BLOOM_FILTER_PARAM": b"2"},
            {"INDEX_BLOCK_ENCODING": b"PREFIX_TREE"},
            {"MAX_MEMSTORE_TS_KEY": number(0, 4)},
            {"hfile.CREATE_TIME_TS": number(0, 4)},
            {"hfile.AVG_KEY_LEN": b"17"},
            {"hfile.TAGS_COMPRESSED": b""},
            {"hfile.KEY_OF_BIGGEST_CELL": b"", "hfile.LEN_OF_BIGGEST_CELL": number(1)},
        ]
        self.assert_each(changes, ("fails", {"fileinfo.value": "error"}))

    def test_entries_that_others_need(self):
        changes = [
            {"hfile.AVG_VALUE_LEN": None},
            {"hfile.KEY_OF_BIGGEST_CELL": CELLS[0].key()},
            {"BLOOM_FILTER_TYPE": b"ROWCOL"},
            {"BLOOM_FILTER_TYPE": b"ROWPREFIX_FIXED_LENGTH"},
        ]
        self.assert_each(changes, ("fails", {"fileinfo.missing": "error"}))

    def test_values_that_fail_later(self):
        changes = [{"EARLIEST_PUT_TS": number(0, 4)}, {"hfile.MAX_TAGS_LEN": b"0"}]
        self.assert_each(changes, ("complete", {"fileinfo.compaction": "error"}))
        changes = [{"BULKLOAD_TIMESTAMP": b"now"}]
        self.assert_each(changes, ("complete", {"fileinfo.odd_value": "warning"}))

    def test_odd_values_that_hbase_takes(self):
        changes = [
            {"MAX_SEQ_ID_KEY": number(5) + b"surplus"},
            {"SKIP_RESET_SEQ_ID": b"true"},
            {"COMPACTION_EVENT_KEY": b"PBUF\xff"},
            {"BLOOM_FILTER_PARAM": b""},
            {"INDEX_BLOCK_ENCODING": b"NONE"},
            {"TIMERANGE": number(9) + number(3)},
            {"TIMERANGE": number(-5) + number(3)},
            {"TIMERANGE": number(2**63 - 1) + number(-1)},
            {"hfile.LASTKEY": bare_row(CELLS[-1])},
        ]
        self.assert_each(changes, ("complete", {}))

    def test_a_missing_last_key_aborts_all_but_the_oldest_loader(self):
        self.stage(changes={"hfile.LASTKEY": None})
        self.assertEqual(self.verdict(), ("fails", {"fileinfo.last_key": "error"}))
        self.assertEqual(self.verdict("--hbase=1")[0], "nothing")
        self.assert_fixed()

    def test_halves_inherit_a_bad_value_once_the_original_is_gone(self):
        self.stage(changes={"MAJOR_COMPACTION_KEY": b"true"})
        last = self.hfsh("verify", "st", *self.family("r10")).stdout.splitlines()[-1]
        self.assertIn("would fail with 0 of 1 file loaded and 1 deleted", last)
        self.stage(changes={"BLOOM_FILTER_TYPE": b"row"})
        self.assertNotIn("deleted", self.hfsh("verify", "st", *self.family("r10")).stdout)

    def test_halves_get_some_values_anew(self):
        self.stage(changes={"HISTORICAL": b""})
        self.assertEqual(
            self.verdict(*self.family("r10")), ("complete", {"fileinfo.value": "error"})
        )

    def test_a_blank_comparator(self):
        self.stage(comparator="")
        self.assertEqual(self.verdict(), ("fails", {"comparator.unknown": "error"}))
        self.assert_fixed()

    def test_trailer_fields_that_a_scan_does_without(self):
        for levels, finding in (
            (0, "trailer.root_count"),
            (127, "trailer.root_count"),
            (2, "block.type"),
        ):
            self.stage()
            content = FILE.read_bytes()
            FILE.write_bytes(
                content.replace(message((7, 20), (8, 1)), message((7, 20), (8, levels)))
            )
            self.assertEqual(self.verdict(), ("complete", {finding: "error"}))
            self.assertEqual(self.verdict(*self.family("r10"))[0], "unknown")
            self.assert_fixed()

    def test_a_ribbon_filter_is_no_damage(self):
        self.stage(changes={"BLOOM_FILTER_TYPE": b"ROW"}, bloom_meta=number(101, 4) + b"whatever")
        self.assertEqual(self.verdict(), ("complete", {}))
        self.assertIn("bloom.ribbon", {f["id"] for f in self.report()["findings"]})
        info = self.hfsh("info", FILE)
        self.assertEqual((info.returncode, info.stderr), (0, ""))
        self.assertRegex(info.stdout, "Bloom filter +Ribbon")
        self.assertIn("v7", self.hfsh("get", FILE, "r07").stdout)

    def test_an_index_of_bare_rows_loads(self):
        self.stage(index_key=bare_row)
        self.assertEqual(self.verdict(*self.family()), ("complete", {"index.bare_keys": "error"}))
        self.assertEqual(self.verdict(*self.family("r10"))[0], "unknown")
        self.assert_fixed()

    def test_summaries_carry_what_the_prediction_needs(self):
        self.stage(changes={"MAJOR_COMPACTION_KEY": b"true"}, historical=True)
        Path("parts").write_text(self.hfsh("verify", "st", "--part=0/1").stdout)
        self.assertEqual(self.verdict("--summaries=parts"), self.verdict())


class Names(PredictionCase):
    def test_names_that_are_skipped(self):
        names = {
            "part-06:00": "load.colon_name",
            "a:": "load.colon_name",
            ".ab.crc": "load.hidden_name",
            os.fsdecode(b"caf\xe9"): "load.name_encoding",
        }
        for name, finding in names.items():
            with self.subTest(finding):
                self.stage(CELLS[:10])
                save(FILE.with_name(name), hfile(CELLS[10:]))
                self.assertEqual(self.verdict(), ("partial", {finding: "error"}))
                self.assert_fixed()

    def test_a_colon_aborts_a_loader_that_does_not_validate(self):
        self.stage(CELLS[:10])
        save(FILE.with_name("x:y"), hfile(CELLS[10:]))
        self.assertEqual(self.verdict("-Dhbase.loadincremental.validate.hfile=false")[0], "fails")

    def test_a_new_name_that_is_taken(self):
        self.stage(CELLS[:10], FILE.with_name("part-1.hfile"))
        save(FILE.with_name("1.hfile"), hfile(CELLS[10:]))
        self.assert_fixed()

    def test_a_file_that_cannot_be_written(self):
        self.stage()
        FILE.chmod(0o444)
        self.assertEqual(self.verdict(), ("unknown", {"load.read_only": "warning"}))
        self.assert_fixed()

    def test_a_directory_that_cannot_take_halves(self):
        self.stage()
        FILE.parent.chmod(0o555)
        self.assertEqual(self.verdict(*self.family()), ("complete", {}))
        options = self.family("r10")
        self.assertEqual(self.verdict(*options), ("unknown", {"load.read_only": "warning"}))
        self.assert_fixed(*options)

    def test_a_local_file_that_cannot_be_read_is_skipped(self):
        self.stage(CELLS[:10])
        save(FILE.with_name("bb"), hfile(CELLS[10:]))
        FILE.chmod(0o200)
        self.assertEqual(self.verdict(), ("partial", {"load.permission": "error"}))
        self.assert_fixed()


class Settings(PredictionCase):
    def test_a_split_under_a_prefix_bloom(self):
        self.stage()
        self.assertEqual(self.verdict(*self.family(**PREFIX)), ("complete", {}))
        self.assertEqual(self.verdict("--schema=schema")[0], "unknown")
        config = {"CONFIGURATION": "{'RowPrefixBloomFilter.prefix_length' => '2'}"}
        options = self.family("r10", **PREFIX, **config)
        text = Path("schema").read_text()
        Path("schema").write_text(text.replace("'{", "{").replace("}'", "}"))
        self.assertEqual(self.verdict(*options), ("fails", {"load.prefix_bloom": "error"}))
        given = self.verdict(*options, "-DRowPrefixBloomFilter.prefix_length=2")
        self.assertEqual(given, ("complete", {}))
        self.assert_fixed(*options)

    def test_clear_cells_for_an_encrypted_family(self):
        self.stage()
        options = [*self.family(ENCRYPTION="AES"), f"--key-file={KEY}"]
        self.assertEqual(self.verdict(*options), ("complete", {"cipher.missing": "error"}))
        self.assert_fixed(*options)
        self.family("r10", ENCRYPTION="AES")
        halves = self.verdict(*options, path="st-repaired")
        self.assertEqual(halves, ("complete", {"cipher.missing": "error"}))

    def test_a_comparator_of_2_6(self):
        self.stage(comparator="org.apache.hadoop.hbase.InnerStoreCellComparator")
        self.assertEqual(self.verdict(), ("unknown", {"comparator.unknown": "warning"}))
        self.assertEqual(self.verdict("--hbase=3"), ("complete", {}))
        self.assertEqual(self.verdict("--hbase=1"), ("fails", {"comparator.unknown": "error"}))
        self.assert_fixed()

    def test_options_that_the_oldest_loader_lacks(self):
        self.stage()
        options = [*self.family("r10"), "-Dhbase.loadincremental.fail.if.need.split.hfile=true"]
        self.assertEqual(self.verdict(*options)[0], "fails")
        ignored = ("complete", {"load.option_ignored": "warning"})
        self.assertEqual(self.verdict(*options, "--hbase=1"), ignored)
        by_family = self.verdict("-Dhbase.mapreduce.bulkload.by.family=true", "--hbase=1")
        self.assertEqual(by_family, ignored)

        save(Path("st/x/bb"), hfile([Cell("zz", "x", "q", WRITTEN)]))
        options = [*self.family(), "-Dignore.unmatched.families=yes"]
        for release, fate in (("2", "loaded"), ("1", "refused")):
            files = self.report(*options, "--hbase", release)["loads"][0]["files"]
            self.assertEqual(files[0]["fate"], fate)


class StoreFiles(PredictionCase):
    def test_a_historical_file(self):
        self.stage(historical=True)
        setting = "hbase.enable.historical.compaction.files"
        self.assertEqual(self.verdict()[1], {"load.historical": "warning"})
        dry_run = self.hfsh("load", "st", "t", "--dry-run", "--json", *self.family())
        self.assertEqual(json.loads(dry_run.stdout)["stops"], ["load.historical"])
        self.assertEqual(self.verdict(*self.family(**{setting: "false"}))[1], {})
        options = self.family(**{setting: "true"})
        self.assertEqual(self.verdict(*options)[1], {"load.historical": "error"})
        self.assert_fixed(*options)

    def test_mob_references(self):
        tags = tag(5, b"") + tag(6, b"t")
        self.stage([Cell("r", "f", "q", WRITTEN, value=number(9, 4) + b"ab12", tags=tags)])
        self.assertEqual(self.verdict()[1], {"load.mob_reference": "warning"})
        self.assertEqual(self.verdict(*self.family())[1], {"load.mob_reference": "error"})
        options = [*self.family(IS_MOB="true"), "--table-dir", TABLE]
        (missing,) = (f for f in self.report(*options)["findings"] if f["severity"] == "error")
        self.assertIn("MOB file that is missing", missing["message"])
        save(Path("root", missing["message"].split()[-1]), b"")
        self.assertEqual(self.verdict(*options)[1], {})

    def test_a_file_that_claims_to_replace_a_live_one(self):
        add_file(self.region, "ab", [Cell("a", "f", "q", WRITTEN)], 1)
        for name, expected in (("cd", {}), ("ab", {"load.replaces_files": "error"})):
            self.stage(changes={"COMPACTION_EVENT_KEY": b"PBUF" + message((1, name))})
            self.assertEqual(self.verdict("--table-dir", TABLE)[1], expected)
        self.assert_fixed("--table-dir", str(TABLE))
