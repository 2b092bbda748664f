#include "core/hfile/write/block_writer.h"

/* Large enough to repay a change of thread, and small enough to stay in cache. */
#define RUN_SIZE (256 * HF_KIB)

typedef struct {
    hf_block block;
    int label;
    size_t content_size, key_size;
} queued_block;

/* A job: consecutive blocks, whose contents, keys and stored forms each lie end to end. */
struct hf_block_run {
    HF_ARRAY(queued_block) blocks;
    hf_buffer content, keys, packed;
    bool complete;
};

typedef struct {
    hf_block_scratch packing;
    hf_buffer encoded;
} worker_scratch;

static hf_block header_for(const hf_block_writer *blocks, hf_block_type type)
{
    return (hf_block){.type = type,
                      .previous = -1,
                      .checksum_type = blocks->checksum,
                      .bytes_per_checksum = blocks->bytes_per_checksum};
}

static hf_status pack_run(void *job, void *scratch, void *owner, hf_error *err)
{
    struct hf_block_run *run = job;
    worker_scratch *worker = scratch;
    const hf_block_writer *blocks = owner;
    const uint8_t *content = run->content.ptr;
    for (size_t i = 0; i < run->blocks.count; i++) {
        queued_block *queued = &run->blocks.items[i];
        hf_bytes payload = hf_bytes_at(content, queued->content_size);
        content += payload.len;
        if (queued->block.type == HF_BLOCK_ENCODED_DATA) {
            worker->encoded.len = 0;
            HF_TRY(hf_encode_block(&worker->encoded, &blocks->layout, payload, err));
            payload = hf_buffer_bytes(&worker->encoded);
        }
        HF_TRY(hf_block_pack(&run->packed, &queued->block, payload, &blocks->format,
                             &worker->packing, err));
        HF_TRY(hf_block_check_limit(&queued->block, blocks->format.context, err));
    }
    run->complete = true;
    return HF_OK;
}

static hf_status write_unwritten(hf_block_writer *blocks, hf_error *err)
{
    hf_bytes bytes = blocks->unwritten;
    blocks->unwritten = HF_NO_BYTES;
    return blocks->output && bytes.len ? hf_output_write(blocks->output, bytes, err) : HF_OK;
}

/* Gives a packed block the next place in the file. It must follow any that are unwritten. */
static void place(hf_index_entry *entry, hf_block_writer *blocks, hf_block *block, uint8_t *stored)
{
    hf_block_set_previous(stored, block, blocks->previous[block->type]);
    blocks->previous[block->type] = (int64_t)blocks->size;
    entry->offset = blocks->size;
    entry->size = block->size;
    blocks->size += block->size;
    blocks->uncompressed += block->header_size + block->plain_size;
    if (blocks->unwritten.len == 0)
        blocks->unwritten.ptr = stored;
    blocks->unwritten.len += block->size;
}

static hf_status place_run(void *job, void *owner, hf_error *err)
{
    struct hf_block_run *run = job;
    hf_block_writer *blocks = owner;
    if (!run->complete)
        return HF_OK; /* the pipeline reports why */
    uint8_t *stored = run->packed.ptr;
    const uint8_t *key = run->keys.ptr;
    for (size_t i = 0; i < run->blocks.count; i++) {
        queued_block *queued = &run->blocks.items[i];
        hf_index_entry entry = {.key = {key, queued->key_size}};
        place(&entry, blocks, &queued->block, stored);
        HF_TRY(blocks->placed(blocks->owner, queued->label, &entry, err));
        stored += entry.size;
        key += entry.key.len;
    }
    return write_unwritten(blocks, err);
}

static void release_run(void *job)
{
    struct hf_block_run *run = job;
    free(run->blocks.items);
    hf_buffer_release(&run->content);
    hf_buffer_release(&run->keys);
    hf_buffer_release(&run->packed);
}

static void release_worker(void *scratch)
{
    worker_scratch *worker = scratch;
    hf_block_scratch_release(&worker->packing);
    hf_buffer_release(&worker->encoded);
}

static hf_status begin_run(hf_block_writer *blocks, hf_error *err)
{
    void *job;
    HF_TRY(hf_pipeline_claim(&job, blocks->pipeline, err));
    struct hf_block_run *run = blocks->run = job;
    run->blocks.count = run->content.len = run->keys.len = run->packed.len = 0;
    run->complete = false;
    blocks->content = &run->content;
    blocks->open_start = 0;
    return HF_OK;
}

static void submit_run(hf_block_writer *blocks)
{
    size_t size = blocks->content->len;
    blocks->run = NULL;
    blocks->content = NULL;
    hf_pipeline_submit(blocks->pipeline, 2 * size);
}

hf_status hf_block_writer_start(hf_block_writer *blocks, hf_context *context, hf_error *err)
{
    static const hf_pipeline_plan plan = {
        .job_size = sizeof(struct hf_block_run),
        .scratch_size = sizeof(worker_scratch),
        .run = pack_run,
        .fold = place_run,
        .release_job = release_run,
        .release_scratch = release_worker,
    };
    for (size_t i = 0; i < HF_BLOCK_TYPE_COUNT; i++)
        blocks->previous[i] = -1;
    HF_TRY(hf_pipeline_create(&blocks->pipeline, context, &plan, blocks, err));
    return begin_run(blocks, err);
}

hf_status hf_block_writer_queue(hf_block_writer *blocks, hf_block_type type, int label,
                                hf_bytes key, hf_error *err)
{
    struct hf_block_run *run = blocks->run;
    queued_block queued = {header_for(blocks, type), label, run->content.len - blocks->open_start,
                           key.len};
    hf_buffer_append(&run->keys, key);
    HF_TRY(hf_buffer_check(&run->keys, err));
    HF_TRY(hf_buffer_check(&run->content, err));
    HF_TRY(HF_ARRAY_PUSH(&run->blocks, queued, err));
    blocks->open_start = run->content.len;
    if (run->content.len < RUN_SIZE)
        return HF_OK;
    submit_run(blocks);
    return begin_run(blocks, err);
}

hf_status hf_block_writer_drain(hf_block_writer *blocks, hf_error *err)
{
    submit_run(blocks);
    return hf_pipeline_drain(blocks->pipeline, err);
}

hf_status hf_block_writer_put(hf_index_entry *entry, hf_block_writer *blocks, hf_block_type type,
                              hf_buffer *payload, hf_error *err)
{
    HF_TRY(hf_buffer_check(payload, err));
    HF_TRY(write_unwritten(blocks, err));
    hf_block block = header_for(blocks, type);
    blocks->packed.len = 0;
    HF_TRY(hf_block_pack(&blocks->packed, &block, hf_buffer_bytes(payload), &blocks->format,
                         &blocks->scratch, err));
    HF_TRY(hf_block_check_limit(&block, blocks->format.context, err));
    payload->len = 0;
    place(entry, blocks, &block, blocks->packed.ptr);
    return write_unwritten(blocks, err);
}

hf_status hf_block_writer_put_bytes(hf_block_writer *blocks, hf_bytes bytes, hf_error *err)
{
    blocks->unwritten = bytes;
    blocks->size += bytes.len;
    return write_unwritten(blocks, err);
}

void hf_block_writer_release(hf_block_writer *blocks)
{
    hf_pipeline_free(blocks->pipeline);
    hf_output_free(blocks->output);
    hf_block_scratch_release(&blocks->scratch);
    hf_buffer_release(&blocks->packed);
}
