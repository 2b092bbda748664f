#include "cli/shell/state/kept_dataset.h"

#include "cli/command/signals.h"
#include "cli/options/options.h"
#include "cli/options/table.h"
#include "cli/shell/state/state.h"

/* A put opens the files of one region, so only a run of them repays opening those of all. */
#define REQUESTS_BEFORE_KEEPING 16
#define LEAST_LIFE_MS 1000
#define LIFE_IN_OPENINGS 100

void kept_dataset_forget(struct kept_dataset *kept)
{
    hf_dataset_free(kept->dataset);
    hf_context_free(kept->context);
    free(kept->path);
    free(kept->webhdfs);
    *kept = (struct kept_dataset){0};
}

/* A `set` ends the run, so the other settings are the same for all its puts. */
static bool opens_as_usual(const struct invocation *call)
{
    static const char *const of_reading[] = {"key-file", "dictionary", "max-block-size", "webhdfs"};
    for (const struct option_spec *spec = table_options; spec->name; spec++) {
        if (option_given(call, spec->name))
            return false;
    }
    for (size_t i = 0; i < HF_COUNT(of_reading); i++) {
        if (option_typed(call, of_reading[i]))
            return false;
    }
    return call->shell->path && !call->shell->table.created;
}

/* The call's context ends with the call. */
static hf_status copy_context(struct kept_dataset *kept, const hf_context *model, hf_error *err)
{
    hf_context_options options = {.threads = model->threads,
                                  .memory = model->memory,
                                  .max_block_size = model->max_block_size,
                                  .master_key = hf_buffer_bytes(&model->master_key),
                                  .dictionary = hf_buffer_bytes(&model->dictionary)};
    HF_TRY(hf_context_create(&kept->context, &options, err));
    if (model->webhdfs && !(kept->context->webhdfs = kept->webhdfs = strdup(model->webhdfs)))
        return hf_fail_memory(err);
    kept->context->datasets_are_origins = false;
    return HF_OK;
}

static hf_status keep(struct kept_dataset *kept, struct invocation *call, hf_error *err)
{
    hf_open_options how = {.size = sizeof how, .no_wal = true, .lenient = true};
    HF_TRY(copy_context(kept, call->context, err));
    signals_watch(kept->context);
    int64_t start = hf_time_now(HF_TIME_MS);
    hf_status status = hf_dataset_open(&kept->dataset, kept->context, kept->path, &how, err);
    signals_watch(call->context);
    HF_TRY(status);
    int64_t end = hf_time_now(HF_TIME_MS);
    kept->stale_at_ms = end + HF_MAX(LEAST_LIFE_MS, LIFE_IN_OPENINGS * (end - start));
    kept->max_seqid = kept->dataset->max_seqid;
    return HF_OK;
}

hf_status kept_dataset_lend(hf_dataset **out, struct invocation *call, hf_error *err)
{
    struct kept_dataset *kept = &call->shell->kept;
    *out = NULL;
    if ((call->shell->interactive && !call->shell->script_depth) || !opens_as_usual(call))
        return HF_OK;
    if (!kept->path || strcmp(kept->path, call->shell->path) != 0 ||
        (kept->dataset && hf_time_now(HF_TIME_MS) > kept->stale_at_ms)) {
        kept_dataset_forget(kept);
        if (!(kept->path = strdup(call->shell->path)))
            return hf_fail_memory(err);
    }
    if (++kept->requests == REQUESTS_BEFORE_KEEPING) {
        /* Another region's fault is none of this put's. */
        hf_status status = keep(kept, call, err);
        if (hf_is_fatal(status))
            return status;
    }
    if (!kept->dataset)
        return HF_OK;
    kept->dataset->extras.count = 0;
    kept->dataset->max_seqid = kept->max_seqid;
    *out = kept->dataset;
    return HF_OK;
}
