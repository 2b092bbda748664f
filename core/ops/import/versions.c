/* Leaving out the versions of a column that HBase would not show, and would drop when it compacts.
 */
#include "core/ops/import/import.h"

#include <stdlib.h>

struct counter {
    uint32_t limit;
    hf_policies policies;
    uint64_t *dropped;
    uint64_t seen; /* of the column of `last` */
    hf_held_cell last;
};

static bool is_surplus(struct counter *counter, const hf_key *key, const hf_key *before)
{
    if (!before || !hf_key_same_column(before, key)) {
        counter->seen = 1;
        return false;
    }
    return ++counter->seen > (counter->limit
                                  ? counter->limit
                                  : hf_policy_of(counter->policies, key->family).versions);
}

static hf_status drop_surplus(hf_batch *batch, void *state, hf_error *err)
{
    struct counter *counter = state;
    const hf_key *before = counter->last.present ? &counter->last.cell.key : NULL;
    size_t kept = 0;
    /* Cells only move down, so the one before is still in its place. */
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++].key) {
        if (!is_surplus(counter, &batch->cells[i].key, before) && kept++ != i)
            batch->cells[kept - 1] = batch->cells[i];
    }
    *counter->dropped += batch->count - kept;
    const hf_key *last = &batch->cells[batch->count - 1].key;
    batch->count = kept;
    return hf_hold_key(&counter->last, last, err);
}

static void free_counter(void *state)
{
    hf_held_release(&((struct counter *)state)->last);
    free(state);
}

hf_status hf_cursor_newest_versions(hf_cursor **out, hf_cursor *input, uint32_t limit,
                                    hf_policies policies, uint64_t *dropped, hf_error *err)
{
    struct counter *counter = malloc(sizeof *counter);
    if (!counter) {
        hf_cursor_free(input);
        return hf_fail_memory(err);
    }
    *counter = (struct counter){limit, policies, .dropped = dropped};
    return hf_cursor_rewrite(out, input, drop_surplus, counter, free_counter, err);
}
