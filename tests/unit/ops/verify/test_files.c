/* Checking one file: sound ones, damaged ones, and large ones with a single fault deep inside. */
#include "core/hfile/read/reader.h"
#include "core/ops/verify/file/files.h"
#include "tests/support/hfiles.h"
#include "tests/support/specimens.h"

#define NOW INT64_C(1800000000000)
#define THEN INT64_C(1700000000000)
#define LARGE_ROWS 40000

static hf_file_summary check_in(hf_context *context, const char *path)
{
    hf_file_summary summary = {.path = path};
    hf_file_summary *files[] = {&summary};
    assert_ok(hf_stat(&summary.entry, context, path, test_arena(), &test_error));
    assert_ok(hf_check_files(context, files, 1, NOW, &test_error));
    return summary;
}

/* "id:count " for each finding that is no mere note in a load. */
static const char *faults_of(const char *path)
{
    hf_file_summary summary = check_in(test_specimen_context(), path);
    const char *text = "";
    for (size_t i = 0; i < summary.findings.count; i++) {
        const hf_finding *finding = &summary.findings.items[i];
        if (finding->severity > HF_NOTE)
            text = hf_arena_printf(test_arena(), "%s%s%s:%llu", text, *text ? " " : "",
                                   finding->kind->id, (unsigned long long)finding->count);
    }
    hf_summary_release(&summary);
    return text;
}

static bool has_error_at_rest(const hf_file_summary *summary)
{
    for (size_t i = 0; i < summary->findings.count; i++) {
        if (summary->findings.items[i].kind->at_rest == HF_ERROR)
            return true;
    }
    return false;
}

static void files_that_hbase_wrote_are_sound(void **state)
{
    (void)state;
    for (const char *const *name = test_specimen_names(); *name; name++) {
        hf_file_summary summary = check_in(test_specimen_context(), test_specimen_path(*name));
        if (has_error_at_rest(&summary) || !summary.complete ||
            summary.totals.cells != summary.declared_cells)
            test_fail(__FILE__, __LINE__, "%s is taken for faulty", *name);
        hf_summary_release(&summary);
    }
}

/* ---- Damage ---- */

/* A flip, a zeroed run or a truncation from `at` on. False if that changes nothing. */
static bool damage(hf_bytes *file, size_t at, test_random *random)
{
    uint8_t *bytes = (uint8_t *)file->ptr;
    size_t way = test_random_below(random, 8);
    if (way == 0) {
        file->len = at;
        return true;
    }
    if (way > 2) {
        bytes[at] ^= (uint8_t)(1 << test_random_below(random, 8));
        return true;
    }
    bool changes = bytes[at] != 0;
    size_t length = 1 + test_random_below(random, 600);
    memset(bytes + at, 0, HF_MIN(length, file->len - at));
    return changes;
}

static void damage_to_checksummed_blocks_is_always_found(void **state)
{
    (void)state;
    const char *setting = getenv("HFSH_TEST_ROUNDS");
    size_t rounds = setting ? strtoul(setting, NULL, 10) : 120;
    test_random random = {7};
    for (const char *const *name = test_specimen_names(); *name; name++) {
        hf_bytes sound = test_specimen(*name);
        hf_reader *reader = test_open_specimen(*name);
        bool checksummed = hf_version_has_checksums(reader->trailer.version);
        /* The data, what is loaded on opening, the trailer's fields and its version. */
        size_t edges[] = {0,
                          reader->trailer.load_on_open_offset,
                          reader->trailer_offset,
                          HF_MIN(reader->trailer_offset + 160, sound.len - 4),
                          sound.len - 4,
                          sound.len};
        uint8_t *copy = hf_arena_bytes(test_arena(), sound.len);
        for (size_t round = 0; round < rounds; round++) {
            size_t region = (size_t[]){0, 0, 1, 1, 2, 2, 0, 4}[round % 8];
            size_t at = edges[region] +
                        test_random_below(&random, HF_MAX(edges[region + 1] - edges[region], 1));
            hf_bytes file = {memcpy(copy, sound.ptr, sound.len), sound.len};
            if (!damage(&file, at, &random) || (reader->format.encrypted && region == 2))
                continue; /* a damaged key reads as a wrong master key, which is no finding */
            hf_file_summary summary =
                check_in(test_specimen_context(), test_write_file("damaged", file));
            bool must_be_found = (checksummed && region < 2) || file.len < sound.len;
            bool reads_the_same = summary.state == HF_FILE_LOCKED || !checksummed ||
                                  summary.totals.cells == reader->trailer.cell_count;
            if (!has_error_at_rest(&summary) && (must_be_found || !reads_the_same))
                test_fail(__FILE__, __LINE__, "%s: damage at %zu of %zu went unseen", *name, at,
                          sound.len);
            hf_summary_release(&summary);
        }
        hf_reader_free(reader);
    }
}

