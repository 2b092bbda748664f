"""Paths on S3, against a mock that checks signatures and fails in the ways that S3 does."""

import base64
import hashlib
import json
import os

from remote import common
from remote.case import MIB, SMALL, RemoteTest, hfile
from remote.s3 import KEY_ID, SECRET_KEY, SESSION_TOKEN, MockS3, error
from remote.server import ALWAYS, Reply, after, lost_reply, refusal
from remote.signature import claim

NO_KEYS = dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"])
PREAMBLE = b'<?xml version="1.0" encoding="UTF-8"?>\n'


def is_completion(request):
    return request.method == "POST" and "uploadId" in request.query


class S3Test(RemoteTest):
    mock = MockS3


class Reading(common.Reading, S3Test):
    def test_a_store_that_ignores_conditions_still_shows_a_replacement(self):
        def replace(request, serve):
            self.store.put("/in/0a", hfile(2, "w"))
            return self.store.get("/in/0a", {"range": request.headers["range"]})

        self.spoil_reads(replace)
        self.assert_trouble("changed while", "verify", self.put_large())

    def test_a_store_that_ignores_ranges_is_trouble(self):
        self.spoil_reads(lambda *_: self.store.get("/in/0a", {}), times=ALWAYS)
        self.assert_trouble("range of bytes|longer than expected", "verify", self.put_large())

    def test_markers_of_directories_are_no_files(self):
        for marker in ("/in/", "/in/d/", "/in/d_$folder$"):
            self.store.put(marker, b"")
        self.store.put("/in/d/0a", SMALL)
        self.assertIn('"files": 1', self.hfsh("verify", "--json", "s3a://bucket/in/"))

    def test_a_prefix_whose_keys_are_gone_is_an_empty_directory(self):
        self.store.put("/in/d/0a", SMALL)
        self.store.data.spoil(
            lambda *_: self.store.listing(["_gone/", "d/"], path="/in"),
            lambda request: request.query.get("prefix") == "in/",
            times=ALWAYS,
        )
        self.assertIn('"files": 1', self.hfsh("verify", "--json", "s3a://bucket/in/"))

    def test_a_listing_must_be_whole(self):
        self.store.put("/in/d/0a", SMALL)
        whole = self.store.listing(["0a"], path="/in/d").body
        for lost in (
            b"<IsTruncated>false</IsTruncated>",
            b"<Size>%d</Size>" % len(SMALL),
            b"</ListBucketResult>",
        ):
            with self.subTest(lost):
                self.store.front.faults.clear()
                cut = refusal(200, whole.replace(lost, b""))
                self.store.front.spoil(cut, self.store.is_listing, times=ALWAYS)
                self.assert_trouble("not that of S3|without a key", "dump", "s3://bucket/in/d")

    def test_a_listing_has_a_limit(self):
        self.store.put("/in/d/0a", SMALL)
        endless = refusal(200, bytes(256 * MIB + 1))
        self.store.front.spoil(endless, self.store.is_listing)
        self.assert_trouble("longer than", "dump", "s3://bucket/in/d")

    def test_only_s3_itself_can_say_that_a_file_is_absent_or_empty(self):
        url = self.store.put("/0a", SMALL)
        self.spoil_reads(refusal(404, b"<html>No route</html>"), skip=0)
        self.assert_trouble("HTTP 404", "dump", url)
        self.spoil_reads(refusal(416), skip=0)
        self.assert_trouble("range of bytes", "verify", url)

    def test_throttling_outlasts_the_limits_of_other_failures(self):
        url = self.store.put("/0a", SMALL)
        self.spoil_reads(lambda *_: error(503, "SlowDown"), skip=0, times=5)
        self.assertIn("item-", self.hfsh("dump", url, HFSH_TIMEOUT=0.7))
        self.spoil_reads(lambda *_: error(503, "SlowDown"), skip=0, times=ALWAYS)
        self.assert_trouble("SlowDown", "dump", url)


