/*
 * What WebHDFS, S3 and a search server answer. The first byte says what is asked, and the rest is
 * the replies in turn: a status, headers, an empty line and a body. Nothing is sent; see fuzz.mk.
 */
#include <stdlib.h>

#include "core/base/number.h"
#include "core/io/io.h"
#include "core/ops/sync/bulk_request.h"
#include "core/schema/names.h"
#include "tests/fuzz/targets.h"

static hf_bytes replies;

hf_status send_nothing(hf_http_response *response, hf_context *context,
                       const hf_http_request *request,
                       hf_error *err) __asm__("__wrap_hf_http_send_once");

hf_status send_nothing(hf_http_response *response, hf_context *context,
                       const hf_http_request *request, hf_error *err)
{
    (void)context;
    hf_http_response_clear(response);
    hf_bytes body = fuzz_cut(&replies, FUZZ_NEXT), head = fuzz_cut(&body, "\n\n");
    uint64_t status;
    if (!hf_parse_u64(&status, fuzz_cut(&head, "\n")) || status < 200 || status > 599)
        return hf_fail(err, HF_EIO, "no reply");
    response->status = (long)status;
    hf_buffer_printf(&response->headers, "%.*s\n", HF_SPAN(head));
    if (!hf_http_succeeded(response) || !(request->into || request->counts_only)) {
        hf_buffer_append(&response->body, body);
        return HF_OK;
    }
    if (request->into && body.len > request->into_size)
        return hf_fail(err, HF_EIO, "too long a reply");
    if (request->into)
        hf_bytes_put(request->into, body);
    response->received = body.len;
    return HF_OK;
}

static hf_status list(fuzz_case *each, const char *url)
{
    hf_listing listing;
    HF_TRY(hf_list(&listing, each->context, url, &each->arena, &each->err));
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = listing.items[i].name;
        if (!*name || strchr(name, '/') || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            abort();
    }
    return HF_OK;
}

static hf_status look(fuzz_case *each, const char *url)
{
    hf_entry entry;
    const char *grant;
    HF_TRY(hf_stat(&entry, each->context, url, &each->arena, &each->err));
    return hf_path_masked_grant(&grant, each->context, url, &entry, HF_ACCESS_READ, &each->arena,
                                &each->err);
}

static hf_status read_start(fuzz_case *each, const char *url)
{
    hf_source *source;
    uint8_t start[16];
    HF_TRY((each->input.len & 1 ? hf_source_open : hf_source_open_growing)(&source, each->context,
                                                                           url, &each->err));
    size_t size = (size_t)HF_MIN(hf_source_size(source), sizeof start);
    hf_status status = hf_source_read(source, 0, start, size, &each->err);
    hf_source_free(source);
    return status;
}

static hf_status send_documents(fuzz_case *each, hf_server *server, const hf_index_facts *index)
{
    hf_action actions[] = {{HF_LITERAL("a"), HF_LITERAL("a"), .size = 2},
                           {HF_LITERAL("b"), HF_LITERAL("b"), 2, 2, .deletes = true}};
    hf_action_batch batch = {.actions = {.items = actions, .count = HF_COUNT(actions)}};
    hf_bulk_sender sender = {server, index, .may_close_mapping = true};
    hf_buffer_append_text(&batch.lines, "a\nb\n");
    hf_status status = hf_bulk_send(&sender, &batch, &each->err);
    hf_buffer_release(&sender.body);
    hf_buffer_release(&batch.lines);
    hf_arena_release(&batch.arena);
    return status;
}

static hf_status use_index(fuzz_case *each, const char *url)
{
    hf_server server;
    hf_index_facts index = {0};
    hf_status status = hf_server_init(&server, each->context, url, (hf_credentials){0}, &each->err);
    if (status >= 0)
        status = hf_index_look_up(&index, &server, true, &each->err);
    if (status >= 0 && index.count)
        status = hf_version_check(&server, &index, true, &each->err);
    if (status >= 0 && index.count)
        status = send_documents(each, &server, &index);
    hf_index_facts_release(&index);
    hf_server_release(&server);
    return status;
}

hf_status fuzz_reply(fuzz_case *each)
{
    static const char hdfs[] = "webhdfs://127.0.0.1:1/d", s3[] = "s3://bucket/d";
    static const struct {
        hf_status (*ask)(fuzz_case *each, const char *url);
        const char *url;
    } questions[] = {{list, hdfs},
                     {look, hdfs},
                     {read_start, hdfs},
                     {list, s3},
                     {look, s3},
                     {read_start, s3},
                     {use_index, "http://127.0.0.1:1/i"}};
    static const char *const settings[][2] = {{"HFSH_RETRIES", "0"},
                                              {"AWS_ACCESS_KEY_ID", "id"},
                                              {"AWS_SECRET_ACCESS_KEY", "secret"},
                                              {"AWS_CONFIG_FILE", "/dev/null"},
                                              {"AWS_SHARED_CREDENTIALS_FILE", "/dev/null"},
                                              {"AWS_ENDPOINT_URL", "http://127.0.0.1:1"}};
    if (each->input.len == 0)
        return HF_OK;
    for (size_t i = 0; i < HF_COUNT(settings); i++)
        setenv(settings[i][0], settings[i][1], 1);
    size_t choice = each->input.ptr[0] % HF_COUNT(questions);
    replies = hf_bytes_after(each->input, 1);
    hf_status status = questions[choice].ask(each, questions[choice].url);
    return status == HF_EIO ? HF_OK : status;
}
