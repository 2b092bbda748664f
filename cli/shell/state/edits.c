#include "cli/shell/state/edits.h"

#include "core/cell/order.h"
#include "core/time/timestamp.h"

#define ENOUGH_PUTS 64

static const hf_cell *cell_in_key_order(const struct edit_log *log, size_t rank)
{
    return &log->made.items[log->by_key.items[rank]].held.cell;
}

/* The rank of the first edit whose key is not below this one. */
static size_t lower_bound(const struct edit_log *log, hf_key key)
{
    size_t low = 0, high = log->by_key.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hf_key_compare(&cell_in_key_order(log, middle)->key, &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static hf_status add_one(struct edit_log *log, const hf_cell *cell, size_t step, hf_error *err)
{
    struct edit edit = {.step = step};
    HF_TRY(HF_ARRAY_RESERVE(&log->made, log->made.count + 1, err));
    HF_TRY(HF_ARRAY_RESERVE(&log->by_key, log->by_key.count + 1, err));
    HF_TRY(hf_hold_cell(&edit.held, cell, err));

    size_t rank = lower_bound(log, cell->key);
    size_t *slot = log->by_key.items + rank;
    memmove(slot + 1, slot, (log->by_key.count++ - rank) * sizeof *slot);
    *slot = log->made.count;
    log->made.items[log->made.count++] = edit;
    return HF_OK;
}

hf_status edit_log_add(struct edit_log *log, const hf_cell *cells, size_t count, hf_error *err)
{
    size_t first = log->made.count;
    size_t step = first ? log->made.items[first - 1].step + 1 : 0;
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < count; i++)
        status = add_one(log, &cells[i], step, err);
    if (status < 0)
        edit_log_remove(log, first, log->made.count);
    return status;
}

hf_status edit_log_note_row_deletion(struct edit_log *log, hf_bytes row, int64_t timestamp,
                                     hf_error *err)
{
    struct row_deletion deletion = {.position = log->made.count};
    hf_cell marker = {.key = {.row = row, .timestamp = timestamp, .type = HF_TYPE_DELETE_FAMILY}};
    HF_TRY(HF_ARRAY_RESERVE(&log->row_deletions, log->row_deletions.count + 1, err));
    HF_TRY(hf_hold_cell(&deletion.marker, &marker, err));
    log->row_deletions.items[log->row_deletions.count++] = deletion;
    return HF_OK;
}

bool edit_log_owes_marker(hf_cell *marker, const struct edit_log *log, const hf_key *put)
{
    *marker = (hf_cell){.key.timestamp = INT64_MIN};
    for (size_t i = 0; i < log->row_deletions.count; i++) {
        const hf_cell *noted = &log->row_deletions.items[i].marker.cell;
        if (noted->key.timestamp > marker->key.timestamp &&
            hf_bytes_equal(noted->key.row, put->row))
            *marker = *noted;
    }
    if (marker->key.timestamp < put->timestamp)
        return false;
    marker->key.family = put->family;
    size_t rank = lower_bound(log, marker->key);
    return rank == log->by_key.count ||
           hf_key_compare(&cell_in_key_order(log, rank)->key, &marker->key) != 0;
}

static void forget_row_deletions(struct edit_log *log, size_t first, size_t end)
{
    size_t kept = 0;
    for (size_t i = 0; i < log->row_deletions.count; i++) {
        struct row_deletion deletion = log->row_deletions.items[i];
        if ((deletion.position > first || first == 0) && deletion.position <= end) {
            hf_held_release(&deletion.marker);
            continue;
        }
        deletion.position -= deletion.position > end ? end - first : 0;
        log->row_deletions.items[kept++] = deletion;
    }
    log->row_deletions.count = kept;
}

size_t edit_log_last_step(const struct edit_log *log)
{
    size_t count = 0;
    while (count < log->made.count && log->made.items[log->made.count - 1 - count].step ==
                                          log->made.items[log->made.count - 1].step)
        count++;
    return count;
}

void edit_log_remove(struct edit_log *log, size_t first, size_t end)
{
    if (first == end)
        return;
    forget_row_deletions(log, first, end);
    size_t kept = 0;
    for (size_t rank = 0; rank < log->by_key.count; rank++) {
        size_t position = log->by_key.items[rank];
        if (position < first || position >= end)
            log->by_key.items[kept++] = position < first ? position : position - (end - first);
    }
    for (size_t i = first; i < end; i++)
        hf_held_release(&log->made.items[i].held);
    memmove(log->made.items + first, log->made.items + end,
            (log->made.count - end) * sizeof *log->made.items);
    log->made.count = log->by_key.count = kept;
    if (log->saved_count > first)
        log->saved_count -= HF_MIN(log->saved_count, end) - first;
}

void edit_log_release(struct edit_log *log)
{
    edit_log_remove(log, 0, log->made.count);
    forget_row_deletions(log, 0, SIZE_MAX);
    free(log->row_deletions.items);
    free(log->made.items);
    free(log->by_key.items);
    *log = (struct edit_log){0};
}

typedef struct {
    size_t first, end;
} rank_range;

static hf_status view_ranks(struct workspace *workspace, const struct edit_log *log,
                            const rank_range *ranges, size_t range_count, hf_arena *arena,
                            hf_error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < range_count; i++)
        count += HF_MAX(ranges[i].first, ranges[i].end) - ranges[i].first;
    hf_cell *cells = hf_arena_array(arena, count, sizeof *cells);
    if (!cells)
        return hf_fail_memory(err);
    workspace->edits = cells;
    workspace->edit_count = count;
    for (size_t i = 0; i < range_count; i++) {
        for (size_t rank = ranges[i].first; rank < ranges[i].end; rank++, cells++) {
            const struct edit *edit = &log->made.items[log->by_key.items[rank]];
            *cells = edit->held.cell;
            cells->seqid = edit->step; /* NEW_VERSION_BEHAVIOR goes by the order of writing */
        }
    }
    return HF_OK;
}

