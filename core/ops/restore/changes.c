#include "core/ops/restore/changes.h"

#include "core/base/number.h"

hf_status hf_changer_begin_family(hf_restore_changer *self, hf_bytes family, bool source_has_cells,
                                  hf_error *err)
{
    const hf_selection *selection = &self->restore->selection;
    self->first_cell = self->turn->cells.count;
    hf_policy policy =
        hf_policy_of(hf_schema_policies(self->restore->table.dataset->schema), family);
    self->is_emptied = !source_has_cells && !hf_selection_names_columns(selection, family) &&
                       !selection->has_min_ts && !selection->has_max_ts &&
                       !hf_compaction_counts_markers(&policy);
    return hf_planner_begin_family(&self->planner, policy, err);
}

static void remark_on(hf_restore_changer *self, const hf_key *key, int64_t source_timestamp)
{
    hf_restore_totals *totals = &self->turn->totals;
    hf_arena *arena = &self->turn->arena;
    bool is_put = key->type == HF_TYPE_PUT;
    hf_restore_remark_add(&totals->restamped, is_put && key->timestamp != source_timestamp, key,
                          arena);
    /* Where the source's own clock runs in another unit, or backwards, that one counts. */
    int64_t own = is_put ? source_timestamp : key->timestamp;
    bool is_future = hf_planner_is_future(&self->planner, own)
                         ? !hf_timestamp_is_inverted(own) &&
                               hf_as_of_excludes(&self->planner.now, key->timestamp)
                         : hf_planner_is_future(&self->planner, key->timestamp);
    hf_restore_remark_add(is_put ? &totals->future_puts : &totals->future_markers, is_future, key,
                          arena);
}

/* The key's bytes are shared with the cell before, where they are the same. */
static hf_status add_cell(hf_restore_turn *turn, hf_cell cell, hf_error *err)
{
    const hf_key *before = turn->cells.count ? &turn->cells.items[turn->cells.count - 1].key : NULL;
    bool starts_row = !before || !hf_bytes_equal(before->row, cell.key.row);
    hf_arena *arena = &turn->arena;
    cell.key.row = starts_row ? hf_arena_copy(arena, cell.key.row) : before->row;
    cell.key.family = hf_arena_copy(arena, cell.key.family);
    cell.key.qualifier = hf_arena_copy(arena, cell.key.qualifier);
    cell.value = hf_arena_copy(arena, cell.value);
    cell.tags = hf_arena_copy(arena, cell.tags);
    if (starts_row)
        turn->bytes_before_row = turn->bytes;
    turn->totals.rows += starts_row;
    turn->totals.puts += cell.key.type == HF_TYPE_PUT;
    turn->totals.markers += cell.key.type != HF_TYPE_PUT;
    turn->bytes += sizeof cell + hf_key_size(&cell.key) + cell.value.len + cell.tags.len;
    HF_TRY(hf_arena_check(arena, err));
    return HF_ARRAY_PUSH(&turn->cells, cell, err);
}

/* A turn ends only between rows, so that it can be checked alone. */
static hf_status check_row_size(const hf_restore_changer *self, hf_bytes row, hf_error *err)
{
    size_t limit = self->restore->table.dataset->context->memory;
    if (self->turn->bytes - self->turn->bytes_before_row <= limit)
        return HF_OK;
    return hf_fail_fix(err, HF_ELIMIT, "raise --memory, or restore a family at a time",
                       "the changes of row %s take more than %s", hf_show(row).text,
                       hf_show_size(limit).text);
}

static hf_status add_plan(hf_restore_changer *self, hf_change_kind kind,
                          const hf_restore_column *column, const hf_cell *wanted, hf_error *err)
{
    hf_cell nothing = {.key = *column->key};
    hf_restore_example example = {0};
    if (column->shown)
        example.before = *column->shown;
    for (size_t i = 0; i < self->planner.plan.count; i++) {
        hf_cell cell = hf_planned_cell(&self->planner.plan.items[i], wanted ? wanted : &nothing);
        remark_on(self, &cell.key, wanted ? wanted->key.timestamp : 0);
        HF_TRY(add_cell(self->turn, cell, err));
        if (wanted || i == 0)
            example.column = cell.key;
        if (wanted)
            example.after = cell;
    }
    hf_restore_turn_count(self->turn, kind, &example);
    HF_TRY(check_row_size(self, column->key->row, err));
    return hf_arena_check(&self->turn->arena, err);
}

