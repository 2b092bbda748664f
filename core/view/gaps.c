#include "core/view/gaps.h"

const char *hf_gap_cause(unsigned gaps)
{
    return gaps & HF_GAP_COMPACTION
               ? "a compaction has dropped any versions that later puts or deletes hid"
           : gaps & HF_GAP_MAJOR_COMPACTION
               ? "a major compaction has run since, and leaves no trace of what was deleted"
               : "a flush keeps no version that was replaced or deleted while still in memory";
}

static bool looks_for_gaps(const hf_query *query)
{
    return query->as_of.gaps || query->as_of.refuses_gaps;
}

static hf_status add_gap(const hf_query *query, unsigned gap, const hf_store_file *file,
                         hf_error *err)
{
    if (query->as_of.gaps)
        __atomic_fetch_or(query->as_of.gaps, gap, __ATOMIC_RELAXED);
    if (!query->as_of.refuses_gaps || !(gap & HF_GAPS_OF_COMPACTIONS))
        return HF_OK;
    hf_error_set(err, HF_EDATA, "table.gaps", -1, "cells of that time may be missing: %s",
                 hf_gap_cause(gap));
    hf_error_advise(err, "read a snapshot of that time, or add --allow-gaps to read what is left");
    return hf_in_file(HF_EDATA, file->path, err);
}

/* Under KEEP_DELETED_CELLS => TTL, what is purged has expired anyway, unless MIN_VERSIONS saves it.
 */
static bool drops_deleted_cells(const hf_policy *policy)
{
    return policy->keep_deleted == HF_KEEP_DELETED_FALSE ||
           (policy->keep_deleted == HF_KEEP_DELETED_TTL && policy->min_versions > 0);
}

static bool may_be_written_after(const hf_store_file *file, const hf_as_of *as_of)
{
    return !as_of->is_date || file->create_time <= 0 ||
           file->create_time > as_of->in_unit[HF_TIME_MS];
}

hf_status hf_note_major_compactions(const hf_dataset *dataset, const hf_query *query, hf_error *err)
{
    if (!looks_for_gaps(query))
        return HF_OK;
    hf_row_range rows = query->selection.rows;
    for (size_t i = hf_dataset_region_from(dataset, rows.start); i < dataset->regions.count; i++) {
        const hf_region *region = &dataset->regions.items[i];
        if (hf_row_range_is_empty(hf_row_range_intersect(rows, region->rows)))
            break;
        for (const hf_store *store = region->stores;
             region->stores && store < region->stores + region->store_count; store++) {
            hf_policy policy = hf_policy_of(hf_schema_policies(dataset->schema), store->family);
            if (!drops_deleted_cells(&policy) ||
                (store->family.len && !hf_selection_has_family(&query->selection, store->family)))
                continue;
            for (size_t j = 0; j < store->file_count; j++) {
                if (store->files[j].written_by == HF_WRITTEN_BY_MAJOR_COMPACTION &&
                    may_be_written_after(&store->files[j], &query->as_of))
                    HF_TRY(add_gap(query, HF_GAP_MAJOR_COMPACTION, &store->files[j], err));
            }
        }
    }
    return HF_OK;
}

typedef struct {
    const hf_dataset *dataset;
    const hf_store_file *file;
    const hf_query *query;
    bool is_settled;
    hf_policy policy;
    hf_held_cell last;
    uint32_t puts, later_puts; /* of the column so far */
} watcher;

/* Whether the column is full, and its later versions have taken places that the read asks for. */
static bool lacks_versions(const watcher *self)
{
    uint32_t kept = self->policy.versions;
    uint32_t asked = HF_MAX(self->query->versions, 1);
    return self->puts >= kept && self->later_puts > kept - HF_MIN(asked, kept);
}

static bool shows_gap(watcher *self, const hf_key *key, const hf_key *before)
{
    const hf_query *query = self->query;
    if (!before || !hf_key_same_column(before, key))
        self->puts = self->later_puts = 0;
    bool is_later = hf_as_of_excludes(&query->as_of, key->timestamp);
    if (hf_type_is_marker(key->type))
        return is_later && drops_deleted_cells(&self->policy) &&
               (hf_type_is_family_marker(key->type) ||
                hf_selection_has_column(&query->selection, key));
    self->puts++;
    /* What an inverted version has pushed out is later still. */
    self->later_puts += is_later && !hf_timestamp_is_inverted(key->timestamp);
    return lacks_versions(self) && hf_selection_has_column(&query->selection, key);
}

static hf_status watch(hf_batch *batch, void *state, hf_error *err)
{
    watcher *self = state;
    if (self->is_settled || batch->count == 0)
        return HF_OK;
    self->policy =
        hf_policy_of(hf_schema_policies(self->dataset->schema), batch->cells[0].key.family);
    const hf_key *before = self->last.present ? &self->last.cell.key : NULL;
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++].key) {
        if (shows_gap(self, &batch->cells[i].key, before)) {
            bool is_flush = self->file->written_by == HF_WRITTEN_BY_FLUSH;
            self->is_settled = true;
            return add_gap(self->query, is_flush ? HF_GAP_FLUSH : HF_GAP_COMPACTION, self->file,
                           err);
        }
    }
    return hf_hold_key(&self->last, before, err);
}

static void free_watcher(void *state)
{
    hf_held_release(&((watcher *)state)->last);
    free(state);
}

hf_status hf_cursor_note_gaps(hf_cursor **out, hf_cursor *input, const hf_dataset *dataset,
                              const hf_store_file *file, const hf_query *query, hf_error *err)
{
    *out = input;
    if (!looks_for_gaps(query) || file->written_by == HF_WRITTEN_BY_CLIENT)
        return HF_OK;
    watcher self = {dataset, file, .query = query};
    return hf_cursor_rewrite_with(out, input, watch, &self, sizeof self, free_watcher, err);
}
