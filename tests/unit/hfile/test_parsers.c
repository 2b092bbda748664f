/* The stateless parsers, on the parts of files that HBase wrote and on one damaged field each. */
#include "core/hfile/format/comparator.h"
#include "core/hfile/read/reader.h"
#include "tests/support/specimens.h"

#define assert_fault(call, fault_id)                                                               \
    do {                                                                                           \
        require(hf_is_data_fault(call));                                                           \
        assert_string_equal(test_error.id, fault_id);                                              \
    } while (0)

static hf_status parse_trailer(hf_trailer *trailer, hf_bytes file)
{
    hf_bytes tail = hf_bytes_after(file, file.len - HF_MIN(file.len, HF_TRAILER_MAX_SIZE));
    return hf_trailer_parse(trailer, tail, file.len, test_arena(), &test_error);
}

static void each_form_of_trailer_is_read(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        hf_version version;
        uint64_t cells;
    } files[] = {{"v1", {1, 0}, 293},   {"v2.0", {2, 0}, 293},       {"v2.1", {2, 1}, 293},
                 {"v2.3", {2, 3}, 288}, {"codec-none", {3, 3}, 288}, {"empty", {3, 3}, 0}};
    for (size_t i = 0; i < HF_COUNT(files); i++) {
        hf_trailer trailer;
        assert_ok(parse_trailer(&trailer, test_specimen(files[i].name)));
        assert_memory_equal(&trailer.version, &files[i].version, sizeof trailer.version);
        assert_int_equal(trailer.cell_count, files[i].cells);
        assert_int_equal(hf_comparator_order(trailer.comparator), HF_ORDER_CELL);
    }
}

static void a_trailer_is_written_back_as_hbase_wrote_it(void **state)
{
    (void)state;
    hf_bytes file = test_specimen("encrypted-gz");
    hf_trailer trailer;
    hf_buffer out = {0};
    assert_ok(parse_trailer(&trailer, file));
    assert_ok(hf_trailer_append(&out, &trailer, &test_error));
    assert_bytes_equal(hf_buffer_bytes(&out), hf_bytes_after(file, file.len - HF_TRAILER_MAX_SIZE));
    hf_buffer_release(&out);
}

static hf_bytes patched(hf_bytes bytes, size_t at, hf_bytes patch)
{
    hf_bytes copy = hf_arena_copy(test_arena(), bytes);
    hf_bytes_put((uint8_t *)copy.ptr + at, patch);
    return copy;
}

static void each_fault_of_a_trailer_is_named(void **state)
{
    (void)state;
    hf_bytes file = test_specimen("v2.1"), modern = test_specimen("codec-none");
    size_t start = file.len - 212;
    hf_trailer trailer;
    assert_fault(parse_trailer(&trailer, HF_LITERAL("\3")), "trailer.version");
    assert_fault(parse_trailer(&trailer, HF_LITERAL("\0\0\0\3")), "trailer.magic");
    assert_fault(parse_trailer(&trailer, patched(file, file.len - 1, HF_LITERAL("\4"))),
                 "trailer.version");
    assert_fault(parse_trailer(&trailer, patched(file, start, HF_LITERAL("t"))), "trailer.magic");
    assert_fault(parse_trailer(&trailer, patched(file, start + 16, HF_LITERAL("\1"))),
                 "trailer.offset");
    assert_fault(
        parse_trailer(&trailer, patched(modern, modern.len - 4088, HF_LITERAL("\xFF\x7F"))),
        "trailer.malformed");
    assert_int_equal(test_error.offset, modern.len - HF_TRAILER_MAX_SIZE);
}

#define HEADER                                                                                     \
    HF_LITERAL("DATABLK*"                                                                          \
               "\0\0\x40\x1A\0\0\x40\x12\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\2\0\0\x40\0\0\0\x40\x33")

static hf_status parse_header(hf_block *block, hf_bytes header, uint64_t end)
{
    return hf_block_parse_header(block, HF_CURRENT_VERSION, header, 100, end, &test_error);
}

