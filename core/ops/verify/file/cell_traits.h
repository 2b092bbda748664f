/* What the checks within a file and those across files both ask of a cell. */
#ifndef HF_OPS_VERIFY_FILE_CELL_TRAITS_H
#define HF_OPS_VERIFY_FILE_CELL_TRAITS_H

#include "core/cell/tags.h"
#include "core/codec/checksum.h"
#include "core/time/timestamp.h"

/* Stands for a value where keeping the value itself could take 100 MB. */
static inline uint64_t hf_value_mark(hf_bytes value)
{
    return (uint64_t)value.len << 32 | hf_checksum(HF_CHECKSUM_CRC32C, value);
}

/* Whether two timestamps are of different kinds, so that the greater wins whatever their times. */
static inline bool hf_timestamps_mixed(int64_t a, int64_t b)
{
    hf_timestamp_class one = hf_timestamp_classify(a);
    hf_timestamp_class other = hf_timestamp_classify(b);
    if (one.kind == HF_TIMESTAMP_LATEST || other.kind == HF_TIMESTAMP_LATEST)
        return false;
    return one.inverted != other.inverted ||
           (one.kind == HF_TIMESTAMP_DATE && other.kind == HF_TIMESTAMP_DATE &&
            one.unit != other.unit);
}

static inline bool hf_ttl_tag_overflows(const hf_cell *cell)
{
    hf_tag_expiry expiry;
    return hf_tag_expiry_of(&expiry, cell) && expiry.wraps && expiry.ttl > 0;
}

#endif
