/*
 * The work that every cell costs the appending thread: its order, the bloom filters, the tally and
 * a copy in plain form. Encoding and compression happen later, on any thread.
 */
#include "core/base/padded.h"
#include "core/hfile/write/writer_state.h"

/* The two lengths before the key, the tags' length and the longest sequence id. */
#define MOST_FRAMING (8 + 2 + HF_VARINT_MAX)
/* What HBase's measure of the biggest cell adds: its three lengths. */
#define BIGGEST_CELL_FRAMING 12

/* How far a key is from the one before. */
typedef enum {
    SAME_KEY,
    NEW_VERSION,
    NEW_COLUMN,
    NEW_ROW,
    SUSPECT, /* not in byte order, or of another family */
} key_step;

static HF_ALWAYS_INLINE int compare(hf_bytes a, hf_bytes b, bool padded)
{
    return padded ? hf_compare_padded(a, b) : hf_bytes_compare(a, b);
}

static HF_ALWAYS_INLINE key_step step_between(const hf_key *previous, const hf_key *key,
                                              bool padded)
{
    if (HF_UNLIKELY(padded ? !hf_equal_padded(previous->family, key->family)
                           : !hf_bytes_equal(previous->family, key->family)))
        return SUSPECT;
    int order = compare(previous->row, key->row, padded);
    if (order != 0)
        return order < 0 ? NEW_ROW : SUSPECT;
    order = compare(previous->qualifier, key->qualifier, padded);
    if (order != 0)
        return order < 0 ? NEW_COLUMN : SUSPECT;
    if (previous->timestamp != key->timestamp)
        return previous->timestamp > key->timestamp ? NEW_VERSION : SUSPECT;
    return previous->type > key->type   ? NEW_VERSION
           : previous->type < key->type ? SUSPECT
                                        : SAME_KEY;
}

static HF_ALWAYS_INLINE uint8_t *put(uint8_t *to, hf_bytes bytes, bool padded)
{
    return padded ? hf_put_padded(to, bytes) : hf_bytes_put(to, bytes);
}

/* Writes the cell in plain form, but for its tags and sequence id. */
static HF_ALWAYS_INLINE uint8_t *put_key_and_value(uint8_t *to, const hf_cell *restrict cell,
                                                   bool padded)
{
    const hf_key *key = &cell->key;
    hf_store_be64(to, (uint64_t)hf_key_size(key) << 32 | cell->value.len);
    hf_store_be16(to + 8, (uint16_t)key->row.len);
    uint8_t *family = to + 11 + key->row.len;
    /* Most keys come from a block, where the three lie as they will here. */
    if ((uintptr_t)key->family.ptr == (uintptr_t)key->row.ptr + key->row.len + 1 &&
        (uintptr_t)key->qualifier.ptr == (uintptr_t)key->family.ptr + key->family.len && padded) {
        to = put(to + 10, hf_bytes_at(key->row.ptr, hf_key_size(key) - HF_KEY_OVERHEAD + 1), true);
    } else {
        put(to + 10, key->row, padded);
        to = put(put(family, key->family, padded), key->qualifier, padded);
    }
    family[-1] = (uint8_t)key->family.len;
    hf_store_be64(to, (uint64_t)key->timestamp);
    to[8] = key->type;
    return put(to + 9, cell->value, padded);
}

static size_t open_size(const hf_writer *writer)
{
    return writer->blocks.content->len - writer->blocks.open_start + writer->row_index_size;
}

/* The least step after which a key is new to the general filter; SUSPECT if there is none. */
static key_step bloom_step(const hf_writer *writer)
{
    hf_bloom_kind kind = writer->bloom.bloom.kind;
    return kind == HF_BLOOM_NONE ? SUSPECT : kind == HF_BLOOM_ROWCOL ? NEW_COLUMN : NEW_ROW;
}

static size_t row_index_share(const hf_writer *writer)
{
    return writer->settings.encoding == HF_ENCODING_ROW_INDEX_V1 ? 4 : 0;
}

/* ---- Any cell ---- */

/* Equal keys stay together, as a seek would miss those in the earlier block. */
static bool starts_block(const hf_writer *writer, key_step step)
{
    return (open_size(writer) >= writer->settings.block_size && step != SAME_KEY) ||
           writer->last_key_size == 0;
}

/* A Put without tags that no limit concerns, as nearly all cells are. */
static HF_ALWAYS_INLINE bool is_ordinary(const hf_cell *cell, size_t largest)
{
    return cell->key.type == HF_TYPE_PUT && cell->tags.len == 0 &&
           hf_key_size(&cell->key) + cell->value.len <= largest &&
           (cell->key.timestamp | (int64_t)cell->seqid) >= 0;
}

