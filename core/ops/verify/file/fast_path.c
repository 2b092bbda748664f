/*
 * The fast path through a plain data block: its cells are checked where they lie, and not decoded.
 * It only ever says that a block is unremarkable. Any other is left to hf_cell_checks_add.
 */
#include "core/ops/verify/file/cell_checks.h"

#include "core/base/difference.h"
#include "core/base/padded.h"

#define LENGTHS_SIZE 8
#define TIME_AND_TYPE_SIZE 9

/* Of rows or of columns. The holder is where a cell of the longest starts. */
typedef struct {
    uint64_t head, longest;
    const uint8_t *holder;
} run_length;

/* What changes less often than once a cell, and so need not be in a register. */
typedef struct {
    hf_bloom_probe *probe;
    bool probes_columns;
    hf_bytes family;
    run_length rows, columns;
    uint64_t inverted, seqid, max_seqid;
    const uint8_t *first_inverted;
} fast_path;

/* The cell has been checked. */
static hf_key key_at(const uint8_t *cell)
{
    hf_key key = {0};
    hf_key_parse(&key, hf_bytes_at(cell + LENGTHS_SIZE, hf_load_be32(cell)));
    return key;
}

/*
 * A Put without tags, for the table of checks. A stem is a key without its timestamp and type, and
 * `names` is where its qualifier starts. A field that no condition reads costs nothing.
 */
static HF_ALWAYS_INLINE hf_cell put_at(const uint8_t *cell, size_t family_size, size_t names,
                                       size_t stem, int64_t time)
{
    const uint8_t *key = cell + LENGTHS_SIZE;
    hf_cell put = {.key = {.row = {key + 2, names - 3 - family_size},
                           .family = {key + names - family_size, family_size},
                           .qualifier = {key + names, stem - names},
                           .timestamp = time,
                           .type = HF_TYPE_PUT},
                   .value = {key + stem + TIME_AND_TYPE_SIZE, hf_load_be32(cell + 4)}};
    /* The first row is not empty, rows ascend, and larger cells have been turned away. Saying so
     * spares each cell the checks of lengths. */
    if (put.key.row.len == 0 || put.key.row.len > HF_MAX_ROW_LENGTH ||
        family_size > HF_MAX_FAMILY_LENGTH ||
        hf_key_size(&put.key) + put.value.len > HF_MAX_ROW_LENGTH)
        __builtin_unreachable();
    return put;
}

static HF_ALWAYS_INLINE void end_run_length(run_length *of, uint64_t length, const uint8_t *cell)
{
    if (HF_UNLIKELY(length > of->longest))
        *of = (run_length){of->head ? of->head : length, length, cell};
}

/* Where the qualifier starts in the key, or 0 unless the row is a new and later one. */
static HF_ALWAYS_INLINE size_t begin_row(const fast_path *self, const uint8_t *key, size_t stem,
                                         const uint8_t *before, size_t common)
{
    hf_bytes row = {key + 2, hf_load_be16(key)};
    size_t names = 3 + row.len + self->family.len;
    if (names > stem || row.ptr[row.len] != self->family.len ||
        hf_compare_padded(hf_bytes_at(row.ptr + row.len + 1, self->family.len), self->family) != 0)
        return 0;
    bool ascends = common >= 2
                       ? common < 2 + row.len && key[common] > before[common]
                       : hf_compare_padded(hf_bytes_at(before + 2, hf_load_be16(before)), row) < 0;
    return ascends ? names : 0;
}

static __attribute__((noinline)) bool is_missed(const fast_path *self, const uint8_t *cell)
{
    hf_key key = key_at(cell);
    return self->probe->bloom && hf_bloom_probe_misses(self->probe, &key);
}

/* Returns the end of a sequence id that is not 0, or NULL. */
static __attribute__((noinline)) const uint8_t *take_seqid(fast_path *self, const uint8_t *at,
                                                           const uint8_t *end)
{
    hf_wire wire = {at, (size_t)(end - at), false};
    self->seqid = (uint64_t)hf_wire_vlong(&wire);
    self->max_seqid = HF_MAX(self->max_seqid, self->seqid);
    return wire.failed ? NULL : wire.at;
}

/* Where a pass stands: at a cell, and after one that has been checked. */
typedef struct {
    const uint8_t *at, *before;
    size_t stem_before;
    size_t names;
    uint64_t count;
} place;

