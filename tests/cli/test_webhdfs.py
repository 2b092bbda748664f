"""Paths on HDFS, against a mock that fails in the ways that a cluster does."""

import itertools
import json
import socket
from base64 import urlsafe_b64encode

from crafted import make_table
from remote import common
from remote.case import SMALL, RemoteTest, certificate, hfile
from remote.hdfs import (
    NOT_ACTIVE,
    TOKEN,
    MockHdfs,
    MockHttpFs,
    as_json,
    exception,
    name_node,
    operation,
)
from remote.server import ALWAYS, Reply, after, lost_reply, refusal
from roots import TABLE, add_region, log_of, log_path, put, shown


def standby(request, serve=None):
    return exception(
        "StandbyException", "Operation category READ is not supported in state standby"
    )


class HdfsTest(RemoteTest):
    mock = MockHdfs


class Reading(common.Reading, HdfsTest):
    pass


class Writing(common.Writing, HdfsTest):
    def test_a_rename_whose_reply_is_lost_has_succeeded(self):
        self.store.name_node.spoil(lost_reply, operation("RENAME"))
        self.hfsh(*self.write(SMALL), **common.SAME_BYTES)
        self.assert_written(SMALL)

    def test_a_rename_that_is_refused_without_a_cause_fails(self):
        self.store.name_node.spoil(refusal(200, b'{"boolean":false}'), operation("RENAME"))
        self.assert_trouble("refused RENAME", *self.write(SMALL))
        self.assertEqual(self.store.leftovers(), [])

    def test_a_change_counts_only_if_the_reply_says_so(self):
        moved = refusal(307, headers={"Location": self.store.data.url})
        for name, fault in (
            ("MKDIRS", refusal(200)),
            ("MKDIRS", moved),
            ("RENAME", moved),
            ("RENAME", refusal(200, b"<html/>")),
            ("RENAME", refusal(202)),
        ):
            with self.subTest(name):
                self.store.front.spoil(fault, operation(name))
                self.assert_trouble(
                    "not one that WebHDFS|HTTP 307", *self.write(SMALL, "--staging")
                )
                self.assertEqual(self.store.leftovers(), [])


class WritingThroughHttpFs(common.Writing, RemoteTest):
    mock = MockHttpFs

    def test_nothing_is_moved_into_a_directory_that_appears_meanwhile(self):
        for options in ([], ["--staging"]):
            self.store.delete("/out")
            self.store.front.spoil(
                after(lambda: self.store.make_directory("/out")), operation("RENAME")
            )
            self.assert_trouble("already exists", *self.write(SMALL, *options))
            self.assertEqual(self.store.leftovers(), ["/out"])

    def test_a_replacement_that_fails_keeps_the_old_file(self):
        self.store.put("/out", b"old")
        self.store.front.spoil(refusal(403), operation("RENAME"), skip=2)
        self.assert_trouble("HTTP 403", *self.write(SMALL, "--force"))
        self.assertEqual(self.store.files, {"/out": b"old"})


