#include "core/cell/rules.h"

#include "core/cell/new_version_behavior.h"
#include "core/cell/tags.h"

/* What holds for the family that the stream is in. */
typedef struct {
    hf_policy policy;
    int64_t cutoff;        /* a cell older than this has expired */
    uint32_t max_versions; /* of the family and the query together */
    bool by_write_order;   /* NEW_VERSION_BEHAVIOR applies */
    bool selected;
    bool names_columns; /* the query picks some of its columns */
    /* A Put with a timestamp from the one to the other has only markers and versions to fear. */
    int64_t least_plain, greatest_plain;
} family_rules;

typedef struct {
    bool selected;
    bool has_markers;
    uint32_t versions;
    hf_verdict_kind ended_by; /* what befalls the rest of it; HF_VERDICT_SHOWN while it goes on */
    /* The cell that was kept last; under NEW_VERSION_BEHAVIOR, the first Put at the last time. */
    hf_marker previous;
} column_state;

struct hf_judge {
    hf_query query;
    hf_policies policies;
    hf_held_cell last; /* of the batch before */
    family_rules family;
    /* As a family's, but for all of them together. */
    int64_t least_plain, greatest_plain;
    column_state column;
    bool row_has_markers;
    hf_masks masks;
    hf_version_history history;
};

int64_t hf_policy_cutoff(const hf_policy *policy, int64_t now)
{
    int64_t cutoff;
    bool never = policy->ttl == HF_TTL_FOREVER ||
                 __builtin_sub_overflow(now, (int64_t)policy->ttl * 1000, &cutoff);
    return never ? INT64_MIN : cutoff;
}

static void set_rules(family_rules *family, const hf_query *query, hf_policy policy, hf_bytes name)
{
    bool raw = query->mode == HF_READ_RAW;
    bool takes_all = query->mode == HF_READ_COMPACTED ||
                     (query->filter && (raw || !policy.new_version_behavior));
    uint32_t asked = takes_all ? HF_ALL_VERSIONS : HF_MAX(query->versions, 1);
    *family = (family_rules){
        .policy = policy,
        .cutoff = raw ? 0 : hf_policy_cutoff(&policy, query->now),
        .max_versions = raw ? asked : HF_MIN(asked, policy.versions),
        .by_write_order = policy.new_version_behavior && !raw,
        .selected = hf_selection_has_family(&query->selection, name),
        .names_columns =
            query->mode == HF_READ_VISIBLE && hf_selection_names_columns(&query->selection, name),
    };
    const hf_selection *selection = &query->selection;
    bool is_plain = family->selected && !family->by_write_order && family->max_versions > 0 &&
                    !hf_selection_names_columns(selection, name) &&
                    !(selection->has_max_ts && selection->max_ts == INT64_MIN);
    family->least_plain =
        !is_plain ? INT64_MAX
                  : HF_MAX(family->cutoff, selection->has_min_ts ? selection->min_ts : INT64_MIN);
    family->greatest_plain = !is_plain               ? INT64_MIN
                             : selection->has_max_ts ? selection->max_ts - 1
                                                     : INT64_MAX;
}

static void begin_family(hf_judge *judge, hf_bytes name)
{
    set_rules(&judge->family, &judge->query, hf_policy_of(judge->policies, name), name);
}

/* Whatever is selected. The last turn is for a family without a policy. */
static void find_plain_times(hf_judge *judge)
{
    hf_query query = judge->query;
    query.selection.column_count = 0;
    judge->least_plain = INT64_MIN;
    judge->greatest_plain = INT64_MAX;
    for (size_t i = 0; i <= judge->policies.count; i++) {
        hf_policy policy = i < judge->policies.count ? judge->policies.items[i]
                                                     : hf_policy_of((hf_policies){0}, HF_NO_BYTES);
        family_rules family;
        set_rules(&family, &query, policy, policy.family);
        judge->least_plain = HF_MAX(judge->least_plain, family.least_plain);
        judge->greatest_plain = HF_MIN(judge->greatest_plain, family.greatest_plain);
    }
}

