"""Which rows a run of sync sends, as a table lives through a history."""

import itertools
import json
import random
import shutil
import signal

from remote import server
from search.case import DATA, SyncTest, history
from search.engine import actions_in, is_bulk

# What each stage changes. A row that is touched is sent, even if it then looks the same.
CHANGES = {
    "edited": ["-r04", "earliest", "r03", "r05"],
    "compacted": ["-uncovered", "masked"],
    "unlogged": ["r01"],
    "flushed": ["unlogged"],
    "loaded": ["loaded", "r06"],
    "purged": ["-r07", "r08"],
    "split": ["-r10", "r09", "r15"],
}
STAGES = ["first", *CHANGES, "restored", "recreated"]


class Changes(SyncTest):
    def assert_full_pass(self, reason):
        self.sync_on("--json")
        self.assertRegex(self.messages, f"{reason}.*; doing a full pass")
        self.assertEqual(json.loads(self.out)["full_passes"], 1)
        self.assert_equal_to_table()
        self.assertEqual(self.sync_on(), [])

    def test_each_run_sends_only_what_has_changed(self):
        self.assertEqual(self.sync_on(), sorted(self.scan))
        self.assertEqual(self.engine.documents["earliest"], {"f": {"a": "first"}})
        for stage, changed in CHANGES.items():
            with self.subTest(stage):
                self.go_to(stage, without=["oldWALs"])
                self.assertEqual(self.sync_on(), changed)
                self.assertEqual(self.messages, "")
                unseen = {"unlogged"} if stage == "unlogged" else set()
                self.assertEqual(self.scan.keys() - self.engine.documents.keys(), unseen)
                self.assertLessEqual(self.engine.documents.items(), self.scan.items())
                self.assertEqual(self.sync_on(), [])

    def test_any_two_stages_with_or_without_the_archive(self):
        stages = [stage for stage in STAGES if stage != "unlogged"]
        for number, (before, after) in enumerate(itertools.combinations(stages, 2)):
            with self.subTest(before=before, after=after):
                self.engine.drop()
                self.checkpoint.unlink(missing_ok=True)
                self.go_to(before)
                self.sync_on()
                is_linked = after in ("split", "restored")
                self.go_to(after, without=[] if number % 2 or is_linked else ["archive"])
                self.sync_on()
                self.assert_equal_to_table()

    def test_many_stages_are_traced_through_the_archive(self):
        self.sync_on()
        self.go_to("split", without=["oldWALs"])
        expected = {key for changed in CHANGES.values() for key in changed}
        self.assertEqual(set(self.sync_on()), expected)

    def test_a_purged_deletion_whose_files_are_cleaned_away(self):
        self.go_to("loaded")
        self.sync_on()
        self.go_to("purged", without=["archive"])
        self.assert_full_pass("was compacted into .* and has been cleaned away")
        self.assertNotIn("r07", self.engine.documents)

    def test_a_minor_compaction_needs_no_archive(self):
        self.table = "minor"
        self.sync_on()
        self.go_to("edited", without=["archive", "oldWALs", "*%2C*"])
        self.assertEqual(self.sync_on(), ["-r02", "r01"])

    def test_a_restored_snapshot_and_a_table_made_anew(self):
        self.go_to("split")
        self.sync_on()
        self.go_to("restored")
        self.assert_full_pass("is gone")
        self.go_to("recreated")
        self.assert_full_pass("no other descends from it")

    def test_an_older_copy_of_the_table(self):
        self.go_to("edited")
        self.sync_on()
        self.go_to("first")
        self.assert_full_pass("has lost edits that were sent")

    def test_another_index_of_the_same_name(self):
        self.sync_on()
        self.engine.drop()
        self.assert_full_pass("the index is not the one that was filled before")

    def test_other_columns(self):
        self.sync_on("--column", "g")
        self.assertEqual(self.engine.documents["r01"], {"g": {"b": "g:b"}})
        self.go_to("edited")
        self.assertEqual(self.sync_on("--column", "g"), ["-r04", "-r05"])
        self.assert_full_pass("the columns, their types or the families' settings have changed")

    def test_a_split_that_is_under_way_loses_no_row(self):
        self.sync_on()
        parent = next((self.root / "data/default/t").glob("[0-9a-f]*")).name
        self.go_to("split", without=["oldWALs"])
        for mark in self.root.glob("data/default/t/*/recovered.edits/*.seqid"):
            if mark.parents[1].name != parent:
                mark.unlink()
        self.sync_on()
        self.assert_equal_to_table()
        self.go_to("split")
        self.sync_on()
        self.assert_equal_to_table()

    def test_following(self):
        process = self.start("--follow", "--interval", "10ms")
        for stage in STAGES:
            self.go_to(stage)
            if stage != "unlogged":
                self.wait_until(lambda: self.engine.documents == self.scan)
        process.send_signal(signal.SIGTERM)
        self.finish(process)

    def test_a_dry_run_prints_the_changes_and_keeps_them(self):
        self.sync_on()
        saved, self.engine.requests = self.checkpoint.read_bytes(), []
        self.go_to("edited")
        self.sync_on("--dry-run")
        self.assertEqual((self.engine.requests, self.checkpoint.read_bytes()), ([], saved))
        printed = self.out
        self.sync_on()
        self.assertEqual([printed.encode()], [r.body for r in self.engine.requests if is_bulk(r)])


