/*
 * A region server reads each family through a scanner of its own, and all of them ask the one
 * filter. A family's scanner can so seek ahead, or close, while the others go on.
 */
#include "core/base/padded.h"
#include "core/cell/filter/calls.h"

typedef struct {
    hf_bytes family;
    uint32_t versions; /* of a column, that may pass */
    bool is_selected;
    bool is_essential; /* the others are read only for the rows that pass */
    bool is_closed;
    hf_bytes sought_row; /* or empty */
} family_scanner;

struct hf_filter_scanner {
    hf_query query;
    hf_policies policies;
    hf_order order;
    hf_judge *judge;
    hf_filter_run run;
    bool has_whole_rows, replaces_values, has_given, has_ended;
    HF_ARRAY(family_scanner) families;

    /* Of the batch. */
    HF_ARRAY(hf_verdict) verdicts;
    HF_ARRAY(bool) kept;
    hf_arena values;
    hf_held_cell last;

    /* Of the row. */
    bool has_begun, drops_key;
    /* Of its family, which is NULL once the rest of it is passed over. */
    family_scanner *family;
    hf_bytes sought_qualifier;
    /* Of its column. */
    bool column_is_done;
    uint32_t passed;
};

static HF_ALWAYS_INLINE bool are_same(const hf_batch *batch, hf_bytes a, hf_bytes b)
{
    return HF_LIKELY(batch->padded) ? hf_equal_padded(a, b) : hf_bytes_equal(a, b);
}

static hf_status find_family(family_scanner **out, hf_filter_scanner *self, hf_bytes name,
                             hf_error *err)
{
    for (size_t i = 0; i < self->families.count; i++) {
        *out = &self->families.items[i];
        if (hf_bytes_same((*out)->family, name))
            return HF_OK;
    }
    const hf_query *query = &self->query;
    uint32_t most =
        query->mode == HF_READ_RAW ? HF_ALL_VERSIONS : hf_policy_of(self->policies, name).versions;
    family_scanner family = {
        hf_arena_copy(&self->run.arena, name), HF_MIN(HF_MAX(query->versions, 1), most),
        hf_selection_has_family(&query->selection, name),
        query->reversed || hf_filter_needs_family(query->filter, name), .is_closed = false};
    HF_TRY(hf_arena_check(&self->run.arena, err));
    HF_TRY(HF_ARRAY_PUSH(&self->families, family, err));
    *out = &self->families.items[self->families.count - 1];
    return HF_OK;
}

static int compare_along_scan(const hf_filter_scanner *self, hf_bytes a, hf_bytes b)
{
    return self->query.reversed ? hf_row_compare(self->order, b, a)
                                : hf_row_compare(self->order, a, b);
}

static void close_if_ended(hf_filter_scanner *self)
{
    if (hf_filter_has_ended(self->run.root)) {
        self->family->is_closed = true;
        self->family = NULL;
    }
}

static hf_status begin_family(hf_filter_scanner *self, const hf_key *key, bool essential,
                              hf_error *err)
{
    hf_running_filter *filter = self->run.root;
    family_scanner *family;
    HF_TRY(find_family(&family, self, key->family, err));
    self->family = NULL;
    self->sought_qualifier.len = 0;
    self->run.place.family++;
    if (!family->is_selected || family->is_essential != essential || family->is_closed ||
        (family->sought_row.len && compare_along_scan(self, key->row, family->sought_row) < 0))
        return HF_OK;
    if (!self->has_begun) {
        self->has_begun = true;
        self->drops_key = hf_filter_has_ended(filter) || hf_filter_drops_key(filter, key);
        self->has_ended = self->drops_key && hf_filter_has_ended(filter);
    }
    /* Going forward, the filter is still shown the cells of a row that it has dropped. */
    if (self->has_ended ||
        (self->drops_key && (self->query.reversed || !self->query.reads_in_turn)))
        return HF_OK;
    self->family = family;
    close_if_ended(self);
    return HF_OK;
}

static void seek(hf_filter_scanner *self, const hf_key *key)
{
    hf_hint hint = hf_filter_hint(self->run.root, key);
    if (hint.kind == HF_HINT_QUALIFIER && !self->query.reversed)
        self->sought_qualifier = hint.bytes;
    else if (hint.kind == HF_HINT_ROW && compare_along_scan(self, key->row, hint.bytes) < 0)
        self->family->sought_row = hint.bytes;
}

