#include "cli/options/destination.h"

#include "cli/options/options.h"
#include "cli/shell/state/state.h"
#include "core/base/number.h"
#include "core/dataset/loader_skips.h"
#include "core/io/origins.h"

const struct option_spec destination_options[] = {
    {"staging",
     .help = "write a directory for a bulk load, with a file for each family and region"},
    {"force", .help = "replace a regular file that is already there"},
    {0},
};

hf_status spare_input(const struct destination *to, const char *input, hf_error *err)
{
    if (!to->replace || !hf_path_within(to->path, strcmp(input, "-") == 0 ? "/dev/stdin" : input))
        return HF_OK;
    hf_error_set(err, HF_EUSAGE, NULL, -1, "the output is an input, and inputs are never replaced");
    hf_error_advise(err, "write to another name, and rename the result yourself");
    return hf_in_file(HF_EUSAGE, to->path, err);
}

static hf_status check_single_file(struct destination *to, hf_error *err)
{
    static const char *const cutting[] = {"splits", "max-file-size"};
    static const char *const inputs[] = {"schema", "table-dir", "key-file", "dictionary"};
    struct invocation *call = to->call;
    for (size_t i = 0; i < HF_COUNT(cutting); i++) {
        if (option_typed(call, cutting[i]))
            return hf_fail_fix(err, HF_EUSAGE, "add --staging",
                               "--%s cuts a staging directory, not one file", cutting[i]);
    }
    hf_entry entry;
    hf_error absent;
    to->replace = option_given(call, "force") &&
                  hf_stat(&entry, call->context, to->path, &call->arena, &absent) == HF_OK;
    for (size_t i = 0; i < HF_COUNT(inputs); i++) {
        if (option_given(call, inputs[i]))
            HF_TRY(spare_input(to, option_text(call, inputs[i]), err));
    }
    return HF_OK;
}

/* Edits derive from the data that they were made on, which must be opened to be noted. */
static hf_status note_edited_data(struct invocation *call, hf_error *err)
{
    if (!option_given(call, "edits") || !call->shell->path)
        return HF_OK;
    hf_dataset *dataset;
    hf_dataset_options how = {.lenient = true};
    HF_TRY(hf_dataset_open(&dataset, call->context, call->shell->path, &how, err));
    hf_dataset_free(dataset);
    return HF_OK;
}

hf_status read_destination(struct destination *to, struct invocation *call, const char *path,
                           bool staging, hf_error *err)
{
    *to = (struct destination){.call = call,
                               .path = path,
                               .staging = staging || option_given(call, "staging"),
                               .base = hf_write_defaults()};
    if (!to->staging)
        HF_TRY(check_single_file(to, err));
    HF_TRY(read_table_context(&to->table, call, err));
    HF_TRY(note_edited_data(call, err));
    to->max_file_size = to->table.schema ? to->table.schema->max_file_size : 0;
    HF_TRY(read_max_file_size(&to->max_file_size, call, err));
    /* Mistakes show before any work. An input or a family may yet bring a prefix length. */
    hf_write_settings trial = to->base;
    trial.bloom_prefix_length = 1;
    return read_write_settings(&trial, call, err);
}

/* The options have the last word. Without one, what derives from encrypted data is encrypted. */
static hf_status finish_settings(hf_write_settings *settings, hf_bytes family,
                                 const struct invocation *call, hf_error *err)
{
    bool derived = false;
    if (!option_given(call, "encrypt") && !option_given(call, "no-encrypt"))
        HF_TRY(hf_origins_are_encrypted(&derived, call->context, family, err));
    settings->encrypt |= derived;
    hf_status status = read_write_settings(settings, call, err);
    if (status == HF_EKEY && derived)
        return hf_fail_fix(
            err, HF_EKEY, "give --key-file the master key, or write in the clear with --no-encrypt",
            "the output derives from encrypted data, and there is no key to encrypt it");
    return status;
}

static hf_status settings_for(hf_write_settings *settings, hf_bytes family, void *state,
                              hf_error *err)
{
    const struct destination *to = state;
    *settings = to->base;
    if (to->table.schema) {
        const hf_family *known = hf_schema_family(to->table.schema, family);
        if (!known) {
            hf_error_set(err, HF_EDATA, "write.family", -1,
                         "the table has no family '%s', so HBase would refuse the load",
                         hf_show(family).text);
            hf_error_advise(err, "rename the family (letter case counts), or add it to the table");
            return HF_EDATA;
        }
        HF_TRY(hf_write_settings_of_family(settings, known, err));
    }
    return finish_settings(settings, family, to->call, err);
}

hf_staging_plan destination_plan(struct destination *to)
{
    const hf_splits *splits = to->table.splits;
    return (hf_staging_plan){.split_keys = splits ? splits->keys : NULL,
                             .split_count = splits ? splits->count : 0,
                             .max_file_size = to->max_file_size,
                             .settings_for = settings_for,
                             .state = to};
}

