#include "core/schema/split_keys.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/base/text.h"

#define MOST_COMPUTED_REGIONS 100000
#define SPLITTER_CLASS "org.apache.hadoop.hbase.util.RegionSplitter$"

static bool is_upper_hex(uint8_t byte)
{
    return (byte >= '0' && byte <= '9') || (byte >= 'A' && byte <= 'F');
}

/* Refuses what the HBase shell would turn into other bytes than it seems to stand for. */
static hf_status check_spelling(hf_bytes line, hf_error *err)
{
    for (size_t at = 0; at < line.len; at++) {
        hf_bytes rest = hf_bytes_after(line, at);
        if (rest.ptr[0] >= 0x80) {
            hf_error_set(err, HF_EDATA, NULL, -1,
                         "the key is not ASCII, and the HBase shell would not store it as UTF-8");
            hf_error_advise(
                err,
                "write the bytes that the table has, such as %s; in Ruby, between single quotes",
                hf_show(line).text);
            return HF_EDATA;
        }
        if (hf_bytes_starts_with(rest, HF_LITERAL("\\x")) &&
            (rest.len < 4 || !is_upper_hex(rest.ptr[2]) || !is_upper_hex(rest.ptr[3])))
            return hf_fail_fix(err, HF_EDATA, "write a byte as \\x and two upper-case hex digits",
                               "the HBase shell does not read \\%s as a byte",
                               hf_show(hf_bytes_at(rest.ptr + 1, HF_MIN(rest.len - 1, 3))).text);
    }
    return HF_OK;
}

hf_status hf_split_keys_add(hf_split_keys *keys, hf_bytes text, hf_error *err)
{
    hf_buffer *scratch = &keys->scratch;
    HF_TRY(check_spelling(text, err));
    scratch->len = 0;
    HF_TRY(hf_unescape(scratch, text, err));
    HF_TRY(hf_buffer_check(scratch, err));
    if (scratch->len == 0)
        return hf_fail(err, HF_EDATA, "a split key is empty, which HBase refuses");
    if (scratch->len > HF_MAX_ROW_LENGTH)
        return hf_fail_fix(err, HF_EDATA, "put one key on each line",
                           "the key has %zu bytes, and a row can have %d", scratch->len,
                           HF_MAX_ROW_LENGTH);
    HF_TRY(HF_ARRAY_PUSH(&keys->keys, hf_arena_copy(keys->arena, hf_buffer_bytes(scratch)), err));
    return hf_arena_check(keys->arena, err);
}

static int compare_keys(const void *a, const void *b)
{
    return hf_bytes_compare(*(const hf_bytes *)a, *(const hf_bytes *)b);
}

hf_status hf_split_keys_finish(hf_splits *splits, hf_split_keys *keys, hf_status status,
                               hf_error *err)
{
    *splits = (hf_splits){0};
    if (status == HF_OK) {
        HF_ARRAY_SORT(&keys->keys, compare_keys);
        const hf_bytes *sorted = keys->keys.items;
        hf_bytes *distinct = hf_arena_array(keys->arena, keys->keys.count, sizeof *distinct);
        for (size_t i = 0; distinct && i < keys->keys.count; i++) {
            if (i == 0 || !hf_bytes_equal(sorted[i], sorted[i - 1]))
                distinct[splits->count++] = sorted[i];
        }
        splits->keys = distinct;
        status = hf_arena_check(keys->arena, err);
    }
    hf_buffer_release(&keys->scratch);
    free(keys->keys.items);
    return status;
}

/* ---- The arguments of `create` ---- */

hf_status hf_split_keys_of_array(hf_split_keys *keys, const hf_ruby_value *array, hf_error *err)
{
    if (array->kind != HF_RUBY_ARRAY)
        return hf_fail(err, HF_EDATA, "SPLITS takes a list, such as ['a', 'b']");
    for (const hf_ruby_value *key = array->first; key; key = key->next) {
        if (key->kind != HF_RUBY_STRING)
            return hf_fail(err, HF_EDATA, "expected a split key in quotes");
        HF_TRY(hf_split_keys_add(keys, key->text, err));
    }
    return HF_OK;
}

