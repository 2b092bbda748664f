"""usage: seeds.py TARGET FOLDER. Writes a fuzz target's first inputs."""

import hashlib
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
DATA = ROOT / "tests/data"
SPECIMENS = sorted((DATA / "hfiles").glob("*.hfile"))
ENCODINGS = ["none", "prefix", "diff", "fast_diff", "row_index_v1"]
LONGEST = 8192
NEXT = b"\n--\n"
FILTERS = [
    b"(PrefixFilter('a') OR SKIP ValueFilter(!=, 'regexstring:^[a-c]\\d+$'))",
    b"KeyOnlyFilter(true)",
    b"WHILE RowFilter(<=, 'binary:m') AND PageFilter(2) OR InclusiveStopFilter('a''b')",
    b"SingleColumnValueExcludeFilter('f', 'p', =, 'substring:A', true, false)",
    b"SingleColumnValueFilter('f', 'q', >, 'binaryprefix:a') AND FirstKeyOnlyFilter()",
    b"DependentColumnFilter('f', 'p', true, =, 'regexstringnocase:(?m)\\Qa\\E\\p{Alpha}')",
    b"ColumnRangeFilter('', true, 'q', false) OR MultipleColumnPrefixFilter('p', '\\x00')",
    b"TimestampsFilter(1, 2) AND ColumnPaginationFilter(1, 1) OR ColumnCountGetFilter(2)",
    b"ColumnValueFilter('f', 'p', >=, 'binary:a') OR ColumnPrefixFilter('q')",
    b"FamilyFilter(=, 'binary:f') AND QualifierFilter(<, 'binary:q')",
]


def hfsh(*words):
    return subprocess.run(["hfsh", *map(str, words)], capture_output=True, check=False).stdout


def files_that_start(start):
    folders = [SAMPLES, ROOT / "tests/data", *map(Path, os.environ.get("HFSH_CORPUS", "").split())]
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    for path in paths:
        with path.open("rb") as file:
            content = file.read(LONGEST + 1)
        if content.startswith(start):
            yield content


def small_files():
    yield from (content for content in files_that_start(b"DATABLK") if len(content) <= LONGEST)
    yield from (path.read_bytes() for path in SPECIMENS if path.stat().st_size <= LONGEST)
    sizes = ["--block-size=64", "--index-block-size=64", "--bloom-block-size=16", "--limit=12"]
    with tempfile.TemporaryDirectory() as folder:
        for encoding in ENCODINGS:
            path = Path(folder, encoding)
            tagged = ROOT / "tests/data/hfiles/tags-compressed.hfile"
            hfsh("write", tagged, "-o", path, "--encoding", encoding, *sizes)
            yield path.read_bytes()


def described_specimens():
    for path in SPECIMENS:
        info = json.loads(hfsh("info", path, "--json"))
        if info.get("encoding") and info["cells"]:
            yield path, info


def payloads(encoding):
    for path, info in described_specimens():
        if info["encoding"].lower() == encoding:
            compressed = info["file_info"].get("hfile.TAGS_COMPRESSED") == "true"
            flags = info["tags"] | compressed << 1 | info["sequence_ids"] << 2
            for block in (0, 1):
                yield bytes([flags]) + hfsh("blocks", path, "--block", block, "--payload")


def packed_payloads():
    for path, info in described_specimens():
        if path.name.startswith("codec-"):
            block = path.read_bytes()
            end = int.from_bytes(block[29:33], "big")
            yield bytes([info["trailer"]["codec_ordinal"]]) + block[14:16] + block[33:end]


def file_of_root(root, path, keeps=lambda number, cell: number < 4):
    """In the form that root.c reads."""
    content = path.read_bytes()
    if content.startswith(b"DATABLK"):
        cells = hfsh("dump", path, "--format=tsv").splitlines(keepends=True)
        content = b"@" + b"".join(cell for at, cell in enumerate(cells) if keeps(at, cell))
    elif path.parent.name == ".filelist":
        content = b"#" + content[4:-4]
    return os.fsencode(path.relative_to(root)) + b"\n" + content


def files_of_root(root, *patterns, **how):
    paths = sorted(path for pattern in patterns for path in root.glob(pattern + "/**/*"))
    return [file_of_root(root, path, **how) for path in paths if path.is_file()]


def roots():
    for table in ["split", "merge", "tracked", "mob"]:
        yield files_of_root(DATA / "root", f"data/*/{table}", f"mobdir/data/*/{table}")
    for holder in ["data/*/clone", ".hbase-snapshot"]:
        yield files_of_root(DATA / "root", holder, "data/*/source", "archive")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(DATA / "logs/history.tar.xz") as archive:
            archive.extractall(folder)
        root = Path(folder, "edited")
        table, logs = files_of_root(root, "data/*/t"), files_of_root(root, "WALs")
        edits = os.fsencode(next(root.glob("data/*/t/*/recovered.edits")).relative_to(root))
        for log in logs:
            yield [*table, log]
            yield [*table, edits + b"/0000000000000000099\n" + log.partition(b"\n")[2]]


