#include "core/ops/verify/load/overlap.h"

#include "core/base/number.h"
#include "core/hfile/read/scan.h"
#include "core/ops/verify/file/cell_faults.h"
#include "core/sort/passes.h"
#include "core/view/file_rows.h"
#include "core/view/read.h"

/* Up to this many files decode ahead on all threads. More would hold too many blocks. */
#define FEW_FILES 4
#define NOBODY UINT32_MAX

typedef enum {
    DIFFERING,
    REPEATED,
    REPLACED,
    NOT_REPLACED,
    MIXED,
    MASKED_BY_LOAD,
    MASKED_BY_TABLE,
    DELETED,
    OLDER,
    OLDER_AS_MEANT,
    SURPLUS,
    SURPLUS_AS_MEANT,
    EXPIRED,
    EXPIRED_BY_TAG,
} result;

#define RESULT_COUNT (EXPIRED_BY_TAG + 1)

/* Inverted timestamps exist to make later values lose, so that is only a note. */
static const struct {
    const char *id;
    hf_severity most;
} results[RESULT_COUNT] = {
    [DIFFERING] = {"duplicate.across_files", HF_ERROR},
    [REPEATED] = {"duplicate.same_value", HF_ERROR},
    [REPLACED] = {"existing.replaced", HF_ERROR},
    [NOT_REPLACED] = {"existing.wins", HF_ERROR},
    [MIXED] = {"time.mixed", HF_ERROR},
    [MASKED_BY_LOAD] = {"marker.masks_put", HF_ERROR},
    [MASKED_BY_TABLE] = {"existing.marker", HF_ERROR},
    [DELETED] = {"existing.deleted", HF_ERROR},
    [OLDER] = {"existing.newer", HF_ERROR},
    [OLDER_AS_MEANT] = {"existing.newer", HF_NOTE},
    [SURPLUS] = {"versions.exceeded", HF_ERROR},
    [SURPLUS_AS_MEANT] = {"versions.exceeded", HF_NOTE},
    [EXPIRED] = {"ttl.expired", HF_ERROR},
    [EXPIRED_BY_TAG] = {"ttl.tag_expired", HF_ERROR},
};

typedef struct {
    uint64_t count;
    const char *message; /* of the first */
} result_count;

typedef struct {
    hf_overlap *overlap;
    const hf_overlap_input *inputs;
    hf_selection selection, family_rows;
    result_count (*counts)[RESULT_COUNT]; /* for each input */
    uint64_t *seqids;                     /* that each gives its cells */
    hf_arena arena;

    hf_judge *judge;
    HF_ARRAY(hf_verdict) verdicts;
    hf_held_cell last; /* of the batch before */
    uint32_t last_source;
    /* In the present column: whose cell a Get returns, and whether the load's best has been met. */
    uint32_t leader;
    int64_t leading_time;
    bool load_has_shown;
    /* Of the present key, once a second cell has it. */
    uint32_t winner;
    uint64_t winning_value;
    hf_change_counter counter;
} overlap_check;

/* Counts for a file of the load. The message is made only the first time. */
#define COUNT(self, source, what, ...)                                                             \
    ((self)->counts[source][what].count++ == 0                                                     \
         ? (void)((self)->counts[source][what].message =                                           \
                      hf_arena_printf(&(self)->arena, __VA_ARGS__))                                \
         : (void)0)

static const char *path_of(const overlap_check *self, uint32_t source)
{
    const hf_overlap_input *input = &self->inputs[source];
    return input->staged    ? input->staged->summary->path
           : input->present ? input->present->path
                            : "the unflushed edits";
}

static uint32_t round_of(const hf_load_file *file, const hf_splits *splits, hf_bytes row)
{
    size_t region = hf_splits_region_of(splits, row);
    for (size_t i = 0; i < file->piece_count; i++) {
        if (file->pieces[i].region == region)
            return file->pieces[i].round;
    }
    return 0;
}

