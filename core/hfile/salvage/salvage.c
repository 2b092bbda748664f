#include "core/hfile/salvage/salvage.h"

#include "core/hfile/read/seek.h"
#include "core/hfile/salvage/blocks.h"

#define READ_AHEAD (256 * HF_KIB)
#define NESTED "the block here belongs to an HFile inside a value"
#define START_MISSING "the start of the file is missing"

typedef struct {
    hf_cursor cursor;
    hf_salvage_account *account;
    hf_context *context;
    hf_reader *reader; /* NULL without a trailer; otherwise it owns the source */
    hf_source *source;
    hf_block_guess guess;
    hf_walk walk;

    int64_t last_data; /* the offset of the last sound data block, or -1 */
    /* How far its header's idea of the block before it was off. Unknown just after a loss. */
    int64_t shift;
    bool knows_shift;
    hf_held_cell last_cell;
    hf_own_blocks own;
    bool is_in_place;  /* the index is where the trailer says, so no bytes were cut out or put in */
    bool can_seek;     /* by that index */
    bool has_chain;    /* a header has named the block before it, which not every writer's do */
    bool after_damage; /* the walk was led here by the header of a damaged block */
    /* The last block's offset, if nothing vouched for its size; otherwise where the walk is. */
    uint64_t search_from;
    bool past_data; /* a sound block that only follows the data was met, with no damage before it */

    bool in_gap; /* there has been damage since the last sound data block */
    uint64_t gap_start;
    hf_error gap_cause;
} salvage;

/* ---- Losses ---- */

static void open_gap(salvage *self, uint64_t offset, const hf_error *cause)
{
    if (self->in_gap)
        return;
    self->in_gap = true;
    self->gap_start = offset;
    self->gap_cause = *cause;
}

static const hf_key *keep_key(hf_arena *arena, const hf_key *key)
{
    hf_key *kept = key ? hf_arena_array(arena, 1, sizeof *kept) : NULL;
    if (kept)
        *kept = hf_key_copy(arena, key);
    return kept;
}

static hf_status record_loss(salvage *self, uint64_t end, const hf_key *before, hf_error *err)
{
    hf_arena *arena = &self->account->arena;
    hf_loss loss = {
        .offset = self->gap_start,
        .size = end - self->gap_start,
        .cause = hf_arena_printf(arena, "%s", self->gap_cause.message),
        .after = keep_key(arena, self->last_cell.present ? &self->last_cell.cell.key : NULL),
        .before = keep_key(arena, before),
    };
    HF_TRY(hf_arena_check(arena, err));
    return HF_ARRAY_PUSH(&self->account->losses, loss, err);
}

static void open_gap_because(salvage *self, uint64_t offset, const char *why)
{
    hf_error cause;
    hf_error_set(&cause, HF_EDATA, NULL, -1, "%s", why);
    open_gap(self, offset, &cause);
}

static hf_status accept_block(salvage *self, const hf_block *block, hf_batch *batch, hf_error *err)
{
    bool has_headers = block->header_size > 0;
    if (has_headers && !self->reader && self->last_data < 0 && block->previous >= 0)
        open_gap_because(self, 0, START_MISSING);
    int64_t shift = self->last_data < 0 ? 0 : HF_MAX(block->previous, -1) - self->last_data;
    if (has_headers && self->knows_shift && shift > self->shift)
        open_gap_because(self, block->offset, "whole blocks have been cut out of the file");
    /* Damage that lies between two neighbouring data blocks hit only an index or a bloom. */
    bool follows_loss = self->in_gap && (!has_headers || block->previous != self->last_data);
    if (follows_loss)
        HF_TRY(record_loss(self, block->offset, batch->count ? &batch->cells[0].key : NULL, err));
    self->shift = shift;
    self->knows_shift = !follows_loss;
    self->in_gap = self->past_data = false;
    self->last_data = (int64_t)block->offset;

    self->account->cells += batch->count;
    if (block->checksum_type == HF_CHECKSUM_NONE)
        self->account->unverified_cells += batch->count;
    batch->path = self->account->path;
    batch->offset = (int64_t)block->offset;
    return batch->count ? hf_hold_key(&self->last_cell, &batch->cells[batch->count - 1].key, err)
                        : HF_OK;
}

