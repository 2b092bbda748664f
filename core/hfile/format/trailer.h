/*
 * The trailer, which ends a file and says where everything else is. No checksum covers it.
 *
 *   version 1      60 bytes    magic, fixed fields, version
 *   2.0 and 2.1   212 bytes    magic, fixed fields, comparator name, version
 *   2.2 and 2.3   212 bytes    magic, a delimited protobuf message, zeros, version
 *   3.x          4096 bytes    the same
 *
 * Faults: trailer.magic, trailer.version, trailer.malformed, trailer.offset.
 */
#ifndef HF_HFILE_FORMAT_TRAILER_H
#define HF_HFILE_FORMAT_TRAILER_H

#include "core/cell/cell.h"

#define HF_TRAILER_MAGIC "TRABLK\"$"
#define HF_TRAILER_MAX_SIZE 4096
#define HF_MAX_INDEX_LEVELS 64

typedef struct {
    uint32_t major, minor;
} hf_version;

/* The version that every HBase from 0.98 on reads. */
#define HF_CURRENT_VERSION ((hf_version){3, 3})

typedef struct {
    hf_version version;
    uint64_t file_info_offset;
    uint64_t load_on_open_offset; /* the root of the data index */
    uint64_t data_index_size;     /* the uncompressed payloads of all its levels */
    uint64_t total_uncompressed;
    uint32_t root_count; /* entries in the root of the data index */
    uint32_t meta_count;
    uint64_t cell_count;
    uint32_t index_levels;
    /* Where those blocks start, or -1. In version 1 they are unset until the index is read. */
    int64_t first_data_offset, last_data_offset;
    uint32_t codec;       /* HBase's ordinal */
    hf_bytes comparator;  /* a class name; version 1 keeps it in the file info instead */
    hf_bytes wrapped_key; /* empty unless the file is encrypted */
    /* These are there but empty, on which HBase fails. It does without one that is absent. */
    bool has_blank_comparator, has_blank_key;
} hf_trailer;

static inline bool hf_trailer_has_levels(const hf_trailer *trailer)
{
    return trailer->index_levels >= 1 && trailer->index_levels <= HF_MAX_INDEX_LEVELS;
}

size_t hf_trailer_size(hf_version version);
/* Whether block headers have the three checksum fields. */
bool hf_version_has_checksums(hf_version version);
bool hf_version_has_protobuf(hf_version version);

/*
 * `tail` is the last HF_TRAILER_MAX_SIZE bytes of the file, or all of a shorter one. Only the
 * fields without which nothing can be read are checked. The two strings are copied into the arena.
 */
hf_status hf_trailer_parse(hf_trailer *trailer, hf_bytes tail, uint64_t file_size, hf_arena *arena,
                           hf_error *err);
/* For version 2.2 or later. HF_ELIMIT if the strings do not fit. */
hf_status hf_trailer_append(hf_buffer *out, const hf_trailer *trailer, hf_error *err);

#endif
