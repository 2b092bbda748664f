/* The decoders of data blocks. */
#include "core/hfile/inspect/pieces.h"
#include "tests/support/hfiles.h"
#include "tests/support/specimens.h"

#define NO_LIMIT HF_DEFAULT_MAX_BLOCK_SIZE

static hf_decoder decoder;

static int release_decoder(void **state)
{
    (void)state;
    hf_decoder_release(&decoder);
    return 0;
}

static hf_bytes from_hex(const char *text)
{
    hf_buffer bytes = {0};
    assert_ok(hf_unhex(&bytes, hf_bytes_of(text), &test_error));
    hf_bytes kept = hf_arena_copy(test_arena(), hf_buffer_bytes(&bytes));
    hf_buffer_release(&bytes);
    return kept;
}

static hf_status decode(test_cells *cells, hf_cell_layout layout, hf_bytes payload, size_t limit)
{
    hf_batch batch;
    hf_status status = hf_decode_block(&batch, &decoder, &layout, payload, limit, &test_error);
    *cells = (test_cells){batch.cells, batch.count};
    return status;
}

#define FIRST_KEY "0002 7231 01 66 61 00000000000003E8 04"

static void three_cells_come_out_of_each_encoding(void **state)
{
    (void)state;
    static const char *const payloads[] = {
        [HF_ENCODING_NONE] = "00000010 00000001" FIRST_KEY "78"
                             "00000010 00000001 0002 7231 01 66 61 00000000000003E7 04 78"
                             "00000011 00000000 0002 7232 01 66 6263 00000000000003E9 08",
        [HF_ENCODING_PREFIX] = "0002 0000004B 10 01 00" FIRST_KEY "78 02 01 0E E7 04 78"
                               "0E 00 03 32 01 66 6263 00000000000003E9 08",
        [HF_ENCODING_DIFF] = "0003 0000004B 0166 10 10 01 00 0002 7231 61 E803 04 78 0F 07 01 78"
                             "88 11 00 03 32 6263 02 08",
        [HF_ENCODING_FAST_DIFF] = "0004 0000004B 00 10 01 00" FIRST_KEY "78 7F 07 E7"
                                  "07 11 00 03 32 6263 E9 08",
    };
    test_cells expected =
        TEST_CELLS("r1/f:a/1000/Put/x", "r1/f:a/999/Put/x", "r2/f:bc/1001/Delete");
    for (hf_encoding encoding = 0; encoding < HF_COUNT(payloads); encoding++) {
        test_cells cells;
        hf_cell_layout layout = {.encoding = encoding};
        assert_ok(decode(&cells, layout, from_hex(payloads[encoding]), NO_LIMIT));
        assert_cells_equal(cells, expected);
    }
}

static void a_raw_key_is_a_row(void **state)
{
    (void)state;
    test_cells cells;
    hf_bytes payload = from_hex("00000001 00000001 6B 76");
    assert_ok(decode(&cells, (hf_cell_layout){.raw_keys = true}, payload, NO_LIMIT));
    assert_bytes_text(cells.items[0].key.row, "k");
    assert_bytes_text(cells.items[0].value, "v");
}

static void damage_is_named_and_leaves_the_cells_before_it(void **state)
{
    (void)state;
    static const struct {
        hf_cell_layout layout;
        const char *payload, *id;
        size_t sound;
    } cases[] = {
        {{0}, "00000010 00000000" FIRST_KEY "00000010 FFFFFFFF" FIRST_KEY, "cell.length", 1},
        {{0}, "0000000C 00000000 0001 00 0000000000000000 04", "cell.key", 0},
        {{.tags = true}, "00000010 00000000" FIRST_KEY "0004 000108", "cell.length", 0},
        {{.seqids = true}, "00000010 00000000" FIRST_KEY "8E 01", "cell.length", 0},
        {{.encoding = HF_ENCODING_PREFIX}, "0003 00000000", "block.encoding", 0},
        {{.encoding = HF_ENCODING_PREFIX},
         "0002 00000000 10 00 00" FIRST_KEY "00 00 11",
         "cell.key",
         1},
        {{.encoding = HF_ENCODING_FAST_DIFF},
         "0004 00000000 00 10 00 00" FIRST_KEY "6F 05 07 E7",
         "cell.length",
         1},
        {{.encoding = HF_ENCODING_PREFIX, .tags = true, .compressed_tags = true},
         "0002 00000000 10 00 00" FIRST_KEY "03 FF 01 08 00 00 10 03 0001",
         "cell.tags",
         1},
        {{.encoding = HF_ENCODING_ROW_INDEX_V1}, "0007 00000001 00000000", "block.encoding", 0},
        /* A trie whose only node claims 2^28 cells, none of which takes a byte. */
        {{.encoding = HF_ENCODING_PREFIX_TREE},
         "0006 00 21 00 00 07000000000000 0000000000000000 00000000 00000000 0104 00000000 00 00 "
         "8080808001",
         "block.encoding",
         0},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        test_cells cells;
        assert_int_equal(decode(&cells, cases[i].layout, from_hex(cases[i].payload), NO_LIMIT),
                         HF_EDATA);
        assert_string_equal(test_error.id, cases[i].id);
        assert_int_equal(cells.count, cases[i].sound);
    }
}