/* `ahead` ranks higher, but the ranks cannot know in which round each half of a file arrives. */
static const char *describe_tie(overlap_check *self, uint32_t ahead, uint32_t behind,
                                const hf_key *key)
{
    const hf_load *load = &self->overlap->prediction->load;
    const hf_load_file *a = self->inputs[ahead].staged;
    const hf_load_file *b = self->inputs[behind].staged;
    bool has_seqid = self->overlap->has_seqid;
    uint32_t a_round = has_seqid ? round_of(a, &load->splits, key->row) : 0;
    uint32_t b_round = has_seqid ? round_of(b, &load->splits, key->row) : 0;
    static const char *const reasons[] = {[HF_TIE_SEQUENCE_ID] = "has the greater sequence id",
                                          [HF_TIE_SMALLER_FILE] = "is smaller",
                                          [HF_TIE_LOAD_TIME] = "was written later",
                                          [HF_TIE_NAME] = NULL};
    hf_file_rank first = self->inputs[ahead].rank;
    hf_file_rank second = self->inputs[behind].rank;
    hf_tie_break tie =
        a_round != b_round ? HF_TIE_SEQUENCE_ID : hf_rank_decided_by(&first, &second);
    /* The sizes of two halves are not known yet. */
    const char *reason = tie == HF_TIE_SEQUENCE_ID || a->piece_count == 1 ? reasons[tie] : NULL;
    if (tie == HF_TIE_SEQUENCE_ID && has_seqid)
        reason = "loads in a later round";
    const hf_load_file *winner = b_round > a_round ? b : a;
    if (reason)
        return hf_arena_printf(
            &self->arena, "%s has another value in %s; the winner is %s, which %s",
            hf_show_key(key).text, a->summary->path, winner->summary->path, reason);
    return hf_arena_printf(&self->arena, "%s has another value in %s; %s", hf_show_key(key).text,
                           a->summary->path,
                           a->piece_count > 1 ? "both are split, and the smaller half wins"
                                              : "chance decides which wins");
}

static void count_staged_tie(overlap_check *self, const hf_cell *before, uint32_t ahead,
                             const hf_cell *cell, uint32_t source)
{
    if (!hf_bytes_equal(before->value, cell->value))
        COUNT(self, source, DIFFERING, "%s", describe_tie(self, ahead, source, &cell->key));
    else
        COUNT(self, source, REPEATED, "%s is also in %s, with the same value",
              hf_show_key(&cell->key).text, path_of(self, ahead));
}

static hf_status count_tie(overlap_check *self, const hf_cell *before, uint32_t ahead,
                           const hf_cell *cell, uint32_t source, hf_error *err)
{
    const hf_overlap_input *inputs = self->inputs;
    if (self->winner == NOBODY) {
        self->winner = ahead;
        HF_TRY(hf_change_counter_mark(&self->winning_value, &self->counter, before,
                                      inputs[ahead].staged, err));
    }
    bool is_staged = inputs[source].staged;
    if (ahead != source && is_staged && inputs[ahead].staged)
        count_staged_tie(self, before, ahead, cell, source);
    /* Of the table's cells, only the first was ever read. */
    if (is_staged == (inputs[self->winner].staged != NULL) || (!is_staged && !inputs[ahead].staged))
        return HF_OK;
    uint64_t value;
    HF_TRY(hf_change_counter_mark(&value, &self->counter, cell, is_staged, err));
    if (value != self->winning_value && is_staged)
        COUNT(self, source, NOT_REPLACED, "%s loses to another value in %s",
              hf_show_key(&cell->key).text, path_of(self, self->winner));
    else if (value != self->winning_value)
        COUNT(self, self->winner, REPLACED, "%s replaces another value in %s",
              hf_show_key(&cell->key).text, path_of(self, source));
    return HF_OK;
}

static void count_masked(overlap_check *self, const hf_key *key, uint32_t source,
                         const hf_verdict *verdict)
{
    bool marker_is_staged = self->inputs[verdict->source].staged;
    const char *type = hf_type_name(verdict->marker_type);
    if (self->inputs[source].staged)
        COUNT(self, source, marker_is_staged ? MASKED_BY_LOAD : MASKED_BY_TABLE,
              "%s is masked by a %s at %s in %s", hf_show_key(key).text, type,
              hf_show_timestamp(verdict->time).text,
              verdict->source == source ? "the same file" : path_of(self, verdict->source));
    else if (marker_is_staged)
        COUNT(self, verdict->source, DELETED, "a %s masks the table's %s", type,
              hf_show_key(key).text);
}

static void count_version(overlap_check *self, const hf_key *key, uint32_t source, bool is_kept)
{
    if (self->leader == NOBODY) {
        self->leader = source;
        self->leading_time = key->timestamp;
    }
    if (!self->inputs[source].staged)
        return;
    bool as_meant = hf_timestamp_is_inverted(key->timestamp);
    if (!self->load_has_shown && !self->inputs[self->leader].staged)
        COUNT(self, source, as_meant ? OLDER_AS_MEANT : OLDER, "%s loses to the table's cell at %s",
              hf_show_key(key).text, hf_show_timestamp(self->leading_time).text);
    else if (!is_kept)
        COUNT(self, source, as_meant ? SURPLUS_AS_MEANT : SURPLUS,
              "%s is beyond the family's VERSIONS of %s", hf_show_key(key).text,
              hf_show_count(self->overlap->policy.versions).text);
    self->load_has_shown = true;
}

