#include "core/cell/tags.h"
#include "core/ops/write/copy_steps.h"

typedef struct {
    hf_copy *copy;
    hf_changes changes; /* its family is padded */
    hf_arena arena;
    hf_judge *judge; /* it knows no family's TTL */
    /* May be NULL. Under NEW_VERSION_BEHAVIOR an expired marker can cancel another. */
    hf_judge *judge_of_now;
    int64_t tags_now; /* the time by which TTL tags are judged */
    uint64_t left;    /* of the limit */
    HF_ARRAY(hf_verdict) verdicts;
    HF_ARRAY(hf_cell) cells;
    bool padded;
    bool kept_winner; /* of the latest key */

    /* The family that the stream is in. */
    hf_buffer family;
    bool has_family, names_columns, by_write_order, has_ttl;
    hf_bytes new_family; /* empty if it stays */
    hf_policy source, target;

    /* If a TTL bears on a change of times, its column. */
    hf_held_cell column;
    uint32_t versions;
} changer;

static hf_status enter_family(changer *self, hf_bytes family, hf_error *err)
{
    hf_bytes known = hf_buffer_bytes(&self->family);
    if (self->has_family && known.len == family.len && hf_bytes_common(known, family) == family.len)
        return HF_OK;
    const hf_copy *copy = self->copy;
    hf_bytes changed = hf_changed_family(&self->changes, family);
    hf_buffer_set(&self->family, family);
    self->has_family = true;
    self->new_family = hf_bytes_equal(changed, family) ? HF_NO_BYTES : changed;
    self->source = hf_policy_of(copy->source, family);
    self->target = hf_policy_of(copy->target, changed);
    self->names_columns = hf_selection_names_columns(&copy->selection, family);
    self->by_write_order = self->source.new_version_behavior || self->target.new_version_behavior;
    self->has_ttl = hf_changes_times(&self->changes) &&
                    HF_MIN(self->source.ttl, self->target.ttl) != HF_TTL_FOREVER;
    return hf_buffer_check(&self->family, err);
}

static hf_status enter_column(changer *self, const hf_key *key, hf_error *err)
{
    if (self->column.present && hf_key_same_column(&self->column.cell.key, key))
        return HF_OK;
    self->versions = 0;
    return hf_hold_key(&self->column, key, err);
}

static hf_status change(changer *self, hf_key *key, hf_error *err)
{
    if (hf_changes_times(&self->changes))
        HF_TRY(hf_change_time(key, &self->changes, err));
    if (self->new_family.len) {
        key->family = self->new_family;
        self->padded &= self->changes.family.len > 0;
    }
    return HF_OK;
}

/* ---- Markers ---- */

/* The marker's share in each selected column, since in a table it would delete the others too. */
static hf_status narrow_marker(changer *self, hf_cell marker, hf_bytes family, hf_error *err)
{
    const hf_selection *selection = &self->copy->selection;
    marker.key.type = hf_type_masks_older(marker.key.type) ? HF_TYPE_DELETE_COLUMN : HF_TYPE_DELETE;
    self->padded = false;
    for (size_t i = 0; i < selection->column_count; i++) {
        hf_key column = {.family = family, .qualifier = selection->columns[i].qualifier};
        hf_selection earlier = {.columns = selection->columns, .column_count = i};
        if (!hf_column_holds(&selection->columns[i], &column) ||
            (i > 0 && hf_selection_has_column(&earlier, &column)))
            continue;
        marker.key.qualifier = column.qualifier;
        HF_TRY(HF_ARRAY_PUSH(&self->cells, marker, err));
    }
    return HF_OK;
}

static hf_status take_marker(changer *self, const hf_cell *cell, hf_error *err)
{
    if (!hf_selection_has_time(&self->copy->selection, cell->key.timestamp))
        return HF_OK;
    /* Inverted, it would mask the other side of its time. */
    if (self->changes.retiming.invert && hf_type_masks_older(cell->key.type)) {
        self->copy->applied_markers++;
        return HF_OK;
    }
    hf_cell marker = *cell;
    HF_TRY(change(self, &marker.key, err));
    if (self->names_columns && hf_type_is_family_marker(cell->key.type))
        return narrow_marker(self, marker, cell->key.family, err);
    self->left--;
    return HF_ARRAY_PUSH(&self->cells, marker, err);
}

/* ---- Puts ---- */

static bool outlives(const changer *self, const hf_policy *policy, int64_t timestamp)
{
    return timestamp < hf_policy_cutoff(policy, self->copy->now) &&
           self->versions > policy->min_versions;
}

