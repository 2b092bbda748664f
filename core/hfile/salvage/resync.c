/*
 * The blocks of a file inside a value have good checksums too. What gives them away is their
 * origin, which lies inside a block of the outer file. Bytes that were cut out or put in move the
 * outer file's origin too, so then it counts how a run of blocks ends, and what follows it.
 */
#include "core/hfile/salvage/blocks.h"

#define NO_ORIGIN INT64_MIN
/* Keeps the time linear in a file that is nothing but short runs. */
#define MAX_RUNS_AHEAD 256
/* A header's offset beyond this is nonsense, and could overflow. */
#define LARGEST_OFFSET (INT64_MAX / 4)

typedef enum {
    RUN_BROKEN,
    RUN_ENDS_FILE,      /* with a trailer that is the file's last bytes */
    RUN_ENDS_IN_MIDDLE, /* with a trailer that more follows */
} run_ending;

/* Sound blocks in a row that agree on their origin. */
typedef struct {
    uint64_t start, end;
    int64_t origin;
    bool has_data;
    int64_t previous; /* the offset as written of the data block before it, or -1 */
    run_ending ending;
} block_run;

/* HF_END unless there is a sound one. */
static hf_status next_sound_block(hf_block *block, hf_walk *walk, hf_error *err)
{
    HF_TRY(hf_context_check(walk->format->context, err));
    hf_bytes stored;
    hf_status status = hf_walk_next(block, walk, err);
    if (status == HF_OK)
        status = hf_walk_read(&stored, walk, block, err);
    if (status == HF_OK)
        status = hf_block_verify(block, stored, err);
    return hf_is_data_fault(status) || (status == HF_OK && block->previous > LARGEST_OFFSET)
               ? HF_END
               : status;
}

static hf_status find_ending(block_run *run, hf_walk *walk, hf_error *err)
{
    uint64_t size = hf_source_size(walk->source), rest = size - run->end;
    hf_bytes tail;
    HF_TRY(hf_window_view(&tail, &walk->window, walk->source, run->end,
                          (size_t)HF_MIN(rest, HF_TRAILER_MAX_SIZE), 0, err));
    if (!hf_bytes_starts_with(tail, HF_LITERAL(HF_TRAILER_MAGIC)))
        return HF_OK;
    if (rest > tail.len)
        run->ending = RUN_ENDS_IN_MIDDLE;
    else if (rest == HF_TRAILER_MAX_SIZE || rest == hf_trailer_size((hf_version){2, 0}))
        run->ending = RUN_ENDS_FILE;
    if (run->ending != RUN_ENDS_FILE || run->has_data || run->origin == NO_ORIGIN)
        return HF_OK;

    hf_trailer trailer;
    hf_arena arena = {0};
    hf_status status =
        hf_trailer_parse(&trailer, tail, (uint64_t)((int64_t)size - run->origin), &arena, err);
    hf_arena_release(&arena);
    if (status == HF_OK && trailer.last_data_offset <= LARGEST_OFFSET)
        run->previous = trailer.last_data_offset;
    return status == HF_ENOMEM ? status : HF_OK;
}

/* Any file's first block has the origin 0, if what came before it was cut off. */
static bool is_surely_own(const block_run *run, const hf_own_blocks *known, const hf_walk *walk)
{
    return run->origin == known->origin && run->has_data &&
           (run->start > 0 || run->end > walk->format->context->max_block_size);
}

/* Follows the run at the walk's offset to its end, or until it is surely the file's own. */
static hf_status follow_run(block_run *run, const hf_own_blocks *known, hf_walk *walk,
                            hf_error *err)
{
    *run = (block_run){
        .start = walk->offset, .end = walk->offset, .origin = NO_ORIGIN, .previous = -1};
    uint64_t after_last[HF_BLOCK_TYPE_COUNT] = {0}; /* the offset of each type's, plus one */
    hf_block block;
    hf_status status;
    while ((status = next_sound_block(&block, walk, err)) == HF_OK) {
        bool is_data = hf_block_holds_cells(block.type);
        bool starts_file = is_data && block.previous < 0;
        int64_t origin = run->origin;
        if (after_last[block.type] && block.previous >= 0)
            origin = (int64_t)after_last[block.type] - 1 - block.previous;
        else if (starts_file)
            origin = (int64_t)block.offset;
        if ((run->origin != NO_ORIGIN && origin != run->origin) ||
            (starts_file && block.offset > run->start))
            break;
        run->origin = origin;
        if (is_data && !run->has_data)
            run->previous = HF_MAX(block.previous, -1);
        run->has_data |= is_data;
        run->end = walk->offset;
        after_last[block.type] = block.offset + 1;
        if (is_surely_own(run, known, walk))
            return HF_OK;
    }
    return status < 0 ? status : find_ending(run, walk, err);
}

/* A block may start right where a run ends, but not again where an empty one does. */
static hf_status move_past(hf_walk *walk, const block_run *run, hf_error *err)
{
    walk->offset = run->end - (run->end > run->start);
    return hf_walk_resync(walk, err);
}

