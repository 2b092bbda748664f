"""The manual agrees with --help and the command table, and is written for its readers."""

import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

ROOT = Path(os.environ["ROOT"])
MANUAL = ROOT / "man"


def hfsh(*argv):
    return subprocess.run(["hfsh", *argv], capture_output=True, text=True, check=True).stdout


def page(reference):
    return (MANUAL / re.sub(r"\((\d)\)", r".\1", reference)).read_text()


def documents(text, option):
    return re.search(rf"(\bFl|\bFl \S+ ,) -{option}(?![\w-])", text.replace("\\-", "-")) is not None


class ManualTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.helps = {
            name: hfsh("help", name) for name in re.findall(r"(?m)^  (\w+)  ", hfsh("help"))
        }

    def test_every_command_and_option_is_in_its_page_or_the_main_one(self):
        main = page("hfsh(1)")
        self.assertIn("dump", self.helps)
        for name, text in self.helps.items():
            own = page(re.search(r"The manual is (\S+)\.", text)[1])
            options = re.findall(r"(?m)^  (?:-\w, )?--([\w-]+)", text)
            with self.subTest(name):
                self.assertRegex(own, rf"\b(Cm|Ic|Nm hfsh) {name}\b")
                self.assertRegex(main, rf"\bCm {name}\b")
                self.assertEqual([o for o in options if not documents(own + main, o)], [])

    def test_every_page_is_listed_and_every_reference_exists(self):
        pages = {path.name for path in MANUAL.iterdir()}
        for name in pages:
            cited = set(map(".".join, re.findall(r"Xr ((?:lib)?hfsh\S*) (\d)", page(name))))
            self.assertLessEqual(cited, pages, name)
            if name == "hfsh.1":
                self.assertEqual(cited, pages - {name})

    def test_the_examples_of_help_parse(self):
        for name, text in self.helps.items():
            examples = re.findall(r"(?m)^  hfsh (.*)", text.partition("\nExamples\n")[2])
            for example in examples:
                words = shlex.split(re.split(r" [|<>]", example)[0])
                if name != "hfile" and words[0] == name:
                    with self.subTest(example):
                        self.assertEqual(hfsh(name, "--help", *words[1:]), text)


class WordingTest(unittest.TestCase):
    def matching_lines(self, pattern, but=()):
        """Of what readers see, so without the manual's comments."""
        return [
            f"{path.name}: {line}"
            for path in [ROOT / "README.md", *sorted(MANUAL.iterdir())]
            for line in path.read_text().splitlines()
            if re.search(pattern, line) and not line.startswith('.\\"') and line not in but
        ]

    def test_no_page_shows_the_syntax_of_the_tests(self):
        self.assertEqual(self.matching_lines(r"\((glob|re|no-eol)\)$|^\s*\[\d+\]$"), [])

    def test_the_words_are_predict_and_fix(self):
        # A quoted "cured" is the JSON field, and hfsh-changes(7) cites the reports' old words.
        pattern = r'(?i)\bforet(ell|old)|\bcur(e|es|ing)\b|(?<!")\bcured\b'
        self.assertEqual(self.matching_lines(pattern, but=[".Dq cure", ".Dq cured ,"]), [])

    def test_no_word_of_a_heading_is_taken_for_a_macro(self):
        """`.Ss In the shell` is rendered as `<the> shell`."""
        macros = "Ad|An|Ap|Ar|At|Bx|Em|Ic|In|Li|Ms|No|Ns|Op|Ox|Pa|St|Ta|Ux|Va"
        self.assertEqual(self.matching_lines(rf"^\.S[hs]( \S+)* ({macros})( |$)"), [])
        self.assertEqual(self.matching_lines(r"^\.It (An|At|In|No) "), [])

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text()
        self.assertEqual([path.name for path in MANUAL.iterdir() if path.name not in readme], [])
