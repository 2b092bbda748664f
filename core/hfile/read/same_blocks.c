#include "core/hfile/read/same_blocks.h"

#include "core/hfile/read/pass.h"

typedef struct {
    const hf_reader *reader, *other;
    hf_pass pass, other_pass;
    hf_read_scratch scratch;
    uint64_t cell_count, size;
} reading;

static bool read_alike(const hf_reader *a, const hf_reader *b)
{
    const hf_cell_layout *left = &a->layout, *right = &b->layout;
    return a->format.version.major == b->format.version.major &&
           a->format.version.minor == b->format.version.minor &&
           a->format.compression == b->format.compression && !a->format.encrypted &&
           !b->format.encrypted && a->order == b->order && left->encoding == right->encoding &&
           left->tags == right->tags && left->compressed_tags == right->compressed_tags &&
           left->seqids == right->seqids && left->skip_seqids == right->skip_seqids &&
           left->raw_keys == right->raw_keys;
}

static hf_status match_block(reading *self, hf_bytes stored, hf_error *err)
{
    hf_block block;
    hf_bytes other;
    hf_status status = hf_pass_next(&block, &self->other_pass, self->other, err);
    if (status != HF_OK)
        return status;
    HF_TRY(hf_walk_read(&other, &self->other_pass.walk, &block, err));
    return hf_bytes_equal(stored, other) ? HF_OK : HF_END;
}

static hf_status take_block(reading *self, const hf_block *block, hf_batch_rewrite *take,
                            void *state, hf_error *err)
{
    hf_bytes stored;
    hf_batch batch;
    HF_TRY(hf_walk_read(&stored, &self->pass.walk, block, err));
    hf_status status = self->other ? match_block(self, stored, err) : HF_OK;
    if (status != HF_OK)
        return status;
    HF_TRY(hf_pass_decode(&batch, &self->cell_count, self->reader, NULL, block, stored,
                          &self->scratch, err));
    self->size += block->size;
    return batch.count ? take(&batch, state, err) : HF_OK;
}

static hf_status take_blocks(reading *self, hf_row_range rows, hf_batch_rewrite *take, void *state,
                             hf_error *err)
{
    hf_cursor_options options = {.selection = &(hf_selection){.rows = rows}};
    const hf_walk *walk = &self->pass.walk, *other = &self->other_pass.walk;
    HF_TRY(hf_pass_begin(&self->pass, self->reader, &options, err));
    if (self->other) {
        HF_TRY(hf_pass_begin(&self->other_pass, self->other, &options, err));
        if (walk->end - walk->offset != other->end - other->offset)
            return HF_END;
    }
    hf_block block;
    hf_status status;
    while ((status = hf_pass_next(&block, &self->pass, self->reader, err)) == HF_OK) {
        if ((status = take_block(self, &block, take, state, err)) != HF_OK)
            return status;
    }
    HF_TRY(status);
    if (self->pass.whole)
        HF_TRY(hf_pass_check_trailer(self->reader, &self->pass.span, self->cell_count, err));
    if (self->other_pass.whole)
        HF_TRY(hf_pass_check_trailer(self->other, &self->other_pass.span, self->cell_count, err));
    hf_progress_add(self->reader->context, 2 * self->size);
    return HF_OK;
}

hf_status hf_read_same_blocks(const hf_reader *reader, const hf_reader *other, hf_row_range rows,
                              hf_batch_rewrite *take, void *state, hf_error *err)
{
    /* The blocks of version 1 have no headers, so only its index says what they are. */
    if (other && (!read_alike(reader, other) || reader->format.version.major == 1))
        return HF_END;
    reading self = {reader, other, .scratch.decoder.checks_cells = true};
    hf_status status = take_blocks(&self, rows, take, state, err);
    hf_walk_release(&self.pass.walk);
    hf_walk_release(&self.other_pass.walk);
    hf_read_scratch_release(&self.scratch);
    return status;
}
