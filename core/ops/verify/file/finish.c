/* Holding what a file says of itself to what its blocks turned out to hold. */
#include <inttypes.h>

#include "core/base/number.h"
#include "core/hfile/read/seek.h"
#include "core/ops/verify/file/file_check.h"

#define IN_TRAILER(check, id, ...)                                                                 \
    hf_found(&(check)->summary->findings, id, (check)->summary->path,                              \
             (int64_t)(check)->reader->trailer_offset, 1, __VA_ARGS__)

static void check_trailer(hf_file_check *check)
{
    const hf_trailer *trailer = &check->reader->trailer;
    const hf_block_trail *trail = &check->trail;
    if (check->summary->complete && trailer->cell_count != check->cells.totals.cells)
        IN_TRAILER(check, "trailer.count",
                   "the trailer counts %" PRIu64 " cells, but the blocks hold %" PRIu64,
                   trailer->cell_count, check->cells.totals.cells);
    if (trailer->has_blank_key)
        IN_TRAILER(check, "trailer.key", "the trailer holds an empty encryption key");
    if (trailer->version.major == 1 || trail->first < 0)
        return;
    if (!hf_trailer_has_levels(trailer))
        IN_TRAILER(check, "trailer.root_count", "the trailer gives the index %" PRId32 " levels",
                   (int32_t)trailer->index_levels);
    if (trailer->first_data_offset != trail->first)
        IN_TRAILER(check, "trailer.first_block",
                   "the trailer puts the first data block at %" PRId64 ", but it is at %" PRId64,
                   trailer->first_data_offset, trail->first);
    if (trailer->last_data_offset != trail->last)
        IN_TRAILER(check, "trailer.last_block",
                   "the trailer puts the last data block at %" PRId64 ", but it is at %" PRId64,
                   trailer->last_data_offset, trail->last);
}

static void check_last_key(hf_file_check *check)
{
    const hf_reader *reader = check->reader;
    const hf_key *last = &check->cells.last.held.cell.key;
    hf_bytes stated, row;
    if (!hf_file_info_get(&stated, &reader->info, HF_INFO_LAST_KEY) ||
        !hf_stored_key_row(&row, reader->order, stated)) {
        HF_IN_FILE_INFO(check, "fileinfo.last_key",
                        "the file info has no usable " HF_INFO_LAST_KEY);
        return;
    }
    /* Reads and the loader go by its row alone, which is all that Hudi's writer puts there. */
    if (!hf_bytes_equal(row, last->row))
        HF_IN_FILE_INFO(
            check, "fileinfo.last_key", HF_INFO_LAST_KEY " is %s, but the last cell is %s",
            reader->has_last_key ? hf_show_key(&reader->last_key).text : hf_show(row).text,
            hf_show_key(last).text);
}

static void check_times(hf_file_check *check)
{
    const hf_file_info *info = &check->reader->info;
    const hf_cell_totals *totals = &check->cells.totals;
    hf_time_range range;
    if (!hf_file_info_get_time_range(&range, info, HF_INFO_TIME_RANGE))
        HF_IN_FILE_INFO(check, "timerange.absent", "the file info has no " HF_INFO_TIME_RANGE);
    else if (!hf_time_range_is_used(&range))
        HF_IN_FILE_INFO(check, "timerange.absent",
                        "HBase does without its " HF_INFO_TIME_RANGE " of %" PRId64 " to %" PRId64,
                        range.min, range.max);
    /* HBase's own writer cannot state a range that reaches below 0. */
    else if (totals->min_ts >= 0 && (range.min > totals->min_ts || range.max < totals->max_ts))
        HF_IN_FILE_INFO(check, "timerange.narrow",
                        HF_INFO_TIME_RANGE " is %" PRId64 " to %" PRId64
                                           ", but the cells run from %" PRId64 " to %" PRId64,
                        range.min, range.max, totals->min_ts, totals->max_ts);
    int64_t earliest;
    if (hf_file_info_get_i64(&earliest, info, HF_INFO_EARLIEST_PUT) &&
        earliest > totals->earliest_put_ts)
        HF_IN_FILE_INFO(check, "fileinfo.earliest_put",
                        HF_INFO_EARLIEST_PUT " is %" PRId64 ", but a Put is stamped %" PRId64,
                        earliest, totals->earliest_put_ts);
}