/* ---- One fault in a large file ---- */

/* Binary rows, each with column a in two versions and column b. The same on every call. */
static test_cells large_cells(void)
{
    static test_cells made;
    test_random random = {11};
    if (!made.items) {
        made = (test_cells){hf_arena_array(test_arena(), 3 * LARGE_ROWS, sizeof(hf_cell)), 0};
        for (uint64_t i = 0; i < LARGE_ROWS; i++) {
            uint64_t *words = hf_arena_array(test_arena(), 16, sizeof *words);
            for (size_t j = 1; j < 16; j++)
                words[j] = test_random_next(&random);
            hf_store_be64((uint8_t *)words, UINT64_MAX / LARGE_ROWS * i);
            for (size_t j = 0; j < 3; j++)
                made.items[made.count++] = (hf_cell){{hf_bytes_at(words, 8), HF_LITERAL("f"),
                                                      j < 2 ? HF_LITERAL("a") : HF_LITERAL("b"),
                                                      THEN - (int64_t)j, HF_TYPE_PUT},
                                                     .value = hf_bytes_at(words + 1 + 5 * j, 40)};
        }
    }
    hf_cell *copy = malloc(made.count * sizeof *copy);
    require(copy);
    return (test_cells){memcpy(copy, made.items, made.count * sizeof *copy), made.count};
}

static hf_write_settings large_settings(size_t variant)
{
    hf_write_settings settings = hf_write_defaults();
    settings.unchecked = true;
    settings.block_size = 4096;
    settings.index_block_size = 1024;
    settings.bloom_block_size = 4096;
    settings.compression = variant % 2 ? HF_COMPRESSION_LZ4 : HF_COMPRESSION_SNAPPY;
    settings.encoding = (hf_encoding)(variant % (HF_ENCODING_ROW_INDEX_V1 + 1));
    return settings;
}

static void swap_cells(hf_cell *cell)
{
    hf_cell first = cell[0];
    cell[0] = cell[1];
    cell[1] = first;
}

/* Plants fault number `which` in the row that starts there, and returns what should be found. */
static const char *plant(hf_cell *row, size_t which)
{
    switch (which) {
    case 0:
        swap_cells(row);
        return "order.timestamp:1";
    case 1:
        swap_cells(row + 1);
        return "order.qualifier:1";
    case 2:
        swap_cells(row + 2);
        return "order.row:1";
    case 3:
        row[1].key = row[0].key;
        row[1].key.type = HF_TYPE_DELETE_COLUMN;
        return "order.marker:1";
    case 4:
        row[1].key = row[0].key;
        return "duplicate.in_file:1";
    case 5:
        row[2].key.timestamp = -5;
        return "time.negative:1";
    case 6:
        row[2].key.timestamp = THEN / 1000;
        return "time.seconds:1";
    case 7:
        row[2].key.timestamp = INT64_MAX;
        return "time.latest:1";
    case 8:
        row[0].key.timestamp = INT64_MAX - THEN;
        return "time.mixed:1";
    case 9:
        row[2].key.timestamp = INT64_MAX - 1000;
        row[2].tags = HF_LITERAL("\0\x09\x08\0\0\0\0\0\1\0\0");
        return "ttl.tag_overflow:1";
    case 10:
        row[0].key.family = row[1].key.family = row[2].key.family = HF_LITERAL("g");
        return "family.mixed:2";
    default:
        return "";
    }
}