/* HF_END if the new timestamp would bring an expired Put back. TTLs count in milliseconds. */
static hf_status keep_expiry(const changer *self, const hf_cell *before, const hf_cell *after,
                             hf_error *err)
{
    hf_tag_expiry expiry;
    bool was = hf_tag_has_expired(&expiry, before, self->tags_now);
    bool will = hf_tag_has_expired(&expiry, after, self->tags_now);
    hf_timestamp_class class = hf_timestamp_classify(before->key.timestamp);
    if (self->has_ttl && class.kind == HF_TIMESTAMP_DATE && class.unit == HF_TIME_MS &&
        !class.inverted) {
        was |= outlives(self, &self->source, before->key.timestamp);
        will |= outlives(self, &self->source, after->key.timestamp) ||
                (!outlives(self, &self->target, before->key.timestamp) &&
                 outlives(self, &self->target, after->key.timestamp));
    }
    if (was || !will || class.inverted || after->key.type != HF_TYPE_PUT)
        return was && !will ? HF_END : HF_OK;
    hf_error_set(err, HF_EDATA, "write.timestamp", -1,
                 "cell %s: at its new timestamp, %s, its TTL would already be over",
                 hf_show_key(&before->key).text, hf_show_timestamp(after->key.timestamp).text);
    hf_error_advise(err, "HBase counts TTLs in milliseconds: drop --retime, leave such cells out, "
                         "or give the --schema of a family without a TTL");
    return HF_EDATA;
}

static hf_status take_put(changer *self, const hf_cell *cell, hf_verdict_kind verdict,
                          hf_error *err)
{
    hf_copy *copy = self->copy;
    if (cell->key.type == HF_TYPE_UNSHOWN_PUT || cell->key.type == HF_TYPE_MASKED_PUT)
        return hf_fail_at(err, HF_EDATA, "write.type", -1, "cell %s: HBase has no cell type %u",
                          hf_show_key(&cell->key).text, cell->key.type);
    bool is_shown = verdict == HF_VERDICT_SHOWN;
    if (self->has_ttl) {
        HF_TRY(enter_column(self, &cell->key, err));
        self->versions += is_shown;
    }
    if (!hf_selection_has_time(&copy->selection, cell->key.timestamp))
        return HF_OK;
    /* In a load all cells count as written at once, so nothing is sure to stay hidden. */
    self->kept_winner = is_shown || (self->kept_winner && verdict == HF_VERDICT_DUPLICATE);
    bool is_picked = self->kept_winner && copy->duplicates > HF_DUPLICATES_FIRST;
    if (self->by_write_order && !is_shown && !is_picked) {
        copy->hidden_puts++;
        return HF_OK;
    }
    HF_TRY(HF_ARRAY_RESERVE(&self->cells, self->cells.count + 1, err));
    hf_cell *put = &self->cells.items[self->cells.count];
    *put = *cell;
    HF_TRY(change(self, &put->key, err));
    if (!is_shown && put->key.type == HF_TYPE_PUT)
        put->key.type = verdict == HF_VERDICT_MASKED ? HF_TYPE_MASKED_PUT : HF_TYPE_UNSHOWN_PUT;
    bool may_expire =
        put->key.timestamp != cell->key.timestamp && (cell->tags.len || self->has_ttl);
    hf_status status = may_expire ? keep_expiry(self, cell, put, err) : HF_OK;
    copy->hidden_puts += status == HF_END;
    self->cells.count += status == HF_OK;
    self->left -= status == HF_OK;
    return status < 0 ? status : HF_OK;
}

/* ---- Batches ---- */

/*
 * A copy up to some time has no later deletes. The timestamp says nothing of when a marker was
 * written if it is inverted or Long.MAX, or under NEW_VERSION_BEHAVIOR.
 */
static bool is_later_marker(const hf_copy *copy, const hf_key *key)
{
    return hf_type_is_marker(key->type) && copy->selection.has_max_ts &&
           key->timestamp >= copy->selection.max_ts && key->timestamp < HF_FIRST_INVERTED &&
           !hf_policy_of(copy->source, key->family).new_version_behavior;
}

/* Leaves the cells that bear on the selected ones. */
static void drop_unrelated(const hf_copy *copy, hf_batch *batch)
{
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const hf_key *key = &batch->cells[i].key;
        if ((hf_type_is_family_marker(key->type) ||
             hf_selection_has_column(&copy->selection, key)) &&
            !is_later_marker(copy, key))
            batch->cells[kept++] = batch->cells[i];
    }
    batch->count = kept;
}

