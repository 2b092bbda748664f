/* Salvage yields exactly the cells of the blocks that damage did not touch, and owns up to the
 * rest. */
#include "core/hfile/read/reader.h"
#include "core/hfile/salvage/salvage.h"
#include "tests/support/hfiles.h"
#define MAX_BLOCKS 128

/* A sound file, and where its cells lie. */
typedef struct {
    hf_bytes bytes;
    struct {
        size_t start, end;
        test_cells cells;
    } blocks[MAX_BLOCKS];
    size_t block_count, cell_count;
} specimen;

static const char *const with_checksums[] = {
    "codec-none",
    "codec-gz",
    "codec-snappy",
    "codec-lz4",
    "codec-bzip2",
    "codec-zstd",
    "codec-zstd-framed",
    "encoding-prefix",
    "encoding-diff",
    "tags-plain",
    "encoding-fast_diff",
    "encoding-row_index_v1",
    "tags-compressed",
    "no-mvcc",
    "index-3-levels",
    "bloom-rowcol",
    "v3.0-prefix_tree",
    "v2.3",
    "v2.1",
#if HF_WITH_LZO
    "codec-lzo",
#endif
};

static hf_cell *new_cells(size_t count)
{
    return hf_arena_array(test_arena(), count + 1, sizeof(hf_cell));
}

static specimen load(const char *path)
{
    hf_buffer content = {0};
    assert_ok(hf_read_file(&content, test_context(), path, HF_MIB, &test_error));
    specimen file = {.bytes = hf_arena_copy(test_arena(), hf_buffer_bytes(&content))};
    hf_buffer_release(&content);

    hf_reader *reader;
    hf_cursor *cursor;
    assert_ok(hf_reader_open(&reader, test_context(), path, &test_error));
    assert_ok(hf_reader_rows(&cursor, reader, HF_NO_BYTES, HF_NO_BYTES, &test_error));
    hf_batch batch;
    while (hf_cursor_next_batch(&batch, cursor, &test_error) == HF_OK) {
        require(file.block_count < MAX_BLOCKS);
        test_cells cells = {new_cells(batch.count), batch.count};
        for (size_t i = 0; i < batch.count; i++)
            cells.items[i] = hf_cell_copy(test_arena(), &batch.cells[i]);
        size_t start = (size_t)batch.offset;
        file.blocks[file.block_count].start = start;
        file.blocks[file.block_count].end = start + hf_block_header_size(reader->trailer.version) +
                                            hf_load_be32(file.bytes.ptr + start + 8);
        file.blocks[file.block_count++].cells = cells;
        file.cell_count += batch.count;
    }
    require(file.cell_count == reader->trailer.cell_count);
    hf_cursor_free(cursor);
    hf_reader_free(reader);
    return file;
}

static specimen load_fixture(const char *name)
{
    return load(hf_arena_printf(test_arena(), "tests/data/hfiles/%s.hfile", name));
}

static test_cells salvage_bytes(hf_salvage_account *account, hf_bytes bytes)
{
    hf_cursor *cursor;
    const char *path = test_write_file("damaged", bytes);
    assert_ok(hf_salvage_open(&cursor, account, test_context(), path, &test_error));
    return test_collect(cursor);
}

static void assert_key(const hf_key *actual, const hf_cell *expected)
{
    require(expected ? actual && hf_key_compare(actual, &expected->key) == 0 : !actual);
}

/* `damaged` is the file with the bytes [start, end) replaced, by any number of others. */
static void check_damage(const specimen *file, hf_bytes damaged, size_t start, size_t end)
{
    test_cells spared = {new_cells(file->cell_count), 0};
    size_t before_loss = SIZE_MAX;
    for (size_t i = 0; i < file->block_count; i++) {
        test_cells cells = file->blocks[i].cells;
        if (start < file->blocks[i].end && end > file->blocks[i].start) {
            before_loss = HF_MIN(before_loss, spared.count);
        } else {
            memcpy(spared.items + spared.count, cells.items, cells.count * sizeof(hf_cell));
            spared.count += cells.count;
        }
    }
    hf_salvage_account account = {0};
    assert_cells_equal(salvage_bytes(&account, damaged), spared);
    if (before_loss != SIZE_MAX) {
        require(account.losses.count == 1);
        const hf_loss *loss = account.losses.items;
        assert_key(loss->after, before_loss > 0 ? &spared.items[before_loss - 1] : NULL);
        assert_key(loss->before, before_loss < spared.count ? &spared.items[before_loss] : NULL);
    } else if (end - start == 1 && damaged.len == file->bytes.len) {
        require(account.losses.count == 0);
    }
    hf_salvage_account_release(&account);
}

static void splice(const specimen *file, size_t start, size_t end, hf_bytes instead)
{
    hf_buffer damaged = {0};
    hf_buffer_append(&damaged, hf_bytes_at(file->bytes.ptr, start));
    hf_buffer_append(&damaged, instead);
    hf_buffer_append(&damaged, hf_bytes_after(file->bytes, end));
    check_damage(file, hf_buffer_bytes(&damaged), start, end);
    hf_buffer_release(&damaged);
}