static void one_faulty_cell_is_found_deep_in_a_large_file(void **state)
{
    (void)state;
    test_random random = {3};
    for (size_t which = 0; which < 12; which++) {
        test_cells cells = large_cells();
        const char *expected = plant(
            cells.items + 3 * (LARGE_ROWS / 2 + test_random_below(&random, LARGE_ROWS / 3)), which);
        hf_write_settings settings = large_settings(which);
        const char *path = test_write_hfile("large", cells, &settings);
        free(cells.items);
        assert_string_equal(faults_of(path), expected);
    }
}

/* Every cell is a block, so a fault always lies between two, and here and there between runs. */
static void faults_between_blocks_are_found_on_any_threads(void **state)
{
    (void)state;
    test_cells cells = large_cells();
    for (size_t i = 0; i < cells.count / 2; i++) {
        hf_cell kept = cells.items[i];
        cells.items[i] = cells.items[cells.count - 1 - i];
        cells.items[cells.count - 1 - i] = kept;
    }
    hf_write_settings settings = large_settings(0);
    settings.block_size = 1;
    settings.bloom = HF_BLOOM_NONE;
    const char *path = test_write_hfile("reversed", cells, &settings);
    free(cells.items);
    assert_string_equal(faults_of(path),
                        "order.row:39999 order.qualifier:40000 order.timestamp:40000");
    hf_context *alone;
    assert_ok(hf_context_create(&alone, &(hf_context_options){.threads = 1}, &test_error));
    hf_file_summary one = check_in(alone, path), two = check_in(test_specimen_context(), path);
    assert_memory_equal(&one.totals, &two.totals, sizeof one.totals);
    assert_int_equal(one.totals.most_versions, 2);
    assert_string_equal(one.findings.items[0].message, two.findings.items[0].message);
    hf_summary_release(&one);
    hf_summary_release(&two);
    hf_context_free(alone);
}

/* A copy in which `change` has been at the payload of a block of this type, with a fresh checksum.
 */
static const char *patched(const char *path, hf_block_type type, size_t number,
                           void (*change)(uint8_t *payload))
{
    hf_buffer file = {0};
    assert_ok(hf_read_file(&file, test_context(), path, SIZE_MAX, &test_error));
    hf_block block;
    for (size_t at = 0;; at += block.size) {
        assert_ok(hf_block_parse_header(&block, HF_CURRENT_VERSION,
                                        hf_bytes_after(hf_buffer_bytes(&file), at), at, file.len,
                                        &test_error));
        if (block.type == type && number-- == 0)
            break;
    }
    uint8_t *start = file.ptr + block.offset;
    hf_bytes covered = {start, block.header_size + block.payload_size};
    change(start + block.header_size);
    hf_checksums_store(start + covered.len, block.checksum_type, covered, block.bytes_per_checksum);
    path = test_write_file("patched", hf_buffer_bytes(&file));
    hf_buffer_release(&file);
    return path;
}

/* Of a leaf or an intermediate block. */
static uint8_t *second_entry(uint8_t *payload)
{
    return payload + 4 * ((size_t)hf_load_be32(payload) + 2) + hf_load_be32(payload + 8);
}

static void lower_key(uint8_t *payload)
{
    second_entry(payload)[14]--;
}

static void raise_key(uint8_t *payload)
{
    second_entry(payload)[14]++;
}

static void change_size(uint8_t *payload)
{
    second_entry(payload)[11]++;
}