static void a_header_gives_three_sizes_that_must_agree(void **state)
{
    (void)state;
    hf_block block;
    assert_ok(parse_header(&block, HEADER, 100 + 16443));
    assert_int_equal(block.size, 16443);
    assert_int_equal(block.payload_size, 16402);
    assert_int_equal(block.previous, -1);
    assert_int_equal(block.checksum_type, HF_CHECKSUM_CRC32C);

    assert_fault(parse_header(&block, HEADER, 100 + 16442), "block.truncated");
    assert_fault(parse_header(&block, HEADER, 100 + 32), "block.truncated");
    assert_fault(parse_header(&block, patched(HEADER, 7, HF_LITERAL("+")), UINT32_MAX),
                 "block.magic");
    static const struct {
        size_t at;
        uint8_t byte;
    } damage[] = {{8, 0x80}, {12, 0x80}, {11, 0x1B}, {24, 3}, {27, 0}, {27, 0x80}, {31, 0}};
    for (size_t i = 0; i < HF_COUNT(damage); i++) {
        hf_bytes header = patched(HEADER, damage[i].at, hf_bytes_at(&damage[i].byte, 1));
        assert_fault(parse_header(&block, header, UINT32_MAX), "block.header");
        assert_int_equal(test_error.offset, 100);
    }
}

static void a_block_above_the_limit_is_refused_before_any_allocation(void **state)
{
    (void)state;
    hf_block block;
    hf_bytes header = patched(HEADER, 12, HF_LITERAL("\x20\0\0\1")), payload;
    assert_ok(parse_header(&block, header, UINT32_MAX));
    hf_block_format format = {test_context(), HF_CURRENT_VERSION, .compression = HF_COMPRESSION_GZ};
    hf_block_scratch scratch = {0};
    assert_fails(hf_block_unpack(&payload, &block, header, &format, &scratch, &test_error),
                 HF_ELIMIT, "--max-block-size");
    assert_null(scratch.plain.ptr);

    hf_walk walk = {.format = &format};
    assert_ok(hf_source_over_memory(&walk.source, "file", header, &test_error));
    assert_fault(hf_walk_read(&payload, &walk, &block, &test_error), "block.limit");
    assert_null(walk.window.bytes.ptr);
    hf_source_free(walk.source);

    block.plain_size--;
    assert_ok(hf_block_check_limit(&block, test_context(), &test_error));
}

static void an_index_block_is_whole_or_refused(void **state)
{
    (void)state;
    hf_bytes node = HF_LITERAL("\0\0\0\2"
                               "\0\0\0\0"
                               "\0\0\0\x0D"
                               "\0\0\0\x1B"
                               "\0\0\0\0\0\0\0\0\0\0\0\x40"
                               "b"
                               "\0\0\0\0\0\0\0\x40\0\0\0\x20"
                               "dd");
    hf_index index = {0};
    assert_ok(hf_index_parse_node(&index, node, &test_error));
    assert_int_equal(index.count, 2);
    assert_int_equal(index.items[1].offset, 64);
    assert_int_equal(index.items[1].size, 32);
    static const char *const targets[] = {"a", "b", "d", "dd", "e"};
    static const size_t at_or_before[] = {0, 1, 1, 2, 2};
    size_t count;
    for (size_t i = 0; i < HF_COUNT(targets); i++) {
        hf_key target = hf_key_first_of_row(hf_bytes_of(targets[i]));
        assert_ok(hf_index_search(&count, &index, HF_ORDER_RAW, &target, &test_error));
        assert_int_equal(count, at_or_before[i]);
    }
    assert_fault(hf_index_search(&count, &index, HF_ORDER_CELL, &(hf_key){0}, &test_error),
                 "index.malformed");

    hf_buffer root = {0};
    hf_index_append_root(&root, index.items, index.count);
    for (size_t size = 0; size < root.len; size++) {
        hf_wire wire = hf_wire_over(hf_bytes_at(root.ptr, size));
        assert_fault(hf_index_parse_root(&index, &wire, 2, &test_error), "index.malformed");
    }
    for (size_t size = 0; size < node.len; size++)
        assert_fault(hf_index_parse_node(&index, hf_bytes_at(node.ptr, size), &test_error),
                     "index.malformed");
    for (size_t at = 0; at < 16; at += 4)
        assert_fault(
            hf_index_parse_node(&index, patched(node, at, HF_LITERAL("\x7F")), &test_error),
            "index.malformed");
    hf_buffer_release(&root);
    free(index.items);
}

