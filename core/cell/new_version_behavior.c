#include "core/cell/new_version_behavior.h"

#include "core/cell/policy.h"

/* The distinct ids of the versions that the column held when `until` was written. */
typedef struct {
    uint64_t until;
    uint64_t *ids; /* falling, since the newest usually comes first */
    size_t count, capacity;
} version_ids;

/* The writes up to a DeleteFamily or DeleteColumn, or up to the present. */
typedef struct hf_span {
    uint64_t until;
    hf_marker end;      /* none for the present */
    hf_marker *deletes; /* those of one version, by falling timestamp */
    size_t delete_count, delete_capacity;
    version_ids *held; /* by falling `until`; the first is for the end of the span */
    size_t held_count, held_capacity;
} span;

/* Opens a gap in an array in the arena, and gives the array, or NULL if the arena fails. */
static void *with_gap(hf_arena *arena, void *items, size_t *count, size_t *capacity, size_t at,
                      size_t size)
{
    uint8_t *bytes = items;
    if (*count == *capacity) {
        size_t wanted = HF_MAX(2 * *count, 4);
        if (!(bytes = hf_arena_array(arena, wanted, size)))
            return NULL;
        hf_bytes_put(bytes, hf_bytes_at(items, *count * size));
        *capacity = wanted;
    }
    memmove(bytes + (at + 1) * size, bytes + at * size, (*count - at) * size);
    ++*count;
    return bytes;
}

static void *copy_of(hf_arena *arena, const void *items, size_t count, size_t size)
{
    uint8_t *copy = hf_arena_array(arena, count, size);
    if (copy)
        hf_bytes_put(copy, hf_bytes_at(items, count * size));
    return copy;
}

/*
 * How many items have an `until`, their first member, of this id or more. The first always has.
 * They fall, so that the usual history, which is met from its newest write down, only appends.
 */
