/*
 * A file that still exists, in the table or where it was staged, serves as a kept copy. Otherwise
 * a compaction has mixed its cells with others. They are then told by their rows and timestamps,
 * together with those of the files that it overlaps, and held to the sum of the digests.
 */
#include "core/base/number.h"
#include "core/base/pipeline.h"
#include "core/ops/verify/loaded/loaded_cells.h"
#include "core/view/read.h"

typedef struct {
    hf_file_outline outline;
    const char *path;
    bool is_taken; /* by a file that has no digest to tell it from its like */
} table_file;

typedef struct {
    const hf_manifest_file *file;
    const char *copy; /* the path of a file with its cells, or NULL */
    uint64_t seen;    /* cells of the table within its rows and timestamps */
} sought_file;

typedef struct {
    hf_verifier *verifier;
    const hf_dataset *table;
    const hf_manifest *manifest;
    HF_ARRAY(table_file) present; /* both by outline */
    HF_ARRAY(sought_file) sought;
    HF_ARRAY(hf_file_summary *) copies;
} search;

/* ---- Files that still exist ---- */

static int compare_present(const void *a, const void *b)
{
    const table_file *one = a, *other = b;
    int order = hf_file_outline_compare(&one->outline, &other->outline);
    return order != 0 ? order : strcmp(one->path, other->path);
}

static int compare_sought(const void *a, const void *b)
{
    return hf_file_outline_compare(&((const sought_file *)a)->file->outline,
                                   &((const sought_file *)b)->file->outline);
}

static hf_status list_files(search *self, hf_error *err)
{
    for (size_t i = 0; i < self->table->files.count; i++) {
        const hf_store_file *file = self->table->files.items[i];
        table_file present = {
            {file->store->family, file->size, file->cell_count, file->first_row, file->last_row},
            .path = file->target};
        if (!file->failure)
            HF_TRY(HF_ARRAY_PUSH(&self->present, present, err));
    }
    for (size_t i = 0; i < self->manifest->file_count; i++)
        HF_TRY(HF_ARRAY_PUSH(&self->sought, (sought_file){.file = &self->manifest->files[i]}, err));
    HF_ARRAY_SORT(&self->present, compare_present);
    HF_ARRAY_SORT(&self->sought, compare_sought);
    return HF_OK;
}

