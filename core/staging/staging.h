/* The inside of hf_staging. It writes DIR/FAMILY/HEX, cut so that no file spans two regions, with
 * sequence ids cleared. The directory appears whole, with _SUCCESS, or not at all. */
#ifndef HF_STAGING_STAGING_H
#define HF_STAGING_STAGING_H

#include <pthread.h>

#include "core/dataset/open/table.h"
#include "core/sort/duplicates.h"
#include "core/sort/sorter.h"
#include "core/staging/settings.h"

/* HBase's hbase.hregion.max.filesize. */
#define HF_DEFAULT_MAX_FILE_SIZE ((uint64_t)10 << 30)
#define HF_MAX_STAGED_FAMILIES 256

/* Gives the settings of an input, for the table and the options to amend. On any thread. */
typedef hf_status hf_settings_source(hf_write_settings *settings, hf_bytes family,
                                     const void *state, hf_error *err);

struct hf_staging {
    hf_context *context;
    hf_staging_options options;
    hf_splits splits;
    hf_settings_source *inherit; /* a caller may set these two before the first cell */
    const void *inherit_state;
    hf_output_directory *directory;
    uint8_t seed[16]; /* for the files' names */

    hf_sorter *sorter; /* of what was appended; NULL before that */
    hf_buffer records; /* on their way there */
    hf_duplicates duplicates;

    atomic_bool has_failed;
    bool is_committed;
    hf_staging_summary summary;

    pthread_mutex_t lock; /* for what follows */
    hf_arena arena;
    HF_ARRAY(hf_staged_file) files;
};

/* A copy of the summary that outlives the staging. */
hf_status hf_staging_summary_copy(hf_staging_summary *copy, const hf_staging_summary *summary,
                                  hf_arena *arena, hf_error *err);

/* hf_staging_drain in steps, for a caller that has no cursor. After a failure, do not commit. */
typedef struct hf_region_writer hf_region_writer;

/* What one may take for so many families, and how many such the limit on open files allows. */
size_t hf_region_writer_memory(const hf_context *context, size_t families);
size_t hf_most_region_writers(const hf_context *context, size_t families);

hf_status hf_region_writer_create(hf_region_writer **out, hf_staging *staging, hf_error *err);
hf_status hf_region_writer_append(hf_region_writer *self, const hf_batch *batch, hf_error *err);
hf_status hf_region_writer_finish(hf_region_writer *self, hf_error *err);
void hf_region_writer_free(hf_region_writer *self);

/* ---- For region_writer.c; safe from any thread ---- */

hf_status hf_staging_check_uncommitted(const hf_staging *staging, hf_error *err);
/* A family that cannot name a directory that HBase's loader reads is HF_EDATA, "write.family". */
hf_status hf_staging_settings(hf_write_settings *settings, const hf_staging *staging,
                              hf_bytes family, hf_error *err);
/* Opens the file that starts with this key, and sets its family, name and first row. */
hf_status hf_staging_begin_file(hf_output **output, hf_staged_file *file, hf_staging *staging,
                                const hf_key *first, hf_error *err);
hf_status hf_staging_record_file(hf_staging *staging, const hf_staged_file *file, hf_error *err);

#endif
