#include "core/hfile/inspect/codec_trial.h"

#include <time.h>

#include "core/base/pipeline.h"
#include "core/hfile/format/block.h"
#include "core/hfile/write/writer.h"

/* BZIP2 sets these: it takes about a second for each encoding. */
#define MAX_SAMPLE_SIZE (4 * HF_MIB)
#define MAX_SAMPLED_FIELD (1 * HF_MIB)

static const hf_cell_layout plain_layout = {.tags = true, .seqids = true};

/* Every stride-th block. When these grow too large, every other one goes and the stride doubles. */
typedef struct {
    hf_context *context;
    hf_codec_trials *result;
    HF_ARRAY(hf_buffer) blocks;
    uint64_t stride, block_number;
    size_t open_size;
    hf_buffer open, family;
} sampler;

static void store_cell(hf_buffer *block, hf_cell cell)
{
    cell.key.qualifier.len = HF_MIN(cell.key.qualifier.len, MAX_SAMPLED_FIELD);
    cell.value.len = HF_MIN(cell.value.len, MAX_SAMPLED_FIELD);
    hf_buffer_append_u32(block, (uint32_t)hf_key_size(&cell.key));
    hf_buffer_append_u32(block, (uint32_t)cell.value.len);
    hf_key_append(block, &cell.key);
    hf_buffer_append(block, cell.value);
    hf_buffer_append_u16(block, (uint16_t)cell.tags.len);
    hf_buffer_append(block, hf_bytes_at(cell.tags.ptr, (uint16_t)cell.tags.len));
    hf_buffer_append_vlong(block, (int64_t)cell.seqid);
}

static void thin_out(sampler *sample)
{
    size_t kept = 0;
    for (size_t i = 0; i < sample->blocks.count; i++) {
        if (i % 2 == 0) {
            sample->blocks.items[kept++] = sample->blocks.items[i];
        } else {
            sample->result->sample_size -= sample->blocks.items[i].len;
            hf_buffer_release(&sample->blocks.items[i]);
        }
    }
    sample->blocks.count = kept;
    sample->stride *= 2;
}

static hf_status close_block(sampler *sample, hf_error *err)
{
    HF_TRY(hf_buffer_check(&sample->open, err));
    sample->result->plain_size += sample->open_size;
    sample->block_number += sample->open_size > 0;
    sample->open_size = 0;
    if (sample->open.len == 0)
        return HF_OK;
    HF_TRY(HF_ARRAY_PUSH(&sample->blocks, sample->open, err));
    sample->result->sample_size += sample->open.len;
    sample->open = (hf_buffer){0};
    if (sample->result->sample_size > MAX_SAMPLE_SIZE)
        thin_out(sample);
    return HF_OK;
}

static hf_status take_sample(sampler *sample, hf_cursor *cursor, hf_error *err)
{
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cursor, err)) == HF_OK) {
        for (const hf_cell *cell = batch.cells; cell != HF_PAST(batch.cells, batch.count); cell++) {
            if (sample->open_size >= HF_DEFAULT_BLOCK_SIZE ||
                !hf_bytes_equal(cell->key.family, hf_buffer_bytes(&sample->family))) {
                HF_TRY(close_block(sample, err));
                hf_buffer_set(&sample->family, cell->key.family);
                HF_TRY(hf_buffer_check(&sample->family, err));
            }
            sample->open_size += hf_plain_cell_size(cell, &plain_layout);
            if ((sample->block_number & (sample->stride - 1)) == 0)
                store_cell(&sample->open, *cell);
        }
    }
    return status == HF_END ? close_block(sample, err) : status;
}

