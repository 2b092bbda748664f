"""Transcripts: shell commands beside the output expected of them.

In a .t file a command is `  $ ...`, continued by `  > ...`, and followed by its standard output and
error, indented alike, and by `  [N]` for a non-zero status. An expected line may end in ` (re)` or
` (glob)`, and a line `...` stands for any lines.

The README's `console` blocks and the manual's literal blocks are transcripts too, without the
indent. People read them, so they have no patterns but `...`, and a non-zero status is a comment
after the command's output: `.\\" exit N` in the manual, `<!-- exit N -->` below a README block.
"""

from __future__ import annotations

import difflib
import fnmatch
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

SEPARATOR = "@@transcript-step@@"
STATUS_COMMENT = re.compile(r'(?:\.\\"|<!--) exit (\d+)(?: -->)?')


@dataclass
class Step:
    line: int  # the index of its first line of expected output
    command: str
    expected: list = field(default_factory=list)
    status: str | None = None  # in a document, the `[N]` that its comment stands for


def parse(lines):
    """The steps in (index, text) pairs, where a text of None is prose."""
    steps, step = [], None
    for index, text in lines:
        if text is None or text.startswith("% "):
            step = None
        elif text.startswith("$ "):
            step = Step(index + 1, text[2:])
            steps.append(step)
        elif step and not step.expected and (text.startswith("> ") or text == ">"):
            step.command += "\n" + text[2:]
            step.line += 1
        elif step and not step.expected and step.command.endswith("\\"):
            step.command += "\n" + text
            step.line += 1
        elif step:
            step.expected.append(text)
    return steps


def indented_lines(lines):
    for index, line in enumerate(lines):
        yield index, line[2:] if line.startswith("  ") else None


def block_lines(lines, opens, closes, unescape=str):
    inside = False
    for index, line in enumerate(lines):
        inside = inside and not line.startswith(closes)
        yield index, unescape(line) if inside and not STATUS_COMMENT.fullmatch(line) else None
        inside = inside or line.startswith(opens)


ROFF = {"\\e": "\\", "\\&": "", "\\-": "-", "\\(aq": "'", "\\(dq": '"', "\\(ga": "`", "\\(rs": "\\"}


def from_roff(line):
    return re.sub(r"\\(?:[e&-]|\(..)", lambda found: ROFF.get(found[0], found[0]), line)


def to_roff(line):
    line = line.replace("\\", "\\e")
    return "\\&" + line if line.startswith((".", "'")) else line


def document_steps(lines, opens, closes, unescape=str):
    steps = parse(block_lines(lines, opens, closes, unescape))
    for index, line in enumerate(lines):
        if comment := STATUS_COMMENT.fullmatch(line):
            [step for step in steps if step.line <= index][-1].status = f"[{comment[1]}]"
    return steps


def read(path):
    """The file's lines, its steps, and how to write a line of output into it."""
    lines = Path(path).read_text(encoding="utf-8", errors="surrogateescape").split("\n")
    if str(path).endswith(".t"):
        return lines, parse(indented_lines(lines)), lambda line: "  " + line
    if str(path).endswith(".md"):
        return lines, document_steps(lines, "```console", "```"), str
    return lines, document_steps(lines, ".Bd -literal", ".Ed", from_roff), to_roff


def line_matches(pattern, line):
    if pattern == line:
        return True
    if pattern.endswith(" (re)"):
        return re.fullmatch(pattern[:-5], line) is not None
    if pattern.endswith(" (glob)"):
        return fnmatch.fnmatchcase(line, pattern[:-7].replace("[", "[[]"))
    return False


def matches(patterns, lines, same=line_matches):
    for at, pattern in enumerate(patterns):
        if pattern == "...":
            rest = patterns[at + 1 :]
            return any(matches(rest, lines[skip:], same) for skip in range(at, len(lines) + 1))
        if at == len(lines) or not same(pattern, lines[at]):
            return False
    return len(patterns) == len(lines)


def split_status(lines):
    has_status = lines and re.fullmatch(r"\[\d+\]", lines[-1])
    return (lines[:-1], lines[-1]) if has_status else (lines, None)


def step_passes(step, actual, is_document):
    lines, status = split_status(actual)
    if not is_document:
        patterns, expected_status = split_status(step.expected)
        return status == expected_status and matches(patterns, lines)
    # A document shows output as a terminal does, without trailing spaces.
    shown = step.expected
    while shown and not shown[-1]:
        shown = shown[:-1]
    return status == step.status and matches(shown, [line.rstrip() for line in lines], str.__eq__)


def describe_failure(path, step, actual):
    expected = step.expected + ([step.status] if step.status else [])
    difference = list(difflib.unified_diff(expected, actual, lineterm=""))[2:80]
    return "\n".join([f"{path}:{step.line}: $ {step.command}", *difference])


def execute(steps, directory, environment, timeout):
    """Each step's lines of output, with its status if that is not 0."""
    script = Path(directory).parent / "transcript.sh"
    text = "".join(f"{step.command}\nprintf '%s %s\\n' {SEPARATOR} $?\n" for step in steps)
    script.write_text(text, encoding="utf-8", errors="surrogateescape")
    output = subprocess.run(
        ["bash", str(script)],
        cwd=directory,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=timeout,
    ).stdout.decode("utf-8", "surrogateescape")
    parts = re.split(SEPARATOR + r" (\d+)\n", output)
    results = []
    for printed, status in zip(parts[::2], parts[1::2]):
        lines = printed.split("\n")
        last = lines.pop()
        lines += [last + " (no-eol)"] if last else []
        results.append(lines + ([] if status == "0" else [f"[{status}]"]))
    return results + [[parts[-1], "[the shell ended early]"]] * (len(steps) - len(results))


def run(path, directory, environment, timeout, accept=False):
    """Returns how many steps passed, and a description of each that failed."""
    lines, steps, to_source = read(path)
    results = execute(steps, directory, environment, timeout)
    is_document = not str(path).endswith(".t")
    failed = [
        (step, actual)
        for step, actual in zip(steps, results)
        if not step_passes(step, actual, is_document)
    ]
    if accept:
        for step, actual in reversed(failed):
            if is_document:
                actual = [line.rstrip() for line in split_status(actual)[0]]
            kept = [next((p for p in step.expected if line_matches(p, a)), a) for a in actual]
            lines[step.line : step.line + len(step.expected)] = map(to_source, kept)
        Path(path).write_text("\n".join(lines), encoding="utf-8", errors="surrogateescape")
        # The status comments of a document are left to its author.
        failed = [(s, a) for s, a in failed if is_document and s.status != split_status(a)[1]]
    return len(steps) - len(failed), [describe_failure(path, *failure) for failure in failed]
