"""Holds what hfsh says of a mutant against what HBase did with it."""

from collections import Counter, defaultdict

from .fixes import GOOD_ENDS, Fix, ids
from .user import User
from .workspace import TABLE_DIR, workspace

FALSE_OK = "false ok"
ONLY_WARNED = "only warned"
WRONG_PREDICTION = "wrong prediction"
FALSE_ALARM = "false alarm"
BAD_FIX = "bad fix"
ACCUSED = "control accused"
CRASH = "crash"
UNDECIDED = "undecided"
FAILURES = [FALSE_OK, ONLY_WARNED, WRONG_PREDICTION, BAD_FIX, ACCUSED, CRASH]
# False alarms are only counted: a file can be damaged where these reads do not look.
DISAGREEMENTS = [*FAILURES, FALSE_ALARM, UNDECIDED]

# The warnings that state an effect, which are enough where HBase shows no other.
STATED_EFFECTS = {
    "table.stray": {"missing", "wrong"},
    "load.read_only": {"fails"},
    "table.read_only": {"fails"},
    "codec.unsupported": {"fails"},
}


def one_line(text, most=230):
    return ascii(" ".join(text.split())[:most])[1:-1]


def disagreements(record, report, findings):
    faults, names = record["faults"], ids(findings)
    has_error = any(finding["severity"] == "error" for finding in findings)
    stated = set().union(*(STATED_EFFECTS.get(name, ()) for name in names))
    if faults and not has_error and {fault["effect"] for fault in faults} - stated:
        yield ONLY_WARNED if findings else FALSE_OK
    if has_error and not faults and not record["hidden_by_settings"]:
        yield FALSE_ALARM
    if (
        record["loader"]
        and "stopped" not in names
        and prediction(report) not in true_predictions(record)
    ):
        yield UNDECIDED if findings and prediction(report) == "unknown" else WRONG_PREDICTION
    if record["kind"] == "control" and (findings or faults):
        yield ACCUSED
    if "crashed" in names:
        yield CRASH


def true_predictions(record):
    """A stray file is left behind too, and only its maker knows that it was never an HFile."""
    left_a_stray = record["loader"] == "complete" and record["mutation"].startswith("stray")
    return {record["loader"], "partial"} if left_a_stray else {record["loader"]}


def prediction(report):
    return next((load["outcome"] for load in report.get("loads", [])), "absent")


def account(record, report, findings):
    """The mutant, HBase's first fault and hfsh's findings."""
    faults = record["faults"]
    hbase = f"{faults[0]['step']}: {one_line(faults[0]['words'])}" if faults else "no fault"
    hbase += f" (and {len(faults) - 1} more, to {faults[-1]['step']})" if faults[1:] else ""
    hfsh = ", ".join(sorted({f"{it['id']} ({it['severity'][0]})" for it in findings})) or "ok"
    if record["loader"]:
        hbase, hfsh = f"[{record['loader']}] {hbase}", f"[{prediction(report)}] {hfsh}"
    title = f"{record['number']} {record['original']}, {record['kind']}: {record['mutation']}"
    return f"{title} | HBase {hbase} | hfsh {hfsh}"


class Judge:
    def __init__(self):
        self.counts, self.ends = Counter(), Counter()
        self.ids_by_end = defaultdict(set)
        self.lines = {name: [] for name in DISAGREEMENTS}

    def judge(self, record, folder, original):
        path = "staging" if original.staged else TABLE_DIR
        with workspace(folder, record["modes"]) as copy:
            user = User(copy, record["encrypted"])
            report = user.verify(path)
            findings = report["findings"]
            # A setting can break what the table holds already, which is for a check of the table.
            if original.staged and record["kind"] == "setting" and not findings:
                path, findings = TABLE_DIR, user.verify(TABLE_DIR)["findings"]
            end, words = Fix(user, original).follow(path, findings)
        line = account(record, report, findings)
        found = dict.fromkeys(disagreements(record, report, findings), line)
        if end not in GOOD_ENDS:
            found[BAD_FIX] = f"{line} | the fix {end}: {one_line(words, 400)}"
        for name, text in found.items():
            self.lines[name].append(text)
        if findings:
            self.ends[end] += 1
            self.ids_by_end[end].update(ids(findings))
        for column in ["mutants", *["harmful"] * bool(record["faults"]), *found]:
            self.counts.update([(record["kind"], column), ("all", column)])

    def summary(self):
        lines = []
        for name, texts in self.lines.items():
            lines += [f"{name}: {text}" for text in sorted(texts, key=by_mutation)]
        columns = ["mutants", "harmful", *DISAGREEMENTS]
        lines += ["", "  ".join([" " * 8, *columns])]
        kinds = sorted({kind for kind, _ in self.counts}, key=lambda kind: (kind == "all", kind))
        for kind in kinds:
            numbers = (f"{self.counts[kind, column]:{len(column)}}" for column in columns)
            lines.append("  ".join([f"{kind:8}", *numbers]))
        for end, count in self.ends.most_common():
            lines.append(f"the fix {end} for {count}: {' '.join(sorted(self.ids_by_end[end]))}")
        return "\n".join(lines)


def by_mutation(line):
    return line.partition(", ")[2]
