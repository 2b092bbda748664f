/*
 * Writing a directory for a bulk load: DIR/family/HEX, cut so that no file spans two regions, with
 * sequence ids cleared. It appears whole, with _SUCCESS, or not at all.
 *
 *     hf_staging_create; for each thread or range of rows hf_staging_drain;
 *     hf_staging_commit; hf_staging_free
 */
#ifndef HF_STAGING_STAGING_H
#define HF_STAGING_STAGING_H

#include "core/dataset/dataset.h"
#include "core/hfile/write/writer.h"

/* HBase's hbase.hregion.max.filesize. */
#define HF_DEFAULT_MAX_FILE_SIZE ((uint64_t)10 << 30)
/* Each costs a region writer an open file and a few blocks of memory. */
#define HF_MAX_STAGED_FAMILIES 256

typedef struct hf_staging hf_staging;

/* What it points to must outlive the staging. */
typedef struct {
    const hf_bytes *split_keys; /* ascending: the first row of each region but the first */
    size_t split_count;
    /* A file ends with the row in which its cells reach this size, uncompressed. 0: the default. */
    uint64_t max_file_size;
    /* Amends hf_write_defaults for a family, or refuses it. On any region writer's thread. May be
     * NULL. */
    hf_status (*settings_for)(hf_write_settings *settings, hf_bytes family, void *state,
                              hf_error *err);
    void *state;
} hf_staging_plan;

/* Lays a family's codec, encoding, bloom filter, block size and encryption over the settings. */
hf_status hf_write_settings_of_family(hf_write_settings *settings, const hf_family *family,
                                      hf_error *err);

hf_status hf_staging_create(hf_staging **out, hf_context *context, const char *path,
                            const hf_staging_plan *plan, hf_error *err);

/*
 * Writes all that the cursor yields, which the caller keeps. Each call writes files of its own, so
 * threads should be given different regions or families. The cells of each family must come in key
 * order; families may be interleaved, as in key order, or follow one another. A family that cannot
 * name a directory that HBase's loader reads is HF_EDATA, "write.family". Other refusals are the
 * writer's.
 */
hf_status hf_staging_drain(hf_staging *staging, hf_cursor *cursor, hf_error *err);

typedef struct {
    const char *family, *name;
    size_t region; /* how many split keys are not after its rows */
    hf_bytes first_row;
    uint64_t cells, size;
} hf_staged_file;

typedef struct {
    const hf_staged_file *files; /* by family, then first row; they last as long as the staging */
    size_t file_count, family_count;
    uint64_t cells, size;
} hf_staging_summary;

/* Every region writer must have been finished or freed. */
hf_status hf_staging_commit(hf_staging_summary *summary, hf_staging *staging, hf_error *err);
/* Without a commit, removes what was written. Free the region writers first. */
void hf_staging_free(hf_staging *staging);

#endif