/* The commonest cells by far: Puts that open a further column of the row, at the same time. */
static HF_ALWAYS_INLINE void pass_columns(place *here, const hf_cell *first, const uint8_t *end,
                                          size_t extras, int64_t horizon)
{
    const size_t family_size = first->key.family.len;
    const int64_t time = first->key.timestamp;
    for (;; here->count++) {
        const uint8_t *key = here->at + LENGTHS_SIZE, *other = here->before + LENGTHS_SIZE;
        uint64_t key_size = hf_load_be32(here->at), size = key_size + hf_load_be32(here->at + 4);
        if (key_size < HF_KEY_OVERHEAD || size > HF_MAX_ROW_LENGTH ||
            (ptrdiff_t)(size + extras) > end - key)
            return;
        size_t stem = key_size - TIME_AND_TYPE_SIZE;
        size_t shorter = HF_MIN(stem, here->stem_before),
               common = hf_first_difference(other, key, shorter);
        if (common < here->names || common >= shorter || key[common] < other[common] ||
            (int64_t)hf_load_be64(key + stem) != time || key[stem + 8] != HF_TYPE_PUT ||
            (extras > 0 && hf_load_be32(key + size) >> (32 - 8 * extras) != 0))
            return;
        hf_cell before = put_at(here->before, family_size, here->names, here->stem_before, time);
        hf_cell cell = put_at(here->at, family_size, here->names, stem, time);
        if (hf_faults_of_cell(&cell, horizon, HF_ANY_FAULT) ||
            !hf_step_is_faultless(&before, &cell, HF_NEW_COLUMN, horizon))
            return;
        here->before = here->at;
        here->stem_before = stem;
        here->at = key + size + extras;
    }
}

/* Returns the last cell, or NULL unless all are small, sound Puts without tags. */
static HF_ALWAYS_INLINE const uint8_t *check_cells(hf_cell_checks *block, fast_path *self,
                                                   hf_bytes payload, bool tags, bool seqids,
                                                   bool skip_seqids)
{
    const uint8_t *end = payload.ptr + payload.len, *before = NULL;
    const int64_t horizon = block->horizon;
    const size_t family_size = self->family.len;
    const size_t extras = (tags ? 2u : 0) + (seqids ? 1u : 0);
    size_t names = 0, stem_before = 0;
    uint64_t count = 0, row_bytes = 0, versions = 0;
    int64_t earliest = INT64_MAX, latest = 0;

    for (const uint8_t *at = payload.ptr; at < end; count++) {
        const uint8_t *key = at + LENGTHS_SIZE;
        uint64_t key_size = hf_load_be32(at), size = key_size + hf_load_be32(at + 4);
        if (HF_UNLIKELY(key_size < HF_KEY_OVERHEAD || size > HF_MAX_ROW_LENGTH ||
                        LENGTHS_SIZE + size + extras > (size_t)(end - at)))
            return NULL;
        size_t stem = key_size - TIME_AND_TYPE_SIZE;
        int64_t time = (int64_t)hf_load_be64(key + stem);
        if (HF_UNLIKELY(key[stem + 8] != HF_TYPE_PUT || (tags && hf_load_be16(key + size))))
            return NULL;
        earliest = HF_MIN(earliest, time);
        latest = HF_MAX(latest, time);

        if (HF_UNLIKELY(!before)) {
            names = 3 + hf_load_be16(key) + family_size;
        } else {
            const uint8_t *other = before + LENGTHS_SIZE;
            size_t shorter = HF_MIN(stem, stem_before), names_before = names;
            size_t common = hf_first_difference(other, key, shorter);
            bool is_new_row = common < names || stem < names;
            if (is_new_row) {
                names = begin_row(self, key, stem, other, common);
                if (HF_UNLIKELY(names == 0))
                    return NULL;
                end_run_length(&self->rows, row_bytes, before);
                row_bytes = 0;
            }
            hf_cell next = put_at(at, family_size, names, stem, time);
            hf_cell previous = put_at(before, family_size, names_before, stem_before,
                                      (int64_t)hf_load_be64(other + stem_before));
            if (is_new_row || (common < shorter ? key[common] > other[common] : stem > shorter)) {
                if (!hf_step_is_faultless(&previous, &next, is_new_row ? HF_NEW_ROW : HF_NEW_COLUMN,
                                          horizon))
                    return NULL;
                end_run_length(&self->columns, versions, before);
                versions = 0;
                if (self->probe && (is_new_row || self->probes_columns) && is_missed(self, at))
                    return NULL;
            } else if (common < shorter || stem != stem_before || previous.key.timestamp <= time ||
                       !hf_step_is_faultless(&previous, &next, HF_SAME_COLUMN, horizon)) {
                return NULL;
            }
        }
        hf_cell cell = put_at(at, family_size, names, stem, time);
        row_bytes += size - HF_KEY_OVERHEAD + HF_CELL_OVERHEAD;
        versions++;
        before = at;
        stem_before = stem;
        at = key + size + extras;
        if (seqids && HF_UNLIKELY(at[-1]) && !skip_seqids) {
            if (!(at = take_seqid(self, at - 1, end)))
                return NULL;
            cell.seqid = self->seqid;
        }
        if (HF_UNLIKELY(!hf_time_is_ordinary(time, horizon))) {
            if (!hf_timestamp_is_inverted(time) || hf_faults_of_cell(&cell, horizon, HF_ANY_FAULT))
                return NULL;
            if (self->inverted++ == 0)
                self->first_inverted = before;
            continue;
        }
        if (hf_faults_of_cell(&cell, horizon, HF_ANY_FAULT))
            return NULL;
        /* Each such column ends one of a single version, which sets no record after the first. */
        if (versions == 1 && self->columns.longest > 0 && !self->probes_columns) {
            place here = {at, before, stem_before, names, 0};
            pass_columns(&here, &cell, end, extras, horizon);
            row_bytes += (size_t)(here.at - at) +
                         here.count * (HF_CELL_OVERHEAD - HF_KEY_OVERHEAD - LENGTHS_SIZE - extras);
            count += here.count;
            at = here.at;
            before = here.before;
            stem_before = here.stem_before;
        }
    }
    hf_cell_totals *totals = &block->totals;
    totals->cells = totals->puts = count;
    totals->min_ts = totals->earliest_put_ts = earliest;
    totals->max_ts = latest;
    block->row_bytes.tail = row_bytes;
    block->versions.tail = versions;
    return before;
}

