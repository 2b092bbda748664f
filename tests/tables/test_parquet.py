"""Parquet in and out, with pyarrow on the other side."""

import datetime
import json
import os
import stat
import struct
from decimal import Decimal
from pathlib import Path

import pandas
import pyarrow as pa
import pyarrow.parquet as pq
from case import CATALOG, EVENTS, ROOT, SAMPLES, TableTest, cells_of, random_table
from remote.s3 import MockS3

BY_NAME = ["--row-key=id", "--family=d", "-q"]
TYPED = ["--catalog=catalog.json", "-q"]


def parquet(name="in.parquet", **columns):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), name)
    return name


class RoundTrips(TableTest):
    def test_every_type_is_stored_as_java_does_and_comes_back(self):
        table = random_table(1, 5000)
        pq.write_table(table, "in.parquet", row_group_size=1500)
        for name, options in {"named": BY_NAME, "typed": TYPED}.items():
            self.hfsh("import", "in.parquet", *options, "-o", name)
            self.assertEqual(self.stored(name), cells_of(table))
        self.hfsh("export", "typed", *TYPED, "-o", "out.parquet")
        back = pq.read_table("out.parquet")
        self.assertEqual(back.schema.types, table.schema.types)
        self.assertTrue(back.to_pylist() == table.to_pylist())

    def test_without_a_catalog_any_bytes_and_names_come_back(self):
        cells = ["a\td:x\t1\tPut\t茶", "a\td:X\t1\tPut\t\\x00\\xFF", "b\te:\\x00=\\x20\t1\tPut\t"]
        text = "\n".join([*cells, "\\xFE\td:x\t1\tPut\t=1\n"])
        self.hfsh("write", "-q", "-", "--from=tsv", "--staging", "-o", "in", stdin=text.encode())
        self.hfsh("export", "in", "-o", "out.parquet")
        schema = pq.read_schema("out.parquet")
        self.assertEqual(schema.names, ["row", "d:\\x58", "d:x", "e:\\x00\\x3D\\x20"])
        self.assertEqual(schema.types, [pa.binary(), pa.binary(), pa.string(), pa.string()])
        self.hfsh("import", "out.parquet", "-q", "-o", "back")
        self.assertEqual(self.stored("back"), self.stored("in"))

    def test_a_key_is_built_from_its_parts(self):
        self.hfsh("export", *EVENTS, "-o", "events.parquet")
        self.hfsh("import", "events.parquet", *EVENTS[1:], "--ts=5", "-o", "back")
        self.assertEqual(self.stored("back"), self.stored(EVENTS[0]))
        self.assertIn(str(2**63 - 1 - 5), self.hfsh("dump", "back", "--column=d:ctime"))

    def test_rows_stay_in_order_over_many_row_groups(self):
        self.hfsh("export", self.many_rows(count=300_000), "--memory=48M", "-o", "out.parquet")
        self.assertGreater(pq.ParquetFile("out.parquet").num_row_groups, 3)
        rows = pq.read_table("out.parquet")["row"].to_pylist()
        self.assertTrue(rows == [f"r{i:07}" for i in range(300_000)])

    def test_a_type_is_the_narrowest_that_holds_every_value(self):
        text = "id,decimal,date\n1,1.5,2024-01-01\n2,-2.25,2024-01-02 03:04:05\n3,1E+40,\n"
        self.hfsh("import", "-", *TYPED, "-o", "in", stdin=text.encode())
        for rows, decimals, date in [
            (1, [Decimal("1.5")], pa.date32()),
            (2, [Decimal("1.50"), Decimal("-2.25")], pa.timestamp("ms")),
            (3, ["1.5", "-2.25", "1E+40"], pa.timestamp("ms")),
        ]:
            self.hfsh("export", "in", *TYPED, "--limit-rows", rows, "-o", f"{rows}.parquet")
            table = pq.read_table(f"{rows}.parquet")
            self.assertEqual((table["decimal"].to_pylist(), table["date"].type), (decimals, date))

    def test_decimals_in_a_key_keep_their_scales(self):
        columns = {
            "k": {"col": "k", "type": "decimal"},
            "v": {"cf": "d", "col": "v", "type": "int"},
        }
        Path("catalog.json").write_text(json.dumps({"rowkey": "k", "columns": columns}))
        self.hfsh("import", "-", *TYPED, "-o", "in", stdin=b"k,v\n1.5,1\n1.50,2\n")
        self.hfsh("export", "in", *TYPED, "-o", "out.parquet")
        self.hfsh("import", "out.parquet", *TYPED, "-o", "back")
        self.assertEqual(self.stored("back"), self.stored("in"))

    def test_phoenix_keeps_its_types_and_arrays(self):
        root = [ROOT / "tests/data/phoenix", "--no-wal", "--table=SHOP.SALES"]
        self.hfsh("export", *root, "-o", "out.parquet")
        record = pq.read_table("out.parquet").to_pylist()[1]
        day, price = datetime.date(2024, 3, 1), Decimal("12.5")
        self.assertEqual(list(record.values()), ["north", day, 7, price, ["a", "b"], "x", False])

    def test_no_rows_make_a_file_with_the_columns(self):
        self.hfsh("export", *EVENTS, "--key=id=5", "-o", "out.parquet")
        table = pq.read_table("out.parquet")
        self.assertEqual((table.num_rows, table.num_columns), (0, 6))

    def test_standard_output_and_s3(self):
        store = MockS3()
        for server in store.servers:
            self.addCleanup(server.stop)
        env = {name: str(value) for name, value in store.env.items()}
        printed = self.run_hfsh(["export", *EVENTS, "--format=parquet"], 0).stdout
        self.assertEqual(pq.read_table(pa.BufferReader(printed)).num_rows, 24)
        self.hfsh("export", *EVENTS, "-o", f"{store.root}/t/a[1]*.parquet", **env)
        self.hfsh("import", f"{store.root}/t", *EVENTS[1:], "-o", "back", **env)
        self.assertEqual(self.stored("back"), self.stored(EVENTS[0]))

    def test_outputs_are_no_more_open_than_inputs(self):
        os.chmod(".", 0o755)
        os.chmod(self.many_rows(count=3), 0o600)
        self.hfsh("export", "rows", "-o", "out.parquet")
        self.hfsh("sql", "rows", "from t", "-o", "out.csv")
        self.hfsh("import", "out.parquet", "-o", "back")
        for path in ("out.parquet", "out.csv", "back"):
            self.assertEqual(stat.S_IMODE(os.stat(path).st_mode) & 0o077, 0, path)


