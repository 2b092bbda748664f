"""Restores of random tables, and of large and odd ones. Real HBase judges them in conformance.

HFSH_SEEDS=FIRST:END tries other seeds.
"""

import json
import os
import random
import shutil
import struct
import subprocess
from pathlib import Path

from capped import MEMORY, run_capped
from crafted import Cell, hfile, make_table, region_name, save, tag
from roots import TABLE, RootCase, add_file
from test_copies import MAX, NOW, SPLIT, TIMES, Source, cells_in, hfsh, output

HOUR = 3600_000
RARE_SEEDS = {115}  # a compaction keeps one of two markers that differ only in their labels
SEEDS = sorted({*range(*map(int, os.environ.get("HFSH_SEEDS", "0:30").split(":"))), *RARE_SEEDS})


def shown(path, *options):
    """Each column's value and tags, but for the length of a TTL."""
    cells = map(json.loads, output("scan", path, "--format=jsonl", *options).splitlines())
    return {
        (c["row"], c["family"], c["qualifier"]): (
            c["value"],
            [t if t["type"] != 8 else "ttl" for t in c.get("tags", [])],
        )
        for c in cells
    }


def load(staging, table, seqid=1000, split=SPLIT):
    for file in Path(staging).glob("*/*"):
        row = output("dump", file, "--limit=1", "--format=tsv").split("\t")[0]
        region = region_name("t", split if split and row >= split else "")
        save(table / region / file.parent.name / f"{file.name}_SeqId_{seqid}_", file.read_bytes())


def write(path, lines, *options):
    output("write", "-", "--from=tsv", "-o", path, *options, stdin="".join(lines))


def stops(staging, table):
    done = hfsh("load", staging, "t", "--table-dir", table, "--dry-run", "--json")
    return json.loads(done.stdout)["stops"]