class AnyServer:
    """What a NameNode and HttpFS say in different ways."""

    def put_table(self):
        """One whose cells are all in a log. Returns the command to scan it, and the log's path."""
        make_table(self.scratch / TABLE, {"f": {}})
        add_region("", "", 1, opened_at=1, table=self.scratch / TABLE)
        for file in filter(lambda file: file.is_file(), self.scratch.rglob("*")):
            self.store.put(f"/{file.relative_to(self.scratch)}", file.read_bytes())
        self.store.put(f"/{log_path(1)}", log_of(put("a", "1", 2), put("b", "2", 3)))
        return ["scan", "--format=tsv", f"{self.store.root}/{TABLE}"], f"/{log_path(1)}"

    def test_an_open_log_is_read_past_its_known_size(self):
        scan, log = self.put_table()
        for known in (0, 20, len(self.store.files[log])):
            self.store.known_sizes[log] = known
            self.assertEqual(shown(self.hfsh(*scan)), "a=1 b=2")

    def findings(self, status, *options, **env):
        verify = self.start("verify", "--json", f"{self.store.root}/in", *options, **env)
        return {
            found["id"]: found for found in json.loads(self.finish(verify, status)[0])["findings"]
        }

    def test_an_acl_can_deny_what_the_mode_allows(self):
        self.store.put("/in/d/0a", SMALL)
        self.store.acls["/in/d"] = ["user:bob:r-x"]
        denial = exception("AccessControlException", status=500 if self.mock is MockHttpFs else 403)
        self.store.front.spoil(lambda *_: denial, operation("CHECKACCESS"))
        self.assertIn("load.permission", self.findings(1, HADOOP_USER_NAME="bob"))

    def test_only_an_owner_or_a_superuser_loads_without_a_copy(self):
        self.store.put("/in/d/0a", SMALL)
        self.assertNotIn("load.permission", self.findings(0, HADOOP_USER_NAME="hdfs"))
        self.store.front.spoil(
            lambda *_: exception("AccessControlException"), operation("CHECKACCESS"), times=ALWAYS
        )
        found = self.findings(1, HADOOP_USER_NAME="bob")["load.permission"]
        self.assertRegex(str(found), "belongs to ada.*-chown -R bob")
        self.findings(0, "-Dalways.copy.files=true", HADOOP_USER_NAME="bob")

    def test_a_mask_that_takes_back_a_grant_is_found(self):
        self.store.put("/in/d/0a", SMALL)
        self.store.modes["/in/d/0a"] = "644"
        self.store.acls["/in/d/0a"] = ["group::rw-", "user:bob:r--", "default:user:hbase:rwx"]
        self.assertNotIn("load.acl_mask", self.findings(0))
        self.store.acls["/in/d/0a"].append("user:hbase:rwx")
        self.assertRegex(str(self.findings(0)["load.acl_mask"]), r"user:hbase:rwx.*g\+rwX")


class OnNameNode(AnyServer, HdfsTest):
    pass


class OnHttpFs(AnyServer, RemoteTest):
    mock = MockHttpFs

    def test_a_log_whose_end_is_not_marked_is_trouble(self):
        def unmarked(request, serve):
            return Reply(200, serve(request).body, {"Content-Length": None}, "close")

        def cut(request, serve):
            return Reply(200, serve(request).body[:50], ending="close", chunked=True)

        scan, log = self.put_table()
        self.store.known_sizes[log] = 0
        for fault, cause in ((unmarked, "does not mark the end"), (cut, "closed")):
            self.store.front.faults.clear()
            self.store.front.spoil(
                fault,
                lambda sent: sent.path.endswith(log) and self.store.is_read(sent),
                times=ALWAYS,
            )
            self.assert_trouble(cause, *scan)


class Modes(HdfsTest):
    def modes_given(self):
        asked = [request.query for request in self.store.name_node.requests]
        # A trial, which stays empty, shows what a new directory gets.
        return {
            query["permission"]
            for query in asked
            if "permission" in query and query.get("unmaskedpermission") != "777"
        }

    def copy(self, *options):
        self.hfsh("write", f"{self.store.root}/in/0a", "-o", f"{self.store.root}/out", *options)
        return {self.store.modes[path] for path in self.store.below("/out")}

    def setUp(self):
        super().setUp()
        self.store.put("/in/0a", SMALL)

    def test_an_open_file_gives_the_default(self):
        self.assertEqual(self.copy("--staging"), {"644", "755"})

    def test_the_umask_applies(self):
        for umask, modes in (("002", {"664", "775"}), ("u=rwx,g=rx,o=", {"640", "750"})):
            self.store.delete("/out")
            self.write_site("core-site.xml", {"fs.permissions.umask-mode": umask})
            self.assertEqual(self.copy("--staging"), modes)

    def test_a_default_acl_applies_in_place_of_the_umask(self):
        self.store.modes["/in/0a"], self.store.acls["/"] = "644", ["default:user:hbase:rwx"]
        self.assertEqual(self.copy("--staging"), {"664", "775"})
        self.store.delete("/out")
        self.store.modes["/in/0a"] = "600"
        self.assertEqual(self.copy("--staging"), {"600", "700"})

    def test_a_copy_is_never_wider_than_its_source(self):
        self.store.modes["/in/0a"] = "640"
        self.assertEqual(self.copy("--staging"), {"640", "750"})
        self.assertEqual(self.modes_given(), {"600", "700", "640", "750"})

    def test_another_group_gets_nothing(self):
        self.store.modes["/in"], self.store.groups["/in"] = "750", "hbase"
        self.assertEqual(self.copy("--staging"), {"600", "700"})

    def test_a_replaced_file_keeps_its_mode_and_group(self):
        self.store.put("/out", b"old")
        self.store.modes["/out"], self.store.groups["/out"] = "660", "hbase"
        self.assertEqual((self.copy("--force"), self.store.groups["/out"]), ({"660"}, "hbase"))

    def test_modes_pass_between_here_and_there(self):
        self.store.modes["/in/0a"] = "600"
        self.hfsh("write", f"{self.store.root}/in/0a", "-o", "here")
        self.assertEqual((self.scratch / "here").stat().st_mode & 0o777, 0o600)
        self.hfsh("-c", f"dump here > {self.store.root}/text")
        self.assertEqual(self.modes_given(), {"600"})


