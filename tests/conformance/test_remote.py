"""Commands give on real HDFS and S3 what they give on local copies of the same files."""

import contextlib
import filecmp
import getpass
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import Cell, Cluster, ConformanceTest, driver, parse_tsv, write_site
from harness.table import LOADER
from servers import S3, Hdfs, HttpFs, Kerberos
from servers.service import conda_package

SAMPLES = Path(__file__).resolve().parents[2] / "samples"
ODD = "a b+c%20d&e=f?g#h;é漢'(x),~*"
ENTRIES = 1010
COLUMNS = ["--columns", "HBASE_ROW_KEY,d:name,d:count=long", "--ts", 7]
SPLITS = ["--splits", SAMPLES / "splits.txt"]


def make_inputs(folder):
    shutil.copytree(SAMPLES, folder / "samples")
    shutil.copy(SAMPLES / "items.hfile", folder / "samples/broken-staging/d" / ODD)
    noise = random.Random(9).randbytes
    rows = [b"row-%06d" % number for number in range(5000)]
    large = [Cell(row, b"d", b"q", 1, value=noise(2000).hex().encode()) for row in rows]
    driver().write(folder / "large", large)
    (folder / ".large.crc").unlink(missing_ok=True)
    (folder / "parts").mkdir()
    for number in range(ENTRIES):
        # HDFS lists these after the plain names or before them, and S3 escapes them.
        name = f"{'é +'[number % 3]}{number}"
        (folder / "parts" / name).write_text(f"item-{number:04}\t{name}\t{number}\n")


