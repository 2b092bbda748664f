/* Parsing each value of the file info as HBase does, to see which of its steps would fail. */
#include <inttypes.h>

#include "core/base/number.h"
#include "core/ops/verify/file/file_check.h"

static const struct {
    const char *id, *effect;
} outcomes[] = {
    [HF_INFO_STOPS_RARELY] = {"fileinfo.odd_value", ""},
    [HF_INFO_STOPS_COMPACTIONS] = {"fileinfo.compaction", ""},
    [HF_INFO_STOPS_UNSPLIT] = {"fileinfo.value", "; no store can open the file"},
    [HF_INFO_STOPS_STORE] = {"fileinfo.value", "; no store can open the file"},
    [HF_INFO_STOPS_SPLIT] = {"fileinfo.value", "; no store can open the file, nor can it be split"},
    [HF_INFO_STOPS_READER] = {"fileinfo.value", "; nothing of HBase's can open the file"},
};

static void note_fault(hf_file_check *check, hf_info_fault fault)
{
    check->summary->info_fault = HF_MAX(check->summary->info_fault, fault);
}

static void refuse(hf_file_check *check, hf_info_fault fault, const char *name, const char *wanted)
{
    hf_bytes value = HF_NO_BYTES;
    hf_file_info_get(&value, &check->reader->info, name);
    note_fault(check, fault);
    HF_IN_FILE_INFO(check, outcomes[fault].id, "%s is '%s' (%s), where HBase reads %s%s", name,
                    hf_show(value).text, hf_show_amount(value.len, "byte").text, wanted,
                    outcomes[fault].effect);
}

static void require(hf_file_check *check, hf_info_fault fault, const char *name)
{
    if (hf_file_info_has(&check->reader->info, name))
        return;
    note_fault(check, fault);
    HF_IN_FILE_INFO(check, "fileinfo.missing", "the file info lacks %s", name);
}

/* HBase ignores what follows a number, but takes a flag only as it is. */
static void parse(hf_file_check *check, hf_info_fault fault, const char *name)
{
    const hf_file_info *info = &check->reader->info;
    if (!hf_file_info_has(info, name))
        return;
    switch (hf_info_type_of(hf_bytes_of(name))) {
    case HF_INFO_AS_I32:
        if (!hf_file_info_get_i32(&(int32_t){0}, info, name))
            refuse(check, fault, name, "a number of 4 bytes");
        break;
    case HF_INFO_AS_I64:
    case HF_INFO_AS_CLOCK:
        if (!hf_file_info_get_i64(&(int64_t){0}, info, name))
            refuse(check, fault, name, "a number of 8 bytes");
        break;
    case HF_INFO_AS_BOOL:
        if (!hf_file_info_get_bool(&(bool){false}, info, name))
            refuse(check, fault, name, "a flag of 1 byte");
        break;
    case HF_INFO_AS_TIME_RANGE:
        if (!hf_file_info_get_time_range(&(hf_time_range){0}, info, name))
            refuse(check, fault, name, "two numbers of 8 bytes");
        break;
    default:
        break;
    }
}

/* Of a key, HBase reads only the length of its row at first. */
static void parse_key(hf_file_check *check, hf_info_fault fault, const char *name)
{
    hf_bytes value;
    if (check->reader->order != HF_ORDER_RAW &&
        hf_file_info_get(&value, &check->reader->info, name) && value.len < 2)
        refuse(check, fault, name, "a key");
}

