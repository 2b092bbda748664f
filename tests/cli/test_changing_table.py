"""HBase changes a table at each possible point of a read, which still gives a whole answer."""

import itertools
import os
import shutil
import subprocess
import time
from pathlib import Path

from crafted import hfile, make_table, message, save
from roots import (
    TABLE,
    TRACKER,
    RootCase,
    add_file,
    add_region,
    closing,
    file_list,
    log_of,
    log_path,
    marker,
    opening,
    put,
    reference,
    shown,
)

OVERTAKEN = Path(os.environ["BUILD"]) / "tests" / "overtaken-hfsh"
NEXT, GONE = Path("next"), Path("gone")


def archived(path):
    place = Path("root/archive") / path.relative_to("root")
    place.parent.mkdir(parents=True, exist_ok=True)
    return path, place


def arriving(path):
    """Takes something away for now, and gives the move that brings it back."""
    NEXT.mkdir(exist_ok=True)
    waiting = NEXT / str(len(list(NEXT.iterdir())))
    path.rename(waiting)
    return waiting, path


def replacing(path, content):
    save(NEXT / f"new-{path.name}", content)
    return NEXT / f"new-{path.name}", path


class Overtaken(RootCase):
    def assert_whole(self, moves, answers, *options):
        met = set()
        for look in itertools.count(1):
            with open("moves", "w") as file:
                file.writelines(f"{source} {target}\n" for source, target in moves)
            for folder in ("root", "next"):
                shutil.copytree(folder, f"saved/{folder}", copy_function=os.link)
            argv = [OVERTAKEN, "scan", TABLE, "--format=tsv", "--threads=1", *options]
            env = os.environ | {"HFSH_TEST_LOOK": str(look)}
            done = subprocess.run(argv, capture_output=True, text=True, env=env)
            self.assertEqual(done.returncode, 0, (look, done.stderr))
            self.assertIn(shown(done.stdout), answers, look)
            met.add(shown(done.stdout))
            for folder in ("root", "next"):
                shutil.rmtree(folder)
                os.rename(f"saved/{folder}", folder)
            if Path("moves").exists():
                break
            shutil.rmtree(GONE, ignore_errors=True)
        self.assertGreater(look, 15)
        self.assertEqual(met, set(answers))

    def test_a_compaction(self):
        old = [add_file(self.region, f"{n}{n}", [put(n, "v", 4)], 5) for n in "abc"]
        new = add_file(self.region, "00", [put(n, "v", 4) for n in "abc"], 5)
        moves = [arriving(new), *map(archived, old)]
        self.assert_whole(moves, ["a=v b=v c=v"])
        self.assert_whole(moves, ["a=v b=v c=v"], "--no-wal")

    def test_a_flush_and_the_archiving_of_its_log(self):
        add_file(self.region, "aa", [put("a", "v", 2)], 3)
        save(log_path(1), log_of(put("b", "v", 4)))
        save(log_path(2), log_of())
        Path("root/oldWALs").mkdir()
        flushed = add_file(self.region, "bb", [put("b", "v", 4)], 5)
        moves = [arriving(flushed), (log_path(1), Path("root/oldWALs") / log_path(1).name)]
        self.assert_whole(moves, ["a=v b=v"])

    def test_a_region_that_closes(self):
        add_file(self.region, "aa", [put("a", "v", 2)], 3)
        save(log_path(1), log_of(put("b", "v", 4)))
        flushed = add_file(self.region, "bb", [put("b", "v", 4)], 5)
        edits = self.region / "recovered.edits"
        moves = [
            arriving(flushed),
            replacing(log_path(1), log_of(put("b", "v", 4), closing(8))),
            (edits / "1.seqid", edits / "8.seqid"),
        ]
        self.assert_whole(moves, ["a=v b=v"])

    def test_a_replay_of_recovered_edits(self):
        add_file(self.region, "aa", [put("a", "v", 2)], 3)
        edits = self.region / "recovered.edits"
        save(edits / "0000000000000000004", log_of(put("b", "v", 4)))
        flushed = add_file(self.region, "bb", [put("b", "v", 4)], 4)
        moves = [
            arriving(flushed),
            (edits / "0000000000000000004", NEXT / "deleted"),
            (edits / "1.seqid", edits / "4.seqid"),
        ]
        self.assert_whole(moves, ["a=v b=v"])

    def test_a_load_and_a_put_after_it(self):
        add_file(self.region, "aa", [put("a", "v", 2)], 3)
        save(log_path(1), log_of())
        loaded = add_file(self.region, "bb_SeqId_5_", [put("b", "v")], None)
        later = log_of(marker("BULK_LOAD", 6, message((4, 5))), put("c", "v", 7))
        self.assert_whole([arriving(loaded), replacing(log_path(1), later)], ["a=v", "a=v b=v c=v"])

    def test_a_split_and_the_removal_of_its_parent(self):
        old = [add_file(self.region, f"{n}{n}", [put(n, "v", 4)], 5) for n in "af"]
        left, right = add_region("", "c", 2, 8), add_region("c", "", 2, 8)
        add_file(left, "11", [put("a", "v", 4)], 5)
        add_file(right, "22", [put("f", "v", 4)], 6)
        moves = [arriving(left), arriving(right), *map(archived, old), (self.region, GONE)]
        self.assert_whole(moves, ["a=v f=v"])

    def test_a_truncation_and_a_put_after_it(self):
        old = add_file(self.region, "aa", [put("a", "old", 2)], 3)
        save(log_path(1), log_of())
        now = int(time.time() * 1000)
        after = log_of(closing(8), opening(3), put("c", "new", 4), written=now)
        self.assert_whole([archived(old), replacing(log_path(1), after)], ["a=old", "c=new"])

    def test_a_compaction_that_writes_in_place(self):
        make_table(TABLE, {"f": {TRACKER: "FILE"}})
        old, new = (add_file(self.region, name, [put("a", "v", 4)], 5) for name in ("aa", "bb"))
        lists = self.region / "f/.filelist"
        save(lists / "f1", file_list(1, "aa"))
        finished = arriving(new)
        save(new, b"")
        listed = replacing(lists / "f2", file_list(2, "bb"))
        self.assert_whole([finished, listed, (lists / "f1", NEXT / "f1"), archived(old)], ["a=v"])