static void check_maxima(hf_file_check *check)
{
    const hf_file_info *info = &check->reader->info;
    const hf_cell_totals *totals = &check->cells.totals;
    int64_t count, seqid;
    int32_t tags;
    if (hf_file_info_get_i64(&count, info, HF_INFO_DELETE_FAMILY_COUNT) && count == 0 &&
        totals->family_markers > 0)
        HF_IN_FILE_INFO(check, "fileinfo.delete_family_count",
                        HF_INFO_DELETE_FAMILY_COUNT " is 0, but the file holds %s",
                        hf_show_amount(totals->family_markers, "family marker").text);
    if (hf_file_info_get_i32(&tags, info, HF_INFO_MAX_TAGS_LEN) &&
        tags < (int64_t)HF_MIN(totals->max_tags_length, HF_MAX_TAGS_LENGTH) &&
        totals->max_tags_length <= HF_MAX_TAGS_LENGTH)
        HF_IN_FILE_INFO(check, "fileinfo.max_tags",
                        HF_INFO_MAX_TAGS_LEN " is %" PRId32 ", but a cell has %" PRIu64
                                             " bytes of tags",
                        tags, totals->max_tags_length);
    if (hf_file_info_get_i64(&seqid, info, HF_INFO_MAX_MEMSTORE_TS) &&
        (uint64_t)seqid < totals->max_seqid)
        HF_IN_FILE_INFO(check, "fileinfo.max_seqid",
                        HF_INFO_MAX_MEMSTORE_TS " is %" PRId64 ", but a cell has the id %" PRIu64,
                        seqid, totals->max_seqid);
}

static hf_status check_last_bloom_key(hf_file_check *check, hf_error *err)
{
    const hf_reader *reader = check->reader;
    const hf_bloom *bloom = &reader->bloom;
    const hf_key *last = &check->cells.last.held.cell.key;
    hf_bytes stated;
    if (!hf_file_info_get(&stated, &reader->info, HF_INFO_LAST_BLOOM_KEY))
        return HF_OK;
    hf_buffer scratch = {0};
    hf_bytes key = hf_bloom_key(&scratch, bloom, last);
    hf_status status = hf_buffer_check(&scratch, err);
    bool is_key =
        bloom->kind != HF_BLOOM_ROWCOL || bloom->unchunked || hf_key_parse(&(hf_key){0}, stated);
    if (status == HF_OK && stated.len >= 2 && !is_key)
        HF_IN_FILE_INFO(check, "bloom.last_key", HF_INFO_LAST_BLOOM_KEY " is %s, which is no key",
                        hf_show(stated).text);
    else if (status == HF_OK && hf_bloom_key_compare(bloom, reader->order, stated, key) < 0)
        HF_IN_FILE_INFO(check, "bloom.last_key",
                        HF_INFO_LAST_BLOOM_KEY " is %s, but the last cell is %s",
                        hf_show(stated).text, hf_show_key(last).text);
    hf_buffer_release(&scratch);
    return status;
}

static hf_status check_file_info(hf_file_check *check, hf_error *err)
{
    const hf_reader *reader = check->reader;
    if (check->cells.totals.cells == 0)
        return HF_OK;
    check_last_key(check);
    if (reader->order == HF_ORDER_RAW)
        return HF_OK;
    check_times(check);
    check_maxima(check);
    if (check->has_blooms && reader->bloom.kind != HF_BLOOM_NONE && check->summary->sorted)
        return check_last_bloom_key(check, err);
    return HF_OK;
}

