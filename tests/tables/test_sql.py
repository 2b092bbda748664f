"""`sql` and `import --query`."""

import collections
import gzip
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path

import pyarrow.parquet as pq
from case import EVENTS, ROOT, SAMPLES, TableTest, random_table
from test_terminal import PROMPT, Terminal

CLUSTER = ROOT / "tests/data/root"
ENDLESS = "select count(*) from range(1000000000000) where range % 7 = 9"


class Queries(TableTest):
    def csv(self, *argv, **more):
        return self.hfsh("sql", *argv, "--format=csv", **more).splitlines()

    def test_t_is_what_export_writes(self):
        pq.write_table(random_table(2, 3000), "in.parquet")
        self.hfsh("import", "in.parquet", "--catalog=catalog.json", "-o", "in")
        typed = ["in", "--catalog=catalog.json"]
        # The result of a query does not say which binary data was stated to be such.
        typed += [f"--column={name}" for name in random_table(0, 1).column_names[3:] + ["string"]]
        for source in (typed, [SAMPLES / "table"], [CLUSTER, "--table=mob"]):
            for form in ("--format=csv", "--format=tsv"):
                self.assertTrue(
                    self.hfsh("sql", *source, "from t", form) == self.hfsh("export", *source, form)
                )

    def test_cells_are_what_dump_prints(self):
        path = SAMPLES / "items.hfile"
        dumped = self.hfsh("dump", path, "--format=csv", "--utf8")
        self.assertEqual(self.csv(path, "from cells"), dumped.splitlines())

    def test_try_is_right_or_refused(self):
        query = "select sum(case when i % 3 = 0 then Try (i::text::int) end) from range(12) r(i)"
        version = re.search(r"DuckDB: v(\d+)\.(\d+)\.(\d+)", self.hfsh("--version")).groups()
        if tuple(map(int, version)) < (1, 5, 2):
            self.assert_stops(2, r"TRY\(\) can give wrong values", "sql", SAMPLES / "table", query)
        else:
            self.assertEqual(self.csv(SAMPLES / "table", query)[1], "18")
        self.assertEqual(self.csv(SAMPLES / "table", "select try_cast('1' as int) entry")[1], "1")

    def test_many_parts_keep_their_order_and_their_values(self):
        rows = self.many_rows()
        self.assertTrue(
            self.csv(rows, "select row from t")[1:] == [f"r{i:07}" for i in range(60_000)]
        )
        total = sum(i * 7919 % 100_003 for i in range(60_000))
        query = 'select count(distinct "d:n") a, sum("d:n"::int) b, max(row) c from t'
        self.assertEqual(self.csv(rows, query)[1], f"60000,{total},r0059999")
        self.assertEqual(self.csv(rows, "select row from t limit 1 offset 50000")[1], "r0050000")

    def test_only_the_columns_in_use_are_decoded(self):
        misfit = [SAMPLES / "table", "--as=d:name=long"]
        self.assertEqual(self.csv(*misfit, 'select count(*), min("d:price") from t')[1], "9,11.00")
        self.assert_stops(1, "row item-0001: d:name is no bigint", "sql", *misfit, "from t")

    def test_options_narrow_what_is_read(self):
        count = "select count(*) from t"
        self.assertEqual(self.csv(*EVENTS, "--key=id=7", count)[1], "1")
        self.assertEqual(self.csv(SAMPLES / "table", "--prefix=item-001", count)[1], "1")
        self.assertEqual(self.csv(SAMPLES / "table", "--filter=PrefixFilter('x')", count)[1], "0")
        stop = ["sql", SAMPLES / "table", "--filter=KeyOnlyFilter()", "from cells"]
        self.assert_stops(2, "--filter is for visible", *stop)

    def test_tables_and_snapshots_of_a_root_have_their_names(self):
        rows = {
            name: self.hfsh("count", CLUSTER, "--table", name).strip()
            for name in ("source", "monday")
        }
        query = "select (select count(*) from source), (select count(*) from monday)"
        self.assertEqual(self.csv(CLUSTER, query)[1], f"{rows['source']},{rows['monday']}")
        Path("hbase-site.xml").write_text(
            f"<configuration><property><name>hbase.rootdir</name><value>file://{CLUSTER}</value>"
            "</property></configuration>"
        )
        self.assertEqual(self.csv(query, HBASE_CONF_DIR=".")[1], self.csv(CLUSTER, query)[1])
        joined = "select count(*) from t join monday using (row)"
        self.assertEqual(self.csv("monday", joined, HBASE_CONF_DIR=".")[1], rows["monday"])
        self.assertNotEqual(self.csv(CLUSTER, "select count(*) from cells('source')")[1], "0")
        self.assert_stops(2, 'schema "other" does not exist', "sql", CLUSTER, "from other.source")

    def test_names_that_differ_in_letter_case_are_not_confused(self):
        subprocess.run(["cp", "-r", CLUSTER, "root"], check=True)
        os.rename("root/data/default/split", "root/data/default/Source")
        self.assert_stops(2, "have one name", "sql", "root", "from source, Source")

    def test_results_of_any_type(self):
        query = """select sum(9223372036854775807) a, [1, null] b, {'x': 'é\u202e'} c, 1.50 d,
            interval 2 day e, timestamp_ns '1969-12-31 23:59:59.999999999' f, '\\xFF'::blob g,
            18446744073709551615::ubigint h, time '01:02:03' i from range(2); """
        self.assertEqual(
            self.hfsh("sql", query, "--format=jsonl"),
            '{"a":18446744073709551614,"b":[1,null],"c":{"x":"é\\u202E"},"d":"1.50","e":"2 days",'
            '"f":"1969-12-31T23:59:59.999999999Z","g":"\\\\xFF","h":18446744073709551615,'
            '"i":"01:02:03"}\n',
        )
        self.hfsh("sql", query, "-o", "out.parquet")
        self.assertEqual(pq.read_table("out.parquet")["a"][0].as_py(), 18446744073709551614)
        self.assert_stops(1, "column d: .*infinite", "sql", "select date 'infinity' d")

    def test_values_and_names_stay_data(self):
        self.assertEqual(self.csv("""select '=1+1' "@a" """), ["'@a", "'=1+1"])
        self.assertNotIn("\x1b", self.hfsh("sql", "select chr(27) || '[2J' \"\x1b\""))
        name = "a'b\"; *.hfile"
        self.hfsh("write", "-q", "-", "--from=tsv", "-o", name, stdin=b'r\td:"); --\t1\tPut\t1\n')
        self.assertEqual(self.csv(name, "select *, [1] l from t")[0], 'row,"d:""); --",l')

    def test_a_query_only_reads_and_never_downloads(self):
        for query in (
            "copy (select 1) to 'a.csv'",
            "explain analyze copy (select 1) to 'a.csv'",
            "select 1; copy (select 1) to 'a.csv'",
            "attach 'a.db'",
            "set autoinstall_known_extensions = true",
            "load parquet",
        ):
            self.assert_stops(2, "only a single query", "sql", query)
        setting = "select current_setting('autoinstall_known_extensions') a"
        self.assertEqual(
            self.csv(f"{setting}, current_setting('autoload_known_extensions')")[1], "false,false"
        )

    def test_a_late_failure_is_no_end(self):
        late = "select if(range = 900000, error('late'), range) from range(1000000)"
        self.assert_stops(1, "late", "sql", late, "--format=csv")
        self.assert_stops(1, "late", "sql", late, "-o", "out.csv")
        self.assert_stops(
            1, "late", "import", f"--query=select 'k', * from ({late}) t(\"d:v\")", "-oo"
        )

    def test_a_mistake_is_shown_at_its_place(self):
        self.assert_stops(
            2, r"LINE 1: select pric from t\n {17}\^\n.*price", "sql", *EVENTS, "select pric from t"
        )
        failure = json.loads(self.run_hfsh(["sql", "from t", "--format=jsonl"], 2).stdout)["error"]
        self.assertEqual(
            (failure["id"], failure["fix"]), ("sql", "give a PATH, whose rows are then t")
        )

    def test_a_sort_spills_unless_the_data_may_be_encrypted(self):
        large = "select max(n) from (select md5(range::text) n from range(3000000) group by n)"
        self.assertEqual(self.csv(large, "--memory=112M")[1][:5], "fffff")
        key = ["--key-file", SAMPLES / "master.key"]
        self.assert_stops(2, "never goes to disk", "sql", large, "--memory=112M", *key)

    def test_ctrl_c_ends_a_query_and_leaves_nothing(self):
        before = os.listdir(tempfile.gettempdir())
        with subprocess.Popen(["hfsh", "sql", ENDLESS, "-o", "out.parquet"]) as process:
            while len(os.listdir()) < 2:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(
            (os.listdir(), os.listdir(tempfile.gettempdir())), (["catalog.json"], before)
        )

    def test_the_readmes_lines(self):
        lines = re.search(r"(?s)```sh\n(hfsh sql .*?)```", (ROOT / "README.md").read_text())[1]
        os.symlink(SAMPLES, "samples")
        subprocess.run(["sh", "-ec", lines], check=True, capture_output=True)
        self.assertEqual(self.stored("loadable"), self.stored(EVENTS[0]))