static void count_verdict(overlap_check *self, const hf_cell *cell, uint32_t source,
                          const hf_verdict *verdict)
{
    const hf_key *key = &cell->key;
    uint32_t ttl = self->overlap->policy.ttl;
    bool is_staged = self->inputs[source].staged;
    if (verdict->kind == HF_VERDICT_SHOWN || verdict->kind == HF_VERDICT_BEYOND_VERSIONS)
        count_version(self, key, source, verdict->kind == HF_VERDICT_SHOWN);
    else if (verdict->kind == HF_VERDICT_MASKED)
        count_masked(self, key, source, verdict);
    else if (is_staged && verdict->kind == HF_VERDICT_EXPIRED && ttl != HF_TTL_FOREVER)
        COUNT(self, source, EXPIRED, "%s expired on %s, under the family's TTL of %s",
              hf_show_key(key).text, hf_show_date(verdict->time, HF_TIME_MS).text,
              hf_show_duration((int64_t)ttl * 1000).text);
    else if (is_staged && verdict->kind == HF_VERDICT_EXPIRED_BY_TAG && !hf_ttl_tag_overflows(cell))
        COUNT(self, source, EXPIRED_BY_TAG, "%s expired on %s", hf_show_key(key).text,
              hf_show_date(verdict->time, HF_TIME_MS).text);
}

static hf_status count_batch(overlap_check *self, const hf_batch *batch, hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&self->verdicts, batch->count, err));
    HF_TRY(hf_judge_batch(self->verdicts.items, self->judge, batch, err));
    const hf_cell *before = self->last.present ? &self->last.cell : NULL;
    if (self->overlap->prediction->verifier->request->counts_changes &&
        self->overlap->prediction->table)
        HF_TRY(hf_change_counter_add(&self->counter, batch, self->verdicts.items,
                                     before ? &before->key : NULL, err));
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++]) {
        const hf_cell *cell = &batch->cells[i];
        const hf_key *key = &cell->key;
        uint32_t source = batch->inputs[i], ahead = self->last_source;
        self->last_source = source;
        bool same_column = before && hf_key_same_column(&before->key, key);
        bool is_tie =
            same_column && before->key.timestamp == key->timestamp && before->key.type == key->type;
        if (!is_tie)
            self->winner = NOBODY;
        if (!same_column) {
            self->leader = NOBODY;
            self->load_has_shown = false;
        } else if (is_tie) {
            HF_TRY(count_tie(self, before, ahead, cell, source, err));
        } else if (ahead != source && hf_timestamps_mixed(before->key.timestamp, key->timestamp)) {
            COUNT(self, self->inputs[source].staged ? source : ahead, MIXED,
                  "%s can never win against %s", hf_show_key(key).text,
                  hf_show_key(&before->key).text);
        }
        if (key->type == HF_TYPE_PUT)
            count_verdict(self, cell, source, &self->verdicts.items[i]);
    }
    return hf_hold_cell(&self->last, &batch->cells[batch->count - 1], err);
}

static hf_status give_seqid(hf_batch *batch, void *state, hf_error *err)
{
    (void)err;
    for (size_t i = 0; i < batch->count; i++)
        batch->cells[i].seqid = *(const uint64_t *)state;
    return HF_OK;
}

static hf_status open_input(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    overlap_check *self = state;
    const hf_prediction *prediction = self->overlap->prediction;
    const hf_overlap_input *input = &self->inputs[index];
    if (input->present) {
        static const hf_query every_cell = {0};
        hf_input rows = {.origin.file = input->present,
                         .rows =
                             hf_row_range_intersect(self->selection.rows, input->present->rows)};
        return hf_file_rows(out, prediction->table, &rows, &every_cell, NULL, err);
    }
    if (!input->staged)
        return hf_dataset_read_extras(out, prediction->table, &self->family_rows, err);
    hf_reader *reader;
    HF_TRY(
        hf_reader_open(&reader, prediction->verifier->context, input->staged->summary->path, err));
    hf_cursor_options options = {.selection = &self->selection, .owns_reader = true};
    if (self->overlap->inputs.count <= FEW_FILES && reader->size > HF_MIB)
        HF_TRY(hf_reader_parallel_cursor(out, reader, &options, err));
    else
        HF_TRY(hf_reader_cursor(out, reader, &options, err));
    /* Without an id in its name, only its file info tells HBase that a file was loaded. */
    const hf_file_summary *summary = input->staged->summary;
    bool has_seqid = self->overlap->has_seqid;
    if (summary->keeps_seqids || !(has_seqid || summary->for_bulk_load))
        return HF_OK;
    self->seqids[index] = !has_seqid          ? (uint64_t)HF_MAX(input->rank.seqid, 0)
                          : prediction->table ? (uint64_t)prediction->table->max_seqid + 1
                                              : 1;
    return hf_cursor_rewrite(out, *out, give_seqid, &self->seqids[index], NULL, err);
}