/* Whether a later run shows that this one lies inside a block, or that the origin has not moved. */
static hf_status is_enclosed(bool *enclosed, const block_run *run, const hf_own_blocks *known,
                             hf_walk *walk, hf_error *err)
{
    block_run later = *run;
    *enclosed = false;
    for (int i = 0; i < MAX_RUNS_AHEAD && !*enclosed; i++) {
        HF_TRY(move_past(walk, &later, err));
        if (walk->offset >= walk->end ||
            walk->offset - run->start > walk->format->context->max_block_size)
            break;
        HF_TRY(follow_run(&later, known, walk, err));
        if (later.origin == NO_ORIGIN)
            continue;
        *enclosed = later.previous >= 0 && later.previous + later.origin < (int64_t)run->start;
        if (later.origin == known->origin) {
            *enclosed |= run->origin != NO_ORIGIN && run->origin != known->origin;
            break;
        }
    }
    return HF_OK;
}

/* Of a run that does not have the file's origin. HF_END if the run alone cannot tell. */
static hf_status judge_alone(bool *own, const block_run *run, const hf_own_blocks *known)
{
    bool in_damaged_block = run->start < known->damaged_end;
    bool goes_back = run->previous < known->last_written;
    *own = false;
    if (run->ending == RUN_ENDS_IN_MIDDLE)
        return HF_OK;
    if (run->origin == NO_ORIGIN) {
        /* Any file's second block names offset 0. */
        bool follows = run->previous == known->last_written && run->previous > 0;
        return goes_back || (in_damaged_block && !follows) ? HF_OK : HF_END;
    }
    /* Added bytes push the next block out of the damaged one, and never into it. */
    if (in_damaged_block && run->origin > known->origin)
        return HF_OK;
    /* A file that starts in the gap is this one only if it goes on from where the gap began. */
    bool starts_in_gap = run->origin >= (int64_t)known->sound_end;
    bool goes_on = run->previous == known->last_written ||
                   run->previous == (int64_t)known->sound_end - known->origin;
    if (run->ending == RUN_ENDS_FILE) {
        *own = !starts_in_gap || goes_on;
        return HF_OK;
    }
    return (starts_in_gap ? goes_on && run->previous > 0 : !goes_back) ? HF_END : HF_OK;
}

static hf_status judge_run(bool *own, block_run *run, hf_own_blocks *known, hf_walk *walk,
                           hf_error *err)
{
    HF_TRY(follow_run(run, known, walk, err));
    bool has_origin = run->origin == known->origin, enclosed;
    *own = has_origin;
    if (has_origin ? run->start == 0 && run->ending == RUN_ENDS_IN_MIDDLE
                   : run->has_data && judge_alone(own, run, known) == HF_END) {
        HF_TRY(is_enclosed(&enclosed, run, known, walk, err));
        *own = !enclosed;
    }
    if (*own && run->origin != NO_ORIGIN)
        known->origin = run->origin;
    else if (*own)
        known->lone_end = run->end;
    walk->offset = run->start;
    return HF_OK;
}

/* Whether there is a sign of a block in the gap where the run says that the one before it is. */
static hf_status follows_a_block(bool *follows, const block_run *run, const hf_own_blocks *known,
                                 hf_walk *walk, hf_error *err)
{
    static const char magic[] = "DATABLK";
    int64_t offset = run->previous + known->origin, gap = (int64_t)known->sound_end;
    *follows = offset == gap || (run->previous == known->last_written && run->previous > 0);
    if (*follows || offset < gap || offset >= (int64_t)run->start)
        return HF_OK;
    hf_bytes bytes;
    HF_TRY(hf_window_view(&bytes, &walk->window, walk->source, (uint64_t)offset, sizeof magic - 1,
                          0, err));
    size_t intact = 0;
    for (size_t i = 0; i < bytes.len; i++)
        intact += bytes.ptr[i] == (uint8_t)magic[i];
    *follows = intact > bytes.len / 2;
    return HF_OK;
}

hf_status hf_is_own_block(bool *own, hf_own_blocks *known, hf_walk *walk, hf_error *err)
{
    block_run run;
    return judge_run(own, &run, known, walk, err);
}

hf_status hf_resync_to_own_block(bool *met, hf_own_blocks *known, hf_walk *walk, hf_error *err)
{
    HF_TRY(hf_walk_resync(walk, err));
    for (bool passed_any = false; walk->offset < walk->end; passed_any = true) {
        block_run run;
        bool own;
        *met = true;
        HF_TRY(judge_run(&own, &run, known, walk, err));
        /* One block after others that were passed over may be of the same value as they. */
        if (own && passed_any && run.origin == NO_ORIGIN)
            HF_TRY(follows_a_block(&own, &run, known, walk, err));
        if (own)
            break;
        HF_TRY(move_past(walk, &run, err));
    }
    return HF_OK;
}