static hf_status finish(salvage *self, hf_error *err)
{
    const hf_salvage_account *account = self->account;
    const hf_trailer *trailer = self->reader ? &self->reader->trailer : NULL;
    /* A file that is cut short may end with the trailer of one that lay in its last block. */
    if (self->in_gap && self->own.damaged_end > self->walk.end && !self->is_in_place &&
        self->own.last_written > self->last_data - self->own.origin)
        trailer = NULL;
    bool saw_last_block =
        trailer && self->last_data >= 0 && trailer->last_data_offset == self->last_data;
    bool lacks_last_block = trailer && !saw_last_block && account->losses.count == 0 &&
                            trailer->cell_count > account->cells;
    if (lacks_last_block)
        open_gap_because(self, self->walk.end,
                         "the trailer counts more cells than the blocks hold");
    else if (self->past_data || saw_last_block ||
             (trailer && !self->in_gap && trailer->cell_count == account->cells))
        return HF_END;
    open_gap_because(self, self->walk.end, "the file ends before its index");
    if (!account->is_hfile)
        hf_error_set(&self->gap_cause, HF_EDATA, NULL, -1, "it holds no block of an HFile");
    HF_TRY(record_loss(self, self->walk.end, NULL, err));
    return HF_END;
}

/* ---- Walking ---- */

/* HF_END if the index cannot say whether it has a block with this key at the offset. */
static hf_status ask_index(bool *listed, salvage *self, uint64_t offset, const hf_key *key,
                           hf_error *err)
{
    if (!self->can_seek)
        return HF_END;
    hf_extent extent;
    hf_status status = hf_reader_locate_from(&extent, self->reader, key, HF_NO_BYTES, err);
    *listed = status == HF_OK && extent.start == offset;
    if (!hf_is_data_fault(status))
        return status;
    /* It leads to a damaged block, which is another; or a block of the index itself is damaged. */
    return self->reader->trailer.index_levels > 1 ? HF_END : HF_OK;
}

/* A block between two damaged places has only the index to vouch for it, or its likeness. */
static hf_status check_lone_block(salvage *self, const hf_block *block, const hf_batch *batch,
                                  const hf_block_guess *before, hf_error *err)
{
    const hf_key *first = &batch->cells[0].key, *last = &self->last_cell.cell.key;
    bool own = false;
    hf_status status = ask_index(&own, self, block->offset, first, err);
    if (status == HF_OK && !own)
        status = ask_index(&own, self, block->offset, &batch->cells[batch->count - 1].key, err);
    HF_TRY(status);
    if (status == HF_END)
        own = !self->last_cell.present ||
              (self->guess.format.compression == before->format.compression &&
               hf_bytes_equal(last->family, first->family) &&
               hf_key_compare_by(self->account->order, last, first) <= 0);
    if (own)
        return HF_OK;
    self->guess.format.compression = before->format.compression;
    self->guess.layout = before->layout;
    self->guess.layout_is_declared = before->layout_is_declared;
    self->after_damage = true;
    return hf_fail(err, HF_EDATA, NESTED);
}

static hf_status read_block(hf_batch *batch, salvage *self, const hf_block *block, hf_error *err)
{
    hf_bytes stored;
    HF_TRY(hf_walk_read(&stored, &self->walk, block, err));
    HF_TRY(hf_block_verify(block, stored, err));
    if (!hf_block_holds_cells(block->type))
        return HF_OK;
    hf_block_guess before = self->guess;
    hf_status status = hf_guess_cells(batch, &self->guess, block, stored, err);
    if (status == HF_OK && batch->count && block->offset < self->own.lone_end)
        return check_lone_block(self, block, batch, &before, err);
    if (status == HF_EDATA && !self->reader && block->checksum_type != HF_CHECKSUM_NONE)
        return hf_fail(err, HF_EDATA,
                       "the block is intact, but fits no codec; if the file is encrypted, its key "
                       "was lost with its trailer");
    return status;
}

static void note_header(salvage *self, const hf_block *block, bool is_sound)
{
    /* One damaged header that leads to another may have led into a value. */
    if (!is_sound && self->after_damage)
        return;
    *(is_sound ? &self->own.sound_end : &self->own.damaged_end) = block->offset + block->size;
    if (hf_block_holds_cells(block->type))
        self->own.last_written = (int64_t)block->offset - self->own.origin;
    self->after_damage = !is_sound;
}