static hf_status plan(hf_restore_changer *self, const hf_key *column, const hf_cell *wanted,
                      hf_error *err)
{
    return wanted ? hf_plan_value(&self->planner, wanted, err)
                  : hf_plan_removal(&self->planner, column, err);
}

/* Kept deleted cells count as versions in a compaction, and a flush is blind to stored markers. */
static hf_status pin_if_unstable(hf_restore_changer *self, const hf_restore_column *column,
                                 hf_error *err)
{
    bool stable = true;
    if (column->may_pin)
        HF_TRY(hf_planner_is_stable(&stable, &self->planner, err));
    if (stable)
        return HF_OK;
    HF_TRY(plan(self, column->key, column->shown, err));
    return add_plan(self, HF_CHANGE_PINNED, column, column->shown, err);
}

static hf_status keep_value(hf_restore_changer *self, const hf_restore_column *column,
                            hf_error *err)
{
    bool has_time = self->restore->ignores_timestamps ||
                    column->shown->key.timestamp == column->wanted->key.timestamp;
    hf_status status = has_time ? HF_END : hf_plan_exactly(&self->planner, column->wanted, err);
    HF_TRY(status);
    /* Where write order counts, each load makes room for another, so restores would not settle. */
    if (status == HF_END ||
        (self->planner.rules.policy.new_version_behavior && self->planner.plan.count > 1))
        return pin_if_unstable(self, column, err);
    return add_plan(self, HF_CHANGE_TIMESTAMP, column, column->wanted, err);
}

static bool lies_in_times(const hf_selection *selection, const hf_cell *cell)
{
    return cell ? hf_selection_has_time(selection, cell->key.timestamp)
                : !selection->has_min_ts && !selection->has_max_ts;
}

static hf_status check_family(const hf_restore *restore, const hf_key *key, hf_error *err)
{
    const hf_schema *schema = restore->table.dataset->schema;
    if (!schema || hf_schema_family(schema, key->family))
        return HF_OK;
    hf_error_set(err, HF_EDATA, "write.family", -1,
                 "the source shows %s, and the table has no family '%s'", hf_show_key(key).text,
                 hf_show(key->family).text);
    hf_error_advise(err, "add the family to the table, or name the others with --column");
    return HF_EDATA;
}

hf_status hf_changer_settle(hf_restore_changer *self, const hf_restore_column *column,
                            hf_error *err)
{
    const hf_restore *restore = self->restore;
    const hf_cell *shown = column->shown, *wanted = column->wanted;
    /* HBase can spin for ever where a family's marker meets cells of the empty qualifier. */
    self->is_emptied &= column->key->qualifier.len > 0 || !column->has_puts;
    if (!lies_in_times(&restore->selection, shown) && !lies_in_times(&restore->selection, wanted))
        return HF_OK;
    if (!shown && !wanted)
        return pin_if_unstable(self, column, err);
    if (shown && wanted && hf_cells_hold_the_same(shown, wanted))
        return keep_value(self, column, err);
    HF_TRY(check_family(restore, column->key, err));
    HF_TRY(plan(self, column->key, wanted, err));
    hf_change_kind kind = !shown   ? HF_CHANGE_ADDED
                          : wanted ? HF_CHANGE_REPLACED
                                   : HF_CHANGE_REMOVED;
    return add_plan(self, kind, column, wanted, err);
}

/* It reaches all that the markers did, and in the past it harms no Put that comes later. */
void hf_changer_end_family(hf_restore_changer *self)
{
    hf_restore_turn *turn = self->turn;
    size_t count = turn->cells.count - self->first_cell;
    if (!self->is_emptied || count < 2)
        return;
    self->is_emptied = false;
    hf_cell *markers = turn->cells.items + self->first_cell;
    int64_t top = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        if (markers[i].tags.len || hf_planner_is_future(&self->planner, markers[i].key.timestamp))
            return;
        top = HF_MAX(top, markers[i].key.timestamp);
    }
    markers->key.qualifier.len = 0;
    markers->key.timestamp = top;
    markers->key.type = HF_TYPE_DELETE_FAMILY;
    turn->cells.count = self->first_cell + 1;
    turn->totals.markers -= count - 1;
}