class Imports(TableTest):
    def values(self, path, *options):
        self.hfsh("import", path, *options, "-o", "out")
        return {name.decode(): value for (_, name), value in self.stored("out").items()}

    def test_sparks_directory_with_its_partitions(self):
        self.hfsh("import", ROOT / "tests/data/parquet/spark", *BY_NAME, "-o", "out")
        types = ["--as=d:n=int", "--as=d:price=decimal", "--as=d:at=timestamp", "--as=d:day=date"]
        self.assertEqual(
            self.hfsh("export", "out", *types).splitlines(),
            [
                "row,d:at,d:day,d:n,d:price,d:shop",
                "a,2024-03-04T05:06:07.089Z,2024-03-04,1,12.50,north/east",
                "b,,1969-12-31,-2,-0.05,",
            ],
        )

    def test_other_types_of_parquet(self):
        noon = datetime.datetime(
            2024, 1, 1, 12, tzinfo=datetime.timezone(datetime.timedelta(0, 3600))
        )
        path = parquet(
            id=["r"],
            small=pa.array([255], pa.uint8()),
            large=pa.array([2**63 - 1], pa.uint64()),
            kind=pa.array(["x"]).dictionary_encode(),
            zoned=pa.array([noon], pa.timestamp("ns", "+01:00")),
            time=[datetime.time(1, 2)],
            none=pa.nulls(1),
        )
        self.assertEqual(
            self.values(path, *BY_NAME),
            {
                "d:small": b"\0\xff",
                "d:large": b"\x7f" + b"\xff" * 7,
                "d:kind": b"x",
                "d:zoned": struct.pack(">q", 1704106800000),
                "d:time": b"01:02:00",
            },
        )

    def test_the_catalog_converts_what_fits(self):
        path = parquet(id=["7"], tinyint=[5], int=[2.0], string=[1.5], date=["2024-01-02"])
        self.assertEqual(
            self.values(path, *TYPED),
            {
                "d:tinyint": b"\5",
                "d:int": b"\0\0\0\2",
                "d:string": b"1.5",
                "d:date": struct.pack(">q", 1704153600000),
            },
        )

    def test_a_list_of_columns_times_and_sums(self):
        at = pa.array([1000, 1000, 2000], pa.timestamp("ms"))
        path = parquet("000000_0", k=["a"] * 3, at=at, n=[1, 2, 4], skipped=[[1], [], None])
        columns = "--columns=HBASE_ROW_KEY,HBASE_TS_KEY,d:n,-"
        self.hfsh("import", path, columns, "--combine=sum", "-o", "out")
        dump = self.hfsh("dump", "out", "--format=tsv", "--as=d:n=long")
        self.assertEqual(dump, "a\td:n\t2000\tPut\t4\na\td:n\t1000\tPut\t3\n")

    def test_an_index_of_pandas_is_no_column(self):
        pandas.DataFrame({"id": ["a", "b"], "v": ["1", "2"]}, index=[5, 9]).iloc[[1]].to_parquet(
            "p"
        )
        self.assertEqual(self.values("p", *BY_NAME), {"d:v": b"2"})

    def test_files_of_other_columns_are_united_only_on_request(self):
        parquet("in/1.parquet", id=["a"], v=[1])
        parquet("in/2.parquet", id=["b"], v=["x"], w=["y"])
        self.assert_stops(
            1, "2.parquet: the columns .* differ", "import", "in", *BY_NAME, "-o", "o"
        )
        united = self.values("in", *BY_NAME, "--query=from t where id = 'b'")
        self.assertEqual(united, {"d:v": b"x", "d:w": b"y"})

    def test_each_file_goes_to_one_part(self):
        for name in "abc":
            parquet(f"in/{name}.parquet", id=[name], v=[1])
        Path("splits").touch()
        step = ["import", "in", *BY_NAME, "--shuffle=map", "--ts=1", "--splits=splits"]
        frames = [self.run_hfsh([*step, f"--part={part}/7"], 0).stdout for part in range(7)]
        lines = [json.loads(each[each.rindex(b"{") :])["lines"] for each in frames]
        self.assertEqual((sum(lines), max(lines)), (3, 1))


