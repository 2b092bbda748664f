/* Writing a directory for a bulk load, with files cut at the regions of a table. */
#ifndef HFSH_STAGING_H
#define HFSH_STAGING_H

#include <hfsh/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hf_staging hf_staging;

/* A zero field takes the setting of the table's family, or else HBase's default. */
typedef struct {
    size_t size;
    const hf_table *table; /* without one, there is one region, and any family will do */
    const char *compression, *encoding, *bloom; /* as in hf_writer_options */
    uint32_t bloom_prefix_length;
    uint32_t block_size, index_block_size, bloom_block_size;
    bool compress_tags, fast;
    /* By default, files are encrypted if their family is, or what the context's datasets read. */
    bool encrypt, no_encrypt;
    /* Of appended cells with equal keys: "first", "last", "keep" or, by default, "error". */
    const char *duplicates;
    /* A file ends with the row in which its cells reach this size, uncompressed. */
    uint64_t max_file_size;
} hf_staging_options;

/* The path is a directory that is absent or empty. Nothing appears there before the commit. */
HF_API hf_status hf_staging_create(hf_staging **out, hf_context *context, const char *path,
                                   const hf_staging_options *options, hf_error *err);
/* Copies cells of any family, in any order. What exceeds the context's memory is sorted on disk. */
HF_API hf_status hf_staging_append(hf_staging *staging, const hf_cell *cells, size_t count,
                                   hf_error *err);
/*
 * Writes all that the cursor yields without sorting it: each family's cells must be in key order.
 * Each call writes files of its own, so threads may call it at once for different rows or families.
 */
HF_API hf_status hf_staging_drain(hf_staging *staging, hf_cursor *cursor, hf_error *err);

typedef struct {
    const char *family, *name; /* it lies at FAMILY/NAME in the directory */
    size_t region;             /* counted from 0 */
    hf_bytes first_row;
    uint64_t cells, size;
} hf_staged_file;

/* It lasts as long as the staging. Later releases may add fields at its end. */
typedef struct {
    const hf_staged_file *files; /* by family, then first row */
    size_t file_count, family_count;
    uint64_t cells, size;
} hf_staging_summary;

/* Sorts and writes what was appended, and publishes the directory. It fails if any call has. */
HF_API hf_status hf_staging_commit(const hf_staging_summary **summary, hf_staging *staging,
                                   hf_error *err);
/* Without a commit, removes what was written. */
HF_API void hf_staging_free(hf_staging *staging);

#ifdef __cplusplus
}
#endif

#endif
