/*
 * The file info: a map from names to bytes, stored as "PBUF" and a delimited protobuf message, or
 * (up to HBase 0.94) as a Hadoop Writable.
 *
 * Faults: fileinfo.malformed. The errors carry no offset.
 */
#ifndef HF_HFILE_FORMAT_FILE_INFO_H
#define HF_HFILE_FORMAT_FILE_INFO_H

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/buffer.h"

/* HBase writes about twenty. */
#define HF_MAX_INFO_ENTRIES 16384

#define HF_INFO_AVG_KEY_LEN "hfile.AVG_KEY_LEN"
#define HF_INFO_AVG_VALUE_LEN "hfile.AVG_VALUE_LEN"
#define HF_INFO_BIGGEST_CELL_KEY "hfile.KEY_OF_BIGGEST_CELL"
#define HF_INFO_BIGGEST_CELL_LEN "hfile.LEN_OF_BIGGEST_CELL"
#define HF_INFO_BLOOM_PARAM "BLOOM_FILTER_PARAM"
#define HF_INFO_BLOOM_TYPE "BLOOM_FILTER_TYPE"
#define HF_INFO_BULKLOAD_TASK "BULKLOAD_SOURCE_TASK"
#define HF_INFO_BULKLOAD_TIME "BULKLOAD_TIMESTAMP"
#define HF_INFO_COMPACTION_EVENT "COMPACTION_EVENT_KEY"
#define HF_INFO_COMPARATOR "hfile.COMPARATOR"
#define HF_INFO_CREATE_TIME "hfile.CREATE_TIME_TS"
#define HF_INFO_DELETE_FAMILY_COUNT "DELETE_FAMILY_COUNT"
#define HF_INFO_EARLIEST_PUT "EARLIEST_PUT_TS"
#define HF_INFO_ENCODING "DATA_BLOCK_ENCODING"
#define HF_INFO_EXCLUDE_FROM_MINOR "EXCLUDE_FROM_MINOR_COMPACTION"
#define HF_INFO_HISTORICAL "HISTORICAL"
#define HF_INFO_INDEX_ENCODING "INDEX_BLOCK_ENCODING"
#define HF_INFO_KEY_VALUE_VERSION "KEY_VALUE_VERSION"
#define HF_INFO_LAST_BLOOM_KEY "LAST_BLOOM_KEY"
#define HF_INFO_LAST_KEY "hfile.LASTKEY"
#define HF_INFO_MAJOR_COMPACTION "MAJOR_COMPACTION_KEY"
#define HF_INFO_MAX_MEMSTORE_TS "MAX_MEMSTORE_TS_KEY"
#define HF_INFO_MAX_SEQ_ID "MAX_SEQ_ID_KEY"
#define HF_INFO_MAX_TAGS_LEN "hfile.MAX_TAGS_LEN"
#define HF_INFO_MOB_CELLS_COUNT "MOB_CELLS_COUNT"
#define HF_INFO_SKIP_RESET_SEQ_ID "SKIP_RESET_SEQ_ID"
#define HF_INFO_TAGS_COMPRESSED "hfile.TAGS_COMPRESSED"
#define HF_INFO_TIERING_TIME_RANGE "CUSTOM_TIERING_TIME_RANGE"
#define HF_INFO_TIME_RANGE "TIMERANGE"

typedef struct {
    hf_bytes name, value;
} hf_info_entry;

/* {0} is an empty one. It owns its bytes, and a NUL follows each name and value. */
typedef struct {
    HF_ARRAY(hf_info_entry) entries; /* in byte order of their names, which are distinct */
    hf_arena arena;
} hf_file_info;

/* Inclusive. Without cells, min > max, or both are -1. */
typedef struct {
    int64_t min, max;
} hf_time_range;

typedef enum {
    HF_INFO_AS_BYTES,
    HF_INFO_AS_I32,
    HF_INFO_AS_I64,
    HF_INFO_AS_CLOCK, /* an i64 of milliseconds since 1970 */
    HF_INFO_AS_BOOL,
    HF_INFO_AS_KEY,
    HF_INFO_AS_TIME_RANGE,
} hf_info_type;

/* How HBase reads the value of this name. */
hf_info_type hf_info_type_of(hf_bytes name);

/* Whether a store goes by the range. It leaves open an end that was never set, and so does this. */
bool hf_time_range_is_used(hf_time_range *range);

/* Takes either form. `info` must be empty, and needs releasing even after a failure. */
hf_status hf_file_info_parse(hf_file_info *info, hf_bytes payload, hf_error *err);
/* Appends the protobuf form. It also reports a setter that ran out of memory. */
hf_status hf_file_info_append(hf_buffer *out, const hf_file_info *info, hf_error *err);
void hf_file_info_release(hf_file_info *info);

/* False, leaving *value alone, if the name is absent or HBase cannot read it as that type. */
bool hf_file_info_has(const hf_file_info *info, const char *name);
bool hf_file_info_get(hf_bytes *value, const hf_file_info *info, const char *name);
bool hf_file_info_get_i32(int32_t *value, const hf_file_info *info, const char *name);
bool hf_file_info_get_i64(int64_t *value, const hf_file_info *info, const char *name);
bool hf_file_info_get_bool(bool *value, const hf_file_info *info, const char *name);
bool hf_file_info_get_time_range(hf_time_range *value, const hf_file_info *info, const char *name);

/* Each copies its arguments, and replaces an earlier value. */
void hf_file_info_set(hf_file_info *info, const char *name, hf_bytes value);
void hf_file_info_set_entry(hf_file_info *info, hf_info_entry entry);
void hf_file_info_set_i32(hf_file_info *info, const char *name, int32_t value);
void hf_file_info_set_i64(hf_file_info *info, const char *name, int64_t value);
void hf_file_info_set_bool(hf_file_info *info, const char *name, bool value);
void hf_file_info_set_time_range(hf_file_info *info, const char *name, hf_time_range value);

/* Appends the value as text for people, by its name's type; as escaped bytes if it does not fit. */
void hf_info_entry_print(hf_buffer *out, const hf_file_info *info, const hf_info_entry *entry);

#endif
