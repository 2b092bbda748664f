/* Cutting a file into runs along its index. The cuts depend on the file alone. */
#include "core/hfile/read/seek.h"
#include "core/ops/verify/file/file_check.h"

#define RUN_SIZE (1 * HF_MIB)

struct planner {
    hf_file_check *check;
    hf_block_run *run;
    hf_run_exchange *exchange;
    void *state;
    bool exchange_failed;
    uint64_t previous_end;
    /* The entries of higher levels that lead to the next data block, by level. */
    struct {
        hf_buffer key;
        uint64_t holder;
        bool pending;
    } above[HF_MAX_INDEX_LEVELS + 1];
};

static void begin_run(hf_block_run *run, uint64_t start)
{
    run->start = start;
    run->claims.count = 0;
    run->fully_indexed = true;
    hf_arena_reset(&run->keys);
}

/* A wrong offset is no place to cut, so it must be borne out by the entry before, if any can. */
static bool cuts_at(const struct planner *planner, uint64_t offset)
{
    const hf_reader *reader = planner->check->reader;
    uint64_t start = planner->run->start;
    if (!planner->exchange || offset < start + RUN_SIZE ||
        offset >= reader->trailer.load_on_open_offset)
        return false;
    return offset == planner->previous_end || reader->trailer.version.major == 1 ||
           (offset > planner->previous_end && offset >= start + 16 * RUN_SIZE);
}

static hf_status add_claim(hf_block_run *run, hf_index_entry entry, hf_bytes key, uint64_t holder,
                           hf_error *err)
{
    entry.key = hf_arena_copy(&run->keys, key);
    HF_TRY(hf_arena_check(&run->keys, err));
    return HF_ARRAY_PUSH(&run->claims, ((hf_claim){entry, holder}), err);
}

static hf_status visit(const hf_index_entry *entry, unsigned level, uint64_t holder, void *state,
                       hf_error *err)
{
    struct planner *planner = state;
    if (level > 1) {
        hf_buffer_set(&planner->above[level].key, entry->key);
        planner->above[level].holder = holder;
        planner->above[level].pending = true;
        return hf_buffer_check(&planner->above[level].key, err);
    }
    if (cuts_at(planner, entry->offset)) {
        planner->run->end = entry->offset;
        hf_status status = planner->exchange(&planner->run, planner->state, err);
        planner->exchange_failed = status < 0;
        HF_TRY(status);
        begin_run(planner->run, entry->offset);
    }
    planner->previous_end = entry->offset + entry->size;
    HF_TRY(add_claim(planner->run, *entry, entry->key, holder, err));
    for (unsigned i = 2; i < HF_COUNT(planner->above) && planner->above[i].pending; i++) {
        planner->above[i].pending = false;
        hf_bytes key = hf_buffer_bytes(&planner->above[i].key);
        if (!hf_bytes_equal(key, entry->key))
            HF_TRY(add_claim(planner->run, *entry, key, planner->above[i].holder, err));
    }
    return HF_OK;
}

hf_status hf_file_check_plan(hf_block_run **run, hf_file_check *check, hf_run_exchange *exchange,
                             void *state, hf_error *err)
{
    struct planner planner = {.check = check, .run = *run, .exchange = exchange, .state = state};
    uint64_t size = check->source ? hf_source_size(check->source) : 0;
    if (check->reader)
        hf_source_expect(check->source, 0, size);
    begin_run(planner.run, 0);
    hf_status status =
        check->has_index ? hf_reader_visit_index(check->reader, visit, &planner, err) : HF_END;
    for (size_t i = 0; i < HF_COUNT(planner.above); i++)
        hf_buffer_release(&planner.above[i].key);
    if (planner.exchange_failed)
        return status;
    *run = planner.run;
    planner.run->end = size;
    planner.run->fully_indexed = check->has_index && status >= 0;
    HF_TRY(hf_absorb(&check->met_elsewhere, check->summary->path, status, err));
    return HF_OK;
}