bool hf_selection_names_columns(const hf_selection *selection, hf_bytes family)
{
    bool named = false;
    for (size_t i = 0; i < selection->column_count; i++) {
        const hf_column *column = &selection->columns[i];
        if (hf_bytes_equal(column->family, family) && column->whole_family)
            return false;
        named |= hf_bytes_equal(column->family, family);
    }
    return named;
}

/* Rows are compared only when that makes a difference: qualifiers mostly tell columns apart. */
static HF_ALWAYS_INLINE void advance(hf_judge *judge, const hf_key *before, const hf_key *key)
{
    bool new_family = !before || !hf_bytes_same(before->family, key->family);
    bool same_name = !new_family && hf_bytes_same(before->qualifier, key->qualifier);
    bool new_row = new_family ||
                   ((same_name || judge->row_has_markers) && !hf_bytes_same(before->row, key->row));
    if (same_name && !new_row)
        return;
    if (new_family)
        begin_family(judge, key->family);
    if (new_row && judge->row_has_markers) {
        hf_masks_begin_row(&judge->masks);
        hf_version_history_begin_row(&judge->history);
        judge->row_has_markers = false;
    }
    hf_masks_begin_column(&judge->masks);
    if (judge->history.column.spans)
        hf_version_history_begin_column(&judge->history);
    const hf_selection *selection = &judge->query.selection;
    judge->column = (column_state){.selected = selection->column_count == 0 ||
                                               hf_selection_has_column(selection, key)};
}

static hf_verdict expired(const hf_judge *judge, int64_t timestamp)
{
    uint64_t life = (uint64_t)judge->family.policy.ttl * 1000;
    return (hf_verdict){HF_VERDICT_EXPIRED, .time = (int64_t)((uint64_t)timestamp + life)};
}

static hf_verdict masked_by(const hf_marker *marker)
{
    return (hf_verdict){HF_VERDICT_MASKED, marker->type, marker->timestamp, marker->source};
}

/* The last tests: duplicates, then the count of versions, in which markers take no place. */
static HF_ALWAYS_INLINE hf_verdict count_version(hf_judge *judge, const hf_cell *cell,
                                                 uint32_t source)
{
    const family_rules *family = &judge->family;
    column_state *column = &judge->column;
    const hf_key *key = &cell->key;
    if (!family->by_write_order && column->previous.type == key->type &&
        column->previous.timestamp == key->timestamp && column->previous.type != 0)
        return (hf_verdict){HF_VERDICT_DUPLICATE, .source = column->previous.source};
    if (column->ended_by == HF_VERDICT_EXPIRED)
        return expired(judge, key->timestamp);

    column->versions += !hf_type_is_marker(key->type) && column->versions < UINT32_MAX;
    if (column->versions > family->max_versions) {
        bool kept = judge->query.mode == HF_READ_RAW || column->versions <= family->policy.versions;
        return (hf_verdict){.kind = kept ? HF_VERDICT_BEYOND_REQUEST : HF_VERDICT_BEYOND_VERSIONS};
    }
    if (HF_UNLIKELY(key->timestamp < family->cutoff)) {
        /* A read that names its columns notices only after returning the cell. */
        bool late = family->names_columns && !family->by_write_order;
        if (column->versions + late > family->policy.min_versions)
            column->ended_by = HF_VERDICT_EXPIRED;
        if (column->ended_by == HF_VERDICT_EXPIRED && !late)
            return expired(judge, key->timestamp);
    }
    if (!family->by_write_order)
        column->previous = (hf_marker){key->timestamp, cell->seqid, source, .type = key->type};
    return (hf_verdict){.kind = HF_VERDICT_SHOWN};
}

static hf_status track_marker(hf_judge *judge, const hf_cell *cell, uint32_t source, hf_error *err)
{
    hf_marker marker = hf_marker_of(cell, source);
    judge->column.has_markers = true;
    judge->row_has_markers |= hf_type_is_family_marker(marker.type);
    return judge->family.by_write_order
               ? hf_version_history_add_marker(&judge->history, marker, err)
               : hf_masks_add(&judge->masks, marker, err);
}