class Addresses(HdfsTest):
    def setUp(self):
        super().setUp()
        self.store.put("/0a", hfile(2))

    def configure(self, settings):
        self.write_site("hdfs-site.xml", settings)

    def configure_service(self, *addresses):
        nodes = {f"dfs.namenode.http-address.ns.n{i}": at for i, at in enumerate(addresses)}
        names = ",".join(f"n{i}" for i in range(len(addresses)))
        self.configure({"dfs.nameservices": "ns", "dfs.ha.namenodes.ns": names, **nodes})

    def closed_port(self):
        unheard = socket.socket()
        self.addCleanup(unheard.close)
        unheard.bind(("127.0.0.1", 0))
        return "{}:{}".format(*unheard.getsockname())

    def test_the_option_gives_the_address(self):
        url = "hdfs://hadoop.Master:8020/0a"
        self.assertIn("row-000511", self.hfsh("dump", url, "--webhdfs", self.store.front.address))
        self.assertEqual({sent.query["user.name"] for sent in self.store.front.requests}, {"ada"})

    def test_the_configuration_gives_the_port(self):
        self.configure({"dfs.namenode.http-address": f"0.0.0.0:{self.store.front.server_port}"})
        self.assert_reads_as("hdfs://127.0.0.1:8020/0a", hfile(2))

    def test_a_dead_node_and_a_standby_are_passed_over_once(self):
        idle = self.keep(name_node(standby, state=Reply(404)))  # as before Hadoop had that page
        self.configure_service(self.closed_port(), idle.address, self.store.front.address)
        self.assert_reads_as("hdfs://ns/0a", hfile(2), HFSH_RETRIES=0)
        self.assertEqual(len(idle.requests), 1)

    def test_an_observer_is_never_read(self):
        observer = self.keep(name_node(self.store.serve_names, state=NOT_ACTIVE))
        self.configure_service(observer.address, self.store.front.address)
        self.assert_reads_as("hdfs://ns/0a", hfile(2))
        self.assert_trouble("observer", "dump", f"webhdfs://{observer.address}/0a")
        observer.pages["/isActive"] = Reply(503)
        self.assert_reads_as("hdfs://ns/0a", hfile(2))
        self.assertEqual(observer.requests, [])

    def test_one_address_stands_for_one_cluster(self):
        given = ["--webhdfs", self.store.front.address]
        self.assert_trouble(
            "two clusters, but --webhdfs", "diff", "hdfs://a/0a", "hdfs://b/0a", *given
        )
        self.assert_trouble(
            "two clusters", "write", "hdfs://a:1/0a", "-o", "hdfs://a:2/out", *given
        )
        self.assertEqual(self.store.front.requests, [])
        self.assert_trouble("two clusters", "-c", "info hdfs://a/0a; info hdfs://b/0a", *given)
        self.hfsh("diff", "hdfs://a/0a", "hdfs://A:8020/0a", *given)

    def test_a_failover_midway_is_followed(self):
        successor = self.keep(name_node(self.store.serve_names))
        self.configure_service(self.store.front.address, successor.address)
        self.store.front.spoil(standby, operation("OPEN"), skip=1, times=ALWAYS)
        successor.spoil(standby)  # for a moment, neither is active
        self.assert_reads_as("hdfs://ns/0a", hfile(2))

    def test_a_service_without_an_active_node_is_trouble(self):
        self.configure_service(
            self.keep(name_node(standby, state=NOT_ACTIVE)).address, self.closed_port()
        )
        self.assert_trouble("none of the 2 NameNodes is active", "dump", "hdfs://ns/0a")

    def test_a_delegation_token_goes_only_to_its_own_service(self):
        def counted(*fields):
            return b"".join(bytes([len(field)]) + field.encode() for field in fields)

        kinds = {"HDFS_DELEGATION_TOKEN": ["ha-hdfs:other", "ha-hdfs:ns", "127.0.0.1:8020"]}
        kinds = {"HBASE_AUTH_TOKEN": ["127.0.0.1:9000"], **kinds}
        tokens = {at: counted("id", "~~~???", kind, at) for kind in kinds for at in kinds[kind]}
        entries = b"".join(counted(service) + token for service, token in tokens.items())
        file = self.local(b"HDTS\0\4" + entries + b"\0", "tokens")
        for host, service in {
            "ns": "ha-hdfs:ns",
            "localhost": "127.0.0.1:8020",
            "localhost:9000": None,
        }.items():
            self.store.front.requests.clear()
            info = ["info", f"hdfs://{host}/0a", "--webhdfs", self.store.front.address]
            self.hfsh(*info, HADOOP_TOKEN_FILE_LOCATION=file)
            expected = service and urlsafe_b64encode(tokens[service]).decode().rstrip("=")
            self.assertEqual(
                {sent.query.get("delegation") for sent in self.store.front.requests}, {expected}
            )

        def delimited(number, content):
            return bytes([number << 3 | 2, len(content)]) + content

        fields = enumerate([b"id", b"~~~???", b"HDFS_DELEGATION_TOKEN", b"ha-hdfs:ns"], 1)
        message = delimited(1, delimited(2, b"".join(itertools.starmap(delimited, fields))))
        newer = self.local(b"HDTS\1" + bytes([len(message)]) + message, "newer")
        self.local(b"HDTS\0\0\0", "none")
        self.store.front.requests.clear()
        self.hfsh(
            "info", "hdfs://ns/0a", *info[2:], HADOOP_TOKEN_FILE_LOCATION=f"absent, {newer},none"
        )
        expected = urlsafe_b64encode(tokens["ha-hdfs:ns"]).decode().rstrip("=")
        self.assertEqual(
            {sent.query["delegation"] for sent in self.store.front.requests}, {expected}
        )

        self.local(b"HDTS\0\4" + entries[:-1], file)
        self.assert_trouble("tokens: .* no token file", *info, HADOOP_TOKEN_FILE_LOCATION=file)
        self.local(bytes((16 << 20) + 1), file)
        self.assert_trouble("than the limit", *info, HADOOP_TOKEN_FILE_LOCATION=file)

    def test_the_rpc_port_is_recognised(self):
        self.store.front.spoil(refusal(404, b"It looks like you are making an HTTP request"))
        self.assert_trouble("HTTP port, not its RPC port", "dump", f"{self.store.root}/0a")