class Writing(common.Writing, S3Test):
    def test_only_the_part_that_failed_is_sent_again(self):
        self.store.data.spoil(refusal(503), lambda request: request.query.get("partNumber") == "2")
        self.hfsh(*self.write(hfile(20)), **common.SAME_BYTES)
        parts = [
            sent.query["partNumber"] for sent in self.store.data.requests if sent.method == "PUT"
        ]
        self.assertEqual(sorted(parts), ["1", "2", "2", "3"])
        self.assert_written(hfile(20))

    def test_a_completion_that_fails_inside_a_200_aborts_the_upload(self):
        self.store.data.spoil(lambda *_: error(200, "InternalError"), is_completion, times=ALWAYS)
        self.assert_trouble("InternalError", *self.write(hfile(20)))
        self.assertEqual(self.store.leftovers(), [])

    def test_a_200_without_its_result_is_no_success(self):
        for body in (b"", PREAMBLE, b"<CompleteMultipartUploadResult>", b"<html></html>"):
            with self.subTest(body):
                self.store.data.faults.clear()
                self.store.data.spoil(refusal(200, body), is_completion, times=ALWAYS)
                self.assert_trouble("not that of S3", *self.write(hfile(20), "--staging"))
                self.assertEqual(self.store.leftovers(), [])

    def test_a_completion_that_breaks_off_is_repeated(self):
        def pad(request, serve):
            return Reply(body=b"  \n" + PREAMBLE + serve(request).body)

        self.store.data.spoil(refusal(200, PREAMBLE), is_completion)
        self.store.data.spoil(pad, is_completion)
        self.hfsh(*self.write(hfile(20)), **common.SAME_BYTES)
        self.assert_written(hfile(20))
        self.assertEqual(self.store.data.requests[-1].method, "POST")

    def test_a_part_is_copied_only_if_the_reply_says_so(self):
        commit = self.run_steps()
        bare = refusal(200, PREAMBLE, {"ETag": '"0"'})
        self.store.data.spoil(bare, lambda sent: "x-amz-copy-source" in sent.headers, times=ALWAYS)
        self.assert_trouble("without CopyPartResult", *commit, stdin=self.local(b"kept\n"))
        self.assertNotIn("/out/_SUCCESS", self.store.files)

    def test_a_completion_whose_reply_is_lost_has_succeeded(self):
        self.store.data.spoil(lost_reply, is_completion)
        self.hfsh(*self.write(hfile(20)), **common.SAME_BYTES)
        self.assert_written(hfile(20))

    def test_a_store_without_conditional_writes_is_written_to(self):
        self.store.data.spoil(refusal(501), lambda request: "if-none-match" in request.headers)
        self.hfsh(*self.write(SMALL), **common.SAME_BYTES)
        self.assert_written(SMALL)


class S3aSettings(common.Steps, S3Test):
    def configure(self, **settings):
        named = {f"fs.s3a.{name.replace('_', '.')}": value for name, value in settings.items()}
        self.write_site("core-site.xml", named)

    def write_and_read(self):
        """Makes an object in each way. Returns the requests by the kind of each."""
        self.hfsh(*self.run_steps(), stdin=self.local(b"kept\n"))
        self.hfsh("write", self.local(hfile(20)), "-o", "s3a://bucket/large")
        self.hfsh("verify", "s3a://bucket/out")
        kinds = {}
        for sent in self.store.front.requests:
            kind = [sent.method, *sorted({"uploads", "partNumber", "list-type"} & {*sent.query})]
            kind += ["copy"] * ("x-amz-copy-source" in sent.headers)
            kinds.setdefault(" ".join(kind), []).append(sent)
        return kinds

    def assert_sent_with(self, requests, kinds, header, value):
        for kind, all_sent in requests.items():
            values = {sent.headers.get(f"x-amz-{header}") for sent in all_sent}
            self.assertEqual(values, {value if kind in kinds else None}, kind)

    def test_the_endpoint_the_region_and_the_keys(self):
        self.store.region = "garage"
        self.configure(
            endpoint="https://not-for-this-bucket.invalid",
            bucket_bucket_endpoint=self.store.front.address,
            connection_ssl_enabled="false",
            endpoint_region="garage",
            access_key=KEY_ID,
            secret_key=SECRET_KEY,
        )
        self.assert_reads_as(self.store.put("/0a", SMALL), SMALL, AWS_ENDPOINT_URL=None, **NO_KEYS)
        self.assertEqual({claim(sent)["region"] for sent in self.store.front.requests}, {"garage"})

    def test_a_kms_key_and_the_payer(self):
        self.configure(
            encryption_algorithm="SSE-KMS",
            encryption_key="arn:key",
            encryption_context="job = nightly",
            requester_pays_enabled="true",
        )
        requests, making = self.write_and_read(), {"PUT", "POST uploads"}
        self.assert_sent_with(requests, making, "server-side-encryption", "aws:kms")
        self.assert_sent_with(requests, making, "server-side-encryption-aws-kms-key-id", "arn:key")
        context = base64.b64encode(b'{"job":"nightly"}').decode()
        self.assert_sent_with(requests, making, "server-side-encryption-context", context)
        self.assert_sent_with(requests, requests, "request-payer", "requester")

    def test_a_customers_key(self):
        key = bytes(range(32))
        digest = base64.b64encode(hashlib.md5(key).digest()).decode()
        self.configure(encryption_algorithm="SSE-C", encryption_key=base64.b64encode(key).decode())
        requests, header = self.write_and_read(), "server-side-encryption-customer-key-md5"
        self.assert_sent_with(requests, {*requests} - {"DELETE", "GET list-type"}, header, digest)
        self.assert_sent_with(requests, {"PUT partNumber copy"}, f"copy-source-{header}", digest)

    def test_what_s3a_would_encrypt_itself_is_not_sent_in_the_clear(self):
        self.configure(encryption_algorithm="CSE-KMS")
        self.assert_trouble("CSE-KMS", "write", self.local(SMALL), "-o", "s3a://bucket/out")
        self.assertEqual(self.store.front.requests, [])