static hf_status visit_block(hf_batch *batch, salvage *self, const hf_block *block, hf_error *err)
{
    self->account->is_hfile = true;
    hf_status status = read_block(batch, self, block, err);
    if (status < 0 && !hf_is_data_fault(status))
        return status;
    bool is_data = hf_block_holds_cells(block->type);
    bool vouched = status == HF_OK && (is_data || block->checksum_type != HF_CHECKSUM_NONE);
    note_header(self, block, status == HF_OK);
    self->search_from = vouched ? self->walk.offset : block->offset;
    if (status == HF_OK && is_data)
        return accept_block(self, block, batch, err);
    batch->count = 0;
    if (is_data) {
        open_gap(self, block->offset, err);
    } else if (status == HF_OK && self->last_data < 0 &&
               block->previous >= (int64_t)block->offset && block->header_size) {
        open_gap_because(self, 0, START_MISSING);
        self->past_data = false;
    } else if (block->type != HF_BLOCK_LEAF_INDEX && block->type != HF_BLOCK_BLOOM_CHUNK) {
        self->past_data |= !self->in_gap;
    }
    return HF_OK;
}

/* Where bytes are missing, the walk can come upon a block inside a value with no damage to see. */
static hf_status check_is_own(salvage *self, const hf_block *block, hf_error *err)
{
    if (!hf_block_holds_cells(block->type) || block->header_size == 0 || self->is_in_place)
        return HF_OK;
    bool follows = block->previous == self->own.last_written;
    self->has_chain |= follows && block->previous > 0;
    if (block->offset > 0 && !self->after_damage &&
        (follows || (block->previous <= 0 && !self->has_chain)))
        return HF_OK;
    hf_bytes stored;
    hf_status status = hf_walk_read(&stored, &self->walk, block, err);
    if (status < 0 || hf_block_verify(block, stored, err) < 0)
        return status < 0 && !hf_is_data_fault(status) ? status : HF_OK;
    bool own;
    self->walk.offset = block->offset;
    HF_TRY(hf_is_own_block(&own, &self->own, &self->walk, err));
    if (!own)
        return hf_fail(err, HF_EDATA, NESTED);
    self->walk.offset += block->size;
    return HF_OK;
}

static hf_status step(hf_batch *batch, salvage *self, hf_error *err)
{
    hf_block block = {0};
    hf_status status = hf_walk_next(&block, &self->walk, err);
    if (status == HF_EDATA && block.offset + block.size > self->walk.end && err->id &&
        strcmp(err->id, "block.truncated") == 0)
        note_header(self, &block, false);
    if (status == HF_OK)
        status = check_is_own(self, &block, err);
    if (status == HF_OK)
        return visit_block(batch, self, &block, err);
    if (status == HF_END)
        return finish(self, err);
    if (!hf_is_data_fault(status))
        return status;
    open_gap(self, self->walk.offset, err);
    self->walk.offset = self->search_from;
    HF_TRY(hf_resync_to_own_block(&self->account->is_hfile, &self->own, &self->walk, err));
    self->after_damage = false;
    self->search_from = self->walk.offset;
    return HF_OK;
}

static hf_status salvage_next(hf_cursor *cursor, hf_batch *batch, hf_error *err)
{
    salvage *self = (salvage *)cursor;
    HF_TRY(hf_context_check(self->context, err));
    uint64_t before = self->walk.offset;
    hf_status status = step(batch, self, err);
    if (self->walk.offset > before)
        hf_progress_add(self->context, self->walk.offset - before);
    return hf_in_file(status, self->account->path, err);
}

static void salvage_free(hf_cursor *cursor)
{
    salvage *self = (salvage *)cursor;
    hf_walk_release(&self->walk);
    hf_read_scratch_release(&self->guess.scratch);
    hf_held_release(&self->last_cell);
    if (self->reader)
        hf_reader_free(self->reader);
    else
        hf_source_free(self->source);
    free(self);
}

/* ---- Opening ---- */

/* Gives the source to a reader, unless the trailer is beyond use. */
static hf_status begin_reader(salvage *self, hf_error *err)
{
    uint64_t size = hf_source_size(self->source);
    size_t tail_size = (size_t)HF_MIN(size, HF_TRAILER_MAX_SIZE);
    hf_bytes tail;
    HF_TRY(hf_window_view(&tail, &self->walk.window, self->source, size - tail_size, tail_size, 0,
                          err));
    hf_trailer trailer;
    hf_status status = hf_trailer_parse(&trailer, tail, size, &self->account->arena, err);
    if (status < 0)
        return status == HF_ENOMEM ? status : HF_OK;
    hf_source *source = self->source;
    self->source = NULL;
    HF_TRY(hf_reader_begin(&self->reader, self->context, source, err));
    self->source = source;
    return HF_OK;
}

