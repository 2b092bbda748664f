/*
 * The parallel scan. The calling thread steps over block headers and cuts them into runs; workers
 * read, verify, decode and consume each run. Headers, unlike the index, give a block's unpacked
 * size, so a run is small in memory however well it was compressed.
 */
#include "core/hfile/read/scan.h"

#include <stdalign.h>

#include "core/base/pipeline.h"
#include "core/hfile/read/pass.h"

/* A run's stored bytes, its payloads and its text should stay in a core's own cache. */
#define RUN_SIZE (192 * HF_KIB)
/* Buffers that served a larger run are freed, or in time every job would hold such a set. */
#define OVERSIZE_RUN (4 * HF_MIB)
/* What a byte of payload may become as cells and as text. */
#define EXPANSION 4
/*
 * Encoded cells can share a value, and so be far larger than their block. A worker leaves what
 * exceeds this multiple of its run to the calling thread, which hands it out a little at a time.
 */
#define USUAL_SHARING 8

/* What a kept batch borrows from. */
typedef struct {
    hf_buffer plain;
    hf_decoder decoder;
} kept_block;

typedef struct {
    /* From the planner. */
    hf_scan_part part;
    hf_selection selection;
    HF_ARRAY(hf_block) blocks; /* adjacent in the file */
    size_t weight;             /* their size, stored or unpacked */
    hf_reader *retired;        /* no later run uses it, so it ends with this one */
    bool whole;                /* with part.last: the trailer is to be held to `span` */
    hf_data_span span;
    hf_error failure; /* what follows the blocks, if its status is negative */

    /* From the worker. */
    size_t finished; /* blocks */
    bool oversize;
    uint64_t cell_count;
    hf_buffer kept_stored;
    HF_ARRAY(kept_block) kept;
    void (*release_output)(void *output);
    alignas(max_align_t) uint8_t output[];
} run;

struct hf_scan {
    hf_context *context;
    hf_scan_plan plan;
    void *owner;
    hf_pipeline *pipeline;

    /* The file that is being cut into runs. */
    size_t next_file;
    const hf_reader *reader; /* NULL between files */
    hf_reader *owned;
    hf_selection selection;
    hf_pass pass;

    /* The file that is being handed out. */
    run *lent;
    bool failure_due;  /* the lent run's, on the next call */
    size_t sound_from; /* runs of earlier files are dropped, as they follow a failure */
    uint64_t cell_count;
    hf_read_scratch scratch; /* for the blocks that a worker has left */
};

static void release_buffers(run *job)
{
    for (size_t i = 0; i < job->kept.count; i++) {
        hf_buffer_release(&job->kept.items[i].plain);
        hf_decoder_release(&job->kept.items[i].decoder);
    }
    job->kept.count = 0;
    hf_buffer_release(&job->kept_stored);
    if (job->release_output)
        job->release_output(job->output);
}

static void release_run(void *opaque)
{
    run *job = opaque;
    release_buffers(job);
    hf_reader_free(job->retired);
    free(job->kept.items);
    free(job->blocks.items);
}

static void release_scratch(void *scratch)
{
    hf_read_scratch_release(scratch);
}

/* ---- Workers ---- */

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        type swapped_ = (a);                                                                       \
        (a) = (b);                                                                                 \
        (b) = swapped_;                                                                            \
    } while (0)

/* Trades the buffers behind the latest batch for ones that the run has finished with. */
static hf_status keep_block(run *job, size_t index, hf_read_scratch *scratch, hf_error *err)
{
    if (index == job->kept.count)
        HF_TRY(HF_ARRAY_PUSH(&job->kept, (kept_block){0}, err));
    SWAP(hf_buffer, job->kept.items[index].plain, scratch->unpacking.plain);
    SWAP(hf_decoder, job->kept.items[index].decoder, scratch->decoder);
    return HF_OK;
}