class AsLocal:
    """The tests of any store. A class has `store`, with the files of `local` at `remote`."""

    @classmethod
    def setUpClass(cls):
        cls.resources = contextlib.ExitStack()
        cls.addClassCleanup(cls.resources.close)
        cls.store = cls.start_store(cls.resources.enter_context)
        top = Path(cls.resources.enter_context(tempfile.TemporaryDirectory(prefix="hfsh-test-")))
        cls.local, cls.remote = str(top / ODD), f"{cls.store.root}/{ODD}"
        make_inputs(top / ODD)
        files = [file for file in top.rglob("*") if file.is_file()]
        cls.store.upload({f"/{file.relative_to(top)}": file for file in files})

    def attempt(self, *argv, stdin="", **env):
        return subprocess.run(
            ["hfsh", *map(str, argv)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | self.store.env | {"SOURCE_DATE_EPOCH": "1"} | env,
        )

    def succeed(self, *argv, **env):
        done = self.attempt(*argv, **env)
        self.assertEqual(done.returncode, 0, done.stdout[-2000:] + done.stderr)
        return done.stdout

    def assert_alike(self, *argv, status=0):
        """Runs a command in both places, for which @ stands. Returns its output."""
        outputs = []
        for place in (self.local, self.remote):
            done = self.attempt(*(str(word).replace("@", place) for word in argv))
            self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr)
            outputs.append(done.stdout.replace(place.removesuffix(ODD), "@"))
        # A fix suits its file system, down to how it spells a path.
        outputs = [
            re.sub('mv -n .*"', 'mv"', outputs[0]),
            re.sub('hadoop fs -mv .*"', 'mv"', outputs[1]),
        ]
        self.assertEqual(*(output.splitlines() for output in outputs))
        return outputs[0]

    def assert_same_directory(self, name):
        """The same bytes under the same names, as curl finds them."""
        local = Path(self.local, name)
        self.assertEqual(self.store.names(f"/{ODD}/{name}"), sorted(os.listdir(local)))
        for family in filter(Path.is_dir, local.iterdir()):
            remote = f"/{ODD}/{name}/{family.name}"
            contents = [self.download(f"{remote}/{file}") for file in self.store.names(remote)]
            self.assertTrue(sorted(contents) == sorted(map(Path.read_bytes, family.iterdir())))

    def download(self, path):
        return self.store.curl(self.store.download_url(path))

    def test_dump(self):
        self.assertEqual(len(parse_tsv(self.assert_alike("dump", "@/large", "--format=tsv"))), 5000)
        self.assertIn("item-", self.assert_alike("dump", "@/samples/table"))

    def test_verify(self):
        for name, status in {"large": 0, "samples/table": 0, "samples/broken-staging": 1}.items():
            with self.subTest(name):
                report = self.assert_alike("verify", "--json", f"@/{name}", status=status)
                self.assertGreater(json.loads(report)["cells"], 0)
        self.assert_alike("verify", "--json", "@/samples/staging", "--table-dir", "@/samples/table")

    def test_diff(self):
        edited = "@/samples/items-edited.hfile"
        self.assertIn("item-", self.assert_alike("diff", "@/samples/items.hfile", edited, status=1))
        self.succeed("diff", f"{self.local}/large", f"{self.remote}/large")

    def test_get_and_scan(self):
        self.assertIn("row-003333", self.assert_alike("get", "@/large", "row-003333"))
        self.assertIn("item-", self.assert_alike("scan", "@/samples/table", "--versions=all"))

    def test_the_shell(self):
        edits = "put new d:q value --ts 1; get new; save"
        self.assertIn(
            "value", self.assert_alike("@/samples/items.hfile", "-c", f'{edits} "@/saved"')
        )
        self.assertIn("value", self.assert_alike("get", "@/saved", "new"))

    def test_import_of_more_than_a_page_of_files(self):
        self.assert_alike("import", "-q", "@/parts", *COLUMNS, *SPLITS, "-o", "@/imported")
        cells = parse_tsv(self.assert_alike("scan", "@/imported", "--format=tsv"))
        self.assertEqual(len(cells), 2 * ENTRIES)
        self.assert_same_directory("imported")

    def test_repair(self):
        self.assert_alike("repair", "-q", "@/samples/broken-staging", "-o", "@/repaired")
        self.assert_same_directory("repaired")
        self.assertIn("item-", self.assert_alike("scan", "@/repaired"))

    def test_a_large_file_is_written_and_replaced_only_when_asked(self):
        self.assert_alike("write", "@/samples/items.hfile", "-o", "@/copy")
        self.assert_alike("write", "@/large", "-o", "@/copy", status=2)
        self.assert_alike("write", "@/large", "-o", "@/copy", "--force")
        self.assertTrue(self.download(f"/{ODD}/copy") == Path(self.local, "copy").read_bytes())

    def test_a_write_that_fails_late_leaves_nothing(self):
        damaged = bytearray(Path(self.local, "large").read_bytes())
        damaged[-1_000_000] ^= 1
        (self.scratch / "damaged").write_bytes(damaged)
        before = self.store.names(f"/{ODD}")
        for options in ([], ["--staging"]):
            done = self.attempt(
                "write", self.scratch / "damaged", "-o", f"{self.remote}/x", *options
            )
            self.assertEqual(done.returncode, 1, done.stderr)
        self.assert_nothing_added(before)

    def assert_nothing_added(self, before):
        self.assertEqual(self.store.names(f"/{ODD}"), before)

    def assert_trouble(self, cause, *argv, **env):
        done = self.attempt(*argv, **env)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, cause)