class Programs(S3Test):
    """Keys from a stand-in, whose nth run gives the key id-n, and notes its arguments."""

    def setUp(self):
        super().setUp()
        self.url = self.store.put("/0a", hfile(2))
        self.store.keys = {f"id-{number}": SECRET_KEY for number in range(1, 50)}
        self.store.env |= NO_KEYS | {"AWS_CONFIG_FILE": "config"}
        self.store.env["PATH"] = f"{self.scratch}:{os.environ['PATH']}"
        self.install("aws")

    def install(self, name, first="", **more):
        keys = {"Version": 1, "AccessKeyId": "id-$(wc -l <runs)", "SecretAccessKey": SECRET_KEY}
        answer = json.dumps(keys | {"SessionToken": SESSION_TOKEN} | more)
        script = f'#!/bin/sh\necho "$*" >>runs\ncat\n{first}\ncat <<END\n{answer}\nEND\n'
        (self.scratch / self.local(script.encode(), name)).chmod(0o755)

    def configure(self, text):
        self.local(text.encode(), "config")

    def runs(self):
        return (self.scratch / "runs").read_text().splitlines()

    def ids_used(self):
        return sorted({claim(sent)["key_id"] for sent in self.store.front.requests})

    def test_a_process_runs_once_for_a_shell_and_leaves_the_input_alone(self):
        self.install("my keys", Expiration="2999-01-01T00:00:00.5+02:00")
        self.configure('[default]\ncredential_process = "./my keys" --for "a b"\n')
        script = self.local(f"get {self.url} row-000001\n".encode() * 3, "script")
        self.assertEqual(self.hfsh("--format=tsv", stdin=script).count("row-000001"), 3)
        self.assertEqual(self.runs(), ["--for a b"])

    def test_a_role_is_never_signed_for_with_its_base_keys(self):
        base = "aws_access_key_id = base\naws_secret_access_key = base\nsource_profile = lab\n"
        self.configure(f"[profile lab]\nrole_arn = arn:role\n{base}")
        self.hfsh("verify", self.url, AWS_PROFILE="lab")
        self.configure("[profile lab]\nrole_arn = arn:role\ncredential_source = Environment\n")
        self.hfsh(
            "verify",
            self.url,
            AWS_PROFILE="lab",
            AWS_ACCESS_KEY_ID="base",
            AWS_SECRET_ACCESS_KEY="base",
        )
        self.assertEqual(self.ids_used(), ["id-1", "id-2"])
        self.assertEqual(
            {*self.runs()}, {"configure export-credentials --format process --profile lab"}
        )

    def test_a_machine_gives_its_keys_or_none(self):
        self.hfsh("verify", self.url)
        self.assertEqual(self.runs(), ["configure export-credentials --format process"])
        self.install("aws", "echo no credentials found >&2; exit 253")
        self.assert_trouble("AccessDenied(?s:.*)no credentials", "verify", self.url)

    def test_keys_are_renewed_when_they_are_due(self):
        self.install("aws", Expiration="2001-01-01T00:00:00Z")
        self.hfsh("verify", self.url)
        self.assertEqual(len(self.ids_used()), len(self.store.front.requests))

    def test_keys_are_renewed_when_the_server_finds_them_expired(self):
        self.store.expired.add("id-1")  # for a HEAD, which is told no cause
        self.store.front.spoil(
            after(lambda: self.store.expired.add("id-2")), self.store.is_read, skip=1
        )
        self.hfsh("verify", self.url, HFSH_RETRIES=0)
        self.assertEqual(self.ids_used(), ["id-1", "id-2", "id-3"])

    def test_a_job_does_not_go_on_without_the_keys_that_it_had(self):
        self.install("aws", "[ $(wc -l <runs) = 1 ] || exit 1", Expiration="2001-01-01T00:00:00Z")
        self.assert_trouble("keys have expired", "verify", self.url)
        self.assertEqual(self.ids_used(), ["id-1"])

    def test_a_failure_is_told_without_the_output(self):
        self.configure("[default]\nsso_session = work\n")
        self.install("aws", "printf '\\nToken has expired\\n' >&2; exit 255")
        self.assert_trouble("profile default .*: Token has expired", "dump", self.url)
        self.install("aws", Version=2)
        self.assert_trouble('no JSON with "Version": 1', "dump", self.url)
        self.install("aws", "head -c 2000000 /dev/zero")
        self.assert_trouble("more than 1 MiB", "dump", self.url)
        self.assert_trouble("install version 2", "dump", self.url, PATH=os.environ["BUILD"])
        self.configure("#" * 16 * MIB + "\n")
        self.assert_trouble("than the limit", "dump", self.url)
        self.assertEqual(self.store.front.requests, [])