/* Goes on from job->finished. With `insist`, it takes at least one block, however large. */
static hf_status consume_blocks(run *job, const hf_scan *scan, hf_read_scratch *scratch,
                                bool insist, hf_error *err)
{
    const hf_scan_plan *plan = &scan->plan;
    const hf_reader *reader = job->part.reader;
    const hf_block *last = &job->blocks.items[job->blocks.count - 1];
    uint64_t start = job->blocks.items[job->finished].offset;
    size_t size = (size_t)(last->offset + last->size - start);
    uint8_t *bytes =
        hf_buffer_reserve(plan->keep_batches ? &job->kept_stored : &scratch->stored, size);
    if (!bytes)
        return hf_fail_memory(err);
    HF_TRY(hf_source_read(reader->source, start, bytes, size, err));

    for (uint64_t expanded = 0; job->finished < job->blocks.count;
         job->finished++, insist = false) {
        const hf_block *block = &job->blocks.items[job->finished];
        hf_bytes stored = {bytes + (block->offset - start), block->size};
        uint64_t cell_count = 0;
        hf_batch batch;
        hf_error damage;
        scratch->decoder.checks_cells = plan->checks_cells;
        hf_status status = hf_pass_decode(&batch, &cell_count, reader, &job->selection, block,
                                          stored, scratch, &damage);
        if (plan->keep_batches)
            HF_TRY(keep_block(job, job->finished, scratch, err));
        else if (batch.count > 0)
            expanded += scratch->decoder.expanded;
        if (expanded > OVERSIZE_RUN + USUAL_SHARING * job->weight) {
            job->oversize = true;
            if (!insist)
                return HF_OK;
        }
        job->cell_count += cell_count;
        if (batch.count > 0)
            HF_TRY(
                hf_in_file(plan->consume(&job->part, &batch, scan->owner, err), reader->path, err));
        if (status < 0) {
            *err = damage;
            return status;
        }
    }
    return HF_OK;
}

/* A failure travels in the run, so that the scan can go on with the next file. */
static void consume_run(run *job, const hf_scan *scan, hf_read_scratch *scratch, bool insist)
{
    hf_error failure;
    size_t start = job->finished;
    job->cell_count = 0;
    scan->plan.begin(&job->part, scan->owner);
    if (job->blocks.count > 0 && consume_blocks(job, scan, scratch, insist, &failure) < 0) {
        job->failure = failure;
        job->blocks.count = job->finished;
    }
    job->part.blocks = start ? job->blocks.items + start : job->blocks.items;
    job->part.block_count = job->finished - start;
    if (job->oversize)
        hf_read_scratch_release(scratch);
}

static hf_status work(void *opaque, void *scratch, void *owner, hf_error *err)
{
    (void)err;
    run *job = opaque;
    if (job->part.reader)
        consume_run(job, owner, scratch, false);
    return HF_OK;
}

/* ---- Cutting runs ---- */

static hf_status open_next_file(hf_scan *scan, hf_error *err)
{
    const hf_scan_plan *plan = &scan->plan;
    size_t file = scan->next_file++;
    hf_reader *opened = NULL;
    if (plan->paths)
        HF_TRY(hf_reader_open(&opened, scan->context, plan->paths[file], err));
    else if (plan->open)
        HF_TRY(plan->open(&opened, file, scan->owner, err));
    scan->owned = opened;
    scan->reader = opened ? opened : plan->reader;
    scan->selection = plan->selection ? *plan->selection : (hf_selection){0};
    if (plan->file_rows)
        scan->selection.rows = hf_row_range_intersect(scan->selection.rows, plan->file_rows[file]);
    hf_cursor_options options = {.selection = &scan->selection};
    return hf_pass_begin(&scan->pass, scan->reader, &options, err);
}

static hf_status gather_blocks(run *job, hf_scan *scan, hf_error *err)
{
    while (job->weight < RUN_SIZE) {
        hf_block block;
        hf_status status = hf_pass_next(&block, &scan->pass, scan->reader, err);
        if (status != HF_OK)
            return status;
        HF_TRY(HF_ARRAY_PUSH(&job->blocks, block, err));
        job->weight += HF_MAX(block.size, block.plain_size);
    }
    return HF_OK;
}

static void plan_run(run *job, hf_scan *scan)
{
    hf_error *failure = &job->failure;
    job->part = (hf_scan_part){.first = !scan->reader, .output = job->output};
    job->release_output = scan->plan.release_output;
    job->blocks.count = job->finished = job->weight = job->cell_count = 0;

    hf_status status = scan->reader ? HF_OK : open_next_file(scan, failure);
    job->part.file = scan->next_file - 1;
    job->part.reader = scan->reader;
    job->selection = scan->selection;
    if (status == HF_OK)
        status = job->part.file < scan->sound_from ? HF_END : gather_blocks(job, scan, failure);
    job->part.blocks = job->blocks.items;
    job->part.block_count = job->blocks.count;
    job->oversize = job->weight > OVERSIZE_RUN;
    failure->status = status < 0 ? status : HF_OK;
    if (status == HF_OK)
        return;

    job->part.last = status == HF_END;
    job->whole = scan->pass.whole;
    job->span = scan->pass.span;
    job->retired = scan->owned;
    hf_walk_release(&scan->pass.walk);
    scan->reader = scan->owned = NULL;
}