static void both_forms_of_file_info_are_read(void **state)
{
    (void)state;
    const hf_bytes forms[] = {
        HF_LITERAL("\0\0\0\2"
                   "\1z\1\0"
                   "\1a\1\4\0\0\1\0"),
        HF_LITERAL("PBUF\x12"
                   "\x0A\x05\x0A\1z\x12\0"
                   "\x0A\x09\x0A\1a\x12\4\0\0\1\0"),
    };
    for (size_t i = 0; i < HF_COUNT(forms); i++) {
        hf_file_info info = {0};
        int32_t number;
        int64_t wide;
        assert_ok(hf_file_info_parse(&info, forms[i], &test_error));
        assert_bytes_text(info.entries.items[0].name, "a");
        require(hf_file_info_get_i32(&number, &info, "a") && number == 256);
        require(hf_file_info_has(&info, "z") && !hf_file_info_get_i64(&wide, &info, "a"));
        hf_file_info_release(&info);
        for (size_t size = 0; size < forms[i].len; size++) {
            assert_fault(hf_file_info_parse(&info, hf_bytes_at(forms[i].ptr, size), &test_error),
                         "fileinfo.malformed");
            hf_file_info_release(&info);
        }
    }
}

static void both_forms_of_time_range_are_read(void **state)
{
    (void)state;
    const hf_bytes forms[] = {HF_LITERAL("\0\0\0\0\0\0\0\5\0\0\0\0\0\0\1\0 and whatever else"),
                              HF_LITERAL("PBUF\x08\5\x10\x80\2")};
    for (size_t i = 0; i < HF_COUNT(forms); i++) {
        hf_file_info info = {0};
        hf_time_range range;
        hf_file_info_set(&info, HF_INFO_TIME_RANGE, forms[i]);
        require(hf_file_info_get_time_range(&range, &info, HF_INFO_TIME_RANGE));
        require(range.min == 5 && range.max == 256);
        hf_file_info_release(&info);
    }
}

static void bloom_hashes_and_bits_are_those_of_hbase(void **state)
{
    (void)state;
    static const struct {
        const char *key;
        uint32_t hashes[3]; /* by hf_bloom_hash_type, each seeded with its own first result */
    } vectors[] = {{"row1", {0x39cc7275, 0xa1be7502, 0x4e2a3031}},
                   {"row-\xFF\xFE\x80", {0x59e202e4, 0xe49ee06c, 0xdab5e79d}},
                   {"abcdefghijklm", {0x137038e4, 0x58f84902, 0xbebd16e5}}};
    for (size_t i = 0; i < HF_COUNT(vectors); i++) {
        hf_bytes key = hf_bytes_of(vectors[i].key);
        for (hf_bloom_hash_type type = 0; type <= HF_HASH_MURMUR3; type++)
            assert_int_equal(hf_bloom_hash(type, key, hf_bloom_hash(type, key, 0)),
                             vectors[i].hashes[type]);
    }
    hf_bloom bloom = {.hash_count = 7, .hash_type = HF_HASH_MURMUR};
    hf_bytes bits = HF_LITERAL("\0\0\x44\x10\x44\x11\0\0");
    require(hf_bloom_test(&bloom, bits, HF_LITERAL("row1")));
    require(!hf_bloom_test(&bloom, patched(bits, 3, HF_LITERAL("\0")), HF_LITERAL("row1")));
}

