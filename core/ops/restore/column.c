#include "core/ops/restore/column.h"

#include "core/base/number.h"

/* ---- The column as it is ---- */

static bool same_policy(const hf_policy *a, const hf_policy *b)
{
    return a->versions == b->versions && a->min_versions == b->min_versions && a->ttl == b->ttl &&
           a->keep_deleted == b->keep_deleted && a->new_version_behavior == b->new_version_behavior;
}

hf_status hf_planner_begin_family(hf_column_planner *self, hf_policy policy, hf_error *err)
{
    self->stored.count = 0;
    hf_arena_reset(&self->family_tags);
    if (self->rules.compaction && same_policy(&self->rules.policy, &policy))
        return HF_OK;
    hf_history_rules_release(&self->rules);
    return hf_history_rules_begin(&self->rules, policy, self->now.time, err);
}

void hf_planner_begin_column(hf_column_planner *self)
{
    hf_history *stored = &self->stored;
    size_t kept = 0;
    for (size_t i = 0; i < stored->count; i++) {
        if (hf_type_is_family_marker(stored->items[i].type))
            stored->items[kept++] = stored->items[i];
    }
    stored->count = kept;
    hf_arena_reset(&self->column_tags);
    self->plan.count = 0;
    self->is_prepared = false;
}

hf_status hf_planner_add(hf_column_planner *self, const hf_cell *cell, bool is_unflushed,
                         bool is_shown, hf_error *err)
{
    const hf_key *key = &cell->key;
    if (self->stored.count == HF_MOST_RESTORED_VERSIONS)
        return hf_fail_fix(err, HF_ELIMIT, "leave the column out, or major compact the table first",
                           "the column of %s has more than %s", hf_show_key(key).text,
                           hf_show_amount(HF_MOST_RESTORED_VERSIONS, "version").text);
    hf_arena *arena = hf_type_is_family_marker(key->type) ? &self->family_tags : &self->column_tags;
    hf_version version = {key->timestamp,
                          cell->seqid,
                          cell->tags.len ? hf_arena_copy(arena, cell->tags) : HF_NO_BYTES,
                          key->type,
                          key->qualifier.len > 0,
                          is_unflushed,
                          .is_shown = is_shown};
    HF_TRY(hf_arena_check(arena, err));
    return HF_ARRAY_PUSH(&self->stored, version, err);
}

static int compare_falling(const void *left, const void *right)
{
    const hf_version *a = left, *b = right;
    if (a->timestamp != b->timestamp)
        return a->timestamp > b->timestamp ? -1 : 1;
    return hf_bytes_compare(a->tags, b->tags);
}

static hf_status add_live_puts(hf_column_planner *self, const hf_history *state, hf_error *err)
{
    HF_TRY(hf_history_live_puts(&self->scratch, state, &self->rules, err));
    for (size_t i = 0; i < self->scratch.count; i++)
        HF_TRY(HF_ARRAY_PUSH(&self->live, self->scratch.items[i], err));
    HF_ARRAY_SORT(&self->live, compare_falling);
    return HF_OK;
}

/* The load flushes, and a compaction may come first. Either can drop a marker or a Put. */
static hf_status prepare(hf_column_planner *self, hf_error *err)
{
    if (self->is_prepared)
        return HF_OK;
    hf_history_rules *rules = &self->rules;
    HF_TRY(hf_history_flush(&self->flushed, &self->stored, rules, err));
    HF_TRY(hf_history_major_compact(&self->compacted, &self->flushed, rules, err));
    HF_TRY(hf_history_live_puts(&self->live, &self->stored, rules, err));
    if (self->flushed.count < self->stored.count)
        HF_TRY(add_live_puts(self, &self->flushed, err));
    if (self->compacted.count < self->flushed.count &&
        rules->policy.keep_deleted != HF_KEEP_DELETED_FALSE)
        HF_TRY(add_live_puts(self, &self->compacted, err));
    self->is_prepared = true;
    return HF_OK;
}