class OwnTokens(HdfsTest):
    """The NameNode asks for Kerberos, and then takes whoever gives no name."""

    def test_one_serves_until_it_expires_and_the_last_is_cancelled(self):
        made, cancelled = [], []

        def serve(request, serve):
            query = request.query
            if "user.name" in query:
                return Reply(401, headers={"WWW-Authenticate": "Negotiate"})
            if query["op"] == "CANCELDELEGATIONTOKEN":
                cancelled.append(query["token"])
                return Reply()
            if query.get("delegation") == "token-0" and len(self.store.data.requests) > 4:
                return exception("InvalidToken", "token has expired")
            if query["op"] == "OPEN" and "delegation" not in query:
                made.append(f"token-{len(made)}")
                request.target += f"&delegation={made[-1]}"
            return serve(request)

        for number in range(40):
            self.store.put(f"/in/{number:02}", SMALL)
        self.store.front.spoil(serve, times=ALWAYS)
        self.hfsh("stats", f"{self.store.root}/in", KRB5CCNAME="none", KRB5_CONFIG="/dev/null")
        self.assertEqual((made, cancelled), (["token-0", "token-1"], ["token-1"]))


class Replies(HdfsTest):
    def test_a_denial_is_shown_without_its_stack_trace(self):
        denial = exception("AccessControlException", "Permission denied: \x1b[2J\n\tat org.apache")
        self.store.front.spoil(lambda *_: denial)
        cause = r"Permission denied: \\x1B\[2J\n(?!.*apache)(?s:.*)HADOOP_USER_NAME"
        self.assert_trouble(cause, "dump", self.store.put("/0a", SMALL))

    def test_a_token_that_a_server_repeats_is_hidden(self):
        def repeat(request, serve):
            return exception("InvalidToken", f"{TOKEN} has expired in {request.target}")

        self.store.data_node.spoil(repeat)
        self.assert_trouble(r"\[secret\] has expired", "dump", self.store.put("/0a", SMALL))

    def test_a_redirect_cannot_leave_tls_or_http(self):
        plain = self.store.data_node
        self.start_store(certificate=certificate())
        url = self.store.put("/0a", SMALL)
        for place, cause in ((plain.url, "from TLS"), (f"file://{self.scratch}", "a DataNode")):
            redirect = refusal(307, headers={"Location": f"{place}/0a?delegation={TOKEN}"})
            self.store.front.spoil(redirect, operation("OPEN"))
            self.assert_trouble(cause, "dump", url, CURL_CA_BUNDLE=certificate())
        self.assertEqual(plain.requests, [])

    def test_keys_for_s3_stay_away(self):
        keys = {"AWS_ACCESS_KEY_ID": "aws-id", "AWS_SECRET_ACCESS_KEY": "aws-secret"}
        self.hfsh("dump", self.store.put("/0a", SMALL), AWS_SESSION_TOKEN="aws-token", **keys)
        self.assertNotRegex(str([server.requests for server in self.store.servers]), "(?i)aws|auth")

    def test_a_gateway_may_serve_the_bytes_itself(self):
        gateway = operation("OPEN")
        self.store.front.spoil(lambda sent, _: self.store.serve_data(sent), gateway, times=ALWAYS)
        self.assert_reads_as(self.store.put("/0a", hfile(2)), hfile(2))

    def test_an_old_name_node_lists_without_pages(self):
        def serve(request):
            if request.query["op"] == "LISTSTATUS_BATCH":
                return exception("IllegalArgumentException", "Invalid value for op", 400)
            if request.query["op"] == "LISTSTATUS":
                return as_json(
                    {"FileStatuses": {"FileStatus": [self.store.status("/in/0a", "0a")]}}
                )
            return self.store.serve_names(request)

        self.store.put("/in/0a", SMALL)
        self.assert_reads_as(f"webhdfs://{self.keep(name_node(serve)).address}/in", SMALL)

    def test_a_page_must_say_whether_it_is_the_last(self):
        self.store.put("/in/0a", SMALL)
        page = self.store.listing(["0a"], remaining=None, path="/in")
        self.store.front.spoil(lambda *_: page, self.store.is_listing)
        self.assert_trouble("not one that WebHDFS gives", "dump", f"{self.store.root}/in")

    def test_a_listing_that_never_ends_is_trouble(self):
        self.store.put("/in/0a", SMALL)
        page = self.store.listing(["0a"], remaining=1, path="/in")
        self.store.front.spoil(
            lambda *_: Reply(body=page.body), self.store.is_listing, times=ALWAYS
        )
        self.assert_trouble("does not move on", "dump", f"{self.store.root}/in")
