/* Finding the rows in which cells may hide each other, so that only those are read again. */
#include "core/base/pipeline.h"
#include "core/hfile/read/reader.h"
#include "core/ops/verify/load/overlap.h"

typedef HF_ARRAY(hf_overlap_input) input_list;
typedef HF_ARRAY(hf_overlap) overlap_list;

static hf_bytes lesser(hf_bytes a, hf_bytes b)
{
    return hf_bytes_compare(a, b) <= 0 ? a : b;
}

static hf_bytes greater(hf_bytes a, hf_bytes b)
{
    return hf_bytes_compare(a, b) >= 0 ? a : b;
}

static int compare_first_rows(const void *a, const void *b)
{
    return hf_bytes_compare(((const hf_overlap_input *)a)->first,
                            ((const hf_overlap_input *)b)->first);
}

static int compare_ranks(const void *a, const void *b)
{
    return hf_rank_compare(&((const hf_overlap_input *)a)->rank,
                           &((const hf_overlap_input *)b)->rank);
}

static bool load_has_seqid(const hf_prediction *prediction)
{
    return !hf_schema_is_read_only(prediction->schema) && prediction->load.loader.assigns_seqids;
}

/* It follows all files of the table. */
static int64_t unflushed_rank(const hf_prediction *prediction)
{
    return prediction->table ? HF_MIN(prediction->table->max_seqid, INT64_MAX - 3) + 1 : 0;
}

/*
 * A load beats the table, and the half of a file beats one that fitted a round earlier. But a file
 * that gets no id keeps the one that it states, which is none unless a region wrote it.
 */
static hf_status rank_staged(hf_file_rank *rank, const hf_prediction *prediction,
                             const hf_load_file *file, hf_error *err)
{
    const hf_file_summary *summary = file->summary;
    *rank = (hf_file_rank){unflushed_rank(prediction) + 1 + (file->piece_count > 1),
                           summary->entry.size, summary->bulkload_time, summary->entry.name,
                           summary->path};
    if (load_has_seqid(prediction))
        return HF_OK;
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, prediction->verifier->context, summary->path, err));
    if (!hf_file_info_get_i64(&rank->seqid, &reader->info, HF_INFO_MAX_SEQ_ID))
        rank->seqid = -1;
    hf_reader_free(reader);
    return HF_OK;
}

/* Whether some of its cells may be hidden with no other file near. */
static bool overlaps_itself(const hf_file_summary *file, const hf_overlap *overlap)
{
    const hf_cell_totals *totals = &file->totals;
    const hf_verify_request *request = overlap->prediction->verifier->request;
    /* Outside the overlaps, each Put is counted as a column. */
    uint64_t versions =
        request->counts_changes && overlap->prediction->table ? 1 : overlap->policy.versions;
    return totals->puts > 0 &&
           (totals->markers > 0 || totals->most_versions > versions ||
            totals->earliest_put_ts < hf_policy_cutoff(&overlap->policy, request->now) ||
            totals->earliest_tag_expiry < request->now);
}

/* Rows come by their first, and join the latest overlap from number `own` on if they meet it. */
static hf_status add_rows(overlap_list *overlaps, size_t own, hf_overlap rows, hf_error *err)
{
    hf_overlap *latest = overlaps->count > own ? &overlaps->items[overlaps->count - 1] : NULL;
    if (!latest || hf_bytes_compare(rows.first, latest->last) > 0)
        return HF_ARRAY_PUSH(overlaps, rows, err);
    latest->last = greater(latest->last, rows.last);
    return HF_OK;
}