/* ---- Trying a plan ---- */

static hf_status shows_wanted(bool *holds, hf_column_planner *self, const hf_history *history,
                              bool wants_value, bool is_compacted, hf_error *err)
{
    const hf_version *shown;
    HF_TRY(hf_history_shown(&shown, history, &self->rules, err));
    /* A plan relies on no stored Put, which a compaction might drop first. */
    *holds = !shown ? !wants_value
                    : wants_value && (self->plan.count ? shown->is_planned : shown->is_shown);
    if (*holds && shown && is_compacted && hf_compaction_counts_markers(&self->rules.policy))
        *holds = shown == history->items || shown[-1].has_qualifier != shown->has_qualifier;
    return HF_OK;
}

/*
 * Under NEW_VERSION_BEHAVIOR, HBase's scans throw at a column's marker of the empty qualifier,
 * unless the row starts with one.
 */
static bool breaks_scans(const hf_column_planner *self, const hf_history *history)
{
    for (size_t i = 0; self->rules.policy.new_version_behavior && i < history->count; i++) {
        const hf_version *version = &history->items[i];
        if (version->has_qualifier)
            break;
        if (version->type == HF_TYPE_DELETE || version->type == HF_TYPE_DELETE_COLUMN)
            return i > 0;
    }
    return false;
}

static hf_status holds_on(bool *holds, hf_column_planner *self, const hf_history *state,
                          bool wants_value, hf_error *err)
{
    HF_TRY(hf_history_merge(&self->loaded, state, &self->plan, err));
    HF_TRY(shows_wanted(holds, self, &self->loaded, wants_value, false, err));
    *holds &= !breaks_scans(self, &self->loaded);
    if (!*holds)
        return HF_OK;
    HF_TRY(hf_history_major_compact(&self->scratch, &self->loaded, &self->rules, err));
    return shows_wanted(holds, self, &self->scratch, wants_value, true, err);
}

static hf_status plan_holds(bool *holds, hf_column_planner *self, bool wants_value, hf_error *err)
{
    HF_TRY(holds_on(holds, self, &self->stored, wants_value, err));
    if (*holds && self->flushed.count < self->stored.count)
        HF_TRY(holds_on(holds, self, &self->flushed, wants_value, err));
    if (*holds && self->compacted.count < self->flushed.count)
        HF_TRY(holds_on(holds, self, &self->compacted, wants_value, err));
    return HF_OK;
}

hf_status hf_planner_is_stable(bool *stable, hf_column_planner *self, hf_error *err)
{
    bool shows_value = false;
    for (size_t i = 0; i < self->stored.count; i++)
        shows_value |= self->stored.items[i].is_shown;
    self->plan.count = 0;
    HF_TRY(prepare(self, err));
    return plan_holds(stable, self, shows_value, err);
}

/* ---- Making one ---- */

/* With the tags that lie in self->tags. */
static hf_status add_to_plan(hf_column_planner *self, const hf_key *column, uint8_t type,
                             int64_t timestamp, hf_error *err)
{
    hf_version version = {timestamp, self->seqid, .type = type,
                          .has_qualifier = column->qualifier.len > 0, .is_planned = true};
    HF_TRY(hf_buffer_check(&self->tags, err));
    version.tags = hf_buffer_bytes(&self->tags);
    self->tags.len = 0;
    for (size_t i = self->plan.count; i > 0 && self->plan.items[i - 1].timestamp == timestamp;
         i--) {
        if (hf_bytes_equal(self->plan.items[i - 1].tags, version.tags))
            return HF_OK;
    }
    version.tags = version.tags.len ? hf_arena_copy(&self->column_tags, version.tags) : HF_NO_BYTES;
    HF_TRY(hf_arena_check(&self->column_tags, err));
    return HF_ARRAY_PUSH(&self->plan, version, err);
}

