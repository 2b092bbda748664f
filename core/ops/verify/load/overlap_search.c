/* Finding the rows in which cells may hide each other, so that only those are read again. */
#include <strings.h>

#include "core/base/pipeline.h"
#include "core/hfile/read/reader.h"
#include "core/ops/verify/load/overlap.h"

typedef HF_ARRAY(hf_contender) contender_list;
typedef HF_ARRAY(hf_contest) contest_list;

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
    return hf_bytes_compare(((const hf_contender *)a)->first, ((const hf_contender *)b)->first);
}

static int compare_ranks(const void *a, const void *b)
{
    return hf_rank_compare(&((const hf_contender *)a)->rank, &((const hf_contender *)b)->rank);
}

/* A region takes the id from a flush, and that of a read-only table never flushes. */
static bool load_has_seqid(const hf_forecast *forecast)
{
    const char *read_only =
        forecast->schema ? hf_settings_attribute(forecast->schema->settings, "READONLY") : NULL;
    return !(read_only && strcasecmp(read_only, "true") == 0) &&
           forecast->load.loader.assigns_seqids;
}

/* It follows all files of the table. */
static int64_t unflushed_rank(const hf_forecast *forecast)
{
    return forecast->table ? HF_MIN(forecast->table->max_seqid, INT64_MAX - 3) + 1 : 0;
}

/*
 * A load beats the table, and the half of a file beats one that fitted a round earlier. But a file
 * that gets no id keeps the one that it states, which is none unless a region wrote it.
 */
static hf_status rank_staged(hf_file_rank *rank, const hf_forecast *forecast,
                             const hf_load_file *file, hf_error *err)
{
    const hf_file_summary *summary = file->summary;
    *rank =
        (hf_file_rank){unflushed_rank(forecast) + 1 + (file->piece_count > 1), summary->entry.size,
                       summary->bulkload_time, summary->entry.name, summary->path};
    if (load_has_seqid(forecast))
        return HF_OK;
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, forecast->verifier->context, summary->path, err));
    if (!hf_file_info_get_i64(&rank->seqid, &reader->info, HF_INFO_MAX_SEQ_ID))
        rank->seqid = -1;
    hf_reader_free(reader);
    return HF_OK;
}

/* Whether some of its cells may be hidden with no other file near. */
static bool contends_alone(const hf_file_summary *file, const hf_contest *contest)
{
    const hf_cell_totals *totals = &file->totals;
    const hf_verify_request *request = contest->forecast->verifier->request;
    /* Outside the contests, each Put is counted as a column. */
    uint64_t versions =
        request->counts_changes && contest->forecast->table ? 1 : contest->policy.versions;
    return totals->puts > 0 &&
           (totals->markers > 0 || totals->most_versions > versions ||
            totals->earliest_put_ts < hf_policy_cutoff(&contest->policy, request->now) ||
            totals->earliest_tag_expiry < request->now);
}

/* Rows come by their first, and join the latest contest from number `own` on if they meet it. */
static hf_status add_rows(contest_list *contests, size_t own, hf_contest rows, hf_error *err)
{
    hf_contest *latest = contests->count > own ? &contests->items[contests->count - 1] : NULL;
    if (!latest || hf_bytes_compare(rows.first, latest->last) > 0)
        return HF_ARRAY_PUSH(contests, rows, err);
    latest->last = greater(latest->last, rows.last);
    return HF_OK;
}

static hf_status find_contests(contest_list *contests, const contender_list *files,
                               hf_contest blank, hf_error *err)
{
    size_t own = contests->count;
    /* The furthest row of the files so far: of them all, and of the load's. */
    const hf_bytes *reach = NULL, *staged_reach = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const hf_contender *file = &files->items[i];
        const hf_bytes *rival = file->staged ? reach : staged_reach;
        if (file->staged && contends_alone(file->staged->summary, &blank))
            rival = &file->last;
        if (rival && hf_bytes_compare(file->first, *rival) <= 0) {
            blank.first = file->first;
            blank.last = lesser(file->last, *rival);
            HF_TRY(add_rows(contests, own, blank, err));
        }
        if (!reach || hf_bytes_compare(file->last, *reach) > 0)
            reach = &file->last;
        if (file->staged && (!staged_reach || hf_bytes_compare(file->last, *staged_reach) > 0))
            staged_reach = &file->last;
    }
    for (size_t i = 0, next = own; i < files->count; i++) {
        const hf_contender *file = &files->items[i];
        while (next < contests->count &&
               hf_bytes_compare(contests->items[next].last, file->first) < 0)
            next++;
        for (size_t j = next;
             j < contests->count && hf_bytes_compare(contests->items[j].first, file->last) <= 0;
             j++)
            HF_TRY(HF_ARRAY_PUSH(&contests->items[j].contenders, *file, err));
    }
    return HF_OK;
}

static hf_status add_present_files(contender_list *files, const hf_forecast *forecast,
                                   hf_bytes family, hf_error *err)
{
    const hf_dataset *table = forecast->table;
    for (size_t i = 0; table && i < table->files.count; i++) {
        const hf_store_file *file = table->files.items[i];
        if (!hf_bytes_equal(file->store->family, family))
            continue;
        if (file->failure && hf_is_data_fault(file->failure->status)) {
            hf_found_error(&forecast->verifier->report->findings, file->path, file->failure);
        } else if (file->failure) {
            forecast->verifier->report->lacked[HF_LACKED_TABLE] = true;
        } else if (file->cell_count > 0) {
            hf_contender present = {NULL, file, greater(file->first_row, file->rows.start),
                                    file->last_row, hf_store_file_rank(file)};
            if (hf_bytes_compare(present.first, present.last) <= 0)
                HF_TRY(HF_ARRAY_PUSH(files, present, err));
        }
    }
    return HF_OK;
}

