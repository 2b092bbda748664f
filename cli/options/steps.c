#include "cli/options/steps.h"

#include <strings.h>

#include "cli/options/options.h"
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/io/work_directory.h"
#include "core/time/timestamp.h"

#define MAX_NAMES_SIZE (64 * HF_MIB)

const struct option_spec work_options[] = {
    {"work", "DIR", "with --shuffle, the plan's directory to commit or clean", .kind = VALUE_PATH},
    {0},
};

bool is_step(const struct invocation *call, const char *step)
{
    const char *given = option_text(call, "shuffle");
    return given && strcasecmp(given, step) == 0;
}

static hf_status commit_work(struct invocation *call, const char *work, hf_error *err)
{
    hf_buffer text = {0};
    HF_ARRAY(const char *) names = {0};
    hf_status status = hf_read_file(&text, call->context, "-", MAX_NAMES_SIZE, err);
    status = hf_in_setting(status, "-", err);
    char *rest = (char *)keep_text(call, &text);
    if (status == HF_OK)
        status = hf_arena_check(&call->arena, err);
    while (status == HF_OK && rest && *rest)
        status = HF_ARRAY_PUSH(&names, strsep(&rest, "\n"), err);
    if (status == HF_OK)
        status = hf_work_directory_commit(call->context, work, names.items, names.count,
                                          option_text(call, "output"), err);
    free(names.items);
    return status;
}

hf_status run_closing_step(struct invocation *call, hf_error *err)
{
    bool commits = is_step(call, "commit"), cleans = is_step(call, "clean");
    const char *work = option_text(call, "work");
    if ((commits || cleans) != (work != NULL))
        return hf_fail(err, HF_EUSAGE, "--work goes with --shuffle commit or clean, which need it");
    if (commits && !option_given(call, "output"))
        return hf_fail(err, HF_EUSAGE, "--shuffle commit needs the plan's output, with -o");
    if (commits)
        return commit_work(call, work, err);
    return cleans ? hf_work_directory_remove(call->context, work, err) : HF_END;
}

hf_status read_part(uint64_t *part, uint64_t *parts, const struct invocation *call, hf_error *err)
{
    const char *text = option_text(call, "part"), *slash = text ? strchr(text, '/') : NULL;
    if (slash && hf_parse_u64(part, hf_bytes_at(text, (size_t)(slash - text))) &&
        hf_parse_u64(parts, hf_bytes_of(slash + 1)) && *part < *parts && *parts <= INT32_MAX)
        return HF_OK;
    return hf_fail(err, HF_EUSAGE, "this step needs --part I/N, with I from 0 to N - 1");
}

json_t *json_settled_options(const struct invocation *call)
{
    return json_pack("{so*}", "catalog",
                     call->catalog && call->catalog->path ? hf_json_of_text(call->catalog->path)
                                                          : NULL);
}

hf_status narrow_to_part(hf_row_range *rows, struct invocation *call, hf_error *err)
{
    uint64_t part, parts;
    struct known_table *known;
    if (!option_given(call, "part"))
        return HF_OK;
    HF_TRY(read_part(&part, &parts, call, err));
    HF_TRY(read_table_files(&known, call, err));
    const hf_splits *splits = known->table.splits;
    if (!splits || splits->count + 1 != parts)
        return hf_fail(err, HF_EUSAGE, "--part must count the regions of the plan's --splits");
    *rows = hf_row_range_intersect(
        *rows, (hf_row_range){part ? splits->keys[part - 1] : HF_NO_BYTES,
                              part < splits->count ? splits->keys[part] : HF_NO_BYTES});
    return HF_OK;
}

/* A time such as "now" must be the same for every part. */
static hf_status settle_times(json_t **options, struct invocation *call, const hf_query *query,
                              hf_error *err)
{
    static const char *const names[] = {"as-of", "min-ts", "max-ts"};
    hf_json_put(options, "now", json_exact(query->now));
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        int64_t time = 0;
        HF_TRY(option_time(&time, call, names[i], err));
        if (option_given(call, names[i]))
            hf_json_put(options, names[i], json_exact(time));
    }
    return HF_OK;
}

hf_status print_read_plan(struct invocation *call, const struct query_request *request,
                          json_t *more, hf_error *err)
{
    const hf_query *query = &request->query;
    const hf_splits *splits =
        option_given(call, "splits") ? call->table->table.splits : &request->dataset->splits;
    /* A limit, or a filter that may end the scan, depends on the rows before. */
    bool divides = request->dataset->order == HF_ORDER_CELL && request->row_limit == NO_LIMIT &&
                   !query->reads_in_turn && !query->selection.one_row;
    json_t *keys = json_array(), *options = json_settled_options(call);
    for (size_t i = 0; divides && i < splits->count; i++) {
        hf_bytes key = splits->keys[i];
        if (hf_row_range_holds(query->selection.rows, HF_ORDER_CELL, key) &&
            !hf_bytes_equal(key, query->selection.rows.start))
            hf_json_push(&keys, hf_json_of_bytes(key));
    }
    hf_status status = settle_times(&options, call, query, err);
    hf_json_put(&more, "splits", keys);
    hf_json_put(&more, "options", options);
    if (status == HF_OK)
        return print_json(call, more, err);
    json_decref(more);
    return status;
}
