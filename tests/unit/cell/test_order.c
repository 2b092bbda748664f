/* What is known of a batch must be true, and must change no answer. */
#include "core/cell/merge.h"
#include "core/cell/order.h"
#include "core/cell/rules.h"
#include "core/hfile/encoding/encoding.h"
#include "tests/support/hfiles.h"

#define MOST_INPUTS 10

/* Some share more than a vector, and many are prefixes of others. */
static hf_bytes random_name(test_random *random, size_t shared, size_t least)
{
    size_t length = shared + least + test_random_below(random, 4);
    uint8_t *name = hf_arena_bytes(test_arena(), length);
    require(name);
    for (size_t i = 0; i < length; i++)
        name[i] = i < shared ? 'm' : (uint8_t) "\0\1f\xFF"[test_random_below(random, 4)];
    return hf_bytes_at(name, length);
}

/* One cell in `rarity` is a marker, has a tag, or is another version. */
static test_cells mostly_plain_cells(test_random *random, size_t count, size_t rarity)
{
    static const char *const families[] = {"f", "f", "g", "ff"};
    static const uint8_t markers[] = {HF_TYPE_DELETE, HF_TYPE_DELETE_COLUMN, HF_TYPE_DELETE_FAMILY};
    test_cells cells = {hf_arena_array(test_arena(), count, sizeof(hf_cell)), count};
    require(cells.items);
    size_t shared = test_random_below(random, 40), kinds = 1 + test_random_below(random, 4);
    for (size_t i = 0; i < count; i++) {
        hf_cell cell = test_cell("r/f:q/1/Put/v");
        cell.key.row = i && test_random_below(random, 3) ? cells.items[i - 1].key.row
                                                         : random_name(random, shared, 3);
        cell.key.family = hf_bytes_of(families[test_random_below(random, kinds)]);
        cell.key.qualifier = random_name(random, 0, rarity > 100 ? 4 : 0);
        size_t oddity = test_random_below(random, 3 * rarity);
        if (oddity == 0 && i > 0)
            cell = cells.items[i - 1];
        if (oddity == 1)
            cell.key.type = markers[test_random_below(random, HF_COUNT(markers))];
        if (oddity == 2)
            cell.tags = HF_LITERAL("\0\2\x40x");
        if (cell.key.type == HF_TYPE_DELETE_FAMILY)
            cell.key.qualifier.len = 0;
        cell.key.timestamp = 1000 + (int64_t)test_random_below(random, 4);
        cells.items[i] = hf_cell_copy(test_arena(), &cell);
    }
    return cells;
}

static hf_batch_checks truth_about(const hf_cell *cells, size_t count)
{
    hf_batch_checks known = HF_BATCH_PLAIN;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && hf_key_compare(&cells[i - 1].key, &cells[i].key) > 0)
            return HF_BATCH_UNCHECKED;
        if (cells[i].key.type != HF_TYPE_PUT || cells[i].tags.len ||
            (i > 0 && hf_key_same_column(&cells[i - 1].key, &cells[i].key)))
            known = HF_BATCH_SORTED;
    }
    return known;
}

static hf_batch_checks found_by_decoding(test_cells cells)
{
    hf_buffer payload = {0};
    for (size_t i = 0; i < cells.count; i++) {
        const hf_cell *cell = &cells.items[i];
        uint8_t lengths[10];
        hf_store_be32(lengths, (uint32_t)hf_key_size(&cell->key));
        hf_store_be32(lengths + 4, (uint32_t)cell->value.len);
        hf_store_be16(lengths + 8, (uint16_t)cell->tags.len);
        hf_buffer_append(&payload, hf_bytes_at(lengths, 8));
        hf_key_append(&payload, &cell->key);
        hf_buffer_append(&payload, cell->value);
        hf_buffer_append(&payload, hf_bytes_at(lengths + 8, 2));
        hf_buffer_append(&payload, cell->tags);
    }
    hf_decoder decoder = {.checks_cells = true};
    hf_batch batch;
    assert_ok(hf_decode_block(&batch, &decoder, &(hf_cell_layout){.tags = true},
                              hf_buffer_bytes(&payload), HF_DEFAULT_MAX_BLOCK_SIZE, &test_error));
    assert_cells_equal(((test_cells){batch.cells, batch.count}), cells);
    hf_decoder_release(&decoder);
    hf_buffer_release(&payload);
    return batch.known;
}

static void the_decoder_and_the_check_find_the_truth(void **state)
{
    (void)state;
    test_random random = {1};
    size_t seen[HF_BATCH_PLAIN + 1] = {0};
    for (size_t round = 0; round < 6000; round++) {
        size_t count = round % 100 ? 2 + test_random_below(&random, 6) : 600;
        test_cells cells = mostly_plain_cells(&random, count, round % 3 ? 10 : 1000);
        test_sort_cells(cells);
        if (test_random_below(&random, 3) == 0) {
            hf_cell *at = &cells.items[test_random_below(&random, count - 1)], first = *at;
            at[0] = at[1];
            at[1] = first;
        }
        hf_batch_checks truth = truth_about(cells.items, count);
        seen[truth]++;
        assert_int_equal(found_by_decoding(cells), truth);
        hf_batch batch = {cells.items, count, .padded = true};
        hf_held_cell last = {0};
        assert_int_equal(hf_batch_check_order(&last, HF_ORDER_CELL, &batch, &test_error),
                         truth == HF_BATCH_UNCHECKED ? HF_EORDER : HF_OK);
        assert_int_equal(batch.known, truth);
        hf_held_release(&last);
    }
    for (size_t i = 0; i < HF_COUNT(seen); i++)
        assert_true(seen[i] > 1000);
}