def phoenix_roots():
    root = DATA / "phoenix"

    def describes_sales(number, cell):
        return b"SHOP\\x00SALES" in cell and not cell.endswith(b"\t\n") and b":_0" not in cell

    catalog = files_of_root(root, "data/*/SYSTEM.CATALOG", keeps=describes_sales)
    files = files_of_root(root, "data/*/SHOP.SALES") + catalog
    # Short timestamps, and no descriptors, leave room for it all.
    files = [re.sub(rb"\t\d{13}\t", b"\t1\t", file) for file in files if b".tabledesc" not in file]
    packed = b"\t0:IMMUTABLE_STORAGE_SCHEME\t1\tPut\t\\x8"
    return [files, [file.replace(packed + b"1", packed + b"2") for file in files]]


def logs():
    sets = (ROOT / "core/findings/message_sets.c").read_text()
    messages = [text.encode() for text in re.findall(r'"([^"|\\]{16,})', sets)]
    trace = (
        b"2024-03-01 10:00:00,000 ERROR [main] tool.BulkLoadHFilesTool: %b\njava.io.IOException: %b"
        b"\n\tat org.apache.hadoop.hbase.io.hfile.HFile.createReader(HFile.java:1)\n"
        b"Caused by: java.lang.IllegalArgumentException: %b\r\n\t... 5 more\n"
    )
    return [trace % tuple(messages[at : at + 3]) for at in range(0, len(messages) - 2, 3)]


def records_and_settings():
    """Each after the byte by which small_file.c chooses its reader."""
    yield from (b"\0" + path.read_bytes() for path in DATA.glob("manifests/*"))
    yield from (b"\1" + path.read_bytes() for path in DATA.glob("checkpoints/*"))
    for path in [SAMPLES / "broken-staging", DATA / "root/data/default/mob"]:
        for line in hfsh("verify", path, "--part=0/1").splitlines():
            yield b"\2" + json.dumps(json.loads(line) | {"size": 1, "modified": 1}).encode()
    settings = {
        "fs.defaultFS": "hdfs://${dfs.nameservices}",
        "dfs.nameservices": "c${env.UNSET:-}",
        "dfs.ha.namenodes.c": "a,b",
        "dfs.namenode.http-address.c.a": "0.0.0.0:1",
        "dfs.namenode.rpc-address.c.a": "127.0.0.1:2",
        "dfs.namenode.http-address.c.b": "[::1]:1",
        "fs.permissions.umask-mode": "u=rwx,g=rx,o=",
    }
    form = "<property><name>{}</name><value>{}</value><final>true</final></property>"
    properties = "".join(form.format(*setting) for setting in settings.items())
    include = '<include href="absent"><fallback><property name="a" value="b"/></fallback></include>'
    yield f"\3<configuration>{properties}{include}</configuration>".encode()
    yield b"\4HDTS\0\1\1a\2id\2pw\x15HDFS_DELEGATION_TOKEN\x0fha-hdfs:cluster\0"
    token = b'\n\2id\x12\2pw\x1a\x15HDFS_DELEGATION_TOKEN"\x0e127.0.0.1:8020'
    yield b"\4HDTS\1\x36\n\x34\n\1a\x12\x2f" + token
    yield b"\5[default]\nregion = a-b ; c\ns3 =\n  endpoint_url = 'd'\n[profile e]\n[services f]\n"
    yield from (b"\6" + path.read_bytes() for path in DATA.glob("parquet/*/*.parquet"))