/* A Delete masks one timestamp, so no other write is harmed, whenever it comes. */
static hf_status delete_versions(hf_column_planner *self, const hf_key *column,
                                 const int64_t *above, hf_error *err)
{
    self->plan.count = 0;
    for (size_t i = 0; i < self->live.count; i++) {
        const hf_version *put = &self->live.items[i];
        if (above && put->timestamp <= *above)
            break;
        hf_append_marker_tags(&self->tags, put->tags);
        HF_TRY(add_to_plan(self, column, HF_TYPE_DELETE, put->timestamp, err));
    }
    return HF_OK;
}

bool hf_planner_is_future(const hf_column_planner *self, int64_t timestamp)
{
    return timestamp > self->now.time || hf_as_of_excludes(&self->now, timestamp);
}

static hf_status fail_blocked(const hf_column_planner *self, const hf_key *column, hf_error *err)
{
    const hf_version *top = NULL;
    for (size_t i = 0; i < self->stored.count; i++) {
        if (!top || self->stored.items[i].timestamp > top->timestamp)
            top = &self->stored.items[i];
    }
    bool keeps = self->rules.policy.keep_deleted != HF_KEEP_DELETED_FALSE;
    if (top)
        hf_error_set(err, HF_EDATA, HF_RESTORE_BLOCKED, -1, "nothing wins against its %s at %s",
                     hf_type_is_marker(top->type) ? hf_type_name(top->type) : "Put",
                     hf_show_timestamp(top->timestamp).text);
    else
        hf_error_set(err, HF_EDATA, HF_RESTORE_BLOCKED, -1, "the value shows at no timestamp");
    hf_error_prefix(err, "no load can set %s/%s:%s", hf_show(column->row).text,
                    hf_show(column->family).text, hf_show(column->qualifier).text);
    if (self->seqid == 0 && self->rules.policy.new_version_behavior)
        hf_error_advise(err, "set READONLY to false, so that the load gets a sequence id");
    else
        hf_error_advise(err,
                        "%srun major_compact on the table, which removes markers while "
                        "hbase.hstore.time.to.purge.deletes is 0; then try again",
                        keeps ? "alter the family to KEEP_DELETED_CELLS => FALSE, and " : "");
    return HF_EDATA;
}

/*
 * HBase 2.6 spins for ever when it skips a Delete of the empty qualifier whose Put is still stored.
 * It skips one that has expired, or that a compaction keeps beyond VERSIONS.
 */
static bool risks_spinning(const hf_column_planner *self)
{
    const hf_policy *policy = &self->rules.policy;
    bool expires =
        policy->ttl != HF_TTL_FOREVER && policy->min_versions == 0 && !policy->new_version_behavior;
    for (size_t i = 0; i < self->plan.count; i++) {
        const hf_version *planned = &self->plan.items[i];
        if (planned->type == HF_TYPE_DELETE && !planned->has_qualifier &&
            (policy->keep_deleted != HF_KEEP_DELETED_FALSE ||
             (expires && !hf_timestamp_is_inverted(planned->timestamp))))
            return true;
    }
    return false;
}

static int64_t top_put(const hf_history *history)
{
    for (size_t i = 0; i < history->count; i++) {
        if (!hf_type_is_marker(history->items[i].type))
            return history->items[i].timestamp;
    }
    return 0;
}

/* One for each set of labels. Of kept markers with equal keys, a compaction leaves only one. */
static hf_status delete_column(hf_column_planner *self, const hf_key *column, int64_t top,
                               hf_error *err)
{
    hf_history *plan = &self->plan;
    plan->count = 0;
    for (size_t i = 0; i < HF_MAX(self->live.count, 1); i++) {
        hf_append_marker_tags(&self->tags,
                              self->live.count ? self->live.items[i].tags : HF_NO_BYTES);
        HF_TRY(add_to_plan(self, column, HF_TYPE_DELETE_COLUMN, top, err));
    }
    bool are_kept = self->rules.policy.keep_deleted != HF_KEEP_DELETED_FALSE;
    for (size_t i = 0; are_kept && top < INT64_MAX - (int64_t)plan->count && i < plan->count; i++)
        plan->items[i].timestamp += (int64_t)(plan->count - 1 - i);
    return HF_OK;
}