class WithoutKerberos(AsLocal):
    """What holds through a NameNode and through HttpFS."""

    def test_owners_and_modes_count(self):
        staging = f"{self.store.root}/owned"
        self.succeed("write", SAMPLES / "items.hfile", "--staging", "-o", staging)
        self.assertEqual(json.loads(self.succeed("verify", "--json", staging))["ok"], True)
        report = json.loads(
            self.attempt("verify", "--json", staging, HADOOP_USER_NAME="other").stdout
        )
        self.assertIn("permission", str([finding["id"] for finding in report["findings"]]))
        copy = ["write", staging, "-o", f"{staging}/copy"]
        self.assert_trouble("Permission denied", *copy, HADOOP_USER_NAME="other")

    def test_a_copy_of_a_private_file_is_private(self):
        private, staging = self.scratch / "private", f"{self.store.root}/private"
        shutil.copy(SAMPLES / "items.hfile", private)
        private.chmod(0o600)
        self.succeed("write", private, "--staging", "-o", staging)
        self.succeed("write", staging, "-o", f"{staging}-copy")
        self.succeed("write", SAMPLES / "items.hfile", "-o", f"{staging}-copy", "--force")
        for path in (staging, f"{staging}-copy"):
            self.assertIn("item-", self.succeed("dump", path))
            self.assert_trouble("Permission denied", "dump", path, HADOOP_USER_NAME="other")

    def change(self, path, operation):
        self.store.curl("--request", "PUT", self.store.url(path, operation))

    def rights(self, path):
        """The modes and the ACLs of a staging directory, its family and its file."""
        paths = [path, f"{path}/d", f"{path}/d/{self.store.names(f'{path}/d')[0]}"]
        replies = [self.store.curl(self.store.url(path, "GETACLSTATUS")) for path in paths]
        acls = [json.loads(reply)["AclStatus"] for reply in replies]
        return [(acl["permission"], acl["entries"]) for acl in acls]

    def open_input(self):
        """An HFile that anyone may read, and only its owner write."""
        self.change("/open", "MKDIRS&permission=755")
        self.store.curl(
            "--upload-file",
            SAMPLES / "items.hfile",
            self.store.url("/open/0a", "CREATE&overwrite=true"),
        )
        return f"{self.store.root}/open/0a"

    def test_the_umask_and_default_acls_apply_as_for_java(self):
        (self.scratch / "local/d").mkdir(parents=True)
        shutil.copy(SAMPLES / "items.hfile", self.scratch / "local/d/0a")
        write_site(self.scratch / "core-site.xml", {"fs.permissions.umask-mode": "027"})
        shutil.copy(self.store.conf / "hdfs-site.xml", self.scratch)
        for place in ("/masked", "/granting"):
            self.change(place, "MKDIRS")
        self.change("/granting", "MODIFYACLENTRIES&aclspec=default:user:hbase:rwx")
        put = ["-Dfs.permissions.umask-mode=027", "-put", self.scratch / "local"]
        for place in ("/masked", "/granting"):
            self.store.tool("fs.FsShell", *put, f"{place}/java")
            write = [
                "write",
                self.open_input(),
                "--staging",
                "-o",
                f"{self.store.root}{place}/ours",
            ]
            self.succeed(*write, HADOOP_CONF_DIR=str(self.scratch))
            self.assertEqual(self.rights(f"{place}/ours"), self.rights(f"{place}/java"))
        self.assertNotEqual(self.rights("/masked/ours"), self.rights("/granting/ours"))

    def start_hbase(self, name, **options):
        root = getattr(self.store, "rpc_root", self.store.root)
        hbase = Cluster(self.scratch).start(f"{root}/{name}", {"fs.defaultFS": root}, **options)
        self.addCleanup(hbase.driver.close)
        self.addCleanup(hbase.stop)
        return hbase

    def test_the_edits_of_an_open_log_are_seen(self):
        table = self.start_hbase("live").create_table({"d": {}}, name="logged")
        for batch in range(2):
            rows = [b"%d-%03d" % (batch, number) for number in range(100)]
            table.mutate([Cell(row, b"d", b"q", 1, value=row * 200) for row in rows])
            scan = ["scan", f"{self.store.root}/live/data/default/logged", "--format=tsv"]
            cells = parse_tsv(self.succeed(*scan))
            self.assertEqual((len(cells), cells), (100 * (batch + 1), table.scan()))


class OnHttpFs(WithoutKerberos, ConformanceTest):
    @staticmethod
    def start_store(keep):
        return keep(HttpFs())

    def test_the_option_can_name_it(self):
        path = f"{self.store.rpc_root}/{ODD}/large"
        self.succeed(
            "diff", f"{self.local}/large", path, "--webhdfs", f"127.0.0.1:{self.store.port}"
        )


