/*
 * The staged cells, sorted, are walked beside the table's, each of which comes with its verdict. A
 * staged cell is settled once the table has passed its key.
 */
#include "core/ops/verify/loaded/loaded_cells.h"

#include "core/cell/tags.h"
#include "core/ops/verify/file/checked_file.h"
#include "core/time/timestamp.h"
#include "core/view/read.h"

/* After this many of the table's cells in rows that were not staged, a seek is cheaper. */
#define CELLS_WORTH_A_SEEK 20000

typedef enum {
    ABSENT,
    SHADOWED,
    MASKED,
    EXPIRED,
    SUPERSEDED,
    MARKER_ABSENT,
} miss;

#define MISS_COUNT (MARKER_ABSENT + 1)

static const char *const finding_ids[MISS_COUNT] = {
    "loaded.absent",  "loaded.shadowed",   "loaded.masked",
    "loaded.expired", "loaded.superseded", "loaded.marker",
};

typedef struct {
    const hf_file_summary *summary;
    struct {
        uint64_t count;
        const char *message; /* about the first */
    } misses[MISS_COUNT];
    hf_salvage_account account;
} staged_file;

typedef struct {
    hf_context *context;
    const hf_dataset *table;
    int64_t now;
    HF_ARRAY(staged_file) files;
    hf_arena arena;
    uint64_t puts;

    hf_cursor *cells;
    const hf_cell *staged; /* the next to settle, with its file as its seqid; or NULL */
    uint64_t passed;       /* cells of the table since one in a staged row */

    /* The table's latest key: the cell that won it, and its verdict. */
    hf_held_cell winner;
    hf_verdict verdict;
    const char *cause, *skipped_by;
    /* Of that key's column. */
    uint64_t shown;
    int64_t newest;
    bool newest_is_staged;
} table_walk;

#define count_miss(self, kind, format, ...)                                                        \
    do {                                                                                           \
        staged_file *file_ = &(self)->files.items[(self)->staged->seqid];                          \
        if (file_->misses[kind].count++ == 0)                                                      \
            file_->misses[kind].message =                                                          \
                hf_arena_printf(&(self)->arena, "%s " format,                                      \
                                hf_show_key(&(self)->staged->key).text, __VA_ARGS__);              \
    } while (0)

static bool has_expired(const table_walk *self, const hf_policy *policy)
{
    const hf_cell *cell = self->staged;
    hf_tag_expiry expiry;
    return (policy->min_versions == 0 &&
            cell->key.timestamp < hf_policy_cutoff(policy, self->now)) ||
           hf_tag_has_expired(&expiry, cell, self->now);
}

/* A compaction removes what is expired or shadowed, so those causes are told from what is left. */
static void settle_unstored(table_walk *self)
{
    const hf_key *key = &self->staged->key;
    hf_policy policy = hf_policy_of(hf_schema_policies(self->table->schema), key->family);
    if (key->type != HF_TYPE_PUT)
        count_miss(self, MARKER_ABSENT, "%s", "is in no file of the table");
    else if (has_expired(self, &policy))
        count_miss(self, EXPIRED, "%s", "has expired, and is in no file of the table");
    else if (self->winner.present && hf_key_same_column(key, &self->winner.cell.key) &&
             self->shown >= policy.versions)
        count_miss(self, SHADOWED, "is in no file of the table, which shows the cell at %s",
                   hf_show_timestamp(self->newest).text);
    else
        count_miss(self, ABSENT, "%s", "is in no file of the table");
}

