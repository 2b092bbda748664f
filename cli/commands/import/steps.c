/* One import in steps, which a cluster runs on many machines. hfsh-spark(7) has the protocol. */
#include <unistd.h>

#include "cli/commands/import/import.h"
#include "cli/options/options.h"
#include "core/base/number.h"
#include "core/io/work_directory.h"
#include "core/ops/import/shuffle.h"

#define MAX_NAMES_SIZE (64 * HF_MIB)

static const char *const step_names[] = {"plan", "map", "reduce", "commit", "clean", NULL};

const struct option_spec step_options[] = {
    {"shuffle", "STEP", "run one step for a cluster's driver", .choices = step_names},
    {"part", "I/N", .help = "with --shuffle, which slice to map or region to reduce"},
    {"work", "DIR", "with --shuffle, the plan's directory to commit or clean", .kind = VALUE_PATH},
    {0},
};

static hf_status commit_work(struct invocation *call, const char *work, hf_error *err)
{
    hf_buffer text = {0};
    HF_ARRAY(const char *) names = {0};
    hf_status status = hf_read_file(&text, call->context, "-", MAX_NAMES_SIZE, err);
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
    int step = option_choice(call, "shuffle", STEP_ALL);
    const char *work = option_text(call, "work");
    if ((step == STEP_COMMIT || step == STEP_CLEAN) != (work != NULL))
        return hf_fail(err, HF_EUSAGE, "--work goes with --shuffle commit or clean, which need it");
    if (step == STEP_COMMIT && !option_given(call, "output"))
        return hf_fail(err, HF_EUSAGE, "--shuffle commit needs the plan's output, with -o");
    if (step == STEP_COMMIT)
        return commit_work(call, work, err);
    return step == STEP_CLEAN ? hf_work_directory_remove(call->context, work, err) : HF_END;
}

static const char *rejects_of_part(struct invocation *call, uint64_t part)
{
    const char *path = option_text(call, "rejects");
    return path ? hf_arena_printf(&call->arena, "%s.part-%ju", path, (uintmax_t)part) : NULL;
}

static hf_status read_part(uint64_t *part, uint64_t *parts, const char *text, hf_error *err)
{
    const char *slash = text ? strchr(text, '/') : NULL;
    if (slash && hf_parse_u64(part, hf_bytes_at(text, (size_t)(slash - text))) &&
        hf_parse_u64(parts, hf_bytes_of(slash + 1)) && *part < *parts && *parts <= INT32_MAX)
        return HF_OK;
    return hf_fail(err, HF_EUSAGE, "this step needs --part I/N, with I from 0 to N - 1");
}

hf_status read_import_step(struct import_job *job, hf_error *err)
{
    struct invocation *call = job->call;
    hf_import_options *options = &job->import.options;
    hf_import_target *target = &job->import.target;
    job->step = (enum import_step)option_choice(call, "shuffle", STEP_ALL);
    if (job->step == STEP_ALL || job->step == STEP_PLAN) {
        if (option_given(call, "part"))
            return hf_fail(err, HF_EUSAGE, "--part goes with --shuffle map or reduce");
        if (job->step == STEP_PLAN)
            options->rejects = NULL;
        return HF_OK;
    }
    uint64_t part, parts;
    HF_TRY(read_part(&part, &parts, option_text(call, "part"), err));
    if (!option_given(call, "ts") || (target->regions && !job->to.table.splits))
        return hf_fail(err, HF_EUSAGE, "this step needs the plan's --ts and --splits");
    target->regions = 0;
    if (job->step == STEP_REDUCE) {
        job->region = part;
        options->rejects = NULL;
        return parts == target->splits.count + 1
                   ? HF_OK
                   : hf_fail(err, HF_EUSAGE, "--part must count the table's %s",
                             hf_show_amount(target->splits.count + 1, "region").text);
    }
    if (isatty(fileno(call->out)))
        return hf_fail(err, HF_EUSAGE, "--shuffle map writes binary frames, not for a terminal");
    options->part = part;
    options->parts = parts;
    target->path = NULL;
    options->rejects = rejects_of_part(call, part);
    options->replace_rejects = true; /* an earlier attempt's; the plan has looked for others */
    return hf_arena_check(&call->arena, err);
}

static hf_status check_rejects(struct invocation *call, hf_error *err)
{
    const char *first = rejects_of_part(call, 0);
    hf_output *trial = NULL;
    if (first)
        HF_TRY(hf_output_create(&trial, call->context, first, option_given(call, "force"), err));
    hf_output_free(trial);
    return hf_arena_check(&call->arena, err);
}

static hf_status print_plan(struct import_job *job, hf_error *err)
{
    struct invocation *call = job->call;
    hf_import *import = &job->import;
    const char *output = import->target.path, *work = NULL;
    HF_TRY(check_rejects(call, err));
    if (import->target.regions)
        HF_TRY(hf_import_read(import, false, err));
    if (output)
        HF_TRY(hf_work_directory_create(&work, call->context, output, &call->arena, err));
    json_t *plan = json_import_plan(call, import, job->table);
    json_t *more =
        json_pack("{s:o, s:o, s:I, s:I}", "output", output ? json_text(output) : json_null(),
                  "work", work ? json_text(work) : json_null(), "size",
                  (json_int_t)hf_import_reader_size(import->reader), "regions",
                  (json_int_t)import->target.splits.count + 1);
    if (json_object_update_new(plan, more) == 0)
        return print_json(call, plan, err);
    json_decref(plan);
    return hf_fail_memory(err);
}

static hf_status print_frames(hf_bytes frames, void *call, hf_error *err)
{
    return print_bytes(call, frames, err);
}

static hf_status print_counts_frame(struct invocation *call, const hf_import_counts *counts,
                                    hf_error *err)
{
    uint8_t frame[256];
    json_t *document = json_import_counts(counts);
    size_t size = json_dumpb(document, (char *)frame + HF_FRAME_HEAD_SIZE,
                             sizeof frame - HF_FRAME_HEAD_SIZE, JSON_COMPACT);
    json_decref(document);
    if (size == 0)
        return hf_fail_memory(err);
    hf_store_frame_head(frame, HF_NO_REGION, size);
    return print_bytes(call, hf_bytes_at(frame, HF_FRAME_HEAD_SIZE + size), err);
}

hf_status run_import_step(struct import_job *job, hf_error *err)
{
    struct invocation *call = job->call;
    hf_import *import = &job->import;
    if (job->step == STEP_PLAN)
        return print_plan(job, err);
    if (job->step == STEP_MAP) {
        HF_TRY(hf_import_map(import, print_frames, call, err));
        warn_of_lines(call, import);
        return print_counts_frame(call, &import->counts, err);
    }
    HF_TRY(job->step == STEP_REDUCE ? hf_import_gather(import, "-", job->region, err)
                                    : hf_import_read(import, true, err));
    HF_TRY(hf_import_write(import, err));
    return print_import_report(call, import, &job->to, job->table, err);
}
