#include "core/ops/stats/file_stats.h"

#include "core/hfile/read/scan.h"

struct pass {
    hf_context *context;
    const hf_stats_request *request;
    hf_file_stats *result; /* NULL in a trial of codecs */
    hf_selection of_open_file;
    hf_order order; /* of that file */
};

static hf_status add_batch(const hf_scan_part *part, hf_batch *batch, void *owner, hf_error *err)
{
    (void)owner;
    return hf_stats_add(part->output, batch, part->reader->order, err);
}

static void release_part(void *output)
{
    hf_stats_release(output);
}

/* Absorbing a part empties it, but the parts that follow a failure are dropped unabsorbed. */
static void begin_part(const hf_scan_part *part, void *owner)
{
    (void)owner;
    hf_stats *stats = part->output;
    if (stats->counts.cells > 0)
        hf_stats_release(stats);
}

static void add_blocks(hf_file_stats *result, const hf_scan_part *part)
{
    for (size_t i = 0; i < part->block_count; i++) {
        const hf_block *block = &part->blocks[i];
        hf_disk_use use = HF_DISK_INDEX;
        if (hf_block_holds_cells(block->type)) {
            use = HF_DISK_CELLS;
            result->data_blocks++;
            result->unpacked_size += block->plain_size;
        } else if (block->type == HF_BLOCK_BLOOM_CHUNK || block->type == HF_BLOCK_META) {
            use = block->type == HF_BLOCK_META ? HF_DISK_META : HF_DISK_BLOOM;
        }
        result->disk[use] += block->payload_size;
        result->disk[HF_DISK_FRAMING] += block->size - block->payload_size;
    }
    if (part->last) {
        const hf_trailer *trailer = &part->reader->trailer;
        result->disk[HF_DISK_TAIL] +=
            part->reader->size - (trailer->version.major == 1 ? trailer->file_info_offset
                                                              : trailer->load_on_open_offset);
    }
}

static hf_status read_on_all_threads(struct pass *pass, hf_scan *scan, hf_error *err)
{
    hf_file_stats *result = pass->result;
    hf_scan_part part;
    hf_status status;
    while ((status = hf_scan_next(&part, scan, err)) != HF_END) {
        if (status < 0) {
            result->whole_files = false;
            HF_TRY(pass->request->on_failure(status, pass->request->state, err));
            continue;
        }
        if (part.first)
            hf_stats_end_row(&result->cells);
        result->file_count += part.first;
        add_blocks(result, &part);
        HF_TRY(hf_stats_absorb(&result->cells, part.output, err));
    }
    return HF_OK;
}

static hf_status read_every_cell(struct pass *pass, hf_error *err)
{
    const hf_stats_request *request = pass->request;
    pass->result->whole_files = hf_selection_is_everything(&request->selection);
    for (size_t i = 0; i < request->file_count; i++)
        pass->result->whole_files &= !request->rows[i].start.len && !request->rows[i].stop.len;
    hf_scan_plan plan = {.file_count = request->file_count,
                         .paths = request->paths,
                         .selection = &request->selection,
                         .file_rows = request->rows,
                         .output_size = sizeof(hf_stats),
                         .begin = begin_part,
                         .consume = add_batch,
                         .release_output = release_part};
    hf_scan *scan;
    HF_TRY(hf_scan_create(&scan, pass->context, &plan, NULL, err));
    hf_status status = read_on_all_threads(pass, scan, err);
    hf_scan_free(scan);
    return status;
}

static hf_status open_file(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    struct pass *pass = state;
    pass->of_open_file = pass->request->selection;
    pass->of_open_file.rows =
        hf_row_range_intersect(pass->request->selection.rows, pass->request->rows[index]);
    if (pass->result) {
        hf_stats_end_row(&pass->result->cells);
        pass->result->file_count++;
    }
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, pass->context, pass->request->paths[index], err));
    pass->order = reader->order;
    hf_cursor_options options = {.selection = &pass->of_open_file, .owns_reader = true};
    return hf_reader_parallel_cursor(out, reader, &options, err);
}

static hf_status open_cells(hf_cursor **out, struct pass *pass, hf_error *err)
{
    hf_cursor *all;
    HF_TRY(hf_cursor_chain(&all, pass->request->file_count, open_file, pass, NULL, err));
    return hf_cursor_limit(out, all, pass->request->limit, err);
}

static hf_status read_up_to_limit(struct pass *pass, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(open_cells(&cells, pass, err));
    hf_stats part = {0};
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK &&
           (status = hf_stats_add(&part, &batch, pass->order, err)) == HF_OK &&
           (status = hf_stats_absorb(&pass->result->cells, &part, err)) == HF_OK)
        continue;
    hf_stats_release(&part);
    hf_cursor_free(cells);
    return status == HF_END ? HF_OK : pass->request->on_failure(status, pass->request->state, err);
}

static hf_status open_ahead(hf_source_queue **out, const struct pass *pass, hf_error *err)
{
    const hf_stats_request *request = pass->request;
    hf_row_range rows = request->selection.rows;
    bool whole = !rows.start.len && !rows.stop.len && request->limit == UINT64_MAX;
    return hf_source_queue_create(out, pass->context, request->paths, request->file_count, whole,
                                  err);
}

hf_status hf_stats_of_files(hf_file_stats *out, hf_context *context,
                            const hf_stats_request *request, hf_error *err)
{
    *out = (hf_file_stats){0};
    struct pass pass = {context, request, .result = out};
    hf_source_queue *ahead;
    HF_TRY(open_ahead(&ahead, &pass, err));
    hf_status status =
        request->limit == UINT64_MAX ? read_every_cell(&pass, err) : read_up_to_limit(&pass, err);
    hf_source_queue_free(ahead);
    return status < 0 ? status : hf_stats_finish(&out->cells, err);
}

hf_status hf_try_codecs_on_files(hf_codec_trials *out, hf_context *context,
                                 const hf_stats_request *request, hf_error *err)
{
    *out = (hf_codec_trials){0};
    struct pass pass = {.context = context, .request = request};
    hf_source_queue *ahead;
    HF_TRY(open_ahead(&ahead, &pass, err));
    hf_cursor *cells;
    hf_status status = open_cells(&cells, &pass, err);
    if (status == HF_OK) {
        status = hf_try_codecs(out, context, cells, err);
        hf_cursor_free(cells);
    }
    hf_source_queue_free(ahead);
    return status;
}
