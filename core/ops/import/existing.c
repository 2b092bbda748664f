#include "core/ops/import/existing.h"

#include "core/cell/tags.h"
#include "core/time/timestamp.h"

static hf_status advance(hf_existing_scan *scan, hf_error *err)
{
    hf_status status = hf_cursor_next(&scan->next, scan->cursor, err);
    if (status != HF_OK)
        scan->next = NULL;
    return status;
}

static hf_status start_scan(hf_existing_scan *scan, const hf_dataset *table, hf_error *err)
{
    HF_TRY(hf_dataset_read(&scan->cursor, table, &scan->query, err));
    return advance(scan, err);
}

/* No older marker masks a total, so the raw scan can pass over most files by their time ranges. */
static int64_t least_timestamp(const hf_columns *columns)
{
    int64_t least = columns->time_field == HF_NO_FIELD ? INT64_MAX : 0;
    for (size_t i = 0; i < columns->use_count; i++)
        least = HF_MIN(least, columns->uses[i].key.timestamp);
    return least;
}

static hf_status start_scans(hf_existing *existing, hf_bytes first_row, hf_error *err)
{
    const hf_known_columns *known = &existing->columns->known;
    hf_column *columns = hf_arena_array(&existing->arena, 2 * known->count, sizeof *columns);
    first_row = hf_arena_copy(&existing->arena, first_row);
    if (!columns || !first_row.ptr)
        return hf_fail_memory(err);
    hf_column *families = columns + known->count;
    for (size_t i = 0; i < known->count; i++) {
        columns[i] = (hf_column){known->keys[i].family, known->keys[i].qualifier, false};
        families[i] = (hf_column){known->keys[i].family, .whole_family = true};
    }
    hf_query query = {
        .mode = HF_READ_VISIBLE,
        .selection = {.rows.start = first_row, .columns = columns, .column_count = known->count},
        .now = hf_time_now(HF_TIME_MS)};
    existing->visible.query = query;
    query.mode = HF_READ_RAW;
    query.versions = HF_ALL_VERSIONS;
    query.selection.columns = families;
    query.selection.has_min_ts = true;
    query.selection.min_ts = least_timestamp(existing->columns);
    existing->raw.query = query;
    HF_TRY(start_scan(&existing->visible, existing->table, err));
    return start_scan(&existing->raw, existing->table, err);
}

/* Gathers the markers that sort before the key, which are all that can mask it. */
static hf_status gather_markers(hf_existing *existing, const hf_key *key, hf_error *err)
{
    hf_existing_scan *raw = &existing->raw;
    hf_held_cell *owner = &existing->owner_of_masks;
    if (owner->present && !hf_key_same_row_and_family(&owner->cell.key, key)) {
        hf_masks_begin_row(&existing->masks);
        owner->present = false;
    }
    hf_masks_begin_column(&existing->masks);
    while (raw->next && hf_key_compare(&raw->next->key, key) < 0) {
        const hf_key *met = &raw->next->key;
        if (hf_type_is_family_marker(met->type)
                ? hf_key_same_row_and_family(met, key)
                : hf_type_is_marker(met->type) && hf_key_same_column(met, key)) {
            HF_TRY(hf_masks_add(&existing->masks, (hf_marker){met->timestamp, .type = met->type},
                                err));
            HF_TRY(hf_hold_key(owner, key, err));
        }
        HF_TRY(advance(raw, err));
    }
    return HF_OK;
}

/* What to do for a total that is to come after this timestamp. */
static hf_status advise_later(const hf_existing *existing, const char *condition, int64_t timestamp,
                              hf_error *err)
{
    bool has_field = existing->columns->time_field != HF_NO_FIELD;
    hf_error_advise(err, "%s%sgive --ts a time after %s", condition,
                    has_field ? "put - in the place of HBASE_TS_KEY, and " : "",
                    hf_show_timestamp(timestamp).text);
    return HF_EDATA;
}

static hf_status check_markers(hf_existing *existing, const hf_key *key, hf_error *err)
{
    HF_TRY(gather_markers(existing, key, err));
    const hf_marker *marker = hf_masks_find(&existing->masks, key->timestamp, 0);
    /* Under NEW_VERSION_BEHAVIOR a marker spares what is written after it. */
    if (!marker ||
        hf_policy_of(hf_schema_policies(existing->table->schema), key->family).new_version_behavior)
        return HF_OK;
    hf_error_set(err, HF_EDATA, NULL, -1,
                 "a delete marker in the table, with the timestamp %s, would hide the new total %s",
                 hf_show_timestamp(marker->timestamp).text, hf_show_key(key).text);
    return advise_later(existing, "", marker->timestamp, err);
}

static hf_status check_wins(const hf_existing *existing, const hf_cell *total, const hf_key *held,
                            hf_error *err)
{
    const hf_key *key = &total->key;
    hf_tag_expiry expiry;
    if (held->timestamp == key->timestamp) {
        hf_error_set(
            err, HF_EDATA, NULL, -1,
            "the table's %s has the new total's timestamp, so these lines seem to be added already",
            hf_show_key(held).text);
        return advise_later(existing, "if they are new, ", held->timestamp, err);
    }
    if (held->timestamp > key->timestamp) {
        hf_error_set(err, HF_EDATA, NULL, -1,
                     "the table's %s would hide the new total, whose timestamp is %s",
                     hf_show_key(held).text, hf_show_timestamp(key->timestamp).text);
        return advise_later(existing, "unless these lines are added already, ", held->timestamp,
                            err);
    }
    if (hf_tag_has_expired(&expiry, total, existing->visible.query.now))
        return hf_fail_fix(err, HF_EDATA, "give it a later timestamp, or a longer HBASE_CELL_TTL",
                           "the new total %s has expired, so the table's older value would show",
                           hf_show_key(key).text);
    return HF_OK;
}

hf_status hf_existing_find(const hf_cell **found, hf_existing *existing, const hf_cell *total,
                           hf_error *err)
{
    hf_existing_scan *visible = &existing->visible;
    if (!visible->cursor)
        HF_TRY(start_scans(existing, total->key.row, err));
    hf_key column = total->key;
    column.timestamp = INT64_MAX;
    column.type = HF_TYPE_MAXIMUM;
    while (visible->next && hf_key_compare(&visible->next->key, &column) < 0)
        HF_TRY(advance(visible, err));
    *found =
        visible->next && hf_key_same_column(&visible->next->key, &column) ? visible->next : NULL;
    if (*found)
        HF_TRY(check_wins(existing, total, &(*found)->key, err));
    return check_markers(existing, &total->key, err);
}

void hf_existing_release(hf_existing *existing)
{
    hf_cursor_free(existing->visible.cursor);
    hf_cursor_free(existing->raw.cursor);
    hf_masks_release(&existing->masks);
    hf_held_release(&existing->owner_of_masks);
    hf_arena_release(&existing->arena);
}