hf_status commit_staging(struct written *result, const struct destination *to, hf_staging *staging,
                         hf_error *err)
{
    hf_arena *arena = &to->call->arena;
    hf_staging_summary summary;
    HF_TRY(hf_staging_commit(&summary, staging, err));
    to->call->context->notes_origins = false; /* what is read from here on is no input */
    hf_staged_file *files = hf_arena_array(arena, summary.file_count, sizeof *files);
    for (size_t i = 0; files && i < summary.file_count; i++) {
        files[i] = summary.files[i];
        files[i].family = hf_arena_printf(arena, "%s", files[i].family);
        files[i].name = hf_arena_printf(arena, "%s", files[i].name);
        files[i].first_row = hf_arena_copy(arena, files[i].first_row);
    }
    *result = (struct written){files, summary.file_count, summary.cells, summary.size};
    return hf_arena_check(arena, err);
}

static hf_status write_staging(struct written *result, struct destination *to, hf_cursor *cursor,
                               hf_error *err)
{
    hf_staging_plan plan = destination_plan(to);
    hf_staging *staging;
    HF_TRY(hf_staging_create(&staging, to->call->context, to->path, &plan, err));
    hf_status status = hf_staging_drain(staging, cursor, err);
    if (status == HF_OK)
        status = commit_staging(result, to, staging, err);
    hf_staging_free(staging);
    return status;
}

/* The settings depend on the family, which only the first cell tells. */
static hf_status read_first(hf_batch *first, hf_write_settings *settings, struct destination *to,
                            hf_cursor *cursor, hf_error *err)
{
    hf_status status = hf_cursor_next_batch(first, cursor, err);
    HF_TRY(status);
    if (status == HF_OK)
        return settings_for(settings, first->cells[0].key.family, to, err);
    *first = (hf_batch){0};
    *settings = to->base;
    return finish_settings(settings, HF_NO_BYTES, to->call, err);
}

static hf_status fill_file(struct written *result, hf_writer *writer, const hf_batch *first,
                           hf_cursor *cursor, hf_error *err)
{
    HF_TRY(hf_writer_append_batch(writer, first, err));
    HF_TRY(hf_writer_drain(writer, cursor, err));
    HF_TRY(hf_writer_commit(writer, err));
    hf_write_totals totals = hf_writer_totals(writer);
    *result = (struct written){.file_count = 1, .cells = totals.cells, .size = totals.file_size};
    return HF_OK;
}

static hf_status write_file(struct written *result, struct destination *to, hf_cursor *cursor,
                            hf_error *err)
{
    hf_context *context = to->call->context;
    hf_output *output;
    HF_TRY(hf_output_create(&output, context, to->path, to->replace, err));
    hf_batch first;
    hf_write_settings settings;
    hf_status status = read_first(&first, &settings, to, cursor, err);
    if (status < 0) {
        hf_output_free(output);
        return status;
    }
    hf_writer *writer;
    HF_TRY(hf_writer_create_on(&writer, context, output, &settings, err));
    status = fill_file(result, writer, &first, cursor, err);
    hf_writer_free(writer);
    return status;
}

hf_status write_cells(struct written *result, struct destination *to, hf_cursor *cursor,
                      hf_error *err)
{
    return (to->staging ? write_staging : write_file)(result, to, cursor, err);
}

static void note_skipped_name(const struct destination *to)
{
    const char *slash = strrchr(to->path, '/'), *name = slash ? slash + 1 : to->path;
    if (hf_loader_refuses_name(name))
        note(to->call, "HBase's loader would skip a file named %s; --staging picks names that load",
             name);
}

void note_written(const struct destination *to, const struct written *result)
{
    if (result->cells == 0)
        warn(to->call, "%s holds no cells, so a bulk load would find nothing in it", to->path);
    else if (to->staging)
        note(to->call, "wrote %s in %s to %s (%s)", hf_show_amount(result->cells, "cell").text,
             hf_show_amount(result->file_count, "file").text, to->path,
             hf_show_size(result->size).text);
    else
        note(to->call, "wrote %s to %s (%s)", hf_show_amount(result->cells, "cell").text, to->path,
             hf_show_size(result->size).text);
    if (!to->staging)
        note_skipped_name(to);
}

static json_t *json_staged_file(const struct destination *to, const hf_staged_file *file)
{
    hf_arena *arena = &to->call->arena;
    const char *path = hf_path_join(arena, hf_path_join(arena, to->path, file->family), file->name);
    return json_pack("{s:o, s:o, s:I, s:I, s:I}", "path", path ? json_text(path) : NULL, "family",
                     json_bytes(hf_bytes_of(file->family)), "region", (json_int_t)file->region,
                     "cells", (json_int_t)file->cells, "size", (json_int_t)file->size);
}

json_t *json_written(const struct destination *to, const struct written *result)
{
    json_t *files = json_array();
    for (size_t i = 0; files && i < result->file_count; i++) {
        json_t *file = to->staging
                           ? json_staged_file(to, &result->files[i])
                           : json_pack("{s:o, s:I, s:I}", "path", json_text(to->path), "cells",
                                       (json_int_t)result->cells, "size", (json_int_t)result->size);
        if (json_array_append_new(files, file) != 0) {
            json_decref(files);
            return NULL;
        }
    }
    return json_pack("{s:o, s:I, s:I, s:o}", "path", json_text(to->path), "cells",
                     (json_int_t)result->cells, "size", (json_int_t)result->size, "files", files);
}
