/* One HFile: its cells, and what it says about itself. */
#ifndef HFSH_READER_H
#define HFSH_READER_H

#include <hfsh/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hf_reader hf_reader;

/* path is a local path, a URL, or "-" for standard input. Threads may share a reader. */
HF_API hf_status hf_reader_open(hf_reader **out, hf_context *context, const char *path,
                                hf_error *err);
/*
 * The stored cells of rows in [start, stop), found through the index; an empty bound is open.
 * Every block's checksums are verified. The reader must outlive the cursor.
 */
HF_API hf_status hf_reader_rows(hf_cursor **out, const hf_reader *reader, hf_bytes start,
                                hf_bytes stop, hf_error *err);
HF_API void hf_reader_free(hf_reader *reader);

/* Its pointers last as long as the reader. Names are HBase's. */
typedef struct {
    size_t size;
    uint32_t major_version, minor_version;
    uint64_t file_size, cell_count;
    const hf_key *first_key, *last_key; /* NULL if the file does not state them */
    bool has_timestamps;
    int64_t min_timestamp, max_timestamp; /* inclusive */
    int64_t created_ms;                   /* or 0 */
    bool encrypted, has_tags, has_seqids;
    uint32_t bytes_per_checksum; /* 0 without checksums */
    const char *checksum;        /* NULL if a damaged header hides it */
    const char *compression, *encoding, *bloom;
} hf_metadata;

/* No cell is read. */
HF_API hf_status hf_reader_metadata(hf_metadata *metadata, const hf_reader *reader, hf_error *err);
/* An entry of the file info as it is stored, in the order of their names; false past the last. */
HF_API bool hf_reader_file_info(hf_bytes *name, hf_bytes *value, const hf_reader *reader,
                                size_t index);

#ifdef __cplusplus
}
#endif

#endif