static void settle_stored(table_walk *self)
{
    const hf_verdict *verdict = &self->verdict;
    if (verdict->kind == HF_VERDICT_MASKED)
        count_miss(self, MASKED, "is masked by a %s at %s in %s",
                   hf_type_name(verdict->marker_type), hf_show_timestamp(verdict->time).text,
                   self->cause);
    else if (verdict->kind == HF_VERDICT_EXPIRED || verdict->kind == HF_VERDICT_EXPIRED_BY_TAG)
        count_miss(self, EXPIRED, "has outlived %s",
                   verdict->kind == HF_VERDICT_EXPIRED ? "the family's TTL" : "its TTL tag");
    else if (verdict->kind == HF_VERDICT_BEYOND_VERSIONS)
        count_miss(self, SHADOWED, "is beyond VERSIONS: the table shows the cell at %s",
                   hf_show_timestamp(self->newest).text);
    else if (verdict->kind != HF_VERDICT_SHOWN)
        count_miss(self, MASKED, "%s", "has a timestamp that no read reaches");
    else if (!hf_bytes_equal(self->staged->value, self->winner.cell.value))
        count_miss(self, SHADOWED, "loses to an equal key with the value '%s'",
                   hf_show_within(self->winner.cell.value, 40).text);
    else if (self->skipped_by)
        count_miss(self, MASKED, "is hidden by a wrong %s in its file", self->skipped_by);
    else if (self->shown == 1)
        self->newest_is_staged = true;
    else if (!self->newest_is_staged)
        count_miss(self, SUPERSEDED, "is kept, but a Get returns the cell at %s",
                   hf_show_timestamp(self->newest).text);
}

static hf_status advance(table_walk *self, hf_error *err)
{
    self->puts += self->staged && self->staged->key.type == HF_TYPE_PUT;
    hf_status status = hf_cursor_next(&self->staged, self->cells, err);
    if (status != HF_OK)
        self->staged = NULL;
    return status;
}

/* Those before `limit`, which is a key of the table's or NULL for its end. */
static hf_status settle_before(table_walk *self, const hf_key *limit, hf_error *err)
{
    while (self->staged && (!limit || hf_key_compare(&self->staged->key, limit) < 0)) {
        if (!self->winner.present ||
            hf_key_compare(&self->staged->key, &self->winner.cell.key) != 0)
            settle_unstored(self);
        else if (self->staged->key.type == HF_TYPE_PUT)
            settle_stored(self);
        self->passed = 0;
        HF_TRY(advance(self, err));
    }
    return HF_OK;
}

static hf_status visit(const hf_judged_cell *judged, void *state, hf_error *err)
{
    table_walk *self = state;
    const hf_key *key = &judged->cell->key;
    bool same_column = self->winner.present && hf_key_same_column(key, &self->winner.cell.key);
    bool is_tie = same_column && hf_key_compare_in_row(key, &self->winner.cell.key) == 0;
    if (is_tie && judged->verdict.kind != HF_VERDICT_SHOWN)
        return HF_OK;
    HF_TRY(settle_before(self, key, err));
    if (!self->staged)
        return HF_END;
    if (!hf_bytes_equal(key->row, self->staged->key.row))
        return ++self->passed > CELLS_WORTH_A_SEEK ? HF_END : HF_OK;

    if (!same_column) {
        self->shown = 0;
        self->newest_is_staged = false;
    }
    if (judged->verdict.kind == HF_VERDICT_SHOWN && self->shown++ == 0)
        self->newest = key->timestamp;
    self->verdict = judged->verdict;
    self->cause = judged->cause.name;
    self->skipped_by = judged->skipped_by;
    return hf_hold_cell(&self->winner, judged->cell, err);
}

static hf_status walk_table(table_walk *self, hf_buffer *start, hf_error *err)
{
    HF_TRY(advance(self, err));
    while (self->staged) {
        hf_buffer_set(start, self->staged->key.row);
        HF_TRY(hf_buffer_check(start, err));
        hf_query query = {.mode = HF_READ_VISIBLE,
                          .selection.rows.start = hf_buffer_bytes(start),
                          .versions = HF_ALL_VERSIONS,
                          .now = self->now};
        self->passed = 0;
        HF_TRY(hf_dataset_explain(self->table, &query, visit, self, err));
        if (self->passed <= CELLS_WORTH_A_SEEK)
            HF_TRY(settle_before(self, NULL, err));
    }
    return HF_OK;
}