class OnHdfs(WithoutKerberos, ConformanceTest):
    @staticmethod
    def start_store(keep):
        return keep(Hdfs())

    def test_each_way_to_give_the_address(self):
        path, web = f"/{ODD}/samples/items.hfile", self.store.web.removeprefix("http://")
        expected = self.succeed("dump", SAMPLES / "items.hfile")
        self.assertEqual(self.succeed("dump", f"hdfs://{path}"), expected)
        self.assertEqual(
            self.succeed("dump", f"webhdfs://{web}{path}", HADOOP_CONF_DIR=""), expected
        )
        named = ["dump", self.store.root + path, "--webhdfs", web]
        self.assertEqual(self.succeed(*named, HADOOP_CONF_DIR=""), expected)
        rpc = self.store.root.replace("hdfs:", "webhdfs:")
        self.assert_trouble("not its RPC port", "dump", rpc + path)

    def test_hbase_on_this_hdfs_loads_what_was_imported_for_its_table(self):
        hbase = self.start_hbase("hbase")
        family = {"COMPRESSION": "GZ", "DATA_BLOCK_ENCODING": "FAST_DIFF"}
        table = hbase.create_table({"d": family}, [b"item-0300", b"item-0700"], name="items")
        site, staging = {"HBASE_CONF_DIR": str(hbase.conf)}, f"{self.store.root}/for-hbase"

        # The parts lie in a private directory, so this also shows that private files load.
        self.succeed(
            "import", f"{self.local}/parts", *COLUMNS, "--table=items", "-o", staging, **site
        )
        report = json.loads(self.succeed("verify", "--json", staging, "--table=items", **site))
        self.assertEqual([file["fate"] for file in report["loads"][0]["files"]], ["loaded"] * 3)
        written = parse_tsv(self.succeed("scan", staging, "--format=tsv"))
        file = f"{staging}/d/{self.store.names('/for-hbase/d')[0]}"
        self.assertRegex(hbase.driver.hfile("-m", "-f", file).out, "compression=gz(?s:.*)FAST_DIFF")

        outcome = table.load(staging)
        self.assertEqual(outcome.status, 0, outcome.log)
        self.assertNotIn("Splitting", outcome.log)
        self.assertEqual((len(written), table.scan()), (2 * ENTRIES, written))
        self.assertEqual(parse_tsv(self.succeed("scan", table.directory, "--format=tsv")), written)

    def test_another_user_loads_what_a_default_acl_grants(self):
        self.change("/shared", "MKDIRS&permission=777")
        self.change("/shared", "MODIFYACLENTRIES&aclspec=default:user:hbase:rwx,default:other::r-x")
        self.change("/of-hbase", "MKDIRS")
        self.change("/of-hbase", "SETOWNER&owner=hbase")
        hbase = self.start_hbase("of-hbase", user="hbase")
        staging = f"{self.store.root}/shared/by-ada"
        self.succeed("write", self.open_input(), "--staging", "-o", staging, HADOOP_USER_NAME="ada")
        cells = parse_tsv(self.succeed("scan", staging, "--format=tsv"))

        copying = "-Dalways.copy.files=true"

        def findings(user, *options):
            done = self.attempt("verify", "--json", staging, *options, HADOOP_USER_NAME=user)
            listed = json.loads(done.stdout)["findings"]
            return {found["id"]: found for found in listed if found["severity"] != "note"}

        def assert_loads(user, is_loaded, *options):
            self.assertEqual("load.permission" not in findings(user, *options), is_loaded)
            table = hbase.create_table({"d": {}})
            loader = [hbase.home / "bin/hbase", LOADER, "-Dhbase.bulkload.retries.number=1"]
            env = os.environ | {"HADOOP_USER_NAME": user}
            subprocess.run([*loader, *options, staging, table.name], env=env, capture_output=True)
            self.assertEqual(table.scan(), cells if is_loaded else [])

        def fix(finding):
            self.store.tool("fs.FsShell", *finding["command"].split()[2:])

        self.assertEqual(findings("ada"), {})
        assert_loads("hbase", True, copying)
        self.store.tool("fs.FsShell", "-chmod", "-R", "g-w", staging)
        assert_loads("hbase", False, copying)
        fix(findings("ada")["load.acl_mask"])
        assert_loads("hbase", True, copying)
        self.assertEqual(findings(getpass.getuser()), {})  # the superuser
        assert_loads("hbase", False)
        fix(findings("hbase")["load.permission"])
        assert_loads("hbase", True)

    def test_the_usual_directories_are_tried(self):
        """In a mount namespace of its own, whose /etc is a folder of the test's."""
        shutil.copytree(self.store.conf, self.scratch / "hadoop/conf")
        write_site(self.scratch / "hbase/conf/hbase-site.xml", {"hbase.rootdir": "/usual"})
        table = SAMPLES / "table"
        files = [file for file in table.rglob("*") if file.is_file()]
        self.store.upload(
            {f"/usual/data/default/items/{file.relative_to(table)}": file for file in files}
        )
        mount = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /etc && "$@"', self.scratch]
        verify = ["hfsh", "verify", SAMPLES / "staging", "--table=items"]
        env = {"PATH": os.environ["PATH"], "HADOOP_USER_NAME": getpass.getuser()}
        for more, status in (({}, 0), ({"HBASE_CONF_DIR": ""}, 2), ({"HADOOP_CONF_DIR": ""}, 2)):
            done = subprocess.run([*mount, *verify], env=env | more, capture_output=True)
            self.assertEqual(done.returncode, status, done.stderr)


