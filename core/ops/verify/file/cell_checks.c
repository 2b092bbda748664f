#include "core/ops/verify/file/cell_checks.h"

#include "core/ops/verify/file/cell_traits.h"

#define CLOCK_SKEW_ALLOWED INT64_C(3600000)
/* The most that a Put may hold, by default. */
#define LARGE_CELL (10 * HF_MIB)

/* How a cell stands to the one before it. */
typedef enum {
    SAME_COLUMN,
    NEW_COLUMN,
    NEW_ROW
} step;

static void clear_run_length(hf_run_length *run_length)
{
    run_length->head = run_length->tail = run_length->longest = 0;
}

void hf_cell_checks_begin(hf_cell_checks *checks, hf_order order, int64_t now)
{
    checks->order = order;
    checks->horizon = HF_MIN(HF_MAX(now, HF_FIRST_ORDINARY_TIME), HF_FIRST_INVERTED / 2);
    checks->horizon += CLOCK_SKEW_ALLOWED;
    checks->totals = (hf_cell_totals){.min_ts = INT64_MAX,
                                      .max_ts = INT64_MIN,
                                      .earliest_put_ts = INT64_MAX,
                                      .earliest_tag_expiry = INT64_MAX};
    hf_cell_counts_clear(&checks->counts);
    clear_run_length(&checks->row_bytes);
    clear_run_length(&checks->versions);
    checks->mob_references.count = 0;
}

/* ---- One cell ---- */

static hf_cell_fault sighting_of_time(int64_t timestamp)
{
    hf_timestamp_class found = hf_timestamp_classify(timestamp);
    if (found.inverted)
        return HF_SEEN_INVERTED_TIME;
    if (found.kind == HF_TIMESTAMP_NEGATIVE)
        return HF_SEEN_NEGATIVE_TIME;
    if (found.kind == HF_TIMESTAMP_LATEST)
        return HF_SEEN_LATEST_TIME;
    switch (found.unit) {
    case HF_TIME_S:
        return HF_SEEN_SECONDS;
    case HF_TIME_US:
        return HF_SEEN_MICROSECONDS;
    case HF_TIME_NS:
        return HF_SEEN_NANOSECONDS;
    case HF_TIME_COMPACT:
        return HF_SEEN_COMPACT_TIME;
    default:
        return timestamp < HF_FIRST_ORDINARY_TIME ? HF_SEEN_SMALL_TIME : HF_SEEN_FUTURE_TIME;
    }
}

static void look_at_tags(hf_cell_checks *checks, const hf_cell *cell, int64_t offset)
{
    hf_cell_counts *counts = &checks->counts;
    hf_cell_totals *totals = &checks->totals;
    totals->max_tags_length = HF_MAX(totals->max_tags_length, cell->tags.len);
    if (cell->tags.len > HF_MAX_TAGS_LENGTH)
        hf_cell_counts_add(counts, HF_SEEN_LONG_TAGS, offset, &cell->key, NULL);
    if (!hf_tags_well_formed(cell->tags))
        hf_cell_counts_add(counts, HF_SEEN_BAD_TAGS, offset, &cell->key, NULL);

    hf_tag_expiry expiry;
    if (hf_ttl_tag_overflows(cell))
        hf_cell_counts_add(counts, HF_SEEN_TTL_OVERFLOW, offset, &cell->key, NULL);
    else if (hf_tag_expiry_of(&expiry, cell))
        totals->earliest_tag_expiry = HF_MIN(totals->earliest_tag_expiry, expiry.at);

    hf_bytes ignored;
    if (hf_tags_find(&ignored, cell->tags, HF_TAG_MOB_REFERENCE)) {
        hf_error error;
        if (hf_mob_references_add(&checks->mob_references, cell, &counts->arena, &error) < 0)
            counts->arena.failed = true;
    }
}