class Logs(SyncTest):
    def test_no_wal_sends_the_files_alone(self):
        self.go_to("edited")
        self.sync_on("--no-wal")
        self.assertIn("r04", self.engine.documents)
        self.assertIn("-r04", self.sync_on())
        self.assert_equal_to_table()

    def test_logs_in_another_place(self):
        self.go_to("edited", without=["WALs", "oldWALs"])
        self.assertEqual(self.sync("--wal", status=2), [])
        self.sync("--wal-dir", history() / "edited")
        self.assert_equal_to_table()

    def test_a_second_run_with_the_same_checkpoint_stops(self):
        process = self.start("--follow", "--checkpoint", self.checkpoint)
        self.wait_until(lambda: self.engine.documents == self.scan)
        self.sync_on(status=2)
        self.assertIn("another sync is using the checkpoint", self.messages)
        process.kill()
        process.wait()
        self.sync_on()
        self.assertEqual(list(self.scratch.glob("*lock")), [])

    def test_a_follower_waits_for_logs_that_go(self):
        self.go_to("edited")
        process = self.start("--follow", "--interval=10ms", "--quiet")
        self.wait_until(lambda: self.engine.documents == self.scan)
        self.go_to("edited", without=["WALs", "oldWALs"])
        self.assertIn("the write-ahead logs have gone; trying again", process.stderr.readline())
        self.assert_equal_to_table()

    def test_a_log_that_cannot_be_read_stops_it(self):
        self.go_to("edited", without=["oldWALs"])
        for log in self.root.glob("WALs/*/*%2C*"):
            log.write_bytes(b"no log" + log.read_bytes())
        self.assertEqual(self.sync("--follow", status=1), [])
        self.assertIn("WALs", self.messages)


