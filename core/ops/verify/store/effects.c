/* What a fault does in a store. The catalogue says what it does to a load. */
#include "core/base/number.h"
#include "core/ops/verify/store/faulty_file.h"
#include "core/ops/verify/store/stores.h"
#include "core/schema/names.h"

#define MOST_NAMED 20

#define STAYS_CLOSED                                                                               \
    "so a region that holds it stays closed at its next opening (a move, a split or a restart), "  \
    "and all its rows are then out of reach."
#define READS_FAIL                                                                                 \
    "Its region opens, but every read and compaction that reaches this block fails, so the "       \
    "store's files pile up until writes block."
#define WRONG_FAMILY                                                                               \
    "Its cells come back under the wrong family. Gets can miss them, and scans and compactions "   \
    "can fail."
#define ROWS_ASTRAY "Gets miss rows that a scan finds, and every compaction of the store fails."

/* For any other finding, the catalogue's effect holds here too. */
static const struct {
    const char *id, *effect;
} effects[] = {
    {"order.row", ROWS_ASTRAY},
    {"order.qualifier", "Scans, Gets of the row and compactions fail."},
    {"order.timestamp",
     "Gets return the wrong version, and a compaction fails or keeps the wrong one for good."},
    {"order.marker", "Deleted cells show, and a compaction drops the marker and keeps them."},
    {"order.foreign", ROWS_ASTRAY},
    {"sidecar.stale",
     "A region server goes by HBase's own checksums, but Hadoop's tools fail to read or copy the "
     "file."},
    {"block.checksum",
     "HBase logs a warning, and serves the damaged bytes as they are; where they do not decode, "
     "reads and compactions fail. A compaction that succeeds gives them a fresh checksum, and "
     "nothing can find the damage after that."},
    {"block.magic", READS_FAIL},
    {"block.header", READS_FAIL},
    {"block.truncated", READS_FAIL},
    {"block.size", READS_FAIL},
    {"block.type", READS_FAIL},
    {"block.compression", READS_FAIL},
    {"block.encryption", READS_FAIL},
    {"block.encoding", READS_FAIL},
    {"index.bare_keys", "A full scan works, but Gets and range scans fail."},
    {"index.first_key", "Gets miss the rows before it."},
    {"fileinfo.compaction",
     "Reads work, but compactions of the store fail, so its files pile up until writes block."},
    {"fileinfo.layout",
     "HBase loses its place after the file's first cell, so reads fail or return garbage."},
    {"fileinfo.last_key", "Reads skip the rows after it."},
    {"cell.length", READS_FAIL},
    {"cell.key", READS_FAIL},
    {"cell.tags", READS_FAIL},
    {"cell.type", READS_FAIL},
    {"cell.search_type", READS_FAIL},
    {"row.too_big", "Gets and scans of the whole row fail."},
    {"family.mismatch", WRONG_FAMILY},
    {"family.mixed", WRONG_FAMILY},
    {"time.negative",
     "Scans, compactions and Gets of this row or its neighbours fail, unless the file has a delta "
     "encoding."},
};

static const char *effect_of(const hf_finding_kind *kind)
{
    for (size_t i = 0; i < HF_COUNT(effects); i++) {
        if (strcmp(kind->id, effects[i].id) == 0)
            return effects[i].effect;
    }
    return kind->effect;
}

void hf_append_region(hf_buffer *out, const char *name, const hf_region *region, const char *table)
{
    hf_buffer_printf(out, "region %s", name);
    if (table)
        hf_buffer_printf(out, " of table %s", table);
    if (!region || region->id == 0)
        return;
    hf_row_range rows = region->rows;
    hf_buffer_append_text(out, rows.start.len || rows.stop.len ? " (the rows" : " (all rows");
    if (rows.start.len)
        hf_buffer_printf(out, " from '%s'", hf_show(rows.start).text);
    if (rows.stop.len)
        hf_buffer_printf(out, " %s '%s'", rows.start.len ? "up to" : "before",
                         hf_show(rows.stop).text);
    hf_buffer_append_text(out, rows.start.len && !rows.stop.len ? " on)" : ")");
}

