#include "core/hfile/read/row_count.h"

#include "core/base/difference.h"
#include "core/base/padded.h"
#include "core/hfile/read/pass.h"

#define LENGTHS_SIZE 8
#define TIME_AND_TYPE_SIZE 9

typedef struct {
    hf_bytes family;
    hf_row_range rows;
    int64_t earliest;
    bool has_entered, is_inside; /* the range */
    hf_row_count count;
    uint64_t stored; /* cells, in the range or not */
    hf_held_cell last;
} counter;

static HF_ALWAYS_INLINE void begin_row(counter *self, hf_bytes row)
{
    self->has_entered = self->has_entered || hf_bytes_compare(row, self->rows.start) >= 0;
    self->is_inside =
        self->has_entered && (!self->rows.stop.len || hf_bytes_compare(row, self->rows.stop) < 0);
    self->count.rows += self->is_inside;
}

/* `before` is NULL at the start. */
static HF_ALWAYS_INLINE bool take_key(counter *self, const hf_key *before, const hf_key *key)
{
    if (key->type != HF_TYPE_PUT || key->timestamp < self->earliest ||
        !hf_bytes_same(key->family, self->family))
        return false;
    int order = before ? hf_compare_padded(before->row, key->row) : -1;
    if (order < 0)
        begin_row(self, key->row);
    else if (order == 0)
        order = hf_compare_padded(before->qualifier, key->qualifier);
    self->count.columns += self->is_inside && order < 0;
    self->count.cells += self->is_inside;
    self->stored++;
    return order < 0 || (order == 0 && before->timestamp >= key->timestamp);
}

static const hf_key *last_key(const counter *self)
{
    return self->last.present ? &self->last.cell.key : NULL;
}

static hf_status take_batch(counter *self, const hf_batch *batch, hf_error *err)
{
    const hf_key *before = last_key(self);
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++].key)
        if (batch->cells[i].tags.len || !take_key(self, before, &batch->cells[i].key))
            return HF_END;
    return batch->count ? hf_hold_key(&self->last, before, err) : HF_OK;
}

/* Where a pass through a block without an encoding stands. */
typedef struct {
    const uint8_t *at, *end;
    hf_bytes before; /* the last key */
} place;

/* The commonest cells by far open a further column of the row, and have no tags or sequence id. */
static HF_ALWAYS_INLINE uint64_t pass_columns(place *here, size_t names, size_t extras,
                                              int64_t earliest)
{
    for (uint64_t count = 0;; count++) {
        const uint8_t *key = here->at + LENGTHS_SIZE, *other = here->before.ptr;
        uint64_t key_size = hf_load_be32(here->at), size = key_size + hf_load_be32(here->at + 4);
        if (key_size < HF_KEY_OVERHEAD || (ptrdiff_t)(size + extras) > here->end - key)
            return count;
        size_t stem = key_size - TIME_AND_TYPE_SIZE;
        size_t shorter = HF_MIN(stem, here->before.len - TIME_AND_TYPE_SIZE);
        size_t common = hf_first_difference(other, key, shorter);
        if (common < names || common >= shorter || key[common] < other[common] ||
            key[stem + 8] != HF_TYPE_PUT || (int64_t)hf_load_be64(key + stem) < earliest ||
            (extras > 0 && hf_load_be32(key + size) >> (32 - 8 * extras) != 0))
            return count;
        here->before = hf_bytes_at(key, key_size);
        here->at = key + size + extras;
    }
}