static hf_status find_overlapping_rows(overlap_list *overlaps, const input_list *files,
                                       hf_overlap blank, hf_error *err)
{
    size_t own = overlaps->count;
    /* The furthest row of the files so far: of them all, and of the load's. */
    const hf_bytes *reach = NULL, *staged_reach = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const hf_overlap_input *file = &files->items[i];
        const hf_bytes *limit = file->staged ? reach : staged_reach;
        if (file->staged && overlaps_itself(file->staged->summary, &blank))
            limit = &file->last;
        if (limit && hf_bytes_compare(file->first, *limit) <= 0) {
            blank.first = file->first;
            blank.last = lesser(file->last, *limit);
            HF_TRY(add_rows(overlaps, own, blank, err));
        }
        if (!reach || hf_bytes_compare(file->last, *reach) > 0)
            reach = &file->last;
        if (file->staged && (!staged_reach || hf_bytes_compare(file->last, *staged_reach) > 0))
            staged_reach = &file->last;
    }
    for (size_t i = 0, next = own; i < files->count; i++) {
        const hf_overlap_input *file = &files->items[i];
        while (next < overlaps->count &&
               hf_bytes_compare(overlaps->items[next].last, file->first) < 0)
            next++;
        for (size_t j = next;
             j < overlaps->count && hf_bytes_compare(overlaps->items[j].first, file->last) <= 0;
             j++)
            HF_TRY(HF_ARRAY_PUSH(&overlaps->items[j].inputs, *file, err));
    }
    return HF_OK;
}

static hf_status add_present_files(input_list *files, const hf_prediction *prediction,
                                   hf_bytes family, hf_error *err)
{
    const hf_dataset *table = prediction->table;
    for (size_t i = 0; table && i < table->files.count; i++) {
        const hf_store_file *file = table->files.items[i];
        if (!hf_bytes_equal(file->store->family, family))
            continue;
        if (file->failure && hf_is_data_fault(file->failure->status)) {
            hf_found_error(&prediction->verifier->report->findings, file->path, file->failure);
        } else if (file->failure) {
            prediction->verifier->report->lacked[HF_LACKED_TABLE] = true;
        } else if (file->cell_count > 0) {
            hf_overlap_input present = {NULL, file, greater(file->first_row, file->rows.start),
                                        file->last_row, hf_store_file_rank(file)};
            if (hf_bytes_compare(present.first, present.last) <= 0)
                HF_TRY(HF_ARRAY_PUSH(files, present, err));
        }
    }
    return HF_OK;
}

static hf_status add_unflushed(input_list *files, const hf_prediction *prediction, hf_error *err)
{
    if (!prediction->table || prediction->table->extras.count == 0)
        return HF_OK;
    hf_overlap_input edits = {.first = prediction->table->extras.items[0].first_row,
                              .rank = {unflushed_rank(prediction), .name = "", .path = ""}};
    for (size_t i = 0; i < prediction->table->extras.count; i++) {
        const hf_extra_cells *extra = &prediction->table->extras.items[i];
        edits.first = lesser(edits.first, extra->first_row);
        edits.last = greater(edits.last, extra->last_row);
    }
    return HF_ARRAY_PUSH(files, edits, err);
}

static hf_status plan_family(overlap_list *overlaps, input_list *files,
                             const hf_prediction *prediction, hf_error *err)
{
    hf_bytes family = files->items[0].staged->family;
    hf_overlap blank = {.prediction = prediction,
                        .policy = hf_policy_of(hf_schema_policies(prediction->schema), family),
                        .has_seqid = load_has_seqid(prediction)};
    blank.policy.family = family;
    if (prediction->table_is_missing)
        blank.policy.versions = 1;
    HF_TRY(add_present_files(files, prediction, family, err));
    HF_TRY(add_unflushed(files, prediction, err));
    HF_ARRAY_SORT(files, compare_first_rows);
    HF_TRY(find_overlapping_rows(overlaps, files, blank, err));
    files->count = 0;
    return HF_OK;
}

static bool can_overlap(const hf_load_file *file)
{
    return file->fate != HF_FATE_SKIPPED && file->piece_count > 0 &&
           hf_summary_is_mergeable(file->summary) &&
           hf_bytes_equal(file->summary->family, file->family);
}

static hf_status plan_overlaps(overlap_list *overlaps, input_list *files,
                               const hf_prediction *prediction, hf_error *err)
{
    for (size_t i = 0; i < prediction->load.files.count; i++) {
        const hf_load_file *file = &prediction->load.files.items[i];
        const hf_file_summary *summary = file->summary;
        if (!can_overlap(file))
            continue;
        if (files->count > 0 && !hf_bytes_equal(files->items[0].staged->family, file->family))
            HF_TRY(plan_family(overlaps, files, prediction, err));
        hf_overlap_input staged = {file, .first = summary->first_row, .last = summary->last_row};
        HF_TRY(rank_staged(&staged.rank, prediction, file, err));
        HF_TRY(HF_ARRAY_PUSH(files, staged, err));
    }
    return files->count > 0 ? plan_family(overlaps, files, prediction, err) : HF_OK;
}

