#include "core/hfile/read/pass.h"

#include <inttypes.h>

#include "core/base/number.h"

/* Below this, asking a remote source to fetch ahead costs more than it saves. */
#define LONG_EXTENT (256 * HF_KIB)
/* After a block this small, the next headers are read many at a time. */
#define SMALL_BLOCK (4 * HF_KIB)
#define SMALL_BLOCK_READ_AHEAD (32 * HF_KIB)

#define REWRITE_ADVICE "'hfsh repair' writes its cells to a file with a true trailer"

hf_status hf_pass_begin(hf_pass *pass, const hf_reader *reader, const hf_cursor_options *options,
                        hf_error *err)
{
    *pass = (hf_pass){.walk = hf_reader_walk(reader, 0)};
    hf_row_range rows = {0};
    if (options->selection)
        rows = hf_selection_seek_range(options->selection, reader->order);
    hf_extent extent = {0, reader->trailer.load_on_open_offset};
    if (rows.start.len == 0 && rows.stop.len == 0 && !options->from) {
        pass->whole = true;
    } else {
        HF_TRY(options->from ? hf_reader_locate_from(&extent, reader, options->from, rows.stop, err)
                             : hf_reader_locate(&extent, reader, rows, err));
    }
    pass->walk.offset = extent.start;
    pass->walk.end = HF_MIN(pass->walk.end, extent.end);
    if (pass->walk.end > extent.start + LONG_EXTENT)
        hf_source_expect(reader->source, extent.start, pass->walk.end - extent.start);
    return HF_OK;
}

hf_status hf_pass_next(hf_block *block, hf_pass *pass, const hf_reader *reader, hf_error *err)
{
    HF_TRY(hf_context_check(reader->context, err));
    hf_walk *walk = &pass->walk;
    hf_status status = hf_walk_next(block, walk, err);
    if (status == HF_OK)
        status = hf_block_check_limit(block, reader->context, err);
    if (status != HF_OK)
        return hf_reader_blame(status, reader, walk->offset, err);
    walk->ahead = block->size < SMALL_BLOCK
                      ? (size_t)HF_MIN(SMALL_BLOCK_READ_AHEAD, walk->end - walk->offset)
                      : 0;
    if (hf_block_holds_cells(block->type)) {
        if (!pass->span.any_data)
            pass->span.first_data_offset = block->offset;
        pass->span.any_data = true;
        pass->span.last_data_offset = block->offset;
    }
    return HF_OK;
}

hf_status hf_pass_decode(hf_batch *batch, uint64_t *cell_count, const hf_reader *reader,
                         const hf_selection *selection, const hf_block *block, hf_bytes stored,
                         hf_read_scratch *scratch, hf_error *err)
{
    *batch = (hf_batch){0};
    if (!hf_block_holds_cells(block->type)) {
        hf_status status = reader->ignore_checksums ? HF_OK : hf_block_verify(block, stored, err);
        return hf_reader_blame(status, reader, block->offset, err);
    }
    hf_bytes payload;
    HF_TRY(hf_reader_unpack(&payload, reader, block, stored, &scratch->unpacking, err));
    hf_status status = hf_reader_decode(batch, reader, block, payload, &scratch->decoder, err);
    *cell_count += batch->count;
    if (selection && !hf_selection_is_everything(selection))
        hf_selection_filter(selection, reader->order, batch);
    return status;
}

static hf_status compare_trailer(const hf_trailer *trailer, const hf_data_span *span,
                                 uint64_t cell_count, hf_error *err)
{
    if (span->any_data && trailer->first_data_offset != (int64_t)span->first_data_offset)
        return hf_fail_at(err, HF_EDATA, "trailer.first_block", -1,
                          "the trailer puts the first data block at offset %" PRId64
                          ", but it is at %" PRIu64,
                          trailer->first_data_offset, span->first_data_offset);
    if (span->any_data && trailer->last_data_offset != (int64_t)span->last_data_offset)
        return hf_fail_at(err, HF_EDATA, "trailer.last_block", -1,
                          "the trailer puts the last data block at offset %" PRId64
                          ", but it is at %" PRIu64,
                          trailer->last_data_offset, span->last_data_offset);
    if (trailer->cell_count != cell_count)
        return hf_fail_at(
            err, HF_EDATA, "trailer.count", -1, "the trailer counts %s, but the blocks hold %s",
            hf_show_amount(trailer->cell_count, "cell").text, hf_show_count(cell_count).text);
    return HF_OK;
}

hf_status hf_pass_check_trailer(const hf_reader *reader, const hf_data_span *span,
                                uint64_t cell_count, hf_error *err)
{
    if (compare_trailer(&reader->trailer, span, cell_count, err) < 0) {
        hf_error_advise(err, "%s", REWRITE_ADVICE);
        return hf_reader_blame(HF_EDATA, reader, reader->trailer_offset, err);
    }
    return hf_reader_check_root(reader, err);
}