class BadInput(TableTest):
    def refuses(self, cause, options=BY_NAME, status=1, **columns):
        self.assert_stops(status, cause, "import", parquet(**columns), *options, "-o", "out")

    def test_the_record_and_the_column_are_named(self):
        self.refuses("in.parquet: record 2: column id: it is null", id=["a", None], v=[1, 2])
        self.refuses("record 2: column id: the row key has 0 bytes", id=["a", ""], v=[1, 2])
        self.refuses("record 1: column id: it is null", TYPED, id=pa.nulls(1, "int64"), int=[1])
        self.refuses("record 2: column tinyint: .*128", TYPED, id=[1, 2], tinyint=[127, 128])
        self.refuses("record 1: column int: .*2.5", TYPED, id=[1], int=[2.5])
        self.refuses("record 1: column float: .*fits a float", TYPED, id=[1], float=[1e300])
        self.refuses("record 1: column int: binary data is no int", TYPED, id=[1], int=[b"1234"])
        self.refuses("record 1: column string: .*not UTF-8", TYPED, id=[1], string=[b"\xff"])
        self.refuses("record 1: column v: .*fits a long", id=[1], v=pa.array([2**63], pa.uint64()))
        self.refuses("record 1: column v: .*finer", id=[1], v=pa.array([1], pa.timestamp("us")))
        self.refuses("record 1: column v: the value is a list", id=[1], v=[[1]])
        self.refuses("record 1: column v: the value is a struct", id=[1], v=[{"a": 1}])
        self.refuses("record 9,001: column id", id=[*range(9000), None], v=[1] * 9001)
        self.refuses('the catalog has no "v"', TYPED, 2, id=[1], v=[1])

    def test_what_duckdb_would_change_is_refused(self):
        self.refuses("column V differs from v only in letter case", id=[1], v=[1], V=[2])
        self.refuses("column v is a decimal of more", id=[1], v=pa.array([1], pa.decimal256(50)))
        catalog = CATALOG | {"columns": {"ID": {"cf": "d", "col": "x", "type": "int"}}}
        catalog["columns"] |= CATALOG["columns"]
        Path("two.json").write_text(json.dumps(catalog))
        self.assert_stops(
            2, "one name", "export", EVENTS[0], "--catalog=two.json", "-o", "a.parquet"
        )

    def test_bad_records_can_be_skipped(self):
        path = parquet(id=["a", None, "c"], v=[1, 2, 3])
        report = json.loads(
            self.hfsh("import", path, *BY_NAME, "--skip-bad-lines", "--json", "-oo")
        )
        self.assertEqual([report[name] for name in ("lines", "bad_lines", "cells")], [3, 1, 2])

    def test_a_damaged_file(self):
        table = pa.table({"id": range(30_000), "v": [f"value {n}" for n in range(30_000)]})
        pq.write_table(table, "in.parquet", row_group_size=10_240)
        sound = Path("in.parquet").read_bytes()
        at = pq.ParquetFile("in.parquet").metadata.row_group(2).column(1).data_page_offset
        for content, cause in [
            (
                sound[:at] + b"\xff" * 40 + sound[at + 40 :],
                "column v is damaged, in record (18,433|20,481) or",
            ),
            (sound[:-100], "No magic bytes"),
            (sound[:-8] + b"\xff\xff\xff\x7fPAR1", "ooter"),
            (b"", "too small"),
        ]:
            Path("in.parquet").write_bytes(content)
            self.assert_stops(1, f"in.parquet: .*{cause}", "import", "in.parquet", *BY_NAME, "-oo")

    def test_a_page_that_fails_its_checksum(self):
        table = pa.table({"id": range(3000), "v": [f"value {n % 2900}" for n in range(3000)]})
        how = {"compression": "none", "data_page_size": 1000, "write_statistics": False}
        for version, dictionary in ("1.0", True), ("2.0", False):
            how |= {"data_page_version": version, "use_dictionary": dictionary}
            pq.write_table(table, "in.parquet", 2000, write_page_checksum=True, **how)
            self.hfsh("import", "in.parquet", *BY_NAME, "--dry-run")
            sound = Path("in.parquet").read_bytes()
            Path("in.parquet").write_bytes(sound.replace(b"value 2899", b"value 2898"))
            for query in [], ["--query=FROM t"]:
                argv = ["import", "in.parquet", *BY_NAME, *query, "-oo"]
                self.assert_stops(1, "in.parquet: .*not match its checksum", *argv)

    def test_an_output_is_as_private_as_the_files_that_its_query_opens(self):
        self.addCleanup(os.umask, os.umask(0o022))
        for name, mode in ("open.csv", 0o644), ("secret.csv", 0o600), ("it's", 0o600):
            Path(name).write_text("id,v\na,b\n")
            Path(name).chmod(mode)
        for source, mode in {
            "read_csv('open.csv', header = true)": 0o644,
            "'open.csv' -- secret.csv": 0o644,
            "/* ' */ 's*.csv'": 0o600,
            "secret.csv": 0o600,
            "READ_CSV(['open.csv', 'it''s'])": 0o600,
            "read_csv('secret.c' || 'sv')": 0o600,
        }.items():
            self.hfsh("sql", *EVENTS, f"FROM {source}", "-o", "out.jsonl")
            self.assertEqual(stat.S_IMODE(os.stat("out.jsonl").st_mode), mode, source)
            os.remove("out.jsonl")
        self.hfsh("import", "--query=FROM 'secret.csv'", *BY_NAME, "-o", "staged")
        self.assertEqual(stat.S_IMODE(os.stat("staged").st_mode), 0o700)

    def test_a_failed_export_leaves_nothing(self):
        data = bytearray(Path(self.many_rows()).read_bytes())
        data[len(data) // 2] ^= 1
        Path("rows").write_bytes(data)
        catalog = {
            "k": {"col": "k", "type": "string"},
            "n": {"cf": "d", "col": "n", "type": "string"},
        }
        Path("c.json").write_text(json.dumps({"rowkey": "k", "columns": catalog}))
        self.assert_stops(1, "checksum", "export", "rows", "--catalog=c.json", "-o", "out.parquet")
        self.assert_stops(
            1, "is no bigint", "export", SAMPLES / "table", "--as=d=long", "-oa.parquet"
        )