/* RegionSplitter's algorithms divide the keys from 0 to `last` evenly, and spell them so. */
static const struct {
    const char *name;
    uint64_t last;
    enum {
        IN_HEX,
        IN_DECIMAL,
        IN_BYTES
    } spelling;
} algorithms[] = {
    {"HexStringSplit", UINT32_MAX, IN_HEX},
    {"DecimalStringSplit", 99999999, IN_DECIMAL},
    {"UniformSplit", UINT64_MAX, IN_BYTES},
};

static hf_status divide_evenly(hf_split_keys *keys, size_t algorithm, uint64_t regions,
                               hf_error *err)
{
    uint64_t last = algorithms[algorithm].last;
    uint64_t step = last / regions + (last % regions == regions - 1);
    for (uint64_t i = 1; i < regions; i++) {
        char key[HF_DECIMAL_MAX + 1];
        if (algorithms[algorithm].spelling == IN_BYTES)
            hf_store_be64((uint8_t *)key, i * step);
        else if (algorithms[algorithm].spelling == IN_HEX)
            snprintf(key, sizeof key, "%08" PRIx64, i * step);
        else
            snprintf(key, sizeof key, "%08" PRIu64, i * step);
        HF_TRY(HF_ARRAY_PUSH(&keys->keys, hf_arena_copy(keys->arena, hf_bytes_at(key, 8)), err));
    }
    return hf_arena_check(keys->arena, err);
}

static hf_status compute_keys(hf_split_keys *keys, const hf_ruby_value *count,
                              const hf_ruby_value *algorithm, hf_error *err)
{
    uint64_t regions;
    if (!count || !algorithm)
        return hf_fail(err, HF_EDATA, "NUMREGIONS and SPLITALGO go together, in one hash");
    if (!hf_parse_u64(&regions, count->text) || regions < 2 || regions > MOST_COMPUTED_REGIONS)
        return hf_fail(err, HF_EDATA, "NUMREGIONS takes a number from 2 to %s",
                       hf_show_count(MOST_COMPUTED_REGIONS).text);
    const char *name = hf_ruby_text(algorithm);
    name += hf_starts_with(name, SPLITTER_CLASS) ? strlen(SPLITTER_CLASS) : 0;
    for (size_t i = 0; i < HF_COUNT(algorithms); i++)
        if (strcmp(name, algorithms[i].name) == 0)
            return divide_evenly(keys, i, regions, err);
    return hf_fail_fix(err, HF_EDATA,
                       "use HexStringSplit, DecimalStringSplit or UniformSplit, or give what "
                       "`get_splits` prints",
                       "SPLITALGO '%s' is not supported", hf_show(algorithm->text).text);
}

hf_status hf_splits_of_hash(hf_stated_splits *stated, const hf_ruby_value *hash, hf_arena *arena,
                            hf_error *err)
{
    const hf_ruby_value *array = hf_ruby_member(hash, "SPLITS");
    const hf_ruby_value *file = hf_ruby_member(hash, "SPLITS_FILE");
    const hf_ruby_value *count = hf_ruby_member(hash, "NUMREGIONS");
    const hf_ruby_value *algorithm = hf_ruby_member(hash, "SPLITALGO");
    int ways = (array != NULL) + (file != NULL) + (count || algorithm);
    if (ways == 0)
        return HF_OK;
    if (ways > 1 || stated->are_stated)
        return hf_fail_fix(err, HF_EDATA, "keep one of SPLITS, SPLITS_FILE and NUMREGIONS",
                           "the split keys are given twice");
    stated->are_stated = true;
    if (file) {
        stated->file = hf_ruby_text(file);
        return HF_OK;
    }
    hf_split_keys keys = {.arena = arena};
    hf_status status = array ? hf_split_keys_of_array(&keys, array, err)
                             : compute_keys(&keys, count, algorithm, err);
    return hf_split_keys_finish(&stated->splits, &keys, status, err);
}
