#include "core/ops/import/shuffle.h"

#include "core/codec/checksum.h"
#include "core/io/io.h"
#include "core/sort/runs.h"

#define SUM_SIZE 8
#define FRAME_RECORDS HF_MIB
#define MAX_WAITING (16 * HF_MIB)

/* The columns count too, so that frames made under other options are refused. */
static uint64_t sum_of_columns(const hf_known_columns *known)
{
    uint64_t sum = 0;
    for (const hf_key *key = known->keys; key != HF_PAST(known->keys, known->count); key++) {
        uint8_t timestamp[8];
        hf_store_be64(timestamp, (uint64_t)key->timestamp);
        sum = hf_crc64(sum, key->family);
        sum = hf_crc64(sum, hf_bytes_at(timestamp, sizeof timestamp));
        sum = hf_crc64(sum, key->qualifier);
    }
    return sum;
}

static hf_status emit_frame(hf_shuffler *shuffler, size_t region, hf_error *err)
{
    hf_buffer *frame = &shuffler->frame, *records = &shuffler->waiting[region];
    frame->len = 0;
    if (!hf_buffer_extend(frame, HF_FRAME_HEAD_SIZE + SUM_SIZE))
        return hf_fail_memory(err);
    HF_TRY(hf_run_pack(frame, hf_buffer_bytes(records), err));
    hf_bytes packed = hf_bytes_after(hf_buffer_bytes(frame), HF_FRAME_HEAD_SIZE + SUM_SIZE);
    hf_store_frame_head(frame->ptr, (uint32_t)region, frame->len - HF_FRAME_HEAD_SIZE);
    hf_store_be64(frame->ptr + HF_FRAME_HEAD_SIZE,
                  hf_crc64(sum_of_columns(shuffler->known), packed));
    shuffler->waiting_size -= records->len;
    hf_buffer_release(records);
    return shuffler->emit(hf_buffer_bytes(frame), shuffler->state, err);
}

hf_status hf_shuffler_flush(hf_shuffler *shuffler, hf_error *err)
{
    for (size_t region = 0; shuffler->waiting_size > 0; region++) {
        if (shuffler->waiting[region].len > 0)
            HF_TRY(emit_frame(shuffler, region, err));
    }
    return HF_OK;
}

hf_status hf_shuffler_add(hf_bytes records, void *state, hf_error *err)
{
    hf_shuffler *shuffler = state;
    if (!shuffler->waiting)
        shuffler->waiting = calloc(shuffler->splits->count + 1, sizeof *shuffler->waiting);
    if (!shuffler->waiting)
        return hf_fail_memory(err);
    while (records.len > 0) {
        size_t size = hf_record_size(records.ptr);
        size_t region = hf_splits_region_of(shuffler->splits, hf_record_row(records.ptr));
        hf_buffer *waiting = &shuffler->waiting[region];
        hf_buffer_append(waiting, hf_bytes_at(records.ptr, size));
        HF_TRY(hf_buffer_check(waiting, err));
        shuffler->waiting_size += size;
        if (waiting->len >= FRAME_RECORDS)
            HF_TRY(emit_frame(shuffler, region, err));
        records = hf_bytes_after(records, size);
    }
    return shuffler->waiting_size > MAX_WAITING ? hf_shuffler_flush(shuffler, err) : HF_OK;
}

void hf_shuffler_release(hf_shuffler *shuffler)
{
    for (size_t region = 0; shuffler->waiting && region <= shuffler->splits->count; region++)
        hf_buffer_release(&shuffler->waiting[region]);
    free(shuffler->waiting);
    hf_buffer_release(&shuffler->frame);
}

struct frame_reader {
    hf_stream *stream;
    const hf_known_columns *known;
    hf_buffer payload, records;
};

static hf_status refuse_frame(hf_error *err)
{
    return hf_fail_fix(err, HF_EDATA,
                       "pass on whole frames from --shuffle map, and give both steps the same "
                       "options, with those that the plan adds",
                       "a frame is cut short, damaged, or was made with other options");
}

/* A length is believed only as far as bytes arrive. */
static hf_status read_payload(struct frame_reader *reader, size_t length, hf_error *err)
{
    for (reader->payload.len = 0; reader->payload.len < length;) {
        size_t size = HF_MIN(length - reader->payload.len, FRAME_RECORDS), got;
        uint8_t *to = hf_buffer_extend(&reader->payload, size);
        if (!to)
            return hf_fail_memory(err);
        HF_TRY(hf_stream_read(&got, reader->stream, to, size, err));
        if (got < size)
            return refuse_frame(err);
    }
    return HF_OK;
}

static hf_status pass_on_payload(struct frame_reader *reader, hf_record_sink *sink, void *state,
                                 hf_error *err)
{
    if (reader->payload.len < SUM_SIZE)
        return refuse_frame(err);
    hf_bytes packed = hf_bytes_after(hf_buffer_bytes(&reader->payload), SUM_SIZE);
    if (hf_load_be64(reader->payload.ptr) != hf_crc64(sum_of_columns(reader->known), packed))
        return refuse_frame(err);
    while (packed.len > 0) {
        HF_TRY(hf_run_unpack_block(&reader->records, &packed, err));
        if (!hf_records_well_formed(hf_buffer_bytes(&reader->records), reader->known))
            return refuse_frame(err);
        HF_TRY(sink(hf_buffer_bytes(&reader->records), state, err));
    }
    return HF_OK;
}

static hf_status read_frames(struct frame_reader *reader, size_t region, hf_record_sink *sink,
                             void *state, hf_error *err)
{
    for (;;) {
        uint8_t head[HF_FRAME_HEAD_SIZE];
        size_t got;
        HF_TRY(hf_stream_read(&got, reader->stream, head, sizeof head, err));
        if (got < sizeof head)
            return got == 0 ? HF_OK : refuse_frame(err);
        HF_TRY(read_payload(reader, hf_load_be32(head + 4), err));
        if (hf_load_be32(head) == region)
            HF_TRY(pass_on_payload(reader, sink, state, err));
    }
}

hf_status hf_shuffle_read(hf_context *context, const char *path, size_t region,
                          const hf_known_columns *known, hf_record_sink *sink, void *state,
                          hf_error *err)
{
    struct frame_reader reader = {.known = known};
    HF_TRY(hf_stream_open(&reader.stream, context, path, err));
    hf_status status = read_frames(&reader, region, sink, state, err);
    hf_stream_free(reader.stream);
    hf_buffer_release(&reader.payload);
    hf_buffer_release(&reader.records);
    return status;
}
