#include "core/ops/verify/file/cell_checks.h"

#include "core/base/padded.h"

#define CLOCK_SKEW_ALLOWED INT64_C(3600000)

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

static HF_ALWAYS_INLINE void count_faults(hf_cell_counts *counts, hf_fault_set faults,
                                          int64_t offset, const hf_key *key, const hf_key *other)
{
    for (; faults; faults &= faults - 1)
        hf_cell_counts_add(counts, (hf_cell_fault)__builtin_ctzll(faults), offset, key, other);
}

/* ---- One cell ---- */

static void add_tags(hf_cell_checks *checks, const hf_cell *cell, hf_fault_set faults)
{
    hf_cell_counts *counts = &checks->counts;
    hf_cell_totals *totals = &checks->totals;
    totals->max_tags_length = HF_MAX(totals->max_tags_length, cell->tags.len);
    hf_tag_expiry expiry;
    if (!(faults & HF_FAULT_BIT(TTL_OVERFLOW)) && hf_tag_expiry_of(&expiry, cell))
        totals->earliest_tag_expiry = HF_MIN(totals->earliest_tag_expiry, expiry.at);

    hf_bytes ignored;
    if (hf_tags_find(&ignored, cell->tags, HF_TAG_MOB_REFERENCE)) {
        hf_error error;
        if (hf_mob_references_add(&checks->mob_references, cell, &counts->arena, &error) < 0)
            counts->arena.failed = true;
    }
}

static void add_marker(hf_cell_checks *checks, const hf_key *key, int64_t offset,
                       hf_bloom_probe *deletes)
{
    checks->totals.markers++;
    if (!hf_type_is_family_marker(key->type))
        return;
    checks->totals.family_markers++;
    if (deletes->bloom && hf_bloom_probe_misses(deletes, key))
        hf_cell_counts_add(&checks->counts, HF_FAULT_DELETE_BLOOM_MISS, offset, key, NULL);
}

/* All there is to check in a cell on its own. The loop below spares ordinary Puts this. */
static __attribute__((noinline)) void check_closely(hf_cell_checks *checks, const hf_cell *cell,
                                                    int64_t offset, hf_bloom_probes *probes)
{
    const hf_key *key = &cell->key;
    hf_cell_totals *totals = &checks->totals;
    totals->min_ts = HF_MIN(totals->min_ts, key->timestamp);
    totals->max_ts = HF_MAX(totals->max_ts, key->timestamp);
    if (key->type == HF_TYPE_PUT) {
        totals->earliest_put_ts = HF_MIN(totals->earliest_put_ts, key->timestamp);
    } else {
        totals->puts--;
        if (hf_type_is_marker(key->type))
            add_marker(checks, key, offset, &probes->deletes);
    }
    if (checks->order == HF_ORDER_RAW)
        return;
    hf_fault_set faults = hf_faults_of_cell(cell, checks->horizon, HF_ALL_FAULTS);
    count_faults(&checks->counts, faults, offset, key, NULL);
    if (cell->tags.len > 0)
        add_tags(checks, cell, faults);
}

/* ---- A cell and the one before it ---- */

static __attribute__((noinline)) hf_cell_step compare_closely(hf_cell_checks *checks,
                                                              const hf_key *before,
                                                              const hf_key *key, bool same_value,
                                                              int64_t offset)
{
    hf_cell_counts *counts = &checks->counts;
    hf_key_pair pair = {hf_bytes_equal(before->family, key->family), same_value,
                        hf_row_compare(checks->order, before->row, key->row), -1};
    if (pair.rows == 0 && pair.same_family)
        pair.qualifiers = hf_bytes_compare(before->qualifier, key->qualifier);
    hf_fault_set faults = hf_faults_of_pair(before, key, pair, checks->horizon, HF_ALL_FAULTS);
    count_faults(counts, faults, offset, key, before);
    if (faults & HF_FAULT_BIT(ROW_DISORDER))
        hf_vote_on_rows(counts->row_mistakes, before, key);
    if (faults & HF_FAULT_BIT(QUALIFIER_DISORDER))
        hf_vote_on_names(counts->qualifier_mistakes, before->qualifier, key->qualifier);
    return pair.rows != 0 ? HF_NEW_ROW : pair.qualifiers != 0 ? HF_NEW_COLUMN : HF_SAME_COLUMN;
}

/* A delta encoding lends a field that repeats from the cell before. */
static HF_ALWAYS_INLINE bool is_shared(hf_bytes a, hf_bytes b)
{
    return a.ptr == b.ptr && a.len == b.len;
}

/* Settles the pairs of a sound file here, and leaves all others to compare_closely. */
static HF_ALWAYS_INLINE hf_cell_step compare_cells(hf_cell_checks *checks, const hf_cell *before,
                                                   const hf_cell *cell, bool plain_rows,
                                                   int64_t offset)
{
    const hf_key *a = &before->key;
    const hf_key *b = &cell->key;
    if (is_shared(a->family, b->family) || hf_compare_padded(a->family, b->family) == 0) {
        int rows = is_shared(a->row, b->row) ? 0 : hf_compare_padded(a->row, b->row);
        if (rows == 0) {
            int qualifiers = hf_compare_padded(a->qualifier, b->qualifier);
            if (qualifiers < 0 &&
                hf_step_is_faultless(before, cell, HF_NEW_COLUMN, checks->horizon))
                return HF_NEW_COLUMN;
            if (qualifiers == 0 && a->timestamp > b->timestamp &&
                hf_step_is_faultless(before, cell, HF_SAME_COLUMN, checks->horizon))
                return HF_SAME_COLUMN;
        } else if (rows < 0 && plain_rows &&
                   hf_step_is_faultless(before, cell, HF_NEW_ROW, checks->horizon)) {
            return HF_NEW_ROW;
        }
    }
    return compare_closely(checks, a, b, hf_bytes_equal(before->value, cell->value), offset);
}

