/* The cursors over one file. */
#include "core/hfile/read/pass.h"
#include "core/hfile/read/scan.h"

typedef struct {
    hf_cursor base;
    const hf_reader *reader;
    hf_cursor_options options;
    bool begun;
    hf_pass pass;
    hf_read_scratch scratch;
    uint64_t cell_count;
    hf_error *failure; /* met after the cells of the last batch */
    hf_lender lender;

    /* For hf_reader_rows, whose caller keeps nothing alive. */
    hf_selection own_selection;
    hf_buffer own_bounds;
} block_cursor;

/* A merge keeps thousands of these open, so between blocks each holds only what its cells need. */
static void shed_buffers(block_cursor *cursor)
{
    hf_block_scratch *unpacking = &cursor->scratch.unpacking;
    hf_codec_release(&unpacking->codec);
    unpacking->codec = (hf_codec){0};
    hf_buffer_release(&unpacking->compressed);
}

static size_t memory_of(const block_cursor *cursor)
{
    const hf_decoder *decoder = &cursor->scratch.decoder;
    return cursor->pass.walk.window.bytes.capacity + cursor->scratch.unpacking.plain.capacity +
           decoder->cells.capacity * sizeof(hf_cell) + hf_arena_size(&decoder->rebuilt) +
           hf_arena_size(&cursor->reader->arena);
}

static void shed_block(hf_lender *lender)
{
    block_cursor *cursor = (block_cursor *)((char *)lender - offsetof(block_cursor, lender));
    bool checks_cells = cursor->scratch.decoder.checks_cells;
    hf_walk_release(&cursor->pass.walk);
    hf_read_scratch_release(&cursor->scratch);
    cursor->scratch.decoder.checks_cells = checks_cells;
    lender->memory = memory_of(cursor);
}

static hf_status block_cursor_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    block_cursor *cursor = (block_cursor *)self;
    const hf_reader *reader = cursor->reader;
    if (cursor->failure) {
        *err = *cursor->failure;
        return hf_error_status(err);
    }
    if (!cursor->begun)
        HF_TRY(hf_pass_begin(&cursor->pass, reader, &cursor->options, err));
    cursor->begun = true;

    hf_block block;
    hf_status status = hf_pass_next(&block, &cursor->pass, reader, err);
    if (status == HF_END && cursor->pass.whole)
        HF_TRY(hf_pass_check_trailer(reader, &cursor->pass.span, cursor->cell_count, err));
    if (status == HF_END)
        return HF_END;
    const hf_selection *filter = cursor->options.whole_blocks ? NULL : cursor->options.selection;
    hf_bytes stored;
    if (status == HF_OK)
        status = hf_walk_read(&stored, &cursor->pass.walk, &block, err);
    if (status == HF_OK)
        status = hf_pass_decode(batch, &cursor->cell_count, reader, filter, &block, stored,
                                &cursor->scratch, err);
    if (status == HF_OK)
        hf_progress_add(reader->context, block.size);
    shed_buffers(cursor);
    cursor->lender = (hf_lender){memory_of(cursor), shed_block};
    batch->lender = &cursor->lender;
    if (status < 0 && (cursor->failure = malloc(sizeof *err))) {
        *cursor->failure = *err;
        return HF_OK;
    }
    return status;
}

static void release_reader(const hf_reader *reader, const hf_cursor_options *options)
{
    if (options->owns_reader)
        hf_reader_free((hf_reader *)reader);
}

static void block_cursor_free(hf_cursor *self)
{
    block_cursor *cursor = (block_cursor *)self;
    hf_walk_release(&cursor->pass.walk);
    hf_read_scratch_release(&cursor->scratch);
    hf_buffer_release(&cursor->own_bounds);
    release_reader(cursor->reader, &cursor->options);
    free(cursor->failure);
    free(cursor);
}

