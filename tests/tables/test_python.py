"""The Python package, as pip has installed it."""

import datetime
import gc
import json
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import hfsh
import pandas
import polars
import pyarrow as pa
import pyarrow.compute as pc
from case import CATALOG, ROOT, SAMPLES, TYPES, TableTest, cells_of, random_table

CLUSTER = ROOT / "tests/data/root"


def events(**more):
    return hfsh.open(SAMPLES / "events.hfile", catalog=SAMPLES / "events.json", **more)


class Reading(TableTest):
    def test_four_libraries_take_the_stream_and_give_theirs(self):
        table = random_table(3, 3000)
        hfsh.write(table, "in", catalog=CATALOG)
        self.assertEqual(self.stored("in"), cells_of(table))
        rows = hfsh.open("in", catalog="catalog.json").rows()
        pa.table(rows).validate(full=True)
        self.assertTrue(pa.table(rows).equals(table))
        self.assertTrue(list(rows) == table.to_pylist())
        self.assertEqual(
            pandas.DataFrame.from_arrow(rows)["int"].tolist(), table["int"].to_pylist()
        )
        theirs = {
            "polars": polars.DataFrame(rows),
            "duckdb": duckdb.sql("from rows"),
            "pandas": pa.table(rows).to_pandas(types_mapper=pandas.ArrowDtype),
            "hfsh": rows,
        }
        for name, data in theirs.items():
            hfsh.write(data, name, row_key="id", family="d")
            self.assertTrue(self.stored(name) == cells_of(table), name)

    def test_long_runs_of_nulls(self):
        pick = random.Random(5)
        full = random_table(4, 2000)
        kept = {
            name: [pick.random() < 0.05 for _ in range(2000)] for name in TYPES.keys() - {"int"}
        }
        table = pa.table(
            {
                n: pc.if_else(kept[n], full[n], None) if n in kept else full[n]
                for n in full.column_names
            }
        )
        hfsh.write(table, "in", catalog=CATALOG)
        back = pa.table(hfsh.open("in", catalog=CATALOG).rows())
        back.validate(full=True)
        self.assertTrue(back.equals(table))

    def test_get_and_count(self):
        table = events()
        record = {
            "salt": 0,
            "id": 7,
            "at": 1700000000000,
            "item": "teapot",
            "price": 4.75,
            "source": "app",
        }
        self.assertEqual(table.get({"id": 7}), record)
        self.assertEqual(table.get(next(iter(table.cells()))["row"]), record)
        self.assertEqual((table.get({"id": 8}), table.get(b"\0")), (None, None))
        self.assertEqual((table.count(), table.count(key={"id": [7, 1001]}) > 1), (24, True))
        at = datetime.datetime(2023, 11, 14, 22, 13, 20)
        self.assertEqual(table.count(key={"id": 7, "at": at}), 1)
        self.assertRaisesRegex(hfsh.UsageError, "several rows", table.get, {"id": 42})
        plain = hfsh.open(SAMPLES / "table").get(
            "item-0001", types={"d:stock": "long"}, columns="d"
        )
        self.assertEqual(
            plain, {"row": "item-0001", "d:name": "kettle", "d:price": "11.00", "d:stock": 42}
        )

    def test_options_select_as_on_the_command_line(self):
        table = hfsh.open(SAMPLES / "table")
        for select, words in [
            (
                {"start": "item-0003", "stop": b"item-0007"},
                ["--start=item-0003", "--stop=item-0007"],
            ),
            ({"prefix": "item-001", "columns": ["s"]}, ["--prefix=item-001", "--column=s"]),
            (
                {"filter": "ValueFilter(=, 'substring:tea')"},
                ["--filter=ValueFilter(=, 'substring:tea')"],
            ),
            ({"as_of": datetime.datetime(2023, 11, 15)}, ["--as-of=2023-11-15"]),
            ({"min_ts": 1700000000001, "limit": 2}, ["--min-ts=1700000000001", "--limit-rows=2"]),
        ]:
            lines = self.hfsh("export", SAMPLES / "table", "--format=jsonl", *words).splitlines()
            expected = [json.loads(line)["row"] for line in lines]
            self.assertEqual([record["row"] for record in table.rows(**select)], expected)
        self.assertEqual(next(iter(table.rows(reverse=True)))["row"], "item-0010")
        self.assertEqual(pa.table(table.cells()).num_rows, 40)
        self.assertRaisesRegex(TypeError, "unknown option colums", table.rows, colums=["d"])

    def test_an_earlier_state_that_may_lack_cells_must_be_asked_for(self):
        table = hfsh.open(ROOT / "tests/data/root", table="source")
        with self.assertRaises(hfsh.DataError) as caught:
            list(table.rows(as_of=1))
        self.assertEqual(caught.exception.id, "table.gaps")
        records = table.rows(as_of=1, allow_gaps=True)
        list(records)
        self.assertIn("major_compaction", records.gaps)

    def test_names_catalogs_and_phoenix_are_found(self):
        script = (
            "import hfsh; "
            "print(hfsh.open('monday').count(), hfsh.open(table='source').rows().columns)"
        )
        Path("hbase-site.xml").write_text(
            f"<configuration><property><name>hbase.rootdir</name><value>{CLUSTER}</value>"
            "</property></configuration>"
        )
        Path("hfsh/catalogs").mkdir(parents=True)
        catalog = {"rowkey": "k", "columns": {"name": {"col": "k", "type": "binary"}}}
        Path("hfsh/catalogs/source.json").write_text(json.dumps(catalog))
        env = os.environ | {"HBASE_CONF_DIR": ".", "XDG_CONFIG_HOME": os.getcwd()}
        printed = subprocess.check_output([sys.executable, "-Pc", script], env=env, text=True)
        self.assertEqual(printed, f"{hfsh.open(CLUSTER, 'monday').count()} ['name']\n")
        sales = hfsh.open(ROOT / "tests/data/phoenix", "SHOP.SALES", no_wal=True)
        self.assertEqual(list(sales.rows()), pa.table(sales.rows()).to_pylist())
        self.assertEqual(
            sales.get({"REGION": "north", "DAY": datetime.date(2024, 3, 1)})["TAGS"], ["a", "b"]
        )

    def test_a_stream_keeps_what_it_needs_and_may_be_left(self):
        reader = pa.RecordBatchReader.from_stream(hfsh.open(self.many_rows()).rows())
        gc.collect()
        first = reader.read_next_batch()
        closing = threading.Thread(target=reader.close)
        closing.start()
        closing.join()
        del reader
        self.assertEqual(first["row"][0].as_py(), "r0000000")
        self.assertLess(first.num_rows, 60_000)

    def test_failures_have_an_id_a_path_and_a_fix(self):
        with self.assertRaises(FileNotFoundError) as caught:
            hfsh.open("absent")
        self.assertEqual((caught.exception.id, caught.exception.path), ("not_found", "absent"))
        data = bytearray(Path(self.many_rows()).read_bytes())
        data[len(data) // 2] ^= 1
        Path("rows").write_bytes(data)
        with self.assertRaises(hfsh.DataError) as caught:
            hfsh.open("rows").count()
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.id, error.path, error.offset > 0), ("block.checksum", "rows", True))
        self.assertIn(error.fix, str(error))
        cells = hfsh.open("rows").cells()
        self.assertRaisesRegex(OSError, r"rows: .*\[block.checksum\]", pa.table, cells)
        self.assertRaises(hfsh.DataError, list, cells)
        self.assertRaises(hfsh.DataError, hfsh.write, cells, "out", row_key="row", family="d")
        self.assertRaisesRegex(hfsh.UsageError, "nowhere", events().rows, key={"nowhere": 1})

    def test_ctrl_c_ends_a_call_and_the_table_still_serves(self):
        slow = "ValueFilter(=, 'regexstring:(0?){12}(0|1|0){0,9}x')"
        catalog = {"rowkey": "k", "columns": {"k": {"col": "k", "type": "string"}}}
        table = hfsh.open(self.many_rows(), catalog=catalog)
        endless = (pa.record_batch({"id": ["a"], "v": [1]}) for _ in iter(int, 1))
        source = pa.RecordBatchReader.from_batches(
            pa.schema({"id": "string", "v": "int64"}), endless
        )

        def interrupt(*_):
            raise KeyboardInterrupt

        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
        for call in [
            lambda: [table.count(filter=slow) for _ in iter(int, 1)],
            lambda: [pa.table(table.rows(filter=slow)) for _ in iter(int, 1)],
            lambda: hfsh.write(source, "out", row_key="id", family="d"),
        ]:
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            self.assertRaises(KeyboardInterrupt, call)
        self.assertEqual((table.count(), sorted(os.listdir())), (60_000, ["catalog.json", "rows"]))

    def test_the_readmes_lines(self):
        code = re.search(r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text())[1]
        os.symlink(SAMPLES, "samples")
        exec(code, {})
        self.assertTrue(hfsh.verify("staging")["ok"])