hf_status edit_log_view(struct workspace *workspace, const struct edit_log *log, hf_row_range rows,
                        hf_arena *arena, hf_error *err)
{
    rank_range ranks = {lower_bound(log, hf_key_first_of_row(rows.start)),
                        rows.stop.len ? lower_bound(log, hf_key_first_of_row(rows.stop))
                                      : log->by_key.count};
    return view_ranks(workspace, log, &ranks, 1, arena, err);
}

/* Of the column's edits from this timestamp down. */
static rank_range ranks_from(const struct edit_log *log, hf_key column, int64_t timestamp)
{
    hf_key first = {column.row, column.family, column.qualifier, timestamp, HF_TYPE_MAXIMUM};
    hf_key last = {column.row, column.family, column.qualifier, INT64_MIN, 0};
    return (rank_range){lower_bound(log, first), lower_bound(log, last)};
}

/* Up to and with the first Put. */
static rank_range through_first_put(const struct edit_log *log, rank_range ranks)
{
    size_t end = ranks.first;
    while (end < ranks.end && cell_in_key_order(log, end++)->key.type != HF_TYPE_PUT)
        continue;
    return (rank_range){ranks.first, end};
}

/* A put that comes after so many plain Puts is hidden, whatever lies between. */
static rank_range enough_to_hide(const struct edit_log *log, rank_range ranks)
{
    for (size_t rank = ranks.first; rank < ranks.end; rank++) {
        if (!hf_cell_is_plain(cell_in_key_order(log, rank)))
            break;
        if (rank - ranks.first == ENOUGH_PUTS)
            return (rank_range){ranks.first, rank};
    }
    return ranks;
}

hf_status edit_log_view_column(struct workspace *workspace, const struct edit_log *log,
                               hf_key column, const hf_key *put, hf_arena *arena, hf_error *err)
{
    /* A family's markers have an empty qualifier. */
    rank_range ranks[4] = {
        ranks_from(log, (hf_key){column.row, .family = column.family}, INT64_MAX),
        ranks_from(log, column, INT64_MAX)};
    /* A cell's fate depends only on those before it. Its warnings name two versions after it. */
    if (put) {
        rank_range later = ranks_from(log, column, put->timestamp);
        ranks[1] = enough_to_hide(log, (rank_range){ranks[1].first, later.first});
        ranks[2] = through_first_put(log, later);
        if (hf_timestamp_is_inverted(put->timestamp)) {
            rank_range plain = ranks_from(log, column, HF_FIRST_INVERTED - 1);
            plain.first = HF_MAX(plain.first, ranks[2].end);
            ranks[3] = through_first_put(log, plain);
        }
    }
    size_t skipped = column.qualifier.len == 0;
    return view_ranks(workspace, log, ranks + skipped, HF_COUNT(ranks) - skipped, arena, err);
}