static void look_at_type(hf_cell_checks *checks, const hf_key *key, int64_t offset,
                         hf_bloom_probe *deletes)
{
    if (!hf_type_is_marker(key->type)) {
        hf_cell_counts_add(&checks->counts,
                           hf_type_name(key->type) ? HF_SEEN_SEARCH_TYPE : HF_SEEN_UNKNOWN_TYPE,
                           offset, key, NULL);
        return;
    }
    checks->totals.markers++;
    if (!hf_type_is_family_marker(key->type))
        return;
    checks->totals.family_markers++;
    if (deletes->bloom && hf_bloom_probe_misses(deletes, key))
        hf_cell_counts_add(&checks->counts, HF_SEEN_DELETE_BLOOM_MISS, offset, key, NULL);
}

/* All there is to check in a cell on its own. The loop below spares ordinary Puts this. */
static __attribute__((noinline)) void look_closely(hf_cell_checks *checks, const hf_cell *cell,
                                                   int64_t offset, hf_bloom_probes *probes)
{
    const hf_key *key = &cell->key;
    hf_cell_totals *totals = &checks->totals;
    hf_cell_counts *counts = &checks->counts;
    totals->min_ts = HF_MIN(totals->min_ts, key->timestamp);
    totals->max_ts = HF_MAX(totals->max_ts, key->timestamp);
    if (key->type == HF_TYPE_PUT) {
        totals->earliest_put_ts = HF_MIN(totals->earliest_put_ts, key->timestamp);
    } else {
        totals->puts--;
        look_at_type(checks, key, offset, &probes->deletes);
    }
    if (checks->order == HF_ORDER_RAW)
        return;
    if (hf_timestamp_is_inverted(key->timestamp))
        hf_cell_counts_add(counts, HF_SEEN_INVERTED_TIME, offset, key, NULL);
    else if (key->timestamp < HF_FIRST_ORDINARY_TIME || key->timestamp > checks->horizon)
        hf_cell_counts_add(counts, sighting_of_time(key->timestamp), offset, key, NULL);
    if (key->row.len == 0)
        hf_cell_counts_add(counts, HF_SEEN_EMPTY_ROW, offset, key, NULL);
    if (key->row.len > HF_MAX_ROW_LENGTH || key->family.len > HF_MAX_FAMILY_LENGTH)
        hf_cell_counts_add(counts, HF_SEEN_LONG_KEY, offset, key, NULL);
    if (hf_key_size(key) + cell->value.len > LARGE_CELL)
        hf_cell_counts_add(counts, HF_SEEN_LARGE_CELL, offset, key, NULL);
    if (cell->tags.len > 0)
        look_at_tags(checks, cell, offset);
}

/* ---- A cell and the one before it ---- */

static step compare_in_row(hf_cell_counts *counts, const hf_key *before, const hf_key *key,
                           bool same_value, int64_t offset)
{
    int qualifiers = hf_bytes_compare(before->qualifier, key->qualifier);
    if (qualifiers > 0 && hf_type_is_family_marker(key->type)) {
        hf_cell_counts_add(counts, HF_SEEN_MARKER_DISORDER, offset, key, before);
    } else if (qualifiers > 0) {
        hf_cell_counts_add(counts, HF_SEEN_QUALIFIER_DISORDER, offset, key, before);
        hf_vote_on_names(counts->qualifier_mistakes, before->qualifier, key->qualifier);
    }
    if (qualifiers != 0)
        return NEW_COLUMN;

    if (before->timestamp < key->timestamp)
        hf_cell_counts_add(counts, HF_SEEN_TIMESTAMP_DISORDER, offset, key, before);
    else if (before->timestamp > key->timestamp) {
        if (hf_timestamps_mixed(before->timestamp, key->timestamp))
            hf_cell_counts_add(counts, HF_SEEN_MIXED_TIMES, offset, key, before);
    } else if (before->type < key->type)
        hf_cell_counts_add(counts, HF_SEEN_MARKER_DISORDER, offset, key, before);
    else if (before->type == key->type)
        hf_cell_counts_add(counts,
                           same_value ? HF_SEEN_DUPLICATE_SAME : HF_SEEN_DUPLICATE_DIFFERING,
                           offset, key, NULL);
    return SAME_COLUMN;
}

