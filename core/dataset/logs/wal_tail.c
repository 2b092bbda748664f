#include "core/dataset/logs/wal_tail.h"

#include "core/schema/messages.h"
#include "core/wal/wal.pb-c.h"

#define REGION_EVENT HF_LITERAL("HBASE::REGION_EVENT")
#define BULK_LOAD HF_LITERAL("HBASE::BULK_LOAD")
/* Of the sort's memory: what the cells of all logs may keep, and what one log sorts at a time. */
#define HELD_SHARE 32
#define SORTED_SHARE 40

typedef struct {
    hf_wal_tail *tail;
    const hf_dataset *table;
    const hf_tail_reading *shared;
    hf_bytes table_name;
    /* The regions that the selection meets, and the one of the entry before. */
    const hf_region *first, *end, *latest;
    hf_bytes latest_name;
} tail_reader;

static bool is_unflushed(const hf_cell *cell, const hf_region *region, const hf_dataset *table)
{
    const hf_store *store = hf_region_store(region, cell->key.family);
    if (store)
        return (int64_t)cell->seqid > store->max_seqid;
    /* A family gets its directory late; one that was dropped takes its edits with it. */
    if (table->layout == HF_LAYOUT_FAMILY || hf_bytes_equal(cell->key.family, HF_WAL_MARKER_FAMILY))
        return false;
    return !table->schema || hf_schema_family(table->schema, cell->key.family);
}

static bool is_marker(const hf_wal_entry *entry)
{
    return hf_bytes_equal(entry->cells[0].key.family, HF_WAL_MARKER_FAMILY);
}

static bool is_named(const hf_region *region, hf_bytes name)
{
    return region && hf_bytes_equal(name, hf_bytes_of(region->name));
}

/* NULL unless the entry is for a live region that the selection meets. */
static const hf_region *region_of(tail_reader *reader, const hf_wal_entry *entry)
{
    if (hf_bytes_equal(entry->region, reader->latest_name))
        return reader->latest;
    if (reader->end - reader->first < 2 ||
        (reader->table_name.len && !hf_bytes_equal(entry->table, reader->table_name)))
        return NULL;
    /* The row of a marker is its region's start key, or for the first region a zero byte. */
    const hf_region *region = hf_dataset_region_of(reader->table, entry->cells[0].key.row);
    if (!is_named(region, entry->region))
        region = is_marker(entry) && is_named(reader->first, entry->region) ? reader->first : NULL;
    if (!region || region < reader->first || region >= reader->end)
        return NULL;
    reader->latest_name = hf_bytes_of(region->name);
    return reader->latest = region;
}

static hf_status record_of(hf_logged_region **out, hf_wal_tail *tail, const hf_dataset *table,
                           const hf_region *region, hf_error *err)
{
    if (!tail->regions) {
        if (!(tail->regions = calloc(table->regions.count, sizeof(hf_logged_region *))))
            return hf_fail_memory(err);
        tail->region_count = table->regions.count;
    }
    hf_logged_region **slot = &tail->regions[region - table->regions.items];
    if (!*slot && !(*slot = calloc(1, sizeof **slot)))
        return hf_fail_memory(err);
    *out = *slot;
    return HF_OK;
}

static hf_status note_marker(hf_logged_region *logged, hf_wal_tail *tail, const hf_wal_entry *entry,
                             hf_error *err)
{
    const hf_cell *marker = &entry->cells[0];
    if (hf_bytes_starts_with(marker->key.qualifier, REGION_EVENT)) {
        logged->event_offset = entry->offset;
        logged->event_id = (int64_t)entry->seqid;
        logged->event_ms = entry->written_ms;
        tail->has_news = true;
    }
    if (!hf_bytes_equal(marker->key.qualifier, BULK_LOAD))
        return HF_OK;
    hf_arena scratch = {0};
    const Hf__Wal__BulkLoad *load =
        hf_message_unpack(&hf__wal__bulk_load__descriptor, marker->value, &scratch);
    logged->load_id = load ? load->sequence_id : 0;
    tail->has_news = true;
    hf_status status = hf_arena_check(&scratch, err);
    hf_arena_release(&scratch);
    return status;
}

static hf_status take_cell(tail_reader *reader, const hf_cell *cell, hf_error *err)
{
    const hf_dataset *table = reader->table;
    size_t limit =
        reader->shared->keeps_in_memory ? SIZE_MAX : table->context->memory / SORTED_SHARE;
    if (!reader->tail->cells)
        HF_TRY(hf_log_cells_create(&reader->tail->cells, table->context, table->order, limit, err));
    return hf_log_cells_add(reader->tail->cells, cell, err);
}

/* A region replays its recovered edits whatever its sequence id, and whoever they were logged for.
 */
static bool counts(const tail_reader *reader, const hf_wal_entry *entry, const hf_region *region,
                   const hf_logged_region *logged)
{
    const hf_wal_tail *tail = reader->tail;
    if (tail->is_recovered)
        return !is_named(region, entry->region) ||
               !hf_id_set_holds(&reader->shared->logged_ids[tail->region], (int64_t)entry->seqid);
    return (int64_t)entry->seqid > region->opened_at && entry->offset >= logged->skip_before;
}

