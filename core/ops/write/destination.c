#include "core/ops/write/destination.h"

void hf_destination_follow(hf_destination *to, const hf_dataset *table)
{
    bool has_regions = table->layout == HF_LAYOUT_TABLE || table->layout == HF_LAYOUT_SNAPSHOT;
    if (!to->table.schema)
        to->table.schema = table->schema;
    if (has_regions && (!to->table.splits || to->table.splits_are_stated))
        to->table.splits = &table->splits;
}

hf_status hf_destination_spare(const hf_destination *to, const char *input, hf_error *err)
{
    if (!to->replaces || !hf_path_within(to->path, strcmp(input, "-") == 0 ? "/dev/stdin" : input))
        return HF_OK;
    hf_error_set(err, HF_EUSAGE, NULL, -1, "the output is an input, and inputs are never replaced");
    hf_error_advise(err, "write to another name, and rename the result yourself");
    return hf_in_file(HF_EUSAGE, to->path, err);
}

hf_status hf_destination_commit(hf_staging_summary *written, hf_staging *staging, hf_arena *arena,
                                hf_error *err)
{
    const hf_staging_summary *summary;
    HF_TRY(hf_staging_commit(&summary, staging, err));
    staging->context->notes_origins = false; /* what is read from here on is no input */
    return hf_staging_summary_copy(written, summary, arena, err);
}

static hf_status inherit_base(hf_write_settings *settings, hf_bytes family, const void *base,
                              hf_error *err)
{
    (void)family, (void)err;
    *settings = *(const hf_write_settings *)base;
    return HF_OK;
}

/* The settings depend on the family, which only the first cell tells. */
static hf_status read_first(hf_batch *first, hf_write_settings *settings, const hf_destination *to,
                            hf_cursor *cursor, hf_error *err)
{
    hf_status status = hf_cursor_next_batch(first, cursor, err);
    HF_TRY(status);
    *settings = to->base;
    if (status == HF_OK)
        return hf_settings_for_family(settings, first->cells[0].key.family, &to->options,
                                      to->context, err);
    *first = (hf_batch){0};
    return hf_settings_without_table(settings, HF_NO_BYTES, &to->options, to->context, err);
}

static hf_status fill_file(hf_staging_summary *written, hf_writer *writer, const hf_batch *first,
                           hf_cursor *cursor, hf_error *err)
{
    HF_TRY(hf_writer_append_batch(writer, first, err));
    HF_TRY(hf_writer_drain(writer, cursor, err));
    HF_TRY(hf_writer_commit(writer, err));
    hf_write_totals totals = hf_writer_totals(writer);
    *written =
        (hf_staging_summary){.file_count = 1, .cells = totals.cells, .size = totals.file_size};
    return HF_OK;
}

static hf_status write_file(hf_staging_summary *written, const hf_destination *to,
                            hf_cursor *cursor, hf_error *err)
{
    hf_context *context = to->context;
    hf_output *output;
    HF_TRY(hf_output_create(&output, context, to->path, to->replaces, err));
    hf_batch first;
    hf_write_settings settings;
    hf_status status = read_first(&first, &settings, to, cursor, err);
    if (status < 0) {
        hf_output_free(output);
        return status;
    }
    hf_writer *writer;
    HF_TRY(hf_writer_create_on(&writer, context, output, &settings, err));
    status = fill_file(written, writer, &first, cursor, err);
    hf_writer_free(writer);
    return status;
}

hf_status hf_destination_write(hf_staging_summary *written, const hf_destination *to,
                               hf_cursor *cursor, hf_arena *arena, hf_error *err)
{
    if (!to->is_staging)
        return write_file(written, to, cursor, err);
    hf_staging *staging;
    HF_TRY(hf_staging_create(&staging, to->context, to->path, &to->options, err));
    staging->inherit = inherit_base;
    staging->inherit_state = &to->base;
    hf_status status = hf_staging_drain(staging, cursor, err);
    if (status == HF_OK)
        status = hf_destination_commit(written, staging, arena, err);
    hf_staging_free(staging);
    return status;
}
