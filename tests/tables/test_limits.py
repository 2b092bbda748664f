"""The limits of hfsh(1) on queries and Parquet, under caps on memory and time."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from capped import MEMORY, MIB, run_capped
from case import TableTest


class Limits(TableTest):
    def ends(self, status, cause, *words):
        outcome = run_capped(*words)
        self.assertIn(cause, outcome.said)
        self.assertEqual(outcome.status, status, outcome.said)
        self.assertLess(outcome.memory, MEMORY)

    def test_queries(self):
        Path("script").write_text(f"sql 'select 1{' ' * MIB}+ 1'")
        self.ends(2, "at most 1 MiB", "-c", "source script")
        self.ends(2, "", "sql", "select " + "(" * 50_000 + "1" + ")" * 50_000)
        growing = "select list(range) from range(1000000000)"
        self.ends(2, "raise --memory", "sql", growing, "--memory=96M")

    def test_parquet_that_unpacks_to_more_than_the_memory(self):
        rows = pa.table({"k": [f"{n:05}" for n in range(500)], "f:q": [b"v" * 8192] * 500})
        with pq.ParquetWriter("in.parquet", rows.schema, compression="zstd") as writer:
            for _ in range(120):
                writer.write_table(rows)
        self.ends(0, "", "import", "in.parquet", "--row-key=k", "--memory=128M", "-o", "out")

    def test_a_page_of_parquet_that_is_larger_than_the_memory(self):
        rows = pa.table({"k": ["r"], "f:q": [bytes(100 * MIB)]})
        pq.write_table(rows, "in.parquet", compression="zstd", write_statistics=False)
        self.ends(2, "--memory", "import", "in.parquet", "--row-key=k", "--memory=96M", "-oout")

    def test_parquet_whose_footer_claims_two_gigabytes(self):
        Path("in.parquet").write_bytes(b"PAR1" + bytes(100) + b"\xff\xff\xff\x7fPAR1")
        self.ends(1, "in.parquet", "import", "in.parquet", "--row-key=k", "-o", "out")
