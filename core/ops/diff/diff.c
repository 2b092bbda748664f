/* The public API's comparison. Changes go from the threads to its visitor as packed records. */
#include "core/base/sized.h"
#include "core/ops/diff/compare.h"
#include "core/sort/record.h"
#include "core/view/scan.h"

#define ALL_PARTS (HF_PART_TIMESTAMP | HF_PART_VALUE | HF_PART_TAGS)
#define HAS_A 0x40
#define HAS_B 0x80

static hf_status set_up(hf_diff *diff, const hf_diff_options *options, hf_error *err)
{
    if (options->ignored & ~(unsigned)ALL_PARTS)
        return hf_fail(err, HF_EUSAGE, "`ignored` is no set of HF_PART_*");
    hf_scan_options scan = {.selection = options->selection,
                            .versions = options->versions,
                            .stored = !options->visible,
                            .has_now = options->has_now,
                            .now_ms = options->now_ms,
                            .has_as_of = options->visible && options->has_as_of,
                            .as_of = options->as_of,
                            .gaps = options->gaps,
                            .allow_gaps = options->allow_gaps};
    HF_TRY(hf_query_of(&diff->query, &scan, &diff->arena, err));
    HF_TRY(hf_dataset_check_scope(diff->sides[0].dataset, &diff->query.selection, err));
    return hf_dataset_check_scope(diff->sides[1].dataset, &diff->query.selection, err);
}

hf_status hf_diff_create(hf_diff **out, const hf_dataset *a, const hf_dataset *b,
                         const hf_diff_options *options, hf_error *err)
{
    hf_diff_options own;
    *out = NULL;
    HF_TRY(HF_SIZED_READ(&own, options, err));
    hf_diff *diff = malloc(sizeof *diff);
    if (!diff)
        return hf_fail_memory(err);
    *diff = (hf_diff){
        .sides = {{.dataset = a}, {.dataset = b}}, .ignored = own.ignored, .limit = UINT64_MAX};
    hf_status status = set_up(diff, &own, err);
    if (status < 0)
        hf_diff_free(diff);
    else
        *out = diff;
    return status;
}

static hf_status pack_change(hf_buffer *out, const hf_change *change, const void *state,
                             hf_error *err)
{
    (void)state;
    uint8_t head = (uint8_t)(change->parts | (change->a ? HAS_A : 0) | (change->b ? HAS_B : 0));
    hf_buffer_append_byte(out, head);
    if (change->a)
        hf_record_append(out, change->a);
    if (change->b)
        hf_record_append(out, change->b);
    return hf_buffer_check(out, err);
}

typedef struct {
    hf_diff_visitor *visit;
    void *state;
    hf_known_columns known; /* none: each record spells its column out */
} visiting;

static hf_status visit_changes(hf_bytes packed, void *state, hf_error *err)
{
    const visiting *visitor = state;
    hf_status status = HF_OK;
    for (const uint8_t *at = packed.ptr; status == HF_OK && at < packed.ptr + packed.len;) {
        hf_cell a, b;
        uint8_t head = *at++;
        if (head & HAS_A)
            at = hf_record_read(&a, at, &visitor->known);
        if (head & HAS_B)
            at = hf_record_read(&b, at, &visitor->known);
        status = visitor->visit(head & HAS_A ? &a : NULL, head & HAS_B ? &b : NULL,
                                head & ALL_PARTS, visitor->state, err);
    }
    return status;
}

hf_status hf_diff_run(hf_diff_counts *counts, hf_diff *diff, hf_diff_visitor *visit, void *state,
                      hf_error *err)
{
    visiting visitor = {.visit = visit, .state = state};
    hf_diff run = *diff;
    if (visit) {
        run.format = pack_change;
        run.emit = visit_changes;
        run.state = &visitor;
    }
    if (!run.format)
        run.limit = 0;
    HF_TRY(hf_compare(&run, err));
    memcpy(diff->sides, run.sides, sizeof diff->sides);
    diff->totals = run.totals;
    hf_diff_counts own = {.same = run.totals.same,
                          .added = run.totals.added,
                          .removed = run.totals.removed,
                          .changed = run.totals.changed};
    return HF_SIZED_WRITE(counts, &own, err);
}

void hf_diff_free(hf_diff *diff)
{
    if (diff)
        hf_arena_release(&diff->arena);
    free(diff);
}
