/* What a fault does in a store. The catalogue says what it does to a load. */
#include "core/base/number.h"
#include "core/base/text.h"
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

/* The first whose id starts so counts. Without an effect, the catalogue's holds here too. */
static const struct rule {
    const char *id;
    hf_treatment treatment;
    const char *effect;
} rules[] = {
    {"order.qualifier", HF_TREAT_BY_REWRITING, "Scans, Gets of the row and compactions fail."},
    {"order.timestamp", HF_TREAT_BY_REWRITING,
     "Gets return the wrong version, and a compaction fails or keeps the wrong one for good."},
    {"order.marker", HF_TREAT_BY_REWRITING,
     "Deleted cells show, and a compaction drops the marker and keeps them."},
    {"order.", HF_TREAT_BY_REWRITING, ROWS_ASTRAY},
    {"sidecar.stale", HF_TREAT_AS_ANY_FILE,
     "A region server goes by HBase's own checksums, but Hadoop's tools fail to read or copy the "
     "file."},
    {"comparator.not_cells", HF_TREAT_BY_REWRITING, NULL},
    {"block.checksum", HF_TREAT_BY_REWRITING,
     "HBase logs a warning, and serves the damaged bytes as they are; where they do not decode, "
     "reads and compactions fail. A compaction that succeeds gives them a fresh checksum, and "
     "nothing can find the damage after that."},
    {"block.limit", HF_TREAT_AS_ANY_FILE, NULL},
    {"block.expansion", HF_TREAT_AS_ANY_FILE, NULL},
    {"block.row_index", HF_TREAT_BY_REWRITING, NULL},
    {"block.previous", HF_TREAT_BY_REWRITING, NULL},
    {"block.plain_size", HF_TREAT_BY_COMPACTION, NULL},
    {"block.", HF_TREAT_BY_REWRITING, READS_FAIL},
    {"index.bare_keys", HF_TREAT_BY_REWRITING, "A full scan works, but Gets and range scans fail."},
    {"index.first_key", HF_TREAT_BY_REWRITING, "Gets miss the rows before it."},
    {"index.mid_key", HF_TREAT_BY_COMPACTION, NULL},
    {"bloom.", HF_TREAT_BY_COMPACTION, NULL},
    {"fileinfo.layout", HF_TREAT_BY_REWRITING,
     "HBase loses its place after the file's first cell, so reads fail or return garbage."},
    {"fileinfo.last_key", HF_TREAT_BY_REWRITING, "Reads skip the rows after it."},
    {"fileinfo.compaction", HF_TREAT_BY_REWRITING,
     "Reads work, but compactions of the store fail, so its files pile up until writes block."},
    {"cell.type", HF_TREAT_BY_HAND, READS_FAIL},
    {"cell.long_key", HF_TREAT_BY_HAND, NULL},
    {"cell.", HF_TREAT_BY_REWRITING, READS_FAIL},
    {"tags.", HF_TREAT_BY_HAND, NULL},
    {"family.", HF_TREAT_BY_REWRITING, WRONG_FAMILY},
    {"time.negative", HF_TREAT_BY_REWRITING,
     "Scans, compactions and Gets of this row or its neighbours fail, unless the file has a delta "
     "encoding."},
    {"row.too_big", HF_TREAT_AS_ANY_FILE, "Gets and scans of the whole row fail."},
    {"table.outside_region", HF_TREAT_BY_REWRITING, NULL},
};

static struct rule rule_of(const hf_finding_kind *kind)
{
    for (size_t i = 0; i < HF_COUNT(rules); i++) {
        if (hf_starts_with(kind->id, rules[i].id))
            return rules[i];
    }
    return (struct rule){.treatment = kind->repair ? HF_TREAT_BY_REWRITING : HF_TREAT_AS_ANY_FILE};
}

hf_treatment hf_treatment_of(const hf_finding_kind *kind)
{
    return rule_of(kind).treatment;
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
    const char *effect = rule_of(finding->kind).effect;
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
        hf_buffer_append_text(out, effect ? effect : finding->kind->effect);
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
