"""Follows the commands that `verify` prints, as a user would, and sees where they lead."""

import itertools
import re
import shlex

from .expected import visible
from .workspace import TABLE_DIR

MOST_ROUNDS = 3
LOCAL_COMMAND = re.compile(r"(test|mv|cp|rm|rmdir|mkdir|chmod|hfsh (repair|verify)) ")
CHOICE = re.compile(r"needs --|--\S+ says|[Gg]ive --")
ALLOWED = re.compile(r"--allow (\S+)")
ALL_LOST = re.compile(r"lost +all cells")

CLEAN, CHOOSE, WORDS = "ends clean", "names a choice", "is words only"
CIRCLE, DIRTY, FAILS, ALTERS = "goes in a circle", "ends dirty", "fails", "alters cells"
NOTHING_LEFT = "finds no cell to save"
GOOD_ENDS = (CLEAN, CHOOSE, WORDS, NOTHING_LEFT)


class Ended(Exception):
    """Its arguments are the end, and the words for it."""


def ids(findings):
    return sorted({finding["id"] for finding in findings})


def commands(findings):
    """Without those that need a cluster."""
    texts = dict.fromkeys(finding["command"] or "" for finding in findings)
    return [line for text in texts for line in text.splitlines() if LOCAL_COMMAND.match(line)]


class Fix:
    def __init__(self, user, original):
        self.user, self.original = user, original
        self.admitted_loss = False

    def follow(self, path, findings):
        """The end, and the words for it."""
        try:
            self.rounds([path], findings)
        except Ended as ended:
            return ended.args
        return CLEAN, ""

    def rounds(self, paths, findings):
        in_words = set(ids(it for it in findings if not commands([it])))
        seen, allowed = [], set()
        while lines := commands(findings):
            if ids(findings) in seen or len(seen) == MOST_ROUNDS:
                raise Ended(CIRCLE, f"`{lines[0]}` again, for {', '.join(ids(findings))}")
            seen.append(ids(findings))
            allowed |= {id for it in findings for id in ALLOWED.findall(it["command"] or "")}
            paths = self.run_all(lines, paths)
            findings = [it for path in paths for it in self.user.verify(path)["findings"]]
            findings = [it for it in findings if it["id"] not in allowed]
        if new := set(ids(findings)) - in_words:
            raise Ended(DIRTY, f"{', '.join(paths)} has {', '.join(sorted(new))}")
        if findings:
            raise Ended(WORDS, "")

    def run_all(self, lines, paths):
        """Returns what is to be verified next: the copies, and a table that was itself mended."""
        copies, in_place = [], False
        for line in lines:
            words = shlex.split(line)
            if words[:2] == ["hfsh", "verify"]:
                copies.append(words[2])
            elif words[0] == "hfsh":
                copies.append(words[words.index("-o") + 1])
                self.repair(line, words[2], copies[-1])
            elif (done := self.user.run("bash", "-c", line)).returncode:
                raise Ended(FAILS, f"`{line}`: {done.stderr}")
            else:
                in_place = True
        if not copies:
            return paths
        return copies + [path for path in paths if in_place and path == TABLE_DIR]

    def repair(self, line, source, copy):
        done = self.user.run("bash", "-c", line)
        said = done.stdout + done.stderr
        if not (self.user.folder / copy).exists():
            end = (
                CHOOSE if CHOICE.search(said) else NOTHING_LEFT if ALL_LOST.search(said) else FAILS
            )
            raise Ended(end, f"`{line}`: {said[-300:]}")
        self.admitted_loss |= bool(re.search(r"^ +lost ", said, re.MULTILINE))
        self.check_cells(line, source, copy)

    def check_cells(self, line, source, copy):
        """Families are left out of it, since a fix may rename one."""
        original = self.original
        files = original.staged.values() if original.staged else original.flushes
        before = [cell.bare() for cell in itertools.chain(*files)]
        after = self.user.stored_cells(copy)
        is_whole = source in ("staging", TABLE_DIR) and not self.admitted_loss
        wanted = visible(before, original.families) if is_whole else []
        before, after, wanted = (
            {cell._replace(family=b"") for cell in cells} for cells in (before, after, wanted)
        )
        if after - before or wanted - after:
            lost, foreign = len(wanted - after), len(after - before)
            raise Ended(ALTERS, f"`{line}` lost {lost} cells unsaid, and has {foreign} others")