class Credentials(S3Test):
    def setUp(self):
        super().setUp()
        self.url = self.store.put("/0a", SMALL)

    def test_a_profile_gives_the_keys_and_the_region(self):
        self.store.region = "eu-north-1"
        (self.scratch / ".aws").mkdir()
        keys = f"[lab]\naws_access_key_id = {KEY_ID}\naws_secret_access_key = {SECRET_KEY}\n"
        (self.scratch / ".aws/credentials").write_text(keys)
        (self.scratch / ".aws/config").write_text("[profile lab]\nregion = eu-north-1\n")
        self.assert_reads_as(self.url, SMALL, HOME=self.scratch, AWS_PROFILE="lab", **NO_KEYS)
        regions = {claim(sent)["region"] for sent in self.store.front.requests}
        self.assertEqual(regions, {"eu-north-1"})

    def test_the_region_of_the_bucket_is_learnt(self):
        self.store.region = "eu-north-1"
        self.assert_reads_as(self.url, SMALL)

    def test_missing_and_wrong_keys_are_named(self):
        self.assert_trouble("AccessDenied(?s:.*)no credentials", "dump", self.url, **NO_KEYS)
        self.assert_trouble("check the secret key", "dump", self.url, AWS_SECRET_ACCESS_KEY="other")

    def test_an_export_goes_to_a_bucket_and_is_imported_from_there(self):
        self.hfsh("export", self.url, "-o", f"{self.url}.csv")
        self.hfsh("import", f"{self.url}.csv", "-o", f"{self.url}-again")
        self.assertEqual(self.hfsh("export", f"{self.url}-again"), self.hfsh("export", self.url))

    def test_the_secret_key_is_never_sent(self):
        self.hfsh("write", self.url, "-o", f"{self.url}.copy")
        self.assertNotIn(SECRET_KEY, str(self.store.front.requests))

    def test_secrets_that_the_server_repeats_are_hidden(self):
        denial = error(403, "InvalidToken", f"{SESSION_TOKEN} does not go with {SECRET_KEY}")
        self.store.front.spoil(lambda *_: denial, times=ALWAYS)
        self.assert_trouble(r"\[secret\] does not go with \[secret\]", "dump", self.url)

    def test_a_token_cannot_add_a_header(self):
        token = f"{SESSION_TOKEN}\r\nX-Other: 1"
        self.assert_trouble("line break", "dump", self.url, AWS_SESSION_TOKEN=token)
        self.assertEqual(self.store.front.requests, [])