static __attribute__((noinline)) step compare_closely(hf_cell_checks *checks, const hf_key *before,
                                                      const hf_key *key, bool same_value,
                                                      int64_t offset)
{
    hf_cell_counts *counts = &checks->counts;
    bool same_family = hf_bytes_equal(before->family, key->family);
    if (!same_family)
        hf_cell_counts_add(counts, HF_SEEN_FAMILY_CHANGE, offset, key, before);
    int rows = hf_row_compare(checks->order, before->row, key->row);
    if (rows > 0) {
        hf_cell_counts_add(counts, HF_SEEN_ROW_DISORDER, offset, key, before);
        hf_vote_on_rows(counts->row_mistakes, before, key);
    }
    if (rows != 0)
        return NEW_ROW;
    return same_family ? compare_in_row(counts, before, key, same_value, offset) : NEW_COLUMN;
}

/* A delta encoding lends a field that repeats from the cell before. */
static HF_ALWAYS_INLINE bool is_shared(hf_bytes a, hf_bytes b)
{
    return a.ptr == b.ptr && a.len == b.len;
}

/* Settles the pairs of a sound file here, and leaves all others to compare_closely. */
static HF_ALWAYS_INLINE step compare_cells(hf_cell_checks *checks, const hf_cell *before,
                                           const hf_cell *cell, bool plain_rows, int64_t offset)
{
    const hf_key *a = &before->key;
    const hf_key *b = &cell->key;
    if (is_shared(a->family, b->family) || hf_compare_padded(a->family, b->family) == 0) {
        int rows = is_shared(a->row, b->row) ? 0 : hf_compare_padded(a->row, b->row);
        if (rows == 0) {
            int qualifiers = hf_compare_padded(a->qualifier, b->qualifier);
            if (qualifiers < 0)
                return NEW_COLUMN;
            if (qualifiers == 0 && a->timestamp > b->timestamp && a->timestamp <= checks->horizon &&
                b->timestamp >= HF_FIRST_ORDINARY_TIME)
                return SAME_COLUMN;
        } else if (rows < 0 && plain_rows) {
            return NEW_ROW;
        }
    }
    return compare_closely(checks, a, b, hf_bytes_equal(before->value, cell->value), offset);
}

/* ---- Run lengths ---- */

static __attribute__((noinline)) void set_record(hf_cell_checks *checks, hf_run_length *run_length,
                                                 uint64_t length, const hf_key *key)
{
    if (run_length->head == 0)
        run_length->head = length;
    run_length->longest = length;
    hf_error error;
    if (hf_hold_key(&run_length->holder, key, &error) < 0)
        checks->counts.arena.failed = true;
}

static HF_ALWAYS_INLINE void end_run_length(hf_cell_checks *checks, hf_run_length *run_length,
                                            uint64_t length, const hf_key *key)
{
    if (HF_UNLIKELY(length > run_length->longest))
        set_record(checks, run_length, length, key);
}

static void join_run_lengths(hf_cell_checks *checks, hf_run_length *run_length,
                             const hf_run_length *next, bool goes_on, const hf_key *first_of_next)
{
    if (!goes_on) {
        end_run_length(checks, run_length, run_length->tail, &checks->last.held.cell.key);
        run_length->tail = 0;
    }
    if (next->head == 0) {
        run_length->tail += next->tail;
        return;
    }
    end_run_length(checks, run_length, run_length->tail + next->head, first_of_next);
    end_run_length(checks, run_length, next->longest, &next->holder.cell.key);
    run_length->tail = next->tail;
}

/* ---- Batches ---- */

hf_status hf_edge_set(hf_edge *edge, const hf_key *key, uint64_t value_mark, int64_t offset,
                      hf_error *err)
{
    edge->value_mark = value_mark;
    edge->offset = offset;
    return hf_hold_key(&edge->held, key, err);
}