static size_t count_reaching(const void *items, size_t count, size_t size, uint64_t id)
{
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const uint8_t *)items + middle * size) >= id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How many of the ids are greater than this one. */
static size_t ids_above(const version_ids *counted, uint64_t id)
{
    size_t low = 0;
    size_t high = counted->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (counted->ids[middle] > id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool put_span(hf_timeline *line, uint64_t until, hf_marker end)
{
    size_t at = line->spans ? count_reaching(line->spans, line->count, sizeof(span), until) : 0;
    bool replaces = at > 0 && line->spans[at - 1].until == until;
    version_ids *whole =
        copy_of(&line->arena, &(version_ids){.until = HF_NO_SEQID}, 1, sizeof *whole);
    span *spans = line->spans;
    if (whole && !replaces)
        spans = with_gap(&line->arena, spans, &line->count, &line->capacity, at, sizeof *spans);
    if (!whole || !spans)
        return false;
    line->spans = spans;
    spans[at - replaces] =
        (span){.until = until, .end = end, .held = whole, .held_count = 1, .held_capacity = 1};
    return true;
}

static bool add_version_marker(hf_timeline *line, hf_marker marker)
{
    hf_arena *arena = &line->arena;
    span *in = &line->spans[count_reaching(line->spans, line->count, sizeof *in, marker.seqid) - 1];
    size_t place = hf_markers_after(in->deletes, in->delete_count, marker.timestamp);
    hf_marker *deletes =
        with_gap(arena, in->deletes, &in->delete_count, &in->delete_capacity, place, sizeof marker);
    if (!deletes)
        return false;
    in->deletes = deletes;
    deletes[place] = marker;

    size_t at = count_reaching(in->held, in->held_count, sizeof(version_ids), marker.seqid);
    version_ids later = in->held[at - 1];
    version_ids earlier = {.until = marker.seqid};
    size_t skipped = marker.seqid ? ids_above(&later, marker.seqid - 1) : later.count;
    if (skipped < later.count) {
        earlier.count = earlier.capacity = later.count - skipped;
        if (!(earlier.ids = copy_of(arena, later.ids + skipped, earlier.count, sizeof *later.ids)))
            return false;
    }
    version_ids *held =
        later.until == marker.seqid
            ? in->held
            : with_gap(arena, in->held, &in->held_count, &in->held_capacity, at, sizeof later);
    if (!held)
        return false;
    in->held = held;
    held[at - (later.until == marker.seqid)] = earlier;
    return true;
}

static bool add_to_timeline(hf_timeline *line, hf_marker marker)
{
    if (hf_type_masks_older(marker.type))
        return put_span(line, marker.seqid, marker);
    return add_version_marker(line, marker);
}

static void clear(hf_timeline *line)
{
    hf_arena_reset(&line->arena);
    line->spans = NULL;
    line->count = line->capacity = 0;
}

void hf_version_history_begin_row(hf_version_history *history)
{
    clear(&history->row);
}

void hf_version_history_begin_column(hf_version_history *history)
{
    clear(&history->column);
}

/* A column starts from its row's markers. The row's own tallies hold no ids. */
static bool prepare(hf_version_history *history)
{
    hf_timeline *row = &history->row;
    hf_timeline *column = &history->column;
    if (column->spans)
        return true;
    if (!row->spans && !put_span(row, HF_NO_SEQID, (hf_marker){0}))
        return false;
    span *spans = copy_of(&column->arena, row->spans, row->count, sizeof *spans);
    for (size_t i = 0; spans && i < row->count; i++) {
        span *copy = &spans[i];
        copy->deletes =
            copy_of(&column->arena, copy->deletes, copy->delete_count, sizeof(hf_marker));
        copy->held = copy_of(&column->arena, copy->held, copy->held_count, sizeof(version_ids));
        copy->delete_capacity = copy->delete_count;
        copy->held_capacity = copy->held_count;
    }
    if (!spans || column->arena.failed)
        return false;
    column->spans = spans;
    column->count = column->capacity = row->count;
    return true;
}

hf_status hf_version_history_add_marker(hf_version_history *history, hf_marker marker,
                                        hf_error *err)
{
    marker.seqid = HF_MIN(marker.seqid, HF_NO_SEQID - 1);
    bool added = prepare(history) && add_to_timeline(&history->column, marker) &&
                 (!hf_type_is_family_marker(marker.type) || add_to_timeline(&history->row, marker));
    return added ? HF_OK : hf_fail_memory(err);
}

/* If a marker of the span removes just this version, the earliest for it, with whatever labels. */
static const hf_marker *version_marker_for(const span *in, const hf_version_history_put *put)
{
    const hf_marker *earliest = NULL;
    bool removes = false;
    for (size_t i = hf_markers_after(in->deletes, in->delete_count, put->timestamp);
         i < in->delete_count && in->deletes[i].timestamp == put->timestamp; i++) {
        const hf_marker *marker = &in->deletes[i];
        if (marker->seqid >= put->seqid && (!earliest || marker->seqid < earliest->seqid))
            earliest = marker;
        removes |= marker->seqid >= put->seqid && marker->labels == put->labels;
    }
    return removes ? earliest : NULL;
}

/* Counts the Put at each moment of its life, until one at which the column is full already. */
static hf_status count_put(bool *pushed_out, span *in, const hf_version_history_put *put,
                           uint64_t removed_at, hf_arena *arena, hf_error *err)
{
    size_t i = count_reaching(in->held, in->held_count, sizeof(version_ids), put->seqid);
    while (i-- > 0 && in->held[i].until <= removed_at) {
        version_ids *counted = &in->held[i];
        *pushed_out = counted->count >= put->max_versions;
        if (*pushed_out)
            break;
        size_t at = ids_above(counted, put->seqid);
        if (at < counted->count && counted->ids[at] == put->seqid)
            continue;
        uint64_t *ids =
            with_gap(arena, counted->ids, &counted->count, &counted->capacity, at, sizeof *ids);
        if (!ids)
            return hf_fail_memory(err);
        counted->ids = ids;
        ids[at] = put->seqid;
    }
    return HF_OK;
}

hf_status hf_version_history_add_put(hf_version_history_fate *fate, hf_version_history *history,
                                     const hf_version_history_put *put, hf_error *err)
{
    *fate = (hf_version_history_fate){0};
    if (!prepare(history))
        return hf_fail_memory(err);
    hf_timeline *line = &history->column;
    size_t i = count_reaching(line->spans, line->count, sizeof(span), put->seqid);
    while (i-- > 0 && !fate->marker && !fate->pushed_out) {
        span *in = &line->spans[i];
        const hf_marker *marker = version_marker_for(in, put);
        uint64_t removed_at = HF_MIN(put->overwritten_at, marker ? marker->seqid : HF_NO_SEQID);
        if (put->max_versions < HF_ALL_VERSIONS)
            HF_TRY(count_put(&fate->pushed_out, in, put, removed_at, &line->arena, err));
        if (!marker && in->end.type && put->timestamp <= in->end.timestamp &&
            put->labels == in->end.labels)
            marker = &in->end;
        fate->marker = marker;
    }
    return HF_OK;
}

void hf_version_history_release(hf_version_history *history)
{
    hf_arena_release(&history->row.arena);
    hf_arena_release(&history->column.arena);
}