static void damage_at_random(const specimen *file, test_random *random)
{
    static const uint8_t zeros[3000];
    const uint8_t *bytes = file->bytes.ptr;
    size_t size = file->bytes.len;
    size_t start = test_random_below(random, size);
    if (test_random_below(random, 3) ==
        0) /* headers are a small target, but the likeliest to fool */
        start = file->blocks[test_random_below(random, file->block_count)].start + start % 33;
    size_t end = start + 1 + test_random_below(random, HF_MIN(sizeof zeros, size - start));

    uint8_t flipped = bytes[start] ^ (uint8_t)(1 << test_random_below(random, 8));
    splice(file, start, start + 1, hf_bytes_at(&flipped, 1));
    splice(file, start, size, HF_NO_BYTES);
    if (bytes[start] != 0 && bytes[end - 1] != 0)
        splice(file, start, end, hf_bytes_at(zeros, end - start));
}

static void test_flips_zeros_and_cuts_cost_only_their_blocks(void **state)
{
    (void)state;
    test_random random = {7};
    for (size_t i = 0; i < HF_COUNT(with_checksums); i++) {
        specimen file = load_fixture(with_checksums[i]);
        for (int round = 0; round < 40; round++)
            damage_at_random(&file, &random);
    }
}

static void test_no_bit_of_the_trailer_costs_a_cell(void **state)
{
    (void)state;
    specimen file = load_fixture("v2.1");
    for (size_t at = file.bytes.len - 212; at < file.bytes.len; at++) {
        uint8_t flipped = file.bytes.ptr[at] ^ 1;
        splice(&file, at, at + 1, hf_bytes_at(&flipped, 1));
    }
}

static void test_bytes_may_be_missing_or_added(void **state)
{
    (void)state;
    specimen file = load_fixture("codec-gz");
    size_t inside = file.blocks[3].start + 100;
    splice(&file, 0, inside, HF_NO_BYTES);
    splice(&file, 0, file.blocks[2].start, HF_NO_BYTES);
    splice(&file, inside, inside + 900, HF_NO_BYTES);
    for (size_t i = 1; i + 1 < file.block_count; i++)
        splice(&file, file.blocks[i].start, file.blocks[i].end, HF_NO_BYTES);
    splice(&file, inside, inside + 1, hf_bytes_at(file.bytes.ptr + 40, 300));
}

static void test_a_file_inside_a_value_stays_there(void **state)
{
    (void)state;
    test_cells cells = TEST_CELLS("a/f:q/1", "b/f:q/1", "c/f:q/1", "d/f:q/1");
    for (size_t i = 0; i < cells.count; i++)
        cells.items[i].value = load_fixture(i % 2 ? "codec-gz" : "index-3-levels").bytes;
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = 1024;
    specimen file = load(test_write_hfile("outer", cells, &settings));
    test_random random = {8};
    for (int round = 0; round < 150; round++)
        damage_at_random(&file, &random);
}

/* Rows from a on, some of which hold an HFile: whole, or only its first bytes. */
static specimen nest_at_random(test_random *random, bool whole)
{
    static const char *const inner[] = {"codec-gz", "codec-none", "index-3-levels", "v2.1"};
    static const hf_compression codecs[] = {HF_COMPRESSION_NONE, HF_COMPRESSION_NONE,
                                            HF_COMPRESSION_SNAPPY, HF_COMPRESSION_LZ4};
    test_cells cells = {new_cells(8), 8};
    for (size_t i = 0; i < cells.count; i++) {
        cells.items[i] = test_cell(hf_arena_printf(test_arena(), "%c/f:q/1", (int)('a' + i)));
        hf_bytes *value = &cells.items[i].value;
        size_t kind = test_random_below(random, 2 * HF_COUNT(inner) + 1);
        if (kind < HF_COUNT(inner)) {
            *value = load_fixture(inner[kind]).bytes;
        } else if (kind == HF_COUNT(inner)) {
            *value = load(test_write_hfile("inner", TEST_CELLS("inner/f:q/1"), NULL)).bytes;
        } else {
            *value = test_random_bytes(random, 600);
        }
        if (!whole)
            value->len = test_random_below(random, value->len + 1);
    }
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = 100;
    settings.compression = codecs[test_random_below(random, HF_COUNT(codecs))];
    settings.encoding = test_random_below(random, 2) ? HF_ENCODING_FAST_DIFF : HF_ENCODING_NONE;
    return load(test_write_hfile("outer", cells, &settings));
}

/* Mostly where a block starts, or a trailer ends, whether of the file or of one inside it. */
static size_t pick_place(hf_bytes bytes, test_random *random)
{
    size_t place = test_random_below(random, bytes.len), kind = test_random_below(random, 4);
    hf_bytes magic = kind == 0 ? HF_LITERAL(HF_TRAILER_MAGIC) : HF_LITERAL("DATABLK");
    require(bytes.ptr);
    const uint8_t *found = memmem(bytes.ptr + place, bytes.len - place, magic.ptr, magic.len);
    if (!found || kind == 3)
        return test_random_below(random, 4) ? place : 0;
    return HF_MIN((size_t)(found - bytes.ptr) + (kind == 0 ? 4096 : 0), bytes.len - 1);
}

