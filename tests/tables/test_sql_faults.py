"""As tests/cli/test_faults.py, for what needs DuckDB. Only hfsh's own calls fail, not DuckDB's."""

import subprocess

import test_faults
from test_faults import EVENTS, SALES

EXPORT = "export samples/items.hfile -o made/out.parquet"
COMMANDS = f"""
sql {EVENTS} "select source, count(*), [max(price)] from t group by all order by 1"
sql samples/table "select type, count(*) from cells group by all order by 1" -o made/out.csv
sql {SALES} "from t" -o made/out.parquet
sql data/root "select count(*) from clone, cells('monday')" --format jsonl
{EXPORT}
import events.parquet --catalog samples/events.json --ts 1 -o made/out
import data/parquet --query "select shop k, count(*) n from t where k > '' group by k" {{0}}
import rows.tsv --query "select c1 k, c2::int n from t" {{0}}
""".format("--row-key k --family d --ts 1 -o made/out")


class SqlFaultTest(test_faults.FaultTest):
    commands, every_call = COMMANDS.strip().splitlines(), {EXPORT: "r"}

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        subprocess.run(["hfsh", "export", *EVENTS.split(), "-o", "events.parquet"], check=True)