/* ---- The longest row and column ---- */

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

hf_status hf_end_cell_set(hf_end_cell *kept, const hf_key *key, uint64_t value_mark, int64_t offset,
                          hf_error *err)
{
    kept->value_mark = value_mark;
    kept->offset = offset;
    return hf_hold_key(&kept->held, key, err);
}

static __attribute__((noinline)) void probe_bloom(hf_cell_checks *checks, hf_bloom_probe *probe,
                                                  const hf_key *key, int64_t offset)
{
    /* Keys out of order would each need another chunk, and their misses would say nothing. */
    if (HF_UNLIKELY(!hf_cell_counts_sorted(&checks->counts)))
        return;
    if (probe->bloom && hf_bloom_probe_misses(probe, key))
        hf_cell_counts_add(&checks->counts, HF_FAULT_BLOOM_MISS, offset, key, NULL);
}

/* Whether it needs no close look. Of inverted timestamps only the first does; this counts the rest.
 */
static HF_ALWAYS_INLINE bool is_ordinary_put(hf_cell_checks *checks, const hf_cell *cell,
                                             int64_t horizon)
{
    if (HF_UNLIKELY(cell->key.type != HF_TYPE_PUT || cell->tags.len > 0))
        return false;
    if (hf_time_is_ordinary(cell->key.timestamp, horizon))
        return !hf_faults_of_cell(cell, horizon, HF_ANY_FAULT);
    uint64_t *inverted = &checks->counts.seen[HF_FAULT_INVERTED_TIME].count;
    if (*inverted == 0 || !hf_timestamp_is_inverted(cell->key.timestamp) ||
        hf_faults_of_cell(cell, horizon, HF_ANY_FAULT))
        return false;
    ++*inverted;
    return true;
}

/* The loop that every cell passes through, unless its block takes the fast path. */
static void check_cells(hf_cell_checks *checks, const hf_batch *batch, hf_cell_step taken,
                        hf_bloom_probes *probes)
{
    const hf_bloom *bloom = probes->general.bloom;
    int probe_from = !bloom                           ? HF_NEW_ROW + 1
                     : bloom->kind == HF_BLOOM_ROWCOL ? HF_NEW_COLUMN
                                                      : HF_NEW_ROW;
    bool plain_rows = hf_order_is_bytewise(checks->order);
    const int64_t horizon = checks->horizon;
    uint64_t row_bytes = checks->row_bytes.tail;
    uint64_t versions = checks->versions.tail;
    uint64_t max_seqid = checks->totals.max_seqid;
    int64_t earliest = INT64_MAX;
    int64_t latest = INT64_MIN;
    const hf_cell *before = &checks->last.held.cell;

    for (const hf_cell *cell = batch->cells, *end = cell + batch->count;;) {
        const hf_key *key = &cell->key;
        if (taken != HF_SAME_COLUMN) {
            end_run_length(checks, &checks->versions, versions, &before->key);
            versions = 0;
            if (taken == HF_NEW_ROW) {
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
        if (HF_UNLIKELY(!is_ordinary_put(checks, cell, horizon))) {
            row_bytes += cell->tags.len;
            check_closely(checks, cell, batch->offset, probes);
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
    hf_cell_step taken = HF_NEW_ROW;
    if (checks->totals.cells == 0)
        HF_TRY(hf_end_cell_set(&checks->first, &first->key, mark, batch->offset, err));
    else
        taken = compare_closely(checks, &checks->last.held.cell.key, &first->key,
                                checks->last.value_mark == mark, batch->offset);
    checks->totals.cells += batch->count;
    checks->totals.puts += batch->count;
    check_cells(checks, batch, taken, probes);
    if (last != first)
        mark = hf_value_mark(last->value);
    HF_TRY(hf_end_cell_set(&checks->last, &last->key, mark, batch->offset, err));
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
    const hf_end_cell *first = &next->first;
    const hf_key *key = &first->held.cell.key;
    hf_cell_step taken = HF_NEW_ROW;
    if (checks->totals.cells == 0)
        HF_TRY(hf_end_cell_set(&checks->first, key, first->value_mark, first->offset, err));
    else
        taken = compare_closely(checks, &checks->last.held.cell.key, key,
                                checks->last.value_mark == first->value_mark, first->offset);
    join_run_lengths(checks, &checks->row_bytes, &next->row_bytes, taken != HF_NEW_ROW, key);
    join_run_lengths(checks, &checks->versions, &next->versions, taken == HF_SAME_COLUMN, key);
    join_totals(&checks->totals, &next->totals);
    hf_cell_counts_join(&checks->counts, &next->counts);
    for (size_t i = 0; i < next->mob_references.count; i++)
        HF_TRY(hf_mob_references_add(&checks->mob_references, &next->mob_references.items[i],
                                     &checks->counts.arena, err));
    const hf_end_cell *last = &next->last;
    HF_TRY(
        hf_end_cell_set(&checks->last, &last->held.cell.key, last->value_mark, last->offset, err));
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
