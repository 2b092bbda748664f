#include "core/ops/write/write.h"

#include "core/hfile/read/reader.h"
#include "core/ops/write/edits.h"
#include "core/text/inputs.h"

hf_status hf_write_add_dump(hf_write_job *job, const char *path, hf_error *err)
{
    hf_text_inputs files = {0};
    hf_status status = hf_text_inputs_add(&files, job->to.context, path, &job->arena, err);
    for (size_t i = 0; status == HF_OK && i < files.count; i++) {
        job->view.once_only |= files.items[i].is_pipe;
        job->size += files.items[i].size;
        status = HF_ARRAY_PUSH(&job->dumps, files.items[i].path, err);
    }
    free(files.items);
    return status;
}

static hf_status check_file(const hf_store_file *file, const hf_destination *to, hf_error *err)
{
    if (file->failure) {
        *err = *file->failure;
        if (err->id && strcmp(err->id, "file.foreign") == 0)
            hf_error_advise(err, "if it is a dump, name its format with --from; for delimited "
                                 "rows, use `hfsh import`");
        return hf_error_status(err);
    }
    if (file->order == HF_ORDER_RAW && file->cell_count > 0)
        return hf_in_file(hf_fail(err, HF_EUNSUPPORTED,
                                  "its keys are plain bytes, not the cells that HBase stores"),
                          file->path, err);
    return hf_destination_spare(to, file->target, err);
}

hf_status hf_write_add_dataset(hf_write_job *job, hf_dataset *dataset, hf_error *err)
{
    if (HF_ARRAY_PUSH(&job->datasets, dataset, err) < 0) {
        hf_dataset_free(dataset);
        return hf_error_status(err);
    }
    if (!job->schema)
        job->schema = dataset->schema;
    for (size_t i = 0; i < dataset->files.count; i++) {
        HF_TRY(check_file(dataset->files.items[i], &job->to, err));
        job->size += dataset->files.items[i]->size;
    }
    return HF_OK;
}

static hf_status inherit_from(hf_write_settings *base, const hf_dataset *dataset, hf_arena *arena,
                              hf_error *err)
{
    const hf_reader *reader;
    HF_TRY(hf_dataset_borrow_reader(&reader, dataset, dataset->files.items[0]->target, err));
    hf_status status = hf_write_settings_of(base, reader, err);
    if (status == HF_OK)
        status = hf_write_settings_add_extras(base, reader, arena, err);
    hf_dataset_return_reader(dataset, reader);
    return status;
}

/* Several files give HBase's defaults. */
static hf_status inherit_settings(hf_write_settings *base, hf_write_job *job, hf_error *err)
{
    bool all_meta = true;
    for (size_t i = 0; i < job->datasets.count; i++) {
        const hf_dataset *dataset = job->datasets.items[i];
        bool only = job->datasets.count == 1 && dataset->files.count == 1;
        if (only)
            HF_TRY(inherit_from(base, dataset, &job->arena, err));
        all_meta &= dataset->order == HF_ORDER_META;
        /* Only a file's own cells are sure to fit its layout. */
        if (!only || hf_layout_has_stores(dataset->layout) || dataset->extras.count > 0)
            base->tags = base->seqids = true;
    }
    base->order = job->view.order = all_meta ? HF_ORDER_META : HF_ORDER_CELL;
    return HF_OK;
}

static hf_status write_cells(hf_cursor *cells, bool is_sorted_here, void *state, hf_error *err)
{
    hf_write_job *job = state;
    hf_edited_cursor edited = hf_cursor_drop_replaced(cells, job->edits, job->edit_count);
    hf_progress_begin(job->to.context, is_sorted_here ? "reading" : "writing", job->size);
    return hf_destination_write(&job->written, &job->to, job->edit_count ? &edited.base : cells,
                                &job->arena, err);
}

hf_status hf_write_run(hf_write_job *job, hf_error *err)
{
    hf_view *view = &job->view;
    HF_TRY(hf_table_open_for_mob(&job->mob_table, &job->to.table, job->to.context, err));
    view->context = job->to.context;
    view->datasets = (const hf_dataset *const *)job->datasets.items;
    view->dataset_count = job->datasets.count;
    view->dumps = job->dumps.items;
    view->dump_count = job->dumps.count;
    view->mob_table = job->mob_table;
    if (view->once_only)
        job->size = 0;
    if (job->datasets.count > 0)
        HF_TRY(inherit_settings(&job->to.base, job, err));

    const hf_schema *source = job->schema, *target = job->to.table.schema;
    job->copy.source = hf_schema_policies(source ? source : target);
    job->copy.target = hf_schema_policies(target ? target : source);
    job->copy.clears_seqids = job->to.is_staging;
    return hf_copy_view(&job->copy, view, write_cells, job, err);
}

void hf_write_release(hf_write_job *job)
{
    for (size_t i = 0; i < job->datasets.count; i++)
        hf_dataset_free(job->datasets.items[i]);
    hf_dataset_free(job->mob_table);
    free(job->dumps.items);
    free(job->datasets.items);
    hf_arena_release(&job->arena);
}