typedef struct {
    hf_block_format format;
    hf_cell_layout layout;
    hf_block_scratch scratch;
    hf_decoder decoder;
    hf_buffer encoded, stored;
    double stored_size, write_time, read_time;
} bench;

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static hf_status try_block(bench *work, hf_bytes plain, hf_error *err)
{
    hf_block block = {.type = HF_BLOCK_DATA,
                      .checksum_type = HF_CHECKSUM_CRC32C,
                      .bytes_per_checksum = HF_DEFAULT_BYTES_PER_CHECKSUM};
    work->encoded.len = work->stored.len = 0;
    double start = thread_seconds();
    HF_TRY(hf_encode_block(&work->encoded, &work->layout, plain, err));
    HF_TRY(hf_block_pack(&work->stored, &block, hf_buffer_bytes(&work->encoded), &work->format,
                         &work->scratch, err));
    double written = thread_seconds();
    hf_bytes stored = hf_buffer_bytes(&work->stored), payload;
    hf_batch batch;
    HF_TRY(hf_block_verify(&block, stored, err));
    HF_TRY(hf_block_unpack(&payload, &block, stored, &work->format, &work->scratch, err));
    HF_TRY(hf_decode_block(&batch, &work->decoder, &work->layout, payload, SIZE_MAX, err));
    work->read_time += thread_seconds() - written;
    work->write_time += written - start;
    work->stored_size += (double)stored.len;
    return HF_OK;
}

static hf_status run_trial(size_t index, void *owner, hf_error *err)
{
    const sampler *sample = owner;
    hf_codec_trial *trial = &sample->result->trials.items[index];
    bench work = {.format = {.context = sample->context,
                             .version = HF_CURRENT_VERSION,
                             .compression = trial->compression,
                             .fast = trial->fast},
                  .layout = plain_layout};
    work.layout.encoding = trial->encoding;
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < sample->blocks.count; i++)
        status = try_block(&work, hf_buffer_bytes(&sample->blocks.items[i]), err);
    double size = (double)sample->result->sample_size;
    trial->size = (uint64_t)(work.stored_size * (double)sample->result->plain_size / size);
    trial->write_speed = size / HF_MAX(work.write_time, 1e-9);
    trial->read_speed = size / HF_MAX(work.read_time, 1e-9);
    hf_block_scratch_release(&work.scratch);
    hf_decoder_release(&work.decoder);
    hf_buffer_release(&work.encoded);
    hf_buffer_release(&work.stored);
    return status;
}

static hf_status list_trials(hf_codec_trials *result, hf_error *err)
{
    /* ZSTD's two framings differ by a few bytes a block, so one stands for both. */
    static const hf_codec_trial codecs[] = {
        {.compression = HF_COMPRESSION_NONE},
        {.compression = HF_COMPRESSION_SNAPPY},
        {.compression = HF_COMPRESSION_LZ4},
        {.compression = HF_COMPRESSION_LZO},
        {.compression = HF_COMPRESSION_ZSTD},
        {.compression = HF_COMPRESSION_GZ},
        {.compression = HF_COMPRESSION_GZ, .fast = true},
        {.compression = HF_COMPRESSION_BZIP2},
    };
    for (size_t i = 0; i < HF_COUNT(codecs); i++) {
        for (size_t j = 0; hf_encoding_names[j] && hf_compression_linked(codecs[i].compression);
             j++) {
            hf_codec_trial trial = codecs[i];
            trial.encoding = (hf_encoding)j;
            HF_TRY(HF_ARRAY_PUSH(&result->trials, trial, err));
        }
    }
    return HF_OK;
}

hf_status hf_try_codecs(hf_codec_trials *result, hf_context *context, hf_cursor *cursor,
                        hf_error *err)
{
    *result = (hf_codec_trials){0};
    sampler sample = {.context = context, .result = result, .stride = 1};
    hf_status status = take_sample(&sample, cursor, err);
    if (status == HF_OK && result->sample_size > 0)
        status = list_trials(result, err);
    if (status == HF_OK)
        status = hf_parallel_for(context, result->trials.count, run_trial, &sample, err);
    for (size_t i = 0; i < sample.blocks.count; i++)
        hf_buffer_release(&sample.blocks.items[i]);
    free(sample.blocks.items);
    hf_buffer_release(&sample.open);
    hf_buffer_release(&sample.family);
    return status;
}
