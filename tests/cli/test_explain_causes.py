"""explain leads with the cause. The messages are HBase's and Hadoop's; the names are made up."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HBASE = "org.apache.hadoop.hbase"
PATH = "hdfs://pond/hbase/data/default/frogs/0a1b/f/2c3d"
UNOPENED = f"{HBASE}.io.hfile.CorruptHFileException: Problem reading HFile Trailer from file {PATH}"
NO_BLOCK = "org.apache.hadoop.hdfs.BlockMissingException: Could not obtain block: blk_7_7"
GAVE_UP = "java.io.IOException: Retry attempted 10 times without completing, bailing out"


def at(*methods):
    return "".join(f"\n\tat {method}({method.split('.')[-2]}.java:7)" for method in methods)


def chain(*exceptions):
    return "\nCaused by: ".join(text + at("com.example.Pond.fill") for text in exceptions)


def record(level, text):
    return f"2024-03-01 09:00:00,000 {level} [main] example.Pond: {text}\n"


def explain(text, *argv):
    return subprocess.run(
        ["hfsh", "explain", *argv], input=text, capture_output=True, text=True, check=False
    )


def findings(text, *argv):
    result = explain(text, "--json", *argv)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)["findings"] if result.returncode == 0 else []


def ids(text, *argv):
    return [finding["id"] for finding in findings(text, *argv)]


class ExplainTest(unittest.TestCase):
    def assert_leads(self, cases):
        for text, wanted in cases.items():
            with self.subTest(text):
                self.assertEqual(ids(text)[:1], [wanted] if wanted else [])

    def test_the_innermost_cause_leads(self):
        outer = "java.io.IOException: Compression algorithm 'lz4' previously failed test."
        found = findings(chain(GAVE_UP, outer, "java.lang.OutOfMemoryError: Metaspace"))
        self.assertEqual(
            [(finding["id"], finding["role"], finding["line"]) for finding in found],
            [
                ("cluster.memory", "cause", 5),
                ("codec.needed", "cause", 3),
                ("load.refused", "consequence", 1),
            ],
        )
        self.assertEqual({finding["severity"] for finding in found}, {"error"})

    def test_a_trace_is_read_however_it_was_pasted(self):
        trace = chain(UNOPENED, NO_BLOCK)
        for text in (
            trace,
            " ".join(trace.split()),
            json.dumps({"message": trace}),
            trace.replace("\n", "#012").replace("\t", "#011"),
            trace.replace("\n", "\r\n").replace(" ", "\u00a0"),
            trace.replace("\tat ", ""),
            "".join(record("INFO", line) for line in trace.splitlines()),
            trace.replace("Caused by", "......\n\nCaused by"),
            f"org.apache.hadoop.ipc.RemoteException(java.io.IOException): {UNOPENED}: {NO_BLOCK}",
        ):
            with self.subTest(text):
                self.assertEqual(ids(text), ["cluster.missing_block"])
        self.assert_leads(
            {
                "IOException: Added a key not lexically\nlarger than previous." + at("a.B.c"): (
                    "order.row"
                ),
                "\x1b[31mSkipping\x1b[0m reference 1.hfile": "load.reference_name",
                "x doesn\u2019t support data block encoding": "block.encoding",
            }
        )

    def test_a_file_is_not_blamed_for_what_lies_outside_it(self):
        for cause, wanted in {
            NO_BLOCK: "cluster.missing_block",
            "ChecksumException: Checksum error: blk_7 at 512": "cluster.missing_block",
            "IOException: Cannot obtain block length for LocatedBlock{x}": "cluster.open_file",
            "AccessControlException: Permission denied: user=toad": "load.permission",
            "FileNotFoundException: /pond/a (Permission denied)": "load.permission",
            "FileNotFoundException: /pond/a (Too many open files)": "cluster.limits",
            "FileNotFoundException: File does not exist: /pond/a": "cluster.no_file",
            "AccessControlException: Client cannot authenticate via:[TOKEN]": "cluster.kerberos",
            "SafeModeException: Name node is in safe mode.": "cluster.safe_mode",
            "DSQuotaExceededException: The DiskSpace quota of /a is exceeded": "cluster.quota",
            "OutOfMemoryError: Direct buffer memory": "cluster.memory",
            "OutOfMemoryError: unable to create new native thread": "cluster.limits",
            "IllegalArgumentException: Wrong FS: s3a://a/b, expected: file:///": "cluster.wrong_fs",
            "NoSuchMethodError: com.google.common.base.Stopwatch.<init>()V": "cluster.versions",
            "NoClassDefFoundError: org/apache/htrace/Trace": "cluster.class_path",
            "NoClassDefFoundError: org/xerial/snappy/Snappy": "codec.needed",
            "UnsatisfiedLinkError: a.NativeCodeLoader.buildSupportsSnappy()Z": "codec.needed",
            "UnsatisfiedLinkError: a.NativeIO$Windows.access0()Z": "cluster.native_library",
            "InternalError: Unknown frame descriptor": "codec.zstd_form",
            "SocketTimeoutException: 60000 millis timeout": "cluster.timeout",
            "EOFException" + at("org.apache.hadoop.hdfs.DFSInputStream.seek"): "cluster.datanodes",
        }.items():
            with self.subTest(cause):
                self.assertEqual(ids(chain(UNOPENED, cause)), [wanted])

    def test_the_rest_of_a_trace_decides_between_causes(self):
        magic = "java.io.IOException: Invalid HFile block magic: \\x00\\x00"
        short = "java.io.IOException: Premature EOF from inputStream"
        unpack = at("a.HFileBlockDefaultDecodingContext.prepareDecoding")
        narrow = (
            "IllegalArgumentException: offset (0) + length (8) exceed the capacity of the array"
        )
        gone = "java.io.FileNotFoundException: File file:/pond/f/a does not exist"
        null = "IllegalArgumentException: Can not create a Path from a null string"
        skipped = "the file file:/C:/pond/f/{} doesn't seems to be an hfile. skipping"
        self.assert_leads(
            {
                magic: "block.magic",
                magic + at("a.bucket.BucketCache.getBlock"): "cluster.cache",
                short: "block.truncated",
                short + at("a.PacketReceiver.doRead"): "cluster.datanodes",
                short + unpack: "block.compression",
                chain(UNOPENED, short + unpack): "codec.zstd_form",
                chain(UNOPENED, short + at("a.SnappyDecompressor.b") + unpack): "block.compression",
                narrow + at("a.Bytes.toLong", "a.HStoreFile.open"): "fileinfo.value",
                narrow + at("a.Bytes.toLong", "com.example.Pond.depth"): "job.value_type",
                gone + at("a.HStore.assertBulkLoadHFileOk"): "cluster.local_path",
                gone + at("a.StoreFileInfo.open"): "cluster.store_file",
                null + at("a.HFileOutputFormat2.configurePartitioner"): "job.tmp_dir",
                null + at("com.example.Pond.main"): "job.setting",
                "NoSuchElementException: No value present" + at("com.example.Pond.main"): None,
                chain(UNOPENED, "EOFException: Cannot seek after EOF"): "file.truncated",
                chain("EOFException: Cannot seek after EOF"): None,
                "ZipException: error in opening zip file": "cluster.class_path",
                "[LoadIncrementalHFiles-0] Call exception, tries=10": "load.refused",
                "Call exception, tries=10": "cluster.gave_up",
                "Failed open of region" + at("a.HRegion.replayRecoveredEdits"): (
                    "table.recovered_edits"
                ),
                skipped.format("a"): "file.truncated",
                skipped.format("09:00"): "load.colon_name",
                "Invalid HFile version: 65 (expected to be between 2 and 3)": "file.truncated",
                "Invalid HFile version: 1 (expected to be between 2 and 3)": "version.too_old",
                "Invalid HFile version: 3 (expected to be between 2 and 2)": "cluster.versions",
            }
        )

    def test_frames_tell_where_the_message_does_not(self):
        bounds = "java.lang.IndexOutOfBoundsException: Range [41, 99) out of bounds"
        decoder = at("a.FastDiffDeltaEncoder$1.decode")
        self.assert_leads(
            {
                chain(UNOPENED, bounds + at("a.ZstdByteBuffDecompressor.b")): "codec.zstd_form",
                bounds + decoder: "block.encoding",
                "java.lang.NullPointerException" + decoder: None,
                bounds + at("com.example.Pond.main"): None,
            }
        )

    def test_an_unknown_innermost_cause_is_shown(self):
        text = chain(UNOPENED, "com.example.PondException: dry")
        self.assertEqual(
            findings(text)[0]["innermost"], "Caused by: com.example.PondException: dry"
        )
        self.assertIn("  from    line 3: Caused by: com.example.Pond", explain(text).stdout)
        self.assertIsNone(findings(chain(UNOPENED, NO_BLOCK))[0]["innermost"])

    def test_a_suppressed_exception_is_no_cause(self):
        text = (
            f"{UNOPENED}\n\tSuppressed: java.lang.OutOfMemoryError\n\t\tat a.B.c(B.java:1)\n"
            f"\tCaused by: {NO_BLOCK}\nCaused by: IOException: Invalid HFile block magic: x"
        )
        self.assertEqual(ids(text), ["block.magic", "file.damaged"])

    def test_logs_of_a_client_and_a_server_in_either_order(self):
        client = record("WARN", "Skipping reference 1.hfile") + chain(GAVE_UP) + "\n"
        server = record("ERROR", "Failed to complete bulk load") + chain(NO_BLOCK) + "\n"
        wanted = ["cluster.missing_block", "load.refused", "load.reference_name"]
        self.assertEqual(ids(client + server), wanted)
        self.assertEqual(ids(server + client), wanted)

    def test_one_trace_does_not_excuse_the_file_of_another(self):
        damage = chain(UNOPENED, "java.io.IOException: Invalid HFile block magic: x")
        noise = record("WARN", "retrying") + chain(NO_BLOCK)
        wanted = ["block.magic", "cluster.missing_block", "file.damaged"]
        self.assertEqual(ids(f"{damage}\n{noise}"), wanted)
        self.assertEqual(ids(f"{noise}\n{damage}"), wanted)
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, "a"), Path(folder, "b")]
            files[0].write_text(UNOPENED)
            files[1].write_text(f"Caused by: {NO_BLOCK}")
            self.assertEqual(ids("", *files), ["cluster.missing_block", "file.damaged"])

    def test_what_the_loader_skipped_shows_why_it_found_nothing(self):
        nothing = record("WARN", "Bulk load operation did not find any files to load in directory")
        self.assert_leads(
            {
                record("WARN", "Skipping non-directory /out/f/a") + nothing: "load.too_deep",
                record("WARN", "Skipping non-file /jobs/out/f") + nothing: "load.too_high",
                record("WARN", "Skipping reference /out/f/1.a") + nothing: "load.reference_name",
                record("WARN", "Skipping non-directory /out/_SUCCESS") + nothing: "load.nothing",
            }
        )

    def test_the_reports_of_hbck(self):
        hole = "ERROR: There is a hole in the region chain between a and b.\n"
        closed = "ERROR: Region { meta => frogs,a,1.0a1b. } not deployed on any region server.\n"
        report = "Missing Regions for each table:\n\ttoads -> No mismatching regions. "
        self.assert_leads(
            {
                hole: "table.hole",
                hole + closed: "cluster.region_closed",
                hole + f"ERROR: Found lingering reference file {PATH}.4e5f": "table.reference",
                record("WARN", "overlap=frogs,a,1.0a1b./frogs,b,2.2c3d."): "table.overlap",
                report + "This table is good!\n": None,
                report + "This table is good!\n\tfrogs->\n\t\t0a1b\n": "cluster.meta",
            }
        )

    def test_half_a_sentence_is_enough(self):
        self.assert_leads(
            {
                "not lexically larger": "order.row",
                "java.io.IOException: Added a key not": "order.row",
                "larger than previous": "order.row",
                "TRYING TO LOAD MORE THAN 32": "load.too_many_files",
                "hfiles to one family": "load.too_many_files",
                "Retry attempted 10 times": "load.refused",
                "Problem reading HFile": "file.damaged",
                "doesn't look like a valid": "table.file_name",
                "Timestamp cannot be": "time.negative",
                "There is a hole in": "table.hole",
            }
        )

    def test_ordinary_words_match_nothing(self):
        for text in (
            "",
            "the load failed",
            "my region server is not available",
            "it does not exist",
            "failed to open the door",
            "Added a key to the ring",
            "the table in the hall does not exist",
            "we read the trailer of the film",
            at(f"{HBASE}.TableNotFoundException.<init>"),
        ):
            with self.subTest(text):
                self.assertEqual(ids(text), [])

    def test_a_healthy_log_matches_nothing(self):
        for level, text in (
            ("WARN", "Skipping non-directory hdfs://pond/out/_SUCCESS"),
            ("WARN", "Unable to load native-hadoop library for your platform"),
            ("DEBUG", "Failed to load native-hadoop with error: UnsatisfiedLinkError: no hadoop"),
            ("DEBUG", "no tracer\n" + chain("java.lang.ClassNotFoundException: a.Tracer")),
            ("INFO", "Counters: 2\n\t\tBad Lines=0"),
            ("INFO", "Number of empty REGIONINFO_QUALIFIER rows in hbase:meta: 0"),
            ("INFO", f"Trying to load hfile={PATH} first=Optional[a] last=Optional[b]"),
            ("INFO", f"Validating hfile at {PATH} for inclusion in store f"),
        ):
            with self.subTest(text):
                self.assertEqual(ids(record(level, text)), [])

    def test_a_cause_is_found_at_the_end_of_long_text_without_levels(self):
        filler = "Table " * 20000 + "\n" + "a quiet line (of prose)\n" * 30000
        self.assertEqual(findings(filler + NO_BLOCK)[0]["line"], 30002)

    def test_the_tables_are_well_formed(self):
        def named(pattern, path):
            return set(re.findall(pattern, path.read_text()))

        table = ROOT / "core/findings/message_sets.c"
        with_messages = named(r'\{"([a-z]+\.[a-z_]+)"', table)
        known = set(ids("", "--list"))
        self.assertLessEqual(with_messages, known)
        in_context = named(r'"([a-z]+\.[a-z_]+)"', ROOT / "core/ops/explain/context.c") & known
        self.assertLessEqual(in_context, with_messages)
        # The index takes a part by its first four bytes, at the start of a word.
        text = re.sub(r'"\s+"', "", table.read_text().partition("hf_message_sets[]")[2])
        for line in re.findall(r'[^"\n]*?(?=\\n)', text.replace("\\n", "\\n\n")):
            message, *parts = line.split("|")
            for part in parts or filter(None, [message]):
                self.assertRegex(part, r"^[A-Za-z](?!.{0,2}(\*|\.\.\.)).{3}")