static hf_status take_entry(const hf_wal_entry *entry, void *state, hf_error *err)
{
    tail_reader *reader = state;
    hf_wal_tail *tail = reader->tail;
    const hf_dataset *table = reader->table;
    const hf_selection *selection = reader->shared->selection;
    if (entry->count == 0)
        return HF_OK;
    bool marks = is_marker(entry);
    tail->saw_event |= marks && hf_bytes_equal(entry->table, reader->table_name);
    const hf_region *region =
        tail->is_recovered ? &table->regions.items[tail->region] : region_of(reader, entry);
    if (!region)
        return HF_OK;
    hf_logged_region *logged;
    HF_TRY(record_of(&logged, tail, table, region, err));
    logged->last_written_ms = entry->written_ms;
    if (marks && !tail->is_recovered)
        HF_TRY(note_marker(logged, tail, entry, err));
    if (!counts(reader, entry, region, logged))
        return HF_OK;
    for (size_t i = 0; i < entry->count; i++) {
        const hf_cell *cell = &entry->cells[i];
        if (!hf_selection_has_row(selection, table->order, cell->key.row) ||
            !hf_selection_has_family(selection, cell->key.family) ||
            !hf_row_range_holds(region->rows, table->order, cell->key.row) ||
            !is_unflushed(cell, region, table))
            continue;
        HF_TRY(take_cell(reader, cell, err));
        tail->has_news |= !logged->first_taken;
        logged->first_taken = logged->first_taken ? logged->first_taken : entry->offset;
    }
    if (!reader->shared->keeps_ids)
        return HF_OK;
    return hf_id_set_add(&logged->ids, (hf_id_run){(int64_t)entry->seqid, (int64_t)entry->seqid},
                         err);
}

static hf_status read_entries(hf_wal_tail *tail, const hf_tail_reading *shared, hf_error *err)
{
    const hf_dataset *table = shared->table;
    hf_row_range rows = table->order == HF_ORDER_CELL ? shared->selection->rows : (hf_row_range){0};
    tail_reader reader = {tail, table, shared, hf_bytes_of(table->table ? table->table : ""),
                          .first =
                              table->regions.items + hf_dataset_region_from(table, rows.start)};
    const hf_region *all = table->regions.items + table->regions.count;
    for (reader.end = reader.first;
         reader.end < all &&
         (!rows.stop.len || hf_bytes_compare(reader.end->rows.start, rows.stop) < 0);)
        reader.end++;
    if (reader.first < reader.end) {
        reader.latest = reader.first;
        reader.latest_name = hf_bytes_of(reader.first->name);
    }
    if (!tail->wal)
        HF_TRY(hf_wal_create(&tail->wal, table->context, err));
    hf_wal_narrow(tail->wal, tail->is_recovered ? NULL : table->table, rows, !shared->keeps_ids);
    bool is_finished = tail->is_recovered || (tail->next_begun_ms && !tail->archived);
    return hf_wal_read_on(tail->wal, tail->path, is_finished, take_entry, &reader, err);
}

static hf_status settle(hf_log_cells *cells, hf_tail_reading *reading, hf_error *err)
{
    size_t size = cells->added_size;
    size_t limit = reading->table->context->memory / HELD_SHARE;
    bool spill = !reading->keeps_in_memory && atomic_fetch_add(&reading->held, size) + size > limit;
    if (spill)
        atomic_fetch_sub(&reading->held, size);
    return hf_log_cells_settle(cells, spill, err);
}

hf_status hf_wal_tail_read(hf_wal_tail *tail, hf_tail_reading *reading, hf_error *err)
{
    hf_status status = read_entries(tail, reading, err);
    /* HBase archives a log only when it is done with it, so losing one of those loses no edit. */
    if (tail->archived && (status == HF_ENOTFOUND || hf_is_data_fault(status)))
        status = HF_OK;
    HF_TRY(status);
    if (tail->cells)
        HF_TRY(settle(tail->cells, reading, err));
    tail->finished = !reading->keeps_in_memory || tail->archived || tail->is_recovered ||
                     hf_wal_is_closed(tail->wal);
    if (tail->finished) {
        hf_wal_free(tail->wal);
        tail->wal = NULL;
    }
    return HF_OK;
}

void hf_wal_tail_drop_flushed(hf_wal_tail *tail, const hf_dataset *table)
{
    if (!tail->cells)
        return;
    hf_cell *cells = tail->cells->held.items;
    size_t kept = 0;
    for (size_t i = 0; i < tail->cells->held.count; i++) {
        const hf_region *region = hf_dataset_region_of(table, cells[i].key.row);
        if (region && is_unflushed(&cells[i], region, table) &&
            (int64_t)cells[i].seqid > region->opened_at)
            cells[kept++] = cells[i];
    }
    tail->cells->held.count = kept;
    if (kept > 0)
        return;
    hf_log_cells_free(tail->cells);
    tail->cells = NULL;
    for (size_t i = 0; i < tail->region_count; i++) {
        if (tail->regions[i])
            tail->regions[i]->first_taken = 0;
    }
}

void hf_wal_tail_rewind(hf_wal_tail *tail)
{
    hf_wal_free(tail->wal);
    hf_log_cells_free(tail->cells);
    tail->wal = NULL;
    tail->cells = NULL;
    tail->finished = false;
    for (size_t i = 0; i < tail->region_count; i++) {
        hf_logged_region *logged = tail->regions[i];
        if (logged) {
            free(logged->ids.items);
            *logged = (hf_logged_region){.skip_before = logged->skip_before};
        }
    }
}

void hf_wal_tail_release(hf_wal_tail *tail)
{
    hf_wal_tail_rewind(tail);
    for (size_t i = 0; i < tail->region_count; i++)
        free(tail->regions[i]);
    free(tail->regions);
    free(tail->path);
    free(tail->name);
}