/* Whether the cell is kept. */
static bool offer(hf_filter_scanner *self, hf_cell *cell)
{
    if (self->sought_qualifier.len &&
        hf_bytes_compare(cell->key.qualifier, self->sought_qualifier) < 0)
        return false;
    self->sought_qualifier.len = 0;
    hf_cell_answer answer = hf_filter_cell(self->run.root, cell);
    bool is_included = answer <= HF_CELL_INCLUDE_LAST;
    bool is_kept = is_included && ++self->passed <= self->family->versions;
    self->column_is_done =
        answer == HF_CELL_INCLUDE_LAST || answer == HF_CELL_NEXT_COLUMN || is_kept != is_included;
    if (is_kept && self->replaces_values)
        hf_filter_transform(self->run.root, cell, &self->values);
    const uint8_t *sought = self->family->sought_row.ptr;
    if (answer == HF_CELL_SEEK)
        seek(self, &cell->key);
    bool leaves_row = answer == HF_CELL_NEXT_ROW || self->family->sought_row.ptr != sought;
    if (self->query.reads_in_turn)
        close_if_ended(self);
    if (leaves_row)
        self->family = NULL;
    return is_kept && !self->drops_key;
}

/* Some cells of one row, of which `before`, unless NULL, is an earlier one. */
static hf_status scan_families(hf_filter_scanner *self, const hf_batch *batch, size_t first,
                               size_t end, const hf_key *before, bool essential, hf_error *err)
{
    for (size_t i = first; i < end; before = &batch->cells[i++].key) {
        hf_cell *cell = &batch->cells[i];
        bool is_new_family = !before || !are_same(batch, before->family, cell->key.family);
        if (is_new_family)
            HF_TRY(begin_family(self, &cell->key, essential, err));
        if (!self->family)
            continue;
        if (is_new_family || (i > 0 && batch->known == HF_BATCH_PLAIN) ||
            !are_same(batch, before->qualifier, cell->key.qualifier)) {
            self->run.place.column++;
            self->column_is_done = false;
            self->passed = 0;
        }
        if (!self->column_is_done && self->verdicts.items[i].kind == HF_VERDICT_SHOWN)
            self->kept.items[i] = offer(self, cell);
    }
    return HF_OK;
}

static inline bool has_any(const bool *kept, size_t count)
{
    while (count > 0 && !*kept)
        kept++, count--;
    return count > 0;
}

static hf_status judge_row(hf_filter_scanner *self, const hf_batch *batch, size_t first, size_t end,
                           hf_error *err)
{
    bool *kept = self->kept.items + first;
    size_t count = end - first;
    if (!has_any(kept, count))
        return HF_OK;
    hf_filter_drop_cells(self->run.root, batch->cells + first, kept, count);
    if (has_any(kept, count) && hf_filter_drops_row(self->run.root)) {
        memset(kept, false, count);
        return HF_OK;
    }
    for (size_t i = 0; i < self->families.count; i++) {
        if (!self->families.items[i].is_essential)
            return scan_families(self, batch, first, end, NULL, false, err);
    }
    return HF_OK;
}

static void end_row(hf_filter_scanner *self)
{
    if (!self->has_begun)
        return;
    self->has_begun = false;
    hf_filter_reset(self->run.root);
    self->has_ended |= hf_filter_has_ended(self->run.root);
}

/* That can end a WHILE. A server fails where PrefixFilter is shown an empty row. */
static void show_start_row(hf_filter_scanner *self, hf_bytes first_stored)
{
    hf_key start = hf_key_first_of_row(self->query.selection.rows.start);
    unsigned kinds = self->query.filter->kinds;
    self->query.shows_start_row = false;
    if (!(kinds & HF_KIND_BIT(WHILE)) || (kinds & HF_KIND_BIT(PREFIX) && !start.row.len) ||
        hf_bytes_equal(start.row, first_stored))
        return;
    self->has_begun = true;
    hf_filter_drops_key(self->run.root, &start);
    end_row(self);
}

static hf_status scan_rows(hf_filter_scanner *self, const hf_batch *batch, hf_error *err)
{
    const hf_cell *cells = batch->cells;
    if (self->query.shows_start_row)
        show_start_row(self, cells->key.row);
    const hf_key *before = self->last.present ? &self->last.cell.key : NULL;
    if (before && !hf_bytes_same(before->row, cells->key.row))
        before = NULL;
    for (size_t first = 0, end; first < batch->count; first = end, before = NULL) {
        if (!before)
            end_row(self);
        if (self->has_ended)
            return HF_OK;
        for (end = first + 1;
             end < batch->count && are_same(batch, cells[first].key.row, cells[end].key.row); end++)
            continue;
        HF_TRY(scan_families(self, batch, first, end, before, true, err));
        if (self->has_whole_rows) {
            HF_TRY(judge_row(self, batch, first, end, err));
            end_row(self);
        }
    }
    return self->has_whole_rows ? HF_OK
                                : hf_hold_key(&self->last, &cells[batch->count - 1].key, err);
}

