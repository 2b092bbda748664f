/* Writing one HFile from cells in key order. */
#ifndef HFSH_WRITER_H
#define HFSH_WRITER_H

#include <hfsh/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hf_writer hf_writer;

/* A zero field takes HBase's default. Names are HBase's, in any letter case. */
typedef struct {
    const char *compression; /* NONE, GZ, SNAPPY, LZ4, ZSTD, ZSTD-FRAMED, BZIP2, LZO */
    const char *encoding;    /* NONE, PREFIX, DIFF, FAST_DIFF, ROW_INDEX_V1 */
    const char *bloom;       /* NONE, ROW, ROWCOL, ROWPREFIX_FIXED_LENGTH */
    uint32_t bloom_prefix_length;
    uint32_t block_size;
    bool fast;    /* GZ at a faster level, for a somewhat larger file */
    bool encrypt; /* AES, under the context's master key */
    bool replace; /* replace a regular file that is already at the path */
} hf_writer_options;

/* options may be NULL. Nothing appears at path before hf_writer_commit succeeds. */
HF_API hf_status hf_writer_create(hf_writer **out, hf_context *context, const char *path,
                                  const hf_writer_options *options, hf_error *err);
/* Copies the cell. One that sorts before the last fails with HF_EORDER, naming both keys. */
HF_API hf_status hf_writer_append(hf_writer *writer, const hf_cell *cell, hf_error *err);
/* Finishes the file, syncs it and gives it its name. */
HF_API hf_status hf_writer_commit(hf_writer *writer, hf_error *err);
/* Without a commit, discards what was written. */
HF_API void hf_writer_free(hf_writer *writer);

#ifdef __cplusplus
}
#endif

#endif