class Shell(TableTest):
    def test_a_query_needs_no_quotes_and_sees_pending_edits(self):
        script = f"""open {SAMPLES}/table
            set format csv
            put new d:name "it's"
            select row from t where "d:name" > 'i' and "d:name" < 'j'; sql 'select 1 a'
            sql select (
                'a;b' || -- it's a comment
                '|') b"""
        self.assertEqual(
            self.hfsh("-c", script).split()[-6:], ["row", "new", "a", "1", "b", '"a;b|"']
        )

    def test_duckdb_loads_after_snappy(self):
        script = f"""write {SAMPLES}/items.hfile --compression snappy -o small -q
            sql small 'select count(*) n from cells' --format csv"""
        self.assertEqual(self.hfsh("-c", script).split(), ["n", "12"])

    def test_edits_of_tables_that_are_set_aside_count(self):
        script = f"""open {CLUSTER}
            set format csv
            put 'source', 'new', 'f:q', 'x'
            put 'split', 'new', 'f:q', 'y'
            select a."f:q" || b."f:q" from source a join split b using (row) where row = 'new'"""
        self.assertEqual(self.hfsh("-c", script).split()[-1], "xy")

    def test_completion_and_ctrl_c(self):
        terminal = Terminal(list(map(str, EVENTS)), os.environ | {"TERM": "dumb", "PAGER": ""}, 100)
        terminal.type("")
        self.assertIn(
            "4.75",
            terminal.type("select max(pri\t) from t where i\x08id = 7\n", r"\(1 row\)[^$]*> $"),
        )
        self.assertIn(
            "web", terminal.type("sql 'select max(sou\t) from t'\n", r"\(1 row\)[^$]*> $")
        )
        terminal.type(f"{ENDLESS}\n", "= 9\n")
        while not [name for name in os.listdir(tempfile.gettempdir()) if name.startswith("hfsh-")]:
            time.sleep(0.01)
        terminal.type("\x03", PROMPT)
        self.assertIn("42", terminal.type("select 6 * 7\n", r"\(1 row\)[^$]*> $"))
        terminal.type("\x04", None)
        self.assertEqual(terminal.status, 0)