/* Whether a reader with the same limit on blocks could unpack and decode one with this cell too. */
static bool fits_block(const hf_writer *writer, const hf_cell *cell, key_step step)
{
    size_t limit = writer->max_block_size;
    bool joins = !starts_block(writer, step);
    uint64_t used = joins ? open_size(writer) : 0;
    uint64_t cells = 1 + (joins ? writer->counts.count - writer->cells_before_block : 0);
    uint64_t size = used + hf_key_size(&cell->key) + cell->value.len + cell->tags.len +
                    MOST_FRAMING + cells * sizeof(hf_cell);
    /* Keys are rebuilt in chunks, which may be left half empty. */
    if (writer->settings.encoding != HF_ENCODING_NONE)
        size += used + HF_MIN(limit / 2, 128 * HF_KIB);
    return size <= limit - limit / 64; /* a codec can make a block grow */
}

/* Refuses the cell, or says how far it is from the last. */
static hf_status admit(key_step *step, const hf_writer *writer, const hf_cell *cell, hf_error *err)
{
    hf_key last;
    const hf_key *previous = hf_writer_last_key(&last, writer) ? &last : NULL;
    *step = previous ? step_between(previous, &cell->key, false) : SUSPECT;
    if (*step != SUSPECT && *step != SAME_KEY && writer->settings.order == HF_ORDER_CELL &&
        is_ordinary(cell, HF_MIN(HF_MAX_ROW_LENGTH, writer->max_block_size / 16)))
        return HF_OK;
    HF_TRY(hf_writer_vet(writer, cell, previous, err));
    if (*step == SUSPECT)
        *step = previous && hf_bytes_equal(previous->row, cell->key.row) ? NEW_COLUMN : NEW_ROW;
    size_t most_equal = hf_most_for_equal_keys(writer->context);
    if (*step == SAME_KEY && open_size(writer) > writer->settings.block_size + most_equal)
        return hf_fail_equal_keys(&cell->key, most_equal, err);
    return fits_block(writer, cell, *step) ? HF_OK : hf_writer_fail_size(writer, cell, err);
}

static hf_status tally_cell(hf_writer *writer, const hf_cell *cell, uint64_t seqid, hf_error *err)
{
    hf_written_counts *counts = &writer->counts;
    const hf_key *key = &cell->key;
    counts->count++;
    counts->key_bytes += hf_key_size(key);
    counts->value_bytes += cell->value.len;
    counts->min_time = HF_MIN(counts->min_time, key->timestamp);
    counts->max_time = HF_MAX(counts->max_time, key->timestamp);
    counts->max_seqid = HF_MAX(counts->max_seqid, seqid);
    counts->max_tags = HF_MAX(counts->max_tags, cell->tags.len);
    counts->family_markers += hf_type_is_family_marker(key->type);
    if (key->type == HF_TYPE_PUT)
        counts->earliest_put = HF_MIN(counts->earliest_put, key->timestamp);
    /* These two mask all that is older, so the file matters to a read of any earlier time. */
    if (key->type == HF_TYPE_DELETE_COLUMN || key->type == HF_TYPE_DELETE_FAMILY)
        counts->min_time = HF_MIN(counts->min_time, 0);

    size_t size = BIGGEST_CELL_FRAMING + hf_key_size(key) + cell->value.len +
                  (cell->tags.len ? 2 + cell->tags.len : 0);
    if (size > counts->biggest_size) {
        counts->biggest_size = size;
        writer->biggest_key.len = 0;
        hf_key_append(&writer->biggest_key, key);
    }
    return hf_buffer_check(&writer->biggest_key, err);
}

static hf_status take(hf_writer *writer, const hf_cell *cell, key_step step, hf_error *err)
{
    const hf_write_settings *settings = &writer->settings;
    uint64_t seqid = settings->clear_seqids ? 0 : cell->seqid;
    HF_TRY(tally_cell(writer, cell, seqid, err));
    if (step >= bloom_step(writer))
        HF_TRY(hf_bloom_builder_add(&writer->bloom, &cell->key, err));
    if (hf_type_is_family_marker(cell->key.type) &&
        writer->delete_bloom.bloom.kind != HF_BLOOM_NONE)
        HF_TRY(hf_bloom_builder_add(&writer->delete_bloom, &cell->key, err));
    if (starts_block(writer, step)) {
        HF_TRY(hf_writer_start_block(writer, &cell->key, err));
        writer->cells_before_block = writer->counts.count - 1;
        step = NEW_ROW;
    }
    writer->row_index_size += step == NEW_ROW ? row_index_share(writer) : 0;

    hf_buffer *content = writer->blocks.content;
    writer->last_key_start = content->len + 8;
    writer->last_key_size = hf_key_size(&cell->key);
    uint8_t *to = hf_buffer_reserve(content, writer->last_key_size + cell->value.len +
                                                 cell->tags.len + MOST_FRAMING);
    if (!to)
        return hf_fail_memory(err);
    to = put_key_and_value(to, cell, false);
    if (settings->tags) {
        hf_store_be16(to, (uint16_t)cell->tags.len);
        to = hf_bytes_put(to + 2, cell->tags);
    }
    if (settings->seqids)
        to = hf_store_vlong(to, (int64_t)seqid);
    content->len = (size_t)(to - content->ptr);
    return HF_OK;
}