static void a_value_counts_against_the_limit_as_often_as_it_repeats(void **state)
{
    (void)state;
    hf_buffer payload = {0};
    hf_buffer_append(&payload, from_hex("0004 00000000 00 10 808004 00" FIRST_KEY));
    hf_buffer_printf(&payload, "%65536s", "");
    for (int i = 1; i < 100; i++)
        hf_buffer_append(&payload, HF_LITERAL("\x7F\x07\xE7"));
    test_cells cells;
    hf_cell_layout layout = {.encoding = HF_ENCODING_FAST_DIFF};
    assert_ok(decode(&cells, layout, hf_buffer_bytes(&payload), 7 * HF_MIB));
    assert_int_equal(cells.count, 100);
    assert_fails(decode(&cells, layout, hf_buffer_bytes(&payload), 6 * HF_MIB), HF_ELIMIT,
                 "expand");
    assert_int_equal(cells.count, 0);
    hf_buffer_release(&payload);
}

/* On the heap with no more than the promised slack, so that a sanitizer sees any read beyond. */
static uint8_t *tight_copy(hf_bytes bytes)
{
    uint8_t *copy = malloc(bytes.len + HF_SLACK);
    require(copy);
    memset(hf_bytes_put(copy, bytes), 0xFF, HF_SLACK);
    return copy;
}

static void check_cut_and_changed(const hf_piece *piece, hf_cell_layout layout, test_random *random)
{
    test_cells cells;
    for (size_t size = 0; size < piece->payload.len; size += 1 + size / 200) {
        uint8_t *copy = tight_copy(hf_bytes_at(piece->payload.ptr, size));
        decode(&cells, layout, hf_bytes_at(copy, size), NO_LIMIT);
        require(cells.count < piece->cells.count || layout.encoding == HF_ENCODING_PREFIX_TREE);
        assert_cells_equal(cells, ((test_cells){piece->cells.cells, cells.count}));
        free(copy);
    }
    for (int round = 0; round < 300; round++) {
        uint8_t *copy = tight_copy(piece->payload);
        copy[test_random_below(random, piece->payload.len)] = (uint8_t)test_random_next(random);
        hf_status status = decode(&cells, layout, hf_bytes_at(copy, piece->payload.len), NO_LIMIT);
        require(status == HF_OK || status == HF_EDATA);
        hf_arena arena = {0};
        for (size_t i = 0; i < cells.count; i++)
            hf_cell_copy(&arena, &cells.items[i]);
        hf_arena_release(&arena);
        free(copy);
    }
}

static void a_cut_block_gives_only_its_first_cells_and_a_changed_one_stays_in_bounds(void **state)
{
    (void)state;
    static const char *const names[] = {
        "tags-plain",         "tags-compressed",       "encoding-prefix",  "encoding-diff",
        "encoding-fast_diff", "encoding-row_index_v1", "v3.0-prefix_tree", "no-mvcc"};
    test_random random = {1};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        hf_pieces survey;
        hf_piece piece;
        assert_ok(
            hf_pieces_open(&survey, test_context(), test_specimen_path(names[i]), &test_error));
        for (int block = 0; block < 2; block++) {
            assert_ok(hf_pieces_next(&piece, &survey, &test_error));
            assert_ok(hf_pieces_examine(&piece, &survey, &test_error));
            require(piece.cells.count > 0);
            check_cut_and_changed(&piece, survey.reader->layout, &random);
        }
        hf_pieces_release(&survey);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_cells_come_out_of_each_encoding),
        cmocka_unit_test(a_raw_key_is_a_row),
        cmocka_unit_test(damage_is_named_and_leaves_the_cells_before_it),
        cmocka_unit_test(a_value_counts_against_the_limit_as_often_as_it_repeats),
        cmocka_unit_test(a_cut_block_gives_only_its_first_cells_and_a_changed_one_stays_in_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, release_decoder);
}
