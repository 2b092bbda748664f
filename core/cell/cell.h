/* Keys and cells: their order, their serialized form, their copies and their names. */
#ifndef HF_CELL_CELL_H
#define HF_CELL_CELL_H

#include "core/base/arena.h"
#include "core/base/escape.h"

/* Java reads these lengths as signed. */
#define HF_MAX_ROW_LENGTH 32767
#define HF_MAX_FAMILY_LENGTH 127
#define HF_MAX_TAGS_LENGTH 32767
/* A serialized key's two length fields, timestamp and type. */
#define HF_KEY_OVERHEAD 12

/* How a file's rows are ordered, from its comparator. */
typedef enum {
    HF_ORDER_CELL,
    HF_ORDER_META,    /* hbase:meta: table, start key, region id */
    HF_ORDER_ROOT,    /* -ROOT-, whose rows hold a row of hbase:meta */
    HF_ORDER_RAW,     /* keys are plain bytes; a cell carries the whole key as its row */
    HF_ORDER_UNKNOWN, /* an application's comparator: compared as cells, but never trusted */
} hf_order;

static inline bool hf_order_is_bytewise(hf_order order)
{
    return order != HF_ORDER_META && order != HF_ORDER_ROOT;
}

static inline int hf_key_compare_in_column(const hf_key *a, const hf_key *b)
{
    if (a->timestamp != b->timestamp)
        return a->timestamp > b->timestamp ? -1 : 1;
    return b->type - a->type;
}

/* Compares two keys of one row. */
static inline int hf_key_compare_in_row(const hf_key *a, const hf_key *b)
{
    int order = hf_bytes_compare(a->family, b->family);
    if (order == 0)
        order = hf_bytes_compare(a->qualifier, b->qualifier);
    return order != 0 ? order : hf_key_compare_in_column(a, b);
}

int hf_catalog_row_compare(hf_order order, hf_bytes a, hf_bytes b);

static inline int hf_row_compare(hf_order order, hf_bytes a, hf_bytes b)
{
    if (HF_UNLIKELY(!hf_order_is_bytewise(order)))
        return hf_catalog_row_compare(order, a, b);
    return hf_bytes_compare(a, b);
}

static inline int hf_key_compare_by(hf_order order, const hf_key *a, const hf_key *b)
{
    int rows = hf_row_compare(order, a->row, b->row);
    return rows != 0 ? rows : hf_key_compare_in_row(a, b);
}

static inline bool hf_key_same_row_and_family(const hf_key *a, const hf_key *b)
{
    return hf_bytes_equal(a->row, b->row) && hf_bytes_equal(a->family, b->family);
}

static inline bool hf_key_same_column(const hf_key *a, const hf_key *b)
{
    return hf_bytes_equal(a->qualifier, b->qualifier) && hf_key_same_row_and_family(a, b);
}

/* A search key that no cell of the row precedes. */
static inline hf_key hf_key_first_of_row(hf_bytes row)
{
    return (hf_key){.row = row, .timestamp = INT64_MAX, .type = HF_TYPE_MAXIMUM};
}

static inline size_t hf_key_size(const hf_key *key)
{
    return HF_KEY_OVERHEAD + key->row.len + key->family.len + key->qualifier.len;
}

/* Splits a serialized key, which the result borrows. False if its lengths do not add up. */
static inline bool hf_key_parse(hf_key *key, hf_bytes serialized)
{
    if (HF_UNLIKELY(serialized.len < HF_KEY_OVERHEAD))
        return false;
    const uint8_t *at = serialized.ptr;
    size_t names = serialized.len - HF_KEY_OVERHEAD;
    size_t row = hf_load_be16(at);
    if (HF_UNLIKELY(row > names))
        return false;
    size_t family = at[2 + row];
    if (HF_UNLIKELY(family > names - row))
        return false;
    key->row = hf_bytes_at(at + 2, row);
    key->family = hf_bytes_at(at + 3 + row, family);
    key->qualifier = hf_bytes_at(at + 3 + row + family, names - row - family);
    key->timestamp = (int64_t)hf_load_be64(at + serialized.len - 9);
    key->type = at[serialized.len - 1];
    return true;
}

/* Writes hf_key_size bytes, and returns their end. */
static inline uint8_t *hf_key_store(uint8_t *to, const hf_key *key)
{
    hf_store_be16(to, (uint16_t)key->row.len);
    to = hf_bytes_put(to + 2, key->row);
    *to++ = (uint8_t)key->family.len;
    to = hf_bytes_put(hf_bytes_put(to, key->family), key->qualifier);
    hf_store_be64(to, (uint64_t)key->timestamp);
    to[8] = key->type;
    return to + 9;
}

void hf_key_append(hf_buffer *out, const hf_key *key);

/* A cell that owns its bytes, for remembering one across batches; {0} holds none. */
typedef struct {
    hf_cell cell;
    hf_buffer storage;
    bool present;
} hf_held_cell;

/* Each replaces what is held. The argument must not point into it. */
hf_status hf_hold_cell(hf_held_cell *held, const hf_cell *cell, hf_error *err);
hf_status hf_hold_key(hf_held_cell *held, const hf_key *key, hf_error *err);
void hf_held_release(hf_held_cell *held);

/* Copies whose bytes lie in the arena. Ask hf_arena_check afterwards. */
hf_key hf_key_copy(hf_arena *arena, const hf_key *key);
hf_cell hf_cell_copy(hf_arena *arena, const hf_cell *cell);

/* "Put", "DeleteColumn" and so on; NULL for a code that HBase does not define. */
const char *hf_type_name(uint8_t type);
/* Takes any letter case. */
bool hf_type_parse(uint8_t *type, hf_bytes name);

static inline bool hf_type_is_marker(uint8_t type)
{
    return type == HF_TYPE_DELETE || type == HF_TYPE_DELETE_FAMILY_VERSION ||
           type == HF_TYPE_DELETE_COLUMN || type == HF_TYPE_DELETE_FAMILY;
}

static inline bool hf_type_is_family_marker(uint8_t type)
{
    return type == HF_TYPE_DELETE_FAMILY || type == HF_TYPE_DELETE_FAMILY_VERSION;
}

static inline bool hf_type_masks_older(uint8_t type)
{
    return type == HF_TYPE_DELETE_FAMILY || type == HF_TYPE_DELETE_COLUMN;
}

#define HF_KEY_ENDING_MAX 48

/* These write at most HF_KEY_ENDING_MAX bytes, and return their end. */
uint8_t *hf_store_type(uint8_t *to, uint8_t type);            /* its name, or else its number */
uint8_t *hf_store_key_ending(uint8_t *to, const hf_key *key); /* "/timestamp/Type" */

/* Appends row/family:qualifier/timestamp/Type, exactly as HBase prints a key. */
void hf_key_print(hf_buffer *out, const hf_key *key);
/* The same with long parts cut, for messages. */
hf_shown hf_show_key(const hf_key *key);

#endif