class Deleting(SyncTest):
    OTHERS = {"alien": {"x": 1}, "\\xzz\\x41": {}, "hfsh-sha256:0": {}}

    def test_an_index_of_others_loses_only_the_rows_that_are_known_to_be_deleted(self):
        definition = {"mappings": {"_meta": {"hfsh": {"table": "another"}}}}
        self.engine.create(definition, self.OTHERS)
        for stage in ("first", "edited", "compacted", "purged"):
            self.go_to(stage)
            self.sync_on()
            self.assertEqual((self.engine.documents, self.messages), (self.scan | self.OTHERS, ""))
        self.go_to("recreated")
        self.sync_on("--allow-stale")
        self.assertIn("--reconcile", self.messages)
        self.assertLessEqual(self.OTHERS.keys(), self.engine.documents.keys())
        self.assertNotIn("PUT", [request.method for request in self.engine.requests])

    def test_markers_delete_from_it_without_a_checkpoint_too(self):
        self.engine.create(documents=self.OTHERS)
        self.sync()
        self.go_to("edited")
        self.sync("--dry-run")
        self.assertIn(("delete", "r04", None), actions_in(self.out.encode()))
        self.sync()
        self.assertEqual(self.engine.documents, self.scan | self.OTHERS)

    def test_a_listing_that_misses_files_once_deletes_nothing(self):
        self.go_to("flushed")
        self.sync()
        whole = self.scan
        files = [file.name for file in self.root.glob("data/default/t/*/f/*")]
        self.go_to("flushed", without=files)
        self.engine.spoil(server.after(lambda: self.go_to("flushed")), is_bulk)
        self.assertFalse([key for key in self.sync() if key[0] == "-" and key[1:] in whole])
        self.assertEqual(self.engine.documents, whole)

    def test_reconcile_makes_the_index_the_tables_from_then_on(self):
        self.engine.create(documents=self.OTHERS)
        self.sync("--reconcile", "--dry-run")
        deleted = {key for verb, key, _ in actions_in(self.out.encode()) if verb == "delete"}
        self.assertEqual((deleted, self.engine.documents), (self.OTHERS.keys(), self.OTHERS))
        self.sync_on("--reconcile")
        self.assert_equal_to_table()
        self.go_to("edited")
        self.assertIn("-r04", self.sync_on())

    def test_deletions_that_have_left_no_trace_stop_it(self):
        self.engine.create(documents=self.OTHERS)
        self.go_to("loaded")
        self.sync_on()
        self.go_to("purged", without=["archive"])
        for _ in range(2):
            self.assertEqual(self.sync_on(status=2), [])
            self.assertRegex(self.messages, "cleaned away.*\n.*--reconcile.*--allow-stale")
        self.sync_on("--allow-stale")
        self.assertEqual(self.engine.documents.keys() - self.scan.keys(), {"r07", *self.OTHERS})

    def test_the_right_to_delete_does_not_pass_to_a_new_index(self):
        self.sync_on()
        self.engine.create(documents=self.OTHERS)
        self.sync_on()
        self.assertEqual(self.engine.documents, self.scan | self.OTHERS)

    def test_its_own_index_is_swept_without_a_checkpoint(self):
        self.sync()
        self.go_to("purged")
        self.sync()
        self.assert_equal_to_table()

    def test_odd_keys_are_told_from_stale_ones(self):
        def table_of(*rows):
            return self.file_of(*(f"{row}\tf:q\t1\tPut\tv" for row in rows))

        kept = [
            "long" * 200,
            "\\xFF" * 200,
            "\\x5CxFF",
            "\\xFF",
            "\\x00",
            "hfsh-sha256:0",
            "a\\x5C",
        ]
        self.sync(source=table_of(*kept, "gone" * 200, "\\xFE"))
        done = self.sync("--reconcile", source=table_of(*kept))
        self.assertEqual([key[:13] for key in done if key[0] == "-"], ["-\\xFE", "-hfsh-sha256:"])
        self.assertEqual(len(self.engine.documents), len(kept))