/* HFileInfo, for every reader. */
static void open_reader(hf_file_check *check)
{
    const hf_reader *reader = check->reader;
    const hf_info_fault fault = HF_INFO_STOPS_READER;
    static const char *const averages[] = {HF_INFO_AVG_KEY_LEN, HF_INFO_AVG_VALUE_LEN};
    for (size_t i = 0; i < HF_COUNT(averages); i++) {
        require(check, fault, averages[i]);
        parse(check, fault, averages[i]);
    }
    parse(check, fault, HF_INFO_CREATE_TIME);
    parse(check, fault, HF_INFO_KEY_VALUE_VERSION);
    parse_key(check, fault, HF_INFO_LAST_KEY);
    if (reader->layout.tags)
        parse(check, fault, HF_INFO_TAGS_COMPRESSED);
    if (reader->layout.seqids) {
        require(check, fault, HF_INFO_MAX_MEMSTORE_TS);
        parse(check, fault, HF_INFO_MAX_MEMSTORE_TS);
    }
    if (hf_file_info_has(&reader->info, HF_INFO_BIGGEST_CELL_KEY)) {
        parse_key(check, fault, HF_INFO_BIGGEST_CELL_KEY);
        require(check, fault, HF_INFO_BIGGEST_CELL_LEN);
        parse(check, fault, HF_INFO_BIGGEST_CELL_LEN);
    }
    /* Its one other name, PREFIX_TREE, has no implementation. */
    hf_bytes name;
    if (hf_file_info_get(&name, &reader->info, HF_INFO_INDEX_ENCODING) &&
        !hf_bytes_equal(name, HF_LITERAL("NONE")))
        refuse(check, fault, HF_INFO_INDEX_ENCODING, "NONE");
}

/* StoreFileReader, which the loader uses too when it splits a file. */
static void open_filters(hf_file_check *check)
{
    const hf_reader *reader = check->reader;
    const hf_info_fault fault = HF_INFO_STOPS_SPLIT;
    hf_bloom_kind *kind = &check->summary->bloom;
    hf_bytes name;
    if (hf_file_info_get(&name, &reader->info, HF_INFO_BLOOM_TYPE) &&
        !hf_bloom_kind_from_name(kind, name))
        refuse(check, fault, HF_INFO_BLOOM_TYPE, "NONE, ROW, ROWCOL or ROWPREFIX_FIXED_LENGTH");
    if (*kind == HF_BLOOM_ROW_PREFIX) {
        require(check, fault, HF_INFO_BLOOM_PARAM);
        parse(check, fault, HF_INFO_BLOOM_PARAM);
        int32_t length;
        if (reader->has_bloom_meta &&
            hf_file_info_get_i32(&length, &reader->info, HF_INFO_BLOOM_PARAM) && length <= 0)
            HF_IN_FILE_INFO(check, "bloom.missing_key",
                            HF_INFO_BLOOM_PARAM " gives its keys a length of %" PRId32, length);
    } else if (*kind == HF_BLOOM_ROWCOL) {
        require(check, fault, HF_INFO_LAST_BLOOM_KEY);
        parse_key(check, fault, HF_INFO_LAST_BLOOM_KEY);
    }
    parse(check, fault, HF_INFO_DELETE_FAMILY_COUNT);
}

/* HStoreFile, and what a store does with its files later. */
static void open_store_file(hf_file_check *check)
{
    static const struct {
        const char *name;
        hf_info_fault fault;
    } values[] = {
        {HF_INFO_MAX_SEQ_ID, HF_INFO_STOPS_STORE},
        {HF_INFO_MAJOR_COMPACTION, HF_INFO_STOPS_STORE},
        {HF_INFO_EXCLUDE_FROM_MINOR, HF_INFO_STOPS_STORE},
        {HF_INFO_HISTORICAL, HF_INFO_STOPS_UNSPLIT},
        {HF_INFO_TIME_RANGE, HF_INFO_STOPS_STORE},
        {HF_INFO_MAX_TAGS_LEN, HF_INFO_STOPS_COMPACTIONS},
        {HF_INFO_EARLIEST_PUT, HF_INFO_STOPS_COMPACTIONS},
        {HF_INFO_BULKLOAD_TIME, HF_INFO_STOPS_RARELY},
        {HF_INFO_TIERING_TIME_RANGE, HF_INFO_STOPS_RARELY},
    };
    if (!check->reader->layout.seqids)
        parse(check, HF_INFO_STOPS_UNSPLIT, HF_INFO_MAX_MEMSTORE_TS);
    for (size_t i = 0; i < HF_COUNT(values); i++)
        parse(check, values[i].fault, values[i].name);
}

void hf_check_info_values(hf_file_check *check)
{
    /* The releases that read version 1 are not the ones described here. */
    if (check->reader->trailer.version.major == 1)
        return;
    open_reader(check);
    open_filters(check);
    open_store_file(check);
}