static hf_status change_cells(changer *self, const hf_batch *batch, hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&self->verdicts, 2 * batch->count + 1, err));
    hf_verdict *verdicts = self->verdicts.items, *now = verdicts + batch->count;
    HF_TRY(hf_judge_batch(verdicts, self->judge, batch, err));
    if (self->judge_of_now)
        HF_TRY(hf_judge_batch(now, self->judge_of_now, batch, err));
    for (size_t i = 0; self->judge_of_now && i < batch->count; i++) {
        if (now[i].kind != HF_VERDICT_EXPIRED)
            verdicts[i] = now[i];
    }
    for (size_t i = 0; i < batch->count && self->left > 0; i++) {
        const hf_cell *cell = &batch->cells[i];
        HF_TRY(enter_family(self, cell->key.family, err));
        HF_TRY(hf_type_is_marker(cell->key.type) ? take_marker(self, cell, err)
                                                 : take_put(self, cell, verdicts[i].kind, err));
    }
    return self->left > 0 ? HF_OK : HF_END;
}

static hf_status change_batch(hf_batch *batch, void *state, hf_error *err)
{
    changer *self = state;
    batch->inputs = NULL;
    if (self->copy->selection.has_max_ts || self->copy->selection.column_count)
        drop_unrelated(self->copy, batch);
    self->cells.count = 0;
    self->padded = batch->padded;
    hf_status status = change_cells(self, batch, err);
    if (hf_is_data_fault(status))
        hf_error_locate(err, batch->path, batch->offset);
    batch->cells = self->cells.items;
    batch->count = self->cells.count;
    batch->padded = self->padded;
    return status;
}

static void free_changer(void *state)
{
    changer *self = state;
    hf_judge_free(self->judge);
    hf_judge_free(self->judge_of_now);
    hf_arena_release(&self->arena);
    hf_buffer_release(&self->family);
    hf_held_release(&self->column);
    free(self->verdicts.items);
    free(self->cells.items);
    free(self);
}

/* A family's TTL, and VERSIONS unless write order counts, will judge the copy as they do the
 * source. */
static hf_status set_up(changer *self, hf_error *err)
{
    const hf_copy *copy = self->copy;
    const hf_retiming *retiming = &copy->changes.retiming;
    self->changes.family = hf_arena_copy(&self->arena, copy->changes.family);
    size_t count = copy->source.count;
    hf_policy *timeless = hf_arena_array(&self->arena, 2 * count + 1, sizeof *timeless);
    if (!timeless || self->arena.failed)
        return hf_fail_memory(err);
    hf_policy *timely = timeless + count;
    bool time_counts = false;
    for (size_t i = 0; i < count; i++) {
        timely[i] = copy->source.items[i];
        if (!timely[i].new_version_behavior)
            timely[i].versions = HF_ALL_VERSIONS;
        if (!timely[i].new_version_behavior || timely[i].min_versions > 0)
            timely[i].ttl = HF_TTL_FOREVER;
        time_counts |= timely[i].ttl != HF_TTL_FOREVER;
        timeless[i] = timely[i];
        timeless[i].ttl = HF_TTL_FOREVER;
    }
    /* What is in the wrong unit has not expired yet, whatever the sum says. */
    bool mends_unit = retiming->from != retiming->to && retiming->from != HF_TIME_MS;
    self->tags_now = mends_unit || copy->changes.restamps ? INT64_MIN : copy->now;
    hf_query query = {HF_READ_VISIBLE, copy->selection, HF_ALL_VERSIONS, .now = self->tags_now};
    query.selection.column_count = 0;
    if (time_counts)
        HF_TRY(hf_judge_create(&self->judge_of_now, &query, (hf_policies){timely, count}, err));
    return hf_judge_create(&self->judge, &query, (hf_policies){timeless, count}, err);
}

hf_status hf_copy_change_cells(hf_cursor **out, hf_cursor *input, hf_copy *copy, hf_error *err)
{
    /* The limit selects, so it counts here if the change would put other cells first. */
    bool limits = copy->has_limit && (copy->changes.retiming.invert || copy->changes.family.len);
    changer *self = malloc(sizeof *self);
    if (self)
        *self = (changer){copy, copy->changes, .left = limits ? copy->limit : UINT64_MAX};
    hf_status status = self ? set_up(self, err) : hf_fail_memory(err);
    if (status == HF_OK)
        return hf_cursor_rewrite(out, input, change_batch, self, free_changer, err);
    hf_cursor_free(input);
    if (self)
        free_changer(self);
    return status;
}