class BesideAnObserver(AsLocal):
    def test_the_observer_is_not_read(self):
        self.store.upload({"/late": SAMPLES / "items.hfile"})
        stale = self.store.url("/", "LISTSTATUS").replace(self.store.web, self.store.observer_web)
        self.assertNotIn("late", str(json.loads(self.store.curl(stale))["FileStatuses"]))
        url = self.store.observer_web.replace("https:", "swebhdfs:").replace("http:", "webhdfs:")
        self.assert_trouble("observer", "verify", f"{url}/", HFSH_RETRIES="1")
        self.assertIn("item-", self.succeed("dump", f"{self.store.root}/late"))


class OnHdfsPair(BesideAnObserver, ConformanceTest):
    @staticmethod
    def start_store(keep):
        return keep(Hdfs(observer=True))


class OnSecureHdfs(BesideAnObserver, ConformanceTest):
    @staticmethod
    def start_store(keep):
        return keep(Hdfs(keep(Kerberos()), observer=True))

    def tokens(self):
        """How many the NameNode has made, and how many of those it still holds."""
        state = self.store.curl(
            f"{self.store.web}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystem"
        )
        made = self.store.log("namenode").count("Creating password for identifier")
        return made, json.loads(state)["beans"][0]["CurrentTokensCount"]

    def test_one_token_serves_a_run(self):
        made, held = self.tokens()
        self.succeed("repair", f"{self.remote}/samples/broken-staging", "-o", f"{self.remote}/one")
        self.assertEqual(self.tokens(), (made + 1, held))

    def test_without_a_ticket_it_says_to_get_one(self):
        none = str(self.scratch / "none")
        self.assert_trouble("kinit", "dump", f"{self.remote}/large", KRB5CCNAME=none)

    def test_a_delegation_token_stands_in_for_a_ticket(self):
        tokens = self.scratch / "tokens"
        self.store.tool("hdfs.tools.DelegationTokenFetcher", tokens)
        shutil.copy(tokens, newer := self.scratch / "newer")
        self.store.tool(
            "security.token.DtUtilShell", "append", "-format", "protobuf", tokens, newer
        )
        self.assertEqual(
            [file.read_bytes()[:5] for file in (tokens, newer)], [b"HDTS\0", b"HDTS\1"]
        )
        for files in (str(tokens), f"{self.scratch}/absent,{newer}"):
            env = {"KRB5CCNAME": str(self.scratch / "none"), "HADOOP_TOKEN_FILE_LOCATION": files}
            self.succeed(
                "write", f"{self.remote}/large", "-o", f"{self.remote}/by-token", "--force", **env
            )
            self.succeed("diff", f"{self.local}/large", f"{self.remote}/by-token")

        self.store.tool("hdfs.tools.DFSAdmin", "-rollEdits")
        observe = ["verify", f"{self.store.root}/", "--webhdfs", self.store.observer_web]
        self.store.wait_until(
            lambda: "InvalidToken" not in self.attempt(*observe, HFSH_RETRIES="0", **env).stderr
        )
        self.assert_trouble("standby or an observer", *observe, HFSH_RETRIES="0", **env)

    def test_the_certificate_is_verified(self):
        url = self.store.web.replace("https:", "swebhdfs:") + f"/{ODD}/samples/items.hfile"
        self.assertIn("item-", self.succeed("dump", url, HADOOP_CONF_DIR=""))
        self.assert_trouble("certificate", "dump", url, CURL_CA_BUNDLE="", SSL_CERT_FILE="")