static hf_status judge_marker(hf_verdict *verdict, hf_judge *judge, const hf_cell *cell,
                              uint32_t source, hf_error *err)
{
    const hf_selection *selection = &judge->query.selection;
    hf_keep_deleted keep = judge->family.policy.keep_deleted;
    int64_t timestamp = cell->key.timestamp;
    bool in_force;
    if (judge->query.mode == HF_READ_COMPACTED) {
        in_force = keep == HF_KEEP_DELETED_FALSE ||
                   (keep == HF_KEEP_DELETED_TTL && timestamp < judge->family.cutoff);
        if (!in_force)
            *verdict = count_version(judge, cell, source);
        /* Other columns need a family's marker, however many versions precede it. */
        if (hf_type_is_family_marker(cell->key.type) && verdict->kind != HF_VERDICT_DUPLICATE)
            verdict->kind = HF_VERDICT_SHOWN;
    } else {
        in_force = keep == HF_KEEP_DELETED_FALSE
                       ? !selection->has_min_ts || timestamp >= selection->min_ts
                       : hf_selection_has_time(selection, timestamp);
        *verdict = (hf_verdict){.kind = HF_VERDICT_OUTSIDE_TIME_RANGE};
    }
    if (!in_force)
        return HF_OK;
    *verdict = (hf_verdict){.kind = HF_VERDICT_MARKER};
    return track_marker(judge, cell, source, err);
}

/* Leaves the verdict alone if the Put survives the writes that came after it. */
static hf_status judge_by_write_order(hf_verdict *verdict, hf_judge *judge, const hf_cell *cell,
                                      uint32_t source, hf_error *err)
{
    hf_marker *first = &judge->column.previous;
    bool is_duplicate = first->type != 0 && first->timestamp == cell->key.timestamp;
    if (!is_duplicate)
        *first = (hf_marker){cell->key.timestamp, cell->seqid, source, .type = HF_TYPE_PUT};
    hf_version_history_put put = {cell->key.timestamp, cell->seqid,
                                  is_duplicate ? first->seqid : HF_NO_SEQID,
                                  judge->family.policy.versions, hf_labels_of(cell)};
    hf_version_history_fate fate;
    HF_TRY(hf_version_history_add_put(&fate, &judge->history, &put, err));
    if (fate.marker)
        *verdict = masked_by(fate.marker);
    else if (is_duplicate)
        *verdict = (hf_verdict){HF_VERDICT_DUPLICATE, .source = first->source};
    else if (fate.pushed_out)
        verdict->kind = HF_VERDICT_BEYOND_VERSIONS;
    return HF_OK;
}

static HF_ALWAYS_INLINE hf_status judge_cell(hf_verdict *verdict, hf_judge *judge,
                                             const hf_cell *cell, uint32_t source, hf_error *err)
{
    const hf_key *key = &cell->key;
    const family_rules *family = &judge->family;
    bool raw = judge->query.mode == HF_READ_RAW;
    hf_tag_expiry expiry;
    *verdict = (hf_verdict){.kind = HF_VERDICT_SHOWN};

    if (!judge->column.selected && !(family->selected && hf_type_is_family_marker(key->type)))
        verdict->kind = HF_VERDICT_NOT_SELECTED;
    else if (HF_UNLIKELY(key->timestamp < family->cutoff) && family->policy.min_versions == 0)
        *verdict = expired(judge, key->timestamp);
    else if (cell->tags.len && hf_tag_has_expired(&expiry, cell, judge->query.now))
        *verdict = (hf_verdict){HF_VERDICT_EXPIRED_BY_TAG, .time = expiry.at};
    else if (!raw && hf_type_is_marker(key->type))
        return judge_marker(verdict, judge, cell, source, err);
    else if (family->by_write_order)
        HF_TRY(judge_by_write_order(verdict, judge, cell, source, err));
    else if (judge->column.has_markers || judge->row_has_markers) {
        const hf_marker *marker = hf_masks_find(&judge->masks, key->timestamp, hf_labels_of(cell));
        if (marker)
            *verdict = masked_by(marker);
    }
    if (verdict->kind != HF_VERDICT_SHOWN)
        return HF_OK;

    if (judge->query.mode != HF_READ_COMPACTED &&
        !hf_selection_has_time(&judge->query.selection, key->timestamp))
        verdict->kind = HF_VERDICT_OUTSIDE_TIME_RANGE;
    else
        *verdict = count_version(judge, cell, source);
    return HF_OK;
}