static hf_status keep_run_length(hf_run_length *kept, const run_length *found, hf_error *err)
{
    if (!found->holder)
        return HF_OK;
    kept->head = found->head;
    kept->longest = found->longest;
    hf_key key = key_at(found->holder);
    return hf_hold_key(&kept->holder, &key, err);
}

static hf_status keep_end_cell(hf_end_cell *kept, const uint8_t *cell, int64_t offset,
                               hf_error *err)
{
    hf_key key = key_at(cell);
    hf_bytes value = {cell + LENGTHS_SIZE + hf_load_be32(cell), hf_load_be32(cell + 4)};
    return hf_end_cell_set(kept, &key, hf_value_mark(value), offset, err);
}

/* One call that took the address of a cell would make the loops build every cell in memory. */
__attribute__((flatten)) hf_status hf_check_block_in_place(hf_cell_checks *block,
                                                           const hf_cell_layout *layout,
                                                           hf_bytes payload, int64_t offset,
                                                           hf_bloom_probe *probe, hf_error *err)
{
    hf_key first;
    if (block->order != HF_ORDER_CELL || layout->encoding != HF_ENCODING_NONE ||
        payload.len < LENGTHS_SIZE || hf_load_be32(payload.ptr) > payload.len - LENGTHS_SIZE ||
        !hf_key_parse(&first, hf_bytes_at(payload.ptr + LENGTHS_SIZE, hf_load_be32(payload.ptr))) ||
        first.row.len == 0 || first.family.len > HF_MAX_FAMILY_LENGTH)
        return HF_END;
    fast_path self = {.probe = probe->bloom ? probe : NULL,
                      .probes_columns = probe->bloom && probe->bloom->kind == HF_BLOOM_ROWCOL,
                      .family = first.family};
    if (self.probe && is_missed(&self, payload.ptr))
        return HF_END;
    /* Constant arguments give each common layout a loop of its own. */
    bool skips = layout->skip_seqids;
    const uint8_t *last = !layout->seqids
                              ? check_cells(block, &self, payload, layout->tags, false, false)
                          : layout->tags ? check_cells(block, &self, payload, true, true, skips)
                                         : check_cells(block, &self, payload, false, true, skips);
    if (!last)
        return HF_END;

    block->totals.max_seqid = self.max_seqid;
    if (self.inverted > 0) {
        hf_key key = key_at(self.first_inverted);
        hf_cell_counts_first(&block->counts, HF_FAULT_INVERTED_TIME, offset, &key, NULL);
        block->counts.seen[HF_FAULT_INVERTED_TIME].count = self.inverted;
    }
    HF_TRY(keep_run_length(&block->row_bytes, &self.rows, err));
    HF_TRY(keep_run_length(&block->versions, &self.columns, err));
    HF_TRY(keep_end_cell(&block->first, payload.ptr, offset, err));
    return keep_end_cell(&block->last, last, offset, err);
}