hf_status hf_overlap_judge(hf_judge **out, const hf_overlap *overlap, hf_error *err)
{
    hf_query query = {.mode = HF_READ_VISIBLE,
                      .versions = HF_ALL_VERSIONS,
                      .now = overlap->prediction->verifier->request->now};
    return hf_judge_create(out, &query, (hf_policies){&overlap->policy, 1}, err);
}

static hf_status count_all(overlap_check *self, hf_error *err)
{
    hf_overlap *overlap = self->overlap;
    size_t count = overlap->inputs.count;
    hf_bytes last = hf_arena_copy(&self->arena, overlap->last);
    hf_bytes *first_rows = hf_arena_array(&self->arena, count, sizeof *first_rows);
    self->counts = hf_arena_array(&self->arena, count, sizeof *self->counts);
    self->seqids = hf_arena_array(&self->arena, count, sizeof *self->seqids);
    HF_TRY(hf_arena_check(&self->arena, err));
    /* The NUL after the copy makes it the very next row. */
    self->selection.rows = (hf_row_range){overlap->first, hf_bytes_at(last.ptr, last.len + 1)};
    hf_column family = {overlap->policy.family, .whole_family = true};
    self->family_rows = (hf_selection){self->selection.rows, .columns = &family, .column_count = 1};
    for (size_t i = 0; i < count; i++)
        first_rows[i] = self->inputs[i].first;

    HF_TRY(hf_overlap_judge(&self->judge, overlap, err));
    hf_merge_plan plan = {.count = count,
                          .open = open_input,
                          .state = self,
                          .first_rows = first_rows,
                          .by_seqid = true};
    hf_cursor *merged;
    HF_TRY(hf_cursor_merge_in_passes(&merged, overlap->prediction->verifier->context, &plan, err));
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, merged, err)) == HF_OK &&
           (status = count_batch(self, &batch, err)) == HF_OK)
        continue;
    hf_cursor_free(merged);
    return status < 0 ? status : hf_arena_check(&self->arena, err);
}

static void report_count(hf_overlap *overlap, const char *path, result what,
                         const result_count *counted)
{
    const hf_finding_kind *kind = hf_finding_kind_of(results[what].id);
    hf_severity severity = HF_MIN(kind->in_load, results[what].most);
    hf_finding finding = {kind, severity, path, -1, counted->count, counted->message, NULL};
    hf_found_again(&overlap->findings, &finding);
}

hf_status hf_overlap_run(hf_overlap *overlap, hf_error *err)
{
    overlap_check self = {
        .overlap = overlap, .inputs = overlap->inputs.items, .counter.overlap = overlap};
    hf_status status = count_all(&self, err);
    for (uint32_t i = 0; status == HF_OK && i < overlap->inputs.count; i++) {
        for (result what = 0; self.inputs[i].staged && what < RESULT_COUNT; what++) {
            const result_count *counted = &self.counts[i][what];
            if (counted->count > 0)
                report_count(overlap, path_of(&self, i), what, counted);
        }
    }
    /* The files of the load have been checked, so this is one of the table's. */
    if (hf_is_data_fault(status)) {
        overlap->failed = true;
        if (status == HF_EORDER)
            err->id = "order.row";
        const char *path = hf_arena_printf(&overlap->findings.arena, "%s", err->path);
        if (path)
            hf_found_error(&overlap->findings, path, err);
        status = HF_OK;
    }
    hf_change_counter_finish(&self.counter);
    hf_judge_free(self.judge);
    hf_held_release(&self.last);
    free(self.verdicts.items);
    hf_arena_release(&self.arena);
    return status < 0 ? status : hf_finding_list_check(&overlap->findings, err);
}
