"""hfsh-findings(7) says what the table of findings does. Run this file to rewrite its list."""

import json
import re
import subprocess
import textwrap
import unittest
from itertools import groupby, pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "man" / "hfsh-findings.7"
LIST = re.compile(r"(?<=\.Sh FINDINGS\n).*?(?=\.Sh )", re.DOTALL)

# Reasons why a command stops, which are no fault of a file.
REFUSALS = ["table.absent", "table.changing", "table.gaps", "restore.blocked", "restore.gaps"]


def findings():
    return json.loads(subprocess.check_output(["hfsh", "explain", "--list", "--json"]))["findings"]


def prose(text):
    for sentence in re.split(r"(?<=[a-zA-Z0-9')]\.) (?=[A-Za-z])", text):
        for line in textwrap.wrap(sentence, 76, break_on_hyphens=False, break_long_words=False):
            yield f"\\&{line}" if line[0] in ".'" else line


def effect_and_fix(finding, above):
    def repeats(part):
        return above and finding[part] == above[part] and len(finding[part]) > 40

    if repeats("effect") and repeats("fix"):
        return "Effect and fix: as above."
    effect = "Effect: as above." if repeats("effect") else finding["effect"]
    return f"{effect} Fix: {'as above.' if repeats('fix') else finding['fix']}"


def entry(finding, above):
    severity, at_rest = finding["severity"], finding["severity_at_rest"]
    yield f".It Li {finding['id']} Pq {severity}" + ("" if at_rest == severity else f"/{at_rest}")
    cause = finding["cause"]
    yield from prose(f"{cause[0].upper()}{cause[1:]}. {effect_and_fix(finding, above)}")
    if finding["repair"] is not None:
        yield f".Dl hfsh repair {finding['repair']}".rstrip()
    for message in finding["hbase"]:
        yield f'.D1 "HBase: {message}"'


def rendered():
    lines = []
    groups = list(dict.fromkeys(finding["id"].split(".")[0] for finding in findings()))
    ordered = sorted(findings(), key=lambda finding: groups.index(finding["id"].split(".")[0]))
    for group, members in groupby(ordered, lambda finding: finding["id"].split(".")[0]):
        lines += [f".Ss {group}", ".Bl -tag -width Ds"]
        for above, finding in pairwise([None, *members]):
            lines += entry(finding, above)
        lines.append(".El")
    return "\n".join(lines) + "\n"


class FindingsTest(unittest.TestCase):
    def test_the_manual_matches_the_table(self):
        self.assertEqual(LIST.search(PAGE.read_text())[0], rendered(), f"run {__file__}")

    def test_every_fault_that_a_reader_names_is_a_finding(self):
        known = [finding["id"] for finding in findings()]
        self.assertEqual(len(known), len(set(known)))
        groups = "|".join({name.split(".")[0] for name in known})
        for source in (ROOT / "core").rglob("*.[ch]"):
            for name in re.findall(rf'(?<!include )"((?:{groups})\.[a-z_]+)"', source.read_text()):
                self.assertIn(name, [*known, *REFUSALS], source)

    def test_each_message_of_hbase_leads_to_a_finding_that_has_it(self):
        messages = {message for finding in findings() for message in finding["hbase"]}
        log = "".join(f"ERROR {message.replace('...', 'x')} y\n" for message in messages)
        output = subprocess.check_output(["hfsh", "explain", "--json"], input=log.encode())
        explained = {m for finding in json.loads(output)["findings"] for m in finding["hbase"]}
        self.assertEqual(explained, messages)


if __name__ == "__main__":
    PAGE.write_text(LIST.sub(lambda _: rendered(), PAGE.read_text()))