static hf_status fill_pipeline(hf_scan *scan, hf_error *err)
{
    while ((scan->reader || scan->next_file < scan->plan.file_count) &&
           hf_pipeline_has_room(scan->pipeline)) {
        run *job;
        HF_TRY(hf_pipeline_claim((void **)&job, scan->pipeline, err));
        plan_run(job, scan);
        hf_pipeline_submit(scan->pipeline, job->weight * EXPANSION);
    }
    return HF_OK;
}

/* ---- Handing out parts ---- */

static void take_back_lent(hf_scan *scan)
{
    run *job = scan->lent;
    scan->lent = NULL;
    if (!job)
        return;
    hf_reader_free(job->retired);
    job->retired = NULL;
    if (job->oversize) {
        release_buffers(job);
        memset(job->output, 0, scan->plan.output_size);
    }
}

/* Makes scan->lent the next run that no failure has cut off, or goes on with the same one. */
static hf_status take_run(hf_scan *scan, hf_error *err)
{
    run *job = scan->lent;
    if (job && job->finished < job->blocks.count && job->part.file >= scan->sound_from) {
        job->part.first = false;
        consume_run(job, scan, &scan->scratch, true);
        return hf_context_check(scan->context, err);
    }
    do {
        take_back_lent(scan);
        HF_TRY(fill_pipeline(scan, err));
        hf_status status = hf_pipeline_take((void **)&job, scan->pipeline, err);
        if (status != HF_OK)
            return status;
        scan->lent = job;
    } while (job->part.file < scan->sound_from);
    return HF_OK;
}

static hf_scan_part account_for(hf_scan *scan, run *job)
{
    hf_scan_part part = job->part;
    bool finished = job->finished == job->blocks.count;
    scan->cell_count = (part.first ? 0 : scan->cell_count) + job->cell_count;
    uint64_t passed = 0;
    for (size_t i = 0; i < part.block_count; i++)
        passed += part.blocks[i].size;
    if (finished && part.last)
        passed += part.reader->size - part.reader->trailer.load_on_open_offset;
    hf_progress_add(scan->context, passed);

    if (finished && part.last && job->whole && job->failure.status == HF_OK)
        job->failure.status =
            hf_pass_check_trailer(part.reader, &job->span, scan->cell_count, &job->failure);
    scan->failure_due = finished && job->failure.status < 0;
    part.last &= finished && !scan->failure_due;
    return part;
}

hf_status hf_scan_next(hf_scan_part *part, hf_scan *scan, hf_error *err)
{
    if (!scan->failure_due) {
        *part = (hf_scan_part){.file = scan->lent ? scan->lent->part.file : 0};
        hf_status status = take_run(scan, err);
        if (status < 0) {
            /* It is no file's fault, so there is nothing to go on with. */
            scan->sound_from = scan->next_file = scan->plan.file_count;
        }
        if (status != HF_OK)
            return status;
        *part = account_for(scan, scan->lent);
        if (part->reader)
            return HF_OK;
    }
    *part = (hf_scan_part){.file = scan->lent->part.file};
    scan->failure_due = false;
    scan->sound_from = part->file + 1;
    *err = scan->lent->failure;
    return hf_error_status(err);
}

hf_status hf_scan_create(hf_scan **out, hf_context *context, const hf_scan_plan *plan, void *owner,
                         hf_error *err)
{
    *out = NULL;
    hf_scan *scan = malloc(sizeof *scan);
    if (!scan)
        return hf_fail_memory(err);
    *scan = (hf_scan){.context = context, .plan = *plan, .owner = owner};
    size_t aligned_output = (plan->output_size + alignof(run) - 1) / alignof(run) * alignof(run);
    hf_pipeline_plan jobs = {.job_size = sizeof(run) + aligned_output,
                             .scratch_size = sizeof(hf_read_scratch),
                             .run = work,
                             .release_job = release_run,
                             .release_scratch = release_scratch};
    hf_status status = hf_pipeline_create(&scan->pipeline, context, &jobs, scan, err);
    if (status < 0)
        free(scan);
    else
        *out = scan;
    return status;
}

void hf_scan_free(hf_scan *scan)
{
    if (!scan)
        return;
    hf_pipeline_free(scan->pipeline);
    hf_read_scratch_release(&scan->scratch);
    hf_walk_release(&scan->pass.walk);
    hf_reader_free(scan->owned);
    free(scan);
}
