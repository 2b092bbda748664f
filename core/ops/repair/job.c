#include "core/ops/repair/job.h"

static hf_status inherit_settings(hf_write_settings *settings, hf_bytes family, const void *repair,
                                  hf_error *err)
{
    return hf_repair_settings(settings, repair, family, err);
}

static hf_status write_copy(hf_repair_job *job, hf_staging *staging, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(hf_repair_cells(&cells, &job->repair, err));
    hf_status status = hf_staging_drain(staging, cells, err);
    hf_cursor_free(cells);
    if (status == HF_OK)
        return hf_destination_commit(&job->written, staging, &job->arena, err);
    hf_repair_note_failure(&job->repair, err);
    return status == HF_EDATA && hf_repair_has_needs(&job->repair) ? HF_OK : status;
}

/* The table's own faults, those of the original among them, are none of the copy's. */
static void drop_table_findings(hf_repair_job *job, const char *table_path)
{
    hf_finding_list *findings = &job->report->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (hf_path_within(findings->items[i].path, job->to.path))
            findings->items[kept++] = findings->items[i];
        else if (findings->items[i].severity > HF_NOTE)
            job->faulty_table = table_path;
    }
    findings->count = kept;
}

/* A part of a table goes back to where its cells were, so they mean nothing new there. */
static void judge_as_at_rest(hf_finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i].severity =
            HF_MIN(findings->items[i].severity, findings->items[i].kind->at_rest);
    hf_finding_list_settle(findings);
}

/* Some faults lie in what the cells mean to the table, and no copy fixes those. */
static hf_status verify_copy(hf_repair_job *job, hf_verify_request *request, hf_error *err)
{
    request->paths = &job->to.path;
    request->path_count = 1;
    request->layout = HF_LAYOUT_STAGING;
    request->schema = job->to.table.schema;
    request->splits = job->to.table.splits;
    const hf_dataset *input = job->repair.dataset;
    bool stays = !hf_changes_any(&job->repair.choices.changes) &&
                 (request->table_path ? hf_path_within(input->path, request->table_path)
                                      : !job->has_own_schema);
    /* A table's cells would be found to overlap themselves. */
    if (stays)
        request->table_path = NULL;
    HF_TRY(hf_verify_run(&job->report, job->to.context, request, err));
    if (request->table_path)
        drop_table_findings(job, request->table_path);
    if (stays && (input->layout == HF_LAYOUT_FAMILY || input->layout == HF_LAYOUT_REGION))
        judge_as_at_rest(&job->report->findings);
    return HF_OK;
}

hf_status hf_repair_run(hf_repair_job *job, hf_verify_request *request, hf_error *err)
{
    hf_table *table = &job->to.table;
    const hf_dataset *dataset = job->repair.dataset;
    HF_TRY(hf_table_open_for_mob(&job->mob_table, table, dataset->context, err));
    job->repair.mob_table = job->mob_table;
    job->repair.schema = table->schema = table->schema ? table->schema : dataset->schema;
    if (!table->splits && dataset->layout >= HF_LAYOUT_TABLE)
        table->splits = &dataset->splits;

    hf_staging *staging;
    HF_TRY(hf_staging_create(&staging, dataset->context, job->to.path, &job->to.options, err));
    staging->inherit = inherit_settings;
    staging->inherit_state = &job->repair;
    hf_status status = hf_repair_examine(&job->repair, request->now, err);
    if (status == HF_OK && !hf_repair_has_needs(&job->repair) && job->repair.ranked.count > 0)
        status = write_copy(job, staging, err);
    hf_staging_free(staging);
    HF_TRY(status);
    return job->written.cells > 0 ? verify_copy(job, request, err) : HF_OK;
}

void hf_repair_job_release(hf_repair_job *job)
{
    hf_report_free(job->report);
    hf_repair_release(&job->repair);
    hf_dataset_free(job->mob_table);
    hf_arena_release(&job->arena);
}