static void clear_bits(uint8_t *payload)
{
    memset(payload, 0, 8);
}

static void indexes_and_blooms_are_held_to_the_cells(void **state)
{
    (void)state;
    test_cells cells = large_cells();
    hf_write_settings settings = large_settings(HF_ENCODING_FAST_DIFF);
    settings.compression = HF_COMPRESSION_NONE;
    const char *path = test_write_hfile("large", cells, &settings);
    free(cells.items);
    assert_string_equal(faults_of(patched(path, HF_BLOCK_LEAF_INDEX, 30, lower_key)),
                        "index.key_low:1");
    assert_string_equal(faults_of(patched(path, HF_BLOCK_LEAF_INDEX, 30, raise_key)),
                        "index.key_high:1");
    assert_string_equal(faults_of(patched(path, HF_BLOCK_LEAF_INDEX, 30, change_size)),
                        "index.entry:1");
    assert_string_equal(faults_of(patched(path, HF_BLOCK_INTERMEDIATE_INDEX, 1, lower_key)),
                        "index.key_low:1");
    require(strncmp(faults_of(patched(path, HF_BLOCK_BLOOM_CHUNK, 7, clear_bits)),
                    "bloom.missing_key:", 18) == 0);
}

static void the_file_info_is_held_to_the_cells(void **state)
{
    (void)state;
    const struct {
        const char *name;
        hf_bytes value;
        const char *faults;
    } cases[] = {
        {HF_INFO_LAST_BLOOM_KEY, {(const uint8_t *)"a", 1}, "bloom.last_key:1"},
        {HF_INFO_TIME_RANGE, {(const uint8_t[16]){0}, 16}, "timerange.narrow:1"},
        {HF_INFO_DELETE_FAMILY_COUNT, {(const uint8_t[8]){0}, 8}, "fileinfo.delete_family_count:1"},
        {HF_INFO_LAST_KEY, {(const uint8_t *)"\0\1a\1f12345678\4", 14}, "fileinfo.last_key:1"},
        {HF_INFO_AVG_KEY_LEN, {0}, "fileinfo.missing:1"},
        {HF_INFO_MAX_TAGS_LEN, {0}, "fileinfo.layout:1"},
        {HF_INFO_TIME_RANGE, {0}, ""},
    };
    test_cells cells =
        TEST_CELLS("a/f:q/1700000000000", "b/f:/1700000000000/DeleteFamily", "c/f:q/1700000000000");
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_write_settings settings = hf_write_defaults();
        settings.info = &(hf_named_bytes){hf_bytes_of(cases[i].name), cases[i].value};
        settings.info_count = 1;
        assert_string_equal(faults_of(test_write_hfile("info", cells, &settings)), cases[i].faults);
    }
}

static void disorder_is_put_down_to_its_likely_mistake(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"9/f:q/5", "10/f:q/5", "sorted by value but stored as text"},
        {"\\x80/f:q/5", "\\x7F/f:q/5", "compared as signed"},
        {"\\xF0\\x90\\x80\\x80/f:q/5", "\\xEF\\xBF\\xBD/f:q/5", "UTF-16"},
        {"a/f:q/5", "B/f:q/5", "letter case"},
        {"ab/f:c/5", "a/f:z/5", "joined before sorting"},
        {"\\xFF\\x00/f:q/5", "\\x00\\x01/f:q/5", "little-endian"},
        {"r/f:name/5", "r/f:age/5", "schema order"},
        {"r/f:q/1", "r/f:q/2", "timestamps ascend"},
        {"r/f:q/9223372036854775800", "r/f:q/9223372036854775801", "inverted afterwards"},
        {"r/f:q/5", "r/f:q/5/DeleteColumn", "marker precedes a Put"},
        {"r/f:q/5", "r/f:/5/DeleteFamily", "first in its row"},
    };
    hf_write_settings settings = hf_write_defaults();
    settings.unchecked = true;
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_file_summary summary =
            check_in(test_context(),
                     test_write_hfile("pair", TEST_CELLS(cases[i][0], cases[i][1]), &settings));
        const hf_finding *finding = hf_finding_list_with(&summary.findings, HF_IS_DISORDER);
        require(finding && strstr(finding->message, cases[i][2]));
        hf_summary_release(&summary);
    }
}