class OnS3(AsLocal, ConformanceTest):
    @staticmethod
    def start_store(keep):
        return keep(S3())

    def assert_nothing_added(self, before):
        super().assert_nothing_added(before)
        self.assertEqual(self.store.unfinished_uploads(), [])

    def test_a_wrong_key_is_named(self):
        dump = ["dump", f"{self.remote}/large"]
        self.assert_trouble("check the secret key", *dump, AWS_SECRET_ACCESS_KEY="other")

    def test_a_commit_copies_a_file_of_more_than_one_part(self):
        output, text = f"{self.store.root}/huge", self.scratch / "text"
        text.write_text("a\t1\n")
        words = ["import", text, "--columns=HBASE_ROW_KEY,d:q", "-o", output]
        work = json.loads(self.succeed(*words, "--shuffle=plan"))["work"]
        with text.open("w") as lines:
            for number in range(5400):
                print(f"{number:06}\td:q\t1\tPut\t{f'{number:010}' * 10_000}", file=lines)
        self.succeed("write", text, "--from=tsv", "-o", self.scratch / "file")
        self.assertGreater((self.scratch / "file").stat().st_size, 512 << 20)
        part = f"{work.removeprefix(self.store.root)}/part"
        (self.scratch / "empty").touch()
        self.store.upload(
            {f"{part}/d/0a": self.scratch / "file", f"{part}/_SUCCESS": self.scratch / "empty"}
        )
        self.succeed(*words, "--shuffle=commit", "--work", work, stdin="part\n")
        self.assertEqual(self.store.names("/huge"), ["_SUCCESS", "d"])
        self.store.curl("--output", self.scratch / "back", self.store.download_url("/huge/d/0a"))
        self.assertTrue(filecmp.cmp(self.scratch / "file", self.scratch / "back", shallow=False))


class OnS3WithOlderLibcurl(OnS3):
    libcurl = "7.81"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.library = conda_package("libcurl", cls.libcurl) / "lib" / "libcurl.so.4"

    def attempt(self, *argv, **env):
        return super().attempt(*argv, LD_LIBRARY_PATH=str(self.library.parent), **env)

    def test_it_is_the_one_in_use(self):
        done = self.attempt("dump", f"{self.remote}/samples/items.hfile", LD_DEBUG="bindings")
        self.assertRegex(done.stderr, f"to {re.escape(str(self.library))} .*curl_multi_perform")


class OnS3WithNewerLibcurl(OnS3WithOlderLibcurl):
    libcurl = "8.14.1"