def replies():
    """Each after the byte by which reply.c chooses its question."""

    def reply(body, head="200"):
        return f"{head}\n\n{body if isinstance(body, str) else json.dumps(body)}".encode()

    file = {"type": "FILE", "length": 4, "fileId": 1, "pathSuffix": "a", "permission": "640"}
    file |= {"modificationTime": 1, "owner": "o", "group": "g", "aclBit": True}
    page = {"partialListing": {"FileStatuses": {"FileStatus": [file]}}, "remainingEntries": 0}
    acl = {"AclStatus": {"entries": ["user:hbase:r--", "group::r--"], "permission": "600"}}
    thrown = {"RemoteException": {"exception": "IllegalArgumentException", "message": "m"}}
    about = reply({"FileStatus": file})
    moved = reply("", "307\nLocation: http://127.0.0.1:1/webhdfs/v1/d?op=OPEN&offset=0")
    keys = reply(
        "<ListBucketResult><IsTruncated>false</IsTruncated><EncodingType>url</EncodingType>"
        "<NextContinuationToken>t</NextContinuationToken><Contents><Key>d/a%20b</Key><Size>4</Size>"
        "<LastModified>2024-03-01T10:00:00Z</LastModified></Contents>"
        "<CommonPrefixes><Prefix>d/e/</Prefix></CommonPrefixes></ListBucketResult>"
    )
    absent = reply("<Error><Code>NoSuchKey</Code></Error>", "404\nx-amz-bucket-region: a-b")
    part = reply("data", '206\nContent-Range: bytes 0-3/4\nContent-Length: 4\nETag: "e"')
    settings = {"uuid": "u", "history": {"uuid": "h"}, "version": {"created": "7000099"}}
    index = reply({"i": {"aliases": {}, "settings": {"index": settings}, "mappings": {}}})
    done = {"_index": "i", "_id": "a", "status": 201, "result": "created"}
    refused = {"status": 400, "error": {"type": "t", "reason": "r", "caused_by": {"reason": "c"}}}
    bulk = reply({"items": [{"index": done}, {"delete": refused}]})
    talks = [
        (0, reply({"DirectoryListing": page})),
        (0, reply(thrown, "400"), reply(page["partialListing"])),
        (1, about, reply(acl)),
        (2, about, *[moved, reply("data")] * 3, about),
        (3, keys),
        (4, absent, absent, keys),
        (5, part, part),
        (6, index, reply({"version": {"number": "7.17.25"}}), bulk),
    ]
    return [bytes([question]) + NEXT.join(answers) for question, *answers in talks]


def seeds(target):
    kind, _, variant = target.partition("-")
    if kind == "root":
        return map(NEXT.join, phoenix_roots() if variant else roots())
    if kind == "explain":
        return logs()
    if kind == "small":
        return records_and_settings()
    if kind == "reply":
        return replies()
    if kind == "arrow":
        formats = b"b c L g d:38,2 d:9,-3,32 d:76,70,256 w:3 tdD tdm tss: tsu:UTC tsn: +l".split()
        return [name + b"\n" + bytes(range(0, 256, 4)) for name in formats]
    if kind == "file":
        return small_files()
    if kind == "encoding":
        return payloads(variant)
    if kind == "codec":
        return packed_payloads()
    if kind == "wal":
        return files_that_start(b"PWAL")
    if kind == "dump":
        paths = [SAMPLES / "markers.hfile", ROOT / "tests/data/hfiles/tags-plain.hfile"]
        return [hfsh("dump", path, "--format", variant, "--limit=5") for path in paths]
    if kind == "schema":
        paths = [SAMPLES / "describe.txt", *SAMPLES.glob("table/.tabledesc/.tableinfo*")]
        return [path.read_bytes() for path in paths]
    if kind == "shell":
        return (ROOT / "tests/cli/shell_scripts.t").read_bytes().split(b"\n  > ")
    if kind == "rows":
        return [
            b'id,d:n=long,HBASE_TS_KEY\r\n"a,""b",5,2023-11-14\r\n\r\nc,,7\n',
            b"T\nid;x\na;1\n",
            b'row\td:a\td:b\nk\\x00\t""\ta"b\n',
            b'{"row": "k", "d:a": -1.50, "d:b": null}\n{"row": "l", "e:c": true}\n',
        ]
    if kind == "filter":
        return FILTERS
    if kind == "catalog":
        catalog = (SAMPLES / "events.json").read_bytes()
        as_text = catalog.replace(b'"rowkey": "s', b'"separator": "_", "rowkey": "s')
        phoenix = catalog.replace(b'"events"', b'"events", "tableCoder": "Phoenix"')
        return [catalog + bytes(18), as_text + b"\x001_2_3", phoenix + b"\0" + b"\x80" * 17]
    if kind == "value":
        array = b"a\0b\0\0\0\x80\x01\x80\x03\0\0\0\x06\0\0\0\x02\x01"
        return [b"\x05\x09" + array, b"\x0a\x01\xc1\x0d3", b"\x0a\x0012.5E3", b"\x0c\x002024-03-01"]
    if kind == "restore":
        return [(SAMPLES.parent / "tests/data/restore/format-1/_RESTORE").read_bytes()]
    if kind == "splits":
        return [(SAMPLES / "splits.txt").read_bytes(), b"\xef\xbb\xbf\\x00\\xFF\r\n'b'\r\n"]
    words = "MAX-2023-11-14T22:13:20.5+01:00|Nov 14, 2023 10:13 PM|now-1h30m|1.5GiB|f\\x3A:q"
    names = "|ns=t=0a-1b_SeqId_4_.2c|HBASE_ROW_KEY,HBASE_TS_KEY+d:n=long,-,d:x"
    return (words + names).encode().split(b"|")


if __name__ == "__main__":
    for seed in seeds(sys.argv[1]):
        Path(sys.argv[2], hashlib.sha1(seed).hexdigest()).write_bytes(seed[:LONGEST])
