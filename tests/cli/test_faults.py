"""Fails each allocation, read and write of a command in turn, once and then for good.

The command must either give its usual result, or say why not, exit 2 and leave no output. Under
AddressSanitizer a leak fails it too. HFSH_FAULTS sets how many calls of each kind are tried,
spread evenly; 0 tries them all.
"""

import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["BUILD"]) / "tests" / "faulty-hfsh"
TRIES = int(os.environ.get("HFSH_FAULTS", "12"))
# Paths that cannot be compared are taken to overlap, which protects the input.
CAUSES = {
    "a": b"memory|the output (is|lies) in (the|an) input|would change what it is made from",
    "r": b"Input/output error",
    "w": b"No space left",
}
FOR_GOOD = 2**40
CLOCK = re.compile(rb'"(now|time)": "[^"]*"')  # in the records of a load
HBASE_STATUSES = [1, 2, 254]

CONTEXT = "--schema samples/describe.txt --splits samples/splits.txt"
EVENTS = "samples/events.hfile --catalog samples/events.json"
SALES = "data/phoenix --table SHOP.SALES"
VERIFY_RESTORE = "verify data/restore/format-1 --table-dir samples/table --now 2024-01-01"
COUNT_GROUPS = "count samples/items.hfile --by prefix:1 --json"
# Where only a few calls of a kind would show a fault.
EVERY_CALL = {VERIFY_RESTORE: "r", COUNT_GROUPS: "a"}
COMMANDS = f"""
dump samples/orders.hfile samples/staging
dump samples/markers.hfile --format table
hfile -m -s -b -p -f samples/items.hfile
info samples/table
info samples/orders.hfile --json
blocks samples/orders.hfile
stats samples/orders.hfile
scan samples/table --versions all
get samples/table item-0001 --format jsonl
versions samples/table item-0001
verify samples/broken-staging {CONTEXT}
verify samples/staging --json {CONTEXT}
diff samples/items.hfile samples/items-edited.hfile
diff samples/items.hfile samples/orders.hfile --meta --json
write samples/orders.hfile -o made/out --compression gz --encoding fast_diff --bloom rowcol
write samples/broken-staging -o made/out --retime invert --duplicates first --json
write samples/table -o made/out --staging --compact {CONTEXT}
write cells.jsonl --from jsonl -o made/out
write cells.tsv --from tsv -o made/out --memory 1M
import rows.tsv --columns HBASE_ROW_KEY,d:a,s:b --ts 1 -o made/out {CONTEXT}
repair samples/broken-staging -o made/out {CONTEXT}
scan samples/table --as-of 2023-11-15
scan samples/table --reverse --filter "PrefixFilter('item') AND ValueFilter(=, 'regexstring:e$')"
scan {EVENTS} --key id=42
count samples/table --by region --json
{COUNT_GROUPS}
stats samples/table
stats {EVENTS} --json
catalog samples/events.hfile
export samples/table -o made/out
export {EVENTS} --format jsonl
import rows.jsonl --catalog samples/events.json --ts 1 -o made/out
import rows.jsonl --row-key id --family d --ts 1 -o made/out
restore samples/table --from samples/staging --now 2024-01-01 -o made/out
restore samples/table --as-of 2023-11-15 --now 2024-01-01 --json --dry-run
count {EVENTS} --key id=7 --filter "KeyOnlyFilter()" --by prefix:1
versions {EVENTS} salt=0,id=7,at=1700000000000 --json
scan {SALES} --reverse
export {SALES} --key REGION=north -o made/out
diff samples/table samples/items.hfile --visible --as-of 2023-11-15
{VERIFY_RESTORE}
verify data/manifests/with-digests.json --loaded --table-dir samples/table --now 2024-01-01
verify samples/staging --summaries summaries
sync samples/table http://127.0.0.1:9/rows --dry-run --checkpoint data/checkpoints/version-1.json
load samples/staging items --table-dir samples/table --undo made/undo --manifest made/load.json
-c 'open samples/table; restore --as-of 2023-11-16; put item-0001 d:price 1 --ts 1 --replace'
-c 'open samples/items.hfile; put r d:q v --ts 1; get r; save made/out'
""".strip().splitlines()