static hf_status open_file(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    table_walk *self = state;
    staged_file *file = &self->files.items[index];
    return hf_checked_file_read(out, &file->account, self->context, file->summary,
                                self->files.count, err);
}

static hf_status note_files(hf_batch *batch, void *state, hf_error *err)
{
    (void)state, (void)err;
    for (size_t i = 0; i < batch->count; i++)
        batch->cells[i].seqid = batch->inputs[i];
    return HF_OK;
}

static hf_status open_files(table_walk *self, hf_file_summary *const *files, size_t count,
                            hf_error *err)
{
    hf_gather_part *parts = hf_arena_array(&self->arena, count + 1, sizeof *parts);
    if (!parts)
        return hf_fail_memory(err);
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (!hf_summary_is_hfile(files[i]) || files[i]->state == HF_FILE_LOCKED)
            continue;
        size += files[i]->entry.size;
        parts[self->files.count] = hf_gather_part_of(files[i]);
        HF_TRY(HF_ARRAY_PUSH(&self->files, (staged_file){.summary = files[i]}, err));
    }
    hf_progress_begin(self->context, "looking up", size);
    hf_gather_plan plan = {self->context, .parts = parts, .count = self->files.count,
                           .open = open_file, .state = self};
    hf_cursor *cells;
    HF_TRY(hf_cursor_gather(&cells, &plan, err));
    return hf_cursor_rewrite(&self->cells, cells, note_files, NULL, NULL, err);
}

static hf_status add_to_report(hf_report *report, const table_walk *self, hf_error *err)
{
    HF_TRY(hf_arena_check(&self->arena, err));
    uint64_t totals[MISS_COUNT] = {0};
    for (size_t i = 0; i < self->files.count; i++) {
        const staged_file *file = &self->files.items[i];
        for (size_t kind = 0; kind < MISS_COUNT; kind++) {
            totals[kind] += file->misses[kind].count;
            if (file->misses[kind].count > 0)
                hf_found(&report->findings, finding_ids[kind], file->summary->path, -1,
                         file->misses[kind].count, "%s", file->misses[kind].message);
        }
    }
    hf_loaded_cells *loaded_cells = &report->loaded_cells;
    loaded_cells->visible +=
        self->puts - totals[ABSENT] - totals[SHADOWED] - totals[MASKED] - totals[EXPIRED];
    loaded_cells->absent += totals[ABSENT];
    loaded_cells->shadowed += totals[SHADOWED];
    loaded_cells->masked += totals[MASKED];
    loaded_cells->expired += totals[EXPIRED];
    report->has_loaded_cells = true;
    return hf_finding_list_check(&report->findings, err);
}

hf_status hf_check_loaded_cells(hf_report *report, hf_context *context, const hf_dataset *table,
                                hf_file_summary *const *files, size_t count, int64_t now,
                                hf_error *err)
{
    table_walk self = {.context = context, .table = table, .now = now};
    hf_buffer start = {0};
    for (size_t i = 0; i < count; i++) {
        report->cells_sought += hf_summary_cells(files[i]);
        if (files[i]->state == HF_FILE_LOCKED)
            hf_found(&report->findings, "loaded.unconfirmed", files[i]->path, -1,
                     HF_MAX(hf_summary_cells(files[i]), 1), "its cells cannot be read");
    }
    hf_status status = open_files(&self, files, count, err);
    if (status == HF_OK)
        status = walk_table(&self, &start, err);
    if (status == HF_OK)
        status = add_to_report(report, &self, err);
    hf_cursor_free(self.cells);
    for (size_t i = 0; i < self.files.count; i++)
        hf_salvage_account_release(&self.files.items[i].account);
    free(self.files.items);
    hf_held_release(&self.winner);
    hf_buffer_release(&start);
    hf_arena_release(&self.arena);
    return status;
}