hf_status hf_plan_removal(hf_column_planner *self, const hf_key *column, hf_error *err)
{
    bool holds = false;
    HF_TRY(prepare(self, err));
    HF_TRY(delete_versions(self, column, NULL, err));
    HF_TRY(plan_holds(&holds, self, false, err));
    if (holds && self->plan.count <= 1 && !risks_spinning(self))
        return HF_OK;

    /* One DeleteColumn is smaller, but it masks later Puts too unless write order counts. */
    bool by_write_order = self->rules.policy.new_version_behavior;
    int64_t top = top_put(by_write_order ? &self->stored : &self->live);
    if (holds && hf_planner_is_future(self, top) && !by_write_order)
        return HF_OK;
    HF_TRY(delete_column(self, column, top, err));
    bool holds_alone;
    HF_TRY(plan_holds(&holds_alone, self, false, err));
    if (holds_alone)
        return HF_OK;
    return holds ? delete_versions(self, column, NULL, err) : fail_blocked(self, column, err);
}

static hf_status try_timestamp(hf_column_planner *self, const hf_cell *wanted, int64_t timestamp,
                               hf_error *err)
{
    HF_TRY(delete_versions(self, &wanted->key, &timestamp, err));
    hf_append_tags_at(&self->tags, wanted, timestamp);
    HF_TRY(add_to_plan(self, &wanted->key, HF_TYPE_PUT, timestamp, err));
    /* A tie with the top version needs no marker, but it may lie in the future. */
    bool holds = !risks_spinning(self) || (hf_planner_is_future(self, top_put(&self->live)) &&
                                           !hf_planner_is_future(self, timestamp));
    if (holds)
        HF_TRY(plan_holds(&holds, self, true, err));
    if (!holds)
        self->plan.count = 0;
    return holds ? HF_OK : HF_END;
}

hf_status hf_plan_exactly(hf_column_planner *self, const hf_cell *wanted, hf_error *err)
{
    HF_TRY(prepare(self, err));
    int64_t timestamp = wanted->key.timestamp;
    return timestamp < 0 ? HF_END : try_timestamp(self, wanted, timestamp, err);
}

hf_status hf_plan_value(hf_column_planner *self, const hf_cell *wanted, hf_error *err)
{
    hf_status status = hf_plan_exactly(self, wanted, err);
    if (status != HF_END)
        return status;
    hf_timestamps candidates;
    HF_TRY(hf_other_timestamps(&candidates, self, wanted->key.timestamp, err));
    for (size_t i = 0; status == HF_END && i < candidates.count; i++)
        status = try_timestamp(self, wanted, candidates.items[i], err);
    return status == HF_END ? fail_blocked(self, &wanted->key, err) : status;
}

hf_cell hf_planned_cell(const hf_version *planned, const hf_cell *wanted)
{
    hf_cell cell = {.key = wanted->key, .tags = planned->tags};
    cell.key.timestamp = planned->timestamp;
    cell.key.type = planned->type;
    if (planned->type == HF_TYPE_PUT)
        cell.value = wanted->value;
    return cell;
}

void hf_planner_release(hf_column_planner *self)
{
    hf_history *lists[] = {&self->stored, &self->plan,   &self->flushed, &self->compacted,
                           &self->live,   &self->loaded, &self->scratch};
    for (size_t i = 0; i < HF_COUNT(lists); i++)
        free(lists[i]->items);
    hf_history_rules_release(&self->rules);
    hf_arena_release(&self->family_tags);
    hf_arena_release(&self->column_tags);
    hf_buffer_release(&self->tags);
    *self = (hf_column_planner){0};
}