static hf_status overlook_damage(hf_status status)
{
    return hf_is_data_fault(status) || status == HF_EUNSUPPORTED ? HF_OK : status;
}

/* Takes what the trailer and the file info can still say as the first guess. */
static hf_status consult_reader(salvage *self, hf_error *err)
{
    hf_reader *reader = self->reader;
    hf_status status = hf_reader_load(reader, HF_LOAD_FORMAT, err);
    HF_TRY(overlook_damage(status));
    self->guess.format = reader->format;
    if (status < 0 && reader->format.encrypted)
        HF_TRY(hf_data_key_unwrap(&self->guess.format.key, self->context,
                                  reader->trailer.wrapped_key, err));
    if (status == HF_OK) {
        status = hf_reader_load(reader, HF_LOAD_INDEXES, err);
        HF_TRY(overlook_damage(status));
        self->is_in_place = status == HF_OK;
        status = hf_reader_load(reader, HF_LOAD_FILE_INFO, err);
        HF_TRY(overlook_damage(status));
    }
    if (status == HF_OK) {
        self->guess.layout = reader->layout;
        self->guess.layout_is_declared = true;
        self->account->order = reader->order;
        self->can_seek = self->is_in_place && reader->order == HF_ORDER_CELL;
    }
    self->account->is_hfile = true;
    self->account->declared_cells = (int64_t)HF_MIN(reader->trailer.cell_count, INT64_MAX);
    hf_walk_release(&self->walk);
    self->walk = hf_reader_walk(reader, 0);
    return HF_OK;
}

/*
 * Block headers are those of version 2.0 only if none of the longer kind is to be found. The
 * trailer's word is not enough, as one flipped bit there would switch the checksums off.
 */
static hf_status find_header_form(salvage *self, hf_error *err)
{
    hf_walk *walk = &self->walk;
    hf_version declared = self->guess.format.version;
    self->guess.format.version = HF_CURRENT_VERSION;
    hf_block block = {0};
    hf_status status = hf_walk_next(&block, walk, err);
    HF_TRY(overlook_damage(status));
    if (status < 0 && !self->reader) {
        hf_bytes start = hf_buffer_bytes(&walk->window.bytes);
        self->account->is_hfile = hf_block_type_of(&block.type, start);
        HF_TRY(hf_resync_to_own_block(&self->account->is_hfile, &HF_NO_BLOCKS_YET, walk, err));
        declared = walk->offset < walk->end ? HF_CURRENT_VERSION : (hf_version){2, 0};
    }
    if (status < 0)
        self->guess.format.version = declared;
    walk->offset = 0;
    return HF_OK;
}

static hf_status prepare(salvage *self, hf_error *err)
{
    HF_TRY(hf_source_open(&self->source, self->context, self->account->path, err));
    self->walk.source = self->source;
    self->walk.end = hf_source_size(self->source);
    HF_TRY(begin_reader(self, err));
    if (self->reader)
        HF_TRY(consult_reader(self, err));
    self->walk.format = &self->guess.format;
    self->walk.ahead = READ_AHEAD;
    hf_source_expect(self->source, 0, self->walk.end);
    return self->guess.format.version.major == 1 ? HF_OK : find_header_form(self, err);
}

hf_status hf_salvage_open(hf_cursor **out, hf_salvage_account *account, hf_context *context,
                          const char *path, hf_error *err)
{
    static const hf_cursor_ops ops = {salvage_next, salvage_free};
    hf_salvage_account_release(account);
    account->declared_cells = -1;
    account->path = hf_arena_printf(&account->arena, "%s", path);
    salvage *self = account->path ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return hf_fail_memory(err);
    self->cursor.ops = &ops;
    self->account = account;
    self->context = context;
    self->guess.format.context = context;
    self->last_data = -1;
    self->own = HF_NO_BLOCKS_YET;
    hf_status status = hf_in_file(prepare(self, err), path, err);
    if (status < 0)
        salvage_free(&self->cursor);
    else
        *out = &self->cursor;
    return status;
}

void hf_salvage_account_release(hf_salvage_account *account)
{
    free(account->losses.items);
    hf_arena_release(&account->arena);
    *account = (hf_salvage_account){0};
}
