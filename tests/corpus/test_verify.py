"""`verify` and `explain` against what real HBase did."""

import csv
import json
import os
import subprocess
import unittest
from pathlib import Path

CORPUS = Path(os.environ["HFSH_CORPUS"])
LOADS = sorted(path.parent for path in (CORPUS / "loads").glob("*/case.json"))

# For each way in which a load goes wrong, how the ids of its findings start.
FINDINGS = {
    "L1": ["load.split_fails"],
    "L2": ["load.too_many_files"],
    "L3": ["load.unknown_family"],
    "L4": ["load.unknown_family", "load.server_verify"],
    "L6": ["trailer.magic", "block.magic"],
    "L7": ["version.too_old"],
    "L8": ["comparator.unknown"],
    "L9": ["cipher.unexpected"],
    "L10": ["load.too_deep", "load.too_high"],
    "L11": ["load.invalid_range"],
    "L12": ["load.needs_split"],
    "L14": ["load.server_verify"],
    "L15": ["load.empty_new_table"],
    "L16": ["sidecar.stale"],
    "S1": ["load.reference_name", "load.misplaced", "file.truncated"],
    "S2": ["load.uncommitted"],
    "S3": ["load.leftover_halves"],
    "S4": ["ttl."],
    "S5": ["time.seconds"],
    "S6": ["time.microseconds", "time.mixed"],
    "S7": ["time.latest"],
    "S8": ["time.negative"],
    "S9": ["duplicate."],
    "S10": ["existing.newer"],
    "S11": ["existing.marker"],
    "S12": ["marker.masks_put"],
    "S13": ["versions.exceeded"],
    "S14": ["family.mismatch"],
    "S15": ["order."],
    "S16": ["bloom."],
    "S17": ["fileinfo.delete_family_count"],
    "S18": ["timerange.narrow"],
    "S20": ["index.key_low", "fileinfo.last_key"],
    "S21": ["block.checksum", "fileinfo.layout"],
    "S23": ["row.too_big"],
    "S24": ["row.empty"],
    "S27": ["seqid.kept"],
}


def hfsh_json(*argv):
    result = subprocess.run(["hfsh", *map(str, argv), "--json"], capture_output=True, text=True)
    if not result.stdout:
        raise AssertionError(f"{argv}: {result.stderr}")
    return result.returncode, json.loads(result.stdout)


def faults(report):
    return [finding["id"] for finding in report["findings"] if finding["severity"] != "note"]


def observed_outcome(case):
    hbase = case["hbase"]
    if hbase["exit"]:
        return {1: "fails", 255: "nothing"}[hbase["exit"]]
    return "partial" if hbase["skipped"] and not case["healthy"] else "complete"


def observed_fate(case, name):
    return next((f for f in ("split", "loaded", "skipped") if name in case["hbase"][f]), "refused")


def cases():
    return [(folder, json.loads((folder / "case.json").read_text())) for folder in LOADS]


class Loads(unittest.TestCase):
    def verify(self, folder, case):
        options = ["--schema", folder / "describe.txt", "--splits", folder / "splits.txt"]
        options += [f"-D{key}={value}" for key, value in case["loader_options"].items()]
        if (folder / "table").exists():
            options += ["--table-dir", folder / "table"]
        return hfsh_json("verify", folder / "staging", *options)

    def test_each_case_is_predicted(self):
        for folder, case in cases():
            with self.subTest(folder.name):
                status, report = self.verify(folder, case)
                found = faults(report)
                for fault in [] if case["healthy"] else case["ids"]:
                    self.assertTrue(any(f.startswith(tuple(FINDINGS[fault])) for f in found), found)
                if case["healthy"]:
                    self.assertEqual((found, status), ([], 0))
                [load] = report["loads"]
                self.assertEqual(load["outcome"], observed_outcome(case))
                if load["outcome"] != "complete":
                    self.assertEqual(status, 1)
                for file in load["files"]:
                    name = os.path.relpath(file["path"], folder / "staging")
                    self.assertEqual(file["fate"], observed_fate(case, name), name)
                    self.assertEqual(file["deleted"], name in case["hbase"]["deleted"], name)

    def test_healthy_cases_need_no_context(self):
        for folder, case in cases():
            if case["healthy"]:
                with self.subTest(folder.name):
                    _, report = hfsh_json("verify", folder / "staging")
                    self.assertEqual(faults(report), [])
                    self.assertEqual(report["unchecked"], ["schema", "splits"])

    def test_each_error_is_explained_by_a_fault_that_verify_finds(self):
        general = {"load.nothing", "load.refused", "file.damaged"}
        for folder, case in cases():
            words = "\n".join(case["hbase"][key] for key in ("message", "cause", "server_log"))
            if words.strip():
                with self.subTest(folder.name):
                    cause = hfsh_json("explain", words)[1]["findings"][0]["id"]
                    found = faults(self.verify(folder, case)[1])
                    self.assertIn(cause, found if case["hbase"]["exit"] == 1 else general)


class SoundFiles(unittest.TestCase):
    def test_no_sound_file_has_an_error(self):
        for folder in (CORPUS / "golden", CORPUS / "public"):
            with open(folder / "expected.tsv") as table:
                rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
            for row in rows:
                path = folder / next(iter(row.values()))
                options = []
                for word in row["note"].replace(";", " ").split():
                    name, _, value = word.partition("=")
                    if name in ("key", "dictionary"):
                        options += [
                            "--key-file" if name == "key" else "--dictionary",
                            folder / value,
                        ]
                with self.subTest(str(path.relative_to(CORPUS))):
                    status, report = hfsh_json("verify", path, *options)
                    if folder.name == "golden" or row["cells"] != "-":
                        self.assertEqual(status, 0, report["findings"])
                    if row["cells"] != "-":
                        self.assertEqual(report["cells"], int(row["cells"]))

    def test_no_table_that_hbase_wrote_has_an_error(self):
        tables = [path.parent for path in (CORPUS / "stores").rglob(".tabledesc")]
        self.assertTrue(tables)
        for table in tables:
            with self.subTest(str(table.relative_to(CORPUS))):
                self.assertEqual(hfsh_json("verify", table)[0], 0)