class ImportQuery(TableTest):
    def imported(self, query, *argv, **more):
        subprocess.run(["rm", "-rf", "out"], check=True)
        self.hfsh("import", f"--query={query}", "--family=d", "--row-key=k", "-oout", *argv, **more)
        return {row.decode(): value for (row, _), value in self.stored("out").items()}

    def test_the_sample_counts_views_under_two_keys_day_after_day(self):
        expected, earlier = collections.Counter(), []
        for day, name in [("2024-03-04", "monday"), ("2024-03-05", "tuesday")]:
            log = SAMPLES / "job-views" / f"{name}.log"
            for fields in (line.split("\t") for line in log.read_text().splitlines()):
                self.assertEqual(len(fields), 27)
                page = re.search(r"/company/(\d+)/job/(\d+)", urllib.parse.unquote(fields[4]))
                if page and fields[0] == "pv":
                    short = day.replace("-", "")
                    expected.update(
                        [f"{page[1]}_1_{short}_{page[2]}", f"{page[1]}_2_{page[2]}_{short}"]
                    )
            query = ["--query", log.with_name("views.sql").read_text(), "--row-key=key"]
            self.hfsh("import", log, *query, "--ts", day, "--combine=sum", *earlier, "-o", name)
            earlier = ["--combine-with", name]
        # Late lines of Tuesday are added to its counts.
        self.hfsh("import", log, *query, "--ts=2024-03-06", "--combine=sum", *earlier, "-o", "late")
        totals = self.stored("monday") | self.stored("late")
        self.assertEqual(
            {row.decode(): int.from_bytes(value, "big") for (row, _), value in totals.items()},
            {key: count * (1 + ("20240305" in key)) for key, count in expected.items()},
        )
        self.assertEqual({name for _, name in totals}, {b"info:count"})

    def test_text_as_people_save_it(self):
        by_name, by_number = "select name k, n from t", "select c1 k, c2 n from t"
        for query, text, *options in [
            (by_number, b"a\t1\nb\t2\n"),
            (by_number, b'"a";1\r\n\r\nb;2\r\n;\r\n'),
            (by_number, gzip.compress(b"a|1\nb|2")),
            (by_name, "\ufeffSales\nNAME,N\na,1\nb,2\n".encode("utf-16-le"), "--header"),
            (by_name, b"a\tx\t1\tx\nb\tx\t2\n", "--columns=name,-,n,..."),
            ("select name k, n::text n from t", b'{"name": "a", "n": 1}\n{"n": 2, "name": "b"}\n'),
            ('select row k, "d:n" from t', b"row,d:n\na,1\nb,2\n"),
        ]:
            with self.subTest(text):
                Path("in").write_bytes(text)
                self.assertEqual(self.imported(query, "in", *options), {"a": b"1", "b": b"2"})

    def test_lines_that_do_not_fit_stop_it_or_are_kept(self):
        Path("in").write_text("a\t1\nb\tx\nc\t3\n")
        words = ["import", "in", "--query=from t", "--columns=k,n=int", "--family=d", "-oo"]
        self.assert_stops(1, r"in: line 2: field 2 \(n\)", *words)
        report = json.loads(self.hfsh(*words, "--skip-bad-lines", "--rejects=bad", "--json"))
        self.assertEqual(
            (report["lines"], report["cells"], Path("bad").read_text()), (3, 2, "b\tx\n")
        )
        Path("in").write_text("name\tn\na\t1\nb\t2\nc\t3\n")
        self.assert_stops(1, "looks like a header", "import", "in", "--query=from t", "-op")

    def test_t_can_be_read_twice_unless_it_is_a_pipe(self):
        Path("in").write_text("a\t1\n")
        twice = "select c1 k, c2 from t union all select c1 || c2, c1 from t"
        self.assertEqual(self.imported(twice, "in"), {"a": b"1", "a1": b"a"})
        self.assert_stops(
            2,
            "this is a pipe",
            "import",
            "-",
            "--query",
            twice,
            "--family=d",
            "-oo",
            stdin=b"a\t1\n",
        )
        self.assertEqual(self.imported("select c1 k, c2 from t", "-", stdin=b"a\t1\n"), {"a": b"1"})

    def test_a_query_needs_no_input_and_its_sums_are_longs(self):
        self.assertEqual(
            self.imported("select 'a' k, sum(range) from range(3)"), {"a": bytes(7) + b"\3"}
        )
        words = ["import", "--family=d", "--row-key=k", "-oo", "--query"]
        self.assert_stops(
            1, "record 1: column n: .*fits a long", *words, "select 1 k, 2::int128 << 70 n"
        )
        self.assert_stops(1, "record 1: column k: it is null", *words, "select null k, 1 n")
        self.assert_stops(2, "cannot be run in parts", *words, "select 1 k, 1 n", "--shuffle=plan")