class Checkpoints(SyncTest):
    def test_version_1_still_opens(self):
        """Each field of the kept file decides some row here. Never change it."""
        shutil.copy(DATA / "checkpoints" / "version-1.json", self.checkpoint)
        self.engine.create(documents={"item-0000": {}})
        self.engine.index.uuid = "kept"
        expected = ["-item-0000", "-item-0006", "item-0002", "item-0003", "item-0009", "item-0010"]
        self.assertEqual(self.sync_on(source="samples/table"), expected)
        self.assertIn("taking up the full pass", self.messages)
        self.assertEqual(self.sync_on(source="samples/table"), [])

    def take_over(self, name, documents):
        """Commit 9789016 wrote these files, at the first stage. Never change them."""
        shutil.copy(DATA / "checkpoints" / f"first-release-{name}.json", self.checkpoint)
        index = self.engine.create(documents=documents)
        index.uuid = json.loads(self.checkpoint.read_text())["index_uuid"]
        return index

    def test_one_that_the_first_release_wrote(self):
        self.take_over("whole", self.scan)
        for stage in ("edited", "compacted"):
            self.go_to(stage)
            self.assertEqual((self.sync_on(), self.messages), (CHANGES[stage], ""))
        self.assert_equal_to_table()

    def test_one_of_a_pass_that_the_first_release_left_unfinished(self):
        self.take_over("stopped", {"alien": {}})
        self.assertEqual(self.sync_on("--as=g:b=hex"), ["-alien", *sorted(self.scan)[10:]])

    def test_one_of_the_first_release_whose_index_has_been_restored(self):
        index = self.take_over("whole", {"alien": {}})
        index.restore(index.snapshot())
        self.sync_on()
        self.assert_equal_to_table()

    def test_what_is_no_checkpoint_of_this_pair_is_left_alone(self):
        self.sync_on()
        good = json.loads(self.checkpoint.read_text())
        region = good["regions"][0]
        causes = {
            "my notes": "no checkpoint of hfsh sync",
            json.dumps(good)[:-20]: "or a damaged one",
            json.dumps(good | {"version": 2}): "has version 2",
            json.dumps(good | {"regions": [{}]}): "damaged: a region is malformed",
            json.dumps(good | {"watched": {"": None}}): "damaged: a watched row",
            json.dumps(good | {"regions": [region | {"stop": "m"}]}): "every row once",
            json.dumps(good | {"regions": [region, region]}): "every row once",
            json.dumps(good | {"regions": [region | {"newest": "0"}]}): "a region is malformed",
            json.dumps(good | {"send_from": False}): '"send_from" is malformed',
            json.dumps(good)[:-1] + ', "sweep": true}': "or a damaged one",
            json.dumps(good | {"index": "other"}): "that of table t and index other",
            json.dumps(good | {"table": "other"}): "that of table other",
        }
        for text, cause in causes.items():
            self.checkpoint.write_text(text)
            self.assertEqual(self.sync_on(status=2), [])
            self.assertIn(cause, self.messages)
            self.assertEqual(self.checkpoint.read_text(), text)

    def test_its_layout_and_unknown_fields_make_no_difference(self):
        self.sync_on()
        fields = json.loads(self.checkpoint.read_text()) | {"later": 1}
        self.checkpoint.write_text(json.dumps(fields, sort_keys=True))
        self.assertEqual((self.sync_on(), self.messages), ([], ""))

    def test_damage_that_still_parses_stops_the_run_or_costs_a_full_pass(self):
        self.sync_on()
        good, documents = self.checkpoint.read_text(), self.engine.documents
        self.go_to("edited")
        places = [at for at, letter in enumerate(good) if letter.isalnum()]
        passes = 0
        for at in random.Random(1).sample(places, 60):
            self.checkpoint.write_text(good[:at] + "98"[good[at] == "9"] + good[at + 1 :])
            self.engine.index.documents = dict(documents)
            process = self.start("--checkpoint", self.checkpoint)
            messages = process.communicate()[1]
            self.assertRegex(messages, "checkpoint|doing a full pass", good[:at])
            self.assertIn(process.returncode, (0, 2))
            self.assertEqual(self.engine.documents, documents if process.returncode else self.scan)
            passes += process.returncode == 0
        self.assertGreater(passes, 10)

    def test_damage_gives_no_right_to_delete(self):
        self.engine.create(documents={"alien": {}})
        self.sync_on()
        self.checkpoint.write_text(self.checkpoint.read_text().replace("false", "true"))
        self.sync_on()
        self.assertIn("does not match its own digest", self.messages)
        self.assertIn("alien", self.engine.documents)

    def test_without_a_digest_no_edit_past_the_newest_counts_as_sent(self):
        self.sync_on()
        fields = json.loads(self.checkpoint.read_text())
        del fields["timed"], fields["timed_until"], fields["sha256"]
        fields["regions"][0]["edits"] = [["0", "9999"]]
        self.checkpoint.write_text(json.dumps(fields))
        self.go_to("edited")
        self.assertEqual(self.sync_on(), CHANGES["edited"])

    def test_an_empty_file_is_a_new_one(self):
        self.checkpoint.touch()
        self.assertEqual(self.sync_on(), sorted(self.scan))

    def test_nothing_is_sent_if_it_cannot_be_written(self):
        self.checkpoint = self.checkpoint / "in" / "a file"
        self.checkpoint.parents[1].touch()
        self.assertEqual(self.sync_on("--follow", status=2), [])