class UnderWay(RootCase):
    def setUp(self):
        super().setUp()
        add_file(self.region, "aa", [put("a", "v", 4), put("z", "v", 4)], 5)
        self.name = f"f/aa.{self.region.name}"

    def test_daughters_without_keys_leave_the_rows_with_their_parent(self):
        left = add_region("", "m", 2)
        save(left / self.name, reference("m", top=False))
        right = add_region("m", "", 2)
        save(right / self.name, b"")
        (right / ".regioninfo").unlink()
        self.assertEqual(self.scan(), "a=v z=v")
        save(right / ".regioninfo", b"")
        self.assertEqual(self.scan(), "a=v z=v")

    def test_successors_without_the_files_stop_the_read(self):
        add_region("", "m", 2)
        add_region("m", "", 2)
        self.assert_stops("split or merge of this region is under way")
        shutil.rmtree(self.region / "recovered.edits")
        self.assert_stops("split or merge of this region is under way")

    def test_a_daughter_with_a_sequence_id_is_live(self):
        save(add_region("", "m", 2, opened_at=8) / self.name, reference("m", top=False))
        right = add_region("m", "", 2, opened_at=8)
        save(right / self.name, reference("m", top=True))
        save(log_path(1), log_of(put("z", "new", 11, 2), region=right.name))
        self.assertEqual(self.scan(), "a=v z=new")

    def test_a_forced_merge_does_not_replace_the_region_that_it_spans(self):
        shutil.rmtree(self.region)
        parents = [add_region(*keys, 2, 8) for keys in (("", "g"), ("g", "p"), ("p", ""))]
        merged = add_region("", "", 3, opened_at=8)
        for parent, row, name in zip(parents, "agp", ("11", "22", "33"), strict=True):
            add_file(parent, name, [put(row, "v", 4)], 5)
            if row != "g":
                save(merged / f"f/{name}.{parent.name}", reference(row.strip("a"), top=True))
        for row in "agp":
            self.assert_stops("[table.overlap]", "get", TABLE, row)

        shutil.rmtree(merged / "f")
        for inputs in (parents[::2], parents):
            names = b"".join(b"\n\x2311." + parent.name.encode() for parent in inputs)
            cells = [put(row, "v", 4) for row in ("agp" if inputs is parents else "ap")]
            event = {"COMPACTION_EVENT_KEY": b"PBUF" + names}
            save(merged / "f/44", hfile(cells, 7, changes=event))
            if inputs is parents:
                self.assertEqual(self.scan(), "a=v g=v p=v")
            else:
                self.assert_stops("[table.overlap]", "scan", TABLE)
