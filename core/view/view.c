#include "core/view/view.h"

#include "core/hfile/read/scan.h"
#include "core/view/gaps.h"
#include "core/view/mob.h"

/* A dump, or of a dataset one file, one set of extra cells, or else everything. */
typedef struct {
    size_t input; /* which dump or dataset */
    const hf_dataset *dataset;
    const hf_store_file *file;
    const hf_extra_cells *extra;
    const hf_reader *reader; /* borrowed from the dataset, if the file is read on all threads */
} view_part;

typedef struct {
    hf_view view;
    hf_view_request request;
    hf_query query;
    HF_ARRAY(view_part) parts;
} reading;

static hf_status give_seqid(hf_batch *batch, void *state, hf_error *err)
{
    const hf_store_file *file = state;
    (void)err;
    uint64_t seqid = (uint64_t)HF_MAX(file->seqid, 0);
    for (hf_cell *cell = batch->cells, *end = cell + batch->count; cell < end; cell++) {
        /* Most have it already, and another core still has them in its cache. */
        if (cell->seqid != seqid)
            cell->seqid = seqid;
    }
    return HF_OK;
}

static hf_status refuse_references(hf_batch *batch, void *state, hf_error *err)
{
    (void)state;
    if (batch->known == HF_BATCH_PLAIN)
        return HF_OK;
    for (const hf_cell *cell = batch->cells, *end = cell + batch->count; cell < end; cell++) {
        hf_bytes name;
        if (cell->tags.len == 0 || !hf_mob_file_name(&name, cell) ||
            hf_type_is_marker(cell->key.type))
            continue;
        hf_error_set(err, HF_EDATA, "table.mob", -1,
                     "cell %s holds no value, but the name of the MOB file that has it",
                     hf_show_key(&cell->key).text);
        hf_error_advise(err, "name its table with --table-dir or --table; or, for a copy that goes "
                             "back into that table, use `write --keep-mob-references`");
        return hf_in_file(HF_EDATA, batch->path, err);
    }
    return HF_OK;
}

hf_status hf_cursor_as_in_store(hf_cursor **out, hf_cursor *input, const hf_store_file *file,
                                const hf_dataset *table, hf_error *err)
{
    if (file && file->is_bulk) {
        HF_TRY(hf_cursor_rewrite(&input, input, give_seqid, (void *)file, NULL, err));
        hf_cursor_keep_checks(input);
    }
    if (table)
        return hf_cursor_resolve_mob(out, input, table, err);
    HF_TRY(hf_cursor_rewrite(out, input, refuse_references, NULL, NULL, err));
    hf_cursor_keep_checks(*out);
    return HF_OK;
}

static hf_status open_file(hf_cursor **out, reading *self, view_part *part, hf_error *err)
{
    const hf_store_file *file = part->file;
    hf_cursor_options options = {.selection =
                                     self->request.sorts ? NULL : &self->request.selection};
    if (file->failure) {
        *err = *file->failure;
        return hf_error_status(err);
    }
    if (self->parts.count > HF_MAX_PARALLEL_PARTS || file->is_reference)
        return hf_dataset_read_file(out, part->dataset, file, options.selection, err);
    HF_TRY(hf_dataset_borrow_reader(&part->reader, part->dataset, file->target, err));
    return hf_reader_parallel_cursor(out, part->reader, &options, err);
}

static hf_status open_dump(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const hf_view *view = &((const reading *)state)->view;
    return hf_cursor_over_dump(out, view->context, view->dumps[index], &view->dump_options, err);
}

static hf_status open_part(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    reading *self = state;
    view_part *part = &self->parts.items[index];
    const hf_dataset *dataset = part->dataset;
    hf_cursor *cells = NULL;
    if (part->file) {
        HF_TRY(open_file(&cells, self, part, err));
        HF_TRY(hf_cursor_note_gaps(&cells, cells, dataset, part->file, &self->query, err));
    } else if (part->extra) {
        HF_TRY(hf_dataset_read_extra(&cells, part->extra, (hf_row_range){0}, err));
    } else {
        HF_TRY(hf_dataset_read(&cells, dataset, &self->query, err));
    }
    if (part->extra || (part->file && self->request.sorts))
        HF_TRY(hf_cursor_select(&cells, cells, &self->request.selection, dataset->order, err));
    /* A region shows only its own rows. */
    if (part->file && hf_layout_has_stores(dataset->layout))
        HF_TRY(hf_cursor_select(&cells, cells,
                                &(hf_selection){.rows = part->file->store->region->rows},
                                dataset->order, err));
    const hf_dataset *table = hf_mob_table_of(dataset, self->view.mob_table);
    if (table || !self->view.keeps_references)
        return hf_cursor_as_in_store(out, cells, part->file, table, err);
    *out = cells;
    return HF_OK;
}

/* A file that a table has given a sequence id is ranked by it, however it was named. */
static bool is_lone_store_file(const view_part *part)
{
    return part->file && part->dataset->layout == HF_LAYOUT_FILE && part->file->seqid >= 0;
}