hf_status hf_writer_append(hf_writer *writer, const hf_cell *cell, hf_error *err)
{
    key_step step;
    HF_TRY(hf_writer_check_open(writer, err));
    HF_TRY(admit(&step, writer, cell, err));
    hf_status status = take(writer, cell, step, err);
    writer->closed = status < 0;
    return status;
}

/* ---- Runs of ordinary cells ---- */

/*
 * Does what `take` would for the padded cells after *last, for as long as they are ordinary, in
 * order, no bigger than any before, and within the open block. *last ends as the last one taken.
 */
static hf_status take_run(hf_writer *writer, const hf_cell **last, const hf_cell *end,
                          hf_error *err)
{
    hf_written_counts *counts = &writer->counts;
    hf_buffer *content = writer->blocks.content;
    size_t largest = HF_MIN(counts->biggest_size - BIGGEST_CELL_FRAMING, HF_MAX_ROW_LENGTH);
    size_t room =
        writer->settings.block_size - HF_MIN(open_size(writer), writer->settings.block_size);
    uint8_t *to = hf_buffer_reserve(content, room + largest + MOST_FRAMING), *last_start = NULL;
    if (!to)
        return hf_fail_memory(err);

    const key_step filtered = bloom_step(writer);
    const size_t tags_size = writer->settings.tags ? 2 : 0, row_share = row_index_share(writer);
    const size_t seqid_size = writer->settings.seqids;
    const uint64_t seqid_mask = writer->settings.clear_seqids || !seqid_size ? 0 : UINT64_MAX;
    const uint8_t *const block_end = to + room;
    size_t row_index_size = 0, key_bytes = 0, value_bytes = 0;
    int64_t min_time = INT64_MAX, max_time = counts->max_time;
    const hf_cell *restrict cell = *last + 1;
    for (; cell < end && to + row_index_size < block_end && is_ordinary(cell, largest); cell++) {
        key_step step = step_between(&cell[-1].key, &cell->key, true);
        if (HF_UNLIKELY(step == SUSPECT || step == SAME_KEY))
            break;
        if (step >= filtered)
            HF_TRY(hf_bloom_builder_add(&writer->bloom, &cell->key, err));
        row_index_size += step == NEW_ROW ? row_share : 0;
        key_bytes += hf_key_size(&cell->key);
        value_bytes += cell->value.len;
        min_time = HF_MIN(min_time, cell->key.timestamp);
        max_time = HF_MAX(max_time, cell->key.timestamp);
        last_start = to;
        to = put_key_and_value(to, cell, true);
        hf_store_be32(to, 0);
        to += tags_size;
        if (cell->seqid & seqid_mask) {
            counts->max_seqid = HF_MAX(counts->max_seqid, cell->seqid);
            to = hf_store_vlong(to, (int64_t)cell->seqid);
        } else {
            to += seqid_size;
        }
    }
    if (!last_start)
        return HF_OK;
    counts->count += (size_t)(cell - 1 - *last);
    counts->key_bytes += key_bytes;
    counts->value_bytes += value_bytes;
    counts->min_time = HF_MIN(counts->min_time, min_time);
    counts->earliest_put = HF_MIN(counts->earliest_put, min_time);
    counts->max_time = max_time;
    *last = cell - 1;
    writer->row_index_size += row_index_size;
    writer->last_key_start = (size_t)(last_start - content->ptr) + 8;
    writer->last_key_size = hf_key_size(&(*last)->key);
    content->len = (size_t)(to - content->ptr);
    return HF_OK;
}

static hf_status append_batch(hf_writer *writer, const hf_batch *batch, hf_error *err)
{
    bool in_runs = batch->padded && writer->settings.order == HF_ORDER_CELL;
    const hf_cell *end = HF_PAST(batch->cells, batch->count);
    for (const hf_cell *cell = batch->cells; cell < end; cell++) {
        HF_TRY(hf_writer_append(writer, cell, err));
        if (in_runs && cell + 1 < end && is_ordinary(cell + 1, HF_MAX_ROW_LENGTH) &&
            take_run(writer, &cell, end, err) < 0) {
            writer->closed = true;
            return hf_error_status(err);
        }
    }
    return HF_OK;
}

hf_status hf_writer_append_batch(hf_writer *writer, const hf_batch *batch, hf_error *err)
{
    hf_status status = batch->count ? append_batch(writer, batch, err) : HF_OK;
    if (hf_is_data_fault(status))
        hf_error_locate(err, batch->path, batch->offset);
    return status;
}