enum damage {
    OVERWRITE,
    TRUNCATE,
    CUT_OUT,
    PUT_IN
};

static void damage_somewhere(hf_buffer *bytes, enum damage kind, test_random *random)
{
    size_t one = pick_place(hf_buffer_bytes(bytes), random);
    size_t other = test_random_below(random, 2) ? test_random_below(random, bytes->len)
                                                : one + test_random_below(random, 300);
    size_t start = HF_MIN(one, other), end = HF_MIN(HF_MAX(one, other), bytes->len);
    if (kind == PUT_IN) {
        require(hf_buffer_extend(bytes, end - start));
        memmove(bytes->ptr + end, bytes->ptr + start, bytes->len - end);
    }
    if (kind == OVERWRITE || kind == PUT_IN)
        memset(bytes->ptr + start, 0x55, end - start);
    if (kind == CUT_OUT)
        memmove(bytes->ptr + start, bytes->ptr + end, bytes->len - end);
    bytes->len = kind == CUT_OUT    ? bytes->len - (end - start)
                 : kind == TRUNCATE ? HF_MAX(one, 1)
                                    : bytes->len;
}

/* The cells are those of the blocks that are still there, wherever they have moved. */
static void check_own_blocks(const specimen *file, hf_bytes damaged)
{
    test_cells spared = {new_cells(file->cell_count), 0};
    for (size_t i = 0; i < file->block_count; i++) {
        size_t start = file->blocks[i].start;
        test_cells cells = file->blocks[i].cells;
        if (memmem(damaged.ptr, damaged.len, file->bytes.ptr + start,
                   file->blocks[i].end - start)) {
            memcpy(spared.items + spared.count, cells.items, cells.count * sizeof(hf_cell));
            spared.count += cells.count;
        }
    }
    hf_salvage_account account = {0};
    assert_cells_equal(salvage_bytes(&account, damaged), spared);
    require(spared.count == file->cell_count || account.losses.count > 0);
    hf_salvage_account_release(&account);
}

static void test_no_damage_brings_out_a_file_inside_a_value(void **state)
{
    (void)state;
    test_random random = {9};
    require(setenv("SOURCE_DATE_EPOCH", "1", 1) == 0); /* the same bytes each time */
    for (int round = 0; round < 40; round++) {
        specimen file = nest_at_random(&random, round % 2);
        for (int each = 0; each < 32; each++) {
            hf_buffer damaged = {0};
            hf_buffer_append(&damaged, file.bytes);
            if (each % 8 <= PUT_IN) {
                damage_somewhere(&damaged, (enum damage)(each % 8), &random);
            } else {
                for (int flips = 0; flips < 3; flips++)
                    damaged.ptr[pick_place(file.bytes, &random)] ^= 1;
                damaged.len -= each % 2 ? test_random_below(&random, damaged.len) : 0;
            }
            check_own_blocks(&file, hf_buffer_bytes(&damaged));
            hf_buffer_release(&damaged);
        }
    }
}

static void test_a_lost_trailer_alone_loses_nothing(void **state)
{
    (void)state;
    const char *const names[] = {"tags-compressed", "v2.0"};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        specimen file = load_fixture(names[i]);
        hf_salvage_account account = {0};
        test_cells cells =
            salvage_bytes(&account, hf_bytes_at(file.bytes.ptr, file.bytes.len - 100));
        require(cells.count == file.cell_count && account.losses.count == 0);
        require(account.unverified_cells == (i == 1 ? file.cell_count : 0));
        hf_salvage_account_release(&account);
    }
}

static void test_what_is_no_hfile_is_lost_whole(void **state)
{
    (void)state;
    hf_salvage_account account = {0};
    const hf_bytes contents[] = {HF_NO_BYTES, HF_LITERAL("row\tvalue\n")};
    for (size_t i = 0; i < HF_COUNT(contents); i++) {
        require(salvage_bytes(&account, contents[i]).count == 0);
        require(!account.is_hfile && account.losses.count == 1);
    }
    hf_salvage_account_release(&account);
}

static void test_a_missing_key_is_no_loss(void **state)
{
    (void)state;
    hf_salvage_account account = {0};
    hf_cursor *cursor;
    assert_fails(
        hf_salvage_open(&cursor, &account, test_context(), "samples/encrypted.hfile", &test_error),
        HF_EKEY, "key");
    hf_salvage_account_release(&account);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_flips_zeros_and_cuts_cost_only_their_blocks),
        cmocka_unit_test(test_no_bit_of_the_trailer_costs_a_cell),
        cmocka_unit_test(test_bytes_may_be_missing_or_added),
        cmocka_unit_test(test_a_file_inside_a_value_stays_there),
        cmocka_unit_test(test_no_damage_brings_out_a_file_inside_a_value),
        cmocka_unit_test(test_a_lost_trailer_alone_loses_nothing),
        cmocka_unit_test(test_what_is_no_hfile_is_lost_whole),
        cmocka_unit_test(test_a_missing_key_is_no_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