static __attribute__((noinline)) void probe_bloom(hf_cell_checks *checks, hf_bloom_probe *probe,
                                                  const hf_key *key, int64_t offset)
{
    /* Keys out of order would each need another chunk, and their misses would say nothing. */
    if (HF_UNLIKELY(!hf_cell_counts_sorted(&checks->counts)))
        return;
    if (probe->bloom && hf_bloom_probe_misses(probe, key))
        hf_cell_counts_add(&checks->counts, HF_SEEN_BLOOM_MISS, offset, key, NULL);
}

/* Only the first inverted timestamp needs a close look. */
static HF_ALWAYS_INLINE bool counts_as_inverted(hf_cell_checks *checks, const hf_key *key)
{
    uint64_t *count = &checks->counts.seen[HF_SEEN_INVERTED_TIME].count;
    bool counts = *count > 0 && hf_timestamp_is_inverted(key->timestamp);
    *count += counts;
    return counts;
}

/* The loop that every cell passes through, unless its block takes the fast path. */
static void check_cells(hf_cell_checks *checks, const hf_batch *batch, step taken,
                        hf_bloom_probes *probes)
{
    const hf_bloom *bloom = probes->general.bloom;
    int probe_from = !bloom ? NEW_ROW + 1 : bloom->kind == HF_BLOOM_ROWCOL ? NEW_COLUMN : NEW_ROW;
    bool plain_rows = hf_order_is_bytewise(checks->order);
    uint64_t ordinary_span = (uint64_t)(checks->horizon - HF_FIRST_ORDINARY_TIME);
    uint64_t row_bytes = checks->row_bytes.tail;
    uint64_t versions = checks->versions.tail;
    uint64_t max_seqid = checks->totals.max_seqid;
    int64_t earliest = INT64_MAX;
    int64_t latest = INT64_MIN;
    const hf_cell *before = &checks->last.held.cell;

    for (const hf_cell *cell = batch->cells, *end = cell + batch->count;;) {
        const hf_key *key = &cell->key;
        if (taken != SAME_COLUMN) {
            end_run_length(checks, &checks->versions, versions, &before->key);
            versions = 0;
            if (taken == NEW_ROW) {
                end_run_length(checks, &checks->row_bytes, row_bytes, &before->key);
                row_bytes = 0;
            }
            if ((int)taken >= probe_from)
                probe_bloom(checks, &probes->general, key, batch->offset);
        }
        size_t size = key->row.len + key->family.len + key->qualifier.len + cell->value.len;
        row_bytes += size + HF_CELL_OVERHEAD;
        versions++;
        max_seqid = HF_MAX(max_seqid, cell->seqid);
        /* Nothing in so small a cell can be too long. */
        if (HF_UNLIKELY(key->type != HF_TYPE_PUT || cell->tags.len > 0 || key->row.len == 0 ||
                        size > HF_MAX_ROW_LENGTH || key->family.len > HF_MAX_FAMILY_LENGTH ||
                        ((uint64_t)key->timestamp - HF_FIRST_ORDINARY_TIME > ordinary_span &&
                         !counts_as_inverted(checks, key)))) {
            row_bytes += cell->tags.len;
            look_closely(checks, cell, batch->offset, probes);
        } else {
            earliest = HF_MIN(earliest, key->timestamp);
            latest = HF_MAX(latest, key->timestamp);
        }
        before = cell++;
        if (cell == end)
            break;
        taken = compare_cells(checks, before, cell, plain_rows, batch->offset);
    }

    hf_cell_totals *totals = &checks->totals;
    checks->row_bytes.tail = row_bytes;
    checks->versions.tail = versions;
    totals->max_seqid = max_seqid;
    totals->min_ts = HF_MIN(totals->min_ts, earliest);
    totals->max_ts = HF_MAX(totals->max_ts, latest);
    totals->earliest_put_ts = HF_MIN(totals->earliest_put_ts, earliest);
}