/* A compaction knows no time range, so the selection is held against what it has kept. */
static HF_ALWAYS_INLINE hf_status judge_at(hf_verdict *verdict, hf_judge *judge,
                                           const hf_batch *batch, size_t index, hf_error *err)
{
    const hf_cell *cell = &batch->cells[index];
    HF_TRY(judge_cell(verdict, judge, cell, batch->inputs ? batch->inputs[index] : 0, err));
    if (judge->query.mode == HF_READ_COMPACTED && verdict->kind == HF_VERDICT_SHOWN &&
        !hf_selection_has_time(&judge->query.selection, cell->key.timestamp))
        verdict->kind = HF_VERDICT_OUTSIDE_TIME_RANGE;
    return HF_OK;
}

static const hf_key *key_before(const hf_judge *judge)
{
    return judge->last.present ? &judge->last.cell.key : NULL;
}

/*
 * Most cells are Puts that start a column which no marker touches. Such a one is shown, and what it
 * leaves in the judge matters only if the next cell is not another.
 */
static HF_ALWAYS_INLINE bool plainly_starts_column(const hf_judge *judge, const hf_key *before,
                                                   const hf_cell *cell)
{
    const hf_key *key = &cell->key;
    return key->type == HF_TYPE_PUT && cell->tags.len == 0 && !judge->row_has_markers &&
           key->timestamp >= judge->family.least_plain &&
           key->timestamp <= judge->family.greatest_plain &&
           hf_bytes_same(before->family, key->family) &&
           !(hf_bytes_same(before->qualifier, key->qualifier) &&
             hf_bytes_same(before->row, key->row));
}

static void catch_up(hf_judge *judge, const hf_batch *batch, size_t shown)
{
    hf_marker previous =
        hf_marker_of(&batch->cells[shown], batch->inputs ? batch->inputs[shown] : 0);
    hf_masks_begin_column(&judge->masks);
    judge->column = (column_state){.selected = true, .versions = 1, .previous = previous};
}

/* Whether the selection alone decides on a plain batch's cells after the first, which is judged. */
static bool passes_whole(const hf_judge *judge, const hf_batch *batch)
{
    if (batch->known != HF_BATCH_PLAIN || batch->count < 3 || judge->row_has_markers)
        return false;
    bool is_timely = true;
    if (judge->least_plain > INT64_MIN || judge->greatest_plain < INT64_MAX) {
        for (size_t i = 0; i < batch->count; i++)
            is_timely &= (batch->cells[i].key.timestamp >= judge->least_plain) &
                         (batch->cells[i].key.timestamp <= judge->greatest_plain);
    }
    return is_timely;
}

/* Wanted columns mostly come in the order of the selection, so the search starts at *next. */
static HF_ALWAYS_INLINE bool is_selected(size_t *next, const hf_selection *selection,
                                         const hf_key *key)
{
    for (size_t left = selection->column_count, i = *next; left > 0; left--) {
        const hf_column *column = &selection->columns[i];
        i = i + 1 < selection->column_count ? i + 1 : 0;
        if (hf_column_holds(column, key)) {
            *next = i;
            return true;
        }
    }
    return selection->column_count == 0;
}