/* The two things in the indexes that no scan follows. */
static hf_status check_side_entries(hf_file_check *check, hf_read_scratch *scratch, hf_error *err)
{
    const hf_reader *reader = check->reader;
    hf_file_summary *summary = check->summary;
    for (size_t i = 0; i < reader->meta_index.count; i++) {
        hf_bytes payload;
        hf_block block;
        hf_status status = hf_reader_block(&payload, &block, reader, &reader->meta_index.items[i],
                                           HF_BLOCK_META, scratch, err);
        HF_TRY(hf_absorb(&summary->findings, summary->path, status, err));
    }
    if (!hf_trailer_has_levels(&reader->trailer) || reader->trailer.index_levels < 2 ||
        !check->has_info)
        return HF_OK;
    hf_key key;
    hf_status status = hf_reader_mid_key(&key, reader, &check->met_elsewhere.arena, err);
    if (!hf_is_data_fault(status))
        return status;
    hf_found(&summary->findings, "index.mid_key", summary->path,
             (int64_t)reader->trailer.load_on_open_offset, 1, "%s", err->message);
    return HF_OK;
}

static void report_sidecar(hf_file_check *check)
{
    hf_file_summary *summary = check->summary;
    const hf_stale_chunks *stale = &check->stale;
    if (stale->count == 0)
        return;
    summary->stale_tail = stale->end + HF_TRAILER_MAX_SIZE > hf_source_size(check->source);
    hf_found(&summary->findings, "sidecar.stale", summary->path, (int64_t)stale->first, 1,
             "%s of %" PRIu32 " bytes %s not match the .crc file beside it",
             hf_show_amount(stale->count, "chunk").text, check->sidecar.chunk_size,
             stale->count == 1 ? "does" : "do");
}

static bool is_reported(const hf_finding_list *findings, const hf_finding *finding)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].kind == finding->kind ||
            (finding->offset >= 0 && findings->items[i].offset == finding->offset))
            return true;
    }
    return false;
}

static void report_what_no_run_did(hf_file_check *check)
{
    hf_finding_list *findings = &check->summary->findings;
    hf_finding_list_settle(&check->met_elsewhere);
    for (size_t i = 0; i < check->met_elsewhere.count; i++) {
        hf_finding finding = check->met_elsewhere.items[i];
        finding.path = check->summary->path;
        finding.count = 1;
        if (!is_reported(findings, &finding))
            hf_found_again(findings, &finding);
    }
}

static hf_status sum_up(hf_file_check *check, hf_error *err)
{
    hf_file_summary *summary = check->summary;
    hf_arena *arena = &summary->findings.arena;
    hf_cell_checks *cells = &check->cells;
    HF_TRY(hf_cell_checks_end(cells, err));
    summary->totals = cells->totals;
    summary->complete = check->has_info && !check->trail.damaged;
    summary->undecodable = check->trail.undecodable;
    summary->sorted = hf_cell_counts_sorted(&cells->counts);
    if (cells->totals.cells > 0) {
        summary->family = hf_arena_copy(arena, cells->first.held.cell.key.family);
        summary->widest_row = hf_arena_copy(arena, cells->row_bytes.holder.cell.key.row);
    }
    for (size_t i = 0; i < cells->mob_references.count; i++)
        HF_TRY(hf_mob_references_add(&summary->mob_references, &cells->mob_references.items[i],
                                     arena, err));
    return HF_OK;
}

hf_status hf_file_check_finish(hf_file_check *check, hf_read_scratch *scratch, hf_error *err)
{
    hf_file_summary *summary = check->summary;
    HF_TRY(sum_up(check, err));
    report_what_no_run_did(check);
    bool intact = summary->findings.count == 0;
    hf_cell_counts_report(summary, &check->cells.counts);
    report_sidecar(check);
    if (check->reader && !check->trail.damaged)
        check_trailer(check);
    if (check->reader && check->has_info)
        hf_check_info_values(check);
    if (check->reader && check->has_blooms &&
        (check->reader->bloom.is_ribbon || check->reader->delete_bloom.is_ribbon))
        HF_IN_FILE_INFO(check, "bloom.ribbon", "its filter is of version 101");
    if (check->reader && summary->complete)
        HF_TRY(check_file_info(check, err));
    if (check->reader && intact && check->has_index)
        HF_TRY(check_side_entries(check, scratch, err));
    HF_TRY(hf_finding_list_check(&check->met_elsewhere, err));
    return hf_finding_list_check(&summary->findings, err);
}