hf_status hf_reader_cursor(hf_cursor **out, const hf_reader *reader,
                           const hf_cursor_options *options, hf_error *err)
{
    static const hf_cursor_ops ops = {block_cursor_next, block_cursor_free};
    block_cursor *cursor = malloc(sizeof *cursor);
    *out = (hf_cursor *)cursor;
    if (!cursor) {
        release_reader(reader, options);
        return hf_fail_memory(err);
    }
    *cursor = (block_cursor){.base.ops = &ops, .reader = reader, .options = *options};
    cursor->scratch.decoder.checks_cells = options->whole_blocks || options->checks_cells;
    return HF_OK;
}

hf_status hf_reader_rows(hf_cursor **out, const hf_reader *reader, hf_bytes start, hf_bytes stop,
                         hf_error *err)
{
    HF_TRY(hf_reader_cursor(out, reader, &(hf_cursor_options){0}, err));
    block_cursor *cursor = (block_cursor *)*out;
    uint8_t *bounds = hf_buffer_extend(&cursor->own_bounds, start.len + stop.len);
    if (!bounds) {
        block_cursor_free(*out);
        *out = NULL;
        return hf_fail_memory(err);
    }
    hf_bytes_put(hf_bytes_put(bounds, start), stop);
    cursor->own_selection.rows =
        (hf_row_range){{bounds, start.len}, {bounds + start.len, stop.len}};
    cursor->options.selection = &cursor->own_selection;
    return HF_OK;
}

/* ---- Decoding ahead ---- */

typedef HF_ARRAY(hf_batch) batch_list;

typedef struct {
    hf_cursor base;
    const hf_reader *reader;
    hf_cursor_options options;
    hf_scan *scan;
    const batch_list *batches; /* of the part that is being handed out, or NULL */
    size_t next_batch;
} parallel_cursor;

static void clear_batches(const hf_scan_part *part, void *owner)
{
    (void)owner;
    ((batch_list *)part->output)->count = 0;
}

static hf_status keep_batch(const hf_scan_part *part, hf_batch *batch, void *owner, hf_error *err)
{
    (void)owner;
    batch_list *batches = part->output;
    return HF_ARRAY_PUSH(batches, *batch, err);
}

static void release_batches(void *output)
{
    free(((batch_list *)output)->items);
}

static hf_status parallel_cursor_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    parallel_cursor *cursor = (parallel_cursor *)self;
    if (cursor->batches && cursor->next_batch < cursor->batches->count) {
        *batch = cursor->batches->items[cursor->next_batch++];
        return HF_OK;
    }
    hf_scan_part part;
    hf_status status = hf_scan_next(&part, cursor->scan, err);
    cursor->batches = status == HF_OK ? part.output : NULL;
    cursor->next_batch = 0;
    return status;
}

static void parallel_cursor_free(hf_cursor *self)
{
    parallel_cursor *cursor = (parallel_cursor *)self;
    hf_scan_free(cursor->scan);
    release_reader(cursor->reader, &cursor->options);
    free(cursor);
}

hf_status hf_reader_parallel_cursor(hf_cursor **out, const hf_reader *reader,
                                    const hf_cursor_options *options, hf_error *err)
{
    static const hf_cursor_ops ops = {parallel_cursor_next, parallel_cursor_free};
    if (options->whole_blocks || options->from)
        return hf_reader_cursor(out, reader, options, err);
    *out = NULL;
    parallel_cursor *cursor = malloc(sizeof *cursor);
    if (!cursor) {
        release_reader(reader, options);
        return hf_fail_memory(err);
    }
    *cursor = (parallel_cursor){.base.ops = &ops, .reader = reader, .options = *options};
    hf_scan_plan plan = {.file_count = 1,
                         .reader = reader,
                         .selection = options->selection,
                         .output_size = sizeof(batch_list),
                         .begin = clear_batches,
                         .consume = keep_batch,
                         .release_output = release_batches,
                         .keep_batches = true,
                         .checks_cells = options->checks_cells};
    hf_status status = hf_scan_create(&cursor->scan, reader->context, &plan, NULL, err);
    if (status < 0)
        parallel_cursor_free(&cursor->base);
    else
        *out = &cursor->base;
    return status;
}