/* Such filters only say yes or no to each cell, so rows and families need not be followed. */
static bool judges_cells_alone(const hf_filter *filter)
{
    return !(filter->kinds &
             ~(HF_KIND_BIT(VALUE) | HF_KIND_BIT(QUALIFIER) | HF_KIND_BIT(AND) | HF_KIND_BIT(OR)));
}

/* Here self->last is the last cell that passed. */
static hf_status keep_passing_cells(hf_filter_scanner *self, hf_batch *batch, hf_error *err)
{
    const hf_key *before = &self->last.cell.key;
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const hf_cell *cell = &batch->cells[i];
        if (self->verdicts.items[i].kind != HF_VERDICT_SHOWN ||
            hf_filter_cell(self->run.root, cell) != HF_CELL_INCLUDE)
            continue;
        if ((i == 0 || batch->known != HF_BATCH_PLAIN) && self->passed &&
            hf_bytes_same(before->qualifier, cell->key.qualifier) &&
            hf_key_same_row_and_family(before, &cell->key)) {
            family_scanner *family;
            HF_TRY(find_family(&family, self, cell->key.family, err));
            if (self->passed >= family->versions)
                continue;
            self->passed++;
        } else {
            self->passed = 1;
        }
        if (count != i)
            batch->cells[count] = *cell;
        before = &batch->cells[count++].key;
    }
    batch->count = count;
    return count ? hf_hold_key(&self->last, before, err) : HF_OK;
}

static hf_status keep_by_rows(hf_filter_scanner *self, hf_batch *batch, hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&self->kept, batch->count, err));
    memset(self->kept.items, false, batch->count);
    hf_arena_reset(&self->values);
    HF_TRY(scan_rows(self, batch, err));
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (self->kept.items[i] && count++ != i)
            batch->cells[count - 1] = batch->cells[i];
    }
    batch->count = count;
    return hf_arena_check(&self->values, err);
}

hf_status hf_filter_scanner_run(hf_batch *batch, void *scanner, hf_error *err)
{
    hf_filter_scanner *self = scanner;
    HF_TRY(HF_ARRAY_RESERVE(&self->verdicts, batch->count, err));
    HF_TRY(hf_judge_batch(self->verdicts.items, self->judge, batch, err));
    HF_TRY((judges_cells_alone(self->query.filter) ? keep_passing_cells : keep_by_rows)(self, batch,
                                                                                        err));
    if (self->run.failure.status < 0) {
        *err = self->run.failure;
        return hf_error_status(err);
    }
    batch->inputs = NULL;
    self->has_given |= batch->count > 0;
    /* A server tells its client to stop only in an answer without rows. */
    if (self->query.filter_ends_scan)
        *self->query.filter_ends_scan = self->has_ended && !self->has_given;
    return self->has_ended ? HF_END : HF_OK;
}

hf_status hf_filter_scanner_create(hf_filter_scanner **out, const hf_query *query,
                                   hf_policies policies, hf_order order, hf_error *err)
{
    hf_filter_scanner *self = malloc(sizeof *self);
    *out = NULL;
    if (!self)
        return hf_fail_memory(err);
    *self = (hf_filter_scanner){*query, policies, order,
                                .has_whole_rows = hf_filter_needs_whole_rows(query->filter),
                                .replaces_values = hf_filter_replaces_values(query->filter)};
    hf_status status = hf_judge_create(&self->judge, query, policies, err);
    if (status == HF_OK)
        status = hf_filter_run_start(&self->run, query->filter, query->reversed, err);
    if (status < 0)
        hf_filter_scanner_free(self);
    else
        *out = self;
    return status;
}

void hf_filter_scanner_free(void *scanner)
{
    hf_filter_scanner *self = scanner;
    hf_judge_free(self->judge);
    hf_filter_run_release(&self->run);
    free(self->families.items);
    free(self->verdicts.items);
    free(self->kept.items);
    hf_arena_release(&self->values);
    hf_held_release(&self->last);
    free(self);
}