static hf_status add_unflushed(contender_list *files, const hf_forecast *forecast, hf_error *err)
{
    if (!forecast->table || forecast->table->extras.count == 0)
        return HF_OK;
    hf_contender edits = {.first = forecast->table->extras.items[0].first_row,
                          .rank = {unflushed_rank(forecast), .name = "", .path = ""}};
    for (size_t i = 0; i < forecast->table->extras.count; i++) {
        const hf_extra_cells *extra = &forecast->table->extras.items[i];
        edits.first = lesser(edits.first, extra->first_row);
        edits.last = greater(edits.last, extra->last_row);
    }
    return HF_ARRAY_PUSH(files, edits, err);
}

static hf_status plan_family(contest_list *contests, contender_list *files,
                             const hf_forecast *forecast, hf_error *err)
{
    hf_bytes family = files->items[0].staged->family;
    hf_contest blank = {.forecast = forecast,
                        .policy = hf_policy_of(hf_schema_policies(forecast->schema), family),
                        .has_seqid = load_has_seqid(forecast)};
    blank.policy.family = family;
    if (forecast->table_is_missing)
        blank.policy.versions = 1;
    HF_TRY(add_present_files(files, forecast, family, err));
    HF_TRY(add_unflushed(files, forecast, err));
    HF_ARRAY_SORT(files, compare_first_rows);
    HF_TRY(find_contests(contests, files, blank, err));
    files->count = 0;
    return HF_OK;
}

static bool can_contend(const hf_load_file *file)
{
    return file->fate != HF_FATE_SKIPPED && file->piece_count > 0 &&
           hf_summary_is_mergeable(file->summary) &&
           hf_bytes_equal(file->summary->family, file->family);
}

static hf_status plan_contests(contest_list *contests, contender_list *files,
                               const hf_forecast *forecast, hf_error *err)
{
    for (size_t i = 0; i < forecast->load.files.count; i++) {
        const hf_load_file *file = &forecast->load.files.items[i];
        const hf_file_summary *summary = file->summary;
        if (!can_contend(file))
            continue;
        if (files->count > 0 && !hf_bytes_equal(files->items[0].staged->family, file->family))
            HF_TRY(plan_family(contests, files, forecast, err));
        hf_contender staged = {file, .first = summary->first_row, .last = summary->last_row};
        HF_TRY(rank_staged(&staged.rank, forecast, file, err));
        HF_TRY(HF_ARRAY_PUSH(files, staged, err));
    }
    return files->count > 0 ? plan_family(contests, files, forecast, err) : HF_OK;
}

static hf_status run_contest(size_t index, void *owner, hf_error *err)
{
    hf_contest *contest = (hf_contest *)owner + index;
    HF_ARRAY_SORT(&contest->contenders, compare_ranks);
    return hf_contest_run(contest, err);
}

static bool whole_table_is_read(const hf_forecast *forecast)
{
    const hf_dataset *table = forecast->table;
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

static void sum_changes(hf_forecast *forecast, const contest_list *contests)
{
    hf_load *load = &forecast->load;
    hf_load_changes *sum = &load->changes;
    load->has_changes = whole_table_is_read(forecast) && !forecast->fails;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        if (can_contend(file))
            sum->added += file->summary->totals.puts;
        else if (file->fate != HF_FATE_SKIPPED)
            load->has_changes = false;
    }
    for (size_t i = 0; i < contests->count; i++) {
        const hf_contest *contest = &contests->items[i];
        load->has_changes &= !contest->failed;
        sum->added = sum->added - contest->staged_puts + contest->changes.added;
        sum->replaced += contest->changes.replaced;
        sum->same += contest->changes.same;
        sum->hidden += contest->changes.hidden;
    }
}

hf_status hf_forecast_contests(hf_forecast *forecast, hf_error *err)
{
    hf_context *context = forecast->verifier->context;
    hf_finding_list *findings = &forecast->verifier->report->findings;
    contest_list contests = {0};
    contender_list files = {0};
    hf_status status = plan_contests(&contests, &files, forecast, err);
    free(files.items);
    if (status == HF_OK && contests.count > 0) {
        hf_progress_begin(context, "comparing", 0);
        status = hf_parallel_for(context, contests.count, run_contest, contests.items, err);
    }
    if (!load_has_seqid(forecast) && !whole_table_is_read(forecast))
        hf_soften(HF_FOUND(forecast->verifier, "existing.wins", forecast->load.path,
                           "the load gets no sequence id, and the table's cells were not read"),
                  HF_WARNING);
    if (forecast->verifier->request->counts_changes)
        sum_changes(forecast, &contests);
    for (size_t i = 0; i < contests.count; i++) {
        hf_contest *contest = &contests.items[i];
        for (size_t j = 0; j < contest->findings.count; j++) {
            hf_finding finding = contest->findings.items[j];
            finding.path = hf_arena_printf(&findings->arena, "%s", finding.path);
            if (finding.path)
                hf_found_again(findings, &finding);
        }
        hf_finding_list_release(&contest->findings);
        free(contest->contenders.items);
    }
    free(contests.items);
    return status;
}
