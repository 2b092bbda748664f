/* What `load` records of a staging directory, by which its cells can be found once it is gone. */
#ifndef HF_OPS_VERIFY_STATE_MANIFEST_H
#define HF_OPS_VERIFY_STATE_MANIFEST_H

#include "core/base/arena.h"
#include "core/base/context.h"

/*
 * Of a set of cells, but not of their family, tags or order, so that it outlasts a compaction. Sums
 * of two sets add up. Manifests store it, so its arithmetic must never change.
 */
typedef struct {
    uint64_t cells, sum;
    int64_t min_ts, max_ts; /* meaningless without cells */
} hf_digest;

void hf_digest_add(hf_digest *digest, const hf_cell *cell);
/* Of equal keys only the first counts, as no other is ever read. Safe from any thread. */
hf_status hf_digest_file(hf_digest *digest, hf_context *context, const char *path, hf_error *err);

/* What the loader leaves as it is, when it takes a file whole and renames it. */
typedef struct {
    hf_bytes family;
    uint64_t size, cells;
    hf_bytes first_row, last_row;
} hf_file_outline;

int hf_file_outline_compare(const hf_file_outline *a, const hf_file_outline *b);

typedef struct {
    const char *path;
    hf_file_outline outline;
    hf_digest digest; /* without cells if none was recorded, as by the first release */
} hf_manifest_file;

typedef struct {
    const char *path, *table;
    int64_t time;            /* in ms */
    hf_manifest_file *files; /* those that hold cells */
    size_t file_count;
} hf_manifest;

/* Gives HF_END for a directory, a pipe, or a file that does not start as JSON does. */
hf_status hf_manifest_read(hf_manifest *manifest, hf_context *context, const char *path,
                           hf_arena *arena, hf_error *err);

#endif