static int compare_parts(const void *left, const void *right, void *all_are_files)
{
    const view_part *a = left, *b = right;
    bool by_rank = *(bool *)all_are_files && (is_lone_store_file(a) || is_lone_store_file(b));
    if (a->input != b->input && !by_rank)
        return a->input < b->input ? -1 : 1;
    if (a->extra || b->extra)
        return !b->extra || (a->extra && a->extra > b->extra) ? -1 : 1;
    hf_file_rank first = hf_store_file_rank(a->file), second = hf_store_file_rank(b->file);
    return hf_rank_compare(&first, &second);
}

/* A table's own read is also the one to say what is wrong with it. */
static bool is_read_whole(const hf_dataset *dataset, const hf_view_request *request)
{
    if (!hf_layout_has_stores(dataset->layout))
        return dataset->layout == HF_LAYOUT_ROOT;
    bool needs_files = request->sorts, has_faults = dataset->problems.count > 0;
    for (size_t i = 0; i < dataset->files.count; i++) {
        const hf_store_file *file = dataset->files.items[i];
        needs_files |= file->is_historical && request->skips_historical;
        has_faults |= hf_file_runs_past_region(dataset, file, &request->selection);
    }
    return has_faults || !needs_files;
}

static hf_status add_dataset(reading *self, size_t input, hf_error *err)
{
    const hf_dataset *dataset = self->view.datasets[input];
    view_part part = {input, .dataset = dataset};
    bool is_table = hf_layout_has_stores(dataset->layout);
    if (is_read_whole(dataset, &self->request))
        return HF_ARRAY_PUSH(&self->parts, part, err);
    HF_TRY(hf_note_major_compactions(dataset, &self->query, err));
    size_t first = self->parts.count;
    for (size_t i = 0; i < dataset->extras.count + dataset->files.count; i++) {
        part.file = i < dataset->files.count ? dataset->files.items[i] : NULL;
        part.extra = part.file ? NULL : &dataset->extras.items[i - dataset->files.count];
        if (!part.file || !part.file->is_historical || !self->request.skips_historical)
            HF_TRY(HF_ARRAY_PUSH(&self->parts, part, err));
    }
    if (self->parts.count > first && (is_table || self->request.ties != HF_TIES_BY_PART))
        qsort_r(self->parts.items + first, self->parts.count - first, sizeof part, compare_parts,
                &(bool){false});
    return HF_OK;
}

static hf_status list_parts(reading *self, hf_error *err)
{
    const hf_view *view = &self->view;
    for (size_t i = 0; i < view->dump_count; i++)
        HF_TRY(HF_ARRAY_PUSH(&self->parts, (view_part){.input = i}, err));
    bool all_are_files = view->dataset_count > 1;
    for (size_t i = 0; i < view->dataset_count; i++) {
        HF_TRY(add_dataset(self, i, err));
        all_are_files &=
            view->datasets[i]->layout == HF_LAYOUT_FILE && view->datasets[i]->extras.count == 0;
    }
    if (all_are_files && self->parts.count > 0 && self->request.ties != HF_TIES_BY_PART)
        qsort_r(self->parts.items, self->parts.count, sizeof(view_part), compare_parts,
                &all_are_files);
    return HF_OK;
}

static void free_reading(void *state)
{
    reading *self = state;
    for (size_t i = 0; i < self->parts.count; i++) {
        if (self->parts.items[i].reader)
            hf_dataset_return_reader(self->parts.items[i].dataset, self->parts.items[i].reader);
    }
    free(self->parts.items);
    free(self);
}

hf_status hf_view_read(hf_cursor **out, const hf_view *view, const hf_view_request *request,
                       hf_error *err)
{
    reading *self = malloc(sizeof *self);
    if (!self)
        return hf_fail_memory(err);
    *self = (reading){*view, *request,
                      .query = {.selection = request->selection,
                                .versions = HF_ALL_VERSIONS,
                                .as_of = request->as_of}};
    hf_status status = list_parts(self, err);
    hf_gather_part *parts = calloc(self->parts.count + 1, sizeof *parts);
    if (status < 0 || !parts) {
        free(parts);
        free_reading(self);
        return status < 0 ? status : hf_fail_memory(err);
    }
    for (size_t i = 0; i < self->parts.count; i++) {
        const hf_store_file *file = self->parts.items[i].file;
        parts[i] = (hf_gather_part){!request->sorts, file ? file->first_row : HF_NO_BYTES};
    }
    hf_gather_plan plan = {.context = view->context,
                           .order = view->order,
                           .ties = request->ties,
                           .parts = parts,
                           .count = self->parts.count,
                           .open = view->dump_count ? open_dump : open_part,
                           .dump_selection = view->dump_count ? &self->request.selection : NULL,
                           .state = self,
                           .free_state = free_reading,
                           .reader_checks_order = request->reader_checks_order};
    status = hf_cursor_gather(out, &plan, err);
    free(parts);
    if (status == HF_OK)
        status = hf_cursor_as_of(out, *out, &request->as_of, err);
    return status == HF_OK && view->dump_count && (view->mob_table || !view->keeps_references)
               ? hf_cursor_as_in_store(out, *out, NULL, view->mob_table, err)
               : status;
}