typedef struct {
    test_cells inputs[MOST_INPUTS];
    size_t plain_batches;
} dealt_cells;

static hf_status declare_padding(hf_batch *batch, void *state, hf_error *err)
{
    (void)state, (void)err;
    batch->padded = true;
    return HF_OK;
}

static hf_status open_input(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const dealt_cells *dealt = state;
    return hf_cursor_rewrite(out, test_cursor(dealt->inputs[index]), declare_padding, NULL, NULL,
                             err);
}

static hf_status watch(hf_batch *batch, void *state, hf_error *err)
{
    (void)err;
    assert_true(batch->known <= truth_about(batch->cells, batch->count));
    ((dealt_cells *)state)->plain_batches += batch->known == HF_BATCH_PLAIN && batch->count > 2;
    return HF_OK;
}

static hf_cursor *merge_of(dealt_cells *dealt, size_t count, bool keeps_checks)
{
    hf_cursor *cells;
    hf_merge_plan plan = {.count = count, .open = open_input, .state = dealt};
    assert_ok(hf_cursor_merge(&cells, &plan, &test_error));
    assert_ok(hf_cursor_rewrite(&cells, cells, watch, dealt, NULL, &test_error));
    if (keeps_checks)
        hf_cursor_keep_checks(cells);
    return cells;
}

static hf_status keep_by_verdicts(hf_batch *batch, void *judge, hf_error *err)
{
    hf_verdict *verdicts = hf_arena_array(test_arena(), batch->count, sizeof *verdicts);
    require(verdicts);
    HF_TRY(hf_judge_batch(verdicts, judge, batch, err));
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (verdicts[i].kind == HF_VERDICT_SHOWN)
            batch->cells[kept++] = batch->cells[i];
    }
    batch->count = kept;
    return HF_OK;
}

static void plain_batches_change_no_answer(void **state)
{
    (void)state;
    test_random random = {2};
    dealt_cells dealt = {0};
    for (size_t round = 0; round < 1500; round++) {
        test_cells cells = mostly_plain_cells(&random, 120, round % 2 ? 30 : 300);
        size_t count = 1 + round % MOST_INPUTS;
        for (size_t i = 0; i < count; i++) {
            dealt.inputs[i] = (test_cells){cells.items + i * (120 / count), 120 / count};
            test_sort_cells(dealt.inputs[i]);
        }
        hf_policy both[] = {{HF_LITERAL("f"), .versions = 1, .ttl = HF_TTL_FOREVER},
                            {HF_LITERAL("g"), .versions = 2, .ttl = HF_TTL_FOREVER}};
        both[round / 10 % 2].ttl = test_random_below(&random, 3) ? HF_TTL_FOREVER : 1;
        both[1].new_version_behavior = test_random_below(&random, 10) == 0;
        hf_policies policies = {both, HF_COUNT(both)};
        const hf_key *named = &cells.items[5].key;
        hf_column columns[] = {{named->family, named->qualifier, false},
                               {HF_LITERAL("g"), .whole_family = true}};
        hf_query query = {.mode = (hf_read_mode)(HF_READ_VISIBLE + test_random_below(&random, 3)),
                          .now = 1999 + (int64_t)test_random_below(&random, 3)};
        query.selection = (hf_selection){.columns = columns, .min_ts = 1001, .max_ts = 1003};
        query.selection.column_count = test_random_below(&random, 3);
        query.selection.has_min_ts = test_random_below(&random, 8) == 0;
        query.selection.has_max_ts = test_random_below(&random, 8) == 0;

        hf_cursor *slow, *fast, *judged;
        hf_judge *judge;
        assert_ok(hf_cursor_apply_rules(&slow, merge_of(&dealt, count, false), &query, policies,
                                        &test_error));
        test_cells expected = test_collect(slow);
        assert_ok(hf_cursor_apply_rules(&fast, merge_of(&dealt, count, true), &query, policies,
                                        &test_error));
        assert_cells_equal(test_collect(fast), expected);
        assert_ok(hf_judge_create(&judge, &query, policies, &test_error));
        assert_ok(hf_cursor_rewrite(&judged, merge_of(&dealt, count, true), keep_by_verdicts, judge,
                                    NULL, &test_error));
        assert_cells_equal(test_collect(judged), expected);
        hf_judge_free(judge);
    }
    assert_true(dealt.plain_batches > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_decoder_and_the_check_find_the_truth),
        cmocka_unit_test(plain_batches_change_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
