#include "core/view/scan.h"

#include "core/base/sized.h"
#include "core/cell/filter/filter.h"
#include "core/time/timestamp.h"

/* Without a schema to tell. */
#define USUAL_LONGEST_FAMILY 31

hf_status hf_query_of(hf_query *query, const hf_scan_options *options, hf_arena *arena,
                      hf_error *err)
{
    if (options->stored && options->raw)
        return hf_fail(err, HF_EUSAGE, "stored does not go with raw");
    *query =
        (hf_query){.mode = options->stored ? HF_READ_STORED
                           : options->raw  ? HF_READ_RAW
                                           : HF_READ_VISIBLE,
                   .versions = options->versions ? HF_MIN(options->versions, HF_ALL_VERSIONS) : 1,
                   .now = options->has_now ? options->now_ms : hf_time_now(HF_TIME_MS)};
    if (options->stored && options->filter.len)
        return hf_fail(err, HF_EUSAGE, "stored does not go with a filter");
    query->reversed = options->reversed;
    if (options->filter.len)
        HF_TRY(hf_filter_parse(&query->filter, options->filter, false, arena, err));
    if (options->has_as_of) {
        query->as_of = hf_as_of_time(options->as_of);
        query->as_of.gaps = options->gaps;
        query->as_of.refuses_gaps = !options->allow_gaps;
    }
    return hf_selection_copy(&query->selection, &options->selection, arena, err);
}

/* Edits may have come along from other data. */
static bool is_edited(const hf_dataset *dataset, hf_bytes family)
{
    for (size_t at = 0; at < dataset->extras.count; at++) {
        const hf_extra_cells *edits = &dataset->extras.items[at];
        for (size_t i = 0; !edits->own_seqids && i < edits->count; i++) {
            if (hf_bytes_equal(edits->cells[i].key.family, family))
                return true;
        }
    }
    return false;
}

hf_status hf_check_families(const hf_dataset *dataset, const hf_selection *selection, hf_error *err)
{
    const hf_schema *schema = dataset->schema;
    bool is_table = hf_layout_has_stores(dataset->layout) || !*dataset->path;
    for (size_t i = 0; is_table && schema && i < selection->column_count; i++) {
        hf_bytes family = selection->columns[i].family;
        if (hf_schema_family(schema, family) || is_edited(dataset, family))
            continue;
        hf_buffer names = {0};
        for (size_t j = 0; j < schema->family_count; j++)
            hf_buffer_printf(&names, "%s%s", j ? ", " : "", hf_show(schema->families[j].name).text);
        hf_error_set(err, HF_EUSAGE, NULL, -1, "the table has no family '%s'",
                     hf_show(family).text);
        hf_error_advise(err, "write FAMILY or FAMILY:QUALIFIER; it has %s", hf_buffer_text(&names));
        hf_buffer_release(&names);
        return HF_EUSAGE;
    }
    return HF_OK;
}

hf_status hf_query_for_scan(hf_query *query, const hf_dataset *dataset,
                            const hf_scan_options *options, hf_arena *arena, hf_error *err)
{
    HF_TRY(hf_query_of(query, options, arena, err));
    HF_TRY(hf_dataset_check_scope(dataset, &query->selection, err));
    return hf_check_families(dataset, &query->selection, err);
}

typedef struct {
    const hf_dataset *dataset;
    const hf_query *query;
    hf_arena *arena;
} probing;

static hf_status probe_row(bool *is_stored, hf_bytes row, const void *state, hf_error *err)
{
    const probing *work = state;
    hf_query get = {.mode = HF_READ_RAW, .selection = work->query->selection};
    if (!hf_selection_has_row(&get.selection, work->dataset->order, row))
        return HF_OK;
    HF_TRY(hf_selection_set_row(&get.selection, row, work->arena, err));
    hf_cursor *stored;
    hf_batch batch;
    HF_TRY(hf_dataset_read_stored(&stored, work->dataset, &get, NULL, err));
    hf_status status = hf_cursor_next_batch(&batch, stored, err);
    hf_cursor_free(stored);
    *is_stored = status == HF_OK;
    return status < 0 ? status : HF_OK;
}