class Seeded(RootCase):
    def pair(self, seed):
        rng = random.Random(seed)
        while (table := Source(rng)).layout != "table":
            pass
        while (source := Source(rng)).is_shuffled or source.families.keys() - table.families.keys():
            pass
        return rng, table, source

    def test_the_loaded_table_shows_the_source_in_the_selection_and_is_unchanged_elsewhere(self):
        restored = 0
        for seed in SEEDS:
            with self.subTest(seed=seed):
                rng, *sides = self.pair(seed)
                table, source = (
                    s.build(Path(f"{seed}{n}")) for n, s in zip("ab", sides, strict=True)
                )
                choices = ["--start=b", "--row=m", "--column=f", "--column=f:p", "--column=f:"]
                selection = rng.sample(choices, rng.choice([0, 0, 1, 2]))
                selected = shown(table, *selection)
                expected = {key: cell for key, cell in shown(table).items() if key not in selected}
                expected |= shown(source, *selection)
                argv = ["restore", table, "--from", source, "--allow-empty", "--json", *selection]
                done = hfsh(*argv, "-o", f"{seed}out")
                report = json.loads(done.stdout)
                # Under NEW_VERSION_BEHAVIOR, every plan for this qualifier may make HBase throw.
                if done.returncode:
                    self.assertRegex(report["error"]["message"], r"no load can set ./.:: ")
                    continue
                if report["needed"]:
                    self.assertEqual(stops(f"{seed}out", table), [])
                    # A load flushes first.
                    sides[0].files.append(("f1", "flushed", 120, sides[0].logged))
                    sides[0].logged = []
                    sides[0].features.discard("mob")
                    load(f"{seed}out", sides[0].build(Path(f"{seed}a")))
                    restored += 1
                self.assertEqual(shown(table), expected)
                # Equal keys with different labels can free a timestamp that could not be kept.
                again = ["--ignore-timestamps"] * ("labels" in sides[0].features)
                self.assertFalse(json.loads(output(*argv, *again, "--dry-run"))["needed"])
        self.assertGreater(restored, len(SEEDS) // 2)

    def test_as_of_reads_and_copies_the_table_that_never_had_the_later_cells(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                rng, table, _ = self.pair(seed)
                table.features.discard("mob")
                whole, time = table.build(Path(f"{seed}a")), rng.choice(TIMES)
                table.logged = [cell for cell in table.logged if cell.timestamp <= time]
                table.files = [
                    (*file[:3], [cell for cell in file[3] if cell.timestamp <= time])
                    for file in table.files
                ]
                options = ["--versions=all", "--format=jsonl"]
                expected = cells_in(output("scan", table.build(Path(f"{seed}b")), *options))
                self.assertEqual(
                    cells_in(output("scan", whole, "--as-of", time, *options)), expected
                )
                output("write", whole, "--as-of", time, "--staging", "-o", f"{seed}out")
                copy = output("scan", f"{seed}out", "--table-dir", whole, *options)
                self.assertEqual(cells_in(copy), expected)


class Cases(RootCase):
    def table(self, cells, **settings):
        make_table(TABLE, {"f": settings, "g": {}})
        add_file(self.region, "a1", sorted(cells, key=Cell.order), 9)

    def planned(self, *wanted, options=()):
        save(Path("none/_SUCCESS"), b"")
        shutil.rmtree("out", ignore_errors=True)
        for cell in wanted:
            add_file(Path("none"), f"a{cell.qualifier}", [cell], None, cell.family)
        output("restore", TABLE, "--from=none", "--allow-empty", "-o", "out", *options)
        lines = output("dump", "out", "--format=tsv").splitlines()
        return [(f[1], int(f[2]), f[3]) for f in (line.split("\t") for line in lines)]

    def test_versions_above_the_value_get_a_delete_each(self):
        self.table([Cell("r", "f", "q", MAX - time, value=b"x") for time in (5, 6, 8)])
        self.assertEqual(
            self.planned(Cell("r", "f", "q", MAX - 7, value=b"y")),
            [("f:q", MAX - 5, "Delete"), ("f:q", MAX - 6, "Delete"), ("f:q", MAX - 7, "Put")],
        )

    def test_a_row_goes_by_one_marker_at_its_own_time(self):
        self.table([Cell("r", "f", q, time) for q in "ab" for time in (NOW - HOUR, NOW - 2 * HOUR)])
        self.assertEqual(self.planned(), [("f:", NOW - HOUR, "DeleteFamily")])
        self.assertEqual(
            self.planned(options=["--column=f:a"]), [("f:a", NOW - HOUR, "DeleteColumn")]
        )

    def test_inverted_future_and_finer_times_are_never_masked_broadly(self):
        for top in (MAX - NOW, NOW + HOUR, NOW * 1000, NOW // 1000 + 3600):
            self.table([Cell("r", "f", q, top - age) for q in "ab" for age in (0, 1)])
            self.assertEqual({kind for _, _, kind in self.planned()}, {"Delete"}, top)

    def test_a_value_is_stamped_at_the_nearest_time_that_wins(self):
        def stamp(marker, own, **settings):
            self.table([Cell("r", "f", "q", 30, value=b"x"), *marker], **settings)
            return self.planned(Cell("r", "f", "q", own, value=b"y"), options=["--now", NOW])[-1][1]

        deletes = [Cell("r", "f", "q", time, "Delete") for time in (10, 11, 12)]
        self.assertEqual(stamp(deletes, 10), 9)
        self.assertEqual(stamp(deletes, 12), 13)
        self.assertEqual(stamp([Cell("r", "f", "", 20, "DeleteFamily")], 10), 21)
        self.assertEqual(stamp([Cell("r", "f", "q", MAX - 1, "Delete")], MAX - 1), MAX - 2)
        self.assertEqual(stamp([], 10, KEEP_DELETED_CELLS="TRUE"), 30)
        self.assertEqual(stamp([], 10, KEEP_DELETED_CELLS="TRUE", VERSIONS=2), 10)
        self.assertEqual(stamp([], 10, NEW_VERSION_BEHAVIOR="true"), 30)
        self.assertEqual(stamp([], 10, TTL=60), NOW)
        self.assertEqual(stamp([], 10, TTL=60, MIN_VERSIONS=1), 10)

    def test_a_ttl_tag_ends_when_it_did(self):
        self.table([Cell("r", "f", "q", NOW - HOUR, "DeleteColumn")])
        ttl = tag(8, struct.pack(">q", 5 * HOUR))
        self.planned(Cell("r", "f", "q", NOW - 2 * HOUR, value=b"y", tags=ttl))
        self.assertTrue(shown("out", "--now", NOW + 3 * HOUR))
        self.assertFalse(shown("out", "--now", NOW + 3 * HOUR + 1))

    def test_a_time_range_picks_the_columns_that_were_written_in_it(self):
        self.table(
            [Cell("r", "f", q, time, value=b"x") for q, time in (("a", 5), ("b", 15), ("c", 25))]
        )
        wanted = Cell("r", "f", "b", 3, value=b"y")
        self.assertEqual(
            self.planned(wanted, options=["--min-ts=10", "--max-ts=20"]),
            [("f:b", 15, "Delete"), ("f:b", 3, "Put")],
        )

    def test_what_a_compaction_would_lose_is_pinned_only_beside_a_change(self):
        cells = [
            Cell("r", "f", "q", 4, value=b"x"),
            Cell("r", "f", "q", 5),
            Cell("r", "f", "q", 5, "Delete"),
        ]
        self.table(cells, KEEP_DELETED_CELLS="TRUE")
        alone = hfsh("restore", TABLE, "--from", TABLE, "-o", "out")
        self.assertIn("nothing to change", alone.stdout)
        self.assertIn("compaction changes what 1 column shows", alone.stderr)
        self.assertFalse(Path("out").exists())
        new = Cell("s", "f", "z", 1)
        self.assertEqual(self.planned(cells[0], new), [("f:q", 6, "Put"), ("f:z", 1, "Put")])

    def test_a_marker_that_a_compaction_brings_into_force_is_forestalled(self):
        """Of one load's two DeleteFamily markers the lower counts, but the upper stays."""
        kept = Cell("r", "f", "q", 5, value=b"x", seqid=1)
        markers = [Cell("r", "f", "", time, "DeleteFamily", seqid=2) for time in (6, 2)]
        self.table(
            [kept, *markers], KEEP_DELETED_CELLS="TRUE", NEW_VERSION_BEHAVIOR="true", VERSIONS=1
        )
        self.assertEqual(
            self.planned(kept, Cell("s", "f", "z", 1)), [("f:q", 5, "Put"), ("f:z", 1, "Put")]
        )

    def test_as_of_says_who_may_have_dropped_cells(self):
        def said(cells, info, **settings):
            make_table(TABLE, {"f": settings})
            save(self.region / "f/a1", hfile(sorted(cells, key=Cell.order), 9, changes=info))
            return hfsh("scan", TABLE, "--as-of", NOW - HOUR, "--allow-gaps").stderr

        major = {"MAJOR_COMPACTION_KEY": b"\xff", "hfile.CREATE_TIME_TS": struct.pack(">q", NOW)}
        earlier = major | {"hfile.CREATE_TIME_TS": struct.pack(">q", NOW - 2 * HOUR)}
        old, new = Cell("r", "f", "q", NOW - 3 * HOUR), Cell("r", "f", "q", NOW)
        self.assertIn("a flush", said([new], {}))
        self.assertIn("a flush", said([new._replace(type="DeleteColumn")], {}, VERSIONS=5))
        self.assertIn("a compaction has dropped", said([new], major))
        self.assertIn("a major compaction has run since", said([old], major))
        for quiet in (
            said([old], earlier),
            said([old, new], {}, VERSIONS=2),
            said([old, new], major, VERSIONS=2, KEEP_DELETED_CELLS="TRUE"),
            said([new._replace(timestamp=MAX - NOW)], {}),
            said([new], {"BULKLOAD_TIMESTAMP": struct.pack(">q", 1)}),
        ):
            self.assertEqual(quiet, "")

    def test_as_of_stops_where_a_compaction_may_have_dropped_cells(self):
        old, new = Cell("r", "f", "q", NOW - 3 * HOUR), Cell("s", "f", "q", NOW)
        compacted = {"hfile.CREATE_TIME_TS": struct.pack(">q", NOW)}
        minor = compacted | {"COMPACTION_EVENT_KEY": b"PBUF\n\x02b2"}
        major = compacted | {"MAJOR_COMPACTION_KEY": b"\xff"}
        make_table(TABLE, {"f": {}})
        for cells, info in ([old, new], minor), ([old], major):
            save(self.region / "f/a1", hfile(cells, 9, changes=info))
            for command in (
                ["get", TABLE, "s" if info is minor else "r"],
                ["scan", TABLE],
                ["scan", TABLE, "--reverse"],
                ["count", TABLE],
                ["diff", "--visible", TABLE, TABLE],
                ["export", TABLE, "-o", "out"],
                ["write", TABLE, "-o", "out"],
                ["restore", TABLE, "--dry-run"],
            ):
                with self.subTest(command, info=info):
                    argv = [*command, "--as-of", NOW - HOUR]
                    stopped = hfsh(*argv)
                    self.assertEqual(stopped.returncode, 2 if command[0] == "diff" else 1)
                    self.assertRegex(stopped.stderr, r"(?s)\.gaps\].*--allow-gaps")
                    self.assertFalse(Path("out").exists())
                    self.assertEqual(hfsh(*argv, "--allow-gaps").returncode, 0)
                    Path("out").unlink(missing_ok=True)


class Large(RootCase):
    ROWS = 60_000

    def lines(self, value, step=1):
        return (
            f"{row:06}\tf:q\t{NOW}\tPut\t{value}{row:040}\n" for row in range(0, self.ROWS, step)
        )

    def setUp(self):
        super().setUp()
        write("first", self.lines("a"))
        save(self.region / "f/a1_SeqId_5_", Path("first").read_bytes())

    def test_many_rows_share_a_sum_and_a_change_is_still_found(self):
        write("source", self.lines("b", 2))
        report = json.loads(output("restore", TABLE, "--from=source", "-o", "out", "--json"))
        self.assertEqual([report["replaced"], report["removed"]], [self.ROWS // 2] * 2)
        self.assertEqual(len(json.loads(Path("out/_RESTORE").read_text())["sums"]), 938)
        self.assertEqual(stops("out", TABLE), [])
        meanwhile = add_file(self.region, "b2", [Cell("031000", "g", "q", NOW)], 9, "g")
        self.assertIn(
            "rows from 030976 to 031039", hfsh("verify", "out", "--table-dir", TABLE).stdout
        )
        meanwhile.unlink()
        load("out", TABLE, split="")
        self.assertEqual(hfsh("diff", "--visible", TABLE, "source").returncode, 0)

    def test_scattered_rows_cost_only_themselves(self):
        lines = [
            line.replace("a0", "b0") if n % 7001 == 0 else line
            for n, line in enumerate(self.lines("a"))
        ]
        write("source", lines)
        argv = ["restore", TABLE, "--from=source", "--json"]
        self.assertEqual(json.loads(output(*argv, "--dry-run", "--limit=4"))["rows"], 4)
        self.assertEqual(json.loads(output(*argv, "-o", "out"))["written"]["cells"], 9)
        self.assertEqual(stops("out", TABLE), [])
        load("out", TABLE, split="")
        self.assertEqual(hfsh("diff", "--visible", TABLE, "source").returncode, 0)
        self.assertEqual(stops("out", TABLE), ["restore.changed"])

    def test_a_damaged_block_of_either_side_leaves_nothing(self):
        content = bytearray(Path("first").read_bytes())
        content[len(content) // 2] ^= 1
        save(Path("source"), content)
        for sides in ([TABLE, "--from=source"], ["source", "--from", TABLE]):
            self.assert_stops("checksum", "restore", *sides, "-o", "out")
            self.assertEqual(list(Path().glob("*out*")), [])

    def test_the_changes_of_a_row_must_fit_in_memory(self):
        write("wide", (f"r\tf:{number:06}\t1\tPut\tv\n" for number in range(20_000)))
        argv = ["restore", TABLE, "--from=wide", "--row=r", "-o", "out"]
        self.assert_stops("changes of row r take more than 1.0 MiB", *argv, "--memory=1M")
        self.assertIn("adds 20,000", output(*argv))

    def test_too_many_versions_are_refused(self):
        program = 'BEGIN { for (i = 1000001; i > 0; i--) print "r\\tf:q\\t" i "\\tPut\\tv" }'
        write("versions", [subprocess.check_output(["awk", program], text=True)])
        outcome = run_capped("restore", "versions", "--from=first", "-o", "out")
        self.assertEqual(outcome.status, 1)
        self.assertIn("more than 1,000,000 versions", outcome.said)
        self.assertLess(outcome.memory, MEMORY)