static void append_stores(hf_buffer *out, const hf_faulty_file *file)
{
    for (size_t i = 0; i < HF_MIN(file->store_count, MOST_NAMED); i++) {
        const hf_reading_store *store = &file->stores[i];
        hf_store_name name = hf_store_name_parse(store->location.name);
        hf_buffer_append_text(out, i == 0 ? " It is held by " : ", and by ");
        hf_append_region(out, store->location.region, store->region, store->table);
        if (store->path != file->path)
            hf_buffer_printf(out, " through a %s", name.is_reference ? "reference" : "link");
    }
    if (file->store_count > MOST_NAMED)
        hf_buffer_printf(out, ", and by %s more",
                         hf_show_count(file->store_count - MOST_NAMED).text);
    if (file->store_count > 0)
        hf_buffer_append_byte(out, '.');
}

static void append_snapshots(hf_buffer *out, const hf_faulty_file *file)
{
    const char *previous = NULL;
    size_t count = 0;
    for (size_t i = 0; i < file->holders.count; i++) {
        const char *name = file->holders.items[i].snapshot;
        if (name && name != previous && ++count <= MOST_NAMED)
            hf_buffer_printf(
                out, "%s%s",
                previous ? ", " : " Snapshots that share it, and so its fault: ", name);
        previous = name ? name : previous;
    }
    if (count > MOST_NAMED)
        hf_buffer_printf(out, " and %s more", hf_show_count(count - MOST_NAMED).text);
    if (count > 0)
        hf_buffer_append_byte(out, '.');
    if (file->holders.is_partial)
        hf_buffer_append_text(out, " Not every table and snapshot could be searched for it.");
    else if (!file->location.root)
        hf_buffer_append_text(
            out, " The table lies in no root directory, so its snapshots and clones are unknown.");
    else if (count == 0)
        hf_buffer_append_text(out, " No snapshot shares it.");
}

static void append_consequence(hf_buffer *out, const hf_faulty_file *file,
                               const hf_finding *finding)
{
    if (file->location.area == HF_AREA_MOB)
        hf_buffer_printf(
            out, "It holds MOB values of family '%s' of table %s. Regions open, but %s.",
            file->location.family, file->location.table,
            file->stops_store
                ? "every read of those values fails, and so do MOB compactions"
                : "reads and MOB compactions that meet the fault fail, or give wrong values");
    else if (file->is_misnamed)
        hf_buffer_append_text(out, "HBase cannot open a store file of this name, " STAYS_CLOSED);
    else if (file->store_count == 0)
        hf_buffer_append_text(out, "No region reads it now.");
    else if (file->stops_store)
        hf_buffer_append_text(out, "HBase cannot open the file, " STAYS_CLOSED);
    else
        hf_buffer_append_text(out, effect_of(finding->kind));
}

hf_advice hf_effect_in_store(const hf_faulty_file *file, const hf_finding *finding, hf_arena *arena)
{
    hf_buffer effect = {0};
    append_consequence(&effect, file, finding);
    append_stores(&effect, file);
    if (!file->is_misnamed)
        append_snapshots(&effect, file);
    const hf_file_summary *summary = file->summary;
    if (summary && summary->has_rows && !file->stops_store)
        hf_buffer_printf(&effect, " The file's rows run from '%s' to '%s'.",
                         hf_show(summary->first_row).text, hf_show(summary->last_row).text);
    hf_advice advice = {.effect = hf_arena_printf(arena, "%s", hf_buffer_text(&effect))};
    /* The loader passes over such a file in words of its own. */
    if (summary ? summary->state <= HF_FILE_NO_TRAILER : file->stops_store && !file->is_misnamed)
        advice.said = "Problem reading HFile Trailer";
    arena->failed |= effect.failed;
    hf_buffer_release(&effect);
    return advice;
}
