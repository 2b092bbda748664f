#include "core/rows/draft.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/schema/catalog.h"
#include "core/schema/names.h"
#include "core/time/timestamp.h"

#define MOST_COLUMNS 1000
#define MOST_PLACES 32
#define MOST_KEY_BYTES (32 * HF_MIB)

typedef struct {
    hf_key key;
    hf_type_evidence evidence;
    bool has_plain_time;
} sampled_column;

typedef struct {
    HF_ARRAY(hf_bytes) rows;
    size_t key_bytes;
    HF_ARRAY(sampled_column) columns; /* in key order */
    bool omits_columns;
    hf_arena arena;
} sample;

static hf_status add_cell(sample *work, const hf_cell *cell, hf_error *err)
{
    hf_key key = {.family = cell->key.family, .qualifier = cell->key.qualifier};
    size_t low = 0;
    for (size_t high = work->columns.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (hf_key_compare_in_row(&work->columns.items[middle].key, &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == work->columns.count || !hf_key_same_column(&work->columns.items[low].key, &key)) {
        if (work->columns.count == MOST_COLUMNS)
            return work->omits_columns = true, HF_OK;
        HF_TRY(HF_ARRAY_RESERVE(&work->columns, work->columns.count + 1, err));
        sampled_column *at = work->columns.items + low;
        memmove(at + 1, at, (work->columns.count++ - low) * sizeof *at);
        *at = (sampled_column){.key = {.family = hf_arena_copy(&work->arena, key.family),
                                       .qualifier = hf_arena_copy(&work->arena, key.qualifier)}};
    }
    hf_evidence_add(&work->columns.items[low].evidence, cell->value);
    work->columns.items[low].has_plain_time |= !hf_timestamp_is_inverted(cell->key.timestamp);
    return hf_arena_check(&work->arena, err);
}

/* HF_END once there are `most` rows, and one more starts. */
static hf_status add_batch(sample *work, const hf_batch *batch, uint64_t most, hf_error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        hf_bytes row = batch->cells[i].key.row;
        if (!work->rows.count || !hf_bytes_equal(row, work->rows.items[work->rows.count - 1])) {
            if (work->rows.count >= most || work->key_bytes > MOST_KEY_BYTES)
                return HF_END;
            work->key_bytes += row.len;
            HF_TRY(HF_ARRAY_PUSH(&work->rows, hf_arena_copy(&work->arena, row), err));
        }
        HF_TRY(add_cell(work, &batch->cells[i], err));
    }
    return HF_OK;
}

static hf_status read_rows(sample *work, const hf_dataset *dataset, const hf_query *query,
                           uint64_t count, hf_error *err)
{
    hf_cursor *cells;
    hf_batch batch;
    hf_status status;
    uint64_t most = work->rows.count + count;
    HF_TRY(hf_dataset_answer(&cells, dataset, query, err));
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK &&
           (status = add_batch(work, &batch, most, err)) == HF_OK)
        continue;
    hf_cursor_free(cells);
    return status == HF_END ? HF_OK : status;
}

/* From the start of some regions, and from the end, where the greatest salt is. */
static hf_status take_sample(sample *work, const hf_dataset *dataset, const hf_query *query,
                             uint64_t most_rows, hf_error *err)
{
    size_t regions = HF_MAX(dataset->regions.count, 1), places = HF_MIN(regions, MOST_PLACES);
    uint64_t share = HF_MAX(most_rows / (places + 1), 1);
    hf_query part = *query;
    for (size_t i = 0; i < places && dataset->regions.count; i++) {
        hf_row_range rows = {dataset->regions.items[i * regions / places].rows.start,
                             dataset->regions.items[(i + 1) * regions / places - 1].rows.stop};
        part.selection.rows = hf_row_range_intersect(query->selection.rows, rows);
        HF_TRY(read_rows(work, dataset, &part, share, err));
    }
    part = *query;
    part.reversed = true;
    /* A row is reversed whole, and a sample can do without one that is too large for that. */
    hf_status status = read_rows(work, dataset, &part, share, err);
    return status == HF_ELIMIT && work->rows.count ? HF_OK : status;
}

static const char *text_of(hf_arena *arena, hf_bytes bytes)
{
    hf_buffer text = {0};
    (hf_bytes_are_text(bytes) ? hf_escape_utf8 : hf_escape)(&text, bytes);
    const char *copy = hf_arena_printf(arena, "%s", hf_buffer_text(&text));
    arena->failed |= text.failed;
    hf_buffer_release(&text);
    return copy;
}

static hf_status add_column(json_t *columns, const sampled_column *column, hf_arena *arena,
                            hf_error *err)
{
    const char *family = text_of(arena, column->key.family);
    const char *qualifier = text_of(arena, column->key.qualifier), *name = qualifier;
    HF_TRY(hf_arena_check(arena, err));
    for (int tries = 1; name && (!*name || json_object_get(columns, name)); tries++)
        name = tries == 1 ? hf_arena_printf(arena, "%s_%s", family, qualifier)
                          : hf_arena_printf(arena, "%s_%s_%d", family, qualifier, tries);
    hf_type_guess guess = hf_evidence_guess(&column->evidence);
    json_t *field =
        json_pack("{ss ss ss so* so* ss}", "cf", family, "col", qualifier, "type", guess.type,
                  "inverted", guess.inverted ? json_true() : NULL, "earliest",
                  column->has_plain_time ? NULL : json_true(), "guess", guess.why);
    return json_object_set_new(columns, name, field) == 0 ? HF_OK : hf_fail_memory(err);
}

static json_t *table_json(const hf_dataset *dataset)
{
    const char *name = dataset->table    ? dataset->table
                       : dataset->schema ? dataset->schema->table
                                         : NULL;
    const char *colon = name ? strchr(name, ':') : NULL;
    return colon
               ? json_pack("{ss% ss}", "namespace", name, (size_t)(colon - name), "name", colon + 1)
           : name ? json_pack("{ss}", "name", name)
                  : NULL;
}

static hf_status describe(json_t *document, sample *work, hf_error *err)
{
    HF_TRY(hf_draft_key(document, work->rows.items, work->rows.count, err));
    for (size_t i = 0; i < work->columns.count; i++)
        HF_TRY(add_column(json_object_get(document, "columns"), &work->columns.items[i],
                          &work->arena, err));
    return HF_OK;
}

hf_status hf_catalog_draft(json_t **out, const hf_dataset *dataset, const hf_query *query,
                           uint64_t most_rows, hf_error *err)
{
    sample work = {0};
    json_t *document = NULL;
    hf_status status = take_sample(&work, dataset, query, most_rows, err);
    if (status == HF_OK && work.rows.count == 0)
        status = hf_in_file(hf_fail(err, HF_EDATA, "a scan returns no row to draft a catalog from"),
                            dataset->path, err);
    if (status == HF_OK) {
        document = json_pack("{so* ss+}", "table", table_json(dataset), "guess",
                             "drafted from a sample: name the key's parts, and check each type",
                             work.omits_columns ? "; only the first 1,000 columns are here" : "");
        status = document ? describe(document, &work, err) : hf_fail_memory(err);
    }
    free(work.rows.items);
    free(work.columns.items);
    hf_arena_release(&work.arena);
    if (status == HF_OK)
        *out = document;
    else
        json_decref(document);
    return status;
}
