"""After a restore or an undo is loaded, HBase's own scan shows what it showed of the source."""

import itertools
import json
import os
import random
import time

from harness import Cell, ConformanceTest, cluster, driver, parse_tsv, ttl_tag

MAX = 2**63 - 1
HOUR, DAY = 3_600_000, 86_400_000
NOW = int(time.time()) * 1000
MARKERS = ["Delete", "Delete", "DeleteColumn", "DeleteFamily", "DeleteFamilyVersion"]
PAIRS_PER_FAMILY = 10
SEED = int(os.environ.get("HFSH_RESTORE_SEED", 0))

SETTINGS = [
    {"VERSIONS": versions, "KEEP_DELETED_CELLS": keeps, "NEW_VERSION_BEHAVIOR": order, **expiry}
    for order, keeps, expiry, versions in itertools.product(
        ["false", "true"],
        ["FALSE", "TRUE", "TTL"],
        [{}, {"TTL": DAY // 1000}, {"TTL": DAY // 1000, "MIN_VERSIONS": 1}],
        [1, 2, 4],
    )
]
ROUNDS = 6

PLAIN = [NOW - 10 * DAY + step for step in range(2)] + [NOW - HOUR + step for step in range(6)]
INVERTED = [MAX - time for time in PLAIN[2:]]
TIMES = {
    "plain": PLAIN,
    "inverted": INVERTED,
    "future": [*PLAIN[2:], NOW + 30 * DAY, NOW + 30 * DAY + 1],
    "mixed": PLAIN[4:] + INVERTED[:3],
}
KINDS = ["plain", "inverted"] * 4 + ["future", "mixed"]


def values(cells):
    return {(cell.row, cell.family, cell.qualifier): cell.value for cell in cells}


class Round:
    """Pairs of histories, each in a row of its own, for a share of the family settings."""

    def __init__(self, number):
        self.pick = random.Random(f"{SEED} {number}")
        size = len(SETTINGS) // ROUNDS
        share = SETTINGS[number * size :][:size]
        self.keeps_deleted = share[0]["KEEP_DELETED_CELLS"] != "FALSE"
        self.by_write_order = share[0]["NEW_VERSION_BEHAVIOR"] == "true"
        self.counts_markers = self.keeps_deleted and self.by_write_order
        self.families = {f"f{index}": dict(settings) for index, settings in enumerate(share)}
        self.families["f0"] |= {"IS_MOB": "true", "MOB_THRESHOLD": 8} if number == 0 else {}
        self.pairs = [
            (f"{pair}-{kind}-{family}".encode(), family.encode(), kind)
            for pair, kind in zip(range(PAIRS_PER_FAMILY), itertools.cycle(KINDS))
            for family in self.families
        ]

    def qualifiers_of(self, row):
        """Under NEW_VERSION_BEHAVIOR, most histories of the empty one make HBase's scans throw."""
        has_empty = row[:1] in b"23" and not self.by_write_order
        return [b"" if has_empty else b"c", b"a", b"b"]

    def edits(self, most):
        pick = self.pick
        for row, family, kind in self.pairs:
            # HBase spins for ever on some pairs of cells that share the empty qualifier and a time.
            markers = ["DeleteColumn"] if b"" in self.qualifiers_of(row) else MARKERS
            for _ in range(pick.randint(0, most)):
                type = pick.choice(markers) if pick.random() < 0.25 else "Put"
                qualifier = b"" if "Family" in type else pick.choice(self.qualifiers_of(row))
                value = pick.choice([b"x", b"y", b"value %d" % pick.randrange(10**6)])
                timestamp = pick.choice(TIMES[kind])
                yield Cell(row, family, qualifier, timestamp, value * (type == "Put"), type)

    def stage(self, directory, most):
        cells = sorted({cell.order(): cell for cell in self.edits(most)}.values(), key=Cell.order)
        for family in self.families:
            for name, rows in (("a1", lambda row: row < b"5"), ("a2", lambda row: row >= b"5")):
                part = [cell for cell in cells if cell.family.decode() == family and rows(cell.row)]
                if part:
                    driver().write(directory / family / name, part)

    def fresh_puts(self):
        """Stamped by the server, or with a time that is earlier than any so far."""
        for row, family, kind in self.pairs:
            timestamp = {"plain": MAX, "inverted": MAX - (NOW - 2 * HOUR)}.get(kind)
            for qualifier in self.qualifiers_of(row) if timestamp else []:
                yield Cell(row, family, qualifier, timestamp, b"fresh")


class RestoreCase(ConformanceTest):
    def load(self, staging, table, *options, status=0):
        home = cluster().home
        env = {"HBASE_CONF_DIR": str(cluster().conf), "PATH": f"{home}/bin:{os.environ['PATH']}"}
        argv = ["load", staging, table.name, "--json", *options]
        return json.loads(self.hfsh(*argv, status=status, env=env))

    def assert_shows(self, table, expected, when):
        shown = values(table.scan())
        wrong = [
            key for key in shown.keys() | expected.keys() if shown.get(key) != expected.get(key)
        ]
        if wrong:
            row, family, _ = key = min(wrong)
            history = self.hfsh("versions", table.directory, row.decode(), family.decode())
            found = f"{key} is {shown.get(key)}, not {expected.get(key)}"
            self.fail(f"{when}, {len(wrong)} columns are wrong: {found}\n{history}")

    def assert_lasts(self, table, expected, round):
        self.assert_shows(table, expected, "after the load")
        table.compact()
        self.assert_shows(table, expected, "after a major compaction")
        fresh = list(round.fresh_puts())
        table.mutate(fresh)
        self.assert_shows(table, expected | values(fresh), "after fresh Puts")

    def live(self, table, round, name):
        """A flush, a load, another flush, and edits that are only in the log."""
        table.mutate(round.edits(5))
        table.flush()
        round.stage(self.scratch / name, 3)
        self.assertEqual(table.load(self.scratch / name).status, 0)
        table.mutate(round.edits(4))
        table.flush()
        table.mutate(round.edits(4))


class SeededPairs(RestoreCase):
    def source_of(self, table, round, number):
        """By turns a snapshot of the table, a table without TTLs, and a staging directory."""
        if number % 3 == 0:
            self.live(table, round, "earlier")
            table.snapshot(f"{table.name}-then")
            return cluster().root / ".hbase-snapshot" / f"{table.name}-then", table.scan()
        families = {
            name: {key: value for key, value in settings.items() if key != "TTL"}
            for name, settings in round.families.items()
        }
        other = self.create_table(families, [b"2", b"7"])
        shared = list(round.edits(5))
        table.mutate(shared)
        other.mutate(shared)
        self.live(other, round, "other")
        if number % 3 == 1:
            return other.directory, other.scan()
        lines = "".join(cell.tsv() for cell in other.scan())
        self.hfsh("write", "-", "--from=tsv", "--staging", "-o", "source", stdin=lines)
        return "source", other.scan()

    def check_restore(self, number):
        round = Round(number)
        table = self.create_table(round.families, [b"5"])
        source, expected = self.source_of(table, round, number)
        self.live(table, round, "later")
        argv = ["restore", table.directory, "--from", source, "--json"]
        report = json.loads(self.hfsh(*argv, "-o", "restore"))
        self.assertGreater(min(report[name] for name in ("added", "replaced", "removed")), 0)
        self.load("restore", table)

        kept = {cell[:3]: cell.timestamp for cell in table.scan()}
        for cell in expected:
            if b"inverted" in cell.row:
                self.assertGreater(kept.get(cell[:3], MAX), MAX // 2, cell)
            elif b"plain" in cell.row:
                self.assertLessEqual(kept.get(cell[:3], 0), time.time() * 1000, cell)
        again = json.loads(self.hfsh(*argv, "--dry-run"))
        self.assertFalse(again["needed"], again)
        self.assert_lasts(table, values(expected), round)
        return len(round.pairs)

    def check_undo(self, number):
        round = Round(number)
        table = self.create_table(round.families, [b"5"])
        self.live(table, round, "earlier")
        # What a compaction alone would change is no doing of the load.
        table.flush()
        if round.keeps_deleted:
            table.compact()
        before = values(table.scan())
        round.stage(self.scratch / "bad", 6)
        stops = self.load("bad", table, "--dry-run", status=None)["stops"]
        report = self.load("bad", table, "--undo=undo", *(f"--allow={name}" for name in stops))
        manifest = json.loads((self.scratch / report["manifest"]).read_text())
        self.assertEqual(manifest["undo"], str(self.scratch.resolve() / "undo"))
        self.assertNotEqual(values(table.scan()), before)
        table.compact()
        # Under these settings HBase's compaction loses cells, so the rows have really changed.
        self.load("undo", table, *(["--allow=restore.changed"] if round.counts_markers else []))
        self.assert_lasts(table, before, round)
        return len(round.pairs)

    def each_round(self, check):
        pairs = 0
        for number in range(ROUNDS):
            with self.subTest(round=number):
                self.setUp()
                pairs += check(number)
        self.assertGreaterEqual(pairs, 500)

    def test_seeded_pairs_are_restored(self):
        self.each_round(self.check_restore)

    def test_seeded_loads_are_taken_back(self):
        self.each_round(self.check_undo)


class Cases(RestoreCase):
    def test_a_deleted_row_comes_back_as_of_a_time_and_the_load_notices_later_writes(self):
        table = self.create_table({"f": {"VERSIONS": 3}})
        cells = [Cell(row, b"f", b"q", NOW - HOUR, b"kept") for row in (b"a", b"b")]
        table.mutate(cells)
        table.flush()
        table.mutate([Cell(b"a", b"f", b"", NOW - 1000, type="DeleteFamily")])
        argv = [table.directory, "--as-of", NOW - 2000]
        self.assertEqual(parse_tsv(self.hfsh("scan", *argv, "--format=tsv")), cells)
        self.hfsh("restore", *argv, "-o", "first")
        table.mutate([Cell(b"a", b"f", b"other", NOW - 500, b"meanwhile")])
        self.assertEqual(self.load("first", table, status=1)["stops"], ["restore.changed"])
        self.hfsh("restore", *argv, "-o", "second")
        self.load("second", table)
        self.assertEqual(values(table.scan()), values(cells))

    def test_only_a_compaction_removes_a_marker_at_the_top(self):
        table = self.create_table({"f": {}})
        cell = Cell(b"r", b"f", b"q", MAX - NOW, b"first")
        driver().write(self.scratch / "source", [cell])
        table.mutate([cell, cell._replace(timestamp=MAX - 1, value=b"", type="DeleteColumn")])
        table.flush()
        argv = ["restore", table.directory, "--from=source", "-o", "out"]
        self.hfsh(*argv, status=1)
        self.assertFalse((self.scratch / "out").exists())
        table.compact()
        self.hfsh(*argv)
        self.load("out", table)
        self.assertEqual([cell.bare() for cell in table.scan()], [cell])

    def test_as_of_says_what_a_flush_and_a_compaction_have_dropped(self):
        table = self.create_table({"f": {}})
        table.mutate([Cell(b"other", b"f", b"q", NOW - DAY, b"stays")])
        for age in (2 * HOUR, HOUR):
            table.mutate([Cell(b"r", b"f", b"q", NOW - age, b"%d" % age)])
            table.flush()
        argv = ["restore", table.directory, "--as-of", NOW - HOUR - 1, "--json"]
        self.assertEqual(json.loads(self.hfsh(*argv, "--dry-run"))["replaced"], 1)
        table.compact()
        refusal = json.loads(self.hfsh(*argv, "-o", "out", status=1))
        self.assertEqual(refusal["error"]["id"], "restore.gaps")
        self.assertEqual(json.loads(self.hfsh(*argv, "--allow-gaps", "-o", "out"))["removed"], 1)

    def test_a_read_only_table_is_restored_without_a_tie(self):
        table = self.create_table({"f": {}}, attributes={"READONLY": "true"})
        cell = Cell(b"r", b"f", b"q", NOW - HOUR, b"wrong")
        driver().write(self.scratch / "first/f/a0", [cell])
        self.assertEqual(table.load(self.scratch / "first").status, 0)
        driver().write(self.scratch / "source", [cell._replace(value=b"right, and longer")])
        self.hfsh("restore", table.directory, "--from=source", "-o", "out")
        self.load("out", table)
        self.assertEqual([cell.value for cell in table.scan()], [b"right, and longer"])

    def test_a_cell_that_is_stamped_later_expires_when_it_would_have(self):
        table = self.create_table({"f": {}})
        table.mutate([Cell(b"r", b"f", b"", int(time.time() * 1000), type="DeleteFamily")])
        expiry = int(time.time() * 1000) + 10_000
        cell = Cell(b"r", b"f", b"q", expiry - HOUR, b"brief", tags=ttl_tag(HOUR))
        driver().write(self.scratch / "source", [cell])
        self.hfsh("restore", table.directory, "--from=source", "-o", "out")
        self.assertEqual(table.load(self.scratch / "out").status, 0)
        self.assertEqual([cell.value for cell in table.scan()], [b"brief"])
        time.sleep(max(expiry / 1000 - time.time(), 0) + 0.1)
        self.assertEqual(table.scan(), [])

    def test_the_empty_qualifier_is_set_without_making_hbase_spin_or_throw(self):
        families = {"n": {"NEW_VERSION_BEHAVIOR": "true"}, "t": {"TTL": 10, "VERSIONS": 3}}
        table = self.create_table(families)
        now = int(time.time() * 1000)
        table.mutate([Cell(b"r", b"n", b"", now - 2, type="DeleteColumn")])
        table.mutate(Cell(row, b"t", b"", now, b"wrong") for row in (b"r", b"s"))
        table.flush()
        wanted = [Cell(b"r", family, b"", now - 1, b"right") for family in (b"n", b"t")]
        lines = "".join(cell.tsv() for cell in wanted)
        self.hfsh("write", "-", "--from=tsv", "--staging", "-o", "source", stdin=lines)
        self.hfsh("restore", table.directory, "--from=source", "-o", "out")
        self.assertEqual(table.load(self.scratch / "out").status, 0)
        self.assertEqual(values(table.scan()), values(wanted))
        table.mutate([Cell(b"r", b"t", b"other", now + DAY, b"stays")])
        time.sleep(max(now / 1000 + 10 - time.time(), 0) + 0.1)
        self.assertEqual([cell.value for cell in table.scan()], [b"right", b"stays"])

    def test_put_replace_corrects_an_earliest_value_under_every_setting(self):
        families = {
            f"f{index}": settings for index, settings in enumerate(SETTINGS[::3] + SETTINGS[1::9])
        }
        table = self.create_table(families)
        for times in (INVERTED[:3], INVERTED[3:5]):
            table.mutate(
                Cell(b"r", name.encode(), b"q", at, b"wrong") for name in families for at in times
            )
            table.flush()
        puts = [f"put r {name}:q right --earliest {NOW} --replace" for name in families]
        self.hfsh(table.directory, "-c", "; ".join([*puts, "save out --edits --staging"]))
        self.assertEqual(table.load(self.scratch / "out").status, 0)
        for step in (lambda: None, table.compact):
            step()
            shown = table.scan()
            self.assertEqual([cell.value for cell in shown], [b"right"] * len(families))
            self.assertEqual(shown[0].timestamp, MAX - NOW)