static void a_bloom_description_is_whole_or_refused(void **state)
{
    (void)state;
    hf_reader *reader = test_open_specimen("bloom-rowcol");
    hf_buffer meta = {0};
    hf_bloom bloom = {0};
    assert_int_equal(reader->bloom.kind, HF_BLOOM_ROWCOL);
    hf_bloom_serialize(&meta, &reader->bloom);
    for (size_t size = 0; size < meta.len; size++)
        assert_fault(hf_bloom_parse(&bloom, hf_bytes_at(meta.ptr, size), test_arena(), &test_error),
                     "bloom.meta");
    /* The version, the number of hashes, their type and the number of chunks. */
    static const size_t fields[] = {0, 12, 16, 36};
    for (size_t i = 0; i < HF_COUNT(fields); i++) {
        hf_bytes damaged = patched(hf_buffer_bytes(&meta), fields[i], HF_LITERAL("\x7F"));
        assert_fault(hf_bloom_parse(&bloom, damaged, test_arena(), &test_error), "bloom.meta");
    }
    hf_buffer_release(&meta);
    hf_reader_free(reader);
}

static void what_is_no_hfile_is_called_by_its_name(void **state)
{
    (void)state;
    const struct {
        hf_bytes content;
        const char *id, *words;
    } files[] = {
        {HF_LITERAL(""), "file.empty", "is empty"},
        {HF_LITERAL("a,b\r\n1,2\r\n"), "file.foreign", "text"},
        {HF_LITERAL("\x1F\x8B\x08\0\0\0\0\0"), "file.foreign", "gzip"},
        {HF_LITERAL("\0\0\0\0\0\0\0\0"), "file.foreign", "zeros"},
        {HF_LITERAL("\1\2\3\4\5"), "file.foreign", "\\x01\\x02"},
        {HF_LITERAL("#HUDI#\0\0\0\0"), "file.other_format", "Hudi"},
        {HF_LITERAL("SEQ\6\13wal.HLogKey"), "file.other_format", "write-ahead log of HBase 0.94"},
        {HF_LITERAL("SEQ\6\15client.Result"), "file.other_format", "Export"},
        {HEADER, "file.truncated", "cut short"},
    };
    for (size_t i = 0; i < HF_COUNT(files); i++) {
        hf_reader *reader;
        assert_fails(test_open_bytes(&reader, files[i].content), HF_EDATA, files[i].words);
        assert_string_equal(test_error.id, files[i].id);
    }
}

static void a_codec_that_is_not_linked_is_refused_by_name(void **state)
{
    (void)state;
    hf_bytes file = test_specimen("v2.1");
    size_t ordinal_at = file.len - 212 + 59;
    hf_reader *reader;
    assert_fails(test_open_bytes(&reader, patched(file, ordinal_at, HF_LITERAL("\x08"))),
                 HF_EUNSUPPORTED, "BROTLI");
    assert_fails(test_open_bytes(&reader, patched(file, ordinal_at, HF_LITERAL("\x63"))),
                 HF_EUNSUPPORTED, "99");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_trailer_is_read),
        cmocka_unit_test(a_trailer_is_written_back_as_hbase_wrote_it),
        cmocka_unit_test(each_fault_of_a_trailer_is_named),
        cmocka_unit_test(a_header_gives_three_sizes_that_must_agree),
        cmocka_unit_test(a_block_above_the_limit_is_refused_before_any_allocation),
        cmocka_unit_test(an_index_block_is_whole_or_refused),
        cmocka_unit_test(both_forms_of_file_info_are_read),
        cmocka_unit_test(both_forms_of_time_range_are_read),
        cmocka_unit_test(bloom_hashes_and_bits_are_those_of_hbase),
        cmocka_unit_test(a_bloom_description_is_whole_or_refused),
        cmocka_unit_test(what_is_no_hfile_is_called_by_its_name),
        cmocka_unit_test(a_codec_that_is_not_linked_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