/* ---- The fast path ---- */

/* Mostly sound rows of a few columns, and now and then something that the fast path must not miss.
 */
static test_cells nearly_sound_cells(test_random *random, bool tags)
{
    test_cells cells = test_random_cells(random, 1 + test_random_below(random, 150), false);
    size_t oddness = 1 + test_random_below(random, 300);
    bool has_versions = test_random_below(random, 2);
    for (size_t i = 0; i < cells.count; i++) {
        hf_cell *cell = &cells.items[i];
        bool is_odd = test_random_below(random, oddness) == 0;
        if (i > 0 && test_random_below(random, 4))
            cell->key.row = cell[-1].key.row;
        cell->key.timestamp = THEN + (has_versions ? (int64_t)test_random_below(random, 99) : 0);
        if (!has_versions)
            cell->key.qualifier = hf_bytes_of(hf_arena_printf(test_arena(), "%zu", i));
        if (!is_odd || test_random_below(random, 2))
            cell->key.type = HF_TYPE_PUT;
        if (is_odd)
            cell->key.timestamp =
                (int64_t[]){
                    5, -5, INT64_MAX, INT64_MAX - THEN, THEN, THEN * 1000}[test_random_below(random,
                                                                                             6)];
        if (is_odd && tags && test_random_below(random, 2))
            cell->tags = HF_LITERAL("\0\2\x09x");
        cell->seqid = is_odd ? cell->seqid : 0;
    }
    test_sort_cells(cells);
    if (cells.count > 1 && test_random_below(random, 3) == 0)
        swap_cells(cells.items + test_random_below(random, cells.count - 1));
    return cells;
}

static void the_fast_path_gives_what_decoding_does(void **state)
{
    (void)state;
    test_random random = {5};
    for (size_t round = 0; round < 400; round++) {
        hf_write_settings settings = hf_write_defaults();
        settings.unchecked = true;
        settings.tags = round % 2;
        settings.seqids = round % 3;
        settings.bloom = (hf_bloom_kind)(round % 5 % 3);
        settings.block_size = round % 7 ? 65536 : 300;
        test_cells cells = nearly_sound_cells(&random, settings.tags);
        hf_file_summary plain = check_in(test_context(), test_write_hfile("a", cells, &settings));
        settings.encoding = HF_ENCODING_ROW_INDEX_V1;
        hf_file_summary coded = check_in(test_context(), test_write_hfile("b", cells, &settings));
        assert_memory_equal(&plain.totals, &coded.totals, sizeof plain.totals);
        assert_bytes_equal(plain.widest_row, coded.widest_row);
        assert_int_equal(plain.findings.count, coded.findings.count);
        for (size_t i = 0; i < plain.findings.count; i++) {
            assert_string_equal(plain.findings.items[i].message, coded.findings.items[i].message);
            assert_int_equal(plain.findings.items[i].count, coded.findings.items[i].count);
        }
        hf_summary_release(&plain);
        hf_summary_release(&coded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_hbase_wrote_are_sound),
        cmocka_unit_test(damage_to_checksummed_blocks_is_always_found),
        cmocka_unit_test(one_faulty_cell_is_found_deep_in_a_large_file),
        cmocka_unit_test(faults_between_blocks_are_found_on_any_threads),
        cmocka_unit_test(indexes_and_blooms_are_held_to_the_cells),
        cmocka_unit_test(the_file_info_is_held_to_the_cells),
        cmocka_unit_test(disorder_is_put_down_to_its_likely_mistake),
        cmocka_unit_test(the_fast_path_gives_what_decoding_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