static hf_status run_overlap(size_t index, void *owner, hf_error *err)
{
    hf_overlap *overlap = (hf_overlap *)owner + index;
    HF_ARRAY_SORT(&overlap->inputs, compare_ranks);
    return hf_overlap_run(overlap, err);
}

static bool whole_table_is_read(const hf_prediction *prediction)
{
    const hf_dataset *table = prediction->table;
    for (size_t i = 0; table && i < table->files.count; i++) {
        if (table->files.items[i]->failure)
            return false;
    }
    for (size_t i = 0; table && i < table->problems.count; i++) {
        if (hf_problem_loses_files(table->problems.items[i].error))
            return false;
    }
    return table != NULL;
}

static void sum_changes(hf_prediction *prediction, const overlap_list *overlaps)
{
    hf_load *load = &prediction->load;
    hf_load_changes *sum = &load->changes;
    load->has_changes = whole_table_is_read(prediction) && !prediction->fails;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        if (can_overlap(file))
            sum->added += file->summary->totals.puts;
        else if (file->fate != HF_FATE_SKIPPED)
            load->has_changes = false;
    }
    for (size_t i = 0; i < overlaps->count; i++) {
        const hf_overlap *overlap = &overlaps->items[i];
        load->has_changes &= !overlap->failed;
        sum->added = sum->added - overlap->staged_puts + overlap->changes.added;
        sum->replaced += overlap->changes.replaced;
        sum->same += overlap->changes.same;
        sum->hidden += overlap->changes.hidden;
    }
}

/* A user may lack the right to a table's file. A read that merely failed is no reason to skip it.
 */
static hf_status refuse_failed_reads(const hf_dataset *table, hf_error *err)
{
    for (size_t i = 0; table && i < table->files.count; i++) {
        const hf_store_file *file = table->files.items[i];
        bool is_allowed = false;
        if (file->failure && file->failure->status == HF_EIO &&
            hf_path_has_directories(file->target))
            HF_TRY(hf_only_fatal(
                hf_path_allows(&is_allowed, table->context, file->target, HF_ACCESS_READ, err)));
        if (is_allowed) {
            *err = *file->failure;
            return HF_EIO;
        }
    }
    return HF_OK;
}

hf_status hf_predict_overlaps(hf_prediction *prediction, hf_error *err)
{
    HF_TRY(refuse_failed_reads(prediction->table, err));
    hf_context *context = prediction->verifier->context;
    hf_finding_list *findings = &prediction->verifier->report->findings;
    overlap_list overlaps = {0};
    input_list files = {0};
    hf_status status = plan_overlaps(&overlaps, &files, prediction, err);
    free(files.items);
    if (status == HF_OK && overlaps.count > 0) {
        hf_progress_begin(context, "comparing", 0);
        status = hf_parallel_for(context, overlaps.count, run_overlap, overlaps.items, err);
    }
    if (!load_has_seqid(prediction) && !whole_table_is_read(prediction))
        hf_soften(HF_FOUND(prediction->verifier, "existing.wins", prediction->load.path,
                           "the load gets no sequence id, and the table's cells were not read"),
                  HF_WARNING);
    if (prediction->verifier->request->counts_changes)
        sum_changes(prediction, &overlaps);
    for (size_t i = 0; i < overlaps.count; i++) {
        hf_overlap *overlap = &overlaps.items[i];
        for (size_t j = 0; j < overlap->findings.count; j++) {
            hf_finding finding = overlap->findings.items[j];
            finding.path = hf_arena_printf(&findings->arena, "%s", finding.path);
            if (finding.path)
                hf_found_again(findings, &finding);
        }
        hf_finding_list_release(&overlap->findings);
        free(overlap->inputs.items);
    }
    free(overlaps.items);
    return status;
}
