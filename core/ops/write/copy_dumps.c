#include "core/cell/masks.h"
#include "core/ops/write/copy_steps.h"

typedef struct {
    const hf_copy *copy;
    hf_masks masks;
    hf_held_cell column;
    hf_policy policy;
    uint64_t puts; /* of the column */
    bool row_has_markers;
    bool row_lacks_seqid, column_lacks_seqid, order_counts;
} watcher;

static hf_status fail_later_put(const hf_cell *put, const hf_marker *marker, hf_error *err)
{
    hf_error_set(err, HF_EDATA, "write.seqid", -1,
                 "cell %s was written after a %s that reaches it, so it shows only under "
                 "NEW_VERSION_BEHAVIOR, and a load forgets that order",
                 hf_show_key(&put->key).text, hf_type_name(marker->type));
    hf_error_advise(err, "give the family's settings with --schema, --table-dir or --table");
    return HF_EDATA;
}

static hf_status fail_unknown_order(const hf_cell *cell, hf_error *err)
{
    hf_error_set(err, HF_EDATA, "write.seqid", -1,
                 "cell %s: under NEW_VERSION_BEHAVIOR the order of writing decides what is "
                 "deleted, and the text lacks sequence ids for this column",
                 hf_show_key(&cell->key).text);
    hf_error_advise(err, "give `write` the table itself; or, to let the timestamps decide, a "
                         "--schema without that setting");
    return HF_EDATA;
}

static hf_status enter_column(watcher *self, const hf_key *key, hf_error *err)
{
    const hf_key *last = &self->column.cell.key;
    bool same_family = self->column.present && hf_key_same_row_and_family(last, key);
    if (same_family && hf_bytes_equal(last->qualifier, key->qualifier))
        return HF_OK;
    if (!same_family) {
        hf_masks_begin_row(&self->masks);
        self->row_has_markers = self->row_lacks_seqid = false;
        self->policy = hf_policy_of(self->copy->source, key->family);
    }
    hf_masks_begin_column(&self->masks);
    self->column_lacks_seqid = self->row_lacks_seqid;
    self->order_counts = false;
    self->puts = 0;
    return hf_hold_key(&self->column, key, err);
}

static hf_status watch_cell(watcher *self, const hf_cell *cell, hf_error *err)
{
    const hf_key *key = &cell->key;
    HF_TRY(enter_column(self, key, err));
    self->column_lacks_seqid |= cell->seqid == 0;
    if (hf_type_is_marker(key->type)) {
        self->row_has_markers = true;
        self->row_lacks_seqid |= cell->seqid == 0 && hf_type_is_family_marker(key->type);
        return hf_masks_add(&self->masks, hf_marker_of(cell, 0), err);
    }
    if (!hf_selection_has_column(&self->copy->selection, key))
        return HF_OK;
    const hf_marker *marker = hf_masks_find(&self->masks, key->timestamp, hf_labels_of(cell));
    /* Cells without ids count as one version, so an earlier time would uncover the surplus. */
    self->order_counts |=
        marker || (++self->puts > self->policy.versions && self->copy->selection.has_max_ts);
    if (self->policy.new_version_behavior && self->order_counts && self->column_lacks_seqid)
        return fail_unknown_order(cell, err);
    if (self->copy->source.count == 0 && marker && marker->seqid && marker->seqid < cell->seqid)
        return fail_later_put(cell, marker, err);
    return HF_OK;
}

static hf_status watch(hf_batch *batch, void *state, hf_error *err)
{
    watcher *self = state;
    bool has_schema = self->copy->source.count > 0;
    for (const hf_cell *cell = batch->cells, *end = cell + batch->count; cell < end; cell++) {
        if (has_schema || self->row_has_markers || hf_type_is_marker(cell->key.type))
            HF_TRY(watch_cell(self, cell, err));
    }
    return HF_OK;
}

static void free_watcher(void *state)
{
    watcher *self = state;
    hf_masks_release(&self->masks);
    hf_held_release(&self->column);
    free(self);
}

hf_status hf_copy_check_dump(hf_cursor **out, hf_cursor *input, const hf_copy *copy, hf_error *err)
{
    watcher *self = malloc(sizeof *self);
    if (!self) {
        hf_cursor_free(input);
        return hf_fail_memory(err);
    }
    *self = (watcher){.copy = copy};
    return hf_cursor_rewrite(out, input, watch, self, free_watcher, err);
}