static size_t first_with_outline(const search *self, const hf_file_outline *outline)
{
    size_t low = 0, high = self->present.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hf_file_outline_compare(&self->present.items[middle].outline, outline) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_outline(const search *self, size_t index, const hf_file_outline *outline)
{
    return index < self->present.count &&
           hf_file_outline_compare(&self->present.items[index].outline, outline) == 0;
}

/* A file that cannot be read is no copy. */
static hf_status try_copy(sought_file *sought, hf_context *context, const char *path, hf_error *err)
{
    hf_digest digest;
    hf_status status = hf_digest_file(&digest, context, path, err);
    if (status == HF_OK && digest.cells == sought->file->digest.cells &&
        digest.sum == sought->file->digest.sum)
        sought->copy = path;
    return hf_is_fatal(status) || status == HF_EKEY ? status : HF_OK;
}

static bool is_still_staged(hf_entry *entry, const search *self, const hf_manifest_file *file)
{
    hf_arena arena = {0};
    hf_error ignored;
    hf_status status = hf_stat(entry, self->verifier->context, file->path, &arena, &ignored);
    hf_arena_release(&arena);
    return status == HF_OK && entry->kind == HF_ENTRY_FILE && entry->size == file->outline.size;
}

static hf_status find_by_digest(size_t index, void *owner, hf_error *err)
{
    const search *self = owner;
    sought_file *sought = &self->sought.items[index];
    const hf_manifest_file *file = sought->file;
    if (file->digest.cells == 0)
        return HF_OK;
    hf_context *context = self->verifier->context;
    for (size_t i = first_with_outline(self, &file->outline);
         !sought->copy && has_outline(self, i, &file->outline); i++)
        HF_TRY(try_copy(sought, context, self->present.items[i].path, err));
    hf_entry entry;
    if (!sought->copy && is_still_staged(&entry, self, file))
        HF_TRY(try_copy(sought, context, file->path, err));
    return HF_OK;
}

static void find_by_outline(search *self, sought_file *sought)
{
    const hf_manifest_file *file = sought->file;
    hf_entry entry;
    if (is_still_staged(&entry, self, file) && entry.modified_ms <= self->manifest->time) {
        sought->copy = file->path;
        return;
    }
    table_file *present = self->present.items;
    for (size_t i = first_with_outline(self, &file->outline); has_outline(self, i, &file->outline);
         i++) {
        /* After a split, two references lead to one file. */
        if (present[i].is_taken || (i > 0 && strcmp(present[i - 1].path, present[i].path) == 0))
            continue;
        present[i].is_taken = true;
        sought->copy = present[i].path;
        HF_FOUND(self->verifier, "loaded.no_digest", file->path, "it is taken to be %s",
                 sought->copy);
        return;
    }
}

static hf_status check_copies(search *self, hf_error *err)
{
    hf_verifier *verifier = self->verifier;
    for (size_t i = 0; i < self->sought.count; i++) {
        const char *path = self->sought.items[i].copy;
        if (!path)
            continue;
        hf_entry entry;
        hf_file_summary *summary;
        HF_TRY(hf_stat(&entry, verifier->context, path, &verifier->report->arena, err));
        HF_TRY(hf_verifier_add_file(&summary, verifier, path, entry, err));
        HF_TRY(HF_ARRAY_PUSH(&self->copies, summary, err));
    }
    HF_TRY(hf_verifier_check_files(verifier, err));
    for (size_t i = 0; i < self->copies.count; i++)
        hf_verifier_report_file(verifier, self->copies.items[i], HF_IN_TABLE);
    return hf_check_loaded_cells(verifier->report, verifier->context, self->table,
                                 self->copies.items, self->copies.count, verifier->request->now,
                                 err);
}

/* ---- Files that have been compacted ---- */

/* Files of one family whose rows overlap, and the table's cells that may be theirs. */
typedef struct {
    sought_file *files;
    size_t count, passed;
    hf_bytes last_row;
    hf_held_cell previous;
    hf_digest found;
    hf_loaded_cells loaded_cells;
} file_group;

static bool may_be_loaded(file_group *group, const hf_key *key)
{
    while (group->passed < group->count &&
           hf_bytes_compare(group->files[group->passed].file->outline.last_row, key->row) < 0)
        group->passed++;
    bool may_be = false;
    for (size_t i = group->passed; i < group->count; i++) {
        const hf_manifest_file *file = group->files[i].file;
        if (hf_bytes_compare(file->outline.first_row, key->row) > 0)
            break;
        bool in_time = file->digest.cells == 0 || (key->timestamp >= file->digest.min_ts &&
                                                   key->timestamp <= file->digest.max_ts);
        if (in_time && hf_bytes_compare(key->row, file->outline.last_row) <= 0) {
            group->files[i].seen++;
            may_be = true;
        }
    }
    return may_be;
}

static hf_status visit(const hf_judged_cell *judged, void *state, hf_error *err)
{
    file_group *group = state;
    const hf_key *key = &judged->cell->key;
    if ((group->previous.present && hf_key_compare(&group->previous.cell.key, key) == 0) ||
        !may_be_loaded(group, key))
        return HF_OK;
    hf_digest_add(&group->found, judged->cell);
    hf_verdict_kind verdict = judged->verdict.kind;
    hf_loaded_cells *loaded_cells = &group->loaded_cells;
    if (key->type == HF_TYPE_PUT) {
        if (verdict == HF_VERDICT_SHOWN && !judged->skipped_by)
            loaded_cells->visible++;
        else if (verdict == HF_VERDICT_EXPIRED || verdict == HF_VERDICT_EXPIRED_BY_TAG)
            loaded_cells->expired++;
        else if (verdict == HF_VERDICT_BEYOND_VERSIONS)
            loaded_cells->shadowed++;
        else
            loaded_cells->masked++;
    }
    return hf_hold_key(&group->previous, key, err);
}

static hf_status read_group(file_group *group, const search *self, hf_error *err)
{
    hf_arena *arena = &self->verifier->report->arena;
    hf_bytes last = hf_arena_copy(arena, group->last_row);
    HF_TRY(hf_arena_check(arena, err));
    const hf_file_outline *first = &group->files->file->outline;
    hf_column family = {first->family, .whole_family = true};
    /* The NUL after the copy makes it the very next row. */
    hf_row_range rows = {first->first_row, hf_bytes_at(last.ptr, last.len + 1)};
    hf_query query = {HF_READ_VISIBLE,
                      {rows, .columns = &family, .column_count = 1},
                      HF_ALL_VERSIONS,
                      .now = self->verifier->request->now};
    if (!hf_schema_family(self->table->schema, first->family) && self->table->schema)
        return HF_OK;
    hf_status status = hf_dataset_explain(self->table, &query, visit, group, err);
    hf_held_release(&group->previous);
    return status;
}

static void report_confirmed(hf_report *report, const file_group *group)
{
    const hf_loaded_cells *cells = &group->loaded_cells;
    const struct {
        const char *id;
        uint64_t count;
    } misses[] = {{"loaded.shadowed", cells->shadowed},
                  {"loaded.masked", cells->masked},
                  {"loaded.expired", cells->expired}};
    const hf_manifest_file *first = group->files->file;
    for (size_t i = 0; i < HF_COUNT(misses); i++) {
        if (misses[i].count > 0)
            hf_found(&report->findings, misses[i].id, first->path, -1, misses[i].count,
                     "they lie in the rows from %s to %s", hf_show(first->outline.first_row).text,
                     hf_show(group->last_row).text);
    }
    report->loaded_cells.visible += cells->visible;
    report->loaded_cells.shadowed += cells->shadowed;
    report->loaded_cells.masked += cells->masked;
    report->loaded_cells.expired += cells->expired;
    report->hfile_count += group->count;
    report->cells += group->found.cells;
    for (size_t i = 0; i < group->count; i++)
        group->files[i].copy = NULL; /* its cells are counted */
}

static void report_unconfirmed(hf_report *report, const sought_file *sought)
{
    const hf_file_outline *outline = &sought->file->outline;
    const char *path = sought->file->path;
    hf_shown first = hf_show(outline->first_row), last = hf_show(outline->last_row);
    bool has_digest = sought->file->digest.cells > 0;
    if (sought->seen == 0) {
        report->loaded_cells.absent += outline->cells;
        hf_found(&report->findings, "loaded.absent", path, -1, outline->cells,
                 "the table has no cell%s in the rows from %s to %s",
                 has_digest ? " of its timestamps" : "", first.text, last.text);
    } else if (has_digest) {
        hf_found(&report->findings, "loaded.unconfirmed", path, -1, outline->cells,
                 "the table has %s of its timestamps in the rows from %s to %s; they are not just "
                 "the loaded ones",
                 hf_show_amount(sought->seen, "cell").text, first.text, last.text);
    } else {
        hf_found(&report->findings, "loaded.unconfirmed", path, -1, outline->cells,
                 "the table has no file like it, and the manifest has no digest of its cells");
    }
}

static hf_status check_group(const search *self, file_group *group, hf_error *err)
{
    hf_digest wanted = {0};
    bool has_copies = true, has_digests = true;
    for (size_t i = 0; i < group->count; i++) {
        const hf_digest *digest = &group->files[i].file->digest;
        has_copies &= group->files[i].copy != NULL;
        has_digests &= digest->cells > 0;
        wanted.cells += digest->cells;
        wanted.sum += digest->sum;
    }
    if (has_copies)
        return HF_OK;
    HF_TRY(read_group(group, self, err));
    if (has_digests && group->found.cells == wanted.cells && group->found.sum == wanted.sum) {
        report_confirmed(self->verifier->report, group);
        return HF_OK;
    }
    for (size_t i = 0; i < group->count; i++) {
        if (!group->files[i].copy)
            report_unconfirmed(self->verifier->report, &group->files[i]);
    }
    return HF_OK;
}

static hf_status check_groups(search *self, hf_error *err)
{
    for (size_t at = 0; at < self->sought.count;) {
        const hf_file_outline *first = &self->sought.items[at].file->outline;
        file_group group = {&self->sought.items[at], .last_row = first->last_row};
        for (; at < self->sought.count; at++, group.count++) {
            const hf_file_outline *next = &self->sought.items[at].file->outline;
            if (next != first && (!hf_bytes_equal(next->family, first->family) ||
                                  hf_bytes_compare(next->first_row, group.last_row) > 0))
                break;
            if (hf_bytes_compare(next->last_row, group.last_row) > 0)
                group.last_row = next->last_row;
        }
        HF_TRY(check_group(self, &group, err));
    }
    return HF_OK;
}

static hf_status check_all(search *self, hf_error *err)
{
    hf_context *context = self->verifier->context;
    HF_TRY(list_files(self, err));
    hf_progress_begin(context, "finding the files", 0);
    HF_TRY(hf_parallel_for(context, self->sought.count, find_by_digest, self, err));
    for (size_t i = 0; i < self->sought.count; i++) {
        if (self->sought.items[i].file->digest.cells == 0)
            find_by_outline(self, &self->sought.items[i]);
    }
    HF_TRY(check_groups(self, err));
    return check_copies(self, err);
}

hf_status hf_check_manifest(hf_verifier *verifier, const hf_dataset *table,
                            const hf_manifest *manifest, hf_error *err)
{
    search self = {.verifier = verifier, .table = table, .manifest = manifest};
    hf_status status = check_all(&self, err);
    free(self.present.items);
    free(self.sought.items);
    free(self.copies.items);
    return status;
}