def made():
    """The files that a command made, which are then removed."""
    paths = Path("made").rglob("*")
    found = {path: path.is_file() and CLOCK.sub(b"", path.read_bytes()) for path in paths}
    shutil.rmtree("made")
    Path("made").mkdir()
    return found


def are_whole(files, usual):
    """Each output is as usual, or absent."""
    begun = {path.parts[1] for path in files}
    return files == {path: content for path, content in usual.items() if path.parts[1] in begun}


class FaultTest(unittest.TestCase):
    longMessage = False
    commands, every_call = COMMANDS, EVERY_CALL

    @classmethod
    def setUpClass(cls):
        Path("made").mkdir()
        Path("data").symlink_to(Path(os.environ["ROOT"], "tests/data"))
        Path("hbase").write_text("#!/bin/sh\nexit 1\n")
        Path("hbase").chmod(0o755)
        rows = [f"item-{number * 37 % 101:04}\t{number}\tx\n" for number in range(101)]
        Path("rows.tsv").write_text("".join(rows))
        Path("rows.jsonl").write_text('{"salt": 1, "id": 2, "at": 3, "price": 4.5}\n')
        cells = [f"{number * 37 % 3001}\td:q\t1\tPut\t{number:0500}\n" for number in range(3001)]
        Path("cells.tsv").write_text("".join(cells))
        dump = ["hfsh", "dump", "samples/markers.hfile", "--format", "jsonl"]
        Path("cells.jsonl").write_bytes(subprocess.check_output(dump))
        part = ["hfsh", "verify", "samples/staging", "--part=0/1"]
        Path("summaries").write_bytes(subprocess.check_output(part))

    def attempt(self, server, kind, first, last):
        """The result, the messages and the number of calls."""
        print(kind, first, last, file=server.stdin, flush=True)
        status, calls = map(int, server.stdout.readline().split())
        # Once the loader has run, load reports with whatever evidence it can read.
        printed = Path("stdout").read_bytes().partition(b"The loader printed nothing")[0]
        result = os.waitstatus_to_exitcode(status), printed, made()
        return result, Path("stderr").read_bytes(), calls

    def try_faults(self, server, kind, trouble, tries):
        usual, messages, calls = self.attempt(server, kind, 0, 0)
        self.assertIn(usual[0], (0, 1), messages)
        numbers = range(calls, 0, -(calls // tries + 1 if tries else 1))
        stopped, wrong = 0, {}
        for first, last in [(number, last) for number in numbers for last in (number, FOR_GOOD)]:
            result, messages, _ = self.attempt(server, kind, first, last)
            status, printed, files = result
            # A command can still fail to report an output that it has completed.
            if (
                status in trouble
                and re.search(CAUSES[kind], messages + printed)
                and are_whole(files, usual[2])
            ):
                stopped += 1
            elif result != usual:
                wrong[f"status {status}, {len(files)} files, {messages[:900]}"] = first, last
        self.assertFalse(wrong, "".join(f"\ncalls {at}: {what}" for what, at in wrong.items()))
        self.assertTrue(stopped or not calls)

    def try_command(self, command, kinds, tries):
        # So a temporary file that is left behind counts as an output.
        settings = {"SOURCE_DATE_EPOCH": "1", "TMPDIR": "made", "PATH": f".:{os.environ['PATH']}"}
        trouble = HBASE_STATUSES if command.startswith("hfile") else [2]
        with subprocess.Popen(
            [PROGRAM, *shlex.split(command)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | settings,
        ) as server:
            for kind in kinds:
                with self.subTest(command, kind=kind):
                    self.try_faults(server, kind, trouble, tries)

    def test_every_command(self):
        for command in self.commands:
            self.try_command(command, CAUSES, TRIES)
            if command in self.every_call and TRIES:
                self.try_command(command, self.every_call[command], 0)