static size_t longest_family(const hf_schema *schema)
{
    size_t longest = schema ? 0 : USUAL_LONGEST_FAMILY;
    for (size_t i = 0; schema && i < schema->family_count; i++)
        longest = HF_MAX(longest, schema->families[i].name.len);
    return longest;
}

static hf_status plan_filter(hf_row_ranges *rows, hf_query *query, const hf_dataset *dataset,
                             hf_arena *arena, hf_error *err)
{
    hf_filter_reach reach = HF_FILTER_SEES_EVERY_ROW;
    if (dataset->order == HF_ORDER_CELL)
        HF_TRY(hf_filter_reach_of(&reach, query->filter, query->reversed,
                                  longest_family(dataset->schema), probe_row,
                                  &(probing){dataset, query, arena}, err));
    query->reads_in_turn = reach != HF_FILTER_SEES_ROW;
    if (reach != HF_FILTER_SEES_EVERY_ROW)
        *rows = hf_row_ranges_intersect(arena, *rows,
                                        hf_filter_rows(query->filter, query->reversed, arena));
    return HF_OK;
}

hf_status hf_query_plan(hf_query *query, const hf_dataset *dataset, hf_arena *arena, hf_error *err)
{
    if (query->ranges && dataset->order != HF_ORDER_CELL)
        return hf_fail(err, HF_EUSAGE, "these rows are not in byte order, so no key can be sought");
    if (!query->filter && !query->ranges)
        return HF_OK;
    hf_row_ranges *rows = hf_arena_array(arena, 1, sizeof *rows);
    if (!rows)
        return hf_fail_memory(err);
    *rows = hf_row_ranges_of(arena, query->selection.rows);
    if (query->ranges)
        *rows = hf_row_ranges_intersect(arena, *rows, *query->ranges);
    if (query->filter)
        HF_TRY(plan_filter(rows, query, dataset, arena, err));
    if (dataset->order == HF_ORDER_CELL)
        query->ranges = rows->count == 1 ? NULL : rows;
    if (dataset->order == HF_ORDER_CELL && rows->count == 1)
        query->selection.rows = rows->items[0];
    return hf_arena_check(arena, err);
}

static hf_status pass_on(hf_batch *batch, void *state, hf_error *err)
{
    (void)batch, (void)state, (void)err;
    return HF_OK;
}

static void free_arena(void *arena)
{
    hf_arena_release(arena);
    free(arena);
}

static hf_status start_scan(hf_cursor **out, const hf_dataset *dataset,
                            const hf_scan_options *options, hf_arena *arena, hf_error *err)
{
    hf_query query;
    HF_TRY(hf_query_for_scan(&query, dataset, options, arena, err));
    HF_TRY(hf_query_plan(&query, dataset, arena, err));
    return hf_dataset_answer(out, dataset, &query, err);
}

/* The cursor owns what its query borrows, so that the caller need keep nothing alive. */
hf_status hf_dataset_scan(hf_cursor **out, const hf_dataset *dataset,
                          const hf_scan_options *options, hf_error *err)
{
    hf_scan_options own;
    *out = NULL;
    HF_TRY(HF_SIZED_READ(&own, options, err));
    hf_arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        return hf_fail_memory(err);
    hf_status status = start_scan(out, dataset, &own, arena, err);
    if (status == HF_OK)
        return hf_cursor_rewrite(out, *out, pass_on, arena, free_arena, err);
    free_arena(arena);
    return status;
}

hf_status hf_dataset_get(hf_cursor **out, const hf_dataset *dataset, hf_bytes row,
                         const hf_scan_options *options, hf_error *err)
{
    hf_scan_options own;
    *out = NULL;
    HF_TRY(HF_SIZED_READ(&own, options, err));
    if (row.len == 0)
        return hf_fail(err, HF_EUSAGE, "the row is empty, and HBase has no such row");
    own.selection.row = row;
    own.selection.one_row = true;
    return hf_dataset_scan(out, dataset, &own, err);
}
