#include "tests/support/support.h"

#include "core/io/aws/signature.h"

static const char *last_header(const hf_http_request *request)
{
    const char *const *header = request->headers;
    while (header[1])
        header++;
    return *header;
}

static void signatures_are_those_of_botocore(void **state)
{
    (void)state;
    static const struct {
        const char *service, *method, *url, *headers[3], *body, *token, *names, *signature;
    } cases[] = {
        {"s3",
         NULL,
         "https://logs.s3.eu-west-1.amazonaws.com:443/a%20b%2Bc/%C3%A9",
         {"Range: bytes=-9"},
         "",
         NULL,
         "host;range;x-amz-content-sha256;x-amz-date",
         "5424acc3f2526d73de13f17e761ef4e937b2cf828269ce6bf56e61d2669e0d44"},
        {"s3",
         "PUT",
         "http://store:9000/b/k?uploadId=u%2b%2F%3D&partNumber=2",
         {"x-amz-copy-source-range: bytes=0-1", "X-Amz-Copy-Source:  /b/a   c "},
         "",
         "to/ken=",
         "host;x-amz-content-sha256;x-amz-copy-source;x-amz-copy-source-range;x-amz-date;"
         "x-amz-security-token",
         "a49aecd6bee867bb71ca21875d658b2ed686f44e02ba2eea38a8ee5175f3f3c1"},
        {"s3",
         "POST",
         "http://[::1]:80/b/k?uploads",
         {NULL},
         "<a/>",
         NULL,
         "host;x-amz-content-sha256;x-amz-date",
         "706a3bd3538fafb4037de0abb6c7d62d4a2131b6406ab17d9f45260f75d71953"},
        {"es",
         "POST",
         "https://search.example/%C3%A9/_bulk?filter_path=errors,items.*&a-b=1&a=2",
         {"Content-Type: application/x-ndjson"},
         "{}\n",
         "t",
         "content-type;host;x-amz-content-sha256;x-amz-date;x-amz-security-token",
         "539e52138fe2253517489609148245db9d2b2afc9296e4dd804171fb67a3fc69"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_aws_keys keys = {.id = "id", .secret = "se/cret", .token = cases[i].token};
        hf_aws_scope scope = {&keys, cases[i].service, "eu-west-1", 1896091200};
        hf_http_request request = {.method = cases[i].method,
                                   .url = cases[i].url,
                                   .headers = cases[i].headers,
                                   .body = hf_bytes_of(cases[i].body)};
        assert_ok(hf_aws_sign(&request, &scope, test_arena(), &test_error));
        assert_string_equal(
            last_header(&request),
            hf_arena_printf(test_arena(),
                            "Authorization: AWS4-HMAC-SHA256 Credential=id/20300131/eu-west-1/%s/"
                            "aws4_request, SignedHeaders=%s, Signature=%s",
                            cases[i].service, cases[i].names, cases[i].signature));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(signatures_are_those_of_botocore)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
