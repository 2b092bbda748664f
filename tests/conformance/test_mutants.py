"""One thing is changed in a sound load or table: `verify` must predict what real HBase then does.

HFSH_MUTANTS is the count and HFSH_MUTANTS_SEED chooses them. HFSH_MUTANTS_ONLY=7,31 runs only those
numbers. With HFSH_MUTANTS_KEEP=DIR each mutant and HBase's outcome stay in DIR/seed-SEED/NUMBER,
and a later run judges them again without HBase. Empty DIR after changing how mutants are made.
"""

import os
import sys
import time
from pathlib import Path

from harness import ConformanceTest
from mutants.judge import FAILURES, Judge
from mutants.maker import Maker

COUNT = int(os.environ.get("HFSH_MUTANTS", 100))
SEED = os.environ.get("HFSH_MUTANTS_SEED", "1")
KEEP = os.environ.get("HFSH_MUTANTS_KEEP")
ONLY = os.environ.get("HFSH_MUTANTS_ONLY")
NUMBERS = list(map(int, ONLY.split(","))) if ONLY else range(COUNT)

PROGRESS_EVERY = 50


class Mutants(ConformanceTest):
    def test_verify_predicts_what_hbase_does_with_each_mutant(self):
        maker, judge = Maker(SEED, Path(KEEP or self.scratch).resolve()), Judge()
        self.addCleanup(maker.hbase.stop)
        start = time.monotonic()
        for done, number in enumerate(NUMBERS, 1):
            with self.subTest(mutant=number):
                record = maker.record(number)
                judge.judge(record, maker.folder(number), maker.original(record["original"]))
            if done % PROGRESS_EVERY == 0:
                print(f"{done} mutants: {time.monotonic() - start:.0f} s", file=sys.stderr)
        print(f"\n{judge.summary()}", file=sys.stderr)
        counts = {name: len(judge.lines[name]) for name in FAILURES}
        self.assertEqual({name: count for name, count in counts.items() if count}, {})