hf_status hf_cell_checks_add(hf_cell_checks *checks, const hf_batch *batch, hf_bloom_probes *probes,
                             hf_error *err)
{
    if (batch->count == 0)
        return HF_OK;
    const hf_cell *first = &batch->cells[0];
    const hf_cell *last = &batch->cells[batch->count - 1];
    uint64_t mark = hf_value_mark(first->value);
    step taken = NEW_ROW;
    if (checks->totals.cells == 0)
        HF_TRY(hf_edge_set(&checks->first, &first->key, mark, batch->offset, err));
    else
        taken = compare_closely(checks, &checks->last.held.cell.key, &first->key,
                                checks->last.value_mark == mark, batch->offset);
    checks->totals.cells += batch->count;
    checks->totals.puts += batch->count;
    check_cells(checks, batch, taken, probes);
    if (last != first)
        mark = hf_value_mark(last->value);
    HF_TRY(hf_edge_set(&checks->last, &last->key, mark, batch->offset, err));
    return hf_arena_check(&checks->counts.arena, err);
}

static void join_totals(hf_cell_totals *totals, const hf_cell_totals *more)
{
    totals->cells += more->cells;
    totals->puts += more->puts;
    totals->markers += more->markers;
    totals->family_markers += more->family_markers;
    totals->min_ts = HF_MIN(totals->min_ts, more->min_ts);
    totals->max_ts = HF_MAX(totals->max_ts, more->max_ts);
    totals->earliest_put_ts = HF_MIN(totals->earliest_put_ts, more->earliest_put_ts);
    totals->earliest_tag_expiry = HF_MIN(totals->earliest_tag_expiry, more->earliest_tag_expiry);
    totals->max_seqid = HF_MAX(totals->max_seqid, more->max_seqid);
    totals->max_tags_length = HF_MAX(totals->max_tags_length, more->max_tags_length);
}

hf_status hf_cell_checks_join(hf_cell_checks *checks, const hf_cell_checks *next, hf_error *err)
{
    if (next->totals.cells == 0)
        return HF_OK;
    const hf_edge *first = &next->first;
    const hf_key *key = &first->held.cell.key;
    step taken = NEW_ROW;
    if (checks->totals.cells == 0)
        HF_TRY(hf_edge_set(&checks->first, key, first->value_mark, first->offset, err));
    else
        taken = compare_closely(checks, &checks->last.held.cell.key, key,
                                checks->last.value_mark == first->value_mark, first->offset);
    join_run_lengths(checks, &checks->row_bytes, &next->row_bytes, taken != NEW_ROW, key);
    join_run_lengths(checks, &checks->versions, &next->versions, taken == SAME_COLUMN, key);
    join_totals(&checks->totals, &next->totals);
    hf_cell_counts_join(&checks->counts, &next->counts);
    for (size_t i = 0; i < next->mob_references.count; i++)
        HF_TRY(hf_mob_references_add(&checks->mob_references, &next->mob_references.items[i],
                                     &checks->counts.arena, err));
    const hf_edge *last = &next->last;
    HF_TRY(hf_edge_set(&checks->last, &last->held.cell.key, last->value_mark, last->offset, err));
    return hf_arena_check(&checks->counts.arena, err);
}

hf_status hf_cell_checks_end(hf_cell_checks *checks, hf_error *err)
{
    const hf_key *last = &checks->last.held.cell.key;
    end_run_length(checks, &checks->row_bytes, checks->row_bytes.tail, last);
    end_run_length(checks, &checks->versions, checks->versions.tail, last);
    checks->totals.most_row_bytes = checks->row_bytes.longest;
    checks->totals.most_versions = checks->versions.longest;
    return hf_arena_check(&checks->counts.arena, err);
}

void hf_cell_checks_release(hf_cell_checks *checks)
{
    hf_arena_release(&checks->counts.arena);
    hf_held_release(&checks->first.held);
    hf_held_release(&checks->last.held);
    hf_held_release(&checks->row_bytes.holder);
    hf_held_release(&checks->versions.holder);
    free(checks->mob_references.items);
}
