#include "cli/output/json_result.h"

#include "core/ops/verify/report_json.h"

static atomic_bool json_lacked_memory;

static void *allocate_for_json(size_t size)
{
    void *memory = malloc(size);
    if (!memory)
        json_lacked_memory = true;
    return memory;
}

void watch_json_memory(void)
{
    json_lacked_memory = false;
    json_set_alloc_funcs(allocate_for_json, free);
}

hf_status check_json_memory(hf_error *err)
{
    return json_lacked_memory ? hf_fail_memory(err) : HF_OK;
}

/* The others print what files hold, which is the same whenever it is asked for. */
static bool prints_reports(const struct command *command)
{
    return command->group == GROUP_CHECK || command->group == GROUP_MAKE ||
           command->group == GROUP_SHIP;
}

void json_note_failure(struct invocation *call, const hf_error *err)
{
    if (!call->json.wanted || call->json.failed)
        return;
    hf_buffer message = {0};
    append_failure_message(&message, err);
    call->json.failed = true;
    call->json.failure =
        json_pack("{ss so so so}", "id", hf_error_id(err), "message",
                  message.failed ? NULL : hf_json_of_text(hf_buffer_text(&message)), "path",
                  err->path[0] ? hf_json_of_text(err->path) : json_null(), "fix",
                  err->fix[0] ? hf_json_of_text(err->fix) : json_null());
    hf_buffer_release(&message);
}

/* On one line, so that it can follow lines of cells. */
static void print_failure(struct invocation *call, const char *before, const char *after)
{
    char *text = json_dumps(call->json.failure, JSON_ENSURE_ASCII);
    print(
        call, "%s\"error\": %s%s", before,
        text
            ? text
            : "{\"id\": \"memory\", \"message\": \"out of memory\", \"path\": null, \"fix\": null}",
        after);
    free(text);
}

void json_list_end(struct invocation *call)
{
    print(call, "\n]");
    if (call->json.place == JSON_IN_MEMBER && call->json.failed)
        print_failure(call, ", ", "");
    print(call, call->json.place == JSON_IN_MEMBER ? "}\n" : "\n");
    call->json.place = JSON_AT_END;
}

static hf_status print_held(struct invocation *call, hf_error *err)
{
    json_t *document = call->json.held;
    call->json.held = NULL;
    if (call->json.failure)
        json_object_set(document, "error", call->json.failure);
    /* Beyond ASCII lie controls and bidi marks that JSON would otherwise pass to a terminal. */
    size_t flags = JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10);
    char *text = json_dumps(document, flags);
    json_decref(document);
    bool is_whole = text && !json_lacked_memory;
    if (is_whole) {
        print(call, "%s\n", text);
        call->json.place = JSON_AT_END;
    }
    free(text);
    return is_whole ? HF_OK : hf_fail_memory(err);
}

hf_status print_json(struct invocation *call, json_t *document, hf_error *err)
{
    hf_status status = call->json.held ? print_held(call, err) : HF_OK;
    if (status == HF_OK &&
        (!document || (prints_reports(call->command) && !hf_json_stamp(document))))
        status = hf_fail_memory(err);
    if (status == HF_OK)
        call->json.held = document;
    else
        json_decref(document);
    return status;
}

hf_status json_finish(struct invocation *call, hf_error *err)
{
    struct json_result *json = &call->json;
    hf_status status = json->held ? print_held(call, err) : HF_OK;
    if (status < 0)
        json_note_failure(call, err);
    if (json->failed && json->place == JSON_AT_START)
        print_failure(call, "{", "}\n");
    if (json->failed && json->place == JSON_IN_ARRAY)
        print_failure(call, ",\n  {", "}");
    if (json->place == JSON_IN_ARRAY || json->place == JSON_IN_MEMBER)
        json_list_end(call);
    json_decref(json->failure);
    *json = (struct json_result){.wanted = json->wanted && !json->failed, .place = json->place};
    return status;
}
