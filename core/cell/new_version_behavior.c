/*
 * A span is the writes up to a DeleteFamily or DeleteColumn, or up to the present, and is named by
 * that sequence id. Its moments are those of the markers of one version that it had when they
 * arrived, and last its end, with an `until` of HF_NO_SEQID. Each holds the ids of the versions
 * that the column had just before.
 */
#include "core/cell/new_version_behavior.h"

#include "core/cell/policy.h"

/* Keys before and after every moment with these ids. */
static hf_moment_key key_before(uint64_t span, uint64_t until)
{
    return (hf_moment_key){.span = span, .until = until, .arrival = UINT64_MAX};
}

static hf_moment_key key_after(uint64_t span, uint64_t until)
{
    return (hf_moment_key){.span = span, .until = until};
}

/* How many of the ids are greater than this one. */
static size_t ids_above(const hf_seqids *ids, uint64_t id)
{
    size_t low = 0;
    size_t high = ids->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ids->items[middle] > id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Copies them if they may be shared. */
static void add_id(hf_seqids *ids, uint64_t id, hf_arena *arena)
{
    size_t at = ids_above(ids, id);
    if (at < ids->count && ids->items[at] == id)
        return;
    if (ids->count == ids->capacity) {
        size_t wanted = HF_MAX(2 * ids->count, 4);
        uint64_t *items = hf_arena_array(arena, wanted, sizeof *items);
        if (!items)
            return;
        hf_bytes_put((uint8_t *)items, hf_bytes_at(ids->items, ids->count * sizeof *items));
        *ids = (hf_seqids){items, ids->count, wanted};
    }
    memmove(ids->items + at + 1, ids->items + at, (ids->count++ - at) * sizeof *ids->items);
    ids->items[at] = id;
}

static hf_seqids ids_below(hf_seqids ids, uint64_t id, hf_arena *arena)
{
    size_t count = id ? ids.count - ids_above(&ids, id - 1) : 0;
    uint64_t *items = count ? hf_arena_array(arena, count, sizeof *items) : NULL;
    if (!items)
        return (hf_seqids){0};
    memcpy(items, ids.items + ids.count - count, count * sizeof *items);
    return (hf_seqids){items, count, count};
}

/* One that ends at the same id is replaced, with its moments. */
static void add_span(hf_timeline *line, uint64_t span, hf_marker end, uint64_t arrival)
{
    hf_moment moment = {.key = {0, span, HF_NO_SEQID, arrival}, .marker = end};
    hf_moments_remove(&line->spans, key_before(span, 0), key_after(span, HF_NO_SEQID),
                      &line->editor);
    hf_moments_add(&line->spans, &moment, &line->editor);
}

static void add_version_marker(hf_timeline *line, hf_marker marker, uint64_t arrival)
{
    hf_moment_editor *editor = &line->editor;
    uint64_t until = marker.seqid;
    uint64_t span = hf_moment_from(NULL, line->spans, key_before(until, 0))->key.span;
    hf_seqids later = {0};
    hf_moment_from(&later, line->spans, key_before(span, until));
    hf_moment moment = {.key = {0, span, until, arrival},
                        .held = ids_below(later, until, &editor->arena)};
    hf_moments_remove(&line->spans, key_before(span, until), key_after(span, until), editor);
    hf_moments_add(&line->spans, &moment, editor);
    moment = (hf_moment){.key = {marker.timestamp, span, until, arrival}, .marker = marker};
    hf_moments_add(&line->deletes, &moment, editor);
}

static hf_status check(hf_version_history *history, hf_error *err)
{
    history->has_failed |= history->row.editor.arena.failed || history->column.editor.arena.failed;
    return history->has_failed ? hf_fail_memory(err) : HF_OK;
}

static hf_status add_to_timeline(hf_version_history *history, hf_timeline *line, hf_marker marker,
                                 hf_error *err)
{
    if (hf_type_masks_older(marker.type))
        add_span(line, marker.seqid, marker, ++history->last_number);
    else
        add_version_marker(line, marker, ++history->last_number);
    return check(history, err);
}

static void clear(hf_timeline *line)
{
    hf_arena_reset(&line->editor.arena);
    line->spans = line->deletes = NULL;
}

void hf_version_history_begin_row(hf_version_history *history)
{
    clear(&history->row);
    clear(&history->column);
}

void hf_version_history_begin_column(hf_version_history *history)
{
    clear(&history->column);
}

static hf_status prepare_row(hf_version_history *history, hf_error *err)
{
    if (!history->row.spans)
        add_span(&history->row, HF_NO_SEQID, (hf_marker){0}, ++history->last_number);
    return check(history, err);
}

/* A column starts from its row's nodes, which hold no ids, and which neither may change from then.
 */
static hf_status prepare_column(hf_version_history *history, hf_error *err)
{
    hf_timeline *row = &history->row, *column = &history->column;
    HF_TRY(prepare_row(history, err));
    if (column->spans)
        return HF_OK;
    column->spans = row->spans;
    column->deletes = row->deletes;
    row->editor.owner = ++history->last_number;
    column->editor.owner = ++history->last_number;
    return HF_OK;
}

hf_status hf_version_history_add_marker(hf_version_history *history, hf_marker marker,
                                        hf_error *err)
{
    marker.seqid = HF_MIN(marker.seqid, HF_NO_SEQID - 1);
    if (hf_type_is_family_marker(marker.type)) {
        HF_TRY(prepare_row(history, err));
        HF_TRY(add_to_timeline(history, &history->row, marker, err));
    } else {
        HF_TRY(prepare_column(history, err));
    }
    return history->column.spans ? add_to_timeline(history, &history->column, marker, err) : HF_OK;
}

/* The first end of a span that removes the Put. */
static const hf_moment *removing_end(const hf_moment *node, const hf_version_history_put *put)
{
    if (!node || !node->all.has_ends || node->all.last_span < put->seqid ||
        node->all.reach < put->timestamp ||
        (!node->all.has_mixed_labels && node->all.labels != put->labels))
        return NULL;
    const hf_moment *earlier = removing_end(node->before, put);
    if (earlier)
        return earlier;
    const hf_marker *end = &node->marker;
    bool removes = end->type && node->key.span >= put->seqid && put->timestamp <= end->timestamp &&
                   put->labels == end->labels;
    return removes ? node : removing_end(node->after, put);
}

/*
 * In the first span up to `last_span` with a marker that removes just this version, the earliest
 * for that version, with whatever labels.
 */
static const hf_moment *removing_delete(const hf_timeline *line, const hf_version_history_put *put,
                                        uint64_t last_span)
{
    const hf_moment *earliest = NULL, *found;
    hf_moment_key from = {put->timestamp, put->seqid, put->seqid, UINT64_MAX};
    while ((found = hf_moment_from(NULL, line->deletes, from)) &&
           found->key.timestamp == put->timestamp && found->key.span <= last_span) {
        from = found->key;
        if (from.until < put->seqid) {
            from = (hf_moment_key){put->timestamp, from.span, put->seqid, UINT64_MAX};
            continue;
        }
        const hf_moment *end =
            hf_moment_from(NULL, line->spans, key_before(from.span, HF_NO_SEQID));
        bool is_of_replaced_span = end->key.arrival > from.arrival--;
        if (is_of_replaced_span)
            continue;
        if (!earliest || earliest->key.span != from.span)
            earliest = found;
        if (found->marker.labels == put->labels)
            return earliest;
    }
    return NULL;
}

/* The moments at which a Put is in its column, unless it is pushed out. */
typedef struct {
    const hf_version_history_put *put;
    uint64_t last_span, last_until;
    hf_moment_editor *editor;
    uint64_t full_span; /* of the first at which the column is full already */
} life;

static bool misses_all(const life *self, const hf_moment_summary *all)
{
    const hf_version_history_put *put = self->put;
    return all->last_span < put->seqid || all->greatest_until < put->seqid ||
           all->least_until > put->overwritten_at || all->first_span > self->last_span ||
           (all->first_span == self->last_span && all->least_until > self->last_until);
}

static bool meets_all(const life *self, const hf_moment_summary *all)
{
    const hf_version_history_put *put = self->put;
    return all->first_span >= put->seqid && all->least_until >= put->seqid &&
           all->greatest_until <= put->overwritten_at &&
           (all->last_span < self->last_span ||
            (all->last_span == self->last_span && all->greatest_until <= self->last_until));
}

static bool count_in(hf_seqids *held, uint64_t span, life *self)
{
    self->full_span = span;
    if (held->count >= self->put->max_versions)
        return true;
    add_id(held, self->put->seqid, &self->editor->arena);
    return false;
}

/* Counts the Put at each moment of its life. True if it stops at one that is full. */
static bool count_put(hf_moment **link, life *self)
{
    if (!*link || misses_all(self, &(*link)->all))
        return false;
    if ((*link)->is_uniform && meets_all(self, &(*link)->all))
        return hf_moment_own(link, self->editor) &&
               count_in(&(*link)->held, (*link)->all.first_span, self);
    if (!hf_moment_open(link, self->editor))
        return false;
    hf_moment *node = *link;
    hf_moment_summary own = {.first_span = node->key.span,
                             .last_span = node->key.span,
                             .least_until = node->key.until,
                             .greatest_until = node->key.until};
    return count_put(&node->before, self) ||
           (meets_all(self, &own) && count_in(&node->held, node->key.span, self)) ||
           count_put(&node->after, self);
}

hf_status hf_version_history_add_put(hf_version_history_fate *fate, hf_version_history *history,
                                     const hf_version_history_put *put, hf_error *err)
{
    *fate = (hf_version_history_fate){0};
    HF_TRY(prepare_column(history, err));
    hf_timeline *line = &history->column;
    const hf_moment *end = removing_end(line->spans, put);
    const hf_moment *remover = removing_delete(line, put, end ? end->key.span : HF_NO_SEQID);
    remover = remover ? remover : end;
    life self = {put, remover ? remover->key.span : HF_NO_SEQID,
                 remover ? remover->key.until : HF_NO_SEQID, .editor = &line->editor};
    fate->pushed_out = put->max_versions < HF_ALL_VERSIONS && count_put(&line->spans, &self);
    if (remover && (!fate->pushed_out || self.full_span == self.last_span))
        fate->marker = &remover->marker;
    return check(history, err);
}

void hf_version_history_release(hf_version_history *history)
{
    hf_arena_release(&history->row.editor.arena);
    hf_arena_release(&history->column.editor.arena);
}