class Writing(TableTest):
    def test_files_are_cut_at_the_splits(self):
        frame = pandas.DataFrame({"id": list("dcba"), "n": [1, 2, None, 4]}).iloc[[0, 1, 2, 3]]
        Path("splits").write_text("c\n")
        for name, splits in {"keys": ["c"], "file": "splits"}.items():
            summary = hfsh.write(frame, name, splits=splits, row_key="id", family="d", ts=5)
            self.assertEqual((summary["files"], summary["cells"]), (2, 3))
        self.assertEqual(self.hfsh("diff", "keys", "file", "-q"), "")
        self.assertRaises(FileExistsError, hfsh.write, frame, "file", row_key="id", family="d")

    def test_slices_chunks_and_every_layout_of_a_value(self):
        texts = ["", None, "short", "longer than twelve bytes"] * 3
        layouts = [
            pa.string(),
            pa.large_string(),
            pa.string_view(),
            pa.large_binary(),
            pa.binary_view(),
        ]
        columns = {str(kind): pa.array(texts, kind) for kind in layouts}
        columns |= {"indexed": pa.array(texts).dictionary_encode(), "id": list("abcdefghijkl")}
        table = pa.table(columns)
        hfsh.write(
            pa.concat_tables([table[9:], table[:0], table[1:9]]), "out", row_key="id", family="d"
        )
        expected = {
            (row.encode(), f"d:{name}".encode()): text.encode()
            for row, text in zip("bcdefghijkl", texts[1:])
            for name in columns.keys() - {"id"}
            if text is not None
        }
        self.assertEqual(self.stored("out"), expected)

    def test_bad_records_are_named_and_leave_nothing(self):
        for cause, columns in [
            ("record 2: column id: it is null", {"id": [1, None], "int": [1, 2]}),
            ("record 1: column int: .*fits an int", {"id": [1], "int": [2**31]}),
            ("record 1: column string: the value is a list", {"id": [1], "string": [["a"]]}),
            ("duplicate|equal|same", {"id": [1, 1], "int": [1, 2]}),
        ]:
            self.assertRaisesRegex(
                hfsh.DataError, cause, hfsh.write, pa.table(columns), "out", CATALOG
            )
        self.assertRaisesRegex(
            hfsh.UsageError, "row key", hfsh.write, pa.table(columns), "out", family="d"
        )
        self.assertRaises(TypeError, hfsh.write, [{"id": 1}], "out", CATALOG)
        self.assertEqual(os.listdir(), ["catalog.json"])

    def test_a_copy_of_encrypted_rows_is_encrypted(self):
        table = hfsh.open(SAMPLES / "encrypted.hfile", key_file=SAMPLES / "master.key")
        hfsh.write(table.rows(), "out")
        self.assertEqual(
            hfsh.verify("out", splits=[], schema=SAMPLES / "describe.txt")["unchecked"][0], "key"
        )

    def test_verify_gives_what_the_command_prints(self):
        path, splits = SAMPLES / "broken-staging", SAMPLES / "splits.txt"
        printed = json.loads(
            self.run_hfsh(["verify", path, "--splits", splits, "--json"], 1).stdout
        )
        self.assertEqual(hfsh.verify(path, splits) | {"time": 0}, printed | {"time": 0})
        misfit = hfsh.verify(SAMPLES / "items.hfile", catalog=SAMPLES / "events.json")
        self.assertIn("catalog.key", [finding["id"] for finding in misfit["findings"]])