hf_status hf_judge_batch(hf_verdict *verdicts, hf_judge *judge, const hf_batch *batch,
                         hf_error *err)
{
    const hf_cell *cells = batch->cells;
    for (size_t i = 0; i < batch->count;) {
        advance(judge, i ? &cells[i - 1].key : key_before(judge), &cells[i].key);
        HF_TRY(judge_at(&verdicts[i], judge, batch, i, err));
        size_t first = i++;
        if (first == 0 && passes_whole(judge, batch)) {
            for (size_t next = 0; i + 1 < batch->count; i++)
                verdicts[i] =
                    (hf_verdict){.kind = is_selected(&next, &judge->query.selection, &cells[i].key)
                                             ? HF_VERDICT_SHOWN
                                             : HF_VERDICT_NOT_SELECTED};
            begin_family(judge, cells[i - 1].key.family);
            continue;
        }
        while (i < batch->count && plainly_starts_column(judge, &cells[i - 1].key, &cells[i]))
            verdicts[i++] = (hf_verdict){.kind = HF_VERDICT_SHOWN};
        if (i > first + 1)
            catch_up(judge, batch, i - 1);
    }
    return batch->count ? hf_hold_key(&judge->last, &cells[batch->count - 1].key, err) : HF_OK;
}

/* Those between the first and the last. Returns how many are kept then. */
static size_t keep_selected(hf_batch *batch, size_t kept, const hf_selection *selection)
{
    hf_cell *cells = batch->cells;
    if (kept == 1 && selection->column_count == 0)
        return batch->count - 1;
    for (size_t i = 1, next = 0; i + 1 < batch->count; i++) {
        if (is_selected(&next, selection, &cells[i].key) && kept++ != i)
            cells[kept - 1] = cells[i];
    }
    return kept;
}

/* A cell moves only to a place before its own, so the one before the next is still in place. */
static hf_status keep_shown(hf_batch *batch, void *state, hf_error *err)
{
    hf_judge *judge = state;
    hf_cell *cells = batch->cells;
    size_t kept = 0;
    for (size_t i = 0; i < batch->count;) {
        hf_verdict verdict;
        advance(judge, i ? &cells[i - 1].key : key_before(judge), &cells[i].key);
        HF_TRY(judge_at(&verdict, judge, batch, i, err));
        size_t first = i++;
        if (first == 0 && passes_whole(judge, batch)) {
            kept = keep_selected(batch, verdict.kind == HF_VERDICT_SHOWN, &judge->query.selection);
            i = batch->count - 1;
            begin_family(judge, cells[i - 1].key.family);
            continue;
        }
        while (i < batch->count && plainly_starts_column(judge, &cells[i - 1].key, &cells[i]))
            i++;
        if (i > first + 1)
            catch_up(judge, batch, i - 1);
        if (i == batch->count)
            HF_TRY(hf_hold_key(&judge->last, &cells[i - 1].key, err));
        first += verdict.kind != HF_VERDICT_SHOWN;
        if (kept != first && first < i)
            memmove(cells + kept, cells + first, (i - first) * sizeof *cells);
        kept += i - first;
    }
    batch->count = kept;
    batch->inputs = NULL;
    return HF_OK;
}

hf_status hf_judge_create(hf_judge **out, const hf_query *query, hf_policies policies,
                          hf_error *err)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return hf_fail_memory(err);
    **out = (hf_judge){.query = *query, .policies = policies};
    find_plain_times(*out);
    return HF_OK;
}

void hf_judge_restart(hf_judge *judge)
{
    judge->last.present = false;
}

void hf_judge_free(hf_judge *judge)
{
    if (!judge)
        return;
    hf_held_release(&judge->last);
    hf_masks_release(&judge->masks);
    hf_version_history_release(&judge->history);
    free(judge);
}

static void free_judge(void *judge)
{
    hf_judge_free(judge);
}

hf_status hf_cursor_apply_rules(hf_cursor **out, hf_cursor *input, const hf_query *query,
                                hf_policies policies, hf_error *err)
{
    hf_judge *judge;
    if (hf_judge_create(&judge, query, policies, err) < 0) {
        hf_cursor_free(input);
        *out = NULL;
        return hf_error_status(err);
    }
    HF_TRY(hf_cursor_rewrite(out, input, keep_shown, judge, free_judge, err));
    hf_cursor_keep_checks(*out);
    return HF_OK;
}