static HF_ALWAYS_INLINE hf_status take_plain_cells(counter *self, hf_bytes payload,
                                                   const hf_cell_layout *layout, size_t extras,
                                                   hf_error *err)
{
    place here = {payload.ptr, payload.ptr + payload.len, {0}};
    hf_key before = self->last.cell.key, key;
    for (bool has_before = self->last.present; here.at < here.end; has_before = true) {
        const uint8_t *start = here.at + LENGTHS_SIZE;
        uint64_t key_size = hf_load_be32(here.at), size = key_size + hf_load_be32(here.at + 4);
        if ((ptrdiff_t)(size + extras) > here.end - start ||
            (layout->tags && hf_load_be16(start + size)) ||
            !hf_key_parse(&key, hf_bytes_at(start, key_size)) ||
            !take_key(self, has_before ? &before : NULL, &key))
            return HF_END;
        here.before = hf_bytes_at(start, key_size);
        here.at = start + size + extras;
        if (layout->seqids && here.at[-1] && !layout->skip_seqids) {
            hf_wire wire = {here.at - 1, (size_t)(here.end - here.at) + 1, false};
            hf_wire_vlong(&wire);
            if (wire.failed)
                return HF_END;
            here.at = wire.at;
        }
        size_t names = (size_t)(key.qualifier.ptr - start);
        uint64_t passed = pass_columns(&here, names, extras, self->earliest);
        self->count.columns += self->is_inside ? passed : 0;
        self->count.cells += self->is_inside ? passed : 0;
        self->stored += passed;
        before = key;
        before.qualifier =
            hf_bytes_at(here.before.ptr + names, here.before.len - TIME_AND_TYPE_SIZE - names);
        before.timestamp =
            (int64_t)hf_load_be64(here.before.ptr + here.before.len - TIME_AND_TYPE_SIZE);
    }
    return payload.len ? hf_hold_key(&self->last, &before, err) : HF_OK;
}

static hf_status take_block(counter *self, const hf_reader *reader, const hf_block *block,
                            hf_bytes stored, hf_read_scratch *scratch, hf_error *err)
{
    const hf_cell_layout *layout = &reader->layout;
    if (block->type != HF_BLOCK_DATA || layout->encoding != HF_ENCODING_NONE ||
        reader->trailer.version.major == 1) {
        hf_batch batch;
        uint64_t cell_count = 0;
        HF_TRY(hf_pass_decode(&batch, &cell_count, reader, NULL, block, stored, scratch, err));
        return take_batch(self, &batch, err);
    }
    hf_bytes payload;
    HF_TRY(hf_reader_unpack(&payload, reader, block, stored, &scratch->unpacking, err));
    /* A constant gives the usual layout a loop of its own. */
    return layout->tags && layout->seqids
               ? take_plain_cells(self, payload, layout, 3, err)
               : take_plain_cells(self, payload, layout, 2U * layout->tags + layout->seqids, err);
}

static hf_status take_blocks(counter *self, hf_pass *pass, const hf_reader *reader,
                             hf_read_scratch *scratch, hf_error *err)
{
    hf_block block;
    hf_status status;
    uint64_t size = 0;
    while ((status = hf_pass_next(&block, pass, reader, err)) == HF_OK) {
        hf_bytes stored;
        HF_TRY(hf_walk_read(&stored, &pass->walk, &block, err));
        if ((status = take_block(self, reader, &block, stored, scratch, err)) != HF_OK)
            return status;
        size += block.size;
    }
    HF_TRY(status);
    hf_progress_add(reader->context, size);
    return pass->whole ? hf_pass_check_trailer(reader, &pass->span, self->stored, err) : HF_OK;
}

hf_status hf_reader_count_rows(hf_row_count *count, const hf_reader *reader, hf_row_range sought,
                               hf_row_range rows, int64_t earliest, hf_error *err)
{
    counter self = {reader->last_key.family, rows, .earliest = earliest};
    hf_read_scratch scratch = {0};
    hf_pass pass;
    hf_cursor_options options = {.selection = &(hf_selection){.rows = sought}};
    hf_status status = hf_pass_begin(&pass, reader, &options, err);
    if (status == HF_OK)
        status = take_blocks(&self, &pass, reader, &scratch, err);
    *count = self.count;
    hf_walk_release(&pass.walk);
    hf_read_scratch_release(&scratch);
    hf_held_release(&self.last);
    return status;
}
